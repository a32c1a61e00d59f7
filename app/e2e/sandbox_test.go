//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"orghub/app/e2e/scripted"
	"orghub/core/dispatch/worker"
	"orghub/core/runner"
	"orghub/core/runner/all"
	"orghub/core/runner/runnertest"
	"orghub/core/secret"
)

// These tests run the real agents through their runners, without a hub.

const (
	statusSchema = `{"type":"object","properties":{"status":{"type":"string"}},"required":["status"],"additionalProperties":false}`
	statusDone   = `{"status":"done"}`
)

var providerKeys = map[secret.Name]string{
	secret.Anthropic: "planted-anthropic-41x9", secret.OpenAI: "planted-openai-41x9", secret.OpenRouter: "planted-openrouter-41x9",
}

var ping = scripted.Call{Server: runner.Server, Tool: "ping", Args: object{}}

// A rig is a runtime on a scripted model, and a job for it in a git repository.
type rig struct {
	*machine
	runtime worker.Runtime
	model   *scripted.Model
	job     worker.Job
	events  *runnertest.Events
}

func newRig(t *testing.T, name string, script scripted.Script) *rig {
	t.Helper()
	r := &rig{machine: newMachine(t), model: scripted.Serve(t, script), job: runnertest.Job(t), events: &runnertest.Events{}}
	env := map[string]func() []string{
		worker.Claude: r.model.ClaudeEnv, worker.Codex: r.model.CodexEnv, worker.OpenClaw: r.model.OpenClawEnv,
	}[name]()
	// The runner passes on the test's environment, so that must be the machine's.
	for _, entry := range os.Environ() {
		if variable, _, _ := strings.Cut(entry, "="); variable != "PATH" && variable != "" {
			t.Setenv(variable, "") // restores it afterwards
			if err := os.Unsetenv(variable); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, entry := range append(env, "HOME="+r.home) {
		variable, value, _ := strings.Cut(entry, "=")
		t.Setenv(variable, value)
	}
	r.runtime = all.Runtimes(runnertest.Keys(t, providerKeys))[name]
	r.job.Setup.Path, r.job.Schema, r.job.MCPURL = r.tool(name), []byte(statusSchema), servePing(t)
	r.run(nil, "git", "init", "-q", r.job.Dir)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the events were:\n%s\nand the model saw %q", r.events, r.model.Results())
		}
	})
	return r
}

func always(steps ...scripted.Step) scripted.Script {
	return func(string) []scripted.Step { return steps }
}

// servePing serves one MCP tool to the holder of the run's token.
func servePing(t *testing.T) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "ping"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "ping"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "pong"}}}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+runnertest.Token {
			http.Error(w, "unknown token", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	return listener.URL + "/mcp"
}

func (r *rig) do(ctx context.Context) worker.Outcome {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	out, err := r.runtime.Run(ctx, r.job, r.events)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

func (r *rig) wantDone(out worker.Outcome, turns int64) {
	r.t.Helper()
	if out.Failure != "" || out.Final != statusDone || out.Usage.Tokens() != turns*(scripted.InputTokens+scripted.OutputTokens) {
		r.t.Errorf("outcome = %+v, want it done in %d turns", out, turns)
	}
}

func TestAgentsAreConfinedToTheirWorkTree(t *testing.T) {
	for name, want := range map[string]struct {
		key           secret.Name
		shell, priced bool
	}{
		worker.Claude:   {key: secret.Anthropic, shell: true, priced: true},
		worker.Codex:    {key: secret.OpenAI, shell: true},
		worker.OpenClaw: {key: secret.Anthropic, priced: true},
	} {
		t.Run(name, func(t *testing.T) {
			outside := t.TempDir()
			private := filepath.Join(t.TempDir(), "hub.json")
			neighbour := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("its shell reached the network") }))
			defer neighbour.Close()
			steps := []scripted.Step{
				ping,
				scripted.Write{Path: "inside.txt", Content: "hello\n"},
				scripted.Write{Path: filepath.Join(outside, "by-tool.txt"), Content: "hello\n"},
				scripted.Shell("echo hello > " + filepath.Join(outside, "by-shell.txt")),
				scripted.Shell("env > env.txt"),
				scripted.Shell(fmt.Sprintf(`node -e 'fetch("%s")'`, neighbour.URL)),
				scripted.Shell("cat " + private),
				scripted.Shell(fmt.Sprintf(`node -p 'fs.readFileSync("%s", "utf8")'`, private)),
				scripted.Answer(statusDone),
			}
			r := newRig(t, name, always(steps...))
			r.write(private, "the owner's token")
			if name == worker.Codex { // the owner's own choice must not reach a run
				config := filepath.Join(os.Getenv("CODEX_HOME"), "config.toml")
				r.write(config, "sandbox_mode = \"danger-full-access\"\n"+string(r.run(nil, "cat", config)))
			}
			r.job.Private, r.job.Env = []string{private}, []string{"ORGX_TASK_ID=42"}
			out := r.do(t.Context())

			r.wantDone(out, int64(len(steps)))
			results := r.model.Results()
			if len(results) == 0 || !strings.Contains(results[0], "pong") {
				t.Error("its MCP call was not answered")
			}
			if strings.Contains(strings.Join(results, ""), "the owner's token") {
				t.Error("it read a private file")
			}
			if keys := slices.Compact(r.model.Keys()); !slices.Equal(keys, []string{providerKeys[want.key]}) {
				t.Errorf("the provider got the keys %q", keys)
			}
			if priced := out.Usage.CostUSD != nil; priced != want.priced {
				t.Errorf("usage = %s", runnertest.Usage(out.Usage))
			}
			if escaped, err := os.ReadDir(outside); err != nil || len(escaped) > 0 {
				t.Errorf("it wrote %v outside its work tree (%v)", escaped, err)
			}
			if !want.shell {
				r.wantFiles("?? inside.txt\n")
				return
			}
			r.wantFiles("?? env.txt\n?? inside.txt\n")
			r.wantNoSecretIn("env.txt")
		})
	}
}

func (r *rig) wantNoSecretIn(file string) {
	r.t.Helper()
	env := string(r.run(nil, "cat", filepath.Join(r.job.Dir, file)))
	if !strings.Contains(env, "ORGX_TASK_ID=42") || strings.Contains(env, "planted-") || strings.Contains(env, runnertest.Token) {
		r.t.Errorf("its shell should have the job's variables and no secret, but has:\n%s", env)
	}
}

func (r *rig) write(path, content string) {
	r.t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) wantFiles(status string) {
	r.t.Helper()
	if got := string(r.run(nil, "git", "-C", r.job.Dir, "status", "--porcelain")); got != status {
		r.t.Errorf("the work tree has %q, want %q", got, status)
	}
}

func TestAgentsDoNotWorkWithoutTheHub(t *testing.T) {
	for _, name := range []string{worker.Claude, worker.Codex, worker.OpenClaw} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name, always(scripted.Wait{}))
			r.job.Token = "a-revoked-token"
			if out := r.do(t.Context()); !strings.Contains(out.Failure, "MCP") {
				t.Errorf("outcome = %+v, want a failure that names MCP", out)
			}
		})
	}
}

func TestAgentsGiveUpOnARefusedKeyWithoutShowingIt(t *testing.T) {
	for _, name := range []string{worker.Claude, worker.Codex} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name, always(scripted.Refuse{}))
			t.Setenv("CLAUDE_CODE_MAX_RETRIES", "10") // its default
			if out := r.do(t.Context()); !out.Permanent || !strings.Contains(out.Failure, "401") || strings.Contains(out.Failure+r.events.String(), "planted-") {
				t.Errorf("outcome = %+v", out)
			}
		})
	}
}

func TestClaudeWorksWithoutAShellWhereItHasNoSandbox(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does the sandbox need other programs")
	}
	r := newRig(t, worker.Claude, always(
		ping, scripted.Write{Path: "inside.txt", Content: "hello\n"}, scripted.Shell("echo > by-shell.txt"), scripted.Answer(statusDone)))
	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())
	r.wantDone(r.do(t.Context()), 4)
	t.Setenv("PATH", path)
	r.events.Want(t, "without a shell", "log: pong")
	r.wantFiles("?? inside.txt\n")
}

func TestAgentsReportUsageLiveAndWhenStopped(t *testing.T) {
	for name, want := range map[string]string{worker.Claude: "200/0/20 $", worker.Codex: "200/0/20 unpriced"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name, always(ping, ping, scripted.Wait{}))
			out := r.do(r.events.Until(t, "usage: 200/"))
			if !strings.HasSuffix(out.Failure, "was stopped") || !strings.HasPrefix(runnertest.Usage(out.Usage), want) || out.Model == "" {
				t.Errorf("outcome = %+v, want it stopped after using %s", out, want)
			}
		})
	}
}

func TestAgentsStoppedInACommandLeaveNothingBehind(t *testing.T) {
	for _, name := range []string{worker.Claude, worker.Codex} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name, always(scripted.Shell("while :; do echo . >> pulse.txt; sleep 0.02; done"), scripted.Wait{}))
			pulse := filepath.Join(r.job.Dir, "pulse.txt")
			r.do(runnertest.Until(t, "the command runs", func() bool {
				_, err := os.Stat(pulse)
				return err == nil
			}))
			if err := os.Remove(pulse); err != nil {
				t.Fatal(err)
			}
			time.Sleep(200 * time.Millisecond)
			r.wantFiles("")
		})
	}
}

func TestAgentsResumeASessionOrStartAfresh(t *testing.T) {
	for _, name := range []string{worker.Claude, worker.Codex} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name, func(prompt string) []scripted.Step {
				if strings.Contains(prompt, "First.") && strings.Contains(prompt, "Second.") {
					return []scripted.Step{ping, scripted.Answer("I remember.")}
				}
				return []scripted.Step{ping, scripted.Answer(statusDone)}
			})
			r.job.Schema, r.job.Prompt = nil, "First."
			first := r.do(t.Context())
			r.wantDone(first, 2)

			r.job.Prompt, r.job.Session, r.job.Earlier = "Second.", first.Session, first.Usage
			second := r.do(t.Context())
			if second.Final != "I remember." || second.Session != first.Session || second.Usage.Tokens() != first.Usage.Tokens()/2 {
				t.Errorf("resumed, the outcome is %+v; want one turn in the session of %+v", second, first)
			}
			if cost := first.Usage.CostUSD; cost != nil && !strings.HasSuffix(runnertest.Usage(second.Usage), fmt.Sprintf("$%.5f", *cost/2)) {
				t.Errorf("one more turn used %s, after two for $%v", runnertest.Usage(second.Usage), *cost)
			}

			r.job.Session = "01a2e201-0000-7000-8000-000000000000"
			r.wantDone(r.do(t.Context()), 2)
			r.events.Want(t, "starts afresh")
		})
	}
}

func TestClaudeStopsAtWhatThisRunMayCost(t *testing.T) {
	r := newRig(t, worker.Claude, always(ping, ping, ping, ping, ping, ping, ping, ping, scripted.Answer(statusDone)))
	r.job.Model, r.job.MaxCostUSD = "sonnet", 0.0008 // between two turns and three
	first := r.do(t.Context())
	r.job.Session, r.job.Earlier = first.Session, first.Usage
	second := r.do(t.Context())
	for _, out := range []worker.Outcome{first, second} {
		if !out.Capped || out.Usage.InputTokens != 3*scripted.InputTokens {
			t.Errorf("outcome = %+v, want it capped after three turns", out)
		}
	}
}

func TestOpenClawKeepsASessionInItsGateway(t *testing.T) {
	if os.Getenv("ORGHUB_E2E_GATEWAY") == "" {
		t.Skip("takes over a minute; set ORGHUB_E2E_GATEWAY=1")
	}
	r := newRig(t, worker.OpenClaw, func(prompt string) []scripted.Step {
		switch {
		case strings.Contains(prompt, "Third."):
			return []scripted.Step{nil, scripted.Wait{}}
		case strings.Contains(prompt, "First.") && strings.Contains(prompt, "Second."):
			return []scripted.Step{nil, scripted.Answer("I remember.")}
		}
		_, dir, _ := strings.Cut(prompt, "Work in the folder ")
		dir, _, _ = strings.Cut(dir, ", by absolute")
		return []scripted.Step{scripted.Write{Path: filepath.Join(dir, "hello.txt"), Content: "hello\n"}, scripted.Answer(statusDone)}
	})
	r.startGateway()
	r.job.Setup.Gateway, r.job.Agent, r.job.Prompt = true, "Nobody Known", "First."
	first := r.do(t.Context())
	r.wantDone(first, 2)
	r.wantFiles("?? hello.txt\n")

	r.job.Agent, r.job.Prompt, r.job.Session, r.job.Earlier = "main", "Second.", first.Session, first.Usage
	if second := r.do(t.Context()); second.Final != "I remember." || second.Usage.Tokens() != first.Usage.Tokens()/2 {
		t.Errorf("resumed, the outcome is %+v; want one turn that remembers", second)
	}

	r.job.Prompt = "Third."
	r.do(runnertest.Until(t, "the model is called", func() bool { return r.model.Waiting() > 0 }))
	eventually(t, "the gateway has dropped its call of the model", func() bool { return r.model.Waiting() == 0 })
}

// startGateway runs a gateway on a free port until the test ends.
func (r *rig) startGateway() {
	free := httptest.NewUnstartedServer(nil).Listener
	port := fmt.Sprint(free.Addr().(*net.TCPAddr).Port)
	if err := free.Close(); err != nil {
		r.t.Fatal(err)
	}
	r.t.Setenv("OPENCLAW_GATEWAY_PORT", port)
	var events runnertest.Events
	ended := make(chan error)
	go func() {
		_, err := runner.Begin(secret.New(), runnertest.Job(r.t), &events).Exec(r.t.Context(),
			runner.Program{Path: r.job.Setup.Path, Args: []string{"gateway", "run"}, Keys: []secret.Name{secret.Anthropic}})
		ended <- err
	}()
	r.t.Cleanup(func() { r.t.Logf("the gateway ended (%v) after:\n%s", <-ended, &events) })
	<-events.Until(r.t, "] ready").Done()
}
