package work

import (
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

// maxCycleSearch bounds the work that one change of dependencies can cause.
const maxCycleSearch = 50_000

// An event is the start or the finish of a piece of work. Work starts after its
// parent starts and its dependencies finish, and finishes after its children do.
// So a cycle can run through the hierarchy, as when a task depends on its own
// workstream.
type event struct {
	id     string
	finish bool
}

// checkCycles refuses stored work that can never start or finish, naming the path.
func checkCycles(v *store.View, e *graph.Entity, field string) error {
	for _, origin := range []event{{e.ID, false}, {e.ID, true}} {
		known := map[string]*graph.Entity{e.ID: e}
		cameFrom := map[event]event{}
		for queue := []event{origin}; len(queue) > 0; queue = queue[1:] {
			later, err := eventsAfter(v, known, queue[0])
			if err != nil {
				return err
			}
			for _, next := range later {
				if _, seen := cameFrom[next]; seen {
					continue
				}
				if cameFrom[next] = queue[0]; next == origin {
					return cycleError(field, origin, cameFrom, known)
				}
				queue = append(queue, next)
			}
			if len(known) > maxCycleSearch {
				return fault.Invalid(field, "affects more than %d pieces of work, too many to check for a cycle; link smaller parts", maxCycleSearch)
			}
		}
	}
	return nil
}

// eventsAfter returns the events that wait directly for one, and adds their work to known.
func eventsAfter(v *store.View, known map[string]*graph.Entity, at event) (later []event, err error) {
	e := known[at.id]
	starting := v.Lookup(e.WorkspaceID, graph.DependentsOf(e.ID))
	switch {
	case !at.finish && e.Progress == nil:
		return []event{{e.ID, true}}, nil
	case !at.finish:
		later = append(later, event{e.ID, true})
		starting = v.All(store.Query{Workspace: e.WorkspaceID, Parent: e.ID, Types: graph.WorkTypes})
	case e.ParentID != "":
		later = append(later, event{e.ParentID, true})
		if known[e.ParentID] == nil {
			if known[e.ParentID], err = v.Get(e.ParentID); err != nil {
				return nil, err
			}
		}
	}
	for next, err := range starting {
		if err != nil {
			return nil, err
		}
		known[next.ID] = next.Brief()
		later = append(later, event{next.ID, false})
	}
	return later, nil
}

func cycleError(field string, origin event, cameFrom map[event]event, known map[string]*graph.Entity) error {
	path := []string{known[origin.id].Name()}
	for at := cameFrom[origin]; at != origin; at = cameFrom[at] {
		path = append(path, known[at.id].Name())
	}
	path = append(slices.Compact(path), path[0])
	if n := len(path); n > 2 && path[n-2] == path[0] {
		path = path[:n-1]
	}
	const shown = 12
	if len(path) > shown {
		path = slices.Concat(path[:shown-2], []string{"…"}, path[len(path)-2:])
	}
	return fault.Invalid(field, "would make a cycle: %s; remove one of those links", strings.Join(path, " waits for "))
}
