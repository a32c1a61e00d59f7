package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
	"orghub/core/work"
)

// The comments that wake an agent.
var (
	Comment = op.Op[CommentInput, Commented]{
		Name: "task.comment", Needs: []op.Scope{op.InitiativesWrite},
		Summary: "Comment on a task, and say whom that woke. In any comment, @name queues a run: of the task for its assignee, and else one that only answers.",
	}
	Handoff = op.Op[HandoffInput, *graph.Entity]{
		Name: "task.handoff", Needs: []op.Scope{op.InitiativesWrite},
		Summary: "Leave a message that leads the task's next prompt, once, and queue that run. The owner's also clears a loop pause.",
	}
)

// CommentInput is a comment on a task.
type CommentInput struct {
	op.Target
	Body string `json:"body"`
}

// HandoffInput is what a task's next run must know.
type HandoffInput struct {
	op.Target
	Message string `json:"message"`
}

// Commented is a comment, and the members that it names.
type Commented struct {
	Comment  *graph.Entity `json:"comment"`
	Mentions []Mention     `json:"mentions"`
}

// A Mention is a member whom a comment names.
type Mention struct {
	Agent  string `json:"agent"`
	Woken  bool   `json:"woken" jsonschema:"A run is queued, and starts as the task's automation level allows."`
	Reason string `json:"reason,omitzero" jsonschema:"Why none is."`
}

// wakes counts, by task, the runs that agents' comments have queued since the owner's last.
const wakes store.Table[int] = "wakes"

const maxWakes = 6

func (s *Service) comment(c *op.Call, tx *store.Tx, in CommentInput) (out Commented, err error) {
	task, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return out, err
	}
	out.Comment = &graph.Entity{Type: graph.Comment, ParentID: task.ID, Body: in.Body}
	if err := s.Work.Add(c, tx, out.Comment); err != nil {
		return out, err
	}
	members, err := team.Mentioned(tx.View, task.WorkspaceID, in.Body)
	for _, member := range members {
		m := Mention{Agent: member.Title, Reason: whyNotWake(c, task, out.Comment, member)}
		queued, err := isQueuedFor(tx.View, task, member)
		if err != nil {
			return out, err
		}
		if m.Woken = queued && m.Reason == ""; !m.Woken {
			m.Reason = cmp.Or(m.Reason, fmt.Sprintf("Agents have woken each other %d times on this task, and it takes a comment from the owner to go on.", maxWakes))
		}
		out.Mentions = append(out.Mentions, m)
	}
	return out, err
}

func (s *Service) handoff(c *op.Call, tx *store.Tx, in HandoffInput) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return nil, err
	}
	e := &graph.Entity{Type: graph.Comment, Kind: KindHandoff, ParentID: task.ID, Body: in.Message}
	return e, s.Work.Add(c, tx, e)
}

// Hear is the step after a comment on a task. It runs in the same transaction, so no wake-up is lost.
func (s *Service) Hear(c *op.Call, tx *store.Tx, task, comment *graph.Entity) error {
	if comment.AuthorKind != graph.ByOwner && comment.AuthorKind != graph.ByAgent {
		return nil
	}
	assignee, err := team.Find(tx.View, task.WorkspaceID, task.Assignee)
	if err != nil {
		return err
	}
	switch owner := c.IsOwner() && !c.Restrained(); {
	case owner && comment.Kind == KindHandoff:
		wakes.Delete(tx, task.ID)
		err = s.liftPause(c, tx, task)
	case owner:
		wakes.Delete(tx, task.ID)
	case task.Card().LoopCount > 0 && assignee != nil && wrote(assignee, comment):
		err = s.Work.CountTurns(tx, task.ID, 0)
	}
	if err != nil {
		return err
	}
	if task, err = tx.Get(task.ID); err != nil {
		return err
	}
	members, err := team.Mentioned(tx.View, task.WorkspaceID, cmp.Or(comment.Body, comment.Title))
	if comment.Kind == KindHandoff && assignee != nil {
		err = cmp.Or(err, s.wake(c, tx, task, comment, assignee, false))
	}
	for _, member := range members {
		err = cmp.Or(err, s.wake(c, tx, task, comment, member, true))
	}
	return err
}

func wrote(member, comment *graph.Entity) bool {
	return comment.AuthorKind == graph.ByAgent && (strings.EqualFold(comment.Speaker(), member.Title) || strings.EqualFold(comment.Speaker(), member.DisplayName()))
}

func whyNotWake(c *op.Call, task, comment, member *graph.Entity) string {
	switch {
	case member.Profile().Human:
		return "They are a person."
	case wrote(member, comment):
		return "It is their own comment."
	case !c.Caller.Has(op.AgentsWrite):
		return "Waking an agent needs the scope agents:write."
	case task.Archived || task.Status == graph.Cancelled:
		return "The task is cancelled or archived."
	}
	return ""
}

// isQueuedFor reports whether a run of a member has yet to read a task's comments.
func isQueuedFor(v *store.View, task, member *graph.Entity) (bool, error) {
	runs, err := v.Newest(runsQuery(task.WorkspaceID, task.ID, maxQueued, graph.Queued))
	return slices.ContainsFunc(runs, func(run *graph.Entity) bool {
		return (run.Run.Errand == "" || isReply(run)) && strings.EqualFold(candidate{task: task, run: run}.agent(), member.Title)
	}), err
}

// wake queues a run of the task if it is the member's to do now, and else, if asked, one that only answers.
func (s *Service) wake(c *op.Call, tx *store.Tx, task, comment, member *graph.Entity, orAnswer bool) error {
	if whyNotWake(c, task, comment, member) != "" {
		return nil
	}
	if queued, err := isQueuedFor(tx.View, task, member); queued || err != nil {
		return err
	}
	own, err := isTheirsNow(tx.View, task, member)
	if err != nil || !own && !orAnswer {
		return err
	}
	if comment.AuthorKind == graph.ByAgent {
		n, _, err := wakes.Get(tx.View, task.ID)
		if err != nil || n >= maxWakes {
			return err
		}
		if err := wakes.Put(tx, task.ID, n+1); err != nil {
			return err
		}
	}
	if own {
		return tx.AsHub().Create(newRun(task, graph.Job{Trigger: graph.ByComment}))
	}
	return queueReply(tx, task, member.Title, graph.ByComment)
}

func isTheirsNow(v *store.View, task, member *graph.Entity) (bool, error) {
	if !strings.EqualFold(task.Assignee, member.Title) || !isWorkable(task) || task.Counts().Open() > 0 {
		return false, nil
	}
	held, heldErr := conflictOf(work.CheckNotHeld(v, task))
	gone, goneErr := isTakenOut(v, task)
	other, err := LatestRun(v, task, graph.Queued, graph.Running)
	return held == "" && !gone && other == nil, errors.Join(heldErr, goneErr, err)
}

// replyErrand names the run that answers a mention. It stands beside the task's
// own runs: several may be queued, and it needs the task neither open nor free.
const replyErrand = "reply"

func isReply(run *graph.Entity) bool { return run != nil && run.Run.Errand == replyErrand }

func queueReply(tx *store.Tx, task *graph.Entity, agent string, trigger graph.Trigger) error {
	run := newRun(task, graph.Job{Trigger: trigger, Errand: replyErrand})
	run.Assignee = agent
	return tx.AsHub().Create(run)
}

// unfitForReply says what would halt an answer as soon as it started.
func (k candidate) unfitForReply() string {
	return haltFor(append([]*graph.Entity{k.task}, k.place.above...)).Reason
}

// afterReply never holds the task up: an answer that fails is only said to have.
func afterReply(tx *store.Tx, run, task *graph.Entity, end ending) error {
	switch {
	case run.Status == graph.Completed || run.Status == graph.Cancelled || task.Archived:
		return nil
	case run.Status == graph.Interrupted && !end.Halt.AtCap:
		return queueReply(tx, task, run.Assignee, run.Run.Trigger)
	}
	return work.Announce(tx, task, run.Assignee+" could not answer. "+run.Run.Result)
}

type reply struct {
	Reply string `json:"reply"`
}

func (s *Service) teachReplies() {
	s.Teach(Errand[reply]{
		Name: replyErrand, Key: "reply",
		Schema: `{"type":"object","additionalProperties":false,"required":["reply"],"properties":{"reply":{"type":"string"}}}`,
		Prompt: askForReply,
		Take: func(c *op.Call, tx *store.Tx, run *graph.Entity, answer reply) (string, error) {
			text := graph.Clip(strings.TrimSpace(answer.Reply), graph.MaxAnswer)
			if text == "" {
				return "It had nothing to add.", nil
			}
			return text, s.Work.Add(c, tx, &graph.Entity{Type: graph.Comment, ParentID: run.ParentID, Body: text, Author: run.Assignee, AuthorKind: graph.ByAgent})
		},
	})
}

func askForReply(v *store.View, run, task *graph.Entity) (string, error) {
	comments, err := v.Newest(store.Query{Workspace: task.WorkspaceID, Parent: task.ID, Types: []graph.Type{graph.Comment}, Limit: 2 * maxPromptItems})
	if err != nil {
		return "", err
	}
	notes, err := work.ReviewNotes(v, task)
	parts := []string{
		fmt.Sprintf("You are %s, and a comment on task %s (%s), which is %s, mentions you. Do not do the task: answer what is asked of you. "+
			"Your reply is posted as your comment, unless it is empty. An @name in it wakes that teammate, so write one only if you need their answer.", run.Assignee, task.Ref(), task.ID, task.Status),
		team.Quoted("The task:", task.Title+"\n"+task.Body, maxTaskChars),
		team.Quoted("Its test plan:", task.Card().TestPlan, maxItemChars), team.Quoted("Its review notes:", notes, maxItemChars),
	}
	for _, e := range slices.Backward(slices.DeleteFunc(comments, isAside)) {
		parts = append(parts, team.Quoted(from(e), cmp.Or(e.Body, e.Title), maxItemChars))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"), err
}
