package pipeline

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/store"
)

const (
	// A step that failed is tried again after firstRetry, and then half as often each time.
	firstRetry  = 30 * time.Second
	lastRetry   = 10 * time.Minute
	checksPause = 10 * time.Second
	// gatherPause lets a burst of writes become one look at the log.
	gatherPause = 20 * time.Millisecond
	// atOnce is how many tasks may be taking the same step. So a slow service holds up only those that need it.
	atOnce = 4
)

// A stepper knows when each task is to be looked at. Only Step's goroutine changes it.
type stepper struct {
	*Service
	seq     uint64
	due     map[string]time.Time // by task, as are the next three
	taking  map[string]bool
	paused  map[string]bool
	backoff map[string]time.Duration

	slots   map[graph.Step]chan struct{}
	results chan result
}

type result struct {
	id    string
	again time.Duration
	err   error
}

// Step takes tasks through their steps, until ctx ends.
// It leaves the log alone until the pipeline has been set up.
func (s *Service) Step(ctx context.Context) error {
	st := &stepper{
		Service: s, due: map[string]time.Time{}, taking: map[string]bool{}, paused: map[string]bool{}, backoff: map[string]time.Duration{},
		slots: map[graph.Step]chan struct{}{}, results: make(chan result),
	}
	for _, step := range graph.Intake.Enum() {
		st.slots[graph.Step(step)] = make(chan struct{}, atOnce)
	}
	for {
		if inUse, err := st.load(); err != nil {
			return err
		} else if inUse {
			return st.run(ctx)
		}
		select {
		case <-s.configured:
		case <-ctx.Done():
			return nil
		}
	}
}

// load makes every task of the pipeline due.
func (s *stepper) load() (inUse bool, err error) {
	s.seq = s.Store.Seq()
	err = s.Store.View(func(v *store.View) error {
		all, err := store.Take(allSettings.All(v, ""), -1)
		for _, settings := range all {
			tasks, listErr := store.Take(v.Lookup(settings.Workspace, graph.InPipeline), -1)
			for _, task := range tasks {
				s.due[task.ID] = time.Now()
			}
			inUse, err = true, errors.Join(err, listErr)
		}
		return err
	})
	return inUse, err
}

func (s *stepper) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for range len(s.taking) {
			<-s.results
		}
	}()
	for ctx.Err() == nil {
		changed := s.Store.Changed()
		if err := s.Store.View(s.noteChanges); err != nil {
			return err
		}
		select {
		case <-s.startDue(ctx):
		case <-changed:
			time.Sleep(gatherPause)
		case r := <-s.results:
			if delete(s.taking, r.id); ctx.Err() == nil {
				s.note(r)
			}
		case <-s.stepNow:
			s.hasten(maps.Keys(s.due))
			s.hasten(maps.Keys(s.taking))
		case <-ctx.Done():
		}
	}
	return nil
}

func (s *stepper) hasten(ids iter.Seq[string]) {
	for id := range ids {
		s.due[id] = time.Now()
	}
}

// noteChanges makes due each task of the pipeline that has changed, or on which something has.
func (s *stepper) noteChanges(v *store.View) error {
	touched := map[string]bool{}
	for c, err := range v.ChangesAfter(s.seq) {
		if err != nil {
			return err
		}
		if s.seq = c.Seq; c.Old["paused"] != nil || c.Old["parent_id"] != nil { // perhaps far above them
			s.hasten(maps.Keys(s.paused))
			s.hasten(maps.Keys(s.taking))
		}
		if c.Origin == graph.Imported {
			continue
		}
		if c.Type == graph.Task {
			touched[c.EntityID] = true
		}
		if slices.Contains([]graph.Type{graph.Task, graph.Run, graph.Decision, graph.Comment}, c.Type) && c.ParentID != "" {
			touched[c.ParentID] = true
		}
	}
	for id := range touched {
		family, err := familyOf(v, id)
		if err != nil {
			return err
		}
		for _, e := range family {
			s.due[e.ID] = time.Now()
		}
	}
	return nil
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
	return append(parts, ticket, e), err
}

// startDue begins the steps that are due, one at a time for each task. Its channel tells when the next is.
func (s *stepper) startDue(ctx context.Context) <-chan time.Time {
	var later []time.Time
	for id, at := range s.due {
		switch {
		case s.taking[id]:
		case at.After(time.Now()):
			later = append(later, at)
		default:
			delete(s.due, id)
			s.taking[id] = true
			go func() {
				again, err := s.take(ctx, id)
				s.results <- result{id, again, err}
			}()
		}
	}
	if len(later) == 0 {
		return nil
	}
	return time.After(time.Until(slices.MinFunc(later, time.Time.Compare)))
}

func (s *stepper) take(ctx context.Context, id string) (again time.Duration, _ error) {
	task, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) { return v.Get(id) })
	if err != nil || !task.Flowing() {
		return 0, err
	}
	slots := s.slots[task.Flow.Step]
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
		return s.advance(ctx, id)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// note decides when a task is looked at again, unless it has changed meanwhile.
func (s *stepper) note(r result) {
	delete(s.paused, r.id)
	switch {
	case errors.Is(r.err, errPaused):
		s.paused[r.id], r.err = true, nil
	case errors.Is(r.err, errOvertaken):
		r.again, r.err = gatherPause, nil
	}
	if r.err == nil {
		delete(s.backoff, r.id)
	} else {
		s.backoff[r.id] = pauseAfter(r.err, s.backoff[r.id])
		r.again = s.backoff[r.id]
	}
	if _, sooner := s.due[r.id]; !sooner && r.again > 0 {
		s.due[r.id] = time.Now().Add(r.again)
	}
	s.noteProblem(r.id, r.err)
}

// pauseAfter waits out a rate limit, and otherwise doubles the last pause.
func pauseAfter(err error, last time.Duration) time.Duration {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		if at, limited := known.Details["retry_at"].(time.Time); limited {
			return max(time.Until(at), time.Second)
		}
	}
	return min(max(2*last, firstRetry), lastRetry)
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
