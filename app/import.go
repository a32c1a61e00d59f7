package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"orghub/core/op"
	"orghub/core/transfer"
	"orghub/core/transfer/missioncontrol"
	"orghub/core/transfer/orgstudio"
	"orghub/core/transfer/orgxplugin"
)

func importCommand(t *terminal) *cobra.Command {
	var dryRun bool
	markdown := command("markdown PATH", "Turn a Markdown file or folder into notes, one per section", func(ctx context.Context, args []string) error {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		return t.runImport(ctx, transfer.ImportMarkdown, transfer.MarkdownInput{InWorkspace: t.inWorkspace(), Path: path, DryRun: dryRun})
	})

	var outbox string
	plugin := command("orgx-plugin DIR", "Take over the OrgX plugin's key, snapshot, pins and unsent events", func(ctx context.Context, args []string) (err error) {
		in := orgxplugin.Input{InWorkspace: t.inWorkspace(), DryRun: dryRun}
		if in.Path, err = filepath.Abs(args[0]); err != nil {
			return err
		}
		if folder := cmp.Or(outbox, pluginOutbox(in.Path)); folder != "" {
			if in.Outbox, err = filepath.Abs(folder); err != nil {
				return err
			}
		}
		return t.runImport(ctx, orgxplugin.Import, in)
	})
	plugin.Example = "  orghub import orgx-plugin ~/.config/useorgx/openclaw-plugin"
	plugin.Flags().StringVar(&outbox, "outbox", "", "the `folder` of its older JSON queues (default: $ORGX_OUTBOX_DIR, else where the plugin keeps them)")

	cmd := group("import", "Bring in what you have written elsewhere", markdown, plugin,
		importFile(t, &dryRun, "org-studio PATH", "Take in Org Studio's store file or data folder", "~/org-studio/data", orgstudio.Import),
		importFile(t, &dryRun, "mission-control PATH", "Take in Mission Control's database or its exported knowledge", "~/.openclaw/mission-control/mc.db", missioncontrol.Import),
		importFile(t, &dryRun, "engram PATH", "Turn engram's export into notes", "engram-export.json", transfer.ImportEngram),
		importFile(t, &dryRun, "mcp-memory PATH", "Turn the MCP memory server's file into notes", "memory.jsonl", transfer.ImportMCPMemory),
		importFile(t, &dryRun, "beads PATH", "Turn beads' issues into work", ".beads/issues.jsonl", transfer.ImportBeads))
	cmd.PersistentFlags().BoolVar(&dryRun, "dry-run", false, "report what would happen, and change nothing")
	return cmd
}

// pluginOutbox returns the plugin's folder of JSON queues, if it has one. A dir
// that is not this machine's own may be another account's, and gets no default.
func pluginOutbox(dir string) string {
	folder := os.Getenv("ORGX_OUTBOX_DIR")
	if home, err := os.UserHomeDir(); folder == "" && err == nil {
		usual := cmp.Or(os.Getenv("ORGX_OPENCLAW_PLUGIN_CONFIG_DIR"), filepath.Join(home, ".config", "useorgx", "openclaw-plugin"))
		if sameFolder(dir, usual) {
			folder = filepath.Join(cmp.Or(os.Getenv("OPENCLAW_HOME"), filepath.Join(home, ".openclaw")), "orgx-outbox")
		}
	}
	if _, err := os.Stat(folder); os.IsNotExist(err) {
		return ""
	}
	return folder
}

func sameFolder(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// importFile is the command of an import that takes only a path.
func importFile[Out fmt.Stringer](t *terminal, dryRun *bool, use, short, example string, o op.Op[transfer.FileInput, Out]) *cobra.Command {
	cmd := command(use, short, func(ctx context.Context, args []string) error {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		return t.runImport(ctx, o, transfer.FileInput{InWorkspace: t.inWorkspace(), Path: path, DryRun: *dryRun})
	})
	cmd.Example = "  orghub import " + cmd.Name() + " " + example
	return cmd
}
