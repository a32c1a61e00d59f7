package demo

import (
	"context"
	"fmt"
	"time"

	"orghub/core/access"
	"orghub/core/activity"
	"orghub/core/client"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/op"
	"orghub/core/work"
)

const (
	day = 24 * time.Hour
	// seedLimit ends a start that waits for a run in vain.
	seedLimit = time.Minute
	owner     = ""
)

// A seeder calls the hub's operations as the owner or an agent. After a call has
// failed it makes no more, so the story need not check each.
type seeder struct {
	ctx    context.Context
	demo   *Demo
	actor  *actor
	tokens map[string]string
	err    error
}

func (d *Demo) seed(a *actor, pace time.Duration) error {
	ctx, cancel := context.WithTimeout(d.Context(), seedLimit)
	defer cancel()
	s := &seeder{ctx: ctx, demo: d, actor: a, tokens: map[string]string{}}
	s.story(pace)
	return s.err
}

func (s *seeder) call[In, Out any](who string, o op.Op[In, Out], in In) (out Out) {
	if s.err == nil {
		c := client.Client{Hub: s.demo.Address, As: client.Identity{Token: s.tokens[who]}}
		if out, s.err = c.Call(s.ctx, o, in); s.err != nil {
			s.err = fmt.Errorf("%s: %w", o.Name, s.err)
		}
	}
	return out
}

// make is call for an operation that gives an entity. It returns the id.
func (s *seeder) make[In any](who string, o op.Op[In, *graph.Entity], in In) string {
	if e := s.call(who, o, in); e != nil {
		return e.ID
	}
	return ""
}

// ago sets the hub's clock, which must only move forward.
func (s *seeder) ago(d time.Duration) { s.demo.behind.Store(int64(d)) }

func (s *seeder) admit(agent string) {
	s.tokens[agent] = s.call(owner, access.CreateToken, access.TokenInput{Name: agent}).Token
}

// task adds a task whose runs will play the scenes, in order.
func (s *seeder) task(in work.CreateInput, scenes ...scene) string {
	in.Type = graph.Task
	id := s.make(owner, work.Create, in)
	s.actor.learn(id, scenes...)
	return id
}

func (s *seeder) play(task string) []*graph.Entity {
	return s.call(owner, dispatch.Play, dispatch.PlayInput{IDs: []string{task}}).Runs
}

// run plays a task, and waits for the run's end.
func (s *seeder) run(task string) {
	for _, run := range s.play(task) {
		for s.err == nil {
			seq := s.call(owner, hub.Status, op.InWorkspace{}).Seq
			now := s.call(owner, work.Get, op.Target{ID: run.ID})
			if now != nil && now.Status != graph.Queued && now.Status != graph.Running {
				break
			}
			s.call(owner, activity.Wait, activity.WaitInput{After: seq})
		}
	}
}
