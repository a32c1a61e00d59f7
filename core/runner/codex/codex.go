// Package codex runs the Codex CLI.
package codex

import (
	"context"
	"fmt"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
	"orghub/core/secret"
)

// Runtime is Codex.
type Runtime struct{ Keys *secret.Keys }

// Locate finds the program.
func (Runtime) Locate(setup worker.Setup) (string, error) { return runner.Find("codex", setup.Path) }

// Run does a job.
func (rt Runtime) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	path, err := rt.Locate(job.Setup)
	if err != nil {
		return worker.Outcome{}, err
	}
	run := runner.Begin(rt.Keys, job, events)
	s, err := rt.turn(ctx, run, path)
	if err == nil && s.sessionLost && run.Session != "" {
		run.Log("Codex no longer has the session, so it starts afresh.")
		run.Session = ""
		s, err = rt.turn(ctx, run, path)
	}
	return run.Finish(s.out), err
}

func (rt Runtime) turn(ctx context.Context, run *runner.Run, path string) (*stream, error) {
	if run.Session == "" {
		run.Earlier = graph.Usage{}
	}
	s := &stream{run: run, meter: &meter{run: run}}
	args, err := arguments(run)
	if err != nil {
		return s, err
	}
	// The sandbox lets it write to TMPDIR, which must then not be everyone's.
	temp, err := run.TempDir()
	if err != nil {
		return s, err
	}
	defer run.Discard(temp)
	env := []string{"TMPDIR=" + temp}
	if key := rt.Keys.Get(ctx, secret.OpenAI); key != "" {
		env = append(env, "CODEX_API_KEY="+key) // the only variable that its own provider reads
	}
	exit, err := run.Exec(ctx, runner.Program{
		Path: path, Args: args, Env: env, Keys: []secret.Name{secret.OpenAI}, Stdin: run.Prompt,
		Stdout: s.line, Stderr: s.diagnostic,
	})
	if err == nil {
		s.end(exit)
	}
	return s, err
}

func arguments(run *runner.Run) ([]string, error) {
	args := []string{
		"exec", "--json", "-C", run.Dir, "--disable", "unbounded_connection_retries",
		"--ignore-rules", // a command that a rule allows would run outside the sandbox
	}
	files := []string{`":slash_tmp"="read"`}
	for _, path := range run.Private {
		files = append(files, fmt.Sprintf(`%q="deny"`, path))
	}
	for _, setting := range []string{
		`approval_policy="never"`,
		// Only a profile can hide files, and the flag -s would switch it off. The mode
		// is for a Codex that lets it win: it must then be ours and not the owner's.
		`default_permissions="orghub_run"`,
		`permissions.orghub_run={extends=":workspace",filesystem={` + strings.Join(files, ",") + `}}`,
		`sandbox_mode="workspace-write"`,
		fmt.Sprintf(`shell_environment_policy.exclude=["%s"]`, strings.Join(runner.SecretVariables(), `","`)),
		// Unless the server is required, Codex goes on without it.
		fmt.Sprintf(`mcp_servers.%s={url=%q,bearer_token_env_var=%q,default_tools_approval_mode="approve",required=true}`,
			runner.Server, run.MCPURL, runner.TokenVariable),
	} {
		args = append(args, "-c", setting)
	}
	if run.Model != "" {
		args = append(args, "--model="+run.Model)
	}
	if len(run.Schema) > 0 {
		schema, err := run.Save("codex-schema.json", run.Schema)
		if err != nil {
			return nil, err
		}
		args = append(args, "--output-schema", schema)
	}
	if run.Session != "" {
		args = append(args, "resume", run.Session)
	}
	return append(args, "-"), nil
}
