package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/decision"
	"orghub/core/graph"
)

func decisionCommand(t *terminal) *cobra.Command {
	return group("decision", "Ask, answer and record decisions",
		decisionList(t), showCommand(t), decisionAsk(t), decisionRecord(t), decisionWait(t),
		decisionResolve(t, "approve ID", "Approve a decision, with an option or an answer", graph.Approved),
		decisionResolve(t, "decline ID", "Decline a decision; the asker gets your note", graph.Declined),
	)
}

func decisionList(t *terminal) *cobra.Command {
	flags := listFlags{Type: graph.Decision}
	cmd := command("list", "List the decisions that wait for the owner", func(ctx context.Context, _ []string) error {
		return flags.list(ctx, t, "No decisions match. --status all lists the settled ones too.", []string{"ID", "STATUS", "URGENCY", "FROM", "WHEN", "TITLE"}, func(e *graph.Entity) []string {
			return []string{e.Ref(), spaced(e.Status), string(cmp.Or(e.Priority, graph.Medium)), e.Author, when(e.CreatedAt), graph.Clip(e.Title, 80)}
		})
	})
	flags.addTo(cmd, graph.Pending)
	return cmd
}

func decisionAsk(t *terminal) *cobra.Command {
	var in decision.AskInput
	cmd := command("ask QUESTION...", "Put a question in the owner's inbox", func(ctx context.Context, args []string) (err error) {
		in.InWorkspace, in.Title = t.inWorkspace(), strings.Join(args, " ")
		if in.Body, err = t.text(in.Body); err != nil {
			return err
		}
		return t.showChanged(t.call(ctx, decision.Ask, in))
	})
	cmd.Flags().StringVar(&in.Body, "body", "", "what the owner needs to know; - reads standard input")
	cmd.Flags().StringVar(&in.ParentID, "about", "", "the `id` of what it is about; a task waits for the answer")
	cmd.Flags().StringArrayVar(&in.Options, "option", nil, "an answer to choose from; repeat it for more")
	cmd.Flags().StringVar((*string)(&in.Urgency), "urgency", "", "low, medium, high or urgent")
	choices(cmd, "urgency", in.Urgency.Enum())
	return cmd
}

func decisionRecord(t *terminal) *cobra.Command {
	var in decision.RecordInput
	cmd := command("record TEXT...", "Remember a choice already made; - reads standard input", func(ctx context.Context, args []string) (err error) {
		in.InWorkspace = t.inWorkspace()
		if in.Body, err = t.text(args...); err != nil {
			return err
		}
		return t.showChanged(t.call(ctx, decision.Record, in))
	})
	cmd.Flags().StringVar(&in.Title, "title", "", "its title (default: its first line)")
	cmd.Flags().StringVar(&in.ParentID, "about", "", "the `id` of what it is about")
	cmd.Flags().StringVar(&in.Supersedes, "supersedes", "", "the `id` of the decision it replaces")
	return cmd
}

func decisionResolve(t *terminal, use, short string, outcome graph.Status) *cobra.Command {
	in := decision.ResolveInput{Outcome: outcome}
	cmd := command(use, short, func(ctx context.Context, args []string) error {
		in.Target = t.target(args[0])
		return t.showChanged(t.call(ctx, decision.Resolve, in))
	})
	cmd.Flags().StringVar(&in.OptionID, "option", "", "the number or label of the option you choose")
	cmd.Flags().StringVar(&in.Answer, "answer", "", "an answer in your own words")
	cmd.Flags().StringVar(&in.Note, "note", "", "a note for the asker")
	return cmd
}

func decisionWait(t *terminal) *cobra.Command {
	return command("wait ID", "Wait until a decision is answered, and print the answer", func(ctx context.Context, args []string) error {
		for {
			d, err := t.call(ctx, decision.Wait, decision.WaitInput{Target: t.target(args[0]), Millis: 30_000})
			if err != nil {
				return err
			}
			if d.Status != graph.Pending {
				return t.show(d, func() { t.say("%s.", decision.Outcome(d)) })
			}
		}
	})
}
