//go:build bindings

package main

import "os"

// Wails' own commands run this build to list the functions that the page may
// call. There are none, and main would open the developer's real data.
func init() { os.Exit(0) }
