package roadmap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
	"orghub/core/store"
)

// readings has, by project, what its document held when it was last read.
const readings store.Table[reading] = "vision-reading"

// A reading tells what a hand edit added from what the owner has since removed in the hub.
// It holds only digests, so a purge has nothing to find in it.
type reading struct {
	Digest string          `json:"digest"`
	Lines  map[string]bool `json:"lines"`

	earlier map[string]bool
}

// isNew notes that the document has a line, and reports whether it lacked it before.
func (r *reading) isNew(parts ...any) bool {
	key := digest(vision.Key(fmt.Sprintln(parts...)))
	r.Lines[key] = true
	return !r.earlier[key]
}

// takeUp adds to the graph what is new in a document. Agents can write files, so a
// document only ever adds: it approves nothing, and removes or changes no rule.
func (s *Service) takeUp(c *op.Call, id string, f *file) error {
	last, err := s.Store.Read(func(v *store.View) (reading, error) {
		r, _, err := readings.Get(v, id)
		return r, err
	})
	// An editor may empty a file as it saves, which must not make every line new again.
	if err != nil || f.text == "" || last.Digest == f.digest() {
		return err
	}
	doc := vision.Parse(f.text)
	return c.Update(func(tx *store.Tx) error {
		r := &reading{Digest: f.digest(), Lines: map[string]bool{}, earlier: last.Lines}
		project, err := s.edit(c, tx, id, func(e *graph.Entity) {
			r.addOutcomes(tx.View, e, doc.Outcomes)
			r.addGuardrails(e.Project, doc.Guardrails)
		})
		if err != nil {
			return err
		}
		m, err := roadmapOf(tx.View, project)
		for i := 0; i < len(doc.Versions) && err == nil; i++ {
			err = s.takeUpVersion(c, tx, &m, r, doc.Versions[i])
		}
		if err != nil {
			return err
		}
		return readings.Put(tx, id, *r)
	})
}

func (r *reading) addOutcomes(v *store.View, project *graph.Entity, lines []vision.Item) {
	p := project.Project
	for _, line := range lines {
		text := graph.Clip(line.Title, graph.MaxTitle)
		if r.isNew("outcome", text) && outcomeSaying(p, text) == nil {
			p.Outcomes = append(p.Outcomes, graph.Outcome{ID: newID(), Text: text})
		}
		if o := outcomeSaying(p, text); line.Done && r.isNew("reached", text) && o != nil && v.Count(project.WorkspaceID, graph.StillServing(o.ID)) == 0 {
			markDone(o, true, v.Now())
		}
	}
}

// rulesOf returns the lines of a project's guardrails, without their bullets.
func rulesOf(p *graph.Project) (rules []string) {
	for line := range strings.Lines(p.Guardrails) {
		if words := strings.Fields(line); len(words) > 1 && slices.Contains([]string{"-", "*", "+"}, words[0]) {
			rules = append(rules, strings.Join(words[1:], " "))
		} else if len(words) > 0 {
			rules = append(rules, strings.Join(words, " "))
		}
	}
	return rules
}

func (r *reading) addGuardrails(p *graph.Project, rules []string) {
	known := map[string]bool{}
	for _, rule := range rulesOf(p) {
		known[vision.Key(rule)] = true
	}
	for _, rule := range rules {
		if r.isNew("guardrail", rule) && !known[vision.Key(rule)] {
			p.Guardrails, known[vision.Key(rule)] = strings.TrimSpace(strings.TrimSpace(p.Guardrails)+"\n- "+rule), true
		}
	}
}

func (s *Service) takeUpVersion(c *op.Call, tx *store.Tx, m *roadmap, r *reading, w vision.Version) error {
	before, err := m.firstOrDraft(w.Name)
	if isNew := r.isNew("version", w.Name); err != nil || before.ID == "" && !isNew {
		return err
	}
	e := before.Clone()
	if r.isNew("title", w.Name, w.Title) {
		e.Title = cmp.Or(titleOf(e), graph.Clip(w.Title, graph.MaxTitle), e.Title)
	}
	for _, line := range w.Items {
		title := graph.Clip(line.Title, graph.MaxTitle)
		if r.isNew("item", w.Name, title) && itemTitled(e.Version, title) == nil {
			e.Version.Items = append(e.Version.Items, graph.Item{ID: newID(), Title: title})
		}
		if item := itemTitled(e.Version, title); line.Done && r.isNew("ticked", w.Name, title) && item != nil && item.TaskID == "" {
			item.Done = true
		}
	}
	// What shipped before the hub heard of it is history, and has no tickets to let through.
	if before.ID == "" && w.Stage == graph.Shipped {
		e.Status, e.Version.Stage = graph.Done, graph.Shipped
		if on, err := time.ParseInLocation(time.DateOnly, w.ShippedOn, time.Local); err == nil {
			e.Version.ShippedAt = on.UTC()
		}
	}
	if err := s.keep(c, tx, before, e); err != nil {
		return err
	}
	if before.ID == "" {
		m.versions = append(m.versions, before)
	}
	*before = *e
	return nil
}
