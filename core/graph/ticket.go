package graph

import (
	"cmp"
	"fmt"
	"math"

	"orghub/core/fault"
)

// A Ticket is what the board knows of a task beyond its usual fields. Its sort
// is the task's kind, and its review notes are receipts.
type Ticket struct {
	Order       float64  `json:"order,omitzero" jsonschema:"Its place in its column; lower comes first."`
	Constraints string   `json:"constraints,omitzero"`
	Context     string   `json:"context,omitzero"`
	TestPlan    string   `json:"test_plan,omitzero"`
	Tester      string   `json:"tester,omitzero"`
	OutcomeIDs  []string `json:"outcome_ids,omitempty" jsonschema:"The project's outcomes that it serves."`
	LoopCount   int      `json:"loop_count,omitzero" jsonschema:"The runs that its agent's loop has spent on it with no word from that agent."`
}

// Card returns a task's ticket, which is empty if it has none.
func (e *Entity) Card() Ticket { return *cmp.Or(e.Ticket, &Ticket{}) }

// PlaceStep lies between the places of tasks that have never been moved.
const PlaceStep = 1000

// Place orders a column. A task that was never moved stands behind all that were there before it.
func (e *Entity) Place() float64 { return cmp.Or(e.Card().Order, float64(e.Ordinal)*PlaceStep) }

// PlaceKey returns text that sorts as places do.
func PlaceKey(place float64) string { return fmt.Sprintf("%016x", math.Float64bits(place)) }

// LoopSettings are what all the loops of a workspace share.
type LoopSettings struct {
	Preamble string `json:"preamble,omitzero" jsonschema:"It opens every loop's prompt."`
	QALead   string `json:"qa_lead,omitzero" jsonschema:"Who tests a task that names no tester."`
}

// ForLoops returns a workspace's loop settings, which are empty if it has none.
func (e *Entity) ForLoops() LoopSettings { return *cmp.Or(e.LoopSettings, &LoopSettings{}) }

// A Loop has the hub start an agent on its own tasks as they become ready.
type Loop struct {
	Enabled         bool            `json:"enabled"`
	IntervalMinutes int             `json:"interval_minutes,omitzero" max:"10080" jsonschema:"How long it waits behind a task that the agent has claimed by itself and left unchanged; 30 unless given."`
	Model           string          `json:"model,omitzero"`
	SystemPrompt    string          `json:"system_prompt,omitzero" jsonschema:"It takes the place of the steps."`
	Steps           []LoopStep      `json:"steps,omitempty"`
	Sections        []PromptSection `json:"sections,omitempty" jsonschema:"Each replaces the built-in section with its id, or is added."`
}

// A LoopStep is one thing that an agent is told to do in each turn.
type LoopStep struct {
	Type        string `json:"type,omitzero"`
	Description string `json:"description"`
	Enabled     bool   `json:"enabled"`
}

// A PromptSection is one part of a loop's prompt.
type PromptSection struct {
	ID      string `json:"id"`
	Label   string `json:"label,omitzero"`
	Content string `json:"content,omitzero"`
	Enabled bool   `json:"enabled"`
	Order   int    `json:"order"`
}

const maxLoopParts = 50 // of each of steps and sections

func (e *Entity) validateTicket() error {
	t := e.Ticket
	switch {
	case t == nil:
		return nil
	case e.Type != Task:
		return fault.Invalid("test_plan", "applies to tasks, as do constraints, context, tester and outcome_ids; leave them out for a %s", e.Type)
	case len(t.OutcomeIDs) > MaxLabels:
		return tooMany("outcome_ids", len(t.OutcomeIDs), MaxLabels)
	case t.Order < 0:
		return fault.Invalid("order", "must not be negative")
	}
	lines := []line{{"tester", t.Tester, MaxName}}
	for _, id := range t.OutcomeIDs {
		lines = append(lines, line{"outcome_ids", id, MaxName})
	}
	return cmp.Or(checkLines(lines), checkLength("constraints", t.Constraints, MaxAnswer), checkLength("context", t.Context, MaxAnswer), checkLength("test_plan", t.TestPlan, MaxAnswer))
}

func (e *Entity) validateLoop() error {
	shared, l := e.ForLoops(), cmp.Or(e.Loop, &Loop{})
	switch {
	case len(l.Steps) > maxLoopParts:
		return tooMany("steps", len(l.Steps), maxLoopParts)
	case len(l.Sections) > maxLoopParts:
		return tooMany("sections", len(l.Sections), maxLoopParts)
	}
	err := cmp.Or(checkLength("preamble", shared.Preamble, MaxAnswer), CheckLine("qa_lead", shared.QALead, MaxName),
		CheckLine("model", l.Model, MaxName), checkLength("system_prompt", l.SystemPrompt, MaxAnswer))
	for _, step := range l.Steps {
		err = cmp.Or(err, CheckLine("steps", step.Type, MaxName), checkLength("steps", step.Description, MaxAnswer))
	}
	for _, s := range l.Sections {
		err = cmp.Or(err, CheckLine("sections", s.ID, MaxName), CheckLine("sections", s.Label, MaxName), checkLength("sections", s.Content, MaxAnswer))
	}
	return err
}
