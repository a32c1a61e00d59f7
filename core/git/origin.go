package git

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

var _ outside.Git = Trees{}

const (
	// networkTimeout also ends a prompt for a passphrase, which nobody is there to answer.
	networkTimeout = 5 * time.Minute
	originRefs     = "refs/remotes/origin/"
	maxPush        = 32 << 20
)

// fetching holds a lock for each repository, as one of two fetches of the same branch may fail.
var fetching sync.Map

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
	_, err := c.reach(ctx, token, "fetch", "--quiet", "--no-tags", "--recurse-submodules=no", "--no-write-fetch-head", "origin", "+refs/heads/"+branch+":"+originRefs+branch)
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
	lock, _ := fetching.LoadOrStore(repository, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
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
func (Trees) CatchUp(ctx context.Context, dir, branch, pushed, token string) (conflicts string, _ error) {
	c, err := open(ctx, dir)
	if err != nil {
		return "", err
	}
	if listed, err := c.reach(ctx, token, "ls-remote", "origin", "refs/heads/"+branch); listed == "" {
		return "", err
	}
	if err := c.fetch(ctx, token, branch); err != nil {
		return "", err
	}
	theirs := originRefs + branch
	head, _, err := c.tip(ctx)
	if err != nil {
		return "", err
	}
	if head == pushed { // a merge would bring back what they have rewritten
		return "", c.run(ctx, "reset", "--quiet", "--keep", theirs)
	}
	if conflicts, err = c.merge(ctx, theirs); conflicts == "" {
		return "", err
	}
	return conflicts, c.mergeWithMarkers(ctx, head, theirs)
}

// mergeWithMarkers replaces a merge that stopped at conflicts with a commit that shows them.
func (c *checkout) mergeWithMarkers(ctx context.Context, head, theirs string) error {
	if err := c.run(ctx, "merge", "--abort"); err != nil {
		return err
	}
	out, err := c.output(ctx, "merge-tree", "--write-tree", "--no-messages", head, theirs)
	if out == "" { // with conflicts it fails, and still prints the tree
		return err
	}
	object, _, _ := strings.Cut(out, "\n")
	commit, err := c.commit(ctx, object, "Merge, with conflicts left to resolve", head, theirs)
	if err != nil {
		return err
	}
	return c.run(ctx, "reset", "--quiet", "--keep", commit)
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

// Squash makes one commit of a tree's commits that origin lacks, and returns the lines that it adds.
func (Trees) Squash(ctx context.Context, dir, message string) (added []byte, _ error) {
	c, err := open(ctx, dir)
	if err != nil {
		return nil, err
	}
	head, object, err := c.tip(ctx)
	if err != nil {
		return nil, err
	}
	parents, err := c.footing(ctx, head)
	if err != nil || len(parents) == 0 {
		return nil, err
	}
	commit := parents[0]
	before, err := c.output(ctx, "rev-parse", commit+"^{tree}")
	if err == nil && (before != object || len(parents) > 1) {
		if commit, err = c.commit(ctx, object, message, parents...); err == nil {
			added, err = c.addedBy(ctx, commit, len(parents))
		}
	}
	if err != nil {
		return nil, err
	}
	return added, c.run(ctx, "update-ref", c.ref(), commit, head)
}

// footing returns the commits of origin on which unpushed ones stand, or none if all are pushed.
func (c *checkout) footing(ctx context.Context, head string) ([]string, error) {
	out, err := c.output(ctx, "rev-list", "--boundary", head, "--not", "--remotes=origin")
	if out == "" || err != nil {
		return nil, err
	}
	args := []string{"merge-base", "--independent"}
	for line := range strings.FieldsSeq(out) {
		if commit, pushed := strings.CutPrefix(line, "-"); pushed {
			args = append(args, commit)
		}
	}
	out, err = c.output(ctx, args...)
	return strings.Fields(out), err
}

// addedBy returns the lines of a commit, in files of any sort, that none of its parents has.
func (c *checkout) addedBy(ctx context.Context, commit string, parents int) (added []byte, _ error) {
	patch := capped{limit: maxPush}
	err := c.stream(ctx, nil, &patch, "diff-tree", "-r", "--cc", "--text", "--unified=0", "--find-renames", "--no-ext-diff", "--no-textconv", commit)
	if patch.full {
		return nil, fault.New(fault.TooLarge, "the change is larger than %d MB, so it cannot be searched for secrets", maxPush>>20)
	}
	for line := range strings.Lines(patch.text.String()) {
		if text, is := strings.CutPrefix(line, strings.Repeat("+", parents)); is {
			added = append(added, text...)
		}
	}
	return added, err
}

// Push sends a commit to a branch of origin. It never forces.
func (Trees) Push(ctx context.Context, dir, commit, branch, token string) error {
	c, err := open(ctx, dir)
	if err := errors.Join(err, checkCommit(commit)); err != nil {
		return err
	}
	if _, err = c.reach(ctx, token, "push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "origin", commit+":refs/heads/"+branch); err != nil {
		return err
	}
	return c.run(ctx, "update-ref", originRefs+branch, commit) // which a clone of a single branch would not note
}
