// Package demo runs a throwaway hub with a fictional company in it. The hub is
// sealed, and its agents are scripts, so nothing real is touched or spent.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/hub"
	"orghub/core/secret"
	"orghub/core/settings"
)

// Pace is how long a scripted run dwells on each step, for a person who is watching.
const Pace = 2 * time.Second

// A Demo is a running hub and its temporary data folder.
type Demo struct {
	*hub.Hub
	Data settings.DataDir

	behind atomic.Int64 // how far the hub's clock is in the past
}

// Start returns once the company's week has been played.
func Start(ctx context.Context, pace time.Duration) (_ *Demo, err error) {
	if err := dropKeys(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "orghub-demo-")
	if err != nil {
		return nil, err
	}
	d := &Demo{Data: settings.DataDir(dir)}
	actor := &actor{scripts: map[string][]scene{}, skip: func() { d.behind.Add(-int64(47 * time.Second)) }}
	d.behind.Store(int64(7 * day))
	d.Hub, err = hub.Start(ctx, hub.Options{
		Data: d.Data, Listen: "127.0.0.1:0",
		Now: func() time.Time { return time.Now().Add(-time.Duration(d.behind.Load())) },
		Demo: &hub.Demo{
			Runtimes: map[string]worker.Runtime{worker.Claude: actor, worker.Codex: actor},
			Trees:    newTrees(), Machine: idleMachine{},
		},
	})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err := d.seed(actor, pace); err != nil {
		return nil, errors.Join(fmt.Errorf("set up the demo's company: %w", err), d.Close())
	}
	return d, nil
}

// Close stops the hub and removes its data.
func (d *Demo) Close() error {
	return errors.Join(d.Hub.Close(), os.RemoveAll(string(d.Data)))
}

// dropKeys takes the user's keys out of this process's environment.
func dropKeys() (err error) {
	for _, name := range slices.Concat(secret.Names, secret.Services, []secret.Name{secret.OrgX, secret.OrgStudio}) {
		for _, variable := range name.Variables() {
			err = errors.Join(err, os.Unsetenv(variable))
		}
	}
	return err
}

type idleMachine struct{}

func (idleMachine) Reap(context.Context, string, string) error { return nil }

func (idleMachine) Load() (perCore float64, freeMiB int64, err error) { return 0.1, 8192, nil }
