package openclaw

import (
	"cmp"
	"context"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/runner"
)

// inGateway runs a turn in a session that the owner's gateway keeps. The agent
// there has its own tools, keys and workspace. Our process only waits for it,
// and aborts the turn when it gets SIGTERM.
func inGateway(ctx context.Context, run *runner.Run, path string) (worker.Outcome, error) {
	message, err := run.Save("openclaw-message.txt", // this command reads no stdin
		[]byte("Work in the folder "+run.Dir+", by absolute paths, and not in your workspace.\n\n"+run.PromptWithSchema()))
	if err != nil {
		return worker.Outcome{}, err
	}
	defer run.Discard(message)
	session := cmp.Or(run.Session, "orghub-"+run.RunID)
	run.InSession(session)

	as := func(agent string) (worker.Outcome, error) {
		out, err := turn(ctx, run, runner.Program{
			Path: path, Args: []string{"agent", "--agent=" + agent, "--session-key=" + session, "--message-file", message},
		})
		out.Session = session
		return out, err
	}
	out, err := as(cmp.Or(run.Agent, mainAgent))
	if err == nil && strings.Contains(out.Failure, "Unknown agent id") {
		run.Log("The gateway has no agent " + run.Agent + ", so its main agent does the work.")
		return as(mainAgent)
	}
	return out, err
}

const mainAgent = "main"
