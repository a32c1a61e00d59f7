package work

import (
	"encoding/json/v2"
	"fmt"
	"slices"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Get returns one entity.
var Get = op.Op[op.Target, *graph.Entity]{
	Name:    "entity.get",
	Summary: "Get one entity. It needs the read scope of its type.",
}

func get(c *op.Call, v *store.View, in op.Target) (*graph.Entity, error) {
	e, err := c.Find(v, "id", in.ID)
	if err != nil {
		return nil, err
	}
	return e, c.Need(op.ReadScope(e.Type))
}

// List pages through entities.
var List = op.Op[ListInput, op.Page[graph.Encoded]]{
	Name:    "entity.list",
	Summary: "List entities, newest first. It needs the read scope of each type named; with none named it lists the types you may read.",
}

// ListInput selects entities.
type ListInput struct {
	op.InWorkspace
	op.Paging
	Type     graph.Type     `json:"type,omitzero"`
	Types    []graph.Type   `json:"types,omitzero" max:"20" jsonschema:"Any of these."`
	Status   graph.Status   `json:"status,omitzero"`
	Statuses []graph.Status `json:"statuses,omitzero" max:"20" jsonschema:"Any of these."`
	ParentID string         `json:"parent_id,omitzero"`
	Within   string         `json:"within,omitzero" jsonschema:"Only entities at any depth under this one. A page may then be short and yet not the last."`
	TopLevel bool           `json:"top_level,omitzero" jsonschema:"Only work that has no parent."`
	Archived bool           `json:"archived,omitzero" jsonschema:"Archived entities, of any status, instead of live ones."`
	Brief    bool           `json:"brief,omitzero" jsonschema:"Shorten bodies and leave out metadata."`
}

func list(c *op.Call, v *store.View, in ListInput) (none op.Page[graph.Encoded], err error) {
	q := store.Query{Types: with(in.Types, in.Type), Statuses: with(in.Statuses, in.Status), TopLevel: in.TopLevel, Archived: in.Archived, Limit: in.Size()}
	if q.Before, err = in.Position(); err != nil {
		return none, err
	}
	if q.Types, err = readable(c, q.Types); err != nil {
		return none, err
	}
	if in.ParentID != "" {
		parent, err := c.Find(v, "parent_id", in.ParentID)
		if err != nil {
			return none, err
		}
		if q.TopLevel = parent.Type == graph.Workspace; !q.TopLevel {
			q.Parent = parent.ID
		}
	}
	if slices.Equal(q.Types, []graph.Type{graph.Workspace}) {
		return listWorkspaces(c, v, q)
	}
	within, err := FindSubtree(c, v, "within", in.Within)
	if err != nil {
		return none, err
	}
	q.Workspace = c.Workspace
	page, err := within.list(v, q)
	if err != nil {
		return none, err
	}
	if in.Brief {
		if err := shorten(page.Items); err != nil {
			return none, err
		}
	}
	return op.NewPage(page.Items, page.Next), nil
}

func with[T ~string](list []T, one T) []T {
	if one == "" || slices.Contains(list, one) {
		return list
	}
	return append(slices.Clone(list), one)
}

// readable checks the types a caller named, or gives all it may read if it named none.
func readable(c *op.Call, named []graph.Type) ([]graph.Type, error) {
	for _, t := range named {
		if err := c.Need(op.ReadScope(t)); err != nil {
			return nil, err
		}
	}
	if len(named) > 0 {
		return named, nil
	}
	if all := c.Caller.Readable(); len(all) > 0 {
		return all, nil
	}
	return nil, c.Need(op.InitiativesRead)
}

func shorten(items []graph.Encoded) error {
	for i, item := range items {
		e, err := item.Decode()
		if err != nil {
			return err
		}
		if items[i], err = json.Marshal(e.Brief()); err != nil {
			return fmt.Errorf("encode %s: %w", e.Name(), err)
		}
	}
	return nil
}

// Workspaces lists the workspaces that the caller can reach.
var Workspaces = op.Op[op.Paging, op.Page[graph.Encoded]]{
	Name:    "workspace.list",
	Summary: "List the workspaces you can reach, newest first. Create one with entity.create.",
}

func workspaces(c *op.Call, v *store.View, in op.Paging) (op.Page[graph.Encoded], error) {
	before, err := in.Position()
	if err != nil {
		return op.Page[graph.Encoded]{}, err
	}
	return listWorkspaces(c, v, store.Query{Types: []graph.Type{graph.Workspace}, Before: before, Limit: in.Size()})
}

func listWorkspaces(c *op.Call, v *store.View, q store.Query) (op.Page[graph.Encoded], error) {
	if !c.IsAgent() {
		page, err := v.List(q)
		return op.NewPage(page.Items, page.Next), err
	}
	own, err := v.Get(c.Workspace)
	if err != nil {
		return op.Page[graph.Encoded]{}, err
	}
	encoded, err := json.Marshal(own)
	return op.NewPage([]graph.Encoded{encoded}, 0), err
}
