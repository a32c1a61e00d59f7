package activity

import (
	"sort"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Away tells the owner what they missed.
var Away = op.Op[AwayInput, *News]{
	Name:      "change.away",
	Summary:   "Sum up what was finished, shipped, failed, decided, noted and spent between two times. Imports are left out.",
	OwnerOnly: "see what happened while they were away",
}

// AwayInput is the time that the owner was away.
type AwayInput struct {
	op.InWorkspace
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
}

// News is what happened in an absence.
type News struct {
	Finished Pile `json:"finished" jsonschema:"Tasks."`
	Shipped  Pile `json:"shipped" jsonschema:"Versions."`
	Failed   Pile `json:"failed" jsonschema:"Runs."`
	Decided  Pile `json:"decided"`
	Noted    Pile `json:"noted"`
	Spend    Cost `json:"spend"`

	PartialSpend bool `json:"partial_spend" jsonschema:"There were too many runs, and only the newest were counted."`
}

// A Pile counts entities and keeps the newest.
type Pile struct {
	Count   int             `json:"count"`
	Items   []*graph.Entity `json:"items"`
	Partial bool            `json:"partial" jsonschema:"Too much happened to read it all, so the count may be too low."`
}

const maxPileItems = 50

func (p *Pile) add(e *graph.Entity) {
	if p.Count++; len(p.Items) < maxPileItems {
		p.Items = append(p.Items, e.Brief())
	}
}

func (in AwayInput) holds(t time.Time) bool { return t.After(in.Since) && !t.After(in.Until) }

func away(c *op.Call, v *store.View, in AwayInput) (*News, error) {
	news := &News{}
	if err := news.addChanges(v, c.Workspace, in); err != nil {
		return nil, err
	}
	// Runs and versions come from their own indexes, so that a flood of edits cannot hide them.
	if err := news.addRuns(v, c.Workspace, in); err != nil {
		return nil, err
	}
	milestones, err := v.Newest(store.Query{Workspace: c.Workspace, Types: []graph.Type{graph.Milestone}, Limit: 500})
	for _, m := range milestones {
		if m.Version != nil && in.holds(m.Version.ShippedAt) {
			news.Shipped.add(m)
		}
	}
	return news, err
}

func (n *News) addChanges(v *store.View, workspace string, in AwayInput) error {
	end, err := firstChangeAfter(v, workspace, in.Until)
	if err != nil {
		return err
	}
	settled := map[string]bool{} // only an entity's latest status counts
	read := 0
	for change, err := range v.ChangesBefore(workspace, end) {
		if err != nil || !change.At.After(in.Since) {
			return err
		}
		if read++; read > maxDigestChanges {
			n.Finished.Partial, n.Decided.Partial, n.Noted.Partial = true, true, true
			break
		}
		if settled[change.EntityID] || change.Action == graph.Updated && change.Old["status"] == nil {
			continue
		}
		settled[change.EntityID] = true
		if pile := n.pileFor(change); pile != nil {
			if err := pile.addChanged(v, change); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Pile) addChanged(v *store.View, change *graph.Change) error {
	if len(p.Items) == maxPileItems {
		p.Count++
		return nil
	}
	e, err := v.Changed(change)
	if err == nil {
		p.add(e)
	}
	return err
}

func (n *News) pileFor(change *graph.Change) *Pile {
	switch {
	case change.Origin == graph.Imported || change.Action != graph.Created && change.Action != graph.Updated:
		return nil
	case change.Type == graph.Task && change.Status == graph.Done:
		return &n.Finished
	case isDecided(change):
		return &n.Decided
	case change.Type == graph.Note && change.Action == graph.Created:
		return &n.Noted
	}
	return nil
}

// firstChangeAfter bisects the log for a number that parts a workspace's changes up to t from later ones.
func firstChangeAfter(v *store.View, workspace string, t time.Time) (uint64, error) {
	newest, err := store.Take(v.ChangesBefore(workspace, 0), 1)
	if len(newest) == 0 {
		return 0, err
	}
	index := sort.Search(int(newest[0].Seq), func(i int) bool {
		change, readErr := v.Change(uint64(i) + 1)
		if readErr != nil {
			err = readErr
			return true
		}
		return change.At.After(t)
	})
	return uint64(index) + 1, err
}

func (n *News) addRuns(v *store.View, workspace string, in AwayInput) error {
	read := 0
	for run, err := range v.All(store.Query{Workspace: workspace, Types: []graph.Type{graph.Run}, Statuses: graph.StartedRuns}) {
		if err != nil {
			return err
		}
		if read++; read > maxLookedAt {
			n.PartialSpend = run.Run.EndedAt.After(in.Since)
			n.Failed.Partial = n.PartialSpend
			break
		}
		if !in.holds(run.Run.EndedAt) {
			continue
		}
		if !run.Run.StartedAt.IsZero() {
			n.Spend.add(run.Run.Usage)
		}
		if run.Status == graph.RunFailed {
			n.Failed.add(run)
		}
	}
	return nil
}
