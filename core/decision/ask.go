package decision

import (
	"cmp"
	"strconv"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Ask puts a question in the owner's inbox.
var Ask = op.Op[AskInput, *graph.Entity]{
	Name:    "decision.ask",
	Summary: "Ask the owner a question. A task it is about waits for the answer.",
	Needs:   []op.Scope{op.DecisionsWrite},
}

// AskInput is a question.
type AskInput struct {
	op.InWorkspace
	Title      string         `json:"title" jsonschema:"The question."`
	Body       string         `json:"body,omitzero" jsonschema:"What the owner needs to know to answer."`
	ParentID   string         `json:"parent_id,omitzero" jsonschema:"What the question is about."`
	Options    []string       `json:"options,omitzero" max:"10" jsonschema:"Answers to choose from. Their ids are 1, 2 and so on."`
	Urgency    graph.Priority `json:"urgency,omitzero"`
	Blocking   *bool          `json:"blocking,omitzero" jsonschema:"Whether the parent waits; true for a task unless given."`
	Supersedes string         `json:"supersedes,omitzero" jsonschema:"A decision that this one replaces if approved."`
}

func (s *Service) ask(c *op.Call, tx *store.Tx, in AskInput) (*graph.Entity, error) {
	d := &graph.Entity{Type: graph.Decision, Title: in.Title, Body: in.Body, Priority: in.Urgency, Supersedes: in.Supersedes, Decision: &graph.Question{}}
	for _, label := range in.Options {
		if strings.TrimSpace(label) == "" {
			return nil, fault.Invalid("options", "holds an empty option; give each one a label")
		}
		d.Decision.Options = AddOption(d.Decision.Options, label)
	}
	parent, err := c.Place(tx.View, d, in.ParentID)
	if err != nil {
		return nil, err
	}
	d.Decision.Blocking = BlocksByDefault(parent)
	if in.Blocking != nil {
		d.Decision.Blocking = *in.Blocking && parent != nil && parent.Type.IsWork()
	}
	return d, s.Add(c, tx, d)
}

// AddOption appends an option, numbering them from 1.
func AddOption(options []graph.Option, label string) []graph.Option {
	return append(options, graph.Option{ID: strconv.Itoa(len(options) + 1), Label: label})
}

// BlocksByDefault reports whether a question about parent makes it wait when
// the asker does not say.
func BlocksByDefault(parent *graph.Entity) bool { return parent != nil && parent.Type == graph.Task }

// Record remembers a choice that has been made.
var Record = op.Op[RecordInput, *graph.Entity]{
	Name:    "decision.record",
	Summary: "Remember a choice already made. It asks nobody and authorises nothing.",
	Needs:   []op.Scope{op.DecisionsWrite},
}

// RecordInput is a choice to remember.
type RecordInput struct {
	op.InWorkspace
	Title      string `json:"title,omitzero" jsonschema:"Defaults to the body's first line."`
	Body       string `json:"body" jsonschema:"What was decided, and why."`
	ParentID   string `json:"parent_id,omitzero" jsonschema:"What the decision is about."`
	Supersedes string `json:"supersedes,omitzero" jsonschema:"The decision that this one replaces. An agent replacing the owner's raises a question instead."`
}

func (s *Service) record(c *op.Call, tx *store.Tx, in RecordInput) (*graph.Entity, error) {
	d := &graph.Entity{Type: graph.Decision, Title: cmp.Or(in.Title, graph.TitleFrom(in.Body)), Body: in.Body, Status: graph.Recorded, Supersedes: in.Supersedes}
	if _, err := c.Place(tx.View, d, in.ParentID); err != nil {
		return nil, err
	}
	same, err := tx.First(c.Workspace, graph.ByText(graph.Decision, in.Body))
	if err != nil {
		return nil, err
	}
	if same != nil && same.Title == d.Title && same.ParentID == d.ParentID && in.Supersedes == "" {
		return same, nil
	}
	return d, s.Add(c, tx, d)
}
