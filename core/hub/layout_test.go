package hub_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The groups of core, in order. A package imports earlier groups, and a feature
// also the features before it.
var (
	foundation = []string{"fault", "graph", "store", "search", "receipt", "policy", "op", "secret", "settings", "health", "managed"}
	features   = []string{"decision", "judge", "work", "activity", "purge", "memory", "team", "dispatch", "routine", "roadmap", "pipeline", "sentinel", "cloud", "transfer", "setup", "desktop", "watchdog", "telemetry"}
	outside    = []string{"runner", "git", "connect"}
	doors      = []string{"access", "api", "bridge", "dialect", "client", "hub"}
)

// homes names the only package that may import each library.
var homes = map[string]string{
	"github.com/dgraph-io/badger":   "orghub/core/store",
	"github.com/tetratelabs/wazero": "orghub/core/policy",
	"github.com/wailsapp/wails":     "orghub/app",
}

// rank places a package of core; foundation packages share one place.
func rank(t *testing.T, path string) int {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "orghub/core/"), "/")
	if slices.Contains(foundation, name) {
		return 0
	}
	i := slices.Index(slices.Concat(features, outside, doors), name)
	if i < 0 {
		t.Fatalf("%s is in no group; add it here and to docs/architecture.md", path)
	}
	return i + 1
}

func TestImportsRunOneWay(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-tags", "desktop", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "orghub/...").Output()
	if err != nil || !strings.Contains(string(out), "orghub/core/work ") {
		t.Fatalf("go list gave %v: %s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		from := fields[0]
		for _, to := range fields[1:] {
			if strings.HasPrefix(from, "orghub/core/") && strings.HasPrefix(to, "orghub/core/") && rank(t, to) > rank(t, from) {
				t.Errorf("%s imports %s, which comes after it", from, to)
			}
			for library, home := range homes {
				if strings.HasPrefix(to, library) && from != home {
					t.Errorf("%s imports %s; only %s may", from, to, home)
				}
			}
		}
	}
}
