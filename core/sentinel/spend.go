package sentinel

import (
	"context"
	"fmt"
	"math"
	"time"

	"orghub/core/graph"
	"orghub/core/store"
)

const (
	baselineDays = 14
	// minActiveDays is how many days with spend it takes to know what is usual.
	minActiveDays = 3
	// floorUSD is the least excess that counts, so that cents do not alarm.
	floorUSD = 5
	// maxOlder ends the scan: runs lie in the order they were queued, which is nearly that in which they ended.
	maxOlder = 200
)

// WatchSpend feeds the cost sentinel whenever a run ends, until ctx does.
func (s *Service) WatchSpend(ctx context.Context) error {
	return s.Store.Follow(ctx, store.Follower{Name: "cost sentinel", Handle: s.judgeSpend})
}

func dayOf(t time.Time) string { return t.Local().Format(time.DateOnly) }

func (s *Service) judgeSpend(ctx context.Context, change *graph.Change) error {
	if change.Type != graph.Run || string(change.Old["status"]) != `"`+string(graph.Running)+`"` || dayOf(change.At) != dayOf(s.Store.Now()) {
		return nil
	}
	days, err := s.Store.Read(func(v *store.View) (map[string]float64, error) { return spendByDay(v, change.WorkspaceID) })
	if err != nil {
		return err
	}
	date := dayOf(change.At)
	today, usual := days[date], 0.0
	if delete(days, date); len(days) < minActiveDays {
		return nil
	}
	for _, usd := range days {
		usual += usd / float64(len(days))
	}
	in := SignalInput{
		Signal: costAnomaly, Value: new(0.0),
		Detail: fmt.Sprintf("Runs have cost $%.2f today, against an average of $%.2f on the %d earlier days with any.", today, usual, len(days)),
	}
	if today-usual >= floorUSD {
		*in.Value = math.Round(100 * (today - usual) / usual)
	}
	c := s.Catalog.AsHub(ctx, change.WorkspaceID)
	return c.Update(func(tx *store.Tx) error {
		// A day's spend only grows, so one day is one episode however often a change is delivered.
		w, err := find(tx.View, c.Workspace, "signal", costAnomaly)
		if err != nil || dayOf(w.RaisedAt) == date {
			return err
		}
		_, err = s.signal(c, tx, in)
		return err
	})
}

// spendByDay sums a workspace's priced runs by the day on which they ended.
func spendByDay(v *store.View, workspace string) (map[string]float64, error) {
	days, first := map[string]float64{}, dayOf(v.Now().AddDate(0, 0, -baselineDays))
	older := 0
	for run, err := range v.All(store.Query{Workspace: workspace, Types: []graph.Type{graph.Run}, Statuses: graph.StartedRuns}) {
		if err != nil {
			return nil, err
		}
		if day, cost := dayOf(run.Run.EndedAt), run.Run.Usage.CostUSD; day < first {
			older++
		} else if cost != nil && *cost > 0 {
			days[day] += *cost
		}
		if older == maxOlder {
			break
		}
	}
	return days, nil
}
