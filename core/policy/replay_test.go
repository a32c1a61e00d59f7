package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"orghub/core/fault"
	"orghub/policies/sdk"
)

func TestReplayAgreesWithDroppingTheFileIn(t *testing.T) {
	files := map[string][]byte{
		"b.wasm":      answering(`{"outcome":"ask","reason":"b","tier":"local"}`),
		"d.wasm":      answering(`{"model":"d"}`),
		"shadow.wasm": answering(`{"outcome":"deny"}`),
	}
	dir := folder(t, files)
	host := openWith(t, Options{PluginDir: dir, Config: Config{Modes: map[string]Mode{"shadow.wasm": Shadow}}})
	var past []Past
	for _, in := range []sdk.Input{route, claim, unproven, autoLevel} {
		past = append(past, Past{Input: in, Verdict: evaluate(t, host, in)})
	}
	before := host.Modules()

	candidate := answering(`{"outcome":"ask","reason":"new","tier":"sonnet","model":"new"}`)
	for name, code := range map[string][]byte{
		"a.wasm": candidate, "b.wasm": answering(`{}`), "shadow.wasm": candidate, "z.wasm": candidate,
		"c.wasm": guest{before: opUnreachable}.wasm(),
	} {
		t.Run(name, func(t *testing.T) {
			liveDir := folder(t, files)
			write(t, filepath.Join(liveDir, name), code)
			live := openWith(t, Options{PluginDir: liveDir, Config: Config{Modes: map[string]Mode{"shadow.wasm": Shadow, name: Enforce}}})
			got := replayed(t, host, filepath.Join(liveDir, name), past)
			if got.Name != name || len(got.Hash) != 64 {
				t.Errorf("replayed %s with the hash %q, want %s and its hash", got.Name, got.Hash, name)
			}
			untimed := func(a, b Step) bool { a.Micros = b.Micros; return a == b }
			for i, p := range past {
				got, want := got.Verdicts[i], evaluate(t, live, p.Input)
				if got.Output != want.Output || got.Module != want.Module || !slices.EqualFunc(got.Steps, want.Steps, untimed) {
					t.Errorf("verdict %d = %+v, want %+v", i, got, want)
				}
			}
		})
	}
	if after, w := host.Modules(), host.health.Warnings(); !slices.Equal(after, before) || len(w) > 0 {
		t.Errorf("modules = %+v and warnings = %v, want %+v and none", after, w, before)
	}
}

func TestReplayRefusesAFileThatWillNotLoad(t *testing.T) {
	host, dir := open(t, t.TempDir()), folder(t, map[string][]byte{"text.wasm": []byte("text")})
	for _, path := range []string{"", dir, filepath.Join(dir, "text.wasm"), filepath.Join(dir, "missing.wasm")} {
		if _, err := host.Replay(t.Context(), path, nil); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("Replay(%q) = %v, want invalid input", path, err)
		}
	}
}

func TestReplayGivesUpOnAnEndlessLoop(t *testing.T) {
	host := open(t, t.TempDir())
	past := slices.Repeat([]Past{{Input: claim, Verdict: evaluate(t, host, claim)}}, 10_000)
	dir := folder(t, map[string][]byte{"loop.wasm": guest{before: endlessLoop}.wasm()})
	verdicts := replayed(t, host, filepath.Join(dir, "loop.wasm"), past).Verdicts
	if i := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Outcome != sdk.Deny }); i >= 0 {
		t.Errorf("verdict %d = %+v, want deny", i, verdicts[i])
	}
	if reason := verdicts[len(past)-1].Reason; !strings.Contains(reason, "not tried") {
		t.Errorf("the last reason is %q, want it untried", reason)
	}
}

func replayed(tb testing.TB, host *Host, path string, past []Past) Replayed {
	tb.Helper()
	got, err := host.Replay(tb.Context(), path, past)
	must(tb, err)
	return got
}
