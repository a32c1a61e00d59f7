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
// dies in whatever way, and then ends its own process group.
var guardScript = fmt.Sprintf(`trap '' HUP INT TERM; read _; kill -TERM 0; sleep %.0f; kill -KILL 0`, grace.Seconds())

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
	guard := exec.CommandContext(context.Background(), "/bin/sh", "-c", guardScript)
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
