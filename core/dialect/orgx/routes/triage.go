package routes

import (
	"cmp"
	"encoding/json/v2"
	"net/http"
	"time"

	"orghub/core/decision"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/work"
)

type decideArgs struct {
	IDs      []string `json:"ids,omitzero" max:"100"`
	Action   string   `json:"action,omitzero" enum:"approve,reject"`
	OptionID string   `json:"option_id,omitzero"`
	Note     string   `json:"note,omitzero"`
}

var outcomes = map[string]graph.Status{"": graph.Approved, "approve": graph.Approved, "reject": graph.Declined, "dismiss": graph.Declined}

func decide(c *call, a decideArgs) (object, error) {
	if id := c.r.PathValue("id"); id != "" {
		a.IDs = []string{id}
	}
	if len(a.IDs) == 0 {
		return nil, fault.Invalid("ids", "is empty; name the decisions")
	}
	var results []object
	failed := 0
	for _, id := range a.IDs {
		d, err := c.do(decision.Resolve, decision.ResolveInput{Target: c.at(id), Outcome: outcomes[a.Action], OptionID: a.OptionID, Note: a.Note})
		switch {
		case fault.Is(err, fault.NeedsHuman):
			return nil, err
		case err != nil:
			failed, c.status = failed+1, http.StatusMultiStatus
			results = append(results, object{"id": id, "ok": false, "error": err.Error()})
		default:
			results = append(results, object{"id": id, "ok": true, "status": d.Status})
		}
	}
	return object{"ok": failed == 0, "updated": len(results) - failed, "failed": failed, "results": results}, nil
}

// The kinds of item in triage.
const (
	decisionRequired    = "decision_required"
	blockedIntervention = "blocked_intervention"
	reviewRequired      = "review_required"
	failureDiagnostic   = "failure_diagnostic"
)

// snoozeKey is the metadata that keeps an item out of triage. Home still shows it.
const snoozeKey = "triage_snoozed_until"

// triageKind is empty for an entity that needs nothing.
func triageKind(e *graph.Entity) string {
	pending, blocks := e.Type == graph.Decision && e.Status == graph.Pending, e.Type == graph.Blocker && e.Status == graph.Active
	switch {
	case pending && e.Decision.Kind == dispatch.KindRetry || blocks && e.Kind == dispatch.KindRetry:
		return failureDiagnostic
	case pending:
		return decisionRequired
	case blocks:
		return blockedIntervention
	case e.Type == graph.Task && e.Status == graph.InReview:
		return reviewRequired
	}
	return ""
}

type needs struct {
	open    []object
	snoozed int
	more    bool
}

// triageItems takes up to limit each of decisions, blockers and reviews.
func (c *call) triageItems(limit int) (n needs, err error) {
	for _, in := range []work.ListInput{
		{Type: graph.Decision, Status: graph.Pending}, {Type: graph.Blocker, Status: graph.Active}, {Type: graph.Task, Status: graph.InReview},
	} {
		page, err := c.entities(in, paging{Limit: limit}, func(e *graph.Entity) bool {
			var until time.Time
			if json.Unmarshal(e.Metadata[snoozeKey], &until) == nil && until.After(c.Now()) {
				n.snoozed++
				return false
			}
			return true
		})
		if err != nil {
			return n, err
		}
		items, err := dialect.Each(page.Items, func(e *graph.Entity) (object, error) {
			return c.placed(e.ID, object{
				"id": e.ID, "kind": triageKind(e), "title": e.Title, "summary": e.Brief().Body, "severity": cmp.Or(e.Priority, graph.Medium),
				"options": dialect.Value(e.Decision).Options, "agentId": e.Author, "createdAt": e.CreatedAt, "url": c.Catalog.Link(e.ID),
			})
		})
		if err != nil {
			return n, err
		}
		n.open, n.more = append(n.open, items...), n.more || page.NextCursor != ""
	}
	return n, nil
}

func triage(c *call, a pageArgs) (object, error) {
	n, err := c.triageItems(a.or(shown).Limit)
	return object{"items": n.open, "total": len(n.open), "snoozed": n.snoozed, "hasMore": n.more, "generatedAt": c.Now()}, err
}

type triageArgs struct {
	ID       string `json:"id"`
	Action   string `json:"action" enum:"approve,reject,retry,autofix,defer,snooze,dismiss"`
	Note     string `json:"note,omitzero"`
	OptionID string `json:"option_id,omitzero"`
	Minutes  int    `json:"snooze_duration_minutes,omitzero" max:"43200"`
}

var snoozeMinutes = map[string]int{"snooze": 60, "defer": 24 * 60}

const autofixInstructions = "This task was held up. First find the cause and fix it, then finish the task."

func triageAction(c *call, a triageArgs) (object, error) {
	e, err := c.get(a.ID)
	if err != nil {
		return nil, err
	}
	kind, update := triageKind(e), work.UpdateInput{Target: c.at(e.ID), Note: a.Note}
	reply := object{"id": e.ID, "action": a.Action, "kind": kind}
	switch {
	case kind == "":
		return nil, fault.New(fault.Conflict, "%s is %s, and no longer in triage; read live/triage again", e.Name(), e.Status)
	case snoozeMinutes[a.Action] > 0:
		until := c.Now().Add(time.Duration(cmp.Or(a.Minutes, snoozeMinutes[a.Action])) * time.Minute)
		update.Metadata = values{snoozeKey: []byte(`"` + until.Format(time.RFC3339) + `"`)}
	case kind == failureDiagnostic && (a.Action == "retry" || a.Action == "autofix"):
		in := dispatch.PlayInput{InWorkspace: c.in, IDs: []string{e.ParentID}, RetryBlocked: true, Instructions: a.Note}
		if a.Action == "autofix" {
			in.Instructions = autofixInstructions + " " + a.Note
		}
		slice, err := c.once(dispatch.Play, in)
		reply["runIds"] = idsOf(slice.Runs)
		return reply, err
	case e.Type == graph.Decision && outcomes[a.Action] != "":
		_, err = c.once(decision.Resolve, decision.ResolveInput{Target: c.at(e.ID), Outcome: outcomes[a.Action], OptionID: a.OptionID, Note: a.Note})
		return reply, err
	case a.Action == "approve" || e.Type == graph.Blocker && a.Action == "dismiss":
		update.Status = graph.Done
	case kind == reviewRequired && a.Action == "reject":
		update.Status = graph.Todo
	default:
		return nil, fault.Invalid("action", "cannot be %s for this %s; approve, defer and snooze fit every item", a.Action, kind)
	}
	_, err = c.once(work.Update, update)
	return reply, err
}

func idsOf(entities []*graph.Entity) (ids []string) {
	for _, e := range entities {
		ids = append(ids, e.ID)
	}
	return ids
}
