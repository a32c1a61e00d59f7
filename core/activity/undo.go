package activity

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// Undo reverses one change.
var Undo = op.Op[UndoInput, *graph.Entity]{
	Name:      "change.undo",
	Summary:   "Reverse a change, if the entity has not changed since. The reversal keeps every rule and is a change itself.",
	OwnerOnly: "undo a change",
	Confirm:   true,
}

// UndoInput names a change.
type UndoInput struct {
	op.InWorkspace
	Seq uint64 `json:"seq"`
}

func (s *Service) undo(c *op.Call, tx *store.Tx, in UndoInput) (*graph.Entity, error) {
	change, err := tx.Change(in.Seq)
	if err != nil {
		return nil, err
	}
	before, err := c.Find(tx.View, "seq", change.EntityID)
	switch {
	case err != nil:
		return nil, err
	case change.Action == graph.Purged:
		return nil, fault.New(fault.Conflict, "change %d was a purge, which cannot be undone", change.Seq)
	case before.LastChange != change.Seq:
		return nil, fault.New(fault.Conflict, "%s has changed since change %d, so undoing it could lose work; edit it instead", before.Name(), change.Seq)
	case change.Action != graph.Updated:
		return before, s.work.SetArchived(c, tx, before, change.Action != graph.Archived)
	}

	e, err := Reverted(before, change.Old)
	if err != nil {
		return nil, err
	}
	if err := s.work.Edit(c, tx, before, e); err != nil {
		return nil, err
	}
	if e.Revision == before.Revision || change.Actor.Kind == graph.ByHub {
		return nil, fault.New(fault.Conflict, "change %d followed from another one; undo or edit what caused it", change.Seq)
	}
	return e, nil
}

// Reverted returns a copy of e with its editable fields set to old values from the log.
func Reverted(e *graph.Entity, old map[string]jsontext.Value) (*graph.Entity, error) {
	old = maps.Clone(old)
	if string(old["status"]) == `"blocked"` {
		// Blocked is derived, and comes back by itself if its cause does.
		if old["status"] = old["resumes_as"]; old["status"] == nil {
			delete(old, "status")
		}
	}
	var patch struct {
		work.Patch
		Ticket *graph.Ticket `json:"ticket"`
	}
	encoded, err := json.Marshal(old)
	if err == nil {
		err = json.Unmarshal(encoded, &patch)
	}
	if err != nil {
		return nil, fmt.Errorf("read the old values of %s: %w", e.Name(), err)
	}
	e = e.Clone()
	if _, changed := old["metadata"]; changed {
		e.Metadata = nil // a patch merges, and this must replace
	}
	if _, changed := old["ticket"]; changed {
		e.Ticket = patch.Ticket
	}
	patch.Apply(e)
	return e, nil
}
