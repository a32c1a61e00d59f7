package plugin

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"
	"uuid"

	"orghub/core/bridge"
	"orghub/core/cloud/remote"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

var changesetTool = tool(bridge.Tool{
	Name: "orgx_apply_changeset", AnyOf: scopes{op.InitiativesWrite, op.DecisionsWrite},
	Description: "Make up to 25 changes in order, all or none. Sent again with the same idempotency_key, it changes nothing.",
}, applyChangeset)

type changesetArgs struct {
	runContext
	Operations []operation `json:"operations" max:"25"`
	Key        string      `json:"idempotency_key,omitzero"`
}

type operation struct {
	Op           string         `json:"op" enum:"task.create,task.update,milestone.update,decision.create"`
	TaskID       string         `json:"task_id,omitzero" ref:""`
	MilestoneID  string         `json:"milestone_id,omitzero" ref:""`
	WorkstreamID string         `json:"workstream_id,omitzero" ref:""`
	Title        *string        `json:"title,omitzero"`
	Description  *string        `json:"description,omitzero"`
	Status       string         `json:"status,omitzero"`
	Priority     graph.Priority `json:"priority,omitzero"`
	DueDate      *string        `json:"due_date,omitzero"`

	Summary   string         `json:"summary,omitzero"`
	Urgency   graph.Priority `json:"urgency,omitzero"`
	Blocking  *bool          `json:"blocking,omitzero"`
	Options   []option       `json:"options,omitzero" max:"10"`
	DedupeKey string         `json:"dedupe_key,omitzero"`
	Metadata  metadata       `json:"metadata,omitzero" jsonschema:"-"`
	Extras    metadata       `json:",embed"`
}

// An option is a label, with any description on the lines after it.
type option string

// UnmarshalJSON also takes an object, which the schema leaves out as some clients refuse a choice of types.
func (o *option) UnmarshalJSON(data []byte) error {
	var given struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	}
	if json.Unmarshal(data, &given.Label) != nil && json.Unmarshal(data, &given) != nil {
		return fault.Invalid("options", "must each be a string, or an object with a label")
	}
	*o = option(graph.OneLine(given.Label) + "\n" + given.Description)
	return nil
}

const maxKey = 120

func applyChangeset(s *bridge.Session, a changesetArgs) (reply, error) {
	if err := graph.CheckLine("idempotency_key", a.Key, maxKey); err != nil {
		return nil, err
	}
	subject, err := a.subject(s)
	if err != nil {
		return nil, err
	}
	var in work.ChangesetInput
	for i, o := range a.Operations {
		step, err := o.step(a.InitiativeID, subject)
		if err != nil {
			return nil, fault.Invalid(fmt.Sprintf("operations.%d:", i), "%v", err)
		}
		in.Operations = append(in.Operations, step)
	}
	s.Key = cmp.Or(a.Key, uuid.NewV4().String())
	page, err := s.Call(work.ApplyChangeset, in)
	if err != nil {
		return nil, err
	}
	var results []object
	for i, e := range page.Items {
		results = append(results, object{"op": a.Operations[i].Op, "id": e.ID, "title": e.Title, "status": remote.StatusOf(e)})
	}
	verb := "applied"
	if s.Replayed {
		verb = "replayed"
	}
	return reply{
		"message": fmt.Sprintf("Changeset %s: %s.", verb, graph.Count(len(results), "op")),
		"ok":      true, "replayed": s.Replayed, "applied_count": len(results), "idempotency_key": s.Key, "results": results,
	}, nil
}

func (o operation) step(initiative, subject string) (step work.Step, err error) {
	if o.Op != "decision.create" && len(o.Extras) > 0 {
		return step, fmt.Errorf("%s takes no %s; its fields are title, description, status, priority and due_date", o.Op, slices.Min(slices.Collect(maps.Keys(o.Extras))))
	}
	if strings.HasSuffix(o.Op, ".create") && strings.TrimSpace(dialect.Value(o.Title)) == "" {
		return step, fmt.Errorf("%s needs a title", o.Op)
	}
	switch o.Op {
	case "decision.create":
		step.Ask = o.question(cmp.Or(o.TaskID, o.WorkstreamID, subject))
	case "task.create":
		step.Create = &work.CreateInput{
			Type: graph.Task, ParentID: cmp.Or(o.MilestoneID, o.WorkstreamID, initiative), Title: *o.Title, Body: dialect.Value(o.Description),
			Status: remote.OurStatus(graph.Task, o.Status), Priority: o.Priority, DueDate: dialect.Value(o.DueDate), Metadata: o.Metadata,
		}
	case "task.update":
		step.Update, err = o.update(graph.Task, o.TaskID)
	default:
		step.Update, err = o.update(graph.Milestone, o.MilestoneID)
	}
	return step, err
}

func (o operation) update(t graph.Type, id string) (*work.UpdateInput, error) {
	switch {
	case id == "":
		return nil, fmt.Errorf("%s needs %s_id", o.Op, t)
	case cmp.Or(o.Title, o.Description, o.DueDate) == nil && o.Status == "" && o.Priority == "":
		return nil, fmt.Errorf("%s changes nothing; give a status, title, description, priority or due_date", o.Op)
	}
	return &work.UpdateInput{
		ID: id, Type: t, Title: o.Title, Body: o.Description, Status: remote.OurStatus(t, o.Status), Priority: given(o.Priority), DueDate: o.DueDate, Metadata: o.Metadata,
	}, nil
}

func (o operation) question(parent string) *work.AskStep {
	ask := &work.AskStep{
		Title: *o.Title, Body: paragraphs(o.Summary, dialect.Value(o.Description)), ParentID: parent, Urgency: o.Urgency, Blocking: o.Blocking, DedupeKey: o.DedupeKey, Metadata: metadata{},
	}
	maps.Copy(ask.Metadata, o.Extras)
	maps.Copy(ask.Metadata, o.Metadata)
	for _, given := range o.Options {
		label, description, _ := strings.Cut(string(given), "\n")
		if ask.Options = append(ask.Options, label); description != "" {
			ask.Body = paragraphs(ask.Body, label+": "+description)
		}
	}
	return ask
}
