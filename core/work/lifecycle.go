package work

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/policies/sdk"
)

// move takes work to another status, and does not save it. Every route to a
// status comes through here, so every route to done passes the same gate.
func (s *Service) move(c *op.Call, tx *store.Tx, e *graph.Entity, to graph.Status) error {
	if to == graph.Done && e.Flowing() && c.IsAgent() {
		to = graph.InReview // it is done when a person merges it
	}
	if to == e.Status || to == graph.Blocked {
		return nil // blocked follows from what the work waits for
	}
	if e.Status == graph.Blocked && !to.Closed() {
		if err := liftBlockers(c, tx, e); err != nil {
			return err
		}
	}
	var err error
	switch {
	case tx.Origin() != graph.Local:
		// An import says what has already happened.
	case to == graph.Done:
		err = s.checkDone(c, tx, e)
	case to == graph.Cancelled && c.Restrained() && e.ID != "":
		err = agentMayDrop(c, tx.View, e)
	case to == graph.InProgress && c.IsAgent() && e.Type == graph.Task:
		err = s.claim(c, tx, e, 0)
	case to == graph.InProgress || to == graph.InReview:
		err = checkFree(c, tx.View, e)
	case to == graph.Todo && e.Status == graph.Blocked && len(e.Waits) > 0 && e.ResumesAs == graph.Todo:
		err = checkFree(c, tx.View, e)
	}
	if err != nil {
		return err
	}
	if e.Status, e.ResumesAs = to, ""; to != graph.InProgress {
		e.Lease = nil
	}
	return nil
}

// checkDone is the gate to done.
func (s *Service) checkDone(c *op.Call, tx *store.Tx, e *graph.Entity) error {
	if err := checkFinishable(c.IsAgent(), tx.View, e); err != nil {
		return err
	}
	if c.Caller.Unconfirmed {
		if err := s.checkAnAgentCould(c, tx, e); err != nil {
			return err
		}
	}
	_, err := s.judge.Pass(c, tx, completion(e, c.Caller.Actor))
	return err
}

// checkAnAgentCould asks for a person's yes before the command line completes
// what an agent could not.
func (s *Service) checkAnAgentCould(c *op.Call, tx *store.Tx, e *graph.Entity) error {
	err := checkFinishable(true, tx.View, e)
	if fault.Is(err, fault.Conflict) {
		return c.NeedsHuman(e.ID, "%v", err)
	} else if err != nil {
		return err
	}
	r, err := s.judge.Rule(c, tx.View, completion(e, graph.Actor{Kind: graph.ByAgent}))
	if err == nil && !r.Allows() {
		return c.NeedsHuman(e.ID, "%s", r.Verdict.Reason)
	}
	return err
}

// checkFinishable is the part of the gate that no policy can lift. What holds
// agents does not hold the owner, who could lift it anyway.
func checkFinishable(held bool, v *store.View, e *graph.Entity) error {
	if p := e.Counts(); p.Open() > 0 || p.OpenGroups > 0 && held {
		return fault.New(fault.Conflict, "%s cannot be done while %d tasks and %d groups below it are open; finish or cancel those first",
			e.Name(), p.Open(), p.OpenGroups)
	}
	if e.AwaitsMetric() {
		return fault.New(fault.Conflict, "%s is bound to an outcome and its metric is not met; record a measurement that meets it, with version.save", e.Name())
	}
	if held {
		return CheckNotHeld(v, e)
	}
	return nil
}

func completion(e *graph.Entity, by graph.Actor) judge.Case {
	k := judge.Case{Kind: sdk.QualityGate, Moment: sdk.Complete, Work: e, Actor: by}
	if by.Kind == graph.ByAgent {
		k.Agent = by.Name
	}
	return k
}

// SignOff is the step after the owner answers a request for sign-off. If they
// approved and the facts still stand, the work is done.
func (s *Service) SignOff(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	before, err := tx.Get(d.ParentID)
	if err != nil || d.Status != graph.Approved || before.Status.Closed() {
		return err
	}
	if err := checkFinishable(true, tx.View, before); fault.Is(err, fault.Conflict) {
		return nil // the approval stands, for when the agent tries again
	} else if err != nil {
		return err
	}
	ruling, err := s.judge.Rule(c, tx.View, completion(before, graph.Actor{Kind: graph.ByAgent, Name: d.Decision.Asker}))
	if err != nil {
		return err
	}
	if err := ruling.Store(tx); err != nil || !ruling.Allows() {
		return err
	}
	e := before.Clone()
	e.Status, e.Lease = graph.Done, nil
	return s.save(tx, before, e)
}

// checkFree refuses to start work that waits. For the owner only its own waits count.
func checkFree(c *op.Call, v *store.View, e *graph.Entity) error {
	if c.IsAgent() {
		return CheckNotHeld(v, e)
	}
	return checkWaits(v, e, e)
}

// CheckNotHeld refuses work that waits or is paused, or is under a level that
// waits, is paused or was cancelled.
func CheckNotHeld(v *store.View, e *graph.Entity) error {
	above, err := v.Ancestors(e)
	if err != nil {
		return err
	}
	for _, level := range append([]*graph.Entity{e}, above...) {
		if err := checkLevel(v, e, level); err != nil {
			return err
		}
	}
	return nil
}

// CheckLevel is CheckNotHeld for one level, without those above it.
func CheckLevel(v *store.View, level *graph.Entity) error { return checkLevel(v, level, level) }

func checkLevel(v *store.View, e, level *graph.Entity) error {
	switch {
	case level.Paused:
		return fault.New(fault.Conflict, "%s is paused; only the owner can resume it", describe(e, level))
	case level.Archived:
		return fault.New(fault.Conflict, "%s is archived; restore it first", describe(e, level))
	case level.Status == graph.Cancelled:
		return fault.New(fault.Conflict, "%s is cancelled; reopen it first", describe(e, level))
	case level.Planned() && level.Version.Approved:
		return fault.New(fault.Conflict, "%s is approved and has yet to start; the versions before it must ship first, or the owner can start it", describe(e, level))
	case level.Planned():
		return fault.New(fault.Conflict, "%s is a version beyond the approval horizon; only the owner can approve it", describe(e, level))
	case level.Status == graph.Done && level != e:
		return nil
	}
	return checkWaits(v, e, level)
}

func checkWaits(v *store.View, e, level *graph.Entity) error {
	if len(level.Waits) == 0 {
		return nil
	}
	const shown = 3
	holds, err := resolveWaits(v, level.Waits[:min(len(level.Waits), shown)])
	if err != nil {
		return err
	}
	var reasons []string
	for _, h := range holds {
		reasons = append(reasons, h.String())
	}
	if more := len(level.Waits) - shown; more > 0 {
		reasons = append(reasons, fmt.Sprintf("%d more", more))
	}
	return fault.New(fault.Conflict, "%s waits for %s; it goes on by itself once that clears", describe(e, level), strings.Join(reasons, "; and for ")).
		With("waits", level.Waits)
}

// describe names the level that holds e, and e too if they differ.
func describe(e, level *graph.Entity) string {
	if level == e {
		return e.Name()
	}
	return fmt.Sprintf("%s is part of %s, which", e.Name(), level.Name())
}

// block adds a blocker to stored work, and leaves e as it then stands.
func (s *Service) block(c *op.Call, tx *store.Tx, e *graph.Entity, reason string) error {
	if e.Status.Closed() {
		return fault.New(fault.Conflict, "%s is %s; reopen it before blocking it", e.Name(), e.Status)
	}
	if err := checkLease(c, tx.Now(), e); err != nil {
		return err
	}
	blocker := &graph.Entity{Type: graph.Blocker, ParentID: e.ID, Title: cmp.Or(graph.TitleFrom(reason), "No reason given")}
	if blocker.Title != reason {
		blocker.Body = reason
	}
	var err error
	if AsksSignOff(reason) {
		err = s.askSignOff(c, tx, e, reason)
	} else {
		err = s.Add(c, tx, blocker)
	}
	if err != nil {
		return err
	}
	blocked, err := tx.Get(e.ID)
	if err == nil {
		*e = *blocked
	}
	return err
}

// liftBlockers resolves the blockers of work that is being moved on.
func liftBlockers(c *op.Call, tx *store.Tx, e *graph.Entity) error {
	isBlocker := func(w graph.Wait) bool { return w.Kind == graph.OnBlocker }
	for _, w := range e.Waits {
		if !isBlocker(w) {
			continue
		}
		blocker, err := tx.Get(w.ID)
		if err != nil {
			return err
		}
		if c.Restrained() {
			if err := agentMayChange(c, blocker); err != nil {
				return err
			}
		}
		blocker.Status = graph.Done
		if err := tx.Save(blocker); err != nil {
			return err
		}
	}
	e.Waits = slices.DeleteFunc(e.Waits, isBlocker)
	return nil
}
