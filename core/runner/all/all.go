// Package all lists the real runtimes.
package all

import (
	"context"
	"errors"

	"orghub/core/dispatch/worker"
	"orghub/core/runner"
	"orghub/core/runner/claude"
	"orghub/core/runner/codex"
	"orghub/core/runner/hermes"
	"orghub/core/runner/openclaw"
	"orghub/core/secret"
)

// Runtimes returns every runtime by its name.
func Runtimes(keys *secret.Keys) map[string]worker.Runtime {
	return map[string]worker.Runtime{
		worker.Claude:   claude.Runtime{Keys: keys},
		worker.Codex:    codex.Runtime{Keys: keys},
		worker.OpenClaw: openclaw.Runtime{Keys: keys},
		worker.Hermes:   hermes.Runtime{Keys: keys},
	}
}

// Machine returns this computer, whose Reap also stops a run that was left in Hermes.
func Machine(keys *secret.Keys) worker.Machine { return machine{hermes: hermes.Runtime{Keys: keys}} }

type machine struct {
	runner.Machine
	hermes hermes.Runtime
}

func (m machine) Reap(ctx context.Context, runID, state string) error {
	return errors.Join(m.Machine.Reap(ctx, runID, state), m.hermes.Reap(ctx, state))
}
