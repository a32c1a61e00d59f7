package dispatch

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// An Errand is a sort of run that answers a question about its task instead of
// doing it, such as a review. It passes the same guard and budgets as any run.
// It does not claim the task, its token only reads, and its edits of files are dropped.
type Errand[Answer any] struct {
	Name string
	// Schema is the answer's: strict, with every key required. Key is one of
	// those, by which the answer is told from other JSON in the last message.
	Schema, Key string
	// Prompt says what to do. The agent's role, the rules and related memory are added to it.
	Prompt func(v *store.View, run, task *graph.Entity) (string, error)
	// Take acts on the answer as the hub, in the transaction that ends the run, and
	// says what came of it. If it fails, so does the run, which is then tried again.
	Take func(c *op.Call, tx *store.Tx, run *graph.Entity, answer Answer) (summary string, err error)
}

type errand = Errand[jsontext.Value]

// Teach adds an errand. Call it before Run.
func (s *Service) Teach[Answer any](e Errand[Answer]) {
	s.errands[e.Name] = errand{
		Name: e.Name, Schema: e.Schema, Key: e.Key, Prompt: e.Prompt,
		Take: func(c *op.Call, tx *store.Tx, run *graph.Entity, raw jsontext.Value) (string, error) {
			var answer Answer
			if err := json.Unmarshal(raw, &answer); err != nil {
				return "", fmt.Errorf("its answer is malformed: %w", err)
			}
			return e.Take(c, tx, run, answer)
		},
	}
}

// concludeErrand is conclude for an errand.
func (s *Service) concludeErrand(ctx context.Context, run *graph.Entity, end ending) error {
	if saved := run.Run.Checkpoints; len(saved) > 0 {
		if err := s.Trees.Restore(ctx, run.Run.Dir, saved[0].Commit); err != nil && end.Failure == "" {
			end.Failure = "its folder could not be put back: " + err.Error()
		}
	}
	c, e := s.Catalog.AsHub(ctx, run.WorkspaceID), s.errands[run.Run.Errand]
	answer, failure := lastObject(end.Final, e.Key)
	if end.Failure != "" {
		failure = errors.New(end.Failure)
	}
	if failure == nil && end.Halt.As == "" {
		failure = c.Update(func(tx *store.Tx) error {
			// The run ends first, so that the answer can queue the task's next one.
			if err := s.finish(c, tx, run.ID, end, "", nil); err != nil {
				return err
			}
			summary, err := e.Take(c, tx, run, answer)
			if err != nil {
				return err
			}
			ended, err := tx.Get(run.ID)
			if err != nil {
				return err
			}
			ended.Run.Result = resultText(ended.Run, summary)
			return tx.Save(ended)
		})
		if failure == nil || isPassing(failure) {
			return failure
		}
	}
	return c.Update(func(tx *store.Tx) error { return s.finish(c, tx, run.ID, end, "", failure) })
}

// LatestWork returns the newest run that worked on a task, passing over errands, or nil.
func LatestWork(v *store.View, task *graph.Entity, statuses ...graph.Status) (*graph.Entity, error) {
	for run, err := range v.All(runsQuery(task.WorkspaceID, task.ID, 0, statuses...)) {
		if err != nil || run.Run.Errand == "" {
			return run, err
		}
	}
	return nil, nil
}
