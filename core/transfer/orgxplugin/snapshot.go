package orgxplugin

import (
	"cmp"
	"slices"
	"strings"

	"orghub/core/cloud/remote"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

const (
	source = "orgx-plugin"
	system = "orgx" // the key in ExternalIDs by which a sync adopts a record
)

// A snapshot is the plugin's summary of the account. It has no parent links; a sync adds them.
type snapshot struct {
	Initiatives []remote.Row `json:"initiatives"`
	Tasks       []remote.Row `json:"activeTasks"`
	Decisions   []remote.Row `json:"pendingDecisions"`
	Agents      []remote.Row `json:"agents"`
}

var statuses = map[string]graph.Status{
	"draft": graph.Planning, "active": graph.InProgress, "in_progress": graph.InProgress, "running": graph.InProgress,
	"blocked": graph.Blocked, "at_risk": graph.Blocked, "done": graph.Done, "completed": graph.Done,
	"cancelled": graph.Cancelled, "archived": graph.Cancelled, "deleted": graph.Cancelled,
}

func (t *takeover) addSnapshot(s snapshot) error {
	t.Meter.Expect(len(s.Initiatives) + len(s.Tasks) + len(s.Decisions) + len(s.Agents))
	for _, group := range []struct {
		t    graph.Type
		rows []remote.Row
	}{{graph.Initiative, s.Initiatives}, {graph.Task, s.Tasks}, {graph.Decision, s.Decisions}, {graph.Agent, s.Agents}} {
		for _, row := range group.rows {
			if err := t.add(row.Text("id"), entityOf(group.t, row), ""); err != nil {
				return err
			}
			t.Meter.Advance(1)
		}
	}
	return nil
}

func entityOf(t graph.Type, row remote.Row) *graph.Entity {
	e := &graph.Entity{Type: t, Title: graph.Clip(graph.OneLine(row.Text("title", "name")), graph.MaxTitle), Body: row.Text("context", "summary", "description")}
	if urgency := row.Text("urgency"); slices.Contains(e.Priority.Enum(), urgency) {
		e.Priority = graph.Priority(urgency)
	}
	if t.IsWork() {
		status := strings.ToLower(row.Text("status"))
		e.Status, e.Paused, e.Domain, e.Assignee = statuses[status], status == "paused", row.Text("domain"), row.Text("assignee")
	}
	if e.Status == graph.Blocked {
		// Blocking would add a blocker that OrgX never had, and todo would let it start.
		e.Status = graph.Planning
	}
	return e
}

// add stores a record unless the hub has it. The ids are those of OrgX, and the parent's may be empty.
func (t *takeover) add(id string, e *graph.Entity, parentID string) error {
	if id == "" {
		t.report.skip("%s %q: it has no id", e.Type, e.Title)
		return nil
	}
	e.Source, e.ExternalIDs, e.Author, e.AuthorKind = source, map[string]string{system: id}, "import", graph.ByOther
	e.Status = cmp.Or(e.Status, e.Type.Statuses()[0])
	exists := t.planned[id]
	err := t.call.View(func(v *store.View) error {
		known, err := t.find(v, id)
		if err == nil && known == nil && e.Type == graph.Agent {
			known, err = v.First(t.call.Workspace, graph.AgentNamed(e.Title))
		}
		exists = exists || known != nil
		return err
	})
	switch {
	case err != nil:
	case exists:
		t.report.Unchanged++
		return nil
	case t.report.DryRun:
		if e.Type == graph.Decision {
			e.Decision = &graph.Question{}
		}
		err = e.Validate()
		t.planned[id] = err == nil
	default:
		err = t.call.Update(func(tx *store.Tx) error { return t.create(tx, id, e.Clone(), parentID) })
	}
	if fault.Is(err, fault.InvalidInput) || fault.Is(err, fault.Conflict) {
		t.report.skip("%s %s: %v", e.Type, id, err)
		return nil
	}
	if err == nil {
		t.report.Created++
	}
	return err
}

func (t *takeover) find(v *store.View, id string) (*graph.Entity, error) {
	return v.First(t.call.Workspace, graph.ByExternalID(system, id))
}

func (t *takeover) create(tx *store.Tx, id string, e *graph.Entity, parentID string) error {
	if known, err := t.find(tx.View, id); err != nil || known != nil {
		return err // a sync has just brought it
	}
	parent, err := t.find(tx.View, parentID)
	if err != nil {
		return err
	}
	if parent != nil {
		e.ParentID = parent.ID
	}
	workspace, err := tx.Get(t.call.Workspace)
	if err != nil {
		return err
	}
	// An import starts no run, even where autopilot is on.
	if e.Type == graph.Task && e.Status == graph.Todo && workspace.Level.Rank() > graph.Manual.Rank() {
		e.Level = graph.Manual
	}
	return t.Work.Add(t.call, tx, e)
}
