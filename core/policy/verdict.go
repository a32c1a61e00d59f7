package policy

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"orghub/policies/sdk"
)

// A Verdict is what the chain decided. Its outcome is always set.
type Verdict struct {
	sdk.Output

	Module string `json:"module"` // the one that gave the outcome
	Steps  []Step `json:"steps"`
}

// A Step is one module's own answer, before the chain's rules were applied to it.
type Step struct {
	Module string     `json:"module"`
	Hash   string     `json:"hash"` // SHA-256 of the module; empty if it could not be read
	Output sdk.Output `json:"output"`
	Error  string     `json:"error,omitzero"`
	Shadow bool       `json:"shadow,omitzero"` // recorded, not obeyed
	Micros int64      `json:"micros"`
}

// The values a module may answer with. Outcomes and levels run from loosest to tightest.
var (
	outcomes = []sdk.Outcome{sdk.Allow, sdk.Ask, sdk.Deny}
	levels   = []sdk.Level{sdk.Auto, sdk.Supervised, sdk.Manual}
	tiers    = []sdk.Tier{sdk.Opus, sdk.Sonnet, sdk.Local}
)

// newVerdict is what a chain has decided before any module has spoken.
func newVerdict() Verdict { return Verdict{Outcome: sdk.Allow, Module: BuiltIn} }

// add records a step, obeys it unless it is a shadow, and reports whether the chain goes on.
func (v *Verdict) add(step Step) bool {
	v.Steps = append(v.Steps, step)
	switch {
	case step.Shadow:
	case step.Error != "":
		v.fail(step)
		return false
	default:
		v.obey(step)
	}
	return true
}

// obey folds in a module's answer: it may reroute, but outcome and level only tighten.
func (v *Verdict) obey(step Step) {
	out := step.Output
	levelRefused := out.Level != "" && tighter(levels, v.Level, out.Level)

	switch {
	case tighter(outcomes, out.Outcome, v.Outcome):
		v.Outcome, v.Module = out.Outcome, step.Module
		v.Reason = cmp.Or(out.Reason, fmt.Sprintf("the policy %s answered %s and gave no reason", step.Module, out.Outcome))
	case v.Outcome == sdk.Allow && !levelRefused:
		v.Reason = cmp.Or(out.Reason, v.Reason)
	}
	if tighter(levels, out.Level, v.Level) {
		v.Level = out.Level
	}
	v.Tier = cmp.Or(out.Tier, v.Tier)
	v.Runtime = cmp.Or(out.Runtime, v.Runtime)
	v.Model = cmp.Or(out.Model, v.Model)
}

// fail denies on behalf of a module that gave no usable answer.
func (v *Verdict) fail(step Step) {
	v.Outcome, v.Module = sdk.Deny, step.Module
	v.Reason = fmt.Sprintf("the policy %s is broken, and a broken rule lets nothing through: %s", step.Module, step.Error)
	if v.Level != "" {
		v.Level = sdk.Manual // the module might have lowered it
	}
}

// tighter reports whether a is tighter than b. An unset value is the loosest.
func tighter[T comparable](loosestFirst []T, a, b T) bool {
	return slices.Index(loosestFirst, a) > slices.Index(loosestFirst, b)
}

// parseAnswer is strict, because a misspelt "deny" must not pass for abstaining.
func parseAnswer(answer []byte) (sdk.Output, error) {
	var out *sdk.Output
	if err := json.Unmarshal(answer, &out, json.RejectUnknownMembers(true)); err != nil {
		return sdk.Output{}, fmt.Errorf("its answer is malformed: %w", err)
	}
	if out == nil {
		return sdk.Output{}, errors.New("its answer is null; to abstain, answer {}")
	}
	err := cmp.Or(
		checkValue("outcome", out.Outcome, outcomes),
		checkValue("tier", out.Tier, tiers),
		checkValue("level", out.Level, levels),
	)
	if err != nil {
		return sdk.Output{}, err
	}
	return *out, nil
}

func checkValue[T ~string](field string, value T, allowed []T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("it answered with the %s %q, which is not one of %v", field, value, allowed)
}
