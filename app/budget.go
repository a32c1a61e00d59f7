package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/work"
)

func budgetCommand(t *terminal) *cobra.Command {
	var days int
	cmd := command("budget", "Show what runs have spent, and the limits", func(ctx context.Context, _ []string) error {
		spending, err := t.call(ctx, dispatch.Spend, dispatch.SpendInput{InWorkspace: t.inWorkspace(), Days: days})
		if err != nil {
			return err
		}
		state, err := t.call(ctx, dispatch.Status, t.inWorkspace())
		if err != nil {
			return err
		}
		return t.show(map[string]any{"spending": spending, "budgets": state.Settings.Budgets}, func() {
			t.table(spendingRows(spending))
			t.say("")
			t.table(knobRows(budgetKnobs(&state.Settings), budgetKnobs(&state.Defaults)))
			t.say("\nChange one with `orghub budget set KEY VALUE`.")
		})
	})
	cmd.Flags().IntVar(&days, "days", 7, "how many days to show")
	cmd.AddCommand(budgetSet(t))
	return cmd
}

func spendingRows(s dispatch.Spending) [][]string {
	rows := [][]string{{"ACCOUNT", "SPENT", "RESERVED", "LIMIT", "RUNS", "UNPRICED", "TOKENS"}}
	add := func(name string, a dispatch.Account) {
		rows = append(rows, []string{name, dollars(a.USD), dollars(a.ReservedUSD), dollars(a.LimitUSD), fmt.Sprint(a.Runs), fmt.Sprint(a.UnpricedRuns), fmt.Sprint(a.Tokens)})
	}
	for i, day := range s.Days {
		if i == len(s.Days)-1 {
			add("today", day)
		} else if day.Runs > 0 {
			add(day.Name, day)
		}
	}
	for _, agent := range s.Agents {
		add(agent.Name+", today", agent)
	}
	for _, initiative := range s.Initiatives {
		add(fmt.Sprintf("%s (%.8s)", graph.Clip(initiative.Name, 40), initiative.ID), initiative)
	}
	return rows
}

const (
	agentBudgetKey      = "agents."
	initiativeBudgetKey = "initiatives."
)

func budgetKnobs(s *dispatch.Settings) []knob {
	b := &s.Budgets
	all := []knob{
		numberKnob("run_usd", &b.RunUSD), largeCountKnob("run_tokens", &b.RunTokens),
		numberKnob("day_usd", &b.DayUSD), countKnob("day_runs", &b.DayRuns), largeCountKnob("day_tokens", &b.DayTokens),
		numberKnob("agent_day_usd", &b.AgentDayUSD), numberKnob("initiative_usd", &b.InitiativeUSD),
	}
	for _, name := range slices.Sorted(maps.Keys(b.Agents)) {
		all = append(all, entryKnob(agentBudgetKey, name, &b.Agents))
	}
	for _, id := range slices.Sorted(maps.Keys(b.Initiatives)) {
		all = append(all, entryKnob(initiativeBudgetKey, id, &b.Initiatives))
	}
	return all
}

func largeCountKnob(key string, value *int64) knob {
	return parsedKnob(key, value, "a whole number", func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) })
}

func budgetSet(t *terminal) *cobra.Command {
	cmd := command("set KEY VALUE", "Change a limit; 0 stops the runs that it covers", func(ctx context.Context, args []string) error {
		return t.configure(ctx, args[1], func(s *dispatch.Settings) (knob, error) { return t.findBudget(ctx, s, args[0]) })
	})
	cmd.Example = `  orghub budget set day_usd 50
  orghub budget set agents.wren 5
  orghub budget set initiatives.1f0c9a2e none`
	cmd.ValidArgsFunction = completeKnobs(budgetKnobs(new(dispatch.DefaultSettings())))
	return cmd
}

func (t *terminal) findBudget(ctx context.Context, s *dispatch.Settings, key string) (knob, error) {
	if k, ok := knobNamed(budgetKnobs(s), key); ok {
		return k, nil
	}
	if name, ok := strings.CutPrefix(key, agentBudgetKey); ok && name != "" {
		return entryKnob(agentBudgetKey, name, &s.Budgets.Agents), nil
	}
	ref, ok := strings.CutPrefix(key, initiativeBudgetKey)
	if !ok {
		return knob{}, fault.New(fault.InvalidInput, "there is no budget %q; see `orghub budget`", key)
	}
	initiative, err := t.initiative(ctx, ref)
	if err != nil {
		return knob{}, err
	}
	return entryKnob(initiativeBudgetKey, initiative.ID, &s.Budgets.Initiatives), nil
}

func (t *terminal) initiative(ctx context.Context, ref string) (*graph.Entity, error) {
	e, err := t.call(ctx, work.Get, t.target(ref))
	if err == nil && e.Type != graph.Initiative {
		return nil, fault.New(fault.InvalidInput, "%s is not an initiative", e.Name())
	}
	return e, err
}

// configure changes one of the scheduler's settings.
func (t *terminal) configure(ctx context.Context, value string, find func(*dispatch.Settings) (knob, error)) error {
	state, err := t.call(ctx, dispatch.Status, t.inWorkspace())
	if err != nil {
		return err
	}
	k, err := find(&state.Settings)
	if err != nil {
		return err
	}
	done, err := k.change(value)
	if err != nil {
		return err
	}
	saved, err := t.call(ctx, dispatch.Configure, dispatch.ConfigureInput{InWorkspace: t.inWorkspace(), Settings: state.Settings})
	if err != nil {
		return err
	}
	return t.show(saved, func() { t.say("%s", done) })
}

// spent never passes unpriced runs off as free.
func spent(used dispatch.Used) string {
	text := dollars(used.USD) + " in " + graph.Count(used.Runs, "run")
	if used.UnpricedRuns > 0 {
		text += fmt.Sprintf(" (%d unpriced)", used.UnpricedRuns)
	}
	return text
}
