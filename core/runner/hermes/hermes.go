// Package hermes gives work to a Hermes Agent through its Runs API. Hermes is the
// owner's own server, with its own tools, provider keys and MCP servers.
package hermes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/runner"
	"orghub/core/secret"
)

// Runtime is Hermes.
type Runtime struct{ Keys *secret.Keys }

// Locate returns the configured address. It does not call it.
func (Runtime) Locate(setup worker.Setup) (string, error) {
	const remedy = "give the URL of its API server in Settings, such as http://127.0.0.1:8642"
	if setup.URL == "" {
		return "", errors.New("hermes has no address; " + remedy)
	}
	u, err := url.Parse(setup.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("the address of hermes is not a plain http or https URL; " + remedy)
	}
	return strings.TrimSuffix(strings.TrimRight(setup.URL, "/"), "/v1"), nil
}

type submission struct {
	Input     string `json:"input"`
	SessionID string `json:"session_id"`
	Model     string `json:"model,omitzero"`
}

// Run does a job.
func (rt Runtime) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	address, err := rt.Locate(job.Setup)
	if err != nil {
		return worker.Outcome{}, err
	}
	run := runner.Begin(rt.Keys, job, events)
	f := follower{run: run, client: client{address, rt.Keys.Get(ctx, secret.Hermes)}}
	session := cmp.Or(job.Session, "orghub-"+job.RunID)
	if ctx.Err() != nil {
		return run.Finish(stopped(ctx)), nil //nolint:nilerr // a stop is an outcome, not a failure to start
	}

	// A stop must not cut this call short, or we would never learn which run to stop.
	var accepted struct {
		ID string `json:"run_id"`
	}
	err = f.call(context.WithoutCancel(ctx), http.MethodPost, "/v1/runs",
		submission{"Work in the folder " + job.Dir + ".\n\n" + run.PromptWithSchema(), session, run.Model}, &accepted)
	if refused, ok := errors.AsType[*refusalError](err); ok {
		return run.Finish(refusedOutcome(refused)), nil
	}
	if err == nil && accepted.ID == "" {
		err = errors.New("its answer has no run_id")
	}
	if err != nil {
		return worker.Outcome{}, fmt.Errorf("hermes did not take the run (%w); is `hermes gateway` running with its API server on?", err)
	}
	f.id = accepted.ID
	note, err := run.SaveJSON(noteName, note{address, f.id})
	if err != nil {
		return worker.Outcome{}, errors.Join(err, f.stop(context.WithoutCancel(ctx), f.id))
	}
	run.Started(false)
	run.InSession(session)

	out, over := f.follow(ctx)
	if over {
		run.Discard(note)
	}
	out.Session = session
	run.Used(out.Usage)
	run.Log(out.Final)
	return run.Finish(out), nil
}

func stopped(ctx context.Context) worker.Outcome {
	return worker.Outcome{Failure: runner.Exit{Stopped: context.Cause(ctx)}.Failure("Hermes")}
}

func refusedOutcome(refused *refusalError) worker.Outcome {
	out := worker.Outcome{
		Failure:   fmt.Sprintf("Hermes refused the run (%v)", refused),
		Permanent: refused.status < http.StatusInternalServerError && refused.status != http.StatusTooManyRequests,
	}
	if refused.status == http.StatusUnauthorized {
		out.Failure += "; set the key hermes to its API_SERVER_KEY"
	}
	return out
}

// A note names the run that Hermes is doing for a job, for a hub that was killed meanwhile.
type note struct {
	URL string `json:"url"`
	ID  string `json:"id"`
}

const noteName = "hermes-run.json"

// Reap stops the run, if any, that the job with this state folder left in Hermes.
func (rt Runtime) Reap(ctx context.Context, state string) error {
	path := filepath.Join(state, noteName)
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	var n note
	if err == nil {
		err = runner.Decode(text, &n)
	}
	if err == nil {
		err = client{n.URL, rt.Keys.Get(ctx, secret.Hermes)}.stop(ctx, n.ID)
	}
	if err != nil {
		return fmt.Errorf("stopping a run in Hermes: %w", err)
	}
	return os.Remove(path)
}
