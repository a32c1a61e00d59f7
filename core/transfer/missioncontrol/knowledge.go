package missioncontrol

import (
	"cmp"
	"maps"
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The operations on knowledge, which is notes by Mission Control's names.
var (
	AddKnowledge = op.Op[KnowledgeInput, Entry]{
		Name: "knowledge.add", Summary: "Save a note for everything, for a project or for a repository. The owner's is a rule to agents.", Needs: []op.Scope{op.MemoryWrite},
	}
	ListKnowledge = op.Op[KnowledgeQuery, Knowledge]{
		Name: "knowledge.list", Summary: "List notes by importance, and then newest first. A project's include those of its repositories.", Needs: []op.Scope{op.MemoryRead},
	}
	DeleteKnowledge = op.Op[op.Target, Deleted]{
		Name: "knowledge.delete", Summary: "Archive a note, by its id here or in Mission Control.", Needs: []op.Scope{op.MemoryWrite},
	}
)

// KnowledgeInput is a note.
type KnowledgeInput struct {
	op.InWorkspace
	Text string `json:"text"`
	Where
	Importance int    `json:"importance,omitzero" max:"5" jsonschema:"From 1 to 5; 5 unless given."`
	Category   string `json:"category,omitzero" jsonschema:"Such as fact, decision, entity or convention; fact unless given."`
}

// An Entry is a note.
type Entry struct {
	ID         string `json:"id"`
	Text       string `json:"text"`
	Category   string `json:"category"`
	Scope      string `json:"scope"`
	Importance int    `json:"importance"`
	Timestamp  int64  `json:"timestamp" jsonschema:"In milliseconds since 1970."`
	Source     string `json:"source" enum:"human,agent"`
	Warning    string `json:"warning,omitzero"`
}

func entryOf(note *graph.Entity, at scope) Entry {
	entry := Entry{
		ID: ID(note), Text: cmp.Or(note.Body, note.Title), Category: cmp.Or(note.Kind, "other"), Scope: at.String(),
		Importance: min(note.Weight(), graph.MaxImportance), Timestamp: note.When().UnixMilli(), Source: "agent",
	}
	if note.IsRule() {
		entry.Source = "human"
	}
	if at.repo != "" && note.RepositoryID == "" {
		entry.Warning = "It is tied to no repository, so it reaches only the workstream " + at.repo + ". Add the repository with `orghub repo add`, and then save or import it again."
	}
	return entry
}

func (s *Service) addKnowledge(c *op.Call, tx *store.Tx, in KnowledgeInput) (Entry, error) {
	at, err := in.parse()
	if err != nil {
		return Entry{}, err
	}
	note := &graph.Entity{
		Type: graph.Note, Body: in.Text, Kind: cmp.Or(in.Category, "fact"), Importance: cmp.Or(in.Importance, graph.MaxImportance),
	}
	if at.project != "" {
		note.Metadata = Row{"scope": at.String()}.Metadata()
	}
	if err := s.place(c, tx, note, at); err != nil {
		return Entry{}, err
	}
	if _, err := s.Work.SaveNote(c, tx, note); err != nil {
		return Entry{}, fault.Rename(err, "body", "text", "kind", "category")
	}
	at, err = scopeOf(tx.View, note)
	return entryOf(note, at), err
}

// KnowledgeQuery selects notes: all of them unless it names a scope.
type KnowledgeQuery struct {
	op.InWorkspace
	Where
	Limit int `json:"limit,omitzero" max:"500" jsonschema:"50 unless given."`
}

// Knowledge is a list of notes, and is also what the import reads.
type Knowledge struct {
	Entries []Entry `json:"entries"`
	Count   int     `json:"count"`
	Scope   string  `json:"scope"`
	More    bool    `json:"more,omitzero" jsonschema:"Some were left out; memory.search finds any."`
}

// maxNotes bounds each of the important, the owner's and the newest notes that a list is chosen from.
const maxNotes = 3000

func listKnowledge(c *op.Call, v *store.View, in KnowledgeQuery) (out Knowledge, _ error) {
	wanted, err := in.parse()
	if err != nil {
		return out, err
	}
	repository, err := repositoryFor(v, c.Workspace, wanted)
	if err != nil {
		return out, err
	}
	notes, more, err := rankedNotes(v, c.Workspace)
	if err != nil {
		return out, err
	}
	all := in.Where == Where{}
	if out = (Knowledge{Scope: wanted.String(), More: more}); all {
		out.Scope = "all"
	}
	for _, note := range notes {
		at, err := scopeOf(v, note)
		switch {
		case err != nil:
			return out, err
		case note.Expired(v.Now()) || !all && !wanted.covers(at) && (repository == "" || note.RepositoryID != repository):
		case out.Count == cmp.Or(in.Limit, 50):
			out.More = true
			return out, nil
		default:
			out.Entries, out.Count = append(out.Entries, entryOf(note, at)), out.Count+1
		}
	}
	return out, nil
}

func rankedNotes(v *store.View, workspace string) (ranked []*graph.Entity, more bool, _ error) {
	notes, err := v.Newest(store.Query{Workspace: workspace, Types: []graph.Type{graph.Note}, Statuses: []graph.Status{graph.Active}, Limit: maxNotes})
	if more = len(notes) == maxNotes; more {
		important, importantErr := store.Take(v.Lookup(workspace, graph.Prominent), maxNotes)
		rules, rulesErr := store.Take(v.Lookup(workspace, graph.Rules), maxNotes)
		notes, err = slices.Concat(notes, important, rules), cmp.Or(err, importantErr, rulesErr)
	}
	byID := map[string]*graph.Entity{}
	for _, note := range notes {
		byID[note.ID] = note
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b *graph.Entity) int {
		return cmp.Or(cmp.Compare(b.Weight(), a.Weight()), b.When().Compare(a.When()), cmp.Compare(b.Ordinal, a.Ordinal))
	}), more, err
}

// Deleted names the note that was archived.
type Deleted struct {
	Deleted string `json:"deleted"`
}

func (s *Service) deleteKnowledge(c *op.Call, tx *store.Tx, in op.Target) (Deleted, error) {
	note, err := imported(tx.View, c.Workspace, in.ID)
	if err == nil && note == nil {
		note, err = c.Find(tx.View, "id", in.ID)
	}
	if err != nil {
		return Deleted{}, err
	}
	if note.Type != graph.Note || note.Archived {
		return Deleted{}, fault.New(fault.NotFound, "there is no knowledge with the id %q; `orghub knowledge list` shows the ids", graph.Clip(in.ID, 80))
	}
	return Deleted{ID(note)}, s.Work.SetArchived(c, tx, note, true)
}
