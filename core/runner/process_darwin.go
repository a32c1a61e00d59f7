package runner

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func processes() ([]process, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	if err != nil {
		return nil, err
	}
	var all []process
	for i := range infos {
		if p, alive := describe(&infos[i]); alive {
			all = append(all, p)
		}
	}
	return all, nil
}

func inspect(pid int) (p process, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return describe(info)
}

func describe(info *unix.KinfoProc) (p process, alive bool) {
	id := identity{int(info.Proc.P_pid), info.Proc.P_starttime.Nano()}
	return process{id, int(info.Eproc.Ppid), int(info.Eproc.Pgid)}, info.Proc.P_stat != zombie
}

// bears reports whether a process was started with this entry in its environment.
func bears(pid int, mark string) bool {
	argsAndEnv, err := unix.SysctlRaw("kern.procargs2", pid)
	return err == nil && bytes.Contains(argsAndEnv, []byte("\x00"+mark+"\x00"))
}
