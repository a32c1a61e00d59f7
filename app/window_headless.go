//go:build !(desktop || dev)

package main

import (
	"context"
	"errors"

	"orghub/app/window"
)

// hasWindow is false, so this build needs no C libraries.
const hasWindow = false

func showWindow(context.Context, window.Options) error {
	return errors.New(`this build has no window; "make build" makes one that has`)
}
