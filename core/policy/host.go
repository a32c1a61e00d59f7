// Package policy asks a chain of WebAssembly modules for a verdict: the built-in
// one, then the owner's plugins. A module that breaks never lets work through.
package policy

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"orghub/core/health"
	"orghub/policies/sdk"
)

// reloadPatience is how long a verdict waits for a changed file before it denies.
const reloadPatience = 10 * time.Second

// Options say where a Host finds its modules and reports on them.
type Options struct {
	CacheDir  string // keeps compiled modules between starts; empty compiles them each time
	PluginDir string // holds the owner's *.wasm files; it need not exist
	Config    Config
	Health    *health.Tracker
	// Changed is called after the first load and after each settled change to the
	// modules: one call at a time, and none once Close has returned.
	Changed func()
}

// A Host runs the chain of modules. It is safe for concurrent use.
type Host struct {
	dir      string
	cache    cacheDir
	health   *health.Tracker
	changed  func()
	patience time.Duration // reloadPatience, but for tests

	config atomic.Pointer[Config]
	chain  atomic.Pointer[chain]
	inUse  sync.RWMutex // read-held for a whole verdict, so no module closes under one

	wake     chan struct{} // has the watcher look now
	loaded   chan struct{} // closed after the first load
	stop     context.CancelFunc
	watching sync.WaitGroup

	warnMu sync.Mutex
	warned []string // the codes of the warnings raised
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
		dir:      opts.PluginDir,
		cache:    cacheDir(opts.CacheDir),
		health:   cmp.Or(opts.Health, new(health.Tracker)),
		changed:  opts.Changed,
		patience: reloadPatience,
		wake:     make(chan struct{}, 1),
		loaded:   make(chan struct{}),
		stop:     cancel,
	}
	h.chain.Store(newChain(nil))
	h.Configure(opts.Config)
	h.watching.Go(func() { h.watch(ctx) })
	return h, nil
}

// Dir returns the folder that holds the plugins.
func (h *Host) Dir() string { return h.dir }

// Evaluate asks each module in turn, once the enforced ones are loaded as they
// now lie on disk. It fails only if ctx ends: any other trouble is a verdict of
// deny that names the module.
func (h *Host) Evaluate(ctx context.Context, in sdk.Input) (Verdict, error) {
	unsettled, err := h.awaitChain(ctx)
	if err != nil {
		return Verdict{}, err
	}
	h.inUse.RLock()
	defer h.inUse.RUnlock()
	chain, config := h.chain.Load(), h.config.Load()

	verdict := newVerdict()
	if chain.closed {
		verdict.add(Step{Module: BuiltIn, Error: "the hub is shutting down"})
		return verdict, nil
	}
	for _, m := range chain.modules {
		if unsettled != "" && !m.trusted() {
			break
		}
		if config.mode(m.name) == Off {
			continue
		}
		in.Previous = verdict.Output
		step := m.step(ctx, in, &config.Rules)
		if ctx.Err() != nil {
			return Verdict{}, ctx.Err()
		}
		step.Shadow = !config.enforces(m.name)
		m.stats.record(step)
		if step.Error != "" {
			h.updateWarnings()
		}
		if !verdict.add(step) {
			return verdict, nil
		}
	}
	if unsettled != "" {
		verdict.add(Step{Module: unsettled, Error: "it is still being copied or compiled; try again shortly"})
	}
	return verdict, nil
}

// awaitChain waits until the chain has every enforced file as it is on disk. If
// that takes too long, it names a file that the chain lacks.
func (h *Host) awaitChain(ctx context.Context) (unsettled string, err error) {
	select {
	case <-h.loaded:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	deadline := time.Now().Add(h.patience)
	for {
		chain := h.chain.Load()
		unsettled = chain.firstChange(listSources(h.dir), h.config.Load().enforces)
		if chain.closed || unsettled == "" || time.Now().After(deadline) {
			return unsettled, nil
		}
		select {
		case h.wake <- struct{}{}:
		default:
		}
		select {
		case <-chain.replaced:
		case <-time.After(settleTime): // the file may be back as it was, or switched off
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// Close waits for the verdicts under way and frees the modules. Later verdicts deny.
func (h *Host) Close() error {
	h.stop()
	h.watching.Wait()
	last := newChain(nil)
	last.closed = true
	return h.install(context.Background(), last)
}
