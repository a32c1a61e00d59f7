package memory

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"time"
	"uuid"

	"orghub/core/graph"
	"orghub/core/search"
)

// An index holds one workspace's live entities by ordinal, so that the newer
// of two equal matches wins.
type index = search.Index[uint64, facts]

// searchable lists the types that are indexed.
var searchable = slices.DeleteFunc(slices.Clone(graph.Types), func(t graph.Type) bool {
	return t == graph.Workspace || t == graph.Agent || t == graph.Repository || t == graph.Routine || t.KeptByHub()
})

// facts are what a search filters on, small enough to keep for every entity.
type facts struct {
	Parent       uuid.UUID // zero if there is none
	Repository   uint32    // a checksum of its id; zero if there is none
	Expires      uint32    // in seconds since 1970; zero if it does not
	Pinned       bool
	TypeNumber   uint8 // a position in graph.Types
	StatusNumber uint8 // a position in the type's statuses
}

func (f facts) entityType() graph.Type { return graph.Types[f.TypeNumber] }

func (f facts) status() graph.Status { return f.entityType().Statuses()[f.StatusNumber] }

func (f facts) scope() graph.Scope {
	switch {
	case f.Repository != 0:
		return graph.ForRepository
	case f.Parent != uuid.UUID{}:
		return graph.ForProject
	}
	return graph.Global
}

func checksum(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

func seconds(t time.Time) uint32 { return uint32(min(max(t.Unix(), 1), math.MaxUint32)) }

func factsOf(e *graph.Entity) (f facts, err error) {
	f.TypeNumber = uint8(slices.Index(graph.Types, e.Type))
	f.StatusNumber = uint8(slices.Index(e.Type.Statuses(), e.Status))
	f.Repository, f.Pinned = checksum(e.RepositoryID), e.Pinned
	if !e.ExpiresAt.IsZero() {
		f.Expires = seconds(e.ExpiresAt)
	}
	if e.ParentID != "" {
		if f.Parent, err = uuid.Parse(e.ParentID); err != nil {
			return f, fmt.Errorf("read the parent of %s: %w", e.Name(), err)
		}
	}
	return f, nil
}

// update makes the index agree with an entity.
func update(ix *index, e *graph.Entity, textChanged bool) error {
	if e.Archived {
		ix.Remove(e.Ordinal)
		return nil
	}
	f, err := factsOf(e)
	if err != nil {
		return err
	}
	if textChanged || !ix.SetAttributes(e.Ordinal, f) {
		ix.Put(e.Ordinal, f, recordOf(e))
	}
	return nil
}

func recordOf(e *graph.Entity) search.Record {
	r := search.Record{
		Body:   lines(append([]string{passage(e), e.URL, e.Topic}, e.Labels...)),
		Author: e.Author, At: dateOf(e), Standing: int8(e.Weight() - graph.UsualImportance),
		Nameless: e.AuthorKind == graph.ByOwner || e.AuthorKind == graph.ByHub || e.Source != "" && e.Author == "import",
	}
	if e.HasOwnTitle() {
		r.Title = e.Title
	}
	switch {
	case e.Thread != "" && e.HasOwnTitle():
		r.Thread, r.Role = "thread "+e.Thread, search.Section
	case e.Thread != "":
		r.Thread = "thread " + e.Thread
	case e.Type.IsWork() || e.Type == graph.Plan || e.Type == graph.Decision && e.ParentID == "":
		r.Thread, r.Role = e.ID, search.Subject
	case e.ParentID != "":
		r.Thread, r.Role = e.ParentID, search.Attachment
	}
	return r
}

// dateOf is the time of an answer, if there is one: "what did we decide last week" does not mean the question.
func dateOf(e *graph.Entity) time.Time {
	if q := e.Decision; q != nil && !q.ResolvedAt.IsZero() && e.OccurredAt.IsZero() {
		return q.ResolvedAt
	}
	return e.When()
}

// changesText reports whether a change touched a field that recordOf reads.
func changesText(c *graph.Change) bool {
	fields := []string{"title", "body", "url", "topic", "labels", "decision", "receipt", "thread", "parent_id", "occurred_at", "importance", "pinned"}
	return slices.ContainsFunc(fields, func(field string) bool { return c.Old[field] != nil })
}

// passage is the text that snippets come from. A decision leads with its answer.
func passage(e *graph.Entity) string {
	switch q := e.Decision; {
	case q != nil:
		var chosen string
		var others []string
		for _, option := range q.Options {
			if option.ID != q.OptionID {
				others = append(others, option.Label)
			} else if option.Label != q.Answer {
				chosen = option.Label
			}
		}
		return lines(append([]string{chosen, q.Answer, q.Note, e.Body}, others...))
	case e.Receipt != nil:
		return lines(append([]string{e.Body}, e.Receipt.Evidence...))
	}
	return e.Body
}

// lines joins the texts that are not empty.
func lines(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}
