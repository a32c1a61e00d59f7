// Package hubtest runs a real hub for tests, and calls it over HTTP.
package hubtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"orghub/core/access"
	"orghub/core/client"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/op"
	"orghub/core/policy/policytest"
	"orghub/core/secret"
	"orghub/core/settings"
	"orghub/core/work"
)

// A developer's own keys would link every test's hub to their accounts.
func init() {
	for _, name := range append([]secret.Name{secret.OrgX}, secret.Services...) {
		if err := os.Unsetenv(name.Variable()); err != nil {
			panic(err)
		}
	}
}

// A Hub is a running hub whose clock a test can move.
type Hub struct {
	*hub.Hub
	Data settings.DataDir
	skew atomic.Int64
}

// Advance moves the hub's clock forward.
func (h *Hub) Advance(d time.Duration) { h.skew.Add(int64(d)) }

func start(tb testing.TB, dir string, opts hub.Options) (h *Hub, err error) {
	h = &Hub{Data: settings.DataDir(dir)}
	opts.Data, opts.Listen, opts.PolicyCache = h.Data, "127.0.0.1:0", policytest.CacheDir(tb)
	opts.Now = func() time.Time { return time.Now().Add(time.Duration(h.skew.Load())) }
	if opts.Runtimes == nil {
		opts.Runtimes = map[string]worker.Runtime{} // or a test could start the developer's own agents, at their cost
	}
	h.Hub, err = hub.Start(context.Background(), opts)
	return h, err
}

// Start runs a hub of the test's own on a data folder, until the test ends.
func Start(tb testing.TB, dir string) *Hub {
	tb.Helper()
	return StartAs(tb, dir, hub.Options{})
}

// StartWith is Start for a hub that has runtimes.
func StartWith(tb testing.TB, dir string, runtimes map[string]worker.Runtime) *Hub {
	tb.Helper()
	return StartAs(tb, dir, hub.Options{Runtimes: runtimes})
}

// StartAs is Start for a hub that has stand-ins for the world outside.
func StartAs(tb testing.TB, dir string, opts hub.Options) *Hub {
	tb.Helper()
	h, err := start(tb, dir, opts)
	if err != nil {
		tb.Fatalf("starting a hub: %v", err)
	}
	tb.Cleanup(func() {
		if err := h.Close(); err != nil {
			tb.Errorf("closing the hub: %v", err)
		}
	})
	return h
}

// shared is the hub of New. Loading the policies is slow under the race detector.
var shared struct {
	once sync.Once
	hub  *Hub
	err  error
	dir  string
}

// Main is the TestMain of a package that calls New.
func Main(m *testing.M) {
	var err error
	if shared.dir, err = os.MkdirTemp("", "orghub-test-"); err == nil {
		m.Run()
		if shared.hub != nil && shared.err == nil {
			err = shared.hub.Close()
		}
		err = errors.Join(err, os.RemoveAll(shared.dir))
	}
	if err != nil {
		panic(fmt.Sprint("the shared hub: ", err))
	}
}

// New returns the owner, in a new workspace of the package's shared hub.
func New(tb testing.TB) *User {
	tb.Helper()
	shared.once.Do(func() { shared.hub, shared.err = start(tb, shared.dir, hub.Options{}) })
	if shared.err != nil {
		tb.Fatalf("starting the shared hub: %v", shared.err)
	}
	owner := shared.hub.Owner(tb)
	owner.Workspace = owner.Create(work.CreateInput{Type: graph.Workspace, Title: tb.Name()}).ID
	return owner
}

// Owner returns the owner, in the default workspace.
func (h *Hub) Owner(tb testing.TB) *User {
	tb.Helper()
	u := &User{T: tb, Client: client.Client{Hub: h.Address}}
	u.Workspace = u.Must(hub.Status, op.InWorkspace{}).Workspace.ID
	return u
}

// A User calls the hub as one caller, in one workspace.
type User struct {
	T         testing.TB
	Client    client.Client
	Workspace string
}

// In names the user's workspace.
func (u *User) In() op.InWorkspace { return op.InWorkspace{WorkspaceID: u.Workspace} }

// At names an entity in the user's workspace.
func (u *User) At(id string) op.Target { return op.Target{InWorkspace: u.In(), ID: id} }

// Agent returns a new agent in the owner's workspace, with every scope unless given some.
func (u *User) Agent(name string, scopes ...op.Scope) *User {
	u.T.Helper()
	agent := *u
	agent.Client.As.Token = u.Must(access.CreateToken, access.TokenInput{InWorkspace: u.In(), Name: name, Scopes: scopes}).Token
	return &agent
}

// Try runs an operation.
func (u *User) Try[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return u.Client.Call(u.T.Context(), o, in)
}

// Must runs an operation that has to succeed.
func (u *User) Must[In, Out any](o op.Op[In, Out], in In) Out {
	u.T.Helper()
	out, err := u.Try(o, in)
	if err != nil {
		u.T.Fatalf("%s: %v", o.Name, err)
	}
	return out
}

// Refused runs an operation that has to fail with the code and a message that holds each text.
func (u *User) Refused[In, Out any](o op.Op[In, Out], in In, code fault.Code, texts ...string) fault.Error {
	u.T.Helper()
	_, err := u.Try(o, in)
	if !fault.Is(err, code) {
		u.T.Fatalf("%s gave the error %v; want the code %s", o.Name, err, code)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			u.T.Errorf("%s gave the error %q; want it to mention %q", o.Name, err, text)
		}
	}
	return *fault.From(err)
}

// Create stores an entity in the user's workspace.
func (u *User) Create(in work.CreateInput) *graph.Entity {
	u.T.Helper()
	in.InWorkspace = u.In()
	return u.Must(work.Create, in)
}

// Add stores an entity under a parent, which may be nil, and after its dependencies.
func (u *User) Add(t graph.Type, title string, parent *graph.Entity, after ...*graph.Entity) *graph.Entity {
	u.T.Helper()
	in := work.CreateInput{Type: t, Title: title}
	if parent != nil {
		in.ParentID = parent.ID
	}
	for _, dependency := range after {
		in.DependsOn = append(in.DependsOn, dependency.ID)
	}
	return u.Create(in)
}

// Prove attaches an artifact that counts as proof.
func (u *User) Prove(e *graph.Entity) *graph.Entity {
	u.T.Helper()
	return u.Create(work.CreateInput{Type: graph.Artifact, Title: "Pull request", ParentID: e.ID, URL: "https://example.com/pull/1"})
}

// Get returns an entity as it now stands.
func (u *User) Get(e *graph.Entity) *graph.Entity {
	u.T.Helper()
	return u.Must(work.Get, u.At(e.ID))
}

// To is the input that moves an entity to a status.
func (u *User) To(e *graph.Entity, status graph.Status) work.UpdateInput {
	return work.UpdateInput{Target: u.At(e.ID), Status: status}
}

// Expect checks the status of entities.
func (u *User) Expect(status graph.Status, entities ...*graph.Entity) {
	u.T.Helper()
	for _, e := range entities {
		if got := u.Get(e).Status; got != status {
			u.T.Errorf("%s is %s; want %s", e.Name(), got, status)
		}
	}
}

// List returns one page of entities.
func (u *User) List(in work.ListInput) (entities []*graph.Entity) {
	u.T.Helper()
	in.InWorkspace = u.In()
	for _, item := range u.Must(work.List, in).Items {
		e, err := item.Decode()
		if err != nil {
			u.T.Fatal(err)
		}
		entities = append(entities, e)
	}
	return entities
}

// Eventually waits for what a background job is to bring about.
func Eventually(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Question waits for the one pending decision, and checks its kind.
func (u *User) Question(kind string) *graph.Entity {
	u.T.Helper()
	var pending []*graph.Entity
	Eventually(u.T, "a decision is pending", func() bool {
		pending = u.List(work.ListInput{Type: graph.Decision, Status: graph.Pending})
		return len(pending) > 0
	})
	if len(pending) != 1 || pending[0].Decision.Kind != kind {
		u.T.Fatalf("%d decisions are pending, the first %+v; want one of kind %s", len(pending), pending[0], kind)
	}
	return pending[0]
}
