package roadmap

import (
	"cmp"
	"fmt"
	"time"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

const errandName = "propose"

// turns has, by project, when a proposal was last asked for or made.
const turns store.Table[turn] = "proposal-turn"

type turn struct {
	At     time.Time `json:"at"`
	TaskID string    `json:"task_id,omitzero"`
}

func (t turn) next(p *graph.Project) time.Time { return t.At.AddDate(0, 0, cadenceDays[cadenceOf(p)]) }

// due is when the cadence next asks for a proposal, or zero if it never does. The
// first time is one turn after the project came, so that an import starts nothing.
func (t turn) due(project *graph.Entity) time.Time {
	if !project.Project.Proposes || whyNoProposals(project) != "" {
		return time.Time{}
	}
	t.At = cmp.Or(t.At, project.CreatedAt)
	return t.next(project.Project)
}

// openTask returns the task that asks for a proposal, unless it is over.
func (t turn) openTask(v *store.View) (*graph.Entity, error) {
	task, err := taskOf(v, graph.Item{TaskID: t.TaskID})
	if task == nil || task.Status.Closed() {
		return nil, err
	}
	return task, nil
}

func whyNoProposals(project *graph.Entity) string {
	switch {
	case budgetOf(project.Project) == 0:
		return fmt.Sprintf("%s is at sunset, and takes no new versions; the owner can change its lifecycle", project.Name())
	case project.Paused:
		return project.Name() + " is paused; the owner can resume it"
	case project.Status == graph.Cancelled:
		return project.Name() + " is cancelled; the owner can reopen it"
	}
	return ""
}

func pendingProposal(v *store.View, project *graph.Entity) (*graph.Entity, error) {
	d, err := v.First(project.WorkspaceID, questionKey(KindProposal, project))
	if d == nil || d.Status != graph.Pending {
		return nil, err
	}
	return d, nil
}

// takeTurn refuses a proposal, or a request for one, that may not be made now. It
// returns the open task that asks for one, if there is one.
func takeTurn(c *op.Call, v *store.View, project *graph.Entity) (*graph.Entity, error) {
	if why := whyNoProposals(project); why != "" {
		return nil, fault.New(fault.Conflict, "%s", why)
	}
	if d, err := pendingProposal(v, project); err != nil {
		return nil, err
	} else if d != nil {
		return nil, fault.New(fault.Conflict, "%s has a proposal already; the owner must first answer %s", project.Name(), d.Name()).With("decision_id", d.ID)
	}
	t, _, err := turns.Get(v, project.ID)
	if err != nil {
		return nil, err
	}
	task, err := t.openTask(v)
	if next := t.next(project.Project); err == nil && task == nil && c.IsAgent() && next.After(v.Now()) {
		return nil, fault.New(fault.Conflict, "the cadence of %s is %s, so its next proposal is due on %s; the owner can launch one sooner",
			project.Name(), cadenceOf(project.Project), next.Format(time.DateOnly))
	}
	return task, err
}

func (s *Service) launch(c *op.Call, tx *store.Tx, in op.Target) (Launched, error) {
	project, err := findProject(c, tx.View, in.ID)
	switch {
	case err != nil:
		return Launched{}, err
	case c.Caller.Unconfirmed:
		return Launched{}, c.NeedsHuman(project.ID, "only the owner may press Launch, which starts a run")
	case c.IsOwner():
		return s.askForProposal(c, tx, project, graph.ByPlay)
	}
	if err := c.Need(op.AgentsWrite); err != nil {
		return Launched{}, err
	}
	return s.askForProposal(c, tx, project, graph.BySpawn)
}

// askForProposal gives the dev owner a task, unless one is open, and queues the errand that answers it.
func (s *Service) askForProposal(c *op.Call, tx *store.Tx, project *graph.Entity, trigger graph.Trigger) (out Launched, err error) {
	if out.Task, err = takeTurn(c, tx.View, project); err != nil {
		return out, err
	}
	if out.Task == nil {
		out.Task = &graph.Entity{
			Type: graph.Task, Kind: KindProposal, ParentID: project.ID, Assignee: project.Project.DevOwner,
			Title: "Propose the next version of " + graph.Clip(project.Title, 200),
			Body:  fmt.Sprintf("Outside a run, read the question with project.prompt and answer it with project.propose, both for the id %s. The answer closes this task.", project.Ref()),
		}
		if err := s.Work.Add(c, tx, out.Task); err != nil {
			return out, err
		}
	}
	if err := turns.Put(tx, project.ID, turn{tx.Now(), out.Task.ID}); err != nil {
		return out, err
	}
	if person, err := isPerson(tx.View, project.WorkspaceID, out.Task.Assignee); person || err != nil {
		return out, err
	}
	out.Run, err = s.Scheduler.Enqueue(c, tx, out.Task, graph.Job{Trigger: trigger, Errand: errandName}, dispatch.Wish{}, "")
	return out, err
}

// keepCadence asks for a proposal if one is due. A turn that finds the last one unanswered is passed over.
func (s *Service) keepCadence(c *op.Call, tx *store.Tx, id string) error {
	project, err := findProject(c, tx.View, id)
	if err != nil {
		return err
	}
	t, _, err := turns.Get(tx.View, id)
	if due := t.due(project); err != nil || due.IsZero() || due.After(tx.Now()) {
		return err
	}
	task, err := takeTurn(c, tx.View, project)
	if task != nil || fault.Is(err, fault.Conflict) {
		return turns.Put(tx, id, turn{tx.Now(), t.TaskID})
	} else if err != nil {
		return err
	}
	_, err = s.askForProposal(c, tx, project, graph.ByRoutine)
	return err
}
