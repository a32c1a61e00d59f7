package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is a searchable stretch of a text, in bytes. Words may overlap.
type word struct {
	start, end int
	// fragment marks one character of a longer unspaced run. It is indexed so
	// that a one-character query finds it, but says little on its own.
	fragment bool
}

// A class is the part a character plays in breaking text into words.
type class uint8

const (
	separator class = iota
	lower           // also letters of scripts without case
	upper
	digit
	mark     // belongs to the character before it
	joiner   // makes one compound of the words on either side
	unspaced // of a script written without spaces
	symbol   // a word by itself, such as an emoji
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func classify(r rune) class {
	switch {
	case strings.ContainsRune("_-.'’‐‑", r):
		return joiner
	case unicode.IsMark(r) || isInvisible(r) || r == 'ﾞ' || r == 'ﾟ':
		return mark
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLower(r):
		return lower
	case unicode.IsLetter(r) && (unicode.In(r, unspacedScripts...) || r == 'ー' || r == 'ｰ'):
		return unspaced
	case unicode.IsLetter(r):
		return lower
	case unicode.IsNumber(r):
		return digit
	case r != utf8.RuneError && unicode.Is(unicode.So, r):
		return symbol
	}
	return separator
}

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classify(rune(r))
	}
	return classes
}()

// classAt returns the class and size of the character at text[i:]. The end of
// the text is a separator.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	if text[i] < utf8.RuneSelf {
		return asciiClasses[text[i]], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classify(r), size
}

func (c class) startsWord() bool { return c == lower || c == upper || c == digit }

// words breaks text into words. A compound (getUser, get_user, api-v2) gives
// its parts and then itself. Unspaced text gives each character and each pair.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		for i, more := 0, true; i < len(text) && more; {
			switch c, size := classAt(text, i); {
			case c.startsWord():
				i, more = compound(text, i, yield)
			case c == unspaced:
				i, more = pairs(text, i, yield)
			case c == symbol:
				i, more = i+size, yield(word{start: i, end: i + size})
			default:
				i += size
			}
		}
	}
}

// compound yields the words that begin at start and returns where they end.
func compound(text string, start int, yield func(word) bool) (end int, more bool) {
	for part := start; ; {
		end = partEnd(text, part)
		if !yield(word{start: part, end: end}) {
			return end, false
		}
		next := end
		c, size := classAt(text, next)
		if c == joiner {
			next += size
			c, _ = classAt(text, next)
		}
		if !c.startsWord() {
			return end, part == start || yield(word{start: start, end: end})
		}
		part = next
	}
}

// partEnd returns the end of the simple word that begins at i.
func partEnd(text string, i int) int {
	previous, size := classAt(text, i)
	for i += size; ; i += size {
		for ; i < len(text) && 'a' <= text[i] && text[i] <= 'z'; i++ { // most of any text
			previous = lower
		}
		var c class
		switch c, size = classAt(text, i); c {
		case mark:
			continue
		case lower, digit:
		case upper:
			if previous == lower || startsCapitalised(text, i+size) {
				return i
			}
		case joiner:
			if !continuesWord(text, i, size, previous) {
				return i
			}
		default:
			return i + languageSuffix(text, i, previous)
		}
		previous = c
	}
}

// startsCapitalised reports whether the capital before i opens a new part, as
// the S of HTTPServer does and the L of URLs does not.
func startsCapitalised(text string, i int) bool {
	first, size := classAt(text, i)
	second, _ := classAt(text, i+size)
	return first == lower && second == lower
}

var contractions = []string{"s", "t", "d", "m", "re", "ve", "ll"}

// continuesWord reports whether the joiner at i is inside a simple word: the
// point of 3.5 or the apostrophe of don't.
func continuesWord(text string, i, size int, previous class) bool {
	switch text[i : i+size] {
	case ".":
		next, _ := classAt(text, i+size)
		return previous == digit && next == digit
	case "'", "’":
		rest := text[i+size:]
		return slices.ContainsFunc(contractions, func(ending string) bool {
			after, _ := classAt(rest, len(ending))
			return hasPrefixFold(rest, ending) && !after.startsWord()
		})
	}
	return false
}

// languageSuffix returns the length of the ++ of C++ or the # of C# at i.
func languageSuffix(text string, i int, previous class) int {
	switch after, _ := classAt(text, i+1); {
	case previous == digit:
		return 0
	case strings.HasPrefix(text[i:], "++"):
		return 2
	case strings.HasPrefix(text[i:], "#") && !after.startsWord():
		return 1
	}
	return 0
}

// pairs yields the unspaced run that begins at start and returns where it ends.
func pairs(text string, start int, yield func(word) bool) (end int, more bool) {
	for previous, i := start, start; ; previous, i = i, end {
		end = i + norm.NFKC.NextBoundaryInString(text[i:], true)
		next, _ := classAt(text, end)
		goesOn := next == unspaced || next == mark
		if i > start && !yield(word{start: previous, end: end}) {
			return end, false
		}
		more = yield(word{start: i, end: end, fragment: goesOn || i > start})
		if !more || !goesOn {
			return end, more
		}
	}
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
