package main

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"slices"
)

// startPage leads from "/", where Wails always starts, to the dashboard. WebKit
// follows no HTTP redirect here, and Wails adds its runtime only to a page whose
// path ends in a slash. It runs no script, so its policy allows none.
const startPage = `<!doctype html>
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="0; url=/orgx/live/">`

func withStartPage(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'")
		if _, err := io.WriteString(w, startPage); err != nil {
			slog.Error("showing the window's start page", "error", err)
		}
	})
}

// windowOrigins are the origins of the window's own pages; Windows has the last.
var windowOrigins = []string{"", "wails://wails", "http://wails.localhost"}

// windowHandler stands in for the HTTP server that Wails only imitates. Requests
// end with ctx, because Wails never cancels one.
func windowHandler(ctx context.Context, proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			// Nothing above recovers, so a panic would take the hub down with the window.
			if cause := recover(); cause != nil {
				slog.Error("a request from the window panicked", "path", r.URL.Path, "cause", cause)
				w.WriteHeader(http.StatusInternalServerError)
			}
		}()
		if !slices.Contains(windowOrigins, r.Header.Get("Origin")) {
			// The proxy speaks as the owner.
			http.Error(w, "only the dashboard may use this window's access", http.StatusForbidden)
			return
		}
		r = r.Clone(ctx)
		r.Header.Del("Origin")          // checked above; the hub knows only its own
		r.Header.Del("Accept-Encoding") // Wails edits the page, so it must be plain text
		r.Header.Del("If-None-Match")   // on Windows, Wails turns a 304 into a 500
		r.Header.Del("If-Modified-Since")
		proxy.ServeHTTP(w, r)
	})
}
