package work

import (
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// ReviewPlan says what a plan leaves out.
var ReviewPlan = op.Op[op.Target, PlanReview]{
	Name:    "plan.review",
	Summary: "Get a plan with the notes on its edits, and the usual topics that it does not mention.",
	Needs:   []op.Scope{op.InitiativesRead},
}

// A PlanReview is a plan and what could be added to it.
type PlanReview struct {
	Plan        *graph.Entity   `json:"plan"`
	Edits       []*graph.Entity `json:"edits" jsonschema:"Its newest comments."`
	Suggestions []string        `json:"suggestions"`
}

// planTopics is a checklist by keyword, not a judgement of the plan.
var planTopics = []struct {
	words      []string
	suggestion string
}{
	{[]string{"goal", "objective", "problem", "why"}, "State the goal, or the problem it solves."},
	{[]string{"acceptance", "done when", "success", "criteria"}, "Say how you will know it is done."},
	{[]string{"test", "verif", "check"}, "Say how it will be tested."},
	{[]string{"risk", "edge case", "fail"}, "Name the risks and what happens when it fails."},
	{[]string{"rollback", "roll back", "revert", "undo", "rollout"}, "Say how it is rolled out and undone."},
}

func reviewPlan(c *op.Call, v *store.View, in op.Target) (review PlanReview, err error) {
	if review.Plan, err = c.FindType(v, "id", in.ID, graph.Plan); err != nil {
		return review, err
	}
	text := strings.ToLower(review.Plan.Body)
	for _, topic := range planTopics {
		if !slices.ContainsFunc(topic.words, func(word string) bool { return strings.Contains(text, word) }) {
			review.Suggestions = append(review.Suggestions, topic.suggestion)
		}
	}
	review.Edits, err = briefs(v.All(store.Query{Workspace: c.Workspace, Parent: review.Plan.ID, Types: []graph.Type{graph.Comment}}), 20)
	return review, err
}
