package hub

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/runner"
	"orghub/core/watchdog"
)

// watchGateway watches with the openclaw program that runs would use.
func (h *Hub) watchGateway(ctx context.Context) error {
	return watchdog.Run(ctx, watchdog.FromEnvironment(), watchdog.Installation{Command: h.openclaw}, h.health)
}

func (h *Hub) openclaw(ctx context.Context, args ...string) (*exec.Cmd, error) {
	state, err := h.catalog.Call(ctx, op.Request{Caller: op.Caller{Actor: graph.TheOwner}}, dispatch.Status, op.InWorkspace{})
	if err != nil {
		return nil, err
	}
	program, err := runner.Find(worker.OpenClaw, state.Settings.Runtimes[worker.OpenClaw].Path)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	// It needs node, which npm puts beside it and the dock's PATH lacks.
	cmd.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+string(filepath.ListSeparator)+filepath.Dir(program))
	return cmd, nil
}
