package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap"
)

func projectCommand(t *terminal) *cobra.Command {
	return group("project", "Plan projects: propose, approve and ship their versions",
		projectList(t), projectSave(t, "add TITLE...", "Add a project"), projectSave(t, "edit ID", "Change a project; an empty value clears a field"),
		command("show ID", "Show a project's outcomes, roadmap and pending proposal", func(ctx context.Context, args []string) error {
			page, err := t.call(ctx, roadmap.Get, t.target(args[0]))
			if err != nil {
				return err
			}
			return t.show(page, func() { t.printProject(page) })
		}),
		command("launch ID", "Ask the dev owner to propose the next version", func(ctx context.Context, args []string) error {
			out, err := t.call(ctx, roadmap.Launch, t.target(args[0]))
			if err != nil {
				return err
			}
			return t.show(out, func() {
				if t.say("Asked in %s. The plan will be in `orghub project show %s`.", out.Task.Name(), args[0]); out.Run != nil {
					t.say("Its run is queued; `orghub queue` says if it has to wait.")
				}
			})
		}),
		command("approve ID", "Approve the pending proposal, which starts its tickets", func(ctx context.Context, args []string) error {
			return t.showRoadmap(t.call(ctx, roadmap.Approve, roadmap.ApproveInput{Target: t.target(args[0])}))
		}),
		command("reject ID [REASON...]", "Decline the pending proposal, and tell the next proposer why", func(ctx context.Context, args []string) error {
			return t.showRoadmap(t.call(ctx, roadmap.Reject, roadmap.RejectInput{Target: t.target(args[0]), Reason: strings.Join(args[1:], " ")}))
		}),
		projectHorizon(t), projectVersion(t), projectOutcome(t), projectVision(t),
	)
}

func projectList(t *terminal) *cobra.Command {
	var in roadmap.ListInput
	cmd := command("list", "List the projects", func(ctx context.Context, _ []string) error {
		in.InWorkspace = t.inWorkspace()
		page, err := t.call(ctx, roadmap.List, in)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "TITLE", "VERSION", "DEV OWNER", "PROPOSAL"}}
		for _, row := range page.Items {
			e := row.Project
			rows = append(rows, []string{e.Ref(), graph.Clip(e.Title, 50), row.CurrentVersion, e.Project.DevOwner, row.ProposalID[:min(len(row.ProposalID), graph.MinIDPrefix)]})
		}
		return t.show(page, func() { t.page(rows, "No projects. Add one with `orghub project add TITLE`.", page.NextCursor) })
	})
	cmd.Flags().StringVar(&in.Cursor, "cursor", "", "where the last page ended")
	return cmd
}

// optional declares a flag that sets a field only if it is given.
func optional[T ~string](cmd *cobra.Command, field **T, name, usage string) {
	cmd.Flags().Func(name, usage, func(value string) error {
		*field = new(T(value))
		return nil
	})
}

func projectSave(t *terminal, use, short string) *cobra.Command {
	var in roadmap.SaveInput
	var proposes, advances, paused bool
	var cmd *cobra.Command
	cmd = command(use, short, func(ctx context.Context, args []string) error {
		if in.InWorkspace = t.inWorkspace(); cmd.Name() == "add" {
			in.Title = new(strings.Join(args, " "))
		} else {
			in.ID = args[0]
		}
		in.Proposes, in.AutoAdvance, in.Paused = ifGiven(cmd, "proposes", proposes), ifGiven(cmd, "auto-advance", advances), ifGiven(cmd, "paused", paused)
		e, err := t.call(ctx, roadmap.Save, in)
		if err != nil {
			return err
		}
		return t.show(e, func() { t.say("Saved the project %s %q.", e.Ref(), e.Title) })
	})
	if cmd.Name() == "edit" {
		optional(cmd, &in.Title, "title", "its `title`")
	}
	optional(cmd, &in.Body, "body", "`text` that says what it is")
	optional(cmd, &in.RepositoryID, "repository", "the `id` of its repository")
	optional(cmd, &in.VisionPath, "vision-path", "the `file` of its vision, relative to the repository")
	optional(cmd, &in.VisionOwner, "vision-owner", "the `name` of who keeps its vision")
	optional(cmd, &in.DevOwner, "dev-owner", "the `name` of who proposes versions and gets their tickets")
	optional(cmd, &in.QAOwner, "qa-owner", "the `name` of who tests")
	optional(cmd, &in.Guardrails, "guardrails", "`text` that every run and proposal must keep to")
	optional(cmd, &in.Phase, "phase", "its `phase`: plan, active, maintenance or complete")
	optional(cmd, &in.Lifecycle, "lifecycle", "its `stage`: building, mature, bau or sunset")
	optional(cmd, &in.Cadence, "cadence", "its `pace`: daily, weekly, biweekly or monthly")
	cmd.Flags().BoolVar(&proposes, "proposes", false, "ask for a proposal at each turn of the cadence")
	cmd.Flags().BoolVar(&advances, "auto-advance", false, "start the next approved version when one ships")
	cmd.Flags().BoolVar(&paused, "paused", false, "stop its runs and its cadence")
	choices(cmd, "phase", graph.Phase("").Enum())
	choices(cmd, "lifecycle", graph.Building.Enum())
	choices(cmd, "cadence", graph.Cadence("").Enum())
	return cmd
}

func ratio(t roadmap.Tally) string { return fmt.Sprintf("%d/%d", t.Done, t.Total) }

func (t *terminal) printProject(page roadmap.Overview) {
	p, n := page.Project.Project, page.Columns
	t.say("%s (%s), %s. Dev owner: %s.", page.Project.Title, page.Project.Ref(), cmp.Or(p.Lifecycle, graph.Building), cmp.Or(p.DevOwner, "none"))
	t.say("Tickets: %d in planning, %d to do, %d in progress, %d in review, %d blocked, %d done.", n.Planning, n.Todo, n.InProgress, n.InReview, n.Blocked, n.Done)
	if !page.NextProposalAt.IsZero() {
		t.say("The next proposal is due at %s.", when(page.NextProposalAt))
	}
	outcomes := [][]string{{"OUTCOME", "TASKS", "DONE", "TEXT"}}
	for _, o := range page.Outcomes {
		outcomes = append(outcomes, []string{o.ID, ratio(o.Tasks), when(o.DoneAt), graph.Clip(o.Text, 70)})
	}
	versions := [][]string{{"VERSION", "ID", "STAGE", "TICKETS", "ITEMS", "METRIC", "TITLE", "WAITING"}}
	for _, v := range page.Versions {
		e := v.Milestone
		versions = append(versions, []string{e.Version.Name, e.Ref(), string(e.Version.Stage), ratio(v.Tasks), ratio(v.Items), v.Metric, graph.Clip(e.Title, 40), v.Waiting})
	}
	for _, rows := range [][][]string{outcomes, versions} {
		if len(rows) > 1 {
			t.say("")
			t.table(rows)
		}
	}
	if page.Asking != nil {
		t.say("\nA proposal is being asked for in %s.", page.Asking.Name())
	}
	if page.Proposal != nil {
		d := page.Proposal.Decision
		t.say("\n%s\n\n%s\nIf approved: %s\nAnswer with `orghub project approve %s`, or `reject`.", d.Title, d.Body, d.Decision.IfApproved, page.Project.Ref())
	}
}

func (t *terminal) showRoadmap(out roadmap.Changed, err error) error {
	if err != nil {
		return err
	}
	return t.show(out, func() {
		for _, ticket := range out.Created {
			t.say("Added %s.", ticket.Name())
		}
		t.say("%s", out.Message)
	})
}

func projectOutcome(t *terminal) *cobra.Command {
	change := func(use, short string, o op.Op[roadmap.OutcomeInput, *graph.Entity]) *cobra.Command {
		return command(use, short, func(ctx context.Context, args []string) error {
			return t.showOutcomes(t.call(ctx, o, roadmap.OutcomeInput{Target: t.target(args[0]), OutcomeID: args[1]}))
		})
	}
	return group("outcome", "Keep a project's outcomes",
		command("add ID TEXT...", "Add an outcome", func(ctx context.Context, args []string) error {
			return t.showOutcomes(t.call(ctx, roadmap.AddOutcome, roadmap.NewOutcome{Target: t.target(args[0]), Text: strings.Join(args[1:], " ")}))
		}),
		change("toggle ID OUTCOME", "Mark an outcome done, or reopen it", roadmap.ToggleOutcome), change("remove ID OUTCOME", "Remove an outcome", roadmap.RemoveOutcome),
	)
}

func (t *terminal) showOutcomes(project *graph.Entity, err error) error {
	if err != nil {
		return err
	}
	rows := [][]string{{"OUTCOME", "DONE", "TEXT"}}
	for _, o := range project.Project.Outcomes {
		rows = append(rows, []string{o.ID, when(o.DoneAt), graph.Clip(o.Text, 70)})
	}
	return t.show(project, func() { t.page(rows, "It has no outcomes.", "") })
}

func projectVision(t *terminal) *cobra.Command {
	var start bool
	cmd := command("vision ID", "Say where a project's VISION.md is, and how far its roadmap has come", func(ctx context.Context, args []string) error {
		o := roadmap.GetVision
		if start {
			o = roadmap.StartVision
		}
		d, err := t.call(ctx, o, t.target(args[0]))
		if err != nil {
			return err
		}
		return t.show(d, func() {
			if !d.Exists {
				t.say("There is no %s. Add --start to write a first one.", d.Path)
				return
			}
			if t.say("%s has %s, and %s items are done.", d.Path, graph.Count(len(d.Parsed.Versions), "version"), ratio(d.Items)); d.Problem != "" {
				t.warn("%s", d.Problem)
			}
		})
	})
	cmd.Flags().BoolVar(&start, "start", false, "write a first document")
	return cmd
}
