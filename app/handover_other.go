//go:build !linux && !windows

package main

// handOverToWindow does nothing here, where one program is quick to start.
func handOverToWindow() error { return nil }
