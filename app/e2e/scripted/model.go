// Package scripted lets tests run the real Codex CLI and Claude Code offline. It
// serves, on loopback, a model that makes a fixed list of tool calls.
package scripted

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// LastWords is what the model says once it has made its calls.
const LastWords = "The script is over."

// A Call is one use of an MCP tool.
type Call struct {
	Server string // its name in the client's configuration
	Tool   string
	Args   map[string]any
}

// A Model makes its calls in order, one a turn, and then says LastWords.
type Model struct {
	tb    testing.TB
	url   string
	calls []Call

	mu      sync.Mutex
	results []string
}

// Start serves a model until the test ends.
func Start(tb testing.TB, calls ...Call) *Model {
	m := &Model{tb: tb, calls: calls}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", m.serveResponses)
	mux.HandleFunc("POST /v1/messages", m.serveMessages)
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// Results returns what the client has shown the model as the result of each call.
func (m *Model) Results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

// next returns the call that follows these results, if any is left. Counting
// results, not requests, keeps the script in step when a client retries.
func (m *Model) next(results []string) (call Call, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(results) > len(m.results) {
		m.results = results
	}
	if len(results) >= len(m.calls) {
		return Call{}, false
	}
	return m.calls[len(results)], true
}

type object = map[string]any

// decode reads a client's request, and fails the test if it makes no sense.
func (m *Model) decode(w http.ResponseWriter, r *http.Request, request any) bool {
	err := json.UnmarshalRead(r.Body, request)
	if err != nil {
		m.tb.Errorf("the scripted model cannot read %s: %v", r.URL.Path, err)
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

// stream sends server-sent events, each named by its type.
func (m *Model) stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], m.encode(event))
	}
}

func (m *Model) encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		m.tb.Errorf("the scripted model cannot encode %v: %v", value, err)
	}
	return string(encoded)
}

// content is what both APIs send as either a string or a list of blocks.
type content []block

type block struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
}

func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return json.UnmarshalDecode(dec, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.UnmarshalDecode(dec, &(*c)[0].Text)
}

func (c content) text() string {
	var text strings.Builder
	for _, b := range c {
		text.WriteString(b.Text)
	}
	return text.String()
}
