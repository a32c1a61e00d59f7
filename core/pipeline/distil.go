package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
	"orghub/core/work"
)

const (
	maxLearnings = 8
	maxLearning  = 2000 // characters
)

type learnings struct {
	Learnings []struct {
		Text       string `json:"text"`
		Category   string `json:"category"`
		Importance int    `json:"importance"`
	} `json:"learnings"`
}

func (s *Service) distilErrand() dispatch.Errand[learnings] {
	return dispatch.Errand[learnings]{
		Name: distil, Key: "learnings", Prompt: s.distilPrompt, Take: s.takeLearnings,
		Schema: `{"type":"object","additionalProperties":false,"required":["learnings"],"properties":{
"learnings":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["text","category","importance"],
  "properties":{"text":{"type":"string"},"category":{"type":"string","enum":["fact","decision","convention","gotcha","skill"]},"importance":{"type":"integer"}}}}}}`,
	}
}

func (s *Service) distilPrompt(v *store.View, _, task *graph.Entity) (string, error) {
	t, err := s.look(v, task)
	if err != nil {
		return "", err
	}
	runs, err := children(v, task, graph.Run, maxItems/10, graph.Completed)
	var story []string
	change := ""
	for _, run := range slices.Backward(runs) {
		story = append(story, team.Quoted("A run of "+cmp.Or(run.Run.Errand, "coding")+" said:", run.Run.Result, maxLearning))
		if run.Run.Errand == review {
			change = graph.Clip(run.Body, maxText)
		}
	}
	ticket, ticketErr := describe(v, t.ticket)
	said, _, saidErr := feedbackOn(v, t, 0)
	return paragraphs(fmt.Sprintf(`This change has been merged, and is checked out in the current folder. Distil what the next agent in this repository should know and could not see at a glance: contracts, traps, decisions with their reasons, and what reviewers asked for.
Give at most %d learnings that each stand alone, with an importance from 1 to 5, or none. If the work took several rounds, touched four files or more, or recovered from an error, make one a how-to of the category skill.`, maxLearnings),
		ticket, paragraphs(story...), said, change), cmp.Or(err, ticketErr, saidErr)
}

// takeLearnings saves notes in the agent's name, so that they are reference and never rules.
func (s *Service) takeLearnings(c *op.Call, tx *store.Tx, run *graph.Entity, answer learnings) (string, error) {
	task, err := tx.Get(run.ParentID)
	if err != nil {
		return "", err
	}
	saved := 0
	for _, l := range answer.Learnings[:min(len(answer.Learnings), maxLearnings)] {
		text := graph.Clip(strings.TrimSpace(l.Text), maxLearning)
		if text == "" {
			continue
		}
		how, err := s.Work.SaveNote(c, tx, &graph.Entity{
			Type: graph.Note, Body: text, Kind: graph.Clip(graph.OneLine(l.Category), 40), Importance: min(max(l.Importance, 1), 5),
			RepositoryID: task.RepositoryID, URL: task.Flow.PullURL, Author: run.Assignee, AuthorKind: graph.ByAgent,
		})
		if err != nil {
			return "", err
		}
		if how != work.SavedAlready {
			saved++
		}
	}
	return "It saved " + graph.Count(saved, "learning") + ".", nil
}
