package graph

import "time"

// A Job is the part of an entity that only a run has.
type Job struct {
	Trigger Trigger `json:"trigger"`
	Slice   string  `json:"slice,omitzero" jsonschema:"The Play that it is part of."`
	Errand  string  `json:"errand,omitzero" jsonschema:"What it answers about its task instead of doing it, such as review."`
	// Afterwards is set on an errand that is meant for a task that is done.
	Afterwards bool `json:"afterwards,omitzero"`
	Manner
	Attempt   int       `json:"attempt" jsonschema:"One more than the failures in a row before it."`
	NotBefore time.Time `json:"not_before,omitzero"`
	Follows   string    `json:"follows,omitzero" jsonschema:"The run that it retries or carries on."`
	Degraded  int       `json:"degraded,omitzero" jsonschema:"How many tiers down it runs, because the models above were out."`

	// What was chosen when it started.
	Tier       string  `json:"tier,omitzero"`
	Runtime    string  `json:"runtime,omitzero"`
	Model      string  `json:"model,omitzero"`
	MaxCostUSD float64 `json:"max_cost_usd,omitzero"`
	MaxTokens  int64   `json:"max_tokens,omitzero"`
	Level      Level   `json:"level,omitzero" jsonschema:"The automation level it started under."`
	Wanted     Route   `json:"wanted,omitzero" jsonschema:"What the caller asked for, which a retry asks for again."`

	StartedAt    time.Time    `json:"started_at,omitzero"`
	EndedAt      time.Time    `json:"ended_at,omitzero"`
	InitiativeID string       `json:"initiative_id,omitzero" jsonschema:"Whose budget it draws on."`
	Dir          string       `json:"dir,omitzero"`
	Branch       string       `json:"branch,omitzero"`
	Session      string       `json:"session,omitzero"`
	Checkpoints  []Checkpoint `json:"checkpoints,omitempty"`
	Usage        Usage        `json:"usage"`
	SessionUsage Usage        `json:"session_usage,omitzero" jsonschema:"What its session had used before it."`
	Result       string       `json:"result,omitzero" jsonschema:"What it did, or why it ended."`
}

// A Route is a choice of how to run, any part of which may be left open.
type Route struct {
	Tier       string  `json:"tier,omitzero" enum:"opus,sonnet,local"`
	Runtime    string  `json:"runtime,omitzero" jsonschema:"claude, codex, openclaw or hermes."`
	Model      string  `json:"model,omitzero"`
	MaxCostUSD float64 `json:"max_cost_usd,omitzero" jsonschema:"It can only lower the budget of a run."`
}

// A Trigger says who wanted a run. Only the owner's Play overrides the automation level.
type Trigger string

// The triggers.
const (
	ByPlay      Trigger = "play"
	ByAutopilot Trigger = "autopilot"
	BySpawn     Trigger = "agent"
	ByRoutine   Trigger = "routine"
	ByTicket    Trigger = "ticket"
	ByComment   Trigger = "comment" // a mention or a handoff
)

// Enum lists the values a door accepts.
func (Trigger) Enum() []string {
	return names(ByPlay, ByAutopilot, BySpawn, ByRoutine, ByTicket, ByComment)
}

// A Manner is how one Play differs from the scheduler's settings.
type Manner struct {
	Concurrency     int  `json:"concurrency,omitzero" max:"100" jsonschema:"How many of these runs at once, in place of the limits on lanes and initiatives."`
	MaxAttempts     int  `json:"max_attempts,omitzero" max:"10"`
	DeadlineSeconds int  `json:"deadline_seconds,omitzero" max:"86400"`
	StallSeconds    int  `json:"stall_seconds,omitzero" max:"86400"`
	LeaveInReview   bool `json:"leave_in_review,omitzero" jsonschema:"A finished task goes to in_review instead of done."`
	NoDecision      bool `json:"no_decision,omitzero" jsonschema:"A task that keeps failing gets a blocker instead of a decision."`
	NoResourceGuard bool `json:"no_resource_guard,omitzero"`
}

// A Checkpoint is a state that a run can be taken back to.
type Checkpoint struct {
	Commit string    `json:"commit"`
	Label  string    `json:"label"`
	At     time.Time `json:"at"`
	Seq    uint64    `json:"seq" jsonschema:"The latest change to the graph at that time."`
}
