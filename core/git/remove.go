package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"orghub/core/dispatch/worker"
)

// Remove deletes a tree and its checkpoints, unless that could lose work. The branch stays.
func (Trees) Remove(ctx context.Context, tree worker.Tree) (string, error) {
	if !exists(tree.Dir) {
		return "", nil
	}
	c, err := open(ctx, tree.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "the hub has no record of making it", nil
	} else if err != nil {
		return "", err
	}
	for _, objection := range []func(context.Context) (string, error){c.uncommitted, c.nested, c.unshared} {
		if why, err := objection(ctx); why != "" || err != nil {
			return why, err
		}
	}
	deletions, err := c.output(ctx, "for-each-ref", "--format=delete %(refname)", c.checkpoints())
	if err == nil && deletions != "" {
		_, err = c.feed(ctx, deletions+"\n", "update-ref", "--no-deref", "--stdin")
	}
	if err != nil {
		return "", err
	}
	return "", c.erase()
}

// erase does by hand what git worktree remove does, as that trusts the tree's .git file.
func (c *checkout) erase() error {
	if err := os.RemoveAll(c.dir); err != nil {
		return err
	}
	worktrees.Lock()
	defer worktrees.Unlock()
	return errors.Join(os.RemoveAll(c.GitDir), os.RemoveAll(recordPath(c.dir)))
}

func (c *checkout) uncommitted(ctx context.Context) (string, error) {
	_, committed, err := c.tip(ctx)
	if err != nil {
		return "", err
	}
	if object, err := c.snapshot(ctx); err != nil || object == committed {
		return "", err
	}
	return "it has uncommitted changes", nil
}

// nested looks for other repositories, submodules included, whose work ours does not hold.
func (c *checkout) nested(ctx context.Context) (string, error) {
	out, err := c.output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return "", err
	}
	for name := range records(out) {
		if exists(filepath.Join(c.dir, name, ".git")) {
			return "it holds another repository, " + strings.TrimSuffix(name, "/"), nil
		}
	}
	return "", nil
}

func (c *checkout) unshared(ctx context.Context) (string, error) {
	if c.scratch() {
		if count, err := c.output(ctx, "rev-list", "--count", "HEAD", c.ref(), "--"); err != nil || count == "1" {
			return "", err
		}
		return "it is a scratch folder, and holds the only copy of its files", nil
	}
	// Being merged into another task's branch does not count.
	ours := c.Branch
	if prefix := path.Dir(ours); prefix != "." {
		ours = prefix + "/*"
	}
	only, err := c.output(ctx, "rev-list", "--max-count=1", "HEAD", c.ref(), "--not", "--exclude="+ours, "--branches", "--remotes", "--")
	if err != nil || only == "" {
		return "", err
	}
	return "it has commits that are neither pushed nor merged", nil
}
