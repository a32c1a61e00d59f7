package search

import (
	"cmp"
	"encoding/gob"
	"slices"
)

// An image is an Index as it is saved: all of it but what is quick to derive.
type image[K cmp.Ordered, A any] struct {
	Records                    []record[K, A]
	Lengths                    []uint16
	TotalLength, Size, Garbage int
	TermIDs                    map[string]uint32
	Beginnings                 map[string][]string

	Spots                []spot
	Minutes              []int32
	Threads              []thread
	ThreadIDs, AuthorIDs map[string]int32
	Named                map[string][]int32

	Terms int // how many lists of postings follow
}

// listsAtOnce bounds the buffer that gob keeps for a message.
const listsAtOnce = 256

// Encode saves the index for the same program to decode. Searches go on meanwhile.
func (ix *Index[K, A]) Encode(to *gob.Encoder) error {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	err := to.Encode(image[K, A]{
		ix.records, ix.lengths, ix.totalLength, ix.size, ix.garbage, ix.termIDs, ix.beginnings,
		ix.spots, ix.minutes, ix.threads, ix.threadIDs, ix.authorIDs, ix.named, len(ix.postings),
	})
	for lists := range slices.Chunk(ix.postings, listsAtOnce) {
		if err == nil {
			err = to.Encode(lists)
		}
	}
	return err
}

// Decode returns the index that Encode saved.
func Decode[K cmp.Ordered, A any](from *gob.Decoder) (*Index[K, A], error) {
	var saved image[K, A]
	if err := from.Decode(&saved); err != nil {
		return nil, err
	}
	ix := &Index[K, A]{
		numbers: make(map[K]uint32, len(saved.Records)), records: saved.Records, lengths: saved.Lengths,
		totalLength: saved.TotalLength, size: saved.Size, garbage: saved.Garbage,
		termIDs: saved.TermIDs, postings: make([]postings, 0, saved.Terms), beginnings: saved.Beginnings,
		settings: settings{saved.Spots, saved.Minutes, saved.ThreadIDs, saved.Threads, saved.AuthorIDs, saved.Named},
		counts:   make([]uint32, saved.Terms),
	}
	for number, r := range ix.records {
		if r.Size > 0 {
			ix.numbers[r.Key] = uint32(number)
		}
	}
	for len(ix.postings) < saved.Terms {
		var lists []postings
		if err := from.Decode(&lists); err != nil {
			return nil, err
		}
		ix.postings = append(ix.postings, lists...)
	}
	return ix, nil
}
