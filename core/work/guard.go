package work

import (
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// verdictsOnArtifacts are the statuses that only the owner gives.
var verdictsOnArtifacts = []graph.Status{graph.Approved, graph.ChangesRequested}

// mayEdit refuses a change that nobody may make, or that the caller may not.
func mayEdit(c *op.Call, v *store.View, before, e *graph.Entity) error {
	moved, restated := e.ParentID != before.ParentID, e.Status != before.Status
	switch {
	case e.Type.KeptByHub():
		return fault.New(fault.Conflict, "a %s is the hub's own record, and cannot be changed", e.Type)
	case before.Archived:
		return fault.New(fault.Conflict, "%s is archived; restore it first", before.Name())
	case e.Type == graph.Decision && restated && c.IsAgent():
		return c.NeedsHuman(e.ID, "only the owner may resolve a decision")
	case e.Type == graph.Decision && restated:
		return fault.Invalid("status", "of a decision is set by answering it; use decision.resolve")
	case e.Type == graph.Decision && before.Status != graph.Pending && before.Status != graph.Recorded:
		return fault.New(fault.Conflict, "%s is %s and stays as it was then; record a decision that supersedes it", before.Name(), before.Status)
	case e.Type == graph.Receipt:
		return fault.New(fault.Conflict, "a receipt cannot be changed; submit a new one")
	case e.Feedback != nil:
		return fault.New(fault.Conflict, "feedback cannot be changed; archive it, and give it anew with team.feedback")
	case e.Type == graph.Repository && e.URL != before.URL:
		return fault.Invalid("url", "of a repository is its folder; add the other one with repository.add")
	case e.Type == graph.Routine && c.Restrained():
		return c.NeedsHuman(e.ID, "only the owner may change a routine")
	case e.Type == graph.Agent && e.Title != before.Title:
		return fault.Invalid("title", "of an agent is the name its tokens carry; create a token under the new name instead")
	case restated && (e.Status == graph.Superseded || before.Status == graph.Superseded):
		return fault.Invalid("status", "cannot be set to or from superseded; create a successor with supersedes instead")
	case moved && (e.Type == graph.Blocker || e.Type == graph.Comment || e.Status == graph.Pending):
		return fault.Invalid("parent_id", "of this %s cannot change; add a new one to the other entity", e.Type)
	case !c.Restrained():
		return nil
	case e.Level != before.Level && e.Level != graph.Manual:
		return c.NeedsHuman(e.ID, "only the owner may raise the automation level")
	case c.IsAgent() && e.Pinned != before.Pinned:
		return c.NeedsHuman(e.ID, "only the owner may pin or unpin a note")
	case e.Type.IsWork():
		return agentMayEditWork(c, v, before, e)
	case e.Type == graph.Artifact && (before.Status == graph.Approved || restated && slices.Contains(verdictsOnArtifacts, e.Status)):
		return c.NeedsHuman(e.ID, "only the owner may rule on an artifact, or change one they approved")
	}
	return agentMayChange(c, before)
}

// agentMayChange says whether an agent may edit or archive an entity that is
// not work. What the owner wrote is a rule to agents, so they cannot rewrite it.
func agentMayChange(c *op.Call, e *graph.Entity) error {
	shared := slices.Contains([]graph.Type{graph.Note, graph.Plan, graph.Blocker}, e.Type) && e.AuthorKind != graph.ByOwner && e.Kind != KindLoopPause
	if e.Status == graph.Pending || e.Feedback != nil && e.Feedback.Confirmed || e.Pinned && c.IsAgent() || !shared && !e.WrittenBy(c.Caller.Actor) {
		return c.NeedsHuman(e.ID, "only the owner may change %s", e.Name())
	}
	return nil
}

// agentMayEditWork keeps an agent from loosening what holds it.
func agentMayEditWork(c *op.Call, v *store.View, before, e *graph.Entity) error {
	loosens := ""
	switch {
	case before.NeedsSignoff && !e.NeedsSignoff:
		loosens = "waive a sign-off"
	case before.Paused && !e.Paused:
		loosens = "clear a pause"
	case !containsAll(e.DependsOn, before.DependsOn) && !before.WrittenBy(c.Caller.Actor):
		loosens = "remove a dependency from work that another wrote"
	case before.DoneWhen != "" && e.DoneWhen != before.DoneWhen && !before.WrittenBy(c.Caller.Actor):
		loosens = "change the acceptance criteria"
	case before.RepositoryID != "" && e.RepositoryID != before.RepositoryID || before.Runtime != "" && e.Runtime != before.Runtime || e.Machine != before.Machine:
		loosens = "change where or on what work runs"
	case !containsAll(e.Labels, before.Labels):
		loosens = "remove a label, as policies go by labels"
	case before.Status == graph.Cancelled && e.Status != graph.Cancelled && !before.WrittenBy(c.Caller.Actor):
		loosens = "reopen cancelled work"
	}
	if loosens != "" {
		return c.NeedsHuman(e.ID, "only the owner may %s", loosens)
	}
	moved := e.ParentID != before.ParentID
	if moved || e.Status != before.Status || e.Assignee != before.Assignee {
		if err := checkLease(c, v.Now(), before); err != nil {
			return err
		}
	}
	if moved {
		return agentMayMove(c, v, before, e)
	}
	return nil
}

// agentMayMove refuses a move that would shake off, or pick up, what the owner
// set on a level above.
func agentMayMove(c *op.Call, v *store.View, before, e *graph.Entity) error {
	from, err := v.Ancestors(before)
	if err != nil {
		return err
	}
	to, err := v.Ancestors(e)
	if err != nil {
		return err
	}
	if err := agentMayLeave(c, e, from, to); err != nil {
		return err
	}
	for _, side := range [][2][]*graph.Entity{{from, to}, {to, from}} {
		for _, level := range side[0] {
			stays := slices.ContainsFunc(side[1], func(other *graph.Entity) bool { return other.ID == level.ID })
			binds := level.Paused || level.NeedsSignoff || level.Level != "" || level.Machine != "" || len(level.Labels) > 0 || level.IsStuck() || level.Status == graph.Cancelled
			if binds && !stays {
				return c.NeedsHuman(e.ID, "%s carries rules of its own, so only the owner may move work into or out of it", level.Name())
			}
		}
	}
	return nil
}

// agentMayDrop says whether an agent may cancel or archive work. Dropping work
// must not be a way around a sign-off, a decision, a pause or a claim.
func agentMayDrop(c *op.Call, v *store.View, e *graph.Entity) error {
	asked := slices.ContainsFunc(e.Waits, func(w graph.Wait) bool { return w.Kind == graph.OnDecision })
	if !e.WrittenBy(c.Caller.Actor) || e.NeedsSignoff || e.Paused || asked || ruledOn(e) || e.Counts().Active+e.Counts().Stuck > 0 {
		return c.NeedsHuman(e.ID, "only the owner may drop %s", e.Name())
	}
	return checkLease(c, v.Now(), e)
}

func containsAll(have, want []string) bool {
	return !slices.ContainsFunc(want, func(item string) bool { return !slices.Contains(have, item) })
}
