package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/work"
)

func taskBoard(t *terminal) *cobra.Command {
	var in work.BoardInput
	cmd := command("board", "List the tasks by column, each in its order", func(ctx context.Context, _ []string) error {
		in.InWorkspace = t.inWorkspace()
		board, err := t.call(ctx, work.Board, in)
		if err != nil {
			return err
		}
		rows := [][]string{{"COLUMN", "TASK", "WHO", "TITLE"}}
		for _, column := range board.Columns {
			for _, e := range column.Items {
				rows = append(rows, []string{spaced(column.Status), e.Ref(), e.Assignee, graph.Clip(e.Title, 80)})
			}
			if column.NextCursor != "" {
				rows = append(rows, []string{spaced(column.Status), "", "", fmt.Sprintf("More: --status %s --cursor=%s", column.Status, column.NextCursor)})
			}
		}
		return t.show(board, func() { t.page(rows, "No tasks. Add one with `orghub task add TITLE`.", "") })
	})
	flags := cmd.Flags()
	flags.StringVar(&in.Within, "in", "", "the `id` of a project, component or version")
	flags.StringVar(&in.Assignee, "assignee", "", "only theirs")
	flags.StringVar((*string)(&in.Status), "status", "", "only this column")
	flags.StringVar(&in.Cursor, "cursor", "", "where that column's last page ended")
	flags.IntVarP(&in.Limit, "limit", "n", 20, "how many of each column")
	return cmd
}

func taskMove(t *terminal) *cobra.Command {
	var in work.MoveInput
	cmd := command("move ID [STATUS]", "Move a task to a column, and last in it unless told where", func(ctx context.Context, args []string) error {
		if in.Target = t.target(args[0]); len(args) > 1 {
			in.Status = graph.Status(args[1])
		}
		return t.showChanged(t.call(ctx, work.Move, in))
	})
	cmd.Flags().StringVar(&in.Before, "before", "", "the `id` of the task that it goes before")
	cmd.Flags().StringVar(&in.After, "after", "", "the `id` of the task that it goes after")
	cmd.Flags().StringVar(&in.Note, "note", "", "a comment, or why it is blocked")
	addReviewFlag(cmd, &in.ReviewNotes)
	return cmd
}

func addReviewFlag(cmd *cobra.Command, notes *string) {
	cmd.Flags().StringVar(notes, "review-notes", "", "how it was tested; they count as proof")
}

func taskComment(t *terminal) *cobra.Command {
	return command("comment ID TEXT...", "Comment on a task; @name wakes that teammate", func(ctx context.Context, args []string) error {
		body, err := t.text(args[1:]...)
		if err != nil {
			return err
		}
		said, err := t.call(ctx, dispatch.Comment, dispatch.CommentInput{Target: t.target(args[0]), Body: body})
		if err != nil {
			return err
		}
		return t.show(said.Comment, func() {
			t.say("Saved %s.", said.Comment.Name())
			for _, m := range said.Mentions {
				if m.Woken {
					t.say("Queued a run of %s. It starts as the automation level allows, or with `orghub loop run %[1]q`.", m.Agent)
				} else {
					t.say("%s was not woken. %s", m.Agent, m.Reason)
				}
			}
		})
	})
}

func taskHandoff(t *terminal) *cobra.Command {
	return command("handoff ID TEXT...", "Tell a task's next run something first, and clear its loop pause", func(ctx context.Context, args []string) error {
		message, err := t.text(args[1:]...)
		if err != nil {
			return err
		}
		e, err := t.call(ctx, dispatch.Handoff, dispatch.HandoffInput{Target: t.target(args[0]), Message: message})
		if err != nil {
			return err
		}
		return t.show(e, func() { t.say("Saved. It leads the task's next prompt.") })
	})
}
