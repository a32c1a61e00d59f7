// Package graph defines the entities, their statuses and what makes them
// valid. It is pure: nothing here reads a store or a clock.
package graph

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"time"
)

// An Entity is one node of the graph. Its JSON form is both what the store
// keeps and what the API returns, so renaming a member needs a migration.
type Entity struct {
	ID          string `json:"id"`
	Type        Type   `json:"type"`
	WorkspaceID string `json:"workspace_id"`
	ParentID    string `json:"parent_id,omitzero" jsonschema:"What this is part of or, for anything but work, what it is about."`
	Number      int64  `json:"number,omitzero" jsonschema:"A task's number in its workspace, written #42."`
	Title       string `json:"title"`
	Body        string `json:"body"`
	Status      Status `json:"status"`

	Author     string    `json:"author"`
	AuthorKind ActorKind `json:"author_kind"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
	OccurredAt time.Time `json:"occurred_at,omitzero" jsonschema:"When the thing described happened, if not when it was saved."`
	Revision   int64     `json:"revision"`
	Ordinal    uint64    `json:"ordinal" jsonschema:"The number of the change that created it."`
	LastChange uint64    `json:"last_change" jsonschema:"The number of its latest change."`

	Archived     bool   `json:"archived,omitzero"`
	ArchivedWith string `json:"archived_with,omitzero" jsonschema:"The ancestor whose archiving took this along."`
	Purged       bool   `json:"purged,omitzero" jsonschema:"Some or all of its words were removed for good."`

	Thread       string   `json:"thread,omitzero"`
	Kind         string   `json:"kind,omitzero" jsonschema:"A free word for the sort of task, artifact or receipt."`
	Labels       []string `json:"labels,omitempty"`
	Priority     Priority `json:"priority,omitzero"`
	URL          string   `json:"url,omitzero"`
	Source       string   `json:"source,omitzero" jsonschema:"The file or system it was imported from."`
	Hash         string   `json:"hash,omitzero" jsonschema:"The SHA-256 of a policy's module."`
	Supersedes   string   `json:"supersedes,omitzero"`
	SupersededBy string   `json:"superseded_by,omitzero"`

	Assignee     string    `json:"assignee,omitzero"`
	Domain       string    `json:"domain,omitzero"`
	DueDate      string    `json:"due_date,omitzero"`
	DoneWhen     string    `json:"done_when,omitzero" jsonschema:"Acceptance criteria."`
	RepositoryID string    `json:"repository_id,omitzero" jsonschema:"Where runs work; that of the level above unless given."`
	Runtime      string    `json:"runtime,omitzero" jsonschema:"What runs it; that of the level above unless given."`
	Machine      string    `json:"machine,omitzero" jsonschema:"For top-level work that is synced: the other machine that runs it unattended. Empty means this one."`
	Schedule     string    `json:"schedule,omitzero" jsonschema:"A routine's cron expression, in local time."`
	DependsOn    []string  `json:"depends_on,omitempty"`
	NeedsSignoff bool      `json:"needs_signoff,omitzero" jsonschema:"An agent's completion waits for the owner's approval."`
	Paused       bool      `json:"paused,omitzero"`
	Level        Level     `json:"level,omitzero"`
	Waits        []Wait    `json:"waits,omitempty" jsonschema:"Why the work cannot go on."`
	ResumesAs    Status    `json:"resumes_as,omitzero" jsonschema:"The status a blocked task returns to."`
	Lease        *Lease    `json:"lease,omitzero"`
	Progress     *Progress `json:"progress,omitzero"`

	Topic      string    `json:"topic,omitzero" jsonschema:"Saving a note with the same topic updates this one."`
	Importance int       `json:"importance,omitzero" jsonschema:"A note's, from 1 to 5; 3 unless given."`
	Pinned     bool      `json:"pinned,omitzero" jsonschema:"The note leads every brief in its scope."`
	ExpiresAt  time.Time `json:"expires_at,omitzero" jsonschema:"When a note stops being recalled."`

	Decision *Question `json:"decision,omitzero"`
	Receipt  *Proof    `json:"receipt,omitzero"`
	Run      *Job      `json:"run,omitzero"`
	Member   *Member   `json:"member,omitzero"`
	Feedback *Feedback `json:"feedback,omitzero"`
	Project  *Project  `json:"project,omitzero"`
	Version  *Version  `json:"version,omitzero"`
	Ticket   *Ticket   `json:"ticket,omitzero"`
	Loop     *Loop     `json:"loop,omitzero"`
	Flow     *Flow     `json:"flow,omitzero"`
	Values   []Value   `json:"values,omitempty" jsonschema:"A workspace's. Its body is the mission."`

	LoopSettings *LoopSettings `json:"loop_settings,omitzero" jsonschema:"A workspace's."`

	ClaimedName string `json:"claimed_name,omitzero" jsonschema:"Who the author said it was, if it used a shared key. It is not verified."`

	ExternalIDs map[string]string         `json:"external_ids,omitempty" jsonschema:"Its id in other systems, by system."`
	Metadata    map[string]jsontext.Value `json:"metadata,omitempty" jsonschema:"Fields that orghub has no place for, kept as given."`
}

// An Actor is whoever made a change.
type Actor struct {
	Kind ActorKind `json:"kind"`
	Name string    `json:"name"`
	// ClaimedName tells apart those who share a key. It grants nothing.
	ClaimedName string `json:"claimed_name,omitzero" jsonschema:"Who it said it was, if it used a shared key. It is not verified."`
}

// Speaker is the name that the actor goes by. No right may rest on it.
func (a Actor) Speaker() string { return cmp.Or(a.ClaimedName, a.Name) }

// Speaker is the name that the entity's author goes by. No right may rest on it.
func (e *Entity) Speaker() string { return cmp.Or(e.ClaimedName, e.Author) }

// The two actors that are not agents. No agent may take their names.
var (
	TheOwner = Actor{Kind: ByOwner, Name: "owner"}
	TheHub   = Actor{Kind: ByHub, Name: "orghub"}
)

// WrittenBy reports whether the actor is the entity's author.
func (e *Entity) WrittenBy(a Actor) bool {
	return e.AuthorKind == a.Kind && e.Author == a.Name
}

// When is the time the entity speaks of.
func (e *Entity) When() time.Time {
	if e.OccurredAt.IsZero() {
		return e.CreatedAt
	}
	return e.OccurredAt
}

// Ref is the shortest text by which the entity can be found again.
func (e *Entity) Ref() string {
	if e.Number > 0 {
		return fmt.Sprintf("#%d", e.Number)
	}
	return e.ID[:min(len(e.ID), MinIDPrefix)]
}

// Name identifies the entity in a message, such as `task #4 "Ship it"`.
func (e *Entity) Name() string {
	return fmt.Sprintf("%s %s %q", e.Type, e.Ref(), Clip(e.Title, 80))
}

// Clone returns a copy that can be changed without touching e.
func (e *Entity) Clone() *Entity {
	c := *e
	c.Labels = slices.Clone(e.Labels)
	c.DependsOn = slices.Clone(e.DependsOn)
	c.Waits = slices.Clone(e.Waits)
	c.ExternalIDs = maps.Clone(e.ExternalIDs)
	c.Metadata = maps.Clone(e.Metadata)
	c.Lease = copyOf(e.Lease)
	c.Progress = copyOf(e.Progress)
	c.Decision = copyOf(e.Decision)
	c.Receipt = copyOf(e.Receipt)
	c.Member = copyOf(e.Member)
	c.Feedback = copyOf(e.Feedback)
	c.Flow = copyOf(e.Flow)
	c.Loop = copyOf(e.Loop)
	c.LoopSettings = copyOf(e.LoopSettings)
	if c.Project = copyOf(e.Project); c.Project != nil {
		c.Project.Outcomes = slices.Clone(e.Project.Outcomes)
	}
	if c.Version = copyOf(e.Version); c.Version != nil {
		c.Version.Items = slices.Clone(e.Version.Items)
	}
	if c.Ticket = copyOf(e.Ticket); c.Ticket != nil {
		c.Ticket.OutcomeIDs = slices.Clone(e.Ticket.OutcomeIDs)
	}
	if c.Run = copyOf(e.Run); c.Run != nil {
		c.Run.Checkpoints = slices.Clone(e.Run.Checkpoints)
	}
	return &c
}

// Brief returns a copy fit for a list: a short body and ticket, and no metadata.
func (e *Entity) Brief() *Entity {
	c := *e
	c.Body = Clip(e.Body, 280)
	c.Metadata = nil
	if c.Ticket = copyOf(e.Ticket); c.Ticket != nil {
		t := c.Ticket
		t.Constraints, t.Context, t.TestPlan = Clip(t.Constraints, 280), Clip(t.Context, 280), Clip(t.TestPlan, 280)
	}
	return &c
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// Count says "1 task" or "2 tasks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Clip shortens text to at most limit characters, ending in an ellipsis if it cut.
func Clip(text string, limit int) string {
	count, cut := 0, 0
	for i := range text {
		if count == limit {
			return text[:cut] + "…"
		}
		count, cut = count+1, i
	}
	return text
}
