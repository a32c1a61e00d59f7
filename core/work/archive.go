package work

import (
	"context"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Archive is orghub's delete.
var Archive = op.Op[op.Target, *graph.Entity]{
	Name:    "entity.archive",
	Summary: "Take an entity and what is below it out of lists and search. Notes and settled decisions about it stay.",
}

// Restore undoes Archive.
var Restore = op.Op[op.Target, *graph.Entity]{
	Name:      "entity.restore",
	Summary:   "Bring back an archived entity, and what was archived with it.",
	OwnerOnly: "restore what was archived",
}

// cascadeChunk is how many entities one transaction archives or restores. The
// Cascade follower does the rest, so a crash cannot leave the job half done.
const cascadeChunk = 200

func (s *Service) archive(c *op.Call, tx *store.Tx, in op.Target) (*graph.Entity, error) {
	e, err := findToChange(c, tx, in.ID)
	if err != nil {
		return nil, err
	}
	return e, s.SetArchived(c, tx, e, true)
}

func (s *Service) restore(c *op.Call, tx *store.Tx, in op.Target) (*graph.Entity, error) {
	e, err := findToChange(c, tx, in.ID)
	if err != nil {
		return nil, err
	}
	return e, s.SetArchived(c, tx, e, false)
}

// SetArchived archives or restores an entity, and leaves e as it then stands.
func (s *Service) SetArchived(c *op.Call, tx *store.Tx, e *graph.Entity, archived bool) error {
	if e.Archived == archived {
		return nil
	}
	check := mayRestore
	if archived {
		check = mayArchive
	}
	if err := check(c, tx.View, e); err != nil {
		return err
	}
	if err := s.setArchived(tx, e.ID, archived, ""); err != nil {
		return err
	}
	budget := cascadeChunk
	if err := s.cascade(tx, e.ID, &budget); err != nil {
		return err
	}
	settled, err := tx.Get(e.ID)
	if err != nil {
		return err
	}
	if *e = *settled; !archived && len(e.DependsOn) > 0 {
		return checkCycles(tx.View, e, "id")
	}
	return nil
}

func mayArchive(c *op.Call, v *store.View, e *graph.Entity) error {
	switch {
	case e.Type == graph.Workspace || e.Type == graph.Agent || e.Type.KeptByHub():
		return fault.Invalid("id", "names a %s, which cannot be archived", e.Type)
	case !c.IsAgent() && e.Status == graph.Pending:
		return fault.New(fault.Conflict, "%s is pending; decline it instead, so that the asker is told", e.Name())
	case !c.Restrained():
		return nil
	case e.Type.IsWork():
		return agentMayDrop(c, v, e)
	case e.Type == graph.Receipt || e.Status == graph.Approved || e.Status == graph.Declined || e.Status == graph.ChangesRequested:
		return c.NeedsHuman(e.ID, "%s is part of the record, and only the owner may archive it", e.Name())
	}
	return agentMayChange(c, e)
}

func mayRestore(_ *op.Call, v *store.View, e *graph.Entity) error {
	if e.Type == graph.Policy {
		return fault.Invalid("id", "names a policy; put its file back into the plugins folder instead")
	}
	if e.ParentID == "" {
		return nil
	}
	parent, err := v.Get(e.ParentID)
	if err == nil && parent.Archived && goesWithParent(e) {
		return fault.New(fault.Conflict, "%s is part of %s, which is archived; restore that instead", e.Name(), parent.Name())
	}
	return err
}

// goesWithParent is false for the company's memory, which outlives the work it was about.
func goesWithParent(e *graph.Entity) bool {
	return e.Type != graph.Note && (e.Type != graph.Decision || e.Status == graph.Pending)
}

func (s *Service) setArchived(tx *store.Tx, id string, archived bool, with string) error {
	before, err := tx.Get(id)
	if err != nil {
		return err
	}
	e := before.Clone()
	e.Archived, e.ArchivedWith = archived, with
	if e.Lease != nil {
		dropLease(e)
	}
	if !archived {
		// Archived work is not told when its dependencies change.
		if err := waitForDependencies(tx.View, e); err != nil {
			return err
		}
	}
	return s.save(tx, before, e)
}

// cascade brings an entity's descendants into line with it, until the budget is spent.
func (s *Service) cascade(tx *store.Tx, id string, budget *int) error {
	parent, err := tx.Get(id)
	if err != nil || *budget == 0 {
		return err
	}
	children, with := tx.Lookup(parent.WorkspaceID, graph.ArchivedWith(id)), ""
	if parent.Archived {
		children, with = tx.All(store.Query{Workspace: parent.WorkspaceID, Parent: id}), id
	}
	var chunk []string
	for child, err := range children {
		if err != nil {
			return err
		}
		if goesWithParent(child) || !parent.Archived {
			chunk = append(chunk, child.ID)
		}
		if len(chunk) == *budget {
			break
		}
	}
	*budget -= len(chunk)
	for _, child := range chunk {
		if err := s.setArchived(tx.AsHub(), child, parent.Archived, with); err != nil {
			return err
		}
		if err := s.cascade(tx, child, budget); err != nil {
			return err
		}
	}
	return nil
}

// Cascade finishes archiving and restoring that was too big for one transaction.
func (s *Service) Cascade() store.Follower {
	return store.Follower{Name: "cascade", Handle: func(ctx context.Context, change *graph.Change) error {
		if change.Action != graph.Archived && change.Action != graph.Restored {
			return nil
		}
		for budget := 0; budget == 0; {
			err := s.store.Update(ctx, store.By{Actor: graph.TheHub, Origin: change.Origin}, func(tx *store.Tx) error {
				budget = cascadeChunk
				return s.cascade(tx, change.EntityID, &budget)
			})
			if err != nil {
				return err
			}
		}
		return nil
	}}
}
