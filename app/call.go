package main

import (
	"context"
	"encoding/json/jsontext"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/client"
	"orghub/core/fault"
	"orghub/core/hub"
)

func callCommand(t *terminal) *cobra.Command {
	var key string
	var list bool
	cmd := command("call [OPERATION] [JSON]", "Run any operation of the HTTP API; - reads the JSON from standard input", func(ctx context.Context, args []string) error {
		if list || len(args) == 0 {
			return listOperations(t)
		}
		if t.workspace != "" {
			return fault.Invalid("--workspace", "does not apply to call; put workspace_id in the JSON")
		}
		body, err := t.text(args[1:]...)
		if err != nil {
			return err
		}
		return t.withClient(ctx, func(c client.Client) error {
			reply, err := c.CallJSON(ctx, args[0], []byte(body), key)
			if err == nil {
				t.printJSON(jsontext.Value(reply))
			}
			return err
		})
	})
	cmd.Example = `  orghub call entity.create '{"type":"initiative","title":"MVP Launch"}'`
	cmd.Flags().BoolVar(&list, "list", false, "list the operations")
	cmd.Flags().StringVar(&key, "key", "", "an idempotency key, which makes a repeat return the first result")
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		for _, entry := range hub.Catalog().Entries() {
			if len(args) == 0 {
				names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Summary))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	return cmd
}

func listOperations(t *terminal) error {
	summaries := map[string]string{}
	rows := [][]string{{"OPERATION", "WHAT IT DOES"}}
	for _, entry := range hub.Catalog().Entries() {
		first, _, _ := strings.Cut(entry.Summary, ". ")
		summaries[entry.Name], rows = entry.Summary, append(rows, []string{entry.Name, strings.TrimSuffix(first, ".")})
	}
	return t.show(summaries, func() { t.table(rows) })
}

func openAPICommand(t *terminal) *cobra.Command {
	return command("openapi", "Print the OpenAPI document of the HTTP API", func(context.Context, []string) error {
		t.printJSON(hub.OpenAPI())
		return nil
	})
}
