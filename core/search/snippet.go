package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	snippetBytes = 240 // about how much text a snippet shows
	leadBytes    = 60  // how much of it comes before the first match
	// A long text is read word by word only at its head and around a few
	// literal occurrences of each term.
	headBytes       = 8 << 10
	maxOccurrences  = 8
	maxSampledTerms = 8
)

// A Snippet is the passage of a text that best matches a query, on one line.
type Snippet struct {
	Text string
	// Highlights are the start and end of each match in Text, in code points.
	// They are in order and do not overlap.
	Highlights [][2]int
}

// A match is a word that is one of the query's terms.
type match struct {
	start, end int
	term       int
}

// Snippet returns the passage with the most of the query's terms, or the
// beginning of the text if it has none.
func (q Query) Snippet(text string) Snippet {
	matches := q.matches(nil, text, 0, runeStart(text, headBytes))
	if len(text) > headBytes {
		matches = q.sample(matches, text)
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(a.start, b.start) })

	start, matched := 0, 0
	if best := densest(matches); len(best) > 0 {
		matched = best[len(best)-1].end
		if matched > snippetBytes {
			start = breakNear(text, min(best[0].start-leadBytes, len(text)-snippetBytes), best[0].start)
		}
	}
	return render(text, start, breakNear(text, start+snippetBytes, min(matched, start+snippetBytes)), matches)
}

// matches appends the matches in text[from:to].
func (q Query) matches(found []match, text string, from, to int) []match {
	for w := range words(text[from:to]) {
		if term := q.termOf(text[from+w.start : from+w.end]); term >= 0 {
			found = append(found, match{from + w.start, from + w.end, term})
		}
	}
	return found
}

// termOf returns the position of the word's term in the query, or -1.
func (q Query) termOf(word string) int {
	// Stemming is the cost of a snippet, and most words are plainly no match.
	plain, possible := true, false
	for i := 0; i < len(word) && plain; i++ {
		plain = word[i] < utf8.RuneSelf && asciiClasses[word[i]] != joiner
	}
	for i, term := range q.terms {
		if word == term {
			return i
		}
		possible = possible || !plain || word[0]|0x20 == term[0]|0x20 && hasPrefixFold(word, root(term))
	}
	if !possible {
		return -1
	}
	term, _ := analyse(word)
	return slices.Index(q.terms, term)
}

// root returns what every plain word with this term starts with. Stemming
// rewrites at most two letters, as from dying to die.
func root(term string) string {
	if !isASCII(term) {
		return term
	}
	return term[:max(1, len(term)-2)]
}

// sample appends the matches around literal occurrences beyond the head.
func (q Query) sample(found []match, text string) []match {
	for _, term := range q.terms[:min(len(q.terms), maxSampledTerms)] {
		// A final i or e may be the stemmer's: policy gives polici, making make.
		literal := cmp.Or(strings.TrimRight(term, "ie"), term)
		_, size := utf8.DecodeRuneInString(literal)
		capitalised := strings.ToUpper(literal[:size]) + literal[size:]
		for _, spelling := range slices.Compact([]string{literal, capitalised, strings.ToUpper(literal)}) {
			from := headBytes - maxTermBytes
			for range maxOccurrences {
				i := strings.Index(text[from:], spelling)
				if i < 0 {
					break
				}
				at := from + i
				from = breakNear(text, at+snippetBytes, at+len(spelling))
				found = q.matches(found, text, breakNear(text, at-snippetBytes, at), from)
			}
		}
	}
	return found
}

// densest returns the run of matches that fits a snippet and has the most
// different terms; of equals, the one that has them closest together.
func densest(matches []match) (best []match) {
	most, shortest := 0, 0
	for i, first := range matches {
		var seen [maxQueryTerms]bool
		different := 0
		for n, m := range matches[i:] {
			if n > 0 && m.end > first.start+snippetBytes-leadBytes {
				break
			}
			if seen[m.term] {
				continue
			}
			seen[m.term], different = true, different+1
			if length := m.end - first.start; different > most || different == most && different > 1 && length < shortest {
				best, most, shortest = matches[i:i+n+1], different, length
			}
		}
	}
	return best
}

// breakNear returns a place to cut text, moving from i towards limit until it
// meets a space. Unspaced text is cut at i.
func breakNear(text string, i, limit int) int {
	if i <= 0 || i >= len(text) {
		return min(max(i, 0), len(text))
	}
	const farthest = 30
	for at, step := i, cmp.Compare(limit, i); at != limit && at != i+step*farthest; at += step {
		if text[at] == ' ' || text[at] == '\n' {
			return at
		}
	}
	return runeStart(text, i)
}

// runeStart returns the start of the character that holds byte i.
func runeStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// render puts text[start:end] on one line and places the matches in it.
func render(text string, start, end int, matches []match) Snippet {
	var line strings.Builder
	line.Grow(end - start + 2*len("…"))
	var highlights [][2]int
	length, spaced, matchEnd := 0, false, 0
	if start > 0 {
		line.WriteRune('…')
		length++
	}
	lead := length
	for i, r := range text[start:end] {
		if unicode.IsSpace(r) {
			spaced = length > lead
			continue
		}
		if spaced {
			line.WriteByte(' ')
			length, spaced = length+1, false
		}
		for ; len(matches) > 0 && matches[0].start <= start+i; matches = matches[1:] {
			matchEnd = max(matchEnd, matches[0].end)
		}
		if start+i < matchEnd {
			if last := len(highlights) - 1; last < 0 || highlights[last][1] < length {
				highlights = append(highlights, [2]int{length, length})
			}
			highlights[len(highlights)-1][1]++
		}
		line.WriteRune(r)
		length++
	}
	if end < len(text) {
		line.WriteRune('…')
	}
	return Snippet{line.String(), highlights}
}
