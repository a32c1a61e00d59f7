package transfer

import (
	"orghub/core/fault"
	"orghub/core/store"
)

// A step is one change that an import may make. It is planned in the transaction
// that makes it, so an edit in the hub cannot come between; a dry run only plans.
type step struct {
	where string
	size  int
	plan  func(*store.View) (outcome, error)
	// parts are tried one by one if the step is refused.
	parts func() []step
}

// An outcome is what a step comes to. Any part may be absent.
type outcome struct {
	counter  *int // in the report
	warnings []string
	write    func(*store.Tx) error
}

// A chunker takes steps in transactions of a bounded size.
type chunker struct {
	im    *recordImport
	steps []step
	size  int
}

func (c *chunker) add(s step) error {
	c.steps, c.size = append(c.steps, s), c.size+s.size
	if len(c.steps) < chunkNotes && c.size < chunkBytes {
		return nil
	}
	return c.flush()
}

func (c *chunker) flush() error {
	steps := c.steps
	c.steps, c.size = nil, 0
	defer c.im.meter.Advance(len(steps))
	return c.take(steps)
}

// take commits the steps together, or else singly, so that one the hub refuses costs only itself.
func (c *chunker) take(steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	outcomes, err := c.attempt(steps)
	switch {
	case err == nil:
		for i, o := range outcomes {
			if o.counter != nil {
				*o.counter++
			}
			for _, warning := range o.warnings {
				c.im.report.warn(steps[i].where, warning)
			}
		}
		return nil
	case !fault.Is(err, fault.InvalidInput) && !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.TooLarge):
		return err
	case len(steps) > 1:
	case steps[0].parts != nil:
		steps = steps[0].parts()
	default:
		c.im.report.skip(steps[0].where, err.Error())
		return nil
	}
	for i := range steps {
		if err := c.take(steps[i : i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (c *chunker) attempt(steps []step) ([]outcome, error) {
	outcomes := make([]outcome, len(steps))
	run := func(v *store.View, tx *store.Tx) (err error) {
		for i, s := range steps {
			if outcomes[i], err = s.plan(v); err == nil && tx != nil && outcomes[i].write != nil {
				err = outcomes[i].write(tx)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	if c.im.report.DryRun {
		return outcomes, c.im.store.View(func(v *store.View) error { return run(v, nil) })
	}
	return outcomes, c.im.call.Update(func(tx *store.Tx) error { return run(tx.View, tx) })
}

// What one transaction of a planned import holds.
const (
	plannedPieces = 400
	plannedBytes  = 1 << 20
)

// NextChunk returns as much of a planned import as one transaction takes. A piece
// that holds up the task before it stays with it, so that it is never free by accident.
func NextChunk[Piece any](queue []Piece, weigh func(Piece) (size int, holds bool)) []Piece {
	total := 0
	for i, p := range queue {
		size, holds := weigh(p)
		if !holds && (i >= plannedPieces || total >= plannedBytes) {
			return queue[:i]
		}
		total += size
	}
	return queue
}
