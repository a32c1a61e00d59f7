package audit

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/store"
	"orghub/core/team"
)

const (
	watchEvery = 500 * time.Millisecond
	// refreshEvery is for what the log does not tell: heartbeats, and the passing of time.
	refreshEvery = time.Minute
)

// A watch is what was last seen of a workspace whose audit is enabled.
type watch struct {
	config  string // its path, size and time
	seq     uint64
	audited time.Time
}

// Watch audits at the start, on a change and when a run starts, where that is enabled, until ctx ends.
func (s *Service) Watch(ctx context.Context) error {
	watches := map[string]*watch{}
	for ticks, starting := time.Tick(watchEvery), true; ; starting = false {
		if err := s.check(ctx, watches, starting); err != nil && ctx.Err() == nil {
			slog.Warn("could not tell whether an audit is due; trying again shortly", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
}

func (s *Service) check(ctx context.Context, watches map[string]*watch, starting bool) error {
	all, err := s.Store.Read(func(v *store.View) ([]saved, error) { return store.Take(allSettings.All(v, ""), -1) })
	if err != nil {
		return err
	}
	for _, record := range all {
		workspace, settings := record.Workspace, record.Settings
		if !settings.Enabled || settings.Config == "" {
			delete(watches, workspace)
			s.Health.Clear(warningCode(workspace))
			continue
		}
		now := watch{config: stamp(settings.Config), seq: s.Store.Seq(), audited: time.Now()}
		was, known := watches[workspace]
		if !known {
			if watches[workspace] = &now; settings.OnStart || !starting && settings.OnChange {
				s.trigger(ctx, workspace, "")
			}
			continue
		}
		edited, spawned, err := s.news(workspace, was.seq)
		if err != nil {
			return err
		}
		if settings.OnChange && (edited || now.config != was.config || now.audited.Sub(was.audited) >= refreshEvery) {
			*was = now
			s.trigger(ctx, workspace, "")
			continue
		}
		was.seq = now.seq
		for name := range spawned {
			if settings.OnSpawn {
				s.trigger(ctx, workspace, name)
			}
		}
	}
	return nil
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(path, info.Size(), info.ModTime())
}

// news reads the log for edits of the team, and for the configured agents whose runs have started.
func (s *Service) news(workspace string, after uint64) (edited bool, spawned map[string]bool, err error) {
	spawned = map[string]bool{}
	err = s.Store.View(func(v *store.View) error {
		for change, err := range v.ChangesAfter(after) {
			if err != nil {
				return err
			} else if change.WorkspaceID != workspace {
				continue
			}
			edited = edited || change.Type == graph.Agent
			if _, moved := change.Old["status"]; change.Type != graph.Run || change.Status != graph.Running || !moved && change.Action != graph.Created {
				continue
			}
			run, err := v.Changed(change)
			if err != nil {
				return err
			}
			if member, err := team.Find(v, workspace, run.Assignee); err != nil {
				return err
			} else if member != nil && member.Profile().Config != "" {
				spawned[member.Title] = true
			}
		}
		return nil
	})
	return edited, spawned, err
}

func warningCode(workspace string) string { return "team_audit_" + workspace }

// trigger audits with nobody looking, so what goes wrong becomes a warning about the hub's health.
func (s *Service) trigger(ctx context.Context, workspace, agent string) {
	s.turn.Lock()
	defer s.turn.Unlock()
	c := s.Catalog.AsHub(ctx, workspace)
	settings, err := settingsOf(c)
	if err == nil && !settings.Enabled { // an undo had the turn before
		return
	}
	r, err := s.auditAsAsked(c, Input{Agent: agent})
	problems := r.Errors
	if err != nil {
		problems = []string{err.Error()}
	}
	for _, f := range r.Files {
		if f.Conflict {
			problems = append(problems, "its section of "+f.Path+" was edited by hand")
		}
	}
	if len(problems) > 0 {
		s.Health.Set(health.Warning{
			Code: warningCode(workspace), Severity: health.SeverityWarning, Message: "The team audit is incomplete: " + graph.Clip(strings.Join(problems, "; "), 500),
			Remedy: "Run `orghub team audit --dry-run` to see what is left.",
		})
	} else if agent == "" {
		s.Health.Clear(warningCode(workspace))
	}
}
