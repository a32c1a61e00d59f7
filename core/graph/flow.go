package graph

import "time"

// A Flow is where a task stands on its way from a ticket to a merged pull request.
// A ticket for several repositories has a subtask for each, with a flow of its own.
// Only the pipeline sets it.
type Flow struct {
	Step  Step      `json:"step"`
	Since time.Time `json:"since"`
	// Trigger is that of its runs. Once the owner has played its triage, the rest follows at any level.
	Trigger Trigger `json:"trigger"`

	Tracker    string `json:"tracker,omitzero" enum:"linear,github" jsonschema:"Where its ticket is. The ticket's id is in external_ids under this name."`
	Identifier string `json:"identifier,omitzero" jsonschema:"What people call the ticket, such as ENG-12."`
	Part       bool   `json:"part,omitzero" jsonschema:"It is one repository's share of its parent."`

	Base    string `json:"base,omitzero" jsonschema:"The branch of origin that it starts from and is to be merged into."`
	Branch  string `json:"branch,omitzero" jsonschema:"Its branch on origin."`
	Pull    int    `json:"pull,omitzero" jsonschema:"The number of its pull request."`
	PullURL string `json:"pull_url,omitzero"`
	Head    string `json:"head,omitzero" jsonschema:"The commit that was pushed last."`
	Passed  string `json:"passed,omitzero" jsonschema:"The commit that the reviewer passed."`

	Fixes  int    `json:"fixes,omitzero" jsonschema:"Relaunches for failing checks, since a person last spoke."`
	Cycles int    `json:"cycles,omitzero" jsonschema:"Relaunches for a blocking review, since a person last spoke."`
	RunID  string `json:"run_id,omitzero" jsonschema:"The run whose work was pushed last."`
	Heard  uint64 `json:"heard,omitzero" jsonschema:"Feedback up to this ordinal has been given to a run."`
}

// A Step is a place in the pipeline.
type Step string

// The steps, in their usual order.
const (
	Intake    Step = "intake"
	Triage    Step = "triage"
	Questions Step = "questions"
	Split     Step = "split" // its parts go on by themselves
	Coding    Step = "coding"
	Checks    Step = "checks"
	Review    Step = "review"
	Halted    Step = "halted" // a bound was reached, and the owner is asked
	Ready     Step = "ready"  // for a person to merge
	Over      Step = "over"
)

// Enum lists the values a door accepts.
func (Step) Enum() []string {
	return names(Intake, Triage, Questions, Split, Coding, Checks, Review, Halted, Ready, Over)
}

// Flowing reports whether a task is still in the pipeline's hands.
func (e *Entity) Flowing() bool { return e.Flow != nil && e.Flow.Step != Over }

func (e *Entity) validateFlow() error {
	f := e.Flow
	if f == nil {
		return nil
	}
	return checkLines([]line{
		{"flow.identifier", f.Identifier, MaxName},
		{"flow.base", f.Base, MaxTitle},
		{"flow.branch", f.Branch, MaxTitle},
		{"flow.pull_url", f.PullURL, MaxURL},
	})
}

func (f *Flow) lookups() []Lookup {
	switch {
	case f == nil || f.Part && f.Step == Over:
		return nil
	case f.Step == Over:
		return []Lookup{PastTickets}
	case f.Part:
		return []Lookup{InPipeline}
	}
	return []Lookup{InPipeline, OpenTickets}
}
