package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/pipeline/outside"
	"orghub/core/store"
)

// A notice is a comment that a ticket should have. Its mark ends it, and is how it is known again.
type notice struct{ mark, text string }

// markPrefix tells the hub's comments from those of the person whose key it uses.
const markPrefix = "orghub:"

// heard is what a ticket is known to have been told.
type heard struct {
	Marks []string      `json:"marks"`
	State outside.State `json:"state"`
}

const told store.Table[heard] = "pipeline-told" // by task

// tell brings a ticket's comments and state up to date with its task.
func (s *Service) tell(ctx context.Context, t turn) error {
	tracker := t.task.Flow.Tracker
	if tracker == "" {
		return nil
	}
	var was heard
	var notices []notice
	var state outside.State
	err := s.Store.View(func(v *store.View) (err error) {
		if was, _, err = told.Get(v, t.task.ID); err == nil {
			notices, state, err = noticesOf(v, t.task)
		}
		return err
	})
	notices = slices.DeleteFunc(notices, func(n notice) bool { return slices.Contains(was.Marks, n.mark) })
	if state = cmp.Or(state, was.State); err != nil || len(notices) == 0 && state == was.State {
		return err
	}
	client, err := s.tracker(ctx, tracker)
	if err != nil {
		return err
	}
	id := t.task.ExternalIDs[tracker]
	err = post(ctx, client, id, notices)
	if err == nil && state != was.State {
		err = client.Mirror(ctx, id, state)
	}
	if err != nil && !fault.Is(err, fault.NotFound) { // a ticket that is gone holds nothing up
		return fmt.Errorf("its ticket could not be updated: %w", err)
	}
	for _, n := range notices {
		was.Marks = append(was.Marks, n.mark)
	}
	return s.Store.Update(ctx, store.ByHub, func(tx *store.Tx) error { return told.Put(tx, t.task.ID, heard{was.Marks, state}) })
}

// post looks first, as a comment may have landed just before a crash.
func post(ctx context.Context, client outside.Tracker, id string, notices []notice) error {
	if len(notices) == 0 {
		return nil
	}
	comments, err := client.Comments(ctx, id)
	for _, n := range notices {
		if err == nil && !slices.ContainsFunc(comments, func(c outside.Comment) bool { return markOf(c) == n.mark }) {
			err = client.Comment(ctx, id, n.text+"\n\n`"+markPrefix+n.mark+"`")
		}
	}
	return err
}

// markOf is empty for a person's comment, even one that quotes the hub's.
func markOf(c outside.Comment) string {
	body := strings.TrimSpace(c.Body)
	last := body[strings.LastIndexByte(body, '\n')+1:]
	if mark, ours := strings.CutPrefix(last, "`"+markPrefix); ours {
		return strings.TrimSuffix(mark, "`")
	}
	return ""
}

// noticesOf returns all that a ticket should have been told by now, and the state it should show, if any.
func noticesOf(v *store.View, ticket *graph.Entity) (all []notice, state outside.State, _ error) {
	parts, err := partsOf(v, ticket)
	questions, askErr := questionsOf(v, ticket)
	if err := errors.Join(err, askErr); err != nil {
		return nil, "", err
	}
	if text, newest := askingText(questions); text != "" && !ticket.Status.Closed() {
		all = append(all, notice{"ask-" + newest[:graph.MinIDPrefix], text})
	}
	for _, part := range parts {
		if f := part.Flow; f.Step == graph.Ready && f.Passed == f.Head {
			all = append(all, notice{"ready-" + part.ID[:graph.MinIDPrefix], "A second agent has reviewed this, and it is ready for you: " + f.PullURL})
		}
	}
	switch {
	case ticket.Status == graph.Done:
		all = append(all, notice{"done-" + ticket.ID[:graph.MinIDPrefix], "This is done in orghub."})
	case ticket.Status == graph.Cancelled || parts[0].Flow.Base == "":
	case slices.ContainsFunc(parts, func(e *graph.Entity) bool { return !isWithPeople(e) }):
		state = outside.Started
	default:
		state = outside.InReview
	}
	return all, state, nil
}

// questionsOf returns, oldest first, the questions about a ticket that can be answered on it.
// Those that approve spending or lift a rule are for the inbox alone.
func questionsOf(v *store.View, ticket *graph.Entity) (all []*graph.Entity, _ error) {
	parts, err := partsOf(v, ticket)
	if len(parts) > 0 && parts[0].ID != ticket.ID {
		parts = append(parts, ticket)
	}
	for _, task := range parts {
		decisions, listErr := children(v, task, graph.Decision, maxItems)
		all, err = append(all, decisions...), errors.Join(err, listErr)
	}
	slices.SortFunc(all, func(a, b *graph.Entity) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return slices.DeleteFunc(all, func(d *graph.Entity) bool {
		q := d.Decision
		return d.Status == graph.Recorded || q.Kind != KindQuestion && (q.Kind != decision.KindQuestion || q.RunID == "" || d.Supersedes != "")
	}), err
}

// askingText numbers the open questions by their place among all, so a number never changes its meaning.
func askingText(questions []*graph.Entity) (text, newestID string) {
	var lines []string
	for i, d := range questions {
		if d.Status != graph.Pending {
			continue
		}
		lines = append(lines, fmt.Sprintf("Q%d: %s", i+1, d.Title))
		for j, option := range d.Decision.Options {
			lines = append(lines, fmt.Sprintf("    %c) %s", 'a'+j, option.Label))
		}
	}
	if lines == nil {
		return "", ""
	}
	return paragraphs("Work goes on once these are answered:", fenced(strings.Join(lines, "\n")),
		"Reply with a line for each, such as `Q1: a` or `Q2: your own words`."), questions[len(questions)-1].ID
}

// fenced makes an agent's text a block of code, in which it mentions nobody, loads no
// image and closes no issue.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
}

// literal is fenced for a name.
func literal(name string) string {
	return "`" + strings.ReplaceAll(graph.Clip(graph.OneLine(name), graph.MaxName), "`", "'") + "`"
}
