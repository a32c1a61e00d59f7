package dispatch

import (
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/op"
)

var (
	reads  = []op.Scope{op.AgentsRead, op.InitiativesRead}
	writes = []op.Scope{op.AgentsWrite, op.InitiativesWrite}
)

// Play queues runs on the owner's word.
var Play = op.Op[PlayInput, Slice]{
	Name:      "run.play",
	Summary:   "Run tasks whatever their automation level. A group stands for its open tasks, which start as they become ready.",
	OwnerOnly: "press Play",
	Confirm:   true,
}

// PlayInput is the work to run, and how.
type PlayInput struct {
	op.InWorkspace
	IDs          []string `json:"ids" max:"500" jsonschema:"Tasks, or groups of them."`
	Instructions string   `json:"instructions,omitzero" jsonschema:"Added to each prompt."`
	Wish
	graph.Manner
	Slice        string `json:"slice,omitzero" jsonschema:"A name for these runs, for run.list; made up unless given."`
	MaxTasks     int    `json:"max_tasks,omitzero" max:"500" jsonschema:"Unless given: 15 for a milestone, 30 for a workstream and 500 for an initiative."`
	RetryBlocked bool   `json:"retry_blocked,omitzero" jsonschema:"Also run tasks whose earlier runs gave up, without waiting for that decision."`
	IncludeDone  bool   `json:"include_done,omitzero" jsonschema:"Reopen tasks that are done, and run them again."`
	DryRun       bool   `json:"dry_run,omitzero" jsonschema:"Say which tasks would run, and change nothing."`
}

// A Slice is the runs that one Play queued.
type Slice struct {
	Name    string          `json:"name"`
	Tasks   []*graph.Entity `json:"tasks" jsonschema:"In the order in which they can start."`
	Runs    []*graph.Entity `json:"runs" jsonschema:"One for each task; none in a dry run."`
	LeftOut int             `json:"left_out" jsonschema:"Open tasks past max_tasks."`
}

// Get returns a run as it stands.
var Get = op.Op[op.Target, RunView]{
	Name:    "run.get",
	Summary: "Get a run, or a task's latest, with what it has used so far or why it waits.",
	Needs:   reads,
}

// A RunView is a run with what only the scheduler knows of it.
type RunView struct {
	Run        *graph.Entity `json:"run" jsonschema:"While it is running, its usage is live."`
	Task       *graph.Entity `json:"task"`
	Waiting    string        `json:"waiting,omitzero" jsonschema:"Why a queued run has not started."`
	LastOutput time.Time     `json:"last_output,omitzero"`
	LastLine   string        `json:"last_line,omitzero"`
}

// List pages through runs.
var List = op.Op[ListInput, op.Page[RunView]]{
	Name:    "run.list",
	Summary: "List runs, newest first.",
	Needs:   reads,
}

// ListInput selects runs.
type ListInput struct {
	op.InWorkspace
	op.Paging
	Statuses []graph.Status `json:"statuses,omitzero" max:"10"`
	TaskID   string         `json:"task_id,omitzero"`
	Slice    string         `json:"slice,omitzero" jsonschema:"Only the runs of one Play, with their retries."`
}

// Log reads a run's output.
var Log = op.Op[LogInput, LogPart]{
	Name:    "run.log",
	Summary: "Read up to 256 KiB of a run's log, from an offset or else its end.",
	Needs:   reads,
}

// LogInput says where to read.
type LogInput struct {
	op.Target
	Offset *int64 `json:"offset,omitzero" jsonschema:"The next of the part before; 0 for the start."`
}

// A LogPart is whole lines of a log.
type LogPart struct {
	Text  string `json:"text"`
	From  int64  `json:"from"`
	Next  int64  `json:"next"`
	Ended bool   `json:"ended" jsonschema:"The run is over and nothing follows."`
}

// Inspect shows what a run was told and what it changed.
var Inspect = op.Op[op.Target, Inspection]{
	Name:    "run.inspect",
	Summary: "Get a run's prompt, and the changes it made to its files.",
	Needs:   op.ReadScopes,
}

// An Inspection is a run's prompt and diff.
type Inspection struct {
	Prompt string      `json:"prompt"`
	Diff   worker.Diff `json:"diff"`
}

// Checkpoint saves a running run's state.
var Checkpoint = op.Op[op.Target, *graph.Entity]{
	Name:    "run.checkpoint",
	Summary: "Save a running run's files and its place in the log. Every run also has a checkpoint at its start and its end.",
	Needs:   writes,
}

// Rollback undoes a run.
var Rollback = op.Op[RollbackInput, Undone]{
	Name:      "run.rollback",
	Summary:   "Take a task's latest run back to a checkpoint: its files, and its edits to the graph that nobody has changed since.",
	OwnerOnly: "roll a run back",
	Confirm:   true,
}

// RollbackInput names a run and how far back to go.
type RollbackInput struct {
	op.Target
	Checkpoint string `json:"checkpoint,omitzero" jsonschema:"The start of a checkpoint's commit; the run's first unless given."`
}

// Undone is what a rollback did.
type Undone struct {
	Run      *graph.Entity `json:"run"`
	Reverted []string      `json:"reverted"`
	Kept     []string      `json:"kept" jsonschema:"Edits left in place, each with the reason."`
}

// Control pauses, resumes, cancels or retries work with its runs.
var Control = op.Op[ControlInput, Controlled]{
	Name: "run.control",
	Summary: "Pause, resume, cancel or retry a run, a task or a group, and all below it. " +
		"Pausing a run pauses its task; cancelling one leaves its task to do, out of Next Up.",
	Needs: writes,
}

// ControlInput is what to do, and to what.
type ControlInput struct {
	op.Target
	Action string `json:"action" enum:"pause,resume,cancel,retry"`
}

// Controlled is what an action reached.
type Controlled struct {
	Entity *graph.Entity `json:"entity"`
	Tasks  int           `json:"tasks" jsonschema:"How many were cancelled or queued again."`
	Runs   int           `json:"runs" jsonschema:"How many were stopped."`
}

// NextUp lists what is meant to run.
var NextUp = op.Op[NextUpInput, Queue]{
	Name:    "queue.list",
	Summary: "List the tasks that are to start, in order, each with why it waits.",
	Needs:   reads,
}

// NextUpInput bounds the list.
type NextUpInput struct {
	op.InWorkspace
	Limit int `json:"limit,omitzero" max:"500" jsonschema:"50 unless given."`
}

// A Queue is Next Up.
type Queue struct {
	Items   []QueueItem     `json:"items"`
	More    bool            `json:"more"`
	Removed []*graph.Entity `json:"removed" jsonschema:"Tasks to do that autopilot leaves alone."`
}

// A QueueItem is a task that has not started.
type QueueItem struct {
	Task    *graph.Entity `json:"task"`
	Run     *graph.Entity `json:"run,omitzero" jsonschema:"Its queued run, if one has been asked for."`
	Lane    *graph.Entity `json:"lane,omitzero" jsonschema:"Its workstream, or else its initiative."`
	Level   graph.Level   `json:"level"`
	Pinned  bool          `json:"pinned"`
	Waiting string        `json:"waiting"`
}

// Arrange changes the order of Next Up.
var Arrange = op.Op[ArrangeInput, struct{}]{
	Name: "queue.arrange",
	Summary: "Change Next Up. pin and top put tasks first, in the order given, and reorder makes them the only pins; bottom puts them last; " +
		"remove cancels their queued runs and keeps autopilot off them; unpin and restore undo those; clear drops every pin and queued run.",
	OwnerOnly: "arrange Next Up",
}

// ArrangeInput is a change to the order.
type ArrangeInput struct {
	op.InWorkspace
	Action string   `json:"action" enum:"pin,unpin,reorder,top,bottom,remove,restore,clear"`
	IDs    []string `json:"ids,omitzero" max:"240"`
}

// Status shows the scheduler.
var Status = op.Op[op.InWorkspace, State]{
	Name:      "dispatch.status",
	Summary:   "Get the scheduler's state and settings, and which runtimes it has found. They hold for every workspace.",
	OwnerOnly: "see the scheduler's settings",
}

// State is the scheduler at a glance.
type State struct {
	Stopped  bool           `json:"stopped"`
	Running  int            `json:"running"`
	Runtimes []RuntimeState `json:"runtimes"`
	Settings Settings       `json:"settings"`
	Defaults Settings       `json:"defaults"`
	Machine  MachineState   `json:"machine"`
}

// A MachineState is what the resource guard sees.
type MachineState struct {
	Load    float64 `json:"load" jsonschema:"The last minute's load average for each core."`
	FreeMiB int64   `json:"free_mib"`
	Problem string  `json:"problem,omitzero" jsonschema:"Why they cannot be read."`
}

// A RuntimeState says whether a runtime can be used.
type RuntimeState struct {
	Name    string `json:"name"`
	Found   string `json:"found,omitzero" jsonschema:"Its path or address."`
	Problem string `json:"problem,omitzero"`
	Slots   int    `json:"slots"`
	Running int    `json:"running"`
}

// Configure changes the budgets and the runtimes.
var Configure = op.Op[ConfigureInput, State]{
	Name:      "dispatch.configure",
	Summary:   "Replace the scheduler's settings. Start from those that dispatch.status gives.",
	OwnerOnly: "change budgets or runtimes",
	Confirm:   true,
}

// ConfigureInput is the whole of the settings.
type ConfigureInput struct {
	op.InWorkspace
	Settings Settings `json:"settings"`
}

// StopAll is the big red button.
var StopAll = op.Op[op.InWorkspace, State]{
	Name:      "dispatch.stop",
	Summary:   "Stop every run in every workspace, and start none until dispatch.resume, even after a restart. It returns once they have ended.",
	OwnerOnly: "stop everything",
}

// ResumeAll lifts StopAll.
var ResumeAll = op.Op[op.InWorkspace, State]{
	Name:      "dispatch.resume",
	Summary:   "Let runs start again. Those that were stopped carry on.",
	OwnerOnly: "lift a stop",
	Confirm:   true,
}

// Spend reports what runs have used.
var Spend = op.Op[SpendInput, Spending]{
	Name:      "spend.report",
	Summary:   "Get what runs have used by day, agent and initiative, across workspaces.",
	OwnerOnly: "see the spending",
}

// SpendInput is the period to report.
type SpendInput struct {
	op.InWorkspace
	Days int `json:"days,omitzero" max:"366" jsonschema:"30 unless given."`
}

// Spending is the accounts of the budgets.
type Spending struct {
	Days        []Account `json:"days" jsonschema:"Oldest first; the last is today."`
	Agents      []Account `json:"agents" jsonschema:"Today's."`
	Initiatives []Account `json:"initiatives" jsonschema:"For all time."`
}

// An Account is what has been used of one budget.
type Account struct {
	Name string `json:"name" jsonschema:"A date, an agent or an initiative's title."`
	ID   string `json:"id,omitzero" jsonschema:"An initiative's."`
	Used
	ReservedUSD float64 `json:"reserved_usd" jsonschema:"Held for runs under way."`
	LimitUSD    float64 `json:"limit_usd"`
}

// Used sums up runs. The money is that of the runs that have ended.
type Used struct {
	USD          float64 `json:"usd"`
	Tokens       int64   `json:"tokens" jsonschema:"Input and output, not counting cache reads."`
	Runs         int     `json:"runs"`
	UnpricedRuns int     `json:"unpriced_runs" jsonschema:"Their cost is unknown, and is not in usd."`
}

// AddRepository ties a working directory to the workspace.
var AddRepository = op.Op[RepositoryInput, *graph.Entity]{
	Name:      "repository.add",
	Summary:   "Let runs work in a git repository. Work whose repository_id names it, or whose parent's does, gets a worktree there.",
	OwnerOnly: "add a repository",
	Confirm:   true,
}

// RepositoryInput names a repository.
type RepositoryInput struct {
	op.InWorkspace
	Path string `json:"path" jsonschema:"The absolute path of a folder in it."`
}

// Tidy removes the work trees that are no longer needed.
var Tidy = op.Op[op.InWorkspace, op.Page[Tidied]]{
	Name:      "repository.tidy",
	Summary:   "Remove the work trees of closed tasks. One with uncommitted or unpushed work is kept.",
	OwnerOnly: "remove work trees",
}

// Tidied is what became of one work tree.
type Tidied struct {
	Dir         string `json:"dir"`
	KeptBecause string `json:"kept_because,omitzero"`
}
