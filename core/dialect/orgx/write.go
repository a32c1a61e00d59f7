package orgx

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"time"

	"orghub/core/bridge"
	"orghub/core/cloud/remote"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/memory"
	"orghub/core/op"
	"orghub/core/work"
)

var writeScopes = []op.Scope{op.InitiativesWrite, op.DecisionsWrite, op.AgentsWrite, op.MemoryWrite}

var writeTool = bridge.NewTool(bridge.Tool{
	Name: "orgx_write", AnyOf: writeScopes,
	Description: "Create or update an entity. Type note saves a memory (description is the text). Every parent is optional. An update takes id and fields.",
}, write)

// editable are the arguments that a create takes at the top and an update in fields.
type editable struct {
	Title        *string         `json:"title,omitzero"`
	Description  *string         `json:"description,omitzero"`
	Status       string          `json:"status,omitzero"`
	Priority     *graph.Priority `json:"priority,omitzero"`
	DueDate      *string         `json:"due_date,omitzero" jsonschema:"YYYY-MM-DD"`
	DependsOn    *[]string       `json:"depends_on,omitzero"`
	Labels       *[]string       `json:"labels,omitzero"`
	InitiativeID string          `json:"initiative_id,omitzero"`
	WorkstreamID string          `json:"workstream_id,omitzero"`
	MilestoneID  string          `json:"milestone_id,omitzero"`
	TaskID       string          `json:"task_id,omitzero"`

	Name         *string      `json:"name,omitzero" jsonschema:"-"`
	Summary      *string      `json:"summary,omitzero" jsonschema:"-"`
	Body         *string      `json:"body,omitzero" jsonschema:"-"`
	Content      *string      `json:"content,omitzero" jsonschema:"-"`
	ParentID     string       `json:"parent_id,omitzero" jsonschema:"-"`
	Topic        *string      `json:"topic,omitzero" jsonschema:"A note with the same topic is updated in place."`
	Importance   *int         `json:"importance,omitzero" max:"5"`
	Category     *string      `json:"category,omitzero"`
	ExpiresAt    *time.Time   `json:"expires_at,omitzero"`
	Assignee     *string      `json:"assignee,omitzero"`
	Domain       *string      `json:"domain,omitzero" jsonschema:"-"`
	NeedsSignoff *bool        `json:"needs_signoff,omitzero"`
	Level        *graph.Level `json:"automation_level,omitzero" jsonschema:"-"`
	DoneWhen     *string      `json:"done_when,omitzero" jsonschema:"Acceptance criteria."`
	TestPlan     *string      `json:"test_plan,omitzero"`
	ReviewNotes  string       `json:"review_notes,omitzero" jsonschema:"Test results, as proof."`
	Constraints  *string      `json:"constraints,omitzero" jsonschema:"-"`
	OutcomeIDs   *[]string    `json:"outcome_ids,omitzero" jsonschema:"-"`
	GoalIDs      []string     `json:"goal_ids,omitzero" jsonschema:"-"`
	Metadata     metadata     `json:"metadata,omitzero"`
}

type writeArgs struct {
	reading
	Operation string   `json:"operation,omitzero" enum:"create,update"`
	Type      typeName `json:"type"`
	editable
	Supersedes string      `json:"supersedes,omitzero" jsonschema:"The note this replaces."`
	Scope      graph.Scope `json:"scope,omitzero" enum:"global,repository" jsonschema:"repository ties a note to the one you are in."`
	ID         string      `json:"id,omitzero"`
	Fields     metadata    `json:"fields,omitzero"`
	keyed

	EntityType      string `json:"entity_type,omitzero" jsonschema:"-"`
	EntityID        string `json:"entity_id,omitzero" jsonschema:"-"`
	ArtifactType    string `json:"artifact_type,omitzero" jsonschema:"-"`
	ArtifactURL     string `json:"artifact_url,omitzero" jsonschema:"-"`
	ExternalURL     string `json:"external_url,omitzero" jsonschema:"-"`
	PreviewMarkdown string `json:"preview_markdown,omitzero" jsonschema:"-"`
	RunID           string `json:"run_id,omitzero" jsonschema:"-"`

	// What OrgX keeps for blockers, workspaces and initiatives, and we keep as metadata.
	StepID         jsontext.Value `json:"step_id,omitzero" jsonschema:"-"`
	BlockerType    jsontext.Value `json:"blocker_type,omitzero" jsonschema:"-"`
	Resolution     jsontext.Value `json:"resolution,omitzero" jsonschema:"-"`
	Tagline        jsontext.Value `json:"tagline,omitzero" jsonschema:"-"`
	Narrative      jsontext.Value `json:"narrative,omitzero" jsonschema:"-"`
	KeyMetrics     jsontext.Value `json:"key_metrics,omitzero" jsonschema:"-"`
	RoadmapURL     jsontext.Value `json:"roadmap_url,omitzero" jsonschema:"-"`
	SourceLinks    jsontext.Value `json:"source_links,omitzero" jsonschema:"-"`
	SetActive      jsontext.Value `json:"set_active,omitzero" jsonschema:"-"`
	LiveVisibility jsontext.Value `json:"live_visibility,omitzero" jsonschema:"-"`
}

func write(s *bridge.Session, a writeArgs) (reply, error) {
	operation, run := cmp.Or(a.Operation, "create"), create
	if operation == "update" {
		run = update
	} else if a.ID != "" {
		return nil, fault.Invalid("id", "is for an update; set operation to update, or leave the id out")
	}
	saved, warnings, err := run(s, a)
	if err != nil {
		return nil, err
	}
	out := reply{
		"message":   saved.Describe(),
		"operation": operation, "ok": true, "type": a.Type, "id": saved.ID, "data": brief(&saved.Entity),
		"idempotent_replay": s.Replayed, "normalization_warnings": warnings,
	}
	if saved.Candidates != nil {
		out["candidates"] = saved.Candidates
		out["message"] = saved.Describe() + " It may repeat or contradict the candidates. If it replaces one, send it again with supersedes."
	}
	return out, nil
}

// stored is the result of a write that was not of a new note.
func stored(e *graph.Entity, err error) (*memory.Remembered, error) {
	if err != nil {
		return nil, err
	}
	return &memory.Remembered{Entity: *e}, nil
}

func remember(s *bridge.Session, a writeArgs, in work.CreateInput) (*memory.Remembered, error) {
	note := memory.RememberInput{
		InWorkspace: a.in(), Title: in.Title, Body: cmp.Or(in.Body, in.Title), Labels: in.Labels, ParentID: in.ParentID, Supersedes: in.Supersedes,
		Category: dialect.Value(a.Category), Topic: dialect.Value(a.Topic), Importance: dialect.Value(a.Importance), ExpiresAt: dialect.Value(a.ExpiresAt), Metadata: in.Metadata,
	}
	if a.Scope == graph.ForRepository {
		if note.RepositoryID = s.Caller.RepositoryID; note.RepositoryID == "" {
			return nil, fault.Invalid("scope", "is repository, but your folder is in none that the owner has added; leave it out")
		}
	}
	saved, err := s.Call(memory.Remember, note)
	return &saved, err
}

func (f editable) parent() named {
	return firstGiven(named{"task_id", f.TaskID}, named{"parent_id", f.ParentID}, named{"milestone_id", f.MilestoneID},
		named{"workstream_id", f.WorkstreamID}, named{"initiative_id", f.InitiativeID})
}

// patch translates the arguments, and reports each value that it respelled.
func (f editable) patch(t graph.Type) (p work.Patch, warnings []object, err error) {
	p = work.Patch{
		Title: cmp.Or(f.Title, f.Name), Status: remote.OurStatus(t, f.Status), Priority: f.Priority, DueDate: f.DueDate, DependsOn: f.DependsOn,
		Labels: f.Labels, Assignee: f.Assignee, Domain: f.Domain, NeedsSignoff: f.NeedsSignoff, Level: f.Level, DoneWhen: f.DoneWhen,
		Topic: f.Topic, Importance: f.Importance, Kind: f.Category, ExpiresAt: f.ExpiresAt,
		TestPlan: f.TestPlan, Constraints: f.Constraints, OutcomeIDs: f.OutcomeIDs,
	}
	if cmp.Or(f.Summary, f.Description, f.Body, f.Content) != nil {
		p.Body = new(paragraphs(dialect.Value(f.Summary), dialect.Value(f.Description), dialect.Value(f.Body), dialect.Value(f.Content)))
	}
	if parent := f.parent().value; parent != "" {
		p.ParentID = &parent
	}
	if f.Status == "paused" {
		p.Status, p.Paused = "", new(true)
	}
	if shown := statusName(t, p.Status); p.Status != "" && shown != f.Status {
		warnings = append(warnings, object{"path": "status", "from": f.Status, "to": shown, "reason": "that is its name for a " + t})
	}
	if dialect.Value(f.Priority) == graph.Urgent {
		p.Priority = new(graph.High)
		warnings = append(warnings, object{"path": "priority", "from": graph.Urgent, "to": graph.High, "reason": "OrgX stores urgent as high"})
	}
	p.Metadata, err = keep(f.Metadata, object{"goal_ids": f.GoalIDs})
	return p, warnings, err
}

func create(s *bridge.Session, a writeArgs) (*memory.Remembered, []object, error) {
	t := a.Type.ours()
	if a.Fields != nil {
		return nil, nil, fault.Invalid("fields", "is for an update; give a new entity's values as arguments of their own")
	}
	if a.ReviewNotes != "" {
		return nil, nil, fault.Invalid("review_notes", "is for an update; create the task first")
	}
	p, warnings, err := a.patch(t)
	if err != nil {
		return nil, nil, err
	}
	parent := firstGiven(a.parent(), named{"entity_id", a.EntityID})
	in := work.CreateInput{
		InWorkspace: a.in(), Type: t, Title: dialect.Value(p.Title), Body: paragraphs(dialect.Value(p.Body), a.PreviewMarkdown), ParentID: parent.value, Status: p.Status,
		Priority: dialect.Value(p.Priority), DueDate: dialect.Value(p.DueDate), DependsOn: dialect.Value(p.DependsOn), Labels: dialect.Value(p.Labels), Assignee: dialect.Value(p.Assignee),
		Domain: dialect.Value(p.Domain), NeedsSignoff: dialect.Value(p.NeedsSignoff), Level: dialect.Value(p.Level), DoneWhen: dialect.Value(p.DoneWhen), Supersedes: a.Supersedes,
		Kind: a.ArtifactType, URL: cmp.Or(a.ArtifactURL, a.ExternalURL), TicketPatch: p.TicketPatch,
	}
	in.Metadata, err = keep(p.Metadata, object{
		"run_id": a.RunID, "step_id": a.StepID, "blocker_type": a.BlockerType, "resolution": a.Resolution, "tagline": a.Tagline, "narrative": a.Narrative,
		"key_metrics": a.KeyMetrics, "roadmap_url": a.RoadmapURL, "source_links": a.SourceLinks, "live_visibility": a.LiveVisibility,
	})
	if err != nil {
		return nil, nil, err
	}
	if p.Paused != nil {
		return nil, nil, fault.Invalid("status", "cannot start as paused; create it, then pause it with orgx_act")
	}

	var e *memory.Remembered
	if t == graph.Note {
		e, err = remember(s, a, in)
	} else {
		e, err = stored(s.Call(work.Create, in))
	}
	return e, warnings, fault.Rename(err, "parent_id", parent.argument, "body", "description")
}

func update(s *bridge.Session, a writeArgs) (*memory.Remembered, []object, error) {
	if err := need("an update", "id", a.ID); err != nil {
		return nil, nil, err
	}
	if a.Fields != nil {
		fields, err := readFields(a.Fields)
		if err != nil {
			return nil, nil, err
		}
		a.editable = fields
	}
	p, warnings, err := a.patch(a.Type.ours())
	if err != nil {
		return nil, nil, err
	}
	e, err := stored(s.Call(work.Update, work.UpdateInput{Target: a.target(a.ID), Patch: p, Type: a.Type.ours(), ReviewNotes: a.ReviewNotes}))
	return e, warnings, fault.Rename(err, "parent_id", a.parent().argument, "body", "description")
}

// readFields reads the fields argument of an update.
func readFields(fields metadata) (editable, error) {
	encoded, err := json.Marshal(fields)
	if err != nil {
		return editable{}, err
	}
	return op.Decode[editable](encoded)
}
