package store

import (
	"fmt"

	"orghub/core/fault"
)

// Badger writes through memory maps, so a full disk kills the process with
// SIGBUS instead of returning an error. These floors keep it from getting there.
const (
	minFreeToWrite = 256 << 20
	minFreeToOpen  = 64 << 20
)

// CheckSpace returns the error that a write would get for lack of disk space.
func (s *Store) CheckSpace() error { return s.checkSpace(minFreeToWrite) }

func (s *Store) checkSpace(floor uint64) error {
	free, err := s.freeBytes(s.dir)
	if err != nil {
		return fmt.Errorf("measure the free space in %s: %w", s.dir, err)
	}
	if free < floor {
		return fault.New(fault.DiskFull, "the disk that holds %s has %d MiB free and orghub needs %d MiB; nothing was lost, so free some space and try again",
			s.dir, free>>20, floor>>20)
	}
	return nil
}
