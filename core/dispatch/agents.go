package dispatch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// Agents says who is doing what.
var Agents = op.Op[AgentsInput, op.Page[Activity]]{
	Name:    "agent.status",
	Summary: "List each claimed task and queued run with its agent, then the idle agents.",
	Needs:   []op.Scope{op.AgentsRead},
}

// AgentsInput narrows the list.
type AgentsInput struct {
	op.InWorkspace
	Within string `json:"within,omitzero" jsonschema:"Only work under this entity."`
}

// An Activity is one thing that an agent is doing, or that it is doing nothing.
type Activity struct {
	Agent    string        `json:"agent" jsonschema:"Empty for a run that names nobody."`
	AgentID  string        `json:"agent_id,omitzero"`
	State    string        `json:"state" enum:"running,stalled,blocked,queued,idle"`
	Work     *graph.Entity `json:"work,omitzero" jsonschema:"The task it holds, or the run that waits."`
	LastSeen time.Time     `json:"last_seen,omitzero"`
}

const (
	stalledAfter = 2 * time.Minute
	maxListed    = 200 // of each of tasks, runs and agents
)

func (s *Service) agents(c *op.Call, v *store.View, in AgentsInput) (page op.Page[Activity], err error) {
	within, err := work.FindSubtree(c, v, "within", in.Within)
	if err != nil {
		return page, err
	}
	tasks, err := store.Take(within.Filter(v.Lookup(c.Workspace, graph.Leased)), maxListed)
	if err != nil {
		return page, err
	}
	runs, err := store.Take(within.Filter(v.All(runsQuery(c.Workspace, "", maxListed, graph.Queued))), maxListed)
	if err != nil {
		return page, err
	}
	roster, err := v.Newest(store.Query{Workspace: c.Workspace, Types: []graph.Type{graph.Agent}, Limit: maxListed})
	if err != nil {
		return page, err
	}

	add := func(agent, state string, work *graph.Entity) {
		a := Activity{Agent: agent, State: state, Work: work, LastSeen: s.Door.LastSeen(c.Workspace, agent)}
		if i := slices.IndexFunc(roster, func(e *graph.Entity) bool { return strings.EqualFold(e.Title, agent) }); i >= 0 {
			a.AgentID = roster[i].ID
		}
		if state == "running" && work.Lease.RunID != "" {
			a.LastSeen = s.lastOutput(work.Lease.RunID)
		}
		if state == "running" && v.Now().Sub(cmp.Or(a.LastSeen, work.UpdatedAt)) > stalledAfter {
			a.State = "stalled"
		}
		page.Items = append(page.Items, a)
	}
	for _, task := range tasks {
		switch holder := work.Holder(v.Now(), task); {
		case holder == "" || holder == graph.TheOwner.Name:
		case task.Status == graph.Blocked:
			add(holder, "blocked", task.Brief())
		default:
			add(holder, "running", task.Brief())
		}
	}
	for _, run := range runs {
		add(run.Assignee, "queued", run.Brief())
	}
	for _, agent := range roster {
		if !slices.ContainsFunc(page.Items, func(a Activity) bool { return a.AgentID == agent.ID }) {
			add(agent.Title, "idle", nil)
		}
	}
	return page, nil
}
