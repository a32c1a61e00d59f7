//go:build unix

package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

func reap(ctx context.Context, runID string) error { return sweep(ctx, runID, noGroup) }

const noGroup = -1

// A process is a live one. Its id alone may come to mean another.
type process struct {
	identity
	parent, group int
}

type identity struct {
	pid  int
	born int64
}

// sweep ends the processes that are in a group or bear a run's mark, and their
// descendants: with SIGTERM, and after the grace with SIGKILL.
func sweep(ctx context.Context, runID string, group int) error {
	const pause = 10 * time.Millisecond
	start := time.Now()
	asked := map[identity]bool{}
	// The mark cannot be read while a process execs, so one empty look proves nothing.
	for empty := 0; ; time.Sleep(pause) {
		members, err := findMembers(mark(runID), group, asked)
		if err != nil {
			return err
		}
		if len(members) > 0 {
			empty = 0
		} else if empty++; empty == 2 {
			return nil
		}
		late := time.Since(start) > grace || ctx.Err() != nil
		for _, member := range members {
			switch {
			case late:
				err = errors.Join(err, member.signal(syscall.SIGKILL))
			case !asked[member]:
				err = errors.Join(err, member.signal(syscall.SIGTERM))
			}
			asked[member] = true
		}
		if len(members) > 0 && time.Since(start) > 3*grace {
			return errors.Join(fmt.Errorf("process %d survived SIGKILL", members[0].pid), err)
		}
	}
}

// findMembers also returns those known from an earlier look, whose parents may have died since.
func findMembers(mark string, group int, known map[identity]bool) ([]identity, error) {
	all, err := processes()
	if err != nil {
		return nil, err
	}
	var members []identity
	outsiders := map[int][]identity{} // by parent
	for _, p := range all {
		switch {
		case p.pid == group || p.pid == os.Getpid(): // the guard, and a hub that a run once started
		case p.group == group || known[p.identity] || bears(p.pid, mark):
			members = append(members, p.identity)
		default:
			outsiders[p.parent] = append(outsiders[p.parent], p.identity)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, outsiders[members[i].pid]...)
	}
	return members, nil
}

// signal spares a process that has taken over the id. On Linux the handle, being
// opened before the check, rules that out altogether.
func (id identity) signal(signal syscall.Signal) error {
	handle, err := os.FindProcess(id.pid)
	if err != nil {
		return err
	}
	if now, alive := inspect(id.pid); alive && now.identity == id {
		if err = handle.Signal(signal); errors.Is(err, os.ErrProcessDone) {
			err = nil
		}
	}
	return errors.Join(err, handle.Release())
}
