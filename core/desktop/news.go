package desktop

import (
	"context"
	"errors"
	"slices"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// ShowInput says what the window should open.
type ShowInput struct {
	ID string `json:"id,omitzero" max:"36" jsonschema:"An entity to open."`
}

// WaitInput says where the window is in the log.
type WaitInput struct {
	op.Timeout
	After uint64 `json:"after" jsonschema:"The seq of the last reply, or of hub.status."`
}

// News is what the window should act on.
type News struct {
	Seq      uint64     `json:"seq" jsonschema:"The next call's after."`
	Alerts   []Alert    `json:"alerts"`
	Show     *ShowInput `json:"show,omitzero" jsonschema:"What desktop.show asked for."`
	Stopping bool       `json:"stopping,omitzero" jsonschema:"The hub has been told to stop."`
}

// An Alert is an entity that has come to need the owner.
type Alert struct {
	ID      string `json:"id"`
	Heading string `json:"heading" jsonschema:"The hub's own words for what happened."`
	Title   string `json:"title"`
}

const newsBatch = 500

func (s *Service) show(_ *op.Call, in ShowInput) (struct{}, error) {
	for {
		select {
		case s.shows <- in:
			return struct{}{}, nil
		case <-s.shows: // the latest one wins
		}
	}
}

func (s *Service) wait(c *op.Call, in WaitInput) (News, error) {
	ctx, cancel := in.Context(c.Ctx)
	defer cancel()
	type outcome struct {
		news News
		err  error
	}
	followed := make(chan outcome, 1)
	go func() {
		news, err := s.follow(ctx, min(in.After, s.store.Seq()))
		followed <- outcome{news, err}
	}()

	var got outcome
	select {
	case got = <-followed:
	case show := <-s.shows:
		cancel()
		got = <-followed
		got.news.Show = &show
	}
	// Or the caller has gone, and reads no reply.
	got.news.Stopping = c.Ctx.Err() != nil
	return got.news, got.err
}

// follow reads the log until it has alerts or ctx ends.
func (s *Service) follow(ctx context.Context, after uint64) (News, error) {
	news := News{Seq: after}
	for len(news.Alerts) == 0 && ctx.Err() == nil {
		err := s.store.Wait(ctx, news.Seq)
		if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			break
		}
		if err == nil {
			news, err = s.store.Read(func(v *store.View) (News, error) { return newsAfter(v, news.Seq) })
		}
		if err != nil {
			return news, err
		}
	}
	return news, nil
}

func newsAfter(v *store.View, seq uint64) (News, error) {
	news := News{Seq: seq}
	changes, err := store.Take(v.ChangesAfter(seq), newsBatch)
	if err != nil {
		return news, err
	}
	var found []*graph.Entity
	for _, change := range changes {
		if news.Seq = change.Seq; !isAlarming(change) {
			continue
		}
		e, err := v.Get(change.EntityID)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return news, err
		}
		if err == nil && e.Status == change.Status && !e.Archived && headingOf(e) != "" {
			found = append(found, e)
		}
	}
	for _, e := range found {
		// A failed run that raises a question is one piece of news, and the question is what to open.
		asksAboutIt := func(d *graph.Entity) bool { return d.Decision != nil && d.Decision.Key == e.ID }
		if e.Type != graph.Run || !slices.ContainsFunc(found, asksAboutIt) {
			news.Alerts = append(news.Alerts, Alert{ID: e.ID, Heading: headingOf(e), Title: graph.Clip(e.Title, 200)})
		}
	}
	return news, nil
}

// isAlarming picks the changes whose entity is worth reading.
func isAlarming(c *graph.Change) bool {
	switch {
	case c.Origin == graph.Imported:
		return false
	case c.Type == graph.Run:
		return c.Status == graph.RunFailed && c.Old["status"] != nil
	default:
		return c.Action == graph.Created && (c.Type == graph.Blocker || c.Type == graph.Decision && c.Status == graph.Pending)
	}
}

func headingOf(e *graph.Entity) string {
	switch {
	case e.Type == graph.Run:
		return "A run failed"
	case e.Decision != nil && e.Decision.Kind == dispatch.KindBudget:
		return "A budget has run out"
	case e.Decision != nil && e.Decision.Kind == dispatch.KindRetry, e.Kind == dispatch.KindRetry:
		return "Work has stopped"
	case e.Type == graph.Decision:
		return "A decision needs you"
	}
	return ""
}
