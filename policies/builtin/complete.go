package builtin

import (
	"fmt"
	"slices"

	"orghub/policies/sdk"
)

const howToProve = "attach an artifact with a link or content, " +
	"or submit a receipt with evidence (a pull request, a deploy, a test run or a measurement)"

// gateCompletion holds everyone but the owner to proof.
func gateCompletion(in sdk.Input) sdk.Output {
	if in.Actor.Kind == "owner" {
		return allow("the owner says it is done")
	}
	// Each task under a higher level passes this gate itself.
	provenByTasks := in.Task.Type != "task" && in.Task.Tasks > 0

	switch {
	case latestVerification(in.Evidence) == "failed":
		return deny("the latest verification failed; fix the work, then submit a receipt whose verification passed")
	case !provenByTasks && !slices.ContainsFunc(in.Evidence, isProof):
		return deny("done needs proof, and %s; %s", whatIsMissing(in.Evidence), howToProve)
	case in.Task.NeedsSignoff:
		return ask("it has proof and needs the owner's sign-off")
	default:
		return allow("it has proof that can be checked")
	}
}

func latestVerification(newestFirst []sdk.Evidence) string {
	for _, e := range newestFirst {
		if e.Type == "receipt" && e.Verification != "" {
			return e.Verification
		}
	}
	return ""
}

func isProof(e sdk.Evidence) bool { return flaw(e) == "" }

// flaw says why e proves nothing, or is empty if it counts.
func flaw(e sdk.Evidence) string {
	switch {
	case e.Type == "artifact" && slices.Contains([]string{"draft", "changes_requested", "superseded"}, e.Status):
		return "has the status " + e.Status
	case e.Type == "receipt" && slices.Contains([]string{"failed", "blocked", "not_run"}, e.Verification):
		return "has the verification " + e.Verification
	case !e.Checkable:
		return "holds nothing that can be checked"
	default:
		return ""
	}
}

func whatIsMissing(newestFirst []sdk.Evidence) string {
	if len(newestFirst) == 0 {
		return "no artifact or receipt is attached"
	}
	newest := newestFirst[0]
	return fmt.Sprintf("nothing attached counts (the newest %s %s)", newest.Type, flaw(newest))
}
