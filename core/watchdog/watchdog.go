// Package watchdog restarts the user's OpenClaw gateway when it stops answering.
// It acts only on a gateway that it has seen running.
package watchdog

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"orghub/core/health"
)

// OpenClaw is what the watchdog needs of an installation.
type OpenClaw interface {
	// Configured says when its configuration last changed, if it has one. It must cost next to nothing.
	Configured() (changed time.Time, ok bool)
	// Live reports whether a gateway answers on a loopback port.
	Live(ctx context.Context, port int) bool
	// Gateway runs openclaw gateway VERB --json. An exit code other than 0 is also an error.
	Gateway(ctx context.Context, verb string) (out []byte, exit int, err error)
}

// WarningCode is the code of the health warning that says it has given up.
const WarningCode = "openclaw-gateway"

const (
	startGrace     = 5 * time.Minute // a gateway can need four to answer
	commandTimeout = 6 * time.Minute // a restart drains first, for up to 315 s
	firstBackoff   = time.Minute
	maxAttempts    = 4
	steadyAfter    = 10 * time.Minute // of answering, earlier attempts are forgotten
	rediscovery    = time.Hour        // between tries to learn the port of a program that does not say
	exitConfig     = 78               // a bad configuration or a second instance, which no retry cures
)

type watchdog struct {
	Settings
	openclaw OpenClaw
	health   *health.Tracker

	port       int
	wasService bool
	configured time.Time // the configuration that the port was read from
	discovered time.Time

	watching  bool // it has been seen running, and neither stopped by its user nor given up on
	liveSince time.Time
	attempts  int
	outage
}

// An outage is what is known since the gateway last answered.
type outage struct {
	failures  int
	notBefore time.Time
	waited    bool // the process pid has had its time to start
	pid       int
}

// Run watches until ctx ends.
func Run(ctx context.Context, settings Settings, openclaw OpenClaw, tracker *health.Tracker) error {
	w := &watchdog{Settings: settings, openclaw: openclaw, health: tracker}
	for !w.Off {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(w.Interval):
			w.check(ctx)
		}
	}
	return nil
}

func (w *watchdog) check(ctx context.Context) {
	if !w.discover(ctx) {
		return
	}
	probe, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	if w.openclaw.Live(probe, w.port) {
		w.answered()
		return
	}
	w.liveSince = time.Time{}
	if w.failures++; w.watching && w.failures >= w.Failures && !time.Now().Before(w.notBefore) && ctx.Err() == nil {
		w.revive(ctx)
	}
}

// discover reports whether there is a port to probe. Asking OpenClaw for it
// takes seconds of processor time, so the answer is kept while it can hold.
func (w *watchdog) discover(ctx context.Context) bool {
	changed, ok := w.openclaw.Configured()
	if !ok {
		w.watching, w.port = false, 0
		w.health.Clear(WarningCode)
		return false
	}
	if !changed.Equal(w.configured) && !w.watching || w.port == 0 && time.Since(w.discovered) >= rediscovery {
		w.configured, w.discovered = changed, time.Now()
		if s, err := w.status(ctx); err != nil {
			slog.Info("cannot learn the OpenClaw gateway's port", "error", err)
		} else {
			w.port, w.wasService = s.Gateway.Port, s.Service.Loaded
		}
	}
	return w.port != 0
}

func (w *watchdog) answered() {
	w.watching, w.outage = true, outage{}
	w.health.Clear(WarningCode)
	if w.liveSince.IsZero() {
		w.liveSince = time.Now()
	} else if time.Since(w.liveSince) >= steadyAfter {
		w.attempts = 0
	}
}

// revive takes the next step for a gateway that does not answer.
func (w *watchdog) revive(ctx context.Context) {
	s, err := w.status(ctx)
	if err != nil {
		w.attempt(func() error { return err })
		return
	}
	pid, alive := s.process()
	switch {
	case s.Gateway.Port != w.port || s.RPC.OK: // it has moved, or is up after all
		w.port, w.outage = s.Gateway.Port, outage{notBefore: time.Now().Add(startGrace)}
	case !s.Config.CLI.Valid || s.exitedWith(exitConfig):
		w.giveUp("it cannot start as it is configured", "Run `openclaw config validate`, fix what it names, and start the gateway.")
	case s.usurped():
		w.giveUp(fmt.Sprintf("another program has port %d", w.port), "Stop that program, or give the gateway another port.")
	case s.exitedWith(0) || !alive && w.wasService && !s.Service.Loaded: // launchd unloads what is stopped
		slog.Info("the OpenClaw gateway was stopped on purpose; leaving it stopped")
		w.watching = false
	case !alive && s.Service.Loaded:
		w.attempt(func() error { return w.command(ctx, "start") })
	case !w.waited || alive && pid != w.pid:
		w.awaitStart(pid)
	case alive:
		w.attempt(func() error { return w.command(ctx, "restart") })
	default:
		w.giveUp("it is not running as a service, so orghub cannot start it", "Start it again. `openclaw gateway install` makes it a service.")
	}
}

// awaitStart leaves a silent gateway alone for as long as a start can take: from
// outside, one that is starting looks the same as one that hangs.
func (w *watchdog) awaitStart(pid int) {
	if w.waited {
		w.attempt(func() error { return nil }) // its service manager made this one, and may do so for ever
	}
	w.waited, w.pid, w.notBefore = true, pid, time.Now().Add(startGrace)
}

// attempt takes a step if any are left, and doubles the wait before the next.
func (w *watchdog) attempt(step func() error) {
	if w.attempts == maxAttempts {
		w.giveUp(fmt.Sprintf("%d attempts have not kept it running", maxAttempts), "Run `openclaw gateway status` and `openclaw doctor`.")
		return
	}
	if err := step(); err != nil {
		slog.Warn("could not revive the OpenClaw gateway", "error", err)
	}
	w.waited, w.notBefore = false, time.Now().Add(firstBackoff<<w.attempts)
	w.attempts++
}

func (w *watchdog) command(ctx context.Context, verb string) error {
	slog.Info("the OpenClaw gateway does not answer", "action", verb)
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	_, exit, err := w.openclaw.Gateway(ctx, verb)
	if exit == exitConfig {
		w.giveUp("it refuses its configuration, or another instance is running (exit 78)", "Run `openclaw config validate` and `openclaw gateway status`.")
	}
	return err
}

// giveUp stops acting until the gateway answers again.
func (w *watchdog) giveUp(why, remedy string) {
	w.watching = false
	w.health.Set(health.Warning{
		Code: WarningCode, Severity: health.SeverityWarning,
		Message: "The OpenClaw gateway is down, and orghub has given up on it: " + why + ".", Remedy: remedy,
	})
}
