package runner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// A family is a program and its descendants, in a job object. None can leave it,
// and Windows ends them all when the hub's handle closes, however the hub dies.
type family struct{ job windows.Handle }

func command(ctx context.Context, path string, args []string) (*exec.Cmd, error) {
	attr := &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if ext := strings.ToLower(filepath.Ext(path)); ext == ".cmd" || ext == ".bat" {
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return nil, err
		}
		if attr.CmdLine, err = batchLine(path, args); err != nil {
			return nil, err
		}
		path, args = filepath.Join(system, "cmd.exe"), nil
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = attr
	return cmd, nil
}

func startFamily(cmd *exec.Cmd, _ string) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	// It starts suspended, so that it has no child before it is in the job.
	var joinErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		if joinErr = windows.AssignProcessToJobObject(job, windows.Handle(process)); joinErr != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(process); status != 0 {
			joinErr = windows.NTStatus(status)
		}
	})
	if err := errors.Join(err, joinErr); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait(), windows.CloseHandle(job))
	}
	return &family{job}, nil
}

// interrupt cannot reach a program that has no console.
func (*family) interrupt() error { return errors.ErrUnsupported }

func (f *family) end() error {
	err := windows.TerminateJobObject(f.job, 1)
	if err == nil {
		err = f.awaitEmpty()
	}
	return errors.Join(err, windows.CloseHandle(f.job))
}

func (f *family) awaitEmpty() error {
	var info struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_            [4]int64
		_, _, active uint32
		_            uint32
	}
	for deadline := time.Now().Add(3 * grace); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		err := windows.QueryInformationJobObject(f.job, windows.JobObjectBasicAccountingInformation,
			uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
		if err != nil || info.active == 0 {
			return err
		}
	}
	return fmt.Errorf("%d processes survived the end of their job", info.active)
}

// reap has nothing to do: the job object ended with the hub.
func reap(context.Context, string) error { return nil }
