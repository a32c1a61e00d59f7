package decision

import (
	"context"
	"errors"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Answers hands an agent the answers it has not been told yet.
var Answers = op.Op[op.InWorkspace, op.Page[*graph.Entity]]{
	Name:    "decision.answers",
	Summary: "Get the answers to your questions that you have not seen. Each is given once.",
}

// maxAnswers bounds one delivery; the rest come with the next.
const maxAnswers = 10

func (s *Service) answers(c *op.Call, _ op.InWorkspace) (page op.Page[*graph.Entity], err error) {
	if c.Caller.RunID != "" {
		return page, nil // these are for an agent of the same name that the hub did not start
	}
	unseen := graph.UnseenBy(c.Caller.Name)
	// Nearly always there are none, and finding that out needs no turn at the writer.
	first, err := s.store.Read(func(v *store.View) (*graph.Entity, error) { return v.First(c.Workspace, unseen) })
	if err != nil || first == nil {
		return page, err
	}
	err = c.Update(func(tx *store.Tx) (err error) {
		if page.Items, err = store.Take(tx.Lookup(c.Workspace, unseen), maxAnswers); err != nil {
			return err
		}
		for _, d := range page.Items {
			d.Decision.Unseen = false
			if err := tx.Save(d); err != nil {
				return err
			}
		}
		return nil
	})
	return page, err
}

// Wait blocks until a decision is answered.
var Wait = op.Op[WaitInput, *graph.Entity]{
	Name:    "decision.wait",
	Summary: "Wait until a decision is no longer pending or the time is up, and return it either way.",
	Needs:   []op.Scope{op.DecisionsRead},
}

// WaitInput names the decision to wait for.
type WaitInput struct {
	op.Target
	op.Timeout
}

// pollPause gathers a burst of writes into one look at the decision.
const pollPause = 20 * time.Millisecond

func (s *Service) wait(c *op.Call, in WaitInput) (*graph.Entity, error) {
	ctx, cancel := in.Context(c.Ctx)
	defer cancel()
	for {
		seen := s.store.Seq()
		d, err := s.store.Read(func(v *store.View) (*graph.Entity, error) { return c.FindType(v, "id", in.ID, graph.Decision) })
		if err != nil || d.Status != graph.Pending || ctx.Err() != nil {
			return d, err
		}
		if err := s.store.Wait(ctx, seen); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
		time.Sleep(pollPause)
	}
}
