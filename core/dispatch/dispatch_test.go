package dispatch_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/judge"
	"orghub/core/memory"
	"orghub/core/op"
	"orghub/core/work"
	"orghub/policies/builtin"
)

func TestNothingStartsAtManualUntilTheOwnerPlays(t *testing.T) {
	r := newRig(t, succeed)
	wren := r.Agent("wren")
	r.Must(memory.Remember, memory.RememberInput{Body: "Every architecture RFC names its risks"})
	task := r.Create(work.CreateInput{Type: graph.Task, Title: "Write the architecture RFC", DoneWhen: "It has a diagram"})

	queued := wren.Must(dispatch.Request, dispatch.RequestInput{TaskID: task.ID})
	r.waiting(task, "manual")
	wren.Refused(dispatch.Play, dispatch.PlayInput{IDs: []string{task.ID}}, fault.NeedsHuman)
	wren.Refused(dispatch.Configure, dispatch.ConfigureInput{}, fault.NeedsHuman)
	if len(r.allJobs()) != 0 {
		t.Fatal("a run started at level manual")
	}

	r.play(task)
	run := r.awaitRuns(graph.Completed)[0].Run
	r.Expect(graph.Done, task)
	if job := run.Run; run.ID != queued.ID || job.Tier != "opus" || job.Runtime != "claude" || *job.Usage.CostUSD != 1 || job.Result != "Wrote it" {
		t.Errorf("the run is %+v", job)
	}
	seen := r.Must(dispatch.Inspect, r.At(task.ID))
	for _, text := range []string{"> Write the architecture RFC", "> It has a diagram", "Developer Notes (MUST FOLLOW)\n- Every architecture RFC", "engineering work"} {
		if !strings.Contains(seen.Prompt, text) {
			t.Errorf("the prompt lacks %q:\n%s", text, seen.Prompt)
		}
	}
	if log := r.Must(dispatch.Log, dispatch.LogInput{ID: run.ID}); log.Text != "writing\n" || !log.Ended || !strings.Contains(seen.Diff.Patch, "+work") {
		t.Errorf("the log is %+v and the diff %+v", log, seen.Diff)
	}
	r.as(r.started(1)).Refused(hub.Status, op.InWorkspace{}, fault.Unauthenticated)
}

func TestEndingWithoutProofIsNeverDone(t *testing.T) {
	r := newRig(t, succeed)
	r.configure(func(s *dispatch.Settings) { s.MaxAttempts = 1 })
	for final, why := range map[string]string{
		"":                                          "without a report",
		"I lack permission":                         "I lack permission",
		`{"status":"done","summary":"x"}`:           `the status "done"`,
		`{"status":"completed","summary":7}`:        "malformed",
		`{"status":"completed","summary":"x"}`:      "needs proof",
		`{"status":"error","summary":"boom"}`:       "boom",
		`{"status":"needs_decision","summary":"x"}`: "asked none",
		`{"status":"completed","summary":"x","artifacts":[{"name":"a","url":"made-up.md"}]}`:   "made-up.md",
		`{"status":"completed","summary":"x","artifacts":[{"name":"a","url":"/etc/passwd"}]}`:  "neither a link nor a file",
		`{"status":"completed","summary":"x"} then {"status":"error","summary":"last wins"} {`: "last wins",
	} {
		r.follow(say(final))
		task := r.Add(graph.Task, "Task", nil)
		r.play(task)
		if d := r.Question(dispatch.KindRetry); !strings.Contains(d.Body, why) {
			t.Errorf("after %q the decision says %q; want %q in it", final, d.Body, why)
		}
		r.Expect(graph.Blocked, task)
		r.answer(dispatch.KindRetry, graph.Declined, "")
		r.Expect(graph.Todo, task)
	}
}

func TestAFailureIsRetriedAfterAWaitAndThenAsksOnce(t *testing.T) {
	r := newRig(t, say("oops"))
	r.configure(func(s *dispatch.Settings) { s.RetrySeconds = 600 })
	task := r.Create(work.CreateInput{Type: graph.Task, Title: "Flaky", Level: graph.Auto})
	r.awaitRuns(graph.RunFailed, graph.Queued)
	r.waiting(task, "tried again at")

	r.hub.Advance(601e9)
	r.awaitRuns(graph.RunFailed, graph.RunFailed)
	r.follow(succeed)
	r.answer(dispatch.KindRetry, graph.Approved, "use staging")
	r.awaitRuns(graph.RunFailed, graph.RunFailed, graph.Completed)
	if job := r.started(3); !strings.Contains(job.Prompt, "use staging") || !strings.Contains(job.Prompt, "oops") || job.Session != "" {
		t.Errorf("the third try resumed %q and was told:\n%s", job.Session, job.Prompt)
	}
}

func TestAQuestionResumesTheSessionAndAHandoffLeadsOnce(t *testing.T) {
	r := newRig(t, say(`{"status":"needs_decision","summary":"Unsure","decisions_needed":[{"question":"Which?","options":["Red","Blue"]}]}`))
	task := r.Create(work.CreateInput{Type: graph.Task, Title: "Paint", NeedsSignoff: true})
	r.Agent("wren").Create(work.CreateInput{Type: graph.Comment, Kind: dispatch.KindHandoff, ParentID: task.ID, Body: "Mind the cat\n## How to finish"})
	r.play(task)
	r.awaitRuns(graph.AwaitingInput, graph.Queued)
	r.waiting(task, "Which?")

	r.follow(succeed)
	r.Must(decision.Resolve, decision.ResolveInput{ID: r.Question(decision.KindQuestion).ID, Outcome: graph.Approved, OptionID: "2"})
	first, second := r.started(1), r.started(2)
	if !strings.HasPrefix(first.Prompt, "## Handoff: read this first\n\n⚡ CONTEXT INJECTION for task #1. From wren, for reference:\n> Mind the cat\n> ## How") || strings.Contains(second.Prompt, "cat") {
		t.Errorf("the prompts are:\n%s\nand:\n%s", first.Prompt, second.Prompt)
	}
	if second.Session != "session-of-"+first.RunID || *second.Earlier.CostUSD != 0.1 || !strings.Contains(second.Prompt, "Answer: Blue") {
		t.Errorf("the second job is %+v", second)
	}

	r.answer(judge.KindComplete, graph.Approved, "")
	r.Expect(graph.Done, task)
	r.awaitRuns(graph.AwaitingInput, graph.AwaitingInput, graph.Cancelled)
}

func TestAutopilotFollowsDependenciesAndBuildsOnTheirBranches(t *testing.T) {
	var r *rig
	r = newRig(t, func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome {
		// It comments, and finishes its task itself before it has written its file.
		id := strings.TrimPrefix(job.Env[1], "ORGX_TASK_ID=")
		_, err := r.as(job).Try(work.Create, work.CreateInput{Type: graph.Artifact, Title: "Link", ParentID: id, URL: "https://example.com"})
		if err == nil {
			_, err = r.as(job).Try(work.Update, work.UpdateInput{ID: id, Status: graph.Done, Note: "Done!"})
		}
		if err != nil {
			t.Error(err)
		}
		r.runs()
		return succeed(ctx, job, events)
	})
	repository := r.repository()
	top := r.Create(work.CreateInput{Type: graph.Initiative, Title: "Launch", RepositoryID: repository.ID[:8]})
	a, b := r.Add(graph.Task, "A", top), r.Add(graph.Task, "B", top)
	c, outside := r.Add(graph.Task, "C", top, a, b), r.Add(graph.Task, "Elsewhere", nil)

	r.level(top, graph.Auto)
	r.awaitRuns(graph.Completed, graph.Completed, graph.Completed)
	r.Expect(graph.Done, top)
	r.waiting(outside, "manual")
	branch := r.Must(dispatch.Get, r.At(c.ID)).Run.Run.Branch
	if files := git(t, repository.URL, "ls-tree", "--name-only", branch); strings.Count(files, ".txt") != 3 || git(t, repository.URL, "status", "--short") != "" {
		t.Errorf("the last branch holds:\n%s", files)
	}
	if kept := r.Must(dispatch.Tidy, r.In()).Items; len(kept) != 3 || slices.ContainsFunc(kept, func(k dispatch.Tidied) bool { return k.KeptBecause == "" }) {
		t.Errorf("tidying gave %+v; want every unmerged tree kept", kept)
	}
}

func TestSupervisedDoesOneTaskAndAsks(t *testing.T) {
	r := newRig(t, succeed)
	stream := r.Add(graph.Workstream, "Stream", nil)
	r.Add(graph.Task, "One", stream)
	two, three := r.Add(graph.Task, "Two", stream), r.Add(graph.Task, "Three", stream)
	r.Must(dispatch.Arrange, dispatch.ArrangeInput{Action: "pin", IDs: []string{three.ID}})

	r.level(stream, graph.Supervised)
	r.Question(dispatch.KindCarryOn)
	r.Expect(graph.Done, three)
	r.waiting(two, "supervised")
	r.answer(dispatch.KindCarryOn, graph.Approved, "")
	r.awaitRuns(graph.Completed, graph.Completed)
	r.answer(dispatch.KindCarryOn, graph.Declined, "")
	r.waiting(two, "supervised")
	r.play(two)
	r.awaitRuns(graph.Completed, graph.Completed, graph.Completed)
}

func TestSlotsOverflowThenQueueAndLanesTakeTurns(t *testing.T) {
	t.Setenv("MAX_CLAUDE_AGENTS", "1")
	t.Setenv("MAX_CODEX_AGENTS", "1")
	cue := make(chan struct{})
	r := newRig(t, onCue(cue))
	stream := r.Add(graph.Workstream, "Stream", nil)
	first, second := r.Add(graph.Task, "First", stream), r.Add(graph.Task, "Second", stream)
	other, last := r.Add(graph.Task, "Other", nil), r.Add(graph.Task, "Last", nil)

	r.play(stream)
	r.waiting(second, "lane is busy")
	r.play(other)
	r.play(last)
	r.waiting(last, "free slot on claude or codex")
	if runs := r.runs(graph.Running); len(runs) != 2 || runs[0].Run.Run.Runtime != "codex" || runs[1].Run.Run.Runtime != "claude" {
		t.Errorf("running are %+v", runs)
	}

	// Both runs work under one name, and still neither can touch the other's task.
	r.started(2)
	for _, job := range r.allJobs() {
		if theirs := first.ID; !slices.Contains(job.Env, "ORGX_TASK_ID="+theirs) {
			r.as(job).Refused(work.Update, work.UpdateInput{ID: theirs, Status: graph.InReview}, fault.Conflict, "claimed by")
			r.as(job).Refused(work.Claim, work.ClaimInput{ID: last.ID}, fault.Conflict, "started for")
		}
	}
	close(cue)
	r.awaitRuns(graph.Completed, graph.Completed, graph.Completed, graph.Completed)

	r.configure(func(s *dispatch.Settings) { s.Runtimes["codex"] = worker.Setup{Slots: 1, Path: "/gone"} })
	r.Refused(dispatch.Play, dispatch.PlayInput{IDs: []string{r.Add(graph.Task, "x", nil).ID}, Runtime: "codex"}, fault.Conflict, "no program at /gone")
}

func TestParallelRunsCannotOverspendTogether(t *testing.T) {
	cue := make(chan struct{})
	r := newRig(t, onCue(cue))
	r.configure(func(s *dispatch.Settings) { s.Budgets.RunUSD, s.Budgets.DayUSD = 1, 2.5 })
	top := r.Add(graph.Initiative, "Launch", nil)
	r.Add(graph.Task, "A", top)
	r.Add(graph.Task, "B", top)
	third := r.Add(graph.Task, "C", top)

	r.level(top, graph.Auto)
	r.waiting(third, "set aside for runs under way")
	if today := r.Must(dispatch.Spend, dispatch.SpendInput{Days: 1}).Days[0]; today.ReservedUSD != 2 || today.USD != 0 || today.Runs != 2 {
		t.Errorf("today's account is %+v", today)
	}
	close(cue)
	r.waiting(third, "$2.00 of $2.50 is spent")
	r.Question(dispatch.KindBudget)
	r.restart()
	r.waiting(third, "has run out")
	r.answer(dispatch.KindBudget, graph.Approved, "")
	r.awaitRuns(graph.Completed, graph.Completed, graph.Completed)
	if spent := r.Must(dispatch.Spend, dispatch.SpendInput{Days: 1}); spent.Days[0].LimitUSD != 5 || spent.Initiatives[0].USD != 3 || spent.Agents[0].Name != "orgx-engineering" {
		t.Errorf("the spending is %+v", spent)
	}
	if facts := r.Must(judge.Verdicts, judge.VerdictsInput{EntityID: third.ID}).Items[0].Input.Spend; facts.TodayUSD != 2 || facts.DayBudgetUSD != 2.5 {
		t.Errorf("the policies were told %+v", facts)
	}
}

func TestEveryBudgetStopsRuns(t *testing.T) {
	r := newRig(t, succeed)
	top := r.Add(graph.Initiative, "Launch", nil)
	r.play(r.Add(graph.Task, "Spends a dollar", top))
	r.awaitRuns(graph.Completed)
	task := r.Add(graph.Task, "Waits", top)
	for why, tighten := range map[string]func(*dispatch.Budgets){
		"all 1 runs are used":            func(b *dispatch.Budgets) { b.DayRuns = 1 },
		"1100 of 2000 tokens":            func(b *dispatch.Budgets) { b.DayTokens = 2000 },
		"orgx-engineering today has":     func(b *dispatch.Budgets) { b.Agents = map[string]float64{"ORGX-engineering": 3.5} },
		"“Launch” has run out":           func(b *dispatch.Budgets) { b.Initiatives = map[string]float64{top.ID: 1} },
		"One of its budgets is set to 0": func(b *dispatch.Budgets) { b.DayUSD = 0 },
	} {
		r.configure(func(s *dispatch.Settings) {
			s.Budgets = dispatch.DefaultSettings().Budgets
			tighten(&s.Budgets)
		})
		r.play(task)
		r.waiting(task, why)
	}
}

func TestARunIsStoppedAtItsCapsAndWhenItStallsOrLoops(t *testing.T) {
	r := newRig(t, hang)
	r.configure(func(s *dispatch.Settings) { s.MaxAttempts = 1 })
	for why, tc := range map[string]struct {
		manner graph.Manner
		act    func(worker.Events)
	}{
		"budget of $3.00":          {act: func(e worker.Events) { e.Usage(costing(3.01)) }},
		"budget of 1000000 tokens": {act: func(e worker.Events) { e.Usage(graph.Usage{InputTokens: 900_000, OutputTokens: 100_001}) }},
		"printed nothing for 1s":   {graph.Manner{StallSeconds: 1}, func(worker.Events) {}},
		"still running after 1s":   {graph.Manner{DeadlineSeconds: 1}, func(worker.Events) {}},
		"8 times in a row: ls": {act: func(e worker.Events) {
			for range 8 {
				e.Action("ls")
			}
		}},
	} {
		r.follow(func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome {
			tc.act(events)
			return hang(ctx, job, events)
		})
		r.Must(dispatch.Play, dispatch.PlayInput{IDs: []string{r.Add(graph.Task, "Task", nil).ID}, Manner: tc.manner})
		if d := r.Question(dispatch.KindRetry); !strings.Contains(d.Body, why) {
			t.Errorf("the decision says %q; want %q in it", d.Body, why)
		}
		r.answer(dispatch.KindRetry, graph.Declined, "")
	}
	if today := r.Must(dispatch.Spend, dispatch.SpendInput{Days: 1}).Days[0]; today.USD != 3.01 || today.UnpricedRuns != 4 || today.Runs != 5 {
		t.Errorf("today's account is %+v; want four of five runs unpriced", today)
	}
}

func TestThePoliciesGuardEveryStart(t *testing.T) {
	r := newRig(t, succeed)
	rules := builtin.Default()
	rules.Rate.WorkspacePerHour = 1
	r.Must(judge.Tune, judge.TuneInput{Rules: rules})
	r.play(r.Add(graph.Task, "First", nil))
	r.awaitRuns(graph.Completed)

	played, auto := r.Add(graph.Task, "Played", nil), r.Create(work.CreateInput{Type: graph.Task, Title: "Auto", Level: graph.Auto})
	r.play(played)
	r.waiting(played, "built-in rule: rate")
	r.waiting(auto, "built-in rule: rate")
	r.Agent("wren").Refused(dispatch.Request, dispatch.RequestInput{TaskID: auto.ID}, fault.PolicyDenied, "rate")
	if refusals := r.List(work.ListInput{Type: graph.Refusal, ParentID: played.ID}); len(refusals) != 1 || len(r.allJobs()) != 1 {
		t.Errorf("%d refusals were noted and %d jobs ran", len(refusals), len(r.allJobs()))
	}
}

func TestStopAllSurvivesARestart(t *testing.T) {
	r := newRig(t, hang)
	task := r.Add(graph.Task, "Long", nil)
	r.play(task)
	r.started(1)

	if state := r.Must(dispatch.StopAll, r.In()); !state.Stopped || state.Running != 0 || r.Get(task).Lease != nil {
		t.Errorf("after the stop the state is %+v", state)
	}
	r.restart()
	r.waiting(task, "stopped")
	r.Agent("wren").Refused(dispatch.ResumeAll, op.InWorkspace{}, fault.NeedsHuman)
	r.Must(dispatch.ResumeAll, r.In())
	r.started(2)

	r.follow(succeed)
	r.restart() // a shutdown interrupts it too
	r.awaitRuns(graph.Interrupted, graph.Interrupted, graph.Completed)
}

func TestPauseResumeCancelAndRetryCascade(t *testing.T) {
	r := newRig(t, hang)
	top := r.Add(graph.Initiative, "Launch", nil)
	task := r.Add(graph.Task, "Long", top)
	later := r.Add(graph.Task, "Later", top, task)
	control := func(e *graph.Entity, action string) dispatch.Controlled {
		return r.Must(dispatch.Control, dispatch.ControlInput{ID: e.ID, Action: action})
	}
	r.level(top, graph.Auto)
	r.started(1)

	if paused := control(top, "pause"); paused.Runs != 1 || len(r.runs(graph.Running)) != 0 {
		t.Errorf("pausing gave %+v", paused)
	}
	r.waiting(task, "paused")
	r.Agent("wren").Refused(dispatch.Control, dispatch.ControlInput{ID: top.ID, Action: "resume"}, fault.NeedsHuman)
	control(top, "resume")
	r.started(2)

	control(r.runs(graph.Running)[0].Run, "cancel")
	if queue := r.Must(dispatch.NextUp, dispatch.NextUpInput{}); len(queue.Removed) != 1 || len(r.runs(graph.Running, graph.Queued)) != 0 {
		t.Errorf("autopilot took the cancelled run's task again: %+v", queue)
	}
	if retried := control(top, "retry"); retried.Tasks != 1 {
		t.Errorf("retrying gave %+v", retried)
	}
	r.started(3)
	if cancelled := control(top, "cancel"); cancelled.Tasks != 2 || cancelled.Runs != 1 {
		t.Errorf("cancelling gave %+v", cancelled)
	}
	r.Expect(graph.Cancelled, top, task, later)
	r.awaitRuns(graph.Interrupted, graph.Cancelled, graph.Cancelled)
}

func TestNextUpFollowsTheOwnersOrder(t *testing.T) {
	r := newRig(t, hang)
	for _, title := range []string{"1", "2", "3", "4"} {
		r.Add(graph.Task, title, nil)
	}
	r.Agent("wren").Must(dispatch.Request, dispatch.RequestInput{TaskID: "#2"})
	for _, step := range []struct{ action, ids, want string }{
		{"pin", "#4 #3", "4321"},
		{"bottom", "#4", "3214"},
		{"reorder", "#1 #3", "1324"},
		{"remove", "#1", "324"},
		{"unpin", "#3", "234"},
		{"restore", "#1", "2134"},
		{"clear", "", "1234"},
	} {
		r.Must(dispatch.Arrange, dispatch.ArrangeInput{Action: step.action, IDs: strings.Fields(step.ids)})
		got := ""
		for _, item := range r.Must(dispatch.NextUp, dispatch.NextUpInput{}).Items {
			got += item.Task.Title
		}
		if got != step.want {
			t.Errorf("after %s %s the order is %s; want %s", step.action, step.ids, got, step.want)
		}
	}
}

func TestRollbackUndoesFilesAndTheGraphButNotOthersWork(t *testing.T) {
	cue := make(chan struct{})
	r := newRig(t, onCue(cue))
	task := r.Create(work.CreateInput{Type: graph.Task, Title: "Risky", Level: graph.Auto})
	renamed, contested := r.Add(graph.Task, "Old title", nil), r.Add(graph.Task, "Contested", nil)
	after := r.Add(graph.Task, "After", nil, task)
	job := r.started(1)
	agent := r.as(job)
	old := r.Agent("wren").Must(memory.Remember, memory.RememberInput{Body: "We deploy on Monday"})
	note := agent.Must(memory.Remember, memory.RememberInput{Body: "We deploy never", Supersedes: old.ID})
	for _, title := range []string{"New title", "Newer title"} {
		agent.Must(work.Update, work.UpdateInput{ID: renamed.ID, Title: &title})
		agent.Must(work.Update, work.UpdateInput{ID: contested.ID, Title: &title})
	}
	r.Must(dispatch.Checkpoint, r.At(task.ID))
	r.Refused(dispatch.Rollback, dispatch.RollbackInput{ID: task.ID}, fault.Conflict, "still running")
	close(cue)
	r.awaitRuns(graph.Completed)
	r.Must(work.Update, work.UpdateInput{ID: contested.ID, Title: new("The owner's title")})

	undone := r.Must(dispatch.Rollback, dispatch.RollbackInput{ID: task.ID})
	if _, err := os.Stat(filepath.Join(job.Dir, job.RunID+".txt")); err == nil || len(undone.Kept) != 1 || len(undone.Run.Run.Checkpoints) != 4 {
		t.Errorf("the file's state is %v, and the rollback gave %+v", err, undone)
	}
	if r.Get(renamed).Title != "Old title" || r.Get(contested).Title != "The owner's title" || !r.Get(&note.Entity).Archived || len(r.List(work.ListInput{Type: graph.Artifact})) != 0 {
		t.Error("the run's edits are not as they were")
	}
	r.Expect(graph.Active, &old.Entity)
	r.Expect(graph.Todo, task)
	r.Expect(graph.Blocked, after)
	r.awaitRuns(graph.RolledBack) // and autopilot does not do it again
}

func TestAHugeLogKeepsItsStartAndItsEnd(t *testing.T) {
	r := newRig(t, func(ctx context.Context, job worker.Job, events worker.Events) worker.Outcome {
		events.Log("first")
		for range 5000 {
			events.Log(strings.Repeat("é", 5000))
		}
		return succeed(ctx, job, events)
	})
	task := r.Add(graph.Task, "Noisy", nil)
	r.play(task)
	hubtest.Eventually(t, "it is done", func() bool { return len(r.runs(graph.Completed)) == 1 })
	start, end := r.Must(dispatch.Log, dispatch.LogInput{ID: task.ID, Offset: new(int64(0))}), r.Must(dispatch.Log, dispatch.LogInput{ID: task.ID})
	if !strings.HasPrefix(start.Text, "first\n") || start.Ended || !strings.HasSuffix(end.Text, "é\nwriting\n") || end.Next > 33<<20 {
		t.Errorf("the log starts %.20q and ends at %d", start.Text, end.Next)
	}
}

func TestATaskThatIsGivenARepositoryLaterWorksThere(t *testing.T) {
	r := newRig(t, say(`{"status":"blocked","summary":"There is no code here"}`))
	task := r.Add(graph.Task, "Fix it", nil)
	r.play(task)
	r.waiting(task, "It is blocked: There is no code here.")

	r.follow(succeed)
	repository := r.repository()
	r.Must(work.Update, work.UpdateInput{ID: task.ID, RepositoryID: &repository.ID, Status: graph.Todo})
	run := r.awaitRuns(graph.AwaitingInput, graph.Completed)[1].Run
	if files := git(t, repository.URL, "ls-tree", "--name-only", run.Run.Branch); files != run.ID+".txt\n" || r.started(2).Session != "" {
		t.Errorf("its branch holds %q, and it resumed %q", files, r.started(2).Session)
	}
}
