package routes

import (
	"cmp"
	"net/http"
	"strings"

	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

// run returns a run, or a task's latest.
func (c *call) run(id string) (*graph.Entity, error) {
	view, err := c.do(dispatch.Get, c.at(id))
	return view.Run, err
}

type runArgs struct {
	CheckpointID string `json:"checkpoint_id,omitzero"`
	Reason       string `json:"reason,omitzero"`
}

func runAction(c *call, a runArgs) (object, error) {
	action := c.r.PathValue("action")
	if action == "rollback" {
		return rollback(c, a)
	}
	return c.control(c.r.PathValue("id"), action, a.Reason)
}

func (c *call) control(id, action, reason string) (object, error) {
	run, err := c.run(id)
	if err != nil {
		return nil, err
	}
	done, err := c.do(dispatch.Control, dispatch.ControlInput{Target: c.at(run.ID), Action: action})
	if err != nil {
		return nil, err
	}
	return object{"runId": run.ID, "action": action, "status": done.Entity.Status}, c.explain(run, action, reason)
}

// explain keeps the reason for an action as a comment on the run's task.
func (c *call) explain(run *graph.Entity, action, reason string) (err error) {
	if reason != "" {
		_, err = c.do(work.Create, work.CreateInput{InWorkspace: c.in, Type: graph.Comment, ParentID: run.ParentID, Body: "Run " + run.Ref() + ", " + action + ": " + reason})
	}
	return err
}

func rollback(c *call, a runArgs) (object, error) {
	checkpoint := cmp.Or(c.r.PathValue("checkpoint"), a.CheckpointID)
	if checkpoint == "" {
		return nil, fault.Invalid("checkpoint_id", "is required; runs/{id}/checkpoints lists them")
	}
	undone, err := c.do(dispatch.Rollback, dispatch.RollbackInput{Target: c.at(c.r.PathValue("id")), Checkpoint: checkpoint})
	if err != nil {
		return nil, err
	}
	return object{
		"runId": undone.Run.ID, "action": "rollback", "status": undone.Run.Status, "checkpointId": checkpoint, "reverted": undone.Reverted, "kept": undone.Kept,
	}, c.explain(undone.Run, "rollback", a.Reason)
}

func checkpoints(run *graph.Entity) (items []object) {
	for _, point := range run.Run.Checkpoints {
		items = append(items, object{"id": point.Commit, "runId": run.ID, "createdAt": point.At, "summary": point.Label})
	}
	return items
}

func listCheckpoints(c *call) (object, error) {
	run, err := c.run(c.r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{"data": checkpoints(run)}, nil
}

type checkpointArgs struct {
	Reason string `json:"reason,omitzero"`
}

func addCheckpoint(c *call, a checkpointArgs) (object, error) {
	run, err := c.do(dispatch.Checkpoint, c.at(c.r.PathValue("id")))
	if err != nil {
		return nil, err
	}
	all := checkpoints(run)
	return object{"data": all[len(all)-1]}, c.explain(run, "checkpoint", a.Reason)
}

func catalog(c *call) (object, error) {
	reply, err := liveAgents(c, agentsArgs{})
	if err != nil {
		return nil, err
	}
	state, err := c.do(dispatch.Status, c.in)
	if fault.Is(err, fault.NeedsHuman) {
		return reply, nil
	}
	reply["runtimes"] = state.Runtimes
	return reply, err
}

// promptArgs say what a run is told, and what runs it.
type promptArgs struct {
	Message  string `json:"message,omitzero"`
	Provider string `json:"provider,omitzero" enum:"anthropic,openai"`
	Runtime  string `json:"runtime,omitzero"`
	Model    string `json:"model,omitzero"`
}

var runtimes = map[string]string{"anthropic": worker.Claude, "openai": worker.Codex}

func (a promptArgs) wish(agent string) dispatch.Wish {
	return dispatch.Wish{Agent: agentNamed(agent), Runtime: cmp.Or(a.Runtime, runtimes[a.Provider]), Model: a.Model}
}

type launchArgs struct {
	lane
	promptArgs
	AgentID         string `json:"agent_id,omitzero"`
	InitiativeTitle string `json:"initiative_title,omitzero"` // the plugin's label; ours is the initiative's own
	DryRun          bool   `json:"dry_run,omitzero"`
}

// launch makes a task of a message that names none, since every run has one.
func launch(c *call, a launchArgs) (object, error) {
	title, _, _ := strings.Cut(strings.TrimSpace(a.Message), "\n")
	if a.TaskID == "" && title == "" {
		return nil, fault.Invalid("message", "is required; say what to do, or give task_id")
	}
	in := dispatch.RequestInput{InWorkspace: c.in, TaskID: a.TaskID, Instructions: a.Message, Wish: a.wish(a.AgentID)}
	outlook, err := c.allowed(dispatch.CheckInput{InWorkspace: c.in, TaskID: a.TaskID, Title: title, Wish: in.Wish})
	if err != nil || a.DryRun {
		return object{"dryRun": true, "modelTier": outlook.Tier}, err
	}
	if in.TaskID == "" {
		if err := c.caller.Need(op.AgentsWrite); err != nil { // before there is a task to leave behind
			return nil, err
		}
		task, err := c.once(work.Create, work.CreateInput{
			InWorkspace: c.in, Type: graph.Task, Title: graph.Clip(strings.TrimSpace(title), 120), Body: a.Message, ParentID: a.narrowest(), Assignee: in.Agent,
		})
		if err != nil {
			return nil, err
		}
		in.TaskID, in.Instructions = task.ID, ""
	}
	run, err := c.once(dispatch.Request, in)
	if err != nil {
		return nil, err
	}
	return c.queued(run), nil
}

func (c *call) queued(run *graph.Entity) object {
	c.status = http.StatusAccepted
	return object{"runId": run.ID, "sessionId": run.ID, "taskId": run.ParentID, "agentId": dialect.OrNull(run.Assignee), "status": run.Status}
}

type stopArgs struct {
	RunID     string `json:"run_id,omitzero"`
	SessionID string `json:"session_id,omitzero"`
}

func stop(c *call, a stopArgs) (object, error) {
	return c.control(cmp.Or(a.RunID, a.SessionID), "cancel", "")
}

type restartArgs struct {
	stopArgs
	promptArgs
}

func restart(c *call, a restartArgs) (object, error) {
	run, err := c.run(cmp.Or(a.RunID, a.SessionID))
	if err != nil {
		return nil, err
	}
	in := dispatch.PlayInput{InWorkspace: c.in, IDs: []string{run.ParentID}, Instructions: cmp.Or(a.Message, run.Body), Wish: a.wish(run.Assignee), RetryBlocked: true}
	if in.Route == (graph.Route{}) {
		in.Route = run.Run.Wanted
	}
	// A dry run first, so that a caller who may not start one stops none.
	in.DryRun = true
	if _, err := c.do(dispatch.Play, in); err != nil {
		return nil, err
	}
	if run.Status == graph.Running || run.Status == graph.Queued {
		if _, err := c.control(run.ID, "cancel", ""); err != nil {
			return nil, err
		}
	}
	in.DryRun = false
	slice, err := c.do(dispatch.Play, in)
	if err != nil {
		return nil, err
	}
	if len(slice.Runs) == 0 {
		return nil, fault.New(fault.Conflict, "its task cannot run now; see %s", c.Catalog.Link(run.ParentID))
	}
	reply := c.queued(slice.Runs[0])
	reply["previousRunId"] = run.ID
	return reply, nil
}
