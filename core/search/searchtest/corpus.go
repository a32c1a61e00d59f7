// Package searchtest makes seeded records and queries for tests and benchmarks.
package searchtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	vocabulary = 20_000
	titleWords = 4
	bodyBytes  = 460 // with the title, about 500 bytes a record
)

// Each record and query has a random stream of its own, so it depends on the
// seed and its number but not on the order of asking.
const (
	wordStream = iota << 40
	recordStream
	queryStream
)

// A Corpus is an endless list of records in made-up words whose frequencies
// follow Zipf's law. No stop list thins it: the commonest word is in nearly
// every record.
type Corpus struct {
	seed       uint64
	words      []string // commonest first
	ranks      map[string]int
	cumulative []float64
}

// NewCorpus returns the corpus of a seed.
func NewCorpus(seed uint64) *Corpus {
	const consonants, vowels = "bcdfghjklmnprstvz", "aeiou"
	c := &Corpus{seed: seed, ranks: map[string]int{}}
	rng := rand.New(rand.NewPCG(seed, wordStream))
	for total := 0.0; len(c.words) < vocabulary; {
		var word []byte
		for range 2 + rng.IntN(3) {
			word = append(word, consonants[rng.IntN(len(consonants))], vowels[rng.IntN(len(vowels))])
		}
		if _, taken := c.ranks[string(word)]; !taken {
			c.ranks[string(word)] = len(c.words)
			c.words = append(c.words, string(word))
			total += 1 / float64(len(c.words))
			c.cumulative = append(c.cumulative, total)
		}
	}
	return c
}

func (c *Corpus) word(rng *rand.Rand) string {
	rank, _ := slices.BinarySearch(c.cumulative, rng.Float64()*c.cumulative[vocabulary-1])
	return c.words[rank]
}

// Record returns record i. Every title has one word that no other record has.
func (c *Corpus) Record(i int) (title, body string) {
	rng := rand.New(rand.NewPCG(c.seed, recordStream+uint64(i)))
	title = fmt.Sprintf("r%d", i)
	for range titleWords {
		title += " " + c.word(rng)
	}
	text := []byte(c.word(rng))
	for len(text) < bodyBytes {
		text = append(append(text, ' '), c.word(rng)...)
	}
	return title, string(text)
}

// Query returns query i: two or three neighbouring words from one of the first
// n records, none of them among the skip commonest.
func (c *Corpus) Query(i, n, skip int) string {
	rng := rand.New(rand.NewPCG(c.seed, queryStream+uint64(i)))
	for length := 2 + i%2; ; {
		_, body := c.Record(rng.IntN(n))
		words := strings.Fields(body)
		words = words[rng.IntN(len(words)-length+1):][:length]
		if !slices.ContainsFunc(words, func(word string) bool { return c.ranks[word] < skip }) {
			return strings.Join(words, " ")
		}
	}
}
