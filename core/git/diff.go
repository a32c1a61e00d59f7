package git

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"orghub/core/dispatch/worker"
)

const (
	maxPatch = 1 << 20
	maxFiles = 1000
)

// Diff compares a commit with another, or with the files as they are if to is empty.
func (Trees) Diff(ctx context.Context, dir, from, to string) (worker.Diff, error) {
	diff := worker.Diff{Files: []worker.ChangedFile{}}
	c, err := open(ctx, dir)
	if err == nil && to == "" {
		to, err = c.snapshot(ctx)
	}
	if err != nil {
		return diff, err
	}
	if err := errors.Join(checkCommit(from), checkCommit(to)); err != nil {
		return diff, err
	}
	compare := func(format ...string) (string, bool, error) {
		var out capped
		args := append([]string{"diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv"}, format...)
		err := c.stream(ctx, nil, &out, append(args, from, to, "--")...)
		if out.full {
			err = nil // git died of our hanging up
		}
		return out.text.String(), out.full, err
	}
	stats, cut, err := compare("--numstat", "-z")
	if err != nil {
		return diff, err
	}
	for entry := range records(stats[:strings.LastIndexByte(stats, 0)+1]) {
		if len(diff.Files) == maxFiles {
			cut = true
			break
		}
		added, rest, _ := strings.Cut(entry, "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		diff.Files = append(diff.Files, worker.ChangedFile{Path: valid(path), Added: lines(added), Removed: lines(removed)})
	}
	patch, long, err := compare("--patch")
	diff.Patch, diff.Cut = valid(patch), cut || long
	return diff, err
}

// lines reads a count of --numstat, which is a dash for a binary file.
func lines(count string) int {
	n, err := strconv.Atoi(count)
	if err != nil {
		return 0
	}
	return n
}

// valid makes text fit for JSON.
func valid(text string) string { return strings.ToValidUTF8(text, "?") }

// capped keeps the first bytes, and then refuses more.
type capped struct {
	limit int // maxPatch if zero
	text  strings.Builder
	full  bool
}

func (c *capped) Write(p []byte) (int, error) {
	n := min(len(p), cmp.Or(c.limit, maxPatch)-c.text.Len())
	c.text.Write(p[:n])
	if c.full = n < len(p); c.full {
		return n, errors.New("enough")
	}
	return n, nil
}
