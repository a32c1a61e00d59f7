//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// This follows the first section of docs/policies.md.
func TestANewcomersPolicyStopsAnAgent(t *testing.T) {
	m := newMachine(t)
	// The developer's Go and its cache spare a minute of compiling. There is no network.
	goEnv, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	root, cache, _ := strings.Cut(strings.TrimSpace(string(goEnv)), "\n")
	env := []string{"PATH=" + filepath.Join(root, "bin"), "GOCACHE=" + cache, "GOPROXY=off"}
	orghub := func(line string, texts ...string) {
		t.Helper()
		wantTexts(t, "orghub "+line, string(m.run(env, m.orghub, strings.Fields(line)...)), texts...)
	}

	orghub("policy new guard", "policy.go")
	orghub("policy test guard", "The tests pass", "automation level")
	orghub("task add Rotate the keys --label production")
	orghub("task add Drop the old tables --label production")
	orghub("task add Write the changelog")

	client := mcp.NewClient(&mcp.Implementation{Name: "wren", Version: "1"}, nil)
	agent, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: m.command(nil, m.orghub, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := agent.Close(); err != nil {
			t.Errorf("closing orghub mcp: %v", err)
		}
	}()
	start := func(task string, refused bool, texts ...string) {
		t.Helper()
		result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "orgx_act", Arguments: object{"type": "task", "id": task, "action": "start"}})
		if err != nil {
			t.Fatal(err)
		}
		said := string(m.encode(result.Content))
		if result.IsError != refused {
			t.Fatalf("starting %s: refused = %t, want %t: %s", task, result.IsError, refused, said)
		}
		wantTexts(t, "starting "+task, said, texts...)
	}

	start("#1", false)
	orghub("policy replay guard/guard.wasm", `#1 "Rotate the keys": claim, asked by wren`, "- allow", "+ deny: only the owner", "changed 1 of 1")

	orghub("policy build guard --install", "guard.wasm is enforced")
	start("#2", true, "only the owner starts production work", "guard.wasm")
	start("#3", false)
	orghub("policy explain 2", "claim, asked by wren: deny", "built-in    allow", "guard.wasm  deny: only the owner")

	// Moving the file is as good as the command, in both directions.
	installed, aside := filepath.Join(m.data, "plugins", "guard.wasm"), filepath.Join(m.data, "guard.wasm")
	move := func(from, to string, listed bool) {
		t.Helper()
		if err := os.Rename(from, to); err != nil {
			t.Fatal(err)
		}
		eventually(t, "the hub notices the move", func() bool {
			return strings.Contains(string(m.run(nil, m.orghub, "policy", "list")), "guard.wasm") == listed
		})
	}
	move(installed, aside, false)
	move(aside, installed, true)
	start("#2", true, "guard.wasm")

	orghub("policy shadow guard --owner", "in shadow")
	start("#2", false)
	orghub("policy explain 2", "claim, asked by wren: allow", "guard.wasm (shadow)  deny")
}

func wantTexts(t *testing.T, what, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%s gave:\n%s\nwant %q in it", what, got, text)
		}
	}
}
