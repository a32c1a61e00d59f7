package routes

import (
	"strconv"
	"time"

	"orghub/core/activity"
	"orghub/core/dialect"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

type activityArgs struct {
	pageArgs
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	Run   string    `json:"run,omitzero"`
}

func activityPage(c *call, a activityArgs) (object, error) {
	if a.Run != "" {
		run, err := c.getType("run", a.Run, graph.Run)
		if err != nil {
			return nil, err
		}
		a.Run = run.ID
	}
	page, err := c.changes(a)
	if err != nil {
		return nil, err
	}
	items, err := dialect.Each(page.Items, c.activityItem)
	return object{"activities": items, "nextCursor": dialect.OrNull(page.NextCursor)}, err
}

func (c *call) changes(a activityArgs) (op.Page[*graph.Change], error) {
	return gather(a.or(200), func(p op.Paging) (op.Page[*graph.Change], error) {
		page, err := c.do(activity.List, activity.ListInput{InWorkspace: c.in, Paging: p})
		if n := len(page.Items); n > 0 && page.Items[n-1].At.Before(a.Since) {
			page.NextCursor = ""
		}
		return page, err
	}, func(change *graph.Change) uint64 { return change.Seq }, func(change *graph.Change) bool {
		return !change.At.Before(a.Since) && (a.Until.IsZero() || !change.At.After(a.Until)) && (a.Run == "" || runOf(change) == a.Run)
	})
}

func runOf(change *graph.Change) string {
	if change.Type == graph.Run {
		return change.EntityID
	}
	return change.RunID
}

// onReaching names the event of an entity reaching a status.
var onReaching = map[graph.Type]map[graph.Status]string{
	graph.Run:       {graph.Running: "run_started", graph.Completed: "run_completed", graph.RunFailed: "run_failed"},
	graph.Decision:  {graph.Pending: "decision_requested", graph.Approved: "decision_resolved", graph.Declined: "decision_resolved"},
	graph.Blocker:   {graph.Active: "blocker_created"},
	graph.Milestone: {graph.Done: "milestone_completed"},
}

func activityType(change *graph.Change) string {
	created := change.Action == graph.Created
	switch event := onReaching[change.Type][change.Status]; {
	case event != "" && (created || change.Old["status"] != nil):
		return event
	case created && change.Type == graph.Artifact:
		return "artifact_created"
	}
	return "delegation" // the only one of OrgX's types that claims no outcome
}

func (c *call) activityItem(change *graph.Change) (object, error) {
	event := activityType(change)
	item := object{
		"id": strconv.FormatUint(change.Seq, 10), "type": event, "title": change.Title, "timestamp": change.At,
		"description": change.Actor.Name + " " + string(change.Action) + " this " + string(change.Type),
		"agentId":     change.Actor.Name, "agentName": change.Actor.Name, "runId": dialect.OrNull(runOf(change)), "decisionRequired": event == "decision_requested",
		"metadata": object{"entityId": change.EntityID, "entityType": change.Type, "action": change.Action, "status": change.Status},
	}
	if change.Type == graph.Comment {
		e, err := c.get(change.EntityID)
		if err != nil {
			return nil, err
		}
		if item["summary"] = e.Brief().Body; e.Kind == work.ActivityKind {
			item["phase"] = e.Metadata["phase"]
		}
	}
	return c.placed(change.EntityID, item)
}
