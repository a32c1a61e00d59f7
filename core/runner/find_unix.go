//go:build unix

package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// loginShellPath asks an interactive shell, as version managers set PATH only in those.
func loginShellPath(ctx context.Context) (string, error) {
	shell := os.Getenv("SHELL")
	if shell == "" {
		return "", nil
	}
	cmd := exec.CommandContext(ctx, shell, "-l", "-i", "-c", "echo; /usr/bin/env")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or it would take over the hub's terminal
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond // a profile may start a daemon that holds the pipe
	out, err := cmd.Output()
	// A profile may print anything, and fail, before the answer.
	if _, rest, ok := strings.CutLast(string(out), "\nPATH="); ok {
		path, _, _ := strings.Cut(rest, "\n")
		return path, nil
	}
	return "", cmp.Or(ctx.Err(), err, errors.New("it has no PATH"))
}
