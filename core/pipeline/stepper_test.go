package pipeline

import (
	"fmt"
	"testing"
	"time"

	"orghub/core/fault"
)

func TestFailuresAreTriedLessAndLessOften(t *testing.T) {
	var pause time.Duration
	var pauses []time.Duration
	for range 7 {
		pause = pauseAfter(fault.New(fault.Forbidden, "the key is wrong"), pause)
		pauses = append(pauses, pause)
	}
	if got := fmt.Sprint(pauses); got != "[30s 1m0s 2m0s 4m0s 8m0s 10m0s 10m0s]" {
		t.Errorf("a refused key is tried again after %s", got)
	}
	limit := fault.New(fault.Unavailable, "too fast").With("retry_at", time.Now().Add(time.Hour))
	if pause = pauseAfter(fmt.Errorf("telling: %w", limit), 0); pause.Round(time.Minute) != time.Hour {
		t.Errorf("an hour's rate limit is tried again after %v", pause)
	}
}
