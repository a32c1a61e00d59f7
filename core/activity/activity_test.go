package activity_test

import (
	"encoding/json/jsontext"
	"slices"
	"testing"

	"orghub/core/activity"
	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/work"
)

func TestHistoryPagesAndNamesWhoDidWhat(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	task := owner.Add(graph.Task, "First", nil)
	owner.Add(graph.Note, "Unrelated", nil)
	wren.Must(work.Update, work.UpdateInput{ID: task.ID, Title: new("Second")})

	in := activity.ListInput{InWorkspace: owner.In(), EntityID: task.ID, Limit: 1}
	newest := owner.Must(activity.List, in)
	in.Cursor = newest.NextCursor
	oldest := owner.Must(activity.List, in)
	if c := newest.Items[0]; c.Actor.Name != "wren" || string(c.Old["title"]) != `"First"` || oldest.Items[0].Action != graph.Created || oldest.NextCursor != "" {
		t.Errorf("the history is %+v, then %+v", c, oldest)
	}
	in.EntityID = owner.Workspace
	owner.Refused(activity.List, in, fault.InvalidInput, "cursor")
}

func TestTheFeedWakesOnlyForItsWorkspace(t *testing.T) {
	owner, other := hubtest.New(t), hubtest.New(t)
	in := activity.WaitInput{InWorkspace: owner.In(), After: owner.Must(hub.Status, owner.In()).Seq, Millis: 1}
	other.Add(graph.Note, "Secret", nil)
	if feed := owner.Must(activity.Wait, in); len(feed.Changes) != 0 || feed.Seq != in.After+1 {
		t.Errorf("the feed gave %+v; want it to pass over the other workspace's change", feed)
	}

	fed := make(chan activity.Feed)
	go func() {
		in.Millis = 50_000
		feed, err := owner.Try(activity.Wait, in)
		if err != nil {
			t.Error(err)
		}
		fed <- feed
	}()
	note := owner.Add(graph.Note, "Ours", nil)
	if feed := <-fed; len(feed.Changes) != 1 || feed.Changes[0].EntityID != note.ID {
		t.Errorf("the feed gave %+v", feed)
	}
}

func TestUndo(t *testing.T) {
	owner := hubtest.New(t)
	first := owner.Add(graph.Task, "First", nil)
	task := owner.Create(work.CreateInput{Type: graph.Task, Title: "Task", Labels: []string{"a"}, DependsOn: []string{first.ID}})
	undo := func(e *graph.Entity) *graph.Entity {
		return owner.Must(activity.Undo, activity.UndoInput{Seq: e.LastChange})
	}

	edited := owner.Must(work.Update, work.UpdateInput{
		ID: task.ID, Body: new("text"), Labels: &[]string{"b"}, DependsOn: &[]string{}, Metadata: map[string]jsontext.Value{"k": []byte("1")},
	})
	owner.Agent("wren").Refused(activity.Undo, activity.UndoInput{Seq: edited.LastChange}, fault.NeedsHuman)
	if e := undo(edited); e.Body != "" || !slices.Equal(e.Labels, task.Labels) || len(e.Metadata) != 0 || e.Status != graph.Blocked {
		t.Errorf("after the undo the task is %+v", e)
	}
	owner.Refused(activity.Undo, activity.UndoInput{Seq: edited.LastChange}, fault.Conflict, "changed since")

	done := owner.Must(work.Update, owner.To(first, graph.Done))
	owner.Refused(activity.Undo, activity.UndoInput{Seq: owner.Get(task).LastChange}, fault.Conflict, "followed from another")
	undo(done)
	owner.Expect(graph.Blocked, task)

	if archived := undo(owner.Add(graph.Note, "Oops", nil)); !archived.Archived || undo(archived).Archived {
		t.Error("undoing a creation should archive, and undoing that should restore")
	}
	d := owner.Must(decision.Resolve, decision.ResolveInput{ID: owner.Add(graph.Decision, "Sure?", nil).ID, Outcome: graph.Approved})
	owner.Refused(activity.Undo, activity.UndoInput{Seq: d.LastChange}, fault.InvalidInput)
}
