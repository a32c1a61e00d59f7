package work

import (
	"cmp"
	"slices"
	"time"

	"orghub/core/graph"
	"orghub/core/store"
)

// save stores e, a changed copy of before, with all that follows from the
// change: its derived status, the roll-up, and the unblocking of others.
func (s *Service) save(tx *store.Tx, before, e *graph.Entity) error {
	derive(tx.Now(), before, e)
	if err := tx.Save(e); err != nil {
		return err
	}
	return s.spread(tx, before, e)
}

// adjust changes a stored entity on the hub's behalf.
func (s *Service) adjust(tx *store.Tx, id string, change func(*graph.Entity)) error {
	before, err := tx.Get(id)
	if err != nil {
		return err
	}
	e := before.Clone()
	change(e)
	return s.save(tx.AsHub(), before, e)
}

// spread carries a stored change to the entities around it. A new entity has no before.
func (s *Service) spread(tx *store.Tx, before, e *graph.Entity) error {
	if e.Type == graph.Blocker {
		return s.setWait(tx, e.ParentID, graph.Wait{Kind: graph.OnBlocker, ID: e.ID, Stuck: true}, e.Status == graph.Active && !e.Archived)
	}
	if !e.Type.IsWork() {
		return nil
	}
	if err := s.rollUp(tx, before, e); err != nil {
		return err
	}
	if err := checkCaps(tx, before, e); err != nil {
		return err
	}
	if before != nil {
		if err := s.wakeDependents(tx, before, e); err != nil {
			return err
		}
	}
	if s.saved == nil {
		return nil
	}
	return s.saved(tx, before, e)
}

// derive sets the status that follows from what work waits for and holds.
func derive(now time.Time, before, e *graph.Entity) {
	switch {
	case e.Type == graph.Task:
		deriveTask(now, e)
	case e.Type.IsGroup() && !e.Archived && e.Status != graph.Cancelled:
		was := cmp.Or(before, e)
		if was.Counts() != e.Counts() || !slices.Equal(was.Waits, e.Waits) || was.Archived || was.NeedsSignoff != e.NeedsSignoff || was.AwaitsMetric() != e.AwaitsMetric() {
			e.Status = groupStatus(was, e)
		}
		if e.Status == graph.Done && e.AwaitsMetric() {
			e.Status = graph.InReview
		}
	}
}

func deriveTask(now time.Time, e *graph.Entity) {
	// A task in planning is not ready to start, so dependencies do not block it yet.
	waiting := len(e.Waits) > 0 && !e.Status.Closed() && (cmp.Or(e.ResumesAs, e.Status) != graph.Planning || e.IsStuck())
	switch {
	case e.Status.Closed():
		e.ResumesAs = ""
	case waiting && e.Status != graph.Blocked:
		e.Status, e.ResumesAs = graph.Blocked, e.Status
	case !waiting && e.Status == graph.Blocked:
		e.Status, e.ResumesAs = cmp.Or(e.ResumesAs, graph.Todo), ""
		if e.Lease != nil {
			renew(e.Lease, now) // the holder was not idle, only waiting
		}
	}
}

func groupStatus(before, e *graph.Entity) graph.Status {
	p := e.Counts()
	finished := p.Done > 0 && p.Open() == 0 && p.OpenGroups == 0
	switch {
	case e.Status == graph.Done && p.Open() == 0 && p.OpenGroups <= before.Counts().OpenGroups && p.Total > 0:
		return graph.Done
	case e.Status == graph.Done && p == before.Counts():
		return graph.Done
	case e.IsStuck(), p.Stuck > 0 && p.Active == 0:
		return graph.Blocked
	case finished && (e.NeedsSignoff || len(e.Waits) > 0):
		return graph.InReview
	case finished:
		return graph.Done
	case p.Active > 0 || p.Done > 0:
		return graph.InProgress
	case e.Status == graph.Planning:
		return graph.Planning
	case e.Status == graph.InProgress && (e.Type == graph.Initiative || before.Counts().Active+before.Counts().Done == 0):
		return graph.InProgress // someone launched it; the tasks did not
	default:
		return graph.Todo
	}
}

// share is what an entity adds to its parent's progress.
func share(e *graph.Entity) (p graph.Progress) {
	switch {
	case e == nil || e.Archived:
	case e.Type.IsGroup() && e.Status == graph.Cancelled:
		p = e.Counts()
		p = graph.Progress{Total: p.Total, Done: p.Done, Cancelled: p.Total - p.Done}
	case e.Type.IsGroup():
		p = e.Counts()
		p.OpenGroups = count(e.Status != graph.Done)
	default:
		p = graph.Progress{
			Total: 1, Done: count(e.Status == graph.Done), Cancelled: count(e.Status == graph.Cancelled),
			Active: count(e.Status == graph.InProgress || e.Status == graph.InReview), Stuck: count(e.IsStuck()),
		}
	}
	return p
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// rollUp moves the difference in an entity's share to its parent, so its cost
// follows the depth of the hierarchy and not the number of siblings.
func (s *Service) rollUp(tx *store.Tx, before, e *graph.Entity) error {
	lost, gained := share(before), share(e)
	if before != nil && before.ParentID != e.ParentID {
		if err := s.shift(tx, before.ParentID, lost, graph.Progress{}); err != nil {
			return err
		}
		lost = graph.Progress{}
	}
	return s.shift(tx, e.ParentID, lost, gained)
}

func (s *Service) shift(tx *store.Tx, parentID string, lost, gained graph.Progress) error {
	if parentID == "" || lost == gained {
		return nil
	}
	return s.adjust(tx, parentID, func(parent *graph.Entity) {
		p := parent.Counts()
		p.Total += gained.Total - lost.Total
		p.Done += gained.Done - lost.Done
		p.Cancelled += gained.Cancelled - lost.Cancelled
		p.Active += gained.Active - lost.Active
		p.Stuck += gained.Stuck - lost.Stuck
		p.OpenGroups += gained.OpenGroups - lost.OpenGroups
		if parent.Progress = &p; p == (graph.Progress{}) {
			parent.Progress = nil
		}
	})
}
