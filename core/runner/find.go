package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const shellPatience = 3 * time.Second

// login is the PATH of the owner's login shell. A program that is started from
// the dock does not inherit it. The shell is slow, so it is asked at most once,
// and only when a program is missing.
var login loginPath

type loginPath struct {
	once sync.Once
	mu   sync.Mutex
	dirs []string
	err  error
}

func (l *loginPath) ask() ([]string, error) {
	l.once.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), shellPatience)
		defer cancel()
		path, err := loginShellPath(ctx)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.dirs, l.err = filepath.SplitList(path), err
	})
	return l.dirs, l.err
}

// known returns the folders if the shell has answered, without waiting for it.
func (l *loginPath) known() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.dirs
}

// Find returns a program's absolute path: the configured one if there is one,
// else the first on PATH, else the first on the login shell's PATH.
func Find(program, configuredPath string) (string, error) {
	if configuredPath != "" {
		if !filepath.IsAbs(configuredPath) {
			return "", fmt.Errorf("the path of %s, %q, is not absolute; correct it in Settings, or clear it to search PATH", program, configuredPath)
		}
		path, err := exec.LookPath(configuredPath)
		if err != nil {
			return "", fmt.Errorf("%s cannot be run (%w); correct its path in Settings, or clear it to search PATH", program, err)
		}
		return path, nil
	}
	if path, ok := findIn(filepath.SplitList(os.Getenv("PATH")), program); ok {
		return path, nil
	}
	dirs, err := login.ask()
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH, and the login shell did not give its own (%w); install it, or give its path in Settings", program, err)
	}
	if path, ok := findIn(dirs, program); ok {
		return path, nil
	}
	return "", fmt.Errorf("%s is not on PATH; install it, or give its path in Settings", program)
}

// findIn skips relative folders, which would mean something else in a work tree.
func findIn(dirs []string, program string) (string, bool) {
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			return path, true
		}
	}
	return "", false
}

// searchPath is the PATH to run a program with. One that npm installed needs
// node, which lies beside it or on the login shell's PATH.
func searchPath(program string) string {
	var dirs []string
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), login.known(), []string{filepath.Dir(program)}) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}
