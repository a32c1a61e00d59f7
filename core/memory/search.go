package memory

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/search"
	"orghub/core/store"
)

// Search finds entities by their words.
var Search = op.Op[SearchInput, SearchOutput]{
	Name:    "memory.search",
	Summary: "Find notes, decisions and work by their words, best match first.",
	Needs:   []op.Scope{op.MemoryRead},
}

// SearchInput is a question and what to search among.
type SearchInput struct {
	op.InWorkspace
	Query  string       `json:"query" jsonschema:"A question or some words. A task number such as #42, or an id, finds that entity first."`
	Type   graph.Type   `json:"type,omitzero"`
	Types  []graph.Type `json:"types,omitempty" jsonschema:"Any of these types."`
	Status graph.Status `json:"status,omitzero" jsonschema:"Superseded entities are returned only if this asks for them."`
	Within string       `json:"within,omitzero" jsonschema:"Only what lies below this entity, at any depth."`
	Limit  int          `json:"limit,omitzero" max:"100" jsonschema:"How many to return; 10 unless given."`
}

// SearchOutput lists the matches, best first.
type SearchOutput struct {
	Results []Result `json:"results"`
}

// A Result is one match.
type Result struct {
	ID         string       `json:"id"`
	Type       graph.Type   `json:"type"`
	Title      string       `json:"title"`
	Snippet    string       `json:"snippet"`
	Highlights [][]int      `json:"highlights" jsonschema:"The start and end of each match in the snippet, in code points."`
	Score      float64      `json:"score" jsonschema:"Comparable only within one search."`
	Status     graph.Status `json:"status"`
	Number     int64        `json:"number,omitzero"`
	Author     string       `json:"author"`
	Source     string       `json:"source,omitzero"`
	At         time.Time    `json:"at" jsonschema:"When it happened, or else when it was saved."`
}

const defaultLimit = 10

func (s *Service) search(c *op.Call, in SearchInput) (SearchOutput, error) {
	types, err := wantedTypes(c, in)
	if err != nil {
		return SearchOutput{}, err
	}
	if err := s.follower.catchUp(c.Ctx); err != nil {
		return SearchOutput{}, err
	}
	filter := &filter{types: types, status: in.Status, newest: s.store.Seq()}
	return s.store.Read(func(v *store.View) (SearchOutput, error) {
		if filter.view = v; in.Within != "" {
			ancestor, err := c.Find(v, "within", in.Within)
			if err != nil {
				return SearchOutput{}, err
			}
			if err := filter.keepWithin(ancestor); err != nil {
				return SearchOutput{}, err
			}
		}
		f := finder{
			view: v, workspace: c.Workspace, filter: filter,
			query: search.Parse(in.Query), limit: cmp.Or(in.Limit, defaultLimit), seen: map[uint64]bool{},
		}
		if err := f.addNamed(in.Query); err != nil {
			return SearchOutput{}, err
		}
		err := f.addRanked(s.follower.indexOf(c.Workspace))
		return SearchOutput{f.results}, err
	})
}

// wantedTypes returns the types asked for, or else all that the caller may read.
func wantedTypes(c *op.Call, in SearchInput) (typeSet, error) {
	types, field := in.Types, "types"
	if in.Type != "" {
		types, field = append(slices.Clip(types), in.Type), "type"
	}
	for _, t := range types {
		if !slices.Contains(searchable, t) {
			return 0, fault.Invalid(field, "cannot be %q, which is not searched; entity.list lists those", t)
		}
		if err := c.Need(op.ReadScope(t)); err != nil {
			return 0, err
		}
	}
	if len(types) == 0 {
		types = c.Caller.Readable()
	}
	var set typeSet
	for _, t := range types {
		if slices.Contains(searchable, t) {
			set |= 1 << slices.Index(graph.Types, t)
		}
	}
	return set, nil
}

// A finder gathers the results of one search.
type finder struct {
	view      *store.View
	workspace string
	filter    *filter
	query     search.Query
	limit     int

	seen    map[uint64]bool // by ordinal
	results []Result
}

// reference matches a task number or the start of an id.
var reference = regexp.MustCompile(`(?i)\B#\d+\b|\b[0-9a-f]{8}[0-9a-f-]*`)

// addNamed adds the entities that the query names outright.
func (f *finder) addNamed(query string) error {
	for _, ref := range reference.FindAllString(query, f.limit) {
		e, err := f.view.Find(f.workspace, ref)
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.InvalidInput) {
			continue // it names nothing, or several things, and is searched as a word
		}
		if err == nil {
			err = f.add(e, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addRanked fills the rest of the results from the index. Several matches can
// lead to one successor, so it may have to ask for more than it needs.
func (f *finder) addRanked(ix *index) error {
	named := len(f.results)
	for want := f.limit; len(f.results) < f.limit; want *= 4 {
		hits := ix.Search(f.query, want, f.filter.mayMatch)
		for _, hit := range hits {
			if f.seen[hit.Key] || len(f.results) == f.limit {
				continue
			}
			e, err := f.view.At(f.workspace, hit.Attributes.entityType(), hit.Key)
			if err == nil {
				err = f.add(e, hit.Score)
			}
			if err != nil {
				return err
			}
		}
		if len(hits) < want {
			break
		}
	}
	// What was named scores above the rest, so that sorting by score keeps the order.
	var best float64
	if len(f.results) > named {
		best = f.results[named].Score
	}
	for i := range named {
		f.results[i].Score = math.Ceil(best) + float64(named-i)
	}
	return f.filter.err
}

// add appends an entity, or what now stands in its place, unless it is there
// already or filtered out.
func (f *finder) add(e *graph.Entity, score float64) (err error) {
	for !f.seen[e.Ordinal] && !e.Archived {
		f.seen[e.Ordinal] = true
		if e.SupersededBy == "" || f.filter.status == graph.Superseded {
			return f.addIfWanted(e, score)
		}
		if e, err = f.view.Get(e.SupersededBy); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) addIfWanted(e *graph.Entity, score float64) error {
	facts, err := factsOf(e)
	if err != nil || !f.filter.matches(facts) {
		return err
	}
	snippet := f.query.Snippet(cmp.Or(passage(e), e.Title))
	highlights := make([][]int, len(snippet.Highlights))
	for i := range highlights {
		highlights[i] = snippet.Highlights[i][:]
	}
	f.results = append(f.results, Result{
		ID: e.ID, Type: e.Type, Title: e.Title, Snippet: snippet.Text, Highlights: highlights,
		Score: math.Round(score*1000) / 1000, Status: e.Status, Number: e.Number,
		Author: e.Author, Source: e.Source, At: e.When(),
	})
	return nil
}
