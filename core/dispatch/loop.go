package dispatch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A loop starts nothing by itself. Autopilot starts its agent's tasks as their
// level allows, and the loop has them go one at a time, with its model and its
// prompt. What is due follows from the graph, so no trigger can be lost.
type loop struct {
	member  *graph.Entity
	claimed *graph.Entity // a task that the agent is working on outside any run
}

const (
	// maxTurns is how many runs a loop spends on a task, with no word from its agent, before it pauses it.
	maxTurns        = 6
	defaultInterval = 30 // minutes
	maxBegun        = 100
)

func loopKey(workspace, agent string) string { return workspace + "/" + strings.ToLower(agent) }

// readLoops returns every workspace's loops by loopKey.
func readLoops(v *store.View) (map[string]*loop, error) {
	workspaces, err := allWorkspaces(v)
	if err != nil {
		return nil, err
	}
	loops := map[string]*loop{}
	for _, workspace := range workspaces {
		members, err := store.Take(v.Lookup(workspace.ID, graph.Looping), -1)
		var held []*graph.Entity
		if len(members) > 0 {
			held, err = store.Take(v.Lookup(workspace.ID, graph.Leased), maxQueued)
		}
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			l := &loop{member: member}
			if i := slices.IndexFunc(held, func(task *graph.Entity) bool { return l.isBusyWith(v.Now(), task) }); i >= 0 {
				l.claimed = held[i]
			}
			loops[loopKey(workspace.ID, member.Title)] = l
		}
	}
	return loops, nil
}

func (l *loop) isBusyWith(now time.Time, task *graph.Entity) bool {
	patience := time.Duration(cmp.Or(l.member.Loop.IntervalMinutes, defaultInterval)) * time.Minute
	return task.Lease.RunID == "" && task.Status == graph.InProgress && strings.EqualFold(work.Holder(now, task), l.member.Title) && now.Sub(task.UpdatedAt) < patience
}

// loopOf returns an agent's loop, or nil.
func (b *board) loopOf(workspace, agent string) *loop {
	if len(b.loops) == 0 || agent == "" {
		return nil
	}
	return b.loops[loopKey(workspace, agent)]
}

// sessionFor returns a run of an agent that is under way, or nil.
func (b *board) sessionFor(member *graph.Entity) *session {
	for _, ses := range b.sessions {
		if ses.run.WorkspaceID == member.WorkspaceID && strings.EqualFold(ses.run.Assignee, member.Title) {
			return ses
		}
	}
	return nil
}

// agent is who would do a candidate, if anyone is named.
func (k candidate) agent() string {
	if k.run == nil {
		return k.task.Assignee
	}
	return cmp.Or(k.run.Assignee, k.task.Assignee)
}

// heldByLoop says why its agent's loop keeps a candidate from starting unattended.
func (b *board) heldByLoop(k candidate) string {
	l := b.loopOf(k.task.WorkspaceID, k.agent())
	switch {
	case l == nil || k.job().Trigger == graph.ByPlay:
	case !l.member.Loop.Enabled:
		return "The loop of " + l.member.Title + " is switched off, so it waits for you to press Play."
	case b.sessionFor(l.member) != nil:
		return fmt.Sprintf("%s takes one task at a time, and is on %s.", l.member.Title, b.sessionFor(l.member).task.Ref())
	case l.claimed != nil:
		return fmt.Sprintf("%s takes one task at a time, and has claimed %s.", l.member.Title, l.claimed.Ref())
	}
	return ""
}

// withBegun puts before the ready tasks those in progress that a loop is to resume.
func (b *board) withBegun(v *store.View, workspace *graph.Entity, ready []readyTask) ([]readyTask, error) {
	if len(b.loops) == 0 {
		return ready, nil
	}
	if automated, err := isAutomated(v, workspace); err != nil || !automated {
		return ready, err
	}
	var begun []*graph.Entity
	for _, l := range b.loops {
		if l.member.WorkspaceID != workspace.ID || !l.member.Loop.Enabled {
			continue
		}
		tasks, err := store.Take(v.Lookup(workspace.ID, graph.BegunFor(l.member.Title)), maxBegun)
		if err != nil {
			return nil, err
		}
		begun = append(begun, tasks...)
	}
	if len(begun) == 0 {
		return ready, nil
	}
	var first []readyTask
	for _, task := range slices.SortedFunc(slices.Values(begun), byRank) {
		first = append(first, slim(task))
	}
	return append(first, ready...), nil
}

// countTurn notes an unattended run of a loop on its task, or pauses a task that has had too many.
func (s *Service) countTurn(tx *store.Tx, b *board, k candidate) error {
	if job := k.job(); b.loopOf(k.task.WorkspaceID, k.agent()) == nil || job.Trigger == graph.ByPlay || job.Errand != "" {
		return nil
	}
	if turns := k.task.Card().LoopCount; turns < maxTurns {
		return s.Work.CountTurns(tx, k.task.ID, turns+1)
	}
	reason := fmt.Sprintf("Loop paused: %s has had %d runs of this task without finishing it or commenting.", k.agent(), maxTurns)
	return &holdup{reason: reason, report: func(c *op.Call, tx *store.Tx) error {
		if err := s.Work.Add(c, tx, &graph.Entity{Type: graph.Blocker, Kind: work.KindLoopPause, ParentID: k.task.ID, Title: reason}); err != nil {
			return err
		}
		if err := work.Announce(tx, k.task, reason+" It goes on once the owner resumes it, moves it or sends a handoff."); err != nil {
			return err
		}
		return s.Work.CountTurns(tx, k.task.ID, 0)
	}}
}

// liftPause clears a task's loop pause, if it has one, and its count.
func (s *Service) liftPause(c *op.Call, tx *store.Tx, task *graph.Entity) error {
	pause, err := work.LoopPause(tx.View, task)
	if err == nil && pause != nil {
		lifted := pause.Clone()
		lifted.Status = graph.Done
		err = s.Work.Edit(c, tx, pause, lifted)
	}
	if err != nil {
		return err
	}
	return s.Work.CountTurns(tx, task.ID, 0)
}

// A workload is an agent's open tasks, as the scheduler sees them.
type workload struct {
	due    []candidate // in the order in which they are taken
	paused []*graph.Entity
}

func workloadOf(v *store.View, member *graph.Entity) (w workload, err error) {
	ps, queued := newPlaces(v), map[string]bool{}
	if w.due, err = queuedCandidates(ps, member.WorkspaceID); err != nil {
		return w, err
	}
	for _, k := range w.due {
		queued[k.task.ID] = queued[k.task.ID] || !isReply(k.run)
	}
	w.due = slices.DeleteFunc(w.due, func(k candidate) bool { return !strings.EqualFold(k.agent(), member.Title) })
	for task, err := range v.Lookup(member.WorkspaceID, graph.AssignedTo(member.Title)) {
		if err == nil {
			err = w.add(ps, task, queued[task.ID])
		}
		if err != nil {
			return w, err
		}
	}
	o, _, err := orders.Get(v, member.WorkspaceID)
	o.sort(w.due)
	return w, err
}

func (w *workload) add(ps places, task *graph.Entity, queued bool) error {
	if pause, err := work.LoopPause(ps.view, task); err != nil {
		return err
	} else if pause != nil {
		w.paused = append(w.paused, task.Brief())
	}
	if gone, err := isTakenOut(ps.view, task); err != nil || gone || queued || !isWorkable(task) {
		return err
	}
	p, err := ps.of(task.WorkspaceID, task.ParentID)
	w.due = append(w.due, candidate{task: task, place: p})
	return err
}

// isWorkable reports whether a task is to do, or has been begun and is in nobody's hands.
func isWorkable(task *graph.Entity) bool {
	return task.Status == graph.Todo || task.Status == graph.InProgress && task.Lease == nil
}

// next returns the first candidate that the owner's Play could start, or else the first.
func (w workload) next() (k candidate, found bool) {
	if len(w.due) == 0 {
		return k, false
	}
	return w.due[max(slices.IndexFunc(w.due, func(k candidate) bool { return k.unfit() == "" }), 0)], true
}
