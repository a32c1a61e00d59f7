package op

import (
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

// Place puts an entity in the call's workspace, under the parent that ref
// names, and returns that parent. Naming nothing, or the workspace itself,
// puts it at the top.
func (c *Call) Place(v *store.View, e *graph.Entity, ref string) (parent *graph.Entity, err error) {
	if ref != "" {
		if parent, err = c.Find(v, "parent_id", ref); err != nil {
			return nil, err
		}
	}
	e.WorkspaceID, e.ParentID = c.Workspace, ""
	if parent == nil || parent.Type == graph.Workspace {
		return nil, nil
	}
	if parent.Archived {
		return nil, fault.Invalid("parent_id", "names %s, which is archived; restore it first", parent.Name())
	}
	if !parent.Type.MayHold(e.Type) {
		return nil, fault.Invalid("parent_id", "names a %s, which cannot hold a %s; the order is initiative > workstream > milestone > task > subtask",
			parent.Type, e.Type)
	}
	above, err := v.Ancestors(parent)
	if err != nil {
		return nil, err
	}
	var path strings.Builder
	path.WriteString(e.Ref())
	for _, ancestor := range append([]*graph.Entity{parent}, above...) {
		if path.WriteString(" under " + ancestor.Ref()); ancestor.ID == e.ID {
			return nil, fault.Invalid("parent_id", "would make a cycle: %s; choose a parent outside it", path.String())
		}
	}
	if len(above)+1 >= graph.MaxDepth {
		return nil, fault.Invalid("parent_id", "is already %d levels deep, which is the limit; choose a parent higher up", graph.MaxDepth)
	}
	e.ParentID = parent.ID
	return parent, nil
}
