package api_test

import (
	"encoding/json/v2"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"orghub/core/access"
	"orghub/core/api"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/work"
)

type request struct {
	method, path, token, body string
	header                    map[string]string
}

func (r request) send(t *testing.T, owner *hubtest.User) (status int, body string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), r.method, owner.Client.Hub.URL+r.path, strings.NewReader(r.body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+r.token)
	for name, value := range r.header {
		req.Header.Set(name, value)
	}
	req.Host = req.Header.Get("Host")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(res.Body)
	if closeErr := res.Body.Close(); err != nil || closeErr != nil {
		t.Fatal(err, closeErr)
	}
	return res.StatusCode, string(data)
}

func call(name, token, body string) request {
	return request{method: http.MethodPost, path: api.OperationsPath + name, token: token, body: body}
}

func (r request) with(name, value string) request {
	r.header = map[string]string{name: value}
	return r
}

func TestTheGateAndTheErrors(t *testing.T) {
	owner := hubtest.New(t)
	token, wren := owner.Client.Hub.Token, owner.Agent("wren").Client.As.Token
	status := call("hub.status", token, "")
	for name, tc := range map[string]struct {
		request
		status int
		text   string
	}{
		"health needs no token":      {request{method: "GET", path: "/healthz"}, 200, `{"ok":true}`},
		"the owner":                  {status, 200, `"kind":"owner"`},
		"the dashboard's origin":     {status.with("Origin", owner.Client.Hub.URL), 200, `"owner"`},
		"localhost":                  {status.with("Host", "localhost:1"), 200, `"owner"`},
		"an agent":                   {call("hub.status", wren, "{}"), 200, `"name":"wren"`},
		"an agent naming another":    {call("hub.status", wren, "{}").with(access.AgentHeader, "finch"), 200, `"name":"wren"`},
		"an agent named owner":       {status.with(access.AgentHeader, "Owner"), 400, "choose another"},
		"an agent with no name":      {status.with(access.AgentHeader, ""), 400, "1 to 64"},
		"a foreign host":             {status.with("Host", "hub.example"), 403, "Host header"},
		"a foreign origin":           {status.with("Origin", "https://hub.example"), 403, "Origin header"},
		"another local port":         {status.with("Origin", "http://127.0.0.1:1"), 403, "Origin header"},
		"a null origin":              {status.with("Origin", "null"), 403, "Origin header"},
		"a foreign host for health":  {request{method: "GET", path: "/healthz"}.with("Host", "hub.example"), 403, "Host header"},
		"an unknown token":           {call("hub.status", "guess", ""), 401, `"code":"authentication_required"`},
		"MCP with no token":          {request{method: "POST", path: "/mcp"}, 401, "authentication_required"},
		"OpenAPI with no token":      {request{method: "GET", path: api.OperationsPath + "openapi.json"}, 401, "authentication_required"},
		"OpenAPI":                    {request{method: "GET", path: api.OperationsPath + "openapi.json", token: wren}, 200, `"operationId":"task.claim"`},
		"an unknown operation":       {call("entity.explode", token, ""), 404, "orghub call --list"},
		"the wrong method":           {request{method: "GET", path: api.OperationsPath + "entity.list", token: token}, 404, "operations are POST"},
		"broken JSON":                {call("entity.get", token, "{"), 400, "not valid JSON"},
		"a missing entity":           {call("entity.get", token, `{"id":"#999"}`), 404, `"field":"id"`},
		"a request past the limit":   {call("entity.create", token, strings.Repeat(" ", 4<<20+1)), 413, "4 MiB"},
		"an agent minting a token":   {call("token.create", wren, `{"name":"x"}`), 403, `"code":"needs_human"`},
		"an unconfirmed owner":       {call("token.create", token, `{"name":"x"}`).with(access.UnconfirmedHeader, "1"), 403, "needs_human"},
		"a token for nothing":        {call("token.create", token, `{"name":"x","scopes":[]}`), 400, "scopes is empty"},
		"a token for a wrong scope":  {call("token.create", token, `{"name":"x","scopes":["root"]}`), 400, "memory:write"},
		"a path out of the frontend": {request{method: "GET", path: "/orgx/live/assets/..%2f..%2fembed.go"}, 404, ""},
	} {
		if status, body := tc.send(t, owner); status != tc.status || !strings.Contains(body, tc.text) {
			t.Errorf("%s: got %d %.200s; want %d with %s", name, status, body, tc.status, tc.text)
		}
	}
}

func TestEveryOperationRefusesNobodyAndARevokedAgent(t *testing.T) {
	owner := hubtest.New(t)
	revoked := owner.Agent("gone").Client.As.Token
	owner.Must(access.RevokeToken, access.RevokeInput{Name: "GONE"})
	for _, entry := range hub.Catalog().Entries() {
		for _, r := range []request{
			call(entry.Name, "", "{}"), call(entry.Name, revoked, "{}"), call(entry.Name, owner.Client.Hub.Token, "{}").with(access.AgentHeader, "gone"),
		} {
			if status, body := r.send(t, owner); status != http.StatusUnauthorized {
				t.Errorf("%s gave %d %s", entry.Name, status, body)
			}
		}
	}
}

func TestAnIdempotencyKeyReturnsTheFirstResultToItsOwnCaller(t *testing.T) {
	owner := hubtest.New(t)
	create := func(u *hubtest.User, title string) (int, string) {
		return call("entity.create", u.Client.As.Token, `{"type":"task","title":"`+title+`"}`).with("Idempotency-Key", "k").send(t, owner)
	}
	wren, finch := owner.Agent("wren"), owner.Agent("finch")

	if status, _ := create(wren, ""); status != http.StatusBadRequest {
		t.Fatalf("an empty title gave %d", status)
	}
	_, first := create(wren, "Once")
	if _, second := create(wren, "Once"); second != first || !strings.Contains(first, `"number":1`) {
		t.Errorf("the repeat gave %s; want %s", second, first)
	}
	if status, body := create(wren, "Other"); status != http.StatusConflict {
		t.Errorf("the key with other input gave %d %s", status, body)
	}
	create(finch, "Once")
	if tasks := owner.List(work.ListInput{Type: graph.Task}); len(tasks) != 2 {
		t.Errorf("there are %d tasks; want one from each agent", len(tasks))
	}
}

func TestASignInLinkWorksOnce(t *testing.T) {
	owner := hubtest.New(t)
	link, err := url.Parse(owner.Must(access.SignIn, struct{}{}).URL)
	if err != nil {
		t.Fatal(err)
	}
	code := strings.TrimPrefix(link.Fragment, "code=")
	redeem := request{method: http.MethodPost, path: "/orgx/session", token: code}

	if status, _ := call("hub.status", code, "").send(t, owner); status != http.StatusUnauthorized {
		t.Errorf("the code worked as a token: %d", status)
	}
	var session struct {
		Token string `json:"token"`
	}
	if _, body := redeem.send(t, owner); json.Unmarshal([]byte(body), &session) != nil {
		t.Fatalf("signing in gave %s", body)
	}
	if _, body := call("hub.status", session.Token, "").send(t, owner); !strings.Contains(body, `"kind":"owner"`) {
		t.Errorf("the session is %s", body)
	}
	if status, body := redeem.send(t, owner); status != http.StatusUnauthorized || !strings.Contains(body, "orghub open") {
		t.Errorf("the second use gave %d %s", status, body)
	}
}
