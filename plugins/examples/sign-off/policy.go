// Command sign-off is a policy under which billing and migration work is done
// only once the owner agrees.
package main

import "orghub/policies/sdk"

func policy(in sdk.Input) sdk.Output {
	if !in.Completing() {
		return sdk.Output{}
	}
	for _, label := range []string{"billing", "migration"} {
		if in.Task.HasLabel(label) {
			return sdk.Ask.Because("%s work is hard to undo, so the owner signs it off", label)
		}
	}
	return sdk.Output{}
}

func init() { sdk.Register(policy) }

func main() {}
