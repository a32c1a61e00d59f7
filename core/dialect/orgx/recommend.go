package orgx

import (
	"cmp"
	"fmt"
	"strings"

	"orghub/core/activity"
	"orghub/core/bridge"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

var recommendTool = bridge.NewTool(bridge.Tool{
	Name: "orgx_recommend", ReadOnly: true, AnyOf: []op.Scope{op.InitiativesRead},
	Description: "Rank the tasks that can start now, or brief on what changed.",
}, recommend)

type recommendArgs struct {
	reading
	Mode       string `json:"mode,omitzero" enum:"next_action,morning_brief"`
	Period     string `json:"period,omitzero" enum:"day,week,30d"`
	EntityType string `json:"entity_type,omitzero" jsonschema:"-"`
	EntityID   string `json:"entity_id,omitzero" jsonschema:"Only work under this."`
	Limit      int    `json:"limit,omitzero" max:"20"`
}

func recommend(s *bridge.Session, a recommendArgs) (reply, error) {
	next, err := s.Call(work.Next, work.SelectionInput{InWorkspace: a.in(), Within: a.EntityID, Limit: cmp.Or(a.Limit, 5)})
	if err != nil {
		return nil, rename(err, "within", "entity_id")
	}
	var ranked []object
	for i, r := range next.Items {
		ranked = append(ranked, object{
			"title": r.Task.Title, "reason": r.Reason, "score": 100 - i, "action": "start", "tool": "orgx_act",
			"entity_type": graph.Task, "entity_id": r.Task.ID, "number": r.Task.Number,
		})
	}
	message, first := "No task is ready to start.", any(nil)
	if len(ranked) > 0 {
		task := next.Items[0].Task
		message, first = "Start "+task.Name()+".", suggest("orgx_act", object{"type": graph.Task, "id": task.ID, "action": "start"})
	}
	if a.Mode != "morning_brief" {
		return reply{"message": message, "recommendations": ranked, "next_action": first}, nil
	}
	story, err := narrative(s, a, message)
	return reply{"message": story["headline"], "reportingNarrative": story, "topPriorities": ranked}, err
}

var periodHours = map[string]int{"day": 24, "week": 7 * 24, "30d": 30 * 24}

func narrative(s *bridge.Session, a recommendArgs, nextAction string) (object, error) {
	period := cmp.Or(a.Period, "30d")
	digest, err := s.Call(activity.Digest, activity.DigestInput{InWorkspace: a.in(), Hours: periodHours[period]})
	if err != nil {
		return nil, err
	}
	var risks []string
	if s.Caller.Has(op.DecisionsRead) {
		stuck, err := s.Call(work.Stuck, work.SelectionInput{InWorkspace: a.in(), Within: a.EntityID, Limit: packItems})
		if err != nil {
			return nil, err
		}
		for _, item := range stuck.Items {
			risks = append(risks, fmt.Sprintf("%s waits for %s", item.Entity.Name(), item.Waits[0]))
		}
	}
	changed, proof := lines(digest.Finished, digest.Decisions), lines(digest.Proof)
	headline := fmt.Sprintf("In the last %s: %d finished, %s made, %s of proof.",
		period, digest.Finished.Count, graph.Count(digest.Decisions.Count, "decision"), graph.Count(digest.Proof.Count, "piece"))
	if digest.Partial {
		headline += " Only the newest changes were counted."
	}
	markdown := paragraphs(headline, section("What changed", changed), section("Proof", proof), section("Risks", risks), nextAction)
	return object{"headline": headline, "briefMarkdown": markdown, "whatChanged": changed, "proof": proof, "risks": risks, "nextAction": nextAction}, nil
}

func lines(tallies ...activity.Tally) (out []string) {
	for _, tally := range tallies {
		for _, c := range tally.Newest {
			out = append(out, fmt.Sprintf("%s %q: %s", c.Type, c.Title, statusName(c.Type, c.Status)))
		}
	}
	return out
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "## " + heading + "\n- " + strings.Join(items, "\n- ")
}
