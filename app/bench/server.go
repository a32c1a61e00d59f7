package main

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	floorFlag    = "serve-floor"
	announcement = "hub.json"
	patience     = time.Minute
)

// A server is a running hub, or the empty handler that stands in for one.
type server struct {
	URL   string `json:"url"`
	Token string `json:"token"`

	client *http.Client
}

type object = map[string]any

// withServer starts a command, waits until it announces itself in dir, runs
// use and stops it.
func withServer(ctx context.Context, dir string, command []string, use func(*server) error) error {
	file := filepath.Join(dir, announcement)
	if err := os.RemoveAll(file); err != nil {
		return err
	}
	var log bytes.Buffer
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, command[0], command[1:]...)
	cmd.Stderr, cmd.WaitDelay = &log, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		stop()
	}()

	s, err := awaitServer(running, file)
	if err == nil {
		err = use(s)
		s.client.CloseIdleConnections()
	}
	stop()
	if exit := <-exited; err != nil {
		return fmt.Errorf("%w\n%s ended with %v and wrote: %s", err, command[0], exit, &log) //nolint:errorlint // the exit is only context
	}
	return nil
}

func awaitServer(ctx context.Context, file string) (*server, error) {
	s := &server{client: &http.Client{
		Timeout:   patience,
		Transport: &http.Transport{MaxIdleConnsPerHost: clients, DisableCompression: true},
	}}
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		data, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, s)
		}
		if err == nil {
			return s, nil
		}
		if ctx.Err() != nil || time.Since(began) > patience {
			return nil, fmt.Errorf("the server did not start: %w", err)
		}
	}
}

// call runs an operation and decodes its reply into out.
func (s *server) call(ctx context.Context, operation string, in object, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/orgx/api/v1/"+operation, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+s.Token)
	res, err := s.client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	if err != nil {
		return err
	}
	if res.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s: %.300s", operation, res.Status, reply)
	}
	return json.Unmarshal(reply, out)
}

// serveFloor answers every request with {} until ctx ends. Like the hub it is
// a process of its own, so that both pay for the same crossings.
func serveFloor(ctx context.Context, dir string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := fmt.Appendf(nil, `{"url":"http://%s"}`, listener.Addr())
	if err := os.WriteFile(filepath.Join(dir, announcement), address, 0o600); err != nil {
		return errors.Join(err, listener.Close())
	}
	failed := make(chan error, 1)
	go func() {
		failed <- http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	}()
	select {
	case <-ctx.Done():
		return listener.Close()
	case err := <-failed:
		return err
	}
}
