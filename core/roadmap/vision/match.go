package vision

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"orghub/core/graph"
	"orghub/core/search"
)

// Key is the same for titles that differ only in case, spacing or Unicode form.
func Key(title string) string { return strings.ToLower(norm.NFC.String(graph.OneLine(title))) }

// Finished tells which items some finished tasks cover, by their titles.
type Finished struct {
	titles map[string]bool
	byWord map[string][]int
}

// NewFinished indexes the titles of tasks that are done.
func NewFinished(titles []string) Finished {
	f := Finished{titles: map[string]bool{}, byWord: map[string][]int{}}
	for i, title := range titles {
		f.titles[Key(title)] = true
		for _, word := range wordsOf(title) {
			f.byWord[word] = append(f.byWord[word], i)
		}
	}
	return f
}

// Covers reports whether one task has the item's title, or at least two and 60% of its words.
func (f Finished) Covers(item string) bool {
	words, shared := wordsOf(item), map[int]int{}
	for _, word := range words {
		for _, task := range f.byWord[word] {
			if shared[task]++; shared[task] >= 2 && 5*shared[task] >= 3*len(words) {
				return true
			}
		}
	}
	return f.titles[Key(item)]
}

// wordsOf leaves out words such as "for" and "each", which any two titles may share.
func wordsOf(title string) []string {
	words := strings.FieldsFunc(Key(title), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' })
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return utf8.RuneCountInString(word) < 3 || len(search.Terms(word)) == 0 })
}
