package roadmap

import (
	"fmt"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/store"
)

// The kinds of comment that the hub leaves on a version.
const (
	KindSummary = "summary"
	KindUnmet   = "metric-not-met"
)

const (
	// toldUnmet marks the versions that have had their one comment.
	toldUnmet store.Table[bool] = "metric-not-met"
	// owed has the id of each version whose stage VISION.md has yet to be told, by project.
	owed store.Table[string] = "vision-owed"

	maxListed = 50
)

// Follow is the step after each change of work. An import or a sync says what has
// already happened, so it ships and starts nothing.
func Follow(tx *store.Tx, before, e *graph.Entity) error {
	switch {
	case tx.Origin() == graph.Imported:
		return nil
	case e.Type == graph.Task:
		return followOutcomes(tx, before, e)
	case e.Version == nil || e.Archived || tx.Origin() != graph.Local:
		return nil
	case before != nil && before.Version != nil && before.Version.Stage != e.Version.Stage:
		if err := owe(tx, e); err != nil {
			return err
		}
	}
	return shipIfDone(tx.AsHub(), e)
}

func owe(tx *store.Tx, version *graph.Entity) error {
	project, err := projectAbove(tx.View, version)
	if project == nil {
		return err
	}
	return owed.Put(tx, project.ID+"/"+version.ID, version.ID)
}

func shipIfDone(tx *store.Tx, e *graph.Entity) error {
	switch p := e.Counts(); {
	case e.Version.Stage != graph.Current:
		return nil
	case e.Status == graph.Done:
		return ship(tx, e)
	case e.AwaitsMetric() && p.Done > 0 && p.Open() == 0:
		return tellUnmet(tx, e)
	}
	return nil
}

func tellUnmet(tx *store.Tx, e *graph.Entity) error {
	if told, _, err := toldUnmet.Get(tx.View, e.ID); told || err != nil {
		return err
	}
	text := fmt.Sprintf("📊 Outcome-bound: metric not met\n\nThe tickets of %s are done, and it stays open. %s", label(e), describe(e.Version.Metric))
	if err := note(tx, e, KindUnmet, text); err != nil {
		return err
	}
	return toldUnmet.Put(tx, e.ID, true)
}

func describe(m graph.Metric) string {
	number := func(n *float64) string {
		if n == nil {
			return "not set"
		}
		return fmt.Sprint(*n)
	}
	bound := map[graph.Comparator]string{"lte": "at most ", "eq": "exactly ", "gte": "at least ", "": "at least "}[m.Comparator]
	if m.Target == nil {
		bound = ""
	}
	return fmt.Sprintf("Success is “%s”: the measurement is %s, and the target is %s%s.", graph.Clip(graph.OneLine(m.SuccessCriteria), 500), number(m.Measured), bound, number(m.Target))
}

func ship(tx *store.Tx, e *graph.Entity) error {
	e.Version.Stage, e.Version.ShippedAt = graph.Shipped, tx.Now()
	for i := range e.Version.Items {
		e.Version.Items[i].Done = true
	}
	if err := tx.Save(e); err != nil {
		return err
	}
	if err := summariseShipped(tx, e); err != nil {
		return err
	}
	if err := owe(tx, e); err != nil {
		return err
	}
	project, err := projectAbove(tx.View, e)
	if project == nil || !project.Project.AutoAdvance {
		return err
	}
	return advance(tx, project, e.ParentID)
}

func summariseShipped(tx *store.Tx, e *graph.Entity) error {
	tasks, err := store.Take(tx.All(tasksOf(e, graph.Done)), maxListed)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "🏁 %s shipped, with %s done\n\n", label(e), graph.Count(e.Counts().Done, "ticket"))
	for _, task := range slices.Backward(tasks) {
		fmt.Fprintf(&text, "- %s %s\n", task.Ref(), graph.Clip(task.Title, 200))
	}
	if e.Version.Bound() {
		text.WriteString("\n" + describe(e.Version.Metric))
	}
	return note(tx, e, KindSummary, strings.TrimSpace(text.String()))
}

// advance starts the version whose turn it is on a roadmap, if it is approved. That
// spends nothing by itself: its tickets run if its approval queued them, or on autopilot.
func advance(tx *store.Tx, project *graph.Entity, parentID string) error {
	versions, err := Versions(tx.View, project)
	next := firstOpen(versions, parentID)
	if next == nil || !next.Planned() || !next.Version.Approved || tx.Origin() != graph.Local {
		return err
	}
	next.Version.Stage = graph.Current
	if err := tx.Save(next); err != nil {
		return err
	}
	if err := owe(tx, next); err != nil {
		return err
	}
	return shipIfDone(tx.AsHub(), next)
}
