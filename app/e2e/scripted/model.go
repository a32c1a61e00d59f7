// Package scripted lets tests run the real Codex CLI, Claude Code and OpenClaw
// offline. It serves, on loopback, a model that follows a script.
package scripted

import (
	"cmp"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Every turn is reported as using these tokens.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// A Model takes its script's steps in order, one a turn.
type Model struct {
	tb     testing.TB
	url    string
	script Script

	mu      sync.Mutex
	results []string
	keys    []string
	system  string
	waiting atomic.Int32
}

// Start serves a model that always takes the same steps, until the test ends.
func Start(tb testing.TB, steps ...Step) *Model {
	return Serve(tb, func(string) []Step { return steps })
}

// Serve serves a model whose steps depend on the prompt, until the test ends.
func Serve(tb testing.TB, script Script) *Model {
	m := &Model{tb: tb, script: script}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", m.serveResponses)
	mux.HandleFunc("POST /v1/messages", m.serveMessages)
	mux.HandleFunc("POST /v1/chat/completions", m.serveCompletions)
	server := httptest.NewServer(mux)
	tb.Cleanup(func() {
		server.CloseClientConnections() // ends a Wait
		server.Close()
	})
	m.url = server.URL
	return m
}

// Waiting returns how many requests are open at a Wait.
func (m *Model) Waiting() int { return int(m.waiting.Load()) }

// Keys returns the key that each request came with.
func (m *Model) Keys() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.keys)
}

// System returns the system prompt of OpenClaw's latest request.
func (m *Model) System() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.system
}

// Results returns what the client has shown the model as the result of each
// step, in the longest conversation so far.
func (m *Model) Results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

// A conversation is what a request holds.
type conversation struct {
	system, prompt string
	results        []string
}

// hear adds what the user said. A prompt of the hub's begins the script again, as it must in a resumed session.
func (c *conversation) hear(text string) {
	if strings.Contains(text, "## How to finish") {
		c.prompt, c.results = "", nil
	}
	c.prompt += text
}

// next returns the step that follows the conversation, or nil if it has dealt with it.
// Counting results, not requests, keeps the script in step when a client retries.
func (m *Model) next(w http.ResponseWriter, r *http.Request, c conversation) Step {
	key := cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	m.mu.Lock()
	m.keys, m.system = append(m.keys, key), c.system
	if len(c.results) > len(m.results) {
		m.results = c.results
	}
	m.mu.Unlock()

	steps := m.script(c.prompt)
	if len(c.results) >= len(steps) {
		return Answer(LastWords)
	}
	switch step := steps[len(c.results)].(type) {
	case Wait:
		m.waiting.Add(1)
		defer m.waiting.Add(-1)
		<-r.Context().Done()
	case Refuse:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, m.encode(object{"type": "error", "error": object{"type": "authentication_error", "message": "no such key: " + key}}))
	default:
		return step
	}
	return nil
}

// id names a turn. A client may refuse one that it has seen before.
func id() string { return "turn_" + rand.Text() }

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

// content is what the APIs send as either a string or a list of blocks.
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
