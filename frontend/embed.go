// Package frontend holds the built dashboard.
package frontend

import (
	"embed"
	"io/fs"
)

// The committed dist/.keep lets the hub compile before the dashboard is built.
//
//go:embed all:dist
var built embed.FS

// Files returns the dashboard's files, with index.html at the root.
func Files() fs.FS {
	files, err := fs.Sub(built, "dist")
	if err != nil {
		panic(err) // Sub fails only for a malformed path, and this one is constant.
	}
	return files
}
