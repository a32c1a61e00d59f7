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
			var rows [][]string
			for _, k := range knobs(&chain.Rules) {
				value := k.get()
				if shipped := shippedValue(chain, k.key); value != shipped {
					value += " (default: " + shipped + ")"
				}
				rows = append(rows, []string{k.key, value})
			}
			t.table(rows)
			t.say("\nChange one with `orghub policy set KEY VALUE`.")
		})
	})
}

func shippedValue(chain judge.Chain, key string) string {
	k, err := findKnob(&chain.Defaults, key)
	if err != nil {
		return noValue
	}
	return k.get()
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
		was := k.get()
		if err := k.set(args[1]); err != nil {
			return err
		}
		return t.tune(ctx, chain.Rules, k.key+" is now "+k.get()+"; it was "+was+".")
	})
	cmd.Example = `  orghub policy set rate.domain_per_hour 40
  orghub policy set quality.domain_bars.marketing 3.5
  orghub policy set routing.classes.routine.words lint,format,changelog`
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return knobKeys(), cobra.ShellCompDirectiveNoFileComp
		}
		if k, err := findKnob(new(builtin.Default()), args[0]); err == nil && len(args) == 1 {
			return k.values, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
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
