package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"orghub/core/policy/policytest"
	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

var (
	route     = sdk.Input{Kind: sdk.Routing, Task: sdk.Task{Type: "task", Title: "Write the RFC"}}
	claim     = sdk.Input{Kind: sdk.QualityGate, Moment: sdk.Spawn, Via: "claim"}
	unproven  = sdk.Input{Kind: sdk.QualityGate, Moment: sdk.Complete, Actor: sdk.Actor{Kind: "agent"}, Task: sdk.Task{Type: "task"}}
	autoLevel = sdk.Input{Kind: sdk.AutomationLevel, Level: sdk.Auto}
)

const endlessLoop = opLoop + opBranchBack + opEnd

func TestTheEmbeddedModuleAgreesWithItsSource(t *testing.T) {
	host := open(t, filepath.Join(t.TempDir(), "missing"))
	invalidText := sdk.Input{Kind: sdk.Routing, Task: sdk.Task{Title: "plan \xff"}}
	for _, in := range []sdk.Input{route, claim, unproven, autoLevel, invalidText} {
		got := evaluate(t, host, in)
		if want := builtin.Default().Evaluate(in); got.Output != want {
			t.Errorf("verdict = %+v, want %+v", got.Output, want)
		}
		if got.Module != BuiltIn || len(got.Steps) != 1 || len(got.Steps[0].Hash) != 64 {
			t.Errorf("verdict = %+v, want one hashed step by the built-in module", got)
		}
	}
	if warnings := host.health.Warnings(); len(warnings) > 0 {
		t.Errorf("warnings = %v, want none", warnings)
	}
}

func TestChain(t *testing.T) {
	tests := []struct {
		name    string
		in      sdk.Input
		answers []string
		change  sdk.Output // the fields in which the verdict differs from the built-in one
		module  string
	}{
		{"abstaining", route, []string{`{}`}, sdk.Output{}, BuiltIn},
		{
			"rerouting", route,
			[]string{`{"tier":"sonnet","runtime":"codex"}`, `{"tier":"local","model":"small","reason":"cheap"}`},
			sdk.Output{Tier: sdk.Local, Runtime: "codex", Model: "small", Reason: "cheap"},
			BuiltIn,
		},
		{"a denial cannot be lifted", unproven, []string{`{"outcome":"allow","reason":"fine"}`, `{"outcome":"ask"}`}, sdk.Output{}, BuiltIn},
		{
			"the first of the tightest stands", claim,
			[]string{`{"outcome":"ask","reason":"a"}`, `{"outcome":"deny","reason":"b"}`, `{"outcome":"deny","reason":"c"}`, `{"reason":"d"}`},
			sdk.Output{Outcome: sdk.Deny, Reason: "b"},
			"1.wasm",
		},
		{
			"tightening without a reason", claim,
			[]string{`{"outcome":"ask"}`},
			sdk.Output{Outcome: sdk.Ask, Reason: "the policy 0.wasm answered ask and gave no reason"},
			"0.wasm",
		},
		{
			"a level only goes down", autoLevel,
			[]string{`{"level":"supervised","reason":"down"}`, `{"level":"auto","reason":"up"}`},
			sdk.Output{Level: sdk.Supervised, Reason: "down"},
			BuiltIn,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			files := map[string][]byte{"notes.txt": nil, "._0.wasm": nil}
			for i, answer := range tt.answers {
				files[fmt.Sprint(i, ".wasm")] = answering(answer)
			}
			got := evaluate(t, open(t, folder(t, files)), tt.in)
			if want := overlay(builtin.Default().Evaluate(tt.in), tt.change); got.Output != want || got.Module != tt.module {
				t.Errorf("verdict = %+v by %s, want %+v by %s", got.Output, got.Module, want, tt.module)
			}
			if len(got.Steps) != 1+len(tt.answers) {
				t.Errorf("steps = %+v, want one for each module", got.Steps)
			}
		})
	}
}

func TestABrokenModuleDeniesByName(t *testing.T) {
	growBeyondLimit := i32(maxMemoryBytes/wasmPageBytes) + opMemoryGrow + i32(-1) + opEqual32 + opIf + opUnreachable + opEnd
	const length = opLocalGet + "\x01"
	recurse := i32(0) + length + i32(1) + opSubtract32 + callEvaluate + opDrop
	tests := []struct {
		name  string
		code  []byte
		cause string
	}{
		{"endless loop", guest{answer: `{}`, before: endlessLoop}.wasm(), "more than 50ms"},
		{"endless start", guest{answer: `{}`, initialize: endlessLoop}.wasm(), "will not load: it ran for more than 1s"},
		{"endless recursion", guest{answer: `{}`, before: recurse}.wasm(), ""}, // by time or by stack, whichever runs out first
		{"branching recursion", guest{answer: `{}`, before: length + opIf + recurse + recurse + opEnd}.wasm(), "more than 50ms"},
		{"memory hog", guest{answer: `{}`, before: growBeyondLimit}.wasm(), "unreachable"},
		{"trap", guest{answer: `{}`, before: opUnreachable}.wasm(), "unreachable"},
		{"wild answer", guest{result: 1<<62 | 2}.wasm(), "evaluate returned an address outside"},
		{"wild allocation", guest{allocAt: 1 << 30}.wasm(), "alloc returned an address outside"},
		{"huge answer", guest{result: maxAnswerBytes + 1}.wasm(), "longer than 16 KiB"},
		{"no answer", answering(""), "malformed"},
		{"null", answering("null"), "null"},
		{"misspelt field", answering(`{"outcom":"deny"}`), "outcom"},
		{"unknown outcome", answering(`{"outcome":"maybe"}`), `outcome "maybe"`},
		{"unknown tier", answering(`{"tier":"gold"}`), `tier "gold"`},
		{"unknown level", answering(`{"level":"turbo"}`), `level "turbo"`},
		{"missing export", guest{exportAs: "judge"}.wasm(), "does not export evaluate"},
		{"unknown import", guest{imports: "abort"}.wasm(), "env"},
		{"half copied", answering(`{}`)[:40], "will not load"},
		{"empty file", nil, "will not load"},
		{"huge file", make([]byte, maxModuleBytes+1), "larger than 32 MiB"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			dir := folder(t, map[string][]byte{"bad.wasm": tt.code, "later.wasm": answering(`{"outcome":"allow"}`)})
			host := open(t, dir)
			got := evaluate(t, host, autoLevel)
			if got.Outcome != sdk.Deny || got.Level != sdk.Manual || got.Module != "bad.wasm" || !strings.Contains(got.Reason, "bad.wasm") {
				t.Errorf("verdict = %+v, want deny and manual, naming bad.wasm", got)
			}
			if len(got.Steps) != 2 || !strings.Contains(got.Steps[1].Error, tt.cause) {
				t.Errorf("steps = %+v, want the chain to end with %q", got.Steps, tt.cause)
			}
			if w := host.health.Warnings(); len(w) != 1 || !strings.Contains(w[0].Remedy, "orghub policy off bad.wasm") {
				t.Errorf("warnings = %+v, want one that says how to switch it off", w)
			}

			for _, mode := range []Mode{Shadow, Off} {
				host.Configure(Config{Modes: map[string]Mode{"bad.wasm": mode}})
				if got := evaluate(t, host, autoLevel); got.Outcome != sdk.Allow || got.Level != sdk.Auto {
					t.Errorf("in mode %s, verdict = %+v, want allow and auto", mode, got)
				}
				if w := host.health.Warnings(); len(w) > 0 {
					t.Errorf("in mode %s, warnings = %+v, want none", mode, w)
				}
			}
		})
	}
}

func TestAGoPluginSeesTheVerdictSoFarAndNothingOfTheMachine(t *testing.T) {
	dir := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		"-o", filepath.Join(dir, "curious.wasm"), "./testdata/curious")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the plugin: %v\n%s", err, output)
	}
	write(t, filepath.Join(dir, "a-shadow.wasm"), answering(`{"tier":"local"}`))
	host := openWith(t, Options{PluginDir: dir, Config: Config{Modes: map[string]Mode{"a-shadow.wasm": Shadow}}})

	const want = "abi 1, previous tier opus, 0 variables, 0 files, real clock false"
	if got := evaluate(t, host, route); got.Outcome != sdk.Ask || got.Reason != want {
		t.Errorf("verdict = %+v, want ask with the reason %q", got, want)
	}
	if got := evaluate(t, host, claim); got.Outcome != sdk.Deny || !strings.Contains(got.Reason, "panic: only routing") {
		t.Errorf("verdict = %+v, want a denial that quotes the panic", got)
	}
}

func TestAnUnreadablePluginFolderDenies(t *testing.T) {
	notAFolder := filepath.Join(folder(t, map[string][]byte{"plugins": nil}), "plugins")
	if got := evaluate(t, open(t, notAFolder), claim); got.Outcome != sdk.Deny || !strings.Contains(got.Reason, notAFolder) {
		t.Errorf("verdict = %+v, want deny naming the folder", got)
	}
}

func TestAnInstanceIsReusedUntilItFails(t *testing.T) {
	const flag = 1024
	trapOnSecondCall := i32(flag) + opLoad32 + opIf + opUnreachable + opEnd + i32(flag) + i32(1) + opStore32
	host := open(t, folder(t, map[string][]byte{"flaky.wasm": guest{answer: `{}`, before: trapOnSecondCall}.wasm()}))
	var got []sdk.Outcome
	for range 3 {
		got = append(got, evaluate(t, host, claim).Outcome)
	}
	if want := []sdk.Outcome{sdk.Allow, sdk.Deny, sdk.Allow}; !slices.Equal(got, want) {
		t.Errorf("outcomes = %v, want %v", got, want)
	}
}

func TestConcurrentCallersEachGetTheirOwnVerdict(t *testing.T) {
	host := open(t, folder(t, map[string][]byte{"quiet.wasm": answering(`{}`)}))
	var callers sync.WaitGroup
	for i := range 16 {
		callers.Go(func() {
			in := sdk.Input{Kind: sdk.Routing, Requested: sdk.Output{Model: fmt.Sprint("model-", i)}}
			for range 20 {
				if got, err := host.Evaluate(t.Context(), in); err != nil || got.Outcome != sdk.Allow || got.Model != in.Requested.Model {
					t.Errorf("Evaluate = %+v, %v; want allow with %s", got, err, in.Requested.Model)
				}
			}
		})
	}
	callers.Wait()
}

func TestACallerWhoGivesUpIsNoFaultOfTheModule(t *testing.T) {
	host := open(t, folder(t, map[string][]byte{"slow.wasm": guest{before: endlessLoop}.wasm()}))
	<-host.loaded
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if got, err := host.Evaluate(ctx, claim); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Evaluate = %+v, %v; want the context's error", got, err)
	}
	if warnings := host.health.Warnings(); len(warnings) > 0 {
		t.Errorf("warnings = %v, want none", warnings)
	}
}

func TestAClosedHostDenies(t *testing.T) {
	host, err := Open(Options{CacheDir: policytest.CacheDir(t)})
	if err != nil {
		t.Fatal(err)
	}
	if err := host.Close(); err != nil {
		t.Fatal(err)
	}
	if got := evaluate(t, host, claim); got.Outcome != sdk.Deny {
		t.Errorf("verdict = %+v, want deny", got)
	}
}

func TestADamagedCacheIsDiscarded(t *testing.T) {
	cache := t.TempDir()
	src := fileSource(filepath.Join(folder(t, map[string][]byte{"quiet.wasm": answering(`{}`)}), "quiet.wasm"))
	load := func() {
		m := loadModule(t.Context(), src, cacheDir(cache), nil)
		if _, err := m.evaluate(t.Context(), claim, nil); err != nil {
			t.Errorf("evaluate: %v", err)
		}
		if err := m.close(t.Context()); err != nil {
			t.Errorf("close: %v", err)
		}
	}
	load()
	entries, err := filepath.Glob(filepath.Join(cache, "*", "*", "*"))
	if err != nil || len(entries) != 1 {
		t.Fatalf("cache entries = %v, %v; want one", entries, err)
	}
	if err := os.WriteFile(entries[0], []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	load()
	if kept, err := os.ReadFile(entries[0]); err == nil && string(kept) == "damaged" {
		t.Error("the damaged entry is still in the cache")
	}
}

func open(tb testing.TB, pluginDir string) *Host {
	tb.Helper()
	return openWith(tb, Options{PluginDir: pluginDir})
}

func openWith(tb testing.TB, opts Options) *Host {
	tb.Helper()
	opts.CacheDir = policytest.CacheDir(tb)
	host, err := Open(opts)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := host.Close(); err != nil {
			tb.Error(err)
		}
	})
	return host
}

func evaluate(tb testing.TB, host *Host, in sdk.Input) Verdict {
	tb.Helper()
	verdict, err := host.Evaluate(tb.Context(), in)
	if err != nil {
		tb.Fatal(err)
	}
	return verdict
}

func folder(tb testing.TB, files map[string][]byte) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		write(tb, filepath.Join(dir, name), content)
	}
	return dir
}

func write(tb testing.TB, path string, content []byte) {
	tb.Helper()
	must(tb, os.WriteFile(path, content, 0o600))
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func overlay(base, change sdk.Output) sdk.Output {
	return sdk.Output{
		Outcome: cmp.Or(change.Outcome, base.Outcome),
		Reason:  cmp.Or(change.Reason, base.Reason),
		Tier:    cmp.Or(change.Tier, base.Tier),
		Runtime: cmp.Or(change.Runtime, base.Runtime),
		Model:   cmp.Or(change.Model, base.Model),
		Level:   cmp.Or(change.Level, base.Level),
	}
}
