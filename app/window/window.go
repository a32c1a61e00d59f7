// Package window is what the desktop window does, apart from the toolkit that
// draws it: closing, quitting, notifications, its menus and its memory.
package window

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"orghub/core/client"
	"orghub/core/desktop"
	"orghub/core/dispatch"
	"orghub/core/op"
	"orghub/core/settings"
)

// Options say which hub a window shows, and how it opens.
type Options struct {
	Data settings.DataDir
	// HoldsHub says that the hub runs in this process, so quitting ends its runs.
	HoldsHub bool
	// Throwaway makes closing quit, with no question and no notifications.
	Throwaway bool
	Title     string // "orghub" unless given
	Hidden    bool
	Open      string // the id of an entity to open
}

// A Frame is the toolkit's window.
type Frame interface {
	Show()
	Hide()
	// Quit ends the toolkit's loop, even while Ask is waiting.
	Quit()
	Ask(title, question string) (yes bool)
	Notify(Notice) error
	// Send gives the page a command, as frontend/src/lib/desktop.ts reads them.
	Send(command, argument string)
}

// patience is how long a hub may take to answer before a window closes regardless.
const patience = 3 * time.Second

// A Window decides what a Frame does. Its methods may be called at the same time.
type Window struct {
	Options
	frame Frame

	asking     atomic.Bool
	toldOfHide atomic.Bool

	mu        sync.Mutex
	pageReady bool
	heldPath  string // where to go once the page is ready
}

// New returns a window whose page is yet to load.
func New(opts Options, frame Frame) *Window {
	return &Window{Options: opts, frame: frame, heldPath: pathTo(opts.Open)}
}

func pathTo(id string) string {
	if id == "" {
		return ""
	}
	return "/e/" + id
}

// PageReady says that the page now hears commands.
func (w *Window) PageReady() {
	w.mu.Lock()
	path := w.heldPath
	w.pageReady, w.heldPath = true, ""
	w.mu.Unlock()
	w.goTo(path)
}

func (w *Window) goTo(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case path == "":
	case w.pageReady:
		w.frame.Send("go", path)
	default:
		w.heldPath = path
	}
}

// Reveal brings the window forward, on an entity if id names one.
func (w *Window) Reveal(id string) {
	w.goTo(pathTo(id))
	w.frame.Show()
}

// Close hides the window while agents use the hub, and quits otherwise.
func (w *Window) Close(ctx context.Context) {
	if w.Throwaway {
		w.frame.Quit()
		return
	}
	state, err := w.call(ctx, desktop.Get, struct{}{})
	if err != nil {
		slog.Warn("could not learn whether agents are at work", "error", err)
	}
	if state.InUse == "" {
		w.Quit(ctx)
		return
	}
	w.frame.Hide()
	if !w.toldOfHide.Swap(true) {
		w.notify(Notice{Heading: "orghub is still running", Text: state.InUse + " Open orghub again to bring it back, or to quit it."})
	}
}

// Quit quits, asking first if that would end runs.
func (w *Window) Quit(ctx context.Context) {
	if w.asking.Swap(true) {
		return
	}
	defer w.asking.Store(false)
	if question := w.questionBeforeQuit(ctx); question != "" {
		w.frame.Show()
		if !w.frame.Ask("Quit orghub?", question) {
			return
		}
	}
	w.frame.Quit()
}

func (w *Window) questionBeforeQuit(ctx context.Context) string {
	if w.Throwaway || !w.HoldsHub || ctx.Err() != nil {
		return ""
	}
	switch state, err := w.call(ctx, dispatch.Status, op.InWorkspace{}); {
	case err != nil:
		slog.Warn("could not count the runs", "error", err)
		return "orghub cannot tell whether any run is under way. Quit anyway?"
	case state.Running == 1:
		return "A run is under way. Quitting interrupts it until orghub next starts. Quit anyway?"
	case state.Running > 1:
		return fmt.Sprintf("%d runs are under way. Quitting interrupts them until orghub next starts. Quit anyway?", state.Running)
	}
	return ""
}

// call runs a quick operation as the owner. It starts no hub.
func (w *Window) call[In, Out any](ctx context.Context, o op.Op[In, Out], in In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return call(ctx, w.Data, o, in)
}

func call[In, Out any](ctx context.Context, dir settings.DataDir, o op.Op[In, Out], in In) (out Out, err error) {
	address, err := client.Find(ctx, dir)
	if err != nil {
		return out, err
	}
	return client.Client{Hub: address}.Call(ctx, o, in)
}
