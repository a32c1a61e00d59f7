package codex_test

import (
	"context"
	"strings"
	"testing"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner/codex"
	"orghub/core/runner/runnertest"
)

func run(ctx context.Context, t *testing.T, job worker.Job, events worker.Events, script string) worker.Outcome {
	t.Helper()
	t.Setenv("CODEX_HOME", t.TempDir())
	job.Setup.Path = runnertest.Program(t, script)
	out, err := codex.Runtime{Keys: runnertest.Keys(t, nil)}.Run(ctx, job, events)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestCapturedRuns(t *testing.T) {
	cat := func(name string) string { return "cat " + runnertest.Capture(t, name) }
	for name, c := range map[string]struct {
		script, session       string
		final, failure, usage string
		permanent             bool
		events                []string
	}{
		"done": {
			script: cat("ok.jsonl"), final: `{"status":"done"}`, usage: "3200/800/200 unpriced",
			events: []string{"session: 01a2e20b-", `action: note {"text":"codex"}`, "log: add <HOME>/wt/codex.txt", "action: shell bash -lc 'cat codex.txt'", "log: hi"},
		},
		"resumed":       {script: cat("resume.jsonl"), session: "earlier", final: "not json", usage: "800/200/50 unpriced"},
		"refused key":   {script: cat("401.jsonl") + "; exit 1", failure: "401 Unauthorized", usage: "0/0/0 unpriced", permanent: true},
		"provider down": {script: cat("provider-down.jsonl") + "; exit 1", failure: "without a result", usage: "0/0/0 unpriced", events: []string{"log: Reconnecting"}},
		"too old":       {script: "echo 'unexpected argument' >&2; exit 2", failure: "unexpected argument", usage: "0/0/0 unpriced", permanent: true},
	} {
		t.Run(name, func(t *testing.T) {
			job, events := runnertest.Job(t), &runnertest.Events{}
			job.Session, job.Earlier = c.session, graph.Usage{InputTokens: 2400, CachedTokens: 600, OutputTokens: 150}
			out := run(t.Context(), t, job, events, c.script)
			if out.Final != c.final || !strings.Contains(out.Failure, c.failure) || (out.Failure == "") != (c.failure == "") ||
				runnertest.Usage(out.Usage) != c.usage || out.Permanent != c.permanent {
				t.Errorf("outcome = %+v, using %s", out, runnertest.Usage(out.Usage))
			}
			events.Want(t, c.events...)
		})
	}
}

func TestUsageIsReadFromTheRolloutAsItGrows(t *testing.T) {
	job, events := runnertest.Job(t), &runnertest.Events{}
	job.Session, job.Earlier = "t1", graph.Usage{InputTokens: 200, OutputTokens: 20}
	out := run(events.Until(t, "usage:"), t, job, events, `
		echo '{"type":"thread.started","thread_id":"t1"}'
		day=$CODEX_HOME/sessions/2027/01/04; mkdir -p "$day"; exec > "$day/rollout-2027-01-04T10-00-00-t1.jsonl"
		count='{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":'
		echo "$count"'{"input_tokens":100,"output_tokens":10}}}}'
		echo "$count"'{"input_tokens":200,"output_tokens":20}}}}'
		echo '{"type":"turn_context","payload":{"model":"m1"}}'
		printf %s "$count"; sleep 0.3; echo '{"input_tokens":550,"cached_input_tokens":50,"output_tokens":50}}}}'
		exec sleep 300`)
	const want = "300/50/30 unpriced"
	if runnertest.Usage(out.Usage) != want || out.Model != "m1" || events.String() != "started: silent=false\nsession: t1\nusage: "+want {
		t.Errorf("outcome = %+v after:\n%s", out, events)
	}
}
