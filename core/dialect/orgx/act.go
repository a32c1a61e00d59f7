package orgx

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"slices"

	"orghub/core/bridge"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

var actTool = bridge.NewTool(bridge.Tool{
	Name: "orgx_act", AnyOf: writeScopes,
	Description: "Move work on. start claims a task for 30 minutes (repeat it to renew); release gives it back. " +
		"complete needs proof attached; complete_with_proof attaches artifact first. block takes the reason in note.",
}, act)

type actArgs struct {
	reading
	Type     typeName `json:"type"`
	ID       string   `json:"id"`
	Action   string   `json:"action" jsonschema:"start, release, block, unblock, complete, complete_with_proof, reopen, pause, cancel, update or delete"`
	Note     string   `json:"note,omitzero"`
	Fields   metadata `json:"fields,omitzero"`
	Artifact *struct {
		artifactArgs
		Name string `json:"name,omitzero"`
	} `json:"artifact,omitzero"`
	keyed

	DryRun       bool           `json:"dry_run,omitzero"`
	Verification []string       `json:"verification,omitzero"`
	QualityScore *float64       `json:"quality_score,omitzero" max:"5"`
	Force        bool           `json:"force,omitzero" jsonschema:"-"` // accepted, and lifts no rule
	Spec         jsontext.Value `json:"spec,omitzero" jsonschema:"-"`
}

// moves holds the actions that only change a status.
var moves = map[string]graph.Status{
	"start": graph.InProgress, "launch": graph.InProgress, "activate": graph.InProgress, "block": graph.Blocked, "flag_risk": graph.Blocked,
	"complete": graph.Done, "cancel": graph.Cancelled, "reopen": graph.Todo,
}

func act(s *bridge.Session, a actArgs) (reply, error) {
	t := a.Type.ours()
	if t == graph.Decision && a.Action != "update" && a.Action != "delete" {
		return actOnDecision(s, a)
	}
	needs := []op.Scope{op.WriteScope(t)}
	if a.Action == "launch" || a.Action == "resume" {
		needs = dispatchScopes
	}
	if err := s.Caller.Need(needs...); err != nil {
		return nil, err
	}
	if t == graph.Run && !a.DryRun {
		return lifecycle(s, lifecycleArgs{reading: a.reading, ID: a.ID, Action: a.Action})
	}
	// Write does not imply read, so a caller may be able to act without looking first.
	before, err := get(s, a.target(a.ID), "id", t)
	if err != nil && !fault.Is(err, fault.InsufficientScope) {
		return nil, err
	}
	step, err := a.step(s, before)
	if err != nil {
		return nil, err
	}
	out := reply{"_action": a.Action, "entity_type": a.Type, "entity_id": a.ID, "ok": true}
	if a.DryRun {
		would := "would_update"
		if a.Action == "delete" || a.Action == "archive" {
			would = "would_delete"
		}
		out["message"], out["data"] = "Nothing was changed, and the rules were not asked.", object{would: true}
		return out, nil
	}

	after, err := step()
	if refusal := fault.From(err); err != nil && a.Action == "complete_with_proof" && refusal.Code != fault.InvalidInput && refusal.Code != fault.InsufficientScope {
		out["ok"], out["message"], out["proof_attached"] = false, refusal.Message, a.Artifact != nil
		out["verification"] = object{"blockers": []string{refusal.Message}, "details": refusal.Details}
		return out, nil
	}
	if err != nil {
		return nil, fault.Rename(err, "body", "note")
	}
	transition := object{"from": nil, "to": statusOf(after)}
	if before != nil {
		transition["from"] = statusOf(before)
	}
	out["message"] = fmt.Sprintf("%s is %s.", after.Name(), statusOf(after))
	out["entity_id"], out["transition"], out["data"] = after.ID, transition, brief(after)
	return out, nil
}

// step returns the calls that an action stands for.
func (a actArgs) step(s *bridge.Session, before *graph.Entity) (func() (*graph.Entity, error), error) {
	t, target := a.Type.ours(), a.target(a.ID)
	patch := work.Patch{Status: moves[a.Action]}
	switch a.Action {
	case "start", "launch":
		if t == graph.Task {
			return func() (*graph.Entity, error) { return s.Call(work.Claim, work.ClaimInput{Target: target}) }, nil
		}
	case "release":
		return func() (*graph.Entity, error) { return s.Call(work.Release, target) }, nil
	case "delete", "archive":
		return func() (*graph.Entity, error) { return s.Call(work.Archive, target) }, nil
	case "complete_with_proof":
		return func() (*graph.Entity, error) { return a.completeWithProof(s) }, nil
	case "ship_batch":
		if t != graph.Milestone {
			return nil, fault.Invalid("action", "ship_batch applies to a milestone; use complete_with_proof for a %s", a.Type)
		}
		return func() (*graph.Entity, error) { return a.shipBatch(s) }, nil
	case "reassign_streams":
		return a.reassign(s)
	case "pause":
		if t == graph.Task || t == graph.Milestone {
			patch.Status = graph.Blocked
		} else {
			patch.Paused = new(true)
		}
	case "resume", "unblock":
		if patch.Status = graph.InProgress; before != nil && before.Paused {
			patch = work.Patch{Paused: new(false)}
		}
	case "update":
		fields, err := readFields(a.Fields)
		if err == nil {
			patch, _, err = fields.patch(t)
		}
		if err != nil {
			return nil, err
		}
	default:
		if patch.Status == "" {
			return nil, fault.Invalid("action", "must be one of start, launch, release, block, flag_risk, unblock, complete, complete_with_proof, "+
				"ship_batch, reassign_streams, reopen, pause, resume, cancel, update, archive or delete, not %q", graph.Clip(a.Action, 40))
		}
	}
	return func() (*graph.Entity, error) {
		return s.Call(work.Update, work.UpdateInput{Target: target, Type: t, Patch: patch, Note: a.Note})
	}, nil
}

// reassign hands a workstream and its open tasks to the domain or assignee in fields.
func (a actArgs) reassign(s *bridge.Session) (func() (*graph.Entity, error), error) {
	fields, err := readFields(a.Fields)
	if err != nil {
		return nil, err
	}
	in := work.ReassignInput{Target: a.target(a.ID), Domain: dialect.Value(fields.Domain), Assignee: dialect.Value(fields.Assignee)}
	if in.Domain == "" && in.Assignee == "" {
		return nil, fault.Invalid("fields", "needs a domain or an assignee for reassign_streams")
	}
	return func() (*graph.Entity, error) {
		did, err := s.Call(work.Reassign, in)
		return did.Workstream, err
	}, nil
}

// completeWithProof keeps the proof even if the gate then says no.
func (a actArgs) completeWithProof(s *bridge.Session) (*graph.Entity, error) {
	if proof := a.Artifact; proof != nil {
		attachment := attachArgs{reading: a.reading, ID: a.ID, Name: cmp.Or(proof.Name, proof.ArtifactType), artifactArgs: proof.artifactArgs}
		if _, err := attachment.create(s); err != nil {
			return nil, err
		}
	}
	if len(a.Verification) > 0 || a.QualityScore != nil {
		_, err := s.Call(work.SubmitReceipt, work.ReceiptInput{
			InWorkspace: a.in(), ParentID: a.ID, Kind: "proof", Summary: cmp.Or(a.Note, "Checked on completion"), Evidence: a.Verification, Quality: a.QualityScore,
		})
		if err != nil {
			return nil, err
		}
	}
	return s.Call(work.Update, work.UpdateInput{Target: a.target(a.ID), Type: a.Type.ours(), Status: graph.Done, Note: a.Note})
}

// maxBatch is how many tasks one ship_batch completes.
const maxBatch = 50

// shipBatch completes a milestone's open tasks with the same proof, each through
// its own gate, and stops at the first that is refused.
func (a actArgs) shipBatch(s *bridge.Session) (*graph.Entity, error) {
	open := []graph.Status{graph.Todo, graph.InProgress, graph.InReview, graph.Blocked}
	tasks, more, err := list(s, work.ListInput{InWorkspace: a.in(), Type: graph.Task, Statuses: open, ParentID: a.ID, Limit: maxBatch})
	if err != nil {
		return nil, err
	}
	if more != "" {
		return nil, fault.Invalid("id", "names a milestone with over %d open tasks; complete some with complete_with_proof first", maxBatch)
	}
	for _, task := range slices.Backward(tasks) {
		one := a
		if one.Type, one.ID = nameOf(graph.Task), task.ID; a.Key != "" {
			s.Key = a.Key + task.Ref()
		}
		if _, err := one.completeWithProof(s); err != nil {
			return nil, fault.New(fault.From(err).Code, "the batch stopped at %s, and the tasks before it are done: %v", task.Name(), err)
		}
	}
	return s.Call(work.Get, a.target(a.ID))
}

func actOnDecision(s *bridge.Session, a actArgs) (reply, error) {
	asDecide := decideArgs{reading: a.reading, DecisionID: a.ID, Note: a.Note}
	switch {
	case a.DryRun:
		return nil, fault.Invalid("dry_run", "does not apply to a decision; leave it out")
	case a.Action == "approve" || a.Action == "launch":
		asDecide.Action = "approve"
	case a.Action == "decline" || a.Action == "cancel" || a.Action == "pause":
		asDecide.Action, asDecide.Reason, asDecide.Note = "reject", cmp.Or(a.Note, "Declined"), ""
	case a.Action == "supersede":
		if err := need("supersede, to say what is decided now", "note", a.Note); err != nil {
			return nil, err
		}
		asDecide.Action, asDecide.Decision, asDecide.Supersedes = "remember", a.Note, a.ID
	default:
		return nil, fault.Invalid("action", "on a decision must be approve, decline, supersede, update or delete")
	}
	return decide(s, asDecide)
}
