package routes

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/work"
)

type initiativeArgs struct {
	pageArgs
	InitiativeID string `json:"initiative_id,omitzero"`
}

func (c *call) queue() (dispatch.Queue, error) {
	return c.do(dispatch.NextUp, dispatch.NextUpInput{InWorkspace: c.in, Limit: largestPage})
}

// lanes is Next Up as the plugin shows it: the first task of each workstream.
func (c *call) lanes(initiative string) (items []object, more bool, err error) {
	queue, err := c.queue()
	if err != nil {
		return nil, false, err
	}
	seen := map[string]bool{}
	for _, next := range queue.Items {
		within, err := c.isWithin(next.Task, initiative)
		if err != nil {
			return nil, false, err
		}
		lane := dialect.Value(next.Lane).ID
		if !within || seen[lane] {
			continue
		}
		state := "idle"
		switch seen[lane] = true; {
		case next.Task.Status == graph.Blocked:
			state = "blocked"
		case next.Run != nil || next.Level != graph.Manual:
			state = "queued"
		}
		item, err := c.placed(next.Task.ParentID, object{
			"nextTaskId": next.Task.ID, "nextTaskTitle": next.Task.Title, "runnerAgentId": dialect.OrNull(cmp.Or(dialect.Value(next.Run).Assignee, next.Task.Assignee)),
			"queueState": state, "blockReason": dialect.OrNull(next.Waiting), "isPinned": next.Pinned,
		})
		if err != nil {
			return nil, false, err
		}
		items = append(items, item)
	}
	return items, queue.More, nil
}

func nextUp(c *call, a initiativeArgs) (object, error) {
	items, more, err := c.lanes(a.InitiativeID)
	page := items[:min(len(items), a.or(largestPage).Limit)]
	return object{"items": page, "total": len(items), "hasMore": more || len(page) < len(items), "generatedAt": c.Now()}, err
}

// A lane names an item of Next Up, or just one task of it.
type lane struct {
	InitiativeID string `json:"initiative_id,omitzero,case:ignore"`
	WorkstreamID string `json:"workstream_id,omitzero,case:ignore"`
	TaskID       string `json:"task_id,omitzero,case:ignore"`
}

func (l lane) narrowest() string { return cmp.Or(l.TaskID, l.WorkstreamID, l.InitiativeID) }

var errNoLane = fault.Invalid("workstream_id", "is required; give it, or else task_id or initiative_id")

// A listedLane may be a whole item, as next-up gave it.
type listedLane struct {
	open
	lane
}

type arrangeArgs struct {
	lane
	Order     []listedLane `json:"order,omitzero" max:"240"`
	Items     []listedLane `json:"items,omitzero" max:"240"`
	Placement string       `json:"placement,omitzero" enum:"top,bottom"`
	Action    string       `json:"action,omitzero" enum:"move_top,move_bottom,remove"`
}

// maxArranged is the most tasks that queue.arrange takes.
const maxArranged = 240

// steps returns the actions of queue.arrange that a verb stands for, and the lanes they are for.
func (a arrangeArgs) steps(verb string) (actions []string, lanes []listedLane, err error) {
	lanes = []listedLane{{lane: a.lane}}
	switch verb {
	case "pin", "unpin", "remove":
		return []string{verb}, lanes, nil
	case "move":
		return []string{cmp.Or(a.Placement, "bottom")}, lanes, nil
	case "reorder":
		if a.Order == nil {
			return nil, nil, fault.Invalid("order", "is required; list the items, first to last")
		}
		return []string{verb}, a.Order, nil
	case "bulk":
		if a.Action == "" {
			return nil, nil, fault.Invalid("action", "is required; give move_top, move_bottom or remove")
		}
		return []string{strings.TrimPrefix(a.Action, "move_")}, a.Items, nil
	case "clear":
		if a.narrowest() == "" {
			return []string{verb}, nil, nil
		}
		return []string{"remove", "restore"}, lanes, nil
	}
	return nil, nil, fault.New(fault.UnknownOperation, "Next Up's verbs are pin, unpin, reorder, move, remove, bulk, clear and play")
}

func arrange(c *call, a arrangeArgs) (object, error) {
	actions, lanes, err := a.steps(c.r.PathValue("verb"))
	if err != nil {
		return nil, err
	}
	queue, err := c.queue()
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, l := range lanes {
		tasks, err := c.tasksOf(l.lane, queue)
		if err != nil {
			return nil, err
		}
		if ids = append(ids, tasks...); len(ids) > maxArranged {
			return nil, fault.New(fault.InvalidInput, "that is over the limit of %d open tasks; arrange fewer items, or name tasks with task_id", maxArranged)
		}
	}
	for _, action := range actions {
		if _, err := c.do(dispatch.Arrange, dispatch.ArrangeInput{InWorkspace: c.in, Action: action, IDs: ids}); err != nil {
			return nil, err
		}
	}
	return object{"taskIds": ids}, nil
}

// tasksOf returns a lane's tasks that are yet to start: those in the queue in its order, then the rest, oldest first.
func (c *call) tasksOf(l lane, queue dispatch.Queue) (ids []string, err error) {
	switch {
	case l.TaskID != "":
		return []string{l.TaskID}, nil
	case l.narrowest() == "":
		return nil, errNoLane
	}
	in := work.ListInput{Type: graph.Task, Statuses: []graph.Status{graph.Todo, graph.Blocked}, Within: l.narrowest(), Brief: true}
	page, err := c.entities(in, paging{Limit: maxArranged + 1}, nil)
	if err != nil {
		return nil, err
	}
	if len(page.Items) == 0 {
		return nil, fault.New(fault.Conflict, "%s has no task that is yet to start; read next-up again", l.narrowest())
	}
	place := map[string]int{}
	for i, item := range queue.Items {
		place[item.Task.ID] = i - len(queue.Items)
	}
	slices.SortFunc(page.Items, func(a, b *graph.Entity) int {
		return cmp.Or(cmp.Compare(place[a.ID], place[b.ID]), cmp.Compare(a.Ordinal, b.Ordinal))
	})
	return idsOf(page.Items), nil
}

// startArgs are what the plugin takes wherever it starts work.
type startArgs struct {
	AgentID             string   `json:"agent_id,omitzero"`
	TokenBudget         *float64 `json:"token_budget,omitzero"`
	IncludeVerification *bool    `json:"include_verification,omitzero"`
}

// check refuses the limits that orghub would not keep.
func (a startArgs) check() error {
	switch {
	case a.TokenBudget != nil:
		return fault.Invalid("token_budget", "is not kept for one start; leave it out, and set limits with `orghub budget`")
	case a.IncludeVerification != nil && !*a.IncludeVerification:
		return fault.Invalid("include_verification", "cannot be false, as orghub tells no task apart by its title; leave it out, and pause those tasks")
	}
	return nil
}

// agentNamed is empty for the plugin's default, which leaves each task to its assignee.
func agentNamed(id string) string {
	if id == "main" {
		return ""
	}
	return id
}

type playArgs struct {
	lane
	startArgs
	Scope string `json:"scope,omitzero" enum:"task,milestone,workstream"`
}

var sliceSizes = map[string]int{"": 6, "task": 6, "milestone": 15, "workstream": 30}

func play(c *call, a playArgs) (object, error) {
	if a.narrowest() == "" {
		return nil, errNoLane
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	in := dispatch.PlayInput{InWorkspace: c.in, IDs: []string{a.narrowest()}, Agent: agentNamed(a.AgentID), MaxTasks: sliceSizes[a.Scope], DryRun: true}
	would, err := c.do(dispatch.Play, in)
	if err != nil {
		return nil, err
	}
	active, err := c.activeRuns(a.narrowest())
	switch {
	case err != nil:
		return nil, err
	case len(active) > 0:
		return nil, fault.New(fault.Conflict, "it already has a run queued or under way; wait for that, or cancel it").With("code", "auto_continue_already_running")
	case len(would.Tasks) == 0:
		return nil, fault.New(fault.Conflict, "it has no task that can run; add or reopen one")
	}
	if _, err := c.allowed(dispatch.CheckInput{InWorkspace: c.in, TaskID: would.Tasks[0].ID, Wish: in.Wish}); err != nil {
		return nil, err
	}
	in.DryRun = false
	slice, err := c.do(dispatch.Play, in)
	c.status = http.StatusAccepted
	return object{"dispatchMode": "pending", "slice": slice.Name, "taskIds": idsOf(slice.Tasks), "runIds": idsOf(slice.Runs), "leftOut": slice.LeftOut}, err
}

// allowed tells the caller now what the scheduler would find later.
func (c *call) allowed(in dispatch.CheckInput) (dispatch.Outlook, error) {
	outlook, err := c.do(dispatch.Check, in)
	if err == nil && !outlook.Allowed {
		err = fault.New(fault.Conflict, "%s", outlook.Reason).With("code", "spawn_guard_blocked")
	}
	return outlook, err
}

// activeRuns returns the runs that are queued or under way for some work.
func (c *call) activeRuns(within string) ([]*graph.Entity, error) {
	// run.list first waits until the scheduler has acted on every write.
	if _, err := c.do(dispatch.List, dispatch.ListInput{InWorkspace: c.in, Limit: 1}); err != nil {
		return nil, err
	}
	in := work.ListInput{Type: graph.Run, Statuses: []graph.Status{graph.Queued, graph.Running}, Within: within, Brief: true}
	page, err := c.entities(in, paging{Limit: largestPage}, nil)
	return page.Items, err
}
