package dispatch

import (
	"cmp"
	"fmt"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// pausedLanes holds, by lane, the decision on which supervised autopilot waits.
const pausedLanes store.Table[string] = "paused-lane"

// checkSupervision lets supervised autopilot do one task of a lane, and then no
// more until the owner says so.
func checkSupervision(v *store.View, b *board, k candidate, job *graph.Job) error {
	if job.Trigger == graph.ByPlay || job.Level != graph.Supervised {
		return nil
	}
	lane := k.place.lane()
	_, paused, err := pausedLanes.Get(v, lane.ID)
	if err == nil && (paused || b.count(func(o *session) bool { return o.lane == lane.ID }) > 0) {
		return &holdup{reason: "It is supervised: one task at a time, and then you say whether to carry on, on Home or with Play."}
	}
	return err
}

// pauseLane asks whether to carry on after a supervised run has finished its task.
func (s *Service) pauseLane(c *op.Call, tx *store.Tx, task *graph.Entity) error {
	p, err := newPlaces(tx.View).of(task.WorkspaceID, task.ParentID)
	if err != nil {
		return err
	}
	lane := p.lane()
	d := &graph.Entity{
		WorkspaceID: task.WorkspaceID, Title: fmt.Sprintf("Carry on with “%s”?", graph.Clip(lane.Title, 200)),
		Body:     fmt.Sprintf("It is supervised, and a run has just finished %s.", task.Name()),
		Decision: &graph.Question{Kind: KindCarryOn, IfApproved: "Autopilot does its next task, and asks again.", IfDeclined: "It waits until you press Play on one of its tasks."},
	}
	if lane.Type != graph.Workspace {
		if d.ParentID = lane.ID; lane.Counts().Open() == 0 {
			return nil
		}
	}
	if err := s.Decisions.Add(c, tx, d); err != nil {
		return err
	}
	return pausedLanes.Put(tx, lane.ID, d.ID)
}

// CarryOn is the step after the owner says whether a supervised lane goes on.
func (s *Service) CarryOn(_ *op.Call, tx *store.Tx, d *graph.Entity) error {
	if d.Status == graph.Approved {
		pausedLanes.Delete(tx, cmp.Or(d.ParentID, d.WorkspaceID))
		s.reconsider()
	}
	return nil
}

// unpauseLane takes a Play as the answer to a lane's question.
func (s *Service) unpauseLane(c *op.Call, tx *store.Tx, lane string) error {
	id, paused, err := pausedLanes.Get(tx.View, lane)
	if err != nil || !paused {
		return err
	}
	pausedLanes.Delete(tx, lane)
	d, err := tx.Get(id)
	if err != nil || d.Status != graph.Pending {
		return err
	}
	return s.Decisions.Cancel(c, tx, d)
}
