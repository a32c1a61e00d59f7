package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// checkpoints is where the refs lie that keep this tree's checkpoints reachable.
func (c *checkout) checkpoints() string {
	sum := sha256.Sum256([]byte(c.Branch))
	return fmt.Sprintf("refs/orghub/checkpoints/%x/", sum[:8])
}

// Checkpoint saves the files as a commit whose parent is the branch's head.
func (Trees) Checkpoint(ctx context.Context, dir, label string) (string, error) {
	c, err := open(ctx, dir)
	if err != nil {
		return "", err
	}
	object, err := c.snapshot(ctx)
	if err != nil {
		return "", err
	}
	commit, err := c.commit(ctx, object, "Checkpoint: "+label, c.ref())
	if err != nil {
		return "", err
	}
	return commit, c.run(ctx, "update-ref", "--no-deref", c.checkpoints()+commit, commit)
}

func (c *checkout) commit(ctx context.Context, object, message string, parents ...string) (string, error) {
	message = strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
	args := []string{"commit-tree"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return c.feed(ctx, message, append(args, object)...)
}

// tip returns the branch's head and its tree object.
func (c *checkout) tip(ctx context.Context) (commit, object string, err error) {
	out, err := c.output(ctx, "rev-parse", c.ref(), c.ref()+"^{tree}")
	commit, object, _ = strings.Cut(out, "\n")
	return commit, object, err
}

// Commit commits all changes to the tree's own branch, and returns its head.
func (Trees) Commit(ctx context.Context, dir, message string) (string, error) {
	c, err := open(ctx, dir)
	if err != nil {
		return "", err
	}
	head, committed, err := c.tip(ctx)
	if err != nil {
		return "", err
	}
	err = c.withIndex(func(ix index) error {
		object, err := ix.stage(ctx)
		if err == nil && object != committed {
			head, err = c.commit(ctx, object, message, head)
		}
		if err != nil {
			return err
		}
		return c.adopt(ctx, ix, head)
	})
	return head, err
}

// Restore makes the files and the branch as they were at a checkpoint. Ignored
// files and nested repositories stay.
func (Trees) Restore(ctx context.Context, dir, checkpoint string) error {
	if err := checkCommit(checkpoint); err != nil {
		return err
	}
	c, err := open(ctx, dir)
	if err != nil {
		return err
	}
	head, err := c.resolve(ctx, checkpoint+"^")
	if err != nil {
		return err
	} else if head == "" {
		return fmt.Errorf("the repository no longer has checkpoint %s", checkpoint)
	}
	return c.withIndex(func(ix index) error {
		for _, args := range [][]string{
			{"read-tree", "--reset", "-u", checkpoint},
			{"clean", "--quiet", "--force", "-d"}, // by now the checkpoint's .gitignore is back
			{"read-tree", "--reset", head},
		} {
			if err := ix.run(ctx, args...); err != nil {
				return err
			}
		}
		return c.adopt(ctx, ix, head)
	})
}

var objectName = regexp.MustCompile(`^[0-9a-f]{4,64}$`)

func checkCommit(name string) error {
	if !objectName.MatchString(name) {
		return fmt.Errorf("%q is not a commit's hash", name)
	}
	return nil
}
