package transfer

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"orghub/core/graph"
)

func parse(t *testing.T, name, text string) *document {
	d, err := parseDocument(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// summary shows each section as "title = body", then "@date" if it has one.
func summary(d *document) (lines []string) {
	for _, s := range d.sections {
		line := s.title + " = " + s.body
		if !s.date.IsZero() {
			line += " @" + s.date.Format(time.DateOnly)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSections(t *testing.T) {
	for _, c := range []struct {
		name, file, text string
		want             []string
	}{
		{"empty", "a.md", " \n\n", nil},
		{"no heading", "MEMORY.md", "- one\n- two\n", []string{"MEMORY = - one\n- two"}},
		{
			"trail", "a.md", "intro\n# Plan\n## Goals\nship\n### Later\nrest\n## Risks\nnone",
			[]string{"a = intro", "Plan › Goals = ship", "Plan › Goals › Later = rest", "Plan › Risks = none"},
		},
		{
			"code and quotes", "a.md", "# A\n```sh\n# comment\n```\n> # quoted\n\n    # indented\n#hashtag",
			[]string{"A = ```sh\n# comment\n```\n> # quoted\n\n    # indented\n#hashtag"},
		},
		{"setext", "a.md", "Two\nlines\n===\none\n\n  Sub\n---\ntwo", []string{"Two lines = one", "Two lines › Sub = two"}},
		{"markup", "a.md", " ## Use `go` &amp; **[Vite](x)** ##\ntext", []string{"Use go & Vite = text"}},
		{"repeated", "a.md", "# Note\none\n# Note\ntwo", []string{"Note = one", "Note = two"}},
		{"bare heading", "a.md", "# Log\n## Chose Go\n#\ntext", []string{"Log › Chose Go = Chose Go", "a = text"}},
		{"opening rule", "a.md", "---\n\ntext\n\n---\nmore", []string{"a = ---\n\ntext\n\n---\nmore"}},
		{
			"front matter", "2020-01-01.md", "---\ntitle: Retro\ndate: 2026-03-04\n---\nintro\n# A\ntext",
			[]string{"Retro = intro @2026-03-04", "A = text @2026-03-04"},
		},
		{
			"daily log", "2026-03-04-standup.md", "# Launch on 2026-04-01\na\n# Retro (Mon, 2 Mar 2026)\nb\n## Notes\nc",
			[]string{"Launch on 2026-04-01 = a @2026-03-04", "Retro (Mon, 2 Mar 2026) = b @2026-03-02", "Retro (Mon, 2 Mar 2026) › Notes = c @2026-03-02"},
		},
		{
			"decision record", "0007-queue.md", "# 7. Queue\n\n* **Date:** May 6, 2026\n\n## Context\nload",
			[]string{"7. Queue = * **Date:** May 6, 2026 @2026-05-06", "7. Queue › Context = load @2026-05-06"},
		},
		{"date in code", "a.md", "# A\n```\nDate: 2026-01-01\n```", []string{"A = ```\nDate: 2026-01-01\n```"}},
	} {
		d := parse(t, c.file, c.text)
		if got := summary(d); !slices.Equal(got, c.want) || d.warnings != nil {
			t.Errorf("%s: got %q and warnings %q, want %q", c.name, got, d.warnings, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"# A\nDate: 03/04/2026":       "03/04/2026 could be day first or month first",
		"# 03.04.2026\ntext":          "03.04.2026 could be day first or month first",
		"---\ndate: [oops\n---\ntext": "front matter",
	} {
		d := parse(t, "a.md", text)
		if len(d.warnings) != 1 || !strings.Contains(d.warnings[0], want) || len(d.sections) != 1 || !d.sections[0].date.IsZero() {
			t.Errorf("%q: got %q and warnings %q, want one undated section and %q", text, summary(d), d.warnings, want)
		}
	}
}

func TestEncodingsReadAlike(t *testing.T) {
	const text = "---\ndate: 2026-03-04\n---\n# Café\none\ntwo\n"
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	variants := []string{text, "\ufeff" + crlf, strings.ReplaceAll(text, "\n", "\r")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		utf16, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		variants = append(variants, utf16)
	}
	for _, variant := range variants {
		if got := summary(parse(t, "a.md", variant)); !slices.Equal(got, []string{"Café = one\ntwo @2026-03-04"}) {
			t.Errorf("%q: got %q", variant, got)
		}
	}
	for _, notText := range []string{"Caf\xe9", "a\x00b\x00"} {
		if _, err := parseDocument("a.md", []byte(notText)); !errors.Is(err, errNotText) {
			t.Errorf("%q: got %v", notText, err)
		}
	}
}

func TestLongSectionIsSplitWithoutLoss(t *testing.T) {
	body := strings.Repeat("語", graph.MaxBody/2)
	d := parse(t, "a.md", "# Log\n"+body)
	if len(d.sections) != 2 || d.sections[1].title != "Log (part 2)" {
		t.Fatalf("got %d sections", len(d.sections))
	}
	first, second := d.sections[0].body, d.sections[1].body
	if first+second != body || len(first) > graph.MaxBody || !utf8.ValidString(first) {
		t.Errorf("split %d bytes into %d and %d", len(body), len(first), len(second))
	}
}

func FuzzEverySectionIsAValidNote(f *testing.F) {
	f.Add("a.md", "# A\n\tb\n===\n#\n[x]: y\nz\n---")
	f.Add(".md", strings.Repeat("long ", 300)+"\n===\n###### "+strings.Repeat("x", 2000))
	f.Fuzz(func(t *testing.T, name, text string) {
		d, err := parseDocument(strings.ToValidUTF8(name, ""), []byte(text))
		if err != nil {
			return
		}
		for _, s := range d.sections {
			note := graph.Entity{Type: graph.Note, Status: graph.Active, Title: s.title, Body: s.body}
			if err := note.Validate(); err != nil {
				t.Error(err)
			}
		}
	})
}
