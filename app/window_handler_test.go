package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestWindowHandler(t *testing.T) {
	closed, closeWindow := context.WithCancel(t.Context())
	closeWindow()
	handler := withStartPage(windowHandler(closed, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/panic" {
			panic("a bug")
		}
		fmt.Fprintf(w, "proxied with headers %v, %v", r.Header, r.Context().Err())
	})))

	tests := []struct {
		name, path string
		header     http.Header
		status     int
		body       string
	}{
		{"starts at the dashboard", "/", http.Header{}, http.StatusOK, "url=/orgx/live/"},
		{
			"drops what Wails cannot handle, and ends with the window", "/orgx/live/",
			http.Header{"Origin": {"wails://wails"}, "Accept-Encoding": {"gzip"}, "If-None-Match": {`"1"`}, "Accept": {"*/*"}},
			http.StatusOK, "proxied with headers map[Accept:[*/*]], context canceled",
		},
		{"refuses another site", "/orgx/api/v1/entity.list", http.Header{"Origin": {"https://example.com"}}, http.StatusForbidden, "only the dashboard"},
		{"survives a panic", "/panic", http.Header{}, http.StatusInternalServerError, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, tt.path, nil)
			request.Header = tt.header
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, request)
			if response.Code != tt.status || !strings.Contains(response.Body.String(), tt.body) {
				t.Errorf("got %d %q, want %d containing %q", response.Code, response.Body, tt.status, tt.body)
			}
		})
	}
}
