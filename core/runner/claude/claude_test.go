package claude_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
	"orghub/core/runner/claude"
	"orghub/core/runner/runnertest"
)

func run(t *testing.T, job worker.Job, script string) (worker.Outcome, *runnertest.Events) {
	t.Helper()
	job.Setup.Path = runnertest.Program(t, script)
	events := &runnertest.Events{}
	out, err := claude.Runtime{Keys: runnertest.Keys(t, nil)}.Run(t.Context(), job, events)
	if err != nil {
		t.Fatal(err)
	}
	return out, events
}

func TestCapturedRuns(t *testing.T) {
	ok := `sed 's/"name":"hub"/"name":"` + runner.Server + `"/' ` + runnertest.Capture(t, "ok.jsonl")
	result := func(line string) string { return "sed -n " + line + "p " + runnertest.Capture(t, "results.jsonl") }
	earlier := graph.Usage{InputTokens: 3000, CachedTokens: 600, OutputTokens: 150, CostUSD: new(0.00756)}
	for name, c := range map[string]struct {
		script                string
		earlier               graph.Usage
		final, failure, usage string
		capped, permanent     bool
		events                []string
	}{
		"structured output": {
			script: ok, final: `{"status":"done"}`, usage: "4000/800/200 $0.01008",
			events: []string{"session: 11111111-", `action: Bash {"command":"node -p 1+1"}`, "log: saved:claude", "usage: 2000/400/2 unpriced"},
		},
		"a message in two events": {script: ok + " | sed -n '1p;2p;2p'", failure: "without a result", usage: "1000/200/1 unpriced"},
		"no MCP": {
			script:  "head -n 1 " + runnertest.Capture(t, "mcp-failed.jsonl") + "; exec sleep 300",
			failure: "could not connect", usage: "0/0/0 unpriced",
		},
		"budget":      {script: result("1"), failure: "maximum budget", usage: "1000/200/50 $0.00504", capped: true},
		"turns":       {script: result("2"), failure: "maximum number of turns", usage: "1000/200/50 $0.00504"},
		"refused key": {script: result("3"), failure: "Failed to authenticate", usage: "0/0/0 unpriced", permanent: true},
		"refused key, retried": {
			script:  `echo '{"type":"system","subtype":"api_retry","attempt":3,"error_status":401,"error":"authentication_failed"}'; exec sleep 300`,
			failure: "refused", usage: "0/0/0 unpriced", permanent: true,
		},
		"resumed": {script: result("6"), earlier: earlier, final: "again", usage: "1000/200/50 $0.00252"},
		"lost session": {
			script: `case "$*" in *--resume*) ` + result("4") + ";; *) " + ok + ";; esac", earlier: earlier,
			final: `{"status":"done"}`, usage: "4000/800/200 $0.01008", events: []string{"starts afresh"},
		},
		"exit 0 alone": {script: "echo '{not json'", failure: "without a result (exit status 0)", usage: "0/0/0 unpriced", events: []string{"log: {not json"}},
	} {
		t.Run(name, func(t *testing.T) {
			job := runnertest.Job(t)
			if job.Earlier = c.earlier; c.earlier.Tokens() > 0 {
				job.Session = "an-earlier-one"
			}
			out, events := run(t, job, c.script)
			if out.Final != c.final || !strings.Contains(out.Failure, c.failure) || (out.Failure == "") != (c.failure == "") ||
				runnertest.Usage(out.Usage) != c.usage || out.Capped != c.capped || out.Permanent != c.permanent {
				t.Errorf("outcome = %+v, using %s", out, runnertest.Usage(out.Usage))
			}
			events.Want(t, c.events...)
		})
	}
}

func TestWhatItIsGiven(t *testing.T) {
	job := runnertest.Job(t)
	job.Tier, job.Setup.Models, job.MaxCostUSD, job.Schema = "opus", map[string]string{"opus": "big"}, 2.5, []byte("{\n\"type\": \"object\"}")
	instructions := filepath.Join(job.Dir, "AGENTS.md")
	if err := os.WriteFile(instructions, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, events := run(t, job, `echo "$*"; cat; echo; sed 's/^/file /' "`+job.State+`"/*`)
	events.Want(t, "--model=big", "--max-budget-usd 2.5", `--json-schema {"type":"object"}`, "--append-system-prompt-file "+instructions,
		"\nlog: Do the task.\n", "Bearer ${ORGHUB_TOKEN}")
	if strings.Contains(events.String(), "[redacted]") {
		t.Errorf("the token is in an argument or a file:\n%s", events)
	}
}

func TestItHasNoShellWithoutASandbox(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does the sandbox need other programs")
	}
	t.Setenv("PATH", t.TempDir())
	_, events := run(t, runnertest.Job(t), `echo "$*"`)
	events.Want(t, "needs the packages bubblewrap and socat", "--allowedTools mcp__orghub_run --restricted")
}
