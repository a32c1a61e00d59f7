package bridge

import (
	"encoding/json/jsontext"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
)

// A Tool is one MCP tool. Make it with NewTool.
type Tool struct {
	Name        string
	Description string
	ReadOnly    bool
	Destructive bool       // it may discard files
	Remote      bool       // it may reach OrgX
	Unlisted    bool       // it can be called, but is not in the core profile
	AllOf       []op.Scope // every call needs these, so it is listed only for a caller that has them
	AnyOf       []op.Scope // each call needs some of these, so it is listed for a caller that has any
	View        string     // the widget that shows its result, if any
	// OnlyFor picks the callers for whom it is listed, in every profile that writes.
	OnlyFor func(*Session) (bool, error)
	// OnFailure gives the members that stand beside a failure's error.
	OnFailure func(*fault.Error) Reply

	input reflect.Type
	run   func(*Session, []byte) (Reply, error)
}

// A Reply is a tool's structured result. Its "message" leads the text form.
type Reply map[string]any

// NewTool gives a tool its work. The arguments follow the rules of op.Check.
func NewTool[Args any](t Tool, run func(*Session, Args) (Reply, error)) Tool {
	t.input = reflect.TypeFor[Args]()
	t.run = func(s *Session, raw []byte) (Reply, error) {
		if err := s.Caller.Need(t.AllOf...); err != nil {
			return nil, err
		}
		args, err := op.Decode[Args](raw)
		if err == nil {
			err = op.Check(args)
		}
		if err != nil {
			return nil, err
		}
		if keyed, ok := any(args).(interface{ IdempotencyKey() string }); ok {
			s.Key = keyed.IdempotencyKey()
		}
		return run(s, args)
	}
	return t
}

// serves reports whether the caller's scopes allow some use of the tool.
func (t Tool) serves(caller op.Caller) bool {
	return caller.HasAll(t.AllOf...) && (len(t.AnyOf) == 0 || slices.ContainsFunc(t.AnyOf, caller.Has))
}

// Definition is the tool as tools/list gives it.
func (t Tool) Definition() *mcp.Tool {
	// Most tools do nothing beyond undoing and stay inside the hub.
	// Saying so lets Codex call them without asking each time.
	hints := &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly, OpenWorldHint: &t.Remote}
	if !t.ReadOnly {
		hints.DestructiveHint = &t.Destructive
	}
	tool := &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: op.Schema(t.input, nil), Annotations: hints}
	if t.View != "" {
		tool.Meta = mcp.Meta{"ui": map[string]any{"resourceUri": viewURI(t.View)}}
	}
	return tool
}

// The most characters in a result's message, and in each answer that rides on it.
const (
	maxMessage = 20_000
	maxAnswer  = 4000
)

// call runs the tool. Its failure is a result that a model can read, not a protocol error.
func (t Tool) call(s *Session, args []byte) (*mcp.CallToolResult, error) {
	result := &mcp.CallToolResult{}
	reply, err := t.run(s, s.catalog.Clean(args))
	message, _ := reply["message"].(string)
	if err != nil {
		known := fault.From(err)
		result.IsError, result.Meta = true, s.challenge(known)
		reply, message = Reply{"error": errorObject(t.Name, known)}, known.Message
		if t.OnFailure != nil {
			maps.Copy(reply, t.OnFailure(known))
		}
	} else if t.View != "" {
		result.Meta = mcp.Meta{"orghub/dashboard": s.Link("")} // a widget builds its links from it
	}
	message = graph.Clip(message, maxMessage)
	if strings.HasPrefix(t.Name, "orgx_") {
		reply["_v2_tool"] = t.Name
	}
	if answers := unseenAnswers(s); answers != nil {
		reply["answers"] = answers
		message += "\nThe owner has answered: " + strings.Join(answers, "\n")
	}

	structured, err := encode(reply)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	// Some clients show a model only the text, and some only the structure.
	result.StructuredContent = jsontext.Value(structured)
	if !result.IsError {
		message += "\n" + string(structured)
	}
	result.Content = []mcp.Content{&mcp.TextContent{Text: message}}
	return result, nil
}

// unseenAnswers rides on whatever an agent calls next, so that it need not poll.
func unseenAnswers(s *Session) (answers []string) {
	page, err := s.Call(decision.Answers, op.InWorkspace{})
	if err != nil {
		// They stay unseen for a later call, and this one's own result still stands.
		slog.Warn("could not deliver answers", "agent", s.Caller.Name, "error", err)
	}
	for _, d := range page.Items {
		answer := decision.Outcome(d)
		if short := graph.Clip(answer, maxAnswer); short != answer {
			answer = short + " (Read the decision for the rest.)"
		}
		answers = append(answers, answer)
	}
	return answers
}

func errorObject(tool string, e *fault.Error) map[string]any {
	code := string(e.Code)
	if e.Code == fault.Internal {
		code = "tool_execution_failed"
		slog.Error("a tool failed", "tool", tool, "error", e)
	}
	object := map[string]any{"code": code, "status": e.Code.Status(), "message": e.Message, "details": e.Details}
	if e.Field != "" {
		object["field"] = e.Field
	}
	return object
}

// challenge tells a client which scopes to ask for, and where.
func (s *Session) challenge(e *fault.Error) mcp.Meta {
	scopes, ok := e.Details["required_scopes"].([]op.Scope)
	hub, err := url.Parse(s.Link(""))
	if !ok || err != nil {
		return nil
	}
	hub.Path = "/.well-known/oauth-protected-resource"
	return mcp.Meta{"mcp/www_authenticate": []string{fmt.Sprintf(
		`Bearer resource_metadata="%s", error="insufficient_scope", error_description="The token lacks a scope", scope="%s"`,
		hub, strings.Trim(fmt.Sprint(scopes), "[]"),
	)}}
}
