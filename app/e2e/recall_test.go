//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"orghub/app/e2e/scripted"
)

func TestClaudeRecallsWhatCodexDecidedBeforeACrash(t *testing.T) {
	const decision = "We bill through Paddle because it handles European VAT for us"
	m := newMachine(t)
	bridgeArgs := []string{"mcp", "--data", m.data}

	// No hub runs yet, nor after the crash: each time "orghub mcp" has to start one.
	codex := scripted.Start(t, scripted.Call{
		Server: "orghub", Tool: "orgx_decide", Args: object{"action": "remember", "decision": decision},
	})
	m.run(codex.CodexEnv(), m.tool("codex"), "exec", "--skip-git-repo-check",
		"-c", fmt.Sprintf("mcp_servers.orghub={command=%q,args=%s,required=true}", m.orghub, m.encode(bridgeArgs)),
		"Remember our choice of billing provider.")

	decisions := m.call[struct {
		Items []struct {
			ID     string `json:"id"`
			Status string `json:"status"`
			Author string `json:"author"`
		} `json:"items"`
	}](m.hub().Token, "entity.list", object{"type": "decision"}).Items
	if len(decisions) != 1 || decisions[0].Status != "recorded" || !strings.Contains(decisions[0].Author, "codex") {
		t.Fatalf("decisions = %+v, want one recorded by Codex; its model saw %q", decisions, codex.Results())
	}
	wantOneResult(t, codex, decisions[0].ID)

	m.killHub()

	claude := scripted.Start(t, scripted.Call{
		Server: "orghub", Tool: "orgx_search", Args: object{"query": "Who handles our billing?"},
	})
	servers := object{"mcpServers": object{"orghub": object{"command": m.orghub, "args": bridgeArgs}}}
	m.run(claude.ClaudeEnv(), m.tool("claude"), "-p", "Find out which billing provider we chose.",
		"--mcp-config", string(m.encode(servers)), "--strict-mcp-config", "--allowedTools", "mcp__orghub")
	wantOneResult(t, claude, decisions[0].ID, decision)
}

// wantOneResult looks at what reached the model, because both clients exit 0 after a failed call.
func wantOneResult(t *testing.T, model *scripted.Model, texts ...string) {
	t.Helper()
	results := model.Results()
	for _, text := range texts {
		if len(results) != 1 || !strings.Contains(results[0], text) {
			t.Errorf("the model saw %q, want one result containing %q", results, text)
		}
	}
}
