package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
)

// A Follower acts on every change, in order, outside the writer. Its place in
// the log survives a restart, after which it may see recent changes again.
type Follower struct {
	Name   string
	Handle func(context.Context, *graph.Change) error
}

// A Parked change is one that a follower kept failing on and has passed over.
type Parked struct {
	Follower string `json:"follower"`
	Seq      uint64 `json:"seq"`
	Error    string `json:"error"`
}

const (
	cursors Table[uint64] = "cursor"
	parked  Table[Parked] = "parked"

	followBatch    = 512
	followAttempts = 4
	// followPause gathers a burst of writes into one read of the log.
	followPause = 50 * time.Millisecond
	// cursorLag is how many changes a follower may be ahead of its saved place.
	// Saving it more often would put a sync of its own behind every write.
	cursorLag = 1000
)

// Follow runs a follower until ctx ends. It first retries what it once parked.
func (s *Store) Follow(ctx context.Context, f Follower) error {
	if err := s.follow(ctx, f); !errors.Is(err, context.Canceled) {
		return fmt.Errorf("follow the log for %s: %w", f.Name, err)
	}
	return nil
}

func (s *Store) follow(ctx context.Context, f Follower) error {
	if err := s.retryParked(ctx, f); err != nil {
		return err
	}
	saved, err := s.Read(func(v *View) (uint64, error) {
		seq, _, err := cursors.Get(v, f.Name)
		return seq, err
	})
	if err != nil {
		return err
	}
	for at := saved; ; {
		if s.Seq() <= at {
			if err := s.Wait(ctx, at); err != nil {
				return err
			}
			if err := sleep(ctx, followPause); err != nil {
				return err
			}
		}
		changes, err := s.Read(func(v *View) ([]*graph.Change, error) { return Take(v.ChangesAfter(at), followBatch) })
		if err != nil {
			return err
		}
		for _, change := range changes {
			if err := s.deliver(ctx, f, change); err != nil {
				return err
			}
			at = change.Seq
		}
		if at-saved >= cursorLag {
			if err := s.updateOnceThereIsSpace(ctx, func(tx *Tx) error { return cursors.Put(tx, f.Name, at) }); err != nil {
				return err
			}
			saved = at
		}
	}
}

// deliver hands over one change, and parks it if the follower keeps failing.
func (s *Store) deliver(ctx context.Context, f Follower, change *graph.Change) error {
	failure := f.Handle(ctx, change)
	for attempt := 1; failure != nil && attempt < followAttempts; attempt++ {
		if err := sleep(ctx, followPause<<attempt); err != nil {
			return err
		}
		failure = f.Handle(ctx, change)
	}
	if failure == nil {
		return nil
	}
	entry := Parked{Follower: f.Name, Seq: change.Seq, Error: failure.Error()}
	return s.updateOnceThereIsSpace(ctx, func(tx *Tx) error { return parked.Put(tx, entry.key(), entry) })
}

func (s *Store) retryParked(ctx context.Context, f Follower) error {
	entries, err := s.Read(func(v *View) ([]Parked, error) { return Take(parked.All(v, f.Name+"/"), followBatch) })
	if err != nil {
		return err
	}
	for _, entry := range entries {
		change, err := s.Read(func(v *View) (*graph.Change, error) { return v.Change(entry.Seq) })
		if err != nil {
			return err
		}
		if f.Handle(ctx, change) != nil {
			continue // it stays parked, with its first error
		}
		err = s.updateOnceThereIsSpace(ctx, func(tx *Tx) error {
			parked.Delete(tx, entry.key())
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Parked returns some of the changes that followers have passed over.
func (v *View) Parked(limit int) ([]Parked, error) { return Take(parked.All(v, ""), limit) }

func (p Parked) key() string { return fmt.Sprintf("%s/%020d", p.Follower, p.Seq) }

// updateOnceThereIsSpace outlasts a full disk, which must not end a follower.
func (s *Store) updateOnceThereIsSpace(ctx context.Context, run func(*Tx) error) error {
	for {
		if err := s.Update(ctx, ByHub, run); !fault.Is(err, fault.DiskFull) {
			return err
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
