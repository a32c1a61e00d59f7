package work_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"orghub/core/activity"
	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/team"
	"orghub/core/work"
)

// titlesIn reads a whole column, a few tasks at a time.
func titlesIn(u *hubtest.User, in work.BoardInput) (titles []string) {
	u.T.Helper()
	for in.InWorkspace, in.Limit = u.In(), 3; ; {
		column := u.Must(work.Board, in).Columns[0]
		for _, e := range column.Items {
			titles = append(titles, e.Title)
		}
		if in.Cursor = column.NextCursor; in.Cursor == "" {
			return titles
		}
	}
}

func TestAColumnKeepsTheOrderItIsGiven(t *testing.T) {
	owner := hubtest.New(t)
	project := owner.Add(graph.Initiative, "Shop", nil)
	component := owner.Add(graph.Workstream, "API", project)
	groups := []*graph.Entity{project, component, owner.Add(graph.Milestone, "0.1", component), nil}
	var order []*graph.Entity
	for i := range 8 {
		order = append(order, owner.Add(graph.Task, fmt.Sprint(i), groups[i%4]))
	}
	move := func(from, to int, after bool) {
		task, other := order[from], order[to]
		order = slices.Delete(order, from, from+1)
		in, at := work.MoveInput{Target: owner.At(task.ID), Before: other.ID}, slices.Index(order, other)
		if after {
			in.Before, in.After, at = "", other.ID, at+1
		}
		owner.Must(work.Move, in)
		order = slices.Insert(order, at, task)
	}
	check := func() {
		t.Helper()
		for within, skipped := range map[string][]string{"": nil, project.ID: {""}, component.ID: {"", project.ID}} {
			var want []string
			for _, e := range order {
				if !slices.Contains(skipped, e.ParentID) {
					want = append(want, e.Title)
				}
			}
			if got := titlesIn(owner, work.BoardInput{Within: within, Status: graph.Todo}); !slices.Equal(got, want) {
				t.Fatalf("the column within %q is %v, want %v", within, got, want)
			}
		}
	}
	for range 65 { // more halvings of one gap than a number has bits
		move(7, 1, true)
	}
	check()
	random := rand.New(rand.NewPCG(9, 9))
	for range 25 {
		pair := random.Perm(len(order))
		move(pair[0], pair[1], random.IntN(2) == 0)
	}
	owner.Must(work.Move, work.MoveInput{Target: owner.At(order[0].ID)})
	order = append(order[1:], order[0], owner.Create(work.CreateInput{Type: graph.Task, Title: "new", Assignee: "Wren"}))
	check()
	if next := owner.Must(work.Next, work.SelectionInput{InWorkspace: owner.In()}).Items[0].Task; next.ID != order[0].ID {
		t.Errorf("%s is recommended first, want %s", next.Name(), order[0].Name())
	}
	if got := titlesIn(owner, work.BoardInput{Assignee: "wren", Status: graph.Todo}); !slices.Equal(got, []string{"new"}) {
		t.Errorf("wren has %v", got)
	}

	moved := owner.Must(work.Move, work.MoveInput{Target: owner.At(order[2].ID), Status: graph.InProgress})
	owner.Refused(work.Move, work.MoveInput{Target: owner.At(order[0].ID), Status: graph.Todo, Before: moved.ID}, fault.Conflict, "is in_progress")
	owner.Refused(work.Move, work.MoveInput{Target: owner.At(moved.ID), Before: moved.ID}, fault.InvalidInput, "itself")
	owner.Must(activity.Undo, activity.UndoInput{InWorkspace: owner.In(), Seq: moved.LastChange})
	check()
}

func TestATicketBindsItsAgentAndReviewNotesProveIt(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	task := owner.Create(work.CreateInput{Type: graph.Task, Title: "Ship", Assignee: "wren", TestPlan: new("Run it."), NeedsSignoff: true})
	at := wren.At(task.ID)
	wren.Refused(work.Update, work.UpdateInput{Target: at, TestPlan: new("")}, fault.NeedsHuman, "test plan")
	wren.Refused(work.Update, work.UpdateInput{Target: at, OutcomeIDs: &[]string{"made-up"}}, fault.InvalidInput, "no outcome")
	wren.Must(work.Update, work.UpdateInput{Target: at, TestPlan: new("Run it. Twice.")})
	owner.Refused(work.Create, work.CreateInput{InWorkspace: owner.In(), Type: graph.Note, Body: "x", TestPlan: new("y")}, fault.InvalidInput, "applies to tasks")

	wren.Refused(work.Move, work.MoveInput{Target: at, Status: graph.Done}, fault.PolicyDenied, "proof")
	wren.Refused(work.Move, work.MoveInput{Target: at, Status: graph.Done, ReviewNotes: "Ran it twice"}, fault.NeedsHuman)
	owner.Must(decision.Resolve, decision.ResolveInput{Target: owner.At(owner.Get(task).Waits[0].ID), Outcome: graph.Approved})
	owner.Expect(graph.Done, task)
	if got := owner.Must(team.Ticket, owner.At(task.ID)); got.ReviewNotes != "Ran it twice" || got.Tester != "wren" {
		t.Errorf("the ticket is %+v", got)
	}
	owner.Must(team.SaveMember, team.MemberInput{InWorkspace: owner.In(), Name: "kit", QA: true})
	if got := owner.Must(team.Ticket, owner.At(task.ID)).Tester; got != "kit" {
		t.Errorf("the tester is %s", got)
	}
}

func TestBlockedTicketsWaitForTicketsOrSignOff(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	a, b := owner.Add(graph.Task, "A", nil), owner.Add(graph.Task, "B", nil)
	task := owner.Add(graph.Task, "Migrate", nil, a, b)
	for said, e := range []*graph.Entity{a, b} {
		owner.Must(work.Update, owner.To(e, graph.Done))
		comments := owner.List(work.ListInput{Type: graph.Comment, ParentID: task.ID})
		if len(comments) != said || said == 1 && (comments[0].AuthorKind != graph.ByHub || !strings.Contains(comments[0].Body, b.Ref())) {
			t.Fatalf("once %s is done, the comments are %+v", e.Title, comments)
		}
	}

	ask := work.UpdateInput{Target: wren.At(task.ID), Status: graph.Blocked, Note: "Awaiting human sign-off: drops a table"}
	for outcome, then := range []graph.Status{graph.Todo, graph.Blocked} {
		wren.Must(work.Update, ask)
		waits := wren.Must(work.Update, ask).Waits
		if len(waits) != 1 || waits[0].Kind != graph.OnDecision {
			t.Fatalf("it waits for %+v", waits)
		}
		owner.Must(decision.Resolve, decision.ResolveInput{Target: owner.At(waits[0].ID), Outcome: []graph.Status{graph.Approved, graph.Declined}[outcome]})
		owner.Expect(then, task)
	}
	wren.Refused(work.Move, work.MoveInput{Target: wren.At(task.ID), Status: graph.Todo}, fault.NeedsHuman)
}

// BenchmarkBoard moves a ticket and reads a project's board, among few tasks and many.
func BenchmarkBoard(b *testing.B) {
	for _, size := range []int{100, 20_000} {
		owner := hubtest.Start(b, b.TempDir()).Owner(b)
		project := owner.Add(graph.Initiative, "Shop", nil)
		var adding sync.WaitGroup
		for range 20 {
			adding.Go(func() {
				for range size / 20 {
					owner.Add(graph.Task, "Task", project)
				}
			})
		}
		adding.Wait()
		b.Run(fmt.Sprint("move/", size), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				owner.Must(work.Move, work.MoveInput{ID: fmt.Sprint(1 + i%50), Before: fmt.Sprint(size - i%7)})
			}
		})
		b.Run(fmt.Sprint("list/", size), func(b *testing.B) {
			for b.Loop() {
				owner.Must(work.Board, work.BoardInput{Within: project.ID})
			}
		})
	}
}
