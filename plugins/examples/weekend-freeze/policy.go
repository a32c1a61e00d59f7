// Command weekend-freeze is a policy that starts no deploy between Friday
// afternoon and Monday, when nobody is there to roll it back.
package main

import "orghub/policies/sdk"

func policy(in sdk.Input) sdk.Output {
	if !in.Starting() || !in.Task.HasLabel("deploy") || !frozen(in.Local) {
		return sdk.Output{}
	}
	// An agent can add a label, so this one earns a question and not a pass.
	if in.Task.HasLabel("hotfix") {
		return sdk.Ask.Because("this hotfix would deploy during the weekend freeze")
	}
	return sdk.Deny.Because("deploys are frozen from 16:00 on Friday; start this on Monday")
}

func frozen(now sdk.LocalTime) bool {
	return now.Weekday == "saturday" || now.Weekday == "sunday" || now.Weekday == "friday" && now.Hour >= 16
}

func init() { sdk.Register(policy) }

func main() {}
