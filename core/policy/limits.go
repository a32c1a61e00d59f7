package policy

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"
)

// What one module may use. The times are processor time.
const (
	callBudget     = 50 * time.Millisecond
	startBudget    = time.Second
	maxMemoryBytes = 64 << 20
	maxModuleBytes = 32 << 20
	maxAnswerBytes = 16 << 10
	maxInstances   = 4

	wasmPageBytes = 64 << 10
)

// errStarved means that a module was stopped before it had used its budget,
// because the machine was busy with something else. It deserves another try.
var errStarved = errors.New("the machine was too busy to run it")

// A timeLimit stops guest code by the clock, and judges it by processor time.
// No portable call reads another thread's processor time, so the judging has to
// come after the stop. The zero timeLimit is no limit.
type timeLimit struct {
	budget   time.Duration
	patience time.Duration // how long to wait for the budget to be used
}

func (l timeLimit) run(ctx context.Context, guest func(context.Context) error) error {
	if l.budget == 0 {
		return guest(ctx)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before, err := threadTime()
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, l.patience)
	guestErr := guest(ctx)
	// The guest's instance may be closed even if it returned just in time.
	stopped := ctx.Err() != nil
	cancel()

	after, err := threadTime()
	switch {
	case err != nil:
		return err
	case guestErr != nil && !errors.Is(guestErr, context.DeadlineExceeded):
		return guestErr
	case after-before > l.budget:
		return fmt.Errorf("it ran for more than %v", l.budget)
	case stopped:
		return errStarved
	default:
		return nil
	}
}

// patiently calls try with ever more patience for as long as it is starved.
func patiently(ctx context.Context, budget time.Duration, try func(timeLimit) error) error {
	const tries = 6
	limit := timeLimit{budget: budget, patience: budget * 3 / 2}
	for range tries {
		if err := try(limit); !errors.Is(err, errStarved) || ctx.Err() != nil {
			return err
		}
		limit.patience *= 2
	}
	return errStarved
}
