package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/secret"
	"orghub/core/store"
	"orghub/core/team"
)

// KindFeedback marks a comment that the agent is to act on. It counts only if the
// owner wrote it, or the pipeline took it from someone on the owner's list.
const KindFeedback = "change-request"

// split starts the work on a ticket whose questions are all answered.
func (s *Service) split(c *op.Call, t turn) error {
	var choices []choice
	var wanted []share
	err := s.Store.View(func(v *store.View) (err error) {
		if choices, err = choicesFor(v, t.settings, t.task); err == nil {
			wanted, err = sharesOf(v, t.task, choices)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(wanted) == 0 {
		return s.commit(c, t, func(tx *store.Tx) error {
			return s.halt(c, tx, t, "No repository was chosen for “%s”. Triage it again?", "")
		})
	}
	var parts []*graph.Entity
	for _, w := range wanted {
		i := slices.IndexFunc(choices, func(r choice) bool { return r.ID == w.Repository })
		if i < 0 {
			return fault.New(fault.Conflict, "a repository that triage chose is no longer one of the pipeline's; add it again in Settings")
		}
		base, err := s.Git.Fetch(c.Ctx, choices[i].path, s.Keys.Get(c.Ctx, secret.GitHub))
		if err != nil {
			return err
		}
		name := shortName(choices[i].GitHub)
		parts = append(parts, &graph.Entity{
			Type: graph.Task, ParentID: t.task.ID, Title: fmt.Sprintf("[%s] %s — %s", t.task.ID[:graph.MinIDPrefix], graph.Clip(t.task.Title, 800), name),
			Body: w.Change, Priority: t.task.Priority, Assignee: t.task.Assignee, RepositoryID: w.Repository,
			Flow: &graph.Flow{Step: graph.Coding, Trigger: t.task.Flow.Trigger, Part: true, Base: base, Branch: branchFor(t.task, name)},
		})
	}
	return s.commit(c, t, func(tx *store.Tx) error {
		if len(parts) == 1 {
			return s.launchWhole(c, tx, t, parts[0])
		}
		for _, part := range parts {
			part = part.Clone()
			if err := s.Work.Add(c, tx, part); err != nil {
				return err
			}
			if err := s.launch(c, tx, turn{task: part, ticket: t.task, settings: t.settings}, ""); err != nil {
				return err
			}
		}
		return s.edit(c, tx, t.task, func(e *graph.Entity) { e.Status, e.Flow.Step = graph.InProgress, graph.Split })
	})
}

// launchWhole has a ticket for one repository run as it is.
func (s *Service) launchWhole(c *op.Call, tx *store.Tx, t turn, only *graph.Entity) error {
	err := s.edit(c, tx, t.task, func(e *graph.Entity) {
		e.Status, e.RepositoryID, e.Flow.Base, e.Flow.Branch = graph.Todo, only.RepositoryID, only.Flow.Base, only.Flow.Branch
	})
	if err != nil {
		return err
	}
	return s.launch(c, tx, t, "")
}

// branchFor takes nothing from the ticket's words but whether it is a fix.
func branchFor(ticket *graph.Entity, repository string) string {
	sort := "feature/"
	if regexp.MustCompile(`(?i)\b(?:fix|bug|broken|error|crash|patch|hotfix|resolve)\b`).MatchString(ticket.Title) {
		sort = "bugfix/"
	}
	return sort + ticket.ID[:graph.MinIDPrefix] + "-" + strings.ReplaceAll(repository, ".", "-")
}

// launch queues a run that works on a task, for a reason if it is not the first. It
// carries on the last one's session, and is given the feedback that no run has had.
func (s *Service) launch(c *op.Call, tx *store.Tx, t turn, reason string) error {
	ticket, err := describe(tx.View, t.ticket)
	if err != nil {
		return err
	}
	plan, err := planFor(tx.View, t)
	if err != nil {
		return err
	}
	said, heard, err := feedbackOn(tx.View, t, t.task.Flow.Heard)
	if err != nil {
		return err
	}
	err = s.edit(c, tx, t.task, func(e *graph.Entity) { e.Flow.Step, e.Flow.Heard = graph.Coding, heard })
	if err != nil {
		return err
	}
	job := graph.Job{Trigger: t.task.Flow.Trigger}
	if t.work != nil {
		job.Follows = t.work.ID
	}
	const after = "Test your change. orghub then pushes it and keeps its pull request, so do neither yourself."
	_, err = s.Scheduler.Enqueue(c, tx, t.task, job, dispatch.Wish{}, paragraphs(reason, said, after, plan, ticket))
	return err
}

// planFor says what triage wants of a task's repository, and of the others.
func planFor(v *store.View, t turn) (string, error) {
	all, _, err := shares.Get(v, t.ticket.ID)
	var texts []string
	for _, share := range all {
		lead := "What triage wants changed here:"
		if slug, err := t.settings.slugOf(share.Repository); share.Repository != t.task.RepositoryID && err == nil {
			lead = "What another agent is changing in " + slug + ":"
		}
		texts = append(texts, team.Quoted(lead, share.Change, maxText/10))
	}
	return paragraphs(texts...), err
}

// feedbackOn returns the requests for changes to a task or its ticket after an ordinal, and the last one's.
func feedbackOn(v *store.View, t turn, after uint64) (text string, last uint64, _ error) {
	var requests []*graph.Entity
	for _, on := range slices.CompactFunc([]*graph.Entity{t.task, t.ticket}, func(a, b *graph.Entity) bool { return a.ID == b.ID }) {
		comments, err := children(v, on, graph.Comment, maxItems)
		if err != nil {
			return "", 0, err
		}
		requests = append(requests, slices.DeleteFunc(comments, func(e *graph.Entity) bool {
			return e.Kind != KindFeedback || e.Ordinal <= after || e.AuthorKind != graph.ByOwner && e.AuthorKind != graph.ByOther
		})...)
	}
	slices.SortFunc(requests, func(a, b *graph.Entity) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	// What does not fit stays unheard, for the next run.
	for last = after; len(requests) > 0 && len(text) < maxText; requests = requests[1:] {
		e := requests[0]
		text, last = paragraphs(text, team.Quoted(e.Author+" asks:", cmp.Or(e.Body, e.Title), maxText/2)), e.Ordinal
	}
	return text, last, nil
}

// heed relaunches a task on which a person has asked for changes, and reports whether it did.
func (s *Service) heed(c *op.Call, t turn) (heeded bool, _ error) {
	err := s.Store.View(func(v *store.View) error {
		said, _, err := feedbackOn(v, t, t.task.Flow.Heard)
		heeded = said != "" && t.work != nil
		return err
	})
	if !heeded || err != nil {
		return false, err
	}
	return true, s.relaunch(c, t, "People have commented on your pull request. Do what they ask.", func(tx *store.Tx, f *graph.Flow) error {
		f.Fixes, f.Cycles = 0, 0
		return s.withdraw(c, tx, t.task, KindHalt)
	})
}

// relaunch has the agent go on with the same branch, after taking in what others pushed to it.
// It first runs prepare, which may set the flow's counts.
func (s *Service) relaunch(c *op.Call, t turn, reason string, prepare func(*store.Tx, *graph.Flow) error) error {
	conflicts, err := s.Git.CatchUp(c.Ctx, t.work.Run.Dir, t.task.Flow.Branch, t.task.Flow.Head, s.Keys.Get(c.Ctx, secret.GitHub))
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // the run makes its tree again
		return err
	}
	if conflicts != "" {
		reason = paragraphs(reason, toResolve(conflicts))
	}
	return s.commit(c, t, func(tx *store.Tx) error {
		flow := *t.task.Flow
		if err := prepare(tx, &flow); err != nil {
			return err
		}
		if err := s.edit(c, tx, t.task, func(e *graph.Entity) { e.Flow = &flow }); err != nil {
			return err
		}
		return s.launch(c, tx, t, reason)
	})
}

// halt stops a task that the pipeline cannot take further, and asks the owner.
func (s *Service) halt(c *op.Call, tx *store.Tx, t turn, question, why string) error {
	if err := s.moveTo(c, tx, t.task, graph.Halted); err != nil {
		return err
	}
	declined := "It is left to you, as it is."
	if t.task.Flow.Pull > 0 {
		declined = "The pull request is left to you, as it is."
	}
	return s.Decisions.Add(c, tx, &graph.Entity{
		WorkspaceID: t.task.WorkspaceID, ParentID: t.task.ID, Priority: graph.High, URL: t.task.Flow.PullURL,
		Title: fmt.Sprintf(question, graph.Clip(t.task.Title, 200)), Body: why,
		Decision: &graph.Question{Kind: KindHalt, Blocking: true, IfApproved: "An agent runs again with your note, within the usual budgets.", IfDeclined: declined},
	})
}

// Resume is the step after the owner says whether a task that was halted goes on.
func (s *Service) Resume(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	task, err := tx.Get(d.ParentID)
	if err != nil || !task.Flowing() || task.Flow.Step != graph.Halted || task.Status.Closed() {
		return err
	}
	err = s.edit(c, tx, task, func(e *graph.Entity) {
		switch f := e.Flow; {
		case d.Status == graph.Declined && f.Pull > 0:
			f.Step = graph.Ready
		case d.Status == graph.Declined:
		default:
			f.Step, f.Trigger, f.Fixes, f.Cycles = stepToRepeat(f), graph.ByPlay, 0, 0
		}
	})
	if err != nil || task.Flow.Step != graph.Coding {
		return err
	}
	t, err := s.look(tx.View, task)
	if err != nil {
		return err
	}
	return s.launch(c, tx, t, team.Quoted("The owner wants another try. It had stopped at this:", d.Body, maxText))
}
