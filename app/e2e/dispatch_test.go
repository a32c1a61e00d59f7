//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"orghub/app/e2e/scripted"
	"orghub/app/selftest"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/op"
)

// The tasks that do not simply succeed, by number.
const (
	failsOnce = "2"
	asks      = "5"
	outlasts  = "10"
)

var taskNumber = regexp.MustCompile(`working unattended on task #(\d+)`)

func report(status, question string) scripted.Answer {
	if question != "" {
		question = fmt.Sprintf(`{"question":%q,"summary":"","options":[],"blocking":true}`, question)
	}
	return scripted.Answer(fmt.Sprintf(`{"status":%q,"summary":"Scripted.","artifacts":[],"decisions_needed":[%s]}`, status, question))
}

// twelveTasks has each task write N.txt.
func twelveTasks(prompt string) []scripted.Step {
	match := taskNumber.FindStringSubmatch(prompt)
	if match == nil {
		return nil
	}
	n, again := match[1], strings.Contains(prompt, "The last run of this task")
	write := scripted.Write{Path: n + ".txt", Content: n + "\n"}
	switch {
	case n == failsOnce && !again:
		return []scripted.Step{report("error", "")}
	case n == asks && !strings.Contains(prompt, "Use teal"):
		return []scripted.Step{report("needs_decision", "Which colour?")}
	case n == outlasts && !again:
		return []scripted.Step{scripted.Shell("touch begun; sleep 600"), scripted.Wait{}}
	case again: // a resumed session may already have taken a step
		return []scripted.Step{write, write, write, report("completed", "")}
	}
	return []scripted.Step{write, report("completed", "")}
}

// An office is a machine whose hub runs the real Claude Code on a scripted model.
type office struct {
	*machine
	env []string
}

// do runs a command as the owner. It starts the hub if need be.
func (o office) do[Result any](args ...string) (result Result) {
	o.t.Helper()
	o.decode(o.run(o.env, o.orghub, append(args, "--owner", "--json")...), &result)
	return result
}

func (o office) ask[Result any](operation string, args object) Result {
	o.t.Helper()
	return o.call[Result](o.hub().Token, operation, args)
}

func (o office) runs(statuses ...graph.Status) []dispatch.RunView {
	return o.ask[op.Page[dispatch.RunView]]("run.list", object{"statuses": statuses}).Items
}

func (o office) pending(title string) (found *graph.Entity) {
	o.t.Helper()
	eventually(o.t, "the owner is asked: "+title, func() bool {
		decisions := o.ask[op.Page[*graph.Entity]]("entity.list", object{"type": "decision", "status": "pending"}).Items
		if i := slices.IndexFunc(decisions, func(d *graph.Entity) bool { return strings.Contains(d.Title, title) }); i >= 0 {
			found = decisions[i]
		}
		return found != nil
	})
	return found
}

// workers lists the processes that are in a work tree.
func (o office) workers() (names []string) {
	all, err := process.ProcessesWithContext(o.t.Context())
	if err != nil {
		o.t.Fatal(err)
	}
	for _, p := range all {
		if dir, err := p.Cwd(); err == nil && strings.Contains(dir, o.data+string(filepath.Separator)) {
			names = append(names, fmt.Sprint(p.Pid, " in ", dir))
		}
	}
	return names
}

// seed makes three lanes. Each task follows the one three before it, and the last follows all.
func (o office) seed(repository string) (initiative *graph.Entity) {
	o.run(nil, "git", "init", "-q", repository)
	o.run(nil, "git", "-C", repository, "-c", "user.name=u", "-c", "user.email=u@example.com", "commit", "-qm", "first", "--allow-empty")
	initiative = o.ask[*graph.Entity]("entity.create", object{"type": "initiative", "title": "Launch", "repository_id": o.do[graph.Entity]("repo", "add", repository).ID})
	var lanes []string
	for i := range 3 {
		lanes = append(lanes, o.ask[graph.Entity]("entity.create", object{"type": "workstream", "title": fmt.Sprint("Lane ", i), "parent_id": initiative.ID}).ID)
	}
	for n := 1; n <= 12; n++ {
		var after []string
		if n > 3 {
			after = append(after, fmt.Sprint("#", n-3))
		}
		if n == 12 {
			after = append(after, "#10", "#11")
		}
		o.ask[object]("entity.create", object{"type": "task", "title": fmt.Sprint("Step ", n), "parent_id": lanes[n%3], "depends_on": after})
	}
	return initiative
}

func TestAutopilotFinishesThroughEverySetback(t *testing.T) {
	o := office{newMachine(t), scripted.Serve(t, twelveTasks).ClaudeEnv()}
	for _, setting := range [][2]string{{"claude.path", o.tool("claude")}, {"prefer", "claude"}, {"retry_seconds", "1"}, {"max_load", "0"}, {"min_free_mib", "0"}} {
		o.do[object]("runtime", "set", setting[0], setting[1])
	}
	o.do[object]("budget", "set", "day_runs", "9")
	repository := t.TempDir()
	initiative := o.seed(repository)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s", o.run(o.env, o.orghub, "run", "list"))
		}
	})
	// Task 7 holds back the one that the crash is to hit, until the budget has had its turn.
	o.do[object]("run", "pause", "7")
	o.do[object]("level", initiative.ID, "auto")

	o.do[object]("decision", "approve", o.pending("Which colour?").ID, "--answer", "Use teal")
	budget := o.pending("budget for today has run out")
	eventually(t, "the runs under way have ended", func() bool { return len(o.runs(graph.Running)) == 0 })
	if started := len(o.runs()) - len(o.runs(graph.Queued)); started != 9 {
		t.Errorf("%d runs started on a budget of 9", started)
	}
	o.do[object]("decision", "approve", budget.ID)
	o.do[object]("run", "resume", "7")

	eventually(t, "a worker is in the middle of a command", func() bool {
		return slices.ContainsFunc(o.runs(graph.Running), func(view dispatch.RunView) bool {
			_, err := os.Stat(filepath.Join(view.Run.Run.Dir, "begun"))
			return err == nil
		})
	})
	if len(o.workers()) == 0 {
		t.Fatal("this test cannot see the workers")
	}
	o.killHub()
	o.do[object]("status")
	eventually(t, "the initiative is done", func() bool {
		return o.ask[graph.Entity]("entity.get", object{"id": initiative.ID}).Status == graph.Done && len(o.runs(graph.Running, graph.Queued)) == 0
	})
	if left := o.workers(); len(left) > 0 {
		t.Errorf("processes are left: %v", left)
	}
	o.checkHistory()

	branch := o.do[dispatch.RunView]("run", "show", "12").Run.Run.Branch
	files := strings.Fields(string(o.run(nil, "git", "-C", repository, "ls-tree", "--name-only", branch)))
	if want := strings.Fields("1.txt 10.txt 11.txt 12.txt 2.txt 3.txt 4.txt 5.txt 6.txt 7.txt 8.txt 9.txt begun"); !slices.Equal(files, want) {
		t.Errorf("the last task's branch holds %v; want the work of all: %v", files, want)
	}
	if changes := o.run(nil, "git", "-C", repository, "status", "--porcelain"); len(changes) > 0 {
		t.Errorf("the owner's checkout has changed:\n%s", changes)
	}
}

// checkHistory wants each task completed once, after what it depends on, and no run unexplained.
func (o office) checkHistory() {
	got, want := map[string]string{}, map[string]string{failsOnce: "failed ", asks: "awaiting_input ", outlasts: "interrupted "}
	completed := map[string]*graph.Job{}
	for _, view := range slices.Backward(o.runs()) {
		n, run := fmt.Sprint(view.Task.Number), view.Run
		if run.Status != graph.Interrupted || n == outlasts { // the crash may have caught another
			got[n] += string(run.Status) + " "
		}
		for _, id := range view.Task.DependsOn {
			if before := completed[id]; before == nil || before.StartedAt.After(run.Run.StartedAt) {
				o.t.Errorf("task %s started before what it depends on", n)
			}
		}
		if run.Status == graph.Completed {
			completed[view.Task.ID] = run.Run
		}
	}
	for n := 1; n <= 12; n++ {
		want[fmt.Sprint(n)] += "completed "
	}
	if !maps.Equal(got, want) {
		o.t.Errorf("the runs were %q; want %q", got, want)
	}
}

func TestSelftest(t *testing.T) {
	order := regexp.MustCompile(`Create the file (\S+) holding exactly the line (\S+)`)
	model := scripted.Serve(t, func(prompt string) []scripted.Step {
		asked := order.FindStringSubmatch(prompt)
		return []scripted.Step{
			scripted.Write{Path: asked[1], Content: asked[2]},
			scripted.Answer(fmt.Sprintf(`{"status":"completed","summary":"Done.","decisions_needed":[],
				"artifacts":[{"name":"File","artifact_type":"document","url":%q,"description":""}]}`, asked[1])),
		}
	})
	m := newMachine(t)
	for name, c := range map[string]struct {
		env, args []string
		ok        bool
	}{
		"the mock":            {nil, nil, true},
		"Codex":               {model.CodexEnv(), []string{"--runtime=codex", "--path=" + m.tool("codex")}, true},
		"a model that shirks": {scripted.Start(t).CodexEnv(), []string{"--runtime=codex", "--path=" + m.tool("codex")}, false},
	} {
		temporary := t.TempDir()
		out, err := m.command(append(c.env, "ORGX_E2E_ALLOW_WRITE=1", "TMPDIR="+temporary), m.orghub, append([]string{"selftest"}, c.args...)...).CombinedOutput()
		var report selftest.Report
		m.decode(m.run(nil, "cat", "orghub-selftest.json"), &report)
		if (err == nil) != c.ok || report.OK != c.ok || c.ok && len(report.Runs) != 8 {
			t.Errorf("with %s it made %d runs and ended with %v:\n%s", name, len(report.Runs), err, out)
		}
		if left, err := filepath.Glob(filepath.Join(temporary, "orghub-*")); err != nil || len(left) > 0 {
			t.Errorf("with %s it left %v (%v)", name, left, err)
		}
	}
}
