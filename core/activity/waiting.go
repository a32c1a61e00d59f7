package activity

import (
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Waiting says where the owner is needed.
var Waiting = op.Op[struct{}, Backlog]{
	Name:      "workspace.waiting",
	Summary:   "Count the pending decisions of every workspace.",
	OwnerOnly: "look across workspaces",
}

// A Backlog is what waits for the owner.
type Backlog struct {
	Decisions map[string]int `json:"decisions" jsonschema:"By the id of each workspace that has any. Counting stops at 100."`
}

func waiting(_ *op.Call, v *store.View, _ struct{}) (Backlog, error) {
	backlog := Backlog{Decisions: map[string]int{}}
	for workspace, err := range v.Workspaces() {
		if err != nil {
			return backlog, err
		}
		page, err := v.List(store.Query{Workspace: workspace.ID, Types: []graph.Type{graph.Decision}, Statuses: []graph.Status{graph.Pending}, Limit: 100})
		if err != nil {
			return backlog, err
		}
		if len(page.Items) > 0 {
			backlog.Decisions[workspace.ID] = len(page.Items)
		}
	}
	return backlog, nil
}
