package orgx

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"strings"

	"orghub/core/bridge"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

var spawnTool = bridge.NewTool(bridge.Tool{
	Name: "orgx_spawn", View: "task-spawned", AnyOf: []op.Scope{op.AgentsRead, op.AgentsWrite},
	Description: "Ask for a run of task_id, or of a new task from title and instructions. It starts as the automation level and budgets allow. guard, classify and estimate only check.",
}, spawn)

type spawnArgs struct {
	reading
	Action       string    `json:"action,omitzero" enum:"spawn,handoff,guard,classify,estimate"`
	TaskID       string    `json:"task_id,omitzero"`
	Title        string    `json:"title,omitzero"`
	Instructions string    `json:"instructions,omitzero"`
	AgentType    agentType `json:"agent_type,omitzero"`
	InitiativeID string    `json:"initiative_id,omitzero"`
	MaxCostUSD   float64   `json:"max_cost_usd,omitzero"`
	keyed

	ExpectedArtifacts []string       `json:"expected_artifacts,omitzero"`
	ModelTier         string         `json:"model_tier,omitzero" enum:"standard,balanced,precision,local,sonnet,opus"`
	Model             string         `json:"model,omitzero" jsonschema:"-"`
	Provider          string         `json:"provider,omitzero" jsonschema:"-"`
	BudgetMode        jsontext.Value `json:"budget_mode,omitzero" jsonschema:"-"`

	// What only the tools that build on this one can give.
	agent, dueDate string
}

// An agentType is one of OrgX's standing agents.
type agentType string

// Enum lists the values a tool accepts.
func (agentType) Enum() []string {
	return []string{"product", "engineering", "marketing", "sales", "operations", "design", "orchestrator"}
}

var tierAliases = map[string]string{"standard": "local", "balanced": "sonnet", "precision": "opus"}

// providers names the runtime for each provider that has one of its own.
var providers = map[string]string{"anthropic": worker.Claude, "openai": worker.Codex}

func (a spawnArgs) wish() dispatch.Wish {
	w := dispatch.Wish{Agent: a.agent, Domain: string(a.AgentType), Tier: cmp.Or(tierAliases[a.ModelTier], a.ModelTier), Model: a.Model, MaxCostUSD: a.MaxCostUSD, Runtime: providers[a.Provider]}
	if a.AgentType != "" {
		w.Agent = "orgx-" + w.Domain
	}
	return w
}

func spawn(s *bridge.Session, a spawnArgs) (reply, error) {
	a.Action = cmp.Or(a.Action, "spawn")
	if a.Action != "spawn" && a.Action != "handoff" {
		return check(s, a)
	}
	needs := []op.Scope{op.AgentsWrite}
	if a.Action == "handoff" || a.TaskID == "" {
		needs = dispatchScopes
	}
	if err := s.Caller.Need(needs...); err != nil {
		return nil, err // before a task is made for a run that cannot be asked for
	}
	taskID, err := a.task(s)
	if err != nil {
		return nil, err
	}
	if a.Action == "handoff" || a.TaskID == "" {
		a.Instructions = "" // they are in the handoff, or the new task
	}
	if len(a.ExpectedArtifacts) > 0 {
		a.Instructions = paragraphs(a.Instructions, "Expected artifacts: "+strings.Join(a.ExpectedArtifacts, ", "))
	}
	run, err := s.Call(dispatch.Request, dispatch.RequestInput{InWorkspace: a.in(), TaskID: taskID, Instructions: a.Instructions, Wish: a.wish()})
	out := reply{"_action": a.Action, "task_id": taskID, "allowed": err == nil}
	switch {
	case fault.Is(err, fault.PolicyDenied) || fault.Is(err, fault.NeedsHuman):
		out["message"], out["status"], out["blockedReason"] = "No run was queued: "+err.Error(), "blocked", err.Error()
	case err != nil:
		return nil, err
	default:
		return started(s, a, run, out)
	}
	return out, nil
}

// started says whether a run that was queued has started, and else why not.
func started(s *bridge.Session, a spawnArgs, run *graph.Entity, out reply) (reply, error) {
	view, err := s.Call(dispatch.Get, a.target(run.ID))
	if fault.Is(err, fault.InsufficientScope) {
		view, err = dispatch.RunView{Run: run}, nil // write does not imply read
	}
	if err != nil {
		return nil, err
	}
	run = view.Run
	out["message"] = fmt.Sprintf("The run has started on %s, at tier %s.", run.Run.Runtime, run.Run.Tier)
	if run.Status == graph.Queued {
		out["message"], out["waiting"] = "The run is queued and has not started. "+view.Waiting, view.Waiting
	}
	out["task_id"], out["run_id"], out["status"], out["started"] = run.ParentID, run.ID, run.Status, run.Status != graph.Queued
	out["agent_id"], out["agent_name"] = run.Assignee, run.Assignee
	return out, nil
}

// task returns the task to run, creating it or handing it over first if the action says so.
func (a spawnArgs) task(s *bridge.Session) (string, error) {
	wish := a.wish()
	switch {
	case a.Action == "handoff":
		if err := need(a.Action, "task_id", a.TaskID, "agent_type", wish.Agent); err != nil {
			return "", err
		}
		patch := work.Patch{Assignee: &wish.Agent}
		if wish.Domain != "" {
			patch.Domain = &wish.Domain
		}
		task, err := s.Call(work.Update, work.UpdateInput{Target: a.target(a.TaskID), Type: graph.Task, Patch: patch})
		if err == nil && task.Lease != nil && task.Lease.RunID == "" && task.Lease.Holder == s.Caller.Name {
			_, err = s.Call(work.Release, a.target(task.ID)) // else nobody could take it up
		}
		if err == nil && a.Instructions != "" {
			_, err = s.Call(work.Create, work.CreateInput{InWorkspace: a.in(), Type: graph.Comment, Kind: dispatch.KindHandoff, ParentID: task.ID, Body: a.Instructions})
		}
		return dialect.Value(task).ID, fault.Rename(err, "id", "task_id")
	case a.TaskID != "":
		return a.TaskID, nil
	}
	if err := need("a spawn without task_id", "title", a.Title, "instructions", a.Instructions); err != nil {
		return "", err
	}
	task, err := s.Call(work.Create, work.CreateInput{
		InWorkspace: a.in(), Type: graph.Task, Title: a.Title, Body: a.Instructions, ParentID: a.InitiativeID, Assignee: wish.Agent, Domain: wish.Domain, DueDate: a.dueDate,
	})
	return dialect.Value(task).ID, fault.Rename(err, "parent_id", "initiative_id", "body", "instructions")
}

func check(s *bridge.Session, a spawnArgs) (reply, error) {
	if a.Action != "guard" {
		if err := need(a.Action+" without task_id", "title", a.TaskID+a.Title); err != nil {
			return nil, err
		}
	}
	outlook, err := s.Call(dispatch.Check, dispatch.CheckInput{InWorkspace: a.in(), TaskID: a.TaskID, Title: a.Title, Wish: a.wish()})
	if err != nil {
		return nil, err
	}
	message := fmt.Sprintf("A run would be allowed, at tier %s: %s.", outlook.Tier, outlook.TierReason)
	if !outlook.Allowed {
		message = "A run would not be allowed: " + outlook.Reason
	}
	return reply{
		"message": message, "_action": a.Action, "task_id": a.TaskID, "allowed": outlook.Allowed, "blockedReason": outlook.Reason,
		"automation_level": outlook.Level, "estimate": estimate(outlook),
	}, nil
}

// estimate gives the most a run may cost, and guesses at nothing.
func estimate(o dispatch.Outlook) object {
	return object{"recommended_tier": o.Tier, "estimated_tokens": nil, "estimated_cost_usd": nil, "budget_check": object{"max_cost_usd": o.MaxCostUSD}}
}
