package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// An order is the owner's changes to a workspace's queue.
type order struct {
	First []string `json:"first"`
	Last  []string `json:"last"`
}

const (
	orders  store.Table[order]  = "queue-order" // by workspace
	removed store.Table[string] = "removed"     // the id of each task that is out of Next Up, by workspace and id

	maxArranged = 240
)

func removedKey(workspace, taskID string) string { return workspace + "/" + taskID }

// takeOut keeps autopilot off a task until the owner plays or restores it.
func takeOut(tx *store.Tx, workspace, taskID string) error {
	return removed.Put(tx, removedKey(workspace, taskID), taskID)
}

func putBack(tx *store.Tx, task *graph.Entity) {
	removed.Delete(tx, removedKey(task.WorkspaceID, task.ID))
}

func isTakenOut(v *store.View, task *graph.Entity) (bool, error) {
	_, found, err := removed.Get(v, removedKey(task.WorkspaceID, task.ID))
	return found, err
}

// places gives a negative place to what comes first, and a positive one to what comes last.
func (o order) places() map[string]int {
	at := map[string]int{}
	for i, id := range o.First {
		at[id] = i - len(o.First)
	}
	for i, id := range o.Last {
		at[id] = i + 1
	}
	return at
}

// apply returns ready tasks in the owner's order.
func (o order) apply(ready []readyTask) []readyTask {
	at := o.places()
	if len(at) == 0 {
		return ready
	}
	var moved, rest []readyTask
	for _, t := range ready {
		if at[t.id] != 0 {
			moved = append(moved, t)
		} else {
			rest = append(rest, t)
		}
	}
	slices.SortFunc(moved, func(a, b readyTask) int { return cmp.Compare(at[a.id], at[b.id]) })
	first, _ := slices.BinarySearchFunc(moved, 0, func(t readyTask, middle int) int { return cmp.Compare(at[t.id], middle) })
	return slices.Concat(moved[:first], rest, moved[first:])
}

// sort puts the owner's order first, then what has been asked for before autopilot's, then what has been begun, then rank.
func (o order) sort(candidates []candidate) {
	at := o.places()
	unasked := func(k candidate) int {
		switch {
		case k.run != nil:
			return 0
		case k.task.Status == graph.InProgress:
			return 1
		}
		return 2
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(at[a.task.ID], at[b.task.ID]), unasked(a)-unasked(b), byRank(a.task, b.task))
	})
}

func (s *Service) nextUp(c *op.Call, in NextUpInput) (q Queue, err error) {
	if err := s.settle(c.Ctx); err != nil {
		return q, err
	}
	limit := op.Paging{Limit: in.Limit}.Size()
	err = s.Store.View(func(v *store.View) error {
		b, err := s.look(v)
		if err != nil {
			return err
		}
		o, _, err := orders.Get(v, c.Workspace)
		if err != nil {
			return err
		}
		candidates, err := intended(v, c.Workspace, o, limit)
		if err != nil {
			return err
		}
		q.More = len(candidates) > limit
		for _, k := range candidates[:min(len(candidates), limit)] {
			item := QueueItem{Task: k.task.Brief(), Level: k.place.level(k.task.Level), Pinned: slices.Contains(o.First, k.task.ID)}
			if k.run != nil {
				item.Run = k.run.Brief()
			}
			if lane := k.place.lane(); lane.Type != graph.Workspace {
				item.Lane = lane.Brief()
			}
			if item.Waiting, err = s.whyWaiting(v, b, k); err != nil {
				return err
			}
			q.Items = append(q.Items, item)
		}
		q.Removed, err = removedTasks(v, c.Workspace)
		return err
	})
	return q, err
}

// intended returns more than limit of the tasks in Next Up, if there are that many, in order.
func intended(v *store.View, workspace string, o order, limit int) ([]candidate, error) {
	ps := newPlaces(v)
	found, err := queuedCandidates(ps, workspace)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(k candidate) bool { return isReply(k.run) })
	tasks, err := store.Take(v.Queue(workspace), limit+2*maxArranged+1)
	if err != nil {
		return nil, err
	}
	for _, id := range o.First {
		task, err := v.Get(id)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	listed := map[string]bool{}
	for _, k := range found {
		listed[k.task.ID] = true
	}
	for _, task := range tasks {
		gone, err := isTakenOut(v, task)
		if err != nil {
			return nil, err
		}
		if gone || listed[task.ID] || task.Archived || task.Status != graph.Todo && task.Status != graph.Blocked {
			continue
		}
		p, err := ps.of(workspace, task.ParentID)
		if err != nil {
			return nil, err
		}
		listed[task.ID], found = true, append(found, candidate{task: task, place: p})
	}
	o.sort(found)
	return found, nil
}

func removedTasks(v *store.View, workspace string) (tasks []*graph.Entity, err error) {
	ids, err := store.Take(removed.All(v, workspace+"/"), maxQueued)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		task, err := v.Get(id)
		if err != nil {
			return nil, err
		}
		if !task.Status.Closed() && !task.Archived && len(tasks) < maxArranged {
			tasks = append(tasks, task.Brief())
		}
	}
	return tasks, nil
}

// whyWaiting never says nothing.
func (s *Service) whyWaiting(v *store.View, b *board, k candidate) (string, error) {
	if len(k.task.Waits) > 0 && !b.stopped && !isReply(k.run) {
		return describeWaits(v, k.task.Waits)
	}
	setback, _ := s.setbackOf(k)
	return cmp.Or(s.obstacle(b, k), setback, "It waits its turn."), nil
}

// describeWaits names the first thing that a task waits for, in words for the owner.
func describeWaits(v *store.View, waits []graph.Wait) (string, error) {
	e, err := v.Get(waits[0].ID)
	if err != nil {
		return "", err
	}
	text := "It waits for " + e.Name()
	switch title := graph.Clip(e.Title, 120); {
	case e.Type == graph.Decision:
		text = "It waits for your answer to “" + title + "”"
	case e.Type == graph.Blocker:
		text = "It is blocked: " + title
	case waits[0].Stuck:
		text += ", which was cancelled or archived"
	}
	if len(waits) > 1 {
		text += fmt.Sprintf(", and for %d more", len(waits)-1)
	}
	return sentence(text), nil
}

func (s *Service) arrange(c *op.Call, in ArrangeInput) (struct{}, error) {
	if len(in.IDs) == 0 && in.Action != "clear" && in.Action != "reorder" {
		return struct{}{}, fault.Invalid("ids", "is empty; name the tasks to %s", in.Action)
	}
	err := c.Update(func(tx *store.Tx) error {
		var tasks []*graph.Entity
		for _, ref := range in.IDs {
			task, err := c.FindType(tx.View, "ids", ref, graph.Task)
			if err != nil {
				return err
			}
			tasks = append(tasks, task)
		}
		return rearrange(tx, c.Workspace, in.Action, tasks)
	})
	s.reconsider()
	return struct{}{}, cmp.Or(err, s.settle(c.Ctx))
}

func rearrange(tx *store.Tx, workspace, action string, tasks []*graph.Entity) error {
	o, _, err := orders.Get(tx.View, workspace)
	if err != nil {
		return err
	}
	var ids []string
	for _, task := range tasks {
		if !slices.Contains(ids, task.ID) {
			ids = append(ids, task.ID)
		}
		if putBack(tx, task); action == "remove" {
			err = cmp.Or(err, takeOut(tx, task.WorkspaceID, task.ID), Withdraw(tx, task, "It was removed from Next Up."))
		}
	}
	named := func(id string) bool { return slices.Contains(ids, id) }
	o.First, o.Last = slices.DeleteFunc(o.First, named), slices.DeleteFunc(o.Last, named)
	switch action {
	case "pin", "top":
		o.First = slices.Concat(ids, o.First)
	case "reorder":
		o.First = ids
	case "bottom":
		o.Last = slices.Concat(o.Last, ids)
	case "clear":
		o, err = order{}, clearQueued(tx, workspace)
	}
	o.First, o.Last = o.First[:min(len(o.First), maxArranged)], o.Last[max(len(o.Last)-maxArranged, 0):]
	return cmp.Or(err, orders.Put(tx, workspace, o))
}

func clearQueued(tx *store.Tx, workspace string) error {
	runs, err := store.Take(tx.All(runsQuery(workspace, "", 0, graph.Queued)), maxSlice)
	for _, run := range runs {
		err = cmp.Or(err, cancel(tx, run, "Next Up was cleared."))
	}
	return err
}

// Withdraw cancels the run that is queued for a task, if there is one.
func Withdraw(tx *store.Tx, task *graph.Entity, why string) error {
	run, err := LatestRun(tx.View, task, graph.Queued)
	if err != nil || run == nil {
		return err
	}
	return cancel(tx, run, why)
}

func cancelIfQueued(tx *store.Tx, runID, why string) error {
	run, err := tx.Get(runID)
	if err != nil || run.Status != graph.Queued {
		return err
	}
	return cancel(tx, run, why)
}

func cancel(tx *store.Tx, queued *graph.Entity, why string) error {
	queued.Status, queued.Run.Result, queued.Run.EndedAt = graph.Cancelled, why, tx.Now()
	return tx.Save(queued)
}
