package setup

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"orghub/core/managed"
	"orghub/core/settings"
)

const disableVariable = "ORGX_DISABLE_MCP_CLIENT_AUTOCONFIG"

// A Machine is where clients are looked for, and what they are to start. Its
// environment is this process's: a command's may differ from the hub's.
type Machine struct {
	OS      string
	Home    string
	Program string // orghub's absolute path
	Data    settings.DataDir
}

// Here returns the machine as this process sees it.
func Here(data settings.DataDir) (m Machine, err error) {
	m = Machine{OS: runtime.GOOS, Data: data}
	if m.Home, err = os.UserHomeDir(); err != nil {
		return m, fmt.Errorf("find your home folder: %w", err)
	}
	if m.Program, err = os.Executable(); err != nil {
		return m, fmt.Errorf("find this program: %w", err)
	}
	// On Linux and Windows the window is a second program, which is no use to a client.
	if name, extension, isWindow := strings.Cut(filepath.Base(m.Program), "-window"); isWindow {
		plain := filepath.Join(filepath.Dir(m.Program), name+extension)
		if _, err := os.Stat(plain); err == nil {
			m.Program = plain
		}
	}
	// A package manager's link outlives an upgrade, and its target does not.
	if link, err := exec.LookPath("orghub"); err == nil && filepath.IsAbs(link) && sameFile(link, m.Program) {
		m.Program = link
	}
	return m, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func disabled() bool {
	return slices.Contains([]string{"1", "true", "yes", "y", "on"}, strings.ToLower(strings.TrimSpace(os.Getenv(disableVariable))))
}

func (m Machine) ledger() managed.Ledger { return managed.Ledger(m.Data.Edits("clients")) }

// folder returns the path in a variable, or else the usual one.
func (m Machine) folder(variable, usual string) string {
	path := strings.TrimSpace(os.Getenv(variable))
	if path == "" {
		return usual
	}
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); inHome {
		return filepath.Join(m.Home, rest)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// applications is where desktop programs keep their settings.
func (m Machine) applications() string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	case "windows":
		return m.folder("APPDATA", filepath.Join(m.Home, "AppData", "Roaming"))
	}
	return m.folder("XDG_CONFIG_HOME", filepath.Join(m.Home, ".config"))
}

func firstMatch(dir, pattern string) string {
	if matches, err := fs.Glob(os.DirFS(dir), pattern); err == nil && len(matches) > 0 {
		return filepath.Join(dir, matches[0])
	}
	return ""
}

// has reports whether a client is installed, or has been used.
func (m Machine) has(c Client) bool {
	folder, files := c.locate(m, c)
	_, noFolder := os.Stat(folder)
	_, noConfig := os.Lstat(files[0].Path)
	_, noCommand := exec.LookPath(c.command)
	return noFolder == nil || noConfig == nil || noCommand == nil
}
