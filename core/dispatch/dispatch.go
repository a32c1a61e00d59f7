// Package dispatch is the one scheduler. It decides what may start, reserves
// its budget, runs it, and turns what comes back into the graph.
//
// A queued run is durable intent. One goroutine looks at those, and at the tasks
// under autopilot, after every change; each run it starts gets a session.
package dispatch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"orghub/core/decision"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/settings"
	"orghub/core/store"
	"orghub/core/work"
	"orghub/policies/sdk"
)

// The kinds of decision that the scheduler raises.
const (
	KindBudget  = "budget"
	KindRetry   = "retry"
	KindCarryOn = "carry-on"
)

// Door lets runs call the hub, and knows when agents last did.
type Door interface {
	// Admit returns a token for a run, and the function that ends it.
	Admit(run op.Caller) (token string, revoke func())
	// LastSeen is zero for an agent that has not called since the hub started.
	LastSeen(workspace, agent string) time.Time
}

// Parts are what the scheduler works with.
type Parts struct {
	Store     *store.Store
	Catalog   *op.Catalog
	Decisions *decision.Service
	Judge     *judge.Service
	Work      *work.Service

	Door     Door
	Runtimes map[string]worker.Runtime
	Trees    worker.Trees
	Machine  worker.Machine
	Data     settings.DataDir
	MCPURL   string

	// CloudVerdict asks OrgX about a run, and gives nil in a workspace that is not linked.
	CloudVerdict func(ctx context.Context, task *graph.Entity, domain string) (*sdk.Cloud, error)
	// CloudSkill returns OrgX's skill for a domain, or "".
	CloudSkill func(v *store.View, workspace, domain string) (string, error)
}

// A Service is the scheduler and its operations.
type Service struct {
	Parts

	errands map[string]errand

	nudges chan chan struct{} // each asks for a pass, and is closed after it
	ready  readyTasks         // the scheduler's goroutine alone uses it
	busy   sync.WaitGroup     // the sessions

	mu       sync.Mutex
	sessions map[string]*session // by run id
	setbacks map[string]setback  // by candidate's key

	reconsidered atomic.Int64 // how often setbacks have been cleared
}

// New returns a scheduler. Nothing starts until Run is called.
func New(parts Parts) *Service {
	s := &Service{Parts: parts, errands: map[string]errand{}, nudges: make(chan chan struct{}), sessions: map[string]*session{}, setbacks: map[string]setback{}}
	s.teachReplies()
	return s
}

// Register adds the operations on runs to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Read(Check, s.check)
	cat.Write(Request, s.request)
	cat.Write(Play, s.play)
	cat.Do(Get, s.get)
	cat.Do(List, s.list)
	cat.Do(Log, s.log)
	cat.Do(Inspect, s.inspect)
	cat.Do(Checkpoint, s.checkpointNow)
	cat.Do(Rollback, s.rollback)
	cat.Do(Control, s.control)
	cat.Read(Preflight, preflight)
	cat.Read(Sessions, listSessions)
	cat.Write(ResumeSession, resumeSession)
	cat.Write(ClearSessions, clearSessions)

	cat.Do(NextUp, s.nextUp)
	cat.Do(Arrange, s.arrange)
	cat.Read(Agents, s.agents)
	cat.Do(Status, func(*op.Call, op.InWorkspace) (State, error) { return s.state() })
	cat.Do(Configure, s.configure)
	cat.Do(StopAll, func(c *op.Call, _ op.InWorkspace) (State, error) { return s.setStopped(c, true) })
	cat.Do(ResumeAll, func(c *op.Call, _ op.InWorkspace) (State, error) { return s.setStopped(c, false) })
	cat.Read(Spend, s.spending)
	cat.Do(AddRepository, s.addRepository)
	cat.Do(Tidy, s.tidy)
	s.registerLoops(cat)
}

// callerOf is who a run is to the hub.
func callerOf(run *graph.Entity) op.Caller {
	scopes := op.AllScopes
	if run.Run.Errand != "" {
		scopes = op.ReadScopes
	}
	return op.Caller{Kind: graph.ByAgent, Name: run.Assignee, WorkspaceID: run.WorkspaceID, Scopes: scopes, RunID: run.ID}
}

func runsQuery(workspace, taskID string, limit int, statuses ...graph.Status) store.Query {
	return store.Query{Workspace: workspace, Parent: taskID, Types: []graph.Type{graph.Run}, Statuses: statuses, Limit: limit}
}

// LatestRun returns a task's newest run in any of the statuses, or nil. It passes over answers to mentions.
func LatestRun(v *store.View, task *graph.Entity, statuses ...graph.Status) (*graph.Entity, error) {
	for run, err := range v.All(runsQuery(task.WorkspaceID, task.ID, 2, statuses...)) {
		if err != nil || !isReply(run) {
			return run, err
		}
	}
	return nil, nil
}

func allWorkspaces(v *store.View) ([]*graph.Entity, error) {
	return store.Take(v.Workspaces(), -1)
}
