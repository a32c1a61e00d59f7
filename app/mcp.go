package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/client"
	"orghub/core/fault"
)

func mcpCommand(t *terminal) *cobra.Command {
	var relay client.Relay
	cmd := command("mcp", "Serve MCP on standard input and output, for an agent to start", func(ctx context.Context, _ []string) (err error) {
		if t.workspace != "" {
			return fault.Invalid("--workspace", "does not apply to an agent; bind it to one with `orghub token create NAME --workspace ID`")
		}
		if relay.As.Token, err = agentToken(); err != nil {
			return err
		}
		dir, err := t.dataDir()
		if err != nil {
			return err
		}
		relay.As.Folders = client.Checkouts(workingDirectory())
		relay.Link = client.NewLink(dir)
		finished := make(chan error, 1)
		go func() { finished <- relay.Run(ctx, t.in, t.out) }()
		select {
		case err := <-finished:
			return err
		case <-ctx.Done(): // a read of standard input cannot be interrupted
			return nil
		}
	})
	cmd.Long = cmd.Short + `.

It is always an agent: the one whose token is in ORGHUB_TOKEN, else the one that
--agent names, else the one named after the MCP client. Started in a
repository that the hub knows, it works in that repository's workspace.

"orghub connect" adds it to your MCP clients.`
	cmd.Flags().StringVar(&relay.As.Agent, "agent", "", "the agent's `name`")
	cmd.Flags().StringVar(&relay.Profile, "profile", "core", "the set of tools to list: core, read-only, memory, observer, planner, executor, commander, chatgpt, v2 or mission-control")
	return cmd
}

// workingDirectory is where the agent works. Cursor starts its servers in the
// home folder, and names the window's folders in a variable.
func workingDirectory() string {
	first, _, _ := strings.Cut(os.Getenv("WORKSPACE_FOLDER_PATHS"), ",")
	return cmp.Or(first, ".")
}
