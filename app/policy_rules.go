package main

import (
	"context"

	"github.com/spf13/cobra"

	"orghub/core/judge"
	"orghub/policies/builtin"
)

func policyRules(t *terminal) *cobra.Command {
	return command("rules", "List the built-in rules' settings", func(ctx context.Context, _ []string) error {
		chain, err := t.chain(ctx)
		if err != nil {
			return err
		}
		return t.show(chain.Rules, func() {
			t.table(knobRows(knobs(&chain.Rules), knobs(&chain.Defaults)))
			t.say("\nChange one with `orghub policy set KEY VALUE`.")
		})
	})
}

func policySet(t *terminal) *cobra.Command {
	cmd := command("set KEY VALUE", "Change a setting of the built-in rules", func(ctx context.Context, args []string) error {
		chain, err := t.chain(ctx)
		if err != nil {
			return err
		}
		k, err := findKnob(&chain.Rules, args[0])
		if err != nil {
			return err
		}
		done, err := k.change(args[1])
		if err != nil {
			return err
		}
		return t.tune(ctx, chain.Rules, done)
	})
	cmd.Example = `  orghub policy set rate.domain_per_hour 40
  orghub policy set quality.domain_bars.marketing 3.5
  orghub policy set routing.classes.routine.words lint,format,changelog`
	cmd.ValidArgsFunction = completeKnobs(knobs(new(builtin.Default())))
	return cmd
}

func policyReset(t *terminal) *cobra.Command {
	cmd := command("reset [KEY]", "Put one setting of the built-in rules, or all, back as shipped", func(ctx context.Context, args []string) error {
		chain, err := t.chain(ctx)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return t.tune(ctx, chain.Defaults, "The built-in rules are back as shipped.")
		}
		k, err := findKnob(&chain.Rules, args[0])
		if err != nil {
			return err
		}
		shipped, err := findKnob(&chain.Defaults, args[0])
		if err != nil {
			return err
		}
		if err := k.set(shipped.get()); err != nil {
			return err
		}
		return t.tune(ctx, chain.Rules, k.key+" is back to "+k.get()+".")
	})
	cmd.ValidArgsFunction = cobra.FixedCompletions(knobKeys(), cobra.ShellCompDirectiveNoFileComp)
	return cmd
}

func (t *terminal) tune(ctx context.Context, rules builtin.Rules, done string) error {
	chain, err := t.call(ctx, judge.Tune, judge.TuneInput{InWorkspace: t.inWorkspace(), Rules: rules})
	if err != nil {
		return err
	}
	return t.show(chain.Rules, func() { t.say("%s", done) })
}
