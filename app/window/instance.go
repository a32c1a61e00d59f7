package window

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"orghub/core/desktop"
	"orghub/core/fault"
)

// claimTimeout covers an earlier window that is still starting its hub, or stopping it.
const claimTimeout = 30 * time.Second

// Claim makes this process the data folder's one window, until it calls release.
// If there is one already, Claim brings that forward and release is nil.
//
// Wails' own lock would need D-Bus, and comes only after the hub has started.
func Claim(ctx context.Context, opts Options) (release func() error, err error) {
	if err := os.MkdirAll(string(opts.Data), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(string(opts.Data), "window.lock"))
	for {
		switch first, err := lock.TryLock(); {
		case err != nil:
			return nil, fmt.Errorf("look for an open window: %w", err)
		case first:
			return lock.Unlock, nil
		case opts.Hidden:
			return nil, nil
		}
		if _, err = call(ctx, opts.Data, desktop.Show, desktop.ShowInput{ID: opts.Open}); err == nil {
			return nil, nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return nil, fmt.Errorf("a window is open on %s, but does not answer (%w); quit it and try again", opts.Data, err)
		}
	}
}

var linkPattern = regexp.MustCompile(`(?i)^orghub://(?:e/([0-9a-f-]{8,36})/?)?$`)

// ParseLink returns the id in a link such as orghub://e/ID. Any web page can
// offer one, so a link can do no more than open an entity.
func ParseLink(link string) (id string, err error) {
	match := linkPattern.FindStringSubmatch(link)
	if match == nil {
		return "", fault.New(fault.InvalidInput, "%.100q is not a link to an item; one looks like orghub://e/ID", link)
	}
	return match[1], nil
}
