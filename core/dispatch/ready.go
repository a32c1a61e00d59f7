package dispatch

import (
	"cmp"
	"slices"

	"orghub/core/graph"
	"orghub/core/store"
)

// readyTasks follows the log to keep, for each workspace that has used
// autopilot, the tasks to do in queue order. Reading ten thousand of them from
// the store at every change would take longer than a start may.
type readyTasks struct {
	seq   uint64
	lists map[string][]readyTask // by workspace
}

// A readyTask is enough of a task to pass over it without reading it.
type readyTask struct {
	id, parentID, rank string
	assignee           string
	ordinal            uint64
	level              graph.Level
	elsewhere          bool // another machine runs it
}

func slim(e *graph.Entity) readyTask {
	return readyTask{e.ID, e.ParentID, e.QueueRank(), e.Assignee, e.Ordinal, e.Level, e.Machine != ""}
}

func inQueueOrder(a, b readyTask) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.ordinal, b.ordinal))
}

// catchUp brings the lists up to the view, which holds at least change seq.
func (r *readyTasks) catchUp(v *store.View, seq uint64) error {
	changed := map[string]*graph.Entity{}
	if len(r.lists) > 0 {
		for c, err := range v.ChangesAfter(r.seq) {
			if err != nil {
				return err
			}
			if _, kept := r.lists[c.WorkspaceID]; kept && c.Type == graph.Task {
				if changed[c.EntityID], err = v.Changed(c); err != nil {
					return err
				}
			}
		}
	}
	if r.seq = seq; len(changed) == 0 {
		return nil
	}
	for workspace, list := range r.lists {
		r.lists[workspace] = slices.DeleteFunc(list, func(t readyTask) bool { return changed[t.id] != nil })
	}
	for _, e := range changed {
		if t, list := slim(e), r.lists[e.WorkspaceID]; t.rank != "" {
			at, _ := slices.BinarySearchFunc(list, t, inQueueOrder)
			r.lists[e.WorkspaceID] = slices.Insert(list, at, t)
		}
	}
	return nil
}

func isAutomated(v *store.View, workspace *graph.Entity) (bool, error) {
	work, err := v.First(workspace.ID, graph.Automated)
	return work != nil || workspace.Level.Rank() > graph.Manual.Rank(), err
}

// in returns a workspace's tasks to do, or none if nothing in it is automated.
func (r *readyTasks) in(v *store.View, workspace *graph.Entity) ([]readyTask, error) {
	if automated, err := isAutomated(v, workspace); err != nil || !automated {
		return nil, err
	}
	list, kept := r.lists[workspace.ID]
	if kept {
		return list, nil
	}
	for task, err := range v.Queue(workspace.ID) {
		if err != nil {
			return nil, err
		}
		list = append(list, slim(task))
	}
	if r.lists == nil {
		r.lists = map[string][]readyTask{}
	}
	r.lists[workspace.ID] = list
	return list, nil
}
