package demo_test

import (
	"encoding/json/v2"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"orghub/app/demo"
	"orghub/core/client"
	"orghub/core/cloud"
	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/roadmap"
	"orghub/core/work"
)

// A machine is a user's computer, with everything set up that a real hub would use.
type machine struct {
	home     string
	requests atomic.Int32
}

func newMachine(t *testing.T) *machine {
	m := &machine{home: t.TempDir()}
	services := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { m.requests.Add(1) }))
	t.Cleanup(services.Close)
	programs := t.TempDir()
	for _, name := range []string{"claude", "codex", "openclaw", "git", "shell"} {
		if err := os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\n: >\"$HOME/ran-"+name+"\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{
		"HOME": m.home, "USERPROFILE": m.home, "ORGHUB_DATA": m.home, "XDG_DATA_HOME": m.home, "XDG_CONFIG_HOME": m.home, "XDG_CACHE_HOME": m.home,
		"PATH": programs, "SHELL": filepath.Join(programs, "shell"), "DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(m.home, "bus"),
		"ORGX_BASE_URL": services.URL, "LINEAR_API_URL": services.URL, "GITHUB_API_URL": services.URL,
		"ORGX_API_KEY": "oxk_not_a_real_key", "LINEAR_API_KEY": "not-a-real-key", "GITHUB_TOKEN": "not-a-real-key", "ANTHROPIC_API_KEY": "not-a-real-key",
	} {
		t.Setenv(name, value)
	}
	return m
}

// One test, as a start compiles the policies.
func TestDemo(t *testing.T) {
	m := newMachine(t)
	d, err := demo.Start(t.Context(), time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	visitor := func(t *testing.T) *hubtest.User { return &hubtest.User{T: t, Client: client.Client{Hub: d.Address}} }
	t.Run("it says that it is a demo, and has no warning", func(t *testing.T) {
		if status := visitor(t).Must(hub.Status, op.InWorkspace{}); !status.Demo || len(status.Warnings) > 0 {
			t.Errorf("the status is %+v", status)
		}
	})
	t.Run("answers move the work on", func(t *testing.T) { answerEverything(t, visitor(t)) })
	t.Run("a launch is answered with a proposal", func(t *testing.T) { launch(t, visitor(t)) })
	t.Run("what reaches outside is refused", func(t *testing.T) { reachOutside(t, visitor(t), m.home) })

	if err := d.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(string(d.Data)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the data folder is left behind: %v", err)
	}
	if left, err := os.ReadDir(m.home); len(left) > 0 || err != nil {
		t.Errorf("the home folder holds %v (%v); want nothing written and no program run", left, err)
	}
	if n := m.requests.Load(); n > 0 {
		t.Errorf("%d requests went to the user's services", n)
	}
}

func pending(u *hubtest.User) []*graph.Entity {
	return u.List(work.ListInput{Type: graph.Decision, Status: graph.Pending})
}

func answerEverything(t *testing.T, u *hubtest.User) {
	if spent := u.Must(dispatch.List, dispatch.ListInput{Statuses: []graph.Status{graph.Completed}}).Items; len(spent) < 7 {
		t.Errorf("the week has %d completed runs; want at least 7", len(spent))
	}
	asked := pending(u)
	if len(asked) != 3 {
		t.Fatalf("%d decisions wait; want a run's question, a failure and an agent's question", len(asked))
	}
	for _, d := range asked {
		answer := decision.ResolveInput{Target: u.At(d.ID), Outcome: graph.Approved}
		if options := d.Decision.Options; len(options) > 0 {
			answer.OptionID = options[0].ID
		}
		u.Must(decision.Resolve, answer)
		if d.Decision.Blocking {
			hubtest.Eventually(t, d.Title+" has let its task finish", func() bool { return u.Must(work.Get, u.At(d.ParentID)).Status == graph.Done })
		}
	}

	own := u.Add(graph.Task, "A visitor's own task", nil)
	run := u.Must(dispatch.Play, dispatch.PlayInput{IDs: []string{own.ID}}).Runs[0]
	hubtest.Eventually(t, "the visitor's task is done", func() bool { return u.Get(run).Status == graph.Completed })
	if diff := u.Must(dispatch.Inspect, u.At(run.ID)).Diff; len(diff.Files) != 1 || diff.Files[0].Added != 2 {
		t.Errorf("its diff is %+v; want two lines in one file", diff)
	}
}

func launch(t *testing.T, u *hubtest.User) {
	initiatives := u.List(work.ListInput{Type: graph.Initiative})
	project := initiatives[slices.IndexFunc(initiatives, func(e *graph.Entity) bool { return e.Project != nil })]
	u.Must(roadmap.Launch, u.At(project.ID))
	hubtest.Eventually(t, "a version is proposed", func() bool { return len(pending(u)) == 1 })
}

func reachOutside(t *testing.T, u *hubtest.User, home string) {
	if state, err := json.Marshal(u.Must(cloud.Status, struct{}{})); err != nil || strings.Contains(string(state), "environment") {
		t.Errorf("OrgX stands as %s (%v); want no key", state, err)
	}
	u.Refused(work.Create, work.CreateInput{Type: graph.Repository, Title: "Home", URL: home}, fault.InvalidInput)

	for name, input := range map[string]map[string]any{
		"key.list": {}, "key.set": {"name": "openai", "value": "not-a-real-key"}, "key.delete": {"name": "openai"},
		"client.list": {}, "client.connect": {"client": "codex", "digest": "0"}, "client.probe": {"client": "codex"},
		"import.markdown": {"path": home}, "export.markdown": {"path": filepath.Join(home, "export.md")},
		"repository.add": {"path": home}, "policy.replay": {"path": home},
		"team.discover": {}, "team.audit": {}, "team.guide_settings": {"enabled": true}, "suite.apply": {},
		"cloud.pair": {}, "pipeline.poll": {}, "topics.test": {}, "telemetry.set": {"enabled": true}, "gateway.check": {},
		"desktop.get": {}, "desktop.configure": {}, "import.discover": {}, "path.complete": {"text": home},
	} {
		u.Refused(op.Op[map[string]any, any]{Name: name}, input, fault.Forbidden, "the demo")
	}
}
