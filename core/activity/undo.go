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
	Summary:   "Reverse a change, if the entity is as that change left it. The reversal keeps every rule and is a change itself.",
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
	if err != nil {
		return nil, err
	}
	untouched, err := isAsLeftBy(tx.View, before, change.Seq)
	switch {
	case err != nil:
		return nil, err
	case change.Action == graph.Purged:
		return nil, fault.New(fault.Conflict, "change %d was a purge, which cannot be undone", change.Seq)
	case !untouched:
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

// maxLaterChanges bounds how far back an undo reaches in one entity's history.
const maxLaterChanges = 100

// isAsLeftBy reports whether an entity's later changes, if any, cancel out. So
// several edits of it can be undone, last first.
func isAsLeftBy(v *store.View, e *graph.Entity, seq uint64) (bool, error) {
	then := map[string]jsontext.Value{}
	if err := recode(e, &then); err != nil {
		return false, err
	}
	later := 0
	for change, err := range v.History(e.LastChange) {
		if err != nil || later > maxLaterChanges || change.Action == graph.Purged {
			return false, err
		}
		if change.Seq <= seq {
			break
		}
		later++
		maps.Copy(then, change.Old)
	}
	if later == 0 {
		return true, nil
	}
	var was graph.Entity
	if err := recode(then, &was); err != nil {
		return false, err
	}
	differences, err := graph.OldValues(&was, e)
	return len(differences) == 0, err
}

// recode copies from one type to another by way of JSON.
func recode(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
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
	if err := recode(old, &patch); err != nil {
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
