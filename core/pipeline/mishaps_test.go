package pipeline_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	githubfake "orghub/core/connect/github/fake"
	linearfake "orghub/core/connect/linear/fake"
	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/pipeline"
	"orghub/core/pipeline/outside"
	"orghub/core/settings"
	"orghub/core/store"
	"orghub/core/work"
)

var approved = decision.ResolveInput{Outcome: graph.Approved}

func (r *rig) writes(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.code = func(worker.Job) string { return text }
}

// pushAsPerson commits a file on top of a branch of the API's origin.
func (r *rig) pushAsPerson(branch, name, text string) {
	git(r.T, r.clones[api], "checkout", "-q", "--detach", "origin/"+branch)
	commit(r.T, r.clones[api], name, text)
	git(r.T, r.clones[api], "push", "-q", "origin", "HEAD:"+branch)
}

// imported stores an entity while the hub is down, as no operation sets external ids.
func (r *rig) imported(e *graph.Entity) *graph.Entity {
	if err := r.hub.Close(); err != nil {
		r.T.Fatal(err)
	}
	db, err := store.Open(settings.DataDir(r.dir).Store(), store.Options{})
	if err != nil {
		r.T.Fatal(err)
	}
	e.WorkspaceID = r.Workspace
	if err := errors.Join(db.Update(r.T.Context(), store.ByHub, func(tx *store.Tx) error { return tx.Create(e) }), db.Close()); err != nil {
		r.T.Fatal(err)
	}
	r.boot(r.T)
	return e
}

func TestAConflictIsAskedAboutAndNoDraftIsPushed(t *testing.T) {
	t.Parallel()
	r := newRig(t, apiOnly, nil)
	task := r.Must(pipeline.Enter, r.At(r.Add(graph.Task, "Round prices", nil).ID))
	branch := r.await(graph.Ready).Task.Flow.Branch
	r.pushAsPerson(branch, "work.txt", "Theirs\n")
	r.writes("key = ghp_" + strings.Repeat("a1B2", 9) + "\n")
	r.Must(dispatch.Play, dispatch.PlayInput{IDs: []string{task.ID}})
	dir := r.await(graph.Halted).Run.Run.Dir
	holds(t, r.pending()[0].Title+r.pending()[0].Body, "conflicts with", "work.txt")

	marked, err := os.ReadFile(filepath.Join(dir, "work.txt"))
	if err != nil {
		t.Fatal(err)
	}
	r.writes(strings.ReplaceAll(string(marked), "ghp_", "")) // it leaves the markers
	r.answer(pipeline.KindHalt, approved)
	r.await(graph.Halted)
	r.writes("Both\n")
	r.answer(pipeline.KindHalt, approved)
	r.await(graph.Ready)
	holds(t, git(t, r.origins[api], "log", "-p", branch), "+Theirs", "+Both", "!a1B2", "!<<<<<<<", "!Merge")
	if refs := git(t, r.origins[api], "for-each-ref", "--format=%(refname:short)"); refs != branch+"\ntrunk" {
		t.Errorf("origin has the refs %q", refs)
	}

	r.Refused(work.Update, work.UpdateInput{ID: task.ID, RepositoryID: new(r.Must(pipeline.GetSettings, r.In()).Repositories[1].ID)}, fault.InvalidInput)
	r.Must(work.Update, r.To(r.Get(task), graph.Done))
	if r.await(graph.Over).Run.Run.Errand != "review" {
		t.Error("work that was not merged was distilled")
	}
}

func TestWhatPeopleDoDuringTheChecksSparesRuns(t *testing.T) {
	t.Parallel()
	r := newRig(t, apiOnly, nil)
	checksAre := func(result string) {
		r.github.SetChecks(func(string, string) []githubfake.Check { return []githubfake.Check{{Name: "test", Result: result}} })
	}
	checksAre("queued")
	r.writes("The same")
	task := r.Must(pipeline.Enter, r.At(r.Add(graph.Task, "Round prices", nil).ID))
	card := r.await(graph.Checks)
	branch := card.Task.Flow.Branch
	git(t, r.clones[api], "checkout", "-q", "--detach", "origin/trunk")
	commit(t, r.clones[api], "theirs.txt", "Rewritten")
	git(t, r.clones[api], "push", "-qf", "origin", "HEAD:"+branch)
	theirs := git(t, r.origins[api], "rev-parse", branch)
	hubtest.Eventually(t, "their commit is the one awaited", func() bool { return r.await(graph.Checks).Task.Flow.Head == theirs })

	checksAre("failure")
	if r.await(graph.Halted); len(r.prompts(coder)) != 3 || !strings.Contains(r.pending()[0].Title, "changed no file") {
		t.Fatalf("after %d runs it asks %q", len(r.prompts(coder)), r.pending()[0].Title)
	}
	checksAre("queued")
	r.answer(pipeline.KindHalt, approved)
	r.Must(dispatch.Rollback, dispatch.RollbackInput{ID: r.await(graph.Checks).Run.ID})
	holds(t, r.await(graph.Coding).Waiting, "stopped")
	r.github.Merge(api, 1)
	r.await(graph.Over)
	if r.Expect(graph.Done, task); len(r.prompts("reviewer")) != 0 {
		t.Error("a review was paid for")
	}
}

func TestAnImportedTaskFollowsItsTicket(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{"repositories":[{"repository":"api","change":""},{"repository":"web","change":""}],"reasoning":"Both.",
		"questions":[{"question":"Why?","category":"scope","options":[]}]}`, nil)
	id := r.linear.Add(linearfake.Ticket{Title: "Fix prices", Body: " They are off.\r\n", Author: founder})
	imported := r.imported(&graph.Entity{
		Type: graph.Task, Title: "[ENG-1] Fix prices", Body: " They are off.\r\n", Status: graph.Planning, ExternalIDs: map[string]string{pipeline.Linear: id},
	})
	r.Must(pipeline.Enter, r.At(imported.ID))
	r.await(graph.Questions)
	r.Must(dispatch.Play, dispatch.PlayInput{IDs: []string{imported.ID}}) // too early, and must cost nothing
	hubtest.Eventually(t, "the question is posted", func() bool { return len(r.linear.Comments(id)) == 1 })

	r.Must(work.Update, work.UpdateInput{ID: imported.ID, Paused: new(true)})
	r.answer(pipeline.KindQuestion, decision.ResolveInput{Outcome: graph.Approved, Answer: "Because"})
	holds(t, r.await(graph.Questions).Waiting, "paused")
	r.Must(work.Update, work.UpdateInput{ID: imported.ID, Paused: new(false)})
	card := r.await(graph.Split, graph.Ready, graph.Ready)
	if card.Task.Flow.Identifier != "ENG-1" || len(r.prompts("triager")) != 1 || len(r.prompts(coder)) != 2 {
		t.Errorf("%q took %d triages and %d runs", card.Task.Flow.Identifier, len(r.prompts("triager")), len(r.prompts(coder)))
	}

	r.Refused(work.Update, work.UpdateInput{ID: card.Parts[0].Task.ID, ParentID: new(r.Add(graph.Initiative, "Elsewhere", nil).ID)}, fault.InvalidInput)
	r.Must(work.Archive, r.At(card.Parts[0].Task.ID))
	r.github.Merge(web, 1)
	r.Expect(graph.InReview, r.await(graph.Split, graph.Over).Task)
	r.linear.Close(id, outside.Done)
	r.Expect(graph.Done, r.await(graph.Over, graph.Over).Task)
}

func TestStopAllHoldsTheStepsToo(t *testing.T) {
	t.Parallel()
	r := newRig(t, apiOnly, nil)
	r.github.SetChecks(func(string, string) []githubfake.Check { return []githubfake.Check{{Name: "test", Result: "queued"}} })
	r.Must(pipeline.Enter, r.At(r.Add(graph.Task, "Round prices", nil).ID))
	r.await(graph.Checks)
	r.Must(dispatch.StopAll, r.In())
	r.github.SetChecks(func(string, string) []githubfake.Check { return []githubfake.Check{{Name: "test", Result: "success"}} })
	for range 20 { // each has the task looked at
		holds(t, r.await(graph.Checks).Waiting, "stopped")
	}
	r.Must(dispatch.ResumeAll, r.In())
	r.await(graph.Ready)
}
