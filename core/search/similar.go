package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// Texts are compared by their beginnings, and found by their rarest words.
	comparedBytes = 4000
	tellingTerms  = 6
)

// Similar returns the records that share most of a text's rarest words.
func (ix *Index[K, A]) Similar(text string, opts Options[K, A]) (hits []Hit[K, A]) {
	own := Terms(text[:runeStart(text, comparedBytes)])
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	s := &search[K, A]{Index: ix, Options: opts}
	if !s.prepareFilter() {
		return nil
	}
	var terms []weightedTerm
	for _, term := range own {
		if known, ok := ix.spelling(term, 1); ok {
			known.weight = ix.rarity(known.records)
			terms = append(terms, known.weightedTerm)
		}
	}
	slices.SortStableFunc(terms, func(a, b weightedTerm) int { return cmp.Compare(a.records, b.records) })
	for _, found := range ix.best(terms[:min(len(terms), tellingTerms)], opts.Limit, 0, s.accepts) {
		record := &ix.records[found.number]
		hits = append(hits, Hit[K, A]{Key: record.Key, Attributes: record.Attributes, Score: float64(found.score) / scoreScale})
	}
	return hits
}

// A Likeness says how two texts relate, going by their words alone.
type Likeness string

// The likenesses.
const (
	Unrelated Likeness = ""
	NearCopy  Likeness = "near_copy"
	Conflicts Likeness = "may_contradict"
)

// Compare tells a text that says the same as another from one that says something
// else about the same thing: another number, day or name, or the opposite.
func Compare(a, b string) Likeness {
	a, b = a[:runeStart(a, comparedBytes)], b[:runeStart(b, comparedBytes)]
	termsA, termsB := Terms(a), Terms(b)
	onlyA, onlyB := without(termsA, termsB), without(termsB, termsA)
	shared, own := len(without(termsA, nil))-len(onlyA), len(onlyA)+len(onlyB)
	wordsA, wordsB := folded(a), folded(b)
	sameSubject := shared >= 2 && 10*shared >= 6*min(len(termsA), len(termsB))
	switch {
	case shared == 0:
		return Unrelated
	case (sameSubject || own == 0) && denies(wordsA) != denies(wordsB),
		sameSubject && slices.ContainsFunc(onlyA, isValue) && slices.ContainsFunc(onlyB, isValue):
		return Conflicts
	case 4*own <= shared || (len(onlyA) == 0 || len(onlyB) == 0) && 2*own <= shared:
		return NearCopy
	case sameSubject && len(onlyA) > 0 && len(onlyB) > 0 && own <= 4, len(wordsA) > 2 && differInOneWord(wordsA, wordsB):
		return Conflicts
	}
	return Unrelated
}

func without(terms, others []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(others, term) || term == "never" })
}

func folded(text string) []string {
	found := atoms(text)
	for i, word := range found {
		found[i] = fold(word)
	}
	return found
}

func denies(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "not" || word == "no" || word == "never" || word == "cannot" || strings.HasSuffix(word, "n't")
	})
}

func isValue(term string) bool { return timeTerms[term] || strings.ContainsFunc(term, unicode.IsDigit) }

func differInOneWord(a, b []string) bool {
	differences := 0
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			differences++
		}
	}
	return len(a) == len(b) && differences == 1
}

// Gist is the same for two texts that differ only in stop words, endings, case and punctuation, unless one is a denial.
func Gist(text string) string {
	gist := strings.Join(Terms(text), " ")
	if denies(folded(text)) {
		return "not " + gist
	}
	return gist
}
