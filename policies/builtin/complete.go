package builtin

import (
	"fmt"
	"slices"

	"orghub/policies/sdk"
)

const howToProve = "attach an artifact with a link or content, " +
	"or submit a receipt with evidence (a pull request, a deploy, a test run or a measurement)"

// Proof decides what it takes to call work done.
type Proof struct {
	Strictness Strictness `json:"strictness"`
}

// Strictness says how much proof is enough.
type Strictness string

// The degrees of strictness, loosest first.
const (
	ProofOff      Strictness = "off"
	ProofEvidence Strictness = "evidence" // an artifact or receipt that can be checked
	ProofVerified Strictness = "verified" // a receipt that can be checked, and whose verification passed
)

// Enum lists the values.
func (Strictness) Enum() []string {
	return []string{string(ProofOff), string(ProofEvidence), string(ProofVerified)}
}

// gateCompletion holds everyone but the owner to proof.
func (r Rules) gateCompletion(in sdk.Input) sdk.Output {
	if in.Actor.Kind == "owner" {
		return allow("the owner says it is done")
	}
	if objection := r.Proof.objection(in); objection != "" {
		return deny("proof", "%s", objection)
	}
	proof := "it has proof that can be checked"
	if r.Proof.Strictness == ProofOff {
		proof = "it needs no proof"
	}
	if in.Task.NeedsSignoff && !r.Signoff.Off {
		return ask("signoff", "%s, but waits for the owner's sign-off", proof)
	}
	return allow("%s", proof)
}

// objection says what the work lacks, or is empty if it has proof enough.
func (p Proof) objection(in sdk.Input) string {
	switch {
	case p.Strictness == ProofOff:
		return ""
	case latestVerification(in.Evidence) == "failed":
		return "the latest verification failed; fix the work, then submit a receipt whose verification passed"
	case in.Task.Type != "task" && in.Task.Tasks > 0:
		return "" // each task under a higher level passes this gate itself
	case p.Strictness == ProofVerified && !slices.ContainsFunc(in.Evidence, isVerified):
		return "done needs verified proof; submit a receipt with evidence whose verification passed"
	case !slices.ContainsFunc(in.Evidence, isProof):
		return fmt.Sprintf("done needs proof, and %s; %s", whatIsMissing(in.Evidence), howToProve)
	default:
		return ""
	}
}

func isVerified(e sdk.Evidence) bool {
	return e.Type == "receipt" && e.Checkable && e.Verification == "passed"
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
