package git

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

var _ outside.Git = Trees{}

const (
	// networkTimeout also ends a prompt for a passphrase, which nobody is there to answer.
	networkTimeout = 5 * time.Minute
	originRefs     = "refs/remotes/origin/"
)

// reach runs a command that talks to origin. The token travels in the environment, which no log shows.
func (c command) reach(ctx context.Context, token string, args ...string) (string, error) {
	if token != "" {
		header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
		c.config = slices.Concat(c.config, [][2]string{{"http.https://github.com/.extraHeader", header}})
	}
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	return c.output(ctx, args...)
}

func (c command) fetch(ctx context.Context, token, branch string) error {
	_, err := c.reach(ctx, token, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "origin", "+refs/heads/"+branch+":"+originRefs+branch)
	return err
}

// Origin returns the address of a repository's origin, less any credentials.
func (Trees) Origin(ctx context.Context, repository string) (string, error) {
	address, err := command{dir: repository}.output(ctx, "config", "--get", "remote.origin.url")
	if err != nil {
		return "", fmt.Errorf("the repository at %s has no remote named origin; add one: %w", repository, err)
	}
	if u, err := url.Parse(address); err == nil && u.User != nil {
		u.User = nil
		return u.String(), nil
	}
	return address, nil
}

// Fetch brings origin's default branch up to date, and returns its name.
func (Trees) Fetch(ctx context.Context, repository, token string) (string, error) {
	c := command{dir: repository}
	refs, err := c.reach(ctx, token, "ls-remote", "--symref", "origin", "HEAD", "refs/heads/main", "refs/heads/master")
	if err != nil {
		return "", err
	}
	// The lines are sorted, so HEAD comes before main, and main before master.
	for line := range strings.Lines(refs) {
		if _, rest, found := strings.Cut(line, "refs/heads/"); found {
			base := strings.Fields(rest)[0]
			return base, c.fetch(ctx, token, base)
		}
	}
	return "", fmt.Errorf("the origin of %s has no default branch; push one first", repository)
}

// CatchUp merges into a tree what others have pushed to its branch on origin.
func (Trees) CatchUp(ctx context.Context, dir, branch, token string) error {
	c, err := open(ctx, dir)
	if err != nil {
		return err
	}
	if theirs, err := c.reach(ctx, token, "ls-remote", "origin", "refs/heads/"+branch); theirs == "" {
		return err
	}
	if err := c.fetch(ctx, token, branch); err != nil {
		return err
	}
	conflicts, err := c.merge(ctx, originRefs+branch)
	if conflicts == "" {
		return err
	}
	return errors.Join(fault.New(fault.Conflict, "what was pushed to %s conflicts with the agent's work in %s", branch, conflicts), c.run(ctx, "merge", "--abort"))
}

// Changes returns a tree's head, and the patch by which it differs from where it left the base.
func (t Trees) Changes(ctx context.Context, dir, base string) (head, patch string, _ error) {
	c, err := open(ctx, dir)
	if err != nil {
		return "", "", err
	}
	if head, _, err = c.tip(ctx); err != nil {
		return "", "", err
	}
	fork, err := c.output(ctx, "merge-base", originRefs+base, head)
	if err != nil {
		return "", "", err
	}
	diff, err := t.Diff(ctx, dir, fork, head)
	return head, diff.Patch, err
}

// Squash makes one commit of a tree's commits that origin lacks.
func (Trees) Squash(ctx context.Context, dir, message string) error {
	c, err := open(ctx, dir)
	if err != nil {
		return err
	}
	out, err := c.output(ctx, "rev-list", "--parents", c.ref(), "--not", "--remotes=origin")
	unpushed := strings.Split(out, "\n") // each is a commit and its parents, newest first
	if err != nil || len(unpushed) < 2 || slices.ContainsFunc(unpushed, func(line string) bool { return len(strings.Fields(line)) != 2 }) {
		return err
	}
	head, pushed := strings.Fields(unpushed[0])[0], strings.Fields(unpushed[len(unpushed)-1])[1]
	commit, err := c.commit(ctx, head+"^{tree}", pushed, message)
	if err != nil {
		return err
	}
	return c.run(ctx, "update-ref", c.ref(), commit, head)
}

// Push sends a commit to a branch of origin. It never forces.
func (Trees) Push(ctx context.Context, dir, commit, branch, token string) error {
	c, err := open(ctx, dir)
	if err := errors.Join(err, checkCommit(commit)); err != nil {
		return err
	}
	if _, err = c.reach(ctx, token, "push", "--quiet", "--no-follow-tags", "origin", commit+":refs/heads/"+branch); err != nil {
		return err
	}
	return c.run(ctx, "update-ref", originRefs+branch, commit) // which a clone of a single branch would not note
}
