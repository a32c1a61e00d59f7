package graph

// A Ticket is what the board knows of a task beyond its usual fields. Its sort
// is the task's kind, and its review notes are receipts.
type Ticket struct {
	Order       float64  `json:"order,omitzero" jsonschema:"Its place in its column; lower comes first."`
	Constraints string   `json:"constraints,omitzero"`
	Context     string   `json:"context,omitzero"`
	TestPlan    string   `json:"test_plan,omitzero"`
	Tester      string   `json:"tester,omitzero"`
	OutcomeIDs  []string `json:"outcome_ids,omitempty" jsonschema:"The project's outcomes that it serves."`
}

// A Loop has the hub start an agent on its own tasks as they become ready.
type Loop struct {
	Enabled         bool            `json:"enabled"`
	IntervalMinutes int             `json:"interval_minutes,omitzero" jsonschema:"How often its work is swept; 30 unless given."`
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
	Label   string `json:"label"`
	Content string `json:"content"`
	Enabled bool   `json:"enabled"`
	Order   int    `json:"order"`
}
