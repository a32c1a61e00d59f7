package work

import (
	"slices"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The caps on a version that is bound to an outcome, and so has no natural end.
const (
	maxInProgress = 5
	maxSpikes     = 3 // by agents, in a UTC day
)

// spikes counts the spikes that agents have added, by version and day.
const spikes store.Table[int] = "spikes"

// OnSave sets a step that follows each stored change of work, in its transaction.
// New work has no before. A step that changes e itself leaves it as it then stands.
func (s *Service) OnSave(step func(tx *store.Tx, before, e *graph.Entity) error) { s.saved = step }

// underWay counts a blocked task too, as it returns to progress by itself.
func underWay(e *graph.Entity) bool {
	return e.Status == graph.InProgress || e.ResumesAs == graph.InProgress
}

func isSpike(e *graph.Entity) bool { return strings.EqualFold(strings.TrimSpace(e.Kind), "spike") }

// checkCaps refuses a stored change that takes a version past one of its caps.
func checkCaps(tx *store.Tx, before, e *graph.Entity) error {
	if e.Type != graph.Task || e.Archived || tx.Origin() != graph.Local {
		return nil
	}
	arrives := before == nil || before.ParentID != e.ParentID || before.Archived
	starts := underWay(e) && (arrives || !underWay(before)) || arrives && e.Counts().Active > 0
	spiked := isSpike(e) && (arrives || !isSpike(before)) && tx.Actor().Kind == graph.ByAgent
	if !starts && !spiked {
		return nil
	}
	above, err := tx.Ancestors(e)
	i := slices.IndexFunc(above, func(level *graph.Entity) bool { return level.Version != nil && level.Version.Bound() })
	if i < 0 {
		return err
	}
	if spiked {
		if err := countSpike(tx, above[i]); err != nil || !starts {
			return err
		}
	}
	n, err := countUnderWay(tx.View, above[i])
	if n > maxInProgress {
		return fault.New(fault.Conflict, "%s is bound to an outcome and has %d tasks in progress, the limit; finish one first", above[i].Name(), maxInProgress)
	}
	return err
}

func countSpike(tx *store.Tx, version *graph.Entity) error {
	key := version.ID + "/" + tx.Now().UTC().Format(time.DateOnly)
	n, _, err := spikes.Get(tx.View, key)
	if err != nil {
		return err
	}
	if n >= maxSpikes {
		return fault.New(fault.TooManySpikes, "agents have added %d spikes to %s today, the limit; measure what those show, and add more after midnight UTC", maxSpikes, version.Name())
	}
	return spikes.PutFor(tx, key, n+1, 48*time.Hour)
}

func countUnderWay(v *store.View, parent *graph.Entity) (n int, _ error) {
	if parent.Counts().Open() == 0 {
		return 0, nil
	}
	open := []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked}
	for task, err := range v.All(store.Query{Workspace: parent.WorkspaceID, Parent: parent.ID, Types: []graph.Type{graph.Task}, Statuses: open}) {
		if err != nil {
			return 0, err
		}
		below, err := countUnderWay(v, task)
		if err != nil {
			return 0, err
		}
		n += count(underWay(task)) + below
	}
	return n, nil
}

// ruledOn reports whether e is a version on which the owner has had a say.
func ruledOn(e *graph.Entity) bool {
	return e.Version != nil && (e.Version.Approved || e.Version.Bound() || !e.Planned())
}

// agentMayLeave refuses a move that would take work from under a version's or a
// project's rules, or ship a version by emptying it.
func agentMayLeave(c *op.Call, e *graph.Entity, from, to []*graph.Entity) error {
	if e.Version != nil {
		return c.NeedsHuman(e.ID, "only the owner may move a version to another roadmap")
	}
	for _, level := range from {
		holds := false
		if v := level.Version; v != nil && v.Stage != graph.Shipped {
			holds = level.Planned() || v.Bound() || !e.WrittenBy(c.Caller.Actor)
		} else if p := level.Project; p != nil {
			holds = p.Guardrails != "" || e.Type.IsGroup()
		}
		if holds && !slices.ContainsFunc(to, func(other *graph.Entity) bool { return other.ID == level.ID }) {
			return c.NeedsHuman(e.ID, "only the owner may move work out of %s", level.Name())
		}
	}
	return nil
}
