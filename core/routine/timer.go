package routine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// timers has one record for each routine, by its id.
const timers store.Table[timer] = "routine"

// A timer is a routine's bookkeeping, which stays out of the log.
type timer struct {
	RoutineID string `json:"routine_id"`
	// Since is the time up to which the schedule has been dealt with. Moving it to
	// the present, not to the time that was due, is what catches up only once.
	Since      time.Time `json:"since"`
	LastAt     time.Time `json:"last_at,omitzero"`
	LastTaskID string    `json:"last_task_id,omitzero"`
	Skipped    string    `json:"skipped,omitzero"`
}

func (t timer) item(routine *graph.Entity) (item Item, err error) {
	item = Item{Routine: routine, LastAt: t.LastAt, LastTaskID: t.LastTaskID, Skipped: t.Skipped}
	if routine.Status == graph.Active {
		item.NextAt, err = next(routine.Schedule, t.Since)
	}
	return item, err
}

// Run fires the routines that are due, now and then each minute until ctx ends.
// It goes by the wall clock, as a timer stands still while the machine sleeps.
func (s *Service) Run(ctx context.Context) error {
	for {
		minute := s.store.Now().Truncate(time.Minute)
		if err := s.fireDue(ctx); err != nil && ctx.Err() == nil {
			slog.Error("routines that are due will be tried again in a minute", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(minute.Add(time.Minute).Sub(s.store.Now()), time.Minute)):
		}
	}
}

func (s *Service) fireDue(ctx context.Context) error {
	var due []*graph.Entity
	err := s.store.View(func(v *store.View) (failures error) {
		for t, err := range timers.All(v, "") {
			if err != nil {
				return err
			}
			routine, err := t.due(v)
			if failures = errors.Join(failures, err); routine != nil {
				due = append(due, routine)
			}
		}
		return failures
	})
	for _, routine := range due {
		err = errors.Join(err, s.fire(ctx, routine))
	}
	return err
}

// due returns the routine if its time has come, or else nil.
func (t timer) due(v *store.View) (*graph.Entity, error) {
	routine, err := v.Get(t.RoutineID)
	if err != nil {
		return nil, err
	}
	if at, err := next(routine.Schedule, t.Since); err != nil || at.After(v.Now()) {
		return nil, err
	}
	return routine, nil
}

// fire deals with one due routine. A task that is refused, as under an archived
// parent, is noted and not tried again before the next time.
func (s *Service) fire(ctx context.Context, routine *graph.Entity) error {
	c := s.catalog.AsHub(ctx, routine.WorkspaceID)
	refusal := advance(c, routine.ID, s.makeTask)
	if refusal == nil || fault.From(refusal).Code.Status() >= http.StatusInternalServerError {
		return refusal
	}
	return advance(c, routine.ID, func(_ *op.Call, _ *store.Tx, _ *graph.Entity, t *timer) error {
		t.Skipped = refusal.Error()
		return nil
	})
}

// advance moves a due routine's timer on, in one transaction with what it does.
func advance(c *op.Call, id string, do func(*op.Call, *store.Tx, *graph.Entity, *timer) error) error {
	return c.Update(func(tx *store.Tx) error {
		t, _, err := timers.Get(tx.View, id)
		if err != nil {
			return err
		}
		routine, err := t.due(tx.View)
		if routine == nil {
			return err
		}
		t.Since, t.Skipped = tx.Now(), ""
		if routine.Status == graph.Active && !routine.Archived {
			if err := do(c, tx, routine, &t); err != nil {
				return err
			}
		}
		return timers.Put(tx, id, t)
	})
}

func (s *Service) makeTask(c *op.Call, tx *store.Tx, routine *graph.Entity, t *timer) error {
	if t.LastTaskID != "" {
		last, err := tx.Get(t.LastTaskID)
		if err != nil {
			return err
		}
		if !last.Status.Closed() && !last.Archived {
			return fault.New(fault.Conflict, "%s is still open", last.Name())
		}
	}
	task := &graph.Entity{
		Type:  graph.Task,
		Title: fmt.Sprintf("%s (%s)", graph.Clip(routine.Title, graph.MaxTitle-20), tx.Now().Local().Format("2006-01-02 15:04")),
		Body:  routine.Body, ParentID: routine.ParentID, Level: routine.Level, RepositoryID: routine.RepositoryID, Runtime: routine.Runtime,
	}
	if err := s.works.Add(c, tx, task); err != nil {
		return err
	}
	t.LastAt, t.LastTaskID = tx.Now(), task.ID
	_, err := s.dispatcher.Enqueue(c, tx, task, graph.Job{Trigger: graph.ByRoutine}, dispatch.Wish{}, "")
	return err
}
