package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/fault"
)

const (
	minGo = "go1.27"
	getGo = "install Go 1.27 or later from https://go.dev/dl"
)

// A Project is a folder that holds a policy's main package.
type Project struct {
	Dir string // absolute
}

// Open returns the project in dir, if this machine can build it.
func Open(ctx context.Context, dir string) (Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return Project{}, fault.New(fault.InvalidInput, "%v; name the folder that `orghub policy new` made", err)
	}
	if !slices.ContainsFunc(files, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) == ".go" }) {
		return Project{}, fault.New(fault.InvalidInput, "%s holds no Go code; name a policy's folder, or start one with `orghub policy new NAME`", dir)
	}
	p := Project{Dir: dir}
	return p, p.checkGo(ctx)
}

func (p Project) checkGo(ctx context.Context) error {
	out, err := p.goCommand(ctx, "env", "GOVERSION").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return fault.New(fault.InvalidInput, "building a policy needs Go, which is not on your PATH; %s", getGo)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fault.New(fault.InvalidInput, "Go cannot work on this project: %s\nIf it is too old, %s", bytes.TrimSpace(exit.Stderr), getGo)
	}
	if err != nil {
		return fmt.Errorf("running Go: %w", err)
	}
	// A development build has no valid version, and gets the benefit of the doubt.
	if have, _, _ := strings.Cut(strings.TrimSpace(string(out)), " "); version.IsValid(have) && version.Compare(have, minGo) < 0 {
		return fault.New(fault.InvalidInput, "your Go is %s, which is too old; %s", strings.TrimPrefix(have, "go"), getGo)
	}
	return nil
}

// Module is the path of the built module, which is named after the folder.
func (p Project) Module() string { return filepath.Join(p.Dir, filepath.Base(p.Dir)+".wasm") }

// Test runs the project's own tests.
func (p Project) Test(ctx context.Context) error {
	return explain("the tests failed", p.goCommand(ctx, "test", "./..."))
}

// Build writes the module to path. The same source and version of Go give the
// same bytes on any machine, so a hash in a verdict can be traced to its code.
func (p Project) Build(ctx context.Context, path string) error {
	cmd := p.goCommand(ctx, "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", path, ".")
	cmd.Env = append(cmd.Env, "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=", "GOEXPERIMENT=", "GOWASM=")
	return explain("it does not compile", cmd)
}

func (p Project) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = p.Dir
	// A go.work in some folder above would not list this project.
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	return cmd
}

// explain runs cmd, and quotes its output if it fails.
func explain(failure string, cmd *exec.Cmd) error {
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return fault.New(fault.InvalidInput, "%s:\n%s", failure, bytes.TrimSpace(out))
	}
	return err
}
