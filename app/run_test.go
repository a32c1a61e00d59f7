package main

import (
	"context"
	"encoding/json/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
)

// A scribe writes its prompt to a file. It fails a task that says Flaky until it is mended.
type scribe struct{ mended atomic.Bool }

func (*scribe) Locate(worker.Setup) (string, error) { return "/bin/scribe", nil }

func (s *scribe) Run(_ context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	events.Started(false)
	events.Log("Scribbling.")
	out := worker.Outcome{Final: `{"status":"completed","summary":"Wrote it."}`, Usage: graph.Usage{InputTokens: 100, CostUSD: new(0.25)}}
	if strings.Contains(job.Prompt, "> Flaky") && !s.mended.Load() {
		out.Failure = "Out of ink."
	}
	return out, os.WriteFile(filepath.Join(job.Dir, job.RunID+".txt"), []byte(job.Prompt), 0o600)
}

func newRunShell(t *testing.T) (shell, *scribe) {
	w := new(scribe)
	runtimes := map[string]worker.Runtime{}
	for _, name := range runtimeNames() {
		runtimes[name] = w
	}
	t.Setenv("ORGHUB_DATA", string(hubtest.StartWith(t, t.TempDir(), runtimes).Data))
	s := shell{t: t}
	s.expect(0, "runtime set min_free_mib 0 --owner")
	return s, w
}

// id runs a line that prints an entity, and returns its id.
func (s shell) id(line string) string {
	s.t.Helper()
	var e graph.Entity
	if err := json.Unmarshal([]byte(s.expect(0, line+" --json")), &e); err != nil {
		s.t.Fatal(err)
	}
	return e.ID
}

func TestPlayWatchAndUndo(t *testing.T) {
	s, _ := newRunShell(t)
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "sh", "-ec", `cd "$0"; git init -q; git -c user.name=u -c user.email=u@example.com commit -qm first --allow-empty`, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repository := s.id("repo add " + dir + " --owner")
	s.expect(0, "repo list", repository[:8])
	s.expect(0, "task add Write --done-when=Rhymes --runtime codex --repository "+repository[:8])
	s.expect(1, "run play 1", "--owner")
	s.expect(0, "run play 1 --dry-run --owner", "Would run task #1")

	s.expect(1, "stop", "--all")
	s.expect(0, "stop --all")
	s.expect(0, "run play 1 --owner", "Queued task #1")
	s.expect(0, "queue pin 1 --owner", "#1 (pinned)", "stopped")
	s.expect(0, "status", "all are stopped")
	s.expect(1, "resume --all", "--owner")
	s.expect(0, "resume --all --owner")

	s.expect(0, "run log -f 1", "Scribbling.")
	s.expect(0, "run show 1", "completed", "codex", "$0.25 (limit $3.00)", "Checkpoint")
	s.expect(0, "run list", "Wrote it.")
	s.expect(0, "run prompt 1", "Rhymes")
	s.expect(0, "run diff 1", "+> Rhymes")
	s.expect(0, "status", "$0.25 in 1 run, of $25.00")
	s.expect(0, "repo tidy", "neither pushed nor merged")
	s.expect(0, "run rollback 1 --owner", "Rolled back", "Undone:")
	s.expect(0, "task list", "todo")
	s.expect(0, "run pause 1", "Paused task #1")
	s.expect(0, "level 1 auto --owner", "is auto")
	s.expect(0, "run cancel 1 --owner", "Cancelled task #1")
}

func TestSettingsByKey(t *testing.T) {
	s, _ := newRunShell(t)
	initiative := s.id(`call entity.create {"type":"initiative","title":"Launch"}`)
	s.expect(1, "budget set day_usd 50", "--owner")
	s.expect(0, "budget set day_usd 50 --owner", "is now 50; it was 25")
	s.expect(0, "budget set agents.wren 5 --owner")
	s.expect(0, "budget set initiatives."+initiative[:8]+" 7 --owner", initiative)
	s.expect(0, "budget", "50 (default: 25)", "agents.wren", "7 (default: none)")
	s.expect(1, "budget set --owner -- run_usd -1", "run_usd")
	s.expect(1, "budget set week_usd 1", "no budget")
	s.expect(0, "runtime set codex.models.opus big --owner")
	s.expect(0, "runtime set claude.models.local none --owner")
	s.expect(1, "runtime set codex.path codex --owner", "absolute")
	s.expect(0, "runtime list", "/bin/scribe", "big (default: none)", "none (default: haiku)")
	s.expect(0, "doctor", "It is at /bin/scribe")
	s.expect(1, "key set openai demo-key-41x9", "shell's history")
	s.expect(1, "key set nobody", "anthropic")
}

func TestRoutineCommands(t *testing.T) {
	s := newShell(t)
	s.expect(1, "routine add Report --schedule @daily", "--owner")
	id := strings.Fields(s.expect(0, "routine add Report --schedule @yearly --body Numbers --owner", "next due"))[1]
	s.expect(0, "routine off "+id+" --owner", "is off")
	s.expect(0, "routine edit "+id+" --schedule @monthly --owner", "is off")
	s.expect(0, "show "+id, "Numbers", "@monthly")
	s.expect(0, "routine list", "@monthly  off")
	s.expect(0, "routine archive "+id+" --owner")
	s.expect(0, "routine list", "No routines")
}

func TestBatchJob(t *testing.T) {
	s, w := newRunShell(t)
	initiative := s.id(`call entity.create {"type":"initiative","title":"Launch"}`)
	for _, task := range []string{"First", "Flaky --after 1", "Last --after 2"} {
		s.expect(0, "task add "+task+" --in "+initiative)
	}
	s.expect(0, "task add Elsewhere")
	plan := filepath.Join(t.TempDir(), "plan.md")
	if err := os.WriteFile(plan, []byte("Mind the gap."), 0o600); err != nil {
		t.Fatal(err)
	}
	job := "dispatch --owner --initiative_id=" + initiative
	s.expect(1, job+" --retry_blocked=true", "needs --resume")
	s.expect(1, job+" --task_ids=4", "outside the initiative")
	s.expect(1, job+" --codex_bin=/opt/codex", "runtime set codex.path")
	s.expect(1, job+" --resume --job-id night", "no job")
	s.expect(0, job+" --dry_run=true --max-tasks 2 --codex_args=--full-auto", "Would run task #2", "Left out 1 more task", "Ignoring --codex-args")
	s.expect(0, "run list", "No runs")

	job += " --job_id=night"
	s.expect(1, job+" --max_attempts=1 --plan_file="+plan, "Finished 1 of 3 tasks, for $0.50 in 2 runs", "Out of ink.", "--resume")
	s.expect(0, "run prompt 1", "Mind the gap.")
	s.expect(1, job, "already a job")
	s.expect(1, job+" --resume", "Finished 1 of 3 tasks, for $0.50")
	w.mended.Store(true)
	s.expect(0, job+" --resume --retry_blocked --json", `"finished": 3`, `"runs": 4`)

	s.expect(0, "task add Draft --in "+initiative)
	s.expect(0, "dispatch --owner --auto_complete=false --initiative "+initiative, "Finished 1 of 1 task")
	s.expect(0, "task show 5", "in review")
}

func TestSelftestWantsLeaveToSpend(t *testing.T) {
	t.Setenv("ORGX_E2E_ALLOW_WRITE", "")
	shell{t: t}.expect(1, "selftest --runtime claude", "ORGX_E2E_ALLOW_WRITE=1")
}
