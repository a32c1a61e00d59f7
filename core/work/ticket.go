package work

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The kinds that the board gives a meaning to.
const (
	KindReviewNotes = "review-notes" // a receipt
	KindSignOff     = "sign-off"     // a decision, asked before something that cannot be undone
	KindLoopPause   = "loop-pause"   // a blocker that only the owner lifts
)

// A TicketPatch holds the fields of a task's ticket to set. An empty value clears one.
type TicketPatch struct {
	Constraints *string   `json:"constraints,omitzero" jsonschema:"What the work must keep to."`
	Context     *string   `json:"context,omitzero" jsonschema:"Background for whoever does it."`
	TestPlan    *string   `json:"test_plan,omitzero"`
	Tester      *string   `json:"tester,omitzero"`
	OutcomeIDs  *[]string `json:"outcome_ids,omitzero" max:"50" jsonschema:"The project's outcomes that it serves."`
	Order       *float64  `json:"order,omitzero" jsonschema:"Its place in its column as a number; task.move places it beside another."`
}

func (p TicketPatch) apply(e *graph.Entity) {
	changeTicket(e, func(t *graph.Ticket) {
		set(&t.Constraints, p.Constraints)
		set(&t.Context, p.Context)
		set(&t.TestPlan, p.TestPlan)
		set(&t.Tester, p.Tester)
		set(&t.Order, p.Order)
		set(&t.OutcomeIDs, p.OutcomeIDs)
	})
}

// changeTicket leaves a task no ticket rather than an empty one.
func changeTicket(e *graph.Entity, change func(*graph.Ticket)) {
	t := e.Card()
	if change(&t); len(t.OutcomeIDs) == 0 {
		t.OutcomeIDs = nil
	}
	if e.Ticket = nil; !reflect.ValueOf(t).IsZero() {
		e.Ticket = &t
	}
}

// checkTicket refuses a link to an outcome that the project lacks, and keeps an
// agent from shedding what binds it.
func checkTicket(c *op.Call, tx *store.Tx, before, e *graph.Entity) error {
	was, is := before.Card(), e.Card()
	if loosens := loosening(was, is, before.WrittenBy(c.Caller.Actor)); loosens != "" && c.Restrained() {
		return c.NeedsHuman(e.ID, "only the owner may %s", loosens)
	}
	moved := e.ParentID != before.ParentID && c.Restrained()
	if len(is.OutcomeIDs) == 0 || containsAll(was.OutcomeIDs, is.OutcomeIDs) && !moved || tx.Origin() != graph.Local {
		return nil
	}
	above, err := tx.Ancestors(e)
	if err != nil {
		return err
	}
	var outcomes []graph.Outcome
	if len(above) > 0 && above[len(above)-1].Project != nil {
		outcomes = above[len(above)-1].Project.Outcomes
	}
	for _, id := range is.OutcomeIDs {
		if (moved || !slices.Contains(was.OutcomeIDs, id)) && !slices.ContainsFunc(outcomes, func(o graph.Outcome) bool { return o.ID == id }) {
			return fault.Invalid("outcome_ids", "holds %q, which is no outcome of the task's project; give the id of one that is", graph.Clip(id, 60))
		}
	}
	return nil
}

func loosening(was, is graph.Ticket, own bool) string {
	switch {
	case !containsAll(is.OutcomeIDs, was.OutcomeIDs):
		return "unlink a task from an outcome"
	case own:
		return ""
	case !strings.Contains(is.TestPlan, was.TestPlan) || !strings.Contains(is.Constraints, was.Constraints):
		return "take from a test plan or constraints, though you may add to them"
	case was.Tester != "" && is.Tester != was.Tester:
		return "change the tester"
	}
	return ""
}

// ReviewNotes returns a task's latest review notes.
func ReviewNotes(v *store.View, task *graph.Entity) (string, error) {
	for e, err := range v.All(store.Query{Workspace: task.WorkspaceID, Parent: task.ID, Types: []graph.Type{graph.Receipt}, Limit: 20}) {
		if err != nil {
			return "", err
		}
		if e.Kind == KindReviewNotes {
			return cmp.Or(e.Body, e.Title), nil
		}
	}
	return "", nil
}

// AddReviewNotes stores how a task was tested as a receipt, which the proof gate
// counts. Notes that are blank, or the same as the latest, add nothing.
func (s *Service) AddReviewNotes(c *op.Call, tx *store.Tx, task *graph.Entity, notes string) error {
	if notes = strings.TrimSpace(notes); notes == "" {
		return nil
	}
	if task.Type != graph.Task {
		return fault.Invalid("review_notes", "applies to tasks; leave it out for a %s", task.Type)
	}
	if latest, err := ReviewNotes(tx.View, task); err != nil || latest == notes {
		return err
	}
	_, err := s.submitReceipt(c, tx, ReceiptInput{ParentID: task.ID, Kind: KindReviewNotes, Summary: notes, Evidence: []string{graph.Clip(notes, graph.MaxURL)}})
	return err
}

// review adds the notes that come with a change of status. Those for done are
// committed first, as the gate drops the command when it asks the owner to sign off on them.
func (s *Service) review(c *op.Call, tx *store.Tx, task *graph.Entity, notes string, to graph.Status) error {
	if notes == "" || to != graph.Done {
		return s.AddReviewNotes(c, tx, task, notes)
	}
	_, err := c.Outside("review notes "+task.ID, func() (bool, error) {
		return true, c.Update(func(tx *store.Tx) error { return s.AddReviewNotes(c, tx, task, notes) })
	})
	return err
}

// AsksSignOff reports whether the reason for blocking work is a request for the owner's approval.
func AsksSignOff(reason string) bool {
	letters := strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(graph.TitleFrom(reason)))
	return strings.HasPrefix(letters, "awaitinghumansignoff")
}

// SignOffRequest returns the decision that asks the owner to let work go on.
func SignOffRequest(e *graph.Entity, reason string) *graph.Entity {
	return &graph.Entity{
		Type: graph.Decision, WorkspaceID: e.WorkspaceID, ParentID: e.ID, Priority: graph.High,
		Title: fmt.Sprintf("Sign off on “%s”?", graph.Clip(e.Title, 200)), Body: reason,
		Decision: &graph.Question{Kind: KindSignOff, Blocking: true, IfApproved: "The work goes on.", IfDeclined: "It stays blocked until you move it."},
	}
}

// askSignOff asks unless the work waits for the same answer already.
func (s *Service) askSignOff(c *op.Call, tx *store.Tx, e *graph.Entity, reason string) error {
	holds, err := resolveWaits(tx.View, e.Waits)
	asked := func(h Hold) bool { return h.Kind == graph.OnDecision && h.Entity.Body == graph.Clip(reason, 280) }
	if err != nil || slices.ContainsFunc(holds, asked) {
		return err
	}
	return s.decisions.Add(c, tx, SignOffRequest(e, reason))
}

// HoldIfDeclined is the step after the owner answers a request for sign-off.
func (s *Service) HoldIfDeclined(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	e, err := tx.Get(d.ParentID)
	if err != nil || d.Status != graph.Declined || e.Status.Closed() {
		return err
	}
	return s.block(c, tx, e, strings.TrimSpace("Sign-off was declined. "+d.Decision.Note))
}

// LoopPause returns the blocker by which a loop has paused a task, or nil.
func LoopPause(v *store.View, task *graph.Entity) (*graph.Entity, error) {
	holds, err := resolveWaits(v, task.Waits)
	for _, h := range holds {
		if h.Kind == graph.OnBlocker && h.Entity.Kind == KindLoopPause {
			return v.Get(h.Entity.ID)
		}
	}
	return nil, err
}

// CountTurns sets how many runs a loop has spent on a task.
func (s *Service) CountTurns(tx *store.Tx, taskID string, turns int) error {
	return s.adjust(tx, taskID, func(e *graph.Entity) { setTurns(e, turns) })
}

func setTurns(e *graph.Entity, turns int) {
	changeTicket(e, func(t *graph.Ticket) { t.LoopCount = turns })
}

// Announce leaves a comment of the hub's own on a task.
func Announce(tx *store.Tx, task *graph.Entity, text string) error {
	return tx.AsHub().Create(&graph.Entity{Type: graph.Comment, WorkspaceID: task.WorkspaceID, ParentID: task.ID, Title: graph.TitleFrom(text), Body: text})
}

// noteUnblocked says so on a task that was blocked until last was done.
func (s *Service) noteUnblocked(tx *store.Tx, was, last *graph.Entity) error {
	if was.Type != graph.Task || was.Status != graph.Blocked || len(was.Waits) > 1 || last.Status != graph.Done || tx.Origin() != graph.Local {
		return nil
	}
	if err := s.CountTurns(tx, was.ID, 0); err != nil {
		return err
	}
	return Announce(tx, was, fmt.Sprintf("Unblocked: %s %s is done.", last.Type, last.Ref()))
}
