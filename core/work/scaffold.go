package work

import (
	"cmp"
	"errors"
	"fmt"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Scaffold creates a whole plan at once.
var Scaffold = op.Op[ScaffoldInput, ScaffoldOutput]{
	Name:    "work.scaffold",
	Summary: "Create a hierarchy of work with its dependencies. Either all of it is created or none.",
	Needs:   []op.Scope{op.InitiativesWrite},
}

// ScaffoldInput is a plan.
type ScaffoldInput struct {
	op.InWorkspace
	Nodes []Node `json:"nodes" max:"500" jsonschema:"Parents before their children."`
}

// A Node is one piece of a plan. Its parent_id and depends_on may name other nodes by ref.
type Node struct {
	Ref string `json:"ref,omitzero" jsonschema:"A name for this node within the call."`
	CreateInput
}

// ScaffoldOutput is what a plan became.
type ScaffoldOutput struct {
	Items []*graph.Entity   `json:"items" jsonschema:"In the order of the nodes, with short bodies."`
	Refs  map[string]string `json:"refs" jsonschema:"The id of each node that has a ref."`
}

func (s *Service) scaffold(c *op.Call, tx *store.Tx, in ScaffoldInput) (ScaffoldOutput, error) {
	out := ScaffoldOutput{Refs: map[string]string{}}
	if len(in.Nodes) == 0 {
		return out, fault.Invalid("nodes", "is empty; give at least one piece of work")
	}
	ids := make([]string, len(in.Nodes))
	for i, node := range in.Nodes {
		if _, taken := out.Refs[node.Ref]; taken {
			return out, node.blame(fault.Invalid("ref", "%q is used twice; give each node its own", node.Ref))
		}
		if !node.Type.IsWork() || node.Status == graph.Done {
			return out, node.blame(fault.Invalid("type", "must be an initiative, workstream, milestone or task that is not done yet"))
		}
		// Dependencies may point forward, so they wait until every node exists.
		node.ParentID, node.DependsOn = cmp.Or(out.Refs[node.ParentID], node.ParentID), nil
		e, err := s.create(c, tx, node.CreateInput)
		if err != nil {
			return out, node.blame(err)
		}
		if ids[i] = e.ID; node.Ref != "" {
			out.Refs[node.Ref] = e.ID
		}
	}
	for i, node := range in.Nodes {
		if len(node.DependsOn) == 0 {
			continue
		}
		var dependencies []string
		for _, ref := range node.DependsOn {
			dependencies = append(dependencies, cmp.Or(out.Refs[ref], ref))
		}
		if _, err := s.update(c, tx, UpdateInput{ID: ids[i], DependsOn: &dependencies}); err != nil {
			return out, node.blame(err)
		}
	}
	for _, id := range ids {
		e, err := tx.Get(id)
		if err != nil {
			return out, err
		}
		out.Items = append(out.Items, e.Brief())
	}
	return out, nil
}

// blame says which node an error is about.
func (n Node) blame(err error) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	blamed := *known
	blamed.Message = fmt.Sprintf("in the %s %q: %s. Nothing was created", n.Type, graph.Clip(n.Title, 60), known.Message)
	return &blamed
}
