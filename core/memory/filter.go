package memory

import (
	"uuid"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

// A typeSet has one bit for each position in graph.Types.
type typeSet uint64

// A filter decides which entities one search may return.
type filter struct {
	view   *store.View
	newest uint64 // the view holds every entity up to this ordinal; the index may run ahead
	types  typeSet
	status graph.Status
	scope  graph.Scope
	pinned bool
	// repository, if not zero, leaves out what is tied to another.
	repository uint32
	now        uint32 // what has expired by then is left out; zero keeps it

	// inside says of each parent met so far whether its children are wanted.
	// It is nil when the whole workspace is.
	inside map[uuid.UUID]bool
	err    error // from reading a parent, as the index takes no error from a filter
}

func (f *filter) keepWithin(ancestor *graph.Entity) error {
	if ancestor.Type == graph.Workspace {
		return nil
	}
	id, err := uuid.Parse(ancestor.ID)
	f.inside = map[uuid.UUID]bool{{}: false, id: true}
	return err
}

// matches reports whether an entity may be a result.
func (f *filter) matches(e facts) bool {
	status := e.status()
	return (status == f.status || f.status == "" && status != graph.Superseded) && f.hasType(e) &&
		(f.scope == "" || e.scope() == f.scope) && (e.Pinned || !f.pinned) &&
		(f.repository == 0 || e.Repository == 0 || e.Repository == f.repository) &&
		(e.Expires == 0 || e.Expires > f.now) && f.isInside(e.Parent)
}

// mayMatch reports whether an entity, or its successor, may be a result.
func (f *filter) mayMatch(ordinal uint64, e facts) bool {
	if ordinal > f.newest || !f.hasType(e) {
		return false
	}
	return e.status() == graph.Superseded || f.matches(e)
}

func (f *filter) hasType(e facts) bool { return f.types&(1<<e.TypeNumber) != 0 }

func (f *filter) isInside(parent uuid.UUID) bool {
	if f.inside == nil {
		return true
	}
	inside, known := f.inside[parent]
	if !known {
		grandparent, err := f.parentOf(parent)
		if err != nil && !fault.Is(err, fault.NotFound) { // not found means newer than the view
			f.err = err
		}
		inside = f.isInside(grandparent)
		f.inside[parent] = inside
	}
	return inside
}

func (f *filter) parentOf(id uuid.UUID) (uuid.UUID, error) {
	e, err := f.view.Get(id.String())
	if err != nil {
		return uuid.UUID{}, err
	}
	facts, err := factsOf(e)
	return facts.Parent, err
}
