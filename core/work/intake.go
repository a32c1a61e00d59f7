package work

import (
	"cmp"
	"errors"
	"iter"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// TakeIn stores an import's new entities as they stand, and rolls each parent up
// once. An entity has its id by the time the next is asked for. The import
// answers for their places: each names, by id, only what was stored before it,
// so there can be no cycle.
func (s *Service) TakeIn(c *op.Call, tx *store.Tx, entities iter.Seq[*graph.Entity]) error {
	if tx.Origin() != graph.Imported {
		return errors.New("only an import may store entities as they stand")
	}
	var parents []string
	gained := map[string]graph.Progress{}
	for e := range entities {
		e.WorkspaceID = c.Workspace
		if err := s.takeIn(c, tx, e); err != nil {
			return err
		}
		if !e.Type.IsWork() {
			continue
		}
		sum, seen := gained[e.ParentID]
		if !seen {
			parents = append(parents, e.ParentID)
		}
		gained[e.ParentID] = plus(sum, share(e))
	}
	for _, id := range parents {
		if err := s.shift(tx, id, graph.Progress{}, gained[id]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) takeIn(c *op.Call, tx *store.Tx, e *graph.Entity) error {
	switch {
	case e.Type.IsWork():
		if err := waitForDependencies(tx.View, e); err != nil {
			return err
		}
		e.Status = cmp.Or(e.Status, graph.Todo)
		derive(tx.Now(), nil, e)
	case e.Type == graph.Receipt:
		return addReceipt(tx, e, nil)
	case e.Type == graph.Decision:
		return s.decisions.Add(c, tx, e)
	case e.Type == graph.Blocker && !e.Archived:
		return s.Add(c, tx, e)
	}
	return tx.Create(e)
}

func plus(a, b graph.Progress) graph.Progress {
	return graph.Progress{
		Total: a.Total + b.Total, Done: a.Done + b.Done, Cancelled: a.Cancelled + b.Cancelled,
		Active: a.Active + b.Active, Stuck: a.Stuck + b.Stuck, OpenGroups: a.OpenGroups + b.OpenGroups,
	}
}
