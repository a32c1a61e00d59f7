package main

import (
	"context"
	"errors"
	"fmt"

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
		d, err := demo.Start(ctx, demo.Pace)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.Close()) }()
		if windowed && hasWindow {
			return showWindow(d.Context(), window.Options{Data: d.Data, HoldsHub: true, Throwaway: true, Title: "orghub demo"})
		}
		if err := offer(t, d.SignInLink(), true); err != nil {
			return err
		}
		t.warn("This is a demo, and its costs are pretend. Ctrl+C ends it and removes its data.")
		<-d.Context().Done()
		return nil
	})
}
