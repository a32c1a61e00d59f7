package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/graph"
	"orghub/core/work"
)

func taskCommand(t *terminal) *cobra.Command {
	return group("task", "List, add, claim and finish tasks; an ID may be a task's number",
		taskList(t), taskBoard(t), taskNext(t), taskAdd(t), showCommand(t), taskEdit(t), taskMove(t), taskDone(t),
		command("claim ID", "Take a task and start it", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, work.Claim, work.ClaimInput{Target: t.target(args[0])}))
		}),
		command("release ID", "Give a claimed task back", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, work.Release, t.target(args[0])))
		}),
		command("block ID REASON...", "Say why a task cannot go on", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, work.Update, work.UpdateInput{Target: t.target(args[0]), Status: graph.Blocked, Note: strings.Join(args[1:], " ")}))
		}),
		taskComment(t), taskHandoff(t),
		command("archive ID", "Take a task out of lists and search", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, work.Archive, t.target(args[0])))
		}),
	)
}

func taskList(t *terminal) *cobra.Command {
	flags := listFlags{Type: graph.Task}
	cmd := command("list", "List the open tasks, newest first", func(ctx context.Context, _ []string) error {
		return flags.list(ctx, t, "No tasks. Add one with `orghub task add TITLE`.", []string{"TASK", "STATUS", "PRIORITY", "WHO", "DUE", "TITLE"}, func(e *graph.Entity) []string {
			who := e.Assignee
			if e.Lease != nil {
				who = e.Lease.Holder
			}
			return []string{e.Ref(), spaced(e.Status), string(cmp.Or(e.Priority, graph.Medium)), who, e.DueDate, graph.Clip(e.Title, 80)}
		})
	})
	flags.addTo(cmd, graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked)
	return cmd
}

func taskNext(t *terminal) *cobra.Command {
	var in work.SelectionInput
	cmd := command("next", "List the tasks that can start now, best first", func(ctx context.Context, _ []string) error {
		in.InWorkspace = t.inWorkspace()
		page, err := t.call(ctx, work.Next, in)
		if err != nil {
			return err
		}
		rows := [][]string{{"TASK", "TITLE", "WHY"}}
		for _, r := range page.Items {
			rows = append(rows, []string{r.Task.Ref(), graph.Clip(r.Task.Title, 60), r.Reason})
		}
		if len(page.Items) == 0 {
			rows = [][]string{{"No task is ready to start."}}
		}
		return t.show(page, func() { t.table(rows) })
	})
	cmd.Flags().StringVar(&in.Within, "in", "", "only tasks under this `id`")
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", 10, "how many")
	return cmd
}

// addTaskFlags binds the flags that add and edit share.
func addTaskFlags(cmd *cobra.Command, in *work.CreateInput) {
	flags := cmd.Flags()
	flags.StringVar(&in.Body, "body", "", "what it is about; - reads standard input")
	flags.StringVar(&in.ParentID, "in", "", "the `id` of its initiative, workstream, milestone or parent task")
	flags.StringVar((*string)(&in.Status), "status", "", "planning, todo, in_progress, in_review, done or cancelled")
	flags.StringVar((*string)(&in.Priority), "priority", "", "low, medium, high or urgent")
	flags.StringVar(&in.Assignee, "assignee", "", "who should do it")
	flags.StringVar(&in.DueDate, "due", "", "its due `date`, as YYYY-MM-DD")
	flags.StringSliceVar(&in.Labels, "label", nil, "a label; repeat it for more")
	flags.StringSliceVar(&in.DependsOn, "after", nil, "the `id` of work that must be done first; repeat it for more")
	flags.BoolVar(&in.NeedsSignoff, "signoff", false, "an agent's completion waits for your approval")
	flags.StringVar(&in.DoneWhen, "done-when", "", "its acceptance criteria")
	in.TestPlan = flags.String("test-plan", "", "how to test it")
	in.Constraints = flags.String("constraints", "", "what the work must keep to")
	in.Context = flags.String("context", "", "background for whoever does it")
	in.Tester = flags.String("tester", "", "who tests it")
	in.OutcomeIDs = flags.StringSlice("outcome", nil, "the `id` of an outcome that it serves; repeat it for more")
	flags.StringVar(&in.RepositoryID, "repository", "", "the `id` of the repository that its runs work in")
	flags.StringVar(&in.Runtime, "runtime", "", "claude, codex, openclaw or hermes")
	choices(cmd, "runtime", runtimeNames())
	choices(cmd, "priority", in.Priority.Enum())
}

func taskAdd(t *terminal) *cobra.Command {
	in := work.CreateInput{Type: graph.Task}
	cmd := command("add TITLE...", "Add a task", func(ctx context.Context, args []string) (err error) {
		in.InWorkspace, in.Title = t.inWorkspace(), strings.Join(args, " ")
		if in.Body, err = t.text(in.Body); err != nil {
			return err
		}
		return t.showChanged(t.call(ctx, work.Create, in))
	})
	addTaskFlags(cmd, &in)
	return cmd
}

func taskEdit(t *terminal) *cobra.Command {
	var in work.CreateInput
	var notes string
	var cmd *cobra.Command
	cmd = command("edit ID", "Change a task; an empty value clears a field", func(ctx context.Context, args []string) (err error) {
		if in.Body, err = t.text(in.Body); err != nil {
			return err
		}
		return t.showChanged(t.call(ctx, work.Update, work.UpdateInput{
			Target: t.target(args[0]), Status: in.Status, ReviewNotes: notes,
			Title: ifGiven(cmd, "title", in.Title), Body: ifGiven(cmd, "body", in.Body), ParentID: ifGiven(cmd, "in", in.ParentID),
			Priority: ifGiven(cmd, "priority", in.Priority), Assignee: ifGiven(cmd, "assignee", in.Assignee), DueDate: ifGiven(cmd, "due", in.DueDate),
			Labels: ifGiven(cmd, "label", in.Labels), DependsOn: ifGiven(cmd, "after", in.DependsOn), NeedsSignoff: ifGiven(cmd, "signoff", in.NeedsSignoff),
			DoneWhen: ifGiven(cmd, "done-when", in.DoneWhen), RepositoryID: ifGiven(cmd, "repository", in.RepositoryID), Runtime: ifGiven(cmd, "runtime", in.Runtime),
			TestPlan: ifGiven(cmd, "test-plan", *in.TestPlan), Constraints: ifGiven(cmd, "constraints", *in.Constraints), Context: ifGiven(cmd, "context", *in.Context),
			Tester: ifGiven(cmd, "tester", *in.Tester), OutcomeIDs: ifGiven(cmd, "outcome", *in.OutcomeIDs),
		}))
	})
	cmd.Flags().StringVar(&in.Title, "title", "", "its title")
	addReviewFlag(cmd, &notes)
	addTaskFlags(cmd, &in)
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}

func taskDone(t *terminal) *cobra.Command {
	var proof, note, review string
	cmd := command("done ID", "Mark a task done", func(ctx context.Context, args []string) error {
		if proof != "" {
			_, err := t.call(ctx, work.Create, work.CreateInput{InWorkspace: t.inWorkspace(), Type: graph.Artifact, ParentID: args[0], Title: graph.TitleFrom(proof), URL: proof})
			if err != nil {
				return err
			}
		}
		return t.showChanged(t.call(ctx, work.Update, work.UpdateInput{Target: t.target(args[0]), Status: graph.Done, Note: note, ReviewNotes: review}))
	})
	cmd.Flags().StringVar(&proof, "proof", "", "a `link` or path to attach as proof first")
	cmd.Flags().StringVar(&note, "note", "", "a comment to leave")
	addReviewFlag(cmd, &review)
	return cmd
}
