package openclaw_test

import (
	"strings"
	"testing"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/runner/openclaw"
	"orghub/core/runner/runnertest"
	"orghub/core/secret"
)

func run(t *testing.T, job worker.Job, script string) (worker.Outcome, *runnertest.Events) {
	t.Helper()
	t.Setenv("OPENCLAW_CONFIG_PATH", "testdata/absent.json")
	job.Setup.Path = runnertest.Program(t, script)
	events := &runnertest.Events{}
	keys := runnertest.Keys(t, map[secret.Name]string{secret.OpenRouter: "demo-key-41x9"})
	out, err := openclaw.Runtime{Keys: keys}.Run(t.Context(), job, events)
	if err != nil {
		t.Fatal(err)
	}
	return out, events
}

func TestCapturedRuns(t *testing.T) {
	cat := func(name string) string { return "cat " + runnertest.Capture(t, name) }
	for name, c := range map[string]struct {
		script                string
		gateway               bool
		final, failure, usage string
		permanent             bool
	}{
		"done":            {script: "echo chatter; " + cat("exec-ok.json"), final: "done", usage: "3000/0/150 $0.01125"},
		"unpriced":        {script: cat("exec-ok.json") + " | sed s/0.01125/0/", final: "done", usage: "3000/0/150 unpriced"},
		"timeout":         {script: cat("exec-timeout.json") + "; exit 2", failure: "timed out", usage: "0/0/0 unpriced"},
		"bad config":      {script: "echo 'Invalid config' >&2; exit 78", failure: "Invalid config", usage: "0/0/0 unpriced", permanent: true},
		"gateway":         {script: cat("agent-ok.json"), gateway: true, final: "done", usage: "2000/0/100 $0.00750"},
		"gateway timeout": {script: cat("agent-timeout.json"), gateway: true, failure: "timed out", usage: "0/0/0 unpriced"},
		"gateway refusal": {script: cat("agent-401.json"), gateway: true, failure: "HTTP 401", usage: "0/0/0 unpriced", permanent: true},
	} {
		t.Run(name, func(t *testing.T) {
			job := runnertest.Job(t)
			job.Setup.Gateway = c.gateway
			out, events := run(t, job, c.script)
			if out.Final != c.final || !strings.Contains(out.Failure, c.failure) || (out.Failure == "") != (c.failure == "") ||
				runnertest.Usage(out.Usage) != c.usage || out.Permanent != c.permanent || (out.Session != "") != c.gateway {
				t.Errorf("outcome = %+v, using %s", out, runnertest.Usage(out.Usage))
			}
			events.Want(t, "started: silent=true")
		})
	}
}

func TestWhatItIsGiven(t *testing.T) {
	job := runnertest.Job(t)
	job.Agent, job.Session, job.Model, job.Deadline, job.Schema = "wren", "kept", "p/m", 90*time.Second, []byte(`{"type":"object"}`)
	const script = `exec >&2; echo "$* key=$OPENROUTER_API_KEY."; cat`
	_, events := run(t, job, script)
	events.Want(t, "agent exec --cwd "+job.Dir, "--timeout 90 --model=p/m key=[redacted].", "log: Do the task.", `log: {"type":"object"}`)

	job.Setup.Gateway = true
	_, events = run(t, job, script)
	events.Want(t, "agent --agent=wren --session-key=kept", "key=.", "session: kept")
}
