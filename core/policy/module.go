package policy

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

// A module is one link of the chain: a pool of instances, or the reason there is none.
type module struct {
	source

	hash     string
	size     int64
	loadedAt time.Time
	loadErr  error
	sandbox  *sandbox
	open     func() error  // makes the sandbox, once
	busy     chan struct{} // one token for each instance in use
	stats    stats

	mu   sync.Mutex
	idle []*instance
}

// loadModule always returns a module: one that will not load keeps its place
// in the chain, and denies. It returns old, which may be nil, if that has the same code.
func loadModule(ctx context.Context, src source, cache cacheDir, old *module) *module {
	m := &module{source: src, busy: make(chan struct{}, maxInstances)}
	code, err := src.read()
	if err == nil {
		sum := sha256.Sum256(code)
		m.hash, m.size = hex.EncodeToString(sum[:]), int64(len(code))
		if old != nil && old.loadErr == nil && old.hash == m.hash {
			return old
		}
		err = m.start(ctx, code, cache)
	}
	if err != nil {
		m.loadErr = fmt.Errorf("it will not load: %w", err)
	}
	m.loadedAt = time.Now()
	return m
}

// start readies a plugin at once, to find an unknown import before any work depends
// on it. The built-in module is only compiled into the cache, and loaded for its first
// verdict: it takes 30 MB, which a hub that only keeps memory has no use for.
func (m *module) start(ctx context.Context, code []byte, cache cacheDir) error {
	folder := cache.folder(m.hash)
	m.open = sync.OnceValue(func() (err error) {
		m.sandbox, err = newSandbox(ctx, code, folder, m.trusted())
		return err
	})
	if m.trusted() && folder != "" {
		if _, err := os.Stat(folder); err == nil {
			return nil
		}
		compiled, err := newSandbox(ctx, code, folder, true)
		if err != nil {
			// Left there, the empty folder would pass for a cache.
			return errors.Join(err, os.RemoveAll(folder))
		}
		return compiled.close(ctx)
	}
	inst, err := m.take(ctx, nil)
	if err == nil {
		m.put(inst)
	}
	return err
}

// step asks the module, and records its answer or why there is none.
func (m *module) step(ctx context.Context, in sdk.Input, rules *builtin.Rules) Step {
	start := time.Now()
	out, err := m.evaluate(ctx, in, rules)
	step := Step{Module: m.name, Hash: m.hash, Output: out, Micros: time.Since(start).Microseconds()}
	if err != nil {
		step.Error = err.Error()
	}
	return step
}

func (m *module) evaluate(ctx context.Context, in sdk.Input, rules *builtin.Rules) (sdk.Output, error) {
	if m.loadErr != nil {
		return sdk.Output{}, m.loadErr
	}
	if !m.trusted() {
		rules = nil
	}
	in.ABI = sdk.ABI
	question, err := json.Marshal(in, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return sdk.Output{}, fmt.Errorf("its input cannot be encoded: %w", err)
	}
	select {
	case m.busy <- struct{}{}:
		defer func() { <-m.busy }()
	case <-ctx.Done():
		return sdk.Output{}, ctx.Err()
	}

	var out sdk.Output
	err = patiently(ctx, m.budget(callBudget), func(limit timeLimit) (err error) {
		out, err = m.ask(ctx, limit, question, rules)
		return err
	})
	return out, err
}

// ask makes one try on one instance, which goes back to the pool only if all went well.
func (m *module) ask(ctx context.Context, limit timeLimit, question []byte, rules *builtin.Rules) (sdk.Output, error) {
	inst, err := m.take(ctx, rules)
	if err != nil {
		return sdk.Output{}, err
	}
	var out sdk.Output
	err = limit.run(ctx, func(ctx context.Context) error {
		answer, err := inst.call(ctx, question)
		if err == nil {
			out, err = parseAnswer(answer)
		}
		return err
	})
	if err != nil {
		return sdk.Output{}, errors.Join(err, inst.close(ctx))
	}
	m.put(inst)
	return out, nil
}

// take returns the instance used last, whose memory is warmest, or starts one.
func (m *module) take(ctx context.Context, rules *builtin.Rules) (inst *instance, err error) {
	m.mu.Lock()
	if last := len(m.idle) - 1; last >= 0 {
		inst, m.idle[last] = m.idle[last], nil
		m.idle = m.idle[:last]
	}
	m.mu.Unlock()
	if inst != nil {
		if inst.rules == rules {
			return inst, nil
		}
		if err := inst.close(ctx); err != nil {
			return nil, err
		}
	}
	if err := m.open(); err != nil {
		return nil, err
	}
	err = patiently(ctx, m.budget(startBudget), func(limit timeLimit) (err error) {
		inst, err = m.sandbox.instantiate(ctx, limit, rules)
		return err
	})
	return inst, err
}

func (m *module) put(inst *instance) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.idle = append(m.idle, inst)
}

// budget is what a plugin gets, and no limit for trusted code.
func (m *module) budget(forPlugin time.Duration) time.Duration {
	if m.trusted() {
		return 0
	}
	return forPlugin
}

// trouble says why the module will not load or last failed, or is empty.
func (m *module) trouble() string {
	if m.loadErr != nil {
		return m.loadErr.Error()
	}
	return m.stats.lastFailure()
}

// close must follow the last call of evaluate.
func (m *module) close(ctx context.Context) error {
	if m.sandbox == nil {
		return nil
	}
	return m.sandbox.close(ctx)
}
