package sdk

import (
	"fmt"
	"slices"
	"strings"
)

// Because returns the outcome with its reason, which the agent and the owner
// both read: sdk.Deny.Because("no deploys on %s", day).
func (o Outcome) Because(format string, args ...any) Output {
	return Output{Outcome: o, Reason: fmt.Sprintf(format, args...)}
}

// Starting reports whether the question is if the task may start.
func (in Input) Starting() bool { return in.Kind == QualityGate && in.Moment == Spawn }

// Completing reports whether the question is if the task may be marked done.
func (in Input) Completing() bool { return in.Kind == QualityGate && in.Moment == Complete }

// HasLabel reports whether the task has any of the labels, in any case.
func (t Task) HasLabel(labels ...string) bool {
	return slices.ContainsFunc(t.Labels, func(has string) bool {
		return slices.ContainsFunc(labels, func(want string) bool { return strings.EqualFold(has, want) })
	})
}
