package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// Options say which records a search may return.
type Options[K, A any] struct {
	Limit        int
	Author       string    // in any case
	Since, Until time.Time // to the minute; Until is the first time that is left out
	// Keep, if not nil, runs under the index's lock and must not call the index.
	Keep func(K, A) bool
}

// A Hit is a record that matched, and why.
type Hit[K, A any] struct {
	Key        K
	Attributes A
	Score      float64
	Why
}

// A Why says what a record matched on.
type Why struct {
	Words    []string // the query's words that it has; one that was completed or corrected ends in ~
	Nearby   []string // those that only its neighbours have
	ByAuthor string   // the word that names its author
	InPeriod string   // the words of the date that it fits
}

const (
	// seedsPerHit is how many of BM25's best are looked at for each result wanted.
	seedsPerHit = 2
	minSeeds    = 24
	// The best seed is at most this many times better than a strong one.
	weakSeed = 4
	// nameWeight is what an author's name counts for as a word. In a conversation
	// it is mostly how others address them.
	nameWeight = 0.4
)

// A search is one query under way.
type search[K cmp.Ordered, A any] struct {
	*Index[K, A]
	Options[K, A]
	query  Query
	sought [][]spelling // for each word of the query

	author     int32 // the filter's
	from, to   int32
	required   []lookup
	authors    []int32 // those that the query names
	authorWord string
	manyNames  bool
	windows    []window
	inPeriod   int // how many records fit it
}

// Search returns the best records, best first; of equals, the higher key. The
// query that it returns also highlights the spellings that it tried.
func (ix *Index[K, A]) Search(q Query, opts Options[K, A]) ([]Hit[K, A], Query) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	s := &search[K, A]{Index: ix, Options: opts, query: q}
	if opts.Limit <= 0 || !s.prepareFilter() {
		return nil, q
	}
	s.prepareWords()
	return s.rank(s.seeds()), s.query
}

// prepareFilter reports whether any record can pass.
func (s *search[K, A]) prepareFilter() bool {
	s.author, s.from, s.to = none, math.MinInt32, math.MaxInt32
	if !s.Since.IsZero() {
		s.from = minuteOf(s.Since)
	}
	if !s.Until.IsZero() {
		s.to = minuteOf(s.Until.Add(time.Minute - 1))
	}
	for _, term := range s.query.required {
		id, known := s.termIDs[term]
		if !known {
			return false
		}
		s.required = append(s.required, s.postings[id].lookup(len(s.records)))
	}
	known := len(s.records) > 0
	if s.Author != "" {
		s.author, known = s.authorIDs[strings.ToLower(s.Author)]
	}
	return known
}

func (s *search[K, A]) accepts(number int) bool {
	if s.author != none && s.spots[number].Author != s.author ||
		(s.from != math.MinInt32 || s.to != math.MaxInt32) && (s.minutes[number] < s.from || s.minutes[number] >= s.to) {
		return false
	}
	for _, term := range s.required {
		if _, has := term.find(int32(number)); !has {
			return false
		}
	}
	record := &s.records[number]
	return record.Size > 0 && (s.Keep == nil || s.Keep(record.Key, record.Attributes))
}

func (s *search[K, A]) prepareWords() {
	q := &s.query
	known := len(q.terms)
	for i, w := range q.wanted {
		authors := s.named[nameForm(w.word)]
		if authors != nil && len(q.wanted) > 1 {
			w.weight *= nameWeight
		}
		if authors != nil && s.authors == nil {
			s.authors, s.authorWord = authors, w.word
		} else if authors != nil {
			s.manyNames = true
		}
		spellings := s.spellings(w, i < maxWidened && authors == nil && !slices.Contains(q.required, w.term))
		s.sought = append(s.sought, spellings)
		for _, spelt := range spellings {
			if !slices.Contains(q.terms, spelt.term) {
				q.terms = append(slices.Clip(q.terms), spelt.term)
			}
		}
	}
	if len(q.terms) > known {
		q.prepareSnippets()
	}
	if q.period != nil {
		s.windows = q.period.windows()
	}
}

// seeds returns the records from which the results are drawn. The neighbours of the strong ones are drawn on too.
func (s *search[K, A]) seeds() (numbers, strong []int32) {
	var terms []weightedTerm
	for _, spellings := range s.sought {
		for _, spelt := range spellings {
			terms = append(terms, spelt.weightedTerm)
		}
	}
	count := max(minSeeds, seedsPerHit*s.Limit)
	add := func(best []scored) {
		for i, found := range best {
			if numbers = append(numbers, int32(found.number)); i < s.Limit && found.score >= best[0].score/weakSeed {
				strong = append(strong, int32(found.number))
			}
		}
	}
	best := s.best(terms, count, 0, s.accepts)
	if add(best); len(best) == count && (s.authors != nil || s.windows != nil) {
		// The author or the date may lift a record from outside the best, though not from far below.
		add(s.best(terms, count/2, best[s.Limit-1].score/2, func(number int) bool {
			lifted := s.windows != nil && fitOf(s.windows, s.minutes[number]) > 0 || s.windows == nil && slices.Contains(s.authors, s.spots[number].Author)
			return lifted && s.accepts(number)
		}))
	}
	if s.windows != nil {
		numbers = append(numbers, s.newestInPeriod(2*count, len(best) >= count)...)
	}
	for number := len(s.records) - 1; s.authors != nil && len(s.query.wanted) == 1 && number >= 0 && len(numbers) < 2*count; number-- {
		if slices.Contains(s.authors, s.spots[number].Author) && s.accepts(number) {
			numbers = append(numbers, int32(number)) // a name alone asks for what they wrote
		}
	}
	return numbers, strong
}

// newestInPeriod returns the latest records that fit the query's date, and counts them.
// In a busy period that alone is too little to go by, if there is anything else.
func (s *search[K, A]) newestInPeriod(limit int, haveOthers bool) (numbers []int32) {
	from, to := s.windows[len(s.windows)-2].from, s.windows[0].to
	for number, minute := range slices.Backward(s.minutes) {
		if minute < from || minute >= to || fitOf(s.windows, minute) <= lateFit {
			continue
		}
		if s.inPeriod++; len(numbers) < limit && s.accepts(number) {
			numbers = append(numbers, int32(number))
		} else if s.inPeriod > 10*busyPeriod && haveOthers {
			return nil
		} else if s.inPeriod > 10*busyPeriod && len(numbers) == limit {
			break
		}
	}
	return numbers
}
