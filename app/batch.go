package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/work"
)

// batchFlags are those of the OrgX plugin's dispatch job.
type batchFlags struct {
	dispatch.PlayInput
	initiative, planFile   string
	workstreams, tasks     []string
	pollSec, heartbeatSec  uint
	resume, allWorkstreams bool

	autoComplete, decisionOnBlock, resourceGuard bool
}

// foreignFlags have no meaning for one job among the hub's runs. The plugin's
// default is passed over with a note; any other value is refused.
var foreignFlags = []struct{ name, usual, instead string }{
	{"codex-bin", "codex", "use `orghub runtime set codex.path PATH`, and --runtime codex"},
	{"codex-args", "--full-auto", "orghub sets Codex's sandbox itself; use --model, or Codex's config.toml"},
	{"kill-grace-sec", "20", "every run gets the same time to stop"},
	{"max-load-ratio", "0.9", "use `orghub runtime set max_load N`, or --resource-guard=false"},
	{"min-free-mem-mb", "1024", "use `orghub runtime set min_free_mib N`"},
	{"min-free-mem-ratio", "0.05", "use `orghub runtime set min_free_mib N`"},
}

func batchCommand(t *terminal) *cobra.Command {
	var f batchFlags
	var cmd *cobra.Command
	cmd = command("dispatch", "Run an initiative's tasks as one job, and show its progress", func(ctx context.Context, _ []string) error {
		for _, flag := range foreignFlags {
			if given := cmd.Flag(flag.name); given.Value.String() != flag.usual {
				return fault.Invalid("--"+flag.name, "does not apply here: %s", flag.instead)
			} else if given.Changed {
				t.warn("Ignoring --%s: %s.", flag.name, flag.instead)
			}
		}
		return f.run(ctx, t)
	})
	cmd.Long = `Run an initiative's tasks as one job, and show its progress.

The hub does the work, so the job outlives this command. The command ends once
the job can go no further by itself, and fails unless every task is finished.
Flags may also be spelt as the OrgX plugin does, such as --max_tasks=5.`
	f.addTo(cmd)
	return cmd
}

func (f *batchFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name = strings.ReplaceAll(name, "_", "-"); name == "initiative-id" {
			return "initiative"
		}
		return pflag.NormalizedName(name)
	})
	addWishFlags(cmd, &f.Wish)
	flags.StringVar(&f.initiative, "initiative", "", "the initiative's `id`")
	flags.StringVar(&f.planFile, "plan-file", "", "a `file` to add to each prompt")
	flags.StringSliceVar(&f.workstreams, "workstream-ids", nil, "only these workstreams")
	flags.StringSliceVar(&f.tasks, "task-ids", nil, "only these tasks")
	flags.BoolVar(&f.allWorkstreams, "all-workstreams", false, "every workstream, as when none is named")
	flags.IntVar(&f.MaxTasks, "max-tasks", 500, "the most tasks to run")
	flags.StringVar(&f.Slice, "job-id", "", "the job's `name` (default: made up)")
	flags.IntVar(&f.Concurrency, "concurrency", 4, "how many runs at once, within the runtimes' slots")
	flags.IntVar(&f.MaxAttempts, "max-attempts", 2, "how often a task is tried")
	flags.IntVar(&f.DeadlineSeconds, "worker-timeout-sec", 3600, "how long a run may take")
	flags.IntVar(&f.StallSeconds, "worker-log-stall-sec", 720, "how long a run may print nothing")
	flags.UintVar(&f.pollSec, "poll-interval-sec", 10, "the longest time between looks at the job; changes show at once")
	flags.UintVar(&f.heartbeatSec, "heartbeat-sec", 45, "how often to say what is running")
	flags.BoolVar(&f.autoComplete, "auto-complete", true, "mark finished tasks done; if false, leave them in review")
	flags.BoolVar(&f.decisionOnBlock, "decision-on-block", true, "ask you about a task that keeps failing; if false, only block it")
	flags.BoolVar(&f.resourceGuard, "resource-guard", true, "add no run while the machine is overloaded")
	flags.BoolVar(&f.IncludeDone, "include-done", false, "reopen tasks that are done")
	flags.BoolVar(&f.DryRun, "dry-run", false, "only say which tasks would run")
	flags.BoolVar(&f.resume, "resume", false, "carry on with the tasks of --job-id")
	flags.BoolVar(&f.RetryBlocked, "retry-blocked", false, "with --resume, also try again the tasks that gave up")
	for _, flag := range foreignFlags {
		flags.String(flag.name, flag.usual, "")
		flags.Lookup(flag.name).Hidden = true
	}
}

func (f *batchFlags) check() error {
	switch {
	case f.initiative == "":
		return fault.Invalid("--initiative", "is missing; give the id of the initiative to run")
	case f.resume && f.Slice == "":
		return fault.Invalid("--resume", "needs --job-id, which the job printed when it started")
	case f.resume && (len(f.tasks)+len(f.workstreams) > 0 || f.IncludeDone):
		return fault.Invalid("--resume", "keeps the job's own tasks; leave out --task-ids, --workstream-ids and --include-done")
	case f.RetryBlocked && !f.resume:
		return fault.Invalid("--retry-blocked", "needs --resume")
	case f.allWorkstreams && len(f.workstreams) > 0:
		return fault.Invalid("--all-workstreams", "contradicts --workstream-ids; give one")
	case f.pollSec == 0 || f.heartbeatSec == 0:
		return fault.New(fault.InvalidInput, "--poll-interval-sec and --heartbeat-sec must be at least 1")
	}
	return nil
}

func (f *batchFlags) run(ctx context.Context, t *terminal) error {
	if err := f.check(); err != nil {
		return err
	}
	initiative, err := t.initiative(ctx, f.initiative)
	if err != nil {
		return err
	}
	t.workspace = initiative.WorkspaceID
	job := &batch{t: t, name: f.Slice, initiative: initiative, poll: time.Duration(f.pollSec) * time.Second, heartbeat: time.Duration(f.heartbeatSec) * time.Second}
	if f.IDs, err = f.choose(ctx, job); err != nil {
		return err
	}
	if f.planFile != "" {
		plan, err := os.ReadFile(f.planFile)
		if err != nil {
			return fault.Invalid("--plan-file", "cannot be read: %v", err)
		}
		f.Instructions = string(plan)
	}
	f.InWorkspace = t.inWorkspace()
	f.LeaveInReview, f.NoDecision, f.NoResourceGuard = !f.autoComplete, !f.decisionOnBlock, !f.resourceGuard

	slice := dispatch.Slice{Name: f.Slice}
	if len(f.IDs) > 0 {
		if slice, err = t.call(ctx, dispatch.Play, f.PlayInput); err != nil {
			return err
		}
	}
	if f.DryRun || len(slice.Tasks) == 0 && !f.resume {
		return t.show(slice, func() { t.printSlice(slice) })
	}
	return job.follow(ctx, slice)
}

// choose returns what to play.
func (f *batchFlags) choose(ctx context.Context, job *batch) (ids []string, err error) {
	var earlier []dispatch.RunView
	if job.name != "" {
		if earlier, err = job.look(ctx); err != nil {
			return nil, err
		}
	}
	switch {
	case !f.resume && len(earlier) > 0:
		return nil, fault.New(fault.Conflict, "there is already a job %q; add --resume, or choose another --job-id", job.name)
	case !f.resume:
		return f.selection(ctx, job.t, job.initiative)
	case len(earlier) == 0:
		return nil, fault.New(fault.NotFound, "there is no job %q to resume", job.name)
	}
	for _, view := range earlier {
		if view.Task.Status == graph.Todo && !view.Task.Archived || f.RetryBlocked && view.Task.Status == graph.Blocked {
			ids = append(ids, view.Task.ID)
		}
	}
	return ids, job.t.checkUnder(ctx, "--job-id", []string{earlier[0].Task.ID}, job.initiative.ID)
}

// selection narrows the initiative to its workstreams, and those to their tasks.
func (f *batchFlags) selection(ctx context.Context, t *terminal, initiative *graph.Entity) ([]string, error) {
	ids := []string{initiative.ID}
	for _, level := range []struct {
		flag string
		refs []string
	}{{"--workstream-ids", f.workstreams}, {"--task-ids", f.tasks}} {
		if len(level.refs) == 0 {
			continue
		}
		if err := t.checkUnder(ctx, level.flag, level.refs, ids...); err != nil {
			return nil, err
		}
		ids = level.refs
	}
	return ids, nil
}

// checkUnder refuses work that is in none of the groups, and turns each ref into its id.
func (t *terminal) checkUnder(ctx context.Context, flag string, refs []string, groups ...string) error {
	for i, ref := range refs {
		around, err := t.call(ctx, work.Context, t.target(strings.TrimSpace(ref)))
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(around.Ancestors, func(e *graph.Entity) bool { return slices.Contains(groups, e.ID) }) {
			return fault.Invalid(flag, "names %s, which is outside the initiative or workstreams given", around.Entity.Name())
		}
		refs[i] = around.Entity.ID
	}
	return nil
}
