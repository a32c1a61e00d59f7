package work

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strings"
	"time"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Create stores a new entity of any type.
var Create = op.Op[CreateInput, *graph.Entity]{
	Name:    "entity.create",
	Summary: "Create an entity. It needs the write scope of its type.",
}

// CreateInput is a new entity.
type CreateInput struct {
	op.InWorkspace
	Type     graph.Type   `json:"type"`
	Title    string       `json:"title,omitzero" jsonschema:"A note or comment takes the first line of its body unless given."`
	Body     string       `json:"body,omitzero" jsonschema:"Markdown."`
	ParentID string       `json:"parent_id,omitzero"`
	Status   graph.Status `json:"status,omitzero"`

	Author     string    `json:"author,omitzero" jsonschema:"For the owner's imports. An agent is always the author of what it writes."`
	OccurredAt time.Time `json:"occurred_at,omitzero"`
	Thread     string    `json:"thread,omitzero" jsonschema:"Groups the notes of one conversation."`
	Supersedes string    `json:"supersedes,omitzero" jsonschema:"The note, decision or artifact that this one replaces."`

	Kind         string         `json:"kind,omitzero"`
	Labels       []string       `json:"labels,omitzero"`
	Priority     graph.Priority `json:"priority,omitzero"`
	URL          string         `json:"url,omitzero"`
	Assignee     string         `json:"assignee,omitzero"`
	Domain       string         `json:"domain,omitzero"`
	DueDate      string         `json:"due_date,omitzero" jsonschema:"YYYY-MM-DD"`
	DoneWhen     string         `json:"done_when,omitzero" jsonschema:"Acceptance criteria."`
	RepositoryID string         `json:"repository_id,omitzero"`
	Runtime      string         `json:"runtime,omitzero"`
	DependsOn    []string       `json:"depends_on,omitzero" max:"100"`
	NeedsSignoff bool           `json:"needs_signoff,omitzero"`
	Level        graph.Level    `json:"level,omitzero"`

	NoteFields
	TicketPatch

	Metadata map[string]jsontext.Value `json:"metadata,omitzero"`
}

// NoteFields are what only a note has.
type NoteFields struct {
	Topic      string    `json:"topic,omitzero" jsonschema:"A key: saving a note with the same topic and scope updates that one."`
	Importance int       `json:"importance,omitzero" max:"5" jsonschema:"From 1 to 5; 3 unless given."`
	Pinned     bool      `json:"pinned,omitzero" jsonschema:"For the owner: the note leads every brief in its scope."`
	ExpiresAt  time.Time `json:"expires_at,omitzero" jsonschema:"When it stops being recalled."`
}

func (s *Service) create(c *op.Call, tx *store.Tx, in CreateInput) (*graph.Entity, error) {
	e := &graph.Entity{
		Type: in.Type, Title: in.Title, Body: in.Body, ParentID: in.ParentID, Status: in.Status,
		OccurredAt: in.OccurredAt, Thread: in.Thread, Supersedes: in.Supersedes,
		Kind: in.Kind, Labels: in.Labels, Priority: in.Priority, URL: in.URL, Assignee: in.Assignee, Domain: in.Domain,
		DueDate: in.DueDate, DependsOn: in.DependsOn, NeedsSignoff: in.NeedsSignoff, Level: in.Level, Metadata: in.Metadata,
		DoneWhen: in.DoneWhen, RepositoryID: in.RepositoryID, Runtime: in.Runtime,
		Topic: strings.TrimSpace(in.Topic), Importance: in.Importance, Pinned: in.Pinned, ExpiresAt: in.ExpiresAt,
	}
	in.apply(e)
	if author := strings.TrimSpace(in.Author); c.IsOwner() && author != "" && author != c.Caller.Name {
		e.Author, e.AuthorKind = author, graph.ByOther
	}
	if e.Type == graph.Note {
		return e, s.createNote(c, tx, e)
	}
	return e, s.Add(c, tx, e)
}

// Add stores a new entity in the call's workspace, under every rule that
// entity.create keeps. Its parent and dependencies may be any text that finds them.
func (s *Service) Add(c *op.Call, tx *store.Tx, e *graph.Entity) error {
	if err := mayCreate(c, tx.View, e); err != nil {
		return err
	}
	if strings.TrimSpace(e.Title) == "" && (e.Type == graph.Note || e.Type == graph.Comment) {
		if e.Title = graph.TitleFrom(e.Body); e.Title == "" {
			return fault.Invalid("body", "is empty; give the %s some text", e.Type)
		}
	}
	parent, err := c.Place(tx.View, e, e.ParentID)
	if err != nil {
		return err
	}
	if parent == nil && (e.Type == graph.Comment || e.Type == graph.Blocker) || e.Type == graph.Blocker && !parent.Type.IsWork() {
		return fault.Invalid("parent_id", "is needed for a %s; name the work it is about", e.Type)
	}
	if err := findRepository(c, tx.View, "", e); err != nil {
		return err
	}
	if e.Type == graph.Decision {
		e.Decision = &graph.Question{Blocking: e.Status != graph.Recorded && decision.BlocksByDefault(parent)}
		return s.decisions.Add(c, tx, e)
	}
	if e.Supersedes != "" {
		if _, err := decision.Predecessor(c, tx.View, e); err != nil {
			return err
		}
	}

	switch {
	case e.Type.IsWork():
		return s.addWork(c, tx, e, parent)
	case e.Type == graph.Receipt:
		return addReceipt(tx, e, parent)
	}
	if err := tx.Create(e); err != nil {
		return err
	}
	if err := s.decisions.Supersede(c, tx, e); err != nil {
		return err
	}
	if e.Type == graph.Comment && parent.Type == graph.Task && tx.Origin() == graph.Local && s.commented != nil {
		return s.commented(c, tx, parent, e)
	}
	return s.spread(tx, nil, e)
}

// addWork stores the entity as todo, and then moves it to the status asked for
// by the same steps as any later change.
func (s *Service) addWork(c *op.Call, tx *store.Tx, e, parent *graph.Entity) (err error) {
	wanted := cmp.Or(e.Status, graph.Todo)
	e.Status = wanted
	if err := e.Validate(); err != nil {
		return err
	}
	if err := cmp.Or(s.checkAssignee(c, tx.View, "", e), checkTicket(c, tx, &graph.Entity{}, e)); err != nil {
		return err
	}
	if parent != nil && parent.Type == graph.Task && parent.Status.Closed() && !wanted.Closed() && tx.Origin() == graph.Local {
		return fault.New(fault.Conflict, "%s is %s, so it cannot take an open subtask; reopen it first", parent.Name(), parent.Status)
	}
	if e.DependsOn, err = findDependencies(c, tx.View, nil, e.DependsOn); err != nil {
		return err
	}
	if err := waitForDependencies(tx.View, e); err != nil {
		return err
	}
	e.Status = graph.Todo
	if err := s.move(c, tx, e, wanted); err != nil {
		return err
	}
	derive(tx.Now(), nil, e)
	if err := tx.Create(e); err != nil {
		return err
	}
	if len(e.DependsOn) > 0 {
		if err := checkCycles(tx.View, e, "depends_on"); err != nil {
			return err
		}
	}
	if err := s.spread(tx, nil, e); err != nil {
		return err
	}
	if wanted == graph.Blocked && e.Status != graph.Blocked {
		return s.block(c, tx, e, "")
	}
	return nil
}

// mayCreate refuses what the caller may not bring into being.
func mayCreate(c *op.Call, v *store.View, e *graph.Entity) error {
	if err := c.Need(op.WriteScope(e.Type)); err != nil {
		return err
	}
	switch {
	case e.Type == graph.Run || e.Type == graph.Repository || e.Type == graph.Routine:
		return fault.Invalid("type", "cannot be %s here; use run.request, repository.add or routine.save", e.Type)
	case e.Type.KeptByHub():
		return fault.Invalid("type", "cannot be %s, which only the hub records; choose another", e.Type)
	case e.Status == graph.Superseded:
		return fault.Invalid("status", "cannot start as superseded; create its successor with supersedes instead")
	case c.IsAgent() && (e.Type == graph.Workspace || e.Type == graph.Agent):
		return c.NeedsHuman("", "only the owner may add a new %s", e.Type)
	case c.Restrained() && e.Level != "" && e.Level != graph.Manual:
		return c.NeedsHuman("", "only the owner may raise the automation level")
	case c.IsAgent() && e.Pinned:
		return c.NeedsHuman("", "only the owner may pin a note")
	case c.Restrained() && e.Type == graph.Artifact && slices.Contains(verdictsOnArtifacts, e.Status):
		return c.NeedsHuman("", "only the owner may mark an artifact %s", e.Status)
	case e.Type == graph.Agent:
		if same, err := v.First(c.Workspace, graph.AgentNamed(e.Title)); err != nil {
			return err
		} else if same != nil {
			return fault.New(fault.Conflict, "there is already an agent named %q; choose another title", same.Title)
		}
	}
	return nil
}
