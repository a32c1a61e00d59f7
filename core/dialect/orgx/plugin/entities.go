package plugin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"orghub/core/bridge"
	"orghub/core/cloud/remote"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

// A row is an entity in the plugin's shape.
type row struct {
	ID        string         `json:"id"`
	Type      graph.Type     `json:"type"`
	Number    int64          `json:"number,omitzero"`
	Title     string         `json:"title"`
	Summary   string         `json:"summary,omitzero"`
	Status    string         `json:"status"`
	ParentID  string         `json:"parent_id,omitzero"`
	Priority  graph.Priority `json:"priority,omitzero"`
	DueDate   string         `json:"due_date,omitzero"`
	Domain    string         `json:"domain,omitzero"`
	Assignee  string         `json:"assignee,omitzero"`
	DependsOn []string       `json:"depends_on,omitempty"`
	URL       string         `json:"url,omitzero"`
	Answer    string         `json:"answer,omitzero"`
	Metadata  metadata       `json:"metadata,omitempty"`
	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
}

const maxSummary = 2000

func rowOf(e *graph.Entity) row {
	r := row{
		ID: e.ID, Type: e.Type, Number: e.Number, Title: e.Title, Summary: graph.Clip(e.Body, maxSummary), Status: remote.StatusOf(e), ParentID: e.ParentID,
		Priority: e.Priority, DueDate: e.DueDate, Domain: e.Domain, Assignee: e.Assignee, DependsOn: e.DependsOn, URL: e.URL, Metadata: e.Metadata,
		CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
	}
	if e.Decision != nil {
		r.Answer = graph.Clip(e.Decision.Answer, maxSummary)
	}
	return r
}

func rowsOf(entities []*graph.Entity) (rows []row) {
	for _, e := range entities {
		rows = append(rows, rowOf(e))
	}
	return rows
}

type entityType string

// Enum lists the values a tool accepts.
func (entityType) Enum() []string {
	return []string{"initiative", "workstream", "milestone", "task", "decision", "artifact", "blocker", "note", "agent", "run", "workspace", "command_center"}
}

func (t entityType) ours() graph.Type {
	if t == "command_center" {
		return graph.Workspace
	}
	return graph.Type(t)
}

// fields are what both creating and updating take. Any other argument is kept as metadata.
type fields struct {
	Summary      *string        `json:"summary,omitzero"`
	Description  *string        `json:"description,omitzero" jsonschema:"-"`
	Status       string         `json:"status,omitzero"`
	InitiativeID string         `json:"initiative_id,omitzero" ref:""`
	WorkstreamID string         `json:"workstream_id,omitzero" ref:""`
	MilestoneID  string         `json:"milestone_id,omitzero" ref:""`
	Priority     graph.Priority `json:"priority,omitzero"`
	DueDate      *string        `json:"due_date,omitzero" jsonschema:"YYYY-MM-DD"`
	Domain       *string        `json:"domain,omitzero"`
	DependsOn    *[]string      `json:"depends_on,omitzero" max:"100"`
	AgentIDs     []string       `json:"assigned_agent_ids,omitzero" max:"1"`
	AgentNames   []string       `json:"assigned_agent_names,omitzero" max:"1" jsonschema:"-"`
	Level        graph.Level    `json:"automation_level,omitzero" jsonschema:"-"`
	URL          *string        `json:"url,omitzero" jsonschema:"-"`
	Metadata     metadata       `json:"metadata,omitzero"`
	workspace
}

type workspace struct {
	WorkspaceID     string `json:"workspace_id,omitzero"`
	CommandCenterID string `json:"command_center_id,omitzero" jsonschema:"-"`
	ProjectID       string `json:"project_id,omitzero" jsonschema:"-"`
}

func (w workspace) in() op.InWorkspace {
	return op.InWorkspace{WorkspaceID: cmp.Or(w.WorkspaceID, w.CommandCenterID, w.ProjectID)}
}

// parent returns the lowest level that is named, and its argument.
func (f fields) parent() (id, argument string) {
	switch {
	case f.MilestoneID != "":
		return f.MilestoneID, "milestone_id"
	case f.WorkstreamID != "":
		return f.WorkstreamID, "workstream_id"
	}
	return f.InitiativeID, "initiative_id"
}

func (f fields) patch(s *bridge.Session, t graph.Type, extras metadata) (p work.Patch, err error) {
	p = work.Patch{
		Body: cmp.Or(f.Summary, f.Description), Status: remote.OurStatus(t, f.Status), Priority: given(f.Priority), DueDate: f.DueDate, Domain: f.Domain, URL: f.URL,
		DependsOn: f.DependsOn, Assignee: given(cmp.Or(slices.Concat(f.AgentIDs, f.AgentNames)...)), Level: given(f.Level), Metadata: metadata{},
	}
	maps.Copy(p.Metadata, extras)
	maps.Copy(p.Metadata, f.Metadata)
	for i, ref := range dialect.Value(f.DependsOn) {
		if (*p.DependsOn)[i], err = ourID(s, ref); err != nil {
			return p, err
		}
	}
	return p, nil
}

var entityWrites = scopes{op.InitiativesWrite, op.DecisionsWrite, op.MemoryWrite}

var createTool = tool(bridge.Tool{
	Name: "orgx_create_entity", AnyOf: entityWrites,
	Description: "Create an entity under the lowest level that you name. Other arguments are kept as its metadata.",
}, create)

type createArgs struct {
	Type  entityType `json:"type"`
	Title string     `json:"title"`
	fields
	Extras metadata `json:",embed"`
}

func create(s *bridge.Session, a createArgs) (reply, error) {
	p, err := a.patch(s, a.Type.ours(), a.Extras)
	if err != nil {
		return nil, err
	}
	parent, argument := a.parent()
	e, err := s.Call(work.Create, work.CreateInput{
		InWorkspace: a.in(), Type: a.Type.ours(), Title: a.Title, ParentID: parent, Body: dialect.Value(p.Body), Status: p.Status, Priority: a.Priority, URL: dialect.Value(p.URL),
		DueDate: dialect.Value(p.DueDate), Domain: dialect.Value(p.Domain), DependsOn: dialect.Value(p.DependsOn), Assignee: dialect.Value(p.Assignee), Level: a.Level, Metadata: p.Metadata,
	})
	if err != nil {
		return nil, fault.Rename(err, "parent_id", argument, "body", "summary")
	}
	// The hub chooses an agent when a run starts, from the domain.
	return reply{"message": "Created " + e.Name() + ".", "entity": rowOf(e), "auto_assignment": nil}, nil
}

var updateTool = tool(bridge.Tool{
	Name: "orgx_update_entity", AnyOf: entityWrites,
	Description: "Change an entity. Done needs proof; paused pauses it; archived or deleted archives it. Other arguments are kept as its metadata.",
}, update)

type updateArgs struct {
	Type  entityType `json:"type"`
	ID    string     `json:"id" ref:""`
	Title *string    `json:"title,omitzero"`
	fields
	Extras metadata `json:",embed"`
}

func update(s *bridge.Session, a updateArgs) (reply, error) {
	p, err := a.patch(s, a.Type.ours(), a.Extras)
	if err != nil {
		return nil, err
	}
	in := work.UpdateInput{InWorkspace: a.in(), ID: a.ID, Type: a.Type.ours(), Patch: p}
	in.Title = a.Title
	// An initiative_id alone is context that clients send with every call, not a move.
	parent, argument := a.parent()
	if parent != a.InitiativeID && parent != a.ID {
		in.ParentID = &parent
	}
	archives := a.Status == "archived" || a.Status == "deleted"
	switch {
	case archives:
		in.Status = ""
	case a.Status == "paused":
		in.Status, in.Paused = "", new(true)
	case a.Status == "active" && in.Type.IsGroup():
		in.Paused = new(false)
	}
	e, err := s.Call(work.Update, in)
	if err == nil && archives {
		e, err = s.Call(work.Archive, in.Target)
	}
	if err != nil {
		return nil, fault.Rename(err, "parent_id", argument, "body", "summary")
	}
	return reply{"message": fmt.Sprintf("Updated %s, which is %s.", e.Name(), remote.StatusOf(e)), bridge.Bare: rowOf(e)}, nil
}

var listTool = tool(bridge.Tool{
	Name: "orgx_list_entities", ReadOnly: true, AnyOf: op.ReadScopes,
	Description: "List entities of one type, newest first, with the start of each summary.",
}, listEntities)

type listArgs struct {
	Type         entityType `json:"type"`
	Status       string     `json:"status,omitzero"`
	Limit        int        `json:"limit,omitzero" max:"100" jsonschema:"20 unless given."`
	Cursor       string     `json:"cursor,omitzero"`
	InitiativeID string     `json:"initiative_id,omitzero" ref:""`
	workspace
}

func listEntities(s *bridge.Session, a listArgs) (reply, error) {
	t := a.Type.ours()
	in := work.ListInput{InWorkspace: a.in(), Type: t, Within: a.InitiativeID, Limit: cmp.Or(a.Limit, 20), Cursor: a.Cursor}
	if in.Archived = a.Status == "archived" || a.Status == "deleted"; !in.Archived && a.Status != "" && a.Status != "paused" {
		in.Statuses = remote.StatusesNamed(t, a.Status)
	}
	entities, cursor, err := list(s, in)
	if err != nil {
		return nil, fault.Rename(err, "within", "initiative_id")
	}
	if a.Status == "paused" || a.Status == "active" {
		entities = slices.DeleteFunc(entities, func(e *graph.Entity) bool { return e.Paused != (a.Status == "paused") })
	}
	message := fmt.Sprintf("Found %s.", graph.Count(len(entities), string(t)))
	if cursor != "" {
		message += fmt.Sprintf(" There are more: call again with cursor %q.", cursor)
	}
	return reply{"message": message, bridge.Bare: rowsOf(entities)}, nil
}

func list(s *bridge.Session, in work.ListInput) (entities []*graph.Entity, cursor string, err error) {
	in.Brief = true
	page, err := s.Call(work.List, in)
	if err != nil {
		return nil, "", err
	}
	entities = make([]*graph.Entity, len(page.Items))
	for i, item := range page.Items {
		if entities[i], err = item.Decode(); err != nil {
			return nil, "", err
		}
	}
	return entities, page.NextCursor, nil
}
