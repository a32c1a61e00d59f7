package dispatch

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// findRun returns the run that ref names, or the latest of the task that it names.
func findRun(c *op.Call, v *store.View, ref string) (*graph.Entity, error) {
	e, err := c.Find(v, "id", ref)
	switch {
	case err != nil || e.Type == graph.Run:
		return e, err
	case e.Type != graph.Task:
		return nil, fault.Invalid("id", "names a %s; name a run or a task", e.Type)
	}
	run, err := LatestRun(v, e)
	if err == nil && run == nil {
		err = fault.New(fault.NotFound, "%s has no run; start one with `orghub run play %d`", e.Name(), e.Number)
	}
	return run, err
}

// findStartedRun is findRun, but for a task it passes over runs that never started.
func findStartedRun(c *op.Call, v *store.View, ref string) (*graph.Entity, error) {
	run, err := findRun(c, v, ref)
	if err != nil {
		return nil, err
	}
	if named, err := c.Find(v, "id", ref); err != nil {
		return nil, err
	} else if named.Type == graph.Task {
		if run, err = lastStarted(v, run.WorkspaceID, named.ID); err != nil {
			return nil, err
		}
	}
	if run == nil || len(run.Run.Checkpoints) == 0 {
		return nil, fault.New(fault.Conflict, "that run has not started, so it has no files yet")
	}
	return run, nil
}

func lastStarted(v *store.View, workspace, taskID string) (*graph.Entity, error) {
	for run, err := range v.All(runsQuery(workspace, taskID, 0)) {
		if err != nil || len(run.Run.Checkpoints) > 0 && !isReply(run) {
			return run, err
		}
	}
	return nil, nil
}

func (s *Service) get(c *op.Call, in op.Target) (RunView, error) {
	if err := s.settle(c.Ctx); err != nil {
		return RunView{}, err
	}
	return s.Store.Read(func(v *store.View) (RunView, error) {
		run, err := findRun(c, v, in.ID)
		if err != nil {
			return RunView{}, err
		}
		views, err := s.views(v, []*graph.Entity{run})
		if err != nil {
			return RunView{}, err
		}
		return views[0], nil
	})
}

func (s *Service) list(c *op.Call, in ListInput) (page op.Page[RunView], err error) {
	before, err := in.Position()
	if err != nil {
		return page, err
	}
	if err := s.settle(c.Ctx); err != nil {
		return page, err
	}
	err = s.Store.View(func(v *store.View) error {
		var task *graph.Entity
		if in.TaskID != "" {
			if task, err = c.FindType(v, "task_id", in.TaskID, graph.Task); err != nil {
				return err
			}
		}
		q := runsQuery(c.Workspace, idOf(task), in.Size()+1, in.Statuses...)
		q.Before = before
		found := v.All(q)
		if in.Slice != "" {
			found = inSlice(v, q, in.Slice)
		}
		runs, err := store.Take(found, q.Limit)
		if err != nil {
			return err
		}
		var next uint64
		if len(runs) > in.Size() {
			runs, next = runs[:in.Size()], runs[in.Size()-1].Ordinal
		}
		for i, run := range runs {
			runs[i] = run.Brief()
		}
		views, err := s.views(v, runs)
		page = op.NewPage(views, next)
		return err
	})
	return page, err
}

// inSlice yields the runs of a Play that a query selects.
func inSlice(v *store.View, q store.Query, slice string) iter.Seq2[*graph.Entity, error] {
	return func(yield func(*graph.Entity, error) bool) {
		for run, err := range v.Lookup(q.Workspace, graph.InSlice(slice)) {
			wanted := err != nil || (q.Before == 0 || run.Ordinal < q.Before) && (q.Parent == "" || run.ParentID == q.Parent) &&
				(len(q.Statuses) == 0 || slices.Contains(q.Statuses, run.Status))
			if wanted && !yield(run, err) {
				return
			}
		}
	}
}

func (s *Service) views(v *store.View, runs []*graph.Entity) (views []RunView, err error) {
	b, err := s.look(v)
	if err != nil {
		return nil, err
	}
	ps := newPlaces(v)
	for _, run := range runs {
		k := candidate{run: run}
		if k.task, err = v.Get(run.ParentID); err != nil {
			return nil, err
		}
		view := RunView{Run: run, Task: k.task.Brief()}
		if run.Status == graph.Queued {
			if k.place, err = ps.of(run.WorkspaceID, k.task.ParentID); err != nil {
				return nil, err
			}
			if view.Waiting, err = s.whyWaiting(v, b, k); err != nil {
				return nil, err
			}
		}
		if ses := s.sessionOf(run.ID); ses != nil && run.Status == graph.Running {
			ses.mu.Lock()
			run.Run.Usage, view.LastOutput = ses.progress.Usage, ses.lastOutput
			view.LastLine = graph.Clip(graph.OneLine(strings.ToValidUTF8(ses.lastLine, "")), 200)
			ses.mu.Unlock()
		}
		views = append(views, view)
	}
	return views, nil
}

func (s *Service) inspect(c *op.Call, in op.Target) (out Inspection, err error) {
	run, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) { return findStartedRun(c, v, in.ID) })
	if fault.Is(err, fault.Conflict) {
		return out, nil // there is nothing to show yet
	}
	if err != nil {
		return out, err
	}
	prompt, err := os.ReadFile(filepath.Join(s.Data.Run(run.ID), promptFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return out, err
	}
	out.Prompt = string(prompt)
	if _, err := os.Stat(run.Run.Dir); errors.Is(err, fs.ErrNotExist) {
		return out, nil // it was tidied away, and its branch holds its work
	}
	checkpoints, end := run.Run.Checkpoints, ""
	if run.Status != graph.Running {
		end = checkpoints[len(checkpoints)-1].Commit
	}
	out.Diff, err = s.Trees.Diff(c.Ctx, run.Run.Dir, checkpoints[0].Commit, end)
	out.Diff.Patch = string(s.Catalog.Clean([]byte(out.Diff.Patch)))
	return out, err
}

const maxCheckpoints = 50

func (s *Service) checkpointNow(c *op.Call, in op.Target) (*graph.Entity, error) {
	run, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) { return findStartedRun(c, v, in.ID) })
	if err != nil {
		return nil, err
	}
	ses := s.sessionOf(run.ID)
	switch {
	case ses == nil:
		return nil, fault.New(fault.Conflict, "%s is not running; it has a checkpoint from its end", run.Name())
	case len(run.Run.Checkpoints) >= maxCheckpoints:
		return nil, fault.New(fault.Conflict, "%s already has %d checkpoints, which is the limit", run.Name(), maxCheckpoints)
	}
	ses.tree.Lock()
	defer ses.tree.Unlock()
	return s.checkpoint(c.Ctx, run, "By "+c.Caller.Name)
}

// lastOutput is when a run last printed anything; zero if it is not running.
func (s *Service) lastOutput(runID string) time.Time {
	ses := s.sessionOf(runID)
	if ses == nil {
		return time.Time{}
	}
	ses.mu.Lock()
	defer ses.mu.Unlock()
	return ses.lastOutput
}
