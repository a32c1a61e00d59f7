package client

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"

	"orghub/core/settings"
)

// A Link is a lasting way to a data folder's hub, for the window and the MCP
// relay. When the hub has gone it finds or starts the next one.
type Link struct {
	dir settings.DataDir
	mu  sync.Mutex
	hub Address
}

// NewLink returns a link that connects at its first request.
func NewLink(dir settings.DataDir) *Link { return &Link{dir: dir} }

// address returns the hub's address, looking again if it is the one known to be stale.
func (l *Link) address(ctx context.Context, stale Address) (_ Address, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hub == stale {
		if l.hub, err = FindOrStart(ctx, l.dir); err != nil {
			l.hub = Address{}
		}
	}
	return l.hub, err
}

// Do sends a request, whose URL need only have a path, to the hub. It sends it
// again only if the first hub cannot have acted on it: the connection was
// refused, or a new hub on the same port did not know the old one's token.
func (l *Link) Do(req *http.Request, as Identity) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		var err error
		if body, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	var stale Address
	for again := true; ; again = false {
		hub, err := l.address(req.Context(), stale)
		if err != nil {
			return nil, err
		}
		attempt, err := http.NewRequestWithContext(req.Context(), req.Method, hub.URL+req.URL.RequestURI(), bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		attempt.Header = req.Header.Clone()
		Client{hub, as}.authorize(attempt.Header)
		res, err := transport.RoundTrip(attempt)

		dial, failed := errors.AsType[*net.OpError](err)
		switch stale = hub; {
		case again && failed && dial.Op == "dial":
		case again && err == nil && res.StatusCode == http.StatusUnauthorized && as.Token == "":
			if err := res.Body.Close(); err != nil {
				return nil, err
			}
		default:
			return res, err
		}
	}
}

// RoundTrip sends a request as the owner.
func (l *Link) RoundTrip(req *http.Request) (*http.Response, error) { return l.Do(req, Identity{}) }
