package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// A figure is one row of the table.
type figure int

const (
	searchMedian figure = iota
	searchTail
	rareMedian
	listMedian
	getMedian
	writeRate
	writeMedian
	writeTail
	firstAnswer
	firstSearch
	memoryFull
	memoryEmpty
)

// floorMargin is how near the floor counts as met, where the floor forbids a target.
const floorMargin = 1.2

// A goal is to be some times better than the best peer, or else within a fixed bound.
type goal struct {
	name  string
	times float64
	// bound is the fixed one, or the best peer's figure for a run that has no peers.
	bound float64
}

var goals = [...]goal{
	searchMedian: {"Search p50, ms", 20, 14},
	searchTail:   {"Search p99, ms", 100, 426},
	rareMedian:   {"Search without common words p50, ms", 3, 1.2},
	listMedian:   {"Newest 50 p50, ms", 2, 1},
	getMedian:    {"Get by id p50, ms", 2, 0.24},
	writeRate:    {"Writes a second, 16 clients", 3, 2780},
	writeMedian:  {"One client's write p50, ms", 1, 0.51},
	writeTail:    {"One client's write p99, ms", 2, 5.5},
	firstAnswer:  {"Start to first answer, ms", 2, 188},
	firstSearch:  {"Start to first search, ms", 0, 500},
	memoryFull:   {"Resident when idle, MiB", 0, 90},
	memoryEmpty:  {"Resident when empty, MiB", 0, 40},
}

// A result is one column. It lacks the figures that were not measured.
type result struct {
	name    string
	figures map[figure]float64
	notes   []string
}

type table struct {
	hub, floor result
	peers      []result
}

// cost puts a figure on a scale where less is better. It is its own inverse.
func (f figure) cost(value float64) float64 {
	if f == writeRate {
		return 1 / value
	}
	return value
}

func (t table) judge(f figure) (target float64, verdict string) {
	g := goals[f]
	limit := f.cost(g.bound)
	if g.times > 0 {
		var theirs []float64
		for _, peer := range t.peers {
			if value, measured := peer.figures[f]; measured {
				theirs = append(theirs, f.cost(value))
			}
		}
		if len(theirs) > 0 {
			limit = slices.Min(theirs)
		}
		limit /= g.times
	}
	ours := f.cost(t.hub.figures[f])
	floor, hasFloor := t.floor.figures[f]
	switch {
	case ours <= limit:
		verdict = "met"
	case !hasFloor || f.cost(floor) <= limit:
		verdict = "MISSED"
	case ours <= f.cost(floor)*floorMargin:
		verdict = "the floor forbids it; within 20% of the floor"
	default:
		verdict = "MISSED; the floor forbids it too"
	}
	return f.cost(limit), verdict
}

func (t table) print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	columns := append([]result{t.hub, t.floor}, t.peers...)
	var notes []string
	for _, column := range columns {
		fmt.Fprintf(out, "\t%s", column.name)
		notes = append(notes, column.notes...)
	}
	fmt.Fprintln(out, "\ttarget\t")
	for i, g := range goals {
		fmt.Fprint(out, g.name)
		for _, column := range columns {
			fmt.Fprintf(out, "\t%s", format(column.figures[figure(i)]))
		}
		target, verdict := t.judge(figure(i))
		fmt.Fprintf(out, "\t%s\t%s\n", format(target), verdict)
	}
	if len(t.peers) == 0 {
		notes = append(notes, "With no -peer, the targets rest on peers' figures from another machine.")
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(notes, "\n"))
	return out.Flush()
}

func format(value float64) string {
	switch {
	case value == 0:
		return "-"
	case value < 10:
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("%.0f", value)
}
