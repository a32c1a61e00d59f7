package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// How a record's setting adds to its own words. docs/memory.md says how the weights were checked.
var (
	// What a word counts for in the records before and after, nearest first.
	lentByEarlier = [...]float32{0.4, 0.45, 0.12, 0.12}
	lentByLater   = [...]float32{0.3, 0.25, 0.12, 0.12}
)

const (
	lentByQuestion = 0.4 // more, if the record before asks something
	lentBySubject  = 0.5
	sectionShare   = 0.4  // of all that, for a section
	repeatShare    = 0.35 // of a word's other occurrences, beside its best
	threadShare    = 0.2  // of the best score in the thread

	authorBoost      = 0.7
	firstOfManyBoost = 0.3
	periodBoost      = 1.3
	periodShare      = 0.3 // of the best score, for being in the period at all
	whenBoost        = 0.7 // for saying when, if that is asked
	openerBoost      = 0.25
	noveltyPower     = 0.15

	// reach is how far from a seed a record without the words can be found.
	reach        = 3
	subjectReach = 8
	// A period with more records than this says less about each.
	busyPeriod   = 50
	usualNovelty = 2
	standingStep = 0.05
)

// A candidate is a record that may be a result.
type candidate struct {
	number int32
	score  float32
}

// wordScores holds the BM25+ score of each of the query's words, for the records looked at so far.
type wordScores struct {
	scorer
	sought  [][]spelling
	lengths []uint16
	offsets map[int32]int
	scores  []float32
}

// of is valid until the next call.
func (w *wordScores) of(number int32) []float32 {
	offset, known := w.offsets[number]
	if !known {
		offset, w.offsets[number] = len(w.scores), len(w.scores)
		for _, spellings := range w.sought {
			var best uint32
			for _, s := range spellings {
				if code, has := s.lookup.find(number); has {
					best = max(best, w.score(s.weight, code, w.lengths[number]))
				}
			}
			w.scores = append(w.scores, float32(best)/scoreScale)
		}
	}
	return w.scores[offset : offset+len(w.sought)]
}

// candidates returns the seeds and the accepted records near them, each once.
func (s *search[K, A]) candidates(seeds, strong []int32) []candidate {
	seen := make(map[int32]bool, len(seeds)+2*reach*len(strong))
	found := make([]candidate, 0, len(seeds)+2*reach*len(strong))
	add := func(number int32, isSeed bool) {
		if number != none && !seen[number] {
			if seen[number] = true; isSeed || s.accepts(int(number)) {
				found = append(found, candidate{number: number})
			}
		}
	}
	for _, seed := range seeds {
		add(seed, true)
	}
	for _, seed := range strong {
		at := s.spots[seed]
		add(s.subjectOf(seed), false)
		for n, number := 0, at.Previous; n < reach && number != none; n, number = n+1, s.spots[number].Previous {
			add(number, false)
		}
		for n, number := 0, at.Next; (n < reach || at.Role == Subject && n < subjectReach) && number != none; n, number = n+1, s.spots[number].Next {
			add(number, false)
		}
	}
	return found
}

// lenders calls lend for a record and for each that lends it words, with what those count for.
func (s *search[K, A]) lenders(number int32, lend func(from int32, share float32)) {
	lend(number, 1)
	subject, scale := s.subjectOf(number), float32(1)
	if s.spots[number].Role == Section {
		scale = sectionShare
	}
	if subject != none {
		lend(subject, lentBySubject)
	}
	for n, from := 0, s.spots[number].Previous; n < len(lentByEarlier) && from != none && from != subject; n, from = n+1, s.spots[from].Previous {
		share := lentByEarlier[n]
		if n == 0 && s.spots[from].Asks {
			share += lentByQuestion
		}
		lend(from, scale*share)
	}
	for n, from := 0, s.spots[number].Next; n < len(lentByLater) && from != none; n, from = n+1, s.spots[from].Next {
		lend(from, scale*lentByLater[n])
	}
}

func (s *search[K, A]) rank(seeds, strong []int32) []Hit[K, A] {
	found := s.candidates(seeds, strong)
	room := len(found)
	if len(s.threads) > 0 {
		room += len(seeds) * (len(lentByEarlier) + len(lentByLater))
	}
	words := &wordScores{scorer: s.scorer(), sought: s.sought, lengths: s.lengths, offsets: make(map[int32]int, room), scores: make([]float32, 0, room*len(s.sought))}
	best := make([]float32, len(s.sought))
	bestInThread, top := map[int32]float32{}, float32(0)
	for i, c := range found {
		clear(best)
		var sum, score float32
		s.lenders(c.number, func(from int32, share float32) {
			for w, value := range words.of(from) {
				best[w], sum = max(best[w], share*value), sum+share*value
			}
		})
		for _, value := range best {
			score += value
		}
		score += repeatShare * (sum - score)
		found[i].score, top = score, max(top, score)
		if t := s.spots[c.number].Thread; t != none {
			bestInThread[t] = max(bestInThread[t], score)
		}
	}
	for i, c := range found {
		found[i].score = s.inSetting(c.number, c.score+threadShare*max(c.score, bestInThread[s.spots[c.number].Thread]), cmp.Or(top, 1))
	}
	slices.SortFunc(found, func(a, b candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(s.records[b.number].Key, s.records[a.number].Key)
	})

	hits := make([]Hit[K, A], 0, min(len(found), s.Limit))
	for _, c := range found[:cap(hits)] {
		if record := &s.records[c.number]; c.score > 0 {
			hits = append(hits, Hit[K, A]{record.Key, record.Attributes, float64(c.score), s.why(c.number, words)})
		}
	}
	return hits
}

// inSetting turns the score of a record's words into its final one.
func (s *search[K, A]) inSetting(number int32, score, top float32) float32 {
	at := s.spots[number]
	if fit := fitOf(s.windows, s.minutes[number]); fit > 0 {
		score = (score + fit*periodShare*top*min(1, busyPeriod/float32(s.inPeriod+1))) * (1 + fit*periodBoost)
	}
	if byNamed := slices.Contains(s.authors, at.Author); byNamed && s.manyNames {
		score *= 1 + firstOfManyBoost
	} else if byNamed {
		score = cmp.Or(score, top*threadShare) * (1 + authorBoost)
	}
	if s.query.asksWhen && at.Timely {
		score *= 1 + whenBoost
	}
	if at.Role == Turn && (at.Previous != none || at.Next != none) {
		// In a conversation, news comes first and in new words; the rest is reaction.
		if score *= float32(math.Pow(float64(at.Novelty+1)/(usualNovelty+1), noveltyPower)); at.Previous == none {
			score *= 1 + openerBoost
		}
	}
	return score * (1 + standingStep*float32(at.Standing))
}

func (s *search[K, A]) why(number int32, words *wordScores) (why Why) {
	near := make([]bool, len(s.sought))
	s.lenders(number, func(from int32, _ float32) {
		for w, value := range words.of(from) {
			near[w] = near[w] || value > 0
		}
	})
	for w, value := range words.of(number) {
		wanted := s.query.wanted[w]
		if value > 0 {
			first := s.sought[w][0]
			if _, has := first.lookup.find(number); !has || first.term != wanted.term {
				wanted.word += "~"
			}
			why.Words = append(why.Words, wanted.word)
		} else if near[w] {
			why.Nearby = append(why.Nearby, wanted.word)
		}
	}
	if slices.Contains(s.authors, s.spots[number].Author) {
		why.ByAuthor = strings.TrimSuffix(strings.TrimSuffix(s.authorWord, "'s"), "’s")
	}
	if fit := fitOf(s.windows, s.minutes[number]); fit > lateFit {
		why.InPeriod = s.query.period.words
	} else if fit > 0 {
		why.InPeriod = "the days after " + s.query.period.words
	}
	return why
}
