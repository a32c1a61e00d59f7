package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"orghub/core/dispatch/worker"
)

// worktrees serialises the commands that list a repository's worktrees, which
// fail if they meet one that is half made or half removed.
var worktrees sync.Mutex

// Prepare makes the tree if it is not there.
func (Trees) Prepare(ctx context.Context, tree worker.Tree) error {
	dir, err := filepath.Abs(tree.Dir)
	if err != nil {
		return err
	}
	if exists(dir) && exists(recordPath(dir)) {
		return nil
	}
	if err := clearWay(dir); err != nil {
		return err
	}
	if tree.Dir = dir; tree.Repository == "" {
		return prepareScratch(ctx, tree)
	}
	return prepareWorktree(ctx, tree)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// clearWay deals with what a crash or a hand left. A folder without a record is
// probably half made, but nothing proves that it holds no work, so it is kept.
func clearWay(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	if err := os.Remove(recordPath(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !exists(dir) || os.Remove(dir) == nil {
		return nil
	}
	return os.Rename(dir, fmt.Sprint(dir, ".old-", time.Now().UnixMilli()))
}

// prepareScratch keeps the repository beside the folder, out of the worker's reach.
func prepareScratch(ctx context.Context, tree worker.Tree) error {
	c, err := record{GitDir: tree.Dir + ".git", Branch: cmp.Or(tree.Branch, "main")}.at(ctx, tree.Dir)
	if err != nil {
		return err
	}
	if err := os.Mkdir(c.dir, 0o700); err != nil {
		return err
	}
	if err := c.run(ctx, "init", "--quiet", "--template=", "--initial-branch="+c.Branch); err != nil {
		return err
	}
	if err := c.run(ctx, "commit", "--quiet", "--allow-empty", "--message=Start"); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(c.dir, ".git"), []byte("gitdir: "+filepath.ToSlash(c.GitDir)+"\n"), 0o600); err != nil {
		return err
	}
	return c.save()
}

// prepareWorktree makes the branch last, so that a failure leaves none behind.
func prepareWorktree(ctx context.Context, tree worker.Tree) error {
	if !exists(tree.Repository) {
		return fmt.Errorf("the repository at %s is gone; put it back, or give the task another", tree.Repository)
	}
	repository, err := command{dir: tree.Repository}.disarm(ctx)
	if err != nil {
		return err
	}
	start, err := repository.resolve(ctx, "refs/heads/"+tree.Branch)
	if err != nil {
		return err
	}
	attach := []string{"switch", "--quiet", "--no-guess", "--", tree.Branch}
	if start == "" {
		if start, err = startOf(ctx, repository, tree.Base); err != nil {
			return err
		}
		attach = []string{"switch", "--quiet", "--no-track", "--create", tree.Branch}
	} else {
		tree.After = nil
	}
	c, err := addWorktree(ctx, repository, tree, start)
	if err != nil {
		return err
	}
	if err := c.fill(ctx, tree.After, attach); err != nil {
		return errors.Join(err, c.erase())
	}
	return c.save()
}

func startOf(ctx context.Context, repository command, base string) (string, error) {
	if base == "" {
		return head(ctx, repository)
	}
	return repository.output(ctx, "rev-parse", "--verify", originRefs+base+"^{commit}")
}

func addWorktree(ctx context.Context, repository command, tree worker.Tree, start string) (*checkout, error) {
	worktrees.Lock()
	defer worktrees.Unlock()
	// Forcing twice replaces the entry of a folder that is gone, even one that a crash left locked.
	if err := repository.run(ctx, "worktree", "add", "--quiet", "--force", "--force", "--detach", "--no-checkout", tree.Dir, start); err != nil {
		return nil, err
	}
	out, err := command{dir: tree.Dir}.output(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	gitDir, commonDir, _ := strings.Cut(out, "\n")
	return record{GitDir: gitDir, CommonDir: commonDir, Branch: tree.Branch}.at(ctx, tree.Dir)
}

func (c *checkout) fill(ctx context.Context, after, attach []string) error {
	if err := c.run(ctx, "read-tree", "--reset", "-u", "HEAD"); err != nil {
		return err
	}
	for _, branch := range after {
		if conflicts, err := c.merge(ctx, "refs/heads/"+branch); conflicts != "" {
			return fmt.Errorf("branch %s, which this task depends on, conflicts with the rest in %s; merge it by hand and retry", branch, conflicts)
		} else if err != nil {
			return err
		}
	}
	worktrees.Lock()
	defer worktrees.Unlock()
	return c.run(ctx, attach...)
}

// merge names the files in conflict, if that is why it fails. A ref that does not exist is passed over.
func (c *checkout) merge(ctx context.Context, ref string) (conflicts string, _ error) {
	commit, err := c.resolve(ctx, ref)
	if commit == "" {
		return "", err
	}
	failure := c.run(ctx, "merge", "--quiet", "--ff", "--no-edit", "--message=Merge "+strings.SplitN(ref, "/", 3)[2], commit)
	if failure == nil {
		return "", nil
	}
	conflicts, err = c.output(ctx, "diff-files", "--name-only", "--diff-filter=U")
	return strings.ReplaceAll(conflicts, "\n", ", "), errors.Join(failure, err)
}
