package codex

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"

	"orghub/core/dispatch/worker"
	"orghub/core/runner"
)

// A stream reads the events of one process.
type stream struct {
	run   *runner.Run
	meter *meter

	out         worker.Outcome
	ended       bool
	sessionLost bool
}

type event struct {
	Type     string  `json:"type"`
	ThreadID string  `json:"thread_id"`
	Message  string  `json:"message"`
	Error    problem `json:"error"`
	Item     item    `json:"item"`
	Usage    tokens  `json:"usage"`
}

type problem struct {
	Message string `json:"message"`
}

type item struct {
	Type      string         `json:"type"`
	Text      string         `json:"text"`
	Message   string         `json:"message"`
	Command   string         `json:"command"`
	Output    string         `json:"aggregated_output"`
	ExitCode  int            `json:"exit_code"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
	Error     problem        `json:"error"`
	Query     string         `json:"query"`
	Changes   []struct {
		Kind string `json:"kind"`
		Path string `json:"path"`
	} `json:"changes"`
}

func (s *stream) line(line []byte) {
	var e event
	if !s.run.Event(line, &e) {
		return
	}
	switch e.Type {
	case "thread.started":
		s.out.Session = e.ThreadID
		s.run.InSession(e.ThreadID)
		s.meter.start(e.ThreadID)
	case "item.started":
		s.started(&e.Item)
	case "item.completed":
		s.completed(&e.Item)
	case "error": // may be a mere warning
		s.run.Log(e.Message)
	case "turn.completed":
		s.ended = true
		s.meter.stop()
		s.meter.report(e.Usage)
	case "turn.failed":
		s.ended = true
		s.out.Failure = "Codex failed: " + e.Error.Message
		s.out.Permanent = runner.Refused(e.Error.Message)
	}
}

func (s *stream) started(it *item) {
	switch it.Type {
	case "command_execution":
		s.run.Action("shell", it.Command)
	case "mcp_tool_call":
		s.run.Action(it.Tool, string(it.Arguments))
	}
}

func (s *stream) completed(it *item) {
	switch it.Type {
	case "agent_message":
		s.out.Final = it.Text
		s.run.Log(it.Text)
	case "reasoning":
		s.run.Log(it.Text)
	case "error":
		s.run.Log(it.Message)
	case "mcp_tool_call":
		s.run.Log(it.Error.Message)
	case "web_search":
		s.run.Action("web_search", it.Query)
	case "command_execution":
		s.run.Log(it.Output)
		if it.ExitCode != 0 {
			s.run.Log(fmt.Sprint("exit status ", it.ExitCode))
		}
	case "file_change":
		// Not an action: without their patches, edits of one file would look like a loop.
		for _, change := range it.Changes {
			s.run.Log(change.Kind + " " + change.Path)
		}
	}
}

// diagnostic reads stderr, the only place where Codex says that it cannot resume.
func (s *stream) diagnostic(line []byte) {
	if bytes.Contains(line, []byte("no rollout found")) {
		s.sessionLost = true
	}
}

func (s *stream) end(exit runner.Exit) {
	const badUsage = 2 // a Codex that does not know our flags
	s.meter.stop()
	s.out.Usage, s.out.Model = s.meter.usage, s.meter.model
	s.sessionLost = s.sessionLost && s.out.Session == ""
	if !s.ended {
		s.out.Failure, s.out.Permanent = exit.Failure("Codex"), exit.Code == badUsage
	}
}
