package transfer

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"slices"
	"time"

	"orghub/core/graph"
)

// markKey is where in a note's metadata its mark is kept.
const markKey = "markdown_import"

// A mark records a section as it was last imported. It tells an edit of the
// file from an edit in the hub.
type mark struct {
	Title   string    `json:"title"`
	Body    string    `json:"body_digest"`
	Date    time.Time `json:"date,omitzero"`
	Removed bool      `json:"removed,omitzero"` // an import archived the note
}

func markOf(s section) mark {
	sum := sha256.Sum256([]byte(s.body))
	return mark{Title: s.title, Body: hex.EncodeToString(sum[:12]), Date: s.date}
}

func (m mark) sameText(other mark) bool { return m.Title == other.Title && m.Body == other.Body }

// An imported is what planning needs to know of a note from an earlier import.
type imported struct {
	id       string
	source   string
	mark     mark
	archived bool
	touched  bool // someone edited, superseded, archived or restored it in the hub
}

func importedFrom(note *graph.Entity) *imported {
	n := &imported{id: note.ID, source: note.Source, archived: note.Archived}
	now := markOf(section{title: note.Title, body: note.Body})
	if json.Unmarshal(note.Metadata[markKey], &n.mark) != nil {
		// Only an edit of the metadata loses the mark.
		n.mark, n.touched = now, true
		return n
	}
	n.touched = !n.mark.sameText(now) || note.Archived != n.mark.Removed || note.Status != graph.Active
	return n
}

// A pair is a section and its note. A new section has no note yet, and a note
// whose section has left the file has no section.
type pair struct {
	section *section
	note    *imported
}

// pairUp matches sections with the notes of earlier imports, given oldest
// first. The surest likeness goes first, so that inserting, moving or renaming
// one of several like-named sections does not shift the others.
func pairUp(sections []section, notes []*imported) []pair {
	var pairs []pair
	var marks []mark
	for i := range sections {
		pairs, marks = append(pairs, pair{section: &sections[i]}), append(marks, markOf(sections[i]))
	}
	// Of notes that are alike, one whose section was removed is the last choice.
	notes = slices.Concat(
		slices.DeleteFunc(slices.Clone(notes), func(n *imported) bool { return n.mark.Removed }),
		slices.DeleteFunc(slices.Clone(notes), func(n *imported) bool { return !n.mark.Removed }),
	)
	paired := map[*imported]bool{}
	for _, likeness := range []func(mark) string{
		func(m mark) string { return m.Body + m.Title },
		func(m mark) string { return m.Body },
		func(m mark) string { return m.Title },
	} {
		waiting := map[string][]*imported{}
		for _, n := range notes {
			if key := likeness(n.mark); !paired[n] {
				waiting[key] = append(waiting[key], n)
			}
		}
		for i := range pairs {
			if key := likeness(marks[i]); pairs[i].note == nil && len(waiting[key]) > 0 {
				pairs[i].note, waiting[key] = waiting[key][0], waiting[key][1:]
				paired[pairs[i].note] = true
			}
		}
	}
	for _, n := range notes {
		if !paired[n] {
			pairs = append(pairs, pair{note: n})
		}
	}
	return pairs
}

// An action is what an import does about a pair.
type action int

const (
	create action = iota
	update
	archive
	unchanged
	keep     // the hub's version stands
	conflict // so it does, though the section has changed as well
	ignore   // gone from both
)

func (p pair) action(source string) action {
	switch {
	case p.note == nil:
		return create
	case p.section == nil && p.note.archived:
		return ignore
	case p.section == nil && p.note.touched:
		return keep
	case p.section == nil:
		return archive
	}
	now := markOf(*p.section)
	switch sameText := now.sameText(p.note.mark); {
	case p.note.touched && (sameText || p.note.archived):
		return keep
	case p.note.touched:
		return conflict
	case sameText && now.Date.Equal(p.note.mark.Date) && !p.note.archived && p.note.source == source:
		return unchanged
	}
	return update
}
