package selftest

import (
	"context"
	"slices"
	"sync"

	"orghub/core/dispatch/worker"
)

// A witness stands before a runtime to learn each run's token, and can hold runs at their start.
type witness struct {
	worker.Runtime

	mu   sync.Mutex
	jobs []worker.Job
	open chan struct{} // closed unless runs are held
}

func newWitness(runtime worker.Runtime) *witness {
	w := &witness{Runtime: runtime}
	w.hold()()
	return w
}

func (w *witness) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	w.mu.Lock()
	w.jobs = append(w.jobs, job)
	open := w.open
	w.mu.Unlock()
	select {
	case <-open:
		return w.Runtime.Run(ctx, job, events)
	case <-ctx.Done():
		return worker.Outcome{}, ctx.Err()
	}
}

func (w *witness) hold() (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	open := make(chan struct{})
	w.open = open
	return func() { close(open) }
}

func (w *witness) seen() []worker.Job {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.jobs)
}
