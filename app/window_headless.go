//go:build !(desktop || bindings || dev)

package main

import (
	"context"
	"errors"
	"net/http"
)

// canShowWindow is false: this build has no window, and so needs no C libraries.
func canShowWindow() bool { return false }

func showWindow(context.Context, http.Handler) error {
	return errors.New(`this build has no window; "make build" makes one that has`)
}
