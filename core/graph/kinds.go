package graph

import "slices"

// A Type is the sort of an entity.
type Type string

// The entity types.
const (
	Workspace  Type = "workspace"
	Initiative Type = "initiative"
	Workstream Type = "workstream"
	Milestone  Type = "milestone"
	Task       Type = "task"
	Note       Type = "note"
	Decision   Type = "decision"
	Artifact   Type = "artifact"
	Receipt    Type = "receipt"
	Comment    Type = "comment"
	Plan       Type = "plan"
	Blocker    Type = "blocker"
	Agent      Type = "agent"
	Run        Type = "run"
	Repository Type = "repository"
	Routine    Type = "routine"
	Policy     Type = "policy"  // a module of the chain, so that its changes are in the log
	Refusal    Type = "refusal" // a policy's no, kept with the work it stopped
)

// Types lists every type.
var Types = []Type{
	Workspace, Initiative, Workstream, Milestone, Task,
	Note, Decision, Artifact, Receipt, Comment, Plan, Blocker, Agent, Run, Policy, Refusal, Repository, Routine,
}

// WorkTypes lists the levels of work, from the top down.
var WorkTypes = []Type{Initiative, Workstream, Milestone, Task}

// Enum lists the values a door accepts.
func (Type) Enum() []string { return names(Types...) }

// IsWork reports whether the type is a level of the work hierarchy.
func (t Type) IsWork() bool { return slices.Contains(WorkTypes, t) }

// KeptByHub reports whether the type records what the hub saw or did, so that
// no caller creates, edits or archives one.
func (t Type) KeptByHub() bool { return t == Policy || t == Refusal || t == Run }

// IsGroup reports whether the type groups tasks and takes its status from them.
func (t Type) IsGroup() bool { return t.IsWork() && t != Task }

// MayHold reports whether an entity of this type may be the parent of child.
// Work sits under any higher level, and a task also under a task.
func (t Type) MayHold(child Type) bool {
	switch {
	case child == Workspace || child == Agent || child == Repository:
		return false
	case !child.IsWork():
		return true
	default:
		return t.IsWork() && (child == Task || slices.Index(WorkTypes, t) < slices.Index(WorkTypes, child))
	}
}

// A Status is where an entity stands. Each type has its own set.
type Status string

// The statuses.
const (
	Planning   Status = "planning"
	Todo       Status = "todo"
	InProgress Status = "in_progress"
	InReview   Status = "in_review"
	Blocked    Status = "blocked"
	Done       Status = "done"
	Cancelled  Status = "cancelled"

	Pending    Status = "pending"
	Approved   Status = "approved"
	Declined   Status = "declined"
	Recorded   Status = "recorded"
	Superseded Status = "superseded"

	Active           Status = "active"
	Draft            Status = "draft"
	ChangesRequested Status = "changes_requested"

	Queued        Status = "queued"
	Running       Status = "running"
	Completed     Status = "completed"
	AwaitingInput Status = "awaiting_input" // it ended on a question, and another run follows the answer
	Interrupted   Status = "interrupted"    // by a pause, a stop or a restart; another run follows
	RunFailed     Status = "failed"
	RolledBack    Status = "rolled_back"

	Shadow Status = "shadow"
	Off    Status = "off"
	Broken Status = "broken"
)

// StartedRuns lists the statuses in which a run may have started.
var StartedRuns = []Status{Running, Completed, AwaitingInput, Interrupted, RunFailed, Cancelled, RolledBack}

var workStatuses = []Status{Todo, Planning, InProgress, InReview, Blocked, Done, Cancelled}

// statuses lists what each type may be. The first is a new entity's default.
var statuses = map[Type][]Status{
	Workspace:  {Active},
	Initiative: workStatuses,
	Workstream: workStatuses,
	Milestone:  workStatuses,
	Task:       workStatuses,
	Note:       {Active, Superseded},
	Decision:   {Pending, Approved, Declined, Recorded, Superseded, Cancelled},
	Artifact:   {InReview, Draft, Approved, ChangesRequested, Superseded},
	Receipt:    {Recorded},
	Comment:    {Active},
	Plan:       {Active, Done},
	Blocker:    {Active, Done},
	Agent:      {Active},
	Run:        {Queued, Running, Completed, AwaitingInput, Interrupted, RunFailed, Cancelled, RolledBack},
	Repository: {Active},
	Routine:    {Active, Off},
	Policy:     {Active, Shadow, Off, Broken},
	Refusal:    {Recorded},
}

// Statuses lists what an entity of this type may be, its default first.
func (t Type) Statuses() []Status { return statuses[t] }

// Enum lists the values a door accepts.
func (Status) Enum() []string {
	return names(Planning, Todo, InProgress, InReview, Blocked, Done, Cancelled,
		Pending, Approved, Declined, Recorded, Superseded, Active, Draft, ChangesRequested,
		Queued, Running, Completed, AwaitingInput, Interrupted, RunFailed, RolledBack, Shadow, Off, Broken)
}

// Closed reports whether work in this status is over.
func (s Status) Closed() bool { return s == Done || s == Cancelled }

// A Priority ranks work, and is a decision's urgency. Empty counts as medium.
type Priority string

// The priorities.
const (
	Low    Priority = "low"
	Medium Priority = "medium"
	High   Priority = "high"
	Urgent Priority = "urgent"
)

// Enum lists the values a door accepts.
func (Priority) Enum() []string { return names(Low, Medium, High, Urgent) }

// Rank runs from 0 for low to 3 for urgent.
func (p Priority) Rank() int {
	if p == "" {
		p = Medium
	}
	return slices.Index(p.Enum(), string(p))
}

// A Level says how much may start without the owner. Empty inherits it.
type Level string

// The automation levels.
const (
	Manual     Level = "manual"
	Supervised Level = "supervised"
	Auto       Level = "auto"
)

// Enum lists the values a door accepts.
func (Level) Enum() []string { return names(Manual, Supervised, Auto) }

// Rank runs from 0 for manual to 2 for auto.
func (l Level) Rank() int { return slices.Index(l.Enum(), string(l)) }

// An ActorKind says how far a name can be trusted.
type ActorKind string

// The kinds of actor.
const (
	ByOwner ActorKind = "owner"
	ByAgent ActorKind = "agent"
	ByHub   ActorKind = "hub"
	ByOther ActorKind = "other" // an author the owner named, as in an import
)

// Enum lists the values a door accepts.
func (ActorKind) Enum() []string { return names(ByOwner, ByAgent, ByHub, ByOther) }

func names[T ~string](values ...T) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = string(v)
	}
	return out
}
