package work

import (
	"fmt"
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// HoldFor makes the subject of a blocking decision wait while it is pending.
func (s *Service) HoldFor(_ *op.Call, tx *store.Tx, d *graph.Entity) error {
	if !d.Decision.Blocking {
		return nil
	}
	return s.setWait(tx, d.ParentID, graph.Wait{Kind: graph.OnDecision, ID: d.ID, Stuck: true}, d.Status == graph.Pending)
}

// setWait adds, updates or removes one of the things that work waits for.
func (s *Service) setWait(tx *store.Tx, workID string, wait graph.Wait, waits bool) error {
	return s.adjust(tx, workID, func(e *graph.Entity) {
		i := slices.IndexFunc(e.Waits, func(w graph.Wait) bool { return w.ID == wait.ID })
		switch {
		case waits && i < 0:
			e.Waits = append(e.Waits, wait)
		case waits:
			e.Waits[i] = wait
		case i >= 0:
			e.Waits = slices.Delete(e.Waits, i, i+1)
		}
	})
}

// waitFor returns the wait that depending on e means, and whether there is one.
// Only done clears it: work that was cancelled has not happened.
func waitFor(e *graph.Entity) (wait graph.Wait, waits bool) {
	return graph.Wait{Kind: graph.OnDependency, ID: e.ID, Stuck: e.Status != graph.Done && (e.Archived || e.Status == graph.Cancelled)}, e.Status != graph.Done
}

func (s *Service) wakeDependents(tx *store.Tx, before, e *graph.Entity) error {
	was, waited := waitFor(before)
	wait, waits := waitFor(e)
	if was == wait && waited == waits {
		return nil
	}
	dependents, err := store.Take(tx.Lookup(e.WorkspaceID, graph.DependentsOf(e.ID)), 2*graph.MaxDependents)
	if err != nil {
		return err
	}
	for _, dependent := range dependents {
		if err := s.setWait(tx, dependent.ID, wait, waits); err != nil {
			return err
		}
		if err := s.noteUnblocked(tx, dependent, e); err != nil {
			return err
		}
	}
	return nil
}

// waitForDependencies makes e's waits agree with its list of dependencies.
func waitForDependencies(v *store.View, e *graph.Entity) error {
	e.Waits = slices.DeleteFunc(e.Waits, func(w graph.Wait) bool { return w.Kind == graph.OnDependency })
	for _, id := range e.DependsOn {
		dependency, err := v.Get(id)
		if err != nil {
			return err
		}
		if wait, waits := waitFor(dependency); waits {
			e.Waits = append(e.Waits, wait)
		}
	}
	return nil
}

// findDependencies turns a caller's references into ids, each once.
func findDependencies(c *op.Call, v *store.View, had, refs []string) (ids []string, err error) {
	for _, ref := range refs {
		dependency, err := c.Find(v, "depends_on", ref)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(ids, dependency.ID):
			continue
		case slices.Contains(had, dependency.ID):
		case !dependency.Type.IsWork():
			return nil, fault.Invalid("depends_on", "names a %s; work can depend only on other work", dependency.Type)
		case v.Count(c.Workspace, graph.DependentsOf(dependency.ID)) >= graph.MaxDependents:
			return nil, fault.Invalid("depends_on", "names %s, which %d others depend on, the limit; let their workstream depend on it instead",
				dependency.Name(), graph.MaxDependents)
		}
		ids = append(ids, dependency.ID)
	}
	return ids, nil
}

// A Hold is a wait with the entity it names.
type Hold struct {
	Kind   graph.WaitKind `json:"kind"`
	Stuck  bool           `json:"stuck"`
	Entity *graph.Entity  `json:"entity"`
}

func (h Hold) String() string {
	switch {
	case h.Kind == graph.OnDecision:
		return "the owner's answer to " + h.Entity.Name()
	case h.Kind == graph.OnBlocker:
		return h.Entity.Name() + " to be lifted"
	case h.Entity.Archived:
		return h.Entity.Name() + ", which is archived, so restore it or remove the dependency"
	case h.Stuck:
		return h.Entity.Name() + ", which is cancelled, so reopen it or remove the dependency"
	default:
		return fmt.Sprintf("%s, which is %s", h.Entity.Name(), h.Entity.Status)
	}
}

func resolveWaits(v *store.View, waits []graph.Wait) ([]Hold, error) {
	holds := make([]Hold, len(waits))
	for i, w := range waits {
		e, err := v.Get(w.ID)
		if err != nil {
			return nil, err
		}
		holds[i] = Hold{w.Kind, w.Stuck, e.Brief()}
	}
	return holds, nil
}
