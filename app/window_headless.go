//go:build !(desktop || bindings || dev)

package main

import (
	"context"
	"errors"
	"net/http"
)

// hasWindow is false, so this build needs no C libraries.
const hasWindow = false

func showWindow(context.Context, http.Handler) error {
	return errors.New(`this build has no window; "make build" makes one that has`)
}
