package hermes

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
)

const (
	pollEvery = 250 * time.Millisecond
	// maxFailures is how many looks at a run's status may fail in a row.
	maxFailures = 8
	// stopPatience is how long Hermes has to reach a point where it can stop.
	stopPatience = 10 * time.Second
)

// A follower watches one run in Hermes.
type follower struct {
	client
	run *runner.Run
	id  string
}

type status struct {
	Status string `json:"status"`
	Output string `json:"output"`
	Error  string `json:"error"`
	Usage  struct {
		Input  int64 `json:"input_tokens"` // includes what was read from the cache
		Cached int64 `json:"cache_read_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
	Runtime struct {
		Model string `json:"model"`
	} `json:"runtime"`
}

func (s status) over() bool {
	return slices.Contains([]string{"completed", "failed", "cancelled", "interrupted"}, s.Status)
}

func (s status) outcome() worker.Outcome {
	out := worker.Outcome{Model: s.Runtime.Model, Usage: graph.Usage{
		InputTokens: max(s.Usage.Input-s.Usage.Cached, 0), CachedTokens: s.Usage.Cached, OutputTokens: s.Usage.Output,
	}}
	if s.Status == "completed" {
		out.Final = s.Output
		return out
	}
	out.Failure = "Hermes failed: " + cmp.Or(s.Error, "the run was "+s.Status)
	out.Permanent = runner.Refused(s.Error)
	return out
}

// follow returns how the run ended, and whether Hermes has confirmed that it is over.
func (f follower) follow(ctx context.Context) (out worker.Outcome, over bool) {
	last, err := f.await(ctx, true)
	if err == nil {
		return last.outcome(), true
	}
	if unknownRun(err) {
		return worker.Outcome{Failure: "Hermes has lost the run, as it does when it is restarted"}, true
	}
	failure := fmt.Sprintf("Hermes stopped answering (%v)", err)
	if ctx.Err() != nil {
		failure = stopped(ctx).Failure
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	if err = f.stop(ctx, f.id); err == nil {
		last, err = f.await(ctx, false)
	}
	out = last.outcome()
	if err != nil && !unknownRun(err) {
		out.Failure = fmt.Sprintf("%s, and run %s may still be going there: %v", failure, f.id, err)
		return out, false
	}
	if out.Failure != "" {
		out.Failure = failure
	}
	return out, true
}

// await returns the run's last status. The events only show progress: their
// stream can break while the run goes on.
func (f follower) await(ctx context.Context, watch bool) (status, error) {
	for failures := 0; ; {
		var streamErr error
		if watch {
			streamErr = f.events(ctx, f.id, func(data []byte) { f.event(ctx, data) })
		}
		var s status
		err := f.call(ctx, http.MethodGet, runPath(f.id), nil, &s)
		switch {
		case err == nil && s.over():
			return s, nil
		case err == nil:
			failures = 0
		case unknownRun(err) || failures == maxFailures:
			return status{}, err
		default:
			failures++
		}
		if unknownRun(streamErr) {
			watch = false
			f.run.Log("Hermes has dropped the run's events, so only its end will be shown.")
		}
		select {
		case <-ctx.Done():
			return status{}, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

func (f follower) event(ctx context.Context, data []byte) {
	var e struct {
		Event   string `json:"event"`
		Tool    string `json:"tool"`
		Preview string `json:"preview"`
		Text    string `json:"text"`
		Command string `json:"command"`
	}
	if !f.run.Event(data, &e) {
		return
	}
	// Deltas are left out: a key could straddle two, and the whole text follows.
	switch e.Event {
	case "tool.started":
		f.run.Action(e.Tool, e.Preview)
	case "tool.completed":
		f.run.Log(e.Preview)
	case "message.interim", "reasoning.available":
		f.run.Log(e.Text)
	case "approval.request":
		f.run.Log("Hermes asks for an approval, which an unattended run is denied: " + e.Command)
		if err := f.call(ctx, http.MethodPost, runPath(f.id)+"/approval", map[string]string{"choice": "deny"}, &struct{}{}); err != nil {
			f.run.Log("Hermes did not take the denial: " + err.Error())
		}
	}
}
