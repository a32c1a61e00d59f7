// Package selftest runs a Play and autopilot in a throwaway hub, and checks what they did.
package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"orghub/core/client"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/settings"
)

// Options say what does the work.
type Options struct {
	RuntimeName string
	Runtime     worker.Runtime
	Setup       worker.Setup
	Checked     func(Check) // told of each check as it ends; may be nil
}

// A Report is the outcome of a self-test.
type Report struct {
	OK        bool            `json:"ok"`
	Version   string          `json:"version"`
	Runtime   string          `json:"runtime"`
	StartedAt time.Time       `json:"started_at"`
	Checks    []Check         `json:"checks"`
	Runs      []*graph.Entity `json:"runs"`
}

// A Check is one step. Those after a failure are not made, but for the teardown.
type Check struct {
	Name    string  `json:"name"`
	OK      bool    `json:"ok"`
	Error   string  `json:"error,omitzero"`
	Seconds float64 `json:"seconds"`
}

func (c Check) String() string {
	if c.OK {
		return "ok      " + c.Name
	}
	return "FAILED  " + c.Name + ": " + c.Error
}

type test struct {
	Options
	report  Report
	dir     string
	hub     *hub.Hub
	owner   client.Client
	witness *witness

	repository string
	initiative *graph.Entity
	tasks      []task // the first is played, and the rest are autopilot's
}

// Run makes the checks, and leaves nothing behind.
func Run(ctx context.Context, opts Options) Report {
	t := &test{Options: opts, report: Report{OK: true, Version: hub.Version, Runtime: opts.RuntimeName, StartedAt: time.Now().UTC()}}
	for _, step := range []struct {
		name string
		do   func(context.Context) error
	}{
		{"start a hub", t.start},
		{"seed a workspace", t.seed},
		{"Play runs one task and no other", t.play},
		{"a run cannot touch another's task", t.trespass},
		{"autopilot finishes a task in each domain", t.autopilot},
		{"a token dies with its run", t.checkTokens},
		{"each task has a folder of its own, with the right file", t.checkFiles},
		{"each task has proof, by its own agent", t.checkProof},
	} {
		if t.report.OK {
			t.check(ctx, step.name, step.do)
		}
	}
	t.check(context.WithoutCancel(ctx), "tear down", t.tearDown)
	return t.report
}

func (t *test) check(ctx context.Context, name string, do func(context.Context) error) {
	start := time.Now()
	err := do(ctx)
	c := Check{Name: name, OK: err == nil, Seconds: time.Since(start).Round(time.Millisecond).Seconds()}
	if err != nil {
		c.Error, t.report.OK = graph.OneLine(err.Error()), false
	}
	if t.report.Checks = append(t.report.Checks, c); t.Checked != nil {
		t.Checked(c)
	}
}

func (t *test) start(ctx context.Context) (err error) {
	if _, err := t.Runtime.Locate(t.Setup); err != nil {
		return err
	}
	if t.dir, err = os.MkdirTemp("", "orghub-selftest-"); err != nil {
		return err
	}
	t.witness = newWitness(t.Runtime)
	// The hub outlasts an interrupt, so that the teardown can still ask it for its runs.
	t.hub, err = hub.Start(context.WithoutCancel(ctx), hub.Options{
		Data: settings.DataDir(filepath.Join(t.dir, "data")), Listen: "127.0.0.1:0",
		Runtimes: map[string]worker.Runtime{t.RuntimeName: t.witness},
	})
	if err != nil {
		return err
	}
	t.owner = client.Client{Hub: t.hub.Address}

	s := dispatch.DefaultSettings()
	t.Setup.Slots, t.Setup.Models = 3, s.Runtimes[t.RuntimeName].Models
	s.Runtimes, s.Prefer = map[string]worker.Setup{t.RuntimeName: t.Setup}, []string{t.RuntimeName}
	s.Budgets.RunUSD, s.Budgets.DayUSD = 1, 8
	s.MaxAttempts, s.MaxLoad, s.MinFreeMiB = 1, 0, 0
	_, err = t.owner.Call(ctx, dispatch.Configure, dispatch.ConfigureInput{Settings: s})
	return err
}

func (t *test) tearDown(ctx context.Context) (err error) {
	if t.hub != nil {
		err = errors.Join(t.listRuns(ctx), t.hub.Close())
	}
	if err := errors.Join(err, os.RemoveAll(t.dir)); err != nil {
		return fmt.Errorf("in %s: %w", t.dir, err)
	}
	return nil
}

func (t *test) listRuns(ctx context.Context) error {
	page, err := t.owner.Call(ctx, dispatch.List, dispatch.ListInput{})
	t.report.Runs = nil
	for _, view := range page.Items {
		t.report.Runs = append(t.report.Runs, view.Run)
	}
	return err
}
