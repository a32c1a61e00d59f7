package search

import "slices"

// maxQueryTerms bounds the work of one search. A longer query is cut.
const maxQueryTerms = 256

// A Query is what someone typed, analysed. It has no syntax: a record matches
// if it has any of the words.
type Query struct {
	terms    []string
	openings *openings
}

// Parse analyses any text. Stop words are dropped unless there is nothing else.
func Parse(text string) Query {
	var telling, common []string
	for w := range words(text) {
		term, stop := analyse(text[w.start:w.end])
		list := &telling
		if stop || w.fragment {
			list = &common
		}
		if term != "" && len(*list) < maxQueryTerms && !slices.Contains(*list, term) {
			*list = append(*list, term)
		}
		if len(telling) == maxQueryTerms {
			break
		}
	}
	if len(telling) == 0 {
		telling = common
	}
	return Query{telling, openingsOf(telling)}
}
