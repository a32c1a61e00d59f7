// Package fake is GitHub's REST API over real bare repositories, and refuses what that would.
package fake

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"orghub/core/connect/keyed/mishap"
	"orghub/core/pipeline/outside"
)

// The key, and whose it is.
const (
	Key   = "ghp_fake"
	Owner = "founder"
)

// A Ticket is an issue. A person is a login; one that ends in [bot] is an app, and none is a deleted user.
type Ticket struct {
	Title, Body, Author string
	Labels              []string
	Milestone           string
	Closed              string // why: completed, not_planned or duplicate
}

// A Pull is a pull request.
type Pull struct {
	outside.Pull
	outside.Proposal
}

// A Check is a job of Actions, or a commit status.
type Check struct {
	Name string
	// Result is a conclusion such as success or failure, or queued, in_progress or pending.
	Result       string
	Summary, Log string
	Legacy       bool   // it is a commit status
	Workflow     string // CI if empty
	Run          int    // which run of its workflow it is in, from zero
	NoJob        bool   // only its workflow shows it
}

// An item is an issue or a pull request, which share their numbers.
type item struct {
	Ticket
	number  int
	pull    *Pull
	updated time.Time
	posts   []post
}

// A post is of the kind comment, code or review. Each kind counts its own ids.
type post struct {
	outside.Comment
	kind, state string
	id, review  int
}

type repository struct {
	name, dir string
	items     []*item
}

// A Server is the service. Its methods panic for a repository, ticket or pull request that it does not have.
type Server struct {
	mishap.Plan
	// PageSize cuts pages shorter than the client asks for.
	PageSize int

	routes http.ServeMux
	mu     sync.Mutex
	repos  map[string]*repository
	ids    map[string]int
	decide func(repository, commit string) []Check
	named  []string // what has an id, which is its place plus one
	logs   map[int]string
	denied []string
	calm   time.Time
}

// New returns a server of some bare repositories, given as paths by owner/name.
func New(repositories map[string]string) *Server {
	s := &Server{repos: map[string]*repository{}, ids: map[string]int{}, logs: map[int]string{}}
	for name, dir := range repositories {
		s.repos[strings.ToLower(name)] = &repository{name: name, dir: dir}
	}
	s.route()
	return s
}

// SetChecks decides the checks of each commit. The function is asked several times for one
// look, and must not call the server.
func (s *Server) SetChecks(decide func(repository, commit string) []Check) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.decide = decide
}

// Deny sets what the key lacks: any of checks, statuses, actions and push.
func (s *Server) Deny(permissions ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.denied = permissions
}

// Restrain applies the secondary rate limit for a while.
func (s *Server) Restrain(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calm = time.Now().Add(d)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (r *repository) add(it *item) *item {
	it.number, it.updated = len(r.items)+1, now()
	r.items = append(r.items, it)
	return it
}

func (s *Server) item(repository string, number int) *item {
	return s.repos[strings.ToLower(repository)].items[number-1]
}

func (s *Server) byID(id string) *item {
	repository, digits, _ := strings.Cut(id, "#")
	number, err := strconv.Atoi(digits)
	if err != nil {
		panic(err)
	}
	return s.item(repository, number)
}

// Add files an issue and returns its id, owner/name#1.
func (s *Server) Add(repository string, t Ticket) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprintf("%s#%d", repository, s.repos[strings.ToLower(repository)].add(&item{Ticket: t}).number)
}

// Edit changes an issue, or the labels of a pull request.
func (s *Server) Edit(id string, change func(*Ticket)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	it := s.byID(id)
	change(&it.Ticket)
	it.updated = now()
}

// Close makes an issue Done or Cancelled.
func (s *Server) Close(id string, as outside.State) {
	s.Edit(id, func(t *Ticket) {
		t.Closed = map[outside.State]string{outside.Done: "completed", outside.Cancelled: "not_planned"}[as]
	})
}

// State returns open, or why an issue was closed.
func (s *Server) State(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.byID(id).Closed, "open")
}

func (s *Server) post(it *item, author string, p post) int {
	s.ids[p.kind]++
	it.updated = now()
	p.id, p.At, p.Author = s.ids[p.kind], it.updated, outside.Person{Account: author, Name: author}
	p.ID = fmt.Sprintf("%s-%d", p.kind, p.id)
	it.posts = append(it.posts, p)
	return p.id
}

// Comment posts as a person on an issue, or in a pull request's conversation.
func (s *Server) Comment(id, author, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.post(s.byID(id), author, post{kind: "comment", Body: body})
}

// Comments returns all that was said on an issue or a pull request, oldest first.
func (s *Server) Comments(id string) (comments []outside.Comment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.byID(id).posts {
		comments = append(comments, p.Comment)
	}
	return comments
}

// A Note is a review's comment on code, at path:line.
type Note struct{ Place, Body string }

// Review reviews a pull request. The state is approved, changes_requested, commented, pending or dismissed.
func (s *Server) Review(repository string, number int, author, state, body string, notes ...Note) {
	s.mu.Lock()
	defer s.mu.Unlock()
	it := s.item(repository, number)
	review := s.post(it, author, post{kind: "review", state: strings.ToUpper(state), Body: body})
	for _, n := range notes {
		s.post(it, author, post{kind: "code", review: review, Body: n.Body, Place: n.Place})
	}
}

// Pulls returns a repository's pull requests in every state, oldest first.
func (s *Server) Pulls(repository string) (pulls []Pull) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.repos[strings.ToLower(repository)]
	r.follow()
	for _, it := range r.items {
		if it.pull != nil {
			it.pull.Updated = it.updated
			pulls = append(pulls, *it.pull)
		}
	}
	return pulls
}

// Merge marks a pull request as merged. Its base stays where it is.
func (s *Server) Merge(repository string, number int) { s.end(repository, number, outside.Done) }

// ClosePull closes a pull request without merging it.
func (s *Server) ClosePull(repository string, number int) {
	s.end(repository, number, outside.Cancelled)
}

func (s *Server) end(repository string, number int, state outside.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repos[strings.ToLower(repository)].follow()
	it := s.item(repository, number)
	it.pull.State, it.Closed, it.updated = state, "completed", now()
}

func (r *repository) git(args ...string) string {
	out, err := exec.CommandContext(context.Background(), "git", slices.Concat([]string{"--git-dir", r.dir}, args)...).Output()
	if err != nil {
		panic(fmt.Errorf("git %s in %s: %w", args[0], r.dir, err))
	}
	return strings.TrimSpace(string(out))
}

func (r *repository) heads() map[string]string {
	heads := map[string]string{}
	for line := range strings.Lines(r.git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")) {
		branch, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		heads[branch] = commit
	}
	return heads
}

// follow brings open pull requests up to date with what was pushed. One whose branch is gone closes.
func (r *repository) follow() {
	heads := sync.OnceValue(r.heads)
	for _, it := range r.items {
		if it.pull == nil || it.Closed != "" {
			continue
		}
		switch head := heads()[it.pull.Branch]; head {
		case it.pull.Head:
		case "":
			it.pull.State, it.Closed, it.updated = outside.Cancelled, "completed", now()
		default:
			it.pull.Head, it.updated = head, now()
		}
	}
}
