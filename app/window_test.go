package main

import (
	"context"
	"fmt"
	"testing"
	"time"

	"orghub/app/window"
	"orghub/core/decision"
	"orghub/core/desktop"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
)

// A diary is a frame that writes down what it is told, and says no to every question.
type diary chan string

func (d diary) Show()                   { d <- "show" }
func (d diary) Hide()                   { d <- "hide" }
func (d diary) Quit()                   { d <- "quit" }
func (d diary) Send(command, to string) { d <- command + " " + to }

func (d diary) Ask(_, question string) bool {
	d <- question
	return false
}

func (d diary) Notify(n window.Notice) error {
	d <- n.Heading
	return nil
}

func (d diary) expect(t *testing.T, entries ...string) {
	t.Helper()
	for _, want := range entries {
		select {
		case got := <-d:
			if got != want {
				t.Fatalf("the window was told %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("the window was never told %q", want)
		}
	}
}

// A laggard's run fails once it is let go.
type laggard struct{ started, letGo chan struct{} }

func (laggard) Locate(worker.Setup) (string, error) { return "/bin/laggard", nil }

func (l laggard) Run(ctx context.Context, _ worker.Job, events worker.Events) (worker.Outcome, error) {
	events.Started(false)
	select {
	case l.started <- struct{}{}:
	default:
	}
	select {
	case <-l.letGo:
	case <-ctx.Done():
	}
	return worker.Outcome{Failure: "Too late."}, nil
}

func TestTheWindowFollowsWhatAgentsDo(t *testing.T) {
	slow := laggard{make(chan struct{}, 1), make(chan struct{})}
	runtimes := map[string]worker.Runtime{}
	for _, name := range runtimeNames() {
		runtimes[name] = slow
	}
	h := hubtest.StartWith(t, t.TempDir(), runtimes)
	t.Setenv("ORGHUB_DATA", string(h.Data))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	s, owner, ctx := shell{t: t}, h.Owner(t), t.Context()
	told, opts := make(diary, 9), window.Options{Data: h.Data, HoldsHub: true}
	w := window.New(opts, told)

	s.expect(0, "autostart", "does not start")
	s.expect(0, "autostart on", "starts at login")
	s.expect(0, "autostart off", "does not start")
	s.expect(1, "window https://example.com", "orghub://e/ID")

	w.Close(ctx)
	told.expect(t, "quit")

	var news desktop.News
	expectAlerts := func(want string) {
		t.Helper()
		news = owner.Must(desktop.Wait, desktop.WaitInput{After: news.Seq, Millis: 50_000})
		var got string
		for _, alert := range news.Alerts {
			got += fmt.Sprintf("%s: %s;", alert.Heading, alert.Title)
		}
		if got != want {
			t.Fatalf("the alerts are %q, want %q", got, want)
		}
	}
	wren := owner.Agent("wren")
	wren.Refused(desktop.Configure, desktop.ConfigureInput{StartAtLogin: true}, fault.NeedsHuman)
	answered := wren.Must(decision.Ask, decision.AskInput{Title: "Answered already?"})
	s.expect(0, "decision approve --owner "+answered.ID)
	question := wren.Must(decision.Ask, decision.AskInput{Title: "Stripe?"})
	expectAlerts("A decision needs you: Stripe?;")
	w.Close(ctx)
	told.expect(t, "hide", "orghub is still running")
	h.Advance(2 * time.Hour)
	w.Close(ctx)
	told.expect(t, "quit")

	s.expect(0, "runtime set min_free_mib 0 --owner")
	task := owner.Add(graph.Task, "Dawdle", nil)
	owner.Must(dispatch.Play, dispatch.PlayInput{IDs: []string{task.ID}, MaxAttempts: 1, NoResourceGuard: true})
	<-slow.started
	w.Close(ctx)
	w.Quit(ctx)
	told.expect(t, "hide", "show", "A run is under way. Quitting interrupts it until orghub next starts. Quit anyway?")
	close(slow.letGo)
	expectAlerts("Work has stopped: “Dawdle” keeps failing. Try it again?;")

	// What came before Follow is not announced: the first it hears of is a second launch.
	release, err := window.Claim(ctx, opts)
	if release == nil {
		t.Fatalf("the first launch is not the window: %v", err)
	}
	go w.Follow(ctx)
	if second, err := window.Claim(ctx, window.Options{Data: h.Data, Open: question.ID}); second != nil || err != nil {
		t.Fatalf("the second launch opens a window too, or fails: %v", err)
	}
	told.expect(t, "show")
	w.PageReady()
	told.expect(t, "go /e/"+question.ID)
	wren.Must(decision.Ask, decision.AskInput{Title: "Paddle?"})
	told.expect(t, "A decision needs you")
	if err := release(); err != nil {
		t.Error(err)
	}
}
