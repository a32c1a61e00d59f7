package memory

import (
	"fmt"
	"slices"
	"strings"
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
	parent       uuid.UUID // zero if there is none
	typeNumber   uint8     // a position in graph.Types
	statusNumber uint8     // a position in the type's statuses
}

func (f facts) entityType() graph.Type { return graph.Types[f.typeNumber] }

func (f facts) status() graph.Status { return f.entityType().Statuses()[f.statusNumber] }

func factsOf(e *graph.Entity) (f facts, err error) {
	f.typeNumber = uint8(slices.Index(graph.Types, e.Type))
	f.statusNumber = uint8(slices.Index(e.Type.Statuses(), e.Status))
	if e.ParentID != "" {
		if f.parent, err = uuid.Parse(e.ParentID); err != nil {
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
		var title string
		if hasOwnTitle(e) {
			title = e.Title
		}
		ix.Put(e.Ordinal, f, title, lines(append([]string{passage(e), e.URL}, e.Labels...)))
	}
	return nil
}

// hasOwnTitle reports whether the title is more than the body's first line.
func hasOwnTitle(e *graph.Entity) bool { return e.Title != "" && e.Title != graph.TitleFrom(e.Body) }

// changesText reports whether a change touched a field that update indexes.
func changesText(c *graph.Change) bool {
	return slices.ContainsFunc([]string{"title", "body", "url", "labels", "decision", "receipt"}, func(field string) bool {
		return c.Old[field] != nil
	})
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
