package policy

import (
	"context"
	"errors"
	"testing"
	"time"
)

// descheduled is a guest that gets no processor time until it is stopped.
func descheduled(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestADescheduledGuestGetsAnotherTry(t *testing.T) {
	tries := 0
	err := patiently(t.Context(), callBudget, func(limit timeLimit) error {
		if tries++; tries == 1 {
			return limit.run(t.Context(), descheduled)
		}
		return limit.run(t.Context(), func(context.Context) error { return nil })
	})
	if err != nil || tries < 2 {
		t.Errorf("after %d tries: %v; want a later try to succeed", tries, err)
	}
}

func TestPatienceRunsOut(t *testing.T) {
	var longest time.Duration
	err := patiently(t.Context(), callBudget, func(limit timeLimit) error {
		longest = limit.patience
		return errStarved
	})
	if !errors.Is(err, errStarved) || longest < time.Second {
		t.Errorf("got %v after waiting up to %v, want %v after at least a second", err, longest, errStarved)
	}
}
