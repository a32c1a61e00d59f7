package main

import "testing"

func TestKnowledgeCommands(t *testing.T) {
	s := newShell(t)
	s.expect(0, "knowledge list", "There is none")
	id := s.id("knowledge add Rebase --importance 4")
	s.expect(0, "knowledge list", id, "human", "Rebase")
	s.expect(0, "knowledge delete "+id, "Archived")
	s.expect(0, "knowledge list", "There is none")
}
