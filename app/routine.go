package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/graph"
	"orghub/core/routine"
	"orghub/core/work"
)

func routineCommand(t *terminal) *cobra.Command {
	turn := func(use, short string, off bool) *cobra.Command {
		return command(use, short, func(ctx context.Context, args []string) error {
			return t.editRoutine(ctx, args[0], func(in *routine.SaveInput) { in.Off = off })
		})
	}
	return group("routine", "Start work on a schedule",
		routineList(t), routineAdd(t), routineEdit(t), turn("on ID", "Switch a routine on", false), turn("off ID", "Switch a routine off", true),
		command("archive ID", "Take a routine out of the list for good", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, work.Archive, t.target(args[0])))
		}),
	)
}

func routineList(t *terminal) *cobra.Command {
	var in routine.ListInput
	cmd := command("list", "List the routines, and when each is next due", func(ctx context.Context, _ []string) error {
		in.InWorkspace = t.inWorkspace()
		page, err := t.call(ctx, routine.List, in)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "SCHEDULE", "NEXT", "LAST", "TITLE", "SKIPPED"}}
		for _, item := range page.Items {
			e := item.Routine
			rows = append(rows, []string{e.Ref(), e.Schedule, cmp.Or(when(item.NextAt), "off"), when(item.LastAt), graph.Clip(e.Title, 50), item.Skipped})
		}
		return t.show(page, func() {
			t.page(rows, "No routines. Add one with `orghub routine add TITLE --schedule CRON`.", page.NextCursor)
		})
	})
	cmd.Flags().StringVar(&in.Cursor, "cursor", "", "where the last page ended")
	return cmd
}

func addRoutineFlags(cmd *cobra.Command, in *routine.SaveInput) {
	flags := cmd.Flags()
	flags.StringVar(&in.Schedule, "schedule", "", "five `cron` fields in local time, or @hourly, @daily, @weekly or @monthly")
	flags.StringVar(&in.Body, "body", "", "what each of its tasks says; - reads standard input")
	flags.StringVar(&in.ParentID, "in", "", "the `id` of the group that its tasks go in")
	flags.StringVar((*string)(&in.Level), "level", "", "its tasks' level: manual, supervised or auto (the default)")
	flags.StringVar(&in.RepositoryID, "repository", "", "the `id` of the repository to work in")
	flags.StringVar(&in.Runtime, "runtime", "", "claude, codex, openclaw or hermes")
	choices(cmd, "level", in.Level.Enum())
	choices(cmd, "runtime", runtimeNames())
}

func routineAdd(t *terminal) *cobra.Command {
	var in routine.SaveInput
	cmd := command("add TITLE...", "Add a routine", func(ctx context.Context, args []string) (err error) {
		in.InWorkspace, in.Title = t.inWorkspace(), strings.Join(args, " ")
		if in.Body, err = t.text(in.Body); err != nil {
			return err
		}
		return t.saveRoutine(ctx, in)
	})
	cmd.Example = `  orghub routine add Review the open tickets --schedule "0 9 * * mon-fri"`
	addRoutineFlags(cmd, &in)
	return cmd
}

func routineEdit(t *terminal) *cobra.Command {
	var given routine.SaveInput
	var cmd *cobra.Command
	cmd = command("edit ID", "Change a routine; an empty value clears a field", func(ctx context.Context, args []string) (err error) {
		if given.Body, err = t.text(given.Body); err != nil {
			return err
		}
		return t.editRoutine(ctx, args[0], func(in *routine.SaveInput) {
			in.Level = *cmp.Or(ifGiven(cmd, "level", given.Level), &in.Level)
			for flag, field := range map[string][2]*string{
				"title": {&in.Title, &given.Title}, "body": {&in.Body, &given.Body}, "schedule": {&in.Schedule, &given.Schedule},
				"in": {&in.ParentID, &given.ParentID}, "repository": {&in.RepositoryID, &given.RepositoryID}, "runtime": {&in.Runtime, &given.Runtime},
			} {
				if cmd.Flags().Changed(flag) {
					*field[0] = *field[1]
				}
			}
		})
	})
	cmd.Flags().StringVar(&given.Title, "title", "", "its title")
	addRoutineFlags(cmd, &given)
	return cmd
}

func (t *terminal) editRoutine(ctx context.Context, id string, edit func(*routine.SaveInput)) error {
	e, err := t.call(ctx, work.Get, t.target(id))
	if err != nil {
		return err
	}
	in := routine.SaveInput{
		InWorkspace: t.inWorkspace(), ID: e.ID, Title: e.Title, Body: e.Body, Schedule: e.Schedule, ParentID: e.ParentID,
		Level: e.Level, RepositoryID: e.RepositoryID, Runtime: e.Runtime, Off: e.Status == graph.Off,
	}
	edit(&in)
	return t.saveRoutine(ctx, in)
}

func (t *terminal) saveRoutine(ctx context.Context, in routine.SaveInput) error {
	item, err := t.call(ctx, routine.Save, in)
	if err != nil {
		return err
	}
	return t.show(item, func() {
		if item.NextAt.IsZero() {
			t.say("%s is off.", item.Routine.Name())
		} else {
			t.say("%s is next due at %s.", item.Routine.Name(), when(item.NextAt))
		}
	})
}
