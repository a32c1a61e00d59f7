package judge

import (
	"cmp"
	"iter"
	"path/filepath"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/policy"
	"orghub/core/store"
	"orghub/policies/sdk"
)

// Verdicts pages through the stored rulings.
var Verdicts = op.Op[VerdictsInput, op.Page[*Ruling]]{
	Name:      "policy.verdicts",
	Summary:   "List the verdicts of the last 90 days with their facts, newest first.",
	OwnerOnly: "list the policies' verdicts",
}

// VerdictsInput selects rulings.
type VerdictsInput struct {
	op.InWorkspace
	op.Paging
	EntityID string `json:"entity_id,omitzero"`
}

func verdicts(c *op.Call, v *store.View, in VerdictsInput) (page op.Page[*Ruling], err error) {
	if len(in.Cursor) > rulingIDLength {
		return page, op.ErrCursor
	}
	found := rulings.From(v, c.Workspace+"/", in.Cursor)
	if in.EntityID != "" {
		e, err := c.Find(v, "entity_id", in.EntityID)
		if err != nil {
			return page, err
		}
		found = rulingsOn(v, e, in.Cursor)
	}
	if page.Items, err = store.Take(found, in.Size()+1); len(page.Items) > in.Size() {
		page.Items, page.NextCursor = page.Items[:in.Size()], page.Items[in.Size()].ID
	}
	return page, err
}

// rulingsOn yields the rulings on an entity from one on, newest first.
func rulingsOn(v *store.View, e *graph.Entity, from string) iter.Seq2[*Ruling, error] {
	return func(yield func(*Ruling, error) bool) {
		for id, err := range rulingOf.From(v, e.ID+"/", from) {
			var r *Ruling
			found := false
			if err == nil {
				r, found, err = rulings.Get(v, e.WorkspaceID+"/"+id)
			}
			if (found || err != nil) && !yield(r, err) {
				return
			}
		}
	}
}

// Explain says why the policies ruled as they did, and how they would now.
var Explain = op.Op[op.Target, Explanation]{
	Name:    "policy.explain",
	Summary: "Show every module's verdict on a task or run, in order: the stored ones, and what an agent would be told now.",
	Needs:   []op.Scope{op.InitiativesRead, op.AgentsRead},
}

// An Explanation is the rulings on one piece of work.
type Explanation struct {
	Entity *graph.Entity `json:"entity" jsonschema:"The work; for a run, its task."`
	Past   []*Ruling     `json:"past" jsonschema:"The newest 20."`
	Now    []*Ruling     `json:"now" jsonschema:"Claiming, running, routing, the level and completing. These are not stored."`
}

func (s *Service) explain(c *op.Call, v *store.View, in op.Target) (out Explanation, err error) {
	e, err := c.Find(v, "id", in.ID)
	if err == nil && !e.Type.IsWork() && e.ParentID != "" {
		e, err = v.Get(e.ParentID)
	}
	if err != nil {
		return out, err
	}
	if !e.Type.IsWork() {
		return out, fault.Invalid("id", "names a %s, on which policies do not rule; give a task or a run", e.Type)
	}
	out.Entity = e.Brief()
	if out.Past, err = store.Take(rulingsOn(v, e, ""), 20); err != nil {
		return out, err
	}

	agent := e.Assignee
	if e.Lease != nil {
		agent = e.Lease.Holder
	}
	cases := []Case{
		{Kind: sdk.QualityGate, Moment: sdk.Spawn, Via: ViaClaim},
		{Kind: sdk.QualityGate, Moment: sdk.Spawn, Via: ViaRun},
		{Kind: sdk.Routing, Via: ViaRun},
		{Kind: sdk.AutomationLevel, Via: ViaRun},
		{Kind: sdk.QualityGate, Moment: sdk.Complete},
	}
	if e.Type != graph.Task {
		cases = cases[len(cases)-1:] // nobody starts a group
	}
	for _, k := range cases {
		k.Work, k.Actor, k.Agent = e, graph.Actor{Kind: graph.ByAgent, Name: agent}, agent
		r, err := s.Rule(c, v, k)
		if err != nil {
			return out, err
		}
		out.Now = append(out.Now, r)
	}
	return out, nil
}

// Replay tries a module on history.
var Replay = op.Op[ReplayInput, Differences]{
	Name:      "policy.replay",
	Summary:   "Say which past verdicts a module would have changed. It changes nothing.",
	OwnerOnly: "replay a policy",
}

// ReplayInput names a module and how far back to go.
type ReplayInput struct {
	op.InWorkspace
	Path  string `json:"path" jsonschema:"The absolute path of a .wasm file on the hub's machine."`
	Limit int    `json:"limit,omitzero" max:"100000" jsonschema:"How many of the newest verdicts; 10,000 unless given."`
}

// Differences is what a module would have changed.
type Differences struct {
	Name     string       `json:"name"`
	Hash     string       `json:"hash"`
	Replayed int          `json:"replayed"`
	Changed  int          `json:"changed"`
	Items    []Difference `json:"items" jsonschema:"The newest 200 of those that changed."`
}

// A Difference is a ruling, and the verdict it would have had.
type Difference struct {
	Ruling *Ruling        `json:"ruling"`
	After  policy.Verdict `json:"after"`
}

const maxDifferences = 200

func (s *Service) replay(c *op.Call, in ReplayInput) (out Differences, err error) {
	if !filepath.IsAbs(in.Path) {
		return out, fault.Invalid("path", "must be absolute, as the hub has a working directory of its own")
	}
	stored, err := s.store.Read(func(v *store.View) ([]*Ruling, error) {
		return store.Take(rulings.All(v, c.Workspace+"/"), cmp.Or(in.Limit, 10_000))
	})
	if err != nil {
		return out, err
	}
	past := make([]policy.Past, len(stored))
	for i, r := range stored {
		past[i] = policy.Past{Input: r.Input, Verdict: r.Verdict}
	}
	replayed, err := s.policies.Replay(c.Ctx, in.Path, past)
	if err != nil {
		return out, err
	}
	out = Differences{Name: replayed.Name, Hash: replayed.Hash, Replayed: len(stored)}
	for i, after := range replayed.Verdicts {
		was, is := stored[i].Verdict.Output, after.Output
		if was.Reason, is.Reason = "", ""; was != is {
			if out.Changed++; len(out.Items) < maxDifferences {
				out.Items = append(out.Items, Difference{stored[i], after})
			}
		}
	}
	return out, nil
}
