package orgstudio

import (
	"cmp"
	"strings"

	"orghub/core/graph"
)

// A Task is a ticket.
type Task struct {
	ID            Text    `json:"id,omitzero"`
	TicketNumber  Number  `json:"ticketNumber,omitzero"`
	Title         string  `json:"title,omitzero"`
	Description   string  `json:"description,omitzero"`
	Status        string  `json:"status,omitzero"`
	ProjectID     Text    `json:"projectId,omitzero"`
	SectionID     Text    `json:"sectionId,omitzero"`
	Version       Text    `json:"version,omitzero"`
	RoadmapItemID Text    `json:"roadmapItemId,omitzero"`
	Assignee      string  `json:"assignee,omitzero"`
	TaskType      string  `json:"taskType,omitzero"`
	SortOrder     float64 `json:"sortOrder,omitzero"`
	Priority      string  `json:"priority,omitzero"`

	DoneWhen     string   `json:"doneWhen,omitzero"`
	Constraints  string   `json:"constraints,omitzero"`
	Context      string   `json:"context,omitzero"`
	TestPlan     string   `json:"testPlan,omitzero"`
	TestAssignee string   `json:"testAssignee,omitzero"`
	ReviewNotes  string   `json:"reviewNotes,omitzero"`
	OutcomeIDs   []string `json:"outcomeIds,omitempty"`

	BlockedBy     []Number `json:"blockedBy,omitempty"`
	BlockedReason string   `json:"blockedReason,omitzero"`
	// PreviouslyBlockedBy lists the blockers of a task that is no longer blocked.
	PreviouslyBlockedBy []Number `json:"previouslyBlockedBy,omitempty"`

	IsArchived     bool   `json:"isArchived,omitzero"`
	CreatedAt      Millis `json:"createdAt,omitzero"`
	LastActivityAt Millis `json:"lastActivityAt,omitzero"`

	LoopCount       int    `json:"loopCount,omitzero"`
	LoopPausedAt    Millis `json:"loopPausedAt,omitzero"`
	LoopPauseReason string `json:"loopPauseReason,omitzero"`

	DevHandoff    *Handoff  `json:"devHandoff,omitzero"`
	Comments      []Comment `json:"comments,omitempty"`
	StatusHistory []Move    `json:"statusHistory,omitempty"`
	Others        Fields    `json:",embed"`
}

// A Move is one entry of a task's history.
type Move struct {
	Status    string `json:"status"`
	Timestamp Millis `json:"timestamp,omitzero"`
	By        string `json:"by,omitzero"`
	Others    Fields `json:",embed"`
}

// A Comment is on a task.
type Comment struct {
	ID        Text   `json:"id,omitzero"`
	Author    string `json:"author,omitzero"`
	Content   string `json:"content,omitzero"`
	Type      string `json:"type,omitzero"`
	CreatedAt Millis `json:"createdAt,omitzero"`
	Others    Fields `json:",embed"`
}

// A Handoff leads a task's next prompt.
type Handoff struct {
	Author    string `json:"author,omitzero"`
	Message   string `json:"message,omitzero"`
	CreatedAt Millis `json:"createdAt,omitzero"`
	Others    Fields `json:",embed"`
}

// The statuses that have a rule of their own.
const (
	StatusBlocked = "blocked"
	StatusDone    = "done"
	StatusQA      = "qa"
)

// columns are the statuses that mean the same in both systems.
var columns = map[string]graph.Status{
	"planning": graph.Planning, "backlog": graph.Todo, "in-progress": graph.InProgress, StatusBlocked: graph.Blocked, StatusDone: graph.Done,
}

// StatusNames says which statuses a task may be given.
const StatusNames = "planning, backlog, in-progress, blocked, done, review or qa"

// Status translates Org Studio's name for a status. An unknown one is planning.
func Status(name string) (_ graph.Status, known bool) {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "":
		return graph.Todo, true
	case "review", StatusQA:
		return graph.InReview, true
	}
	status, known := columns[name]
	return cmp.Or(status, graph.Planning), known
}

// StatusName translates back. The name that was written stands while it is true.
func StatusName(status graph.Status, written string) string {
	if meant, _ := Status(written); written != "" && meant == status {
		return written
	}
	for name, column := range columns {
		if column == status {
			return name
		}
	}
	if status == graph.Cancelled {
		return StatusDone
	}
	return StatusBlocked // in review, which there means waiting for a person
}

// Entity returns the task without its place, its dependencies and what hangs on it.
func (t Task) Entity(people People) (*graph.Entity, error) {
	e := &graph.Entity{
		Type: graph.Task, Title: line(take(&t.Title), graph.MaxTitle), Body: take(&t.Description), Kind: line(take(&t.TaskType), graph.MaxName),
		Priority: takeIf[graph.Priority](&t.Priority), Assignee: people.take(&t.Assignee), DoneWhen: take(&t.DoneWhen),
		OccurredAt: take(&t.CreatedAt).Time(), Archived: take(&t.IsArchived), Number: int64(take(&t.TicketNumber)),
		Ticket: &graph.Ticket{
			Order: take(&t.SortOrder), Constraints: take(&t.Constraints), Context: take(&t.Context),
			TestPlan: take(&t.TestPlan), Tester: people.take(&t.TestAssignee), OutcomeIDs: take(&t.OutcomeIDs), LoopCount: take(&t.LoopCount),
		},
	}
	if e.Status, _ = Status(t.Status); columns[t.Status] != "" {
		t.Status = ""
	}
	t.ID, t.ReviewNotes, t.DevHandoff, t.Comments, t.LoopPausedAt, t.LoopPauseReason = "", "", nil, nil, 0, ""
	return keep(e, t)
}

// TaskOf is the reverse of Entity.
func TaskOf(e *graph.Entity, people People) Task {
	t, ticket := Kept[Task](e), e.Card()
	t.ID, t.TicketNumber, t.Title, t.Description, t.Status = IDOf(e), Number(e.Number), e.Title, e.Body, StatusName(e.Status, t.Status)
	t.TaskType, t.Priority, t.DoneWhen = e.Kind, cmp.Or(string(e.Priority), t.Priority), e.DoneWhen
	t.Assignee, t.TestAssignee = people.Shown(e.Assignee, t.Assignee), people.Shown(ticket.Tester, t.TestAssignee)
	t.SortOrder, t.Constraints, t.Context, t.TestPlan, t.OutcomeIDs = e.Place(), ticket.Constraints, ticket.Context, ticket.TestPlan, ticket.OutcomeIDs
	t.LoopCount, t.IsArchived, t.CreatedAt = ticket.LoopCount, e.Archived || e.Status == graph.Cancelled, MillisOf(e.When())
	if e.Revision > 1 || t.LastActivityAt == 0 {
		t.LastActivityAt = MillisOf(e.UpdatedAt)
	}
	return t
}

// Entity returns the comment without its author, whom only an import may name.
func (c Comment) Entity() (*graph.Entity, error) {
	e := &graph.Entity{Type: graph.Comment, Title: graph.TitleFrom(c.Content), Body: take(&c.Content), OccurredAt: take(&c.CreatedAt).Time()}
	if c.ID, c.Author = "", ""; c.Type == "comment" {
		c.Type = ""
	}
	return keep(e, c)
}

// CommentOf is the reverse of Entity.
func CommentOf(e *graph.Entity, people People) Comment {
	c := Kept[Comment](e)
	c.ID, c.Author, c.Content, c.CreatedAt = IDOf(e), people.Shown(e.Speaker(), ""), cmp.Or(e.Body, e.Title), MillisOf(e.When())
	if e.AuthorKind == graph.ByHub || e.Kind != "" {
		c.Type = "system"
	}
	c.Type = cmp.Or(c.Type, "comment")
	return c
}
