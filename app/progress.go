package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"orghub/core/client"
	"orghub/core/op"
	"orghub/core/transfer"
)

// runImport calls an import and prints its report. On a terminal it shows how far it has come.
func (t *terminal) runImport[In any, Out fmt.Stringer](ctx context.Context, o op.Op[In, Out], in In) error {
	var report Out
	err := t.withClient(ctx, func(c client.Client) (err error) {
		if isTerminal(t.errOut) {
			defer t.watchImport(ctx, c)()
		}
		report, err = c.Call(ctx, o, in)
		return err
	})
	if err != nil {
		return err
	}
	return t.show(report, func() { t.say("%s", report) })
}

// watchImport draws the bar until it is stopped, and then wipes it.
func (t *terminal) watchImport(ctx context.Context, c client.Client) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var drawing sync.WaitGroup
	drawing.Go(func() {
		width := 0
		for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticks:
				// If the hub does not answer, the import's own call says why.
				if p, err := c.Call(ctx, transfer.ImportProgress, struct{}{}); err == nil {
					line := fmt.Sprintf("%-*s", width, progressBar(p))
					width = len([]rune(line))
					t.write(t.errOut, "\r"+line)
				}
			}
		}
		if width > 0 {
			t.write(t.errOut, "\r"+strings.Repeat(" ", width)+"\r")
		}
	})
	return func() {
		cancel()
		drawing.Wait()
	}
}

func progressBar(p transfer.Progress) string {
	const width = 30
	if p.Total == 0 {
		return "Reading…"
	}
	filled := int(width * p.Done / p.Total)
	return fmt.Sprintf("Importing %s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*p.Done/p.Total)
}
