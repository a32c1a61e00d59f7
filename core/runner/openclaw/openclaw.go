// Package openclaw runs one turn of OpenClaw, by itself or in its gateway.
package openclaw

import (
	"bytes"
	"context"
	"math"
	"strconv"

	"orghub/core/dispatch/worker"
	"orghub/core/runner"
	"orghub/core/secret"
)

// Runtime is OpenClaw.
type Runtime struct{ Keys *secret.Keys }

// Locate finds the program.
func (Runtime) Locate(setup worker.Setup) (string, error) { return runner.Find("openclaw", setup.Path) }

// Run does a job.
func (rt Runtime) Run(ctx context.Context, job worker.Job, events worker.Events) (worker.Outcome, error) {
	path, err := rt.Locate(job.Setup)
	if err != nil {
		return worker.Outcome{}, err
	}
	run := runner.Begin(rt.Keys, job, events)
	do := standalone
	if job.Setup.Gateway {
		do = inGateway
	}
	out, err := do(ctx, run, path)
	if err == nil {
		run.Used(out.Usage)
		run.Log(out.Final)
	}
	return run.Finish(out), err
}

// turn runs the program with the flags that both modes share, and reads its one reply.
func turn(ctx context.Context, run *runner.Run, p runner.Program) (worker.Outcome, error) {
	// A timeout of 0 lifts its default of ten minutes.
	p.Args = append(p.Args, "--json", "--timeout", strconv.Itoa(int(math.Ceil(run.Deadline.Seconds()))))
	if run.Model != "" {
		p.Args = append(p.Args, "--model="+run.Model)
	}
	p.Silent = true
	var text []byte
	p.Stdout = func(line []byte) {
		if len(text) == 0 && !bytes.HasPrefix(line, []byte("{")) {
			run.LogLine(line) // a plugin's chatter
		} else if len(text) < runner.MaxLine {
			text = append(text, line...)
		}
	}
	exit, err := run.Exec(ctx, p)
	if err != nil {
		return worker.Outcome{}, err
	}
	var r reply
	if !run.Event(text, &r) {
		const badConfig = 78
		return worker.Outcome{Failure: exit.Failure("OpenClaw"), Permanent: exit.Code == badConfig}, nil
	}
	out := r.outcome()
	if exit.Stopped != nil && out.Failure != "" {
		out.Failure = exit.Failure("OpenClaw")
	}
	return out, nil
}
