package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps the console's signals, and an agent's clean-up, from the hub.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
