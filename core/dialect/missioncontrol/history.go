package missioncontrol

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"orghub/core/decision"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

// about is what an activity, event or session keeps of the given columns. An agent cannot speak for another.
func (c *call) about(args row, columns ...string) row {
	kept := args.Only(columns...).With(row{"metadata": dialect.OrNull(args.Text("metadata"))})
	if c.caller.Kind != graph.ByAgent {
		kept["agent_id"] = dialect.OrNull(args.Text("agent_id"))
	}
	return kept
}

func (c *call) showMessage(e *graph.Entity, defaults row) (row, error) {
	task, taskErr := c.parentTaskID(e)
	agent, agentErr := c.authorID(e, "agent_id")
	shown := mc.Show(e, defaults, row{"task_id": task, "agent_id": agent, "message": cmp.Or(e.Body, e.Title)})
	return shown.Without("updated_at"), errors.Join(taskErr, agentErr)
}

func (c *call) showActivity(e *graph.Entity) (row, error) {
	defaults := row{"activity_type": "updated", "metadata": nil}
	switch {
	case e.Type == graph.Run:
		e = e.Clone()
		defaults["activity_type"], e.Author = "spawned", e.Assignee
		if e.Body = strings.TrimSpace("A run of " + cmp.Or(e.Run.Errand, "coding") + " is " + string(e.Status) + ". " + e.Run.Result); e.Status == graph.RunFailed {
			defaults["activity_type"] = "failed"
		}
	case e.ExternalIDs[pipeline.Linear+"-comment"] != "":
		defaults["activity_type"] = "linear_comment"
	case e.Kind == pipeline.KindFeedback:
		defaults["activity_type"] = "manual_feedback"
	}
	return c.showMessage(e, defaults)
}

// attached pages through what hangs on a task, less its events and sessions.
func (c *call) attached(task *graph.Entity, args row, types ...graph.Type) ([]*graph.Entity, error) {
	return c.page([]*graph.Entity{{ID: task.WorkspaceID}}, work.ListInput{ParentID: task.ID, Types: types}, args, func(e *graph.Entity) bool {
		return e.Source != mc.Events.Source() && e.Source != mc.Sessions.Source()
	})
}

func listActivities(c *call, task *graph.Entity, args row) ([]row, error) {
	types := []graph.Type{graph.Comment}
	if c.caller.Has(op.AgentsRead) {
		types = append(types, graph.Run)
	}
	found, err := c.attached(task, args, types...)
	if err != nil {
		return nil, err
	}
	return dialect.Each(found, c.showActivity)
}

func addActivity(c *call, task *graph.Entity, args row) (row, error) {
	if err := cmp.Or(required(args, "message"), texts(args, "activity_type")); err != nil {
		return nil, err
	}
	args["activity_type"] = cmp.Or(args.Text("activity_type"), "updated")
	in := work.CreateInput{InWorkspace: c.in, Type: graph.Comment, ParentID: task.ID, Body: args.Text("message"), Metadata: c.about(args, "activity_type").Metadata()}
	switch args["activity_type"] {
	case "manual_feedback":
		if c.caller.Kind == graph.ByOwner {
			in.Kind = pipeline.KindFeedback
		}
	case "linear_comment":
		in.Kind = dispatch.KindAside // nobody can tell who wrote it there
	case "needs_human":
		if _, err := c.do(decision.Ask, decision.AskInput{InWorkspace: c.in, ParentID: task.ID, Title: graph.TitleFrom(in.Body), Body: in.Body}); err != nil {
			return nil, err
		}
	}
	e, err := c.do(work.Create, in)
	if err != nil {
		return nil, err
	}
	return c.showActivity(e)
}

func showDeliverable(task, e *graph.Entity) row {
	return row{
		"id": mc.ID(e), "task_id": mc.ID(task), "deliverable_type": cmp.Or(e.Kind, "artifact"), "title": e.Title,
		"path": dialect.OrNull(e.URL), "description": dialect.OrNull(e.Body), "created_at": mc.Stamp(e.When()),
	}
}

func listDeliverables(c *call, task *graph.Entity, args row) ([]row, error) {
	found, err := c.attached(task, args, graph.Artifact)
	return each(found, func(e *graph.Entity) row { return showDeliverable(task, e) }), err
}

func addDeliverable(c *call, task *graph.Entity, args row) (row, error) {
	if err := texts(args, "deliverable_type", "title", "path", "description"); err != nil {
		return nil, err
	}
	e, err := c.do(work.Create, work.CreateInput{
		InWorkspace: c.in, Type: graph.Artifact, ParentID: task.ID, Title: cmp.Or(graph.OneLine(args.Text("title")), "Untitled deliverable"),
		Kind: args.Text("deliverable_type"), URL: args.Text("path"), Body: args.Text("description"),
	})
	if err != nil {
		return nil, fault.Rename(err, "url", "path", "kind", "deliverable_type")
	}
	return showDeliverable(task, e), nil
}

// log adds to a book, about a task if there is one.
func (c *call) log(book mc.Book, task *graph.Entity, columns row) (*graph.Entity, error) {
	in := mc.LogInput{InWorkspace: c.in, Book: book, Columns: columns}
	if task != nil {
		in.TaskID = task.ID
	}
	return c.do(mc.Log, in)
}

// logGiven is log for a request, which goes to the workspace of its task or else its agent.
func (c *call) logGiven(book mc.Book, args row, columns ...string) (task *graph.Entity, err error) {
	if id := args.Text("agent_id"); id != "" {
		_, err = c.find(graph.Agent, id)
	}
	if id := args.Text("task_id"); id != "" && err == nil {
		task, err = c.find(graph.Task, id)
	}
	if err != nil {
		return nil, err
	}
	return c.log(book, task, c.about(args, columns...))
}

// latest merges the newest of a book from each workspace, by when they happened.
func (c *call) latest(book mc.Book, args row, limit int) (all []*graph.Entity, _ error) {
	workspaces, err := c.selected(args)
	if err != nil {
		return nil, err
	}
	for _, workspace := range workspaces {
		page, err := c.do(mc.Journal, mc.JournalInput{WorkspaceID: workspace.ID, Book: book, Limit: limit})
		if all = append(all, page.Items...); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(all, func(a, b *graph.Entity) int { return b.When().Compare(a.When()) })
	return all[:min(len(all), limit)], nil
}

func (c *call) showEvent(e *graph.Entity) (row, error) { return c.showMessage(e, nulls("metadata")) }

func listEvents(c *call, args row) ([]row, error) {
	limit, err := limitOf(args, 50)
	if err != nil {
		return nil, err
	}
	since := args.Time("since")
	if since.IsZero() && args.Text("since") != "" {
		return nil, fault.Invalid("since", "must be a time such as 2027-01-05T09:30:00Z or 2027-01-05 09:30:00; write a + as %%2B")
	}
	events, err := c.latest(mc.Events, args, limit)
	if err != nil {
		return nil, err
	}
	return dialect.Each(slices.DeleteFunc(events, func(e *graph.Entity) bool { return !e.When().After(since) }), c.showEvent)
}

func addEvent(c *call, args row) (row, error) {
	if err := required(args, "type", "message"); err != nil {
		return nil, err
	}
	e, err := c.logGiven(mc.Events, args, "type", "message")
	if err != nil {
		return nil, err
	}
	return c.showEvent(e)
}

func (c *call) showSession(e *graph.Entity) (row, error) {
	shown, err := c.showMessage(e, nulls("channel", "ended_at").With(row{"status": "active", "session_type": "persistent"}))
	return shown.Without("message").With(row{"openclaw_session_id": mc.SessionID(shown), "updated_at": mc.Show(e, nil, nil)["updated_at"]}), err
}

func listSessions(c *call, args row) ([]row, error) {
	limit, err := limitOf(args, maxPage)
	if err != nil {
		return nil, err
	}
	sessions, err := c.latest(mc.Sessions, args, limit)
	if err != nil {
		return nil, err
	}
	return dialect.Each(sessions, c.showSession)
}

func addSession(c *call, args row) (row, error) {
	args["openclaw_session_id"] = mc.SessionID(args)
	if err := cmp.Or(required(args, "openclaw_session_id"), texts(args, "channel", "status", "session_type", "ended_at")); err != nil {
		return nil, err
	}
	e, err := c.logGiven(mc.Sessions, args, "openclaw_session_id", "channel", "status", "session_type", "ended_at")
	if err != nil {
		return nil, err
	}
	return c.showSession(e)
}
