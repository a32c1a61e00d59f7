// Package runnertest helps to test a runtime.
package runnertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"uuid"

	"github.com/zalando/go-keyring"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/secret"
)

// Token is the token of every Job.
const Token = "run-token-7c1e9a"

// Job returns a job in folders of its own.
func Job(tb testing.TB) worker.Job {
	return worker.Job{
		RunID: uuid.NewV4().String(), Dir: tb.TempDir(), State: tb.TempDir(),
		Prompt: "Do the task.", Token: Token, MCPURL: "http://127.0.0.1:7789/mcp",
	}
}

// Keys returns exactly these keys, and keeps the developer's own out of the test.
func Keys(tb testing.TB, values map[secret.Name]string) *secret.Keys {
	keyring.MockInit()
	for _, name := range secret.Names {
		for _, variable := range name.Variables() {
			tb.Setenv(variable, "")
		}
		tb.Setenv(name.Variable(), values[name])
	}
	return secret.New()
}

// Program writes a shell script that stands in for a runtime, and returns its path.
func Program(tb testing.TB, script string) string {
	if runtime.GOOS == "windows" {
		tb.Skip("the stand-in is a shell script")
	}
	path := filepath.Join(tb.TempDir(), "program")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Capture returns the quoted path of a file in testdata, for a Program.
func Capture(tb testing.TB, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return "'" + path + "'"
}

// Usage spells a usage as "input/cached/output $cost".
func Usage(u graph.Usage) string {
	cost := "unpriced"
	if u.CostUSD != nil {
		cost = fmt.Sprintf("$%.5f", *u.CostUSD)
	}
	return fmt.Sprintf("%d/%d/%d %s", u.InputTokens, u.CachedTokens, u.OutputTokens, cost)
}

// Events records each event as a text that starts with its kind, such as "log: ".
type Events struct {
	mu    sync.Mutex
	texts []string
}

func (e *Events) add(kind string, value any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.texts = append(e.texts, fmt.Sprintf("%s: %v", kind, value))
}

// Started records "started: silent=BOOL".
func (e *Events) Started(silent bool) { e.add("started", fmt.Sprint("silent=", silent)) }

// Session records "session: ID".
func (e *Events) Session(id string) { e.add("session", id) }

// Log records "log: TEXT".
func (e *Events) Log(text string) { e.add("log", text) }

// Action records "action: TEXT".
func (e *Events) Action(text string) { e.add("action", text) }

// Usage records "usage: " and what the function Usage gives.
func (e *Events) Usage(u graph.Usage) { e.add("usage", Usage(u)) }

// All returns the events so far.
func (e *Events) All() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.texts)
}

func (e *Events) String() string { return strings.Join(e.All(), "\n") }

// Want fails the test unless the events so far contain each text.
func (e *Events) Want(tb testing.TB, texts ...string) {
	tb.Helper()
	for _, text := range texts {
		if !strings.Contains(e.String(), text) {
			tb.Errorf("no event has %q:\n%s", text, e)
		}
	}
}

// Until returns a context that ends once an event contains text.
func (e *Events) Until(tb testing.TB, text string) context.Context {
	return Until(tb, "an event has "+text, func() bool { return strings.Contains(e.String(), text) })
}

// Until returns a context that ends once something has happened. If that takes
// a minute and a half, it ends too, and the test fails.
func Until(tb testing.TB, what string, happened func() bool) context.Context {
	ctx, cancel := context.WithTimeout(tb.Context(), 90*time.Second)
	var watching sync.WaitGroup
	tb.Cleanup(watching.Wait)
	watching.Go(func() {
		defer cancel()
		for !happened() {
			if ctx.Err() != nil {
				tb.Errorf("gave up waiting until %s", what)
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	})
	return ctx
}
