package missioncontrol

import (
	"cmp"
	"encoding/json/v2"
	"maps"
	"slices"

	"orghub/core/bridge"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
)

// Profile is the one that lists the tools.
const Profile = "mission-control"

// WithTools adds the tools, and their profile, to a dialect.
func WithTools(d bridge.Dialect) bridge.Dialect {
	d.Tools, d.Profiles = slices.Concat(d.Tools, tools), maps.Clone(d.Profiles)
	for _, t := range tools {
		d.Profiles[Profile] = append(d.Profiles[Profile], t.Name)
	}
	return d
}

type (
	taskFields struct {
		Description *string `json:"description,omitzero"`
		Priority    string  `json:"priority,omitzero" enum:"low,normal,high,urgent"`
		Agent       *string `json:"assigned_agent_id,omitzero"`
	}
	createArgs struct {
		Title string `json:"title"`
		taskFields
		Workspace string `json:"workspace_id,omitzero"`
	}
	listArgs struct {
		Status    string `json:"status,omitzero" enum:"inbox,planning,pending_dispatch,assigned,in_progress,testing,review,on_hold,done,cancelled"`
		Workspace string `json:"workspace_id,omitzero"`
		Agent     string `json:"assigned_agent_id,omitzero"`
		op.Paging
	}
	idArgs struct {
		ID string `json:"id"`
	}
	updateArgs struct {
		idArgs
		Status string `json:"status,omitzero" enum:"inbox,planning,pending_dispatch,assigned,in_progress,testing,review,on_hold,done,cancelled"`
		Title  string `json:"title,omitzero"`
		taskFields
	}
	activityArgs struct {
		TaskID  string `json:"task_id"`
		Type    string `json:"activity_type" jsonschema:"Such as updated. needs_human asks the owner, and the task waits for the answer."`
		Message string `json:"message"`
	}
	workspaceArgs struct {
		Name        string `json:"name"`
		Description string `json:"description,omitzero"`
	}
	scopeArgs struct {
		Project string `json:"project,omitzero"`
		Repo    string `json:"repo,omitzero" jsonschema:"One of the project's repositories."`
	}
	knowledgeArgs struct {
		Text string `json:"text"`
		scopeArgs
		Importance int    `json:"importance,omitzero" max:"5" jsonschema:"From 1 to 5; 5 unless given."`
		Category   string `json:"category,omitzero" enum:"fact,decision,entity,convention,other"`
	}
	recallArgs struct {
		scopeArgs
		Limit int `json:"limit,omitzero" max:"100" jsonschema:"20 unless given."`
	}
)

var (
	reads  = []op.Scope{op.InitiativesRead}
	writes = []op.Scope{op.InitiativesRead, op.InitiativesWrite}

	tools = []bridge.Tool{
		tool[createArgs](bridge.Tool{Name: "mc_create_task", Description: "Create a task. It enters the pipeline if that has a repository.", AllOf: writes},
			"Created the task.", as(createTask)),
		tool[listArgs](bridge.Tool{Name: "mc_list_tasks", Description: "List tasks, newest first.", ReadOnly: true, AllOf: reads},
			"Listed the tasks.", counted("tasks", listTasks)),
		tool[idArgs](bridge.Tool{Name: "mc_get_task", Description: "Get one task.", ReadOnly: true, AllOf: reads},
			"Found the task.", onTask(getTask)),
		tool[updateArgs](bridge.Tool{Name: "mc_update_task", Description: "Change the given fields of a task.", AllOf: writes},
			"Updated the task.", onTask(updateTask)),
		tool[idArgs](bridge.Tool{Name: "mc_delete_task", Description: "Archive a task that you created.", AllOf: writes},
			"Archived the task.", onTask(deleteTask)),
		tool[activityArgs](bridge.Tool{Name: "mc_log_activity", Description: "Say on a task what has happened.", AllOf: writes},
			"Logged the activity.", onTask(addActivity)),
		tool[struct{}](bridge.Tool{Name: "mc_list_workspaces", Description: "List the workspaces that you can reach.", ReadOnly: true, AllOf: reads},
			"Listed the workspaces.", counted("workspaces", listWorkspaces)),
		tool[workspaceArgs](bridge.Tool{Name: "mc_create_workspace", Description: "Create a workspace. Only the owner may.", AllOf: writes},
			"Created the workspace.", as(createWorkspace)),
		tool[knowledgeArgs](bridge.Tool{
			Name: "mc_add_knowledge", Description: "Save what later agents should know, for everything, a project or a repository.", AllOf: []op.Scope{op.MemoryWrite},
		}, "Saved the knowledge.", as(addKnowledge)),
		tool[recallArgs](bridge.Tool{
			Name: "mc_list_knowledge", Description: "List knowledge, the most important first.", ReadOnly: true, AllOf: []op.Scope{op.MemoryRead},
		}, "Listed the knowledge.", func(c *call, args row) (any, error) { return listKnowledge(c, row{"limit": "20"}.With(args)) }),
	}
)

// tool serves a route to MCP, whose reply becomes the result's details.
func tool[Args any](t bridge.Tool, message string, route route) bridge.Tool {
	t.Unlisted, t.OnFailure = true, failure
	return bridge.NewTool(t, func(s *bridge.Session, typed Args) (bridge.Reply, error) {
		text, err := json.Marshal(typed)
		if err != nil {
			return nil, err
		}
		args, err := op.Decode[row](text)
		if err != nil {
			return nil, err
		}
		c := &call{ctx: s.Ctx, catalog: s.Catalog(), caller: s.Caller, id: cmp.Or(args.Text("id"), args.Text("task_id"))}
		details, err := route(c, args)
		return bridge.Reply{"message": message, "details": details}, err
	})
}

func failure(e *fault.Error) bridge.Reply {
	code := map[fault.Code]string{fault.InvalidInput: "validation_failed", fault.NotFound: "not_found"}[e.Code]
	return bridge.Reply{"details": row{"error": cmp.Or(code, string(e.Code))}}
}

// counted gives a list as the tools do, with a page that suits a model's context.
func counted(name string, list func(*call, row) ([]row, error)) route {
	return func(c *call, args row) (any, error) {
		rows, err := list(c, row{"limit": "50"}.With(args))
		for _, r := range rows {
			if text, isText := r["description"].(string); isText {
				r["description"] = graph.Clip(text, 1000)
			}
		}
		details := row{"count": len(rows), name: rows}
		if c.next != "" {
			details["next_cursor"] = c.next
		}
		return details, err
	}
}
