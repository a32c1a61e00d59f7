package missioncontrol

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/pipeline"
)

func (im *importer) planTasks() error {
	rows, checkpoints := map[string]Row{}, map[string][]Row{}
	for _, row := range im.rows["tasks"] {
		rows[row.Text("id")] = row
	}
	for _, row := range im.rows["task_checkpoints"] {
		checkpoints[row.Text("task_id")] = append(checkpoints[row.Text("task_id")], row)
	}
	// A row leaves rows as it is begun, so a parent comes first and a cycle ends.
	var plan func(id string) error
	plan = func(id string) error {
		row := rows[id]
		if row == nil {
			return nil
		}
		delete(rows, id)
		if err := plan(row.Text("parent_task_id")); err != nil {
			return err
		}
		return im.planTask(row, checkpoints[id])
	}
	for _, row := range im.rows["tasks"] {
		if err := plan(row.Text("id")); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) planTask(row Row, checkpoints []Row) error {
	task, err := im.find(row.Text("id"))
	if err == nil && task == nil {
		task, err = im.planNewTask(row)
	}
	if task == nil || err != nil {
		return err
	}
	im.tasks[row.Text("id")] = task
	questions, err := questionsIn(TriageState(row))
	if err != nil {
		im.skip(nameOf("task", row), "its "+err.Error())
	}
	for i, q := range questions {
		d := question(q)
		if answer := q.Text("answer"); strings.TrimSpace(answer) != "" {
			settle(d, answer, q.Line("answered_by", graph.MaxName), q.Time("answered_at"))
		}
		if err := im.planDecision("question", Row{"id": fmt.Sprintf("%s/%d/%s", row.Text("id"), i+1, q.Line("id", 40))}, d, task); err != nil {
			return err
		}
	}
	for _, c := range checkpoints {
		if err := im.planDecision("checkpoint", c, checkpoint(c), task); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) planDecision(kind string, row Row, d *graph.Entity, task *piece) error {
	if d.Status == "" && task.Status.Closed() {
		d.Status = graph.Cancelled
	}
	_, err := im.take(kind, row, &piece{Entity: d, parent: task, holds: task.isNew})
	return err
}

func settle(d *graph.Entity, answer, by string, at time.Time) {
	approve(d, graph.Clip(answer, graph.MaxAnswer))
	d.Decision.ResolvedBy, d.Decision.ResolvedAt = cmp.Or(by, System), at
}

func checkpoint(row Row) *graph.Entity {
	d := asking(row.Text("prompt"), object([]byte(`{"list":` + row.Text("options") + `}`))["list"])
	d.Kind = row.Line("kind", graph.MaxName)
	switch status := row.Text("status"); status {
	case "approved", "answered", "rejected":
		if settle(d, row.Text("response"), "", row.Time("resolved_at")); status == "rejected" {
			d.Status = graph.Declined
		}
	case "cancelled":
		d.Status = graph.Cancelled
	}
	return d
}

func (im *importer) planNewTask(row Row) (*piece, error) {
	where := nameOf("task", row)
	p := &piece{Entity: im.credit(im.taskFrom(row), row, "created_by_agent_id"), workspace: im.workspaceOf(row), parent: im.tasks[row.Text("parent_task_id")]}
	if p.parent != nil {
		p.depth = p.parent.depth + 1
	}
	switch {
	case row.Text("parent_task_id") == "":
	case p.parent == nil || p.depth >= graph.MaxDepth-2:
		p.parent, p.depth = nil, 0
		im.repair(where, "its parent is missing, below it or too deep, so it stands at the top")
	case p.parent.workspace != p.workspace:
		p.workspace = p.parent.workspace
		im.repair(where, "it joins its parent in the workspace %s", p.workspace.Title)
	}
	if p.parent == nil && p.workspace.Level.Rank() > graph.Manual.Rank() {
		p.Level = graph.Manual // or autopilot would start it
	}
	if ticket := p.ExternalIDs[pipeline.Linear]; ticket != "" && !p.workspace.isNew {
		if twin, err := im.view.First(p.workspace.ID, graph.ByExternalID(pipeline.Linear, ticket)); err != nil {
			return nil, err
		} else if twin != nil {
			p.ExternalIDs = nil
			im.repair(where, "its ticket stays linked to %s, which the hub took in first", twin.Name())
		}
	}
	onHold := p.Status == graph.Blocked
	if onHold {
		p.Status = graph.Planning // blocked follows from its blocker
	}
	task := im.add("task", row, p)
	if task != nil && onHold {
		blocker := &graph.Entity{Type: graph.Blocker, Title: "It was on hold in Mission Control"}
		im.queue = append(im.queue, &piece{Entity: blocker, workspace: p.workspace, parent: p, holds: true})
	}
	return task, nil
}

func (im *importer) taskFrom(row Row) *graph.Entity {
	where := nameOf("task", row)
	e := &graph.Entity{
		Type: graph.Task, Title: cmp.Or(row.Line("title", graph.MaxTitle), "Untitled task"), Body: row.Text("description"),
		Status: Statuses[row.Text("status")], Priority: Priorities[row.Text("priority")],
		URL: cmp.Or(row.Line("linear_issue_url", graph.MaxURL), row.Line("external_url", graph.MaxURL)),
	}
	kept := row.Without("id", "title", "description", "priority", "workspace_id", "parent_task_id", "created_at", "processing_owner", "processing_expires_at")
	if e.Status == "" {
		e.Status = graph.Planning
		im.repair(where, "its status %q is unknown, so it is in planning", row.Line("status", 40))
	}
	if due := row.Time("due_date"); !due.IsZero() {
		e.DueDate = due.Format(time.DateOnly)
	}
	if agent := im.agents[row.Text("assigned_agent_id")]; agent != nil && !agent.Archived {
		e.Assignee = agent.Title
	}
	if ticket := row.Text("linear_issue_id"); ticket != "" || row.Text("source") == pipeline.Linear && row.Text("external_id") != "" {
		e.ExternalIDs = map[string]string{pipeline.Linear: cmp.Or(ticket, row.Text("external_id"))}
	}
	if state := TriageState(row); len(state) > 0 {
		kept[TriageColumn] = state.Without("questions")
	}
	if e.Metadata = kept.Metadata(); len(e.Metadata[System]) > graph.MaxMetadata-len(System) {
		e.Metadata = kept.Without(TriageColumn).Metadata()
		im.repair(where, "its triage state is too large, so only the questions are kept")
	}
	return e
}
