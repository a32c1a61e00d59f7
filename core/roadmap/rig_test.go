package roadmap_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"orghub/core/connect/telegram"
	"orghub/core/connect/telegram/fake"
	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/roadmap"
	"orghub/core/secret"
	"orghub/core/work"
)

func TestMain(m *testing.M) {
	if err := os.Setenv(secret.Telegram.Variable(), fake.Token); err != nil {
		panic(err)
	}
	hubtest.Main(m)
}

// A studio is an owner with one project.
type studio struct {
	*hubtest.User
	project *graph.Entity
}

func newStudio(u *hubtest.User, terms roadmap.Terms) studio {
	return studio{u, u.Must(roadmap.Save, roadmap.SaveInput{InWorkspace: u.In(), Title: new("Tidewatch"), Terms: terms})}
}

func (s studio) on() roadmap.OnRoadmap { return roadmap.OnRoadmap{Target: s.At(s.project.ID)} }

func (s studio) ref(name string) roadmap.VersionRef {
	return roadmap.VersionRef{OnRoadmap: s.on(), Version: name}
}

func (s studio) page() roadmap.Overview { return s.Must(roadmap.Get, s.At(s.project.ID)) }

func (s studio) version(name string, in roadmap.VersionInput) *graph.Entity {
	s.T.Helper()
	in.VersionRef = s.ref(name)
	return s.Must(roadmap.SaveVersion, in).Versions[0]
}

// stages lists the versions in order, with a star for each that is approved.
func (s studio) stages() string {
	var words []string
	for _, view := range s.page().Versions {
		v := view.Milestone.Version
		words = append(words, v.Name+":"+string(v.Stage)+map[bool]string{true: "*"}[v.Approved])
	}
	return strings.Join(words, " ")
}

func (s studio) expectStages(want string) {
	s.T.Helper()
	if got := s.stages(); got != want {
		s.T.Fatalf("the roadmap is %q; want %q", got, want)
	}
}

func (s studio) comments(about *graph.Entity, kind string) []*graph.Entity {
	return slices.DeleteFunc(s.List(work.ListInput{Type: graph.Comment, ParentID: about.ID}), func(e *graph.Entity) bool { return e.Kind != kind })
}

func (s studio) runs(statuses ...graph.Status) []dispatch.RunView {
	return s.Must(dispatch.List, dispatch.ListInput{InWorkspace: s.In(), Statuses: statuses}).Items
}

func (s studio) approve(d *graph.Entity) {
	s.T.Helper()
	s.Must(decision.Resolve, decision.ResolveInput{Target: s.At(d.ID), Outcome: graph.Approved})
}

// withRepository gives the project a repository, and returns where its VISION.md goes.
func (s studio) withRepository() string {
	dir := s.T.TempDir()
	git(s.T, dir, "init", "-q")
	git(s.T, dir, "commit", "-q", "--allow-empty", "-m", "First")
	repository := s.Must(dispatch.AddRepository, dispatch.RepositoryInput{InWorkspace: s.In(), Path: dir})
	s.Must(roadmap.Save, roadmap.SaveInput{InWorkspace: s.In(), ID: s.project.ID, RepositoryID: &repository.ID, VisionPath: new("VISION.md")})
	return filepath.Join(dir, "VISION.md")
}

// A reply is what a fake worker does when it is asked for a proposal.
type reply func(context.Context, worker.Job) worker.Outcome

func say(final string) reply {
	return func(context.Context, worker.Job) worker.Outcome { return worker.Outcome{Final: final} }
}

// A rig is a real hub, with real git, whose runtime does tickets and gives scripted proposals.
type rig struct {
	studio
	hub  *hubtest.Hub
	dir  string
	chat fake.Server

	mu      sync.Mutex
	replies []reply
	asked   []worker.Job // for a proposal
	worked  []worker.Job
}

func newRig(t *testing.T, terms roadmap.Terms, replies ...reply) *rig {
	r := &rig{dir: t.TempDir(), replies: replies}
	r.boot(t)
	settings := r.Must(dispatch.Status, r.In()).Settings
	settings.RetrySeconds, settings.MaxLoad, settings.MinFreeMiB = 0, 0, 0
	r.Must(dispatch.Configure, dispatch.ConfigureInput{Settings: settings})
	r.studio = newStudio(r.User, terms)
	return r
}

func (r *rig) boot(tb testing.TB) {
	chat := httptest.NewServer(&r.chat)
	tb.Cleanup(chat.Close)
	r.hub = hubtest.StartAs(tb, r.dir, hub.Options{Runtimes: map[string]worker.Runtime{worker.Claude: r}, Telegram: &telegram.Client{Base: chat.URL, HTTP: chat.Client()}})
	r.User = r.hub.Owner(tb)
}

func (r *rig) Locate(worker.Setup) (string, error) { return "/fake", nil }

// Run leaves a file behind, whatever it is asked.
func (r *rig) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	events.Started(false)
	if err := os.WriteFile(filepath.Join(job.Dir, job.RunID+".txt"), []byte("work\n"), 0o600); err != nil {
		return worker.Outcome{}, err
	}
	next := say(`{"status":"completed","summary":"Wrote it"}`)
	r.mu.Lock()
	if !strings.Contains(string(job.Schema), "no_improvements") {
		r.worked = append(r.worked, job)
	} else if r.asked = append(r.asked, job); len(r.asked) <= len(r.replies) {
		next = r.replies[len(r.asked)-1]
	} else {
		next = nil
	}
	r.mu.Unlock()
	if next == nil {
		return worker.Outcome{}, errors.New("it was asked once too often")
	}
	return next(ctx, job), nil
}

func (r *rig) jobs() (asked, worked []worker.Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.asked), slices.Clone(r.worked)
}

func git(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	out, err := exec.CommandContext(tb.Context(), "git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func mentions(tb testing.TB, text string, wanted ...string) {
	tb.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			tb.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}
