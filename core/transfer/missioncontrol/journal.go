package missioncontrol

import (
	"cmp"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The operations on events and sessions. Each is a comment on its task, found again by its Source.
var (
	Log = op.Op[LogInput, *graph.Entity]{
		Name: "mission_control.log", Summary: "Record one of Mission Control's events or sessions, as a comment.", Needs: []op.Scope{op.InitiativesWrite},
	}
	Journal = op.Op[JournalInput, op.Page[*graph.Entity]]{
		Name: "mission_control.journal", Summary: "List the latest of Mission Control's events or sessions, newest first.", Needs: []op.Scope{op.InitiativesRead},
	}
)

// A Book is one of the two lists.
type Book string

// The books.
const (
	Events   Book = "events"
	Sessions Book = "sessions"
)

// Enum lists the values a door accepts.
func (Book) Enum() []string { return []string{string(Events), string(Sessions)} }

// Source is that of the book's comments.
func (b Book) Source() string { return System + " " + string(b) }

// SessionSystem is the key in ExternalIDs of the id that a session has in its runtime.
const SessionSystem = System + "-session"

// SessionID reads a session's id in its runtime, from either layout.
func SessionID(row Row) string {
	return cmp.Or(row.Text("openclaw_session_id"), row.Text("session_id"))
}

func (b Book) entry(row Row) *graph.Entity {
	e := message(row.Text("message"), row)
	if b == Sessions {
		e = message("Session "+SessionID(row), row)
		e.ExternalIDs = map[string]string{SessionSystem: SessionID(row)}
	}
	e.Source = b.Source()
	return e
}

// binderID is the external id of the artifact that holds the entries that are about no task.
const binderID = "binder"

func newBinder() *graph.Entity {
	return &graph.Entity{Type: graph.Artifact, Status: graph.Draft, Title: "Mission Control's events and sessions", ExternalIDs: map[string]string{System: binderID}}
}

// LogInput is an event or a session.
type LogInput struct {
	op.InWorkspace
	Book    Book   `json:"book"`
	TaskID  string `json:"task_id,omitzero"`
	Columns Row    `json:"columns"`
}

func (s *Service) log(c *op.Call, tx *store.Tx, in LogInput) (*graph.Entity, error) {
	e := in.Book.entry(in.Columns)
	if e.ParentID = in.TaskID; e.ParentID == "" {
		binder, err := imported(tx.View, c.Workspace, binderID)
		if err == nil && (binder == nil || binder.Archived) {
			binder = newBinder()
			binder.WorkspaceID = c.Workspace
			err = tx.AsHub().Create(binder) // as the hub's, no agent can archive it
		}
		if err != nil {
			return nil, err
		}
		e.ParentID = binder.ID
	}
	return e, s.Work.Add(c, tx, e)
}

// JournalInput names a book.
type JournalInput struct {
	op.InWorkspace
	Book  Book `json:"book"`
	Limit int  `json:"limit,omitzero" max:"500" jsonschema:"50 unless given."`
}

func journal(c *op.Call, v *store.View, in JournalInput) (page op.Page[*graph.Entity], _ error) {
	const maxArchived = 5000 // that are passed over
	passed := 0
	for e, err := range v.Lookup(c.Workspace, graph.BySource(in.Book.Source())) {
		switch {
		case err != nil || len(page.Items) == cmp.Or(in.Limit, 50) || passed == maxArchived:
			return page, err
		case e.Archived:
			passed++
		default:
			page.Items = append(page.Items, e)
		}
	}
	return page, nil
}
