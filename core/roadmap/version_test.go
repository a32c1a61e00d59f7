package roadmap_test

import (
	"fmt"
	"strings"
	"testing"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/purge"
	"orghub/core/roadmap"
	"orghub/core/work"
)

func TestOnlyTheOwnerMovesTheHorizon(t *testing.T) {
	s := newStudio(hubtest.New(t), roadmap.Terms{})
	wren := s.Agent("wren")
	s.version("0.10", roadmap.VersionInput{Items: &[]roadmap.ItemInput{{Title: "Later"}}})
	first := s.version("v0.9", roadmap.VersionInput{})
	ticket := wren.Add(graph.Task, "Soon", first)

	wren.Refused(work.Claim, work.ClaimInput{Target: s.At(ticket.ID)}, fault.Conflict, "approval horizon")
	wren.Refused(work.Update, s.To(ticket, graph.Done), fault.Conflict, "approval horizon")
	wren.Refused(work.Update, work.UpdateInput{Target: s.At(ticket.ID), ParentID: &s.project.ID}, fault.NeedsHuman)
	wren.Refused(work.Update, work.UpdateInput{Target: s.At(first.ID), ParentID: new("")}, fault.NeedsHuman)
	wren.Refused(roadmap.SaveVersion, roadmap.VersionInput{VersionRef: s.ref("0.9"), Stage: graph.Current}, fault.NeedsHuman)
	wren.Refused(roadmap.SaveVersion, roadmap.VersionInput{VersionRef: s.ref("0.9"), Target: new(-1.0)}, fault.NeedsHuman)
	wren.Refused(roadmap.Save, roadmap.SaveInput{ID: s.project.ID, AutoAdvance: new(true)}, fault.NeedsHuman)

	through := roadmap.HorizonInput{OnRoadmap: s.on(), Through: "0.10", DryRun: true}
	mentions(t, s.Must(roadmap.SetHorizon, through).Message, "v0.9 starts now", "v0.10 waits behind v0.9", "2 runs")
	through.DryRun = false
	for range 2 {
		wren.Refused(roadmap.SetHorizon, through, fault.NeedsHuman, "inbox")
	}
	s.expectStages("0.9:planned 0.10:planned")
	late := wren.Add(graph.Task, "Slipped in", first)
	s.approve(s.Question(roadmap.KindHorizon))
	s.expectStages("0.9:current* 0.10:planned*")
	if n := len(s.runs(graph.Queued)); n != 2 {
		t.Errorf("%d runs are queued; want the 2 that the owner was told of", n)
	}
	wren.Refused(roadmap.Reorder, roadmap.ReorderInput{OnRoadmap: s.on(), Order: []string{"0.10", "0.9"}}, fault.NeedsHuman)
	wren.Refused(roadmap.DeleteVersion, s.ref("0.9"), fault.NeedsHuman)

	s.Must(roadmap.SetHorizon, roadmap.HorizonInput{OnRoadmap: s.on(), Through: "none"})
	s.expectStages("0.9:planned 0.10:planned")
	if n := len(s.runs(graph.Queued)); n != 0 {
		t.Errorf("%d runs are still queued", n)
	}

	// Without auto-advance, the next version waits for the owner.
	s.Must(roadmap.SetHorizon, through)
	s.Must(work.Update, s.To(ticket, graph.Done))
	s.Must(work.Update, s.To(late, graph.Done))
	s.expectStages("0.9:shipped* 0.10:planned*")
	s.Must(roadmap.Reorder, roadmap.ReorderInput{OnRoadmap: s.on(), Order: []string{"0.10", "0.9"}})
	s.version("0.10", roadmap.VersionInput{Stage: graph.Current})
	s.Must(roadmap.DeleteVersion, s.ref("0.9"))
	s.expectStages("0.10:current*")
}

func TestTheCapsHoldOnEveryRoute(t *testing.T) {
	s := newStudio(hubtest.New(t), roadmap.Terms{})
	wren := s.Agent("wren")
	version := s.version("1", roadmap.VersionInput{SuccessCriteria: new("More skippers"), Stage: graph.Current})
	spike := work.CreateInput{InWorkspace: s.In(), Type: graph.Task, Title: "Try it", Kind: "spike", ParentID: version.ID}
	for range 3 {
		wren.Create(spike)
	}
	wren.Refused(work.Create, spike, fault.TooManySpikes, "midnight UTC")
	s.Create(spike)
	plain := wren.Add(graph.Task, "Plain", version)
	wren.Refused(work.Update, work.UpdateInput{Target: s.At(plain.ID), Kind: new("Spike")}, fault.TooManySpikes)
	spike.ParentID = s.project.ID
	wren.Refused(work.Update, work.UpdateInput{Target: s.At(wren.Create(spike).ID), ParentID: &version.ID}, fault.TooManySpikes)

	var started *graph.Entity
	for i := range 5 {
		started = wren.Must(work.Claim, work.ClaimInput{Target: s.At(s.Add(graph.Task, fmt.Sprint("Ticket ", i), version).ID)})
	}
	wren.Refused(work.Claim, work.ClaimInput{Target: s.At(plain.ID)}, fault.Conflict, "5 tasks in progress")
	s.Refused(work.Update, s.To(plain, graph.InProgress), fault.Conflict, "5 tasks in progress")
	s.Refused(work.Create, work.CreateInput{InWorkspace: s.In(), Type: graph.Task, Title: "Below", ParentID: plain.ID, Status: graph.InProgress}, fault.Conflict)
	outside := s.Create(work.CreateInput{Type: graph.Task, Title: "Outside", Status: graph.InProgress})
	s.Refused(work.Update, work.UpdateInput{Target: s.At(outside.ID), ParentID: &version.ID}, fault.Conflict)
	s.Must(work.Update, s.To(started, graph.Done))
	wren.Must(work.Claim, work.ClaimInput{Target: s.At(plain.ID)})
}

func TestTheSchedulerKeepsToTheCap(t *testing.T) {
	t.Parallel()
	r := newRig(t, roadmap.Terms{})
	version := r.version("1", roadmap.VersionInput{SuccessCriteria: new("More skippers"), Items: &[]roadmap.ItemInput{{Title: "The sixth"}}})
	for range 5 {
		r.Create(work.CreateInput{Type: graph.Task, Title: "By hand", ParentID: version.ID, Status: graph.InProgress})
	}
	r.Must(roadmap.SetHorizon, roadmap.HorizonInput{OnRoadmap: r.on(), Through: "1"})
	if runs := r.runs(); len(runs) != 1 || !strings.Contains(runs[0].Waiting, "5 tasks in progress") {
		t.Errorf("the runs are %+v; want one that waits for the cap", runs)
	}
}

func TestAnOutcomeFollowsItsTasks(t *testing.T) {
	s := newStudio(hubtest.New(t), roadmap.Terms{})
	id := s.Must(roadmap.AddOutcome, roadmap.NewOutcome{Target: s.At(s.project.ID), Text: "Works\noffline"}).Project.Outcomes[0].ID
	expect := func(done bool, tasks roadmap.Tally) {
		t.Helper()
		if o := s.page().Outcomes[0]; o.DoneAt.IsZero() == done || o.Tasks != tasks {
			t.Fatalf("the outcome is %+v; want done %v with %+v", o, done, tasks)
		}
	}
	linked := work.CreateInput{Type: graph.Task, Title: "Cache", ParentID: s.project.ID, OutcomeIDs: &[]string{id}}
	a, b := s.Create(linked), s.Create(linked)
	s.Must(work.Update, s.To(a, graph.Done))
	expect(false, roadmap.Tally{Done: 1, Total: 2})
	s.Must(work.Update, s.To(b, graph.Done))
	expect(true, roadmap.Tally{Done: 2, Total: 2})
	s.Must(work.Update, s.To(b, graph.Todo))
	expect(false, roadmap.Tally{Done: 1, Total: 2})
	s.Must(work.Archive, s.At(b.ID))
	expect(true, roadmap.Tally{Done: 1, Total: 1})

	in := roadmap.OutcomeInput{Target: s.At(s.project.ID), OutcomeID: id}
	s.Must(roadmap.ToggleOutcome, in)
	expect(false, roadmap.Tally{Done: 1, Total: 1})
	s.Must(roadmap.RemoveOutcome, in)
	s.Refused(roadmap.ToggleOutcome, in, fault.NotFound)
}

func TestAPurgeTakesWordsAndLeavesTheHold(t *testing.T) {
	t.Parallel()
	s := newRig(t, roadmap.Terms{Guardrails: new("Nothing planned for Acme.")})
	version := s.version("1", roadmap.VersionInput{SuccessCriteria: new("Acme signs"), Items: &[]roadmap.ItemInput{{Title: "Call Acme"}}})
	s.Must(purge.Purge, purge.Input{Text: "planned"})
	if s.expectStages("1:planned"); strings.Contains(s.page().Project.Project.Guardrails, "planned") {
		t.Error("the guardrails kept the word")
	}
	s.Must(purge.Purge, purge.Input{ID: version.ID})
	if v := s.Get(version).Version; len(v.Items) > 0 || v.SuccessCriteria != purge.Gone {
		t.Errorf("the version kept %+v", v)
	}
}

// BenchmarkProjectPage reads a project of 50 versions, each with 40 tickets of which half are done.
func BenchmarkProjectPage(b *testing.B) {
	s := newStudio(hubtest.New(b), roadmap.Terms{})
	for i := range 50 {
		version := s.version(fmt.Sprint("0.", i), roadmap.VersionInput{Items: &[]roadmap.ItemInput{{Title: "An item with no ticket"}}})
		for j := range 40 {
			s.Create(work.CreateInput{Type: graph.Task, Title: fmt.Sprint("Ticket ", j), ParentID: version.ID, Status: []graph.Status{graph.Todo, graph.Done}[j%2]})
		}
	}
	for b.Loop() {
		s.page()
	}
}
