package memory

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"orghub/core/graph"
	"orghub/core/store"
)

const (
	// followPause gathers a burst of writes into one read of the log. A search
	// does not wait for it.
	followPause = 100 * time.Millisecond
	followBatch = 512
)

// A follower keeps every workspace's index in step with the log. Unlike a
// store.Follower it keeps its place with the indexes, and not in the store.
type follower struct {
	store   *store.Store
	indexes sync.Map // workspace id → *index

	turn  chan struct{} // full while someone is updating the indexes
	built atomic.Bool
	seq   atomic.Uint64 // the last change that the indexes hold
	saved atomic.Uint64 // and the last that their file does
}

func newFollower(st *store.Store) *follower {
	return &follower{store: st, turn: make(chan struct{}, 1)}
}

func (f *follower) indexOf(workspace string) *index {
	ix, found := f.indexes.Load(workspace)
	if !found {
		ix, _ = f.indexes.LoadOrStore(workspace, new(index))
	}
	return ix.(*index)
}

// run does the work in the background that a search would otherwise wait for.
func (f *follower) run(ctx context.Context) error {
	if err := f.catchUp(ctx); err != nil {
		return err
	}
	if f.saved.Load() > 0 {
		debug.FreeOSMemory() // what decoding left behind
	}
	for {
		changed := f.store.Changed()
		if err := f.catchUp(ctx); err != nil {
			return err
		}
		var still <-chan time.Time
		if f.isWorthSaving() {
			still = time.After(saveAfter)
		}
		select {
		case <-still:
			f.save()
		case <-changed:
			select {
			case <-time.After(followPause):
			case <-ctx.Done():
			}
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// leave saves the indexes as the hub stops, if they are built.
func (f *follower) leave(ctx context.Context) error {
	if !f.isWorthSaving() {
		return nil
	}
	err := f.catchUp(ctx)
	if err == nil {
		f.save()
	}
	return err
}

// catchUp returns once the indexes hold every change acknowledged before the call.
func (f *follower) catchUp(ctx context.Context) error {
	target := f.store.Seq()
	for !f.built.Load() || f.seq.Load() < target {
		select {
		case f.turn <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		err := f.advance(ctx)
		<-f.turn
		if err != nil {
			return fmt.Errorf("update the search index: %w", err)
		}
	}
	return nil
}

func (f *follower) advance(ctx context.Context) error {
	if f.built.Load() {
		return f.store.View(f.applyLog)
	}
	seq := f.load()
	if seq == 0 {
		seq = f.store.Seq()
		if err := f.store.View(func(v *store.View) error { return f.build(ctx, v) }); err != nil {
			f.indexes.Clear()
			return err
		}
	}
	f.seq.Store(seq)
	f.built.Store(true)
	return nil
}

// build indexes oldest first, as the log would have, so that a restart changes no ranking.
func (f *follower) build(ctx context.Context, v *store.View) error {
	for workspace, err := range v.Workspaces() {
		if err != nil {
			return err
		}
		ix := f.indexOf(workspace.ID)
		for e, err := range v.Oldest(workspace.ID, searchable) {
			if err = cmp.Or(err, ctx.Err()); err == nil {
				err = update(ix, e, true)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// applyLog takes in the next batch of changes. It indexes each entity as it now
// stands, so meeting a change twice does no harm.
func (f *follower) applyLog(v *store.View) error {
	changes, err := store.Take(v.ChangesAfter(f.seq.Load()), followBatch)
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, c := range changes {
		if !slices.Contains(searchable, c.Type) {
			continue
		}
		e, err := v.Changed(c)
		if err != nil {
			return err
		}
		if err := update(f.indexOf(e.WorkspaceID), e, c.Action == graph.Purged || changesText(c)); err != nil {
			return err
		}
	}
	for _, c := range changes {
		if c.Action == graph.Purged {
			f.indexOf(c.WorkspaceID).Compact()
		}
	}
	f.seq.Store(changes[len(changes)-1].Seq)
	return nil
}
