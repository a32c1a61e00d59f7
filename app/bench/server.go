package main

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	announcement = "hub.json"
	patience     = time.Minute
)

// A launch says how a server is started and found.
type launch struct {
	command     []string // none if it is running already
	url         string   // or else
	announcesIn string   // the folder where it writes hub.json
}

// A server is one that answers.
type server struct {
	URL   string `json:"url"`
	Token string `json:"token"`

	pid    int // zero unless it was started here
	client *http.Client
}

type object = map[string]any

// with starts the server, runs use once it answers, and stops it.
func (l launch) with(ctx context.Context, use func(*server) error) error {
	s := &server{URL: l.url, client: &http.Client{
		Timeout:   patience,
		Transport: &http.Transport{MaxIdleConnsPerHost: clients, DisableCompression: true},
	}}
	defer s.client.CloseIdleConnections()
	if len(l.command) == 0 {
		return use(s)
	}
	var log bytes.Buffer
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, l.command[0], l.command[1:]...)
	cmd.Stderr, cmd.WaitDelay = &log, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Start(); err != nil {
		return err
	}
	s.pid = cmd.Process.Pid
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		stop()
	}()

	err := l.await(running, s)
	if err == nil {
		err = use(s)
	}
	stop()
	if exit := <-exited; err != nil {
		return fmt.Errorf("%w\n%s ended with %v and wrote: %s", err, l.command[0], exit, &log) //nolint:errorlint // the exit is only context
	}
	return nil
}

func (l launch) await(ctx context.Context, s *server) error {
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		err := l.find(ctx, s)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil || time.Since(began) > patience {
			return fmt.Errorf("the server did not start: %w", err)
		}
	}
}

func (l launch) find(ctx context.Context, s *server) error {
	if l.announcesIn != "" {
		data, err := os.ReadFile(filepath.Join(l.announcesIn, announcement))
		if err == nil {
			err = json.Unmarshal(data, s)
		}
		return err
	}
	_, err := s.call[struct{}](ctx, "/health", nil) // engram listens before it is ready
	return err
}

// call posts in, or gets the path if that is nil, and decodes the reply.
func (s *server) call[Out any](ctx context.Context, path string, in object) (out Out, err error) {
	method, body := http.MethodGet, []byte(nil)
	if in != nil {
		method = http.MethodPost
		if body, err = json.Marshal(in); err != nil {
			return out, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+s.Token)
	res, err := s.client.Do(req)
	if err != nil {
		return out, err
	}
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	if err != nil {
		return out, err
	}
	if res.StatusCode >= http.StatusMultipleChoices {
		return out, fmt.Errorf("%s: %s: %.300s", path, res.Status, reply)
	}
	return out, json.Unmarshal(reply, &out)
}

// residentMiB counts the pages of the program and of mapped files too.
func (s *server) residentMiB(ctx context.Context) (float64, error) {
	out, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(s.pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("ask ps for the server's memory: %w", err)
	}
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kib / 1024, err
}
