package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"orghub/core/search/searchtest"
)

const (
	clients     = 16
	searchLimit = 20
	listLimit   = 50
	commonWords = 100

	reads          = 2000
	serialWrites   = 1000
	parallelWrites = 8000
	restarts       = 5
)

// A bench is one run: its settings, and the rows measured so far.
type bench struct {
	binary, scratch string
	records         int
	corpus          *searchtest.Corpus

	ids  []string // by record number
	rows []row
}

// A phase is one row to measure.
type phase struct {
	name           string
	calls, clients int
	step           step
	target         target
}

func (b *bench) measure(ctx context.Context) error {
	if err := b.measureFloors(ctx); err != nil {
		return err
	}
	fsync := b.rows[len(b.rows)-1].percentile(50)
	b.ids = make([]string, b.records+serialWrites+parallelWrites)
	err := b.withHub(ctx, func(hub *server) error {
		// Reads go first, so that they see exactly the loaded records.
		return b.run(ctx,
			phase{"Load, 16 clients", b.records, clients, b.create(hub, 0), target{}},
			phase{"Get by id", reads, 1, b.getAny(hub), target{}},
			phase{"List newest 50", reads, 1, list(hub), target{median: 500 * time.Microsecond}},
			phase{"Search, top 20", reads, 1, b.search(hub, 0), target{median: 700 * time.Microsecond}},
			phase{"Search, no common words", reads, 1, b.search(hub, commonWords), target{}},
			phase{"Write, 1 client", serialWrites, 1, b.create(hub, b.records), target{median: fsync + 300*time.Microsecond}},
			phase{"Write, 16 clients", parallelWrites, clients, b.create(hub, b.records+serialWrites), target{perSecond: 6000}},
		)
	})
	if err != nil {
		return err
	}
	return b.measureStarts(ctx)
}

func (b *bench) run(ctx context.Context, phases ...phase) error {
	for _, p := range phases {
		fmt.Fprintf(os.Stderr, "%s…\n", p.name)
		t, err := timed(ctx, p.calls, p.clients, p.step)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		b.rows = append(b.rows, row{p.name, t, p.target})
	}
	return nil
}

func (b *bench) withHub(ctx context.Context, use func(*server) error) error {
	data := filepath.Join(b.scratch, "data")
	return withServer(ctx, data, []string{b.binary, "serve", "--data", data, "--listen", "127.0.0.1:0"}, use)
}

// measureFloors times what no hub can beat: an empty handler, then a bare sync.
func (b *bench) measureFloors(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	err = withServer(ctx, b.scratch, []string{self, "-" + floorFlag, b.scratch}, func(floor *server) error {
		return b.run(ctx, phase{"Floor: empty net/http handler", reads, 1, func(int) func(context.Context) error {
			return func(ctx context.Context) error { return floor.call(ctx, "nothing", object{}, new(struct{})) }
		}, target{}})
	})
	if err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(b.scratch, "floor"))
	if err != nil {
		return err
	}
	page := make([]byte, 4<<10)
	err = b.run(ctx, phase{"Floor: 4 KiB append and fsync", serialWrites, 1, func(int) func(context.Context) error {
		return func(context.Context) error {
			_, err := file.Write(page)
			return errors.Join(err, file.Sync())
		}
	}, target{}})
	return errors.Join(err, file.Close())
}

// measureStarts restarts the full hub, and at last reads back the timed writes.
func (b *bench) measureStarts(ctx context.Context) error {
	answer := row{name: "Start to first answer", target: target{median: 100 * time.Millisecond}}
	search := row{name: "Start to first search"}
	for i := range restarts {
		get, find := time.Duration(0), time.Duration(0)
		began := time.Now()
		err := b.withHub(ctx, func(hub *server) error {
			if err := b.get(hub, i)(ctx); err != nil {
				return err
			}
			get = time.Since(began)
			err := b.search(hub, 0)(i)(ctx)
			find = time.Since(began)
			return err
		})
		if err != nil {
			return fmt.Errorf("restart: %w", err)
		}
		answer.calls, search.calls = append(answer.calls, get), append(search.calls, find)
	}
	b.rows = append(b.rows, answer, search)
	return b.withHub(ctx, func(hub *server) error {
		_, err := timed(ctx, serialWrites+parallelWrites, clients, func(i int) func(context.Context) error { return b.get(hub, b.records+i) })
		return err
	})
}

// create writes the records from first on. Notes and tasks alternate.
func (b *bench) create(hub *server, first int) step {
	return func(i int) func(context.Context) error {
		i += first
		title, body := b.corpus.Record(i)
		in := object{"type": []string{"note", "task"}[i%2], "title": title, "body": body}
		return func(ctx context.Context) error {
			var out struct {
				ID string `json:"id"`
			}
			err := hub.call(ctx, "entity.create", in, &out)
			b.ids[i] = out.ID
			return err
		}
	}
}

func (b *bench) getAny(hub *server) step {
	return func(int) func(context.Context) error { return b.get(hub, rand.IntN(b.records)) }
}

func (b *bench) get(hub *server, record int) func(context.Context) error {
	title, _ := b.corpus.Record(record)
	return func(ctx context.Context) error {
		var out struct {
			Title string `json:"title"`
		}
		if err := hub.call(ctx, "entity.get", object{"id": b.ids[record]}, &out); err != nil || out.Title == title {
			return err
		}
		return fmt.Errorf("record %d came back as %q, not %q", record, out.Title, title)
	}
}

func list(hub *server) step {
	return func(int) func(context.Context) error {
		return func(ctx context.Context) error {
			var out struct {
				Items []struct{} `json:"items"`
			}
			if err := hub.call(ctx, "entity.list", object{"type": "task", "limit": listLimit}, &out); err != nil || len(out.Items) == listLimit {
				return err
			}
			return fmt.Errorf("the list has %d items, not %d", len(out.Items), listLimit)
		}
	}
}

// search asks queries that leave out the skip commonest words.
func (b *bench) search(hub *server, skip int) step {
	return func(i int) func(context.Context) error {
		query := b.corpus.Query(i, b.records, skip)
		return func(ctx context.Context) error {
			var out struct {
				Results []struct{} `json:"results"`
			}
			if err := hub.call(ctx, "memory.search", object{"query": query, "limit": searchLimit}, &out); err != nil || len(out.Results) > 0 {
				return err
			}
			return fmt.Errorf("%q found nothing", query)
		}
	}
}
