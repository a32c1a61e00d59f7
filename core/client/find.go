package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/natefinch/atomic"

	"orghub/core/access"
	"orghub/core/api"
	"orghub/core/settings"
)

// An Address is the content of hub.json.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"` // the owner's, until the hub stops
	PID   int    `json:"pid"`
}

// Publish writes hub.json for the owner's eyes only.
func (a Address) Publish(dir settings.DataDir) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	// A new file is made with mode 0600, but a replaced one would keep its own.
	if err := os.Remove(dir.HubFile()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(dir.HubFile(), bytes.NewReader(append(data, '\n')))
}

// Withdraw removes hub.json, unless a later hub has already replaced it.
func (a Address) Withdraw(dir settings.DataDir) error {
	if !a.published(dir) {
		return nil
	}
	return os.Remove(dir.HubFile())
}

func (a Address) published(dir settings.DataDir) bool {
	data, err := os.ReadFile(dir.HubFile())
	return err == nil && bytes.Contains(data, []byte(a.Token))
}

// AwaitExit returns once a hub that was told to stop has let go of the data folder.
func AwaitExit(ctx context.Context, dir settings.DataDir, a Address) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for a.published(dir) {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("the hub (pid %d) has not stopped yet: %w", a.PID, ctx.Err())
		}
	}
	return nil
}

// ErrNotRunning means that no hub answers for the data folder.
var ErrNotRunning = errors.New("no hub is running")

const probeTimeout = 3 * time.Second

// Find returns the address of the hub that runs on a data folder. A hub.json
// outlives a crash, so it is trusted only once the hub proves that it wrote it.
func Find(ctx context.Context, dir settings.DataDir) (Address, error) {
	var a Address
	data, err := os.ReadFile(dir.HubFile())
	if errors.Is(err, fs.ErrNotExist) {
		return a, ErrNotRunning
	}
	if err != nil {
		return a, err
	}
	if err = json.Unmarshal(data, &a); err == nil {
		err = a.probe(ctx)
	}
	if err != nil {
		return a, fmt.Errorf("%w (%s is stale: %w)", ErrNotRunning, dir.HubFile(), err)
	}
	return a, nil
}

func (a Address) probe(ctx context.Context) (err error) {
	if u, err := url.Parse(a.URL); err != nil || !access.IsLoopback(u.Hostname()) {
		return errors.New("its url is not on this machine")
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	challenge := rand.Text()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL+api.HealthPath+"?challenge="+challenge, nil)
	if err != nil {
		return err
	}
	res, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, res.Body.Close()) }()
	var health api.Health
	if err := json.UnmarshalRead(io.LimitReader(res.Body, 1024), &health); err != nil || health.Proof != access.Proof(a.Token, challenge) {
		return errors.New("another program answers on its port")
	}
	return nil
}
