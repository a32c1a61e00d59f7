package graph

import (
	"bytes"
	"encoding/json/jsontext"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"orghub/core/fault"
)

// The limits on one entity.
const (
	MaxTitle        = 1000    // characters
	MaxBody         = 1 << 20 // bytes
	MaxMetadata     = 256 << 10
	MaxName         = 200 // characters in an author, label, thread or the like
	MaxURL          = 4096
	MaxAnswer       = 20_000 // characters in a decision's answer or note
	MaxLabels       = 50
	MaxOptions      = 10
	MaxEvidence     = 100
	MaxDependencies = 100
	MaxDependents   = 1000
	MaxWaits        = 500
	MaxDepth        = 32 // levels of parents, and of nesting in metadata
)

// MinIDPrefix is the shortest prefix of an id that finds an entity.
const MinIDPrefix = 8

// Validate reports the first field that breaks a rule of its own. Rules that
// span entities belong to the features.
func (e *Entity) Validate() error {
	allowed := e.Type.Statuses()
	switch {
	case allowed == nil:
		return fault.Invalid("type", "must be one of %s", strings.Join(e.Type.Enum(), ", "))
	case !slices.Contains(allowed, e.Status):
		return fault.Invalid("status", "of a %s must be one of %s", e.Type, strings.Join(names(allowed...), ", "))
	case strings.TrimSpace(e.Title) == "":
		return fault.Invalid("title", "is empty; give the %s a title", e.Type)
	case len(e.Body) > MaxBody:
		return fault.Invalid("body", "is %d bytes and the limit is %d (1 MiB); split it, or attach it by link", len(e.Body), MaxBody)
	case !utf8.ValidString(e.Body):
		return fault.Invalid("body", "is not valid UTF-8; save the text as UTF-8")
	case len(e.Labels) > MaxLabels:
		return tooMany("labels", len(e.Labels), MaxLabels)
	case len(e.DependsOn) > MaxDependencies:
		return tooMany("depends_on", len(e.DependsOn), MaxDependencies)
	case len(e.Waits) > MaxWaits:
		return fault.New(fault.Conflict, "%s already waits for %d things; resolve some first", e.Name(), MaxWaits)
	case len(e.ExternalIDs) > MaxLabels:
		return tooMany("external_ids", len(e.ExternalIDs), MaxLabels)
	}
	for _, check := range []func() error{e.validateLines, e.validateWorkFields, e.validateNoteFields, e.validateTeamFields, e.validateTicket, e.validateLoop, e.validateFlow, e.validateProject, e.validateVersion, e.validateMetadata, e.validateParts} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// A line is a field that holds one line of text.
type line struct {
	field, text string
	limit       int
}

func (e *Entity) validateLines() error {
	lines := []line{
		{"title", e.Title, MaxTitle},
		{"author", e.Author, MaxName},
		{"claimed_name", e.ClaimedName, MaxName},
		{"thread", e.Thread, MaxName},
		{"kind", e.Kind, MaxName},
		{"topic", e.Topic, MaxName},
		{"assignee", e.Assignee, MaxName},
		{"domain", e.Domain, MaxName},
		{"runtime", e.Runtime, MaxName},
		{"machine", e.Machine, MaxName},
		{"schedule", e.Schedule, MaxName},
		{"url", e.URL, MaxURL},
		{"source", e.Source, MaxURL},
	}
	for _, label := range e.Labels {
		lines = append(lines, line{"labels", label, MaxName})
	}
	for system, id := range e.ExternalIDs {
		lines = append(lines, line{"external_ids", system, MaxName}, line{"external_ids", id, MaxURL})
	}
	return checkLines(lines)
}

func checkLines(lines []line) error {
	for _, l := range lines {
		if err := CheckLine(l.field, l.text, l.limit); err != nil {
			return err
		}
	}
	return nil
}

// MaxAgentName is in characters.
const MaxAgentName = 64

// AllowedInName reports whether a character may be part of an agent's name.
func AllowedInName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ._-@", r)
}

// CheckAgentName refuses a name that no agent may have.
func CheckAgentName(field, name string) error {
	switch {
	case strings.Trim(name, ".") == "" || name != strings.TrimSpace(name) || utf8.RuneCountInString(name) > MaxAgentName ||
		strings.ContainsFunc(name, func(r rune) bool { return !AllowedInName(r) }):
		return fault.Invalid(field, "must be 1 to %d letters, digits, inner spaces or . _ - @", MaxAgentName)
	case strings.EqualFold(name, TheOwner.Name) || strings.EqualFold(name, TheHub.Name):
		return fault.Invalid(field, "cannot be %q, which is not an agent's; choose another", name)
	}
	return nil
}

// CheckLine refuses text that is too long or is not one printable line.
func CheckLine(field, text string, limit int) error {
	if err := checkLength(field, text, limit); err != nil {
		return err
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return fault.Invalid(field, "holds a line break or control character; keep it to one line")
	}
	return nil
}

func checkLength(field, text string, limit int) error {
	if !utf8.ValidString(text) {
		return fault.Invalid(field, "is not valid UTF-8; save the text as UTF-8")
	}
	if n := utf8.RuneCountInString(text); n > limit {
		return fault.Invalid(field, "is %d characters and the limit is %d; shorten it", n, limit)
	}
	return nil
}

func (e *Entity) validateWorkFields() error {
	if e.DueDate != "" {
		if _, err := time.Parse(time.DateOnly, e.DueDate); err != nil {
			return fault.Invalid("due_date", "must be a real date written YYYY-MM-DD, not %q", Clip(e.DueDate, 40))
		}
	}
	if err := checkLength("done_when", e.DoneWhen, MaxAnswer); err != nil || e.Type.IsWork() {
		return err
	}
	var field string
	switch {
	case len(e.DependsOn) > 0:
		field = "depends_on"
	case e.NeedsSignoff:
		field = "needs_signoff"
	case e.Paused:
		field = "paused"
	case e.Level != "" && e.Type != Workspace && e.Type != Routine:
		field = "level"
	default:
		return nil
	}
	return fault.Invalid(field, "applies to initiatives, workstreams, milestones and tasks; leave it out for a %s", e.Type)
}

func (e *Entity) validateMetadata() error {
	size := 0
	for key, value := range e.Metadata {
		if size += len(key) + len(value); nestsTooDeep(value) {
			return fault.Invalid("metadata", "nests more than %d levels deep; flatten it", MaxDepth)
		}
	}
	if size > MaxMetadata {
		return fault.Invalid("metadata", "is %d bytes and the limit is %d; put long text in the body", size, MaxMetadata)
	}
	return nil
}

func nestsTooDeep(value jsontext.Value) bool {
	for dec := jsontext.NewDecoder(bytes.NewReader(value)); dec.StackDepth() <= MaxDepth; {
		if _, err := dec.ReadToken(); err != nil {
			return false // the end of the value; encoding it reports any bad syntax
		}
	}
	return true
}

func (e *Entity) validateParts() error {
	if q := e.Decision; q != nil {
		if len(q.Options) > MaxOptions {
			return tooMany("options", len(q.Options), MaxOptions)
		}
		for _, option := range q.Options {
			if err := CheckLine("options", option.Label, MaxTitle); err != nil {
				return err
			}
		}
		if err := checkLength("answer", q.Answer, MaxAnswer); err != nil {
			return err
		}
		return checkLength("note", q.Note, MaxAnswer)
	}
	if p := e.Receipt; p != nil {
		if len(p.Evidence) > MaxEvidence {
			return tooMany("evidence", len(p.Evidence), MaxEvidence)
		}
		if p.Quality != nil && (*p.Quality < 0 || *p.Quality > 5) {
			return fault.Invalid("quality", "must be from 0 to 5, not %v", *p.Quality)
		}
		for _, item := range p.Evidence {
			if err := checkLength("evidence", item, MaxURL); err != nil {
				return err
			}
		}
	}
	return nil
}

func tooMany(field string, count, limit int) error {
	return fault.Invalid(field, "has %d entries and the limit is %d; give fewer", count, limit)
}

// OneLine folds every run of white space and control characters into one space.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// TitleFrom makes a title from the first line of text that has any.
func TitleFrom(text string) string {
	for line := range strings.Lines(text) {
		if title := OneLine(Clip(strings.TrimSpace(line), 100)); title != "" {
			return title
		}
	}
	return ""
}
