// Package pipeline takes a ticket to a reviewed pull request: triage, questions, a
// branch for each repository, checks, a second agent's review, and people's comments.
//
// All of its state is the Flow of a task. A step reads that, looks at the world
// before it changes it, and commits the next state together with the run that it
// calls for. So a step can be repeated after a crash, and nothing happens twice.
package pipeline

import (
	"context"
	"sync"

	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/op"
	"orghub/core/pipeline/outside"
	"orghub/core/secret"
	"orghub/core/store"
	"orghub/core/work"
)

// The kinds of decision that the pipeline raises.
const (
	KindAdmit    = "admit-ticket"
	KindQuestion = "triage"
	KindHalt     = "pipeline-halt"
)

// The trackers, by the names under which entities keep their ids.
const (
	Linear = string(secret.Linear)
	GitHub = string(secret.GitHub)
)

// Services return a client for a key. They make no connection.
type Services struct {
	Linear func(key string) (outside.Tracker, error)
	GitHub func(key string) (outside.Forge, error)
}

// Parts are what the pipeline works with.
type Parts struct {
	Store     *store.Store
	Catalog   *op.Catalog
	Decisions *decision.Service
	Work      *work.Service
	Scheduler *dispatch.Service
	Keys      *secret.Keys
	Health    *health.Tracker
	Git       outside.Git
	Services  Services
}

// A Service is the pipeline and its operations.
type Service struct {
	Parts

	configured chan struct{} // wakes the stepper for the first time
	lookNow    chan struct{} // has the poller look before it is due
	stepNow    chan struct{} // has the stepper try at once what it meant to try later

	polling sync.Mutex // held through a poll
	read    map[string]reading

	mu       sync.Mutex
	clients  map[string]keyed  // by service; a client remembers tags and rate limits
	problems map[string]string // why a task's last step failed, by task
}

// New returns a pipeline, and teaches the scheduler its errands.
func New(parts Parts) *Service {
	s := &Service{
		Parts: parts, configured: make(chan struct{}, 1), lookNow: make(chan struct{}, 1), stepNow: make(chan struct{}, 1),
		clients: map[string]keyed{}, problems: map[string]string{}, read: map[string]reading{},
	}
	s.Scheduler.Teach(s.triageErrand())
	s.Scheduler.Teach(s.reviewErrand())
	s.Scheduler.Teach(s.distilErrand())
	return s
}

// Register adds the operations to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Read(GetSettings, func(c *op.Call, v *store.View, _ op.InWorkspace) (Settings, error) { return settingsOf(v, c.Workspace) })
	cat.Do(Configure, s.configure)
	cat.Do(Test, s.test)
	cat.Do(Poll, func(c *op.Call, _ op.InWorkspace) (struct{}, error) {
		signal(s.stepNow)
		return struct{}{}, s.poll(c.Ctx, c.Workspace, everything)
	})
	cat.Write(Enter, s.enter)
	cat.Do(List, s.list)
}

type keyed struct {
	key    string
	client outside.Tracker
}

func (s *Service) tracker(ctx context.Context, service string) (client outside.Tracker, err error) {
	key := s.Keys.Get(ctx, secret.Name(service))
	if key == "" {
		return nil, fault.New(fault.Conflict, "there is no key for %s; give one in Settings, or with `orghub key set %[1]s`", service)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.clients[service]; known.key == key {
		return known.client, nil
	}
	if service == Linear {
		client, err = s.Services.Linear(key)
	} else {
		client, err = s.Services.GitHub(key)
	}
	if err == nil {
		s.clients[service] = keyed{key, client}
	}
	return client, err
}

func (s *Service) forge(ctx context.Context) (outside.Forge, error) {
	client, err := s.tracker(ctx, GitHub)
	forge, _ := client.(outside.Forge)
	return forge, err
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// children returns what hangs on an entity, newest first.
func children(v *store.View, e *graph.Entity, t graph.Type, limit int, statuses ...graph.Status) ([]*graph.Entity, error) {
	return v.Newest(store.Query{Workspace: e.WorkspaceID, Parent: e.ID, Types: []graph.Type{t}, Statuses: statuses, Limit: limit})
}

// partsOf returns a ticket's share for each repository, which is the ticket itself unless it was split.
func partsOf(v *store.View, ticket *graph.Entity) (parts []*graph.Entity, _ error) {
	subtasks, err := children(v, ticket, graph.Task, maxItems)
	for _, e := range subtasks {
		if e.Flow != nil && e.Flow.Part {
			parts = append([]*graph.Entity{e}, parts...)
		}
	}
	if parts == nil {
		parts = []*graph.Entity{ticket}
	}
	return parts, err
}

func ticketOf(v *store.View, task *graph.Entity) (*graph.Entity, error) {
	if task.Flow.Part && task.ParentID != "" {
		if parent, err := v.Get(task.ParentID); err != nil || parent.Flow != nil {
			return parent, err
		}
	}
	return task, nil
}

// maxItems bounds the subtasks, questions and comments of one task that a step reads.
const maxItems = 200

// edit changes a task as it stands in the writer, and leaves task as it then is.
func (s *Service) edit(c *op.Call, tx *store.Tx, task *graph.Entity, change func(e *graph.Entity)) error {
	before, err := tx.Get(task.ID)
	if err != nil {
		return err
	}
	e := before.Clone()
	if change(e); before.Flow == nil || before.Flow.Step != e.Flow.Step {
		e.Flow.Since = tx.Now()
	}
	if e.Archived || e.Status == before.Status {
		err = tx.Save(e)
	} else {
		err = s.Work.Edit(c, tx, before, e)
	}
	*task = *e
	return err
}

func (s *Service) moveTo(c *op.Call, tx *store.Tx, task *graph.Entity, step graph.Step) error {
	return s.edit(c, tx, task, func(e *graph.Entity) { e.Flow.Step = step })
}

// asMirror begins changes that only record what has happened elsewhere. They pass no
// gate and wake nobody.
func (s *Service) asMirror(ctx context.Context, workspace string) *op.Call {
	c := s.Catalog.AsHub(ctx, workspace)
	c.Origin = graph.Synced
	return c
}
