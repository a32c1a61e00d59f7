package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"orghub/core/decision"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
	"orghub/core/work"
	"orghub/policies/sdk"
)

// concludeTimeout bounds one try at a run's bookkeeping, which goes on while the hub stops.
const concludeTimeout = time.Minute

// concludeInTheEnd outlasts a full disk. If the hub stops first, its next start
// finds the run and concludes it.
func (s *Service) concludeInTheEnd(hub context.Context, runID string, end ending) {
	for {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(hub), concludeTimeout)
		err := s.conclude(ctx, runID, end)
		cancel()
		if err == nil {
			return
		}
		slog.Error("could not record how a run ended, and will try again", "run", runID, "error", err)
		select {
		case <-time.After(lookAgain):
		case <-hub.Done():
			return
		}
	}
}

// conclude commits a run's files, turns its report into the graph through the
// proof gate, and decides what follows. Doing it twice changes nothing more.
func (s *Service) conclude(ctx context.Context, runID string, end ending) error {
	run, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) { return v.Get(runID) })
	if err != nil || run.Status != graph.Running {
		return err
	}
	if run.Run.Errand != "" {
		return s.concludeErrand(ctx, run, end)
	}
	proof, failure := s.commitFiles(ctx, run)
	var r report
	switch {
	case end.Halt.As != "":
	case end.Failure != "":
		failure = errors.New(end.Failure)
	case failure == nil:
		r, failure = parseReport(end.Final)
		if failure == nil {
			failure = s.accept(ctx, run, r, proof)
		}
	}
	if isPassing(failure) {
		return failure
	}
	c := s.Catalog.AsHub(ctx, run.WorkspaceID)
	return c.Update(func(tx *store.Tx) error { return s.finish(c, tx, runID, end, r.Summary, failure) })
}

// isPassing reports whether a failure is the hub's own, and no fault of the run.
func isPassing(err error) bool {
	return fault.Is(err, fault.DiskFull) || fault.Is(err, fault.Unavailable)
}

// commitFiles commits the tree, and returns an artifact for it if the task's
// runs have changed any file.
func (s *Service) commitFiles(ctx context.Context, run *graph.Entity) (*graph.Entity, error) {
	job := run.Run
	if len(job.Checkpoints) == 0 {
		return nil, nil // it never got a tree
	}
	head, err := s.Trees.Commit(ctx, job.Dir, fmt.Sprintf("%s\n\nBy %s in orghub run %s.", graph.Clip(run.Title, 72), run.Assignee, run.ID))
	if err == nil {
		_, err = s.checkpoint(ctx, run, "End")
	}
	var base string
	if err == nil {
		base, err = s.Store.Read(func(v *store.View) (string, error) { return firstCheckpoint(v, run) })
	}
	var diff worker.Diff
	if err == nil {
		diff, err = s.Trees.Diff(ctx, job.Dir, base, head)
	}
	if err != nil {
		return nil, fmt.Errorf("its files could not be committed: %w", err)
	}
	if len(diff.Files) == 0 {
		return nil, nil
	}
	var body strings.Builder
	fmt.Fprintf(&body, "Commit `%s` in `%s`:\n\n```\n", head, job.Dir)
	for _, f := range diff.Files[:min(len(diff.Files), 50)] {
		fmt.Fprintf(&body, "%s +%d -%d\n", strings.ToValidUTF8(graph.OneLine(f.Path), "?"), f.Added, f.Removed)
	}
	return &graph.Entity{Type: graph.Artifact, Kind: "commit", Title: fmt.Sprintf("Commit %.8s on %s", head, job.Branch), Body: body.String() + "```"}, nil
}

// firstCheckpoint returns the commit from before a run and those that it carries on.
func firstCheckpoint(v *store.View, run *graph.Entity) (commit string, err error) {
	for dir := run.Run.Dir; ; {
		if len(run.Run.Checkpoints) > 0 && run.Run.Dir == dir {
			commit = run.Run.Checkpoints[0].Commit
		}
		if run.Run.Follows == "" {
			return commit, nil
		}
		if run, err = v.Get(run.Run.Follows); err != nil || run.Status == graph.RolledBack {
			return commit, err
		}
	}
}

// accepted marks the runs whose report is in the graph.
const accepted store.Table[bool] = "accepted-report"

// accept writes a report into the graph as the run's own agent, under every rule
// that holds an agent. It returns why the task is not done, if it should be.
func (s *Service) accept(ctx context.Context, run *graph.Entity, r report, commit *graph.Entity) error {
	if r.Status == reportError {
		return errors.New("it reported an error: " + r.Summary)
	}
	entities, err := r.entities(run, commit)
	if err != nil {
		return err
	}
	c := s.Catalog.Begin(ctx, op.Request{Caller: callerOf(run)})
	err = c.Update(func(tx *store.Tx) error {
		if done, _, err := accepted.Get(tx.View, run.ID); done || err != nil {
			return err
		}
		for _, e := range entities {
			e, add := e.Clone(), s.Work.Add
			if e.WorkspaceID, e.ParentID = run.WorkspaceID, run.ParentID; e.Type == graph.Decision {
				add = s.Decisions.Add
			}
			if err := add(c, tx, e); err != nil {
				return fmt.Errorf("its report was refused: %w", err)
			}
		}
		return accepted.PutFor(tx, run.ID, true, 30*24*time.Hour)
	})
	switch {
	case err != nil:
		return err
	case r.Status == reportQuestion:
		return errors.New("it said that it needs a decision, and asked none") // unless its task now waits for one
	case r.Status != reportCompleted:
		return nil
	}
	status := graph.Done
	if run.Run.LeaveInReview {
		status = graph.InReview
	}
	_, err = s.Catalog.Call(ctx, op.Request{Caller: callerOf(run)}, work.Update, work.UpdateInput{ID: run.ParentID, Status: status})
	return err
}

// entities returns what a report adds to its task.
func (r report) entities(run, commit *graph.Entity) (all []*graph.Entity, err error) {
	title := func(text, otherwise string) string {
		return graph.Clip(cmp.Or(graph.OneLine(text), otherwise), graph.MaxTitle)
	}
	if commit != nil && r.Status == reportCompleted {
		all = append(all, commit)
	}
	for _, a := range r.Artifacts {
		address, err := locate(run.Run.Dir, strings.TrimSpace(a.URL))
		if err != nil {
			return nil, err
		}
		all = append(all, &graph.Entity{Type: graph.Artifact, Title: title(a.Name, a.URL), Kind: graph.Clip(graph.OneLine(a.Type), 60), URL: address, Body: a.Description})
	}
	for _, q := range r.Questions {
		blocking := q.Blocking == nil || *q.Blocking || r.Status == reportQuestion
		d := &graph.Entity{Type: graph.Decision, Title: title(q.Question, r.Summary), Body: q.Summary, Decision: &graph.Question{Blocking: blocking}}
		if slices.Contains(d.Priority.Enum(), q.Urgency) {
			d.Priority = graph.Priority(q.Urgency)
		}
		for _, label := range q.Options[:min(len(q.Options), graph.MaxOptions)] {
			d.Decision.Options = decision.AddOption(d.Decision.Options, title(label, "(no label)"))
		}
		all = append(all, d)
	}
	if r.Status == reportBlocked {
		all = append(all, &graph.Entity{Type: graph.Blocker, Title: graph.TitleFrom(r.Summary), Body: r.Summary})
	}
	return all, nil
}

// finish ends a run. Its task's state, not the worker's word or exit code, says how.
func (s *Service) finish(c *op.Call, tx *store.Tx, runID string, end ending, summary string, failure error) error {
	run, err := tx.Get(runID)
	if err != nil {
		return err
	}
	if err := s.Work.TakeBack(tx, run.ParentID, run.ID); err != nil {
		return err
	}
	task, err := tx.Get(run.ParentID)
	if err != nil {
		return err
	}
	job := run.Run
	job.EndedAt, job.Usage, job.Model = tx.Now(), end.Usage, cmp.Or(end.Model, job.Model)
	if end.Session != job.Session && end.Session != "" {
		job.Session, job.SessionUsage = end.Session, graph.Usage{} // the runtime started afresh
	}
	switch {
	case job.Errand != "" && failure == nil && end.Halt.As == "":
		run.Status = graph.Completed
	case job.Errand == "" && (task.Status == graph.Done || task.Status == graph.InReview):
		run.Status, job.Result = graph.Completed, cmp.Or(summary, "It finished its task.")
	case end.Halt.As != "":
		run.Status, job.Result = end.Halt.As, end.Halt.Reason
	case len(task.Waits) > 0 && !isReply(run):
		run.Status, job.Result = graph.AwaitingInput, cmp.Or(summary, waitsText[task.Waits[0].Kind])
	default:
		run.Status, job.Result = graph.RunFailed, sentence(cmp.Or(failure, errors.New("its task is not done")).Error())
	}
	job.Result = resultText(job, job.Result)
	if err := errors.Join(tx.Save(run), charge(tx, run)); err != nil {
		return err
	}
	return s.whatFollows(c, tx, run, task, end)
}

func resultText(job *graph.Job, text string) string {
	text = graph.Clip(strings.ToValidUTF8(text, "?"), 4000)
	if job.Degraded > 0 {
		return degradedLabel + text
	}
	return text
}

func (s *Service) whatFollows(c *op.Call, tx *store.Tx, run, task *graph.Entity, end ending) error {
	settings, err := readSettings(tx.View)
	if err != nil {
		return err
	}
	job := run.Run
	outage, err := metOutage(tx.View, run)
	switch {
	case err != nil:
		return err
	case isReply(run):
		return afterReply(tx, run, task, end)
	case run.Status == graph.Completed && job.Errand == "" && job.Trigger != graph.ByPlay && job.Level == graph.Supervised:
		return s.pauseLane(c, tx, task)
	case job.Afterwards && run.Status == graph.Interrupted && !end.Halt.AtCap:
		return followUp(tx, run, job.Trigger, job.Attempt, time.Time{})
	case run.Status == graph.Completed || task.Status.Closed() || task.Archived:
		return nil
	case run.Status == graph.Cancelled:
		return takeOut(tx, task.WorkspaceID, task.ID) // or autopilot would start it again at once
	case end.Halt.AtCap:
		return s.giveUp(c, tx, run, "A run of “%s” reached its budget. Give it another?")
	case run.Status != graph.RunFailed:
		return followUp(tx, run, job.Trigger, job.Attempt, time.Time{})
	case outage && job.Tier == string(sdk.Local):
		return s.giveUp(c, tx, run, "No model is answering for “%s”. Try it again?")
	case outage:
		return degrade(tx, run)
	case end.Permanent || job.Attempt >= settings.manner(job.Manner).MaxAttempts:
		return s.giveUp(c, tx, run, "“%s” keeps failing. Try it again?")
	}
	wait := time.Duration(settings.RetrySeconds*min(1<<(job.Attempt-1), 12)) * time.Second
	return followUp(tx, run, job.Trigger, job.Attempt+1, tx.Now().Add(wait))
}

// followUp queues the run that retries or carries on another.
func followUp(tx *store.Tx, run *graph.Entity, trigger graph.Trigger, attempt int, notBefore time.Time) error {
	task, err := tx.Get(run.ParentID)
	if err != nil {
		return err
	}
	if pending, err := LatestRun(tx.View, task, graph.Queued, graph.Running); pending != nil || err != nil {
		return err
	}
	job := run.Run
	next := newRun(task, graph.Job{
		Trigger: trigger, Slice: job.Slice, Errand: job.Errand, Afterwards: job.Afterwards, Manner: job.Manner, Wanted: job.Wanted,
		Follows: run.ID, Attempt: attempt, NotBefore: notBefore,
	})
	next.Body, next.Domain = run.Body, run.Domain
	if task.Assignee == "" || job.Errand != "" {
		next.Assignee = run.Assignee
	}
	putBack(tx, task)
	return tx.Create(next)
}

// giveUp stops trying, and makes the task wait for the owner.
func (s *Service) giveUp(c *op.Call, tx *store.Tx, run *graph.Entity, question string) error {
	if run.Run.NoDecision {
		return s.Work.Add(c, tx, &graph.Entity{Type: graph.Blocker, Kind: KindRetry, ParentID: run.ParentID, Title: graph.TitleFrom(run.Run.Result), Body: run.Run.Result})
	}
	d := &graph.Entity{
		WorkspaceID: run.WorkspaceID, ParentID: run.ParentID, Priority: graph.High,
		Title: fmt.Sprintf(question, graph.Clip(run.Title, 200)), Body: run.Run.Result,
		Decision: &graph.Question{
			Kind: KindRetry, Key: run.ID, Blocking: true,
			IfApproved: fmt.Sprintf("It runs again with your note, for up to $%.2f a run.", run.Run.MaxCostUSD), IfDeclined: "It stays to do, out of Next Up.",
		},
	}
	if err := team.Address(tx.View, d, run.Assignee); err != nil {
		return err
	}
	return s.Decisions.Add(c, tx, d)
}

// Retry is the step after the owner says whether to try a task again.
func (s *Service) Retry(_ *op.Call, tx *store.Tx, d *graph.Entity) error {
	run, err := tx.Get(d.Decision.Key)
	if err != nil {
		return err
	}
	if d.Status == graph.Approved {
		return followUp(tx, run, graph.ByPlay, 1, time.Time{})
	}
	return takeOut(tx, d.WorkspaceID, d.ParentID)
}
