package plugin

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"time"

	"orghub/core/bridge"
	"orghub/core/cloud"
	"orghub/core/cloud/remote"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

// A snapshot is the first of what is open, as far as the caller may read it.
type snapshot struct {
	initiatives, tasks, decisions []*graph.Entity
	agents                        []dispatch.Activity
	notes                         []string // on what is left out
}

const snapshotSize = 20

func takeSnapshot(s *bridge.Session) (shot snapshot, err error) {
	open := []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked}
	for _, part := range []struct {
		into     *[]*graph.Entity
		t        graph.Type
		statuses []graph.Status
	}{{&shot.initiatives, graph.Initiative, open}, {&shot.tasks, graph.Task, open[1:]}, {&shot.decisions, graph.Decision, []graph.Status{graph.Pending}}} {
		if !s.Caller.Has(op.ReadScope(part.t)) {
			shot.notes = append(shot.notes, fmt.Sprintf("This token may not read %ss.", part.t))
			continue
		}
		var cursor string
		if *part.into, cursor, err = list(s, work.ListInput{Type: part.t, Statuses: part.statuses, Limit: snapshotSize}); err != nil {
			return shot, err
		}
		if cursor != "" {
			shot.notes = append(shot.notes, fmt.Sprintf("There are more %ss; orgx_list_entities at /orgx/mcp gives them.", part.t))
		}
	}
	if !s.Caller.Has(op.AgentsRead) {
		shot.notes = append(shot.notes, "This token may not read agents.")
		return shot, nil
	}
	page, err := s.Call(dispatch.Agents, dispatch.AgentsInput{})
	if shot.agents = page.Items[:min(len(page.Items), snapshotSize)]; len(page.Items) > snapshotSize {
		shot.notes = append(shot.notes, "There are more agents; get_agent_status at /mcp gives them.")
	}
	return shot, err
}

var statusTool = tool(bridge.Tool{
	Name: "orgx_status", ReadOnly: true, AnyOf: op.ReadScopes,
	Description: "Get the open initiatives and tasks, the pending decisions, and what each agent is doing.",
}, func(s *bridge.Session, _ struct{}) (reply, error) {
	shot, err := takeSnapshot(s)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	section := func(heading string, entities []*graph.Entity) {
		fmt.Fprintf(&text, "## %s (%d)\n", heading, len(entities))
		for _, e := range entities {
			fmt.Fprintf(&text, "- %s [%s] %s\n", graph.Clip(e.Title, 120), remote.StatusOf(e), e.ID)
		}
	}
	section("Initiatives", shot.initiatives)
	section("Open tasks", shot.tasks)
	section("Pending decisions", shot.decisions)
	fmt.Fprintf(&text, "## Agents (%d)\n", len(shot.agents))
	for _, a := range shot.agents {
		fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("- %s [%s] %s", a.Agent, a.State, graph.Clip(dialect.Value(a.Work).Title, 120))))
	}
	return reply{"message": strings.TrimSpace(text.String() + strings.Join(shot.notes, "\n"))}, nil
})

var syncTool = tool(bridge.Tool{
	Name: "orgx_sync", Remote: true, AllOf: scopes{op.InitiativesWrite},
	Description: "Keep your memory file and daily log as notes that every agent can recall, sync with OrgX if the workspace is linked, and get what is open.",
}, syncNow)

type syncArgs struct {
	Memory   string           `json:"memory,omitzero" jsonschema:"The whole text. It replaces what you sent before."`
	DailyLog string           `json:"dailyLog,omitzero"`
	Agents   []jsontext.Value `json:"agents,omitzero" jsonschema:"-"`
}

func syncNow(s *bridge.Session, a syncArgs) (reply, error) {
	said, kept := []string{}, object{}
	for argument, file := range map[string]work.FileInput{
		"memory":   {Title: "Memory of " + s.Caller.Name, Body: a.Memory, Replace: true},
		"dailyLog": {Title: fmt.Sprintf("Log of %s, %s", s.Caller.Name, time.Now().Format(time.DateOnly)), Body: a.DailyLog},
	} {
		if strings.TrimSpace(file.Body) == "" {
			continue
		}
		note, err := s.Call(work.KeepFile, file)
		if err != nil {
			return nil, fault.Rename(err, "body", argument)
		}
		kept[argument] = note.ID
	}
	if len(kept) > 0 {
		said = append(said, "The texts are kept here as notes.")
	}
	if len(a.Agents) > 0 {
		said = append(said, "The list of agents is not kept: the hub knows what each does from its claims and runs.")
	}
	out := reply{"notes": kept, "synced": false}
	switch did, err := s.Call(cloud.Sync, cloud.SyncInput{Memory: a.Memory, DailyLog: a.DailyLog}); {
	case err != nil && fault.From(err).Code == fault.Internal:
		return nil, err
	case err != nil:
		said = append(said, fmt.Sprintf("This is the local state, as it did not sync with OrgX: %v.", err))
	default:
		out["synced"], out["syncedAt"] = true, time.Now().UTC()
		said = append(said, fmt.Sprintf("Synced with OrgX: %d pulled, %d sent, %d waiting.", did.Pulled, did.Sent, did.Waiting))
	}

	shot, err := takeSnapshot(s)
	if err != nil {
		return nil, err
	}
	var agents, decisions []object
	for _, a := range shot.agents {
		status := "active"
		if a.State == "idle" {
			status = a.State
		}
		agents = append(agents, object{"id": a.AgentID, "name": a.Agent, "status": status, "currentTask": given(dialect.Value(a.Work).Title), "lastActive": given(a.LastSeen)})
	}
	for _, d := range shot.decisions {
		decisions = append(decisions, object{"id": d.ID, "title": d.Title, "urgency": cmp.Or(d.Priority, graph.Medium)})
	}
	out["initiatives"], out["activeTasks"], out["pendingDecisions"], out["agents"] = rowsOf(shot.initiatives), rowsOf(shot.tasks), decisions, agents
	out["message"] = strings.Join(append(said, shot.notes...), " ")
	return out, nil
}
