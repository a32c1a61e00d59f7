package transfer_test

import (
	"path/filepath"
	"slices"
	"testing"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/transfer"
)

func (r *rig) atHome(t *testing.T) {
	for name, value := range map[string]string{"HOME": r.dir, "USERPROFILE": r.dir, "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "OPENCLAW_STATE_DIR": ""} {
		t.Setenv(name, value)
	}
}

func TestAgentsMemoryIsFound(t *testing.T) {
	r := newRig(t)
	r.atHome(t)
	r.write(".claude/projects/shop/memory/MEMORY.md", "# API\nREST.")
	r.write(".claude/projects/empty/memory/cache.json", "{}")
	agents := r.write(".codex/AGENTS.md", "# Style\nShort commits.")
	r.imports(agents, counts{created: 1})

	want := []transfer.Finding{
		{Tool: "Claude Code", Path: filepath.Join(r.dir, ".claude/projects/shop/memory"), Files: 1},
		{Tool: "Codex", Path: agents, Files: 1, Imported: true},
	}
	if got := r.must(transfer.Discover, op.InWorkspace{}).Items; !slices.Equal(got, want) {
		t.Errorf("found %v; want %v", got, want)
	}
}

func TestPathsAreCompleted(t *testing.T) {
	r := newRig(t)
	r.atHome(t)
	r.write("My notes/a.md", "A")
	r.write(".hidden/b.md", "B")
	for _, c := range []struct {
		text, path string
		choices    []string
	}{
		{"~", "", []string{"~/My notes/"}},
		{"my", "my", []string{"My notes/"}},
		{"~/.h", ".h", []string{"~/.hidden/"}},
		{` "` + r.dir + `/My notes/" `, "My notes", []string{r.dir + "/My notes/a.md"}},
		{"~/nowhere/x", "nowhere/x", nil},
	} {
		if got := r.must(transfer.CompletePath, transfer.PathInput{Text: c.text}); got.Path != filepath.Join(r.dir, c.path) || !slices.Equal(got.Choices, c.choices) {
			t.Errorf("%q gives %v; want %s and %v", c.text, got, c.path, c.choices)
		}
	}

	r.caller.Actor = graph.Actor{Kind: graph.ByAgent, Name: "wren"}
	if _, err := r.try(transfer.CompletePath, transfer.PathInput{}); !fault.Is(err, fault.NeedsHuman) {
		t.Errorf("an agent got %v; want a refusal", err)
	}
}
