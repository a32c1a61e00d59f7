package pipeline

import (
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// Enter hands a task to the pipeline.
var Enter = op.Op[op.Target, *graph.Entity]{
	Name: "pipeline.enter",
	Summary: "Send a task through the pipeline, or take up again one whose run was cancelled. " +
		"The owner's starts at once, and an agent's as the automation level allows.",
	Needs: []op.Scope{op.InitiativesWrite, op.AgentsWrite},
}

func (s *Service) enter(c *op.Call, tx *store.Tx, in op.Target) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return nil, err
	}
	t, err := s.look(tx.View, task)
	switch {
	case err != nil:
		return nil, err
	case len(t.settings.Repositories) == 0:
		return nil, fault.New(fault.Conflict, "the pipeline has no repository; the owner can add one in Settings, or with `orghub pipeline repo`")
	case task.Status.Closed() || task.Archived || task.Flow != nil && !task.Flowing():
		return nil, fault.New(fault.Conflict, "%s is over; add a new task", task.Name())
	case task.Flow != nil && c.Restrained():
		return nil, c.NeedsHuman(task.ID, "%s is in the pipeline already, and only the owner may take it up again", task.Name())
	case t.busy() || work.Holder(tx.Now(), task) != "":
		return nil, fault.New(fault.Conflict, "%s is claimed, or has a run queued or under way; play or cancel that first", task.Name())
	case task.IsStuck():
		return nil, fault.New(fault.Conflict, "%s waits for a decision or a blocker; settle that first", task.Name())
	case task.Flow == nil && task.Counts().Open() > 0:
		return nil, fault.New(fault.Conflict, "%s has open subtasks; send those through the pipeline instead", task.Name())
	}
	trigger := graph.ByPlay
	if c.Restrained() {
		trigger = graph.BySpawn
	}
	err = s.edit(c, tx, task, func(e *graph.Entity) {
		if e.Flow == nil {
			e.Flow, e.Status = &graph.Flow{Step: graph.Intake, Tracker: trackerOf(t)}, graph.Planning
		}
		e.Flow.Trigger, e.Flow.Step = trigger, stepToRepeat(e.Flow)
	})
	if err != nil || task.Flow.Step != graph.Coding {
		return task, err
	}
	t.task = task
	return task, s.launch(c, tx, t, "")
}

// trackerOf says where an imported task's ticket is, if the pipeline follows that tracker.
func trackerOf(t turn) string {
	slug, _, isIssue := strings.Cut(t.task.ExternalIDs[GitHub], "#")
	switch {
	case t.settings.Linear && t.task.ExternalIDs[Linear] != "":
		return Linear
	case t.settings.GitHubIssues && isIssue && slices.ContainsFunc(t.settings.Repositories, func(r Repository) bool { return r.GitHub == slug }):
		return GitHub
	}
	return ""
}

// stepToRepeat returns the step that queues the run which a flow is waiting for.
func stepToRepeat(f *graph.Flow) graph.Step {
	switch {
	case f.Step == graph.Triage || f.Step == graph.Halted && f.Base == "":
		return graph.Intake
	case f.Step == graph.Halted:
		return graph.Coding
	case f.Step == graph.Review:
		return graph.Checks
	}
	return f.Step
}

// Admit is the step after the owner says whether a stranger's ticket is to be worked on.
func (s *Service) Admit(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	task, err := tx.Get(d.ParentID)
	if err != nil || !task.Flowing() {
		return err
	}
	return s.edit(c, tx, task, func(e *graph.Entity) {
		if d.Status == graph.Approved {
			e.Flow.Trigger = graph.ByPlay
		} else {
			e.Status, e.Flow.Step = graph.Cancelled, graph.Over
		}
	})
}
