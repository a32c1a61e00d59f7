package dispatch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
	"orghub/policies/sdk"
)

// runTiers are a run's tiers in the order of the team's. Its fourth has no tier of its own here.
var runTiers = []string{string(sdk.Opus), string(sdk.Sonnet), string(sdk.Local)}

func runTier(number int) string { return runTiers[min(number, len(runTiers))-1] }

// tierNumber is zero for no tier, and takes the last to be as cheap as any.
func tierNumber(tier string) int {
	if tier == string(sdk.Local) {
		return graph.Worker.Tier()
	}
	return slices.Index(runTiers, tier) + 1
}

// delegate holds an agent's request for a run to the reporting tree, and completes it.
func delegate(c *op.Call, v *store.View, task *graph.Entity, wish *Wish) error {
	from, err := team.InTree(c, v)
	if err != nil || from == nil {
		return err
	}
	// A run for nobody would be outside the tree and its limits, so it is the asker's own.
	wish.Agent = cmp.Or(wish.Agent, task.Assignee, from.Title)
	if err := cmp.Or(team.MayDelegate(from), team.MayAssign(c, v, wish.Agent)); err != nil {
		return err
	}
	if c.Caller.RunID != "" {
		own, err := v.Get(c.Caller.RunID)
		if err != nil {
			return err
		}
		wish.MaxCostUSD = min(own.Run.MaxCostUSD, cmp.Or(wish.MaxCostUSD, own.Run.MaxCostUSD))
	}
	member, err := team.Find(v, c.Workspace, wish.Agent)
	if err != nil || member == nil {
		return err
	}
	_, refusal, err := checkCeiling(v, member, wish.Tier, wish.Model)
	if err == nil && refusal != "" {
		return fault.New(fault.Forbidden, "%s; ask for a weaker one", refusal)
	}
	return err
}

// checkCeiling returns the strongest tier that a member may have, and why it may not have that tier or model.
func checkCeiling(v *store.View, member *graph.Entity, tier, model string) (team.Ceiling, string, error) {
	rules, err := team.TierRules(v)
	if err != nil {
		return team.Ceiling{}, "", err
	}
	ceiling, err := team.CeilingOf(v, rules, member)
	return ceiling, cmp.Or(ceiling.Refusal(tier, tierNumber(tier)), ceiling.Refusal(model, team.ModelTier(rules, model))), err
}

// fitToTeam gives a run its agent's model, and keeps it to that agent's health and place in the tree.
func fitToTeam(v *store.View, run *graph.Entity) error {
	member, err := team.Find(v, run.WorkspaceID, run.Assignee)
	if err != nil || member == nil {
		return err
	}
	m, job := member.Profile(), run.Run
	p, err := team.PresenceOf(v, member)
	switch {
	case err != nil:
		return err
	case m.Human:
		return &holdup{reason: "It is assigned to " + member.DisplayName() + ", who is a person."}
	case (p.Health == team.Overloaded || p.Health == team.InError) && job.Trigger != graph.ByPlay:
		return &holdup{reason: sentence(fmt.Sprintf("the heartbeat of %s says %s, so it waits. %s", member.Title, p.Health, p.HealthReason))}
	}
	own := slices.Concat([]string{m.Model}, m.Fallbacks)
	switch {
	case job.Degraded > 0 && job.Degraded < len(own) && job.Runtime == member.Runtime:
		job.Model = own[job.Degraded]
	case job.Degraded > 0:
		job.Model = ""
	case job.Model != "" || job.Wanted.Tier != "":
	case member.Loop != nil && member.Loop.Model != "" && job.Runtime == cmp.Or(member.Runtime, job.Runtime):
		job.Model = member.Loop.Model
	case job.Runtime == member.Runtime:
		job.Model = m.Model
	}
	if m.Layer == "" {
		return nil
	}
	ceiling, refusal, err := checkCeiling(v, member, job.Wanted.Tier, job.Model)
	if err != nil {
		return err
	}
	if refusal != "" {
		return &holdup{reason: sentence(refusal + ". Give " + member.Title + " a weaker model, or move it up the tree")}
	}
	number := max(slices.Index(runTiers, job.Tier)+1, ceiling.Tier, 1)
	if job.Wanted.Tier == "" {
		number = max(number, m.Layer.Tier())
	}
	job.Tier = runTier(number + job.Degraded)
	return nil
}

// withinTree returns an agent's budget for a day, which is no more than that of anyone above it.
func (b Budgets) withinTree(v *store.View, workspace, date, name string) (budget, error) {
	own := b.agent(date, name)
	member, err := team.Find(v, workspace, name)
	if err != nil || member == nil {
		return own, err
	}
	chain, err := team.Above(v, member)
	for _, above := range chain {
		own.usd = min(own.usd, b.agent(date, above.Title).usd)
	}
	return own, err
}

// Unqueue cancels the runs that wait for a member who is leaving, which would
// else start under its name and outside the limits of the tree.
func Unqueue(tx *store.Tx, member *graph.Entity) error {
	queued, err := queuedCandidates(newPlaces(tx.View), member.WorkspaceID)
	for _, k := range queued {
		if err == nil && strings.EqualFold(k.agent(), member.Title) {
			err = cancel(tx, k.run, "Its agent was offboarded.")
		}
	}
	return err
}

const degradedLabel = "[DEGRADED] "

// outageWords are how providers say that a model, rather than the request, is the trouble.
var outageWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\boverloaded|\b(?:status|error|http|code)\W{0,3}(?:502|503|529)\b|service unavailable|model\b.{0,60}\b(?:unavailable|at capacity)`)
})

// metOutage reports whether the run of an agent in the tree failed because its model was out.
func metOutage(v *store.View, run *graph.Entity) (bool, error) {
	if run.Status != graph.RunFailed || !outageWords().MatchString(run.Run.Result) {
		return false, nil
	}
	member, err := team.Find(v, run.WorkspaceID, run.Assignee)
	return member != nil && member.Profile().Layer != "", err
}

// degrade tries a run again one tier down. The next task starts from the top, which is how a tier is restored.
func degrade(tx *store.Tx, run *graph.Entity) error {
	if err := followUp(tx, run, run.Run.Trigger, run.Run.Attempt, time.Time{}); err != nil {
		return err
	}
	task, err := tx.Get(run.ParentID)
	if err != nil {
		return err
	}
	next, err := LatestRun(tx.View, task, graph.Queued)
	if err != nil || next == nil {
		return err
	}
	next.Run.Degraded = run.Run.Degraded + 1
	return tx.Save(next)
}

// addPlace tells a member who they are, and what they work for.
func (b *briefing) addPlace(v *store.View, run *graph.Entity) error {
	workspace, err := v.Get(run.WorkspaceID)
	if err != nil {
		return err
	}
	b.section("The organisation", team.Quoted("Its mission:", workspace.Body, maxItemChars), team.Quoted("Its values:", team.ValueLines(workspace.Values), maxItemChars))
	member, err := team.Find(v, run.WorkspaceID, run.Assignee)
	if err != nil || member == nil {
		return err
	}
	m, place, warning := member.Profile(), "", ""
	if m.Layer != "" {
		place = fmt.Sprintf("You are %s (%s) and report to %s. If this is beyond you, use orgx_team escalate.", m.Layer, m.Layer.Role(), m.ReportsTo)
	}
	p, err := team.PresenceOf(v, member)
	if p.Health == team.Degraded || run.Run.Degraded > 0 {
		warning = "You are running degraded. Keep to what you are sure of, and say what you could not check."
	}
	b.section("Your role", place, team.Quoted("Your title:", m.JobTitle, maxItemChars), team.Quoted("You own:", m.Owns, maxItemChars),
		team.Quoted("You defer:", m.Defers, maxItemChars), team.Quoted("Always know:", m.Context, maxTaskChars/10), warning)
	feedback, feedbackErr := team.FeedbackOf(v, member)
	b.section("Your feedback", feedback.Text)
	return cmp.Or(err, feedbackErr)
}
