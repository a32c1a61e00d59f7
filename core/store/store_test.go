package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"orghub/core/fault"
	"orghub/core/graph"
)

const ws = "workspace"

var byOwner = By{Actor: graph.TheOwner}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func note(title string) *graph.Entity {
	return &graph.Entity{Type: graph.Note, WorkspaceID: ws, Title: title}
}

func create(t *testing.T, s *Store, e *graph.Entity) *graph.Entity {
	t.Helper()
	must(t, s.Update(t.Context(), byOwner, func(tx *Tx) error { return tx.Create(e) }))
	return e
}

func titles(t *testing.T, s *Store) (all []string) {
	t.Helper()
	entities, err := s.Read(func(v *View) ([]*graph.Entity, error) { return v.Newest(Query{Workspace: ws, Limit: 5000}) })
	must(t, err)
	for _, e := range entities {
		all = append(all, e.Title)
	}
	return all
}

func TestCommandsThatShareACommitSucceedOrFailAlone(t *testing.T) {
	s := open(t, t.TempDir())
	refused := errors.New("refused")
	var wg sync.WaitGroup
	for i := range 90 {
		wg.Go(func() {
			err := s.Update(t.Context(), byOwner, func(tx *Tx) error {
				err := tx.Create(&graph.Entity{Type: graph.Task, WorkspaceID: ws, Title: fmt.Sprint(i % 3)})
				if i%3 == 2 {
					panic("a bug")
				}
				if i%3 == 1 {
					return refused
				}
				return err
			})
			if (err == nil) != (i%3 == 0) || errors.Is(err, refused) != (i%3 == 1) {
				t.Errorf("command %d gave %v", i, err)
			}
		})
	}
	wg.Wait()

	if got := titles(t, s); !slices.Equal(got, slices.Repeat([]string{"0"}, 30)) {
		t.Errorf("stored %v; want only the 30 that succeeded", got)
	}
	changes, err := s.Read(func(v *View) ([]*graph.Change, error) { return Take(v.ChangesAfter(0), 100) })
	must(t, err)
	for i, c := range changes {
		if c.Seq != uint64(i+1) || c.Number != int64(i+1) {
			t.Fatalf("change %d has seq %d and task number %d; a failed command left a gap", i+1, c.Seq, c.Number)
		}
	}
	if s.Seq() != 30 {
		t.Errorf("Seq = %d; want 30", s.Seq())
	}
}

func TestBatchesSplitAndOneOversizedCommandIsRefused(t *testing.T) {
	s := open(t, t.TempDir())
	add := func(count int) error {
		return s.Update(t.Context(), byOwner, func(tx *Tx) (err error) {
			for i := 0; i < count && err == nil; i++ {
				e := note("big")
				e.Body = strings.Repeat("x", 7000)
				err = tx.Create(e)
			}
			return err
		})
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if err := add(200); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if err := add(400); !fault.Is(err, fault.TooLarge) {
		t.Errorf("an oversized command gave %v; want too_large", err)
	}
	if got := len(titles(t, s)); got != 800 {
		t.Errorf("stored %d notes; want 800", got)
	}
}

func TestSaveLogsOldValuesAndIgnoresNoChange(t *testing.T) {
	s := open(t, t.TempDir())
	e := create(t, s, note("first"))
	for _, title := range []string{"second", "second"} {
		must(t, s.Update(t.Context(), byOwner, func(tx *Tx) error {
			e.Title, e.Labels = title, []string{}
			return tx.Save(e)
		}))
	}
	history, err := s.Read(func(v *View) ([]*graph.Change, error) { return Take(v.History(e.LastChange), 10) })
	must(t, err)
	if len(history) != 2 || e.Revision != 2 || len(history[0].Old) != 1 || string(history[0].Old["title"]) != `"first"` || history[1].Action != graph.Created {
		t.Errorf("revision %d, history %+v; want a creation and one change of title", e.Revision, history)
	}

	stale := e.Clone()
	stale.Revision--
	if err := s.Update(t.Context(), byOwner, func(tx *Tx) error { return tx.Save(stale) }); err == nil {
		t.Error("saving a stale copy succeeded")
	}
}

func TestFindTakesIDPrefixAndNumberWithinOneWorkspace(t *testing.T) {
	s := open(t, t.TempDir())
	task := create(t, s, &graph.Entity{Type: graph.Task, WorkspaceID: ws, Title: "ours"})
	must(t, s.View(func(v *View) error {
		for _, ref := range []string{task.ID, strings.ToUpper(task.ID), task.ID[:8], "#1", " 1 "} {
			if e, err := v.Find(ws, ref); err != nil || e.ID != task.ID {
				t.Errorf("Find(%q) = %v, %v", ref, e, err)
			}
			if _, err := v.Find("other", ref); !fault.Is(err, fault.NotFound) {
				t.Errorf("Find(%q) in another workspace gave %v", ref, err)
			}
		}
		for _, ref := range []string{"", "#2", task.ID + "0", strings.Repeat("a", 100_000)} {
			if _, err := v.Find(ws, ref); !fault.Is(err, fault.NotFound) {
				t.Errorf("Find(%.20q) gave %v; want not found", ref, err)
			}
		}
		return nil
	}))
}

func TestReopenKeepsEverythingAndSurvivesEmptyFilesFromAKill(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	create(t, s, note("kept"))
	if _, err := Open(dir, Options{}); !errors.Is(err, ErrLocked) {
		t.Errorf("a second Open gave %v; want ErrLocked", err)
	}
	must(t, s.Close())
	if err := s.Update(t.Context(), byOwner, func(*Tx) error { return nil }); !fault.Is(err, fault.Unavailable) {
		t.Errorf("a write after Close gave %v", err)
	}
	must(t, os.WriteFile(filepath.Join(dir, "00099.mem"), nil, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "000099.vlog"), nil, 0o600))

	s = open(t, dir)
	if e := create(t, s, note("later")); e.Ordinal != 2 || !slices.Equal(titles(t, s), []string{"later", "kept"}) {
		t.Errorf("after reopening: ordinal %d, titles %v", e.Ordinal, titles(t, s))
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "FORMAT"), []byte("3\r\n"), 0o600))
	_, err := Open(dir, Options{})
	files, readErr := os.ReadDir(dir)
	must(t, readErr)
	if err == nil || !strings.Contains(err.Error(), "upgrade orghub") || len(files) != 1 {
		t.Errorf("Open gave %v and left %d files", err, len(files))
	}
}

func TestAFullDiskRefusesWritesServesReadsAndRecovers(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, note("before"))
	s.freeBytes = func(string) (uint64, error) { return minFreeToWrite - 1, nil }
	if err := s.Update(t.Context(), byOwner, func(tx *Tx) error { return tx.Create(note("refused")) }); !fault.Is(err, fault.DiskFull) {
		t.Errorf("a write gave %v; want disk_full", err)
	}
	s.freeBytes = freeBytes
	create(t, s, note("after"))
	if got := titles(t, s); !slices.Equal(got, []string{"after", "before"}) {
		t.Errorf("stored %v", got)
	}
}

// followUntil runs a follower until it has handled the change with the given title.
func followUntil(t *testing.T, s *Store, last string, handle func(*graph.Change) error) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	must(t, s.Follow(ctx, Follower{Name: "test", Handle: func(_ context.Context, c *graph.Change) error {
		if c.Title == last {
			stop()
		}
		return handle(c)
	}}))
}

func TestAFollowerParksWhatKeepsFailingAndResumesFromItsCursor(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, note("poison"))
	for range 3 {
		must(t, s.Update(t.Context(), byOwner, func(tx *Tx) (err error) {
			for i := 0; i < followBatch && err == nil; i++ {
				err = tx.Create(note("plain"))
			}
			return err
		}))
	}
	create(t, s, note("end"))
	var handled, attempts atomic.Int64
	followUntil(t, s, "end", func(c *graph.Change) error {
		if c.Title == "poison" {
			attempts.Add(1)
			return errors.New("cannot")
		}
		if next := handled.Add(1) + 1; c.Seq != uint64(next) {
			t.Errorf("got change %d; want %d", c.Seq, next)
		}
		return nil
	})
	stuck, err := s.Read(func(v *View) ([]Parked, error) { return v.Parked(10) })
	must(t, err)
	if attempts.Load() != followAttempts || !slices.Equal(stuck, []Parked{{"test", 1, "cannot"}}) {
		t.Errorf("%d attempts, parked %v", attempts.Load(), stuck)
	}

	var again []uint64
	followUntil(t, s, "end", func(c *graph.Change) error {
		again = append(again, c.Seq)
		return nil
	})
	stuck, err = s.Read(func(v *View) ([]Parked, error) { return v.Parked(10) })
	must(t, err)
	if again[0] != 1 || again[1] != 2*followBatch+1 || again[len(again)-1] != s.Seq() || len(stuck) != 0 {
		t.Errorf("the second run began with %v and left %v parked; want the parked change, then from the cursor on", again[:2], stuck)
	}
}

func TestAStoreOfTheFirstFormatGainsItsColumns(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	workspace := &graph.Entity{Type: graph.Workspace, Title: "Shop"}
	must(t, s.Update(t.Context(), byOwner, func(tx *Tx) error {
		err := tx.Create(workspace)
		task := &graph.Entity{Type: graph.Task, WorkspaceID: workspace.ID, Title: "Old"}
		err = errors.Join(err, tx.Create(task))
		maps.DeleteFunc(tx.overlay, func(key string, _ write) bool { return strings.HasPrefix(key, "b/") || strings.HasPrefix(key, "q/") })
		tx.set(queuePrefix(workspace.ID)+"29999-99-99"+bigEndian(task.Ordinal), nil)
		return err
	}))
	must(t, errors.Join(s.Close(), os.WriteFile(formatFile(dir), []byte("1\n"), 0o600)))

	must(t, open(t, dir).View(func(v *View) error {
		queue, err := Take(v.Queue(workspace.ID), -1)
		if column := slices.Collect(v.Column(workspace.ID, []string{""}, graph.Todo, "")); len(queue) != 1 || len(column) != 1 {
			t.Errorf("the queue has %d tasks and the column %d, want one each", len(queue), len(column))
		}
		return err
	}))
	if format, err := checkFormat(dir); format != Format {
		t.Errorf("the format is %d: %v", format, err)
	}
}
