package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
)

func runtimeNames() []string { return slices.Sorted(maps.Keys(dispatch.DefaultSettings().Runtimes)) }

func runtimeCommand(t *terminal) *cobra.Command {
	list := command("list", "List the runtimes, and the scheduler's settings", func(ctx context.Context, _ []string) error {
		state, err := t.call(ctx, dispatch.Status, t.inWorkspace())
		if err != nil {
			return err
		}
		rows := [][]string{{"RUNTIME", "RUNNING", "FOUND"}}
		for _, r := range state.Runtimes {
			rows = append(rows, []string{r.Name, fmt.Sprintf("%d of %d", r.Running, r.Slots), cmp.Or(r.Problem, r.Found)})
		}
		return t.show(state, func() {
			t.table(rows)
			t.say("")
			t.table(knobRows(runtimeKnobs(&state.Settings), runtimeKnobs(&state.Defaults)))
			t.say("\nChange one with `orghub runtime set KEY VALUE`.")
		})
	})
	set := command("set KEY VALUE", "Change a setting of a runtime or of the scheduler", func(ctx context.Context, args []string) error {
		return t.configure(ctx, args[1], func(s *dispatch.Settings) (knob, error) {
			if k, ok := knobNamed(runtimeKnobs(s), args[0]); ok {
				return k, nil
			}
			return knob{}, fault.New(fault.InvalidInput, "there is no setting %q; see `orghub runtime list`", args[0])
		})
	})
	set.Example = `  orghub runtime set prefer codex,claude
  orghub runtime set claude.path /opt/homebrew/bin/claude
  orghub runtime set claude.models.local none`
	set.ValidArgsFunction = completeKnobs(runtimeKnobs(new(dispatch.DefaultSettings())))
	return group("runtime", "Choose the programs that do the work", list, set)
}

func runtimeKnobs(s *dispatch.Settings) []knob {
	all := []knob{
		wordsKnob("prefer", &s.Prefer), countKnob("lane_width", &s.LaneWidth), countKnob("max_parallel", &s.MaxParallel),
		countKnob("max_attempts", &s.MaxAttempts), countKnob("retry_seconds", &s.RetrySeconds),
		countKnob("deadline_seconds", &s.DeadlineSeconds), countKnob("stall_seconds", &s.StallSeconds),
		switchKnob("fresh_sessions", &s.FreshSessions), numberKnob("max_load", &s.MaxLoad), largeCountKnob("min_free_mib", &s.MinFreeMiB),
	}
	for _, name := range runtimeNames() {
		setup := s.Runtimes[name]
		for _, k := range setupKnobs(name, &setup) {
			all = append(all, k.then(func() { s.Runtimes[name] = setup }))
		}
	}
	return all
}

func setupKnobs(name string, setup *worker.Setup) []knob {
	all := []knob{switchKnob(name+".off", &setup.Off), countKnob(name+".slots", &setup.Slots)}
	if name == worker.Hermes {
		all = append(all, textKnob(name+".url", &setup.URL))
	} else {
		all = append(all, textKnob(name+".path", &setup.Path))
	}
	if name == worker.OpenClaw {
		all = append(all, switchKnob(name+".gateway", &setup.Gateway))
	}
	for _, tier := range tiers {
		model := setup.Models[tier]
		all = append(all, textKnob(name+".models."+tier, &model).then(func() {
			setup.Models = withEntry(setup.Models, tier, model)
			if model == "" {
				delete(setup.Models, tier)
			}
		}))
	}
	return all
}
