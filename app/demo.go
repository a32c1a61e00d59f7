package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"orghub/app/demo"
	"orghub/app/window"
)

func demoCommand(t *terminal) *cobra.Command {
	return command("demo", "Look around a fictional company, in a throwaway hub that spends nothing", func(ctx context.Context, _ []string) (err error) {
		windowed := hasScreen() && !t.json
		if windowed && !hasWindow {
			if err := handOverToWindow(); err != nil {
				return fmt.Errorf("start the window: %w", err)
			}
		}
		ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP) // so that closing the terminal removes the data too
		defer stop()
		t.warn("Setting up a fictional company. Its costs are pretend, and Ctrl+C removes it.")
		d, err := demo.Start(ctx, demo.Pace)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.Close()) }()
		if windowed && hasWindow {
			// WebKitGTK would otherwise share its storage with the real window's, in the user's home.
			for _, variable := range []string{"XDG_DATA_HOME", "XDG_CACHE_HOME"} {
				if err := os.Setenv(variable, filepath.Join(string(d.Data), "window")); err != nil {
					return err
				}
			}
			return showWindow(d.Context(), window.Options{Data: d.Data, HoldsHub: true, Throwaway: true, Title: "orghub demo"})
		}
		if err := offer(t, d.SignInLink(), true); err != nil {
			return err
		}
		<-d.Context().Done()
		return nil
	})
}
