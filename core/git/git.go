// Package git keeps the work trees that runs work in, using the git program.
//
// A worker controls every file in its tree, so nothing there is believed: where
// the tree's repository is, and which branch is ours, is recorded beside it.
// Files are read with plumbing, as git add and git status run git inside nested
// repositories, whose configuration is the worker's.
package git

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"orghub/core/dispatch/worker"
)

// Trees implements worker.Trees. Its zero value is ready for use.
type Trees struct{}

var _ worker.Trees = Trees{}

// A record is what the hub knows of a tree.
type record struct {
	GitDir    string `json:"git_dir"`
	CommonDir string `json:"common_dir,omitzero"` // the user's repository; a scratch folder has none
	Branch    string `json:"branch"`
}

func recordPath(dir string) string { return filepath.Clean(dir) + ".json" }

func (r record) scratch() bool { return r.CommonDir == "" }
func (r record) ref() string   { return "refs/heads/" + r.Branch }

// A checkout is a tree that git can be run in.
type checkout struct {
	record
	command
}

func open(ctx context.Context, dir string) (*checkout, error) {
	data, err := os.ReadFile(recordPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no work tree at %s; it may have been tidied away: %w", dir, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	var r record
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, fmt.Errorf("reading %s: %w", recordPath(dir), err)
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("the work tree is gone: %w", err)
	}
	return r.at(ctx, dir)
}

func (r record) at(ctx context.Context, dir string) (*checkout, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	cmd := command{dir: dir}.with("GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+dir)
	if r.scratch() {
		// With only our own configuration there is nothing to disarm, which saves a process.
		return &checkout{r, cmd.with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")}, nil
	}
	cmd, err = cmd.with("GIT_COMMON_DIR=" + r.CommonDir).disarm(ctx)
	return &checkout{r, cmd}, err
}

// save marks the tree as complete.
func (c *checkout) save() error {
	data, err := json.Marshal(c.record)
	if err != nil {
		return err
	}
	return atomic.WriteFile(recordPath(c.dir), bytes.NewReader(data))
}

// Inspect returns the top folder of the repository that holds path.
func (Trees) Inspect(ctx context.Context, path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", path)
	}
	root, err := command{dir: path}.output(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("%s is not in a git work tree: %w", path, err)
	}
	root = filepath.FromSlash(root)
	_, err = head(ctx, command{dir: root})
	return root, err
}

func head(ctx context.Context, repository command) (string, error) {
	commit, err := repository.resolve(ctx, "HEAD")
	if err == nil && commit == "" {
		err = fmt.Errorf("the repository at %s has no commit to start from; make a first commit there", repository.dir)
	}
	return commit, err
}
