package claude

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
)

// authRetries is how often a refused key is tried. Claude Code would go on for minutes.
const authRetries = 3

// A stream reads the events of one process.
type stream struct {
	run   *runner.Run
	abort func()

	out         worker.Outcome
	aborted     string // why we stopped it
	ended       bool
	sessionLost bool

	// A message comes as one event for each of its blocks, each with the message's usage.
	message string
	counted tokens
}

type event struct {
	Type      string   `json:"type"`
	Subtype   string   `json:"subtype"`
	SessionID string   `json:"session_id"`
	Model     string   `json:"model"`
	Servers   []server `json:"mcp_servers"`
	Message   message  `json:"message"`

	Attempt     int `json:"attempt"`
	ErrorStatus int `json:"error_status"`

	IsError        bool                  `json:"is_error"`
	Errors         []string              `json:"errors"`
	APIErrorStatus int                   `json:"api_error_status"`
	StartupFailure string                `json:"startup_failure_reason"`
	Result         string                `json:"result"`
	Structured     jsontext.Value        `json:"structured_output"`
	CostUSD        float64               `json:"total_cost_usd"`
	Usage          tokens                `json:"usage"`
	ModelUsage     map[string]modelUsage `json:"modelUsage"`
}

type server struct {
	Name   string `json:"name"`
	Status string `json:"status"`
}

type message struct {
	ID      string  `json:"id"`
	Content content `json:"content"`
	Usage   tokens  `json:"usage"`
}

// UnmarshalJSONFrom also takes the plain string that some system events have here.
func (m *message) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &m.Content)
	}
	type plain message
	return json.UnmarshalDecode(dec, (*plain)(m))
}

// content is sent as either a string or a list of blocks.
type content []block

type block struct {
	Type    string         `json:"type"`
	Text    string         `json:"text"`
	Name    string         `json:"name"`
	Input   jsontext.Value `json:"input"`
	Content content        `json:"content"`
}

func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return json.UnmarshalDecode(dec, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.UnmarshalDecode(dec, &(*c)[0].Text)
}

type tokens struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

type modelUsage struct {
	Input      int64 `json:"inputTokens"`
	CacheWrite int64 `json:"cacheCreationInputTokens"`
	CacheRead  int64 `json:"cacheReadInputTokens"`
	Output     int64 `json:"outputTokens"`
}

func (t tokens) addTo(usage *graph.Usage, times int64) {
	usage.InputTokens += times * (t.Input + t.CacheWrite)
	usage.CachedTokens += times * t.CacheRead
	usage.OutputTokens += times * t.Output
}

func (s *stream) line(line []byte) {
	var e event
	if !s.run.Event(line, &e) {
		return
	}
	switch e.Type {
	case "system":
		s.system(&e)
	case "assistant":
		s.show(e.Message.Content)
		s.count(e.Message)
	case "user":
		s.show(e.Message.Content)
	case "result":
		s.result(&e)
	}
}

func (s *stream) system(e *event) {
	switch e.Subtype {
	case "init":
		s.out.Session, s.out.Model = e.SessionID, e.Model
		s.run.InSession(e.SessionID)
		if !slices.Contains(e.Servers, server{runner.Server, "connected"}) {
			s.aborted = "Claude Code could not connect to the hub's MCP server"
			s.abort()
		}
	case "api_retry":
		s.run.Log(fmt.Sprintf("The provider failed (status %d); retry %d.", e.ErrorStatus, e.Attempt))
		if e.ErrorStatus == http.StatusUnauthorized && e.Attempt >= authRetries {
			s.aborted, s.out.Permanent = "Claude Code's key or sign-in was refused (status 401)", true
			s.abort()
		}
	}
}

func (s *stream) show(blocks content) {
	for _, b := range blocks {
		switch b.Type {
		case "text":
			s.run.Log(b.Text)
		case "tool_use":
			s.run.Action(b.Name, string(b.Input))
		case "tool_result":
			s.show(b.Content)
		}
	}
}

// count gives live usage. Its input is exact; output and cost are known only from the result.
func (s *stream) count(m message) {
	if m.ID == s.message {
		s.counted.addTo(&s.out.Usage, -1)
	}
	s.message, s.counted = m.ID, m.Usage
	m.Usage.addTo(&s.out.Usage, 1)
	s.run.Used(s.out.Usage)
}

func (s *stream) result(e *event) {
	s.ended = true
	s.sessionLost = e.StartupFailure == "resume_target_not_found"

	// Only these totals count subagents and the call that broke a cap. They run on through a resume.
	total := graph.Usage{CostUSD: runner.Price(e.CostUSD)}
	for _, used := range e.ModelUsage {
		tokens(used).addTo(&total, 1)
	}
	if len(e.ModelUsage) > 0 {
		// A process that was killed saved no totals, and then the difference is too small to be true.
		if since := runner.Since(total, s.run.Earlier); since.InputTokens >= e.Usage.Input+e.Usage.CacheWrite {
			total = since
		}
		s.out.Usage = total
		s.run.Used(total)
	}

	s.out.Final, s.out.Failure = e.Result, ""
	if e.Structured.Kind() == '{' {
		s.out.Final = string(e.Structured)
	}
	if e.IsError { // the subtype of an API error is "success"
		s.out.Final = ""
		s.out.Failure = "Claude Code failed: " + cmp.Or(strings.Join(e.Errors, "; "), e.Result, e.Subtype)
		s.out.Capped = e.Subtype == "error_max_budget_usd"
		s.out.Permanent = s.out.Permanent || e.APIErrorStatus == http.StatusNotFound || runner.Refused(s.out.Failure)
	}
}

func (s *stream) end(exit runner.Exit) {
	switch {
	case s.aborted != "":
		s.out.Final, s.out.Failure = "", s.aborted
	case !s.ended || exit.Stopped != nil && s.out.Failure != "":
		s.out.Failure = exit.Failure("Claude Code")
	}
}
