package runner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"orghub/core/secret"
)

const (
	// grace is how long a process has to end by itself once it has been asked to.
	grace = 2 * time.Second
	// lastWords is how many lines of stderr are kept to explain a failure.
	lastWords = 3
)

// A Program is one process to run for a job, in the job's folder.
type Program struct {
	Path  string
	Args  []string
	Env   []string      // beyond the job's
	Keys  []secret.Name // the only keys that it is given
	Stdin string

	Silent bool // it prints nothing until it ends
	// Interrupt asks it to stop with SIGINT before SIGTERM.
	Interrupt bool

	// Stdout is given each line, unredacted and valid only during the call.
	// Without it, lines are logged.
	Stdout func(line []byte)
	// Stderr may watch the lines of stderr, which are logged in any case.
	Stderr func(line []byte)
}

// An Exit is how a program ended.
type Exit struct {
	Code    int    // -1 after a signal
	Stopped error  // the context's cause, if that ended it
	Stderr  string // its last lines
	status  string
}

// Failure explains an exit that came without the program's own last word.
func (e Exit) Failure(name string) string {
	switch {
	case e.Stopped != nil && !errors.Is(e.Stopped, context.Canceled):
		return fmt.Sprintf("%s was stopped: %v", name, e.Stopped)
	case e.Stopped != nil:
		return name + " was stopped"
	case e.Stderr != "":
		return fmt.Sprintf("%s ended without a result (%s): %s", name, e.status, e.Stderr)
	default:
		return fmt.Sprintf("%s ended without a result (%s)", name, e.status)
	}
}

// Exec runs a program until it exits or ctx ends, and returns once none of its
// descendants is left. An error means that it could not be started.
func (r *Run) Exec(ctx context.Context, p Program) (Exit, error) {
	cmd, err := command(context.WithoutCancel(ctx), p.Path, p.Args)
	if err != nil {
		return Exit{}, err
	}
	cmd.Dir, cmd.Env = r.Dir, r.environment(ctx, p)
	if cause := context.Cause(ctx); cause != nil {
		return Exit{Code: -1, Stopped: cause}, nil //nolint:nilerr // a stop is an exit, not a failure to start
	}

	var last []string
	stdout := p.Stdout
	if stdout == nil {
		stdout = r.LogLine
	}
	var streams streams
	err = streams.connect(cmd, p.Stdin, stdout, func(line []byte) {
		if len(line) == 0 {
			return
		}
		entry := r.entry(line)
		r.events.Log(entry)
		last = append(last[max(len(last)-lastWords+1, 0):], entry)
		if p.Stderr != nil {
			p.Stderr(line)
		}
	})
	var family *family
	if err == nil {
		family, err = startFamily(cmd, r.RunID)
	}
	if err != nil {
		return Exit{}, errors.Join(fmt.Errorf("starting %s: %w", p.Path, err), streams.close())
	}
	r.Started(p.Silent)
	streams.flow()

	stopped, err := await(ctx, cmd, family, p.Interrupt)
	if err := errors.Join(err, streams.close()); err != nil {
		r.Log("orghub could not clean up after the run: " + err.Error())
	}
	return Exit{cmd.ProcessState.ExitCode(), stopped, strings.Join(last, " "), cmd.ProcessState.String()}, nil
}

// await waits for a program or stops it, and then ends what it has left behind.
func await(ctx context.Context, cmd *exec.Cmd, family *family, interrupt bool) (stopped, err error) {
	var waitErr error
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		if err := cmd.Wait(); cmd.ProcessState == nil {
			waitErr = err // any other error only repeats the exit status
		}
	}()
	select {
	case <-exited:
	case <-ctx.Done():
		stopped = context.Cause(ctx)
		if interrupt && family.interrupt() == nil {
			select {
			case <-exited:
			case <-time.After(grace):
			}
		}
	}
	err = family.end()
	<-exited
	return stopped, errors.Join(err, waitErr)
}
