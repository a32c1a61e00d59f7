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
env_key = "SCRIPTED_KEY"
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
	return []string{"CODEX_HOME=" + home, "SCRIPTED_KEY=unused"}
}

// serveResponses speaks OpenAI's Responses API.
func (m *Model) serveResponses(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Input []struct {
			Type   string  `json:"type"`
			Output content `json:"output"`
		} `json:"input"`
	}
	if !m.decode(w, r, &request) {
		return
	}
	var results []string
	for _, item := range request.Input {
		if item.Type == "function_call_output" {
			results = append(results, item.Output.text())
		}
	}

	id := fmt.Sprint("turn_", len(results))
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": LastWords}}}
	if call, ok := m.next(results); ok {
		item = object{
			"type":      "function_call",
			"call_id":   id,
			"namespace": "mcp__" + strings.ReplaceAll(call.Server, "-", "_"),
			"name":      call.Tool,
			"arguments": m.encode(call.Args),
		}
	}
	usage := object{"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
	m.stream(w,
		object{"type": "response.created", "response": object{"id": id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": id, "usage": usage}},
	)
}
