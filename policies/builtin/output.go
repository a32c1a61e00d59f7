package builtin

import (
	"fmt"

	"orghub/policies/sdk"
)

func allow(format string, args ...any) sdk.Output {
	return sdk.Output{Outcome: sdk.Allow, Reason: fmt.Sprintf(format, args...)}
}

func ask(rule, format string, args ...any) sdk.Output {
	return refuse(sdk.Ask, rule, fmt.Sprintf(format, args...))
}

func deny(rule, format string, args ...any) sdk.Output {
	return refuse(sdk.Deny, rule, fmt.Sprintf(format, args...))
}

// refuse names the rule by its key in Rules, so the owner knows what to tune.
func refuse(outcome sdk.Outcome, rule, reason string) sdk.Output {
	return sdk.Output{Outcome: outcome, Reason: reason + " (built-in rule: " + rule + ")"}
}
