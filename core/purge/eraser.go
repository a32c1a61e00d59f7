package purge

import (
	"bytes"
	"crypto/rand"
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"orghub/core/graph"
)

// Gone stands where a text was.
const Gone = "[purged]"

// leastPart is the shortest beginning of a text that counts as a clipped copy of it.
const leastPart = 8

// An eraser replaces texts, also as they read once escaped, folded or clipped.
type eraser struct {
	whole    *strings.Replacer
	forms    []string
	openings [][]byte // JSON that has none of them holds no form
	blank    string   // the name of a member that goes whatever it says
}

// newEraser returns an eraser of the texts. Parts are replaced only where they stand whole.
func newEraser(texts, parts []string) *eraser {
	x := new(eraser)
	for _, text := range texts {
		for _, form := range []string{text, graph.OneLine(text), escaped(text)} {
			if len(form) >= minText && !slices.Contains(x.forms, form) {
				x.forms = append(x.forms, form)
				x.openings = append(x.openings, []byte(escaped(opening(form))))
			}
		}
	}
	pairs := []string{Gone, Gone}
	for _, form := range slices.SortedFunc(slices.Values(slices.Concat(x.forms, parts)), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, form, Gone)
	}
	x.whole = strings.NewReplacer(pairs...)
	return x
}

func opening(text string) string { return strings.ToValidUTF8(text[:min(len(text), leastPart)], "") }

func escaped(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it fails only on bad UTF-8, which it mends
	return string(quoted[1 : len(quoted)-1])
}

func (x *eraser) mayBeIn(encoded []byte) bool {
	return slices.ContainsFunc(x.openings, func(opening []byte) bool { return bytes.Contains(encoded, opening) })
}

func (x *eraser) text(text string) string {
	pieces := strings.Split(x.whole.Replace(text), "…")
	for i, piece := range pieces[:len(pieces)-1] {
		pieces[i] = x.clipped(piece)
	}
	return strings.Join(pieces, "…")
}

// clipped replaces the beginning of a form that text ends in.
func (x *eraser) clipped(text string) string {
	for _, form := range x.forms {
		for at := max(0, len(text)-len(form)); ; at++ {
			next := strings.Index(text[at:], opening(form))
			if at += next; next < 0 {
				break
			}
			if strings.HasPrefix(form, text[at:]) {
				return text[:at] + Gone
			}
		}
	}
	return text
}

// title is text for a title, which may be just the first line of what is erased.
func (x *eraser) title(title string) string {
	for _, form := range x.forms {
		if first, _, more := strings.Cut(form, "\n"); more && len(first) >= leastPart {
			if rest, ok := strings.CutSuffix(title, graph.OneLine(first)); ok {
				title = rest + Gone
			}
		}
	}
	return x.text(title)
}

// The hub reads these members as ids, times and states. A text that happens to be
// part of one is not a copy.
var (
	structuralStrings = []string{
		"id", "type", "status", "author_kind", "priority", "level", "resumes_as", "due_date", "schedule", "runtime", "machine",
		"supersedes", "superseded_by", "archived_with", "verification", "hash", "previous_hash", "key", "input",
		"stage", "phase", "lifecycle", "cadence", "metric_comparator",
		"trigger", "slice", "follows", "not_before", "tier", "model", "dir", "branch", "session", "commit",
		"at", "origin", "action", "now", "moment", "via", "outcome", "as", "ours", "theirs", "row", "conflict", "report", "follower",
	}
	structuralParts = []string{"depends_on", "waits", "lease", "wanted", "actor", "local", "sending"}
)

// isWording reports whether the string at a place in some JSON is someone's words.
func isWording(place jsontext.Pointer, isName bool) bool {
	var parent, name string
	for token := range place.Tokens() {
		if parent, name = name, token; parent == "metadata" {
			return true // all of it is as someone gave it, names too
		}
		if slices.Contains(structuralParts, name) {
			return false
		}
	}
	if name == "kind" {
		return !isName && slices.Contains([]string{"", "old", "output"}, parent) // only an entity's own is a free word
	}
	return !isName && !slices.Contains(structuralStrings, name) && !strings.HasSuffix(name, "_id") && !strings.HasSuffix(name, "_at")
}

// json erases within the strings of some JSON, and names the top members that it changed.
func (x *eraser) json(encoded []byte) (_ []byte, changed []string, _ error) {
	var out []byte
	copied := int64(0)
	for dec := jsontext.NewDecoder(bytes.NewBuffer(encoded)); ; {
		if dec.PeekKind() != '"' {
			if _, err := dec.ReadToken(); errors.Is(err, io.EOF) {
				return append(out, encoded[copied:]...), changed, nil
			} else if err != nil {
				return nil, nil, err
			}
			continue
		}
		quoted, err := dec.ReadValue()
		if err != nil {
			return nil, nil, err
		}
		text, err := jsontext.AppendUnquote(nil, quoted)
		if err != nil {
			return nil, nil, err
		}
		end, place := dec.InputOffset(), dec.StackPointer()
		container, position := dec.StackIndex(dec.StackDepth())
		erase := x.text
		isName := container == '{' && position%2 == 1
		switch name := place.LastToken(); {
		case name == "title":
			erase = x.title
		case name != "" && name == x.blank:
			erase = func(string) string { return Gone }
		}
		erased := erase(string(text))
		if erased == string(text) || !isWording(place, isName) {
			continue
		}
		if isName {
			erased += " " + rand.Text()[:8] // an object's names must differ
		}
		if out, err = jsontext.AppendQuote(append(out, encoded[copied:end-int64(len(quoted))]...), erased); err != nil {
			return nil, nil, err
		}
		copied = end
		if member, _, _ := strings.Cut(strings.TrimPrefix(string(place), "/"), "/"); !slices.Contains(changed, member) {
			changed = append(changed, member)
		}
	}
}
