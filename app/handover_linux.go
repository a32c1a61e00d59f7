package main

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// handOverToWindow replaces a headless orghub with the desktop build that stands
// beside it, and returns if there is none. Loading GTK and WebKit takes 80 ms,
// which every command and every `orghub mcp` would pay if there were one program.
func handOverToWindow() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := syscall.Exec(self+"-window", os.Args, os.Environ()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
