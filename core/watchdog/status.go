package watchdog

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"slices"
	"strings"
)

// A status is what openclaw gateway status prints. It exits 0 even when the gateway is down.
type status struct {
	Service struct {
		Loaded  bool `json:"loaded"`
		Runtime struct {
			Status   string `json:"status"` // "stopped" for a live gateway in the foreground, too
			PID      int    `json:"pid"`
			LastExit *int   `json:"lastExitStatus"`
		} `json:"runtime"`
	} `json:"service"`
	Config struct {
		CLI struct {
			Valid bool `json:"valid"`
		} `json:"cli"`
	} `json:"config"`
	Gateway struct {
		Port int `json:"port"`
	} `json:"gateway"`
	Port struct {
		Listeners []listener `json:"listeners"`
	} `json:"port"`
	RPC struct {
		OK bool `json:"ok"`
	} `json:"rpc"`
}

type listener struct {
	PID         int    `json:"pid"`
	Command     string `json:"command"`
	CommandLine string `json:"commandLine"`
}

func (w *watchdog) status(ctx context.Context) (s status, err error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	out, _, err := w.openclaw.Gateway(ctx, "status")
	start := bytes.IndexByte(out, '{') // warnings may come first
	if start < 0 {
		return s, errors.Join(err, errors.New("openclaw gateway status printed no JSON"))
	}
	if readErr := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewReader(out[start:])), &s); readErr != nil || s.Gateway.Port == 0 {
		return s, errors.Join(err, readErr, errors.New("openclaw gateway status named no port"))
	}
	return s, nil
}

// process returns the gateway's process id, which may be unknown, and whether there is one.
func (s status) process() (pid int, alive bool) {
	if s.Service.Loaded && s.Service.Runtime.Status == "running" {
		return s.Service.Runtime.PID, true
	}
	if len(s.Port.Listeners) > 0 {
		return s.Port.Listeners[0].PID, true
	}
	return 0, false
}

// usurped reports whether another program has the gateway's port.
func (s status) usurped() bool {
	return len(s.Port.Listeners) > 0 && !slices.ContainsFunc(s.Port.Listeners, func(l listener) bool {
		return l.Command+l.CommandLine == "" || strings.Contains(strings.ToLower(l.Command+l.CommandLine), "openclaw")
	})
}

func (s status) exitedWith(code int) bool {
	_, alive := s.process()
	return !alive && s.Service.Runtime.LastExit != nil && *s.Service.Runtime.LastExit == code
}
