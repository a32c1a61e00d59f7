//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestInspector(t *testing.T) {
	m := newMachine(t)
	m.run(nil, m.orghub, "import", "markdown", m.abs("testdata/handbook"))

	transports := map[string][]string{
		"http":  {m.hub().endpoint("/mcp"), "--transport", "http", "--header", "Authorization: Bearer " + m.agentToken("wren")},
		"stdio": {m.orghub, "mcp", "-e", "ORGHUB_DATA=" + m.data},
	}
	for name, target := range transports {
		inspect := func(result any, args ...string) {
			m.decode(m.run(nil, m.tool("mcp-inspector"), slices.Concat([]string{"--cli"}, target, args)...), result)
		}

		var list struct {
			Tools []struct {
				Name string `json:"name"`
			} `json:"tools"`
		}
		inspect(&list, "--method", "tools/list", "--strict")
		if len(list.Tools) != 14 {
			t.Errorf("over %s, tools = %v, want the fourteen of the core profile", name, list.Tools)
		}

		var search struct {
			Content struct {
				Results []struct {
					Title string `json:"title"`
				} `json:"results"`
			} `json:"structuredContent"`
		}
		inspect(&search, "--method", "tools/call", "--tool-name", "orgx_search",
			"--tool-args-json", `{"query":"What happens when a customer's card is declined?"}`)
		if found := search.Content.Results; len(found) == 0 || !strings.Contains(found[0].Title, "Failed payments") {
			t.Errorf("over %s, results = %v, want the section on failed payments first", name, found)
		}
	}
}
