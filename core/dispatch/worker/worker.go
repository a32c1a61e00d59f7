// Package worker is what the scheduler needs from the world outside: programs
// that do work, and folders to do it in. The hub hands in the real ones.
package worker

import (
	"context"
	"time"

	"orghub/core/graph"
)

// The runtimes, by the names that settings, tasks and policies use.
const (
	Claude   = "claude"
	Codex    = "codex"
	OpenClaw = "openclaw"
	Hermes   = "hermes"
)

// A Setup is the owner's settings for one runtime.
type Setup struct {
	Off     bool              `json:"off,omitzero"`
	Slots   int               `json:"slots" max:"100" jsonschema:"How many runs it may do at once."`
	Path    string            `json:"path,omitzero" jsonschema:"The program's absolute path; looked for on PATH unless given."`
	Models  map[string]string `json:"models,omitzero" jsonschema:"The model for each tier; the runtime's own choice unless given."`
	Gateway bool              `json:"gateway,omitzero" jsonschema:"OpenClaw only: use the gateway's persistent sessions."`
	URL     string            `json:"url,omitzero" jsonschema:"Hermes only: where it listens."`
}

// A Runtime starts one agent and reads its events. It is safe for concurrent use.
type Runtime interface {
	// Locate returns the program's path or address, or an error that names what
	// is missing and how to supply it. The scheduler calls it for every run that
	// might start, so it must be quick.
	Locate(Setup) (string, error)

	// Run does a job, and returns once no process of it is left. When ctx ends it
	// stops the job and returns what it has. An error means that the job could not
	// be started; a job that started and went wrong is an Outcome with a Failure.
	Run(ctx context.Context, job Job, events Events) (Outcome, error)
}

// A Job is one run's work.
type Job struct {
	RunID  string
	Setup  Setup
	Agent  string // the name it works under
	Dir    string // a git work tree; the only place it may write
	State  string // a private folder of the run's own, for a runtime's config files
	Prompt string
	Schema []byte // the JSON Schema of its last message; strict, with every key required

	Tier    string
	Model   string // empty leaves the choice to Setup.Models, then to the runtime
	Session string // one to resume; if the runtime no longer has it, it starts afresh
	// Earlier is what that session had used before, as some runtimes report running totals.
	Earlier graph.Usage

	MCPURL  string   // the hub's MCP endpoint
	Token   string   // the run's own; it goes in ORGHUB_TOKEN and into no file or argument
	Env     []string // ORGX_RUN_ID, ORGX_TASK_ID and the like
	Private []string // files that it should not be able to read, where its sandbox can say so

	MaxCostUSD float64
	Deadline   time.Duration // the scheduler enforces it; a runtime with a flag for it passes it on
}

// Events is told what a job does as it happens. Keys and the token are already
// redacted from every text. Its methods may be called from any goroutine.
type Events interface {
	// Started says that the job is under way. A silent job reports nothing more
	// until it ends, so silence does not mean that it has stalled.
	Started(silent bool)
	Session(id string)
	// Log is one readable entry, such as a message, a command or a line of stderr.
	Log(text string)
	// Action is a tool call or command, with its arguments. The same one over and over is a loop.
	Action(text string)
	// Usage is what this job has used so far.
	Usage(graph.Usage)
}

// An Outcome is how a job ended.
type Outcome struct {
	Final   string      `json:"final"` // its structured output, or else its last message
	Session string      `json:"session,omitzero"`
	Model   string      `json:"model,omitzero"`
	Usage   graph.Usage `json:"usage"` // of this job alone

	Failure   string `json:"failure,omitzero"`   // why it failed, in a sentence; empty if it ran to its end
	Capped    bool   `json:"capped,omitzero"`    // the runtime itself stopped at MaxCostUSD
	Permanent bool   `json:"permanent,omitzero"` // trying again will not help, as with a refused key
}

// Machine is this computer.
type Machine interface {
	// Reap ends every process that a run left behind when the hub was killed.
	// state is the Job's State.
	Reap(ctx context.Context, runID, state string) error
	// Load is the load average for each core, and the memory available.
	Load() (perCore float64, freeMiB int64, err error)
}

// Trees keeps the work trees that runs work in, one for each task. Its methods
// may be called concurrently for different trees.
type Trees interface {
	// Inspect returns the top folder of the git repository that holds path.
	Inspect(ctx context.Context, path string) (root string, err error)

	// Prepare makes the tree if it is not there, and returns it as it is if it is.
	Prepare(ctx context.Context, tree Tree) error

	// Checkpoint saves every file that is not ignored, without touching the tree,
	// its index or its branch, and returns the commit, which stays reachable.
	Checkpoint(ctx context.Context, dir, label string) (commit string, err error)

	// Commit commits all changes to the tree's branch, if there are any, and returns its head.
	Commit(ctx context.Context, dir, message string) (commit string, err error)

	// Diff compares a commit with another, or with the tree as it is if to is empty.
	Diff(ctx context.Context, dir, from, to string) (Diff, error)

	// Restore makes the files and the branch as they were at a checkpoint.
	Restore(ctx context.Context, dir, checkpoint string) error

	// Remove deletes a tree only if nothing in it is uncommitted and its commits
	// are pushed or merged. Otherwise it keeps it, and says why.
	Remove(ctx context.Context, tree Tree) (keptBecause string, err error)
}

// A Tree is where one task is worked on.
type Tree struct {
	Dir string
	// Repository is the top folder of the repository that Dir is a worktree of.
	// If empty, Dir is a scratch folder with a repository of its own.
	Repository string
	Branch     string
	// Base names a branch of origin from which a new branch starts instead of HEAD.
	Base string
	// After names the branches of the task's dependencies. A new branch starts from
	// the repository's HEAD with those that exist merged in; a conflict is an error.
	After []string
}

// A Diff is what changed between two states of a tree.
type Diff struct {
	Files []ChangedFile `json:"files"`
	Patch string        `json:"patch"`
	Cut   bool          `json:"cut" jsonschema:"The patch is over 1 MiB, or there are over 1,000 files, and only the start is given."`
}

// A ChangedFile is one file of a Diff.
type ChangedFile struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}
