package roadmap

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// A request is what approving a decision carries out. It lies in the decision's
// metadata, which no agent can change while it is pending.
type request struct {
	Plan     *Plan    `json:"plan,omitzero"`
	Approve  []string `json:"approve,omitempty"`
	Revoke   []string `json:"revoke,omitempty"`
	Measured *float64 `json:"measured,omitzero"`
	// Runs is how many the owner was told of, and so the most that are queued.
	Runs int `json:"runs,omitzero"`
}

const requestKey = "roadmap"

func requestOf(d *graph.Entity) (r request, _ error) {
	if err := json.Unmarshal(d.Metadata[requestKey], &r); err != nil {
		return r, fault.New(fault.Conflict, "%s no longer says what was asked; decline it, and have it asked again", d.Name())
	}
	return r, nil
}

func questionKey(kind string, about *graph.Entity) graph.Lookup {
	return graph.ByQuestionKey(kind + "/" + about.ID)
}

// ask puts a request about a project or a version to the owner. It takes the place of a pending one of its kind.
func (s *Service) ask(c *op.Call, tx *store.Tx, about, d *graph.Entity, r request) (*graph.Entity, error) {
	encoded, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	last, err := tx.First(about.WorkspaceID, questionKey(d.Decision.Kind, about))
	if err != nil {
		return nil, err
	}
	if last != nil && last.Status == graph.Pending {
		if string(last.Metadata[requestKey]) == string(encoded) {
			return last, nil
		}
		if err := s.Decisions.Cancel(c, tx, last); err != nil {
			return nil, err
		}
	}
	d.WorkspaceID, d.ParentID, d.Title = about.WorkspaceID, about.ID, graph.Clip(d.Title, graph.MaxTitle)
	d.Decision.Key, d.Metadata = d.Decision.Kind+"/"+about.ID, map[string]jsontext.Value{requestKey: encoded}
	return d, s.Decisions.Add(c, tx, d)
}

func (s *Service) askAboutMeasurement(c *op.Call, tx *store.Tx, version *graph.Entity, measured float64) (*graph.Entity, error) {
	if err := c.Need(op.DecisionsWrite); err != nil {
		return nil, err
	}
	m := version.Version.Metric
	m.Measured = &measured
	return s.ask(c, tx, version, &graph.Entity{
		Title: fmt.Sprintf("Is %v the right measurement for %s?", measured, label(version)),
		Body:  fmt.Sprintf("%s reports it, and orghub cannot check it. %s", c.Caller.Name, describe(m)),
		Decision: &graph.Question{
			Kind: KindMeasurement, IfApproved: "It is recorded. If it meets the target, the version ships once its tickets are done.", IfDeclined: "The measurement stays as it was.",
		},
	}, request{Measured: &measured})
}

// Measure is the step after the owner says whether a measurement is right.
func (s *Service) Measure(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	if d.Status != graph.Approved {
		return nil
	}
	r, err := requestOf(d)
	if err == nil {
		_, err = s.edit(c, tx, d.ParentID, func(e *graph.Entity) { e.Version.Measured = r.Measured })
	}
	return err
}
