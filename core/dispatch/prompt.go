package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"orghub/core/decision"
	"orghub/core/graph"
	"orghub/core/memory"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
)

// The kinds of comment that a prompt treats apart.
const (
	KindHandoff = "handoff" // it leads the task's next prompt, once
	KindAside   = "aside"   // a stranger wrote it, so no prompt holds it
)

// delivered marks the handoffs that a worker has been given.
const delivered store.Table[bool] = "delivered-handoff"

// The most that a prompt takes of each thing, in items or characters.
const (
	maxPromptItems = 10
	maxMemories    = 6
	maxTaskChars   = 40_000
	maxItemChars   = 2000
)

// A briefing is a prompt being written.
type briefing struct {
	prompt   string
	handoffs []string
}

func (b *briefing) section(heading string, parts ...string) {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }); len(parts) > 0 {
		b.prompt += "## " + heading + "\n\n" + strings.Join(parts, "\n\n") + "\n\n"
	}
}

func from(e *graph.Entity) string {
	if e.IsRule() || e.AuthorKind == graph.ByOwner && e.Type != graph.Note {
		return "From the owner, to be followed:"
	}
	return fmt.Sprintf("From %s, for reference:", e.Speaker())
}

// brief writes a run's prompt.
func (s *Service) brief(ctx context.Context, ses *session) (b briefing, err error) {
	found, err := s.Catalog.Call(ctx, op.Request{Caller: callerOf(ses.run)}, memory.Search, memory.SearchInput{
		Query: ses.task.Title + " " + graph.Clip(ses.task.Body, 200), Types: []graph.Type{graph.Note, graph.Decision}, Limit: maxMemories,
		RepositoryID: repositoryOf(ses),
	})
	if err != nil {
		return b, err
	}
	standing, err := s.Catalog.Call(ctx, op.Request{Caller: callerOf(ses.run)}, memory.Brief, memory.BriefInput{About: ses.task.ID})
	if err != nil {
		return b, err
	}
	lead, finish := s.addWork, howToFinish
	if name := ses.run.Run.Errand; name != "" {
		lead, finish = s.addErrand, howToAnswer+s.errands[name].Schema
	}
	err = s.Store.View(func(v *store.View) error {
		if err := lead(v, &b, ses); err != nil {
			return err
		}
		b.prompt += strings.ReplaceAll("\n"+strings.Replace(standing.Text, memory.RulesHeading, "Developer Notes (MUST FOLLOW)", 1), "\n#", "\n##")[1:] + "\n"
		return b.addMemory(v, ses.task, slices.DeleteFunc(found.Results, func(r memory.Result) bool { return r.Rule && standing.Holds(r.ID) }))
	})
	b.section("How to finish", finish)
	return b, err
}

func (s *Service) addWork(v *store.View, b *briefing, ses *session) error {
	own, err := promptOf(v, ses.looping)
	if err != nil {
		return err
	}
	own.addPreamble(b)
	comments, err := b.addHandoffs(v, ses.task)
	if err != nil {
		return err
	}
	own.addSteps(b)
	b.addTask(ses)
	own.addSections(b)
	if err := b.addPlace(v, ses.run); err != nil {
		return err
	}
	domain := domainOf(ses.run, ses.task)
	skill, err := s.skill(v, ses.task.WorkspaceID, domain)
	if err != nil {
		return err
	}
	b.section("How "+domain+" work is done here", skill)
	return b.addHistory(v, ses, comments)
}

func (s *Service) addErrand(v *store.View, b *briefing, ses *session) error {
	e, known := s.errands[ses.run.Run.Errand]
	if !known {
		return fmt.Errorf("there is no errand %q", ses.run.Run.Errand)
	}
	text, err := e.Prompt(v, ses.run, ses.task)
	if err != nil {
		return err
	}
	b.section("Your errand", text)
	return b.addPlace(v, ses.run)
}

const howToAnswer = `Read what you need, and change nothing: your edits are dropped when you end.

End with one JSON object and nothing after it, by this schema:

`

func repositoryOf(ses *session) string {
	return inherited(ses.place, ses.task.RepositoryID, func(e *graph.Entity) string { return e.RepositoryID })
}

func isAside(comment *graph.Entity) bool { return comment.Kind == KindAside }

// addHandoffs returns the task's other comments, oldest first.
func (b *briefing) addHandoffs(v *store.View, task *graph.Entity) (comments []string, err error) {
	newest, err := v.Newest(store.Query{Workspace: task.WorkspaceID, Parent: task.ID, Types: []graph.Type{graph.Comment}, Limit: 10 * maxPromptItems})
	if err != nil {
		return nil, err
	}
	var handoffs []string
	for _, e := range slices.Backward(slices.DeleteFunc(newest, isAside)) {
		text := team.Quoted(from(e), cmp.Or(e.Body, e.Title), maxItemChars)
		if e.Kind != KindHandoff {
			comments = append(comments, text)
		} else if given, _, err := delivered.Get(v, e.ID); err != nil {
			return nil, err
		} else if !given {
			handoffs, b.handoffs = append(handoffs, "⚡ CONTEXT INJECTION for task "+task.Ref()+". "+text), append(b.handoffs, e.ID)
		}
	}
	b.section("Handoff: read this first", handoffs...)
	return comments[max(len(comments)-maxPromptItems, 0):], nil
}

func (b *briefing) addTask(ses *session) {
	task := ses.task
	var partOf []string
	for _, level := range ses.place.above[:len(ses.place.above)-1] {
		partOf = append(partOf, team.Quoted("Part of the "+string(level.Type)+":", level.Title+"\n"+level.Body, 500))
		if level.Project != nil {
			partOf = append(partOf, team.Quoted("The project's guardrails, to be kept:", level.Project.Guardrails, graph.MaxAnswer))
		}
		if level.Version != nil {
			partOf = append(partOf, team.Quoted("The version succeeds when:", level.Version.SuccessCriteria, maxItemChars))
		}
	}
	b.section("Your task", slices.Concat([]string{
		fmt.Sprintf("You are %s, working unattended on task %s (%s) in the current folder. Do this task and no other.", ses.run.Assignee, task.Ref(), task.ID),
		team.Quoted("", task.Title+"\n"+task.Body, maxTaskChars),
		team.Quoted("It is done when:", task.DoneWhen, graph.MaxAnswer),
		team.Quoted("Its constraints:", task.Card().Constraints, graph.MaxAnswer),
		team.Quoted("Its context:", task.Card().Context, graph.MaxAnswer),
		team.Quoted("Its test plan:", task.Card().TestPlan, graph.MaxAnswer),
		team.Quoted("Instructions for this run:", ses.run.Body, maxTaskChars),
	}, partOf)...)
}

func (b *briefing) addHistory(v *store.View, ses *session, comments []string) error {
	task := ses.task
	var earlier, answers []string
	if p := ses.previous; p != nil {
		earlier = append(earlier, team.Quoted(fmt.Sprintf("The last run of this task ended as %s. Its files are still here. Carry on from them.", p.Status), p.Run.Result, maxItemChars))
	}
	for _, id := range task.DependsOn[:min(len(task.DependsOn), maxPromptItems)] {
		dependency, err := v.Get(id)
		if err != nil {
			return err
		}
		run, err := LatestWork(v, dependency, graph.Completed)
		if err != nil {
			return err
		}
		if run != nil {
			earlier = append(earlier, team.Quoted(fmt.Sprintf("It follows %s, done in %s:", dependency.Name(), run.Run.Dir), run.Run.Result, maxItemChars))
		}
	}
	decisions, err := v.Newest(store.Query{
		Workspace: task.WorkspaceID, Parent: task.ID, Types: []graph.Type{graph.Decision}, Statuses: []graph.Status{graph.Approved, graph.Declined}, Limit: maxPromptItems,
	})
	for _, d := range slices.Backward(decisions) {
		answers = append(answers, team.Quoted("", decision.Outcome(d), maxItemChars))
	}
	b.section("Earlier work", earlier...)
	b.section("The owner's answers", answers...)
	b.section("Comments", comments...)
	return err
}

func (b *briefing) addMemory(v *store.View, task *graph.Entity, found []memory.Result) error {
	var memories []string
	for _, r := range found {
		e, err := v.Get(r.ID)
		if err != nil {
			return err
		}
		if e.Status == graph.Pending || e.Status == graph.Cancelled || e.Decision != nil && e.ParentID == task.ID && e.Status != graph.Recorded {
			continue
		}
		text := e.Title + "\n" + strings.TrimPrefix(e.Body, e.Title)
		if q := e.Decision; q != nil && e.Status != graph.Recorded {
			text = fmt.Sprintf("%s\nThe owner %s it. %s %s", e.Title, e.Status, q.Answer, q.Note)
		}
		memories = append(memories, team.Quoted(from(e), text, maxItemChars/2))
	}
	b.section("Past Learnings (REFERENCE)", memories...)
	return nil
}

const howToFinish = `The orghub tools can search the company's memory and record what you decide. Do not commit: orghub commits this folder when you end.

End with one JSON object and nothing after it:

{"status": "completed", "summary": "what you did and how you checked it", "artifacts": [{"name": "", "artifact_type": "document", "url": "a link, or a file in this folder", "description": ""}], "decisions_needed": []}

- "completed" counts only with proof: files you changed here, or artifacts that exist.
- "needs_decision" if only the owner can say how to go on. Put {"question": "", "summary": "", "options": [], "blocking": true} in decisions_needed. You will be started again with the answer.
- "blocked" if something you cannot get is missing, and "error" if you failed. Say what in the summary.`

// markDelivered is called once the worker has started, so that a run that
// never starts does not use a handoff up.
func (s *Service) markDelivered(ctx context.Context, run *graph.Entity, handoffs []string) {
	if len(handoffs) == 0 {
		return
	}
	err := s.Store.Update(ctx, store.ByHub, func(tx *store.Tx) (err error) {
		for _, id := range handoffs {
			err = cmp.Or(err, delivered.Put(tx, id, true))
		}
		return err
	})
	if err != nil {
		slog.Warn("could not note that a handoff was given, so the next run gets it too", "run", run.ID, "error", err)
	}
}
