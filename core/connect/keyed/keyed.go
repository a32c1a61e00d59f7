// Package keyed holds the rules for calling a service with a key: where the key may
// go, how long and large a call may be, and when to hold back.
package keyed

import (
	"cmp"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
)

// MaxReply is the size of the largest reply that a client reads.
const MaxReply = 32 << 20

const (
	timeout      = 30 * time.Second
	maxRedirects = 3
	usualPause   = time.Minute
	maxPause     = time.Hour
)

// A Service is one service as one key sees it. It is safe for concurrent use.
type Service struct {
	Key  string
	Base *url.URL
	// HTTP times out, and follows a redirect only within the service.
	HTTP *http.Client

	name  string
	mu    sync.Mutex
	until time.Time
}

// New checks an address and a key. It copies the client, which may be nil.
func New(name, base, key string, client *http.Client) (*Service, error) {
	s := &Service{name: name, Key: strings.TrimSpace(key), HTTP: new(*cmp.Or(client, &http.Client{}))}
	var err error
	if s.Base, err = url.Parse(strings.TrimSpace(base)); err != nil || s.Base.User != nil || !Private(s.Base) {
		return nil, fault.New(fault.InvalidInput, "%s's address must be https, or http on this machine, with no user in it", name)
	}
	if s.Key == "" || strings.ContainsFunc(s.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, fault.New(fault.InvalidInput, "%s's key must be one line of ASCII; %s", name, s.remedy())
	}
	s.HTTP.Timeout = cmp.Or(s.HTTP.Timeout, timeout)
	s.HTTP.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		// A write that was turned into a read would seem to have succeeded.
		if next.URL.Scheme != s.Base.Scheme || next.URL.Host != s.Base.Host || next.Method != via[0].Method || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return s, nil
}

// Private reports whether what is sent to an address is hidden from the network.
func Private(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	local := err == nil && ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	return u.Scheme == "https" && u.Hostname() != "" || u.Scheme == "http" && local
}

func (s *Service) remedy() string {
	return "give a new one with `orghub key set " + strings.ToLower(s.name) + "`"
}

// Quote makes the service's words fit for an error.
func (s *Service) Quote(said string) string {
	return graph.Clip(graph.OneLine(strings.ReplaceAll(said, s.Key, "[key]")), 300)
}

// WrongKey is the error for a key that the service does not know.
func (s *Service) WrongKey() error {
	return fault.New(fault.Forbidden, "%s does not accept the key; %s", s.name, s.remedy())
}

// Unreachable is the error for a call that got no whole reply. It leaves out the address, which may be signed.
func (s *Service) Unreachable(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.New(fault.TooLarge, "%s's reply is larger than %d MB", s.name, MaxReply>>20)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fault.New(fault.Unavailable, "%s gave no usable reply: %s", s.name, s.Quote(err.Error()))
}

// Pause holds calls back until a time, for an hour at most.
func (s *Service) Pause(until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if until = time.Now().Add(min(time.Until(until), maxPause)).Round(0); until.After(s.until) { // by the wall clock, which runs while a laptop sleeps
		s.until = until
	}
}

// Throttled notes that the service refused a call for coming too fast, and returns the error.
// The pause is what Retry-After says, or else the one already set, or else a minute.
func (s *Service) Throttled(reply http.Header) error {
	if seconds, err := strconv.ParseFloat(reply.Get("Retry-After"), 64); err == nil {
		s.Pause(time.Now().Add(time.Duration(min(max(seconds, 1), maxPause.Seconds()) * float64(time.Second))))
	}
	if err := s.Ready(); err != nil {
		return err
	}
	until := time.Now().Add(usualPause)
	s.Pause(until)
	return s.paused(until)
}

// Ready refuses during a pause.
func (s *Service) Ready() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.until) {
		return s.paused(s.until)
	}
	return nil
}

func (s *Service) paused(until time.Time) error {
	return fault.New(fault.Unavailable, "%s's rate limit is reached; calls resume at %s", s.name, until.Format(time.TimeOnly)).With("retry_at", until)
}
