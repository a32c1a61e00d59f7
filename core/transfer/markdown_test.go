package transfer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/transfer"
	"orghub/core/work"
)

// A rig is a real store and a folder to import from.
type rig struct {
	t      testing.TB
	store  *store.Store
	cat    *op.Catalog
	caller op.Caller
	dir    string
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func newRig(tb testing.TB) *rig {
	st, err := store.Open(tb.TempDir(), store.Options{})
	check(tb, err)
	tb.Cleanup(func() { check(tb, st.Close()) })
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	check(tb, err)
	r := &rig{tb, st, op.NewCatalog(st, func(id string) string { return id }), op.Caller{Actor: graph.TheOwner}, dir}
	w := work.New(st, decision.New(st), nil)
	w.Register(r.cat)
	transfer.New(st, w, new(transfer.Meter)).Register(r.cat)
	r.caller.WorkspaceID = r.must(work.Create, work.CreateInput{Type: graph.Workspace, Title: "Acme"}).ID
	return r
}

func (r *rig) try[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return r.cat.Call(r.t.Context(), op.Request{Caller: r.caller}, o, in)
}

func (r *rig) must[In, Out any](o op.Op[In, Out], in In) Out {
	r.t.Helper()
	out, err := r.try(o, in)
	check(r.t, err)
	return out
}

func (r *rig) write(name, text string) string {
	path := filepath.Join(r.dir, name)
	check(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(r.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// counts are what a report says of the notes.
type counts struct{ created, updated, unchanged, archived, kept int }

func (r *rig) imports(path string, want counts) transfer.Report {
	r.t.Helper()
	report := r.must(transfer.ImportMarkdown, transfer.MarkdownInput{Path: path})
	if got := (counts{report.Created, report.Updated, report.Unchanged, report.Archived, report.Kept}); got != want {
		r.t.Errorf("got %+v, want %+v", got, want)
	}
	return report
}

// notes returns the live notes, oldest first.
func (r *rig) notes() []*graph.Entity {
	notes, err := r.store.Read(func(v *store.View) ([]*graph.Entity, error) {
		return v.Newest(store.Query{Workspace: r.caller.WorkspaceID, Types: []graph.Type{graph.Note}, Limit: 10_000})
	})
	check(r.t, err)
	slices.Reverse(notes)
	return notes
}

func (r *rig) holds(bodies ...string) {
	r.t.Helper()
	var got []string
	for _, note := range r.notes() {
		got = append(got, note.Body)
	}
	if !slices.Equal(got, bodies) {
		r.t.Errorf("the notes are %q, want %q", got, bodies)
	}
}

func TestNotesKeepSourceAndDate(t *testing.T) {
	r := newRig(t)
	path := r.write("MEMORY.md", "---\ntype: project\n---\n# Rules\nBe brief\n# 2026-03-04\nShipped")
	modified := time.Date(2026, 5, 6, 7, 8, 9, 0, time.UTC)
	check(t, os.Chtimes(path, modified, modified))
	r.imports(path, counts{created: 2})

	r.write("MEMORY.md", "---\ntype: project\n---\n# Rules\nBe brief\n# 2026-03-04\nShipped it")
	r.imports(path, counts{unchanged: 1, updated: 1})
	notes := r.notes()
	if n := notes[0]; n.Source != path || !n.OccurredAt.Equal(modified) || n.AuthorKind != graph.ByOther || string(n.Metadata["front_matter"]) != `"type: project"` {
		t.Errorf("got %+v", n)
	}
	if got := notes[1].OccurredAt.Format(time.DateOnly); got != "2026-03-04" {
		t.Errorf("dated %s", got)
	}
	change, err := r.store.Read(func(v *store.View) (*graph.Change, error) { return v.Change(r.store.Seq()) })
	if err != nil || change.Origin != graph.Imported {
		t.Errorf("the last change is %+v, %v", change, err)
	}
}

func TestSameFileByAnyPathAddsNoCopies(t *testing.T) {
	r := newRig(t)
	path := r.write("docs/AGENTS.md", "# A\none\n# B\ntwo")
	r.imports(path, counts{created: 2})
	link := filepath.Join(r.dir, "CLAUDE.md")
	check(t, os.Symlink(path, link))
	seq := r.store.Seq()
	for _, spelling := range []string{path, r.dir, r.dir + "/docs/", r.dir + "/docs/../docs/./AGENTS.md", link} {
		r.imports(spelling, counts{unchanged: 2})
	}
	if r.store.Seq() != seq {
		t.Error("importing again wrote to the log")
	}

	moved := filepath.Join(r.dir, "moved.md")
	check(t, os.Rename(path, moved))
	r.imports(moved, counts{updated: 2})
	r.imports(moved, counts{unchanged: 2})
	r.imports(r.write("copy.md", "# A\none\n# B\ntwo"), counts{created: 2})
}

func TestNotesFollowTheirSections(t *testing.T) {
	r := newRig(t)
	path := r.write("log.md", "# Note\none\n# Note\ntwo\n# Old name\nthree")
	r.imports(path, counts{created: 3})

	r.write("log.md", "# Note\nzero\n# Note\none\n# Note\ntwo\n# New name\nthree")
	r.imports(path, counts{created: 1, unchanged: 2, updated: 1})
	r.holds("one", "two", "three", "zero")

	r.write("log.md", "# Note\ntwo")
	r.imports(path, counts{unchanged: 1, archived: 3})
	r.imports(path, counts{unchanged: 1})
	r.holds("two")

	r.write("log.md", "# Note\ntwo\n# New name\nthree again")
	r.imports(path, counts{unchanged: 1, updated: 1})
	r.holds("two", "three again")
}

func TestChangesInTheHubAreKept(t *testing.T) {
	r := newRig(t)
	path := r.write("a.md", "# Edited\none\n# Archived\ntwo\n# Superseded\nthree")
	r.imports(path, counts{created: 3})
	notes := r.notes()
	r.must(work.Update, work.UpdateInput{ID: notes[0].ID, Body: new("mine")})
	r.must(work.Archive, op.Target{ID: notes[1].ID})
	r.must(work.Create, work.CreateInput{Type: graph.Note, Body: "successor", Supersedes: notes[2].ID})
	r.imports(path, counts{kept: 3})

	r.write("a.md", "# Edited\nONE\n# Archived\nTWO\n# Superseded\nthree")
	if report := r.imports(path, counts{kept: 3}); !strings.Contains(report.String(), `"Edited" changed both in the file and in the hub`) {
		t.Errorf("no warning in:\n%s", report)
	}
	r.write("a.md", "")
	if report := r.imports(path, counts{kept: 2}); !strings.Contains(report.String(), "a.md: it has no text") {
		t.Errorf("no warning in:\n%s", report)
	}
	r.holds("mine", "three", "successor")
}

func TestDryRunSaysWhatIsSkipped(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"a.md", "sub/B.MD", ".git/c.md", "node_modules/d.md", "._a.md", "logo.png"} {
		r.write(name, "text")
	}
	r.write("latin.md", "Caf\xe9")
	got := r.must(transfer.ImportMarkdown, transfer.MarkdownInput{Path: r.dir, DryRun: true}).String()
	for _, want := range []string{"Read 2 files", "2 created", "Skipped .git", "Skipped node_modules", "Skipped ._a.md", "Skipped latin.md: not UTF-8", "1 other file", "dry run"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	r.holds()
	r.imports(filepath.Join(r.dir, ".git"), counts{created: 1})
}

func TestFileLargerThanATransaction(t *testing.T) {
	const sections = 500
	r := newRig(t)
	for _, round := range []struct {
		word string
		want counts
	}{{"first ", counts{created: sections}}, {"again ", counts{updated: sections}}} {
		var text strings.Builder
		for i := range sections {
			fmt.Fprintf(&text, "# Part %d\n%s\n", i, strings.Repeat(round.word, 1100))
		}
		r.imports(r.write("big.md", text.String()), round.want)
	}
	if got := len(r.notes()); got != sections {
		t.Errorf("got %d notes", got)
	}
}

func TestRefusals(t *testing.T) {
	r := newRig(t)
	for path, want := range map[string]string{
		"notes.md":                      "must be absolute",
		filepath.Join(r.dir, "gone.md"): "cannot be read",
		r.write("a.md", "\x00\x01"):     "not UTF-8",
	} {
		if _, err := r.try(transfer.ImportMarkdown, transfer.MarkdownInput{Path: path}); !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	r.caller.Actor, r.caller.Scopes = graph.Actor{Kind: graph.ByAgent, Name: "wren"}, op.AllScopes
	if _, err := r.try(transfer.ImportMarkdown, transfer.MarkdownInput{Path: r.dir}); !fault.Is(err, fault.NeedsHuman) {
		t.Errorf("an agent got %v", err)
	}
}
