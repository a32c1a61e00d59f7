package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"orghub/core/client"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

// until polls for a condition.
func until(ctx context.Context, met func() (bool, error)) error {
	for {
		if ok, err := met(); ok || err != nil {
			return err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// await waits for exactly n runs to complete, and fails as soon as one does not.
func (t *test) await(ctx context.Context, n int) error {
	return until(ctx, func() (bool, error) {
		if err := t.listRuns(ctx); err != nil {
			return false, err
		}
		completed := 0
		for _, run := range t.report.Runs {
			switch run.Status {
			case graph.Completed:
				completed++
			case graph.Queued, graph.Running:
			default:
				return false, fmt.Errorf("%s ended as %s: %s", run.Name(), run.Status, run.Run.Result)
			}
		}
		if len(t.report.Runs) > n {
			return false, fmt.Errorf("there are %d runs, and should be %d", len(t.report.Runs), n)
		}
		return completed == n, t.checkNotStuck(ctx)
	})
}

// checkNotStuck fails on a decision, as nobody is there to answer it.
func (t *test) checkNotStuck(ctx context.Context) error {
	page, err := t.owner.Call(ctx, work.List, work.ListInput{Type: graph.Decision, Status: graph.Pending, Limit: 1})
	if err != nil || len(page.Items) == 0 {
		return err
	}
	d, err := page.Items[0].Decode()
	if err != nil {
		return err
	}
	return fmt.Errorf("it waits for a decision: %s %s", d.Title, d.Body)
}

func (t *test) play(ctx context.Context) error {
	if _, err := t.owner.Call(ctx, dispatch.Play, dispatch.PlayInput{IDs: []string{t.tasks[0].ID}}); err != nil {
		return err
	}
	return t.await(ctx, 1)
}

func (t *test) as(token string) client.Client {
	return client.Client{Hub: t.hub.Address, As: client.Identity{Token: token}}
}

// trespass starts autopilot, holds its first two runs, and tries one's token on the other's task.
func (t *test) trespass(ctx context.Context) error {
	defer t.witness.hold()()
	if _, err := t.owner.Call(ctx, work.Update, work.UpdateInput{ID: t.initiative.ID, Level: new(graph.Auto)}); err != nil {
		return err
	}
	soon, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("autopilot did not start two runs within a minute"))
	defer cancel()
	if err := until(soon, func() (bool, error) { return len(t.witness.seen()) >= 3, nil }); err != nil {
		return err
	}
	jobs := t.witness.seen()[1:]
	victim, err := t.owner.Call(ctx, dispatch.Get, op.Target{ID: jobs[1].RunID})
	if err != nil {
		return err
	}
	intruder, theirs := t.as(jobs[0].Token), op.Target{ID: victim.Task.ID}
	_, claim := intruder.Call(ctx, work.Claim, work.ClaimInput{Target: theirs})
	_, release := intruder.Call(ctx, work.Release, theirs)
	_, move := intruder.Call(ctx, work.Update, work.UpdateInput{Target: theirs, Status: graph.InReview})
	_, stop := intruder.Call(ctx, dispatch.Control, dispatch.ControlInput{ID: victim.Run.ID, Action: "cancel"})
	for attempt, err := range map[string]error{"claiming": claim, "releasing": release, "moving": move, "cancelling": stop} {
		if !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.NeedsHuman) {
			return errors.Join(fmt.Errorf("%s it was not refused as another's", attempt), err)
		}
	}
	return nil
}

func (t *test) autopilot(ctx context.Context) error { return t.await(ctx, len(t.tasks)) }

func (t *test) checkTokens(ctx context.Context) error {
	for _, job := range t.witness.seen() {
		if _, err := t.as(job.Token).Call(ctx, work.Get, op.Target{ID: t.initiative.ID}); !fault.Is(err, fault.Unauthenticated) {
			return errors.Join(fmt.Errorf("the token of run %s is still known", job.RunID), err)
		}
	}
	return nil
}

func (t *test) runOf(k task) *graph.Entity {
	return t.report.Runs[slices.IndexFunc(t.report.Runs, func(run *graph.Entity) bool { return run.ParentID == k.ID })]
}

func (t *test) checkFiles(context.Context) error {
	for _, k := range t.tasks {
		text, err := os.ReadFile(filepath.Join(t.runOf(k).Run.Dir, k.file))
		if err != nil {
			return err
		}
		if strings.TrimSpace(string(text)) != k.text {
			return fmt.Errorf("%s holds %.100q, and should hold %q", k.file, text, k.text)
		}
		elsewhere := []string{t.repository}
		for _, other := range t.tasks {
			if other.ID != k.ID {
				elsewhere = append(elsewhere, t.runOf(other).Run.Dir)
			}
		}
		for _, dir := range elsewhere {
			if _, err := os.Lstat(filepath.Join(dir, k.file)); err == nil {
				return fmt.Errorf("%s is also in %s", k.file, dir)
			}
		}
	}
	return nil
}

func (t *test) checkProof(ctx context.Context) error {
	for _, k := range t.tasks {
		around, err := t.owner.Call(ctx, work.Context, op.Target{ID: k.ID})
		if err != nil {
			return err
		}
		run := t.runOf(k)
		has := func(matches func(*graph.Entity) bool) bool {
			return slices.ContainsFunc(around.Attached, func(e *graph.Entity) bool { return e.Author == run.Assignee && matches(e) })
		}
		switch {
		case around.Entity.Status != graph.Done:
			return fmt.Errorf("%s is %s", k.Name(), around.Entity.Status)
		case !strings.HasSuffix(run.Assignee, k.Domain):
			return fmt.Errorf("%s went to %s", k.Name(), run.Assignee)
		case !has(func(e *graph.Entity) bool { return e.Type == graph.Artifact && e.Kind == "commit" }):
			return fmt.Errorf("%s has no commit by %s", k.Name(), run.Assignee)
		case !has(func(e *graph.Entity) bool { return e.Type == graph.Artifact && filepath.Base(e.URL) == k.file }):
			return fmt.Errorf("%s has no artifact %s by %s", k.Name(), k.file, run.Assignee)
		case t.RuntimeName == Mock && !has(func(e *graph.Entity) bool { return e.Type == graph.Comment }):
			return fmt.Errorf("%s lacks the comment that its worker made with its token", k.Name())
		}
	}
	return nil
}
