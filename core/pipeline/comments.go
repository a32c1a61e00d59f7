package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/pipeline/outside"
	"orghub/core/store"
)

// takeComments stores the comments that a task lacks, each together with its effect.
func (p poller) takeComments(task *graph.Entity, service string, comments []outside.Comment, mayAnswer bool) error {
	system := service + "-comment"
	for _, comment := range comments {
		known, err := p.Store.Read(func(v *store.View) (int, error) {
			return v.Count(task.WorkspaceID, graph.ByExternalID(system, comment.ID)), nil
		})
		if err != nil {
			return err
		}
		if known > 0 || markOf(comment) != "" || textOf(comment) == "" {
			continue
		}
		err = p.call.Update(func(tx *store.Tx) error {
			e := &graph.Entity{
				Type: graph.Comment, ParentID: task.ID, Body: textOf(comment), Kind: p.kindOf(comment), OccurredAt: comment.At,
				Author: nameOf(comment.Author), AuthorKind: graph.ByOther, ExternalIDs: map[string]string{system: comment.ID},
			}
			if mayAnswer && e.Kind == KindFeedback {
				if answered, err := p.answer(tx, task, comment); err != nil {
					return err
				} else if answered {
					e.Kind = ""
				}
			}
			return p.Work.Add(p.call, tx, e)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p poller) kindOf(comment outside.Comment) string {
	switch {
	case !p.settings.trusts(comment.Author):
		return dispatch.KindAside
	case comment.Verdict == outside.Approved || strings.TrimSpace(comment.Body) == "":
		return "" // a review's comments on the code come by themselves
	}
	return KindFeedback
}

func textOf(comment outside.Comment) string {
	lead := map[string]string{outside.Approved: "Approved.", outside.ChangesRequested: "Changes requested."}[comment.Verdict]
	if comment.Place != "" {
		lead = "On " + literal(comment.Place) + ":"
	}
	return paragraphs(lead, strings.TrimSpace(graph.Clip(strings.ToValidUTF8(comment.Body, "?"), maxText)))
}

// answer settles the questions that a comment on a ticket answers, and reports whether it answers any.
func (p poller) answer(tx *store.Tx, ticket *graph.Entity, comment outside.Comment) (answered bool, _ error) {
	questions, err := questionsOf(tx.View, ticket)
	if err != nil {
		return false, err
	}
	// A comment cannot answer what was asked after it. Services round their times down to the second.
	isOpen := func(d *graph.Entity) bool {
		return d.Status == graph.Pending && d.CreatedAt.Unix() <= comment.At.Unix()
	}
	answers := answersIn(comment.Body)
	open := slices.DeleteFunc(slices.Clone(questions), func(d *graph.Entity) bool { return !isOpen(d) })
	if len(answers) == 0 && len(open) == 1 && len(questions) == 1 {
		answers[1] = comment.Body
	}
	for i, d := range questions {
		text := strings.TrimSpace(answers[i+1])
		if answered = answered || text != ""; text == "" || !isOpen(d) {
			continue
		}
		d.Status, d.Decision.Answer = graph.Approved, graph.Clip(text, graph.MaxAnswer)
		for j, option := range d.Decision.Options {
			if short := strings.Trim(text, "()`. "); strings.EqualFold(short, string(rune('a'+j))) || strings.EqualFold(short, option.Label) {
				d.Decision.OptionID, d.Decision.Answer = option.ID, option.Label
			}
		}
		person := *p.call
		person.Caller.Actor = graph.Actor{Kind: graph.ByOther, Name: nameOf(comment.Author)}
		if err := p.Decisions.Settle(&person, tx, d); err != nil {
			return false, err
		}
	}
	return answered, nil
}

// answersIn reads lines such as "Q1: a", or "1. a" as an editor makes them, each with the
// lines that follow it. Quoted lines are the hub's own.
func answersIn(body string) map[int]string {
	start := regexp.MustCompile(`(?i)^[\s*_` + "`" + `-]*(?:q\s?(\d{1,3})[*_]*\s*[:.)-]?|(\d{1,3})\\?[:.)]\s)[*_]*(.*)`)
	answers, at := map[int]string{}, 0
	for line := range strings.Lines(body) {
		found := start.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), ">"):
		case found != nil:
			if number, err := strconv.Atoi(cmp.Or(found[1], found[2])); err == nil {
				at, answers[number] = number, found[3]+"\n"
			}
		case at > 0:
			answers[at] += line
		}
	}
	return answers
}
