package selftest

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"orghub/core/client"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
	"orghub/core/secret"
	"orghub/core/work"
)

// Mock names the runtime that needs no model.
const Mock = "mock"

// A Subprocess is the mock runtime. It runs a program that calls Work, with the
// hub's address as its last argument, as the real runtimes run theirs.
type Subprocess struct {
	Keys *secret.Keys
	Path string
	Args []string
}

// Locate returns the program.
func (s Subprocess) Locate(worker.Setup) (string, error) { return s.Path, nil }

// Run takes the program's last line for its report.
func (s Subprocess) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	run := runner.Begin(s.Keys, job, events)
	out := worker.Outcome{Usage: graph.Usage{CostUSD: new(0.0)}}
	address, _, _ := strings.Cut(job.MCPURL, "/mcp")
	exit, err := run.Exec(ctx, runner.Program{Path: s.Path, Args: append(slices.Clone(s.Args), address), Stdin: job.Prompt, Stdout: func(line []byte) {
		out.Final = string(line)
		run.LogLine(line)
	}})
	if exit.Code != 0 {
		out.Failure = exit.Failure("the mock worker")
	}
	return run.Finish(out), err
}

var orderPattern = regexp.MustCompile(fmt.Sprintf(regexp.QuoteMeta(order), `(\w+\.txt)`, `(\S+)`))

// Work does what a prompt asks in the current folder, tells the hub so with the
// run's token, and prints its report.
func Work(ctx context.Context, address string, prompt io.Reader, out io.Writer) error {
	text, err := io.ReadAll(prompt)
	if err != nil {
		return err
	}
	asked, token := orderPattern.FindStringSubmatch(string(text)), os.Getenv(runner.TokenVariable)
	if asked == nil || token == "" {
		return errors.New("this is the worker of `orghub selftest`, and needs its prompt and token")
	}
	file, summary := asked[1], "Wrote "+asked[1]+"."
	if err := os.WriteFile(file, []byte(asked[2]+"\n"), 0o644); err != nil {
		return err
	}
	hub := client.Client{Hub: client.Address{URL: address}, As: client.Identity{Token: token}}
	if _, err := hub.Call(ctx, work.Create, work.CreateInput{Type: graph.Comment, ParentID: os.Getenv("ORGX_TASK_ID"), Body: summary}); err != nil {
		return err
	}
	return json.MarshalWrite(out, map[string]any{
		"status": "completed", "summary": summary,
		"artifacts": []map[string]string{{"name": file, "artifact_type": "document", "url": file}},
	})
}
