package activity

import (
	"fmt"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// UpdateMany is an edit that can be undone as a whole.
var UpdateMany = op.Op[UpdateManyInput, *Edits]{
	Name:      "entity.update_many",
	Summary:   "Make one edit to several entities, or archive them. Each keeps the rules of entity.update, and one that is refused does not stop the rest.",
	OwnerOnly: "edit several entities at once",
	Confirm:   true,
}

// UpdateManyInput names the entities and what to change.
type UpdateManyInput struct {
	op.InWorkspace
	op.IfRevision
	work.Patch
	IDs      []string `json:"ids" max:"500"`
	Archived *bool    `json:"archived,omitzero" jsonschema:"Archives or restores them, instead of changing fields."`
}

// Edits is how an edit of several entities went.
type Edits struct {
	Changes []uint64  `json:"changes" jsonschema:"One for each entity that changed. change.undo_many takes them back."`
	Refused []Refusal `json:"refused" jsonschema:"The entities that are not as asked."`
}

// A Refusal says why an entity is not as asked.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

func (s *Service) updateMany(c *op.Call, in UpdateManyInput) (*Edits, error) {
	edits := &Edits{}
	for _, id := range in.IDs {
		var e *graph.Entity
		var seq uint64
		err := c.Update(func(tx *store.Tx) (err error) {
			e, seq, err = s.updateOne(c, tx, id, in)
			return err
		})
		if err == nil && seq != 0 {
			edits.Changes = append(edits.Changes, seq)
		}
		// Any failure is reported in its place, since an error would hide what was changed before it.
		if err != nil {
			edits.Refused = append(edits.Refused, Refusal{id, fault.From(err).Message})
		} else if in.Status != "" && e.Status != in.Status {
			edits.Refused = append(edits.Refused, Refusal{id, fmt.Sprintf("%s is %s instead; open it to see why", e.Name(), strings.ReplaceAll(string(e.Status), "_", " "))})
		}
	}
	return edits, nil
}

// updateOne returns the entity as it then stands, and the caller's own change to it, which is zero if there was none.
func (s *Service) updateOne(c *op.Call, tx *store.Tx, id string, in UpdateManyInput) (e *graph.Entity, seq uint64, err error) {
	before, err := c.Find(tx.View, "ids", id)
	if err != nil {
		return nil, 0, err
	}
	if err := in.Holds(before); err != nil {
		return nil, 0, err
	}
	if e = before.Clone(); in.Archived != nil {
		err = s.work.SetArchived(c, tx, e, *in.Archived)
	} else {
		in.Apply(e)
		err = s.work.Edit(c, tx, before, e)
	}
	if err != nil {
		return nil, 0, err
	}
	for change, err := range tx.History(e.LastChange) {
		if err != nil || change.Seq <= before.LastChange {
			return e, seq, err
		}
		if change.Actor.Kind != graph.ByHub {
			seq = change.Seq
		}
	}
	return e, seq, nil
}

// UndoMany takes back what UpdateMany did.
var UndoMany = op.Op[UndoManyInput, Leftovers]{
	Name:      "change.undo_many",
	Summary:   "Reverse several changes, last first, each as change.undo does. One that is refused does not stop the rest.",
	OwnerOnly: "undo changes",
	Confirm:   true,
}

// UndoManyInput names changes in the order they were made.
type UndoManyInput struct {
	op.InWorkspace
	Changes []uint64 `json:"changes" max:"500"`
}

// Leftovers is what could not be undone.
type Leftovers struct {
	Reasons []string `json:"reasons" jsonschema:"One for each change that still stands."`
}

func (s *Service) undoMany(c *op.Call, in UndoManyInput) (left Leftovers, _ error) {
	for _, seq := range slices.Backward(in.Changes) {
		err := c.Update(func(tx *store.Tx) error {
			_, err := s.undo(c, tx, UndoInput{Seq: seq})
			return err
		})
		if err != nil {
			left.Reasons = append(left.Reasons, fault.From(err).Message)
		}
	}
	return left, nil
}
