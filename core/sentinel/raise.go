package sentinel

import (
	"fmt"
	"strings"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Kind is the kind of the tasks and decisions that sentinels raise.
const Kind = "sentinel"

const maxDetail = 2000

// raise writes as the hub, so that the agent that sent the signal cannot drop what it raised.
func (s *Service) raise(c *op.Call, tx *store.Tx, w *watch, detail string) (err error) {
	t, tuning := w.template, w.tuning()
	title := fmt.Sprintf("%s: %.10g %s", t.Name, w.value(), t.Unit)
	body := fmt.Sprintf("The sentinel `%s` fires above %.10g %s within %s.", t.ID, tuning.Threshold, t.Unit, graph.Count(tuning.WindowMinutes, "minute"))
	if detail = strings.TrimSpace(detail); detail != "" {
		quoted := strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ").Replace(graph.Clip(detail, maxDetail))
		body += fmt.Sprintf("\n\nReported by %s:\n\n> %s", c.Caller.Name, quoted)
	}
	w.RaisedAt = tx.Now()
	hub := s.Catalog.AsHub(c.Ctx, w.workspace)
	if tuning.Raises == graph.Task {
		return s.addTask(hub, tx.AsHub(), w, title, body)
	}
	w.open = &graph.Entity{
		WorkspaceID: w.workspace, Title: title + ". Look into it?", Body: body, Priority: t.Severity, Source: t.ID,
		Decision: &graph.Question{Kind: Kind, IfApproved: "It becomes a task, which waits for you to press Play.", IfDeclined: "Nothing changes, and you are asked again only if it recurs."},
	}
	err = s.Decisions.Add(hub, tx.AsHub(), w.open)
	w.RaisedID = w.open.ID
	return err
}

// addTask sets the level to manual, so that no signal can make autopilot spend.
func (s *Service) addTask(c *op.Call, tx *store.Tx, w *watch, title, body string) error {
	t := w.template
	w.open = &graph.Entity{Type: graph.Task, Kind: Kind, Title: title, Body: body, Priority: t.Severity, Domain: t.Domain, Source: t.ID, Level: graph.Manual}
	err := s.Work.Add(c, tx, w.open)
	w.RaisedID = w.open.ID
	return err
}

// Follow is the step after the owner says whether to look into what a sentinel saw.
func (s *Service) Follow(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	if d.Status != graph.Approved {
		return nil
	}
	w, err := find(tx.View, d.WorkspaceID, "source", d.Source)
	if err != nil {
		return err
	}
	body := strings.TrimSpace(strings.Join([]string{d.Body, d.Decision.Answer, d.Decision.Note}, "\n\n"))
	if err := s.addTask(s.Catalog.AsHub(c.Ctx, d.WorkspaceID), tx.AsHub(), w, strings.TrimSuffix(d.Title, ". Look into it?"), body); err != nil {
		return err
	}
	return w.save(tx)
}
