package memory

import (
	"encoding/gob"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"time"

	"orghub/core/search"
)

// The indexes are saved so that a start need not read every entity again.
const (
	savedName = "search"
	// Fewer changes than this are as quick to index again as to load.
	worthSaving = 2000
	// saveAfter is how long the log must be still, so that no burst of writes pays for a save.
	saveAfter = 3 * time.Second
)

func (f *follower) isWorthSaving() bool {
	return f.built.Load() && f.seq.Load()-f.saved.Load() >= worthSaving
}

// save only logs a failure, which costs the next start some time and nothing else.
func (f *follower) save() {
	f.turn <- struct{}{}
	seq := f.seq.Load()
	saved, err := f.store.SaveDerived(savedName, seq, func(w io.Writer) (err error) {
		to := gob.NewEncoder(w)
		for workspace, ix := range f.indexes.Range {
			if err = errors.Join(to.Encode(workspace), ix.(*index).Encode(to)); err != nil {
				break
			}
		}
		return err
	})
	<-f.turn
	if err != nil {
		slog.Warn("could not save the search index, so the next start will build it", "error", err)
	}
	if saved || err != nil {
		f.saved.Store(seq)
	}
	debug.FreeOSMemory() // the burst is over, and left several times more garbage than the hub has in use
}

// load returns the change that the saved indexes stand at, or zero if they must be built.
func (f *follower) load() uint64 {
	seq, err := f.store.LoadDerived(savedName, func(r io.Reader) error {
		for from := gob.NewDecoder(r); ; {
			var workspace string
			if err := from.Decode(&workspace); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			ix, err := search.Decode[uint64, facts](from)
			if err != nil {
				return err
			}
			f.indexes.Store(workspace, ix)
		}
	})
	if err != nil {
		slog.Warn("could not load the saved search index, so it is built again", "error", err)
		f.indexes.Clear()
		return 0
	}
	f.saved.Store(seq)
	return seq
}
