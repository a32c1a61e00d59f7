//go:build desktop || dev

package main

import (
	"context"

	"orghub/app/window"
	"orghub/app/window/webkit"
)

func confinePage()    { webkit.Confine() }
func dismissDialogs() { webkit.DismissDialogs() }

func newNotifier(ctx, _ context.Context, onClick func(id string)) func(window.Notice) error {
	notifier := &window.Notifier{OnClick: onClick}
	return func(n window.Notice) error { return notifier.Notify(ctx, n) }
}
