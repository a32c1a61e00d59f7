// Package activity reads the log as history, as a live feed and as a digest,
// and undoes a change.
package activity

import (
	"context"
	"errors"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A Service answers from the log.
type Service struct {
	store *store.Store
	work  *work.Service
}

// New returns a service.
func New(st *store.Store, w *work.Service) *Service { return &Service{store: st, work: w} }

// Register adds the operations on changes to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Read(List, list)
	cat.Do(Wait, s.wait)
	cat.Write(Undo, s.undo)
	cat.Do(UpdateMany, s.updateMany)
	cat.Do(UndoMany, s.undoMany)
	cat.Read(Away, away)
	cat.Read(Waiting, waiting)
	cat.Read(Digest, digest)
	cat.Read(Chronicle, s.chronicle)
}

// List pages through the log.
var List = op.Op[ListInput, op.Page[*graph.Change]]{
	Name:    "change.list",
	Summary: "List the changes in a workspace, or to one entity, newest first.",
	Needs:   op.ReadScopes,
}

// ListInput selects changes.
type ListInput struct {
	op.InWorkspace
	op.Paging
	EntityID string `json:"entity_id,omitzero"`
}

// maxPageBytes ends a page early, because a change may hold a whole old body.
const maxPageBytes = 4 << 20

func list(c *op.Call, v *store.View, in ListInput) (none op.Page[*graph.Change], err error) {
	before, err := in.Position()
	if err != nil {
		return none, err
	}
	changes := v.ChangesBefore(c.Workspace, before)
	if in.EntityID != "" {
		start, err := historyStart(c, v, in.EntityID, before)
		if err != nil {
			return none, err
		}
		changes = v.History(start)
	}
	var items []*graph.Change
	size := 0
	for change, err := range changes {
		if err != nil {
			return none, err
		}
		if len(items) == in.Size() || size > maxPageBytes {
			return op.NewPage(items, items[len(items)-1].Seq), nil
		}
		items, size = append(items, change), size+len(change.Old["body"])+len(change.Old["metadata"])
	}
	return op.NewPage(items, 0), nil
}

// historyStart returns an entity's latest change, or the one before a change of its own.
func historyStart(c *op.Call, v *store.View, ref string, before uint64) (uint64, error) {
	e, err := c.Find(v, "entity_id", ref)
	if err != nil {
		return 0, err
	}
	if before == 0 {
		return e.LastChange, nil
	}
	last, err := v.Change(before)
	if err != nil || last.EntityID != e.ID {
		return 0, op.ErrCursor
	}
	return last.Previous, nil
}

// Wait is the live feed.
var Wait = op.Op[WaitInput, Feed]{
	Name:    "change.wait",
	Summary: "Wait until the workspace has changes after the given one or the time is up. Old values are left out.",
	Needs:   op.ReadScopes,
}

// WaitInput says where the caller is in the log.
type WaitInput struct {
	op.InWorkspace
	op.Timeout
	After uint64 `json:"after,omitzero" jsonschema:"The seq of the last reply, or of hub.status."`
}

// A Feed is the changes that followed a place in the log, oldest first.
type Feed struct {
	Seq     uint64          `json:"seq" jsonschema:"The next call's after."`
	Changes []*graph.Change `json:"changes"`
	More    bool            `json:"more" jsonschema:"The log goes on; call again at once."`
}

const feedBatch = 200

func (s *Service) wait(c *op.Call, in WaitInput) (Feed, error) {
	ctx, cancel := in.Context(c.Ctx)
	defer cancel()
	feed := Feed{Seq: min(in.After, s.store.Seq())}
	for len(feed.Changes) == 0 && !feed.More {
		if err := s.store.Wait(ctx, feed.Seq); errors.Is(err, context.DeadlineExceeded) {
			break
		} else if err != nil {
			return feed, err
		}
		batch, err := s.store.Read(func(v *store.View) ([]*graph.Change, error) { return store.Take(v.ChangesAfter(feed.Seq), feedBatch) })
		if err != nil {
			return feed, err
		}
		for _, change := range batch {
			if feed.Seq = change.Seq; change.WorkspaceID == c.Workspace {
				change.Old = nil
				feed.Changes = append(feed.Changes, change)
			}
		}
		feed.More = len(batch) == feedBatch
	}
	return feed, nil
}
