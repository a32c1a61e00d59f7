//go:build unix

package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// guardScript waits for its input to close, which the system does when the hub
// dies in whatever way. It then ends its own process group, and those that its
// members' descendants lead: OpenClaw does its work in one. $1 is the grace.
const guardScript = `trap '' HUP INT TERM
read _
groups=$(ps -A -o pid= -o ppid= -o pgid= | awk -v ours=$$ '
	{ parent[$1] = $2; group[$1] = $3 }
	END {
		for (p in parent) if (group[p] == p + 0)
			for (a = parent[p]; a > 1 && (a in parent); a = parent[a])
				if (group[a] == ours) { print "-" p; break }
	}')
kill -s TERM -- $groups -$$
sleep "$1"
kill -s KILL -- $groups -$$`

// A family is a program and its descendants. They share a process group that a
// guard leads, so the group's id cannot be reused until the guard is waited for.
type family struct {
	runID   string
	guard   *exec.Cmd
	program *os.Process
}

func command(ctx context.Context, path string, args []string) (*exec.Cmd, error) {
	return exec.CommandContext(ctx, path, args...), nil
}

func startFamily(cmd *exec.Cmd, runID string) (*family, error) {
	guard := exec.CommandContext(context.Background(), "/bin/sh", "-c", guardScript, "guard", fmt.Sprint(grace.Seconds()))
	guard.Dir, guard.Env = "/", []string{"PATH=/usr/bin:/bin"}
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The hub's end stays open, held by guard, until guard.Wait.
	if _, err := guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	f := &family{runID: runID, guard: guard}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, f.dismissGuard())
	}
	f.program = cmd.Process
	return f, nil
}

func (f *family) interrupt() error { return f.program.Signal(os.Interrupt) }

func (f *family) end() error {
	err := sweep(context.Background(), f.runID, f.guard.Process.Pid)
	// The program may have left the group and dropped the mark.
	if killErr := f.program.Kill(); !errors.Is(killErr, os.ErrProcessDone) {
		err = errors.Join(err, killErr)
	}
	return errors.Join(err, f.dismissGuard())
}

func (f *family) dismissGuard() error {
	if err := syscall.Kill(-f.guard.Process.Pid, syscall.SIGKILL); err != nil {
		return errors.Join(err, f.guard.Process.Kill(), f.guard.Wait())
	}
	if err := f.guard.Wait(); f.guard.ProcessState == nil {
		return err
	}
	return nil
}
