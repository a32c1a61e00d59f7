package hermes_test

import (
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"orghub/core/dispatch/worker"
	"orghub/core/runner/hermes"
	"orghub/core/runner/runnertest"
	"orghub/core/secret"
)

const (
	key       = "hermes-key-41x9"
	running   = `{"object":"hermes.run","status":"running"}`
	cancelled = `{"object":"hermes.run","status":"cancelled"}`
	completed = `{"object":"hermes.run","status":"completed","output":"Done with ` + key + `.","model":"hermes-agent",
		"usage":{"input_tokens":50,"output_tokens":200,"cache_read_tokens":40},"runtime":{"provider":"openai","model":"gpt-5"}}`
	toolStarted = `{"event":"tool.started","tool":"terminal","preview":"ls"}`
)

// A fake is the Runs API as Hermes documents it, for one run.
type fake struct {
	busy   bool     // it is at its limit of runs
	events []string // sent once; after that the stream is gone, as after a dropped connection
	hang   bool     // the stream stays open
	// statuses answers the polls in turn, and its last all later ones; "" is an unknown run.
	statuses []string

	mu    sync.Mutex
	posts []string
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"message":%q,"type":"invalid_request_error"}}`, message)
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	hang := f.answer(w, r)
	f.mu.Unlock()
	if hang && http.NewResponseController(w).Flush() == nil {
		<-r.Context().Done()
	}
}

func (f *fake) answer(w http.ResponseWriter, r *http.Request) (hang bool) {
	if r.Header.Get("Authorization") != "Bearer "+key {
		refuse(w, http.StatusUnauthorized, "Invalid API key")
		return false
	}
	if r.Method == http.MethodPost {
		var body map[string]string
		if err := json.UnmarshalRead(r.Body, &body); err != nil {
			refuse(w, http.StatusBadRequest, "Invalid JSON")
			return false
		}
		f.posts = append(f.posts, fmt.Sprint(r.URL.Path, " ", body))
	}
	switch route := r.Method + " " + r.URL.Path; {
	case route == "POST /v1/runs" && f.busy:
		refuse(w, http.StatusTooManyRequests, "Too many concurrent runs (max 10)")
	case route == "POST /v1/runs":
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprint(w, `{"run_id":"run_1","status":"started"}`)
	case route == "GET /v1/runs/run_1/events" && f.events != nil:
		fmt.Fprint(w, ": keepalive\n\ndata: "+strings.Join(f.events, "\n\ndata: ")+"\n\n")
		f.events = nil
		return f.hang
	case route == "GET /v1/runs/run_1" && f.statuses[0] != "":
		fmt.Fprint(w, f.statuses[0])
		f.statuses = f.statuses[min(1, len(f.statuses)-1):]
	case route == "POST /v1/runs/run_1/stop":
		f.statuses = []string{`{"status":"stopping"}`, cancelled}
		fmt.Fprint(w, `{"run_id":"run_1","status":"stopping"}`)
	case route == "POST /v1/runs/run_1/approval":
		fmt.Fprint(w, `{"resolved":1}`)
	default:
		refuse(w, http.StatusNotFound, "Run not found: run_1")
	}
	return false
}

func (f *fake) wantPost(t *testing.T, text string) {
	t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !strings.Contains(strings.Join(f.posts, "\n"), text) {
		t.Errorf("no post has %q: %q", text, f.posts)
	}
}

func (f *fake) serve(t *testing.T, key string) (hermes.Runtime, worker.Job) {
	t.Helper()
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	job := runnertest.Job(t)
	job.Setup.URL = server.URL + "/v1/"
	return hermes.Runtime{Keys: runnertest.Keys(t, map[secret.Name]string{secret.Hermes: key})}, job
}

func TestARunIsFollowedPastABrokenStream(t *testing.T) {
	f := &fake{statuses: []string{running, running, completed}, events: []string{
		toolStarted,
		`{"event":"tool.completed","tool":"terminal","error":false,"preview":"README.md"}`,
		`{"event":"approval.request","command":"git push"}`,
	}}
	rt, job := f.serve(t, key)
	job.Session = "kept"
	events := &runnertest.Events{}
	out, err := rt.Run(t.Context(), job, events)
	if err != nil || out.Final != "Done with [redacted]." || out.Failure != "" || out.Session != "kept" || out.Model != "gpt-5" {
		t.Errorf("outcome = %+v, %v", out, err)
	}
	events.Want(t, "action: terminal ls", "log: README.md", "denied: git push", "usage: 10/40/200 unpriced")
	f.wantPost(t, "Do the task. session_id:kept")
	f.wantPost(t, "/approval map[choice:deny]")
}

func TestFailures(t *testing.T) {
	for want, c := range map[string]struct {
		fake      *fake
		key       string
		permanent bool
	}{
		"set the key hermes":  {&fake{}, "a-wrong-key", true},
		"Too many concurrent": {&fake{busy: true}, key, false},
		"has lost the run":    {&fake{statuses: []string{running, ""}}, key, false},
		"Error code: 401":     {&fake{statuses: []string{`{"status":"failed","error":"Error code: 401 - bad key"}`}}, key, true},
		"Gateway shutdown":    {&fake{statuses: []string{`{"status":"interrupted","error":"Gateway shutdown interrupted the run."}`}}, key, false},
		"stopped answering":   {&fake{statuses: []string{"<html>"}}, key, false},
	} {
		rt, job := c.fake.serve(t, c.key)
		out, err := rt.Run(t.Context(), job, &runnertest.Events{})
		if err != nil || !strings.Contains(out.Failure, want) || out.Permanent != c.permanent {
			t.Errorf("outcome = %+v, %v; want %q", out, err, want)
		}
	}
}

func TestAStopReachesHermes(t *testing.T) {
	f := &fake{statuses: []string{running}, events: []string{toolStarted}, hang: true}
	rt, job := f.serve(t, key)
	events := &runnertest.Events{}
	if out, err := rt.Run(events.Until(t, "action:"), job, events); err != nil || out.Failure != "Hermes was stopped" {
		t.Errorf("outcome = %+v, %v", out, err)
	}
	f.wantPost(t, "/run_1/stop")
}

// reaper is a restarted hub that finds the job's state as it is once the job has started.
type reaper struct {
	runnertest.Events
	reap func()
}

func (r *reaper) Started(bool) { r.reap() }

func TestReapStopsARunLeftInHermes(t *testing.T) {
	f := &fake{statuses: []string{running}}
	rt, job := f.serve(t, key)
	reap := func() {
		if err := rt.Reap(t.Context(), job.State); err != nil {
			t.Error(err)
		}
	}
	reap() // there is nothing yet
	if out, err := rt.Run(t.Context(), job, &reaper{reap: reap}); err != nil || !strings.Contains(out.Failure, "cancelled") {
		t.Errorf("outcome = %+v, %v", out, err)
	}
}

func TestAnAddressIsNeeded(t *testing.T) {
	for _, address := range []string{"", "localhost:8642", "ftp://localhost", "http://me:password@localhost"} {
		if _, err := (hermes.Runtime{}).Locate(worker.Setup{URL: address}); err == nil || !strings.Contains(err.Error(), "Settings") {
			t.Errorf("the address %q gave %v", address, err)
		}
	}
}
