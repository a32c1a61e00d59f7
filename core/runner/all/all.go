// Package all lists the real runtimes.
package all

import (
	"orghub/core/dispatch/worker"
	"orghub/core/runner/claude"
	"orghub/core/secret"
)

// Runtimes returns every runtime by its name.
func Runtimes(keys *secret.Keys) map[string]worker.Runtime {
	return map[string]worker.Runtime{
		worker.Claude: claude.Runtime{Keys: keys},
	}
}
