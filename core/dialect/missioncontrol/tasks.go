package missioncontrol

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

// keptOfTasks have no place in a task, or say more than its own field does.
var keptOfTasks = []string{"status", "due_date", "assigned_agent_id", "source", "task_type", "linear_issue_id", "linear_issue_url", "external_id", "external_url"}

func onTask[Out any](do func(*call, *graph.Entity, row) (Out, error)) route {
	return func(c *call, args row) (any, error) {
		task, err := c.find(graph.Task, c.id)
		if err != nil {
			return nil, err
		}
		return do(c, task, args)
	}
}

func getTask(c *call, task *graph.Entity, _ row) (row, error) { return c.showTask(task) }

func (c *call) showTask(task *graph.Entity) (row, error) {
	parent, parentErr := c.parentTaskID(task)
	assignee, assigneeErr := c.agentID(task, task.Assignee, "assigned_agent_id")
	author, authorErr := c.authorID(task, "created_by_agent_id")
	state, stateErr := c.triageOf(task)
	defaults := row{"source": "manual", "linear_issue_id": nil, "linear_issue_url": nil}
	if ticket := task.ExternalIDs[pipeline.Linear]; ticket != "" {
		defaults = row{"source": pipeline.Linear, "linear_issue_id": ticket, "linear_issue_url": task.URL}
	} else if task.Flow != nil && task.Flow.Part {
		defaults["source"] = "swarm-bridge"
	}
	shown := mc.Show(task, defaults, row{
		"title": task.Title, "description": dialect.OrNull(task.Body), "status": mc.StatusOf(task), "priority": mc.PriorityOf(task),
		"assigned_agent_id": assignee, "created_by_agent_id": author, "workspace_id": c.workspaceID(task.WorkspaceID),
		"parent_task_id": parent, mc.TriageColumn: dialect.OrNull(row{"": state}.Text("")),
	})
	if due := shown.Time("due_date"); due.Format(time.DateOnly) != task.DueDate {
		shown["due_date"] = dialect.OrNull(task.DueDate)
	}
	return shown, errors.Join(parentErr, assigneeErr, authorErr, stateErr)
}

// parentTaskID gives the id of the task that an entity hangs on, or null.
func (c *call) parentTaskID(e *graph.Entity) (any, error) {
	if e.ParentID == "" {
		return nil, nil
	}
	parent, err := c.do(work.Get, op.Target{WorkspaceID: e.WorkspaceID, ID: e.ParentID})
	if err != nil || parent.Type != graph.Task {
		return nil, err
	}
	return mc.ID(parent), nil
}

func checkStatus(status string) error {
	if mc.Statuses[status] == "" {
		return fault.Invalid("status", "must be one of %s", strings.Join(slices.Sorted(maps.Keys(mc.Statuses)), ", "))
	}
	return nil
}

func listTasks(c *call, args row) ([]row, error) {
	workspaces, err := c.selected(args)
	if err != nil {
		return nil, err
	}
	assignee, err := c.nameOf(args.Text("assigned_agent_id"))
	if err != nil {
		return nil, err
	}
	in, status := work.ListInput{Type: graph.Task}, args.Text("status")
	if status != "" {
		if err := checkStatus(status); err != nil {
			return nil, err
		}
		// In the pipeline, any open task may go by any open status.
		if in.Status = mc.Statuses[status]; !in.Status.Closed() {
			in.Statuses = []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked}
		}
	}
	tasks, err := c.page(workspaces, in, args, func(task *graph.Entity) bool {
		return (status == "" || mc.StatusOf(task) == status) && (assignee == "" || strings.EqualFold(task.Assignee, assignee))
	})
	if err != nil {
		return nil, err
	}
	return dialect.Each(tasks, c.showTask)
}

// patchFrom turns the given columns into a change of a task's own fields.
func (c *call) patchFrom(args row) (p work.Patch, _ error) {
	if err := texts(args, append([]string{"title", "description", "priority", "parent_task_id"}, keptOfTasks...)...); err != nil {
		return p, err
	}
	if p.Body = given(args, "description"); args.Has("title") {
		p.Title = new(graph.OneLine(args.Text("title")))
	}
	if args.Has("status") {
		if err := checkStatus(args.Text("status")); err != nil {
			return p, err
		}
		p.Status = mc.Statuses[args.Text("status")]
	}
	if priority, known := mc.Priorities[args.Text("priority")]; !known {
		return p, fault.Invalid("priority", "must be one of low, normal, high, urgent")
	} else if args.Has("priority") {
		p.Priority = &priority
	}
	if p.DueDate = given(args, "due_date"); !args.Time("due_date").IsZero() {
		p.DueDate = new(args.Time("due_date").Format(time.DateOnly))
	}
	if args.Has("assigned_agent_id") {
		name, err := c.nameOf(args.Text("assigned_agent_id"))
		if p.Assignee = &name; err != nil {
			return p, err
		}
	}
	if p.ParentID = given(args, "parent_task_id"); dialect.Value(p.ParentID) != "" {
		parent, err := c.find(graph.Task, *p.ParentID) // which takes a new task to its parent's workspace
		if err != nil {
			return p, err
		}
		p.ParentID = &parent.ID
	}
	return p, nil
}

func createTask(c *call, args row) (row, error) {
	if err := cmp.Or(required(args, "title"), c.enter(args.Text("workspace_id"))); err != nil {
		return nil, err
	}
	args["status"] = cmp.Or(args.Text("status"), "inbox")
	p, err := c.patchFrom(args)
	if err != nil {
		return nil, err
	}
	task, err := c.do(work.Create, work.CreateInput{
		InWorkspace: c.in, Type: graph.Task, Title: *p.Title, Body: dialect.Value(p.Body), Status: p.Status, Priority: dialect.Value(p.Priority),
		Assignee: dialect.Value(p.Assignee), DueDate: dialect.Value(p.DueDate), ParentID: dialect.Value(p.ParentID), Metadata: args.Only(keptOfTasks...).Metadata(),
	})
	if err != nil {
		return nil, err
	}
	// The task stands whatever follows, so a failure must not make its caller create it again.
	later, warning := c.withTriage(task, args)
	if warning == nil && args["status"] == "inbox" {
		task = later
		later, warning = c.admit(task)
	}
	shown, err := c.showTask(cmp.Or(later, task))
	if warning != nil {
		shown["warning"] = "The task was created, but " + fault.From(warning).Message
	}
	return shown, err
}

// admit sends a task through the pipeline, if that has a repository.
func (c *call) admit(task *graph.Entity) (*graph.Entity, error) {
	if !c.caller.HasAll(slices.Concat(pipeline.List.Needs, pipeline.Enter.Needs)...) {
		return task, nil
	}
	overview, err := c.do(pipeline.List, pipeline.ListInput{InWorkspace: c.in, ID: task.ID})
	if err != nil || !overview.SetUp {
		return task, err
	}
	return c.do(pipeline.Enter, at(task))
}

func updateTask(c *call, task *graph.Entity, args row) (row, error) {
	task, err := c.change(task, args)
	if err != nil {
		return nil, err
	}
	return c.showTask(task)
}

func (c *call) change(task *graph.Entity, args row) (*graph.Entity, error) {
	if ref := args.Text("workspace_id"); ref != "" {
		if workspace, err := c.workspace(ref); err != nil || workspace.ID != task.WorkspaceID {
			return nil, cmp.Or[error](err, fault.Invalid("workspace_id", "of a task cannot change; create a task in the other workspace"))
		}
	}
	// A row that is sent back as it was read must not move the task.
	if args.Text("status") == mc.StatusOf(task) {
		args = args.Without("status")
	}
	if was, err := c.parentTaskID(task); err != nil {
		return nil, err
	} else if args.Text("parent_task_id") == (row{"": was}).Text("") {
		args = args.Without("parent_task_id")
	}
	p, err := c.patchFrom(args)
	if err == nil {
		_, err = c.withTriage(task, args) // first, as its answers may free the task to move
	}
	if err != nil {
		return nil, err
	}
	return dialect.Again(func() (*graph.Entity, error) {
		now, err := c.do(work.Get, at(task))
		if err != nil {
			return nil, err
		}
		if kept := args.Only(keptOfTasks...); len(kept) > 0 {
			p.Metadata = mc.Kept(now).With(kept).Metadata()
		}
		return c.do(work.Update, work.UpdateInput{Target: at(now), Revision: now.Revision, Patch: p})
	})
}

func setStatus(c *call, task *graph.Entity, args row) (row, error) {
	if err := required(args, "status"); err != nil {
		return nil, err
	}
	task, err := c.change(task, args.Only("status"))
	if err != nil {
		return nil, err
	}
	if _, err := c.log(mc.Events, task, row{"type": "task_status_changed", "message": "Moved to " + mc.StatusOf(task)}); err != nil {
		return nil, err
	}
	return c.showTask(task)
}

func deleteTask(c *call, task *graph.Entity, _ row) (row, error) {
	return succeeded(c.do(work.Archive, at(task)))
}
