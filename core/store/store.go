// Package store keeps the graph in Badger. Reads see a snapshot. Writes go
// through one writer, append to one log, and return only once synced.
package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// ErrLocked means that another process has the store open.
var ErrLocked = errors.New("another process has the store open")

const (
	// Values from this size up live in Badger's value log and take almost no
	// room in a transaction, so one command can touch hundreds of long entities.
	valueThreshold = 8 << 10
	memTableSize   = 16 << 20

	garbageInterval = 10 * time.Minute
)

// A Store is an open graph. It is safe for concurrent use.
type Store struct {
	db        *badger.DB
	dir       string
	now       func() time.Time
	freeBytes func(dir string) (uint64, error)

	writer
	versions versions
	seq      atomic.Uint64 // the latest synced change
	changed  atomic.Pointer[chan struct{}]
	redact   atomic.Pointer[func([]byte) []byte]

	upkeep     sync.Mutex // keeps garbage collection and a rewrite apart
	unreadable error      // set for good by a rewrite that failed halfway

	open    sync.RWMutex // held for reading by every call, so that Close waits for them
	closed  bool
	closing chan struct{}
	chores  sync.WaitGroup
}

// Options adjust a store. The zero value is right outside tests.
type Options struct {
	Now func() time.Time
}

// Open opens the store in dir, creating it if there is none.
func Open(dir string, opts Options) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the store's folder: %w", err)
	}
	s := &Store{dir: dir, now: opts.Now, freeBytes: freeBytes, closing: make(chan struct{})}
	if s.now == nil {
		s.now = time.Now
	}
	s.turn, s.grown = make(chan struct{}, 1), make(chan struct{}, 1)
	s.changed.Store(new(make(chan struct{})))
	if err := s.checkSpace(minFreeToOpen); err != nil {
		return nil, err
	}
	format, err := checkFormat(dir)
	if err != nil {
		return nil, err
	}
	db, err := openBadger(dir)
	if err != nil {
		return nil, err
	}
	if err := loadCopy(db, dir); err != nil {
		return nil, errors.Join(fmt.Errorf("finish rewriting the store in %s: %w", dir, err), db.Close())
	}
	s.db = db
	s.RedactWith(func(text []byte) []byte { return text })
	s.versions.latest, s.versions.readers = db.MaxVersion(), map[uint64]int{}
	db.SetDiscardTs(s.versions.latest)
	s.seq.Store(s.lastSeq())
	s.chores.Go(s.collectGarbage)
	s.chores.Go(s.keepPagesSmall)
	if format < Format {
		if err := s.upgrade(); err != nil {
			return nil, errors.Join(fmt.Errorf("upgrade the store in %s: %w", dir, err), s.Close())
		}
	}
	return s, nil
}

func openBadger(dir string) (*badger.DB, error) {
	opts := badger.DefaultOptions(dir).
		WithSyncWrites(true).
		WithDetectConflicts(false). // there is one writer
		WithMemTableSize(memTableSize).WithNumMemtables(2).WithNumCompactors(2).
		WithValueThreshold(valueThreshold).WithValueLogFileSize(16 << 20).
		WithCompression(options.None).WithBlockCacheSize(0).
		WithMetricsEnabled(false).WithLogger(badgerLog{})
	var db *badger.DB
	var err error
	// A kill can leave an empty memtable file and an empty value log file. Each
	// fails one Open, which also repairs it. Badger reports errors as plain text.
	for range 3 {
		if db, err = badger.OpenManaged(opts); err == nil || !strings.Contains(err.Error(), "Create a new file") {
			break
		}
	}
	switch {
	case err == nil:
		return db, nil
	case strings.Contains(err.Error(), "Another process is using this Badger database"):
		return nil, ErrLocked
	default:
		return nil, fmt.Errorf("open the store in %s: %w", dir, err)
	}
}

// Close waits for calls under way and closes the store. Later calls fail.
func (s *Store) Close() error {
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	close(s.closing)
	s.chores.Wait()
	return s.db.Close()
}

// Now is the store's clock, in UTC and to the millisecond, as it is stored.
func (s *Store) Now() time.Time { return s.now().UTC().Truncate(time.Millisecond) }

// collectGarbage reclaims value log files that mostly hold replaced values.
func (s *Store) collectGarbage() {
	ticker := time.NewTicker(garbageInterval)
	defer ticker.Stop()
	for {
		select {
		case <-s.closing:
			return
		case <-ticker.C:
		}
		err := s.CheckSpace()
		if err == nil {
			s.upkeep.Lock()
			err = s.db.RunValueLogGC(0.5)
			s.upkeep.Unlock()
		}
		if err != nil && !errors.Is(err, badger.ErrNoRewrite) {
			slog.Warn("could not reclaim space in the store", "error", err)
		}
	}
}

// badgerLog passes on Badger's errors and warnings, and drops its chatter.
type badgerLog struct{}

func (badgerLog) Errorf(format string, args ...any) {
	slog.Error("badger", "detail", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (badgerLog) Warningf(format string, args ...any) {
	slog.Warn("badger", "detail", strings.TrimSpace(fmt.Sprintf(format, args...)))
}
func (badgerLog) Infof(string, ...any)  {}
func (badgerLog) Debugf(string, ...any) {}
