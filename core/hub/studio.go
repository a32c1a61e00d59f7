package hub

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"orghub/core/access"
	"orghub/core/health"
	"orghub/core/secret"
)

// StudioAddress is where Org Studio's clients look for it.
const StudioAddress = "127.0.0.1:4501"

// shareStudioKey lets Org Studio's key in, if the environment has one.
func (h *Hub) shareStudioKey() {
	variable := secret.OrgStudio.Variable()
	switch key := strings.TrimSpace(os.Getenv(variable)); {
	case len(key) >= access.MinSharedKey:
		h.gate.ShareKey(key)
	case key != "":
		h.health.Set(health.Warning{
			Code: "org-studio-key", Severity: health.SeverityError,
			Message: fmt.Sprintf("%s has fewer than %d characters, and is not accepted.", variable, access.MinSharedKey), Remedy: "Choose a longer key, and restart orghub.",
		})
	}
}

// serveStudio has the server answer on a second address too.
func (h *Hub) serveStudio(ctx context.Context, server *http.Server, address string) error {
	if address == "" {
		return nil
	}
	listener, err := listen(ctx, address)
	if err != nil {
		return fmt.Errorf("%w; stop Org Studio if it is running, or leave out --org-studio", err)
	}
	h.StudioURL = "http://" + listener.Addr().String()
	h.run("web server for Org Studio's clients", func(context.Context) error { return server.Serve(listener) })
	return nil
}
