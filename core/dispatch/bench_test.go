package dispatch_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/judge"
	"orghub/core/work"
	"orghub/policies/builtin"
)

func (r *rig) liftLimits() {
	r.configure(func(s *dispatch.Settings) {
		s.Budgets = dispatch.Budgets{RunUSD: 1, RunTokens: 1e4, DayUSD: 1e6, DayRuns: 1e6, DayTokens: 1e12, AgentDayUSD: 1e6, InitiativeUSD: 1e6}
		s.MaxParallel, s.Runtimes[worker.Claude] = 20, worker.Setup{Slots: 20}
	})
	rules := builtin.Default()
	rules.Rate.Off = true
	r.Must(judge.Tune, judge.TuneInput{Rules: rules})
}

// From the call that makes a task ready to its runtime being asked to start it,
// among 10,000 open tasks in 100 workstreams.
func BenchmarkReadyToStart(b *testing.B) {
	for _, tree := range []string{"scratch", "worktree"} {
		b.Run(tree, func(b *testing.B) {
			began := make(chan time.Time, 1)
			r := newRig(b, func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome {
				began <- time.Now()
				return succeed(ctx, job, events)
			})
			r.liftLimits()
			for range 100 {
				nodes := append([]work.Node{{Ref: "s", Type: graph.Workstream, Title: "Stream"}},
					slices.Repeat([]work.Node{{Type: graph.Task, Title: "Open", ParentID: "s"}}, 100)...)
				r.Must(work.Scaffold, work.ScaffoldInput{Nodes: nodes})
			}
			in := work.CreateInput{Type: graph.Initiative, Title: "Automated", Level: graph.Auto}
			if tree == "worktree" {
				in.RepositoryID = r.repository().ID
			}
			top := r.Create(in)
			var waits []time.Duration
			for b.Loop() {
				task := r.Create(work.CreateInput{Type: graph.Task, Title: "Next", ParentID: top.ID, Status: graph.Planning})
				time.Sleep(50 * time.Millisecond)
				ready := time.Now()
				r.Must(work.Update, r.To(task, graph.Todo))
				waits = append(waits, (<-began).Sub(ready))
				hubtest.Eventually(b, "it ends", func() bool { return len(r.runs(graph.Running)) == 0 })
			}
			slices.Sort(waits)
			b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "p50-ms")
		})
	}
}

// Until 20 runs are under way at once.
func BenchmarkTwentyAtOnce(b *testing.B) {
	r := newRig(b, hang)
	r.liftLimits()
	for i := 1; b.Loop(); i++ {
		b.StopTimer()
		top := r.Add(graph.Initiative, "Wide", nil)
		for n := range 20 {
			r.Add(graph.Task, fmt.Sprint(n), top)
		}
		b.StartTimer()
		r.play(top)
		r.started(20 * i)
		b.StopTimer()
		r.Must(dispatch.Control, dispatch.ControlInput{ID: top.ID, Action: "cancel"})
		b.StartTimer()
	}
}
