package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/policy"
	"orghub/policies/sdk"
)

func policyExplain(t *terminal) *cobra.Command {
	return command("explain ID", "Show every module's verdict on a task or run, in order", func(ctx context.Context, args []string) error {
		why, err := t.call(ctx, judge.Explain, t.target(args[0]))
		if err != nil {
			return err
		}
		return t.show(why, func() {
			if len(why.Past) == 0 {
				t.say("No policy has ruled on %s yet.", why.Entity.Name())
			} else {
				t.say("The verdicts on %s, oldest first:", why.Entity.Name())
			}
			for _, r := range slices.Backward(why.Past) {
				t.sayRuling(fmt.Sprintf("%s  %s, asked by %s", when(r.Input.Now), question(r.Input), r.Input.Actor.Name), r)
			}
			t.say("\nWhat an agent would be told now:")
			for _, r := range why.Now {
				t.sayRuling(question(r.Input), r)
			}
		})
	})
}

func (t *terminal) sayRuling(heading string, r *judge.Ruling) {
	result := gist(r.Verdict.Output)
	if r.Waived {
		result += ", and the owner agreed"
	}
	t.say("\n%s: %s", heading, result)
	var rows [][]string
	for _, step := range r.Verdict.Steps {
		name, said := step.Module, answer(step.Output)
		if step.Shadow {
			name += " (shadow)"
		}
		if step.Error != "" {
			said = "broken: " + step.Error
		}
		rows = append(rows, []string{"", name, said})
	}
	t.table(rows)
}

func policyReplay(t *terminal) *cobra.Command {
	var in judge.ReplayInput
	cmd := command("replay FILE", "Show which past verdicts a module would have changed", func(ctx context.Context, args []string) (err error) {
		in.InWorkspace = t.inWorkspace()
		if in.Path, err = filepath.Abs(args[0]); err != nil {
			return err
		}
		diff, err := t.call(ctx, judge.Replay, in)
		if err != nil {
			return err
		}
		return t.show(diff, func() { t.sayDifferences(diff) })
	})
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", 0, "how many of the newest verdicts (default 10000)")
	return cmd
}

// sayDifferences ends on the summary, which is what stays on the screen.
func (t *terminal) sayDifferences(diff judge.Differences) {
	if diff.Replayed == 0 {
		t.say("There are no verdicts to replay yet. One is stored each time a task is claimed, run or finished.")
		return
	}
	for _, d := range slices.Backward(diff.Items) {
		in := d.Ruling.Input
		subject := fmt.Sprintf("%q", graph.Clip(in.Task.Title, 60))
		if in.Task.Number > 0 {
			subject = fmt.Sprintf("#%d %s", in.Task.Number, subject)
		}
		t.say("%s  %s: %s, asked by %s", when(in.Now), subject, question(in), in.Actor.Name)
		t.say("  - %s\n  + %s\n", verdictLine(d.Ruling.Verdict), verdictLine(d.After))
	}
	t.say("%s (%s) would have changed %d of %d verdicts.", diff.Name, shortHash(diff.Hash), diff.Changed, diff.Replayed)
	if diff.Changed > len(diff.Items) {
		t.say("The newest %d are shown.", len(diff.Items))
	}
}

func verdictLine(v policy.Verdict) string { return graph.OneLine(answer(v.Output)) }

// question names what the policies were asked.
func question(in sdk.Input) string {
	switch {
	case in.Starting():
		return cmp.Or(in.Via, "start")
	case in.Completing():
		return "complete"
	default:
		return spaced(in.Kind)
	}
}

// answer puts an output in words, with its reason.
func answer(out sdk.Output) string {
	said := cmp.Or(gist(out), "no opinion")
	if out.Reason != "" {
		said += ": " + out.Reason
	}
	return said
}

func gist(out sdk.Output) string {
	var parts []string
	for _, field := range [][2]string{
		{"", string(out.Outcome)}, {"tier ", string(out.Tier)}, {"runtime ", out.Runtime}, {"model ", out.Model}, {"level ", string(out.Level)},
	} {
		if field[1] != "" {
			parts = append(parts, field[0]+field[1])
		}
	}
	return strings.Join(parts, ", ")
}
