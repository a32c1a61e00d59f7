// Package fake is Linear's GraphQL API for one workspace, and refuses what that would.
package fake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"orghub/core/connect/keyed/mishap"
	"orghub/core/pipeline/outside"
)

// The key, and whose it is.
const (
	Key   = "lin_api_fake"
	Owner = "founder@example.com"
)

// A State is a step of the teams' workflow.
type State struct{ Name, Type string }

// A Ticket is an issue. A person is an e-mail address; any other name is an app, and none is a deleted user.
type Ticket struct {
	Title, Body, Author string
	Labels              []string
	Team                string // ENG if empty
	State               string // a state's name; Todo if empty
	Project             string
	Priority            int // 1 is urgent and 4 is low
	Archived, Trashed   bool
}

type ticket struct {
	Ticket
	id, identifier string
	updated        time.Time
	comments       []outside.Comment
}

// A Server is the service. Its zero value is ready. Its methods panic for a ticket that it does not have.
type Server struct {
	mishap.Plan
	// PageSize cuts pages shorter than the client asks for.
	PageSize int
	// MaxFirst is the longest page that is not too complex; 250 if zero.
	MaxFirst int
	// States replaces the usual workflow.
	States []State

	mu      sync.Mutex
	tickets []*ticket
	clock   time.Time
}

func (s *Server) workflow() []State {
	if s.States != nil {
		return s.States
	}
	return []State{
		{"Todo", "unstarted"},
		{"In Progress", "started"},
		{"In Review", "started"},
		{"Done", "completed"},
		{"Canceled", "canceled"},
		{"Duplicate", "duplicate"},
	}
}

// now is to the millisecond, and never the same twice.
func (s *Server) now() time.Time {
	s.clock = time.UnixMilli(max(time.Now().UnixMilli(), s.clock.UnixMilli()+1)).UTC()
	return s.clock
}

func (s *Server) find(id string) *ticket {
	if i := slices.IndexFunc(s.tickets, func(t *ticket) bool { return t.id == id || t.identifier == id }); i >= 0 {
		return s.tickets[i]
	}
	return nil
}

// Add files a ticket and returns its id. The first is ENG-1, which also serves as an id.
func (s *Server) Add(t Ticket) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.Team, t.State = cmp.Or(t.Team, "ENG"), cmp.Or(t.State, "Todo")
	n := len(s.tickets) + 1
	id := fmt.Sprintf("%08d-0000-4000-8000-000000000000", n)
	s.tickets = append(s.tickets, &ticket{Ticket: t, id: id, identifier: fmt.Sprintf("%s-%d", t.Team, n), updated: s.now()})
	return id
}

// Edit changes a ticket.
func (s *Server) Edit(id string, change func(*Ticket)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.find(id)
	change(&t.Ticket)
	t.updated = s.now()
}

// Close makes a ticket Done or Cancelled.
func (s *Server) Close(id string, as outside.State) {
	s.Edit(id, func(t *Ticket) {
		t.State = map[outside.State]string{outside.Done: "Done", outside.Cancelled: "Canceled"}[as]
	})
}

// State returns the name of a ticket's state.
func (s *Server) State(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(id).State
}

// Comment posts as a person.
func (s *Server) Comment(id, author, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.comment(s.find(id), author, body)
}

// comment leaves the ticket's own time alone, as Linear does not promise to move it.
func (s *Server) comment(t *ticket, author, body string) {
	name, _, _ := strings.Cut(author, "@")
	t.comments = append(t.comments, outside.Comment{
		ID: fmt.Sprintf("%s%012d", t.id[:24], len(t.comments)+1), Author: outside.Person{Account: author, Name: name}, Body: body, At: s.now(),
	})
}

// Comments returns a ticket's comments, oldest first.
func (s *Server) Comments(id string) []outside.Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.find(id).comments)
}
