// Bench races the built hub against its floors and any peers that it is given,
// and prints how fast each answers. docs/performance.md has the method.
package main

import (
	"bufio"
	"context"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"orghub/core/search/searchtest"
)

type options struct {
	binary, scratch string
	records         int
	seed            uint64
	peers           []contender
}

func main() {
	var opts options
	flag.StringVar(&opts.binary, "binary", "build/bin/orghub", "the hub to measure; `make build` makes it")
	flag.IntVar(&opts.records, "records", 100_000, "how many records to load first")
	flag.Uint64Var(&opts.seed, "seed", 1, "the seed of the records and queries")
	flag.StringVar(&opts.scratch, "scratch", "", "where to make the scratch folder, on the disk to measure (default: the temporary folder)")
	flag.Func("peer", "a peer that holds the dumped records, as `'KIND URL [COMMAND...]'`; KIND is engram or mission-control. With a command, bench starts it.", func(text string) error {
		peer, err := parsePeer(text)
		opts.peers = append(opts.peers, peer)
		return err
	})
	dump := flag.Bool("dump", false, "only print the records as JSON lines, for loading into a peer under these ids")
	asFloor := flag.String(floorFlag, "", "only serve an empty handler, announced in this `folder`; bench starts this itself")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch {
	case *asFloor != "":
		err = serveFloor(ctx, *asFloor)
	case *dump:
		err = dumpRecords(opts)
	default:
		err = run(ctx, opts)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts options) (err error) {
	if opts.records < listLimit*2 {
		return fmt.Errorf("-records must be at least %d, to fill a list", listLimit*2)
	}
	if _, err := os.Stat(opts.binary); err != nil {
		return fmt.Errorf("%w; run `make build`, or name the hub with -binary", err)
	}
	scratch, err := os.MkdirTemp(opts.scratch, "orghub-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	ours, corpus := hubIn(opts.binary, filepath.Join(scratch, "data")), searchtest.NewCorpus(opts.seed)
	var t table
	if t.hub, err = newRace(ours, corpus, opts.records).run(ctx); err != nil {
		return err
	}
	if t.floor, err = measureFloors(ctx, scratch); err != nil {
		return err
	}
	for _, peer := range opts.peers {
		theirs, err := newRace(peer, corpus, opts.records).run(ctx)
		if err != nil {
			return err
		}
		t.peers = append(t.peers, theirs)
	}
	fmt.Printf("%d records, seed %d.\n\n", opts.records, opts.seed)
	return t.print(os.Stdout)
}

func dumpRecords(opts options) error {
	out, corpus := bufio.NewWriter(os.Stdout), searchtest.NewCorpus(opts.seed)
	for i := range opts.records {
		title, body := corpus.Record(i)
		line, err := json.Marshal(object{"id": dumpedID(i), "title": title, "body": body})
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n", line)
	}
	return out.Flush()
}
