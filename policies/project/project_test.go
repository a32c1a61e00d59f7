package project

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want %q in it", err, text)
	}
}

func create(t *testing.T) Project {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my rules", "guard")
	must(t, Create(dir))
	p, err := Open(t.Context(), dir)
	must(t, err)
	return p
}

func TestANewProjectPassesAndBuildsTheSameAnywhereOffline(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	must(t, create(t).Test(t.Context()))
	var modules [2][]byte
	for i := range modules {
		p := create(t)
		must(t, p.Build(t.Context(), p.Module()))
		var err error
		modules[i], err = os.ReadFile(filepath.Join(p.Dir, "guard.wasm"))
		must(t, err)
	}
	if !bytes.Equal(modules[0], modules[1]) {
		t.Error("two folders gave different modules")
	}
}

func TestCreateRefuses(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"", ".", "..", "my rule", "-x", ".hidden", "a.wasm", "règle", strings.Repeat("a", 65)} {
		wantError(t, Create(name), "cannot name a policy")
	}
	must(t, Create("guard/"))
	wantError(t, Create("guard"), "already exists")
}

func TestFailuresQuoteGo(t *testing.T) {
	p := create(t)
	must(t, os.WriteFile(filepath.Join(p.Dir, "extra.go"), []byte("package main\nvar x = missing\n"), 0o600))
	wantError(t, p.Build(t.Context(), p.Module()), "extra.go:2:9: undefined: missing")
	wantError(t, p.Test(t.Context()), "the tests failed")
	_, err := Open(t.Context(), t.TempDir())
	wantError(t, err, "holds no Go code")
}

func TestAMissingOrOldGoIsNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the old Go is a shell script")
	}
	p, bin := create(t), t.TempDir()
	t.Setenv("PATH", bin)
	wantError(t, p.checkGo(t.Context()), "not on your PATH")
	must(t, os.WriteFile(filepath.Join(bin, "go"), []byte("#!/bin/sh\necho go1.20.3\n"), 0o700))
	wantError(t, p.checkGo(t.Context()), "1.20.3, which is too old")
}
