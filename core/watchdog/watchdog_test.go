package watchdog_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"orghub/core/health"
	"orghub/core/watchdog"
)

// A gateway answers with captured output, edited to fit its state.
type gateway struct {
	t      *testing.T
	health health.Tracker
	mu     sync.Mutex

	absent, service, invalid bool
	pid                      int       // 0 if there is no process
	answersAt                time.Time // zero if it never will
	lastExit                 int
	owner                    string // of the port, if not the gateway

	startTakes time.Duration // zero if a new process dies at once
	exit       int           // of start and restart

	probes, statuses int
	actions          []string
	actedAt          []time.Time
}

func (g *gateway) Configured() (time.Time, bool) { return time.Unix(1, 0), !g.absent }

func (g *gateway) Live(_ context.Context, port int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.probes++
	return port == 18789 && g.up()
}

func (g *gateway) up() bool {
	return g.pid != 0 && !g.answersAt.IsZero() && !time.Now().Before(g.answersAt)
}

func (g *gateway) Gateway(_ context.Context, verb string) ([]byte, int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if verb == "status" {
		g.statuses++
		return g.status(), 0, nil
	}
	g.actions, g.actedAt = append(g.actions, verb), append(g.actedAt, time.Now())
	if g.exit != 0 {
		return nil, g.exit, errors.New("refused")
	}
	if g.pid = 0; g.startTakes > 0 {
		g.pid, g.answersAt = 200+len(g.actions), time.Now().Add(g.startTakes)
	}
	return []byte(g.captured("restart")), 0, nil
}

func (g *gateway) captured(name string) string {
	text, err := os.ReadFile("testdata/openclaw-" + name + ".json")
	if err != nil {
		g.t.Error(err)
	}
	return string(text)
}

func (g *gateway) status() []byte {
	name, runtime := "status-down", fmt.Sprintf(`"status": "stopped", "lastExitStatus": %d`, g.lastExit)
	if g.pid != 0 {
		runtime = fmt.Sprintf(`"status": "running", "pid": %d`, g.pid)
	}
	if g.pid != 0 && !time.Now().Before(g.answersAt) || g.owner != "" { // the port is shut while it starts
		name = "status-up"
	}
	edits := []string{`"ok": true,` + "\n  \"kind\"", fmt.Sprintf(`"ok": %t, "kind"`, g.up()), `"valid": true`, fmt.Sprintf(`"valid": %t`, !g.invalid)}
	if g.service {
		edits = append(edits, `"loaded": false`, `"loaded": true`, `"status": "stopped"`, runtime)
	}
	if g.owner != "" {
		edits = append(edits, "openclaw-gatewa", g.owner)
	}
	return []byte(strings.NewReplacer(edits...).Replace(g.captured(name)))
}

// after makes a change, and lets time pass.
func (g *gateway) after(d time.Duration, change func()) {
	g.mu.Lock()
	change()
	g.mu.Unlock()
	time.Sleep(d)
	synctest.Wait()
}

func (g *gateway) expect(warning string, actions ...string) {
	g.t.Helper()
	got := g.health.Warnings()
	if !slices.Equal(g.actions, actions) || (len(got) == 0) != (warning == "") || !strings.Contains(fmt.Sprint(got), warning) {
		g.t.Errorf("it did %v and warns %v; want %v and %q", g.actions, got, actions, warning)
	}
}

func (g *gateway) run()   { g.pid, g.answersAt = 119, time.Now() }
func (g *gateway) crash() { g.pid, g.lastExit = 0, 1 }
func (g *gateway) hang()  { g.answersAt = time.Time{} }

func watch(t *testing.T, g *gateway, test func()) {
	synctest.Test(t, func(t *testing.T) {
		g.t = t
		go func() {
			settings := watchdog.Settings{Interval: 30 * time.Second, Timeout: time.Second, Failures: 2}
			if err := watchdog.Run(t.Context(), settings, g, &g.health); err != nil {
				t.Error(err)
			}
		}()
		test()
	})
}

func TestOutages(t *testing.T) {
	for name, c := range map[string]struct {
		g       *gateway
		change  func(*gateway)
		warning string
		actions []string
	}{
		"a crash, then a slow start": {&gateway{service: true, startTakes: 4 * time.Minute}, (*gateway).crash, "", []string{"start"}},
		"a hang, then a slow start":  {&gateway{service: true, startTakes: 4 * time.Minute}, (*gateway).hang, "", []string{"restart"}},
		"a hang in the foreground":   {&gateway{startTakes: 21 * time.Second}, (*gateway).hang, "", []string{"restart"}},
		"a crash in the foreground":  {&gateway{}, (*gateway).crash, "not running as a service", nil},
		"exit 78 on starting":        {&gateway{service: true, exit: 78}, (*gateway).crash, "exit 78", []string{"start"}},
		"exit 78 of the service":     {&gateway{service: true}, func(g *gateway) { g.pid, g.lastExit = 0, 78 }, "config validate", nil},
		"a broken configuration":     {&gateway{service: true}, func(g *gateway) { g.hang(); g.invalid = true }, "config validate", nil},
		"a stop by its user":         {&gateway{service: true}, func(g *gateway) { g.pid = 0 }, "", nil},
		"an unloaded service":        {&gateway{service: true}, func(g *gateway) { g.crash(); g.service = false }, "", nil},
		"a stranger on its port":     {&gateway{service: true}, func(g *gateway) { g.crash(); g.owner = "nginx" }, "another program", nil},
		"a slow restart by its user": {&gateway{service: true}, func(g *gateway) { g.pid, g.answersAt = 7, time.Now().Add(4*time.Minute) }, "", nil},
		"a slow foreground restart":  {&gateway{}, func(g *gateway) { g.answersAt = time.Now().Add(4 * time.Minute) }, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			watch(t, c.g, func() {
				c.g.after(time.Minute, c.g.run)
				c.g.after(24*time.Hour, func() { c.change(c.g) })
				c.g.expect(c.warning, c.actions...)
			})
		})
	}
}

func TestItBacksOffGivesUpAndRecovers(t *testing.T) {
	g := &gateway{service: true}
	watch(t, g, func() {
		g.after(time.Minute, g.run)
		g.after(30*time.Second, g.crash)
		g.expect("")
		g.after(24*time.Hour, g.crash)
		g.expect("4 attempts", "start", "start", "start", "start")
		for i := 1; i < len(g.actedAt); i++ {
			if wait := g.actedAt[i].Sub(g.actedAt[i-1]); wait != time.Minute<<(i-1) {
				t.Errorf("wait %d was %v", i, wait)
			}
		}
		g.after(time.Hour, func() { g.run(); g.actions, g.startTakes = nil, time.Second })
		g.after(time.Hour, g.crash)
		g.expect("", "start")
	})
}

func TestAGatewayThatKeepsDyingIsGivenUp(t *testing.T) {
	g := &gateway{service: true, startTakes: time.Second}
	watch(t, g, func() {
		g.after(time.Minute, g.run)
		for range 10 {
			g.after(3*time.Minute, g.crash)
		}
		g.expect("4 attempts", "start", "start", "start", "start")
	})
}

func TestItLeavesAloneWhatItHasNotSeenRunning(t *testing.T) {
	absent, stopped := &gateway{absent: true}, &gateway{service: true}
	for _, g := range []*gateway{absent, stopped} {
		watch(t, g, func() {
			g.after(24*time.Hour, g.crash)
			g.expect("")
		})
	}
	if absent.probes+absent.statuses != 0 || stopped.statuses != 1 {
		t.Errorf("without OpenClaw: %d probes and %d commands; with it stopped: %d commands", absent.probes, absent.statuses, stopped.statuses)
	}
}

func TestLiveReadsTheBody(t *testing.T) {
	for body, want := range map[string]bool{`{"ok":true,"status":"live"}`: true, `<!doctype html>`: false, `{"ok":true}`: false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, err := io.WriteString(w, body); err != nil || r.URL.Path != "/healthz" {
				t.Errorf("serving %s: %v", r.URL, err)
			}
		}))
		if got := (watchdog.Installation{}).Live(t.Context(), server.Listener.Addr().(*net.TCPAddr).Port); got != want {
			t.Errorf("Live gave %v for %s", got, body)
		}
		server.Close()
	}
}

func TestInstallation(t *testing.T) {
	config := filepath.Join(t.TempDir(), "openclaw.json")
	t.Setenv("OPENCLAW_CONFIG_PATH", config)
	openclaw := watchdog.Installation{Command: func(ctx context.Context, args ...string) (*exec.Cmd, error) {
		return exec.CommandContext(ctx, "sh", append([]string{"-c", `echo "$@"; exit 78`, "openclaw"}, args...)...), nil
	}}
	_, before := openclaw.Configured()
	if err := os.WriteFile(config, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, after := openclaw.Configured(); before || !after {
		t.Errorf("Configured gave %v, then %v", before, after)
	}
	if out, exit, err := openclaw.Gateway(t.Context(), "start"); string(out) != "gateway start --json\n" || exit != 78 || err == nil {
		t.Errorf("Gateway gave %q, %d, %v", out, exit, err)
	}
}

func TestSettings(t *testing.T) {
	t.Setenv("ORGX_DISABLE_GATEWAY_WATCHDOG", "1")
	t.Setenv("ORGX_GATEWAY_WATCHDOG_INTERVAL_MS", "10")
	t.Setenv("ORGX_GATEWAY_WATCHDOG_TIMEOUT_MS", "soon")
	t.Setenv("ORGX_GATEWAY_WATCHDOG_FAILURES", "7")
	got := watchdog.FromEnvironment()
	if want := (watchdog.Settings{Off: true, Interval: 5 * time.Second, Timeout: 2500 * time.Millisecond, Failures: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if err := watchdog.Run(t.Context(), got, nil, nil); err != nil {
		t.Errorf("switched off, Run gave %v", err)
	}
}
