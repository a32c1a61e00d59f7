package main

import (
	"context"

	"github.com/spf13/cobra"

	"orghub/app/window"
	"orghub/core/desktop"
	"orghub/core/fault"
)

func windowCommand(t *terminal) *cobra.Command {
	var opts window.Options
	cmd := command("window [LINK]", "Open the window or bring it forward, on an item if given orghub://e/ID", func(ctx context.Context, args []string) (err error) {
		if len(args) > 0 {
			if opts.Open, err = window.ParseLink(args[0]); err != nil {
				return err
			}
		}
		if err = launch(ctx, t, serveFlags{}, opts); err != nil && !isTerminal(t.errOut) {
			window.Report(ctx, err) // a launcher shows nobody what is printed
		}
		return err
	})
	cmd.Flags().BoolVar(&opts.Hidden, "hidden", false, "start out of sight, as at login")
	return cmd
}

func autostartCommand(t *terminal) *cobra.Command {
	cmd := command("autostart [on|off]", "Show or switch starting at login, which is off by default", func(ctx context.Context, args []string) (err error) {
		var state desktop.State
		switch {
		case len(args) == 0:
			state, err = t.call(ctx, desktop.Get, struct{}{})
		case args[0] == "on" || args[0] == "off":
			state, err = t.call(ctx, desktop.Configure, desktop.ConfigureInput{StartAtLogin: args[0] == "on"})
		default:
			err = fault.New(fault.InvalidInput, "autostart can be on or off, not %q", args[0])
		}
		if err != nil {
			return err
		}
		return t.show(state, func() {
			if state.StartAtLogin {
				t.say("orghub starts at login, with its window hidden. %s does that.", state.LoginFile)
			} else {
				t.say("orghub does not start at login.")
			}
		})
	})
	cmd.ValidArgs = []string{"on", "off"}
	return cmd
}
