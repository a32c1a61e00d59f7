package transfer

import (
	"fmt"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/store"
)

// links are the parents and dependencies of a file's work.
type links struct {
	nodes []*node
	byID  map[string]*node
}

type node struct {
	id, parent string
	dependsOn  []string
	children   []*node
	visit      visitState
}

type visitState int

const (
	unvisited visitState = iota
	onPath
	visited
)

func (l *links) note(r record) {
	if !r.Type.IsWork() || r.deleted {
		return
	}
	if l.byID == nil {
		l.byID = map[string]*node{}
	}
	if l.byID[r.id] == nil {
		l.byID[r.id] = new(node)
		l.nodes = append(l.nodes, l.byID[r.id])
	}
	*l.byID[r.id] = node{id: r.id, parent: r.parent, dependsOn: slices.Compact(slices.Sorted(slices.Values(r.dependsOn)))}
}

// order cuts the links that close a cycle, and returns the work with what it
// waits for first, which keeps the hub's own check of each link short.
func (l *links) order(report *Report) (ordered []*node) {
	for _, n := range l.nodes {
		if parent := l.byID[n.parent]; parent != nil {
			parent.children = append(parent.children, n)
		}
	}
	var path []string
	var walk func(*node)
	closesCycle := func(next *node) bool {
		if next.visit == unvisited {
			walk(next)
		}
		if next.visit == visited {
			return false
		}
		cycle := strings.Join(path[slices.Index(path, next.id):], " waits for ") + " waits for " + next.id
		report.warn(path[len(path)-1], "a cycle, whose last link is left out: "+graph.Clip(cycle, 500))
		return true
	}
	walk = func(n *node) {
		n.visit, path = onPath, append(path, n.id)
		for _, child := range n.children {
			if closesCycle(child) {
				child.parent = ""
			}
		}
		n.dependsOn = slices.DeleteFunc(n.dependsOn, func(id string) bool {
			// Work waits for what it holds without being told to.
			return l.byID[id] != nil && (l.holds(n, l.byID[id]) || closesCycle(l.byID[id]))
		})
		n.visit, path, ordered = visited, path[:len(path)-1], append(ordered, n)
	}
	// Starting from the top makes a cycle cost a dependency rather than a parent, where it can.
	for _, top := range []bool{true, false} {
		for _, n := range l.nodes {
			if n.visit == unvisited && (!top || l.byID[n.parent] == nil) {
				walk(n)
			}
		}
	}
	return ordered
}

func (l *links) holds(ancestor, n *node) bool {
	for range graph.MaxDepth {
		if n = l.byID[n.parent]; n == nil || n == ancestor {
			break
		}
	}
	return n == ancestor
}

// linkPasses is how many steps link takes for each piece of work.
const linkPasses = 2

// link gives the work its parents, and then its dependencies.
func (im *recordImport) link() error {
	ordered := im.links.order(im.report)
	chunk := chunker{im: im}
	for _, stepFor := range []func(*node) step{im.parentStep, im.dependenciesStep} {
		for _, n := range ordered {
			if err := chunk.add(stepFor(n)); err != nil {
				return err
			}
		}
	}
	return chunk.flush()
}

func (im *recordImport) parentStep(n *node) step {
	return step{where: "the parent of " + n.id, plan: func(v *store.View) (outcome, error) {
		ids, warnings, err := im.hubIDs(v, n.parent)
		if err != nil {
			return outcome{}, err
		}
		return im.planLink(v, n, parentField, warnings, func(*graph.Entity) *graph.Entity { return &graph.Entity{ParentID: ids[n.parent]} })
	}}
}

func (im *recordImport) dependenciesStep(n *node) step {
	// adding keeps the file's dependencies that the work has, and adds those named.
	adding := func(where string, added ...string) step {
		return step{where: where, plan: func(v *store.View) (outcome, error) {
			ids, warnings, err := im.hubIDs(v, n.dependsOn...)
			if err != nil {
				return outcome{}, err
			}
			if len(added) > 0 && added[0] != n.dependsOn[0] {
				warnings = nil // they came with the first part
			}
			return im.planLink(v, n, dependsOnField, warnings, func(stored *graph.Entity) *graph.Entity {
				theirs := new(graph.Entity)
				for _, id := range n.dependsOn {
					if ids[id] != "" && (slices.Contains(added, id) || slices.Contains(stored.DependsOn, ids[id])) {
						theirs.DependsOn = append(theirs.DependsOn, ids[id])
					}
				}
				return theirs
			})
		}}
	}
	all := adding("the dependencies of "+n.id, n.dependsOn...)
	all.parts = func() (parts []step) {
		for _, id := range n.dependsOn {
			parts = append(parts, adding(fmt.Sprintf("the dependency of %s on %s", n.id, id), id))
		}
		return parts
	}
	return all
}

// hubIDs maps the source's ids to ours, and warns of those that name nothing.
func (im *recordImport) hubIDs(v *store.View, ids ...string) (found map[string]string, warnings []string, err error) {
	found = map[string]string{}
	for _, id := range ids {
		if id == "" {
			continue
		}
		switch e, err := im.find(v, id); {
		case err != nil:
			return nil, nil, err
		case e != nil:
			found[id] = e.ID
		case im.report.DryRun && im.links.byID[id] != nil:
			found[id] = id // it would have been created by now
		default:
			warnings = append(warnings, id+" is neither in the file nor in the hub, so that link is left out")
		}
	}
	return found, warnings, nil
}

func (im *recordImport) planLink(v *store.View, n *node, f field, warnings []string, theirs func(stored *graph.Entity) *graph.Entity) (outcome, error) {
	stored, err := im.find(v, n.id)
	if stored == nil || stored.Archived {
		return outcome{warnings: warnings}, err
	}
	base, marked := baseOf(stored)
	if !marked {
		return outcome{}, nil
	}
	e := stored.Clone()
	changed, conflicts := base.merge(e, theirs(stored), []field{f})
	result := outcome{warnings: append(warnings, conflictWarning(stored, conflicts)...)}
	if changed {
		result.write = func(tx *store.Tx) error { return im.save(tx, stored, e, base) }
	}
	return result, nil
}
