package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
)

func loopCommand(t *terminal) *cobra.Command {
	return group("loop", "Have an agent take its own tasks, one at a time",
		command("list", "List the loops, and what each is doing", func(ctx context.Context, _ []string) error { return t.listLoops(ctx) }),
		loopSet(t), loopConfigure(t),
		command("remove AGENT", "Remove an agent's loop", func(ctx context.Context, args []string) error {
			member, err := t.call(ctx, dispatch.RemoveLoop, t.agent(args[0]))
			if err != nil {
				return err
			}
			return t.show(member, func() { t.say("%s has no loop.", member.Title) })
		}),
		command("preview AGENT", "Print the prompt of an agent's next task", func(ctx context.Context, args []string) error {
			preview, err := t.call(ctx, dispatch.PreviewLoop, dispatch.PreviewInput{AgentInput: t.agent(args[0])})
			if err != nil {
				return err
			}
			return t.show(preview, func() { t.say("%s", strings.TrimSpace(preview.Prompt)) })
		}),
		command("trigger AGENT", "Look at an agent's work now, within the automation level", func(ctx context.Context, args []string) error {
			turn, err := t.call(ctx, dispatch.Trigger, t.agent(args[0]))
			if err != nil {
				return err
			}
			return t.show(turn, func() { t.say("%s", describeTurn(turn.Turn)) })
		}),
		command("sweep", "Trigger every loop that is on", func(ctx context.Context, _ []string) error { return t.sweepLoops(ctx) }),
		command("run AGENT", "Press Play on what is next for an agent", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, dispatch.RunLoop, t.agent(args[0])))
		}),
		command("resume ID", "Go on with a task that a loop has paused", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, dispatch.ResumeLoop, t.target(args[0])))
		}),
		command("history AGENT", "List an agent's latest runs", func(ctx context.Context, args []string) error { return t.loopHistory(ctx, args[0]) }),
	)
}

func (t *terminal) agent(name string) dispatch.AgentInput {
	return dispatch.AgentInput{InWorkspace: t.inWorkspace(), Agent: name}
}

func describeTurn(turn dispatch.Turn) string {
	text := turn.Reason
	if turn.Run == nil && turn.Next != nil {
		text = "Next is " + turn.Next.Ref() + ". " + text
	}
	if len(turn.Paused) > 0 {
		text += " It has paused " + graph.Count(len(turn.Paused), "task") + ", such as " + turn.Paused[0].Ref() + "."
	}
	return text
}

const noLoops = "No loop is on. Give an agent one with `orghub loop set AGENT`."

func (t *terminal) listLoops(ctx context.Context) error {
	list, err := t.call(ctx, dispatch.Loops, t.inWorkspace())
	if err != nil {
		return err
	}
	rows := [][]string{{"AGENT", "LOOP", "MODEL", "NOW"}}
	for _, item := range list.Items {
		state := "off"
		if item.Loop.Enabled {
			state = "on"
		}
		rows = append(rows, []string{item.Agent, state, item.Loop.Model, describeTurn(item.Turn)})
	}
	return t.show(list, func() { t.page(rows, noLoops, "") })
}

func (t *terminal) sweepLoops(ctx context.Context) error {
	page, err := t.call(ctx, dispatch.Sweep, t.inWorkspace())
	if err != nil {
		return err
	}
	rows := [][]string{{"AGENT", "NOW"}}
	for _, item := range page.Items {
		rows = append(rows, []string{item.Agent, describeTurn(item.Turn)})
	}
	return t.show(page, func() { t.page(rows, noLoops, "") })
}

func (t *terminal) loopHistory(ctx context.Context, agent string) error {
	page, err := t.call(ctx, dispatch.LoopHistory, dispatch.HistoryInput{AgentInput: t.agent(agent)})
	if err != nil {
		return err
	}
	rows := [][]string{{"RUN", "TASK", "STATUS", "STARTED", "RESULT"}}
	for _, item := range page.Items {
		job := item.Run.Run
		rows = append(rows, []string{item.Run.Ref(), item.Task.Ref(), spaced(item.Run.Status), when(job.StartedAt), graph.Clip(graph.OneLine(cmp.Or(item.Waiting, job.Result)), 120)})
	}
	return t.show(page, func() { t.page(rows, "It has had no runs.", "") })
}

func loopSet(t *terminal) *cobra.Command {
	var given graph.Loop
	var off bool
	var cmd *cobra.Command
	cmd = command("set AGENT", "Give an agent a loop, or change it", func(ctx context.Context, args []string) (err error) {
		if given.SystemPrompt, err = t.textOrFile("prompt", given.SystemPrompt); err != nil {
			return err
		}
		list, err := t.call(ctx, dispatch.Loops, t.inWorkspace())
		if err != nil {
			return err
		}
		l := graph.Loop{Enabled: true}
		if i := slices.IndexFunc(list.Items, func(item dispatch.LoopView) bool { return strings.EqualFold(item.Agent, args[0]) }); i >= 0 {
			l = list.Items[i].Loop
		}
		l.Enabled = *cmp.Or(ifGiven(cmd, "off", !off), ifGiven(cmd, "on", given.Enabled), &l.Enabled)
		l.Model = *cmp.Or(ifGiven(cmd, "model", given.Model), &l.Model)
		l.SystemPrompt = *cmp.Or(ifGiven(cmd, "prompt", given.SystemPrompt), &l.SystemPrompt)
		l.IntervalMinutes = *cmp.Or(ifGiven(cmd, "interval", given.IntervalMinutes), &l.IntervalMinutes)
		member, err := t.call(ctx, dispatch.SetLoop, dispatch.LoopInput{AgentInput: t.agent(args[0]), Loop: l})
		if err != nil {
			return err
		}
		return t.show(member, func() { t.say("Saved the loop of %s. `orghub loop list` says what it is doing.", member.Title) })
	})
	flags := cmd.Flags()
	flags.BoolVar(&given.Enabled, "on", false, "switch it on, as a new one is")
	flags.BoolVar(&off, "off", false, "hold the agent's unattended runs")
	flags.StringVar(&given.Model, "model", "", "the model of its runs")
	flags.StringVar(&given.SystemPrompt, "prompt", "", "its standing instructions; @FILE reads a file, and - standard input")
	flags.IntVar(&given.IntervalMinutes, "interval", 0, "how many `minutes` it waits behind a task that the agent has claimed by itself")
	cmd.MarkFlagsMutuallyExclusive("on", "off")
	return cmd
}

func loopConfigure(t *terminal) *cobra.Command {
	var given graph.LoopSettings
	var cmd *cobra.Command
	cmd = command("configure", "Set the preamble of every loop's prompt, or the QA lead", func(ctx context.Context, _ []string) (err error) {
		if given.Preamble, err = t.textOrFile("preamble", given.Preamble); err != nil {
			return err
		}
		now, err := t.call(ctx, dispatch.ConfigureLoops, dispatch.LoopSettingsInput{
			InWorkspace: t.inWorkspace(), Preamble: ifGiven(cmd, "preamble", given.Preamble), QALead: ifGiven(cmd, "qa-lead", given.QALead),
		})
		if err != nil {
			return err
		}
		return t.show(now, func() { t.say("QA lead: %s\nPreamble: %s", cmp.Or(now.QALead, "none"), cmp.Or(now.Preamble, "none")) })
	})
	cmd.Flags().StringVar(&given.Preamble, "preamble", "", "what opens each prompt; @FILE reads a file, and - standard input")
	cmd.Flags().StringVar(&given.QALead, "qa-lead", "", "who tests a task that names no tester")
	return cmd
}
