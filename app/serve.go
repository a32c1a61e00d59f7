package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"orghub/app/window"
	"orghub/core/access"
	"orghub/core/client"
	"orghub/core/hub"
	"orghub/core/settings"
	"orghub/core/store"
)

const minProcessors = 4

type serveFlags struct{ listen, plugins, studio string }

func (f *serveFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.listen, "listen", "", "the loopback `address` to serve on (default 127.0.0.1:7789, or any port if that is taken)")
	cmd.Flags().StringVar(&f.plugins, "plugins", "", "the `folder` of policy modules; it is remembered (default: plugins in the data folder)")
	cmd.Flags().StringVar(&f.studio, "org-studio", "", "also serve on the `address` that Org Studio's clients call")
	cmd.Flags().Lookup("org-studio").NoOptDefVal = hub.StudioAddress
}

func (f *serveFlags) start(ctx context.Context, dir settings.DataDir) (_ *hub.Hub, err error) {
	opts := hub.Options{Data: dir, Listen: f.listen, StudioListen: f.studio}
	if f.plugins != "" {
		if opts.Plugins, err = filepath.Abs(f.plugins); err != nil {
			return nil, err
		}
	}
	// A sync, or a page fault in Badger's memory maps, holds one of Go's
	// processors while it waits for the disk. With few cores that stalls every call.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minProcessors))
	return hub.Start(ctx, opts)
}

func serveCommand(t *terminal) *cobra.Command {
	var flags serveFlags
	cmd := command("serve", "Run the hub with no window, until it is interrupted", func(ctx context.Context, _ []string) error {
		dir, err := t.dataDir()
		if err != nil {
			return err
		}
		h, err := flags.start(ctx, dir)
		if errors.Is(err, store.ErrLocked) {
			return fmt.Errorf("a hub is already running on %s; `orghub status` shows it and `orghub shutdown` stops it", dir)
		}
		if err != nil {
			return err
		}
		err = t.show(map[string]any{"url": h.Address.URL, "pid": h.Address.PID}, func() {
			t.say("orghub is serving %s at %s. `orghub open` opens its dashboard.", dir, h.Address.URL)
			if h.StudioURL != "" {
				t.say("Org Studio's clients reach it at %s.", h.StudioURL)
			}
		})
		<-h.Context().Done()
		return errors.Join(err, h.Close())
	})
	flags.addTo(cmd)
	return cmd
}

// openDashboard is orghub with no command. It runs the hub inside itself unless one is running.
func openDashboard(ctx context.Context, t *terminal, flags serveFlags) error {
	return launch(ctx, t, flags, window.Options{})
}

func launch(ctx context.Context, t *terminal, flags serveFlags, opts window.Options) (err error) {
	if token, err := agentToken(); err != nil || token != "" {
		return errors.New("the dashboard is the owner's, and ORGHUB_TOKEN makes this an agent; see `orghub --help` for the commands")
	}
	if !hasWindow && hasScreen() {
		if err := handOverToWindow(); err != nil {
			return fmt.Errorf("start the window: %w", err)
		}
	}
	if opts.Data, err = t.dataDir(); err != nil {
		return err
	}
	if hasWindow && hasScreen() {
		release, failed := window.Claim(ctx, opts)
		if release == nil {
			return failed
		}
		defer func() { err = errors.Join(err, release()) }()
	}
	h, err := flags.start(ctx, opts.Data)
	switch {
	case err == nil:
		ctx = h.Context()
		defer func() { err = errors.Join(err, h.Close()) }()
	case !errors.Is(err, store.ErrLocked):
		return err
	case flags != serveFlags{}:
		t.warn("A hub is already running, and keeps its own --listen, --plugins and --org-studio. `orghub shutdown` stops it.")
	}

	switch {
	case hasWindow && hasScreen():
		opts.HoldsHub = h != nil
		return showWindow(ctx, opts)
	case h == nil:
		return signIn(ctx, t, !opts.Hidden)
	}
	if err := offer(t, h.SignInLink(), !opts.Hidden); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

func hasScreen() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

func openCommand(t *terminal) *cobra.Command {
	var printOnly bool
	cmd := command("open", "Open the dashboard in a browser, by a link that works once", func(ctx context.Context, _ []string) error {
		return signIn(ctx, t, !printOnly)
	})
	cmd.Flags().BoolVar(&printOnly, "print", false, "only print the link")
	return cmd
}

func signIn(ctx context.Context, t *terminal, open bool) error {
	t.owner = t.owner || isTerminal(t.in) && isTerminal(t.out) // a person typed this, and need not be asked twice
	link, err := t.call(ctx, access.SignIn, struct{}{})
	if err != nil {
		return err
	}
	return offer(t, link.URL, open)
}

// offer prints a sign-in link, and opens it if there is a screen to open it on.
func offer(t *terminal, link string, open bool) error {
	err := t.show(map[string]string{"url": link}, func() { t.say("Sign in to the dashboard with this link, which works once:\n\n  %s\n", link) })
	if open && hasScreen() && !t.json {
		openBrowser(link)
	}
	return err
}

func openBrowser(link string) {
	opened := make(chan struct{})
	go func() {
		defer close(opened)
		if err := browser.OpenURL(link); err != nil {
			slog.Warn("could not open a browser; open the link yourself", "error", err)
		}
	}()
	select { // some openers stay until the browser closes
	case <-opened:
	case <-time.After(2 * time.Second):
	}
}

func shutdownCommand(t *terminal) *cobra.Command {
	return command("shutdown", "Stop the hub, if one is running, and quit its window", func(ctx context.Context, _ []string) error {
		dir, err := t.dataDir()
		if err != nil {
			return err
		}
		if t.hub, err = client.Find(ctx, dir); errors.Is(err, client.ErrNotRunning) {
			return t.show(map[string]bool{"stopped": false}, func() { t.say("No hub is running.") })
		} else if err != nil {
			return err
		}
		if _, err := t.call(ctx, hub.Shutdown, struct{}{}); err != nil {
			return err
		}
		if err := client.AwaitExit(ctx, dir, t.hub); err != nil {
			return err
		}
		return t.show(map[string]bool{"stopped": true}, func() { t.say("The hub has stopped.") })
	})
}
