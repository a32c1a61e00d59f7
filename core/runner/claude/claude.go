// Package claude runs Claude Code.
package claude

import (
	"context"
	"encoding/json/jsontext"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"uuid"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
	"orghub/core/secret"
)

// Runtime is Claude Code.
type Runtime struct{ Keys *secret.Keys }

// Locate finds the program.
func (Runtime) Locate(setup worker.Setup) (string, error) { return runner.Find("claude", setup.Path) }

// Run does a job.
func (rt Runtime) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	path, err := rt.Locate(job.Setup)
	if err != nil {
		return worker.Outcome{}, err
	}
	run := runner.Begin(rt.Keys, job, events)
	s, err := turn(ctx, run, path)
	if err == nil && s.sessionLost && run.Session != "" {
		run.Log("Claude Code no longer has the session, so it starts afresh.")
		run.Session = ""
		s, err = turn(ctx, run, path)
	}
	return run.Finish(s.out), err
}

func turn(ctx context.Context, run *runner.Run, path string) (*stream, error) {
	if run.Session == "" {
		run.Earlier = graph.Usage{}
	}
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	s := &stream{run: run, abort: abort}
	args, err := arguments(run)
	if err != nil {
		return s, err
	}
	exit, err := run.Exec(ctx, runner.Program{
		Path: path, Args: args, Keys: []secret.Name{secret.Anthropic}, Stdin: run.Prompt, Stdout: s.line,
		Interrupt: true, // it reports its cost after SIGINT, but not after SIGTERM
	})
	if err == nil {
		s.end(exit)
	}
	return s, err
}

func arguments(run *runner.Run) ([]string, error) {
	servers, err := run.SaveJSON("claude-mcp.json", servers(run.MCPURL))
	if err != nil {
		return nil, err
	}
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose",
		"--mcp-config", servers, "--strict-mcp-config",
		"--permission-mode", "acceptEdits", "--permission-prompts", "none",
		"--setting-sources", "user", // or it would run the repository's hooks, outside the sandbox
	}
	missing := sandboxLacks()
	if missing == "" {
		args = append(args, "--allowedTools", "mcp__"+runner.Server+",Bash")
	} else {
		run.Log("Claude Code runs without a shell, because its sandbox needs " + missing + ".")
		args = append(args, "--allowedTools", "mcp__"+runner.Server, "--restricted")
	}
	settings, err := run.SaveJSON("claude-settings.json", settings(run.Private, missing == ""))
	if err != nil {
		return nil, err
	}
	args = append(args, "--settings", settings)

	if run.Session != "" {
		args = append(args, "--resume="+run.Session)
	} else {
		args = append(args, "--session-id", uuid.NewV4().String())
	}
	if run.Model != "" {
		args = append(args, "--model="+run.Model)
	}
	if run.MaxCostUSD > 0 {
		args = append(args, "--max-budget-usd", strconv.FormatFloat(run.MaxCostUSD, 'f', -1, 64))
	}
	if len(run.Schema) > 0 {
		schema := jsontext.Value(slices.Clone(run.Schema))
		if err := schema.Compact(); err != nil { // a .cmd shim cannot pass on a line break
			return nil, err
		}
		args = append(args, "--json-schema", string(schema))
	}
	// Leaving out the repository's settings also leaves out its instructions.
	for _, name := range []string{"CLAUDE.md", "AGENTS.md"} {
		path := filepath.Join(run.Dir, name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			return append(args, "--append-system-prompt-file", path), nil
		}
	}
	return args, nil
}
