package routes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"orghub/core/cloud"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

// shown is how many of each thing a snapshot holds.
const shown = 100

// A scene is what a snapshot is drawn from.
type scene struct {
	changes   []*graph.Change
	runs      []dispatch.RunView
	decisions op.Page[*graph.Entity]
	handoffs  []*graph.Entity
	agents    []dispatch.Activity
}

func (c *call) scene() (s scene, err error) {
	changes, err := c.changes(activityArgs{Limit: shown})
	if err != nil {
		return s, err
	}
	s.changes = changes.Items
	// A long queue must not push the runs that are under way off the page.
	for _, statuses := range [][]graph.Status{{graph.Running}, nil} {
		page, err := c.do(dispatch.List, dispatch.ListInput{InWorkspace: c.in, Limit: shown, Statuses: statuses})
		if err != nil {
			return s, err
		}
		for _, view := range page.Items {
			if !slices.ContainsFunc(s.runs, func(v dispatch.RunView) bool { return v.Run.ID == view.Run.ID }) {
				s.runs = append(s.runs, view)
			}
		}
	}
	if s.decisions, err = c.entities(work.ListInput{Type: graph.Decision, Status: graph.Pending, Brief: true}, paging{Limit: shown}, nil); err != nil {
		return s, err
	}
	comments, err := c.entities(work.ListInput{Type: graph.Comment, Brief: true}, paging{Limit: shown}, nil)
	if err != nil {
		return s, err
	}
	s.handoffs = slices.DeleteFunc(comments.Items, func(e *graph.Entity) bool { return e.Kind != dispatch.KindHandoff })
	agents, err := c.do(dispatch.Agents, dispatch.AgentsInput{InWorkspace: c.in})
	s.agents = agents.Items
	return s, err
}

func (c *call) draw(s scene) (object, error) {
	activity, activityErr := dialect.Each(s.changes, c.activityItem)
	runs, runsErr := dialect.Each(s.runs, c.runItem)
	decisions, decisionsErr := dialect.Each(s.decisions.Items, c.row)
	agents, agentsErr := dialect.Each(s.agents, c.agentItem)
	handoffs, handoffsErr := dialect.Each(s.handoffs, func(e *graph.Entity) (object, error) {
		return c.placed(e.ParentID, object{"id": e.ID, "title": e.Title, "summary": e.Body, "taskId": e.ParentID, "createdAt": e.CreatedAt})
	})
	if err := cmp.Or(activityErr, runsErr, decisionsErr, agentsErr, handoffsErr); err != nil {
		return nil, err
	}
	degraded := []string{}
	if s.decisions.NextCursor != "" {
		degraded = append(degraded, fmt.Sprintf("only the newest %d pending decisions are here; entities?type=decision&status=pending pages through all", shown))
	}
	var outbox any
	link, err := c.do(cloud.Status, struct{}{})
	if err == nil {
		outbox, err = c.outbox(link)
	} else if fault.Is(err, fault.NeedsHuman) {
		degraded, err = append(degraded, "only the owner is shown the outbox"), nil
	}
	return object{
		"sessions": sessionTree(runs), "sliceRuns": runs, "activity": activity, "handoffs": handoffs, "decisions": decisions, "agents": agents,
		"runtimeInstances": where(agents, "status", "running", "stalled", "blocked"), "outbox": outbox, "generatedAt": c.Now(), "degraded": degraded,
	}, err
}

// where returns the items in which a field has one of the values.
func where(items []object, field string, wanted ...string) []object {
	return slices.DeleteFunc(slices.Clone(items), func(item object) bool { return !slices.Contains(wanted, fmt.Sprint(item[field])) })
}

func sessionTree(runs []object) object {
	edges, groups := []object{}, []object{}
	for _, run := range runs {
		if parent := run["parentId"]; parent != nil {
			edges = append(edges, object{"parentId": parent, "childId": run["id"]})
		}
		if id := run["initiativeId"]; id != nil && !slices.ContainsFunc(groups, func(group object) bool { return group["id"] == id }) {
			groups = append(groups, object{"id": id, "label": run["initiativeTitle"], "status": run["status"]})
		}
	}
	return object{"nodes": runs, "edges": edges, "groups": groups}
}

// sliceState is the plugin's word for a run's status.
func sliceState(status graph.Status) string {
	if status == graph.Cancelled || status == graph.Interrupted || status == graph.RolledBack {
		return "archived"
	}
	return string(status)
}

// runItem is a run, as both a session and a slice.
func (c *call) runItem(view dispatch.RunView) (object, error) {
	run, job := view.Run, view.Run.Run
	item, err := c.placed(run.ParentID, object{
		"id": run.ID, "runId": run.ID, "parentId": dialect.OrNull(job.Follows), "taskId": run.ParentID, "title": run.Title, "status": sliceState(run.Status),
		"agentId": dialect.OrNull(run.Assignee), "agentName": dialect.OrNull(run.Assignee), "runtime": dialect.OrNull(job.Runtime), "summary": dialect.OrNull(graph.Clip(job.Result, 280)),
		"startedAt": dialect.OrNull(job.StartedAt), "endedAt": dialect.OrNull(job.EndedAt), "updatedAt": run.UpdatedAt, "lastEventAt": cmp.Or(view.LastOutput, run.UpdatedAt),
		"blockers": slices.DeleteFunc([]string{view.Waiting}, func(why string) bool { return why == "" }),
		"tokens":   job.Usage.Tokens(), "costUsd": job.Usage.CostUSD,
	})
	item["groupId"] = item["initiativeId"]
	return item, err
}

func (c *call) agentItem(a dispatch.Activity) (object, error) {
	work := dialect.Value(a.Work)
	return c.placed(work.ID, object{
		"id": dialect.OrNull(a.Agent), "name": dialect.OrNull(a.Agent), "status": a.State, "currentTask": dialect.OrNull(work.Title), "runId": dialect.OrNull(dialect.Value(work.Lease).RunID),
	})
}

func snapshot(c *call) (object, error) {
	s, err := c.scene()
	if err != nil {
		return nil, err
	}
	return c.draw(s)
}

func snapshotV2(c *call) (object, error) {
	reply, err := snapshot(c)
	if err != nil {
		return nil, err
	}
	needs, err := c.triageItems(largestPage)
	if err != nil {
		return nil, err
	}
	lanes, more, err := c.lanes("")
	if err != nil {
		return nil, err
	}
	today, err := c.completedToday()
	if err != nil {
		return nil, err
	}
	running, failed := where(reply["sliceRuns"].([]object), "status", "running"), where(needs.open, "kind", failureDiagnostic)
	input := where(needs.open, "kind", decisionRequired, blockedIntervention, reviewRequired)
	reply["runningWorkSlices"], reply["needsInput"], reply["failedActionable"], reply["completedToday"] = len(running), len(input), len(failed), today
	reply["inProgress"], reply["needsInputItems"], reply["failedItems"], reply["nextUpByInitiative"] = running, input, failed, byInitiative(lanes)
	reply["timelineNarrative"] = slices.DeleteFunc(slices.Clone(reply["activity"].([]object)), func(item object) bool { return item["type"] == "delegation" })

	degraded, state := reply["degraded"].([]string), "healthy"
	if needs.more || more {
		degraded = append(degraded, fmt.Sprintf("Next Up and what needs input each count only their first %d", largestPage))
	}
	if len(degraded) > 0 {
		state = "degraded"
	}
	reply["degraded"], reply["dataHealth"] = degraded, object{"status": state, "reasons": degraded}
	return reply, nil
}

// completedToday counts, among the newest completed runs, those that ended since local midnight.
func (c *call) completedToday() (n int, err error) {
	year, month, day := c.Now().Local().Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.Local)
	runs, err := c.entities(work.ListInput{Type: graph.Run, Status: graph.Completed, Brief: true}, paging{Limit: largestPage}, nil)
	for _, run := range runs.Items {
		if !run.Run.EndedAt.Before(midnight) {
			n++
		}
	}
	return n, err
}

func byInitiative(lanes []object) (groups []object) {
	for _, lane := range lanes {
		id := lane["initiativeId"]
		if !slices.ContainsFunc(groups, func(group object) bool { return group["initiativeId"] == id }) {
			groups = append(groups, object{"initiativeId": id, "initiativeTitle": lane["initiativeTitle"], "items": where(lanes, "initiativeId", fmt.Sprint(id))})
		}
	}
	return groups
}

type agentsArgs struct {
	open
	Initiative  string `json:"initiative,omitzero"`
	IncludeIdle string `json:"include_idle,omitzero" enum:"true,false,1,0"`
}

func liveAgents(c *call, a agentsArgs) (object, error) {
	page, err := c.do(dispatch.Agents, dispatch.AgentsInput{InWorkspace: c.in, Within: a.Initiative})
	if err != nil {
		return nil, err
	}
	summary := map[string]int{}
	for _, agent := range page.Items {
		summary[agent.State]++
	}
	if a.IncludeIdle == "false" || a.IncludeIdle == "0" {
		page.Items = slices.DeleteFunc(page.Items, func(agent dispatch.Activity) bool { return agent.Work == nil })
	}
	agents, err := dialect.Each(page.Items, c.agentItem)
	return object{"agents": agents, "summary": summary}, err
}

func liveInitiatives(c *call, a listArgs) (object, error) {
	a.Type, a.paging = string(graph.Initiative), a.or(shown)
	reply, err := listEntities(c, a)
	return object{"initiatives": reply["data"], "pagination": reply["pagination"]}, err
}
