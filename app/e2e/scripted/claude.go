package scripted

import (
	"net/http"
	"slices"
	"strings"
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

type tool struct {
	Name string `json:"name"`
}

// serveMessages speaks Anthropic's Messages API.
func (m *Model) serveMessages(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string `json:"model"`
		Tools    []tool `json:"tools"`
		Messages []struct {
			Role    string  `json:"role"`
			Content content `json:"content"`
		} `json:"messages"`
	}
	if !m.decode(w, r, &request) {
		return
	}
	var c conversation
	for _, message := range request.Messages {
		for _, b := range message.Content {
			if b.Type == "tool_result" {
				c.results = append(c.results, b.Content.text())
			}
		}
		if message.Role == "user" {
			c.hear(message.Content.text())
		}
	}

	var start, delta object
	stop := "tool_use"
	use := func(name, input string) {
		start = object{"type": "tool_use", "id": id(), "name": name, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": input}
	}
	switch step := m.next(w, r, c).(type) {
	case Call:
		use("mcp__"+step.Server+"__"+step.Tool, m.encode(step.Args))
	case Write:
		use("Write", m.encode(object{"file_path": step.Path, "content": step.Content}))
	case Shell:
		use("Bash", m.encode(object{"command": step}))
	case Answer:
		if strings.HasPrefix(string(step), "{") && slices.Contains(request.Tools, tool{"StructuredOutput"}) {
			use("StructuredOutput", string(step))
		} else {
			start, delta, stop = object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step}, "end_turn"
		}
	default:
		return
	}
	m.stream(w,
		object{"type": "message_start", "message": object{
			"id": id(), "type": "message", "role": "assistant", "model": request.Model,
			"content": []object{}, "usage": object{"input_tokens": InputTokens, "output_tokens": 0},
		}},
		object{"type": "content_block_start", "index": 0, "content_block": start},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}},
		object{"type": "message_stop"},
	)
}
