//go:build unix

package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/runner/runnertest"
)

// fromTheDock gives the test a short PATH, and a login shell that runs this profile.
func fromTheDock(t *testing.T, profile string) {
	t.Helper()
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("SHELL", runnertest.Program(t, profile+"\n"+`eval "$4"`))
	login = loginPath{}
	t.Cleanup(func() { login = loginPath{} })
}

func TestFindAsksTheLoginShellOnce(t *testing.T) {
	installed, asked := runnertest.Program(t, ""), filepath.Join(t.TempDir(), "asked")
	fromTheDock(t, "printf 'Welcome!'; printf . >> "+asked+"; export PATH=/from/profile:"+filepath.Dir(installed))

	if path, err := Find("program", ""); path != installed {
		t.Errorf("Find = %q, %v; want %s", path, err, installed)
	}
	if _, err := Find("absent", ""); err == nil || !strings.Contains(err.Error(), "absent is not on PATH; install it") {
		t.Errorf("a missing program gave %v", err)
	}
	if times, err := os.ReadFile(asked); string(times) != "." {
		t.Errorf("the shell was asked %d times (%v)", len(times), err)
	}
	if got, want := searchPath("/opt/x/program"), "/usr/bin:/bin:/from/profile:"+filepath.Dir(installed)+":/opt/x"; got != want {
		t.Errorf("a program's PATH is %s, want %s", got, want)
	}
}

func TestFindGivesUpOnAShellThatHangs(t *testing.T) {
	fromTheDock(t, "sleep 300")
	if _, err := Find("absent", ""); err == nil || !strings.Contains(err.Error(), "login shell") {
		t.Errorf("Find gave %v", err)
	}
}

func TestFindTakesTheConfiguredPathOrNothing(t *testing.T) {
	installed := runnertest.Program(t, "")
	if path, err := Find("sh", installed); path != installed {
		t.Errorf("Find = %q, %v", path, err)
	}
	for _, configured := range []string{"sh", installed + ".gone", filepath.Dir(installed)} {
		if _, err := Find("sh", configured); err == nil || !strings.Contains(err.Error(), configured) || !strings.Contains(err.Error(), "Settings") {
			t.Errorf("the path %s gave %v", configured, err)
		}
	}
}
