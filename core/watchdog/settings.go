package watchdog

import (
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Settings say how closely the gateway is watched.
type Settings struct {
	Off      bool
	Interval time.Duration // between probes
	Timeout  time.Duration // of one probe
	Failures int           // probes in a row that must fail
}

// FromEnvironment reads the variables of the OrgX plugin's watchdog.
func FromEnvironment() Settings {
	off := strings.ToLower(strings.TrimSpace(os.Getenv("ORGX_DISABLE_GATEWAY_WATCHDOG")))
	return Settings{
		Off:      slices.Contains([]string{"1", "true", "yes", "y", "on"}, off),
		Interval: time.Duration(number("ORGX_GATEWAY_WATCHDOG_INTERVAL_MS", 30_000, 5000)) * time.Millisecond,
		Timeout:  time.Duration(number("ORGX_GATEWAY_WATCHDOG_TIMEOUT_MS", 2500, 500)) * time.Millisecond,
		Failures: number("ORGX_GATEWAY_WATCHDOG_FAILURES", 2, 1),
	}
}

func number(variable string, fallback, least int) int {
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		slog.Warn("ignoring a variable that is not a whole number", "variable", variable, "using", fallback)
		return fallback
	}
	return max(int(n), least)
}
