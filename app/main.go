// Command orghub is the hub, its window and its command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"orghub/core/api"
	"orghub/core/fault"
	"orghub/core/hub"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	t := &terminal{in: os.Stdin, out: os.Stdout, errOut: os.Stderr}
	code := run(ctx, t, os.Args[1:])
	stop()
	os.Exit(code)
}

// errReported fails a command that has already said why.
var errReported = errors.New("already reported")

// run runs one command line and returns its exit code.
func run(ctx context.Context, t *terminal, args []string) int {
	root := newRoot(t)
	root.SetArgs(args)
	root.SetOut(t.out)
	root.SetErr(t.errOut)
	err := errors.Join(root.ExecuteContext(ctx), t.writeErr)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
	case t.json:
		t.printJSON(api.ErrorReply{Error: fault.From(err)})
	default:
		t.warn("orghub: %v", err)
	}
	return 1
}

func newRoot(t *terminal) *cobra.Command {
	var serving serveFlags
	root := &cobra.Command{
		Use:   "orghub",
		Short: "One memory, one plan and one set of rules for your AI agents",
		Long: `orghub gives your AI agents one memory, one plan and one set of rules.

With no command it opens the window. Without a display it serves the dashboard
and prints a sign-in link. Other commands start a hub in the background if none
is running. With ORGHUB_TOKEN set, they act as that agent.`,
		Version:       hub.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return openDashboard(cmd.Context(), t, serving) },
	}
	serving.addTo(root)
	flags := root.PersistentFlags()
	flags.StringVar(&t.data, "data", "", "the data `folder` (default: $ORGHUB_DATA, else your user's)")
	flags.BoolVar(&t.json, "json", false, "print JSON")
	flags.StringVar(&t.workspace, "workspace", "", "the `id` of a workspace other than the default")
	flags.BoolVar(&t.owner, "owner", false, "confirm, as the owner, what would otherwise be asked on the terminal")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fault.New(fault.InvalidInput, "%v; see `%s --help`", err, cmd.CommandPath())
	})

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Memory, work and rules:", []*cobra.Command{searchCommand(t), rememberCommand(t), knowledgeCommand(t), briefCommand(t), showCommand(t), purgeCommand(t), importCommand(t), exportCommand(t), projectCommand(t), taskCommand(t), decisionCommand(t), receiptCommand(t), policyCommand(t)}},
		{"Runs:", []*cobra.Command{
			runCommand(t), queueCommand(t), levelCommand(t), batchCommand(t), pipelineCommand(t), routineCommand(t), loopCommand(t), sentinelCommand(t), stopCommand(t), resumeCommand(t),
			budgetCommand(t), runtimeCommand(t), keyCommand(t), repoCommand(t),
		}},
		{"OrgX:", []*cobra.Command{loginCommand(t), logoutCommand(t), cloudCommand(t), syncCommand(t), outboxCommand(t)}},
		{"Agents and scripts:", []*cobra.Command{teamCommand(t), connectCommand(t), disconnectCommand(t), mcpCommand(t), hookCommand(t), tokenCommand(t), callCommand(t), openAPICommand(t)}},
		{"The hub:", []*cobra.Command{windowCommand(t), autostartCommand(t), serveCommand(t), openCommand(t), demoCommand(t), statusCommand(t), doctorCommand(t), telemetryCommand(t), selftestCommand(t), shutdownCommand(t)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}

// command returns a command whose use line, such as "show ID", fixes how many
// arguments it takes: [X] is optional and X... is any number from one.
func command(use, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if least, most := arity(use); len(args) < least || len(args) > most {
				return fault.New(fault.InvalidInput, "got %d arguments; the usage is: %s", len(args), cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) },
	}
}

func arity(use string) (least, most int) {
	for _, word := range strings.Fields(use)[1:] {
		if most++; strings.Contains(word, "...") {
			most = math.MaxInt32
		}
		if !strings.HasPrefix(word, "[") {
			least++
		}
	}
	return least, most
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fault.New(fault.InvalidInput, "%s has no command %q; see `%[1]s --help`", cmd.CommandPath(), args[0])
		}
		return cmd.Help()
	}}
	cmd.AddCommand(commands...)
	return cmd
}

// choices offers a flag's values to the shell's completion.
func choices(cmd *cobra.Command, flag string, values []string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(fmt.Sprintf("no flag --%s to complete: %v", flag, err))
	}
}
