// Package search is an in-memory full-text index. BM25 finds the records that
// have a query's words, and they and their neighbours are then ranked by their
// setting: thread, author and time. It is pure: the caller feeds it records and
// keeps their text.
package search

import (
	"cmp"
	"math"
	"strings"
	"sync"
)

const (
	// titleWeight is how many times a word in a title is counted.
	titleWeight = 3
	// The index is compacted once more than one part in garbageShare is garbage.
	garbageShare = 5
	// maxCachedWords bounds the cache that saves stemming a word again.
	maxCachedWords = 1 << 15
)

// An Index finds records by their words. K identifies a record, and A holds
// the attributes that searches filter on. It is safe for concurrent use, and
// its zero value is empty.
type Index[K cmp.Ordered, A any] struct {
	mu sync.RWMutex

	// A removed record keeps its number and its postings, and so its share in
	// the statistics, until the next compaction.
	numbers     map[K]uint32
	records     []record[K, A]
	lengths     []uint16 // beside records, as ranking reads little else
	settings             // also beside records
	totalLength int
	size        int // the sum of the records' sizes
	garbage     int // the part of size that is removed

	termIDs  map[string]uint32
	postings []postings // by term id
	// beginnings lists the terms that are plain words by their first letters.
	beginnings map[string][]string

	// The writer's working space.
	cache   map[string]cachedWord
	counts  []uint32 // by term id; zero between writes
	counted []uint32
}

type record[K cmp.Ordered, A any] struct {
	Key        K
	Size       uint32 // one more than its postings; zero once removed
	Attributes A
}

type cachedWord struct {
	termID uint32
	stop   bool
	timely bool // it says when
}

// A Record is what is indexed under one key.
type Record struct {
	Title, Body string
	Setting
}

// Len returns the number of records.
func (ix *Index[K, A]) Len() int {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return len(ix.numbers)
}

// Put adds a record, replacing any with the same key. A thread is in the order of its keys.
func (ix *Index[K, A]) Put(key K, attributes A, r Record) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.termIDs == nil {
		ix.numbers, ix.termIDs, ix.beginnings = map[K]uint32{}, map[string]uint32{}, map[string][]string{}
	}
	old, replaces := ix.numbers[key]
	at := spot{Asks: strings.ContainsAny(r.Body, "?？")}
	if replaces {
		at.Novelty = ix.spots[old].Novelty
	}
	ix.remove(key)

	number := len(ix.records)
	length := uint16(min(ix.count(r.Title, titleWeight, &at)+ix.count(r.Body, 1, &at), math.MaxUint16))
	for _, id := range ix.counted {
		if !replaces && at.Novelty < maxNovelty && ix.postings[id].isShort() {
			at.Novelty++
		}
		ix.postings[id] = ix.postings[id].add(number, frequencyCode(ix.counts[id]), length)
		ix.counts[id] = 0
	}
	ix.append(record[K, A]{key, uint32(1 + len(ix.counted)), attributes}, length)
	ix.add(at, r.Setting, func(other int32) bool { return ix.records[other].Key > key })
	ix.counted = ix.counted[:0]
}

// SetAttributes changes a record's attributes without reading its text again.
// It reports whether the record exists.
func (ix *Index[K, A]) SetAttributes(key K, attributes A) bool {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	number, found := ix.numbers[key]
	if found {
		ix.records[number].Attributes = attributes
	}
	return found
}

// Remove forgets a record, if there is one.
func (ix *Index[K, A]) Remove(key K) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.remove(key)
}

func (ix *Index[K, A]) append(r record[K, A], length uint16) {
	ix.numbers[r.Key] = uint32(len(ix.records))
	ix.records = append(ix.records, r)
	ix.lengths = append(ix.lengths, length)
	ix.totalLength += int(length)
	ix.size += int(r.Size)
}

func (ix *Index[K, A]) remove(key K) {
	number, found := ix.numbers[key]
	if !found {
		return
	}
	delete(ix.numbers, key)
	ix.garbage += int(ix.records[number].Size)
	ix.records[number] = record[K, A]{}
	ix.unlink(int32(number))
	if ix.garbage*garbageShare > ix.size {
		ix.compact()
	}
}

// count adds the words of text to ix.counts and returns how many of them
// lengthen the record. Stop words and fragments do not.
func (ix *Index[K, A]) count(text string, weight uint32, at *spot) (length int) {
	for w := range words(text) {
		known := ix.lookUp(text[w.start:w.end])
		if ix.counts[known.termID] == 0 {
			ix.counted = append(ix.counted, known.termID)
		}
		ix.counts[known.termID] += weight
		at.Timely = at.Timely || known.timely
		if !known.stop && !w.fragment {
			length++
		}
	}
	return length
}

// lookUp analyses a word, adding its term to the dictionary if it is new.
func (ix *Index[K, A]) lookUp(word string) cachedWord {
	if known, found := ix.cache[word]; found {
		return known
	}
	term, stop := analyse(word)
	id, found := ix.termIDs[term]
	if !found {
		id = uint32(len(ix.postings))
		ix.addTerm(strings.Clone(term), nil) // or the term would keep the whole text alive
		ix.counts = append(ix.counts, 0)
	}
	known := cachedWord{id, stop, timeTerms[term]}
	// Ids and hashes are seen once, so a word is cached only when it returns.
	if found && len(word) <= maxTermBytes {
		if len(ix.cache) == maxCachedWords || ix.cache == nil {
			ix.cache = map[string]cachedWord{}
		}
		ix.cache[strings.Clone(word)] = known
	}
	return known
}

func (ix *Index[K, A]) addTerm(term string, list postings) {
	ix.termIDs[term] = uint32(len(ix.postings))
	ix.postings = append(ix.postings, list)
	if start, ok := beginning(term); ok {
		ix.beginnings[start] = append(ix.beginnings[start], term)
	}
}

// Compact forgets at once all that only removed records held.
func (ix *Index[K, A]) Compact() {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.garbage > 0 {
		ix.compact()
	}
}

// compact renumbers the records, dropping the removed ones and the terms that
// only they held.
func (ix *Index[K, A]) compact() {
	records, lengths, termIDs, lists := ix.records, ix.lengths, ix.termIDs, ix.postings
	ix.records, ix.lengths, ix.termIDs, ix.postings = nil, nil, map[string]uint32{}, nil
	ix.totalLength, ix.size, ix.garbage, ix.beginnings = 0, 0, 0, map[string][]string{}

	renumbered := make([]int, len(records))
	for old, r := range records {
		renumbered[old] = -1
		if r.Size > 0 {
			renumbered[old] = len(ix.records)
			ix.append(r, lengths[old])
		}
	}
	ix.renumber(renumbered)
	for term, id := range termIDs {
		var kept postings
		for old, code := range lists[id].all() {
			if number := renumbered[old]; number >= 0 {
				kept = kept.add(number, code, lengths[old])
			}
		}
		if len(kept) > 0 {
			ix.addTerm(term, kept)
		}
	}
	ix.counts = make([]uint32, len(ix.postings))
	clear(ix.cache)
}
