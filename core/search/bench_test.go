package search

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"orghub/core/search/searchtest"
)

const benchRecords = 100_000

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkBuild(b *testing.B) {
	corpus := searchtest.NewCorpus(1)
	titles, bodies := make([]string, benchRecords), make([]string, benchRecords)
	for i := range benchRecords {
		titles[i], bodies[i] = corpus.Record(i)
	}
	before := liveHeap()
	var ix *Index[int, int]
	for b.Loop() {
		ix = new(Index[int, int])
		for i := range benchRecords {
			ix.Put(i, i, titles[i], bodies[i])
		}
	}
	b.ReportMetric((liveHeap()-before)/1e6, "index-MB")
	bytes := 0
	for _, p := range ix.postings {
		bytes += 2 * cap(p)
	}
	b.ReportMetric(float64(bytes)/1e6, "postings-MB")
	runtime.KeepAlive([]any{titles, bodies})
}

func BenchmarkSearch(b *testing.B) {
	corpus := searchtest.NewCorpus(1)
	var ix Index[int, int]
	for i := range benchRecords {
		title, body := corpus.Record(i)
		ix.Put(i, i, title, body)
	}
	for _, kind := range []struct {
		name string
		skip int
		keep func(int, int) bool
	}{
		{"any words", 0, nil},
		{"no common words", 100, nil},
		{"filter keeps 2%", 0, func(_, i int) bool { return i%50 == 0 }},
	} {
		queries := make([]string, 2000)
		for i := range queries {
			queries[i] = corpus.Query(i, benchRecords, kind.skip)
		}
		b.Run(kind.name, func(b *testing.B) {
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				start := time.Now()
				ix.Search(Parse(queries[i%len(queries)]), 20, kind.keep)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Microseconds()), "p50-µs")
			b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "p99-µs")
		})
	}
}

func BenchmarkSnippet(b *testing.B) {
	corpus := searchtest.NewCorpus(1)
	_, body := corpus.Record(0)
	q := Parse(corpus.Query(1, 1, 0) + " needle")
	for name, text := range map[string]string{"500 B": body, "1 MiB": strings.Repeat(body+" ", 2200) + "needle"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				q.Snippet(text)
			}
		})
	}
}
