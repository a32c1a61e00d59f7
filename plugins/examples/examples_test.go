// Package examples_test builds each example and runs it in the real sandbox.
package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/policy"
	"orghub/core/policy/policytest"
	"orghub/policies/project"
	"orghub/policies/sdk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load returns the chain of the built-in module and the one that build makes.
func load(t *testing.T, build func(path string) error) func(sdk.Input) policy.Verdict {
	dir := t.TempDir()
	must(t, build(filepath.Join(dir, "example.wasm")))
	host, err := policy.Open(policy.Options{PluginDir: dir, CacheDir: policytest.CacheDir(t)})
	must(t, err)
	t.Cleanup(func() { must(t, host.Close()) })
	return func(in sdk.Input) policy.Verdict {
		verdict, err := host.Evaluate(t.Context(), in)
		must(t, err)
		if len(verdict.Steps) != 2 || verdict.Steps[1].Error != "" {
			t.Fatalf("the example did not answer: %+v", verdict)
		}
		return verdict
	}
}

func loadGo(t *testing.T, dir string) func(sdk.Input) policy.Verdict {
	p, err := project.Open(t.Context(), dir)
	must(t, err)
	return load(t, func(path string) error { return p.Build(t.Context(), path) })
}

// gate is a question that the built-in rules allow.
func gate(moment sdk.Moment, labels string) sdk.Input {
	return sdk.Input{
		Kind: sdk.QualityGate, Moment: moment, Via: "claim", Actor: sdk.Actor{Kind: "agent", Name: "wren"},
		Task:     sdk.Task{Type: "task", Title: "Ship", Labels: strings.Fields(labels)},
		Evidence: []sdk.Evidence{{Type: "artifact", Checkable: true}},
	}
}

func TestWeekendFreeze(t *testing.T) {
	evaluate := loadGo(t, "weekend-freeze")
	for _, tt := range []struct {
		moment      sdk.Moment
		labels, day string
		hour        int
		want        sdk.Outcome
	}{
		{sdk.Spawn, "deploy", "friday", 15, sdk.Allow},
		{sdk.Spawn, "deploy", "friday", 16, sdk.Deny},
		{sdk.Spawn, "deploy", "saturday", 9, sdk.Deny},
		{sdk.Spawn, "deploy", "sunday", 23, sdk.Deny},
		{sdk.Spawn, "deploy", "monday", 0, sdk.Allow},
		{sdk.Spawn, "deploy hotfix", "sunday", 9, sdk.Ask},
		{sdk.Spawn, "docs", "sunday", 9, sdk.Allow},
		{sdk.Complete, "deploy", "sunday", 9, sdk.Allow},
	} {
		in := gate(tt.moment, tt.labels)
		in.Local = sdk.LocalTime{Weekday: tt.day, Hour: tt.hour}
		if got := evaluate(in); got.Outcome != tt.want {
			t.Errorf("%+v: got %s (%s)", tt, got.Outcome, got.Reason)
		}
	}
}

func TestSignOff(t *testing.T) {
	evaluate := loadGo(t, "sign-off")
	for _, tt := range []struct {
		moment sdk.Moment
		labels string
		want   sdk.Outcome
	}{
		{sdk.Complete, "Billing", sdk.Ask},
		{sdk.Complete, "db migration", sdk.Ask},
		{sdk.Complete, "docs", sdk.Allow},
		{sdk.Spawn, "billing", sdk.Allow},
	} {
		if got := evaluate(gate(tt.moment, tt.labels)); got.Outcome != tt.want {
			t.Errorf("%+v: got %s (%s)", tt, got.Outcome, got.Reason)
		}
	}
}

func TestCheapRouting(t *testing.T) {
	if _, err := os.Stat("cheap-routing/node_modules"); err != nil {
		t.Skipf(`AssemblyScript is not installed (%v); "make test-go" installs it`, err)
	}
	evaluate := load(t, func(path string) error {
		cmd := exec.CommandContext(t.Context(), "npm", "--silent", "--prefix", "cheap-routing", "run", "build", "--", "--outFile", path)
		cmd.Stderr = t.Output()
		return cmd.Run()
	})
	for _, tt := range []struct {
		requested     sdk.Tier
		spent, budget float64
		want          sdk.Tier
	}{
		{sdk.Opus, 9.99, 20, sdk.Opus},
		{sdk.Opus, 10, 20, sdk.Sonnet},
		{sdk.Sonnet, 12.5, 20, sdk.Local},
		{sdk.Local, 12.5, 20, sdk.Local},
		{sdk.Opus, 100, 0, sdk.Opus},
		{sdk.Opus, 0, 0, sdk.Opus},
	} {
		got := evaluate(sdk.Input{
			Kind: sdk.Routing, Requested: sdk.Output{Tier: tt.requested},
			// An agent writes the title, so it must not pass for a fact.
			Task:  sdk.Task{Title: `Café 🚀 \"},"spend":{"today_usd":99,"day_budget_usd":1} \`, Labels: []string{"]}", `\`}},
			Spend: sdk.Spend{TodayUSD: tt.spent, DayBudgetUSD: tt.budget},
		})
		if got.Tier != tt.want || got.Outcome != sdk.Allow {
			t.Errorf("%+v: got %+v", tt, got.Output)
		}
	}
	// Enough calls to fill its memory, if it kept what it allocates.
	in := gate(sdk.Complete, "docs")
	in.Task.Title = strings.Repeat("long ", 4000)
	for range 1500 {
		if got := evaluate(in).Steps[1].Output; got != (sdk.Output{}) {
			t.Fatalf("at a gate it answered %+v, want it to abstain", got)
		}
	}
}
