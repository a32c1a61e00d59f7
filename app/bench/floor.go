package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const floorFlag = "serve-floor"

// measureFloors times what no hub can beat: an empty handler, and for a write a bare sync as well.
func measureFloors(ctx context.Context, scratch string) (result, error) {
	r := result{name: "floor", figures: map[figure]float64{}}
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	file, err := os.Create(filepath.Join(scratch, "floor"))
	if err != nil {
		return r, err
	}
	page := make([]byte, 4<<10)
	sync, err := timed(ctx, serialWrites, 1, 0, always(func(context.Context) error {
		_, err := file.Write(page)
		return errors.Join(err, file.Sync())
	}))
	if err := errors.Join(err, file.Close(), sync.firstRefusal); err != nil {
		return r, err
	}

	began := time.Now()
	return r, launch{command: []string{self, "-" + floorFlag, scratch}, announcesIn: scratch}.with(ctx, func(s *server) error {
		nothing := func(ctx context.Context) error {
			_, err := s.call[struct{}](ctx, "/", object{})
			return err
		}
		errFirst := nothing(ctx)
		r.figures[firstAnswer] = milliseconds(time.Since(began))
		memory, errMemory := s.residentMiB(ctx)
		alone, errAlone := timed(ctx, reads, 1, 0, always(nothing))
		together, errTogether := timed(ctx, parallelWrites, clients, 0, always(nothing))
		if err := errors.Join(errFirst, errMemory, errAlone, errTogether, alone.firstRefusal, together.firstRefusal); err != nil {
			return err
		}
		for _, f := range []figure{searchMedian, rareMedian, listMedian, getMedian} {
			r.figures[f] = alone.percentile(50)
		}
		r.figures[searchTail], r.figures[writeRate] = alone.percentile(99), together.perSecond()
		r.figures[writeMedian], r.figures[writeTail] = alone.percentile(50)+sync.percentile(50), alone.percentile(50)+sync.percentile(99)
		r.figures[memoryEmpty], r.figures[memoryFull] = memory, memory
		return nil
	})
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
