package orgstudio_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/api"
	"orghub/core/hub/hubtest"
	"orghub/core/transfer"
	studio "orghub/core/transfer/orgstudio"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

// ask sends a request such as "GET store", and checks the reply's status and texts.
// A text that starts with ! must not be there. In both, ' stands for ".
func ask(u *hubtest.User, request, body string, status int, texts ...string) string {
	u.T.Helper()
	token := u.Client.As.Token
	if token == "" {
		token = u.Client.Hub.Token
	}
	return send(u.T, u.Client.Hub.URL, request, body, http.Header{"Authorization": {"Bearer " + token}, "X-Workspace-Id": {u.Workspace}}, status, texts...)
}

var quotes = strings.NewReplacer("'", `"`)

func send(tb testing.TB, url, request, body string, header http.Header, status int, texts ...string) string {
	tb.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(tb.Context(), method, url+api.StudioPath+path, strings.NewReader(quotes.Replace(body)))
	if err != nil {
		tb.Fatal(err)
	}
	req.Header = header
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		tb.Fatal(err)
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		tb.Fatal(err)
	}
	if res.StatusCode != status {
		tb.Errorf("%s %s gave %d %.900s; want %d", request, body, res.StatusCode, data, status)
	} else {
		mustHave(tb, request+" "+body, string(data), texts...)
	}
	return string(data)
}

func mustHave(tb testing.TB, what, got string, texts ...string) {
	tb.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(quotes.Replace(text), "!"); strings.Contains(got, text) == absent {
			tb.Errorf("%s gave %.1500s; has %s: %t", what, got, text, absent)
		}
	}
}

func sample(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// install writes files as Org Studio's folder has them, and returns its data folder.
func install(tb testing.TB, files map[string]string) string {
	tb.Helper()
	root := tb.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return filepath.Join(root, "data")
}

func importing(u *hubtest.User, path string) transfer.FileInput {
	return transfer.FileInput{InWorkspace: u.In(), Path: path}
}

// harbour is the sample's whole folder.
func harbour(tb testing.TB) string {
	return install(tb, map[string]string{
		"data/store.json": sample(tb, "store.json"),
		"VISION.md":       sample(tb, "VISION.md"),
		"data/kudos.json": quotes.Replace(`[{'id':'k1','agentId':'backend','givenBy':'Marisol','type':'kudos','values':['teamwork'],'note':'Answered fast','confirmed':true,'taskId':'task-03'}]`),
		"data/roadmaps/proj-moorings.json": quotes.Replace(`{'versions':[{'version':'1.4','title':'Invoices','status':'current','items':[{'id':'i1','title':'Fix the map','taskId':'task-08'},{'id':'i2','title':'Round up'}],
			'meta':{'successCriteria':'Few errors','metricTarget':2,'metricComparator':'lte','colour':'teal'}}]}`),
		"data/comments/task-08.json": quotes.Replace(`{'ok':true,'comments':[{'id':'c9','author':'Quill','content':'@Tamsin seen twice','createdAt':'2026-05-04T10:00:00.000Z'}]}`),
	})
}

func movedIn(tb testing.TB) *hubtest.User {
	u := hubtest.New(tb)
	u.Must(studio.Import, importing(u, harbour(tb)))
	return u
}
