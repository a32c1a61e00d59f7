package routes

import (
	"cmp"
	"slices"

	"orghub/core/cloud/remote"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
)

var typeNames = map[graph.Type]string{graph.Workspace: "command_center", graph.Plan: "plan_session"}

func ourType(name string) (graph.Type, error) {
	i := slices.IndexFunc(graph.Types, func(t graph.Type) bool { return name != "" && (string(t) == name || typeNames[t] == name) })
	if i < 0 {
		return "", fault.Invalid("type", "must be one that orghub has, such as initiative, workstream, milestone, task, decision or artifact, not %q", graph.Clip(name, 40))
	}
	return graph.Types[i], nil
}

func meansArchived(status string) bool { return status == "archived" || status == "deleted" }

// hasStatus reports whether a filter selects an entity. No status selects all.
func hasStatus(e *graph.Entity, name string) bool {
	if meansArchived(name) {
		return e.Archived
	}
	return name == "" || remote.StatusOf(e) == name || !e.Paused && !e.Archived && e.Status == remote.OurStatus(e.Type, name)
}

var priorityNumbers = map[graph.Priority]int{graph.Urgent: 10, graph.High: 25, graph.Medium: 50, "": 60, graph.Low: 75}

func priorityOf(number int) graph.Priority {
	switch {
	case number <= 12:
		return graph.Urgent
	case number <= 30:
		return graph.High
	case number <= 60:
		return graph.Medium
	}
	return graph.Low
}

// row shows an entity as OrgX does.
func (c *call) row(e *graph.Entity) (object, error) {
	row := object{
		"id": e.ID, "type": cmp.Or(typeNames[e.Type], string(e.Type)), "title": e.Title, "name": e.Title, "summary": e.Body, "description": e.Body,
		"status": remote.StatusOf(e), "workspace_id": e.WorkspaceID, "parent_id": dialect.OrNull(e.ParentID), "metadata": e.Metadata,
		"created_by": e.Author, "created_at": e.CreatedAt, "updated_at": e.UpdatedAt, "priority": dialect.OrNull(e.Priority),
	}
	if e.Type.IsWork() {
		row["priority_num"], row["due_date"], row["domain"] = priorityNumbers[e.Priority], dialect.OrNull(e.DueDate), dialect.OrNull(e.Domain)
		row["depends_on"], row["automation_level"], row["progress_pct"] = e.DependsOn, dialect.OrNull(e.Level), e.Counts().Percent()
		row["assigned_agent_names"] = slices.DeleteFunc([]string{e.Assignee}, func(name string) bool { return name == "" })
	}
	if q := e.Decision; q != nil {
		row["options"], row["option_id"], row["blocking"] = q.Options, dialect.OrNull(q.OptionID), q.Blocking
		row["resolution_summary"] = dialect.OrNull(cmp.Or(q.Note, q.Answer))
	}
	if e.URL != "" {
		row["external_url"] = e.URL
	}
	above, err := c.lineage(e.ParentID)
	for _, t := range graph.WorkTypes {
		row[string(t)+"_id"] = dialect.OrNull(above.id(t))
	}
	return row, err
}
