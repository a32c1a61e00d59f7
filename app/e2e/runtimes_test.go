//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json/jsontext"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"orghub/app/e2e/scripted"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/runner"
	"orghub/core/runner/runnertest"
	"orghub/core/secret"
)

var realAgents = []string{worker.Codex, worker.Claude, worker.OpenClaw}

// A studio is a hub that has the real agents, their keys and a git repository.
type studio struct {
	*machine
	model      *scripted.Model
	env        []string
	repository *graph.Entity
	checkout   string
}

func newStudio(t *testing.T, script scripted.Script) *studio {
	t.Helper()
	s := &studio{machine: newMachine(t), model: scripted.Serve(t, script), checkout: t.TempDir()}
	s.env = slices.Concat(s.model.ClaudeEnv(), s.model.CodexEnv(), s.model.OpenClawEnv(), []string{
		"ORGX_DISABLE_GATEWAY_WATCHDOG=1",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(s.home, "no-bus"), // spares the developer's keychain
	})
	for name, key := range providerKeys {
		s.env = append(s.env, name.Variable()+"="+key)
	}
	s.serve()
	s.git(s.checkout, "init", "-q")
	s.git(s.checkout, "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-q", "--allow-empty", "-m", "Begin")
	s.repository = s.ask[*graph.Entity]("repository.add", object{"path": s.checkout})
	s.configure(func(settings *dispatch.Settings) {
		settings.MaxAttempts, settings.MinFreeMiB = 1, 0
		for _, name := range realAgents {
			settings.Runtimes[name] = worker.Setup{Slots: 1, Path: s.tool(name)}
		}
	})
	return s
}

func (s *studio) serve() {
	cmd := s.command(s.env, s.orghub, "serve", "--listen", "127.0.0.1:0")
	cmd.Cancel, cmd.WaitDelay = nil, 0 // it has to outlast patience
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		if _, running := s.findHub(); running {
			s.run(nil, s.orghub, "shutdown")
		}
		if err := cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
			s.t.Errorf("the hub failed: %v", err)
		}
	})
	eventually(s.t, "the hub answers", func() bool {
		_, running := s.findHub()
		return running
	})
}

// ask runs an operation as the owner, and fails the test if the reply holds a key.
func (s *studio) ask[Result any](operation string, args object) (result Result) {
	s.t.Helper()
	reply := s.call[jsontext.Value](s.hub().Token, operation, args)
	if bytes.Contains(reply, []byte("planted-")) {
		s.t.Errorf("the reply to %s holds a key: %s", operation, reply)
	}
	s.decode(reply, &result)
	return result
}

func (s *studio) configure(change func(*dispatch.Settings)) {
	s.t.Helper()
	settings := s.ask[dispatch.State]("dispatch.status", nil).Settings
	change(&settings)
	s.ask[dispatch.State]("dispatch.configure", object{"settings": settings})
}

func (s *studio) git(dir string, args ...string) string {
	s.t.Helper()
	return strings.TrimSpace(string(s.run(nil, "git", append([]string{"-C", dir}, args...)...)))
}

// play makes a task for a runtime, and returns the id of its run.
func (s *studio) play(runtime string) string {
	s.t.Helper()
	task := s.ask[*graph.Entity]("entity.create", object{"type": "task", "title": "Greet as " + runtime, "repository_id": s.repository.ID})
	return s.ask[dispatch.Slice]("run.play", object{"ids": []string{task.ID}, "runtime": runtime}).Runs[0].ID
}

// await returns a run once it has ended, and its log.
func (s *studio) await(runID string) (view dispatch.RunView, log string) {
	s.t.Helper()
	eventually(s.t, "the run has ended", func() bool {
		view = s.ask[dispatch.RunView]("run.get", object{"id": runID})
		return view.Run.Status != graph.Queued && view.Run.Status != graph.Running
	})
	return view, s.ask[dispatch.LogPart]("run.log", object{"id": runID, "offset": 0}).Text
}

func (s *studio) notes() []*graph.Entity {
	s.t.Helper()
	return s.ask[op.Page[*graph.Entity]]("entity.list", object{"type": "note"}).Items
}

// greet is the script of an agent that does its task, and blurts out a key twice.
func greet(prompt string) []scripted.Step {
	_, name, _ := strings.Cut(prompt, "Greet as ")
	name = regexp.MustCompile(`^[a-z]*`).FindString(name)
	key := providerKeys[secret.Anthropic]
	return []scripted.Step{
		scripted.Call{Server: runner.Server, Tool: "orgx_write", Args: object{"type": "note", "title": name + " was here with " + key}},
		scripted.Write{Path: name + ".txt", Content: "Hello from " + name + "\n"},
		scripted.Answer(`{"status":"completed","summary":"Greeted with ` + key + `","decisions_needed":[],
			"artifacts":[{"name":"Greeting","artifact_type":"document","url":"` + name + `.txt","description":"A greeting"}]}`),
	}
}

func TestRealAgentsCompleteTasksAndOneIsRolledBack(t *testing.T) {
	s := newStudio(t, greet)
	var last dispatch.RunView
	for _, name := range realAgents {
		view, log := s.await(s.play(name))
		job := view.Run.Run
		if view.Run.Status != graph.Completed || view.Task.Status != graph.Done || job.Runtime != name {
			t.Fatalf("%s left its run %s and its task %s: %s\n%s", name, view.Run.Status, view.Task.Status, job.Result, log)
		}
		if got := s.git(s.checkout, "show", job.Branch+":"+name+".txt"); got != "Hello from "+name {
			t.Errorf("the branch of %s has the greeting %q", name, got)
		}
		if files := s.ask[dispatch.Inspection]("run.inspect", object{"id": view.Run.ID}).Diff.Files; len(files) != 1 {
			t.Errorf("%s changed %+v, want only its greeting", name, files)
		}
		if usage := runnertest.Usage(job.Usage); !strings.HasPrefix(usage, "300/0/30 ") || (job.Usage.CostUSD == nil) != (name == worker.Codex) {
			t.Errorf("%s used %s", name, usage)
		}
		wantTexts(t, "the log", log, "Greeted with "+secret.Redacted)
		if notes := s.notes(); len(notes) == 0 || notes[0].Title != name+" was here with "+secret.Redacted {
			t.Fatalf("%s left no note through MCP:\n%s", name, log)
		}
		last = view
	}
	if status := s.git(s.checkout, "status", "--porcelain"); status != "" {
		t.Errorf("the owner's checkout has changed: %s", status)
	}

	undone := s.ask[dispatch.Undone]("run.rollback", object{"id": last.Run.ID})
	task := s.ask[*graph.Entity]("entity.get", object{"id": last.Task.ID})
	if undone.Run.Status != graph.RolledBack || task.Status == graph.Done || len(s.notes()) != len(realAgents)-1 {
		t.Errorf("after the rollback the run is %s, the task is %s, and there are %d notes", undone.Run.Status, task.Status, len(s.notes()))
	}
	if left := s.git(last.Run.Run.Dir, "ls-files", "--cached", "--others"); left != "" {
		t.Errorf("after the rollback the work tree has %s", left)
	}
	s.wantNoKeyOnDisk()
}

func (s *studio) wantNoKeyOnDisk() {
	s.t.Helper()
	s.run(nil, s.orghub, "shutdown")
	err := filepath.WalkDir(s.data, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte("planted-")) {
			s.t.Errorf("%s holds a key", path)
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
}

func TestTheTokenCapStopsCodex(t *testing.T) {
	s := newStudio(t, always(scripted.Shell("echo one"), scripted.Shell("echo two"), scripted.Wait{}))
	s.configure(func(settings *dispatch.Settings) { settings.Budgets.RunTokens = 2 * scripted.InputTokens })
	view, log := s.await(s.play(worker.Codex))
	if job := view.Run.Run; !strings.Contains(job.Result, "200 tokens") || runnertest.Usage(job.Usage) != "200/0/20 unpriced" {
		t.Errorf("the run ended with %q, using %s:\n%s", job.Result, runnertest.Usage(job.Usage), log)
	}
}

func TestRealAgentsDieWithTheHub(t *testing.T) {
	s := newStudio(t, always(scripted.Wait{}))
	var runs []string
	for _, name := range realAgents {
		runs = append(runs, s.play(name))
	}
	eventually(t, "all are waiting for the model", func() bool { return s.model.Waiting() == len(realAgents) })
	s.killHub()
	killed := time.Now()
	eventually(t, "all have hung up", func() bool { return s.model.Waiting() == 0 })
	t.Logf("they outlived it by %v", time.Since(killed))
	for _, id := range runs { // waits out their last writes to the test's folders
		if err := (runner.Machine{}).Reap(t.Context(), id, ""); err != nil {
			t.Error(err)
		}
	}
}
