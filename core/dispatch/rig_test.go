package dispatch_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/work"
)

// A script is what a fake worker does.
type script func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome

// A rig is a real hub, with real git, whose runtimes follow a script.
type rig struct {
	*hubtest.User
	hub *hubtest.Hub
	dir string

	mu     sync.Mutex
	script script
	jobs   []worker.Job
}

func newRig(tb testing.TB, s script) *rig {
	r := &rig{dir: tb.TempDir(), script: s}
	r.boot(tb)
	r.configure(func(s *dispatch.Settings) { s.RetrySeconds, s.MaxLoad, s.MinFreeMiB = 0, 0, 0 })
	return r
}

func (r *rig) boot(tb testing.TB) {
	r.hub = hubtest.StartWith(tb, r.dir, map[string]worker.Runtime{worker.Claude: r, worker.Codex: r})
	r.User = r.hub.Owner(tb)
}

func (r *rig) restart() {
	r.T.Helper()
	if err := r.hub.Close(); err != nil {
		r.T.Fatal(err)
	}
	r.boot(r.T)
}

func (r *rig) Locate(setup worker.Setup) (string, error) {
	if setup.Path != "" {
		return "", errors.New("there is no program at " + setup.Path)
	}
	return "/fake", nil
}

func (r *rig) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	r.mu.Lock()
	r.jobs = append(r.jobs, job)
	s := r.script
	r.mu.Unlock()
	events.Started(false)
	events.Session("session-of-" + job.RunID)
	return s(ctx, job, events), nil
}

func (r *rig) follow(s script) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script = s
}

// started waits for the n'th job, counting from 1.
func (r *rig) started(n int) worker.Job {
	r.T.Helper()
	hubtest.Eventually(r.T, fmt.Sprint("job ", n, " starts"), func() bool { return len(r.allJobs()) >= n })
	return r.allJobs()[n-1]
}

func (r *rig) allJobs() []worker.Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.jobs)
}

func (r *rig) configure(change func(*dispatch.Settings)) {
	r.T.Helper()
	settings := r.Must(dispatch.Status, r.In()).Settings
	change(&settings)
	r.Must(dispatch.Configure, dispatch.ConfigureInput{Settings: settings})
}

func (r *rig) play(entities ...*graph.Entity) {
	r.T.Helper()
	var in dispatch.PlayInput
	for _, e := range entities {
		in.IDs = append(in.IDs, e.ID)
	}
	r.Must(dispatch.Play, in)
}

func (r *rig) level(e *graph.Entity, level graph.Level) {
	r.Must(work.Update, work.UpdateInput{ID: e.ID, Level: &level})
}

// runs returns runs, newest first, once the scheduler has acted on every write.
func (r *rig) runs(statuses ...graph.Status) []dispatch.RunView {
	r.T.Helper()
	return r.Must(dispatch.List, dispatch.ListInput{Statuses: statuses, Limit: 500}).Items
}

// awaitRuns waits until the runs, oldest first, have these statuses.
func (r *rig) awaitRuns(statuses ...graph.Status) []dispatch.RunView {
	r.T.Helper()
	var runs []dispatch.RunView
	var got []graph.Status
	defer func() {
		if !slices.Equal(got, statuses) {
			r.T.Logf("the runs are %v", got)
		}
	}()
	hubtest.Eventually(r.T, fmt.Sprint("the runs are ", statuses), func() bool {
		runs, got = r.runs(), nil
		slices.Reverse(runs)
		for _, view := range runs {
			got = append(got, view.Run.Status)
		}
		return slices.Equal(got, statuses)
	})
	return runs
}

// waiting checks what Next Up says of a task.
func (r *rig) waiting(task *graph.Entity, why string) {
	r.T.Helper()
	hubtest.Eventually(r.T, task.Name()+" waits because "+why, func() bool {
		return slices.ContainsFunc(r.Must(dispatch.NextUp, dispatch.NextUpInput{}).Items, func(item dispatch.QueueItem) bool {
			return item.Task.ID == task.ID && strings.Contains(item.Waiting, why)
		})
	})
}

func (r *rig) answer(kind string, outcome graph.Status, note string) {
	r.T.Helper()
	r.Must(decision.Resolve, decision.ResolveInput{ID: r.Question(kind).ID, Outcome: outcome, Note: note})
}

// as returns the caller that a job's token stands for.
func (r *rig) as(job worker.Job) *hubtest.User {
	u := *r.User
	u.Client.As.Token = job.Token
	return &u
}

func costing(usd float64) graph.Usage {
	return graph.Usage{InputTokens: 1000, OutputTokens: 100, CostUSD: &usd}
}

const completed = `Here it is: {"status":"completed","summary":"Wrote it"}`

// succeed writes a file named after its run, for a dollar.
func succeed(_ context.Context, job worker.Job, events worker.Events) worker.Outcome {
	events.Log("writing")
	if err := os.WriteFile(filepath.Join(job.Dir, job.RunID+".txt"), []byte("work\n"), 0o600); err != nil {
		return worker.Outcome{Failure: err.Error()}
	}
	return worker.Outcome{Final: completed, Usage: costing(1)}
}

func say(final string) script {
	return func(context.Context, worker.Job, worker.Events) worker.Outcome {
		return worker.Outcome{Final: final, Usage: costing(0.1)}
	}
}

// hang runs until it is stopped.
func hang(ctx context.Context, _ worker.Job, _ worker.Events) worker.Outcome {
	<-ctx.Done()
	return worker.Outcome{Failure: "killed"}
}

// onCue succeeds when it is told to.
func onCue(cue <-chan struct{}) script {
	return func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome {
		select {
		case <-cue:
			return succeed(ctx, job, events)
		case <-ctx.Done():
			return worker.Outcome{Failure: "killed"}
		}
	}
}

func git(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	out, err := exec.CommandContext(tb.Context(), "git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (r *rig) repository() *graph.Entity {
	dir := r.T.TempDir()
	git(r.T, dir, "init", "-q")
	git(r.T, dir, "commit", "-q", "--allow-empty", "-m", "First")
	return r.Must(dispatch.AddRepository, dispatch.RepositoryInput{Path: dir})
}
