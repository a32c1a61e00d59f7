package roadmap

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/store"
)

const (
	// Documents are polled: unlike file events, that also follows an editor's rename and a checkout.
	pollEvery  = 500 * time.Millisecond
	retryAfter = 30 * time.Second
)

// A watched project is what the watcher needs of one between two changes of the store.
type watched struct {
	project *graph.Entity
	path    string
	due     time.Time // of its next proposal
	owes    bool
}

// A sighting is how a document was when it was last dealt with.
type sighting struct {
	stamp   string
	retryAt time.Time // zero unless something failed
}

// Run keeps each project's cadence, and its document in step with the graph, until ctx
// ends. While there is no project it sleeps until the store changes.
func (s *Service) Run(ctx context.Context) error {
	var projects []watched
	seen, seq := map[string]sighting{}, uint64(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
		changed := s.Store.Changed()
		if seq != s.Store.Seq() {
			var err error
			seq = s.Store.Seq()
			if projects, err = s.Store.Read(s.projects); err != nil && ctx.Err() == nil {
				slog.Warn("could not list the projects; trying again after the next change", "error", err)
			}
		}
		seen = s.tendAll(ctx, projects, seen)
		if len(projects) == 0 {
			select {
			case <-ctx.Done():
			case <-changed:
			}
		}
	}
}

func (s *Service) projects(v *store.View) (all []watched, _ error) {
	for workspace, err := range v.Workspaces() {
		if err != nil {
			return nil, err
		}
		for project, err := range v.Lookup(workspace.ID, graph.Projects) {
			if err != nil {
				return nil, err
			}
			w, err := s.watch(v, project)
			if err != nil {
				return nil, err
			}
			all = append(all, w)
		}
	}
	return all, nil
}

func (s *Service) watch(v *store.View, project *graph.Entity) (w watched, _ error) {
	f, err := s.locate(v, project)
	if err != nil {
		return w, err
	}
	t, _, err := turns.Get(v, project.ID)
	if err != nil {
		return w, err
	}
	owing, err := store.Take(owed.All(v, project.ID+"/"), 1)
	return watched{project: project, path: f.path(), due: t.due(project), owes: len(owing) > 0}, err
}

func (s *Service) tendAll(ctx context.Context, projects []watched, seen map[string]sighting) map[string]sighting {
	next := make(map[string]sighting, len(projects))
	for i := range projects {
		w := &projects[i]
		next[w.project.ID] = s.tend(ctx, w, seen[w.project.ID])
		delete(seen, w.project.ID)
	}
	for id := range seen { // archived since
		s.Health.Clear(warningCode(id))
	}
	return next
}

func warningCode(projectID string) string { return "project_" + projectID }

// tend acts on one project if anything has changed. Nobody is looking, so what fails becomes a warning.
func (s *Service) tend(ctx context.Context, w *watched, last sighting) sighting {
	now, seen := s.Store.Now(), sighting{stamp: w.path}
	if info, err := os.Stat(w.path); err == nil {
		seen.stamp = fmt.Sprint(w.path, info.Size(), info.ModTime(), info.Mode())
	}
	due := !w.due.IsZero() && !w.due.After(now)
	if seen.stamp == last.stamp && (now.Before(last.retryAt) || last.retryAt.IsZero() && !due && !w.owes) {
		return last
	}
	c := s.Catalog.AsHub(ctx, w.project.WorkspaceID)
	s.files.Lock()
	project, f, err := s.open(c, w.project.ID)
	if err == nil {
		err = s.reconcile(ctx, project, f)
	}
	s.files.Unlock()
	if w.owes = false; due {
		err = errors.Join(err, c.Update(func(tx *store.Tx) error {
			if err := s.keepCadence(c, tx, w.project.ID); err != nil {
				return err
			}
			t, _, err := turns.Get(tx.View, w.project.ID)
			w.due = t.due(w.project) // a turn that is passed over leaves nothing in the log
			return err
		}))
	}
	if err == nil || ctx.Err() != nil {
		s.Health.Clear(warningCode(w.project.ID))
		return seen
	}
	s.Health.Set(health.Warning{
		Code: warningCode(w.project.ID), Severity: health.SeverityWarning, Message: fmt.Sprintf("The project “%s” is not up to date: %v", graph.Clip(w.project.Title, 80), err),
		Remedy: "Put that right, and orghub tries again by itself.",
	})
	seen.retryAt = now.Add(retryAfter)
	return seen
}
