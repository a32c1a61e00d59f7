// Package roadmap keeps projects, their VISION.md and the version cycle: propose,
// approve, execute and ship.
//
// The rules that hold a version's tasks are in work, where every route passes.
package roadmap

import (
	"sync"

	"orghub/core/decision"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/op"
	"orghub/core/settings"
	"orghub/core/store"
	"orghub/core/work"
)

// The kinds of decision that a roadmap raises.
const (
	KindProposal    = "proposal"
	KindHorizon     = "horizon"
	KindMeasurement = "measurement"
)

// A Service keeps the roadmaps.
type Service struct {
	Store     *store.Store
	Catalog   *op.Catalog
	Decisions *decision.Service
	Work      *work.Service
	Scheduler *dispatch.Service
	Health    *health.Tracker
	Data      settings.DataDir

	files sync.Mutex // one reader or writer of documents at a time
}

// Register adds the operations, and the errand that asks for a proposal.
func (s *Service) Register(cat *op.Catalog) {
	cat.Write(Save, s.save)
	cat.Read(List, list)
	cat.Read(Get, get)
	cat.Write(AddOutcome, s.addOutcome)
	cat.Write(ToggleOutcome, s.toggleOutcome)
	cat.Write(RemoveOutcome, s.removeOutcome)

	cat.Write(SaveVersion, s.saveVersion)
	cat.Write(DeleteVersion, s.deleteVersion)
	cat.Write(Reorder, s.reorder)
	cat.Do(SetHorizon, s.setHorizon)

	cat.Write(Launch, s.launch)
	cat.Read(Prompt, s.prompt)
	cat.Write(Propose, s.propose)
	cat.Write(Approve, s.approve)
	cat.Write(Reject, s.reject)

	cat.Do(GetVision, s.getVision)
	cat.Do(PutVision, s.putVision)
	cat.Do(StartVision, s.startVision)

	s.Scheduler.Teach(dispatch.Errand[answer]{Name: errandName, Schema: answerSchema, Key: "no_improvements", Prompt: s.errandPrompt, Take: s.takeAnswer})
}

// findProject returns the project that a call names.
func findProject(c *op.Call, v *store.View, ref string) (*graph.Entity, error) {
	e, err := c.FindType(v, "id", ref, graph.Initiative)
	switch {
	case err != nil:
		return nil, err
	case e.Project == nil:
		return nil, fault.Invalid("id", "names %s, which has no roadmap; give its id to project.save to make it a project", e.Name())
	case e.Archived:
		return nil, fault.New(fault.Conflict, "%s is archived; restore it first", e.Name())
	}
	return e, nil
}

// projectAbove returns the project that work is part of, or nil.
func projectAbove(v *store.View, e *graph.Entity) (*graph.Entity, error) {
	above, err := v.Ancestors(e)
	if n := len(above); n > 0 && above[n-1].Project != nil {
		return above[n-1], nil
	}
	return nil, err
}

// edit changes stored work under every rule, and returns it as it then stands.
func (s *Service) edit(c *op.Call, tx *store.Tx, id string, change func(*graph.Entity)) (*graph.Entity, error) {
	before, err := tx.Get(id)
	if err != nil {
		return nil, err
	}
	e := before.Clone()
	change(e)
	return e, s.Work.Edit(c, tx, before, e)
}

// asHub does the hub's own part of someone's call. It stays the same call, which
// remembers what the policies have said.
func asHub(c *op.Call, tx *store.Tx, do func(*store.Tx) error) error {
	caller := c.Caller
	defer func() { c.Caller = caller }()
	c.Caller = op.Caller{Actor: graph.TheHub, WorkspaceID: c.Workspace}
	return do(tx.AsHub())
}

// note leaves the hub's comment on work.
func note(tx *store.Tx, about *graph.Entity, kind, text string) error {
	return tx.AsHub().Create(&graph.Entity{Type: graph.Comment, WorkspaceID: about.WorkspaceID, ParentID: about.ID, Kind: kind, Title: graph.TitleFrom(text), Body: text})
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
