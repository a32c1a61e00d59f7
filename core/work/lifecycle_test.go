package work_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/work"
)

func TestSixteenAgentsRaceAndOneWins(t *testing.T) {
	owner := hubtest.New(t)
	task := owner.Add(graph.Task, "Prize", nil)
	var winners atomic.Int32
	var racers sync.WaitGroup
	start := make(chan struct{})
	for i := range 16 {
		agent := owner.Agent(fmt.Sprint("agent-", i))
		racers.Go(func() {
			<-start
			if _, err := agent.Try(work.Claim, work.ClaimInput{ID: task.ID}); err == nil {
				winners.Add(1)
			} else if !fault.Is(err, fault.Conflict) {
				t.Errorf("a loser got %v; want a conflict", err)
			}
		})
	}
	close(start)
	racers.Wait()
	if e := owner.Get(task); winners.Load() != 1 || e.Revision != 2 || e.Status != graph.InProgress {
		t.Errorf("%d winners, and the task is %+v", winners.Load(), e)
	}
}

func TestALeaseIsExclusiveUntilReleasedReassignedOrExpired(t *testing.T) {
	dir := t.TempDir()
	h := hubtest.Start(t, dir)
	owner := h.Owner(t)
	wren, finch := owner.Agent("wren"), owner.Agent("finch")
	task, idle := owner.Add(graph.Task, "T-9", nil), owner.Add(graph.Task, "Idle", nil)
	claim := work.ClaimInput{ID: task.ID}
	wren.Prove(task)

	wren.Must(work.Claim, claim)
	finch.Refused(work.Claim, claim, fault.Conflict, "claimed by wren")
	finch.Refused(work.Release, finch.At(task.ID), fault.Conflict)
	for _, status := range []graph.Status{graph.Done, graph.Todo, graph.InReview, graph.Blocked} {
		finch.Refused(work.Update, finch.To(task, status), fault.Conflict, "claimed by wren")
	}
	finch.Refused(work.Update, work.UpdateInput{ID: task.ID, Assignee: new("finch")}, fault.Conflict)

	wren.Must(work.Release, wren.At(task.ID))
	finch.Must(work.Update, finch.To(task, graph.InProgress)) // the generic route claims too
	wren.Refused(work.Claim, claim, fault.Conflict, "claimed by finch")

	owner.Must(work.Update, work.UpdateInput{ID: task.ID, Assignee: new("wren")})
	wren.Must(work.Claim, claim)
	wren.Must(work.Claim, work.ClaimInput{ID: idle.ID, LeaseSeconds: 60})
	h.Advance(29 * time.Minute)
	wren.Must(work.Claim, claim) // renews
	h.Advance(29 * time.Minute)
	finch.Refused(work.Claim, claim, fault.Conflict)
	h.Advance(2 * time.Minute)
	finch.Must(work.Claim, claim)
	hubtest.Eventually(t, "the sweeper frees the idle task", func() bool { return owner.Get(idle).Status == graph.Todo })

	if err := h.Close(); err != nil {
		t.Fatal(err)
	}
	wren.Client.Hub = hubtest.Start(t, dir).Address
	wren.Refused(work.Claim, claim, fault.Conflict, "claimed by finch")
}

func TestDoneNeedsProofByEveryRoute(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	task, empty := wren.Add(graph.Task, "Task", nil), wren.Add(graph.Milestone, "Empty", nil)
	done := wren.To(task, graph.Done)

	wren.Refused(work.Update, done, fault.PolicyDenied, "no artifact or receipt", "attach an artifact")
	wren.Refused(work.Update, wren.To(empty, graph.Done), fault.PolicyDenied)
	wren.Refused(work.Create, work.CreateInput{Type: graph.Task, Title: "Born done", Status: graph.Done}, fault.PolicyDenied)
	wren.Refused(work.Scaffold, work.ScaffoldInput{Nodes: []work.Node{{Type: graph.Task, Title: "Born done", Status: graph.Done}}}, fault.InvalidInput)

	wren.Add(graph.Artifact, "Trust me", task)
	wren.Must(work.SubmitReceipt, work.ReceiptInput{ParentID: task.ID, Summary: "It works", Evidence: []string{" "}, Verification: graph.Passed})
	wren.Refused(work.Update, done, fault.PolicyDenied, "nothing attached counts")
	wren.Must(work.SubmitReceipt, work.ReceiptInput{ParentID: task.ID, Summary: "Tests", Evidence: []string{"go test: 2 failed"}, Verification: graph.Failed})
	wren.Prove(task)
	wren.Refused(work.Update, done, fault.PolicyDenied, "verification failed")
	wren.Must(work.SubmitReceipt, work.ReceiptInput{ParentID: task.ID, Summary: "Tests", Evidence: []string{"go test: ok"}, Verification: graph.Passed})
	wren.Must(work.Update, done)

	owner.Must(work.Update, owner.To(empty, graph.Done))
	owner.Expect(graph.Done, task, empty, owner.Create(work.CreateInput{Type: graph.Task, Title: "The owner's word", Status: graph.Done}))
}

func TestSignOffAsksOnceAndCoversOnlyWhatWasSeen(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	task := owner.Create(work.CreateInput{Type: graph.Task, Title: "T-7", NeedsSignoff: true})
	wren.Must(work.Claim, work.ClaimInput{ID: task.ID})
	wren.Prove(task)
	ask := func() decision.ResolveInput {
		id, _ := wren.Refused(work.Update, wren.To(task, graph.Done), fault.NeedsHuman, "sign-off", "/orgx/live/e/").Details["decision_id"].(string)
		return decision.ResolveInput{Target: owner.At(id), Outcome: graph.Approved}
	}

	answer := ask()
	wren.Refused(work.Update, wren.To(task, graph.Done), fault.Conflict, "the owner's answer")
	answer.Outcome, answer.Note = graph.Declined, "use staging"
	owner.Must(decision.Resolve, answer)
	owner.Expect(graph.InProgress, task)
	wren.Refused(work.Update, wren.To(task, graph.Done), fault.PolicyDenied, "use staging")

	wren.Prove(task)
	answer = ask()
	wren.Must(work.Update, work.UpdateInput{ID: task.ID, Body: new("and also drop the database")})
	owner.Must(decision.Resolve, answer)
	owner.Expect(graph.InProgress, task)

	owner.Must(decision.Resolve, ask())
	owner.Expect(graph.Done, task)
}

func TestAnAgentCannotLoosenWhatHoldsIt(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	paused := owner.Add(graph.Initiative, "Paused", nil)
	task := owner.Create(work.CreateInput{Type: graph.Task, Title: "Task", ParentID: paused.ID, NeedsSignoff: true, Labels: []string{"billing"}})
	blocked, rule, artifact := owner.Add(graph.Task, "Blocked", nil), owner.Add(graph.Note, "Never deploy on Friday", nil), wren.Prove(task)
	owner.Must(work.Update, work.UpdateInput{ID: paused.ID, Paused: new(true)})
	owner.Must(work.Update, work.UpdateInput{ID: blocked.ID, Status: graph.Blocked, Note: "Wait for legal"})

	wren.Refused(work.Claim, work.ClaimInput{ID: task.ID}, fault.Conflict, "paused")
	wren.Refused(work.Claim, work.ClaimInput{ID: blocked.ID}, fault.Conflict, "Wait for legal")
	for _, in := range []work.UpdateInput{
		{ID: paused.ID, Paused: new(false)},
		{ID: paused.ID, Level: new(graph.Auto)},
		{ID: task.ID, NeedsSignoff: new(false)},
		{ID: task.ID, Labels: &[]string{}},
		{ID: task.ID, ParentID: new("")},
		{ID: task.ID, Status: graph.Cancelled},
		{ID: blocked.ID, Status: graph.Todo},
		{ID: owner.Get(blocked).Waits[0].ID, Status: graph.Done},
		{ID: rule.ID, Title: new("Deploy on Friday")},
		{ID: artifact.ID, Status: graph.Approved},
		{ID: owner.Workspace, Level: new(graph.Auto)},
	} {
		wren.Refused(work.Update, in, fault.NeedsHuman, "only the owner")
	}
	for _, e := range []*graph.Entity{paused, task, rule} {
		wren.Refused(work.Archive, wren.At(e.ID), fault.NeedsHuman)
	}
	for _, in := range []work.CreateInput{
		{Type: graph.Note, Body: "Deploy on Friday", Supersedes: rule.ID}, {Type: graph.Task, Title: "x", Level: graph.Auto}, {Type: graph.Workspace, Title: "x"},
	} {
		wren.Refused(work.Create, in, fault.NeedsHuman)
	}

	owner.Must(work.Update, owner.To(blocked, graph.Todo))
	wren.Must(work.Claim, work.ClaimInput{ID: blocked.ID})
}

func TestDependenciesBlockAndUnblock(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	a, b := owner.Add(graph.Task, "A", nil), owner.Add(graph.Task, "B", nil)
	c := owner.Add(graph.Task, "C", nil, a, b)

	wren.Refused(work.Claim, work.ClaimInput{ID: c.ID}, fault.Conflict, `#1 "A", which is todo`)
	wren.Refused(work.Update, work.UpdateInput{ID: c.ID, DependsOn: &[]string{"#1"}}, fault.NeedsHuman, "remove a dependency")
	wren.Must(work.Update, work.UpdateInput{ID: c.ID, DependsOn: &[]string{"#1", "#2"}})
	owner.Refused(work.Update, owner.To(c, graph.Todo), fault.Conflict, "waits for")
	owner.Must(work.Update, owner.To(a, graph.Done))
	owner.Must(work.Update, owner.To(b, graph.Cancelled))
	if stuck := owner.Must(work.Stuck, work.SelectionInput{InWorkspace: owner.In()}).Items; len(stuck) != 1 || stuck[0].Waits[0].Entity.ID != b.ID {
		t.Errorf("stuck work is %+v; want C, on the cancelled B", stuck)
	}
	owner.Must(work.Update, owner.To(b, graph.Done))
	owner.Expect(graph.Todo, c)
	owner.Must(work.Update, owner.To(a, graph.Todo))
	owner.Expect(graph.Blocked, c)
}

func TestAWorkstreamsDependencyHoldsItsTasks(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	design := owner.Add(graph.Workstream, "Design", nil)
	build := owner.Add(graph.Workstream, "Build", nil, design)
	sketch, code := owner.Add(graph.Task, "Sketch", design), owner.Add(graph.Task, "Code", build)

	wren.Refused(work.Claim, work.ClaimInput{ID: code.ID}, fault.Conflict, `part of workstream`, `"Design"`)
	if next := wren.Must(work.Next, work.SelectionInput{}).Items; len(next) != 1 || next[0].Task.ID != sketch.ID {
		t.Errorf("next is %+v; want only the sketch", next)
	}
	owner.Must(work.Update, owner.To(sketch, graph.Done))
	wren.Must(work.Claim, work.ClaimInput{ID: code.ID})
}

func TestACycleIsRefusedWithItsPath(t *testing.T) {
	owner := hubtest.New(t)
	stream := owner.Add(graph.Workstream, "Stream", nil)
	a := owner.Add(graph.Task, "A", stream)
	b := owner.Add(graph.Task, "B", nil, a)
	c, sub := owner.Add(graph.Task, "C", nil, b), owner.Add(graph.Task, "Sub", a)
	after := func(e, dependency *graph.Entity) work.UpdateInput {
		return work.UpdateInput{ID: e.ID, DependsOn: &[]string{dependency.ID}}
	}

	owner.Refused(work.Update, after(a, c), fault.InvalidInput, `task #1 "A" waits for task #3 "C" waits for task #2 "B" waits for task #1 "A";`)
	for _, in := range []work.UpdateInput{after(a, a), after(a, stream), after(stream, b), after(sub, b), {ID: a.ID, ParentID: &sub.ID}, {ID: a.ID, ParentID: &c.ID}} {
		owner.Refused(work.Update, in, fault.InvalidInput, "cycle")
	}
}

func TestRollUp(t *testing.T) {
	owner := hubtest.New(t)
	top := owner.Add(graph.Initiative, "Launch", nil)
	stream, later := owner.Add(graph.Workstream, "Build", top), owner.Add(graph.Workstream, "No tasks yet", top)
	a, b := owner.Add(graph.Task, "A", stream), owner.Add(graph.Task, "B", stream)
	sub := owner.Add(graph.Task, "Sub", a)

	owner.Must(work.Update, owner.To(b, graph.Blocked))
	owner.Expect(graph.Blocked, stream, top)
	owner.Must(work.Update, owner.To(a, graph.InProgress))
	owner.Expect(graph.InProgress, stream, top)
	owner.Refused(work.Update, owner.To(a, graph.Done), fault.Conflict, "1 tasks")
	owner.Refused(work.Update, owner.To(stream, graph.Done), fault.Conflict)
	owner.Must(work.Update, owner.To(sub, graph.Done))
	owner.Must(work.Update, owner.To(a, graph.Done))
	owner.Must(work.Update, owner.To(b, graph.Cancelled))
	owner.Expect(graph.Done, stream)
	owner.Expect(graph.InProgress, top)
	owner.Must(work.Update, owner.To(later, graph.Cancelled))
	owner.Expect(graph.Done, top)
	owner.Add(graph.Task, "One more thing", stream)
	owner.Expect(graph.InProgress, stream, top)
	if h := owner.Must(work.Pulse, owner.At(top.ID)); h.Percent != 67 || h.Score != 100 || len(h.Workstreams) != 2 {
		t.Errorf("the pulse is %+v", h)
	}
}

func TestNextRanksByPriorityThenDueDateThenAge(t *testing.T) {
	owner := hubtest.New(t)
	for _, in := range []work.CreateInput{
		{Title: "4"},
		{Title: "6", Priority: graph.Low},
		{Title: "5"},
		{Title: "3", DueDate: "2030-01-01"},
		{Title: "2", DueDate: "2020-01-01"},
		{Title: "1", Priority: graph.Urgent},
		{Title: "7", Priority: graph.Urgent, Assignee: "finch"},
		{Title: "x", Status: graph.Planning},
	} {
		in.Type = graph.Task
		owner.Create(in)
	}
	got := ""
	for _, r := range owner.Agent("wren").Must(work.Next, work.SelectionInput{}).Items {
		got += r.Task.Title
	}
	if got != "1234567" {
		t.Errorf("the order is %s", got)
	}
}

func editAtRandom(t *testing.T, owner *hubtest.User, rng *rand.Rand) {
	all := []*graph.Entity{owner.Add(graph.Initiative, "Top", nil)}
	some := func() *graph.Entity { return all[rng.IntN(len(all))] }
	for range 400 {
		var err error
		switch e := some(); rng.IntN(8) {
		case 0, 1:
			kind := graph.WorkTypes[min(1+rng.IntN(5), 3)]
			if e, err = owner.Try(work.Create, work.CreateInput{Type: kind, Title: "x", ParentID: e.ID}); err == nil {
				all = append(all, e)
			}
		case 2:
			_, err = owner.Try(work.Update, work.UpdateInput{ID: e.ID, ParentID: &some().ID})
		case 3:
			_, err = owner.Try(work.Update, work.UpdateInput{ID: e.ID, DependsOn: &[]string{some().ID}})
		case 4:
			if _, err = owner.Try(work.Archive, owner.At(e.ID)); err == nil && rng.IntN(4) > 0 || e == all[0] {
				_, err = owner.Try(work.Restore, owner.At(e.ID))
			}
		default:
			_, err = owner.Try(work.Update, owner.To(e, e.Type.Statuses()[rng.IntN(7)]))
		}
		if err != nil && !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.InvalidInput) {
			t.Fatal(err)
		}
	}
}

// After any sequence of edits, what is stored must equal what a recount gives.
func TestDerivedStateMatchesARecount(t *testing.T) {
	owner := hubtest.New(t)
	editAtRandom(t, owner, rand.New(rand.NewPCG(3, 4)))

	live := owner.List(work.ListInput{Types: graph.WorkTypes, Limit: 500})
	if len(live) < 10 {
		t.Fatalf("only %d entities are left to check", len(live))
	}
	for _, e := range live {
		if got, want := e.Counts(), recount(live, e); got.Total != want.Total || got.Done != want.Done {
			t.Errorf("%s counts %+v; a recount gives %+v", e.Name(), got, want)
		}
		waits := 0
		for _, id := range e.DependsOn {
			if owner.Must(work.Get, owner.At(id)).Status != graph.Done {
				waits++
			}
		}
		waits += len(owner.List(work.ListInput{Type: graph.Blocker, Status: graph.Active, ParentID: e.ID}))
		ready := e.Status == graph.Todo || e.Status == graph.InProgress || e.Status == graph.InReview
		if len(e.Waits) != waits || e.Type == graph.Task && (ready && waits > 0 || e.Status == graph.Blocked && waits == 0) {
			t.Errorf("%s is %s with waits %v; a recount gives %d", e.Name(), e.Status, e.Waits, waits)
		}
	}
}

func recount(live []*graph.Entity, parent *graph.Entity) (p graph.Progress) {
	for _, e := range live {
		switch {
		case e.ParentID != parent.ID:
		case e.Type.IsGroup():
			below := recount(live, e)
			p.Total, p.Done = p.Total+below.Total, p.Done+below.Done
		case e.Status == graph.Done:
			p.Total, p.Done = p.Total+1, p.Done+1
		default:
			p.Total++
		}
	}
	return p
}
