package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline/outside"
	"orghub/core/secret"
	"orghub/core/store"
	"orghub/core/team"
)

const (
	maxFixes  = 2
	maxLogs   = 3
	maxPatch  = 100_000 // characters shown to the reviewer
	checksCap = 24 * time.Hour
)

// The kinds of what the pipeline attaches to a task.
const (
	KindPull   = "eng.pull_request"
	KindChecks = "checks"
	KindReview = "review"
)

// A snag is a failure that trying again would not mend, so the owner is asked.
type snag struct{ question, why string }

func (s snag) Error() string { return s.why }

// pack makes a tree's unpushed work one commit on top of its branch on origin, if it is fit to be pushed.
func (s *Service) pack(c *op.Call, t turn, token string) (head string, _ error) {
	f, dir := t.task.Flow, t.work.Run.Dir
	conflicts, err := s.Git.CatchUp(c.Ctx, dir, f.Branch, f.Head, token)
	if err != nil {
		return "", orGone(err)
	}
	const conflicting = "What was pushed to the branch of “%s” conflicts with the agent's work. Have the agent resolve it?"
	if conflicts != "" {
		return "", snag{conflicting, toResolve(conflicts)}
	}
	added, err := s.Git.Squash(c.Ctx, dir, t.work.Title)
	switch {
	case fault.Is(err, fault.TooLarge):
		return "", snag{"The change for “%s” is too large to be pushed. Have it cut down?", "Take out what was generated or downloaded: " + err.Error()}
	case err != nil:
		return "", err
	case !bytes.Equal(s.Keys.Redact(added), added):
		return "", snag{
			"The change for “%s” seems to hold a secret, so it was not pushed. Have it taken out?",
			"The change adds a key, or text in the shape of one. Take it out, and use an obvious placeholder in tests and examples.",
		}
	case bytes.Contains(added, []byte("\n>>>>>>> refs/remotes/origin/"+f.Branch)):
		return "", snag{conflicting, toResolve("the change")}
	}
	head, patch, err := s.Git.Changes(c.Ctx, dir, f.Base)
	// The same commit would only fail the same checks or review again.
	unmended := t.unpublished() && head == f.Head && head != f.Passed && f.Fixes+f.Cycles > 0
	if err == nil && (patch == "" || unmended) {
		return "", snag{"The run for “%s” changed no file. Try again?", t.work.Run.Result}
	}
	return head, err
}

func toResolve(conflicts string) string {
	return "Someone else has pushed to the branch. Resolve the conflicts that are marked in " + graph.Clip(conflicts, graph.MaxTitle) + ", keeping what they meant."
}

// orGone makes a snag of a tree that was removed. A run makes it again.
func orGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return snag{"The worktree of “%s” is gone. Have the agent take it up again?", "Its worktree was removed. See that the work is complete."}
	}
	return err
}

// publish pushes a run's work, and opens its pull request unless the branch has one.
func (s *Service) publish(c *op.Call, t turn) error {
	f, token := t.task.Flow, s.Keys.Get(c.Ctx, secret.GitHub)
	slug, forge, err := s.forgeFor(c, t)
	if err != nil {
		return err
	}
	// A branch whose pull request is over is not pushed to, which would bring it back.
	pull, err := forge.PullOf(c.Ctx, slug, f.Branch)
	if err != nil {
		return err
	}
	if pull != nil && pull.State != outside.Open {
		return s.closeWith(c.Ctx, t.task, pull.State)
	}
	head, err := s.pack(c, t, token)
	if err != nil || head == f.Head && !t.unpublished() {
		return err
	}
	if err := s.Git.Push(c.Ctx, t.work.Run.Dir, head, f.Branch, token); err != nil {
		return err
	}
	if pull == nil {
		opened, err := forge.OpenPull(c.Ctx, slug, proposalOf(t))
		if pull = &opened; err != nil {
			return err
		}
	}
	return s.commit(c, t, func(tx *store.Tx) error {
		if f.Pull != pull.Number {
			link := &graph.Entity{Type: graph.Artifact, Kind: KindPull, ParentID: t.task.ID, Title: fmt.Sprintf("%s#%d", slug, pull.Number), URL: pull.URL}
			if err := s.Work.Add(c, tx, link); err != nil {
				return err
			}
		}
		if err := s.withdraw(c, tx, t.task, KindHalt); err != nil {
			return err
		}
		return s.edit(c, tx, t.task, func(e *graph.Entity) {
			e.Flow.Step, e.Flow.Since, e.Flow.RunID, e.Flow.Head = graph.Checks, tx.Now(), t.work.ID, head
			if e.Flow.Pull, e.Flow.PullURL = pull.Number, pull.URL; t.work.Run.Trigger == graph.ByPlay {
				e.Flow.Trigger = graph.ByPlay
			}
		})
	})
}

func (s *Service) forgeFor(c *op.Call, t turn) (slug string, _ outside.Forge, err error) {
	if slug, err = t.settings.slugOf(t.task.RepositoryID); err != nil {
		return "", nil, err
	}
	forge, err := s.forge(c.Ctx)
	return slug, forge, err
}

// proposalOf says "Part of", since "Closes" would close a ticket at the first of its pull requests.
func proposalOf(t turn) outside.Proposal {
	link := ""
	if t.ticket.Flow.Tracker != "" {
		link = "Part of " + t.ticket.URL
	}
	return outside.Proposal{
		Title: graph.Clip(t.ticket.Title, 240), Branch: t.task.Flow.Branch, Base: t.task.Flow.Base,
		Body: paragraphs(fenced(t.work.Run.Result), link, "Written by "+literal(t.work.Assignee)+" through orghub. A person merges it."),
	}
}

// awaitChecks sends a commit to review once its checks have passed, or back to the agent if one failed.
func (s *Service) awaitChecks(c *op.Call, t turn) (again time.Duration, _ error) {
	f := t.task.Flow
	if t.work == nil || t.work.ID != f.RunID || t.work.Status != graph.Completed {
		// A run was cancelled or rolled back, so a review would not see what was pushed.
		return 0, s.commit(c, t, func(tx *store.Tx) error { return s.moveTo(c, tx, t.task, graph.Coding) })
	}
	slug, forge, err := s.forgeFor(c, t)
	if err != nil {
		return 0, err
	}
	pull, err := forge.Pull(c.Ctx, slug, f.Pull)
	if err != nil {
		return 0, err
	}
	if pull.State != outside.Open || pull.Head != f.Head { // a person has been quicker
		return checksPause, s.publish(c, t)
	}
	checks, err := forge.Checks(c.Ctx, slug, f.Head)
	if err != nil {
		return 0, err
	}
	waited, grace := s.Store.Now().Sub(f.Since), time.Duration(t.settings.ChecksGraceSeconds)*time.Second
	pending := slices.ContainsFunc(checks, func(k outside.Check) bool { return k.Pending })
	failed := slices.DeleteFunc(slices.Clone(checks), func(k outside.Check) bool { return !k.Failed })
	switch {
	case len(checks) == 0 && waited < grace:
		return min(checksPause, grace-waited), nil
	case pending && waited < checksCap:
		return checksPause, nil
	case pending:
		return 0, s.commit(c, t, func(tx *store.Tx) error {
			return s.halt(c, tx, t, "The checks of “%s” have been pending for a day. Have the agent look?", listOf(checks))
		})
	case len(failed) == 0:
		return 0, s.sendToReview(c, t, checks)
	}
	logs, err := logsOf(c.Ctx, forge, slug, failed)
	if err != nil {
		return 0, err
	}
	if f.Fixes < maxFixes {
		return 0, s.relaunch(c, t, paragraphs("Your pull request fails its checks. Mend the cause; do not weaken a check.", paragraphs(logs...)), func(tx *store.Tx, f *graph.Flow) error {
			f.Fixes++
			return s.recordChecks(c, tx, t.task, checks)
		})
	}
	return 0, s.commit(c, t, func(tx *store.Tx) error {
		if err := s.recordChecks(c, tx, t.task, checks); err != nil {
			return err
		}
		return s.halt(c, tx, t, "The checks of “%s” keep failing. Try again?", paragraphs(logs...))
	})
}

func logsOf(ctx context.Context, forge outside.Forge, slug string, failed []outside.Check) (logs []string, _ error) {
	for _, check := range failed[:min(len(failed), maxLogs)] {
		log, err := forge.Log(ctx, slug, check)
		if err != nil && !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.Forbidden) {
			return nil, err
		}
		logs = append(logs, team.Quoted("A check failed, and said:", check.Name+"\n"+lastOf(cmp.Or(log, check.Summary), maxText/maxLogs), maxText))
	}
	return logs, nil
}

// lastOf keeps the end of a log, which is where the error is.
func lastOf(text string, size int) string {
	return strings.ToValidUTF8(text[max(len(text)-size, 0):], "")
}

func listOf(checks []outside.Check) string {
	var lines []string
	for _, k := range checks[:min(len(checks), maxItems)] {
		state := "passed"
		if k.Failed {
			state = "failed"
		} else if k.Pending {
			state = "pending"
		}
		lines = append(lines, "- "+literal(k.Name)+" "+state)
	}
	return strings.Join(lines, "\n")
}

func (s *Service) recordChecks(c *op.Call, tx *store.Tx, task *graph.Entity, checks []outside.Check) error {
	proof, title := &graph.Proof{Verification: graph.Passed, Evidence: []string{task.Flow.PullURL}}, "The checks of %.8s passed"
	switch {
	case len(checks) == 0:
		proof.Verification, title = graph.NotRun, "No check ran on %.8s"
	case slices.ContainsFunc(checks, func(k outside.Check) bool { return k.Failed }):
		proof.Verification, title = graph.Failed, "The checks of %.8s failed"
	}
	return s.Work.Add(c, tx, &graph.Entity{
		Type: graph.Receipt, Kind: KindChecks, ParentID: task.ID, Title: fmt.Sprintf(title, task.Flow.Head), Body: listOf(checks), Receipt: proof,
	})
}

func (s *Service) sendToReview(c *op.Call, t turn, checks []outside.Check) error {
	_, patch, err := s.Git.Changes(c.Ctx, t.work.Run.Dir, t.task.Flow.Base)
	if err != nil {
		return orGone(err)
	}
	return s.commit(c, t, func(tx *store.Tx) error {
		if err := s.recordChecks(c, tx, t.task, checks); err != nil {
			return err
		}
		if t.task.Flow.Passed == t.task.Flow.Head {
			return s.moveTo(c, tx, t.task, graph.Ready)
		}
		if err := s.moveTo(c, tx, t.task, graph.Review); err != nil {
			return err
		}
		return s.send(c, tx, t.task, review, dispatch.Wish{Agent: "reviewer", Route: t.settings.Reviewer}, team.Quoted("The change:", patch, maxPatch))
	})
}
