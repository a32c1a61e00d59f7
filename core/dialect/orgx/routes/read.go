package routes

import (
	"cmp"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

// paging is how a query asks for a page.
type paging struct {
	Limit  int    `json:"limit,omitzero,string" max:"500"`
	Cursor string `json:"cursor,omitzero"`
}

func (p paging) or(limit int) paging { return paging{cmp.Or(p.Limit, limit), p.Cursor} }

const (
	largestPage = 500
	maxPages    = 12 // that one request reads of a list
)

// gather reads a list until it has kept enough. If it has to read too far, the
// page is short and yet not the last.
func gather[T any](want paging, read func(op.Paging) (op.Page[T], error), position func(T) uint64, keep func(T) bool) (out op.Page[T], err error) {
	next := op.Paging{Limit: min(want.Limit+1, largestPage), Cursor: want.Cursor}
	for range maxPages {
		page, err := read(next)
		if err != nil {
			return out, err
		}
		for _, item := range page.Items {
			if keep != nil && !keep(item) {
				continue
			}
			if len(out.Items) == want.Limit {
				return op.NewPage(out.Items, position(out.Items[want.Limit-1])), nil
			}
			out.Items = append(out.Items, item)
		}
		if next = (op.Paging{Limit: largestPage, Cursor: page.NextCursor}); next.Cursor == "" {
			break
		}
	}
	out.NextCursor = next.Cursor
	return out, nil
}

// entities gathers from entity.list.
func (c *call) entities(in work.ListInput, want paging, keep func(*graph.Entity) bool) (op.Page[*graph.Entity], error) {
	return gather(want, func(p op.Paging) (decoded op.Page[*graph.Entity], err error) {
		in.InWorkspace, in.Paging = c.in, p
		page, err := c.do(work.List, in)
		for _, item := range page.Items {
			e, err := item.Decode()
			if err != nil {
				return decoded, err
			}
			decoded.Items = append(decoded.Items, e)
		}
		decoded.NextCursor = page.NextCursor
		return decoded, err
	}, func(e *graph.Entity) uint64 { return e.Ordinal }, keep)
}

// get reads an entity once for each request.
func (c *call) get(id string) (*graph.Entity, error) {
	if e := c.known[id]; e != nil {
		return e, nil
	}
	e, err := c.do(work.Get, c.at(id))
	if err != nil {
		return nil, err
	}
	if c.known == nil {
		c.known = map[string]*graph.Entity{}
	}
	c.known[id] = e
	return e, nil
}

// getType is get for an entity that the request says is of a type.
func (c *call) getType(field, id string, t graph.Type) (*graph.Entity, error) {
	e, err := c.get(id)
	if err == nil && e.Type != t {
		return nil, fault.Invalid(field, "names %s; give the id of a %s", e.Name(), t)
	}
	return e, err
}

// A lineage is the nearest entity of each type, from some entity upwards.
type lineage map[graph.Type]*graph.Entity

// lineage ends where the caller may not read.
func (c *call) lineage(id string) (lineage, error) {
	l := lineage{}
	for id != "" {
		e, err := c.get(id)
		if fault.Is(err, fault.InsufficientScope) {
			break
		} else if err != nil {
			return nil, err
		}
		l[e.Type], id = cmp.Or(l[e.Type], e), e.ParentID
	}
	return l, nil
}

func (l lineage) id(t graph.Type) string { return dialect.Value(l[t]).ID }

// into names the initiative and the workstream among an item's fields.
func (l lineage) into(item object) object {
	item["initiativeId"], item["initiativeTitle"] = dialect.OrNull(l.id(graph.Initiative)), dialect.OrNull(dialect.Value(l[graph.Initiative]).Title)
	item["workstreamId"], item["workstreamTitle"] = dialect.OrNull(l.id(graph.Workstream)), dialect.OrNull(dialect.Value(l[graph.Workstream]).Title)
	return item
}

// placed is lineage.into for the entity that an item is about.
func (c *call) placed(id string, item object) (object, error) {
	l, err := c.lineage(id)
	return l.into(item), err
}
