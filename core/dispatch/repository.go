package dispatch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

func (s *Service) addRepository(c *op.Call, in RepositoryInput) (e *graph.Entity, err error) {
	if !filepath.IsAbs(in.Path) {
		return nil, fault.Invalid("path", "must be absolute, as the hub has a working directory of its own")
	}
	root, err := s.Trees.Inspect(c.Ctx, in.Path)
	if err != nil {
		return nil, fault.Invalid("path", "cannot be used: %v", err)
	}
	err = c.Update(func(tx *store.Tx) error {
		for known, err := range tx.All(store.Query{Workspace: c.Workspace, Types: []graph.Type{graph.Repository}}) {
			if e = known; err != nil || known.URL == root {
				return err
			}
		}
		e = &graph.Entity{Type: graph.Repository, WorkspaceID: c.Workspace, Title: graph.OneLine(filepath.Base(root)), URL: root}
		return tx.Create(e)
	})
	return e, err
}

func (s *Service) tidy(c *op.Call, _ op.InWorkspace) (page op.Page[Tidied], err error) {
	folders, err := os.ReadDir(s.Data.WorkTrees())
	if errors.Is(err, fs.ErrNotExist) {
		return page, nil
	}
	if err != nil {
		return page, err
	}
	for _, folder := range folders {
		if strings.Contains(folder.Name(), ".") {
			continue // git's own, beside a tree
		}
		taskID, _, _ := strings.Cut(folder.Name(), "_")
		tidied := Tidied{Dir: s.Data.WorkTree(folder.Name())}
		tree, err := s.Store.Read(func(v *store.View) (worker.Tree, error) { return s.finishedTree(v, c.Workspace, taskID) })
		if err == nil && tree.Dir != tidied.Dir {
			continue
		}
		if err == nil {
			tidied.KeptBecause, err = s.Trees.Remove(c.Ctx, tree)
		}
		if err != nil {
			tidied.KeptBecause = err.Error()
		}
		page.Items = append(page.Items, tidied)
	}
	return page, nil
}

// finishedTree returns the tree of a closed task of the workspace, and else none.
func (s *Service) finishedTree(v *store.View, workspace, taskID string) (none worker.Tree, err error) {
	task, err := v.Get(taskID)
	if fault.Is(err, fault.NotFound) {
		return none, nil
	}
	if err != nil || task.WorkspaceID != workspace || !task.Status.Closed() && !task.Archived {
		return none, err
	}
	if running, err := v.Newest(runsQuery(task.WorkspaceID, task.ID, 1, graph.Running)); len(running) > 0 || err != nil {
		return none, err
	}
	return s.treeOf(v, task)
}
