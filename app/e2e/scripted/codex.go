package scripted

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// The model's name is made up: with a real one, Codex hides MCP tools behind a script tool.
const codexConfig = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false }

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

// CodexEnv returns the variables that give Codex a scratch configuration and this model.
func (m *Model) CodexEnv() []string {
	home := m.tb.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), fmt.Appendf(nil, codexConfig, m.url), 0o600); err != nil {
		m.tb.Fatal(err)
	}
	return []string{"CODEX_HOME=" + home, "OPENAI_API_KEY=unused"}
}

// serveResponses speaks OpenAI's Responses API.
func (m *Model) serveResponses(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Input []struct {
			Type    string  `json:"type"`
			Role    string  `json:"role"`
			Content content `json:"content"`
			Output  content `json:"output"`
		} `json:"input"`
	}
	if !m.decode(w, r, &request) {
		return
	}
	var c conversation
	for _, item := range request.Input {
		switch {
		case item.Type == "function_call_output":
			c.results = append(c.results, item.Output.text())
		case item.Role == "user":
			c.hear(item.Content.text())
		}
	}

	call := func(name string, args object) object {
		return object{"type": "function_call", "call_id": id(), "name": name, "arguments": m.encode(args)}
	}
	var item object
	switch step := m.next(w, r, c).(type) {
	case Call:
		item = call(step.Tool, step.Args)
		item["namespace"] = "mcp__" + strings.ReplaceAll(step.Server, "-", "_")
	case Write:
		// Codex applies such a command itself, as a file change.
		lines := strings.ReplaceAll(strings.TrimSuffix(step.Content, "\n"), "\n", "\n+")
		item = call("exec_command", object{
			"cmd": fmt.Sprintf("apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\nPATCH", step.Path, lines),
		})
	case Shell:
		item = call("exec_command", object{"cmd": step})
	case Answer:
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": step}}}
	default:
		return
	}
	id := id()
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	m.stream(w,
		object{"type": "response.created", "response": object{"id": id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": id, "usage": usage}},
	)
}
