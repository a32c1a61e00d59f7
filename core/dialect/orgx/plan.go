package orgx

import (
	"fmt"
	"strings"

	"orghub/core/bridge"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

var planTool = bridge.NewTool(bridge.Tool{
	Name: "orgx_plan", AnyOf: []op.Scope{op.InitiativesRead, op.InitiativesWrite},
	Description: "Keep a feature's plan across sessions. resume without session_id gives the newest open one.",
}, plan)

type planArgs struct {
	common
	Action      string `json:"action" enum:"start,resume,improve,record_edit,complete"`
	SessionID   string `json:"session_id,omitzero"`
	FeatureName string `json:"feature_name,omitzero"`
	InitialPlan string `json:"initial_plan,omitzero"`
	PlanContent string `json:"plan_content,omitzero"`
	EditSummary string `json:"edit_summary,omitzero"`
	AttachTo    struct {
		EntityType string `json:"entity_type,omitzero" jsonschema:"-"`
		EntityID   string `json:"entity_id"`
	} `json:"attach_to,omitzero"`
	keyed
}

const planURI = "orgx://plan_session/"

func plan(s *bridge.Session, a planArgs) (reply, error) {
	a.SessionID = strings.TrimPrefix(a.SessionID, planURI)
	id, err := a.change(s)
	if err != nil {
		return nil, fault.Rename(err, "id", "session_id", "title", "feature_name", "parent_id", "attach_to")
	}
	out := reply{"message": "The plan is saved.", "session_id": id, "uri": planURI + id}
	review, err := s.Call(work.ReviewPlan, a.target(id))
	if fault.Is(err, fault.InsufficientScope) && a.Action != "resume" {
		return out, nil // write does not imply read
	}
	if err != nil {
		return nil, fault.Rename(err, "id", "session_id")
	}
	p := review.Plan
	out["message"] = fmt.Sprintf("The plan for %q is %s, at version %d.", p.Title, statusOf(p), p.Revision)
	out["session_id"], out["uri"], out["feature_name"], out["status"] = p.ID, planURI+p.ID, p.Title, statusOf(p)
	shown, rest := page(p, 0, maxChars)
	out["current_plan"], out["next_call"] = shown.Description, rest
	out["plan_version"], out["suggestions"], out["edits"] = p.Revision, review.Suggestions, briefs(review.Edits)
	return out, nil
}

// change does what the action says, and returns the plan's id.
func (a planArgs) change(s *bridge.Session) (string, error) {
	switch a.Action {
	case "start":
		p, err := s.Call(work.Create, work.CreateInput{InWorkspace: a.in(), Type: graph.Plan, Title: a.FeatureName, Body: a.InitialPlan})
		return dialect.Value(p).ID, err
	case "resume":
		if a.SessionID != "" {
			return a.SessionID, nil
		}
		open, _, err := list(s, work.ListInput{InWorkspace: a.in(), Type: graph.Plan, Status: graph.Active, Limit: 1})
		if err == nil && len(open) == 0 {
			err = fault.New(fault.NotFound, "no plan is open; begin one with action start")
		}
		if err != nil {
			return "", err
		}
		return open[0].ID, nil
	}

	in := work.UpdateInput{Target: a.target(a.SessionID), Type: graph.Plan, Note: a.EditSummary}
	if a.Action == "record_edit" {
		if err := need(a.Action, "edit_summary", a.EditSummary); err != nil {
			return "", err
		}
	} else if err := need(a.Action, "plan_content", a.PlanContent); err != nil {
		return "", err
	}
	if a.PlanContent != "" {
		in.Body = &a.PlanContent
	}
	if a.Action == "complete" {
		in.Status = graph.Done
	}
	if a.AttachTo.EntityID != "" {
		in.ParentID = &a.AttachTo.EntityID
	}
	p, err := s.Call(work.Update, in)
	return dialect.Value(p).ID, err
}
