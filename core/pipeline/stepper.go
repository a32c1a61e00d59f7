package pipeline

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/store"
)

const (
	// retryPause is how soon a step that failed is tried again, and checksPause how often checks are read.
	retryPause  = 30 * time.Second
	checksPause = 10 * time.Second
	// gatherPause lets a burst of writes become one look at the log.
	gatherPause = 20 * time.Millisecond
)

// Step takes tasks through their steps, until ctx ends.
// It leaves the log alone until the pipeline has been set up.
func (s *Service) Step(ctx context.Context) error {
	seq := s.Store.Seq()
	due := map[string]time.Time{} // by task
	inUse := false
	err := s.Store.View(func(v *store.View) error {
		all, err := store.Take(allSettings.All(v, ""), -1)
		for _, settings := range all {
			tasks, listErr := store.Take(v.Lookup(settings.Workspace, graph.InPipeline), -1)
			for _, task := range tasks {
				due[task.ID] = time.Now()
			}
			inUse, err = true, errors.Join(err, listErr)
		}
		return err
	})
	if err != nil {
		return err
	}
	if !inUse {
		select {
		case <-s.configured:
		case <-ctx.Done():
		}
	}
	for ctx.Err() == nil {
		changed := s.Store.Changed()
		if seq, err = s.noteChanges(seq, due); err != nil {
			return err
		}
		var next <-chan time.Time
		if s.stepDue(ctx, due); len(due) > 0 {
			next = time.After(time.Until(slices.MinFunc(slices.Collect(maps.Values(due)), time.Time.Compare)))
		}
		select {
		case <-changed:
			time.Sleep(gatherPause)
		case <-s.stepNow:
			for id := range due {
				due[id] = time.Now()
			}
		case <-next:
		case <-ctx.Done():
		}
	}
	return nil
}

// noteChanges makes due each task of the pipeline that has changed, or on which something has.
func (s *Service) noteChanges(seq uint64, due map[string]time.Time) (uint64, error) {
	err := s.Store.View(func(v *store.View) error {
		touched := map[string]bool{}
		for c, err := range v.ChangesAfter(seq) {
			if err != nil {
				return err
			}
			if seq = c.Seq; c.Type == graph.Task && c.Origin != graph.Imported {
				touched[c.EntityID] = true
			}
			if slices.Contains([]graph.Type{graph.Run, graph.Decision, graph.Comment}, c.Type) && c.ParentID != "" && c.Origin != graph.Imported {
				touched[c.ParentID] = true
			}
		}
		for id := range touched {
			family, err := familyOf(v, id)
			if err != nil {
				return err
			}
			for _, e := range family {
				due[e.ID] = time.Now()
			}
		}
		return nil
	})
	return seq, err
}

// familyOf returns the ticket and the parts to which an entity belongs, if it is a task of the pipeline.
func familyOf(v *store.View, id string) ([]*graph.Entity, error) {
	e, err := v.Get(id)
	if err != nil || e.Flow == nil {
		return nil, err
	}
	ticket, err := ticketOf(v, e)
	if err != nil {
		return nil, err
	}
	parts, err := partsOf(v, ticket)
	return append(parts, ticket), err
}

func (s *Service) stepDue(ctx context.Context, due map[string]time.Time) {
	for id, at := range due {
		if at.After(time.Now()) || ctx.Err() != nil {
			continue
		}
		again, err := s.advance(ctx, id)
		if delete(due, id); err != nil && !errors.Is(err, errOvertaken) {
			again = retryPause
		} else {
			err = nil
		}
		if again > 0 {
			due[id] = time.Now().Add(again)
		}
		if ctx.Err() == nil {
			s.noteProblem(id, err)
		}
	}
}

// noteProblem keeps why a task cannot go on, for its card and for the hub's health.
func (s *Service) noteProblem(taskID string, err error) {
	const code = "pipeline"
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		if delete(s.problems, taskID); len(s.problems) == 0 {
			s.Health.Clear(code)
		}
		return
	}
	problem := graph.Clip(string(s.Keys.Redact([]byte(err.Error()))), graph.MaxTitle)
	if s.problems[taskID] != problem {
		slog.Warn("a step of the pipeline failed, and will be tried again", "task", taskID, "error", problem)
	}
	s.problems[taskID] = problem
	s.Health.Set(health.Warning{
		Code: code, Severity: health.SeverityWarning, Message: fmt.Sprintf("%s of the pipeline cannot go on: %s", graph.Count(len(s.problems), "task"), problem),
		Remedy: "It is tried again by itself. `orghub pipeline` shows what each waits for.",
	})
}
