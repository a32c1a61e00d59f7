package dispatch

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/settings"
	"orghub/core/store"
)

const (
	stored  settings.Setting[*Settings] = "dispatch"
	stopped settings.Setting[bool]      = "stopped"
)

// Settings are the owner's choices for every run.
type Settings struct {
	Budgets  Budgets                 `json:"budgets"`
	Runtimes map[string]worker.Setup `json:"runtimes"`
	Prefer   []string                `json:"prefer" max:"10" jsonschema:"The runtimes to try, in order, for a run that names none."`

	LaneWidth       int  `json:"lane_width" max:"100" jsonschema:"How many runs one workstream may have at once."`
	MaxParallel     int  `json:"max_parallel" max:"100" jsonschema:"How many runs one initiative may have at once."`
	MaxAttempts     int  `json:"max_attempts" max:"10" jsonschema:"How often a task is tried before you are asked."`
	RetrySeconds    int  `json:"retry_seconds" max:"3600" jsonschema:"The wait before a second try. It doubles, up to twelve times this."`
	DeadlineSeconds int  `json:"deadline_seconds" max:"86400"`
	StallSeconds    int  `json:"stall_seconds" max:"86400" jsonschema:"How long a run may print nothing."`
	FreshSessions   bool `json:"fresh_sessions,omitzero" jsonschema:"Start a new session after a question or a pause, instead of resuming."`

	MaxLoad    float64 `json:"max_load" max:"100" jsonschema:"Above this load for each core, autopilot adds no run to those under way. 0 switches it off."`
	MinFreeMiB int64   `json:"min_free_mib" jsonschema:"Below this much free memory, no run is added to those under way."`
}

// Budgets are hard limits. None can be switched off, as a limit of 0 stops all runs.
type Budgets struct {
	RunUSD        float64            `json:"run_usd"`
	RunTokens     int64              `json:"run_tokens" jsonschema:"Input and output, not counting cache reads. It is all that caps an unpriced run."`
	DayUSD        float64            `json:"day_usd"`
	DayRuns       int                `json:"day_runs"`
	DayTokens     int64              `json:"day_tokens"`
	AgentDayUSD   float64            `json:"agent_day_usd"`
	InitiativeUSD float64            `json:"initiative_usd" jsonschema:"For all time."`
	Agents        map[string]float64 `json:"agents,omitzero" jsonschema:"Replaces agent_day_usd, by an agent's name."`
	Initiatives   map[string]float64 `json:"initiatives,omitzero" jsonschema:"Replaces initiative_usd, by an initiative's id."`
}

// DefaultSettings are those of a new hub.
func DefaultSettings() Settings {
	return Settings{
		Budgets: Budgets{RunUSD: 3, RunTokens: 1_000_000, DayUSD: 25, DayRuns: 40, DayTokens: 10_000_000, AgentDayUSD: 25, InitiativeUSD: 100},
		Runtimes: map[string]worker.Setup{
			worker.Claude:   {Slots: 3, Models: map[string]string{"opus": "opus", "sonnet": "sonnet", "local": "haiku"}},
			worker.Codex:    {Slots: 3},
			worker.OpenClaw: {Slots: 1},
			worker.Hermes:   {Slots: 1},
		},
		Prefer:    []string{worker.Claude, worker.Codex},
		LaneWidth: 1, MaxParallel: 5, MaxAttempts: 2, RetrySeconds: 15, DeadlineSeconds: 55 * 60, StallSeconds: 6 * 60,
		MaxLoad: 0.9, MinFreeMiB: 1024,
	}
}

func readSettings(v *store.View) (Settings, error) {
	s, err := stored.Get(v)
	if s == nil {
		return DefaultSettings(), err
	}
	return *s, err
}

// BudgetsOf returns the budgets in force.
func BudgetsOf(v *store.View) (Budgets, error) {
	s, err := readSettings(v)
	return s.Budgets, err
}

// slotVariables are Mission Control's, and win over the settings.
var slotVariables = map[string]string{worker.Claude: "MAX_CLAUDE_AGENTS", worker.Codex: "MAX_CODEX_AGENTS"}

func (s Settings) slots(runtime string) int {
	if n, err := strconv.Atoi(strings.TrimSpace(os.Getenv(slotVariables[runtime]))); err == nil && n >= 0 {
		return n
	}
	return s.Runtimes[runtime].Slots
}

// manner fills in what a Play left to the settings.
func (s Settings) manner(m graph.Manner) graph.Manner {
	m.MaxAttempts = cmp.Or(m.MaxAttempts, s.MaxAttempts)
	m.DeadlineSeconds = cmp.Or(m.DeadlineSeconds, s.DeadlineSeconds)
	m.StallSeconds = cmp.Or(m.StallSeconds, s.StallSeconds)
	return m
}

func (s Settings) validate(known map[string]worker.Runtime) error {
	for field, n := range map[string]int{
		"lane_width": s.LaneWidth, "max_parallel": s.MaxParallel, "max_attempts": s.MaxAttempts,
		"deadline_seconds": s.DeadlineSeconds, "stall_seconds": s.StallSeconds,
	} {
		if n < 1 {
			return fault.Invalid("settings."+field, "must be at least 1; start from the settings that dispatch.status gives")
		}
	}
	for _, name := range slices.Concat(s.Prefer, slices.Collect(maps.Keys(s.Runtimes))) {
		if _, usual := DefaultSettings().Runtimes[name]; !usual && known[name] == nil {
			return fault.Invalid("settings.runtimes", "names %q; the runtimes are %s", graph.Clip(name, 40), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		setup := s.Runtimes[name]
		if setup.Path != "" && !filepath.IsAbs(setup.Path) {
			return fault.Invalid("settings.runtimes."+name+".path", "must be absolute")
		}
		if err := op.Check(setup); err != nil {
			return fault.Invalid("settings.runtimes."+name+":", "%v", err)
		}
	}
	for _, limits := range []map[string]float64{s.Budgets.Agents, s.Budgets.Initiatives} {
		for name, usd := range limits {
			if usd < 0 {
				return fault.Invalid("settings.budgets", "gives %q a negative limit; use 0 to stop its runs", graph.Clip(name, 40))
			}
		}
	}
	return nil
}
