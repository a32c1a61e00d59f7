package work

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Next recommends what to start.
var Next = op.Op[SelectionInput, op.Page[Recommendation]]{
	Name:    "work.next",
	Summary: "List the tasks that can start now, by priority, then due date, then age. An agent is not shown tasks assigned to others until its own run out.",
	Needs:   []op.Scope{op.InitiativesRead},
}

// SelectionInput narrows a short list of work.
type SelectionInput struct {
	op.InWorkspace
	Within string `json:"within,omitzero" jsonschema:"Only work under this entity."`
	Limit  int    `json:"limit,omitzero" max:"500" jsonschema:"How many to return; 50 unless given."`
}

func (in SelectionInput) size() int { return op.Paging{Limit: in.Limit}.Size() }

// A Recommendation is a task that can start, and why it ranks where it does.
type Recommendation struct {
	Task   *graph.Entity `json:"task"`
	Reason string        `json:"reason"`
}

func next(c *op.Call, v *store.View, in SelectionInput) (page op.Page[Recommendation], err error) {
	within, err := FindSubtree(c, v, "within", in.Within)
	if err != nil {
		return page, err
	}
	var others []Recommendation
	for task, err := range within.Filter(v.Queue(c.Workspace)) {
		if err != nil {
			return page, err
		}
		if err := CheckNotHeld(v, task); fault.Is(err, fault.Conflict) {
			continue
		} else if err != nil {
			return page, err
		}
		r := Recommendation{Task: task.Brief(), Reason: whyNext(v, task)}
		if c.IsAgent() && task.Assignee != "" && !strings.EqualFold(task.Assignee, c.Caller.Name) {
			others = append(others, r)
		} else if page.Items = append(page.Items, r); len(page.Items) == in.size() {
			break
		}
	}
	page.Items = append(page.Items, others[:min(len(others), in.size()-len(page.Items))]...)
	return page, nil
}

func whyNext(v *store.View, task *graph.Entity) string {
	reasons := []string{fmt.Sprintf("ready to start, %s priority", cmp.Or(task.Priority, graph.Medium))}
	if today := v.Now().Local().Format(time.DateOnly); task.DueDate != "" && task.DueDate < today {
		reasons = append(reasons, "overdue since "+task.DueDate)
	} else if task.DueDate != "" {
		reasons = append(reasons, "due "+task.DueDate)
	}
	if n := v.Count(task.WorkspaceID, graph.DependentsOf(task.ID)); n > 0 {
		reasons = append(reasons, fmt.Sprintf("%d more waiting for it", n))
	}
	if task.Assignee != "" {
		reasons = append(reasons, "assigned to "+task.Assignee)
	}
	return strings.Join(reasons, ", ")
}

// Stuck lists the work that needs a person.
var Stuck = op.Op[SelectionInput, op.Page[StuckWork]]{
	Name:    "work.stuck",
	Summary: "List the work that waits for a decision, a blocker or a dependency that was dropped.",
	Needs:   []op.Scope{op.InitiativesRead, op.DecisionsRead},
}

// StuckWork is work with what holds it.
type StuckWork struct {
	Entity *graph.Entity `json:"entity"`
	Waits  []Hold        `json:"waits"`
}

func stuck(c *op.Call, v *store.View, in SelectionInput) (page op.Page[StuckWork], err error) {
	within, err := FindSubtree(c, v, "within", in.Within)
	if err != nil {
		return page, err
	}
	found, err := briefs(within.Filter(v.Lookup(c.Workspace, graph.Stuck)), in.size())
	if err != nil {
		return page, err
	}
	for _, e := range found {
		waits, err := resolveWaits(v, e.Waits)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, StuckWork{e, waits})
	}
	return page, nil
}
