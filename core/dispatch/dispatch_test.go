package dispatch_test

import (
	"strings"
	"testing"

	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/work"
)

func TestARequestIsRoutedAndQueuedOnce(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	task := owner.Create(work.CreateInput{Type: graph.Task, Title: "Write the architecture RFC", Assignee: "finch"})

	wren.Refused(dispatch.Request, dispatch.RequestInput{TaskID: task.ID, Agent: "wren"}, fault.PolicyDenied, "assigned to finch")
	run := wren.Must(dispatch.Request, dispatch.RequestInput{TaskID: task.ID})
	if run.Status != graph.Queued || run.Run.Tier != "opus" || run.Assignee != "finch" || !strings.Contains(run.Run.Waiting, "manual") {
		t.Errorf("the run is %+v, %+v", run, run.Run)
	}
	if again := wren.Must(dispatch.Request, dispatch.RequestInput{TaskID: task.ID}); again.ID != run.ID {
		t.Error("a second request queued a second run")
	}

	held := owner.Add(graph.Task, "Held", nil)
	wren.Add(graph.Decision, "May I?", held)
	wren.Refused(dispatch.Request, dispatch.RequestInput{TaskID: held.ID}, fault.Conflict, "May I?")
	if outlook := wren.Must(dispatch.Check, dispatch.CheckInput{TaskID: held.ID}); outlook.Allowed || outlook.Level != graph.Manual {
		t.Errorf("the outlook is %+v", outlook)
	}
}

func TestTheRateLimitCountsRunsByDomain(t *testing.T) {
	owner := hubtest.New(t)
	request := func(domain string) dispatch.RequestInput {
		return dispatch.RequestInput{TaskID: owner.Add(graph.Task, "Task", nil).ID, Domain: domain}
	}
	for range 20 {
		owner.Must(dispatch.Request, request("sales"))
	}
	owner.Refused(dispatch.Request, request("sales"), fault.PolicyDenied, "20 runs in the last hour")
	owner.Must(dispatch.Request, request("design"))
}

func TestPoorQualityAsksTheOwnerWhoseApprovalWaivesIt(t *testing.T) {
	owner := hubtest.New(t)
	wren := owner.Agent("wren")
	stream := owner.Create(work.CreateInput{Type: graph.Workstream, Title: "Backend", Domain: "engineering"})
	task := owner.Add(graph.Task, "Task", stream)
	for range 3 {
		owner.Must(work.SubmitReceipt, work.ReceiptInput{ParentID: task.ID, Summary: "Sloppy", Quality: new(2.0)})
	}
	in := dispatch.RequestInput{TaskID: task.ID}

	id, _ := wren.Refused(dispatch.Request, in, fault.NeedsHuman, "below the bar").Details["decision_id"].(string)
	owner.Must(decision.Resolve, decision.ResolveInput{ID: id, Outcome: graph.Approved})
	wren.Must(dispatch.Request, in)
	wren.Refused(dispatch.Request, dispatch.RequestInput{TaskID: owner.Add(graph.Task, "Another", stream).ID}, fault.NeedsHuman)
}
