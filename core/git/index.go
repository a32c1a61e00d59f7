package git

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// An index is a private copy of a tree's index. Working on it neither disturbs
// a running worker nor waits for a lock that a killed one left.
type index struct {
	command
	path string
}

// withIndex calls use with a copy of the index, and discards the copy unless use adopts it.
func (c *checkout) withIndex(use func(index) error) error {
	copied := filepath.Join(c.GitDir, "index-"+rand.Text())
	err := copyIndex(filepath.Join(c.GitDir, "index"), copied)
	if err == nil {
		err = use(index{c.with("GIT_INDEX_FILE=" + copied), copied})
	}
	return errors.Join(err, os.RemoveAll(copied))
}

// copyIndex keeps the file's time, by which git knows which cached stats to doubt.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o644); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// adopt makes ix the tree's index and head its branch, wherever the worker left HEAD.
func (c *checkout) adopt(ctx context.Context, ix index, head string) error {
	if err := c.run(ctx, "update-ref", "--no-deref", c.ref(), head); err != nil {
		return err
	}
	if err := c.run(ctx, "symbolic-ref", "HEAD", c.ref()); err != nil {
		return err
	}
	return os.Rename(ix.path, filepath.Join(c.GitDir, "index"))
}

// stage records the files as they are, and returns their tree object.
func (ix index) stage(ctx context.Context) (string, error) {
	changed, err := ix.changed(ctx)
	if err != nil {
		return "", err
	}
	if len(changed) > 0 {
		if _, err := ix.feed(ctx, strings.Join(changed, "\x00")+"\x00", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	return ix.output(ctx, "write-tree")
}

// changed lists the files to stage. Tracked ones come first, as one that has
// become a folder must leave the index before the folder's files enter it.
func (ix index) changed(ctx context.Context) ([]string, error) {
	out, err := ix.output(ctx, "ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var tracked, fresh []string
	isFresh := map[string]bool{}
	for entry := range records(out) { // git lists the new files first
		switch tag, name, _ := strings.Cut(entry, " "); {
		case tag != "?":
			if !beneath(name, isFresh) {
				tracked = append(tracked, name)
			}
		case !nestedRepository(name) && !placeholder(filepath.Join(ix.dir, name)):
			fresh, isFresh[name] = append(fresh, name), true
		}
	}
	return append(tracked, fresh...), nil
}

// beneath reports whether one of name's folders has become a file or a link.
func beneath(name string, files map[string]bool) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if files[dir] {
			return true
		}
	}
	return false
}

// nestedRepository recognises how ls-files names one. Its files cannot be saved in ours.
func nestedRepository(name string) bool { return strings.HasSuffix(name, "/") }

// placeholder recognises the empty, read-only files that Claude Code's sandbox
// makes as mount points, such as .bashrc and .mcp.json.
func placeholder(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0 && info.Mode().Perm()&0o222 == 0
}

// snapshot returns the tree object of the files as they are.
func (c *checkout) snapshot(ctx context.Context) (object string, err error) {
	if entries, err := os.ReadDir(c.dir); err == nil && c.scratch() && len(entries) == 1 && entries[0].Name() == ".git" {
		return emptyTree, nil // a new scratch folder, for which a run is waiting
	}
	err = c.withIndex(func(ix index) (err error) {
		object, err = ix.stage(ctx)
		return err
	})
	return object, err
}

const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
