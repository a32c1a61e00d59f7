package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"orghub/policies/sdk"
)

func denying(reason string) []byte { return answering(`{"outcome":"deny","reason":"` + reason + `"}`) }

func TestTheNextVerdictFollowsTheFolder(t *testing.T) {
	dir, target := filepath.Join(t.TempDir(), "plugins"), filepath.Join(t.TempDir(), "target")
	path := filepath.Join(dir, "rule.wasm")
	host := open(t, dir)
	expect := func(after string, outcome sdk.Outcome, reason string, warnings int) {
		t.Helper()
		if got := evaluate(t, host, claim); got.Outcome != outcome || !strings.Contains(got.Reason, reason) {
			t.Errorf("after %s, verdict = %+v, want %s with %q", after, got, outcome, reason)
		}
		if got := host.health.Warnings(); len(got) != warnings {
			t.Errorf("after %s, warnings = %v, want %d", after, got, warnings)
		}
	}
	expect("starting without a folder", sdk.Allow, "", 0)

	must(t, os.Mkdir(dir, 0o700))
	write(t, path, denying("first"))
	expect("adding", sdk.Deny, "first", 0)
	write(t, path, denying("other"))
	expect("a change of the same size", sdk.Deny, "other", 0)
	write(t, path, answering(`{}`)[:40])
	expect("half a copy", sdk.Deny, "will not load", 1)
	write(t, path, answering(`{}`))
	expect("the rest of the copy", sdk.Allow, "", 0)
	write(t, path, guest{before: opUnreachable}.wasm())
	expect("a trap", sdk.Deny, "unreachable", 1)
	must(t, os.RemoveAll(dir))
	expect("removing the folder", sdk.Allow, "", 0)

	must(t, os.Mkdir(dir, 0o700))
	must(t, os.Symlink(target, path))
	expect("a link to nothing", sdk.Deny, "will not load", 1)
	write(t, target, denying("linked"))
	expect("writing its target", sdk.Deny, "linked", 0)
}

func TestNoVerdictSlipsThroughAReload(t *testing.T) {
	dir := folder(t, map[string][]byte{"rule.wasm": denying("start")})
	host := open(t, dir)
	done := make(chan struct{})
	var callers sync.WaitGroup
	defer callers.Wait()
	defer close(done)
	for range 2 {
		callers.Go(func() {
			for {
				if got, err := host.Evaluate(t.Context(), claim); err != nil || got.Module != "rule.wasm" {
					t.Errorf("Evaluate = %+v, %v; want a denial by rule.wasm", got, err)
					return
				}
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
				}
			}
		})
	}
	for _, reason := range []string{"one", "two", "three"} {
		write(t, filepath.Join(dir, "rule.wasm"), denying(reason))
		if got := evaluate(t, host, claim); got.Reason != reason {
			t.Errorf("reason = %q, want %q", got.Reason, reason)
		}
	}
}

func TestAFileThatIsStillLoadingDeniesIfItIsEnforced(t *testing.T) {
	dir := t.TempDir()
	host := open(t, dir)
	<-host.loaded
	host.stop() // so that the file never loads
	host.watching.Wait()
	host.patience = 0

	write(t, filepath.Join(dir, "slow.wasm"), answering(`{}`))
	if got := host.Modules()[1]; got.State != Loading {
		t.Errorf("module = %+v, want it loading", got)
	}
	if got := evaluate(t, host, autoLevel); got.Outcome != sdk.Deny || got.Level != sdk.Manual || got.Module != "slow.wasm" {
		t.Errorf("verdict = %+v, want deny and manual, by slow.wasm", got)
	}
	host.Configure(Config{Modes: map[string]Mode{"slow.wasm": Shadow}})
	if got := evaluate(t, host, autoLevel); got.Outcome != sdk.Allow {
		t.Errorf("in shadow, verdict = %+v, want allow", got)
	}
}

func TestChangedReportsEachNewSetOfModules(t *testing.T) {
	dir := folder(t, map[string][]byte{"a.wasm": answering(`{}`)})
	changed := make(chan struct{}, 16)
	host := openWith(t, Options{PluginDir: dir, Changed: func() { changed <- struct{}{} }})
	<-changed
	first := host.Modules()[1]

	write(t, filepath.Join(dir, "a.wasm"), answering(`{}`))
	must(t, os.Chtimes(filepath.Join(dir, "a.wasm"), time.Time{}, time.Now().Add(time.Hour)))
	evaluate(t, host, claim)
	if got := host.Modules()[1]; !got.LoadedAt.Equal(first.LoadedAt) {
		t.Errorf("the same code was loaded again: %+v, then %+v", first, got)
	}

	write(t, filepath.Join(dir, "b.wasm"), []byte("text"))
	<-changed // with no verdict to prompt it
	if got := host.Modules()[2]; got.State != Broken || got.Error == "" || len(got.Hash) != 64 {
		t.Errorf("module = %+v, want it broken, with its error and hash", got)
	}
	must(t, host.Close())
	if len(changed) > 0 {
		t.Errorf("Changed was called %d times too often", len(changed))
	}
}

func TestTheCacheKeepsOnlyWhatMayBeUsed(t *testing.T) {
	cache := cacheDir(t.TempDir())
	hash := func(digit string) string { return strings.Repeat(digit, 64) }
	inUse, retired, oldStray, newStray, foreign := hash("1"), hash("2"), hash("3"), hash("4"), "notes"
	for name, age := range map[string]time.Duration{
		inUse: 2 * strayLifetime, retired: 0, oldStray: 2 * strayLifetime, newStray: 0, foreign: 2 * strayLifetime,
	} {
		must(t, os.Mkdir(cache.folder(name), 0o700))
		must(t, os.Chtimes(cache.folder(name), time.Time{}, time.Now().Add(-age)))
	}
	must(t, cache.prune([]*module{{hash: inUse}, {hash: retired}}, []*module{{hash: inUse}}))
	got, err := filepath.Glob(cache.folder("*"))
	must(t, err)
	if want := []string{cache.folder(inUse), cache.folder(newStray), cache.folder(foreign)}; !slices.Equal(got, want) {
		t.Errorf("kept %v, want %v", got, want)
	}
}
