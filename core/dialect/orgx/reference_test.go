package orgx_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"orghub/core/bridge"
	"orghub/core/dialect/missioncontrol"
	"orghub/core/dialect/orgx"
	"orghub/core/dialect/orgx/plugin"
)

var update = flag.Bool("update", false, "write docs/tools.md from the code")

const (
	referencePath = "../../../docs/tools.md"
	regenerate    = "go test ./core/dialect/orgx -run Reference -update"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	var doc strings.Builder
	fmt.Fprintf(&doc, "# Tool reference\n\nGenerated from the code by `%s`. [Interfaces](interfaces.md#mcp) says how to connect. Arguments in bold are required.\n", regenerate)
	describe(&doc, "Hosted tools", "At `/mcp?profile=NAME`, `/sse?profile=NAME` and `orghub mcp --profile NAME`.", "Profile", missioncontrol.WithTools(orgx.Dialect()), bridge.ReadOnlyProfile)
	describe(&doc, "The plugin's tools", "At `/orgx/mcp`, or one domain's at `/orgx/mcp/DOMAIN`.", "Domain", plugin.Dialect())
	if *update {
		if err := os.WriteFile(referencePath, []byte(doc.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	written, err := os.ReadFile(referencePath)
	if err != nil || strings.ReplaceAll(string(written), "\r\n", "\n") != doc.String() {
		t.Errorf("docs/tools.md is stale (%v); run: %s", err, regenerate)
	}
}

func describe(doc *strings.Builder, title, where, profileWord string, d bridge.Dialect, moreProfiles ...string) {
	fmt.Fprintf(doc, "\n## %s\n\n%s\n\n| %s | Count | Tools |\n|---|---|---|\n", title, where, profileWord)
	for _, profile := range append(slices.Sorted(maps.Keys(d.Profiles)), moreProfiles...) {
		var names []string
		for _, tool := range d.Listed(profile) {
			names = append(names, tool.Name)
		}
		listed := code(names, ", ")
		if len(names) == len(d.Tools) {
			listed = "All"
		}
		fmt.Fprintf(doc, "| `%s` | %d | %s |\n", profile, len(names), listed)
	}
	doc.WriteString("\n")
	for _, r := range d.Resources {
		fmt.Fprintf(doc, "- Resource `%s{id}`: %s\n", r.Prefix, r.Description)
	}
	for _, p := range d.Prompts {
		fmt.Fprintf(doc, "- Prompt `%s(%s)`: %s\n", p.Name, p.Argument, p.Description)
	}
	for _, tool := range d.Tools {
		fmt.Fprintf(doc, "\n### %s\n\n%s\n\n%s\n", tool.Name, tool.Description, facts(tool))
		if arguments := tool.Definition().InputSchema.(*jsonschema.Schema); len(arguments.Properties) > 0 {
			doc.WriteString("\n")
			describeArguments(doc, "", arguments)
		}
	}
}

func facts(tool bridge.Tool) string {
	text := "It writes"
	if tool.ReadOnly {
		text = "It only reads"
	}
	switch needed := tool.AllOf; {
	case len(tool.AnyOf) > 1:
		text += ", and needs some of " + code(slices.Concat(needed, tool.AnyOf), ", ")
	case len(needed)+len(tool.AnyOf) > 0:
		text += ", and needs " + code(slices.Concat(needed, tool.AnyOf), " and ")
	}
	if tool.View != "" {
		text += ". Widget: " + tool.View
	}
	return text + "."
}

func describeArguments(doc *strings.Builder, indent string, object *jsonschema.Schema) {
	for _, name := range object.PropertyOrder {
		value, label := object.Properties[name], "`"+name+"`"
		if slices.Contains(object.Required, name) {
			label = "**" + label + "**"
		}
		kind, description := value.Type, value.Description
		if value.Items != nil {
			value, kind = value.Items, strings.TrimSuffix("list of "+value.Items.Type, " of ")
		}
		if value.Enum != nil {
			kind = code(value.Enum, ", ")
		}
		if value.Maximum != nil {
			kind += fmt.Sprintf(" up to %v", *value.Maximum)
		}
		fmt.Fprintf(doc, "%s- %s\n", indent, strings.TrimSpace(fmt.Sprintf("%s (%s) %s", label, cmp.Or(kind, "any"), description)))
		describeArguments(doc, indent+"  ", value)
	}
}

func code[T any](values []T, between string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = fmt.Sprintf("`%v`", value)
	}
	return strings.Join(quoted, between)
}
