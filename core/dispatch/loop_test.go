package dispatch_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/roadmap"
	"orghub/core/team"
	"orghub/core/work"
)

func (r *rig) loop(l graph.Loop) {
	r.Must(dispatch.SetLoop, dispatch.LoopInput{Agent: "wren", Loop: l})
}

func (r *rig) ticket(title string, parent *graph.Entity) *graph.Entity {
	return r.Create(work.CreateInput{Type: graph.Task, Title: title, Assignee: "wren", ParentID: parent.ID})
}

func (r *rig) says(agent, why string) {
	r.T.Helper()
	if got := r.Must(dispatch.Trigger, dispatch.AgentInput{Agent: agent}); got.Triggered || !strings.Contains(got.Reason, why) {
		r.T.Fatalf("a trigger gave %+v, want %q", got, why)
	}
}

func inOrder(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			tb.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestALoopTakesItsAgentsTicketsOneAtATime(t *testing.T) {
	cue := make(chan struct{})
	r := newRig(t, onCue(cue))
	wren, project := r.Agent("wren"), r.Add(graph.Initiative, "Shop", nil)
	l := graph.Loop{Enabled: true, Model: "small", Steps: []graph.LoopStep{{Description: "Greet ${agentId}", Enabled: true}, {Description: "Skipped"}}, Sections: []graph.PromptSection{
		{ID: "rules", Content: "No Fridays, ${agentName}.", Enabled: true}, {ID: "idle-handling"}, {ID: "tone", Content: "Be brief.", Enabled: true, Order: 15},
	}}
	wren.Refused(dispatch.SetLoop, dispatch.LoopInput{Agent: "wren", Loop: l}, fault.NeedsHuman)
	r.loop(l)
	r.Must(dispatch.ConfigureLoops, dispatch.LoopSettingsInput{Preamble: new("We mend roofs.")})
	last, top, begun := r.ticket("Last", project), r.ticket("Top", project), r.ticket("Begun", project)
	r.Must(work.Move, work.MoveInput{ID: top.ID, Before: last.ID})
	r.Must(work.Update, work.UpdateInput{ID: begun.ID, Status: graph.InProgress, TestPlan: new("Pour water on it."), Constraints: new("No nails.")})
	r.says("wren", "manual")
	preview := r.Must(dispatch.PreviewLoop, dispatch.PreviewInput{Agent: "wren"})

	r.loop(graph.Loop{})
	r.level(project, graph.Auto)
	r.says("wren", "switched off")
	r.loop(l)
	job := r.started(1)
	inOrder(t, job.Prompt, "We mend roofs.", "1. Greet wren\n\n", "Begun", "No nails.", "Pour water on it.", "## Your tickets", "Be brief.", "## The columns", "No Fridays, wren.", "## Before you end")
	foreseen, _, _ := strings.Cut(preview.Prompt, "## orghub brief") // which tells of the claim once there is one
	if job.Model != "small" || !strings.HasPrefix(job.Prompt, foreseen) || strings.Contains(job.Prompt, job.Token) || strings.Contains(job.Prompt, "nothing to do") {
		t.Errorf("the model is %q and the prompt:\n%s\nThe preview was:\n%s", job.Model, job.Prompt, preview.Prompt)
	}
	r.waiting(top, "one task at a time")
	close(cue)
	var taken []string
	for _, view := range r.awaitRuns(graph.Completed, graph.Completed, graph.Completed) {
		taken = append(taken, view.Task.Title)
	}
	if history := r.Must(dispatch.LoopHistory, dispatch.HistoryInput{Agent: "WREN"}).Items; !slices.Equal(taken, []string{"Begun", "Top", "Last"}) || len(history) != 3 {
		t.Errorf("it took %v, and its history has %d runs", taken, len(history))
	}

	// It waits behind what the agent does by itself, until that has gone quiet.
	wren.Must(work.Claim, work.ClaimInput{ID: r.Add(graph.Task, "By hand", nil).ID})
	r.waiting(r.ticket("Later", project), "has claimed")
	r.hub.Advance(31 * time.Minute)
	r.Must(dispatch.Sweep, r.In())
	r.started(4)

	r.Must(dispatch.ConfigureLoops, dispatch.LoopSettingsInput{QALead: new("wren")})
	inOrder(t, r.Must(dispatch.PreviewLoop, dispatch.PreviewInput{Agent: "wren"}).Prompt, "you test what others have built")
}

func TestALoopPausesATicketUntilTheOwnersHandoff(t *testing.T) {
	r := newRig(t, say(`{"status":"error","summary":"No luck"}`))
	r.configure(func(s *dispatch.Settings) { s.MaxAttempts = 10 })
	kit, project := r.Agent("kit"), r.Add(graph.Initiative, "Shop", nil)
	r.Agent("wren")
	r.loop(graph.Loop{Enabled: true})
	r.level(project, graph.Auto)
	task := r.ticket("Hard", project)
	hubtest.Eventually(t, "it is paused", func() bool { return r.Must(team.Ticket, r.At(task.ID)).LoopPause != nil })
	r.restart()
	kit.Client = r.as(worker.Job{Token: kit.Client.As.Token}).Client
	kit.Refused(work.Update, kit.To(task, graph.Todo), fault.NeedsHuman)
	kit.Must(dispatch.Handoff, dispatch.HandoffInput{ID: task.ID, Message: "Try the ladder"})
	if loops := r.Must(dispatch.Loops, r.In()).Items; len(loops[0].Paused) != 1 || len(r.allJobs()) != 6 {
		t.Fatalf("after %d runs the loop is %+v", len(r.allJobs()), loops[0])
	}

	r.follow(func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome {
		if strings.Contains(job.Prompt, "CONTEXT INJECTION") {
			return worker.Outcome{Failure: "slipped"}
		}
		return succeed(ctx, job, events)
	})
	r.Must(dispatch.Handoff, dispatch.HandoffInput{ID: task.ID, Message: "The key is under the mat"})
	inOrder(t, r.started(7).Prompt, "⚡ CONTEXT INJECTION", "From kit", "Try the ladder", "From the owner", "under the mat", "## Your task")
	hubtest.Eventually(t, "it is done", func() bool { return r.Get(task).Status == graph.Done })
	if len(r.allJobs()) != 8 {
		t.Errorf("it took %d runs, want the handoff in one of two more", len(r.allJobs()))
	}
}

func TestAMentionIsAnsweredWithoutTakingTheTask(t *testing.T) {
	r := newRig(t, say(`{"reply":"Looks fine"}`))
	wren, project := r.Agent("wren"), r.Add(graph.Initiative, "Shop", nil)
	r.Must(team.SaveMember, team.MemberInput{Name: "kit", DisplayName: "Kit Fox"})
	r.Must(team.SaveMember, team.MemberInput{Name: "ana", Human: true})
	task := r.ticket("Roof", project)
	comment := func(u *hubtest.User, text string) string {
		var woken []string
		for _, m := range u.Must(dispatch.Comment, dispatch.CommentInput{ID: task.ID, Body: text}).Mentions {
			woken = append(woken, fmt.Sprint(m.Agent, " ", m.Woken))
		}
		return strings.Join(woken, ", ")
	}
	if got := comment(r.Agent("narrow", op.InitiativesWrite), "@kit"); got != "kit false" {
		t.Errorf("an agent that may not ask for runs woke %s", got)
	}
	if got := comment(wren, "(@KIT FOX), @wren and @ana. Not me@narrow, @kitchen or @kit again."); got != "kit true, wren false, ana false" {
		t.Errorf("it woke %s", got)
	}
	if waiting := r.awaitRuns(graph.Queued)[0].Waiting; !strings.Contains(waiting, "manual") {
		t.Errorf("it waits because %s", waiting)
	}
	r.Must(work.Update, work.UpdateInput{ID: task.ID, Status: graph.Blocked, Note: "No tiles"})
	r.Must(dispatch.RunLoop, dispatch.AgentInput{Agent: "kit"})
	r.awaitRuns(graph.Completed)
	inOrder(t, r.started(1).Prompt, "You are kit", "From wren", "@KIT FOX")
	answer := r.List(work.ListInput{Type: graph.Comment, ParentID: task.ID})[0]
	if now := r.Get(task); answer.Author != "kit" || answer.Body != "Looks fine" || now.Assignee != "wren" || now.Status != graph.Blocked {
		t.Errorf("the answer is %+v, and the task %+v", answer, now)
	}

	// Two that always mention each other are stopped, on a task that is done too.
	r.follow(say(`{"reply":"@wren @kit what do you think?"}`))
	r.Must(work.Update, r.To(task, graph.Done))
	r.level(task, graph.Auto)
	comment(r.User, "@kit is it dry?")
	r.awaitRuns(slices.Repeat([]graph.Status{graph.Completed}, 8)...)
	if got := comment(wren, "@kit once more"); got != "kit false" {
		t.Errorf("past the limit it woke %s", got)
	}

	r.follow(say("No JSON"))
	comment(r.User, "@kit and now?")
	r.awaitRuns(append(slices.Repeat([]graph.Status{graph.Completed}, 8), graph.RunFailed)...)
	inOrder(t, r.List(work.ListInput{Type: graph.Comment, ParentID: task.ID})[0].Body, "kit could not answer")
	r.Expect(graph.Done, task)
}

func TestAMentionOfTheAssigneeQueuesItsTicket(t *testing.T) {
	r := newRig(t, succeed)
	r.Agent("wren")
	r.Agent("kit")
	task := r.ticket("Roof", r.Add(graph.Initiative, "Shop", nil))
	r.Create(work.CreateInput{Type: graph.Comment, ParentID: task.ID, Body: "@wren use slate; @kit, any view?"})
	r.waiting(task, "manual")
	r.play(task)
	runs := r.awaitRuns(graph.Completed, graph.Queued)
	if runs[0].Run.Assignee != "wren" || runs[1].Run.Assignee != "kit" {
		t.Errorf("the runs are of %s and %s", runs[0].Run.Assignee, runs[1].Run.Assignee)
	}
	inOrder(t, r.started(1).Prompt, "use slate")
	r.Expect(graph.Done, task)
}

func TestATicketIsBoundByItsProjectAndVersion(t *testing.T) {
	r := newRig(t, succeed)
	project := r.Must(roadmap.Save, roadmap.SaveInput{Title: new("Shop"), Guardrails: new("No tracking.")})
	outcome := r.Must(roadmap.AddOutcome, roadmap.NewOutcome{ID: project.ID, Text: "Dry houses"}).Project.Outcomes[0]
	version := r.Must(roadmap.SaveVersion, roadmap.VersionInput{ID: project.ID, Version: "0.1", Stage: graph.Current, SuccessCriteria: new("No leaks")}).Versions[0]
	task := r.Create(work.CreateInput{Type: graph.Task, Title: "Roof", ParentID: version.ID, Context: new("It is slate."), OutcomeIDs: &[]string{outcome.ID}})
	r.Agent("wren").Refused(work.Update, work.UpdateInput{ID: task.ID, OutcomeIDs: &[]string{}}, fault.NeedsHuman, "unlink")
	r.play(task)
	inOrder(t, r.started(1).Prompt, "It is slate.", "No leaks", "No tracking.")
}
