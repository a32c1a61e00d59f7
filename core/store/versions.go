package store

import (
	"sync"

	"github.com/dgraph-io/badger/v4"

	"orghub/core/fault"
)

// versions hands out Badger's timestamps. Left to itself Badger tracks them on
// goroutines, and waking those costs a short call more than the read does.
type versions struct {
	mu      sync.Mutex
	latest  uint64         // the last synced commit
	readers map[uint64]int // how many views are open, by the version they read
}

// begin opens a transaction on the latest version. Call end with it afterwards.
func (s *Store) begin(update bool) *badger.Txn {
	v := &s.versions
	v.mu.Lock()
	at := v.latest
	v.readers[at]++
	v.mu.Unlock()
	return s.db.NewTransactionAt(at, update)
}

func (s *Store) end(txn *badger.Txn) {
	at := txn.ReadTs()
	txn.Discard()
	v := &s.versions
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.readers[at]--; v.readers[at] == 0 {
		delete(v.readers, at)
	}
}

// publish syncs the writer's transaction and shows it to later views. It also
// lets compaction drop the versions that no view can still ask for.
func (s *Store) publish(txn *badger.Txn) error {
	next := txn.ReadTs() + 1
	if err := txn.CommitAt(next, nil); err != nil {
		// Nobody can say how much of it reached the disk. Reopening finds out.
		s.broken = fault.New(fault.Unavailable, "the store could not be written (%v), so it takes no more writes; check the disk and restart orghub", err)
		return s.broken
	}
	v := &s.versions
	v.mu.Lock()
	defer v.mu.Unlock()
	v.latest = next
	oldest := next
	for at := range v.readers {
		oldest = min(oldest, at)
	}
	s.db.SetDiscardTs(oldest)
	return nil
}
