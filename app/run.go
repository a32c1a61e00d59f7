package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
)

func runCommand(t *terminal) *cobra.Command {
	return group("run", "Start, watch, stop and undo runs; a task's ID stands for its latest run",
		runPlay(t), runList(t), runShow(t), runLog(t), runDiff(t), runPrompt(t), runCheckpoint(t), runRollback(t),
		runControl(t, "pause", "Stop a run, a task or a group until it is resumed"),
		runControl(t, "resume", "Lift a pause"),
		runControl(t, "cancel", "Cancel a run, or a task or group with its runs"),
		runControl(t, "retry", "Queue again what failed or was cancelled"),
	)
}

// addWishFlags binds the flags that say how tasks are to be run.
func addWishFlags(cmd *cobra.Command, wish *dispatch.Wish) {
	flags := cmd.Flags()
	flags.StringVar(&wish.Agent, "agent", "", "who does it (default: the task's assignee)")
	flags.StringVar(&wish.Runtime, "runtime", "", "claude, codex, openclaw or hermes")
	flags.StringVar(&wish.Tier, "tier", "", "opus, sonnet or local")
	flags.StringVar(&wish.Model, "model", "", "a model, as the runtime names it")
	flags.Float64Var(&wish.MaxCostUSD, "max-cost", 0, "a lower budget for each run, in `dollars`")
	choices(cmd, "runtime", runtimeNames())
}

func runPlay(t *terminal) *cobra.Command {
	var in dispatch.PlayInput
	cmd := command("play ID...", "Run tasks, or a group's open tasks, whatever their automation level", func(ctx context.Context, args []string) (err error) {
		in.InWorkspace, in.IDs = t.inWorkspace(), args
		if in.Instructions, err = t.text(in.Instructions); err != nil {
			return err
		}
		slice, err := t.call(ctx, dispatch.Play, in)
		if err != nil {
			return err
		}
		return t.show(slice, func() {
			t.printSlice(slice)
			if len(slice.Runs) > 0 {
				t.say("Follow the first with `orghub run log -f %s`.", slice.Runs[0].Ref())
			}
		})
	})
	addWishFlags(cmd, &in.Wish)
	flags := cmd.Flags()
	flags.StringVar(&in.Instructions, "instructions", "", "added to each prompt; - reads standard input")
	flags.IntVar(&in.MaxTasks, "max-tasks", 0, "how many of a group's tasks")
	flags.BoolVar(&in.IncludeDone, "again", false, "reopen tasks that are done")
	flags.BoolVar(&in.DryRun, "dry-run", false, "only say which tasks would run")
	return cmd
}

func (t *terminal) printSlice(slice dispatch.Slice) {
	verb := "Queued"
	if len(slice.Runs) == 0 {
		verb = "Would run"
	}
	for _, task := range slice.Tasks {
		t.say("%s %s.", verb, task.Name())
	}
	if len(slice.Tasks) == 0 {
		t.say("There is no open task to run.")
	}
	if slice.LeftOut > 0 {
		t.say("Left out %s; see --max-tasks.", graph.Count(slice.LeftOut, "more task"))
	}
}

func runList(t *terminal) *cobra.Command {
	var in dispatch.ListInput
	var statuses []string
	cmd := command("list", "List runs, newest first", func(ctx context.Context, _ []string) error {
		in.InWorkspace = t.inWorkspace()
		for _, status := range statuses {
			in.Statuses = append(in.Statuses, graph.Status(status))
		}
		page, err := t.call(ctx, dispatch.List, in)
		if err != nil {
			return err
		}
		rows := [][]string{{"RUN", "TASK", "STATUS", "RUNTIME", "COST", "TITLE", "LATEST"}}
		for _, view := range page.Items {
			run := view.Run
			rows = append(rows, []string{run.Ref(), view.Task.Ref(), spaced(run.Status), run.Run.Runtime, cost(run), graph.Clip(run.Title, 40), graph.Clip(latest(view), 100)})
		}
		return t.show(page, func() { t.page(rows, "No runs. Start one with `orghub run play ID`.", page.NextCursor) })
	})
	flags := cmd.Flags()
	flags.StringSliceVar(&statuses, "status", nil, "only these, such as queued,running")
	flags.StringVar(&in.TaskID, "task", "", "only the runs of this `id`")
	flags.StringVar(&in.Slice, "job", "", "only the runs of this Play or batch job")
	flags.IntVarP(&in.Limit, "limit", "n", 20, "how many")
	flags.StringVar(&in.Cursor, "cursor", "", "where the last page ended")
	return cmd
}

// latest is why a run waits, what it is doing, or how it ended.
func latest(view dispatch.RunView) string {
	return graph.OneLine(cmp.Or(view.Waiting, view.Run.Run.Result, view.LastLine))
}

func cost(run *graph.Entity) string {
	switch job := run.Run; {
	case job.Usage.CostUSD != nil:
		return dollars(*job.Usage.CostUSD)
	case job.StartedAt.IsZero():
		return ""
	}
	return "unpriced"
}

func runShow(t *terminal) *cobra.Command {
	return command("show ID", "Show a run: its cost, folder and checkpoints, or why it waits", func(ctx context.Context, args []string) error {
		view, err := t.call(ctx, dispatch.Get, t.target(args[0]))
		if err != nil {
			return err
		}
		return t.show(view, func() {
			t.table(slices.DeleteFunc(runDetails(view), func(row []string) bool { return strings.TrimSpace(row[1]) == "" }))
		})
	})
}

func runDetails(view dispatch.RunView) [][]string {
	run, job := view.Run, view.Run.Run
	rows := [][]string{
		{"Run", fmt.Sprintf("%s (%s, attempt %d)", run.ID, job.Trigger, job.Attempt)},
		{"Task", view.Task.Name()},
		{"Status", spaced(run.Status)},
		{"Waiting", view.Waiting},
		{"Agent", run.Assignee},
		{"Runtime", job.Runtime + " " + job.Model},
		{"Started", when(job.StartedAt)},
		{"Ended", when(job.EndedAt)},
	}
	if !job.StartedAt.IsZero() {
		rows = append(rows,
			[]string{"Cost", fmt.Sprintf("%s (limit %s)", cost(run), dollars(job.MaxCostUSD))},
			[]string{"Tokens", fmt.Sprintf("%d (limit %d)", job.Usage.Tokens(), job.MaxTokens)},
		)
	}
	rows = append(rows, []string{"Folder", job.Dir}, []string{"Branch", job.Branch})
	for _, c := range job.Checkpoints {
		rows = append(rows, []string{"Checkpoint", fmt.Sprintf("%.8s %s, %s", c.Commit, c.Label, when(c.At))})
	}
	return append(rows, []string{"Last output", view.LastLine}, []string{"Result", job.Result})
}

const logPoll = 300 * time.Millisecond

func runLog(t *terminal) *cobra.Command {
	var follow bool
	cmd := command("log ID", "Print a run's output", func(ctx context.Context, args []string) error {
		view, err := t.call(ctx, dispatch.Get, t.target(args[0]))
		if err != nil {
			return err
		}
		if view.Waiting != "" {
			t.warn("It has not started. %s", view.Waiting)
		}
		// The run's own id keeps the offsets good if its task is retried meanwhile.
		return t.printLog(ctx, view.Run.ID, follow)
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on until the run ends")
	return cmd
}

func (t *terminal) printLog(ctx context.Context, runID string, follow bool) error {
	for offset := int64(0); t.writeErr == nil; {
		part, err := t.call(ctx, dispatch.Log, dispatch.LogInput{Target: t.target(runID), Offset: &offset})
		if err != nil {
			return err
		}
		idle := part.Text == ""
		last := part.Ended || idle && !follow
		if !idle || last {
			err = t.show(part, func() { t.write(t.out, part.Text) })
		}
		if err != nil || last || idle && !pause(ctx, logPoll) {
			return err
		}
		offset = part.Next
	}
	return nil
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func runDiff(t *terminal) *cobra.Command {
	return command("diff ID", "Print what a run changed in its files", func(ctx context.Context, args []string) error {
		seen, err := t.call(ctx, dispatch.Inspect, t.target(args[0]))
		if err != nil {
			return err
		}
		return t.show(seen.Diff, func() {
			t.write(t.out, seen.Diff.Patch)
			if len(seen.Diff.Files) == 0 {
				t.warn("It has changed no file, or its folder has been tidied away.")
			} else if seen.Diff.Cut {
				t.warn("This is only the start. Use git in the folder that `orghub run show` names.")
			}
		})
	})
}

func runPrompt(t *terminal) *cobra.Command {
	return command("prompt ID", "Print what a run was told", func(ctx context.Context, args []string) error {
		seen, err := t.call(ctx, dispatch.Inspect, t.target(args[0]))
		if err != nil {
			return err
		}
		return t.show(map[string]string{"prompt": seen.Prompt}, func() {
			t.say("%s", cmp.Or(strings.TrimSpace(seen.Prompt), "It has not started, so it has no prompt yet."))
		})
	})
}

func runCheckpoint(t *terminal) *cobra.Command {
	return command("checkpoint ID", "Save a running run's state, to roll back to", func(ctx context.Context, args []string) error {
		run, err := t.call(ctx, dispatch.Checkpoint, t.target(args[0]))
		if err != nil {
			return err
		}
		saved := run.Run.Checkpoints
		return t.show(run, func() { t.say("Saved checkpoint %.8s.", saved[len(saved)-1].Commit) })
	})
}

func runRollback(t *terminal) *cobra.Command {
	var to string
	cmd := command("rollback ID", "Undo a run: its files, and its edits that nobody has changed since", func(ctx context.Context, args []string) error {
		undone, err := t.call(ctx, dispatch.Rollback, dispatch.RollbackInput{Target: t.target(args[0]), Checkpoint: to})
		if err != nil {
			return err
		}
		return t.show(undone, func() {
			t.say("Rolled back %s.", undone.Run.Name())
			for _, edit := range undone.Reverted {
				t.say("Undone: %s", edit)
			}
			for _, edit := range undone.Kept {
				t.say("Kept: %s", edit)
			}
		})
	})
	cmd.Flags().StringVar(&to, "to", "", "a `checkpoint` from run show (default: the run's start)")
	return cmd
}

func runControl(t *terminal, action, short string) *cobra.Command {
	return command(action+" ID", short, func(ctx context.Context, args []string) error {
		done, err := t.call(ctx, dispatch.Control, dispatch.ControlInput{Target: t.target(args[0]), Action: action})
		if err != nil {
			return err
		}
		name, stopped := done.Entity.Name(), graph.Count(done.Runs, "run")
		return t.show(done, func() {
			switch action {
			case "pause":
				t.say("Paused %s, and stopped %s.", name, stopped)
			case "resume":
				t.say("Resumed %s.", name)
			case "cancel":
				t.say("Cancelled %s, and stopped %s.", name, stopped)
			case "retry":
				t.say("Queued %s again.", graph.Count(done.Tasks, "task"))
			}
		})
	})
}
