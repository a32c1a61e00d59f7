package dispatch

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

const (
	logFile    = "log.txt"
	promptFile = "prompt.md"

	// A log keeps its start up to maxLogBytes, and then only its end.
	maxLogBytes = 32 << 20
	tailBytes   = 256 << 10
	maxEntry    = 16 << 10
	partBytes   = 256 << 10
)

// A runLog is a run's output, in a file of bounded size.
type runLog struct {
	mu      sync.Mutex
	file    *os.File
	written int
	tail    []byte
	err     error
}

func openLog(dir string) (*runLog, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, logFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	return &runLog{file: file}, err
}

func (l *runLog) add(text string) {
	text = strings.TrimRight(text, "\r\n")
	if len(text) > maxEntry {
		text = text[:maxEntry] + "…"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.written < maxLogBytes && l.err == nil {
		l.written += len(text) + 1
		_, l.err = l.file.WriteString(text + "\n")
		return
	}
	if len(l.tail) > 2*tailBytes {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-tailBytes:]...)
	}
	l.tail = append(append(l.tail, text...), '\n')
}

func (l *runLog) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tail) > 0 && l.err == nil {
		_, l.err = l.file.WriteString("[The log is over its limit. Some of it may be left out here, and its end follows.]\n" + string(l.tail))
	}
	return errors.Join(l.err, l.file.Close())
}

func (s *Service) log(c *op.Call, in LogInput) (part LogPart, err error) {
	run, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) { return findRun(c, v, in.ID) })
	if err != nil {
		return part, err
	}
	over := run.Status != graph.Queued && run.Status != graph.Running
	file, err := os.Open(filepath.Join(s.Data.Run(run.ID), logFile))
	if errors.Is(err, fs.ErrNotExist) {
		return LogPart{Ended: over}, nil
	}
	if err != nil {
		return part, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return part, err
	}
	if part.From = max(size-partBytes, 0); in.Offset != nil {
		part.From = min(*in.Offset, size)
	}
	text, err := io.ReadAll(io.NewSectionReader(file, part.From, min(size-part.From, partBytes)))
	if in.Offset == nil && part.From > 0 {
		cut := bytes.IndexByte(text, '\n') + 1
		text, part.From = text[cut:], part.From+int64(cut)
	}
	if whole := bytes.LastIndexByte(text, '\n') + 1; whole > 0 || !over {
		text = text[:whole]
	}
	part.Text, part.Next = strings.ToValidUTF8(string(text), "\ufffd"), part.From+int64(len(text))
	part.Ended = over && part.Next == size
	return part, err
}
