package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxTermBytes keeps a blob of base64 from filling the dictionary. Longer
// words are told apart by their beginnings.
const maxTermBytes = 64

// analyse returns the term under which a word is indexed, and whether it is a
// stop word. The term may share memory with the word.
func analyse(word string) (term string, stop bool) {
	folded := fold(word)
	if len(folded) > maxTermBytes {
		return folded[:maxTermBytes], false
	}
	if stopWords[folded] {
		return folded, true
	}
	folded = strings.TrimSuffix(folded, "'s")
	if strings.ContainsFunc(folded, isNotLetter) {
		folded = withoutJoiners(folded)
	}
	if strings.ContainsFunc(folded, isNotLetter) {
		return folded, false
	}
	env := snowballstem.NewEnv(folded)
	english.Stem(env)
	return env.Current(), false
}

func isNotLetter(r rune) bool { return r < 'a' || r > 'z' }

// withoutJoiners makes get_user, get-user and getUser one term. The points of
// 1.2.3 stay, or it would be 123.
func withoutJoiners(word string) string {
	var previous rune
	return strings.Map(func(r rune) rune {
		drop := r == '_' || r == '-' || r == '\'' || r == '.' && !unicode.IsDigit(previous)
		if previous = r; drop {
			return -1
		}
		return r
	}, word)
}

// plainForms covers what Unicode does not decompose but people type plainly.
var plainForms = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe", "’", "'", "‐", "-",
)

// fold removes the differences of case, accent and width.
func fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	bare := strings.Map(func(r rune) rune {
		if isAccent(r) || isInvisible(r) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(word)))
	return plainForms.Replace(norm.NFC.String(bare))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isAccent reports whether r is a mark that writers often leave out: those of
// Latin, Greek, Cyrillic, Hebrew and Arabic. The marks of later scripts, from
// Devanagari to kana, are part of the spelling.
func isAccent(r rune) bool { return r < 0x0700 && unicode.Is(unicode.Mn, r) }

// isInvisible reports whether r is a soft hyphen or a zero-width (non-)joiner.
func isInvisible(r rune) bool { return r == '\u00ad' || r == '\u200c' || r == '\u200d' }

// stopWords are indexed like any word, but count in a query only when it has
// no others. "May" and "US" are too often names to be here.
var stopWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a about after again all also am an and any are aren't as at
		be because been before being both but by can can't cannot could couldn't
		did didn't do does doesn't doing don't during each for from
		had hadn't has hasn't have haven't having he he's her here hers him his how
		i i'd i'll i'm i've if in into is isn't it it's its just let's me might my
		no nor not of on once or other our ours shall she she's should shouldn't so some such
		than that that's the their theirs them then there there's these they they're this those to too
		very was wasn't we we'd we'll we're we've were weren't what what's when where where's
		which while who who's whom whose why will with won't would wouldn't
		you you'd you'll you're you've your yours`) {
		set[word] = true
	}
	return set
}()
