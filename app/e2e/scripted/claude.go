package scripted

import (
	"fmt"
	"net/http"
)

// ClaudeEnv returns the variables that give Claude Code a scratch configuration and this model.
func (m *Model) ClaudeEnv() []string {
	return []string{
		"CLAUDE_CONFIG_DIR=" + m.tb.TempDir(),
		"ANTHROPIC_BASE_URL=" + m.url,
		"ANTHROPIC_API_KEY=unused",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_MAX_RETRIES=0",
		"DISABLE_AUTOUPDATER=1",
	}
}

// serveMessages speaks Anthropic's Messages API.
func (m *Model) serveMessages(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string `json:"model"`
		Messages []struct {
			Content content `json:"content"`
		} `json:"messages"`
	}
	if !m.decode(w, r, &request) {
		return
	}
	var results []string
	for _, message := range request.Messages {
		for _, b := range message.Content {
			if b.Type == "tool_result" {
				results = append(results, b.Content.text())
			}
		}
	}

	id := fmt.Sprint("turn_", len(results))
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": LastWords}, "end_turn"
	if call, ok := m.next(results); ok {
		start = object{"type": "tool_use", "id": id, "name": "mcp__" + call.Server + "__" + call.Tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": m.encode(call.Args)}
		stop = "tool_use"
	}
	m.stream(w,
		object{"type": "message_start", "message": object{
			"id": id, "type": "message", "role": "assistant", "model": request.Model,
			"content": []object{}, "usage": object{"input_tokens": 100, "output_tokens": 0},
		}},
		object{"type": "content_block_start", "index": 0, "content_block": start},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 10}},
		object{"type": "message_stop"},
	)
}
