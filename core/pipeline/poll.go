package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/op"
	"orghub/core/pipeline/outside"
	"orghub/core/store"
)

// Poll looks at the services without waiting for their turn.
var Poll = op.Op[op.InWorkspace, struct{}]{
	Name: "pipeline.poll", Summary: "Look for new tickets, comments, checks and merges now, and try again the steps that failed.", OwnerOnly: "poll the trackers",
}

// A scope is what one poll looks at.
type scope struct{ tickets, pulls bool }

var everything = scope{true, true}

const (
	pollTick    = time.Minute
	pullTicks   = 2
	ticketTicks = 5
)

// Watch polls the services until ctx ends. It sleeps while the pipeline is not set up.
func (s *Service) Watch(ctx context.Context) error {
	for tick := 0; ; tick++ {
		all, err := s.Store.Read(func(v *store.View) ([]stored, error) { return store.Take(allSettings.All(v, ""), -1) })
		if err != nil {
			return err
		}
		var next <-chan time.Time
		for _, settings := range all {
			if len(settings.Repositories) > 0 {
				next = time.After(pollTick)
			}
			if err := s.poll(ctx, settings.Workspace, scope{tickets: tick%ticketTicks == 0, pulls: tick%pullTicks == 0}); err != nil {
				slog.Debug("a poll failed, as the hub's health shows", "error", err)
			}
		}
		select {
		case <-next:
		case <-s.lookNow:
			tick = -1
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Service) poll(ctx context.Context, workspace string, what scope) error {
	if what == (scope{}) {
		return nil
	}
	s.polling.Lock()
	defer s.polling.Unlock()
	var settings Settings
	var tasks []*graph.Entity
	err := s.Store.View(func(v *store.View) (err error) {
		if settings, err = settingsOf(v, workspace); err == nil {
			tasks, err = store.Take(v.Lookup(workspace, graph.InPipeline), -1)
		}
		return err
	})
	tasks = slices.DeleteFunc(tasks, func(e *graph.Entity) bool { return e.Status.Closed() || e.Purged })
	p := poller{s, s.asMirror(ctx, workspace), settings, tasks}
	if err := p.report("its tasks", err); err != nil {
		return err
	}
	maps.DeleteFunc(s.read, func(_ string, r reading) bool { return time.Since(r.lastSeen) > time.Hour })
	// Pull requests go first, so that a ticket that a merge closed finds its work merged.
	if what.pulls {
		err = p.report("pull requests", p.pollPulls())
	}
	if what.tickets {
		err = errors.Join(err, p.report("Linear", p.pollTickets(Linear, settings.Linear)), p.report("GitHub issues", p.pollTickets(GitHub, settings.GitHubIssues)))
	}
	return err
}

// A poller is one look at the services, for one workspace.
type poller struct {
	*Service
	call     *op.Call
	settings Settings
	tasks    []*graph.Entity // those of the pipeline that are open
}

func (p poller) report(what string, err error) error {
	code := "pipeline:" + what + ":" + p.call.Workspace[:graph.MinIDPrefix]
	if err == nil || p.call.Ctx.Err() != nil {
		p.Health.Clear(code)
		return err
	}
	p.Health.Set(health.Warning{
		Code: code, Severity: health.SeverityWarning, Message: "The pipeline cannot follow " + what + ": " + graph.Clip(err.Error(), graph.MaxTitle),
		Remedy: "It is tried again by itself. Settings has a test for each service and repository.",
	})
	return err
}

// A reading says which update of something its comments were last read for.
type reading struct {
	updated   time.Time // by the service's clock
	firstSeen time.Time // by ours
	lastSeen  time.Time
	final     bool
}

// ifUpdated reads a thing's comments unless they have been read since its last update. GitHub's
// times are whole seconds, so only a reading that is clear of that second is the last.
func (p poller) ifUpdated(key string, updated time.Time, read func() error) error {
	last := p.read[key]
	if !last.updated.Equal(updated) {
		last = reading{updated: updated, firstSeen: time.Now()}
	}
	if last.lastSeen = time.Now(); !last.final {
		last.final = last.lastSeen.Sub(last.firstSeen) > 2*time.Second
		if err := read(); err != nil {
			return err
		}
	}
	p.read[key] = last
	return nil
}

// pollPulls costs one free request a repository while nothing changes.
func (p poller) pollPulls() (err error) {
	for _, r := range p.settings.Repositories {
		tasks := slices.DeleteFunc(slices.Clone(p.tasks), func(e *graph.Entity) bool { return e.RepositoryID != r.ID || e.Flow.Pull == 0 })
		if len(tasks) > 0 {
			err = errors.Join(err, p.pollRepository(r.GitHub, tasks))
		}
	}
	return err
}

func (p poller) pollRepository(slug string, tasks []*graph.Entity) error {
	ctx := p.call.Ctx
	forge, err := p.forge(ctx)
	if err != nil {
		return err
	}
	open, err := forge.Pulls(ctx, slug)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		err = errors.Join(err, p.pollPull(forge, slug, task, open))
	}
	return err
}

func (p poller) pollPull(forge outside.Forge, slug string, task *graph.Entity, open []outside.Pull) (err error) {
	ctx := p.call.Ctx
	var pull outside.Pull
	if i := slices.IndexFunc(open, func(o outside.Pull) bool { return o.Number == task.Flow.Pull }); i >= 0 {
		pull = open[i]
	} else if pull, err = forge.Pull(ctx, slug, task.Flow.Pull); err != nil {
		return err
	}
	if pull.State != outside.Open {
		return p.closeWith(ctx, task, pull.State)
	}
	return p.ifUpdated(task.Flow.PullURL, pull.Updated, func() error {
		comments, err := forge.PullComments(ctx, slug, pull.Number)
		if err != nil {
			return err
		}
		return p.takeComments(task, GitHub, comments, false)
	})
}

// closeWith closes a task and its parts, as its pull request or its ticket was closed.
func (s *Service) closeWith(ctx context.Context, task *graph.Entity, state outside.State) error {
	status := graph.Cancelled
	if state == outside.Done {
		status = graph.Done
	}
	c := s.asMirror(ctx, task.WorkspaceID)
	return c.Update(func(tx *store.Tx) error {
		parts, err := partsOf(tx.View, task)
		for _, e := range append(parts, task) {
			if err == nil {
				err = s.edit(c, tx, e.Clone(), func(e *graph.Entity) {
					if !e.Status.Closed() {
						e.Status = status
					}
				})
			}
		}
		return err
	})
}
