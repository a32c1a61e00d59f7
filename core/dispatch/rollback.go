package dispatch

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"orghub/core/activity"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// An edit is all that a run did to one entity.
type edit struct {
	entityID string
	first    uint64 // the run's earliest change to it
	created  bool
	archived bool
	old      map[string]jsontext.Value // as they were before that change
}

func (s *Service) rollback(c *op.Call, in RollbackInput) (out Undone, err error) {
	var run *graph.Entity
	var to graph.Checkpoint
	var edits []*edit
	// The task is taken out of Next Up first, so that nothing starts in its tree meanwhile.
	err = c.Update(func(tx *store.Tx) (err error) {
		if run, to, err = rollbackTarget(c, tx.View, in); err != nil {
			return err
		}
		task, err := tx.Get(run.ParentID)
		if err != nil {
			return err
		}
		return cmp.Or(takeOut(tx, task.WorkspaceID, task.ID), Withdraw(tx, task, "The run before it was rolled back."))
	})
	if err == nil {
		edits, err = s.Store.Read(func(v *store.View) ([]*edit, error) { return editsBy(v, run.ID, to.Seq) })
	}
	if err != nil {
		return out, err
	}
	if _, err := s.checkpoint(c.Ctx, run, "Before the rollback"); err != nil {
		return out, err
	}
	if err := s.Trees.Restore(c.Ctx, run.Run.Dir, to.Commit); err != nil {
		return out, err
	}

	for _, e := range edits {
		var name string
		err := c.Update(func(tx *store.Tx) (err error) {
			name, err = s.revert(c, tx, run, e)
			return err
		})
		switch {
		case fault.Is(err, fault.Conflict) || fault.Is(err, fault.InvalidInput):
			out.Kept = append(out.Kept, sentence(err.Error()))
		case err != nil:
			return out, err
		case name != "":
			out.Reverted = append(out.Reverted, name)
		}
	}
	var task *graph.Entity
	err = c.Update(func(tx *store.Tx) (err error) {
		if task, err = tx.Get(run.ParentID); err != nil {
			return err
		}
		if out.Run, err = tx.Get(run.ID); err != nil {
			return err
		}
		out.Run.Status = graph.RolledBack
		return tx.Save(out.Run)
	})
	if err == nil && task.Status == graph.Done {
		out.Kept = append(out.Kept, sentence(task.Name()+" is still done; reopen it if the work is needed again"))
	}
	return out, err
}

func rollbackTarget(c *op.Call, v *store.View, in RollbackInput) (run *graph.Entity, to graph.Checkpoint, err error) {
	if run, err = findStartedRun(c, v, in.ID); err != nil {
		return nil, to, err
	}
	for later, err := range v.All(runsQuery(run.WorkspaceID, run.ParentID, 0)) {
		switch {
		case err != nil:
			return nil, to, err
		case later.Status == graph.Running:
			return nil, to, fault.New(fault.Conflict, "%s is still running; cancel it first", later.Name())
		case later.Ordinal > run.Ordinal && len(later.Run.Checkpoints) > 0 && later.Status != graph.RolledBack:
			return nil, to, fault.New(fault.Conflict, "run %s has worked in the same folder since; roll that back first", later.Ref())
		}
	}
	i := slices.IndexFunc(run.Run.Checkpoints, func(k graph.Checkpoint) bool { return strings.HasPrefix(k.Commit, in.Checkpoint) })
	if i < 0 {
		return nil, to, fault.Invalid("checkpoint", "is not one of this run's; `orghub run show %s` lists them", run.Ref())
	}
	return run, run.Run.Checkpoints[i], nil
}

// editsBy returns what a run did after a change, newest first.
func editsBy(v *store.View, runID string, after uint64) (edits []*edit, err error) {
	byEntity := map[string]*edit{}
	for c, err := range v.ChangesBy(runID) {
		if err != nil {
			return nil, err
		}
		if c.Seq <= after {
			break
		}
		e := byEntity[c.EntityID]
		if e == nil {
			e = &edit{entityID: c.EntityID, old: map[string]jsontext.Value{}}
			byEntity[c.EntityID], edits = e, append(edits, e)
		}
		e.first, e.created, e.archived = c.Seq, c.Action == graph.Created, e.archived || c.Action == graph.Archived
		maps.Copy(e.old, c.Old)
	}
	return edits, nil
}

// revert undoes one edit, and returns the entity's name if that changed it.
func (s *Service) revert(c *op.Call, tx *store.Tx, run *graph.Entity, done *edit) (string, error) {
	e, err := tx.Get(done.entityID)
	if err != nil {
		return "", err
	}
	if err := checkUntouched(tx.View, run, e, done); err != nil {
		return "", err
	}
	revision := e.Revision
	switch {
	case done.created && e.Status == graph.Pending:
		err = s.Decisions.Cancel(c, tx, e)
	case done.created && e.Status == graph.Queued:
		err = cancel(tx, e, "The run that asked for it was rolled back.")
	case done.created || done.archived:
		err = s.Work.SetArchived(c, tx, e, done.created)
	case done.old["superseded_by"] != nil:
		e.Status, e.SupersededBy = graph.Status(strings.Trim(string(done.old["status"]), `"`)), ""
		err = tx.Save(e)
	default:
		before := e
		if e, err = activity.Reverted(before, done.old); err != nil {
			return "", err
		}
		if e.ID == run.ParentID && e.Status == graph.InProgress {
			e.Status = graph.Todo // it was in progress only because of this run
		}
		err = s.Work.Edit(c, tx, before, e)
	}
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Code == fault.InvalidInput {
		err = fault.New(fault.Conflict, "%s stays: %v", e.Name(), known)
	}
	if err != nil || e.Revision == revision {
		return "", err
	}
	return e.Name(), nil
}

// checkUntouched refuses to undo what someone else has built on.
func checkUntouched(v *store.View, run, e *graph.Entity, done *edit) error {
	for c, err := range v.History(e.LastChange) {
		if err != nil || c.Seq <= done.first {
			return err
		}
		overlaps := done.created || slices.ContainsFunc(slices.Collect(maps.Keys(c.Old)), func(field string) bool { return done.old[field] != nil })
		if overlaps && c.RunID != run.ID && c.Actor.Kind != graph.ByHub {
			return &fault.Error{Code: fault.Conflict, Message: fmt.Sprintf("%s stays, as %s has changed it since", e.Name(), c.Actor.Name)}
		}
	}
	return nil
}
