package codex

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"orghub/core/graph"
	"orghub/core/runner"
)

const pollEvery = 100 * time.Millisecond

// A meter gives live usage. Codex prints its usage only when it is done, and has
// no cap of its own, but it appends a running total to the session's rollout file
// after every call of the model.
type meter struct {
	run   *runner.Run
	usage graph.Usage
	model string

	stopping  chan struct{}
	following sync.WaitGroup
}

// tokens is a session's running total. Input includes what was read from the cache.
type tokens struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

func (m *meter) start(thread string) {
	m.stop()
	m.stopping = make(chan struct{})
	m.following.Go(func() {
		if err := m.follow(thread); err != nil {
			m.run.Log("orghub cannot follow Codex's usage while it runs: " + err.Error())
		}
	})
}

// stop returns once all that the file holds has been read.
func (m *meter) stop() {
	if m.stopping != nil {
		close(m.stopping)
		m.following.Wait()
		m.stopping = nil
	}
}

func (m *meter) report(total tokens) {
	m.set(runner.Since(total.usage(), m.run.Earlier))
}

func (t tokens) usage() graph.Usage {
	return graph.Usage{InputTokens: t.Input - t.Cached, CachedTokens: t.Cached, OutputTokens: t.Output}
}

func (m *meter) set(usage graph.Usage) {
	if usage != m.usage {
		m.usage = usage
		m.run.Used(usage)
	}
}

// pause waits for the next look at the file, and reports whether it is the last.
func (m *meter) pause() (last bool) {
	select {
	case <-m.stopping:
		return true
	case <-time.After(pollEvery):
		return false
	}
}

func (m *meter) follow(thread string) error {
	file, err := openRollout(thread)
	for last := false; errors.Is(err, fs.ErrNotExist) && !last; {
		last = m.pause()
		file, err = openRollout(thread)
	}
	if err != nil {
		return err
	}
	return errors.Join(runner.ReadLines(&tail{file: file, pause: m.pause}, m.line), file.Close())
}

func (m *meter) line(line []byte) {
	if !bytes.Contains(line, []byte(`"token_count"`)) && !bytes.Contains(line, []byte(`"turn_context"`)) {
		return
	}
	var entry struct {
		Type    string `json:"type"`
		Payload struct {
			Type  string `json:"type"`
			Model string `json:"model"`
			Info  struct {
				Total tokens `json:"total_token_usage"`
			} `json:"info"`
		} `json:"payload"`
	}
	if runner.Decode(line, &entry) != nil {
		return // another kind of entry, or one that a kill cut short
	}
	total := entry.Payload.Info.Total
	switch {
	case entry.Type == "turn_context":
		m.model = entry.Payload.Model
	// A resumed session's file begins with the totals of earlier runs.
	case entry.Payload.Type == "token_count" && total.usage().Tokens() > m.run.Earlier.Tokens():
		m.report(total)
	}
}

// openRollout opens sessions/YEAR/MONTH/DAY/rollout-TIME-THREAD.jsonl in Codex's home.
func openRollout(thread string) (*os.File, error) {
	home := os.Getenv("CODEX_HOME")
	if home == "" {
		userHome, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		home = filepath.Join(userHome, ".codex")
	}
	paths, err := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*"+thread+"*.jsonl")
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, &fs.PathError{Op: "find the session's rollout in", Path: home, Err: fs.ErrNotExist}
	}
	return os.Open(filepath.Join(home, paths[len(paths)-1]))
}

// A tail reads a growing file, and ends only after the last pause.
type tail struct {
	file  io.Reader
	pause func() (last bool)
	last  bool
}

func (t *tail) Read(p []byte) (int, error) {
	for {
		n, err := t.file.Read(p)
		if !errors.Is(err, io.EOF) || t.last {
			return n, err
		}
		t.last = t.pause()
	}
}
