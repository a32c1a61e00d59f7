package main

import (
	"bytes"
	"strings"
	"testing"

	"orghub/core/hub/hubtest"
)

// A shell runs command lines against one hub, with no terminal.
type shell struct {
	t     *testing.T
	stdin string
}

func newShell(t *testing.T) shell {
	t.Setenv("ORGHUB_DATA", string(hubtest.Start(t, t.TempDir()).Data))
	return shell{t: t}
}

// expect runs a line, checks its exit code and that its output holds each text, and returns standard output.
func (s shell) expect(code int, line string, texts ...string) string {
	s.t.Helper()
	var out, errOut bytes.Buffer
	got := run(s.t.Context(), &terminal{in: strings.NewReader(s.stdin), out: &out, errOut: &errOut}, strings.Split(line, " "))
	printed := out.String() + errOut.String()
	if got != code {
		s.t.Errorf("orghub %s exited %d; want %d:\n%s", line, got, code, printed)
	}
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			s.t.Errorf("orghub %s printed:\n%s\nwant %q in it", line, printed, text)
		}
	}
	return out.String()
}

func TestEverydayCommands(t *testing.T) {
	s := newShell(t)
	s.expect(0, "task list", "No tasks")
	s.expect(0, "task add Write the docs --priority high --due 2030-01-01", `task #1 "Write the docs" is todo`)
	s.expect(0, "task add Ship --after 1", "is blocked")
	s.expect(0, "task edit 1 --assignee wren --due=")
	s.expect(0, "task list", "TASK  STATUS   PRIORITY  WHO   DUE  TITLE\n#2    blocked  medium               Ship\n#1    todo     high      wren       Write the docs\n")
	s.expect(0, "task next", "1 more waiting for it")
	s.expect(0, "task show 2", `Waits for  task #1 "Write the docs", which is todo`)
	s.expect(0, "task done 1 --proof https://example.com/docs", "is done")
	s.expect(0, "status --json", `"todo": 1`)
	s.expect(0, "doctor --no-remote --json", `"ok": true`, "automation level is manual")

	s.stdin = "\ufeffInvoices go out on \x1b[2JFridays\r\n"
	s.expect(0, "remember -", "Saved note")
	if found := s.expect(0, "search when do invoices go out?", "Fridays"); strings.Contains(found, "\x1b") {
		t.Errorf("an escape sequence reached the terminal: %q", found)
	}
	s.stdin = `{"type":"note"}`
	s.expect(0, "call entity.list -", `"title": "Invoices go out`)
	s.expect(0, "call --list", "task.claim")
	s.expect(0, "__complete call task.c", "task.claim")
}

func TestMistakesSayWhatToDo(t *testing.T) {
	s := newShell(t)
	s.expect(1, "serach x", "Did you mean", "search")
	s.expect(1, "task explode", "orghub task --help")
	s.expect(1, "task show", "orghub task show ID")
	s.expect(1, "task list --colour", "orghub task list --help")
	s.expect(1, "task add x --due tomorrow", "YYYY-MM-DD")
	s.expect(1, "task show 9 --json", `"code": "entity_not_found"`)
	s.expect(1, "serve", "already running")
	s.expect(1, "serve --listen 0.0.0.0:0", "loopback")
}

func TestAShellWithNoPersonCannotLoosenARule(t *testing.T) {
	s := newShell(t)
	s.expect(0, "task add Migrate --signoff")
	s.expect(0, "task add Plain")
	question := strings.Fields(s.expect(0, "decision ask Now? --option Yes --option No"))[1]
	for _, line := range []string{
		"decision approve " + question + " --option 1", "decision decline " + question, "token create wren", "open --print",
		"task done 2", "task done 1 --proof https://example.com", "task edit 1 --signoff=false", "task edit 1 --status cancelled", "task archive 1",
		`call entity.update {"id":"#2","status":"done"}`, `call entity.update {"id":"#2","level":"auto"}`, `call entity.create {"type":"task","title":"x","status":"done"}`,
	} {
		s.expect(1, line, "--owner")
	}
	s.expect(0, "decision approve "+question+" --option 1 --owner", "is approved")
	s.expect(0, "decision wait "+question, "Answer: Yes")

	t.Setenv("ORGHUB_TOKEN", s.expect(0, "token create wren --owner"))
	s.expect(0, "task claim 2", "in progress")
	s.expect(1, "task done 2 --owner", "needs proof")
	s.expect(1, "token create finch --owner", "ask them to open")
	t.Setenv("ORGHUB_TOKEN", "")
	s.expect(1, "task list", "set but empty")
}
