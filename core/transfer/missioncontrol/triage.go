package missioncontrol

import (
	"cmp"
	"slices"
	"strings"

	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline"
	"orghub/core/store"
)

// SetTriage writes a triage state.
var SetTriage = op.Op[TriageInput, *graph.Entity]{
	Name:    "mission_control.triage",
	Summary: "Write a task's triage state. Its new questions become decisions, which only the owner can answer or withdraw.",
	Needs:   []op.Scope{op.InitiativesWrite, op.DecisionsRead, op.DecisionsWrite},
}

// TriageInput is a triage state, or part of one.
type TriageInput struct {
	op.Target
	State   Row  `json:"state"`
	Replace bool `json:"replace,omitzero" jsonschema:"Drop the members that state leaves out."`
}

// TriageColumn keeps all of a task's triage state but its questions.
const TriageColumn = "triage_state"

// MaxQuestions bounds those of one task.
const MaxQuestions = 100

// TriageState reads a row's triage state, be it an object or JSON in a string.
func TriageState(row Row) Row { return object([]byte(row.Text(TriageColumn))) }

func questionsIn(state Row) (questions []Row, _ error) {
	list, isList := state["questions"].([]any)
	if !isList && state["questions"] != nil || len(list) > MaxQuestions {
		return nil, fault.Invalid("questions", "must be a list of at most %d", MaxQuestions)
	}
	for _, item := range list {
		q, _ := item.(map[string]any)
		if Row(q).Line("question", 1) == "" {
			return nil, fault.Invalid("questions", "holds one with no text; give each an object with a question")
		}
		questions = append(questions, q)
	}
	return questions, nil
}

// asking makes a decision that a task waits for.
func asking(text string, options any) *graph.Entity {
	d := &graph.Entity{Type: graph.Decision, Title: graph.Clip(graph.OneLine(text), graph.MaxTitle), Decision: &graph.Question{Kind: decision.KindQuestion, Blocking: true}}
	if d.Title != text {
		d.Body = text
	}
	list, _ := options.([]any)
	for _, option := range list[:min(len(list), graph.MaxOptions)] {
		if label := (Row{"": option}).Line("", graph.MaxTitle); label != "" {
			d.Decision.Options = decision.AddOption(d.Decision.Options, label)
		}
	}
	return d
}

func question(q Row) *graph.Entity {
	d := asking(q.Text("question"), q["options"])
	d.Kind, d.Decision.Kind, d.Metadata = q.Line("category", graph.MaxName), pipeline.KindQuestion, q.Only("id", "question_type").Metadata()
	return d
}

// IsQuestion reports whether a decision is a question of a task's triage that still counts.
func IsQuestion(d *graph.Entity) bool {
	return d.Decision.Kind == pipeline.KindQuestion && d.Status != graph.Cancelled
}

// ShowQuestion gives a decision as a question of a triage state.
func ShowQuestion(d *graph.Entity) Row {
	row := Row{"id": d.ID, "question": cmp.Or(d.Body, d.Title), "category": d.Kind, "question_type": "text", "options": nil, "answer": nil, "answered_at": nil, "answered_by": nil}
	q := d.Decision
	var labels []string
	for _, option := range q.Options {
		labels = append(labels, option.Label)
		row["question_type"], row["options"] = "multiple_choice", labels
	}
	if d.Status != graph.Pending {
		row["answer"], row["answered_at"], row["answered_by"] = cmp.Or(q.Answer, q.Note, string(d.Status)), Stamp(q.ResolvedAt), q.ResolvedBy
	}
	return row.With(Kept(d).Only("id", "question_type"))
}

func (s *Service) setTriage(c *op.Call, tx *store.Tx, in TriageInput) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return nil, err
	}
	kept, e := Kept(task), task.Clone()
	state := in.State.Without("questions")
	if !in.Replace {
		state = TriageState(kept).With(state).With(Row{"updated_at": Stamp(tx.Now())})
	}
	keep(e, kept.With(Row{TriageColumn: state}))
	if err := s.Work.Edit(c, tx, task, e); err != nil {
		return nil, err
	}
	if in.Replace || in.State.Has("questions") {
		if err := s.setQuestions(c, tx, e, in.State); err != nil {
			return nil, err
		}
	}
	return tx.Get(task.ID)
}

func (s *Service) setQuestions(c *op.Call, tx *store.Tx, task *graph.Entity, state Row) error {
	wanted, err := questionsIn(state)
	if err != nil {
		return err
	}
	asked, err := newest(tx.View, task.WorkspaceID, task.ID, graph.Decision)
	if err != nil {
		return err
	}
	asked = slices.DeleteFunc(asked, func(d *graph.Entity) bool { return !IsQuestion(d) })
	count := len(asked)
	for _, q := range wanted {
		d := question(q)
		// By its words, as each round of questions starts again at q1.
		if i := slices.IndexFunc(asked, func(old *graph.Entity) bool { return old.Title == d.Title }); i >= 0 {
			d = asked[i]
			asked = slices.Delete(asked, i, i+1)
		} else if count++; count > MaxQuestions {
			return fault.Invalid("questions", "would give the task more than %d; ask fewer", MaxQuestions)
		} else {
			d.WorkspaceID, d.ParentID = task.WorkspaceID, task.ID
			err = s.Decisions.Add(c, tx, d)
		}
		if err == nil {
			err = s.answer(c, tx, d, q.Text("answer"))
		}
		if err != nil {
			return err
		}
	}
	// An agent's list withdraws nothing, as that would let the work start.
	for _, d := range asked {
		if d.Status == graph.Pending && !c.Restrained() && err == nil {
			err = s.Decisions.Cancel(c, tx, d)
		}
	}
	return err
}

func (s *Service) answer(c *op.Call, tx *store.Tx, d *graph.Entity, answer string) error {
	switch {
	case strings.TrimSpace(answer) == "" || answer == ShowQuestion(d).Text("answer"):
		return nil
	case c.Restrained():
		return c.NeedsHuman(d.ParentID, "only the owner may answer %q", graph.Clip(d.Title, 80))
	case d.Status != graph.Pending:
		return fault.New(fault.Conflict, "%s has its answer already; to change course, leave manual_feedback on the task", d.Name())
	}
	approve(d, answer)
	return s.Decisions.Settle(c, tx, d)
}

func approve(d *graph.Entity, answer string) {
	d.Status, d.Decision.Answer = graph.Approved, answer
	for _, option := range d.Decision.Options {
		if option.Label == answer {
			d.Decision.OptionID = option.ID
		}
	}
}
