// Package policy asks a chain of WebAssembly modules for a verdict: the built-in
// one, then the owner's plugins. A module that breaks never lets work through.
package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"orghub/core/health"
	"orghub/policies/sdk"
)

// Options say where a Host finds its modules and reports on them.
type Options struct {
	CacheDir  string // keeps compiled modules between starts; empty compiles them each time
	PluginDir string // holds the owner's *.wasm files; it need not exist
	Health    *health.Tracker
}

// A Host runs the chain of modules. It is safe for concurrent use.
type Host struct {
	health      *health.Tracker
	stopLoading context.CancelFunc
	loaded      chan struct{}

	mu    sync.RWMutex // read-held for a whole verdict, so no module closes under one
	chain []*module
}

// Open returns at once, and compiles the modules in the background.
func Open(opts Options) (*Host, error) {
	if opts.CacheDir != "" {
		// The cache holds native code that the hub will run.
		if err := os.MkdirAll(opts.CacheDir, 0o700); err != nil {
			return nil, fmt.Errorf("creating the policy cache: %w", err)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	h := &Host{
		health:      cmp.Or(opts.Health, new(health.Tracker)),
		stopLoading: cancel,
		loaded:      make(chan struct{}),
	}
	go h.load(ctx, opts)
	return h, nil
}

func (h *Host) load(ctx context.Context, opts Options) {
	for _, src := range append([]source{builtInSource()}, pluginSources(opts.PluginDir)...) {
		m := loadModule(ctx, src, opts.CacheDir)
		if m.loadErr != nil && ctx.Err() == nil {
			h.health.Set(m.warning(m.loadErr))
		}
		h.chain = append(h.chain, m)
	}
	close(h.loaded)
	// The compiler leaves behind more garbage than an idle hub has memory in use.
	debug.FreeOSMemory()
}

// Evaluate asks each module in turn, once they are all loaded. It fails only if
// ctx ends: any other trouble is a verdict of deny that names the module.
func (h *Host) Evaluate(ctx context.Context, in sdk.Input) (Verdict, error) {
	select {
	case <-h.loaded:
	case <-ctx.Done():
		return Verdict{}, ctx.Err()
	}
	h.mu.RLock()
	defer h.mu.RUnlock()

	in.ABI = sdk.ABI
	verdict := Verdict{Outcome: sdk.Allow, Module: BuiltIn}
	for _, m := range h.chain {
		in.Previous = verdict.Output
		start := time.Now()
		out, err := m.evaluate(ctx, in)
		if ctx.Err() != nil {
			return Verdict{}, ctx.Err()
		}
		step := Step{Module: m.name, Hash: m.hash, Output: out, Micros: time.Since(start).Microseconds()}
		if err != nil {
			h.health.Set(m.warning(err))
			verdict.fail(step, err)
			break
		}
		verdict.add(step)
	}
	return verdict, nil
}

// Close waits for the verdicts under way and frees the modules. Later verdicts deny.
func (h *Host) Close() error {
	h.stopLoading()
	<-h.loaded
	h.mu.Lock()
	defer h.mu.Unlock()
	var errs []error
	for _, m := range h.chain {
		errs = append(errs, m.close(context.Background()))
	}
	return errors.Join(errs...)
}
