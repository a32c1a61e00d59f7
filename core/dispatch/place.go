package dispatch

import (
	"cmp"
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
	"orghub/core/work"
)

// A place is what a task takes from the levels above it.
type place struct {
	above      []*graph.Entity // nearest first, ending with the workspace
	workstream *graph.Entity
	initiative *graph.Entity
	elsewhere  *graph.Entity // the level that another machine runs
	held       string        // why nothing under these levels may start
}

// places remembers each parent's place, for one view.
type places struct {
	view  *store.View
	known map[string]*place
}

func newPlaces(v *store.View) places { return places{v, map[string]*place{}} }

func (ps places) of(workspace, parentID string) (p *place, err error) {
	key := cmp.Or(parentID, workspace)
	if p = ps.known[key]; p != nil {
		return p, nil
	}
	parent, err := ps.view.Get(key)
	if err != nil {
		return nil, err
	}
	p = &place{}
	if parentID != "" {
		outer, err := ps.of(workspace, parent.ParentID)
		if err != nil {
			return nil, err
		}
		*p = *outer
		if p.held == "" && parent.Status != graph.Done {
			if p.held, err = conflictOf(work.CheckLevel(ps.view, parent)); err != nil {
				return nil, err
			}
		}
	}
	p.above = slices.Concat([]*graph.Entity{parent}, p.above)
	if parent.Machine != "" {
		p.elsewhere = parent
	}
	switch parent.Type {
	case graph.Workstream:
		p.workstream = parent
	case graph.Initiative:
		p.initiative = parent
	}
	ps.known[key] = p
	return p, nil
}

// conflictOf turns a refusal into the reason that work waits.
func conflictOf(err error) (string, error) {
	if fault.Is(err, fault.Conflict) {
		return err.Error(), nil
	}
	return "", err
}

// inherited returns own, or else the nearest value above.
func inherited[T comparable](p *place, own T, field func(*graph.Entity) T) T {
	for _, level := range p.above {
		own = cmp.Or(own, field(level))
	}
	return own
}

func (p *place) level(own graph.Level) graph.Level {
	return cmp.Or(inherited(p, own, func(e *graph.Entity) graph.Level { return e.Level }), graph.Manual)
}

func (p *place) domain(run, task *graph.Entity) string {
	return inherited(p, cmp.Or(run.Domain, task.Domain), func(e *graph.Entity) string { return e.Domain })
}

func (p *place) repository(task *graph.Entity) string {
	if task.Flow != nil && task.Flow.Base == "" {
		return "" // until triage has chosen one
	}
	return inherited(p, task.RepositoryID, func(e *graph.Entity) string { return e.RepositoryID })
}

// lane is the group whose tasks supervised autopilot takes one at a time.
func (p *place) lane() *graph.Entity {
	return cmp.Or(p.workstream, p.initiative, p.above[len(p.above)-1])
}

func idOf(e *graph.Entity) string {
	if e == nil {
		return ""
	}
	return e.ID
}
