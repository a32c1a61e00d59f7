package missioncontrol

import (
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/settings"
	"orghub/core/store"
)

// ArchiveWorkspace is how Mission Control's API deletes one.
var ArchiveWorkspace = op.Op[op.Target, *graph.Entity]{
	Name:      "workspace.archive",
	Summary:   "Take a workspace that has no tasks, agents, routines or repositories out of the lists. entity.restore brings it back.",
	OwnerOnly: "archive a workspace", Confirm: true,
}

func archiveWorkspace(c *op.Call, tx *store.Tx, in op.Target) (*graph.Entity, error) {
	ws, err := c.FindType(tx.View, "id", in.ID, graph.Workspace)
	if err != nil {
		return nil, err
	}
	if usual, err := settings.DefaultWorkspace.Get(tx.View); err != nil {
		return nil, err
	} else if ws.ID == usual {
		return nil, fault.Invalid("id", "names the default workspace, which stays")
	}
	// Nothing that could run, or call the hub, may be left where no list shows it.
	held, err := tx.Newest(store.Query{Workspace: ws.ID, Types: []graph.Type{graph.Task, graph.Agent, graph.Routine, graph.Repository}, Limit: 1})
	if err != nil {
		return nil, err
	}
	if len(held) > 0 {
		return nil, fault.New(fault.Conflict, "%s still has %s; delete its tasks, agents, routines and repositories first", ws.Name(), held[0].Name())
	}
	ws.Archived = true
	return ws, tx.Save(ws)
}
