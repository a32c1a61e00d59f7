//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	githubfake "orghub/core/connect/github/fake"
	linearfake "orghub/core/connect/linear/fake"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
)

const apiRepository, webRepository = "harbour/api", "harbour/web"

// A shop is a studio with the pipeline, two repositories whose origins git serves over HTTP,
// and the fakes of Linear and GitHub. Those, and the model, can kill the hub.
type shop struct {
	*studio
	linear       linearfake.Server
	github       *githubfake.Server
	origins      string
	environments string // a file with that of each worker
	deadly       bool

	mu      sync.Mutex
	process *os.Process
	exited  chan struct{}
	killed  []string
	turns   map[string]int
	prompts string
}

func newShop(t *testing.T, coder, reviewer string, deadly bool) *shop {
	s := &shop{origins: t.TempDir(), environments: filepath.Join(t.TempDir(), "env"), deadly: deadly, turns: map[string]int{}}
	s.studio = newStudio(t, s.script)
	s.github = githubfake.New(map[string]string{apiRepository: s.origin(apiRepository), webRepository: s.origin(webRepository)})
	s.github.SetChecks(s.checks)
	s.configure(func(settings *dispatch.Settings) {
		settings.Prefer, settings.MaxLoad, settings.Budgets.DayUSD, settings.Budgets.AgentDayUSD, settings.Budgets.DayTokens = []string{coder}, 0, 1000, 1000, 1e9
		for _, name := range []string{coder, reviewer} {
			settings.Runtimes[name] = worker.Setup{Slots: 1, Path: s.watched(name)}
		}
	})
	remotes := s.serveRemotes()
	var repositories []object
	for _, name := range []string{apiRepository, webRepository} {
		repositories = append(repositories, object{"id": s.addRepository(name, remotes), "github": name})
	}
	s.ask[object]("pipeline.configure", object{
		"repositories": repositories, "linear": true, "people": []string{linearfake.Owner, "ana"}, "level": "auto", "reviewer": object{"runtime": reviewer},
	})

	s.run(nil, s.orghub, "shutdown")
	s.env = append(s.env,
		"LINEAR_API_KEY="+linearfake.Key, "LINEAR_API_URL="+s.listen(&s.linear, linearPoint),
		"GITHUB_TOKEN="+githubfake.Key, "GITHUB_API_URL="+s.listen(s.github, githubPoint))
	s.boot()
	return s
}

func (s *shop) origin(repository string) string { return filepath.Join(s.origins, repository) }

// watched returns a program that notes its environment, and then is the real one.
func (s *shop) watched(name string) string {
	path := filepath.Join(s.t.TempDir(), name)
	if err := os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nenv >>'%s'\nexec '%s' \"$@\"\n", s.environments, s.tool(name)), 0o700); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s *shop) serveRemotes() string {
	git, err := exec.LookPath("git")
	if err != nil {
		s.t.Fatal(err)
	}
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.origins, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ada"}}
	return s.listen(backend, func(r *http.Request, body string) string {
		if !strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			return ""
		}
		return fmt.Sprintf("push: %s %.8s", r.URL.Path, body[4:]) // the commit that it replaces
	})
}

func (s *shop) addRepository(name, remotes string) (id string) {
	clone := s.t.TempDir()
	s.git(s.origins, "init", "-q", "--bare", "-b", "trunk", name)
	s.git(clone, "init", "-q")
	if err := os.WriteFile(filepath.Join(clone, "README.md"), []byte("This is "+name), 0o600); err != nil {
		s.t.Fatal(err)
	}
	s.git(clone, "add", ".")
	s.git(clone, "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-qm", "Begin")
	s.git(clone, "push", "-q", s.origin(name), "HEAD:refs/heads/trunk")
	s.git(clone, "remote", "add", "origin", remotes+"/"+name)
	return s.ask[*graph.Entity]("repository.add", object{"path": clone}).ID
}

func linearPoint(_ *http.Request, body string) string {
	if found := regexp.MustCompile(`"body":"([^\\"]*)`).FindStringSubmatch(body); found != nil {
		return "Linear: " + found[1]
	}
	if found := regexp.MustCompile(`"state":"([^"]*)`).FindStringSubmatch(body); found != nil {
		return "Linear: move to " + found[1]
	}
	return ""
}

func githubPoint(r *http.Request, _ string) string {
	switch {
	case r.Method == http.MethodPost:
		return "GitHub: " + r.URL.Path
	case strings.HasSuffix(r.URL.Path, "/check-runs"):
		return "GitHub: checks"
	}
	return ""
}

// listen serves a service. A request that point names takes effect, and then the hub dies without the reply.
func (s *shop) listen(service http.Handler, point func(r *http.Request, body string) string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the hub died as it sent this
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		reply := httptest.NewRecorder()
		service.ServeHTTP(reply, r)
		if at := point(r, string(body)); at != "" && s.killAt(at) {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		fmt.Fprint(w, reply.Body)
	}))
	s.t.Cleanup(server.Close)
	return server.URL
}

// prompted notes a turn of the model, and kills the hub in the given turn of a sort of run.
func (s *shop) prompted(prompt, sort string, deadlyTurn int) {
	s.mu.Lock()
	s.prompts += prompt
	s.turns[sort]++
	due := s.turns[sort] == deadlyTurn
	s.mu.Unlock()
	if due {
		s.killAt("run: " + sort)
	}
}

// killAt ends the hub with SIGKILL the first time that a point is reached, and reports whether it did.
func (s *shop) killAt(point string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.deadly || slices.Contains(s.killed, point) {
		return false
	}
	if err := s.process.Kill(); err != nil {
		s.t.Logf("the hub was dead already at %s: %v", point, err)
	}
	<-s.exited
	s.killed = append(s.killed, point)
	return true
}

func (s *shop) kills() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.killed)
}

// boot starts the hub, without waiting for it, as it may be killed before it answers.
func (s *shop) boot() {
	s.mu.Lock()
	defer s.mu.Unlock()
	cmd := s.command(s.env, s.orghub, "serve", "--listen", "127.0.0.1:0")
	cmd.Cancel, cmd.WaitDelay = nil, 0
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		defer close(exited)
		if err := cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
			s.t.Errorf("the hub failed: %v", err)
		}
	}()
}

// try runs an operation as the owner, and reports whether the hub lived to answer.
func (s *shop) try(operation string, args object, result any) bool {
	h, running := s.findHub()
	if !running {
		return false
	}
	status, body, err := h.post(h.Token, operation, s.encode(args))
	if err != nil {
		return false
	}
	if status != http.StatusOK {
		s.t.Fatalf("%s: status %d, %s", operation, status, body)
	}
	s.decode(body, result)
	return true
}

// await has the hub look once at what people did, and restarts it whenever it dies, until done says so.
func (s *shop) await(what string, done func() bool) {
	s.t.Helper()
	polled, reached := false, false
	defer func() {
		if !reached {
			s.t.Logf("it was killed at %q, and stands at\n%s", s.kills(), s.run(nil, s.orghub, "pipeline"))
		}
	}()
	eventually(s.t, what, func() bool {
		select {
		case <-s.exited:
			s.boot()
		default:
		}
		polled = polled || s.try("pipeline.poll", object{}, new(object))
		reached = polled && done()
		return reached
	})
}
