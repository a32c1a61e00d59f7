package policy

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"orghub/core/health"
	"orghub/policies/sdk"
)

var errClosed = errors.New("the hub is shutting down")

// A module is one link of the chain: a pool of instances, or the reason there is none.
type module struct {
	source

	hash    string
	loadErr error
	sandbox *sandbox
	busy    chan struct{} // one token for each instance in use

	mu   sync.Mutex
	idle []*instance
}

// loadModule always returns a module: one that will not load keeps its place
// in the chain, and denies.
func loadModule(ctx context.Context, src source, cacheDir string) *module {
	m := &module{source: src, busy: make(chan struct{}, maxInstances)}
	if err := m.load(ctx, cacheDir); err != nil {
		m.loadErr = fmt.Errorf("it will not load: %w", err)
	}
	return m
}

func (m *module) load(ctx context.Context, cacheDir string) error {
	code, err := m.read()
	if err != nil {
		return err
	}
	sum := sha256.Sum256(code)
	m.hash = hex.EncodeToString(sum[:])
	if cacheDir != "" {
		cacheDir = filepath.Join(cacheDir, m.hash)
	}
	if m.sandbox, err = newSandbox(ctx, code, cacheDir, m.trusted()); err != nil {
		return err
	}
	// Starting it now finds an unknown import before any work depends on the module.
	inst, err := m.take(ctx)
	if err != nil {
		return err
	}
	m.put(inst)
	return nil
}

func (m *module) evaluate(ctx context.Context, in sdk.Input) (sdk.Output, error) {
	if m.loadErr != nil {
		return sdk.Output{}, m.loadErr
	}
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
		out, err = m.ask(ctx, limit, question)
		return err
	})
	return out, err
}

// ask makes one try on one instance, which goes back to the pool only if all went well.
func (m *module) ask(ctx context.Context, limit timeLimit, question []byte) (sdk.Output, error) {
	inst, err := m.take(ctx)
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
func (m *module) take(ctx context.Context) (inst *instance, err error) {
	m.mu.Lock()
	if last := len(m.idle) - 1; last >= 0 {
		inst, m.idle[last] = m.idle[last], nil
		m.idle = m.idle[:last]
	}
	m.mu.Unlock()
	if inst != nil {
		return inst, nil
	}
	err = patiently(ctx, m.budget(startBudget), func(limit timeLimit) (err error) {
		inst, err = m.sandbox.instantiate(ctx, limit)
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

func (m *module) warning(err error) health.Warning {
	remedy := fmt.Sprintf("Repair %s, or switch it off by moving it away, then restart the hub.", m.path)
	if m.trusted() {
		remedy = "Restart the hub. If that does not help, install orghub again."
	}
	return health.Warning{
		Code:     "policy_broken:" + m.name,
		Severity: health.SeverityError,
		Message:  fmt.Sprintf("The policy %s is broken and denies work: %v.", m.name, err),
		Remedy:   remedy,
	}
}

// close must not overlap a call of evaluate.
func (m *module) close(ctx context.Context) error {
	box := m.sandbox
	m.sandbox, m.idle, m.loadErr = nil, nil, errClosed
	if box == nil {
		return nil
	}
	return box.close(ctx)
}
