//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"orghub/core/policy/policytest"
	"orghub/core/settings"
)

// patience is how long anything may take. It is there to end a hang, not to measure.
const patience = 90 * time.Second

// A machine is a user's computer with nothing on it: programs get a scratch
// home and data folder, and none of the developer's environment but PATH.
type machine struct {
	t      *testing.T
	orghub string // the binary under test
	home   string
	data   string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	m := &machine{t: t, orghub: os.Getenv("ORGHUB_BIN"), home: t.TempDir(), data: t.TempDir()}
	if m.orghub == "" {
		t.Fatal(`ORGHUB_BIN is not set; run "make test-e2e"`)
	}
	policytest.ShareCache(t, settings.DataDir(m.data).PolicyCache())
	t.Cleanup(m.killHub)
	return m
}

// tool returns the path of a program that tools/package.json installs.
func (m *machine) tool(name string) string {
	return m.abs(filepath.Join("tools", "node_modules", ".bin", name))
}

func (m *machine) abs(path string) string {
	m.t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m *machine) command(env []string, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	m.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = m.home
	cmd.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.home, "ORGHUB_DATA=" + m.data}, env)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// run returns what a program prints, and fails the test if the program fails.
func (m *machine) run(env []string, program string, args ...string) []byte {
	m.t.Helper()
	cmd := m.command(env, program, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s\n%s", cmd, err, stdout, &stderr)
	}
	return stdout
}

// eventually polls until done says so.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
