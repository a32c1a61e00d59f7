// Package decision holds every question for a person: asking, answering,
// superseding, and telling the asker.
package decision

import (
	"cmp"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// KindQuestion is the kind of a decision that an agent or the owner raised.
const KindQuestion = "question"

// A Step acts on a decision inside the transaction that changed it.
type Step func(c *op.Call, tx *store.Tx, d *graph.Entity) error

// A Service keeps the rules of decisions.
type Service struct {
	store  *store.Store
	hold   Step
	resume map[string]Step
}

// New returns a service. Call OnChange before using it.
func New(st *store.Store) *Service {
	return &Service{store: st, resume: map[string]Step{}}
}

// OnChange sets the step that makes a decision's subject wait, or stop waiting.
func (s *Service) OnChange(hold Step) { s.hold = hold }

// OnResolve sets the step that carries on once a decision of a kind is answered.
func (s *Service) OnResolve(kind string, resume Step) { s.resume[kind] = resume }

// Register adds the operations on decisions to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Write(Ask, s.ask)
	cat.Write(Record, s.record)
	cat.Write(Resolve, s.resolve)
	cat.Do(Wait, s.wait)
	cat.Do(Answers, s.answers)
}

// Add stores a new decision, which is pending unless it is merely recorded.
func (s *Service) Add(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	d.Type, d.Status = graph.Decision, cmp.Or(d.Status, graph.Pending)
	if d.Status != graph.Pending && d.Status != graph.Recorded {
		return fault.Invalid("status", "of a new decision must be pending or recorded; only the owner's decision.resolve approves or declines one")
	}
	q := cmp.Or(d.Decision, &graph.Question{})
	d.Decision, q.Kind = q, cmp.Or(q.Kind, KindQuestion)
	if c.IsAgent() {
		q.Asker, q.RunID = c.Caller.Name, c.Caller.RunID
	}
	if d.Supersedes != "" {
		if err := s.proposeSuperseding(c, tx, d); err != nil {
			return err
		}
	}
	if err := tx.Create(d); err != nil {
		return err
	}
	if d.Status == graph.Recorded {
		return s.Supersede(c, tx, d)
	}
	return s.hold(c, tx, d)
}

// Cancel withdraws a pending decision that no longer needs an answer.
func (s *Service) Cancel(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	d.Status = graph.Cancelled
	if err := tx.Save(d); err != nil {
		return err
	}
	return s.hold(c, tx, d)
}

// Outcome puts a settled decision into words, for the one who asked.
func Outcome(d *graph.Entity) string {
	text := d.Name() + " is " + string(d.Status)
	if q := d.Decision; q.Answer != "" {
		text += ". Answer: " + q.Answer
	}
	if q := d.Decision; q.Note != "" {
		text += ". Note: " + q.Note
	}
	if d.SupersededBy != "" {
		text += ". It was replaced by " + d.SupersededBy
	}
	return text
}
