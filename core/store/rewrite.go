package store

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/ristretto/v2/z"
	"github.com/natefinch/atomic"

	"orghub/core/fault"
)

const (
	// Log is the table that an Edit is told for a change of the log.
	Log = "log"

	// copyFile holds all of the store during a rewrite. While it exists it is the
	// truth, and Open loads it. It has the name only once it is whole and synced.
	copyFile   = "REWRITE"
	draftFile  = copyFile + ".part"
	chunkBytes = 4 << 20
)

// An Edit is given the JSON of a change or of a table's record, which it must
// not keep or alter, and returns what is to stand there. It must not call the store.
type Edit func(table, key string, value []byte) ([]byte, error)

func (edit Edit) apply(key, value []byte) ([]byte, error) {
	if bytes.HasPrefix(key, []byte(logPrefix)) {
		return edit(Log, "", value)
	}
	if rest, ok := bytes.CutPrefix(key, []byte(recordPrefix)); ok {
		table, name, _ := strings.Cut(string(rest), "/")
		return edit(table, name, value)
	}
	return value, nil
}

// Rehearse shows edit all that Rewrite would, and changes nothing.
func (v *View) Rehearse(edit Edit) error {
	discard := func(*badger.Item, []byte) error { return nil }
	if err := walk(v.txn, logPrefix, edit, discard); err != nil {
		return err
	}
	return walk(v.txn, recordPrefix, edit, discard)
}

func walk(txn *badger.Txn, prefix string, edit Edit, visit func(*badger.Item, []byte) error) error {
	it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(prefix)})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		item := it.Item()
		err := item.Value(func(value []byte) (err error) {
			if value, err = edit.apply(item.Key(), value); err != nil {
				return err
			}
			return visit(item, value)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Rewrite edits the log and the tables all at once, and leaves no earlier value
// of anything in the store's files. Every other call waits for it.
//
// Badger cannot be made to forget in place: Flatten leaves a lone level as it is,
// and garbage collection passes over the newest value log file. So what is current
// is copied out, every file is dropped, and the copy is loaded.
func (s *Store) Rewrite(ctx context.Context, edit Edit) error {
	s.open.RLock()
	defer s.open.RUnlock()
	if s.closed {
		return errClosed
	}
	s.upkeep.Lock()
	defer s.upkeep.Unlock()
	size, err := s.size()
	if err == nil {
		err = s.checkSpace(minFreeToWrite + size)
	}
	if err != nil {
		return err
	}
	resume, err := s.versions.pause(ctx)
	if err != nil {
		return err
	}
	defer resume()
	if s.broken != nil {
		return s.broken
	}

	draft := filepath.Join(s.dir, draftFile)
	if err := s.copyOut(draft, edit); err != nil {
		return errors.Join(fmt.Errorf("copy the store: %w", err), removeIfThere(draft))
	}
	if err = atomic.ReplaceFile(draft, filepath.Join(s.dir, copyFile)); err == nil {
		err = loadCopy(s.db, s.dir)
	}
	if err != nil {
		s.broken = fault.New(fault.Unavailable, "the store could not be rewritten (%v); nothing was lost, so check the disk and restart orghub", err)
		s.unreadable = s.broken
	}
	return s.broken
}

// size is at least the room that a copy takes.
func (s *Store) size() (total uint64, err error) {
	files, err := os.ReadDir(s.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil { // else a compaction has just removed it
			total += uint64(info.Size())
		}
	}
	return 2 * total, err // tables share the beginnings of keys, and the copy does not
}

// copyOut writes the current keys in order, as the buffers that a StreamWriter takes.
func (s *Store) copyOut(path string, edit Edit) (err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	chunk := z.NewBuffer(2*chunkBytes, "rewrite")
	defer func() { err = errors.Join(err, file.Close(), chunk.Release()) }()
	flush := func() error {
		defer chunk.Reset()
		if err := binary.Write(file, binary.BigEndian, uint32(chunk.LenNoPadding())); err != nil {
			return err
		}
		_, err := file.Write(chunk.Bytes())
		return err
	}
	txn := s.db.NewTransactionAt(s.versions.latest, false)
	defer txn.Discard()
	err = walk(txn, "", edit, func(item *badger.Item, value []byte) error {
		badger.KVToBuffer(&pb.KV{Key: item.Key(), Value: value, Version: item.Version(), ExpiresAt: item.ExpiresAt()}, chunk)
		if chunk.LenNoPadding() < chunkBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return errors.Join(flush(), file.Sync())
}

// loadCopy replaces all that Badger holds with the copy, if there is one. It may be repeated.
func loadCopy(db *badger.DB, dir string) error {
	if err := removeIfThere(filepath.Join(dir, draftFile)); err != nil {
		return err
	}
	path := filepath.Join(dir, copyFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err = errors.Join(os.RemoveAll(filepath.Join(dir, derivedDir)), syncDir(dir)); err == nil {
		err = load(db, bufio.NewReader(file))
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return syncDir(dir) // or a power cut could bring the copy back, over later writes
}

func load(db *badger.DB, from io.Reader) error {
	w := db.NewStreamWriter()
	defer w.Cancel()
	if err := w.Prepare(); err != nil { // drops the tables, the write-ahead log and the value log
		return err
	}
	for {
		var size uint32
		if err := binary.Read(from, binary.BigEndian, &size); errors.Is(err, io.EOF) {
			return w.Flush()
		} else if err != nil {
			return err
		}
		chunk := make([]byte, size)
		if _, err := io.ReadFull(from, chunk); err != nil {
			return err
		}
		if err := w.Write(z.NewBufferSlice(chunk)); err != nil {
			return err
		}
	}
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
