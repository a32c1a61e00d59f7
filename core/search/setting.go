package search

import (
	"math"
	"strings"
	"time"
)

// A Setting is where a record stands among the others.
type Setting struct {
	// Thread names the records that lend one another their words. It may be empty.
	Thread string
	Role   Role
	Author string
	// Nameless is set if a query's having the author's name says nothing, as for "import".
	Nameless bool
	At       time.Time
	// Standing nudges the record up or down by a twentieth a step.
	Standing int8
}

// A Role is the part that a record plays in its thread.
type Role uint8

// The roles.
const (
	Turn       Role = iota // of a conversation
	Section                // of a document, which stands more on its own than a turn does
	Subject                // what the thread is about, such as a task
	Attachment             // to a subject
)

const maxNovelty = 10

// none stands for no record, thread or author.
const none int32 = -1

// A spot is a record's setting, as it is kept.
type spot struct {
	Previous, Next int32
	Thread         int32
	Author         int32
	Role           Role
	Standing       int8
	Novelty        uint8 // how many of its words were new, or nearly, when it was written
	Asks, Timely   bool
}

type thread struct{ First, Last, Subject int32 }

// settings holds every record's spot and time, by its number.
type settings struct {
	spots   []spot
	minutes []int32 // since 1970; apart, so that a period is quick to scan for

	threadIDs map[string]int32
	threads   []thread
	authorIDs map[string]int32
	named     map[string][]int32 // the authors that a word names
}

func minuteOf(t time.Time) int32 {
	return int32(min(max(t.Unix()/60, math.MinInt32), math.MaxInt32))
}

// add gives the next record its spot. isAfter says whether a record follows it in their thread.
func (s *settings) add(at spot, given Setting, isAfter func(number int32) bool) {
	if s.threadIDs == nil {
		s.threadIDs, s.authorIDs, s.named = map[string]int32{}, map[string]int32{}, map[string][]int32{}
	}
	number := int32(len(s.spots))
	at.Previous, at.Next, at.Thread, at.Author, at.Role, at.Standing = none, none, none, s.authorID(given), given.Role, given.Standing
	s.spots, s.minutes = append(s.spots, at), append(s.minutes, minuteOf(given.At))
	if given.Thread == "" {
		return
	}
	id, known := s.threadIDs[given.Thread]
	if !known {
		id = int32(len(s.threads))
		s.threadIDs[strings.Clone(given.Thread)], s.threads = id, append(s.threads, thread{none, none, none})
	}
	t := &s.threads[id]
	before, after := t.Last, none
	if t.First != none && isAfter(t.First) {
		before, after = none, t.First // an edited subject need not walk past all that is attached
	}
	for before != none && isAfter(before) {
		before, after = s.spots[before].Previous, before
	}
	s.spots[number].Thread = id
	s.join(t, before, number)
	s.join(t, number, after)
	if given.Role == Subject {
		t.Subject = number
	}
}

func (s *settings) join(t *thread, before, after int32) {
	if before == none {
		t.First = after
	} else {
		s.spots[before].Next = after
	}
	if after == none {
		t.Last = before
	} else {
		s.spots[after].Previous = before
	}
}

func (s *settings) unlink(number int32) {
	if at := s.spots[number]; at.Thread != none {
		t := &s.threads[at.Thread]
		if s.join(t, at.Previous, at.Next); t.Subject == number {
			t.Subject = none
		}
	}
}

// subjectOf returns the subject of a record's thread, or none.
func (s *settings) subjectOf(number int32) int32 {
	if at := s.spots[number]; at.Role == Attachment && at.Thread != none {
		return s.threads[at.Thread].Subject
	}
	return none
}

// authorID also notes the word that names an author: its first, which for claude-code is all of it.
func (s *settings) authorID(given Setting) int32 {
	name := strings.ToLower(given.Author)
	id, known := s.authorIDs[name]
	if known {
		return id
	}
	id = int32(len(s.authorIDs))
	s.authorIDs[strings.Clone(name)] = id
	if first, _, _ := strings.Cut(name, " "); first != "" && !given.Nameless {
		word := strings.Clone(nameForm(first))
		s.named[word] = append(s.named[word], id)
	}
	return id
}

// nameForm is how a word is compared with a name. It is not stemmed, or "review" would name the reviewer.
func nameForm(word string) string { return withoutJoiners(strings.TrimSuffix(fold(word), "'s")) }

// renumber drops the records whose new number is negative.
func (s *settings) renumber(numbers []int) {
	moved := func(old int32) int32 {
		if old == none {
			return none
		}
		return int32(numbers[old])
	}
	threads, threadNumbers := s.threads, make([]int32, len(s.threads))
	s.threads = nil
	for name, old := range s.threadIDs {
		t := threads[old]
		if t.First == none {
			delete(s.threadIDs, name)
			continue
		}
		threadNumbers[old], s.threadIDs[name] = int32(len(s.threads)), int32(len(s.threads))
		s.threads = append(s.threads, thread{moved(t.First), moved(t.Last), moved(t.Subject)})
	}
	spots, minutes := s.spots, s.minutes
	s.spots, s.minutes = nil, nil
	for old, at := range spots {
		if numbers[old] < 0 {
			continue
		}
		if at.Previous, at.Next = moved(at.Previous), moved(at.Next); at.Thread != none {
			at.Thread = threadNumbers[at.Thread]
		}
		s.spots, s.minutes = append(s.spots, at), append(s.minutes, minutes[old])
	}
}
