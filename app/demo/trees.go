package demo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"orghub/core/dispatch/worker"
)

// A snapshot is the text of a folder's files, by path.
type snapshot map[string]string

// trees stands in for git, which reads the user's configuration and may be missing.
type trees struct {
	mu      sync.Mutex
	commits map[string]snapshot
}

func newTrees() *trees { return &trees{commits: map[string]snapshot{}} }

func (*trees) Inspect(context.Context, string) (string, error) {
	return "", errors.New("the demo has no repositories")
}

func (*trees) Prepare(_ context.Context, tree worker.Tree) error { return os.MkdirAll(tree.Dir, 0o700) }

func (t *trees) Checkpoint(ctx context.Context, dir, label string) (string, error) {
	return t.Commit(ctx, dir, label)
}

func (t *trees) Commit(_ context.Context, dir, _ string) (string, error) {
	files, err := read(dir)
	commit := fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, dir, files)))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.commits[commit] = files
	return commit, err
}

func (t *trees) at(commit string) snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.commits[commit]
}

func (t *trees) Diff(_ context.Context, dir, from, to string) (diff worker.Diff, err error) {
	before, after := t.at(from), t.at(to)
	if to == "" {
		after, err = read(dir)
	}
	both := snapshot{}
	maps.Copy(both, before)
	maps.Copy(both, after)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if patch := udiff.Unified("a/"+path, "b/"+path, before[path], after[path]); patch != "" {
			_, hunks, _ := strings.Cut(patch, "\n@@")
			diff.Files = append(diff.Files, worker.ChangedFile{Path: path, Added: strings.Count(hunks, "\n+"), Removed: strings.Count(hunks, "\n-")})
			diff.Patch += fmt.Sprintf("diff --git a/%s b/%[1]s\n%s", path, patch)
		}
	}
	return diff, err
}

func (t *trees) Restore(_ context.Context, dir, checkpoint string) error {
	return errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700), write(dir, t.at(checkpoint)))
}

func (*trees) Remove(_ context.Context, tree worker.Tree) (string, error) {
	return "", os.RemoveAll(tree.Dir)
}

func read(dir string) (snapshot, error) {
	files, root := snapshot{}, os.DirFS(dir)
	return files, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, path)
		files[path] = string(text)
		return err
	})
}

func write(dir string, files snapshot) (err error) {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	return err
}
