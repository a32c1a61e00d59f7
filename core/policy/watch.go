package policy

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"
)

// The folder is polled: that costs microseconds and, unlike file events, also
// follows links, network drives and a folder that comes and goes. Each verdict
// looks for itself too, so none falls between two polls.
const (
	pollInterval = 500 * time.Millisecond
	settleTime   = 150 * time.Millisecond // how long files must lie still to be loaded
	stallTime    = time.Second            // how long a file that will not load may be a paused copy
)

// watch keeps the chain in step with the folder until ctx ends.
func (h *Host) watch(ctx context.Context) {
	h.reload(ctx, listSources(h.dir))
	close(h.loaded)

	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	var announced []*module
	var quietUntil time.Time
	for ctx.Err() == nil {
		if modules := h.chain.Load().modules; !slices.Equal(modules, announced) && time.Now().After(quietUntil) {
			announced = modules
			if h.changed != nil {
				h.changed()
			}
			// The compiler leaves behind more garbage than an idle hub has memory in use.
			debug.FreeOSMemory()
		}
		select {
		case <-poll.C:
		case <-h.wake:
		case <-ctx.Done():
			return
		}
		if sources := listSources(h.dir); !slices.EqualFunc(sources, h.chain.Load().sources, source.same) {
			h.reload(ctx, h.settle(ctx, sources))
			quietUntil = time.Time{}
			if h.chain.Load().hasBrokenFile() {
				quietUntil = time.Now().Add(stallTime)
			}
		}
	}
}

// settle lists the folder until it stops changing, or ctx ends.
func (h *Host) settle(ctx context.Context, sources []source) []source {
	for {
		select {
		case <-time.After(settleTime):
		case <-ctx.Done():
			return sources
		}
		before := sources
		if sources = listSources(h.dir); slices.EqualFunc(sources, before, source.same) {
			return sources
		}
	}
}

// reload installs a chain of sources, compiling only the code that is new.
func (h *Host) reload(ctx context.Context, sources []source) {
	old, next := h.chain.Load(), newChain(sources)
	for _, src := range sources {
		m, current := old.find(src)
		if !current {
			m = loadModule(ctx, src, h.cache, m)
		}
		next.modules = append(next.modules, m)
	}
	err := h.install(ctx, next)
	if ctx.Err() == nil {
		err = errors.Join(err, h.cache.prune(old.modules, next.modules))
	}
	if err != nil {
		slog.WarnContext(ctx, "a policy that is no longer in use cannot be cleared away", "error", err)
	}
}

// install makes next the chain, and closes the modules that it no longer has.
func (h *Host) install(ctx context.Context, next *chain) error {
	h.inUse.Lock()
	old := h.chain.Swap(next)
	h.updateWarnings()
	h.inUse.Unlock()
	close(old.replaced)

	var errs []error
	for _, m := range old.modules {
		if !slices.Contains(next.modules, m) {
			errs = append(errs, m.close(ctx))
		}
	}
	return errors.Join(errs...)
}
