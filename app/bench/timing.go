package main

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A step prepares call i and returns it. Only the call is timed.
type step func(i int) func(context.Context) error

func always(call func(context.Context) error) step {
	return func(int) func(context.Context) error { return call }
}

// A timing is how long each answered call of a phase took, and the whole.
type timing struct {
	calls        []time.Duration
	total        time.Duration
	refused      int
	firstRefusal error
}

// timed makes n calls from some clients at once, or as many as begin within a limit that is not zero.
func timed(ctx context.Context, n, clients int, limit time.Duration, prepare step) (t timing, err error) {
	var (
		group sync.WaitGroup
		mu    sync.Mutex
		next  atomic.Int64
	)
	began := time.Now()
	for range clients {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil && (limit == 0 || time.Since(began) < limit); i = int(next.Add(1)) - 1 {
				call := prepare(i)
				start := time.Now()
				err := call(ctx)
				took := time.Since(start)
				mu.Lock()
				if err == nil {
					t.calls = append(t.calls, took)
				} else if t.refused++; t.refused == 1 {
					t.firstRefusal = err
				}
				mu.Unlock()
			}
		})
	}
	group.Wait()
	if t.total = time.Since(began); len(t.calls) == 0 {
		return t, t.firstRefusal
	}
	return t, ctx.Err()
}

// percentile is in milliseconds.
func (t timing) percentile(p int) float64 {
	return milliseconds(slices.Sorted(slices.Values(t.calls))[len(t.calls)*p/100])
}

func (t timing) perSecond() float64 { return float64(len(t.calls)) / t.total.Seconds() }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
