package main

import "testing"

func TestProjectCommands(t *testing.T) {
	s := newShell(t)
	s.expect(0, "project list", "No projects")
	s.expect(1, "project add Tidewatch --dev-owner Quill", "--owner")
	id := s.id("project add Tidewatch --dev-owner Quill --owner")
	s.expect(0, "project outcome add "+id+" Works offline", "Works offline")
	s.expect(0, "project version save "+id+" 0.1 --item Cache --criteria Faster --target=-2 --owner", "waits for your approval")
	s.expect(0, "project vision "+id+" --start", "1 version", "0/1")
	s.expect(1, "project horizon "+id+" 0.1", "1 run at up to $3.00", "--owner")
	s.expect(0, "project horizon "+id+" 0.1 --owner", `task #1 "Cache"`, "v0.1 is current")
	s.expect(0, "task done 1 --proof https://example.com/pull/1")
	s.expect(1, "project version save "+id+" 0.1 --measured 0", "--owner")
	s.expect(0, "project version save "+id+" 0.1 --measured 0 --owner", "v0.1 is shipped")

	s.expect(1, "project launch "+id, "--owner")
	s.expect(0, "project launch "+id+" --owner", "task #2")
	s.expect(0, `call project.propose {"id":"`+id+`","plan":{"version":"0.2","tasks":[{"title":"Chart"}]}}`)
	s.expect(0, "project show "+id, "Works offline", "shipped", "v0.2\n\n1. Chart", "If approved")
	s.expect(1, "project approve "+id, "--owner")
	s.expect(0, "project approve "+id+" --owner", `task #3 "Chart"`)
	s.expect(1, "project reject "+id+" Too late --owner", "no proposal waiting")
}
