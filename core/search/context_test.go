package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func indexOf(records ...Record) *Index[int, int] {
	ix := new(Index[int, int])
	for i, r := range records {
		ix.Put(i, i, r)
	}
	return ix
}

func daysAgo(days int) time.Time { return aTuesday.AddDate(0, 0, -days) }

func TestTheSettingDecidesBetweenEqualWords(t *testing.T) {
	ix := indexOf(
		Record{Body: "The API design is REST", Author: "wren", At: daysAgo(300)},
		Record{Body: "The API design is gRPC", Author: "claude-code", At: daysAgo(6)},
		Record{Body: "The API design is SOAP", Author: "Ana Silva", At: daysAgo(60)},
		Record{Body: "The API design is open", Author: "import", Nameless: true, At: daysAgo(100), Standing: 1},
	)
	for query, want := range map[string]string{
		"API design":                             "3 {[API design] []  }",
		"what did we say on API design in March": "0 {[API design] []  in March}",
		"API design last week":                   "1 {[API design] []  last week}",
		"wren's API design":                      "0 {[API design] [] wren }",
		"what did ana say about API desing":      "2 {[API desing~] [] ana }",
		"API design by Claude-Code":              "1 {[API design] [] Claude-Code }",
		"what happened last week":                "1 {[] []  last week}",
		"wren":                                   "0 {[] [] wren }",
	} {
		if hit := hitsOf(ix, parse(query), 4, nil)[0]; fmt.Sprint(hit.Key, " ", hit.Why) != want {
			t.Errorf("%q found %d %v first; want %s", query, hit.Key, hit.Why, want)
		}
	}
	hits, _ := ix.Search(parse("API"), Options[int, int]{Limit: 4, Since: daysAgo(100), Until: daysAgo(6)})
	byAuthor, _ := ix.Search(parse("API"), Options[int, int]{Limit: 4, Author: "WREN"})
	if got := fmt.Sprint(keysOf(hits), keysOf(byAuthor)); got != "[3 2] [0]" {
		t.Errorf("the filters kept %s", got)
	}
}

func TestNeighboursLendTheirWords(t *testing.T) {
	records := []Record{
		{Body: "Which queue do we use?", Thread: "chat"},
		{Body: "Lunch at noon", Thread: "other"},
		{Body: "NATS, since spring", Thread: "chat"},
		{Title: "Speed up checkout", Thread: "task", Role: Subject},
	}
	for i := range 12 {
		records = append(records, Record{Body: fmt.Sprint("Step ", i), Thread: "task", Role: Attachment})
	}
	ix := indexOf(append(records, Record{Body: "The cause is an index", Thread: "task", Role: Attachment}, Record{Body: "The cause is rain"})...)
	if hits := hitsOf(ix, parse("which queue"), 5, nil); fmt.Sprint(keysOf(hits), hits[1].Nearby) != "[0 2] [queue]" {
		t.Errorf("the question found %v", hits)
	}
	if got := keysOf(hitsOf(ix, parse("cause checkout"), 3, nil)); got[0] != 16 && got[1] != 16 || slices.Index(got, 17) == 0 {
		t.Errorf("the comment far from its task is not near the top of %v", got)
	}
}

func TestThreadsStayInOrderThroughEditsAndCompaction(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var ix Index[int, int]
	threadOf := map[int]string{}
	for range 3000 {
		key := rng.IntN(60)
		if threadOf[key] = fmt.Sprint(rng.IntN(4)); rng.IntN(4) == 0 {
			ix.Remove(key)
			delete(threadOf, key)
		} else {
			ix.Put(key, key, Record{Body: "text", Thread: threadOf[key]})
		}
		linked := 0
		for name, id := range ix.threadIDs {
			for at, last := ix.threads[id].First, none; at != none; at, last = ix.spots[at].Next, at {
				if key := ix.records[at].Key; threadOf[key] != name || ix.spots[at].Previous != last || last != none && ix.records[last].Key >= key {
					t.Fatalf("record %d is out of place in thread %s", key, name)
				}
				linked++
			}
		}
		if linked != len(threadOf) {
			t.Fatalf("%d of %d records are linked", linked, len(threadOf))
		}
	}
}

func TestPeriods(t *testing.T) {
	for query, want := range map[string]string{
		"today": "2027-01-05 2027-01-06", "Yesterday?": "2027-01-04 2027-01-05", "this week": "2027-01-04 2027-01-11",
		"last week": "2026-12-28 2027-01-04", "last month": "2026-12-01 2027-01-01", "last quarter": "2026-10-01 2027-01-01",
		"in the last 3 days": "2027-01-02 2027-01-06", "the past week": "2026-12-29 2027-01-06", "two weeks ago": "2026-12-21 2026-12-28",
		"last Tuesday": "2026-12-29 2026-12-30", "last Monday": "2027-01-04 2027-01-05", "in March": "2026-03-01 2026-04-01",
		"since November": "2026-11-01 2027-01-06", "on 8th of May, 2023": "2023-05-08 2023-05-09", "Oct 13, 2023": "2023-10-13 2023-10-14",
		"May 2023": "2023-05-01 2023-06-01", "2026-03-04": "2026-03-04 2026-03-05", "during 2022": "2022-01-01 2023-01-01",
		"we may march on": "", "port 2024": "", "deploy on Monday": "", `"last week"`: "",
	} {
		got := ""
		if p := parse(query).period; p != nil {
			got = p.from.Format(time.DateOnly) + " " + p.to.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%q means %q; want %q", query, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	q := parse(`“blue-green deploy” "周五" steps`)
	for text, want := range map[string]bool{"A Blue/Green deploy 在周五": true, "green blue deploy 周五": false, "blue green deploy 五周": false} {
		if q.PhrasesIn(text) != want {
			t.Errorf("in %q the phrases were found: %v", text, !want)
		}
	}
	if got := found(`"to be or not"`, "To be, or not", "Not to go"); len(got) != 1 {
		t.Errorf("a phrase of stop words found %q", got)
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Likeness
	}{
		{"We deploy on Monday", "We deploy on Thursday", Conflicts},
		{"Café opens at 9", "The café opens at 8 now", Conflicts},
		{"Force pushes are allowed on main", "Force pushes aren't allowed on main", Conflicts},
		{"Billing runs on Stripe webhooks", "Billing now runs on Paddle webhooks", Conflicts},
		{"Invoices go out on Fridays", "The invoices go out each Friday.", NearCopy},
		{"Invoices go out on Fridays", "Invoices are overdue", Unrelated},
		{"The API uses cursor paging", "The API team is hiring a designer", Unrelated},
	} {
		if got := Compare(c.a, c.b); got != c.want || Compare(c.b, c.a) != got {
			t.Errorf("%q and %q are %q; want %q", c.a, c.b, got, c.want)
		}
	}
}
