package main

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A step prepares call i and returns it. Only the call is timed.
type step func(i int) func(context.Context) error

// A timing is how long each call of a phase took, and the whole.
type timing struct {
	calls []time.Duration
	total time.Duration // zero if a rate would mean nothing
}

// timed makes n calls from some clients at once. Any failure ends the run: a
// figure that left out refusals would flatter.
func timed(ctx context.Context, n, clients int, prepare step) (timing, error) {
	calls := make([]time.Duration, n)
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	began := time.Now()
	for range clients {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				call := prepare(i)
				start := time.Now()
				if err := call(ctx); err != nil {
					return err
				}
				calls[i] = time.Since(start)
			}
			return nil
		})
	}
	err := group.Wait()
	if clients == 1 {
		return timing{calls: calls}, err
	}
	return timing{calls, time.Since(began)}, err
}

func (t timing) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(t.calls))[len(t.calls)*p/100]
}

func (t timing) perSecond() float64 { return float64(len(t.calls)) / t.total.Seconds() }

// A target is a ceiling on the median or a floor under the rate. Zero is none.
type target struct {
	median    time.Duration
	perSecond float64
}

// A row is one line of the table.
type row struct {
	name string
	timing
	target target
}

func (r row) String() string {
	var p99, rate, goal string
	if len(r.calls) >= 100 {
		p99 = milliseconds(r.percentile(99))
	}
	if r.total > 0 {
		rate = fmt.Sprintf("%.0f", r.perSecond())
	}
	verdict := map[bool]string{true: "met", false: "MISSED"}
	switch t := r.target; {
	case t.median > 0:
		goal = fmt.Sprintf("p50 < %s\t%s", milliseconds(t.median), verdict[r.percentile(50) < t.median])
	case t.perSecond > 0:
		goal = fmt.Sprintf("> %.0f/s\t%s", t.perSecond, verdict[r.perSecond() > t.perSecond])
	default:
		goal = "\t"
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%s", r.name, milliseconds(r.percentile(50)), p99, rate, goal)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }
