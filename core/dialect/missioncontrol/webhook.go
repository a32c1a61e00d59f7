package missioncontrol

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

var completion = regexp.MustCompile(`(?is)TASK_COMPLETE:\s*(\S.*)`)

// complete is the webhook. It moves the task as any other call would, and says where it really is.
func complete(c *call, args row) (_ row, err error) {
	var task *graph.Entity
	status, summary := cmp.Or(args.Text("status"), "review"), cmp.Or(strings.TrimSpace(args.Text("summary")), "Task completed")
	switch said := completion.FindStringSubmatch(args.Text("message")); {
	case !slices.Contains([]string{"review", "testing", "done"}, status):
		err = fault.Invalid("status", "must be review, testing or done")
	case args.Text("task_id") != "":
		task, err = c.find(graph.Task, args.Text("task_id"))
	case args.Text("session_id") == "" || said == nil:
		err = fault.Invalid("task_id", "is required, or else a session_id and a message such as \"TASK_COMPLETE: what was done\"")
	default:
		status, summary = "testing", strings.TrimSpace(said[1])
		task, err = c.taskOfSession(args.Text("session_id"))
	}
	if err == nil && !task.Status.Closed() && mc.StatusOf(task) != "review" {
		task, err = c.change(task, row{"status": status})
	}
	if err != nil {
		return nil, err
	}
	agentID, err := c.agentID(task, task.Assignee, "assigned_agent_id")
	if err != nil {
		return nil, err
	}
	if _, err := c.log(mc.Events, task, c.about(row{"type": "task_completed", "message": summary, "agent_id": agentID}, "type", "message")); err != nil {
		return nil, err
	}
	agent, err := c.member(task.WorkspaceID, task.Assignee)
	if agent != nil && (c.caller.Kind == graph.ByOwner || c.isCaller(agent) && c.caller.Has(op.AgentsWrite)) {
		err = c.setAgentStatus(agent, "standby")
	}
	return row{"success": true, "task_id": mc.ID(task), "agent_id": agentID, "new_status": mc.StatusOf(task)}, err
}

// taskOfSession returns the task that an active session names, or else its agent's newest under way.
func (c *call) taskOfSession(id string) (*graph.Entity, error) {
	missing := fault.New(fault.NotFound, "there is no active session %q with a task under way; give the task_id instead", graph.Clip(id, 80))
	found, err := c.locate(mc.SessionSystem, id)
	if found == "" {
		return nil, cmp.Or[error](err, missing)
	}
	e, err := c.find(graph.Comment, found)
	if err != nil {
		return nil, err
	}
	session, err := c.showSession(e)
	if err != nil || session["status"] != "active" {
		return nil, cmp.Or[error](err, missing)
	}
	underWay := []graph.Status{graph.Todo, graph.InProgress}
	if session["task_id"] != nil {
		if task, err := c.find(graph.Task, e.ParentID); err != nil || slices.Contains(underWay, task.Status) {
			return task, err
		}
	}
	agent, err := c.nameOf(session.Text("agent_id"))
	if agent == "" {
		return nil, cmp.Or[error](err, missing)
	}
	tasks, _, err := c.scan(work.ListInput{InWorkspace: c.in, Type: graph.Task, Statuses: underWay, Limit: maxPage}, func(task *graph.Entity) bool {
		return strings.EqualFold(task.Assignee, agent)
	})
	if len(tasks) == 0 {
		return nil, cmp.Or[error](err, missing)
	}
	return tasks[0], nil
}
