package purge

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/store"
)

// wordFields are the members of an entity in which a tombstone keeps no words.
var wordFields = []string{"title", "body", "thread", "labels", "url", "topic", "done_when", "metadata", "decision", "receipt", "run", "ticket", "loop", "flow", "project", "version"}

// empty takes the words out of an entity and returns them. What is left holds the
// graph together, and tells an import that it has had this record.
func empty(e *graph.Entity) (words []string, err error) {
	words = append([]string{e.Title, e.Body, e.Thread, e.URL, e.Topic, e.DoneWhen}, e.Labels...)
	e.Title, e.Body, e.Thread, e.URL, e.Topic, e.DoneWhen, e.Labels = Gone, "", "", "", "", "", nil
	if q := e.Decision; q != nil {
		words = append(words, q.Answer, q.Note, q.IfApproved, q.IfDeclined)
		q.Answer, q.Note, q.IfApproved, q.IfDeclined, q.Options = "", "", "", "", slices.Clone(q.Options)
		for i := range q.Options {
			words, q.Options[i].Label = append(words, q.Options[i].Label), Gone
		}
	}
	if e.Receipt != nil {
		words, e.Receipt.Evidence = append(words, e.Receipt.Evidence...), nil
	}
	if t := e.Ticket; t != nil {
		words = append(words, t.Constraints, t.Context, t.TestPlan)
		t.Constraints, t.Context, t.TestPlan = "", "", ""
	}
	if l := e.Loop; l != nil {
		words, e.Loop = append(words, l.SystemPrompt), nil
		for _, step := range l.Steps {
			words = append(words, step.Description)
		}
		for _, section := range l.Sections {
			words = append(words, section.Content)
		}
	}
	if f := e.Flow; f != nil {
		words = append(words, f.Identifier, f.PullURL)
		f.Identifier, f.PullURL = "", ""
	}
	words = append(words, emptyRoadmap(e)...)
	if e.Run != nil {
		words, e.Run.Result = append(words, e.Run.Result), ""
	}
	for name, value := range e.Metadata {
		var decoded any
		if err := json.Unmarshal(value, &decoded); err != nil {
			return nil, err
		}
		if kept := digestsIn(name, decoded, &words); kept == nil {
			delete(e.Metadata, name)
		} else if e.Metadata[name], err = json.Marshal(kept, json.Deterministic(true)); err != nil {
			return nil, err
		}
	}
	return words, nil
}

// emptyRoadmap keeps a version's name and stage, which hold its tasks.
func emptyRoadmap(e *graph.Entity) (words []string) {
	if p := e.Project; p != nil {
		words = append(words, p.Guardrails)
		for _, o := range p.Outcomes {
			words = append(words, o.Text)
		}
		p.Guardrails, p.Outcomes = "", nil
	}
	if v := e.Version; v != nil {
		words = append(words, v.SuccessCriteria)
		for _, item := range v.Items {
			words = append(words, item.Title)
		}
		if v.Items = nil; v.Bound() {
			v.SuccessCriteria = Gone
		}
	}
	return words
}

// digestsIn returns a value of metadata with nothing but its digests, by which
// imports know a record, or nil if it has none. It adds the other strings to words.
func digestsIn(name string, value any, words *[]string) any {
	switch value := value.(type) {
	case string:
		if strings.HasSuffix(name, "digest") {
			return value
		}
		*words = append(*words, value)
	case []any:
		for _, item := range value {
			digestsIn("", item, words)
		}
	case map[string]any:
		maps.DeleteFunc(value, func(name string, member any) bool { return digestsIn(name, member, words) == nil })
		if len(value) > 0 {
			return value
		}
	}
	return nil
}

// wordsOf returns all that an entity says or has said.
func wordsOf(v *store.View, e *graph.Entity) ([]string, error) {
	words, err := empty(e.Clone())
	if err != nil {
		return nil, err
	}
	for change, err := range v.History(e.LastChange) {
		if err != nil {
			return nil, err
		}
		old, err := json.Marshal(change.Old)
		if err != nil {
			return nil, err
		}
		was, err := graph.Encoded(old).Decode()
		if err != nil {
			return nil, err
		}
		earlier, err := empty(was)
		if err != nil {
			return nil, err
		}
		words = append(words, earlier...)
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(text string) bool { return len(text) < minText || text == Gone }), nil
}

// emptyChange takes the words out of a change to a tombstone.
func emptyChange(c *graph.Change) {
	c.Title = Gone
	maps.DeleteFunc(c.Old, func(name string, _ jsontext.Value) bool { return slices.Contains(wordFields, name) })
}
