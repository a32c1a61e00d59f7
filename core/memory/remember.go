package memory

import (
	"orghub/core/decision"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Remember saves a note, once.
var Remember = op.Op[RememberInput, *graph.Entity]{
	Name:    "memory.remember",
	Summary: "Save a note. If the same text is already saved, that note is returned instead of a copy.",
	Needs:   []op.Scope{op.MemoryWrite},
}

// RememberInput is a note.
type RememberInput struct {
	op.InWorkspace
	Body       string   `json:"body" jsonschema:"Markdown."`
	Title      string   `json:"title,omitzero" jsonschema:"The first line of the body unless given."`
	Thread     string   `json:"thread,omitzero" jsonschema:"Groups the notes of one conversation."`
	Labels     []string `json:"labels,omitzero"`
	ParentID   string   `json:"parent_id,omitzero" jsonschema:"What the note is about."`
	Supersedes string   `json:"supersedes,omitzero" jsonschema:"The note that this one replaces."`
}

func (s *Service) remember(c *op.Call, tx *store.Tx, in RememberInput) (*graph.Entity, error) {
	note := &graph.Entity{Type: graph.Note, Title: in.Title, Body: in.Body, Thread: in.Thread, Labels: in.Labels}
	// Finding these comes first, as it may move the owner's call to their workspace.
	if _, err := c.Place(tx.View, note, in.ParentID); err != nil {
		return nil, err
	}
	var old *graph.Entity
	if in.Supersedes != "" {
		var err error
		if old, err = c.FindType(tx.View, "supersedes", in.Supersedes, graph.Note); err != nil {
			return nil, err
		}
		note.Supersedes = old.ID
	}

	twin, err := findTwin(tx.View, c.Workspace, note)
	switch {
	case err != nil:
		return nil, err
	case twin == nil:
		return note, s.work.Add(c, tx, note)
	case old == nil || old.ID == twin.ID || old.SupersededBy == twin.ID:
		return twin, nil
	}
	return twin, supersedeWith(c, tx, note, twin)
}

// findTwin returns the note in force that already says what note does. The same
// words under another chosen title, or about another entity, say something else.
func findTwin(v *store.View, workspace string, note *graph.Entity) (*graph.Entity, error) {
	for twin, err := range v.Lookup(workspace, graph.ByText(graph.Note, note.Body)) {
		if err != nil {
			return nil, err
		}
		sameTitle := !hasOwnTitle(note) || !hasOwnTitle(twin) || graph.ByText(graph.Note, note.Title) == graph.ByText(graph.Note, twin.Title)
		if sameTitle && (note.ParentID == "" || note.ParentID == twin.ParentID) {
			return twin, nil
		}
	}
	return nil, nil
}

// supersedeWith retires what note would have replaced, in favour of its twin.
func supersedeWith(c *op.Call, tx *store.Tx, note, twin *graph.Entity) error {
	old, err := decision.Predecessor(c, tx.View, note)
	if err != nil {
		return err
	}
	old.Status, old.SupersededBy = graph.Superseded, twin.ID
	return tx.Save(old)
}
