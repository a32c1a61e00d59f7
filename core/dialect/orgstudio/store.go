package orgstudio

import (
	"bufio"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"log/slog"
	"maps"
	"net/http"
	"slices"

	"orghub/core/activity"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/op"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

// wholeStore streams the tasks, so that it holds one page of them at a time.
func wholeStore(c *call) (object, error) {
	if err := c.caller.Need(op.ReadScopes...); err != nil {
		return nil, err
	}
	workspace, err := c.do(work.Get, c.at(c.in.WorkspaceID))
	if err != nil {
		return nil, err
	}
	initiatives, err := c.all(work.ListInput{Type: graph.Initiative})
	if err != nil {
		return nil, err
	}
	projects, err := dialect.Each(initiatives, c.showProject)
	if err != nil {
		return nil, err
	}
	head := object{}
	if others := workspace.Metadata[studio.StoreKey]; others.Kind() == '{' {
		if err := json.Unmarshal(others, &head); err != nil {
			return nil, err
		}
	}
	head["projects"], head["settings"] = projects, c.showSettings(workspace)
	delete(head, "tasks")

	dialect.Begin(c.w, http.StatusOK, "application/json")
	out := bufio.NewWriterSize(c.w, 64<<10)
	if err := cmp.Or(c.writeStore(jsontext.NewEncoder(out, op.Lenient, json.Deterministic(true)), head), out.Flush()); err != nil && c.r.Context().Err() == nil {
		slog.Warn("GET /api/store was cut short", "error", err) // and its JSON is unfinished, so no client takes it for whole
	}
	return nil, nil
}

func (c *call) writeStore(enc *jsontext.Encoder, head object) error {
	err := enc.WriteToken(jsontext.BeginObject)
	for _, name := range slices.Sorted(maps.Keys(head)) {
		err = cmp.Or(err, enc.WriteToken(jsontext.String(name)), json.MarshalEncode(enc, head[name]))
	}
	if err := cmp.Or(err, enc.WriteToken(jsontext.String("tasks")), enc.WriteToken(jsontext.BeginArray)); err != nil {
		return err
	}
	for _, archived := range []bool{false, true} {
		for e, err := range c.list(work.ListInput{Type: graph.Task, Archived: archived}) {
			if err != nil {
				return err
			}
			if isGone(e) {
				continue
			}
			task, err := c.showTask(e)
			if err != nil {
				return err
			}
			if err := json.MarshalEncode(enc, task); err != nil {
				return err
			}
		}
	}
	return cmp.Or(enc.WriteToken(jsontext.EndArray), enc.WriteToken(jsontext.EndObject))
}

// showTask returns a task with all that Org Studio has inside it.
func (c *call) showTask(e *graph.Entity) (studio.Task, error) {
	t := studio.TaskOf(e, c.people)
	for _, add := range []func(*studio.Task, *graph.Entity) error{c.addPlace, c.addWaits, c.addAttached, c.addHistory} {
		if err := add(&t, e); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (c *call) addPlace(t *studio.Task, e *graph.Entity) (err error) {
	for e.ParentID != "" {
		if e, err = c.level(e.ParentID); err != nil {
			return err
		}
		switch {
		case e.Type == graph.Initiative:
			t.ProjectID = studio.IDOf(e)
		case e.Type == graph.Workstream:
			t.SectionID = studio.ComponentOf(e, nil).ID
		case e.Version != nil:
			t.Version = studio.Text(e.Version.Name)
		}
	}
	return nil
}

func (c *call) addWaits(t *studio.Task, e *graph.Entity) error {
	for _, id := range e.DependsOn {
		dependency, err := c.do(work.Get, c.at(id))
		if err != nil {
			return err
		}
		if n := studio.Number(dependency.Number); n > 0 {
			t.BlockedBy = append(t.BlockedBy, n)
		}
	}
	if e.Status != graph.Blocked && len(e.Waits) == 0 && len(e.DependsOn) > 0 {
		t.BlockedBy, t.PreviouslyBlockedBy = nil, t.BlockedBy
	}
	if e.Status != graph.Blocked {
		t.BlockedReason = ""
	}
	if e.Status == graph.InReview && t.Status == studio.StatusBlocked {
		t.BlockedReason = "It is in review."
	}
	for _, wait := range e.Waits {
		if wait.Kind == graph.OnDependency || !c.caller.Has(op.DecisionsRead) {
			continue
		}
		hold, err := c.do(work.Get, c.at(wait.ID))
		if err != nil {
			return err
		}
		if t.BlockedReason = cmp.Or(hold.Body, hold.Title); hold.Kind == work.KindLoopPause {
			t.LoopPausedAt, t.LoopPauseReason = studio.MillisOf(hold.When()), t.BlockedReason
		}
	}
	return nil
}

func (c *call) addAttached(t *studio.Task, e *graph.Entity) error {
	attached, err := c.all(work.ListInput{ParentID: e.ID, Types: []graph.Type{graph.Comment, graph.Receipt}, Archived: e.Archived})
	for _, a := range attached {
		switch {
		case a.Type == graph.Receipt && a.Kind == work.KindReviewNotes:
			t.ReviewNotes = cmp.Or(a.Body, a.Title)
		case a.Type == graph.Comment:
			comment := studio.CommentOf(a, c.people)
			if t.Comments = append(t.Comments, comment); a.Kind == dispatch.KindHandoff {
				t.DevHandoff = handoffOf(comment)
			}
		}
	}
	return err
}

func handoffOf(c studio.Comment) *studio.Handoff {
	return &studio.Handoff{Author: c.Author, Message: c.Content, CreatedAt: c.CreatedAt, Others: c.Others}
}

// addHistory follows the history that was imported with the moves among the task's latest changes.
func (c *call) addHistory(t *studio.Task, e *graph.Entity) error {
	imported := e.ExternalIDs[studio.System] != ""
	if imported && e.Revision == 1 || !c.caller.HasAll(op.ReadScopes...) {
		return nil
	}
	changes, err := c.do(activity.List, activity.ListInput{InWorkspace: c.in, EntityID: e.ID, Limit: 500})
	for _, change := range slices.Backward(changes.Items) {
		if moved := change.Action == graph.Created || change.Old["status"] != nil; moved && change.Origin != graph.Imported {
			t.StatusHistory = append(t.StatusHistory, studio.Move{
				Status: studio.StatusName(change.Status, "review"), Timestamp: studio.MillisOf(change.At), By: c.people.Shown(change.Actor.Speaker(), ""),
			})
		}
	}
	return err
}
