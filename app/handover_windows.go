package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"
)

// handOverToWindow starts the desktop build that stands beside a headless orghub
// and exits, and returns if there is none. On Windows a program has either a
// console to print to or a window that opens without one.
func handOverToWindow() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := strings.TrimSuffix(self, ".exe") + "-window.exe"
	if _, err := os.Stat(program); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := exec.CommandContext(context.Background(), program, os.Args[1:]...).Start(); err != nil {
		return err
	}
	os.Exit(0)
	return nil
}
