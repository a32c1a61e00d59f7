// Package dispatch decides whether a run may start, routes it and queues it.
package dispatch

import (
	"cmp"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
	"orghub/policies/sdk"
)

// Presence knows when each agent last called the hub.
type Presence interface {
	// LastSeen is zero for an agent that has not called since the hub started.
	LastSeen(workspace, agent string) time.Time
}

// A Service checks and queues runs.
type Service struct {
	judge    *judge.Service
	presence Presence
}

// New returns a service.
func New(j *judge.Service, presence Presence) *Service { return &Service{judge: j, presence: presence} }

// Register adds the operations on runs and agents to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Read(Check, s.check)
	cat.Write(Request, s.request)
	cat.Read(Agents, s.agents)
}

// A Wish is how the caller would like a task to be run.
type Wish struct {
	Agent  string `json:"agent,omitzero" jsonschema:"Who should do it; the task's assignee unless given."`
	Domain string `json:"domain,omitzero" jsonschema:"The task's domain unless given."`
	Tier   string `json:"tier,omitzero" enum:"opus,sonnet,local"`
	Model  string `json:"model,omitzero"`
}

func (w Wish) spawn(c *op.Call, task *graph.Entity) judge.Case {
	task = task.Clone()
	task.Domain = cmp.Or(w.Domain, task.Domain)
	return judge.Case{
		Kind: sdk.QualityGate, Moment: sdk.Spawn, Via: judge.ViaRun, Work: task, Actor: c.Caller.Actor,
		Agent: cmp.Or(w.Agent, task.Assignee), Requested: sdk.Output{Tier: sdk.Tier(w.Tier), Model: w.Model},
	}
}

// asKind returns another question about the same run.
func asKind(k judge.Case, kind sdk.Kind) judge.Case {
	k.Kind, k.Moment = kind, ""
	return k
}

// Check asks the policies about a run and queues nothing.
var Check = op.Op[CheckInput, Outlook]{
	Name:    "run.check",
	Summary: "Say whether a run would be allowed, and at which tier and automation level. It changes nothing.",
	Needs:   []op.Scope{op.AgentsRead},
}

// CheckInput is a task, or the title of one that does not exist yet.
type CheckInput struct {
	op.InWorkspace
	TaskID string `json:"task_id,omitzero"`
	Title  string `json:"title,omitzero"`
	Wish
}

// An Outlook is what would happen to a run.
type Outlook struct {
	Allowed    bool        `json:"allowed"`
	Reason     string      `json:"reason" jsonschema:"Why it is not allowed; empty if it is."`
	Tier       string      `json:"tier"`
	TierReason string      `json:"tier_reason"`
	Level      graph.Level `json:"level"`
}

func (s *Service) check(c *op.Call, v *store.View, in CheckInput) (out Outlook, err error) {
	task := &graph.Entity{Type: graph.Task, WorkspaceID: c.Workspace, Title: graph.Clip(in.Title, graph.MaxTitle)}
	if in.TaskID != "" {
		if task, err = c.FindType(v, "task_id", in.TaskID, graph.Task); err != nil {
			return out, err
		}
	}
	if err := checkRunnable(v, task); fault.Is(err, fault.Conflict) {
		out.Reason = err.Error()
	} else if err != nil {
		return out, err
	}
	k := in.spawn(c, task)
	for _, question := range []judge.Case{k, asKind(k, sdk.Routing), asKind(k, sdk.AutomationLevel)} {
		r, err := s.judge.Rule(c, v, question)
		if err != nil {
			return out, err
		}
		if !r.Allows() {
			out.Reason = cmp.Or(out.Reason, r.Verdict.Reason)
		}
		switch question.Kind {
		case sdk.Routing:
			out.Tier, out.TierReason = string(r.Verdict.Tier), r.Verdict.Reason
		case sdk.AutomationLevel:
			out.Level = graph.Level(r.Verdict.Level)
		}
	}
	out.Allowed = out.Reason == ""
	return out, nil
}

func checkRunnable(v *store.View, task *graph.Entity) error {
	if task.Status.Closed() {
		return fault.New(fault.Conflict, "%s is %s; reopen it first", task.Name(), task.Status)
	}
	if holder := work.Holder(v.Now(), task); holder != "" {
		return fault.New(fault.Conflict, "%s is claimed by %s; release it first", task.Name(), holder)
	}
	return work.CheckNotHeld(v, task)
}

// Request queues a run.
var Request = op.Op[RequestInput, *graph.Entity]{
	Name:    "run.request",
	Summary: "Check a run against the policies, route it and queue it. A task has one queued run at most. The hub starts no workers, so the run waits.",
	Needs:   []op.Scope{op.AgentsWrite},
}

// RequestInput asks for a run of a task.
type RequestInput struct {
	op.InWorkspace
	TaskID       string  `json:"task_id"`
	Instructions string  `json:"instructions,omitzero"`
	MaxCostUSD   float64 `json:"max_cost_usd,omitzero"`
	Wish
}

const noWorkers = "orghub does not start workers; an agent can claim the task and do it"

func (s *Service) request(c *op.Call, tx *store.Tx, in RequestInput) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "task_id", in.TaskID, graph.Task)
	if err != nil {
		return nil, err
	}
	if err := checkRunnable(tx.View, task); err != nil {
		return nil, err
	}
	queued, err := tx.Newest(queuedRuns(c.Workspace, task.ID, 1))
	if err != nil {
		return nil, err
	}
	if len(queued) > 0 {
		return queued[0], nil
	}

	k := in.spawn(c, task)
	if _, err := s.judge.Pass(c, tx, k); err != nil {
		return nil, err
	}
	route, err := s.judge.Pass(c, tx, asKind(k, sdk.Routing))
	if err != nil {
		return nil, err
	}
	level, err := s.judge.Pass(c, tx, asKind(k, sdk.AutomationLevel))
	if err != nil {
		return nil, err
	}
	run := &graph.Entity{
		Type: graph.Run, WorkspaceID: c.Workspace, ParentID: task.ID, Title: task.Title, Body: in.Instructions,
		Assignee: k.Agent, Domain: route.Input.Task.Domain,
		Run: &graph.Job{
			Tier: string(route.Verdict.Tier), Runtime: route.Verdict.Runtime, Model: route.Verdict.Model,
			MaxCostUSD: in.MaxCostUSD, Waiting: noWorkers,
		},
	}
	if c.IsAgent() && level.Verdict.Level == sdk.Manual {
		run.Run.Waiting = "the automation level is manual, and " + noWorkers
	}
	return run, tx.Create(run)
}

func queuedRuns(workspace, taskID string, limit int) store.Query {
	return store.Query{Workspace: workspace, Parent: taskID, Types: []graph.Type{graph.Run}, Statuses: []graph.Status{graph.Queued}, Limit: limit}
}
