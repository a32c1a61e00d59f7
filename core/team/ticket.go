package team

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// Ticket shows what the board knows of a task.
var Ticket = op.Op[op.Target, TicketView]{
	Name:    "task.ticket",
	Summary: "Get a task with its latest review notes, who tests it, and why its loop is paused.",
	Needs:   []op.Scope{op.InitiativesRead},
}

// A TicketView is a task, and what is kept beside it.
type TicketView struct {
	Task        *graph.Entity `json:"task"`
	ReviewNotes string        `json:"review_notes,omitzero"`
	Tester      string        `json:"tester,omitzero" jsonschema:"Its own, or else the QA lead, the first member who tests, or its assignee."`
	LoopPause   *graph.Entity `json:"loop_pause,omitzero" jsonschema:"The blocker that loop.resume lifts."`
}

func ticket(c *op.Call, v *store.View, in op.Target) (out TicketView, err error) {
	if out.Task, err = c.FindType(v, "id", in.ID, graph.Task); err != nil {
		return out, err
	}
	if out.ReviewNotes, err = work.ReviewNotes(v, out.Task); err != nil {
		return out, err
	}
	if out.Tester, err = Tester(v, out.Task); err != nil {
		return out, err
	}
	out.LoopPause, err = work.LoopPause(v, out.Task)
	return out, err
}

// Tester returns who tests a task.
func Tester(v *store.View, task *graph.Entity) (string, error) {
	workspace, err := v.Get(task.WorkspaceID)
	if err != nil {
		return "", err
	}
	if named := cmp.Or(task.Card().Tester, workspace.ForLoops().QALead); named != "" {
		return named, nil
	}
	members, err := Roster(v, task.WorkspaceID)
	if i := slices.IndexFunc(members, func(e *graph.Entity) bool { return e.Profile().QA }); i >= 0 {
		return members[i].Title, err
	}
	return task.Assignee, err
}

// maxMentions is how many members one text can mention.
const maxMentions = 10

// Mentioned returns the members that a text names after an @, by name or display
// name and in any case. The longest name wins, and an e-mail address names nobody.
func Mentioned(v *store.View, workspace, text string) (found []*graph.Entity, _ error) {
	if !strings.Contains(text, "@") {
		return nil, nil
	}
	members, err := Roster(v, workspace)
	named := map[string]*graph.Entity{}
	for _, name := range []func(*graph.Entity) string{(*graph.Entity).DisplayName, func(e *graph.Entity) string { return e.Title }} {
		for _, member := range members {
			named[strings.ToLower(name(member))] = member
		}
	}
	text = strings.ToLower(text)
	for i, r := range text {
		if before, _ := utf8.DecodeLastRuneInString(text[:i]); r != '@' || isInWord(before) || before == '/' || before == '@' {
			continue
		}
		if member := longestName(named, text[i+1:]); member != nil && !slices.Contains(found, member) && len(found) < maxMentions {
			found = append(found, member)
		}
	}
	return found, err
}

// longestName returns the member whose name a text starts with, as whole words.
func longestName(named map[string]*graph.Entity, text string) (member *graph.Entity) {
	for i, r := range text[:min(len(text), graph.MaxName)] + " " {
		if !isInWord(r) {
			member = cmp.Or(named[text[:i]], member)
		}
	}
	return member
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
