// Package routine starts work on a schedule.
package routine

import (
	"cmp"
	"strings"
	"time"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A Dispatcher queues runs.
type Dispatcher interface {
	Enqueue(c *op.Call, tx *store.Tx, task *graph.Entity, job graph.Job, wish dispatch.Wish, instructions string) (*graph.Entity, error)
}

// A Service keeps the routines, and makes their tasks when they are due.
type Service struct {
	store      *store.Store
	catalog    *op.Catalog
	works      *work.Service
	dispatcher Dispatcher
}

// New returns a service that starts nothing until Run.
func New(st *store.Store, cat *op.Catalog, works *work.Service, dispatcher Dispatcher) *Service {
	return &Service{store: st, catalog: cat, works: works, dispatcher: dispatcher}
}

// Register adds the operations.
func (s *Service) Register(cat *op.Catalog) {
	cat.Write(Save, save)
	cat.Read(List, list)
}

// Save creates or replaces a routine.
var Save = op.Op[SaveInput, Item]{
	Name:      "routine.save",
	Summary:   "Create a routine, or replace one's fields. Each time it is due it makes a task and queues its run.",
	OwnerOnly: "schedule work",
	Confirm:   true,
}

// SaveInput is the whole of a routine.
type SaveInput struct {
	op.InWorkspace
	ID           string      `json:"id,omitzero" jsonschema:"The routine to replace."`
	Title        string      `json:"title"`
	Body         string      `json:"body,omitzero" jsonschema:"What each of its tasks says."`
	Schedule     string      `json:"schedule" jsonschema:"Five cron fields in local time, such as 0 9 * * mon-fri, or @hourly, @daily, @weekly or @monthly."`
	ParentID     string      `json:"parent_id,omitzero" jsonschema:"Where its tasks go."`
	Level        graph.Level `json:"level,omitzero" jsonschema:"Of its tasks; auto unless given."`
	RepositoryID string      `json:"repository_id,omitzero"`
	Runtime      string      `json:"runtime,omitzero" enum:"claude,codex,openclaw,hermes"`
	Off          bool        `json:"off,omitzero"`
}

// List pages through the routines.
var List = op.Op[ListInput, op.Page[Item]]{
	Name:    "routine.list",
	Summary: "List the routines, newest first, with when each is next due.",
	Needs:   []op.Scope{op.AgentsRead},
}

// ListInput selects a page.
type ListInput struct {
	op.InWorkspace
	op.Paging
}

// An Item is a routine with its times.
type Item struct {
	Routine    *graph.Entity `json:"routine"`
	NextAt     time.Time     `json:"next_at,omitzero" jsonschema:"Absent while it is off."`
	LastAt     time.Time     `json:"last_at,omitzero" jsonschema:"When it last made a task."`
	LastTaskID string        `json:"last_task_id,omitzero"`
	Skipped    string        `json:"skipped,omitzero" jsonschema:"Why it made no task when it was last due."`
}

func save(c *op.Call, tx *store.Tx, in SaveInput) (item Item, err error) {
	e, write := &graph.Entity{Type: graph.Routine}, tx.Create
	if in.ID != "" {
		if e, err = c.FindType(tx.View, "id", in.ID, graph.Routine); err != nil {
			return item, err
		}
		if write = tx.Save; e.Archived {
			return item, fault.New(fault.Conflict, "%s is archived; restore it first", e.Name())
		}
	}
	before := *e
	if err := in.apply(c, tx.View, e); err != nil {
		return item, err
	}
	if err := write(e); err != nil {
		return item, err
	}
	t, _, err := timers.Get(tx.View, e.ID)
	if err != nil {
		return item, err
	}
	if e.Schedule != before.Schedule || e.Status != before.Status {
		t.RoutineID, t.Since, t.Skipped = e.ID, tx.Now(), ""
	}
	if err := timers.Put(tx, e.ID, t); err != nil {
		return item, err
	}
	return t.item(e)
}

func (in SaveInput) apply(c *op.Call, v *store.View, e *graph.Entity) error {
	e.Title, e.Body, e.Runtime, e.Level = in.Title, in.Body, in.Runtime, cmp.Or(in.Level, graph.Auto)
	if e.Status = graph.Active; in.Off {
		e.Status = graph.Off
	}
	e.Schedule = strings.Join(strings.Fields(in.Schedule), " ")
	if _, err := next(e.Schedule, v.Now()); err != nil {
		return err
	}
	if e.RepositoryID = ""; in.RepositoryID != "" {
		repository, err := c.FindType(v, "repository_id", in.RepositoryID, graph.Repository)
		if err != nil {
			return err
		}
		e.RepositoryID = repository.ID
	}
	task := &graph.Entity{ID: "a new task", Type: graph.Task} // the parent must be able to hold one
	_, err := c.Place(v, task, in.ParentID)
	e.WorkspaceID, e.ParentID = task.WorkspaceID, task.ParentID
	return err
}

func list(c *op.Call, v *store.View, in ListInput) (none op.Page[Item], _ error) {
	before, err := in.Position()
	if err != nil {
		return none, err
	}
	page, err := v.List(store.Query{Workspace: c.Workspace, Types: []graph.Type{graph.Routine}, Before: before, Limit: in.Size()})
	if err != nil {
		return none, err
	}
	items := make([]Item, len(page.Items))
	for i, encoded := range page.Items {
		e, err := encoded.Decode()
		if err != nil {
			return none, err
		}
		t, _, err := timers.Get(v, e.ID)
		if err != nil {
			return none, err
		}
		if items[i], err = t.item(e); err != nil {
			return none, err
		}
	}
	return op.NewPage(items, page.Next), nil
}
