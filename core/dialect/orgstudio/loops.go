package orgstudio

import (
	"cmp"
	"slices"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

func (c *call) agent(member *graph.Entity) dispatch.AgentInput {
	return dispatch.AgentInput{InWorkspace: c.in, Agent: member.Title}
}

// looping returns the member who has the loop with that id.
func (c *call) looping(field string, id studio.Text) (*graph.Entity, error) {
	if id == "" {
		return nil, fault.Invalid(field, "is missing; give the id of a loop")
	}
	if i := slices.IndexFunc(c.people, func(e *graph.Entity) bool { return e.Loop != nil && studio.LoopOf(e).ID == id }); i >= 0 {
		return c.people[i], nil
	}
	return nil, notFound(field, "loop", id)
}

func (c *call) saveLoop(l studio.Loop) (*graph.Entity, error) {
	member, err := c.member("agentId", l.AgentID)
	if err != nil {
		return nil, err
	}
	loop, rest := l.Split()
	if member, err = c.do(dispatch.SetLoop, dispatch.LoopInput{AgentInput: c.agent(member), Loop: *loop}); err != nil {
		return nil, err
	}
	kept := studio.Kept[studio.Teammate](member)
	kept.Loop = rest
	e, err := kept.Entity(graph.Profile{})
	if err != nil {
		return nil, err
	}
	return c.keep(member, e)
}

func addLoop(c *call, args struct {
	Loop studio.Loop `json:"loop"`
	open
},
) (object, error) {
	member, err := c.saveLoop(args.Loop)
	if err != nil {
		return nil, err
	}
	return object{"loop": studio.LoopOf(member)}, nil
}

func updateLoop(c *call, args change) (object, error) {
	member, err := c.looping("id", args.ID)
	if err != nil {
		return nil, err
	}
	l, err := merge(studio.LoopOf(member), args.Updates)
	if err != nil {
		return nil, err
	}
	l.AgentID = member.Title
	return only(c.saveLoop(l))
}

func deleteLoop(c *call, args change) (object, error) {
	member, err := c.looping("id", args.ID)
	if err != nil {
		return nil, err
	}
	return only(c.do(dispatch.RemoveLoop, c.agent(member)))
}

type schedulerArgs struct {
	AgentID string      `json:"agentId"`
	TaskID  studio.Text `json:"taskId"`
	LoopID  studio.Text `json:"loopId"`
	open
}

func trigger(c *call, args schedulerArgs) (object, error) {
	member, err := c.member("agentId", args.AgentID)
	if err != nil {
		return nil, err
	}
	turn, err := c.do(dispatch.Trigger, c.agent(member))
	if turn.Triggered {
		return object{"triggered": true}, err
	}
	return object{"skipped": true, "reason": turn.Reason}, err
}

func sweep(c *call) (object, error) {
	page, err := c.do(dispatch.Sweep, c.in)
	swept := []object{}
	for _, turn := range page.Items {
		swept = append(swept, object{"agentId": turn.Agent, "reason": turn.Reason, "triggered": turn.Triggered})
	}
	return object{"swept": swept}, err
}

func resume(c *call, args schedulerArgs) (object, error) {
	task, err := c.find(graph.Task, "taskId", args.TaskID)
	if err == nil {
		_, err = c.do(dispatch.ResumeLoop, c.at(task.ID))
	}
	return object{"resumed": true, "taskId": args.TaskID}, err
}

// syncLoops has nothing to bring into step, as a loop is no job in another program.
func syncLoops(c *call) (object, error) {
	members, err := c.all(work.ListInput{Type: graph.Agent})
	return object{"synced": len(slices.DeleteFunc(members, func(e *graph.Entity) bool { return e.Loop == nil || !e.Loop.Enabled }))}, err
}

func enableLoop(c *call, args schedulerArgs) (object, error) {
	return object{"cronJobId": args.LoopID}, c.switchLoop(args.LoopID, true)
}

func disableLoop(c *call, args schedulerArgs) (object, error) {
	return object{}, c.switchLoop(args.LoopID, false)
}

func (c *call) switchLoop(id studio.Text, on bool) error {
	member, err := c.looping("loopId", id)
	if err != nil {
		return err
	}
	member.Loop.Enabled = on
	_, err = c.do(dispatch.SetLoop, dispatch.LoopInput{AgentInput: c.agent(member), Revision: member.Revision, Loop: *member.Loop})
	return err
}

func runNow(c *call, args schedulerArgs) (object, error) {
	member, err := c.looping("loopId", args.LoopID)
	if err != nil {
		return nil, err
	}
	run, err := c.do(dispatch.RunLoop, c.agent(member))
	if err != nil {
		if known := fault.From(err); known.Details[dispatch.NoRuntime] != nil {
			err = fault.New(fault.Unavailable, "%s", known.Message).With("code", "NO_GATEWAY")
		}
		return nil, err
	}
	return object{"dispatched": true, "runId": run.ID}, nil
}

func runHistory(c *call, args schedulerArgs) (object, error) {
	member, err := c.looping("loopId", args.LoopID)
	if err != nil {
		return nil, err
	}
	page, err := c.do(dispatch.LoopHistory, dispatch.HistoryInput{AgentInput: c.agent(member)})
	entries := []object{}
	for _, view := range page.Items {
		run := view.Run
		entries = append(entries, object{"id": run.ID, "ts": studio.MillisOf(run.CreatedAt), "status": run.Status, "summary": cmp.Or(run.Body, run.Title)})
	}
	return object{"entries": entries}, err
}
