package activity_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"orghub/core/activity"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

func TestAwayTellsOnlyOfItsPeriod(t *testing.T) {
	owner := hubtest.New(t)
	finish := func(title string) *graph.Entity {
		return owner.Must(work.Update, owner.To(owner.Add(graph.Task, title, nil), graph.Done))
	}
	in := activity.AwayInput{InWorkspace: owner.In(), Since: finish("Earlier").UpdatedAt}
	kept := finish("Kept")
	owner.Must(work.Update, owner.To(finish("Reopened"), graph.Todo))
	owner.Add(graph.Decision, "Still open?", nil)
	in.Until = owner.Add(graph.Note, "Noted", nil).CreatedAt
	finish("Later")

	news := owner.Must(activity.Away, in)
	if news.Finished.Count != 1 || news.Finished.Items[0].ID != kept.ID || news.Finished.Partial || news.Noted.Count != 1 || news.Decided.Count != 0 {
		t.Errorf("the news is %+v", news)
	}
	if waiting := owner.Must(activity.Waiting, struct{}{}); waiting.Decisions[owner.Workspace] != 1 {
		t.Errorf("waiting: %v", waiting)
	}
	owner.Agent("wren").Refused(activity.Away, in, fault.NeedsHuman)
}

func TestEditsOfManyAreUndoneLastFirst(t *testing.T) {
	owner := hubtest.New(t)
	a, b, note := owner.Add(graph.Task, "A", nil), owner.Add(graph.Task, "B", nil), owner.Add(graph.Note, "N", nil)
	edit := func(in activity.UpdateManyInput, ids ...string) *activity.Edits {
		in.InWorkspace, in.IDs = owner.In(), ids
		return owner.Must(activity.UpdateMany, in)
	}

	urgent := edit(activity.UpdateManyInput{Priority: new(graph.Urgent)}, a.ID, a.ID)
	done := edit(activity.UpdateManyInput{Status: graph.Done}, a.ID, note.ID, b.ID)
	gone := edit(activity.UpdateManyInput{Archived: new(true)}, a.ID, b.ID)
	if len(urgent.Changes) != 1 || len(done.Changes) != 2 || len(done.Refused) != 1 || done.Refused[0].ID != note.ID || !strings.Contains(done.Refused[0].Reason, "status") {
		t.Fatalf("the edits gave %+v and %+v", urgent, done)
	}
	owner.Refused(activity.Undo, activity.UndoInput{Seq: urgent.Changes[0]}, fault.Conflict, "changed since")
	owner.Must(work.Update, work.UpdateInput{ID: note.ID, Body: new("Edited since")})
	all := slices.Concat([]uint64{note.Ordinal}, urgent.Changes, done.Changes, gone.Changes)
	if left := owner.Must(activity.UndoMany, activity.UndoManyInput{Changes: all}); len(left.Reasons) != 1 || owner.Get(note).Archived {
		t.Errorf("only the note's creation should stand, but the undo left %q", left.Reasons)
	}
	if e := owner.Get(a); e.Archived || e.Status != graph.Todo || e.Priority != a.Priority {
		t.Errorf("after the undos it is %+v", e)
	}
	owner.Agent("wren").Refused(activity.UpdateMany, activity.UpdateManyInput{IDs: []string{a.ID}, Status: graph.Done}, fault.NeedsHuman)
}

func BenchmarkAwayAfter100000Changes(b *testing.B) {
	st, err := store.Open(b.TempDir(), store.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		if err := st.Close(); err != nil {
			b.Error(err)
		}
	})
	catalog := op.NewCatalog(st, nil)
	activity.New(st, nil).Register(catalog)
	owner := op.Request{Caller: op.Caller{Actor: graph.TheOwner, WorkspaceID: "busy"}}
	for range 200 {
		err := st.Update(b.Context(), store.ByHub, func(tx *store.Tx) error {
			for i := range 500 {
				if err := tx.Create(&graph.Entity{Type: graph.Task, WorkspaceID: "busy", Title: fmt.Sprint("Task ", i), Status: graph.Done}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	in := activity.AwayInput{Since: time.Now().Add(-time.Hour), Until: time.Now()}
	for b.Loop() {
		if news, err := catalog.Call(b.Context(), owner, activity.Away, in); err != nil || !news.Finished.Partial {
			b.Fatalf("the news is %+v, %v; want it cut short", news, err)
		}
	}
}
