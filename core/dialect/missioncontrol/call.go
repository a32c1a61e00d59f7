package missioncontrol

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

type row = mc.Row

// A call is one request's way to the catalog.
type call struct {
	ctx     context.Context
	catalog *op.Catalog
	caller  op.Caller
	id      string // the one in the path

	in   op.InWorkspace // that of the record at hand
	next string         // the cursor of the page after the reply

	reachable []*graph.Entity            // the workspaces, once read
	rosters   map[string][]*graph.Entity // by workspace, once read
}

// do runs an operation as the caller.
func (c *call) do[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return c.catalog.Call(c.ctx, op.Request{Caller: c.caller}, o, in)
}

func at(e *graph.Entity) op.Target { return op.Target{WorkspaceID: e.WorkspaceID, ID: e.ID} }

func decode(page op.Page[graph.Encoded], err error) ([]*graph.Entity, error) {
	if err != nil {
		return nil, err
	}
	return dialect.Each(page.Items, graph.Encoded.Decode)
}

// under returns the newest entities of a type that hang on another, or none if the caller may not read them.
func (c *call) under(parent *graph.Entity, t graph.Type) ([]*graph.Entity, error) {
	if !c.caller.Has(op.ReadScope(t)) {
		return nil, nil
	}
	return decode(c.do(work.List, work.ListInput{WorkspaceID: parent.WorkspaceID, ParentID: parent.ID, Type: t, Limit: maxPage}))
}

// find returns the record with Mission Control's id, or the hub's, and moves the call to its workspace.
func (c *call) find(t graph.Type, id string) (*graph.Entity, error) {
	imported, err := c.locate(mc.System, id)
	if err != nil {
		return nil, err
	}
	e, err := c.do(work.Get, op.Target{ID: cmp.Or(imported, id)})
	if fault.Is(err, fault.NotFound) || err == nil && (e.Type != t || e.Archived) {
		return nil, fault.New(fault.NotFound, "there is no %s with the id %q; check the id, and that your token is for its workspace", t, graph.Clip(id, 80))
	} else if err == nil {
		c.in.WorkspaceID = e.WorkspaceID
	}
	return e, err
}

// locate returns the hub's id for another system's, from any workspace within reach.
func (c *call) locate(system, id string) (string, error) {
	workspaces, err := c.workspaces()
	for _, workspace := range workspaces {
		found, err := c.do(work.Locate, work.LocateInput{WorkspaceID: workspace.ID, System: system, ExternalID: id})
		if found.ID != "" || err != nil {
			return found.ID, err
		}
	}
	return "", err
}

// maxExamined bounds what one page of a filtered list reads in each workspace.
const maxExamined = 2000

// page returns the newest entities that pass a filter, across workspaces, and notes the next cursor.
// Ordinals run across workspaces, so one cursor serves them all.
func (c *call) page(workspaces []*graph.Entity, in work.ListInput, args row, passes func(*graph.Entity) bool) (found []*graph.Entity, err error) {
	if in.Limit, err = limitOf(args, maxPage); err != nil {
		return nil, err
	}
	var floor uint64 // some workspace has not been read below it
	for _, workspace := range workspaces {
		in.WorkspaceID, in.Cursor = workspace.ID, args.Text("cursor")
		some, stop, err := c.scan(in, passes)
		if err != nil {
			return nil, err
		}
		found, floor = append(found, some...), max(floor, stop)
	}
	found = slices.DeleteFunc(found, func(e *graph.Entity) bool { return e.Ordinal < floor })
	slices.SortFunc(found, func(a, b *graph.Entity) int { return cmp.Compare(b.Ordinal, a.Ordinal) })
	if len(found) > in.Limit {
		found, floor = found[:in.Limit], found[in.Limit-1].Ordinal
	}
	c.next = op.NewPage(found, floor).NextCursor
	return found, nil
}

// scan also returns the ordinal at which it stopped, or zero if it reached the end.
func (c *call) scan(in work.ListInput, passes func(*graph.Entity) bool) (found []*graph.Entity, stop uint64, _ error) {
	for examined := 0; ; {
		page, err := c.do(work.List, in)
		entities, err := decode(page, err)
		if err != nil {
			return nil, 0, err
		}
		examined, in.Cursor = examined+in.Limit, page.NextCursor
		found = append(found, slices.DeleteFunc(entities, func(e *graph.Entity) bool { return !passes(e) })...)
		if in.Cursor == "" || len(found) >= in.Limit || examined >= maxExamined {
			stop, err = in.Position()
			return found, stop, err
		}
	}
}

// texts refuses a named column that is neither text nor null.
func texts(args row, columns ...string) error {
	for _, column := range columns {
		if _, isText := args[column].(string); !isText && args[column] != nil {
			return fault.Invalid(column, "must be a string")
		}
	}
	return nil
}

// required refuses a named column that has no text.
func required(args row, columns ...string) error {
	for _, column := range columns {
		if strings.TrimSpace(args.Text(column)) == "" {
			return fault.Invalid(column, "is required; give it a value")
		}
	}
	return texts(args, columns...)
}

// given is a column for a patch: nil if it is absent, and empty if it is null.
func given(args row, column string) *string {
	if !args.Has(column) {
		return nil
	}
	return new(args.Text(column))
}

// nulls gives each column as null.
func nulls(columns ...string) row {
	all := row{}
	for _, column := range columns {
		all[column] = nil
	}
	return all
}

func succeeded[T any](_ T, err error) (row, error) { return row{"success": true}, err }

// each shows entities in a way that cannot fail.
func each(entities []*graph.Entity, show func(*graph.Entity) row) []row {
	rows := make([]row, len(entities))
	for i, e := range entities {
		rows[i] = show(e)
	}
	return rows
}
