package missioncontrol

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/shirou/gopsutil/v4/load"
	"github.com/shirou/gopsutil/v4/mem"

	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	mc "orghub/core/transfer/missioncontrol"
)

// agentStatus gives, by task, the latest run that worked on it.
func agentStatus(c *call, args row) (row, error) {
	workspaces, err := c.selected(args)
	if err != nil {
		return nil, err
	}
	byTask := row{}
	for _, workspace := range workspaces {
		runs, err := c.do(dispatch.List, dispatch.ListInput{WorkspaceID: workspace.ID, Limit: maxPage})
		if err != nil {
			return nil, err
		}
		for _, view := range runs.Items {
			if task := view.Task; task != nil && !task.Archived && view.Run.Run.Errand == "" && !byTask.Has(mc.ID(task)) {
				byTask[mc.ID(task)] = showRun(view.Run, task)
			}
		}
	}
	return byTask, nil
}

func showRun(run, task *graph.Entity) row {
	flow, status := dialect.Value(task.Flow), string(run.Status)
	switch {
	case run.Status == graph.Cancelled:
		status = "killed"
	case run.Status != graph.Completed:
	case task.Status == graph.Done && flow.Pull > 0:
		status = "merged"
	case task.Status == graph.Done:
		status = "done"
	case flow.Step == graph.Ready:
		status = "ready"
	default:
		status = "completed_by_agent"
	}
	shown := nulls("tmuxSession", "changeRequestAt", "startedAt").With(row{
		"agent": cmp.Or(run.Run.Runtime, run.Assignee), "status": status, "liveStatus": status, "tmuxAlive": run.Status == graph.Running,
		"reviewCycles": flow.Cycles, "retryCount": max(run.Run.Attempt-1, 0), "branch": dialect.OrNull(cmp.Or(flow.Branch, run.Run.Branch)), "pr": dialect.OrNull(flow.Pull),
	})
	if !run.Run.StartedAt.IsZero() {
		shown["startedAt"] = run.Run.StartedAt.UnixMilli()
	}
	return shown
}

func systemStats(c *call, _ row) (row, error) {
	average, loadErr := load.AvgWithContext(c.ctx)
	memory, memoryErr := mem.VirtualMemoryWithContext(c.ctx)
	if err := errors.Join(loadErr, memoryErr); err != nil {
		return nil, err
	}
	slots := nulls("maxClaude", "maxCodex") // the settings are the owner's to see
	if c.caller.Kind == graph.ByOwner {
		state, err := c.do(dispatch.Status, op.InWorkspace{})
		if err != nil {
			return nil, err
		}
		slots = row{"maxClaude": slotsOf(state, worker.Claude), "maxCodex": slotsOf(state, worker.Codex)}
	}
	gib := func(bytes uint64) float64 { return math.Round(float64(bytes)/(1<<30)*10) / 10 }
	cores, used := runtime.NumCPU(), memory.Total-memory.Available
	return row{
		"cpu": row{
			"cores": cores, "loadAvg1m": math.Round(average.Load1*100) / 100, "loadAvg5m": math.Round(average.Load5*100) / 100,
			"usagePercent": math.Round(average.Load1 / float64(cores) * 100),
		},
		"memory":      row{"totalGB": gib(memory.Total), "usedGB": gib(used), "freeGB": gib(memory.Available), "usagePercent": math.Round(float64(used) / float64(memory.Total) * 100)},
		"concurrency": slots,
	}, nil
}

// slotsOf prefers the slots in force, which the environment may have set, to those saved.
func slotsOf(state dispatch.State, name string) int {
	if i := slices.IndexFunc(state.Runtimes, func(r dispatch.RuntimeState) bool { return r.Name == name }); i >= 0 {
		return state.Runtimes[i].Slots
	}
	return state.Settings.Runtimes[name].Slots
}

// tiersOf names, for each runtime's models in the config, the tiers that they set. The first is the one shown.
var tiersOf = map[string]map[string][]string{
	worker.Claude: {"model": {"opus"}, "fallbackModel": {"sonnet"}},
	worker.Codex:  {"model": {"opus", "sonnet", "local"}},
}

func showConfig(s dispatch.Settings) row {
	config := row{}
	for name, models := range tiersOf {
		shown := row{"maxAgents": s.Runtimes[name].Slots}
		for member, tiers := range models {
			shown[member] = s.Runtimes[name].Models[tiers[0]]
		}
		if config[name] = shown; name == worker.Codex {
			maps.Copy(shown, nulls("effort", "reviewEffort"))
		}
	}
	return config
}

func getConfig(c *call, _ row) (row, error) {
	state, err := c.do(dispatch.Status, op.InWorkspace{})
	return showConfig(state.Settings), err
}

func patchConfig(c *call, args row) (row, error) {
	state, err := c.do(dispatch.Status, op.InWorkspace{})
	if err != nil {
		return nil, err
	}
	var ignored []string
	state.Settings.Runtimes = maps.Collect(maps.All(state.Settings.Runtimes))
	for name, value := range args {
		changes, isObject := value.(map[string]any)
		if !isObject || tiersOf[name] == nil {
			return nil, fault.Invalid(graph.Clip(name, 40), "cannot be set; give claude or codex, each as an object")
		}
		setup := state.Settings.Runtimes[name]
		for member, value := range changes {
			if known, err := configure(&setup, tiersOf[name][member], member, value); err != nil {
				return nil, err
			} else if !known && value != nil {
				ignored = append(ignored, name+"."+member)
			}
		}
		state.Settings.Runtimes[name] = setup
	}
	state, err = c.do(dispatch.Configure, dispatch.ConfigureInput{Settings: state.Settings})
	config := showConfig(state.Settings)
	if slices.Sort(ignored); ignored != nil {
		config["ignored"] = ignored
	}
	return config, err
}

// configure changes one member of a runtime's config, and reports whether the hub has such a setting.
func configure(setup *worker.Setup, tiers []string, member string, value any) (known bool, _ error) {
	if member == "maxAgents" {
		slots, isNumber := value.(float64)
		if setup.Slots = int(slots); !isNumber || slots != float64(setup.Slots) {
			return true, fault.Invalid(member, "must be a whole number")
		}
		return true, nil
	}
	model := row{member: value}
	setup.Models = maps.Collect(maps.All(setup.Models))
	for _, tier := range tiers {
		if setup.Models[tier] = model.Text(member); setup.Models[tier] == "" {
			delete(setup.Models, tier)
		}
	}
	if tiers == nil {
		return false, nil
	}
	return true, texts(model, member)
}
