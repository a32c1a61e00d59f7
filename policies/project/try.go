package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/policy"
	"orghub/policies/sdk"
)

// A Trial is a module's answer to one sample question.
type Trial struct {
	Kind   sdk.Kind    `json:"kind"`
	Moment sdk.Moment  `json:"moment,omitzero"`
	Step   policy.Step `json:"step"`
}

// Try asks a module, in any language, one question of each kind in the hub's own
// sandbox. It fails if the hub would call the module broken.
func Try(ctx context.Context, name string, code []byte, cacheDir string) (trials []Trial, err error) {
	dir, err := os.MkdirTemp("", "orghub-policy-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, "trial.wasm"), code, 0o600); err != nil {
		return nil, err
	}
	host, err := policy.Open(policy.Options{PluginDir: dir, CacheDir: cacheDir})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, host.Close()) }()

	for _, trial := range []Trial{
		{Kind: sdk.Routing},
		{Kind: sdk.QualityGate, Moment: sdk.Spawn},
		{Kind: sdk.QualityGate, Moment: sdk.Complete},
		{Kind: sdk.AutomationLevel},
	} {
		verdict, err := host.Evaluate(ctx, sample(trial.Kind, trial.Moment))
		if err != nil {
			return nil, err
		}
		trial.Step = verdict.Steps[len(verdict.Steps)-1]
		if trial.Step.Error != "" {
			return nil, fault.New(fault.InvalidInput, "%s is broken, and would deny all work. Asked about %s: %s",
				name, strings.TrimSpace(string(trial.Kind)+" "+string(trial.Moment)), trial.Step.Error)
		}
		trial.Step.Module = name
		trials = append(trials, trial)
	}
	return trials, nil
}

// sample has as few facts as a real question can, since the empty ones are
// what a rule trips on.
func sample(kind sdk.Kind, moment sdk.Moment) sdk.Input {
	in := sdk.Input{
		Kind: kind, Moment: moment,
		Now:   time.Date(2030, time.January, 1, 10, 0, 0, 0, time.UTC),
		Local: sdk.LocalTime{Date: "2030-01-01", Weekday: "tuesday", Hour: 10},
		Actor: sdk.Actor{Kind: "agent", Name: "sample"},
		Task:  sdk.Task{Type: "task", Title: "A sample task", Priority: "medium"},
	}
	if moment == sdk.Spawn {
		in.Via = "claim"
	}
	return in
}
