package runner

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// drainPatience bounds the wait for a pipe that something outside the run holds open.
const drainPatience = 5 * time.Second

// streams is a program's stdin, stdout and stderr. They are our own pipes because
// exec.Cmd would wait for its pipes first, and a descendant may hold them for ever.
type streams struct {
	ours, theirs []*os.File
	pumps        []func() error

	flowing sync.WaitGroup
	errs    [3]error
}

func (s *streams) connect(cmd *exec.Cmd, stdin string, stdout, stderr func([]byte)) error {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	cmd.Stdin = theirs
	s.add(ours, theirs, func() error {
		// A program that does not read all its input shows that by how it ends.
		_, _ = io.WriteString(ours, stdin)
		return ours.Close()
	})
	if cmd.Stdout, err = s.output(stdout); err != nil {
		return err
	}
	cmd.Stderr, err = s.output(stderr)
	return err
}

func (s *streams) output(each func([]byte)) (*os.File, error) {
	ours, theirs, err := os.Pipe()
	if err == nil {
		s.add(ours, theirs, func() error { return ReadLines(ours, each) })
	}
	return theirs, err
}

func (s *streams) add(ours, theirs *os.File, pump func() error) {
	s.ours, s.theirs, s.pumps = append(s.ours, ours), append(s.theirs, theirs), append(s.pumps, pump)
}

// flow starts to move the bytes.
func (s *streams) flow() {
	for i, pump := range s.pumps {
		s.flowing.Go(func() { s.errs[i] = pump() })
	}
}

// close waits for the last lines.
func (s *streams) close() error {
	closeOurs := sync.OnceValue(func() error { return closeAll(s.ours) })
	err := closeAll(s.theirs)
	giveUp := time.AfterFunc(drainPatience, func() { _ = closeOurs() }) // its error is returned below
	defer giveUp.Stop()
	s.flowing.Wait()
	return errors.Join(err, closeOurs(), errors.Join(s.errs[:]...))
}

func closeAll(files []*os.File) error {
	var errs []error
	for _, file := range files {
		if err := file.Close(); !errors.Is(err, os.ErrClosed) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
