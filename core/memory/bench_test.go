package memory_test

import (
	"testing"

	"orghub/core/graph"
	"orghub/core/memory"
	"orghub/core/search/searchtest"
	"orghub/core/store"
)

func BenchmarkSearch(b *testing.B) {
	const records, chunk = 100_000, 500
	c, corpus := newOwner(b), searchtest.NewCorpus(1)
	for first := 0; first < records; first += chunk {
		err := c.store.Update(b.Context(), store.ByHub, func(tx *store.Tx) error {
			for i := first; i < first+chunk; i++ {
				e := &graph.Entity{Type: []graph.Type{graph.Note, graph.Task}[i%2], WorkspaceID: c.caller.WorkspaceID}
				e.Title, e.Body = corpus.Record(i)
				if err := tx.Create(e); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	queries := make([]string, 2000)
	for i := range queries {
		queries[i] = corpus.Query(i, records, 0)
	}

	b.Run("first after a start", func(b *testing.B) {
		for b.Loop() {
			c.restarted().must(memory.Search, query(queries[0]))
		}
	})
	c.must(memory.Search, query(queries[0]))
	b.Run("top 20 with snippets", func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			c.must(memory.Search, memory.SearchInput{Query: queries[i%len(queries)], Limit: 20})
		}
	})
}
