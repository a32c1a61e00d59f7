package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"orghub/core/activity"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/hub"
)

// A batch is a job that the command line follows. The hub knows it as a slice.
type batch struct {
	t               *terminal
	name            string
	initiative      *graph.Entity
	poll, heartbeat time.Duration

	tasks    []*graph.Entity         // those just played
	used     dispatch.Used           // by all its runs, at the last look
	shown    map[string]graph.Status // by run
	lastBeat time.Time
}

// A batchReport is how a job stood when the command ended.
type batchReport struct {
	JobID    string             `json:"job_id"`
	Total    int                `json:"total"`
	Finished int                `json:"finished"`
	Used     dispatch.Used      `json:"used"`
	Tasks    []dispatch.RunView `json:"tasks"`
}

// settleTime is how long a job must stand still to count as stopped, and the least time between looks.
const settleTime = 500 * time.Millisecond

// look returns each task's latest run.
func (b *batch) look(ctx context.Context) (views []dispatch.RunView, err error) {
	seen := map[string]bool{}
	b.used = dispatch.Used{}
	for in := (dispatch.ListInput{InWorkspace: b.t.inWorkspace(), Slice: b.name, Limit: 500}); ; {
		page, err := b.t.call(ctx, dispatch.List, in)
		if err != nil {
			return nil, err
		}
		for _, view := range page.Items {
			if b.charge(view.Run.Run); !seen[view.Task.ID] {
				seen[view.Task.ID], views = true, append(views, view)
			}
		}
		if in.Cursor = page.NextCursor; in.Cursor == "" {
			break
		}
	}
	for _, task := range b.tasks {
		if !seen[task.ID] { // it was already running, outside this job
			view, err := b.t.call(ctx, dispatch.Get, b.t.target(task.ID))
			if err != nil {
				return nil, err
			}
			views = append(views, view)
		}
	}
	slices.SortFunc(views, func(a, b dispatch.RunView) int { return cmp.Compare(a.Task.Number, b.Task.Number) })
	return views, nil
}

func (b *batch) charge(job *graph.Job) {
	if job.StartedAt.IsZero() {
		return
	}
	b.used.Runs++
	if b.used.Tokens += job.Usage.Tokens(); job.Usage.CostUSD == nil {
		b.used.UnpricedRuns++
	} else {
		b.used.USD += *job.Usage.CostUSD
	}
}

func (b *batch) follow(ctx context.Context, slice dispatch.Slice) error {
	b.name, b.tasks, b.shown, b.lastBeat = slice.Name, slice.Tasks, map[string]graph.Status{}, time.Now()
	b.t.warn("Job %s: queued %s of %s.", b.name, graph.Count(len(slice.Tasks), "task"), b.initiative.Name())
	if slice.LeftOut > 0 {
		b.t.warn("Left out %s; see --max-tasks.", graph.Count(slice.LeftOut, "more task"))
	}
	views, err := b.await(ctx)
	if err != nil {
		b.t.warn("The job goes on in the hub; `orghub run pause %s` stops it. Follow it again with:\n  %s", b.initiative.Ref(), b.resumeLine())
		return err
	}
	report := batchReport{JobID: b.name, Total: len(views), Finished: countFinished(views), Used: b.used, Tasks: views}
	if err := b.t.show(report, func() { b.printReport(report) }); err != nil || report.Finished == report.Total {
		return err
	}
	return errReported
}

func (b *batch) resumeLine() string {
	return fmt.Sprintf("orghub dispatch --initiative %s --job-id %q --resume", b.initiative.Ref(), b.name)
}

// await returns once nothing has happened, or is about to, between two looks.
func (b *batch) await(ctx context.Context) ([]dispatch.RunView, error) {
	for stillSince := uint64(0); ; {
		status, err := b.t.call(ctx, hub.Status, b.t.inWorkspace())
		if err != nil {
			return nil, err
		}
		views, err := b.look(ctx)
		if err != nil {
			return nil, err
		}
		b.printProgress(views)
		switch moving, err := b.moving(ctx, views); {
		case err != nil:
			return nil, err
		case moving:
			stillSince = 0
			wait := activity.WaitInput{InWorkspace: b.t.inWorkspace(), After: status.Seq, Millis: int(min(b.poll, b.heartbeat, 30*time.Second).Milliseconds())}
			if _, err := b.t.call(ctx, activity.Wait, wait); err != nil {
				return nil, err
			}
		case stillSince == status.Seq || countFinished(views) == len(views):
			return views, nil
		default:
			stillSince = status.Seq
		}
		if !pause(ctx, settleTime) {
			return nil, ctx.Err()
		}
	}
}

// moving reports whether the job can get further without a person.
func (b *batch) moving(ctx context.Context, views []dispatch.RunView) (bool, error) {
	queued := false
	for _, view := range views {
		if view.Run.Status == graph.Running || view.Run.Status == graph.Queued && time.Until(view.Run.Run.NotBefore) > -settleTime {
			return true, nil
		}
		queued = queued || view.Run.Status == graph.Queued
	}
	if !queued {
		return false, nil
	}
	// Another's run may hold the slot, the budget or the dependency that ours wait for.
	state, err := b.t.call(ctx, dispatch.Status, b.t.inWorkspace())
	return state.Running > 0, err
}

func finished(view dispatch.RunView) bool {
	return view.Run.Status != graph.Running && (view.Task.Status.Closed() || view.Task.Status == graph.InReview)
}

func countFinished(views []dispatch.RunView) (n int) {
	for _, view := range views {
		if finished(view) {
			n++
		}
	}
	return n
}

// printProgress writes to standard error, which leaves standard output to the report.
func (b *batch) printProgress(views []dispatch.RunView) {
	beat := time.Since(b.lastBeat) >= b.heartbeat
	if beat {
		b.lastBeat = time.Now()
	}
	lead := fmt.Sprintf("%s [%d/%d]", time.Now().Format(time.TimeOnly), countFinished(views), len(views))
	for _, view := range views {
		run := view.Run
		news := b.shown[run.ID] != run.Status && (run.Status != graph.Queued || run.Run.Attempt > 1)
		if b.shown[run.ID] = run.Status; news || beat && run.Status == graph.Running {
			b.t.warn("%s %s %s: %s. %s", lead, view.Task.Ref(), graph.Clip(run.Title, 40), spaced(run.Status), graph.Clip(latest(view), 100))
		}
	}
}

func (b *batch) printReport(r batchReport) {
	b.t.say("Finished %d of %s, for %s.", r.Finished, graph.Count(r.Total, "task"), spent(r.Used))
	if r.Finished == r.Total {
		return
	}
	rows := [][]string{{"TASK", "TITLE", "RUN", "WHY"}}
	for _, view := range r.Tasks {
		if !finished(view) {
			rows = append(rows, []string{view.Task.Ref(), graph.Clip(view.Task.Title, 40), spaced(view.Run.Status), graph.Clip(latest(view), 200)})
		}
	}
	b.t.table(rows)
	b.t.say("\nQueued runs still start when they can; `orghub decision list` shows what waits for you. Carry on with:\n  %s [--retry-blocked]", b.resumeLine())
}
