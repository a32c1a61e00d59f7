package routes

import (
	"cmp"
	"slices"

	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/work"
)

func (c *call) initiative(id string) (*graph.Entity, error) {
	if id == "" {
		return nil, fault.Invalid("initiative_id", "is required; live/initiatives lists them")
	}
	return c.getType("initiative_id", id, graph.Initiative)
}

const recentTodos = 20

func workGraph(c *call, a initiativeArgs) (object, error) {
	initiative, err := c.initiative(a.InitiativeID)
	if err != nil {
		return nil, err
	}
	page, err := c.entities(work.ListInput{Types: graph.WorkTypes[1:], Within: initiative.ID, Brief: true}, a.or(largestPage), nil)
	if err != nil {
		return nil, err
	}
	nodes, err := dialect.Each(append([]*graph.Entity{initiative.Brief()}, page.Items...), c.row)
	if err != nil {
		return nil, err
	}
	var edges []object
	var todos, degraded []string
	for _, e := range page.Items {
		for _, dependency := range e.DependsOn {
			edges = append(edges, object{"from": dependency, "to": e.ID, "kind": "depends_on"})
		}
		if e.Type == graph.Task && e.Status == graph.Todo && len(todos) < recentTodos {
			todos = append(todos, e.ID)
		}
	}
	if page.NextCursor != "" {
		degraded = append(degraded, "there are more nodes; pass nextCursor as cursor")
	}
	return object{"initiative": nodes[0], "nodes": nodes, "edges": edges, "recentTodos": todos, "degraded": degraded, "nextCursor": dialect.OrNull(page.NextCursor)}, nil
}

func listSlices(c *call, a initiativeArgs) (object, error) {
	page, err := c.entities(work.ListInput{Type: graph.Run, Within: a.InitiativeID, Brief: true}, a.or(shown), nil)
	if err != nil {
		return nil, err
	}
	items, err := dialect.Each(page.Items, func(run *graph.Entity) (object, error) {
		view, err := c.do(dispatch.Get, c.at(run.ID))
		if err != nil {
			return nil, err
		}
		return c.runItem(view)
	})
	return object{"items": items, "nextCursor": dialect.OrNull(page.NextCursor)}, err
}

func automated(level graph.Level) bool { return level.Rank() > graph.Manual.Rank() }

// autoStatus works out the plugin's one run for each initiative from the levels, the queue and our runs.
func autoStatus(c *call, a initiativeArgs) (object, error) {
	c.known = nil // a start or a stop has just changed them
	initiative, err := c.initiative(a.InitiativeID)
	if err != nil {
		return nil, err
	}
	active, activeErr := c.activeRuns(initiative.ID)
	lanes, _, lanesErr := c.lanes(initiative.ID)
	raised, raisedErr := c.raisedUnder(initiative)
	workspace, workspaceErr := c.get(initiative.WorkspaceID)
	if err := cmp.Or(activeErr, lanesErr, raisedErr, workspaceErr); err != nil {
		return nil, err
	}
	on := automated(cmp.Or(initiative.Level, workspace.Level)) || len(raised) > 0
	running := slices.DeleteFunc(active, func(run *graph.Entity) bool { return run.Status != graph.Running })
	state, reason := "stopped", ""
	switch {
	case on && len(running)+len(where(lanes, "queueState", "queued")) > 0:
		state = "running"
	case len(running) > 0:
		state = "stopping"
	case !on:
		reason = "stopped"
	case initiative.Counts().Open() == 0:
		reason = "completed"
	default:
		reason = "blocked"
	}
	return object{"initiativeId": initiative.ID, "run": object{"status": state, "stopReason": dialect.OrNull(reason), "activeRunIds": idsOf(running), "lanes": lanes}}, nil
}

// raisedUnder returns the open work in an initiative that has an automated level of its own.
func (c *call) raisedUnder(initiative *graph.Entity) ([]*graph.Entity, error) {
	in := work.ListInput{
		Types: graph.WorkTypes[1:], Statuses: []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked}, Within: initiative.ID, Brief: true,
	}
	page, err := c.entities(in, paging{Limit: largestPage}, func(e *graph.Entity) bool { return automated(e.Level) })
	if err == nil && page.NextCursor != "" {
		err = fault.New(fault.TooLarge, "there is too much open work to check every level in it; pause the initiative to be sure that nothing starts")
	}
	return page.Items, err
}

type autoStartArgs struct {
	startArgs
	InitiativeID  string   `json:"initiative_id"`
	WorkstreamIDs []string `json:"workstream_ids,omitzero" max:"100"`
}

func autoStart(c *call, a autoStartArgs) (object, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	if agentNamed(a.AgentID) != "" {
		return nil, fault.Invalid("agent_id", "cannot be chosen here, as each task runs as its assignee; leave it out")
	}
	initiative, err := c.initiative(a.InitiativeID)
	if err != nil {
		return nil, err
	}
	for _, id := range a.WorkstreamIDs {
		workstream, err := c.getType("workstream_ids", id, graph.Workstream)
		if err != nil {
			return nil, err
		}
		if workstream.ParentID != initiative.ID {
			return nil, fault.Invalid("workstream_ids", "names %s, which is not in that initiative; correct one of them", workstream.Name())
		}
	}
	ids := a.WorkstreamIDs
	if len(ids) == 0 {
		ids = []string{initiative.ID}
	}
	if err := c.setLevel(graph.Auto, ids...); err != nil {
		return nil, err
	}
	return autoStatus(c, initiativeArgs{InitiativeID: initiative.ID})
}

// autoStop lets the runs that are under way finish, and starts no more.
func autoStop(c *call, a initiativeArgs) (object, error) {
	initiative, err := c.initiative(a.InitiativeID)
	if err != nil {
		return nil, err
	}
	if err := c.setLevel(graph.Manual, initiative.ID); err != nil {
		return nil, err
	}
	raised, err := c.raisedUnder(initiative)
	if err != nil {
		return nil, err
	}
	// They inherit, so that a later start reaches them.
	if err := c.setLevel("", idsOf(raised)...); err != nil {
		return nil, err
	}
	return autoStatus(c, a)
}

func (c *call) setLevel(level graph.Level, ids ...string) error {
	for _, id := range ids {
		if _, err := c.do(work.Update, work.UpdateInput{Target: c.at(id), Level: &level}); err != nil {
			return err
		}
	}
	return nil
}
