package pipeline_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"orghub/core/connect/github"
	githubfake "orghub/core/connect/github/fake"
	"orghub/core/connect/linear"
	linearfake "orghub/core/connect/linear/fake"
	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/pipeline"
	"orghub/core/pipeline/outside"
	"orghub/core/secret"
	"orghub/core/work"
)

func TestMain(m *testing.M) {
	for name, key := range map[secret.Name]string{secret.Linear: linearfake.Key, secret.GitHub: githubfake.Key} {
		if err := os.Setenv(name.Variable(), key); err != nil {
			panic(err)
		}
	}
	m.Run()
}

const (
	api, web = "harbour/api", "harbour/web"
	founder  = linearfake.Owner

	passes = `{"verdict":"pass","summary":"No critical issues.","findings":[{"severity":"P3","place":"","problem":"A nit"}]}`
	blocks = `{"verdict":"pass","summary":"Nearly.","findings":[{"severity":"P1","place":"work.txt:1","problem":"It divides by zero"}]}`
)

// A rig is a real hub with real git remotes, fake services, and a runtime that follows a script.
type rig struct {
	*hubtest.User
	hub     *hubtest.Hub
	dir     string
	linear  linearfake.Server
	github  *githubfake.Server
	origins map[string]string // bare repositories by name
	clones  map[string]string

	mu      sync.Mutex
	answers map[string][]string // by agent: its next last messages, of which the last is repeated
	code    func(worker.Job) string
	jobs    []worker.Job
}

func newRig(tb testing.TB, findings string, adjust func(*pipeline.Settings)) *rig {
	r := &rig{dir: tb.TempDir(), origins: map[string]string{}, clones: map[string]string{}}
	r.answers = map[string][]string{
		"triager": {findings}, "reviewer": {passes},
		"librarian": {`{"learnings":[{"text":"Prices are in cents.","category":"convention","importance":9}]}`},
	}
	r.code = func(job worker.Job) string { return job.RunID }
	for _, name := range []string{api, web} {
		origin, clone := tb.TempDir(), tb.TempDir()
		git(tb, origin, "init", "-q", "--bare", "-b", "trunk")
		git(tb, clone, "clone", "-q", origin, ".")
		commit(tb, clone, "README.md", "This is "+name)
		git(tb, clone, "push", "-q", "origin", "HEAD:trunk")
		commit(tb, clone, "private.txt", "Not pushed, and not to be")
		r.origins[name], r.clones[name] = origin, clone
	}
	r.github = githubfake.New(r.origins)
	r.github.SetChecks(func(string, string) []githubfake.Check { return []githubfake.Check{{Name: "test", Result: "success"}} })
	r.boot(tb)

	dispatching := r.Must(dispatch.Status, r.In()).Settings
	dispatching.RetrySeconds, dispatching.MaxLoad, dispatching.MinFreeMiB, dispatching.Budgets.DayRuns = 0, 0, 0, 1000
	r.Must(dispatch.Configure, dispatch.ConfigureInput{Settings: dispatching})
	settings := pipeline.Settings{Linear: true, GitHubIssues: true, People: []string{founder, "@Ana"}, Level: graph.Auto}
	for _, name := range []string{api, web} {
		settings.Repositories = append(settings.Repositories, pipeline.Repository{ID: r.Must(dispatch.AddRepository, dispatch.RepositoryInput{Path: r.clones[name]}).ID, GitHub: name})
	}
	if adjust != nil {
		adjust(&settings)
	}
	r.Must(pipeline.Configure, pipeline.ConfigureInput{Settings: settings})
	return r
}

func (r *rig) boot(tb testing.TB) {
	tickets, forge := httptest.NewServer(&r.linear), httptest.NewServer(r.github)
	tb.Cleanup(tickets.Close)
	tb.Cleanup(forge.Close)
	r.hub = hubtest.StartAs(tb, r.dir, hub.Options{Runtimes: map[string]worker.Runtime{worker.Claude: r}, Services: pipeline.Services{
		Linear: func(key string) (outside.Tracker, error) { return linear.New(tickets.URL, key, nil) },
		GitHub: func(key string) (outside.Forge, error) { return github.New(forge.URL, key, nil) },
	}})
	r.User = r.hub.Owner(tb)
}

func git(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "git", slices.Concat([]string{"-C", dir, "-c", "user.name=Ana", "-c", "user.email=ana@example.com"}, args)...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

func commit(tb testing.TB, dir, name, text string) {
	tb.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	git(tb, dir, "add", name)
	git(tb, dir, "commit", "-qm", "Add "+name)
}

func (r *rig) Locate(worker.Setup) (string, error) { return "/fake", nil }

// Run writes work.txt in every run, so that an errand's edit would show if it were kept.
func (r *rig) Run(_ context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	events.Started(false)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.jobs = append(r.jobs, job)
	final, text := `{"status":"completed","summary":"Done, @everyone. Closes #1"}`, r.code(job)
	if next := r.answers[job.Agent]; next != nil {
		final, text, r.answers[job.Agent] = next[0], "scribbled by an errand", next[min(1, len(next)-1):]
	}
	return worker.Outcome{Final: final}, os.WriteFile(filepath.Join(job.Dir, "work.txt"), []byte(text), 0o600)
}

func (r *rig) script(agent string, answers ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answers[agent] = answers
}

// prompts returns those that an agent was given, oldest first.
func (r *rig) prompts(agent string) (all []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, job := range r.jobs {
		if job.Agent == agent {
			all = append(all, job.Prompt)
		}
	}
	return all
}

const coder = "orgx-engineering"

func (r *rig) cards() []pipeline.Card { return r.Must(pipeline.List, pipeline.ListInput{}).Items }

// await polls until the newest ticket and its parts are at these steps, with no run under way.
func (r *rig) await(steps ...graph.Step) pipeline.Card {
	r.T.Helper()
	var card pipeline.Card
	var got []graph.Step
	defer func() {
		if !slices.Equal(got, steps) {
			r.T.Logf("the steps are %v: %+v", got, card)
		}
	}()
	hubtest.Eventually(r.T, fmt.Sprint("the steps are ", steps), func() bool {
		if _, err := r.Try(pipeline.Poll, r.In()); err != nil {
			r.T.Log("a poll failed:", err)
		}
		cards := r.cards()
		if got = nil; len(cards) == 0 {
			return false
		}
		card = cards[0]
		for _, s := range append([]pipeline.Standing{card.Standing}, card.Parts...) {
			if got = append(got, s.Task.Flow.Step); s.Run != nil && s.Run.Status == graph.Running {
				return false
			}
		}
		return slices.Equal(got, steps)
	})
	return card
}

// awaitComments waits until a ticket on Linear has so many of the hub's comments, and returns them.
func (r *rig) awaitComments(id string, n int) (ours []string) {
	r.T.Helper()
	hubtest.Eventually(r.T, fmt.Sprint("the ticket has ", n, " comments"), func() bool {
		r.Must(pipeline.Poll, r.In())
		ours = nil
		for _, c := range r.linear.Comments(id) {
			if strings.Contains(c.Body, "`orghub:") {
				ours = append(ours, c.Body)
			}
		}
		return len(ours) >= n
	})
	if len(ours) != n {
		r.T.Errorf("the ticket has %q; want %d comments", ours, n)
	}
	return ours
}

func (r *rig) pending() []*graph.Entity {
	return r.List(work.ListInput{Type: graph.Decision, Status: graph.Pending})
}

// answer resolves the one pending decision.
func (r *rig) answer(kind string, in decision.ResolveInput) {
	r.T.Helper()
	hubtest.Eventually(r.T, "a decision is pending", func() bool { return len(r.pending()) > 0 })
	if pending := r.pending(); len(pending) != 1 || pending[0].Decision.Kind != kind {
		r.T.Fatalf("%d decisions are pending, the first %+v; want one of kind %s", len(pending), pending[0], kind)
	}
	in.ID = r.pending()[0].ID
	r.Must(decision.Resolve, in)
}

// holds checks a text for parts, and for the absence of those that start with "!".
func holds(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(text, part) == absent {
			tb.Errorf("having %q is %t in:\n%s", part, absent, text)
		}
	}
}
