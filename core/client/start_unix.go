//go:build unix

package client

import "syscall"

// detached keeps the terminal's signals, and an agent's clean-up, from the hub.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
