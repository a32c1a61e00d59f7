package store

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"uuid"

	"orghub/core/graph"
)

// A Tx is one command's access to the store. It reads its own writes. A command
// may be run again from the start, so it must have no effect but on the Tx.
type Tx struct {
	*View
	by     By
	seq    *uint64
	redact func([]byte) []byte
}

// Actor is who the command's changes are credited to.
func (tx *Tx) Actor() graph.Actor { return tx.by.Actor }

// Origin is where the command comes from.
func (tx *Tx) Origin() graph.Origin { return cmp.Or(tx.by.Origin, graph.Local) }

// AsHub returns the same transaction with its changes credited to the hub, for
// the consequences that the hub draws from what an actor did.
func (tx *Tx) AsHub() *Tx {
	return &Tx{View: tx.View, by: By{Actor: graph.TheHub, Origin: tx.by.Origin}, seq: tx.seq, redact: tx.redact}
}

// counters holds the last task number of each workspace.
const counters Table[int64] = "counter"

// LastNumber is the highest task number that a workspace has given out.
func (v *View) LastNumber(workspace string) (int64, error) {
	last, _, err := counters.Get(v, workspace)
	return last, err
}

// ReserveNumbers gives out every task number up to last, which must not be below
// LastNumber. An import may then create tasks under those that no task has.
func (tx *Tx) ReserveNumbers(workspace string, last int64) error {
	return counters.Put(tx, workspace, last)
}

// Create stores a new entity, filling in its id, number, times and revision,
// and its author and status if it has none. It checks the entity's own fields
// only: features check its place in the graph.
func (tx *Tx) Create(e *graph.Entity) error {
	e.ID = uuid.NewV4().String()
	e.CreatedAt, e.Ordinal, e.Revision, e.LastChange = tx.now, *tx.seq+1, 0, 0
	if e.Author == "" {
		e.Author, e.AuthorKind, e.ClaimedName = tx.by.Actor.Name, tx.by.Actor.Kind, tx.by.Actor.ClaimedName
	}
	if defaults := e.Type.Statuses(); e.Status == "" && len(defaults) > 0 {
		e.Status = defaults[0]
	}
	if e.Type == graph.Workspace {
		e.WorkspaceID = e.ID
	}
	if err := tx.Redact(e); err != nil {
		return err
	}
	if err := e.Validate(); err != nil {
		return err
	}
	if e.WorkspaceID == "" {
		return fmt.Errorf("%s has no workspace", e.Name())
	}
	if reserved := e.Number > 0 && tx.by.Origin == graph.Imported; e.Type == graph.Task && !reserved {
		last, err := tx.LastNumber(e.WorkspaceID)
		if err != nil {
			return err
		}
		e.Number = last + 1
		if err := tx.ReserveNumbers(e.WorkspaceID, e.Number); err != nil {
			return err
		}
	}
	tx.set(idPrefix+e.ID, []byte(entityKey(partition(e), e.Type, e.Ordinal)))
	if err := tx.log(e, graph.Change{Action: graph.Created}); err != nil {
		return err
	}
	return tx.put(nil, e)
}

// Save stores the changes made to an entity that this transaction read, and
// logs the old values. With nothing changed it does nothing; with only Progress
// changed it leaves the revision and the log alone, as the tasks' own changes
// already tell that story.
func (tx *Tx) Save(e *graph.Entity) error {
	before, err := tx.At(partition(e), e.Type, e.Ordinal)
	if err != nil {
		return err
	}
	if before.Revision != e.Revision {
		return fmt.Errorf("%s was saved from a stale copy", e.Name())
	}
	if e.Type != graph.Receipt { // whose words are under its hash, and never change
		if err := tx.Redact(e); err != nil {
			return err
		}
	}
	old, err := graph.OldValues(before, e)
	if err != nil {
		return err
	}
	if len(old) == 0 {
		if reflect.DeepEqual(before.Progress, e.Progress) {
			return nil
		}
		return tx.put(before, e)
	}
	if err := e.Validate(); err != nil {
		return err
	}
	change := graph.Change{Action: graph.Updated, Old: old}
	if e.Archived && !before.Archived {
		change.Action = graph.Archived
	} else if before.Archived && !e.Archived {
		change.Action = graph.Restored
	}
	if err := tx.log(e, change); err != nil {
		return err
	}
	return tx.put(before, e)
}

// Purge stores an entity that words were taken out of, and logs that. The log
// has those words until a Rewrite. An id in another system still finds the entity,
// by its hash, so that an import does not add it again.
func (tx *Tx) Purge(e *graph.Entity) error {
	before, err := tx.At(partition(e), e.Type, e.Ordinal)
	if err != nil {
		return err
	}
	e.Purged = true
	old, err := graph.OldValues(before, e)
	if err != nil {
		return err
	}
	if err := tx.log(e, graph.Change{Action: graph.Purged, Old: old}); err != nil {
		return err
	}
	before.ExternalIDs = nil
	return tx.put(before, e)
}

// log completes and appends a change, and stamps the entity with it.
func (tx *Tx) log(e *graph.Entity, c graph.Change) error {
	*tx.seq++
	c.Seq, c.At, c.Actor, c.Origin, c.Previous = *tx.seq, tx.now, tx.by.Actor, tx.Origin(), e.LastChange
	e.Revision, e.UpdatedAt, e.LastChange = e.Revision+1, tx.now, c.Seq
	c.WorkspaceID, c.EntityID, c.Type, c.ParentID, c.Number = e.WorkspaceID, e.ID, e.Type, e.ParentID, e.Number
	c.Title, c.Status, c.Hash, c.Revision = graph.Clip(e.Title, 120), e.Status, e.Hash, e.Revision
	if c.RunID = tx.by.RunID; c.RunID != "" {
		tx.set(runLogPrefix(c.RunID)+newest(c.Seq), nil)
	}
	value, err := json.Marshal(&c)
	if err != nil {
		return fmt.Errorf("encode a change to %s: %w", e.Name(), err)
	}
	tx.set(logKey(c.Seq), tx.redact(value))
	tx.set(workspaceLogPrefix(e.WorkspaceID)+newest(c.Seq), nil)
	return nil
}

// put writes the entity and the index entries that differ from before's.
func (tx *Tx) put(before, e *graph.Entity) error {
	encoded, err := json.Marshal(e)
	if err != nil {
		return fmt.Errorf("encode %s: %w", e.Name(), err)
	}
	mark := []byte{liveMark}
	if e.Archived {
		mark[0] = archivedMark
	}
	tx.set(entityKey(partition(e), e.Type, e.Ordinal), append(mark, encoded...))

	entries := indexEntries(e)
	if before != nil {
		for key := range indexEntries(before) {
			if _, kept := entries[key]; kept {
				delete(entries, key)
			} else {
				tx.overlay[key] = write{}
			}
		}
	}
	for key, value := range entries {
		tx.set(key, []byte(value))
	}
	return nil
}

func (tx *Tx) set(key string, value []byte) {
	if value == nil {
		value = []byte{}
	}
	tx.overlay[key] = write{value: value}
}
