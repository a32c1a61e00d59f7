package runner

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func processes() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var all []process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, alive := inspect(pid); alive {
				all = append(all, p)
			}
		}
	}
	return all, nil
}

// inspect reads the fields that proc_pid_stat(5) numbers 3, 4, 5 and 22.
func inspect(pid int) (p process, alive bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return process{}, false
	}
	_, afterName, _ := strings.CutLast(string(stat), ")")
	fields := strings.Fields(afterName)
	if len(fields) < 20 || fields[0] == "Z" || fields[0] == "X" {
		return process{}, false
	}
	p.pid = pid
	_, err = fmt.Sscan(fields[1]+" "+fields[2]+" "+fields[19], &p.parent, &p.group, &p.born)
	return p, err == nil
}

// bears reports whether a process was started with this entry in its
// environment. That of another user cannot be read, and is not ours.
func bears(pid int, mark string) bool {
	env, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return err == nil && bytes.Contains(append([]byte{0}, env...), []byte("\x00"+mark+"\x00"))
}
