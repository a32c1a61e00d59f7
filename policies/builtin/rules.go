// Package builtin holds the rules that every hub starts with. The hub never
// calls them directly: it runs them as the WebAssembly module in ./module.
package builtin

import (
	"cmp"

	"orghub/policies/sdk"
)

// Rules are the numbers and words that the built-in policies judge by.
type Rules struct {
	Routing Routing
	Spawn   Spawn
}

// Default returns the rules as shipped.
func Default() Rules {
	return Rules{
		Routing: Routing{
			Fallback: sdk.Sonnet,
			Classes: []Class{
				{Name: "planning", Tier: sdk.Opus, Words: []string{
					"architect", "architecture", "decide", "decision", "plan", "planning", "rfc", "roadmap", "strategy",
				}},
				{Name: "execution", Tier: sdk.Sonnet, Words: []string{
					"add", "build", "code", "create", "doc", "document", "documentation", "execution", "feature",
					"fix", "implement", "implementation", "refactor", "test",
				}},
				{Name: "routine", Tier: sdk.Local, Words: []string{
					"format", "formatting", "lint", "reformat", "routine", "status", "template",
				}},
			},
		},
		Spawn: Spawn{
			WorkspaceRunsPerHour: 60,
			DomainRunsPerHour:    20,
			MinScores:            3,
			QualityBar:           3,
			DomainQualityBars:    map[string]float64{"engineering": 4, "product": 4, "design": 4, "operations": 4},
		},
	}
}

// Evaluate answers any kind of question. It is an [sdk.Policy].
func (r Rules) Evaluate(in sdk.Input) sdk.Output {
	switch {
	case in.Kind == sdk.Routing:
		return r.Routing.route(in)
	case in.Kind == sdk.QualityGate && in.Moment == sdk.Spawn:
		return r.Spawn.gate(in)
	case in.Kind == sdk.QualityGate && in.Moment == sdk.Complete:
		return gateCompletion(in)
	case in.Kind == sdk.AutomationLevel:
		return automationLevel(in)
	default:
		return deny("no built-in rule answers kind %q at moment %q", in.Kind, in.Moment)
	}
}

func automationLevel(in sdk.Input) sdk.Output {
	out := allow("the owner set the automation level to %s", in.Level)
	if in.Level == "" {
		out = allow("nothing starts unattended until the owner raises the automation level")
	}
	out.Level = cmp.Or(in.Level, sdk.Manual)
	return out
}
