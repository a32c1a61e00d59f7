package work

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Update changes the fields of an entity.
var Update = op.Op[UpdateInput, *graph.Entity]{
	Name:    "entity.update",
	Summary: "Change the given fields of an entity. It needs the write scope of its type.",
}

// UpdateInput names an entity and what to change.
type UpdateInput struct {
	op.Target
	op.IfRevision
	Patch
	Type graph.Type `json:"type,omitzero" jsonschema:"Fail unless the entity is of this type. A type never changes."`
	Note string     `json:"note,omitzero" jsonschema:"Why. It becomes the blocker if the status is blocked, and else a comment. A blocker that starts “awaiting human sign-off” is a decision instead."`

	ReviewNotes string `json:"review_notes,omitzero" jsonschema:"How a task was tested, and the result. They are kept as a receipt, which counts as proof."`
}

// A Patch holds the fields to change. An empty value clears a field.
type Patch struct {
	Title        *string         `json:"title,omitzero"`
	Body         *string         `json:"body,omitzero"`
	ParentID     *string         `json:"parent_id,omitzero"`
	Status       graph.Status    `json:"status,omitzero"`
	OccurredAt   *time.Time      `json:"occurred_at,omitzero"`
	Thread       *string         `json:"thread,omitzero"`
	Kind         *string         `json:"kind,omitzero"`
	Labels       *[]string       `json:"labels,omitzero"`
	Priority     *graph.Priority `json:"priority,omitzero"`
	URL          *string         `json:"url,omitzero"`
	Assignee     *string         `json:"assignee,omitzero"`
	Domain       *string         `json:"domain,omitzero"`
	DueDate      *string         `json:"due_date,omitzero" jsonschema:"YYYY-MM-DD"`
	DoneWhen     *string         `json:"done_when,omitzero"`
	RepositoryID *string         `json:"repository_id,omitzero"`
	Runtime      *string         `json:"runtime,omitzero"`
	Machine      *string         `json:"machine,omitzero" jsonschema:"Empty takes over running synced work on this machine."`
	DependsOn    *[]string       `json:"depends_on,omitzero" max:"100"`
	NeedsSignoff *bool           `json:"needs_signoff,omitzero"`
	Paused       *bool           `json:"paused,omitzero"`
	Level        *graph.Level    `json:"level,omitzero"`
	Topic        *string         `json:"topic,omitzero"`
	Importance   *int            `json:"importance,omitzero" max:"5"`
	Pinned       *bool           `json:"pinned,omitzero"`
	ExpiresAt    *time.Time      `json:"expires_at,omitzero" jsonschema:"0001-01-01T00:00:00Z clears it."`

	TicketPatch

	Metadata map[string]jsontext.Value `json:"metadata,omitzero" jsonschema:"Merged by key; null removes a key."`
}

// Apply changes the entity's fields, and checks nothing.
func (p Patch) Apply(e *graph.Entity) {
	set(&e.Title, p.Title)
	set(&e.Body, p.Body)
	set(&e.ParentID, p.ParentID)
	set(&e.OccurredAt, p.OccurredAt)
	set(&e.Thread, p.Thread)
	set(&e.Kind, p.Kind)
	set(&e.Labels, p.Labels)
	set(&e.Priority, p.Priority)
	set(&e.URL, p.URL)
	set(&e.Assignee, p.Assignee)
	set(&e.Domain, p.Domain)
	set(&e.DueDate, p.DueDate)
	set(&e.DoneWhen, p.DoneWhen)
	set(&e.RepositoryID, p.RepositoryID)
	set(&e.Runtime, p.Runtime)
	set(&e.Machine, p.Machine)
	set(&e.DependsOn, p.DependsOn)
	set(&e.NeedsSignoff, p.NeedsSignoff)
	set(&e.Paused, p.Paused)
	set(&e.Level, p.Level)
	set(&e.Topic, p.Topic)
	set(&e.Importance, p.Importance)
	set(&e.Pinned, p.Pinned)
	set(&e.ExpiresAt, p.ExpiresAt)
	p.apply(e)
	if p.Status != "" {
		e.Status = p.Status
	}
	for key, value := range p.Metadata {
		switch {
		case value.Kind() == 'n':
			delete(e.Metadata, key)
		case e.Metadata == nil:
			e.Metadata = map[string]jsontext.Value{key: value}
		default:
			e.Metadata[key] = value
		}
	}
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (s *Service) update(c *op.Call, tx *store.Tx, in UpdateInput) (*graph.Entity, error) {
	return s.updateWith(c, tx, in, func(*graph.Entity) {})
}

// updateWith is entity.update with a further change that no patch can make.
func (s *Service) updateWith(c *op.Call, tx *store.Tx, in UpdateInput, also func(*graph.Entity)) (*graph.Entity, error) {
	before, err := findToChange(c, tx, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Type != "" && in.Type != before.Type {
		return nil, fault.Invalid("type", "is %s, but the id names %s; correct the type or the id", in.Type, before.Name())
	}
	if err := in.Holds(before); err != nil {
		return nil, err
	}
	if err := s.review(c, tx, before, in.ReviewNotes, in.Status); err != nil {
		return nil, err
	}
	e := before.Clone()
	in.Apply(e)
	also(e)
	explained := strings.TrimSpace(in.Note) != ""
	blocks := explained && e.Type.IsWork() && in.Status == graph.Blocked
	if blocks {
		e.Status = before.Status
	}
	if err := s.Edit(c, tx, before, e); err != nil {
		return nil, err
	}
	switch {
	case blocks:
		return e, s.block(c, tx, e, in.Note)
	case explained:
		return e, s.Add(c, tx, &graph.Entity{Type: graph.Comment, ParentID: e.ID, Body: in.Note})
	}
	return e, nil
}

// findToChange returns an entity if the caller has the scope to change it.
func findToChange(c *op.Call, tx *store.Tx, ref string) (*graph.Entity, error) {
	e, err := c.Find(tx.View, "id", ref)
	if err != nil {
		return nil, err
	}
	return e, c.Need(op.WriteScope(e.Type))
}

// Edit stores e, a changed copy of before, under every rule that entity.update
// keeps, and leaves e as it then stands.
func (s *Service) Edit(c *op.Call, tx *store.Tx, before, e *graph.Entity) (err error) {
	if takesTitle := e.Type == graph.Note || e.Type == graph.Comment; takesTitle && e.Title == before.Title && before.Body != "" && !before.HasOwnTitle() {
		e.Title = cmp.Or(graph.TitleFrom(e.Body), e.Title) // or the old words would live on in it
	}
	if err := e.Validate(); err != nil {
		return err
	}
	if e.ParentID != before.ParentID {
		if _, err := c.Place(tx.View, e, e.ParentID); err != nil {
			return err
		}
	}
	if err := findRepository(c, tx.View, before.RepositoryID, e); err != nil {
		return err
	}
	if !slices.Equal(e.DependsOn, before.DependsOn) {
		if e.DependsOn, err = findDependencies(c, tx.View, before.DependsOn, e.DependsOn); err != nil {
			return err
		}
	}
	if err := mayEdit(c, tx.View, before, e); err != nil {
		return err
	}
	if !e.Type.IsWork() {
		return s.save(tx, before, e)
	}
	return s.editWork(c, tx, before, e)
}

// editWork adds the rules that only work has: assignment, dependencies and status.
func (s *Service) editWork(c *op.Call, tx *store.Tx, before, e *graph.Entity) error {
	if err := cmp.Or(s.checkAssignee(c, tx.View, before.Assignee, e), checkTicket(c, tx, before, e), checkFlow(before, e)); err != nil {
		return err
	}
	rewired := ""
	if e.ParentID != before.ParentID {
		rewired = "parent_id"
	}
	if !slices.Equal(e.DependsOn, before.DependsOn) {
		rewired = "depends_on"
		if err := waitForDependencies(tx.View, e); err != nil {
			return err
		}
	}
	wanted := e.Status
	e.Status = before.Status
	if e.Lease != nil && e.Assignee != before.Assignee && e.Assignee != "" && !strings.EqualFold(e.Assignee, e.Lease.Holder) {
		dropLease(e)
	}
	if wanted != before.Status {
		if err := s.move(c, tx, e, wanted); err != nil {
			return err
		}
		if !c.Restrained() { // or agents could pass a task back and forth for ever
			setTurns(e, 0)
		}
	}
	if err := s.save(tx, before, e); err != nil {
		return err
	}
	if rewired != "" {
		if err := checkCycles(tx.View, e, rewired); err != nil {
			return err
		}
	}
	if wanted == graph.Blocked && before.Status != graph.Blocked && e.Status != graph.Blocked {
		return s.block(c, tx, e, "")
	}
	return nil
}

// checkFlow keeps a task of the pipeline with its ticket and its pull request.
func checkFlow(before, e *graph.Entity) error {
	var field string
	switch f := before.Flow; {
	case !before.Flowing():
		return nil
	case f.Part && e.ParentID != before.ParentID:
		field = "parent_id"
	case f.Base != "" && e.RepositoryID != before.RepositoryID:
		field = "repository_id"
	default:
		return nil
	}
	return fault.Invalid(field, "cannot change while %s is in the pipeline; cancel it, and add another task", e.Name())
}

// findRepository turns a caller's reference to a repository into its id.
func findRepository(c *op.Call, v *store.View, had string, e *graph.Entity) error {
	if e.RepositoryID == "" || e.RepositoryID == had {
		return nil
	}
	repository, err := c.FindType(v, "repository_id", e.RepositoryID, graph.Repository)
	if err == nil {
		e.RepositoryID = repository.ID
	}
	return err
}
