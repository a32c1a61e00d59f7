package main

import (
	"context"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

func levelCommand(t *terminal) *cobra.Command {
	cmd := command("level ID manual|supervised|auto|inherit", "Set how much of some work starts without you", func(ctx context.Context, args []string) error {
		level := graph.Level(args[1])
		if level == "inherit" {
			level = ""
		}
		e, err := t.call(ctx, work.Update, work.UpdateInput{Target: t.target(args[0]), Level: &level})
		if err != nil {
			return err
		}
		return t.show(e, func() { t.say("The level of %s is %s.", e.Name(), args[1]) })
	})
	cmd.Long = `Set how much of a workspace, a group or a task starts without you.

  manual      only when you press Play
  supervised  one task, and then its lane pauses
  auto        until it is done, blocked or out of budget
  inherit     as the level above`
	return cmd
}

func stopCommand(t *terminal) *cobra.Command {
	return everything(t, "stop", "Stop every run, and start none until `orghub resume --all`", "pause", dispatch.StopAll,
		"Everything is stopped, and stays so after a restart. `orghub resume --all` lifts it.")
}

func resumeCommand(t *terminal) *cobra.Command {
	return everything(t, "resume", "Let runs start again after `orghub stop --all`", "resume", dispatch.ResumeAll, "Runs can start again.")
}

// everything returns a command that wants --all, so that nobody takes it for one about a single run.
func everything(t *terminal, name, short, single string, o op.Op[op.InWorkspace, dispatch.State], done string) *cobra.Command {
	var all bool
	cmd := command(name, short, func(ctx context.Context, _ []string) error {
		if !all {
			return fault.New(fault.InvalidInput, "add --all, which covers every workspace; for one run use `orghub run %s ID`", single)
		}
		state, err := t.call(ctx, o, t.inWorkspace())
		if err != nil {
			return err
		}
		return t.show(state, func() { t.say("%s", done) })
	})
	cmd.Flags().BoolVar(&all, "all", false, "every run in every workspace")
	return cmd
}
