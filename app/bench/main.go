// Bench starts the built hub on a scratch folder, fills it through
// authenticated HTTP and prints how fast it answers. docs/performance.md has
// the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"text/tabwriter"

	"orghub/core/search/searchtest"
)

func main() {
	binary := flag.String("binary", "build/bin/orghub", "the hub to measure; `make build` makes it")
	records := flag.Int("records", 100_000, "how many records to load first")
	seed := flag.Uint64("seed", 1, "the seed of the records and queries")
	parent := flag.String("scratch", "", "where to make the scratch folder, on the disk to measure (default: the temporary folder)")
	asFloor := flag.String(floorFlag, "", "only serve an empty handler, announced in this `folder`; bench starts this itself")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *asFloor != "" {
		err = serveFloor(ctx, *asFloor)
	} else {
		err = run(ctx, *binary, *parent, *records, *seed)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary, parent string, records int, seed uint64) (err error) {
	if records < listLimit*2 {
		return fmt.Errorf("-records must be at least %d, to fill a list", listLimit*2)
	}
	if _, err := os.Stat(binary); err != nil {
		return fmt.Errorf("%w; run `make build`, or name the hub with -binary", err)
	}
	scratch, err := os.MkdirTemp(parent, "orghub-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	b := bench{binary: binary, scratch: scratch, records: records, corpus: searchtest.NewCorpus(seed)}
	if err := b.measure(ctx); err != nil {
		return err
	}
	fmt.Printf("%d records, seed %d. Times are in milliseconds.\n\n", records, seed)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tp50\tp99\tper second\ttarget\t")
	for _, row := range b.rows {
		fmt.Fprintln(table, row)
	}
	return table.Flush()
}
