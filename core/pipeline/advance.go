package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline/outside"
	"orghub/core/store"
)

// A turn is what one step knows of its task.
type turn struct {
	task, ticket *graph.Entity // the same, unless the task is a part
	settings     Settings
	run          *graph.Entity // the task's newest; may be nil
	work         *graph.Entity // its newest that worked on it; may be nil
	paused       bool
	stopped      bool // by Stop all
}

func (s *Service) look(v *store.View, task *graph.Entity) (t turn, err error) {
	t = turn{task: task, ticket: task}
	if task.Flow != nil {
		if t.ticket, err = ticketOf(v, task); err != nil {
			return t, err
		}
	}
	if t.settings, err = settingsOf(v, task.WorkspaceID); err != nil {
		return t, err
	}
	if t.run, err = dispatch.LatestRun(v, task); err != nil {
		return t, err
	}
	if t.work, err = dispatch.LatestWork(v, task, graph.StartedRuns...); err != nil {
		return t, err
	}
	if t.stopped, err = dispatch.IsStopped(v); err != nil {
		return t, err
	}
	above, err := v.Ancestors(task)
	t.paused = slices.ContainsFunc(append(above, task), func(e *graph.Entity) bool { return e.Paused })
	return t, err
}

func (t turn) busy() bool {
	return t.run != nil && (t.run.Status == graph.Queued || t.run.Status == graph.Running)
}

// unpublished reports whether a run has finished work that is not yet pushed, whoever started it.
func (t turn) unpublished() bool {
	f := t.task.Flow
	return f.Base != "" && t.work != nil && t.work.Status == graph.Completed && t.work.ID != f.RunID
}

// errOvertaken ends a step whose task has changed under it. That change brings another.
var errOvertaken = errors.New("the task changed during the step")

// commit runs a step's changes, if its task and that task's runs are as the step found them.
func (s *Service) commit(c *op.Call, t turn, change func(*store.Tx) error) error {
	seen := *t.task
	return c.Update(func(tx *store.Tx) error {
		*t.task = seen // a command may be run again
		now, err := tx.Get(seen.ID)
		if err != nil {
			return err
		}
		run, err := dispatch.LatestRun(tx.View, now)
		if err != nil {
			return err
		}
		if now.Revision != seen.Revision || run != nil && (t.run == nil || run.ID != t.run.ID) {
			return errOvertaken
		}
		return change(tx)
	})
}

// errPaused ends a step that has to wait until something is resumed.
var errPaused = errors.New("the task is paused")

// lookWhileStopped is how often a task looks whether Stop all still holds, as lifting it is no change in the log.
const lookWhileStopped = 5 * time.Second

// advance takes a task's next step, if it has one, and says how soon to look again without a change.
func (s *Service) advance(ctx context.Context, id string) (again time.Duration, _ error) {
	t, err := s.Store.Read(func(v *store.View) (turn, error) {
		task, err := v.Get(id)
		if err != nil {
			return turn{}, err
		}
		return s.look(v, task)
	})
	if err != nil || !t.task.Flowing() || t.task.Archived || t.task.Purged {
		return 0, err
	}
	closed := t.task.Status.Closed()
	if t.paused && !closed {
		return 0, errPaused
	}
	if t.stopped && !closed {
		return lookWhileStopped, nil
	}
	// The ticket is told first, so that nothing is left untold once the task is over.
	told := s.tell(ctx, t)
	c := s.Catalog.AsHub(ctx, t.task.WorkspaceID)
	switch {
	case closed && told == nil:
		err = s.wrapUp(c, t)
	case closed:
	case t.premature():
		err = s.takeOver(c, t)
	case !t.busy():
		again, err = s.takeStep(c, t)
	}
	if hit, ok := errors.AsType[snag](err); ok {
		again, err = 0, s.haltAt(c, t, hit)
	}
	return again, cmp.Or(err, told)
}

// premature reports whether a run is queued to work on a ticket that has no repository of its own.
func (t turn) premature() bool {
	return t.task.Flow.Base == "" && t.run != nil && t.run.Status == graph.Queued && t.run.Run.Errand == ""
}

// takeOver withdraws such a run. If it was the owner's Play, the pipeline goes on in its place.
func (s *Service) takeOver(c *op.Call, t turn) error {
	return s.commit(c, t, func(tx *store.Tx) error {
		if err := dispatch.Withdraw(tx, t.task, "The pipeline takes it from here."); err != nil || t.run.Run.Trigger != graph.ByPlay {
			return err
		}
		return s.edit(c, tx, t.task, func(e *graph.Entity) { e.Flow.Trigger, e.Flow.Step = graph.ByPlay, stepToRepeat(e.Flow) })
	})
}

func (s *Service) haltAt(c *op.Call, t turn, hit snag) error {
	return s.commit(c, t, func(tx *store.Tx) error {
		if err := s.edit(c, tx, t.task, func(e *graph.Entity) { e.Flow.RunID = t.work.ID }); err != nil {
			return err
		}
		return s.halt(c, tx, t, hit.question, hit.why)
	})
}

func (s *Service) takeStep(c *op.Call, t turn) (again time.Duration, _ error) {
	step := t.task.Flow.Step
	if t.unpublished() {
		return 0, s.publish(c, t)
	}
	if slices.Contains([]graph.Step{graph.Checks, graph.Halted, graph.Ready}, step) {
		if heeded, err := s.heed(c, t); heeded || err != nil {
			return 0, err
		}
	}
	switch {
	case len(t.task.Waits) > 0:
		return 0, nil
	case step == graph.Intake:
		return 0, s.sendToTriage(c, t)
	case step == graph.Questions:
		return 0, s.split(c, t)
	case step == graph.Split:
		return 0, s.followParts(c, t)
	case step == graph.Checks:
		return s.awaitChecks(c, t)
	}
	return 0, nil
}

// followParts gives a ticket the status that its parts add up to. Cancelled is not done,
// so one with parts of both sorts is left in review for the owner.
func (s *Service) followParts(c *op.Call, t turn) error {
	var parts []*graph.Entity
	var wanted []share
	err := s.Store.View(func(v *store.View) (err error) {
		if parts, err = partsOf(v, t.task); err == nil {
			wanted, _, err = shares.Get(v, t.task.ID)
		}
		return err
	})
	if err != nil {
		return err
	}
	if parts = slices.DeleteFunc(parts, func(e *graph.Entity) bool { return !e.Flow.Part }); len(parts) < max(len(wanted), 1) {
		parts = append(parts, &graph.Entity{Status: graph.Cancelled}) // one was archived
	}
	all := func(is func(*graph.Entity) bool) bool {
		return !slices.ContainsFunc(parts, func(e *graph.Entity) bool { return !is(e) })
	}
	status := graph.InProgress
	switch {
	case all(func(e *graph.Entity) bool { return e.Status == graph.Done }) && t.task.Counts().Open() == 0:
		status = graph.Done
	case all(func(e *graph.Entity) bool { return e.Status == graph.Cancelled }):
		status = graph.Cancelled
	case all(isWithPeople):
		status = graph.InReview
	}
	if status == t.task.Status {
		return nil
	}
	c = s.asMirror(c.Ctx, c.Workspace)
	return s.commit(c, t, func(tx *store.Tx) error {
		return s.edit(c, tx, t.task, func(e *graph.Entity) { e.Status = status })
	})
}

func isWithPeople(part *graph.Entity) bool {
	return part.Status.Closed() || part.Flow.Step == graph.Ready
}

// wrapUp ends the flow of a task that has been closed, by whatever route, and has its lessons drawn.
func (s *Service) wrapUp(c *op.Call, t turn) error {
	if t.busy() {
		return nil // the scheduler is ending that run
	}
	merged, err := s.wasMerged(c, t)
	if err != nil {
		return err
	}
	return s.commit(c, t, func(tx *store.Tx) error {
		if err := s.withdraw(c, tx, t.task, KindAdmit, KindQuestion, KindHalt); err != nil {
			return err
		}
		if err := s.closeParts(c, tx, t.task); err != nil {
			return err
		}
		told.Delete(tx, t.task.ID)
		shares.Delete(tx, t.task.ID)
		if err := s.moveTo(c, tx, t.task, graph.Over); err != nil || !merged {
			return err
		}
		err := s.send(c, tx, t.task, distil, dispatch.Wish{Agent: "librarian"}, "")
		if fault.Is(err, fault.NeedsHuman) {
			return nil // the owner has stopped its runs
		}
		return err
	})
}

// wasMerged asks GitHub, as a ticket or a task can be made done before its pull request is.
func (s *Service) wasMerged(c *op.Call, t turn) (bool, error) {
	if t.task.Status != graph.Done || t.task.Flow.Pull == 0 {
		return false, nil
	}
	var pull outside.Pull
	slug, forge, err := s.forgeFor(c, t)
	if err == nil {
		pull, err = forge.Pull(c.Ctx, slug, t.task.Flow.Pull)
	}
	if fault.Is(err, fault.Conflict) || fault.Is(err, fault.NotFound) {
		return false, nil // the repository or the key has been taken away
	}
	return pull.State == outside.Done, err
}

// closeParts cancels what is still open of a ticket that has been cancelled.
func (s *Service) closeParts(c *op.Call, tx *store.Tx, ticket *graph.Entity) error {
	parts, err := partsOf(tx.View, ticket)
	for _, part := range parts {
		if err == nil && !part.Status.Closed() {
			err = s.edit(c, tx, part, func(e *graph.Entity) { e.Status = graph.Cancelled })
		}
	}
	return err
}

// withdraw cancels a task's pending decisions of some kinds.
func (s *Service) withdraw(c *op.Call, tx *store.Tx, task *graph.Entity, kinds ...string) error {
	pending, err := children(tx.View, task, graph.Decision, maxItems, graph.Pending)
	for _, d := range pending {
		if err == nil && slices.Contains(kinds, d.Decision.Kind) {
			err = s.Decisions.Cancel(c, tx, d)
		}
	}
	return err
}

// send queues an errand on a task.
func (s *Service) send(c *op.Call, tx *store.Tx, task *graph.Entity, errand string, wish dispatch.Wish, material string) error {
	_, err := s.Scheduler.Enqueue(c, tx, task, graph.Job{Trigger: task.Flow.Trigger, Errand: errand, Afterwards: errand == distil}, wish, material)
	return err
}
