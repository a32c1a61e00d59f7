package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// The parameters of BM25+.
const (
	saturation   = 1.2 // k1: how soon repeating a word stops helping
	lengthEffect = 0.7 // b: how much a long record is marked down
	presence     = 0.5 // δ: earned by having a word at all, so more words beat repeats
	minRarity    = 0.01
	// rarityPower favours a question's one telling word over its several ordinary ones.
	rarityPower = 1.4
	// Scores are summed as integers, so that their order cannot change a sum
	// and pruning is exact.
	scoreScale = 1 << 14
)

// A weightedTerm is a query term that the index knows.
type weightedTerm struct {
	postings postings
	records  int
	weight   float32
}

// rarity is the weight of a word that n of the records have.
func (ix *Index[K, A]) rarity(n int) float32 {
	rarity := math.Log((float64(len(ix.records)) + 1) / (float64(n) + 0.5))
	return float32(math.Pow(max(rarity, minRarity), rarityPower) * scoreScale)
}

func (ix *Index[K, A]) scorer() scorer {
	meanLength := max(1, float32(ix.totalLength)/float32(len(ix.records)))
	return scorer{perWord: saturation * lengthEffect / meanLength}
}

// best returns the limit accepted records with the highest BM25+ scores above a floor; of equals, the higher key.
func (ix *Index[K, A]) best(terms []weightedTerm, limit int, floor uint32, accepts func(number int) bool) []scored {
	if len(terms) == 0 {
		return nil
	}
	slices.SortFunc(terms, func(a, b weightedTerm) int { return cmp.Compare(b.weight, a.weight) })
	r := ranking{
		scorer: ix.scorer(), lengths: ix.lengths, limit: limit, accepts: accepts, bar: floor, best: make([]scored, 0, limit+1),
		winsTie: func(a, b int) bool { return ix.records[a].Key > ix.records[b].Key },
	}
	// The best scores for a rare term alone are cheap to find, and no result
	// can be worse. Starting from there spares reading the common terms.
	if len(terms) > 1 && terms[0].records*8 < terms[len(terms)-1].records {
		r.run(terms[:1])
		r.best = r.best[:0]
	}
	r.run(terms)
	return r.best
}

type scorer struct{ perWord float32 }

// A ranking is one search in progress. It is block-max MaxScore: block by
// block, the terms that together cannot lift a record over the bar are only
// looked up for the records that the other terms bring.
type ranking struct {
	scorer
	lengths []uint16
	accepts func(number int) bool
	winsTie func(a, b int) bool
	limit   int

	refusals int // by accepts, less its acceptances
	best     []scored
	bar      uint32 // no record that scores this or less can enter best

	// The block at hand. Both are zero between blocks.
	scores [blockSize]uint32
	seen   [blockSize / 64]uint64
}

type scored struct {
	number int
	score  uint32
}

// A blockTerm is a term's part in the block at hand.
type blockTerm struct {
	block
	weight float32
	reach  uint32 // the most that this term and those after it can add
}

func (r scorer) score(weight float32, code, length uint16) uint32 {
	frequency := frequencies[code]
	damping := saturation*(1-lengthEffect) + r.perWord*float32(length)
	return uint32(weight * (presence + (saturation+1)*frequency/(frequency+damping)))
}

func (r *ranking) run(terms []weightedTerm) {
	terms = slices.Clone(terms) // their postings are used up below
	present := make([]blockTerm, 0, len(terms))
	for number := (len(r.lengths) - 1) / blockSize; number >= 0; number-- {
		present = present[:0]
		for i, t := range terms {
			if len(t.postings) == 0 {
				continue
			}
			if rest, b := t.postings.last(); b.number == number {
				terms[i].postings, present = rest, append(present, blockTerm{block: b, weight: t.weight})
			}
		}
		var reach uint32
		for i, t := range slices.Backward(present) {
			reach += r.score(t.weight, t.topCode, t.shortest)
			present[i].reach = reach
		}
		if reach > r.bar {
			r.rankBlock(number*blockSize, present)
		}
	}
}

func (r *ranking) rankBlock(first int, terms []blockTerm) {
	lengths := r.lengths[first:]
	for ; len(terms) > 0 && terms[0].reach > r.bar; terms = terms[1:] {
		weight := terms[0].weight
		for _, entry := range terms[0].entries {
			place := entry >> frequencyBits
			r.scores[place] += r.score(weight, entry&frequencyMask, lengths[place])
			r.seen[place/64] |= 1 << (place % 64)
		}
	}
	for i := len(r.seen) - 1; i >= 0; i-- {
		for seen := r.seen[i]; seen != 0; {
			bit := bits.Len64(seen) - 1
			seen &^= 1 << bit
			place := i*64 + bit
			score := r.scores[place]
			r.scores[place] = 0
			if score > r.bar || len(terms) > 0 && score+terms[0].reach > r.bar {
				r.consider(scored{first + place, score}, terms)
			}
		}
		r.seen[i] = 0
	}
}

// consider completes a record's score with the remaining terms and admits it if
// it clears the bar. Asking the filter costs a cache miss, so that comes first
// only while the filter refuses most records.
func (r *ranking) consider(s scored, remaining []blockTerm) {
	filterFirst := r.refusals > 0
	if filterFirst && !r.passes(s.number) {
		return
	}
	for i := 0; i < len(remaining) && s.score+remaining[i].reach > r.bar; i++ {
		if code, found := remaining[i].find(uint16(s.number % blockSize)); found {
			s.score += r.score(remaining[i].weight, code, r.lengths[s.number])
		}
	}
	if s.score > r.bar && (filterFirst || r.passes(s.number)) {
		r.admit(s)
	}
}

func (r *ranking) passes(number int) bool {
	if r.accepts(number) {
		r.refusals--
		return true
	}
	r.refusals++
	return false
}

// admit puts s in its place, and raises the bar once best is full.
func (r *ranking) admit(s scored) {
	at := len(r.best)
	for ; at > 0; at-- {
		if above := r.best[at-1]; above.score > s.score || above.score == s.score && r.winsTie(above.number, s.number) {
			break
		}
	}
	if r.best = slices.Insert(r.best, at, s); len(r.best) >= r.limit {
		r.best = r.best[:r.limit]
		r.bar = r.best[r.limit-1].score - 1 // an equal may yet win the tie
	}
}
