package missioncontrol_test

import (
	"cmp"
	"database/sql"
	"encoding/json/v2"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/api"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/transfer"
	mc "orghub/core/transfer/missioncontrol"
)

// The sample's ids.
const (
	fleet    = "7c1e0b52-40aa-4d01-9a10-000000000001"
	rook     = "a91f33d0-40aa-4d01-9a10-000000000002"
	linnet   = "b27d84e6-40aa-4d01-9a10-000000000003"
	windows  = "3f6a9c10-40aa-4d01-9a10-000000000004"
	routes   = "51b8e2f4-40aa-4d01-9a10-000000000005"
	driver   = "68c0d7a3-40aa-4d01-9a10-000000000006"
	rounding = "8d42f5b9-40aa-4d01-9a10-000000000007"
	vans     = "9e73a6c8-40aa-4d01-9a10-000000000008"
	depot    = "c5d91b07-40aa-4d01-9a10-000000000009"
)

// owner has a hub to themselves, as these lists run across workspaces.
func owner(tb testing.TB) *hubtest.User { return hubtest.Start(tb, tb.TempDir()).Owner(tb) }

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A step is a request such as "GET tasks", or a tool's name, and what it should give.
// A text that starts with ! must not be in the reply. ' stands for ", and $NEW for the id last created.
type step struct {
	as            *hubtest.User
	request, body string
	status        int
	texts         string // separated by |
}

func play(tb testing.TB, steps ...step) {
	tb.Helper()
	created := ""
	for _, s := range steps {
		fill := strings.NewReplacer("'", `"`, "$NEW", created).Replace
		request, body := fill(s.request), fill(s.body)
		method, path, isRoute := strings.Cut(request, " ")
		if path = api.ControlPath + path; !isRoute {
			method, path = http.MethodPost, "/mcp?profile=mission-control"
			body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + request + `","arguments":` + body + `}}`
		}
		res, got := send(s.as, method, path, body)
		var reply struct {
			ID     any `json:"id"`
			Result struct {
				Structured mc.Row `json:"structuredContent"`
			} `json:"result"`
		}
		if json.Unmarshal([]byte(got), &reply) == nil && !isRoute {
			details, _ := reply.Result.Structured["details"].(map[string]any)
			got, reply.ID = reply.Result.Structured.Text("details"), details["id"]
		}
		if id, ok := reply.ID.(string); ok && (strings.Contains(request, "mc_create") || method == http.MethodPost && strings.Count(request, "/") == 0 && isRoute) {
			created = id
		}
		if res.StatusCode != s.status {
			tb.Errorf("%s %s gave %d %.900s; want %d", request, s.body, res.StatusCode, got, s.status)
			continue
		}
		for text := range strings.SplitSeq(fill(s.texts), "|") {
			if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got, text) == absent {
				tb.Errorf("%s %s gave %.1500s; has %s: %t", request, s.body, got, text, absent)
			}
		}
	}
}

type head struct {
	StatusCode int
	Header     http.Header
}

func send(u *hubtest.User, method, path, body string) (head, string) {
	u.T.Helper()
	req, err := http.NewRequestWithContext(u.T.Context(), method, u.Client.Hub.URL+path, strings.NewReader(body))
	check(u.T, err)
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if token := cmp.Or(u.Client.As.Token, u.Client.Hub.Token); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	check(u.T, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	check(u.T, err)
	return head{res.StatusCode, res.Header}, string(data)
}

// database builds the sample and leaves it open, with all its rows still in the write-ahead log.
func database(tb testing.TB, more string) string {
	tb.Helper()
	script, err := os.ReadFile("testdata/mission-control.sql")
	check(tb, err)
	path := filepath.Join(tb.TempDir(), "mc.db")
	db, err := sql.Open("sqlite", path)
	check(tb, err)
	tb.Cleanup(func() { check(tb, db.Close()) })
	_, err = db.ExecContext(tb.Context(), "pragma journal_mode=wal; pragma synchronous=off; pragma wal_autocheckpoint=0;"+string(script)+more)
	check(tb, err)
	return path
}

func importing(u *hubtest.User, path string) mc.Report {
	u.T.Helper()
	path, err := filepath.Abs(path)
	check(u.T, err)
	return u.Must(mc.Import, transfer.FileInput{Path: path})
}

// repository adds an empty one, named bakery/routes-api.
func repository(u *hubtest.User) *graph.Entity {
	dir := filepath.Join(u.T.TempDir(), "bakery", "routes-api")
	for _, args := range [][]string{
		{"init", "-q", dir},
		{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "Begin"},
		{"-C", dir, "remote", "add", "origin", dir},
	} {
		check(u.T, exec.CommandContext(u.T.Context(), "git", args...).Run())
	}
	return u.Must(dispatch.AddRepository, dispatch.RepositoryInput{InWorkspace: u.In(), Path: dir})
}
