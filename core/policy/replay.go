package policy

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"orghub/core/fault"
	"orghub/policies/sdk"
)

// failureAllowance is how long a replay may spend on calls that fail. Each costs
// a fresh instance, and perhaps the whole time limit.
const failureAllowance = 2 * time.Second

// A Past is a recorded question and its verdict.
type Past struct {
	Input   sdk.Input `json:"input"`
	Verdict Verdict   `json:"verdict"`
}

// Replayed is what a module would have made of the past.
type Replayed struct {
	Name     string    `json:"name"`
	Hash     string    `json:"hash"`
	Verdicts []Verdict `json:"verdicts"` // one for each Past, in order
}

// Replay returns the verdicts that past would have had with the file at path
// enforced at its place in the chain, instead of any module of its name. The other
// modules are not asked again, so one that a broken module kept from running stays
// unheard. Once the module has failed too often, its remaining steps fail untried,
// and say so. The live chain is not touched.
func (h *Host) Replay(ctx context.Context, path string, past []Past) (_ Replayed, err error) {
	if path == "" || filepath.Base(path) == BuiltIn {
		return Replayed{}, fault.New(fault.InvalidInput, "%q cannot be replayed; give the path of a .wasm file", path)
	}
	r := &replay{module: loadModule(ctx, fileSource(path), h.cache, nil)}
	defer func() {
		if closeErr := r.module.close(ctx); closeErr != nil {
			err = errors.Join(err, closeErr)
		}
	}()
	if ctx.Err() != nil {
		return Replayed{}, ctx.Err()
	}
	if r.module.loadErr != nil {
		return Replayed{}, fault.New(fault.InvalidInput, "%s cannot be replayed: %v", path, r.module.loadErr)
	}

	verdicts := make([]Verdict, len(past))
	workers := min(runtime.GOMAXPROCS(0), maxInstances)
	var working sync.WaitGroup
	for first := range workers {
		working.Go(func() {
			for i := first; i < len(past) && ctx.Err() == nil; i += workers {
				verdicts[i] = r.verdict(ctx, past[i])
			}
		})
	}
	working.Wait()
	if ctx.Err() != nil {
		return Replayed{}, ctx.Err()
	}
	return Replayed{Name: r.module.name, Hash: r.module.hash, Verdicts: verdicts}, nil
}

// A replay is one module on trial.
type replay struct {
	module       *module
	wastedMicros atomic.Int64 // spent on calls that failed
}

func (r *replay) verdict(ctx context.Context, past Past) Verdict {
	name, steps := r.module.name, past.Verdict.Steps
	place := slices.IndexFunc(steps, func(s Step) bool { return s.Module != BuiltIn && s.Module >= name })
	if place < 0 {
		place = len(steps)
	}

	verdict := newVerdict()
	for _, step := range steps[:place] {
		if !verdict.add(step) {
			return verdict
		}
	}
	past.Input.Previous = verdict.Output
	if !verdict.add(r.step(ctx, past.Input)) {
		return verdict
	}
	for _, step := range steps[place:] {
		if step.Module != name && !verdict.add(step) {
			break
		}
	}
	return verdict
}

func (r *replay) step(ctx context.Context, in sdk.Input) Step {
	m := r.module
	if r.wastedMicros.Load() > failureAllowance.Microseconds() {
		return Step{Module: m.name, Hash: m.hash, Error: "it was not tried, having failed too often in this replay: " + m.trouble()}
	}
	step := m.step(ctx, in, nil)
	if step.Error != "" {
		m.stats.record(step)
		r.wastedMicros.Add(step.Micros)
	}
	return step
}
