package dispatch

import (
	"cmp"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
)

// The operations on agents' loops.
var (
	Loops = op.Op[op.InWorkspace, LoopList]{
		Name: "loop.list", OwnerOnly: "see the loops",
		Summary: "List the agents' loops, each with what it is doing or why it waits, and what they share.",
	}
	SetLoop = op.Op[LoopInput, *graph.Entity]{
		Name: "loop.set", OwnerOnly: "change a loop", Confirm: true,
		Summary: "Give an agent a loop, or replace it. Its tasks then run one at a time, as their automation level allows; none run unattended while it is off.",
	}
	RemoveLoop = op.Op[AgentInput, *graph.Entity]{
		Name: "loop.remove", OwnerOnly: "remove a loop", Confirm: true,
		Summary: "Remove an agent's loop. Autopilot then treats its tasks like any others.",
	}
	ConfigureLoops = op.Op[LoopSettingsInput, graph.LoopSettings]{
		Name: "loop.configure", OwnerOnly: "change the loops' preamble or the QA lead", Confirm: true,
		Summary: "Change the preamble of every loop's prompt, or the QA lead. An empty value clears one.",
	}
	PreviewLoop = op.Op[PreviewInput, Preview]{
		Name: "loop.preview", OwnerOnly: "preview a loop's prompt",
		Summary: "Get the prompt that an agent's next task would be given. It starts and changes nothing.",
	}
	Trigger = op.Op[AgentInput, Triggered]{
		Name: "loop.trigger", Needs: writes,
		Summary: "Have the scheduler look at an agent's work now, and say what came of it. It starts only what the automation level allows.",
	}
	Sweep = op.Op[op.InWorkspace, op.Page[Triggered]]{
		Name: "loop.sweep", Needs: writes,
		Summary: "Free the claims that have lapsed, and trigger every loop that is on.",
	}
	ResumeLoop = op.Op[op.Target, *graph.Entity]{
		Name: "loop.resume", OwnerOnly: "clear a pause", Confirm: true,
		Summary: "Let a loop go on with a task that it has paused.",
	}
	RunLoop = op.Op[AgentInput, *graph.Entity]{
		Name: "loop.run", OwnerOnly: "press Play", Confirm: true,
		Summary: "Press Play on what is next for an agent, be it a task or the answer to a mention, and return the run.",
	}
	LoopHistory = op.Op[HistoryInput, op.Page[RunView]]{
		Name: "loop.history", Needs: reads,
		Summary: "List an agent's latest runs, newest first.",
	}
)

// AgentInput names an agent.
type AgentInput struct {
	op.InWorkspace
	Agent string `json:"agent"`
}

// LoopInput is the whole of an agent's loop.
type LoopInput struct {
	AgentInput
	op.IfRevision
	Loop graph.Loop `json:"loop"`
}

// LoopSettingsInput holds what is to change.
type LoopSettingsInput struct {
	op.InWorkspace
	Preamble *string `json:"preamble,omitzero"`
	QALead   *string `json:"qa_lead,omitzero" jsonschema:"A member's name."`
}

// PreviewInput names whose prompt to show.
type PreviewInput struct {
	AgentInput
	Loop *graph.Loop `json:"loop,omitzero" jsonschema:"One that has not been saved; the agent's own unless given."`
}

// HistoryInput names whose runs to list.
type HistoryInput struct {
	AgentInput
	Limit int `json:"limit,omitzero" max:"500" jsonschema:"50 unless given."`
}

// A Preview is what an agent would be told.
type Preview struct {
	Prompt   string                `json:"prompt"`
	Task     *graph.Entity         `json:"task,omitzero" jsonschema:"Absent if none is due, and the prompt is then only the loop's own parts."`
	Defaults []graph.PromptSection `json:"defaults" jsonschema:"The built-in sections for this agent, not expanded."`
}

// A LoopList is a workspace's loops.
type LoopList struct {
	graph.LoopSettings
	Items []LoopView `json:"items"`
}

// A LoopView is a loop, and where it stands.
type LoopView struct {
	Turn
	Loop graph.Loop `json:"loop"`
	QA   bool       `json:"qa,omitzero" jsonschema:"Its prompt has the sections for testing."`
}

// A Turn is where an agent stands with the scheduler.
type Turn struct {
	Agent  string          `json:"agent"`
	Run    *graph.Entity   `json:"run,omitzero" jsonschema:"The one under way."`
	Next   *graph.Entity   `json:"next,omitzero" jsonschema:"The task that it takes next."`
	Paused []*graph.Entity `json:"paused,omitempty" jsonschema:"Its tasks that wait for loop.resume."`
	Reason string          `json:"reason" jsonschema:"What it is doing, or why it waits."`
}

// Triggered is what came of a trigger.
type Triggered struct {
	Turn
	Triggered bool `json:"triggered" jsonschema:"A run has just started."`
}

func (s *Service) registerLoops(cat *op.Catalog) {
	cat.Do(Loops, s.listLoops)
	cat.Write(SetLoop, func(c *op.Call, tx *store.Tx, in LoopInput) (*graph.Entity, error) {
		return setLoop(c, tx, in.Agent, in.IfRevision, &in.Loop)
	})
	cat.Write(RemoveLoop, func(c *op.Call, tx *store.Tx, in AgentInput) (*graph.Entity, error) {
		return setLoop(c, tx, in.Agent, op.IfRevision{}, nil)
	})
	cat.Write(ConfigureLoops, configureLoops)
	cat.Do(PreviewLoop, s.preview)
	cat.Do(Trigger, s.trigger)
	cat.Do(Sweep, s.sweep)
	cat.Write(ResumeLoop, s.resumeLoop)
	cat.Write(RunLoop, s.runLoop)
	cat.Read(LoopHistory, s.history)
	cat.Write(Comment, s.comment)
	cat.Write(Handoff, s.handoff)
}

func setLoop(c *op.Call, tx *store.Tx, agent string, seen op.IfRevision, l *graph.Loop) (*graph.Entity, error) {
	member, err := team.Named(tx.View, c.Workspace, "agent", agent)
	if err != nil {
		return nil, err
	}
	if err := seen.Holds(member); err != nil {
		return nil, err
	}
	if l != nil && member.Profile().Human {
		return nil, fault.Invalid("agent", "names %s, who is a person; only an agent has a loop", member.Title)
	}
	member.Loop = l
	return member, tx.Save(member)
}

func configureLoops(c *op.Call, tx *store.Tx, in LoopSettingsInput) (graph.LoopSettings, error) {
	workspace, err := tx.Get(c.Workspace)
	if err != nil {
		return graph.LoopSettings{}, err
	}
	shared := workspace.ForLoops()
	shared.Preamble, shared.QALead = *cmp.Or(in.Preamble, &shared.Preamble), *cmp.Or(in.QALead, &shared.QALead)
	if in.QALead != nil && *in.QALead != "" {
		lead, err := team.Named(tx.View, c.Workspace, "qa_lead", *in.QALead)
		if err != nil {
			return shared, err
		}
		shared.QALead = lead.Title
	}
	workspace.LoopSettings = &shared
	return shared, tx.Save(workspace)
}

func loopingIn(v *store.View, workspace string) ([]*graph.Entity, error) {
	members, err := store.Take(v.Lookup(workspace, graph.Looping), team.MaxMembers)
	slices.Reverse(members)
	return members, err
}

func (s *Service) listLoops(c *op.Call, _ op.InWorkspace) (LoopList, error) {
	if err := s.settle(c.Ctx); err != nil {
		return LoopList{}, err
	}
	return s.Store.Read(func(v *store.View) (out LoopList, err error) {
		workspace, err := v.Get(c.Workspace)
		if err != nil {
			return out, err
		}
		out.LoopSettings = workspace.ForLoops()
		members, err := loopingIn(v, c.Workspace)
		if err != nil {
			return out, err
		}
		turns, err := s.turnsOf(v, members)
		for i, turn := range turns {
			out.Items = append(out.Items, LoopView{turn, *members[i].Loop, tests(workspace, members[i])})
		}
		return out, err
	})
}

func (s *Service) turnsOf(v *store.View, members []*graph.Entity) (turns []Turn, err error) {
	b, err := s.look(v)
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		w, err := workloadOf(v, member)
		if err != nil {
			return nil, err
		}
		t := Turn{Agent: member.Title, Paused: w.paused[:min(len(w.paused), maxListed)], Reason: "It has no task that can start."}
		if k, found := w.next(); found {
			t.Next = k.task.Brief()
			if t.Reason, err = s.whyWaiting(v, b, k); err != nil {
				return nil, err
			}
		}
		if ses := b.sessionFor(member); ses != nil {
			t.Run, t.Reason = ses.run.Brief(), "It is working on "+ses.task.Ref()+"."
		}
		turns = append(turns, t)
	}
	return turns, nil
}

func (s *Service) trigger(c *op.Call, in AgentInput) (Triggered, error) {
	all, err := s.nudge(c, func(v *store.View) ([]*graph.Entity, error) {
		member, err := team.Named(v, c.Workspace, "agent", in.Agent)
		return []*graph.Entity{member}, err
	})
	if err != nil {
		return Triggered{}, err
	}
	return all[0], nil
}

func (s *Service) sweep(c *op.Call, _ op.InWorkspace) (page op.Page[Triggered], err error) {
	if err := s.Work.ExpireLeases(c.Ctx); err != nil {
		return page, err
	}
	page.Items, err = s.nudge(c, func(v *store.View) ([]*graph.Entity, error) {
		members, err := loopingIn(v, c.Workspace)
		return slices.DeleteFunc(members, func(e *graph.Entity) bool { return !e.Loop.Enabled }), err
	})
	return page, err
}

// nudge has the scheduler try again whatever had a setback, and says where some agents then stand.
func (s *Service) nudge(c *op.Call, whose func(*store.View) ([]*graph.Entity, error)) (all []Triggered, err error) {
	members, err := s.Store.Read(whose)
	if err != nil {
		return nil, err
	}
	before := s.running()
	s.reconsider()
	if err := s.settle(c.Ctx); err != nil {
		return nil, err
	}
	turns, err := s.Store.Read(func(v *store.View) ([]Turn, error) { return s.turnsOf(v, members) })
	for _, t := range turns {
		all = append(all, Triggered{t, t.Run != nil && !slices.ContainsFunc(before, func(ses *session) bool { return ses.run.ID == t.Run.ID })})
	}
	return all, err
}

func (s *Service) resumeLoop(c *op.Call, tx *store.Tx, in op.Target) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return nil, err
	}
	if err := s.liftPause(c, tx, task); err != nil {
		return nil, err
	}
	return tx.Get(task.ID)
}

func (s *Service) runLoop(c *op.Call, tx *store.Tx, in AgentInput) (*graph.Entity, error) {
	member, err := team.Named(tx.View, c.Workspace, "agent", in.Agent)
	if err != nil {
		return nil, err
	}
	if ses := (&board{sessions: s.running()}).sessionFor(member); ses != nil {
		return nil, fault.New(fault.Conflict, "%s is working on %s; wait for that run, or press Play on another task", member.Title, ses.task.Name())
	}
	w, err := workloadOf(tx.View, member)
	if err != nil {
		return nil, err
	}
	k, found := w.next()
	if !found || k.unfit() != "" {
		return nil, fault.New(fault.Conflict, "%s has no task that can start; assign it one, or see in Next Up why its tasks wait", member.Title)
	}
	if err := s.checkRuntimeFor(c, tx, k.task, Wish{Agent: member.Title}); err != nil {
		return nil, err
	}
	job := graph.Job{Trigger: graph.ByPlay, Slice: newSliceName(), Concurrency: 1}
	if !isReply(k.run) {
		return s.Enqueue(c, tx, k.task, job, Wish{}, "")
	}
	s.reconsider()
	k.run.Run.Trigger, k.run.Run.Slice, k.run.Run.Manner = job.Trigger, job.Slice, job.Manner
	return k.run, tx.Save(k.run)
}

func (s *Service) history(c *op.Call, v *store.View, in HistoryInput) (page op.Page[RunView], err error) {
	runs, err := store.Take(v.Lookup(c.Workspace, graph.RunsOf(strings.TrimSpace(in.Agent))), op.Paging{Limit: in.Limit}.Size())
	if err == nil && len(runs) == 0 {
		_, err = team.Named(v, c.Workspace, "agent", in.Agent)
	}
	if err != nil {
		return page, err
	}
	for i, run := range runs {
		runs[i] = run.Brief()
	}
	page.Items, err = s.views(v, runs)
	return page, err
}

func (s *Service) preview(c *op.Call, in PreviewInput) (out Preview, err error) {
	var ses *session
	err = s.Store.View(func(v *store.View) error {
		member, err := team.Named(v, c.Workspace, "agent", in.Agent)
		if err != nil {
			return err
		}
		member.Loop = cmp.Or(in.Loop, member.Loop, &graph.Loop{})
		if err := member.Validate(); err != nil {
			return err
		}
		p, err := promptOf(v, member)
		if err != nil {
			return err
		}
		var b briefing
		p.addPreamble(&b)
		p.addSteps(&b)
		p.addSections(&b)
		out = Preview{Prompt: b.prompt, Defaults: p.defaults}
		w, err := workloadOf(v, member)
		w.due = slices.DeleteFunc(w.due, func(k candidate) bool { return k.job().Errand != "" })
		if k, found := w.next(); found {
			run := cmp.Or(k.run, newRun(k.task, k.job()))
			run.Assignee, run.Domain = member.Title, k.place.domain(run, k.task)
			ses = &session{run: run, task: k.task, place: k.place, looping: member}
		}
		return err
	})
	if err != nil || ses == nil {
		return out, err
	}
	b, err := s.brief(c.Ctx, ses)
	out.Prompt, out.Task = b.prompt, ses.task.Brief()
	return out, err
}
