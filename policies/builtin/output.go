package builtin

import (
	"fmt"

	"orghub/policies/sdk"
)

func allow(format string, args ...any) sdk.Output {
	return sdk.Output{Outcome: sdk.Allow, Reason: fmt.Sprintf(format, args...)}
}

func ask(format string, args ...any) sdk.Output {
	return sdk.Output{Outcome: sdk.Ask, Reason: fmt.Sprintf(format, args...)}
}

func deny(format string, args ...any) sdk.Output {
	return sdk.Output{Outcome: sdk.Deny, Reason: fmt.Sprintf(format, args...)}
}
