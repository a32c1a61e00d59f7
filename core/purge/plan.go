package purge

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/settings"
	"orghub/core/store"
)

// isCopy reports whether a table's record may quote entities, or what others said.
func isCopy(table, key string) bool {
	return slices.Contains([]string{"idempotency", "ruling", "parked", "sentinel", "pipeline-shares", "cloud-mirror", "cloud-outbox", "cloud-parked"}, table) ||
		table == "ledger" && strings.HasPrefix(key, "initiative/")
}

const (
	maxItems = 100
	// leastPhrase is the shortest of an entity's texts that is taken for a quote of it in a run's files.
	leastPhrase = 12
)

// A plan is one purge: what it erases, and where that was found.
type plan struct {
	data      settings.DataDir
	workspace string
	target    *graph.Entity // nil for the whole workspace
	whole     bool          // the target becomes a tombstone

	eraser, inFiles *eraser

	holders []string            // ids, in the order found
	fields  map[string][]string // what changes in each holder
	others  map[string]bool     // they have the text too, but are not the target
	runs    []*graph.Entity
	report  Report
}

func newPlan(c *op.Call, v *store.View, data settings.DataDir, in Input) (p *plan, err error) {
	p = &plan{data: data, whole: in.Text == "", fields: map[string][]string{}, others: map[string]bool{}, report: Report{DryRun: in.DryRun}}
	if in.ID != "" {
		if p.target, err = c.Find(v, "id", in.ID); err != nil {
			return nil, err
		}
	}
	if p.workspace = c.Workspace; !p.whole {
		p.eraser = newEraser([]string{in.Text}, nil)
		p.inFiles = p.eraser
		return p, nil
	}
	if t := p.target.Type; t == graph.Workspace || isNamed(t) {
		return nil, fault.Invalid("id", "names a %s, which cannot be emptied; give the text to remove instead", t)
	}
	words, err := wordsOf(v, p.target)
	if err != nil {
		return nil, err
	}
	var lines []string // a prompt indents and cuts what it quotes
	for line := range strings.Lines(strings.Join(words, "\n")) {
		if line = strings.TrimSpace(line); len(line) >= 2*leastPhrase {
			lines = append(lines, line, escaped(line))
		}
	}
	p.eraser = newEraser(words, lines)
	p.eraser.blank = "offered" // OrgX's wording of the same record, in a sync conflict
	p.inFiles = newEraser(slices.DeleteFunc(words, func(text string) bool { return len(text) < leastPhrase }), lines)
	return p, nil
}

// isNamed reports whether a type's title is a name that tokens or files go by.
func isNamed(t graph.Type) bool { return t == graph.Agent || t == graph.Policy }

func (p *plan) warn(format string, args ...any) {
	p.report.Warnings = append(p.report.Warnings, fmt.Sprintf(format, args...))
}

// covers reports whether the purge reaches an entity. With a target it reaches
// that, and the decisions, runs and refusals about it, which quote it.
func (p *plan) covers(id, parentID string, t graph.Type) bool {
	if p.target == nil || id == p.target.ID {
		return !isNamed(t)
	}
	return parentID == p.target.ID && (t == graph.Decision || t == graph.Run || t == graph.Refusal)
}

// mayHold spares most of the store from being decoded.
func (p *plan) mayHold(key string, encoded []byte) bool {
	if p.whole {
		return strings.Contains(key, p.target.ID) || bytes.Contains(encoded, []byte(p.target.ID))
	}
	return p.eraser.mayBeIn(encoded)
}

func (p *plan) hold(id string, fields []string) {
	if _, known := p.fields[id]; !known {
		p.holders, p.fields[id] = append(p.holders, id), fields
	}
}

// survey finds the holders and fills in the report.
func (p *plan) survey(v *store.View) error {
	if err := p.surveyEntities(v); err != nil {
		return err
	}
	if err := v.Rehearse(p.edit(true)); err != nil {
		return err
	}
	p.report.Entities = len(p.holders)
	for _, id := range p.holders[:min(len(p.holders), maxItems)] {
		e, err := v.Get(id)
		if err == nil {
			e, _, err = p.erased(e)
		}
		if err != nil {
			return err
		}
		p.report.Items = append(p.report.Items, Item{ID: id, Type: e.Type, Ref: e.Ref(), Title: graph.Clip(e.Title, 120), Fields: p.fields[id]})
	}
	if len(p.others) > 0 && p.target != nil {
		p.warn("The text is also in %s; purge it without an id to reach them.", graph.Count(len(p.others), "other record"))
	} else if len(p.others) > 0 {
		p.warn("The text stays in agents and policies, as tokens and files go by their names.")
	}
	return nil
}

func (p *plan) surveyEntities(v *store.View) (err error) {
	if p.runs, err = store.Take(v.All(store.Query{Workspace: p.workspace, Types: []graph.Type{graph.Run}}), -1); err != nil {
		return err
	}
	for _, q := range []store.Query{{}, {Archived: true}} {
		for _, t := range graph.Types {
			if q.Workspace, q.Types, q.Limit, q.Before = p.workspace, []graph.Type{t}, 500, 0; t == graph.Workspace {
				q.Workspace = ""
			}
			for more := true; more; more = q.Before != 0 {
				page, err := v.List(q)
				if err != nil {
					return err
				}
				for _, encoded := range page.Items {
					if err := p.surveyEntity(encoded); err != nil {
						return err
					}
				}
				q.Before = page.Next
			}
		}
	}
	return nil
}

func (p *plan) surveyEntity(encoded graph.Encoded) error {
	if !p.mayHold("", encoded) {
		return nil
	}
	e, err := encoded.Decode()
	if err != nil || e.WorkspaceID != p.workspace {
		return err
	}
	after, fields, err := p.erased(e)
	switch {
	case err != nil || len(fields) == 0:
		return err
	case p.covers(e.ID, e.ParentID, e.Type):
		p.hold(e.ID, fields)
		return after.Validate()
	case !p.whole:
		p.others[e.ID] = true
	}
	return nil
}

// erased returns a copy of an entity as the purge leaves it, and the fields that differ.
func (p *plan) erased(e *graph.Entity) (after *graph.Entity, fields []string, err error) {
	if p.whole && e.ID == p.target.ID {
		after = e.Clone()
		if _, err := empty(after); err != nil {
			return nil, nil, err
		}
		old, err := graph.OldValues(e, after)
		return after, slices.Sorted(maps.Keys(old)), err
	}
	encoded, err := json.Marshal(e)
	if err == nil {
		encoded, fields, err = p.eraser.json(encoded)
	}
	if err == nil {
		after, err = graph.Encoded(encoded).Decode()
	}
	return after, fields, err
}

// edit erases in the log and in the tables of copies. With count it also notes what it finds.
func (p *plan) edit(count bool) store.Edit {
	return func(table, key string, value []byte) ([]byte, error) {
		if table != store.Log && !isCopy(table, key) || !p.mayHold(key, value) {
			return value, nil
		}
		if table != store.Log {
			erased, changed, err := p.eraser.json(value)
			if count && len(changed) > 0 {
				p.report.Copies++
			}
			return erased, err
		}
		var c graph.Change
		if err := json.Unmarshal(value, &c); err != nil || c.WorkspaceID != p.workspace {
			return value, err
		}
		erased, changed, err := p.erasedChange(c, value)
		if _, held := p.fields[c.EntityID]; err != nil || !changed {
			return value, err
		} else if !held && !p.covers(c.EntityID, c.ParentID, c.Type) {
			if count && !p.whole {
				p.others[c.EntityID] = true
			}
			return value, nil
		}
		if count {
			p.report.Changes++
			p.hold(c.EntityID, nil)
		}
		return erased, nil
	}
}

func (p *plan) erasedChange(c graph.Change, encoded []byte) (erased []byte, changed bool, err error) {
	if !p.whole || c.EntityID != p.target.ID {
		erased, members, err := p.eraser.json(encoded)
		return erased, len(members) > 0, err
	}
	title, fields := c.Title, len(c.Old)
	emptyChange(&c)
	erased, err = json.Marshal(&c)
	return erased, c.Title != title || len(c.Old) != fields, err
}
