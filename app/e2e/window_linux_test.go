//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type entity struct {
	ID       string `json:"id"`
	Status   string `json:"status"`
	Decision struct {
		Answer string `json:"answer"`
	} `json:"decision"`
}

func TestThePackageDoesTheMainJob(t *testing.T) {
	m := newMachine(t)
	d := m.startDesktop(m.unpackPackage())
	app := m.start(d.launcher())
	d.awaitWindow(true)

	// Two agents share a note, through the packaged command and the window's hub.
	m.useTool("wren", "orgx_write", object{"type": "note", "title": "Invoices go out on Fridays"})
	wantTexts(t, "finch's search", m.useTool("finch", "orgx_search", object{"query": "when do we send invoices"}), "Fridays")
	if h := m.hub(); h.PID != app.pid {
		t.Errorf("the hub is process %d, want the window's, %d", h.PID, app.pid)
	}

	wren := m.agentToken()
	task := m.call[entity](wren, "entity.create", object{"type": "task", "title": "Set up billing"})
	m.call[entity](wren, "task.claim", object{"id": task.ID})
	done := object{"id": task.ID, "status": "done"}
	status, refusal, err := m.hub().post(wren, "entity.update", m.encode(done))
	if err != nil || status != http.StatusUnprocessableEntity || !bytes.Contains(refusal, []byte("needs proof")) {
		t.Fatalf("done without proof: status %d, %s, error %v; want a refusal", status, refusal, err)
	}

	d.press("ctrl+w")
	d.awaitWindow(false)
	d.expectNotice("orghub is still running", "An agent has used it")

	// A click on a question's notification brings the window back, on that question.
	question := m.call[entity](wren, "decision.ask", object{
		"title": "Which <b>provider</b>?", "parent_id": task.ID, "options": []string{"Stripe", "Paddle"},
	})
	d.click(d.expectNotice("A decision needs you", "Which &lt;b&gt;provider&lt;/b&gt;?"))
	d.awaitWindow(true)
	d.answerWithSecondOption(wren, question)
	m.call[entity](wren, "entity.create", object{
		"type": "artifact", "title": "Billing with Paddle", "parent_id": task.ID, "url": "https://example.com/pull/7",
	})
	if task = m.call[entity](wren, "entity.update", done); task.Status != "done" {
		t.Errorf("with proof and an answer, the task is %s, want done", task.Status)
	}

	// So does a second launch with a link, which then exits.
	question = m.call[entity](wren, "decision.ask", object{"title": "And for Europe?", "options": []string{"Stripe", "Paddle"}})
	d.press("ctrl+w")
	d.awaitWindow(false)
	if out, err := d.launcher("orghub://e/" + question.ID).CombinedOutput(); err != nil {
		t.Fatalf("the second launch: %v: %s", err, out)
	}
	d.awaitWindow(true)
	d.answerWithSecondOption(wren, question)

	d.press("ctrl+q")
	<-app.exited
	if _, running := m.findHub(); running {
		t.Error("a hub is running after Quit")
	}
}

// answerWithSecondOption uses keys that answer only a decision that is open already.
// Nothing outside the window shows when its page is ready, so they are repeated.
func (d *desktop) answerWithSecondOption(token string, question entity) {
	d.t.Helper()
	eventually(d.t, "the window has answered the question", func() bool {
		d.press("2", "ctrl+Return")
		question = d.call[entity](token, "entity.get", object{"id": question.ID})
		return question.Status != "pending"
	})
	if question.Status != "approved" || question.Decision.Answer != "Paddle" {
		d.t.Fatalf("decision = %+v, want it approved with Paddle", question)
	}
}

// useTool calls a tool as a new MCP client does, and returns its reply.
func (m *machine) useTool(agent, tool string, args object) string {
	m.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: agent, Version: "1"}, nil)
	session, err := client.Connect(m.t.Context(), &mcp.CommandTransport{Command: m.command(nil, m.orghub, "mcp")}, nil)
	if err != nil {
		m.t.Fatal(err)
	}
	result, err := session.CallTool(m.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err := errors.Join(err, session.Close()); err != nil || result.IsError {
		m.t.Fatalf("%s: %s, error %v", tool, m.encode(result), err)
	}
	return string(m.encode(result))
}
