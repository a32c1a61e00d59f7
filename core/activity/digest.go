package activity

import (
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Digest says what has been achieved lately.
var Digest = op.Op[DigestInput, *Summary]{
	Name:    "change.digest",
	Summary: "Sum up the work finished, decisions made and proof attached in the last hours.",
	Needs:   []op.Scope{op.InitiativesRead},
}

// DigestInput is the period to sum up.
type DigestInput struct {
	op.InWorkspace
	Hours int `json:"hours" max:"8784"`
}

// A Summary is what happened in a period.
type Summary struct {
	Finished  Tally `json:"finished"`
	Decisions Tally `json:"decisions" jsonschema:"Empty without the scope decisions:read."`
	Proof     Tally `json:"proof"`
	Partial   bool  `json:"partial" jsonschema:"The period held too many changes, and only the newest were counted."`
}

// A Tally counts entities and keeps the newest few changes to them.
type Tally struct {
	Count  int             `json:"count"`
	Newest []*graph.Change `json:"newest"`
}

const (
	maxDigestChanges = 5000
	maxDigestItems   = 10
)

func digest(c *op.Call, v *store.View, in DigestInput) (*Summary, error) {
	since := v.Now().Add(-time.Duration(in.Hours) * time.Hour)
	summary := &Summary{}
	settled := map[string]bool{} // only an entity's latest status counts
	read := 0
	for change, err := range v.ChangesBefore(c.Workspace, 0) {
		if err != nil {
			return nil, err
		}
		if change.At.Before(since) {
			break
		}
		if read++; read > maxDigestChanges {
			summary.Partial = true
			break
		}
		if settled[change.EntityID] || change.Action == graph.Updated && change.Old["status"] == nil {
			continue
		}
		settled[change.EntityID] = true
		if tally := summary.tallyFor(change); tally != nil && c.Caller.Has(op.ReadScope(change.Type)) {
			if tally.Count++; len(tally.Newest) < maxDigestItems {
				change.Old = nil
				tally.Newest = append(tally.Newest, change)
			}
		}
	}
	return summary, nil
}

func (s *Summary) tallyFor(change *graph.Change) *Tally {
	switch {
	case change.Action == graph.Archived || change.Action == graph.Restored || change.Action == graph.Purged:
		return nil
	case change.Type.IsWork() && change.Status == graph.Done:
		return &s.Finished
	case isDecided(change):
		return &s.Decisions
	case change.Type == graph.Artifact || change.Type == graph.Receipt:
		return &s.Proof
	}
	return nil
}

func isDecided(change *graph.Change) bool {
	return change.Type == graph.Decision && (change.Status == graph.Approved || change.Status == graph.Declined || change.Status == graph.Recorded)
}
