package dispatch

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// cancelChunk is how many tasks one transaction cancels.
const cancelChunk = 200

func (s *Service) control(c *op.Call, in ControlInput) (out Controlled, err error) {
	var e *graph.Entity
	var tasks []*graph.Entity
	err = c.View(func(v *store.View) (err error) {
		if e, err = c.Find(v, "id", in.ID); err != nil {
			return err
		}
		if e.Type != graph.Run && !e.Type.IsWork() {
			return fault.Invalid("id", "names a %s; name a run, a task or a group of tasks", e.Type)
		}
		tasks, err = tasksUnder(v, workOf(e), 100_000)
		return err
	})
	if err != nil {
		return out, err
	}
	var reached []*session
	for _, ses := range s.running() {
		if slices.ContainsFunc(tasks, func(task *graph.Entity) bool { return task.ID == ses.task.ID }) {
			reached = append(reached, ses)
		}
	}

	update := work.UpdateInput{WorkspaceID: c.Workspace, ID: workOf(e)}
	switch {
	case in.Action == "pause" || in.Action == "resume":
		update.Paused = new(in.Action == "pause")
		_, err = s.Catalog.Call(c.Ctx, op.Request{Caller: c.Caller}, work.Update, update)
	case in.Action == "retry":
		out.Tasks, err = s.retry(c, tasks)
	case e.Type == graph.Run:
		reached, err = s.cancelRun(c, e)
	default:
		update.Status = graph.Cancelled
		if _, err = s.Catalog.Call(c.Ctx, op.Request{Caller: c.Caller}, work.Update, update); err == nil {
			out.Tasks, err = s.cancelTasks(c, tasks)
		}
	}
	if err = cmp.Or(err, s.settle(c.Ctx)); err != nil {
		return out, err
	}
	// A run that stops its own task would wait for itself.
	if (in.Action == "pause" || in.Action == "cancel") && c.Caller.RunID == "" {
		out.Runs, err = len(reached), awaitEnd(c, reached)
	}
	if err == nil {
		out.Entity, err = s.Store.Read(func(v *store.View) (*graph.Entity, error) { return v.Get(e.ID) })
	}
	return out, err
}

// workOf is the id of a run's task, or of the work itself.
func workOf(e *graph.Entity) string {
	if e.Type == graph.Run {
		return e.ParentID
	}
	return e.ID
}

func awaitEnd(c *op.Call, sessions []*session) error {
	for _, ses := range sessions {
		select {
		case <-ses.ended:
		case <-c.Ctx.Done():
			return c.Ctx.Err()
		}
	}
	return nil
}

func (s *Service) cancelRun(c *op.Call, seen *graph.Entity) (stopping []*session, err error) {
	if c.IsAgent() && !seen.WrittenBy(c.Caller.Actor) {
		return nil, c.NeedsHuman(seen.ID, "only the owner may cancel a run that this agent did not ask for")
	}
	var status graph.Status
	err = c.Update(func(tx *store.Tx) error {
		run, err := tx.Get(seen.ID)
		if err != nil {
			return err
		}
		if status = run.Status; status != graph.Queued {
			return nil
		}
		if err := cancel(tx, run, "It was cancelled."); err != nil || isReply(run) {
			return err
		}
		return takeOut(tx, run.WorkspaceID, run.ParentID)
	})
	if err = cmp.Or(err, s.settle(c.Ctx)); err != nil || status == graph.Queued {
		return nil, err
	}
	ses := s.sessionOf(seen.ID)
	if ses == nil {
		return nil, fault.New(fault.Conflict, "%s has already ended", seen.Name())
	}
	ses.cancel(halt{As: graph.Cancelled, Reason: "It was cancelled by " + c.Caller.Name + "."})
	return []*session{ses}, nil
}

func (s *Service) sessionOf(runID string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions[runID]
}

// cancelTasks follows the cancelling of their group, which already holds them,
// so a crash part of the way through lets none of them start.
func (s *Service) cancelTasks(c *op.Call, tasks []*graph.Entity) (cancelled int, err error) {
	for chunk := range slices.Chunk(tasks, cancelChunk) {
		var n int
		err := c.Update(func(tx *store.Tx) error {
			n = 0
			for _, seen := range chunk {
				before, err := tx.Get(seen.ID)
				if err != nil {
					return err
				}
				if !seen.Status.Closed() {
					n++
				}
				if task := before.Clone(); !task.Status.Closed() {
					task.Status = graph.Cancelled
					if err := s.Work.Edit(c, tx, before, task); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err != nil {
			return cancelled, err
		}
		cancelled += n
	}
	return cancelled, nil
}

// retry queues again the open tasks whose last run came to nothing.
func (s *Service) retry(c *op.Call, tasks []*graph.Entity) (queued int, err error) {
	if c.Restrained() {
		return 0, c.NeedsHuman(idOf(cmp.Or(tasks...)), "only the owner may retry runs that have given up")
	}
	err = c.Update(func(tx *store.Tx) error {
		queued = 0
		for _, seen := range tasks {
			last, err := LatestRun(tx.View, seen)
			if err != nil {
				return err
			}
			if last == nil || seen.Status.Closed() || last.Status == graph.Running || last.Status == graph.Completed || queued == maxSlice {
				continue
			}
			task, err := s.clearForPlay(c, tx, seen.ID, PlayInput{RetryBlocked: true})
			if err != nil {
				return err
			}
			if err := followUp(tx, last, graph.ByPlay, 1, time.Time{}); err != nil {
				return err
			}
			job := graph.Job{Trigger: graph.ByPlay, Slice: last.Run.Slice, Manner: last.Run.Manner}
			if _, err := s.Enqueue(c, tx, task, job, Wish{}, ""); err != nil {
				return err
			}
			queued++
		}
		return nil
	})
	return queued, err
}

// WhileStopped is why anything waits while StopAll holds.
const WhileStopped = "Everything is stopped until you resume."

// IsStopped reports whether StopAll holds.
func IsStopped(v *store.View) (bool, error) { return stopped.Get(v) }

func (s *Service) setStopped(c *op.Call, stop bool) (State, error) {
	err := c.Update(func(tx *store.Tx) error { return stopped.Set(tx, stop) })
	if stop {
		// Even if that could not be stored, as on a full disk, nothing may go on spending.
		for _, ses := range s.running() {
			ses.cancel(errStopped)
		}
	}
	s.reconsider()
	if err = cmp.Or(err, s.settle(c.Ctx)); err == nil && stop {
		err = awaitEnd(c, s.running())
	}
	if err != nil {
		return State{}, err
	}
	return s.state()
}

var errStopped = halt{As: graph.Interrupted, Reason: "Everything was stopped."}

func (s *Service) configure(c *op.Call, in ConfigureInput) (State, error) {
	if err := in.Settings.validate(s.Runtimes); err != nil {
		return State{}, err
	}
	err := c.Update(func(tx *store.Tx) error { return stored.Set(tx, &in.Settings) })
	s.reconsider()
	if err = cmp.Or(err, s.settle(c.Ctx)); err != nil {
		return State{}, err
	}
	return s.state()
}

func (s *Service) state() (State, error) {
	b, err := s.Store.Read(s.look)
	if err != nil {
		return State{}, err
	}
	state := State{Stopped: b.stopped, Running: len(b.sessions), Settings: b.settings, Defaults: DefaultSettings()}
	for _, name := range slices.Sorted(maps.Keys(s.Runtimes)) {
		r := RuntimeState{Name: name, Slots: b.settings.slots(name), Running: b.count(func(o *session) bool { return o.run.Run.Runtime == name })}
		r.Found, r.Problem = s.locate(b.settings, name)
		state.Runtimes = append(state.Runtimes, r)
	}
	if state.Machine.Load, state.Machine.FreeMiB, err = s.Machine.Load(); err != nil {
		state.Machine.Problem = err.Error()
	}
	return state, nil
}

// Capacity is the little of the scheduler's state that any caller may know.
func (s *Service) Capacity() (work.Capacity, error) {
	state, err := s.state()
	if err != nil {
		return work.Capacity{}, err
	}
	spending, err := s.Store.Read(func(v *store.View) (Spending, error) { return s.spending(nil, v, SpendInput{Days: 1}) })
	if err != nil {
		return work.Capacity{}, err
	}
	today, budgets := spending.Days[0], state.Settings.Budgets
	return work.Capacity{
		HasRuntime: slices.ContainsFunc(state.Runtimes, func(r RuntimeState) bool { return r.Problem == "" }),
		Stopped:    state.Stopped,
		HasBudget:  today.LimitUSD > 0 && today.USD+today.ReservedUSD+min(budgets.RunUSD, budgets.DayUSD) <= today.LimitUSD,
	}, nil
}
