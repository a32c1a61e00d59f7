//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"orghub/app/e2e/scripted"
	githubfake "orghub/core/connect/github/fake"
	linearfake "orghub/core/connect/linear/fake"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline"
)

var undisturbed = flag.Bool("undisturbed", false, "also take the ticket through a hub that is never killed, with the agents' roles swapped")

const wantOutcome = `ticket: done, In Review on Linear
comment: A second agent has reviewed this, and it is ready for you: https://github.com/harbour/api/pull/1
comment: A second agent has reviewed this, and it is ready for you: https://github.com/harbour/web/pull/1
comment: Q1: b
comment: This is done in orghub.
comment: Work goes on once these are answered:
harbour/api: done, with 1 pull request
refs: refs/heads/bugfix/ID-api refs/heads/trunk
commits: + cents.txt + prices.txt + README.md
receipts: The review of ID passed; The checks of ID passed; The checks of ID failed
learnings: Prices are in cents.
harbour/web: done, with 1 pull request
refs: refs/heads/bugfix/ID-web refs/heads/trunk
commits: + comma.txt + guard.txt + page.txt + README.md
receipts: The review of ID passed; The checks of ID passed; The review of ID passed; The checks of ID passed; The review of ID blocks; The checks of ID passed
learnings: The page divides by the count.
`

func TestATicketGoesToDoneThoughTheHubIsKilledAtEveryStage(t *testing.T) {
	s := newShop(t, worker.Claude, worker.Codex, true)
	killed := s.deliver()
	if killed != wantOutcome {
		t.Errorf("the outcome is\n%s\nwant\n%s", killed, wantOutcome)
	}
	wantTexts(t, "the list of kills", strings.Join(s.kills(), "\n"),
		"run: triage", "run: prices.txt", "run: cents.txt", "run: guard.txt", "run: comma.txt", "run: review", "run: distil",
		"Linear: Work goes on", "Linear: A second agent", "Linear: This is done", "Linear: move",
		"push: /harbour/api", "push: /harbour/web", "GitHub: /repos/harbour/api/pulls", "GitHub: /repos/harbour/web/pulls",
		"GitHub: checks", "waiting: questions", "waiting: ready")
	if *undisturbed {
		if calm := newShop(t, worker.Codex, worker.Claude, false).deliver(); calm != killed {
			t.Errorf("left alone, the outcome is\n%s\nand killed it is\n%s", calm, killed)
		}
	}
}

// deliver plays the people's part, and returns what came of it.
func (s *shop) deliver() string {
	id := s.linear.Add(linearfake.Ticket{Title: "Fix prices", Body: "They are off.", Author: linearfake.Owner, Labels: []string{"hiveclaw"}})
	s.await("the questions are on the ticket", func() bool { return len(s.linear.Comments(id)) > 0 })
	s.killAt("waiting: questions")
	s.linear.Comment(id, linearfake.Owner, "Q1: b")
	var open op.Page[*graph.Entity]
	s.await("one question is left", func() bool {
		return s.try("entity.list", object{"type": "decision", "status": "pending"}, &open) && len(open.Items) == 1
	})
	s.ask[object]("decision.resolve", object{"id": open.Items[0].ID, "outcome": "approved", "answer": "Half up"})

	ready := func() bool { return s.isAt(graph.Split, graph.Ready, graph.Ready) && s.linear.State(id) == "In Review" }
	s.await("both pull requests are reviewed", ready)
	s.killAt("waiting: ready")
	s.github.Review(webRepository, 1, "ana", "changes_requested", "", githubfake.Note{Place: "page.txt:1", Body: "Use a comma"})
	s.await("the comment is acted on", func() bool {
		return s.has(webRepository, s.github.Pulls(webRepository)[0].Head, "comma.txt") && ready()
	})

	s.github.Merge(apiRepository, 1)
	s.github.Merge(webRepository, 1)
	var notes op.Page[*graph.Entity]
	s.await("it is over, and its lessons are drawn", func() bool {
		return s.isAt(graph.Over, graph.Over, graph.Over) && s.try("entity.list", object{"type": "note"}, &notes) && len(notes.Items) >= 2
	})
	s.wantNoKeyWithWorkers()
	return s.outcome(id)
}

// script is every agent. It goes by the prompt alone, so a run that is repeated does the same.
func (s *shop) script(prompt string) []scripted.Step {
	holds := func(text string) bool { return strings.Contains(prompt, text) }
	answer := func(errand, text string) []scripted.Step {
		s.prompted(prompt, errand, 1)
		return []scripted.Step{scripted.Answer(text)}
	}
	write := func(name string) []scripted.Step {
		s.prompted(prompt, name, 2) // once the file is written
		return []scripted.Step{
			scripted.Write{Path: name, Content: "Done\n"},
			scripted.Answer(`{"status":"completed","summary":"Changed it.","decisions_needed":[],"artifacts":[]}`),
		}
	}
	switch {
	case holds("Triage this ticket"):
		return answer("triage", `{"repositories":[{"repository":"api","change":"Serve prices"},{"repository":"web","change":"Show them"}],"reasoning":"Both.",
"questions":[{"question":"Which currency?","category":"scope","options":["Euros","Pounds"]},{"question":"Rounded how?","category":"design","options":[]}]}`)
	case !holds("Pounds") || !holds("Half up"):
		s.t.Errorf("a prompt lacks the answers:\n%s", prompt)
		return nil
	case holds("Distil what") && holds("b/page.txt"):
		return answer("distil", `{"learnings":[{"text":"The page divides by the count.","category":"gotcha","importance":3}]}`)
	case holds("Distil what"):
		return answer("distil", `{"learnings":[{"text":"Prices are in cents.","category":"convention","importance":4}]}`)
	case holds("Review another agent's change") && holds("b/page.txt") && !holds("b/guard.txt"):
		return answer("review", `{"verdict":"fail","summary":"Nearly.","findings":[{"severity":"P1","place":"page.txt:1","problem":"It divides by zero"}]}`)
	case holds("Review another agent's change"):
		return answer("review", `{"verdict":"pass","summary":"No critical issues.","findings":[]}`)
	case holds("Use a comma"):
		return write("comma.txt")
	case holds("It divides by zero"):
		return write("guard.txt")
	case holds("want 199, got 1.99"):
		return write("cents.txt")
	case holds("another agent is changing in " + apiRepository):
		return write("page.txt")
	}
	return write("prices.txt")
}

func (s *shop) checks(repository, commit string) []githubfake.Check {
	if repository == apiRepository && !s.has(repository, commit, "cents.txt") {
		return []githubfake.Check{{Name: "test", Result: "failure", Log: "want 199, got 1.99"}}
	}
	return []githubfake.Check{{Name: "test", Result: "success"}}
}

func (s *shop) has(repository, commit, file string) bool {
	return s.git(s.origin(repository), "ls-tree", commit, file) != ""
}

// isAt reports whether the ticket and its parts are at these steps.
func (s *shop) isAt(steps ...graph.Step) bool {
	var all pipeline.Overview
	if !s.try("pipeline.list", object{}, &all) || len(all.Items) != 1 {
		return false
	}
	return slices.EqualFunc(append([]pipeline.Standing{all.Items[0].Standing}, all.Items[0].Parts...), steps, func(at pipeline.Standing, step graph.Step) bool {
		return at.Task.Flow.Step == step
	})
}

func (s *shop) wantNoKeyWithWorkers() {
	environments, err := os.ReadFile(s.environments)
	if err != nil {
		s.t.Fatal(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	wantTexts(s.t, "the workers' environments", string(environments), "ORGX_AGENT_NAME=triager", "ORGX_AGENT_NAME=reviewer", "ORGX_AGENT_NAME=orgx-engineering")
	for _, key := range []string{linearfake.Key, githubfake.Key} {
		if strings.Contains(string(environments), key) || strings.Contains(s.prompts, key) {
			s.t.Errorf("a worker was given %s", key)
		}
	}
}

// outcome describes all that must not depend on a crash, less ids and hashes.
func (s *shop) outcome(ticketID string) string {
	card := s.ask[pipeline.Overview]("pipeline.list", nil).Items[0]
	var lines []string
	for _, comment := range s.linear.Comments(ticketID) {
		first, _, _ := strings.Cut(comment.Body, "\n")
		lines = append(lines, "comment: "+first)
	}
	slices.Sort(lines)
	lines = slices.Insert(lines, 0, fmt.Sprintf("ticket: %s, %s on Linear", card.Task.Status, s.linear.State(ticketID)))
	for _, part := range card.Parts {
		var receipts, learnings []string
		for _, e := range s.ask[op.Page[*graph.Entity]]("entity.list", object{"type": "receipt", "parent_id": part.Task.ID}).Items {
			receipts = append(receipts, e.Title)
		}
		for _, note := range s.notes() {
			if note.RepositoryID == part.Task.RepositoryID {
				learnings = append(learnings, note.Title)
			}
		}
		words := func(args ...string) string {
			return strings.Join(strings.Fields(s.git(s.origin(part.GitHub), args...)), " ")
		}
		lines = append(lines,
			fmt.Sprintf("%s: %s, with %s", part.GitHub, part.Task.Status, graph.Count(len(s.github.Pulls(part.GitHub)), "pull request")),
			"refs: "+words("for-each-ref", "--format=%(refname)"),
			"commits: "+words("log", "--name-only", "--format=tformat:+", part.Task.Flow.Branch),
			"receipts: "+strings.Join(receipts, "; "), "learnings: "+strings.Join(learnings, "; "))
	}
	return regexp.MustCompile(`\b[0-9a-f]{8}\b`).ReplaceAllString(strings.Join(lines, "\n")+"\n", "ID")
}
