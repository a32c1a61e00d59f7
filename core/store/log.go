package store

import (
	"context"
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"iter"
	"math"

	"github.com/dgraph-io/badger/v4"

	"orghub/core/fault"
	"orghub/core/graph"
)

func (s *Store) lastSeq() uint64 {
	txn := s.begin(false)
	defer s.end(txn)
	it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(logPrefix), Reverse: true})
	defer it.Close()
	if it.Seek([]byte(logKey(math.MaxUint64))); !it.Valid() {
		return 0
	}
	return binary.BigEndian.Uint64(it.Item().Key()[len(logPrefix):])
}

// Seq is the number of the latest acknowledged change. A view opened after
// reading it holds at least that change.
func (s *Store) Seq() uint64 { return s.seq.Load() }

// Changed returns a channel that is closed at the next change.
func (s *Store) Changed() <-chan struct{} { return *s.changed.Load() }

// Wait returns once there is a change after the given one.
func (s *Store) Wait(ctx context.Context, after uint64) error {
	for {
		changed := s.Changed()
		if s.Seq() > after {
			return nil
		}
		select {
		case <-changed:
		case <-s.closing:
			return errClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Change returns the change with that number.
func (v *View) Change(seq uint64) (*graph.Change, error) {
	value, err := v.get(logKey(seq))
	if err != nil {
		return nil, err
	}
	if value == nil {
		return nil, fault.New(fault.NotFound, "there is no change %d; change.list shows the numbers", seq)
	}
	return decodeChange(value)
}

func decodeChange(value []byte) (*graph.Change, error) {
	change := new(graph.Change)
	if err := json.Unmarshal(value, change); err != nil {
		return nil, fmt.Errorf("decode a change: %w", err)
	}
	return change, nil
}

// Changed returns the entity that a change is about, as it stands now.
func (v *View) Changed(c *graph.Change) (*graph.Entity, error) {
	if c.Action == graph.Created && c.Type != graph.Workspace {
		return v.At(c.WorkspaceID, c.Type, c.Seq)
	}
	return v.Get(c.EntityID)
}

// ChangesAfter yields the changes of every workspace after seq, oldest first.
func (v *View) ChangesAfter(seq uint64) iter.Seq2[*graph.Change, error] {
	return func(yield func(*graph.Change, error) bool) {
		c := v.cursorFrom(logPrefix, logKey(seq+1))
		defer c.close()
		for ; c.valid(); c.next() {
			var change *graph.Change
			value, err := c.value()
			if err == nil {
				change, err = decodeChange(value)
			}
			if !yield(change, err) || err != nil {
				return
			}
		}
	}
}

// ChangesBefore yields one workspace's changes before seq, newest first. Zero
// starts at the newest.
func (v *View) ChangesBefore(workspace string, seq uint64) iter.Seq2[*graph.Change, error] {
	return v.indexedChanges(workspaceLogPrefix(workspace), seq)
}

// ChangesBy yields the changes that a run made, newest first.
func (v *View) ChangesBy(run string) iter.Seq2[*graph.Change, error] {
	return v.indexedChanges(runLogPrefix(run), 0)
}

func (v *View) indexedChanges(prefix string, seq uint64) iter.Seq2[*graph.Change, error] {
	return func(yield func(*graph.Change, error) bool) {
		c := v.cursorFrom(prefix, olderThan(prefix, seq))
		defer c.close()
		for ; c.valid(); c.next() {
			if change, err := v.Change(ordinalOf(c.key())); !yield(change, err) || err != nil {
				return
			}
		}
	}
}

// History yields a change and the same entity's earlier ones, newest first.
func (v *View) History(seq uint64) iter.Seq2[*graph.Change, error] {
	return func(yield func(*graph.Change, error) bool) {
		for next := seq; next != 0; {
			change, err := v.Change(next)
			if !yield(change, err) || err != nil {
				return
			}
			next = change.Previous
		}
	}
}
