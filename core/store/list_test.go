package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"orghub/core/graph"
)

func pick[T any](rng *rand.Rand, values ...T) T { return values[rng.IntN(len(values))] }

// Random commands, some of which fail, run against the store and a plain slice.
// Random queries must agree with the slice, inside a command and after it.
func TestListAgreesWithAModel(t *testing.T) {
	s := open(t, t.TempDir())
	rng := rand.New(rand.NewPCG(1, 2))
	var model []*graph.Entity
	for range 150 {
		draft := slices.Clone(model)
		fails := rng.IntN(4) == 0
		err := s.Update(t.Context(), byOwner, func(tx *Tx) error {
			for range 1 + rng.IntN(6) {
				draft = mutate(t, rng, tx, draft)
			}
			checkQuery(t, rng, tx.View, draft)
			if fails {
				return fmt.Errorf("dropped")
			}
			return nil
		})
		if (err != nil) != fails {
			t.Fatalf("the command gave %v", err)
		}
		if !fails {
			model = draft
		}
		must(t, s.View(func(v *View) error {
			checkQuery(t, rng, v, model)
			return nil
		}))
	}
}

func mutate(t *testing.T, rng *rand.Rand, tx *Tx, model []*graph.Entity) []*graph.Entity {
	e, save := &graph.Entity{Type: pick(rng, graph.Task, graph.Milestone, graph.Note), WorkspaceID: pick(rng, "a", "b"), Title: "x"}, tx.Create
	if i := rng.IntN(2*len(model) + 1); i < len(model) {
		e, save = model[i].Clone(), tx.Save
		model[i] = e
	} else {
		model = append(model, e)
	}
	e.Status, e.ParentID, e.Archived = pick(rng, e.Type.Statuses()...), pick(rng, "", "p", "q"), rng.IntN(5) == 0
	if err := save(e); err != nil {
		t.Error(err)
	}
	return model
}

func checkQuery(t *testing.T, rng *rand.Rand, v *View, model []*graph.Entity) {
	q := Query{
		Workspace: pick(rng, "a", "b"), Parent: pick(rng, "", "", "p"), Archived: rng.IntN(6) == 0, Limit: 1 + rng.IntN(9),
		Types:    pick(rng, nil, []graph.Type{graph.Task}, []graph.Type{graph.Task, graph.Note}),
		Statuses: pick(rng, nil, nil, []graph.Status{graph.Done}, []graph.Status{graph.Todo, graph.Active}),
	}
	q.TopLevel = q.Parent == "" && rng.IntN(5) == 0
	var want, got []string
	for _, e := range slices.Backward(model) {
		if e.WorkspaceID == q.Workspace && e.Archived == q.Archived &&
			(q.Types == nil || slices.Contains(q.Types, e.Type)) && (q.Statuses == nil || q.Archived || slices.Contains(q.Statuses, e.Status)) &&
			(q.Parent == "" || e.ParentID == q.Parent) && (!q.TopLevel || e.ParentID == "" && e.Type.IsWork()) {
			want = append(want, fmt.Sprint(e.ID, e.Revision))
		}
	}
	for e, err := range v.All(q) {
		if err != nil {
			t.Error(err)
			return
		}
		got = append(got, fmt.Sprint(e.ID, e.Revision))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%+v gave %d entities; want %d", q, len(got), len(want))
	}
}

func TestLongBodiesEndAPageEarlyAndLoseNothing(t *testing.T) {
	s := open(t, t.TempDir())
	for range 12 {
		e := note("long")
		e.Body = strings.Repeat("x", graph.MaxBody)
		create(t, s, e)
	}
	for _, types := range [][]graph.Type{nil, {graph.Note}} {
		must(t, s.View(func(v *View) error {
			q := Query{Workspace: ws, Types: types, Limit: 50}
			page, err := v.List(q)
			must(t, err)
			all, err := v.Newest(q)
			if len(page.Items) != 4 || page.Next == 0 || len(all) != 12 {
				t.Errorf("types %v: a page of %d, and %d in all; want 4 and 12", types, len(page.Items), len(all))
			}
			return err
		}))
	}
}
