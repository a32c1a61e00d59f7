package roadmap

import (
	"fmt"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
)

// An answer is a run's last word on what to build next.
type answer struct {
	NoImprovements bool `json:"no_improvements"`
	Plan
}

const answerSchema = `{"type":"object","additionalProperties":false,"required":["no_improvements","version","title","rationale","tasks"],"properties":{
"no_improvements":{"type":"boolean"},"version":{"type":"string"},"title":{"type":"string"},"rationale":{"type":"string"},
"tasks":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["title","kind","impact","effort","done_when","outcome_ids"],"properties":{
  "title":{"type":"string"},"kind":{"type":"string","enum":["feature","bug","chore","spike","followup"]},"impact":{"type":"string"},"effort":{"type":"string"},
  "done_when":{"type":"string"},"outcome_ids":{"type":"array","items":{"type":"string"}}}}}}}`

const maxPartChars = 12_000

func (s *Service) prompt(c *op.Call, v *store.View, in op.Target) (out Briefing, err error) {
	project, err := findProject(c, v, in.ID)
	if err != nil {
		return out, err
	}
	if out.Skipped = whyNoProposals(project); out.Skipped == "" {
		out.Prompt, err = s.question(v, project)
	}
	return out, err
}

func (s *Service) errandPrompt(v *store.View, run, task *graph.Entity) (string, error) {
	project, err := projectOf(v, task)
	if err != nil {
		return "", err
	}
	text, err := s.question(v, project)
	if err != nil || run.Run.Follows == "" {
		return text, err
	}
	last, err := v.Get(run.Run.Follows)
	if err != nil {
		return "", err
	}
	return text + "\n\n" + team.Quoted("The last try ended so:", last.Run.Result, maxPartChars), nil
}

// question is what a proposer is told.
func (s *Service) question(v *store.View, project *graph.Entity) (string, error) {
	p := project.Project
	groups, err := groupsOf(v, project)
	if err != nil {
		return "", err
	}
	tasks, err := newestTasks(v, groups, maxListed, openStatuses...)
	if err != nil {
		return "", err
	}
	last, err := v.First(project.WorkspaceID, questionKey(KindProposal, project))
	if err != nil {
		return "", err
	}
	var outcomes, active []string
	for _, o := range p.Outcomes {
		if o.DoneAt.IsZero() {
			outcomes = append(outcomes, fmt.Sprintf("- %s: %s", o.ID, o.Text))
		}
	}
	for _, task := range tasks {
		active = append(active, fmt.Sprintf("- %s (%s) %s", task.Ref(), task.Status, task.Title))
	}
	parts := []string{
		fmt.Sprintf("Propose the next version of this project, for its owner to approve. Give it at most %s, each small enough for one run and with a way to tell that it is done. "+
			"If the roadmap has a planned version, take the first one and keep its name and the titles of its items. "+
			"Link each task to the outcomes that it serves, by id. If nothing is worth building, say no_improvements.", graph.Count(budgetOf(p), "task")),
		team.Quoted("The project:", project.Title+"\n"+project.Body, maxPartChars),
		team.Quoted("Its roadmap:", outline(versionsAmong(groups)), maxPartChars),
		team.Quoted("Its open outcomes:", strings.Join(outcomes, "\n"), maxPartChars),
		team.Quoted("Its guardrails, which the plan must keep to:", p.Guardrails, graph.MaxAnswer),
		team.Quoted("Work that is on the board already:", strings.Join(active, "\n"), maxPartChars),
	}
	if lifecycleOf(p) == graph.BAU {
		parts[0] += " The project is in maintenance: propose only fixes, of the kind bug."
	}
	// A document that cannot be read has its own warning, and a plan can be made without it.
	if d, err := s.locate(v, project); err == nil && d.read() == nil {
		parts = append(parts, team.Quoted("Its VISION.md, for reference:", d.text, maxPartChars))
	}
	if last != nil && last.Status == graph.Declined {
		parts = append(parts, team.Quoted("The owner declined the last proposal:", last.Body, maxPartChars), team.Quoted("Their reason:", last.Decision.Answer+"\n"+last.Decision.Note, maxPartChars))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"), nil
}

// outline lists the open versions with their items, after the last few that shipped.
func outline(versions []*graph.Entity) string {
	var shipped, open []string
	for _, e := range versions {
		line := fmt.Sprintf("%s (%s) %s", label(e), e.Version.Stage, titleOf(e))
		if !isOpen(e) {
			shipped = append(shipped, line)
			continue
		}
		open = append(open, line)
		for _, item := range e.Version.Items {
			open = append(open, "- "+item.Title)
		}
	}
	return strings.Join(slices.Concat(shipped[max(len(shipped)-5, 0):], open), "\n")
}

// titleOf is empty for a version that has only its name.
func titleOf(e *graph.Entity) string {
	if e.Title == label(e) || e.Title == e.Version.Name {
		return ""
	}
	return e.Title
}
