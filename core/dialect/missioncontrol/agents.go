package missioncontrol

import (
	"cmp"
	"slices"
	"strings"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/team"
	"orghub/core/team/audit"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

var (
	agentStatuses = []string{"standby", "working", "offline"}
	// keptOfAgents have no place in a member of the team.
	keptOfAgents = []string{"status", "is_master", "soul_md", "user_md", "agents_md", "source"}
)

func onAgent(do func(*call, *graph.Entity, row) (row, error)) route {
	return func(c *call, args row) (any, error) {
		agent, err := c.find(graph.Agent, c.id)
		if err != nil {
			return nil, err
		}
		return do(c, agent, args)
	}
}

// member returns the agent of a workspace that has a name, or nil if the caller sees none.
func (c *call) member(workspace, name string) (_ *graph.Entity, err error) {
	if name == "" || !c.caller.Has(op.AgentsRead) {
		return nil, nil
	}
	roster, read := c.rosters[workspace]
	if !read {
		if roster, err = decode(c.do(work.List, work.ListInput{WorkspaceID: workspace, Type: graph.Agent, Limit: maxPage})); c.rosters == nil {
			c.rosters = map[string][]*graph.Entity{}
		}
		c.rosters[workspace] = roster
	}
	if i := slices.IndexFunc(roster, func(e *graph.Entity) bool { return strings.EqualFold(e.Title, name) }); i >= 0 {
		return roster[i], nil
	}
	return nil, err
}

// agentID gives the id of the agent with a name or, if the workspace has none, the one that a column kept.
func (c *call) agentID(e *graph.Entity, name, column string) (any, error) {
	agent, err := c.member(e.WorkspaceID, name)
	switch {
	case agent != nil:
		return mc.ID(agent), nil
	case name == "":
		return nil, err
	}
	return mc.Kept(e)[column], err
}

// authorID is agentID for who wrote an entity.
func (c *call) authorID(e *graph.Entity, column string) (any, error) {
	return c.agentID(e, e.Author, column)
}

// nameOf returns the name of the agent with an id, and leaves the call where it is.
func (c *call) nameOf(id string) (string, error) {
	if id == "" {
		return "", nil
	}
	elsewhere := *c
	agent, err := elsewhere.find(graph.Agent, id)
	if err != nil {
		return "", err
	}
	return agent.Title, nil
}

func (c *call) showAgent(s team.Standing) row {
	e, p := s.Entity, s.Entity.Profile()
	shown := mc.Show(e, nulls(keptOfAgents...).With(row{"status": "standby", "is_master": 0, "source": "local"}), row{
		"name": e.DisplayName(), "role": p.JobTitle, "description": dialect.OrNull(e.Body), "avatar_emoji": cmp.Or(p.Emoji, "🤖"),
		"model": dialect.OrNull(p.Model), "workspace_id": c.workspaceID(e.WorkspaceID),
	})
	if s.Active > 0 {
		shown["status"] = "working"
	} else if slices.Contains(agentStatuses, s.Activity) {
		shown["status"] = s.Activity
	}
	return shown
}

func listAgents(c *call, args row) (rows []row, _ error) {
	workspaces, err := c.selected(args)
	if err != nil {
		return nil, err
	}
	for _, workspace := range workspaces {
		org, err := c.do(team.List, op.InWorkspace{WorkspaceID: workspace.ID})
		if err != nil {
			return nil, err
		}
		for _, s := range org.Members {
			if shown := c.showAgent(s); !s.Entity.Profile().Human && (args.Text("status") == "" || args["status"] == shown["status"]) {
				rows = append(rows, shown)
			}
		}
	}
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(strings.Compare(b.Text("is_master"), a.Text("is_master")), byName(a, b))
	})
	return rows[:min(len(rows), team.MaxMembers)], nil
}

func getAgent(c *call, agent *graph.Entity, _ row) (row, error) {
	org, err := c.do(team.List, c.in)
	for _, s := range org.Members {
		if s.Entity.ID == agent.ID {
			return c.showAgent(s), nil
		}
	}
	return c.showAgent(team.Standing{Entity: agent}), err
}

func createAgent(c *call, args row) (row, error) {
	if err := cmp.Or(required(args, "name", "role"), c.enter(args.Text("workspace_id"))); err != nil {
		return nil, err
	}
	agent := &graph.Entity{Title: mc.Handle(args.Text("name"))}
	if same, err := c.member(c.in.WorkspaceID, agent.Title); err != nil {
		return nil, err
	} else if same != nil {
		return nil, fault.New(fault.Conflict, "there is already an agent named %q, with the id %s; choose another name", same.Title, mc.ID(same))
	}
	return updateAgent(c, agent, args)
}

func updateAgent(c *call, agent *graph.Entity, args row) (_ row, err error) {
	if err := texts(args, "name", "role", "description", "avatar_emoji", "model", "status", "soul_md", "user_md", "agents_md"); err != nil {
		return nil, err
	}
	status := args.Text("status")
	if status != "" && !slices.Contains(agentStatuses, status) {
		return nil, fault.Invalid("status", "must be one of %s", strings.Join(agentStatuses, ", "))
	}
	if len(args) == 1 && status != "" {
		err = c.setAgentStatus(agent, status)
	} else {
		agent, err = c.saveAgent(agent, args)
	}
	if err != nil {
		return nil, err
	}
	if agent, err = c.do(work.Get, at(agent)); err != nil {
		return nil, err
	}
	return getAgent(c, agent, nil)
}

func (c *call) isCaller(agent *graph.Entity) bool {
	return c.caller.Kind == graph.ByAgent && strings.EqualFold(agent.Title, c.caller.Name)
}

// setAgentStatus is an activity if the agent says it of itself, and else the owner's to save.
func (c *call) setAgentStatus(agent *graph.Entity, status string) (err error) {
	if c.isCaller(agent) {
		_, err = c.do(team.SetActivity, team.ActivityInput{Status: status})
	} else {
		_, err = c.saveAgent(agent, row{"status": status})
	}
	return err
}

func (c *call) saveAgent(agent *graph.Entity, args row) (*graph.Entity, error) {
	in := team.MemberInput{
		InWorkspace: c.in, Revision: agent.Revision, Name: agent.Title, Description: agent.Body, Domain: agent.Domain, Runtime: agent.Runtime, Profile: agent.Profile().Profile,
	}
	for column, field := range map[string]*string{"name": &in.DisplayName, "role": &in.JobTitle, "description": &in.Description, "avatar_emoji": &in.Emoji, "model": &in.Model} {
		*field = *cmp.Or(given(args, column), field)
	}
	saved, err := c.do(team.SaveMember, in)
	if err == nil && args.Has("status") {
		_, err = c.do(team.SetActivity, team.ActivityInput{InWorkspace: c.in, Agent: saved.Title})
	}
	if err != nil {
		return nil, fault.Rename(err, "job_title", "role", "emoji", "avatar_emoji")
	}
	kept := mc.Kept(saved).With(args.Only(keptOfAgents...))
	if master, isBool := kept["is_master"].(bool); isBool {
		kept["is_master"] = map[bool]int{true: 1}[master]
	}
	return c.do(work.Update, work.UpdateInput{Target: at(saved), Metadata: kept.Metadata()})
}

func deleteAgent(c *call, agent *graph.Entity, _ row) (row, error) {
	return succeeded(c.do(audit.Offboard, audit.OffboardInput{InWorkspace: c.in, Name: agent.Title}))
}
