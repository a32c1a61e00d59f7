package decision_test

import (
	"strings"
	"testing"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/work"
)

func TestAQuestionHoldsItsTaskUntilTheOwnerAnswers(t *testing.T) {
	owner := hubtest.New(t)
	wren, finch := owner.Agent("wren"), owner.Agent("finch")
	task := wren.Add(graph.Task, "Deploy", nil)
	wren.Must(work.Claim, work.ClaimInput{ID: task.ID})
	wren.Prove(task)
	d := wren.Must(decision.Ask, decision.AskInput{Title: "Where to?", ParentID: task.ID, Options: []string{"Production", "Staging"}})
	answer := decision.ResolveInput{Target: owner.At(d.ID), Outcome: graph.Approved}

	owner.Expect(graph.Blocked, task)
	wren.Refused(work.Claim, work.ClaimInput{ID: task.ID}, fault.Conflict, "Where to?")
	for _, status := range []graph.Status{graph.Done, graph.InProgress, graph.InReview} {
		wren.Refused(work.Update, wren.To(task, status), fault.Conflict, "the owner's answer")
	}
	wren.Refused(decision.Resolve, answer, fault.NeedsHuman, "/orgx/live/e/"+d.ID)
	wren.Refused(work.Update, wren.To(d, graph.Approved), fault.NeedsHuman)
	wren.Refused(work.Update, wren.To(task, graph.Cancelled), fault.NeedsHuman)
	wren.Refused(work.Update, work.UpdateInput{ID: d.ID, Title: new("Something else")}, fault.NeedsHuman)
	wren.Refused(work.Archive, wren.At(d.ID), fault.NeedsHuman)
	owner.Refused(work.Update, owner.To(d, graph.Approved), fault.InvalidInput, "decision.resolve")
	owner.Refused(decision.Resolve, answer, fault.InvalidInput, "1 (Production), 2 (Staging)")

	waited := make(chan *graph.Entity)
	go func() {
		d, err := wren.Try(decision.Wait, decision.WaitInput{ID: d.ID, Millis: 50_000})
		if err != nil {
			t.Error(err)
		}
		waited <- d
	}()
	answer.OptionID, answer.Note = "staging", "for now"
	owner.Must(decision.Resolve, answer)
	if got := (<-waited).Decision; got.OptionID != "2" || got.Answer != "Staging" || got.ResolvedBy != "owner" {
		t.Errorf("the waiter got %+v", got)
	}
	owner.Refused(decision.Resolve, answer, fault.Conflict, "already approved")
	owner.Refused(work.Update, work.UpdateInput{ID: d.ID, Title: new("Something else")}, fault.Conflict)

	if e := owner.Get(task); e.Status != graph.InProgress || e.Lease.Holder != "wren" {
		t.Errorf("the task resumed as %+v", e)
	}
	told := func(u *hubtest.User) []*graph.Entity { return u.Must(decision.Answers, op.InWorkspace{}).Items }
	if others, first, second := told(finch), told(wren), told(wren); len(others) != 0 || len(first) != 1 || len(second) != 0 ||
		!strings.Contains(decision.Outcome(first[0]), "Answer: Staging. Note: for now") {
		t.Errorf("told finch %v, and wren %v then %v; want wren told once", others, first, second)
	}
	wren.Must(work.Update, wren.To(task, graph.Done))
}

func TestDecliningAlsoEndsTheWait(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	task := wren.Add(graph.Task, "Deploy", nil)
	first, second := wren.Add(graph.Decision, "One?", task), wren.Add(graph.Decision, "Two?", task)
	wren.Must(decision.Ask, decision.AskInput{Title: "By the way?", ParentID: task.ID, Blocking: new(false)})

	if got := wren.Must(decision.Wait, decision.WaitInput{ID: first.ID, Millis: 1}); got.Status != graph.Pending {
		t.Errorf("a wait that timed out gave %s", got.Status)
	}
	owner.Must(decision.Resolve, decision.ResolveInput{ID: first.ID, Outcome: graph.Declined, Note: "use staging"})
	owner.Expect(graph.Blocked, task)
	owner.Refused(decision.Resolve, decision.ResolveInput{ID: second.ID, Outcome: graph.Declined, Revision: 9}, fault.Conflict, "if_revision")
	owner.Must(decision.Resolve, decision.ResolveInput{ID: second.ID, Outcome: graph.Declined})
	owner.Expect(graph.Todo, task)
}

func TestSuperseding(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	record := func(u *hubtest.User, body, old string) *graph.Entity {
		return u.Must(decision.Record, decision.RecordInput{InWorkspace: u.In(), Body: body, Supersedes: old})
	}
	monday := record(wren, "We deploy on Monday", "")
	if again := record(wren, "We  deploy on Monday ", ""); again.ID != monday.ID {
		t.Error("recording the same choice again made a copy")
	}
	tuesday := record(wren, "We deploy on Tuesday", monday.ID[:8])
	wren.Refused(decision.Record, decision.RecordInput{Body: "Never", Supersedes: monday.ID}, fault.Conflict, tuesday.ID)
	thursday := record(owner, "We deploy on Thursday", tuesday.ID)
	owner.Expect(graph.Superseded, monday, tuesday)

	friday := record(wren, "We deploy on Friday", thursday.ID)
	owner.Expect(graph.Pending, friday)
	owner.Expect(graph.Recorded, thursday)
	owner.Must(decision.Resolve, decision.ResolveInput{ID: friday.ID, Outcome: graph.Approved})
	if lineage := owner.Must(work.Context, owner.At(friday.ID)).Lineage; len(lineage) != 3 || lineage[0].SupersededBy != friday.ID {
		t.Errorf("the lineage is %+v", lineage)
	}

	task := owner.Add(graph.Task, "Task", nil)
	record(owner, "The question is moot", wren.Add(graph.Decision, "Which way?", task).ID)
	owner.Expect(graph.Todo, task)
}
