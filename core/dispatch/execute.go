package dispatch

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/store"
)

// launch runs a session that has been committed, until it ends or ctx does.
func (s *Service) launch(hub context.Context, ses *session) {
	ctx, cancel := context.WithCancelCause(hub)
	ses.cancel, ses.dir = cancel, s.Data.Run(ses.run.ID)
	s.mu.Lock()
	s.sessions[ses.run.ID] = ses
	delete(s.setbacks, candidate{task: ses.task, run: ses.run}.key())
	s.mu.Unlock()

	s.busy.Go(func() {
		defer cancel(nil)
		end := s.execute(ctx, ses)
		ses.tree.Lock()
		s.concludeInTheEnd(hub, ses.run.ID, end)
		ses.tree.Unlock()

		s.mu.Lock()
		delete(s.sessions, ses.run.ID)
		s.mu.Unlock()
		close(ses.ended)
		s.reconsider()
		if err := s.settle(hub); err != nil {
			slog.Debug("the hub stopped before the next run could start")
		}
	})
}

func (s *Service) execute(ctx context.Context, ses *session) ending {
	deadline := deadlineOf(ses.settings, ses.run.Run)
	defer time.AfterFunc(deadline, func() {
		ses.cancel(halt{As: graph.RunFailed, Reason: fmt.Sprintf("It was still running after %v.", deadline)})
	}).Stop()

	outcome, err := s.work(ctx, ses, deadline)
	if err != nil {
		// It never reached a model, so its cost is known.
		outcome = worker.Outcome{Failure: "It could not start: " + err.Error(), Usage: graph.Usage{CostUSD: new(0.0)}}
	}
	stopped, ours := errors.AsType[halt](context.Cause(ctx))
	switch {
	case outcome.Capped:
		stopped = costCap(ses.run.Run)
	case !ours && ctx.Err() != nil:
		stopped = halt{As: graph.Interrupted, Reason: "The hub was shut down."}
	}
	return ses.end(outcome, stopped)
}

// work readies the tree and the prompt, and runs the worker.
func (s *Service) work(ctx context.Context, ses *session, deadline time.Duration) (_ worker.Outcome, err error) {
	if ses.log, err = openLog(ses.dir); err != nil {
		return worker.Outcome{}, err
	}
	defer func() {
		if err := ses.log.close(); err != nil {
			slog.Warn("a run's log is incomplete", "run", ses.run.ID, "error", err)
		}
	}()

	var brief briefing
	var briefErr error
	var briefed sync.WaitGroup
	briefed.Go(func() { brief, briefErr = s.brief(ctx, ses) })
	err = s.prepareTree(ctx, ses)
	briefed.Wait()
	if err := errors.Join(err, briefErr); err != nil {
		return worker.Outcome{}, err
	}
	if err := os.WriteFile(filepath.Join(ses.dir, promptFile), []byte(brief.prompt), 0o600); err != nil {
		return worker.Outcome{}, err
	}
	ses.started = sync.OnceFunc(func() { s.markDelivered(ctx, ses.run, brief.handoffs) })

	token, revoke := s.Door.Admit(callerOf(ses.run))
	defer revoke()
	run, job := ses.run, ses.run.Run
	state := stateDir(ses.dir)
	if err := os.MkdirAll(state, 0o700); err != nil {
		return worker.Outcome{}, err
	}
	return s.Runtimes[job.Runtime].Run(ctx, worker.Job{
		RunID: run.ID, Setup: ses.settings.Runtimes[job.Runtime], Agent: run.Assignee, Dir: job.Dir, State: state,
		Prompt: brief.prompt, Schema: []byte(cmp.Or(s.errands[job.Errand].Schema, reportSchema)), Tier: job.Tier, Model: job.Model, Session: job.Session, Earlier: job.SessionUsage,
		MCPURL: s.MCPURL, Token: token, Private: []string{s.Data.HubFile(), s.Data.Store()}, MaxCostUSD: job.MaxCostUSD, Deadline: deadline,
		Env: []string{
			"ORGX_RUN_ID=" + run.ID, "ORGX_TASK_ID=" + run.ParentID, "ORGX_INITIATIVE_ID=" + job.InitiativeID,
			"ORGX_WORKSTREAM_ID=" + idOf(ses.place.workstream), "ORGX_AGENT_NAME=" + run.Assignee,
		},
	}, ses)
}

func stateDir(runDir string) string { return filepath.Join(runDir, "state") }

func (s *Service) prepareTree(ctx context.Context, ses *session) error {
	ses.tree.Lock()
	defer ses.tree.Unlock()
	tree, err := s.Store.Read(func(v *store.View) (worker.Tree, error) { return s.treeOf(v, ses.task) })
	if err != nil {
		return err
	}
	if tree.Dir != ses.run.Run.Dir {
		return errors.New("its repository changed just as it started")
	}
	if err := s.Trees.Prepare(ctx, tree); err != nil {
		return err
	}
	_, err = s.checkpoint(ctx, ses.run, "Start")
	return err
}

// dirOf names the repository too, so that a task that is given one, or another,
// gets a new folder and keeps the old.
func (s *Service) dirOf(p *place, task *graph.Entity) string {
	if id := p.repository(task); id != "" {
		return s.Data.WorkTree(task.ID + "_" + id[:graph.MinIDPrefix])
	}
	return s.Data.WorkTree(task.ID)
}

// treeOf says where a task is worked on. It builds on the work it depends on,
// and on its subtasks.
func (s *Service) treeOf(v *store.View, task *graph.Entity) (tree worker.Tree, err error) {
	p, err := newPlaces(v).of(task.WorkspaceID, task.ParentID)
	if err != nil {
		return tree, err
	}
	tree = worker.Tree{Dir: s.dirOf(p, task), Branch: branchOf(task)}
	id := p.repository(task)
	if id == "" {
		return tree, nil
	}
	repository, err := v.Get(id)
	if err != nil {
		return tree, err
	}
	if repository.Archived {
		return tree, fmt.Errorf("its %s is archived; restore it, or choose another", repository.Name())
	}
	if tree.Repository = repository.URL; task.Flow != nil {
		tree.Base = task.Flow.Base // so that its pull request holds nothing else
		return tree, nil
	}
	earlier := []string{task.ID}
	for _, level := range append([]*graph.Entity{task}, p.above...) {
		earlier = append(earlier, level.DependsOn...)
	}
	for _, id := range earlier {
		tasks, err := tasksUnder(v, id, maxSlice)
		if err != nil {
			return tree, err
		}
		for _, t := range tasks {
			if t.Status == graph.Done && t.ID != task.ID {
				tree.After = append(tree.After, branchOf(t))
			}
		}
	}
	return tree, nil
}

// checkpoint saves a run's files with its place in the log. The caller holds its tree.
func (s *Service) checkpoint(ctx context.Context, run *graph.Entity, label string) (saved *graph.Entity, err error) {
	seq := s.Store.Seq()
	commit, err := s.Trees.Checkpoint(ctx, run.Run.Dir, label)
	if err != nil {
		return nil, err
	}
	err = s.Store.Update(ctx, store.ByHub, func(tx *store.Tx) error {
		if saved, err = tx.Get(run.ID); err != nil {
			return err
		}
		saved.Run.Checkpoints = append(saved.Run.Checkpoints, graph.Checkpoint{Commit: commit, Label: label, At: tx.Now(), Seq: seq})
		return tx.Save(saved)
	})
	return saved, err
}

// recover ends the runs that were under way when the hub was killed.
func (s *Service) recover(ctx context.Context) error {
	orphans, err := s.Store.Read(func(v *store.View) (all []*graph.Entity, err error) {
		workspaces, err := allWorkspaces(v)
		for i := 0; i < len(workspaces) && err == nil; i++ {
			var runs []*graph.Entity
			runs, err = store.Take(v.All(runsQuery(workspaces[i].ID, "", 0, graph.Running)), -1)
			all = append(all, runs...)
		}
		return all, err
	})
	if err != nil {
		return err
	}
	for _, run := range orphans {
		dir := s.Data.Run(run.ID)
		if err := s.Machine.Reap(ctx, run.ID, stateDir(dir)); err != nil {
			slog.Error("could not end what a run left behind", "run", run.ID, "error", err)
		}
		var end ending
		data, err := os.ReadFile(filepath.Join(dir, endingFile))
		if err == nil {
			err = json.Unmarshal(data, &end)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			slog.Warn("could not read how far a run had come", "run", run.ID, "error", err)
		}
		if !end.Over {
			end.Halt = halt{As: graph.Interrupted, Reason: "The hub stopped unexpectedly. The run may have used more than is shown."}
		}
		s.concludeInTheEnd(ctx, run.ID, end)
	}
	return nil
}
