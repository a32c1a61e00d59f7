package store

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
)

// lookForNewLogEvery is how many committed bytes lie between two looks for a
// new write-ahead log. Badger starts one for every memtable.
const lookForNewLogEvery = 64 << 10

// keepPagesSmall keeps a sync from rewriting far more than was written. Badger
// appends to its write-ahead log through a memory map. Linux reads ahead of it
// in ever larger folios, and writes a whole folio back for one dirty byte: on
// ext4 that measured 400 KB for each 2 KB commit. Pages that are cached before
// Badger reaches them stay 4 KiB.
func (s *Store) keepPagesSmall() {
	var prepared []string
	for {
		logs, err := fs.Glob(os.DirFS(s.dir), "*.mem")
		for _, name := range logs {
			if !slices.Contains(prepared, name) {
				err = errors.Join(err, cacheAsSmallPages(filepath.Join(s.dir, name)))
			}
		}
		if prepared = logs; err != nil && !errors.Is(err, fs.ErrNotExist) {
			slog.Warn("could not prepare the store's log, so writes may be slower", "error", err)
		}
		select {
		case <-s.grown:
		case <-s.closing:
			return
		}
	}
}

// noteGrowth is called by the writer after each commit.
func (s *Store) noteGrowth(bytes int) {
	if s.sinceLook += bytes; s.sinceLook >= lookForNewLogEvery {
		s.sinceLook = 0
		select {
		case s.grown <- struct{}{}:
		default:
		}
	}
}
