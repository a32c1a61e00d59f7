//go:build dev

package main

import "orghub/frontend"

// `wails dev` takes the page from Vite only if it is given files, and serves it from an origin of its own.
func init() {
	liveAssets = frontend.Files()
	windowOrigins = append(windowOrigins, "wails://wails.localhost:34115", "http://wails.localhost:34115")
}
