package orgx

import (
	"time"

	"orghub/core/cloud/remote"
	"orghub/core/graph"
)

// typeName is an entity type as OrgX spells it.
type typeName string

const planSession typeName = "plan_session"

// Enum lists the values a tool accepts.
func (typeName) Enum() []string {
	var names []string
	for _, t := range graph.Types {
		if t != graph.Policy && t != graph.Refusal && t != graph.Repository && t != graph.Routine {
			names = append(names, string(nameOf(t)))
		}
	}
	return names
}

func (t typeName) ours() graph.Type {
	if t == planSession {
		return graph.Plan
	}
	return graph.Type(t)
}

func nameOf(t graph.Type) typeName {
	if t == graph.Plan {
		return planSession
	}
	return typeName(t)
}

// statusName differs from OrgX's other doors in one word.
func statusName(t graph.Type, status graph.Status) string {
	if t == graph.Workstream && status == graph.Done {
		return "completed"
	}
	return remote.StatusName(t, status)
}

func statusOf(e *graph.Entity) string {
	if e.Status == graph.Done && !e.Archived {
		return statusName(e.Type, e.Status)
	}
	return remote.StatusOf(e)
}

// A card is an entity as a model sees it: what it can act on, and no more.
type card struct {
	ID           string             `json:"id"`
	Type         typeName           `json:"type"`
	Number       int64              `json:"number,omitzero"`
	Title        string             `json:"title"`
	Status       string             `json:"status"`
	Description  string             `json:"description,omitzero"`
	DoneWhen     string             `json:"done_when,omitzero"`
	TestPlan     string             `json:"test_plan,omitzero"`
	Constraints  string             `json:"constraints,omitzero"`
	Context      string             `json:"context,omitzero"`
	Result       string             `json:"result,omitzero"`
	ParentID     string             `json:"parent_id,omitzero"`
	Author       string             `json:"author"`
	Date         string             `json:"date"`
	Kind         string             `json:"kind,omitzero"`
	Priority     graph.Priority     `json:"priority,omitzero"`
	DueDate      string             `json:"due_date,omitzero"`
	Labels       []string           `json:"labels,omitempty"`
	URL          string             `json:"url,omitzero"`
	Source       string             `json:"source,omitzero"`
	Assignee     string             `json:"assignee,omitzero"`
	Domain       string             `json:"domain,omitzero"`
	ClaimedBy    string             `json:"claimed_by,omitzero"`
	ClaimedUntil time.Time          `json:"claimed_until,omitzero"`
	DependsOn    []string           `json:"depends_on,omitempty"`
	NeedsSignoff bool               `json:"needs_signoff,omitzero"`
	ProgressPct  *int               `json:"progress_pct,omitzero"`
	SupersededBy string             `json:"superseded_by,omitzero"`
	Options      []graph.Option     `json:"options,omitempty"`
	OptionID     string             `json:"option_id,omitzero"`
	Answer       string             `json:"answer,omitzero"`
	Note         string             `json:"note,omitzero"`
	ReviewURL    string             `json:"review_url,omitzero"`
	Verification graph.Verification `json:"verification_status,omitzero"`
	Evidence     []string           `json:"evidence,omitempty"`
	Metadata     metadata           `json:"metadata,omitempty"`
}

// briefChars is how much of a body a list shows.
const briefChars = 280

// cardOf shows an entity with at most chars of its body.
func cardOf(e *graph.Entity, chars int) card {
	c := card{
		ID: e.ID, Type: nameOf(e.Type), Number: e.Number, Title: e.Title, Status: statusOf(e), Description: graph.Clip(e.Body, chars),
		ParentID: e.ParentID, Author: e.Author, Date: e.When().Format(time.DateOnly), Kind: e.Kind, Priority: e.Priority, DueDate: e.DueDate,
		Labels: e.Labels, URL: e.URL, Source: e.Source, Assignee: e.Assignee, Domain: e.Domain, DependsOn: e.DependsOn,
		NeedsSignoff: e.NeedsSignoff, SupersededBy: e.SupersededBy,
	}
	if c.DoneWhen = graph.Clip(e.DoneWhen, chars); e.Run != nil {
		c.Result = graph.Clip(e.Run.Result, chars)
	}
	if t := e.Ticket; t != nil {
		c.TestPlan, c.Constraints, c.Context = graph.Clip(t.TestPlan, chars), graph.Clip(t.Constraints, chars), graph.Clip(t.Context, chars)
	}
	if e.Lease != nil {
		c.ClaimedBy, c.ClaimedUntil = e.Lease.Holder, e.Lease.ExpiresAt
	}
	if e.Progress != nil {
		c.ProgressPct = new(e.Progress.Percent())
	}
	if q := e.Decision; q != nil {
		c.Options, c.OptionID, c.Answer, c.Note = q.Options, q.OptionID, graph.Clip(q.Answer, chars), graph.Clip(q.Note, chars)
	}
	if p := e.Receipt; p != nil {
		c.Verification, c.Evidence = p.Verification, p.Evidence[:min(len(p.Evidence), chars/50)]
	}
	size := 0
	for name, value := range e.Metadata {
		size += len(name) + len(value)
	}
	if size <= chars {
		c.Metadata = e.Metadata
	}
	return c
}

func brief(e *graph.Entity) card { return cardOf(e, briefChars) }

func briefs(entities []*graph.Entity) []card {
	cards := make([]card, len(entities))
	for i, e := range entities {
		cards[i] = brief(e)
	}
	return cards
}

func decodeAll(items []graph.Encoded) (entities []*graph.Entity, err error) {
	entities = make([]*graph.Entity, len(items))
	for i, item := range items {
		if entities[i], err = item.Decode(); err != nil {
			return nil, err
		}
	}
	return entities, nil
}
