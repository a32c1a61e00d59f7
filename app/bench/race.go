package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"orghub/core/search/searchtest"
)

const (
	clients     = 16
	commonWords = 100

	reads          = 2000
	serialWrites   = 1000
	parallelWrites = 8000
	restarts       = 5

	peerPhaseLimit = 10 * time.Second
	// settleTime lets a server finish what it does in the background after a start or a load.
	settleTime = 5 * time.Second
)

// A race measures one contender.
type race struct {
	contender
	corpus  *searchtest.Corpus
	records int

	ids []string // by record number; empty for a write that was refused
	result
}

func newRace(c contender, corpus *searchtest.Corpus, records int) *race {
	r := &race{contender: c, corpus: corpus, records: records, ids: make([]string, records+serialWrites+parallelWrites)}
	r.result = result{name: c.name, figures: map[figure]float64{}}
	return r
}

func (r *race) run(ctx context.Context) (result, error) {
	for _, part := range []func(context.Context) error{r.load, r.measureStarts, r.measureCalls, r.readBack} {
		if err := part(ctx); err != nil {
			return r.result, fmt.Errorf("%s: %w", r.contender.name, err)
		}
	}
	return r.result, nil
}

// phase fails on any refusal by the hub: a figure that left those out would flatter.
func (r *race) phase(ctx context.Context, name string, calls, clients int, prepare step) (timing, error) {
	fmt.Fprintf(os.Stderr, "%s: %s…\n", r.contender.name, name)
	if !r.isPeer {
		t, err := timed(ctx, calls, clients, 0, prepare)
		return t, errors.Join(err, t.firstRefusal)
	}
	t, err := timed(ctx, calls, clients, peerPhaseLimit, prepare)
	if t.refused > 0 && err == nil {
		r.notes = append(r.notes, fmt.Sprintf("%s refused %d of %d %s.", r.contender.name, t.refused, t.refused+len(t.calls), name))
	}
	return t, err
}

func (r *race) load(ctx context.Context) error {
	if r.isPeer {
		for i := range r.records {
			r.ids[i] = dumpedID(i)
		}
		return nil
	}
	// The first start of all compiles the built-in policy.
	if err := r.with(ctx, func(*server) error { return settle(ctx) }); err != nil {
		return err
	}
	return r.with(ctx, func(s *server) error {
		if err := r.measureMemory(ctx, s, memoryEmpty); err != nil {
			return err
		}
		_, err := r.phase(ctx, "loading", r.records, clients, r.create(r.speak(s), 0))
		return errors.Join(err, settle(ctx))
	})
}

func settle(ctx context.Context) error {
	select {
	case <-time.After(settleTime):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (r *race) measureMemory(ctx context.Context, s *server, f figure) (err error) {
	if err = settle(ctx); err == nil {
		r.figures[f], err = s.residentMiB(ctx)
	}
	return err
}

func (r *race) measureStarts(ctx context.Context) error {
	if len(r.command) == 0 {
		return nil
	}
	var answers, searches timing
	for i := range restarts {
		began := time.Now()
		err := r.with(ctx, func(s *server) error {
			if err := r.get(r.speak(s), i)(ctx); err != nil {
				return err
			}
			answers.calls = append(answers.calls, time.Since(began))
			if err := r.search(r.speak(s), 0)(i)(ctx); err == nil {
				searches.calls = append(searches.calls, time.Since(began))
			} else if !errors.Is(err, errors.ErrUnsupported) {
				return err
			}
			if i < restarts-1 {
				return nil
			}
			return r.measureMemory(ctx, s, memoryFull)
		})
		if err != nil {
			return err
		}
	}
	if r.figures[firstAnswer] = answers.percentile(50); len(searches.calls) > 0 {
		r.figures[firstSearch] = searches.percentile(50)
	}
	return nil
}

// measureCalls reads first, so that the reads see exactly the loaded records.
func (r *race) measureCalls(ctx context.Context) error {
	return r.with(ctx, func(s *server) error {
		p := r.speak(s)
		if err := settle(ctx); err != nil {
			return err
		}
		for _, phase := range []struct {
			name           string
			calls, clients int
			step           step
			record         func(timing)
		}{
			{"gets", reads, 1, func(int) func(context.Context) error { return r.get(p, rand.IntN(r.records)) }, r.keep(getMedian)},
			{"lists", reads, 1, list(p), r.keep(listMedian)},
			{"searches", reads, 1, r.search(p, 0), r.keep(searchMedian, searchTail)},
			{"searches without common words", reads, 1, r.search(p, commonWords), r.keep(rareMedian)},
			{"writes from one client", serialWrites, 1, r.create(p, r.records), r.keep(writeMedian, writeTail)},
			{"writes from 16 clients", parallelWrites, clients, r.create(p, r.records+serialWrites), func(t timing) { r.figures[writeRate] = t.perSecond() }},
		} {
			t, err := r.phase(ctx, phase.name, phase.calls, phase.clients, phase.step)
			if err == nil {
				phase.record(t)
			} else if !errors.Is(err, errors.ErrUnsupported) {
				return fmt.Errorf("%s: %w", phase.name, err)
			}
		}
		return nil
	})
}

// keep records a phase's p50, and its p99 if there is a second figure.
func (r *race) keep(figures ...figure) func(timing) {
	return func(t timing) {
		for i, f := range figures {
			r.figures[f] = t.percentile([]int{50, 99}[i])
		}
	}
}

// readBack looks, after a restart, for every timed write that was acknowledged.
func (r *race) readBack(ctx context.Context) error {
	var written []int
	for i := r.records; i < len(r.ids); i++ {
		if r.ids[i] != "" {
			written = append(written, i)
		}
	}
	return r.with(ctx, func(s *server) error {
		_, err := r.phase(ctx, "reads of what it had acknowledged", len(written), 1, func(i int) func(context.Context) error { return r.get(r.speak(s), written[i]) })
		return err
	})
}

// create writes the records from first on.
func (r *race) create(p product, first int) step {
	return func(i int) func(context.Context) error {
		i += first
		title, body := r.corpus.Record(i)
		return func(ctx context.Context) (err error) {
			r.ids[i], err = p.create(ctx, i, title, body)
			return err
		}
	}
}

func (r *race) get(p product, record int) func(context.Context) error {
	want, _ := r.corpus.Record(record)
	return func(ctx context.Context) error {
		title, err := p.get(ctx, r.ids[record])
		if err == nil && title != want {
			err = fmt.Errorf("record %d came back as %q, not %q", record, title, want)
		}
		return err
	}
}

func list(p product) step {
	return always(func(ctx context.Context) error {
		items, err := p.list(ctx)
		if err == nil && items != listLimit {
			err = fmt.Errorf("the list has %d items, not %d", items, listLimit)
		}
		return err
	})
}

// search asks queries that leave out the skip commonest words.
func (r *race) search(p product, skip int) step {
	return func(i int) func(context.Context) error {
		query := r.corpus.Query(i, r.records, skip)
		return func(ctx context.Context) error {
			results, err := p.search(ctx, query)
			if err == nil && results == 0 {
				err = fmt.Errorf("%q found nothing", query)
			}
			return err
		}
	}
}
