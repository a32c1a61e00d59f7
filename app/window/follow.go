package window

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"orghub/core/client"
	"orghub/core/desktop"
	"orghub/core/hub"
	"orghub/core/op"
)

const (
	pollMillis = 50_000
	retryAfter = 2 * time.Second
	// quiet is the least time between two notifications. What comes meanwhile shares the next.
	quiet = 10 * time.Second
	// listed is how many titles a shared notification gives.
	listed = 3
)

// A Notice is a notification. Its text is plain.
type Notice struct {
	Heading, Text string
	ID            string // the entity that a click opens, if any
}

// Follow acts on the hub's news from now on. It quits the window when ctx ends or the hub is stopped.
func (w *Window) Follow(ctx context.Context) {
	defer w.frame.Quit()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	alerts := make(chan []desktop.Alert)
	go gather(ctx, alerts, w.notify)

	for told := false; ; {
		err := w.followOneHub(ctx, alerts)
		if err == nil || ctx.Err() != nil {
			return
		}
		if !told && !errors.Is(err, client.ErrNotRunning) {
			told = true
			slog.Warn("notifications wait until the hub answers", "error", err)
		}
		select {
		case <-time.After(retryAfter):
		case <-ctx.Done():
		}
	}
}

// followOneHub returns nil once the hub has been told to stop.
func (w *Window) followOneHub(ctx context.Context, alerts chan<- []desktop.Alert) error {
	address, err := client.Find(ctx, w.Data)
	if err != nil {
		return err
	}
	owner := client.Client{Hub: address}
	status, err := owner.Call(ctx, hub.Status, op.InWorkspace{})
	if err != nil {
		return err
	}
	for news := (desktop.News{Seq: status.Seq}); !news.Stopping; {
		if news, err = owner.Call(ctx, desktop.Wait, desktop.WaitInput{After: news.Seq, Millis: pollMillis}); err != nil {
			return err
		}
		if news.Show != nil {
			w.Reveal(news.Show.ID)
		}
		if len(news.Alerts) > 0 && !w.Throwaway {
			select {
			case alerts <- news.Alerts:
			case <-ctx.Done():
			}
		}
	}
	return nil
}

// gather announces an alert at once, and a burst of them together.
func gather(ctx context.Context, alerts <-chan []desktop.Alert, announce func(Notice)) {
	var (
		held    []desktop.Alert
		resting <-chan time.Time
	)
	for {
		select {
		case more := <-alerts:
			held = append(held, more...)
		case <-resting:
			resting = nil
		case <-ctx.Done():
			return
		}
		if len(held) > 0 && resting == nil {
			announce(noticeOf(held))
			held, resting = nil, time.After(quiet)
		}
	}
}

func noticeOf(alerts []desktop.Alert) Notice {
	first := alerts[0]
	if len(alerts) == 1 {
		return Notice{Heading: first.Heading, Text: first.Title, ID: first.ID}
	}
	var lines []string
	for _, alert := range alerts[:min(len(alerts), listed)] {
		lines = append(lines, alert.Heading+": "+alert.Title)
	}
	return Notice{Heading: fmt.Sprintf("%d things need you", len(alerts)), Text: strings.Join(lines, "\n"), ID: first.ID}
}

func (w *Window) notify(n Notice) {
	if err := w.frame.Notify(n); err != nil {
		slog.Warn("could not show a notification", "heading", n.Heading, "error", err)
	}
}
