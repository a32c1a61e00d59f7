package client_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"orghub/core/access"
	"orghub/core/client"
	"orghub/core/hub/hubtest"
	"orghub/core/settings"
)

func TestHubJSONIsPrivateAndTrustedOnlyAfterAProbe(t *testing.T) {
	h := hubtest.Start(t, t.TempDir())
	info, err := os.Stat(h.Data.HubFile())
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("hub.json is %v, %v; want mode 0600", info, err)
	}
	if found, err := client.Find(t.Context(), h.Data); err != nil || found != h.Address {
		t.Errorf("Find gave %+v, %v", found, err)
	}

	impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.WriteString(w, `{"ok":true}`); err != nil || r.Header.Get("Authorization") != "" {
			t.Errorf("the probe sent a token, or failed: %v", err)
		}
	}))
	defer impostor.Close()
	stale := settings.DataDir(t.TempDir())
	if err := (client.Address{URL: impostor.URL, Token: "secret"}).Publish(stale); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Find(t.Context(), stale); !errors.Is(err, client.ErrNotRunning) {
		t.Errorf("Find trusted another program: %v", err)
	}
}

// A conversation drives a relay a line at a time.
type conversation struct {
	t   *testing.T
	in  io.Writer
	out *bufio.Reader
}

func relay(t *testing.T, dir settings.DataDir, as client.Identity) conversation {
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	finished := make(chan error)
	go func() { finished <- (&client.Relay{Link: client.NewLink(dir), As: as}).Run(t.Context(), stdin, stdout) }()
	t.Cleanup(func() {
		if err := errors.Join(in.Close(), <-finished); err != nil {
			t.Errorf("the relay did not end cleanly with its input: %v", err)
		}
	})
	return conversation{t, in, bufio.NewReader(out)}
}

func (c conversation) expect(line, want string) {
	c.t.Helper()
	if _, err := fmt.Fprint(c.in, line, "\r\n"); err != nil {
		c.t.Fatal(err)
	}
	if reply, err := c.out.ReadString('\n'); err != nil || !strings.Contains(reply, want) {
		c.t.Errorf("%.80s gave %.400s (%v); want %s in it", line, reply, err, want)
	}
}

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"codex-mcp-client","version":"1"}}}`
	bootstrap  = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"orgx_bootstrap"}}`
	stateless  = `{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"orgx_bootstrap","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"claude-code","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}}}`
)

func TestTheRelayIsAlwaysAnAgentAndOutlivesTheHub(t *testing.T) {
	dir := t.TempDir()
	h := hubtest.Start(t, dir)
	token := h.Owner(t).Agent("wren").Client.As.Token

	codex := relay(t, h.Data, client.Identity{})
	codex.expect(initialize, `"protocolVersion":"2025-06-18"`)
	codex.expect(`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n\n"+bootstrap, "You are codex ")
	codex.expect(`{"jsonrpc":`, "-32700")
	codex.expect(`{"jsonrpc":"2.0","id":9,"method":"ping","params":{"x":"`+strings.Repeat("x", 5<<20)+`"}}`, `"id":9`)
	codex.expect(`{"jsonrpc":"2.0","id":4,"method":"nothing/here"}`, "-32601")
	relay(t, h.Data, client.Identity{}).expect(stateless, "You are claude-code ")
	relay(t, h.Data, client.Identity{}).expect(bootstrap, "You are mcp-client ")
	relay(t, h.Data, client.Identity{Agent: "finch"}).expect(stateless, "You are finch ")
	relay(t, h.Data, client.Identity{Agent: "finch", Token: token}).expect(stateless, "You are wren ")
	relay(t, h.Data, client.Identity{Token: h.Address.Token}).expect(stateless, "You are claude-code ")

	if err := h.Close(); err != nil {
		t.Fatal(err)
	}
	h = hubtest.Start(t, dir)
	codex.expect(bootstrap, "You are codex ")
	h.Owner(t).Must(access.RevokeToken, access.RevokeInput{Name: "codex"})
	codex.expect(bootstrap, "revoked")
	relay(t, h.Data, client.Identity{}).expect(initialize, "revoked")
}
