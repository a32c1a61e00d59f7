package work

import (
	"iter"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// maxVisits bounds how many entities a summary looks at to find those it wants.
const maxVisits = 5000

// A Subtree tells whether entities lie under one root. The nil Subtree holds everything.
type Subtree struct {
	view   *store.View
	inside map[string]bool
}

// FindSubtree returns the subtree under the entity that an input field names,
// or nil if it names nothing or a workspace.
func FindSubtree(c *op.Call, v *store.View, field, ref string) (*Subtree, error) {
	if ref == "" {
		return nil, nil
	}
	root, err := c.Find(v, field, ref)
	if err != nil || root.Type == graph.Workspace {
		return nil, err
	}
	return subtreeOf(v, root), nil
}

func subtreeOf(v *store.View, root *graph.Entity) *Subtree {
	return &Subtree{view: v, inside: map[string]bool{root.ID: true, "": false}}
}

// Holds reports whether e is the root or lies below it.
func (t *Subtree) Holds(e *graph.Entity) (bool, error) {
	if t == nil || t.inside[e.ID] {
		return true, nil
	}
	if inside, known := t.inside[e.ParentID]; known {
		return inside, nil
	}
	parent, err := t.view.Get(e.ParentID)
	if err != nil {
		return false, err
	}
	t.inside[parent.ID], err = t.Holds(parent)
	return t.inside[parent.ID], err
}

// Filter yields those of the first few thousand entities that the subtree holds.
func (t *Subtree) Filter(entities iter.Seq2[*graph.Entity, error]) iter.Seq2[*graph.Entity, error] {
	return func(yield func(*graph.Entity, error) bool) {
		visits := 0
		for e, err := range entities {
			inside := false
			if err == nil {
				inside, err = t.Holds(e)
			}
			if (inside || err != nil) && !yield(e, err) {
				return
			}
			if visits++; visits == maxVisits || err != nil {
				return
			}
		}
	}
}

// briefs collects the first limit entities with short bodies.
func briefs(entities iter.Seq2[*graph.Entity, error], limit int) ([]*graph.Entity, error) {
	taken, err := store.Take(entities, limit)
	for i, e := range taken {
		taken[i] = e.Brief()
	}
	return taken, err
}

// list is View.List for the entities that the subtree holds.
func (t *Subtree) list(v *store.View, q store.Query) (kept store.Page, err error) {
	if t == nil {
		return v.List(q)
	}
	size := q.Limit
	q.Limit = maxVisits
	page, err := v.List(q)
	if err != nil {
		return kept, err
	}
	for i, item := range page.Items {
		e, err := item.Decode()
		if err != nil {
			return kept, err
		}
		if inside, err := t.Holds(e); err != nil {
			return kept, err
		} else if inside {
			kept.Items = append(kept.Items, item)
		}
		if len(kept.Items) == size && i+1 < len(page.Items) {
			kept.Next = e.Ordinal
			return kept, nil
		}
	}
	kept.Next = page.Next
	return kept, nil
}
