package store

import (
	"iter"
	"strings"

	"orghub/core/graph"
)

// A Slot is a task's position in a column. Slots sort as the column does, and
// the empty one comes before all.
type Slot string

// SlotOf returns a task's slot.
func SlotOf(task *graph.Entity) Slot {
	return Slot(graph.PlaceKey(task.Place()) + bigEndian(task.Ordinal))
}

// SlotAt returns what comes just before every slot with that place.
func SlotAt(place float64) Slot { return Slot(graph.PlaceKey(place)) }

// InSlot returns the task that has a slot.
func (v *View) InSlot(workspace string, s Slot) (*graph.Entity, error) {
	return v.At(workspace, graph.Task, ^ordinalOf([]byte(s)))
}

// Column yields in order the slots, past after, of the live tasks in a status
// that are directly under any of the parents. The parent "" stands for the whole workspace.
func (v *View) Column(workspace string, parents []string, status graph.Status, after Slot) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		c := v.cursor(boardPrefix(workspace))
		defer c.close()
		heads := map[string]Slot{} // the next slot under each prefix that has one
		note := func(prefix string) {
			if delete(heads, prefix); c.valid() {
				if slot, ok := strings.CutPrefix(string(c.key()), prefix); ok {
					heads[prefix] = Slot(slot)
				}
			}
		}
		at := "" // the prefix whose head the cursor is on
		seek := func(prefix string, past Slot) {
			c.seek(prefix + string(past) + "\x00")
			at = prefix
			note(prefix)
		}
		for _, parent := range parents {
			seek(columnPrefix(workspace, parent, status), after)
		}
		for len(heads) > 0 {
			first := earliest(heads)
			if !yield(heads[first]) {
				return
			}
			if first != at {
				seek(first, heads[first])
				continue
			}
			c.next()
			note(first)
		}
	}
}

func earliest(heads map[string]Slot) (first string) {
	for prefix, slot := range heads {
		if first == "" || slot < heads[first] {
			first = prefix
		}
	}
	return first
}

// LastPlace is past the place of every task that has not been moved, and short of that of any to come.
func (tx *Tx) LastPlace() float64 { return float64(*tx.seq+1) * graph.PlaceStep }
