package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"orghub/core/graph"
	"orghub/core/pipeline/outside"
)

// Pulls returns a repository's open pull requests, newest first.
func (c *Client) Pulls(ctx context.Context, repository string) (pulls []outside.Pull, _ error) {
	open, err := c.listPulls(ctx, repository, gh.PullRequestListOptions{State: "open"})
	for _, p := range open {
		pulls = append(pulls, pull(p))
	}
	return pulls, err
}

// PullOf returns the newest pull request from a branch of the repository itself, or nil.
func (c *Client) PullOf(ctx context.Context, repository, branch string) (*outside.Pull, error) {
	owner, _, _ := strings.Cut(repository, "/")
	found, err := c.listPulls(ctx, repository, gh.PullRequestListOptions{State: "all", Head: owner + ":" + branch})
	for _, p := range found {
		// The filter also lets through a fork with the same owner.
		if p.GetHead().GetRef() == branch && p.GetHead().GetRepo().GetID() == p.GetBase().GetRepo().GetID() {
			return new(pull(p)), nil
		}
	}
	return nil, err
}

func (c *Client) listPulls(ctx context.Context, repository string, filter gh.PullRequestListOptions) ([]*gh.PullRequest, error) {
	owner, name, err := split(repository)
	if err != nil {
		return nil, err
	}
	return c.all("the pull requests of "+repository, func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		filter.Sort, filter.Direction, filter.ListOptions = "created", "desc", page
		return c.api.PullRequests.List(ctx, owner, name, &filter)
	})
}

// Pull returns a pull request in any state.
func (c *Client) Pull(ctx context.Context, repository string, number int) (outside.Pull, error) {
	owner, name, err := split(repository)
	if err != nil {
		return outside.Pull{}, err
	}
	p, err := c.call(fmt.Sprintf("%s#%d", repository, number), func() (*gh.PullRequest, *gh.Response, error) {
		return c.api.PullRequests.Get(ctx, owner, name, number)
	})
	return pull(p), err
}

// OpenPull opens a pull request, with its texts cut to fit. A missing branch, or one
// that has an open pull request or no new commit, is fault.Conflict.
func (c *Client) OpenPull(ctx context.Context, repository string, draft outside.Proposal) (outside.Pull, error) {
	owner, name, err := split(repository)
	if err != nil {
		return outside.Pull{}, err
	}
	p, err := c.call("a new pull request in "+repository, func() (*gh.PullRequest, *gh.Response, error) {
		return c.api.PullRequests.Create(ctx, owner, name, gh.CreatePullRequest{
			Title: new(graph.Clip(draft.Title, maxTitle)), Body: new(graph.Clip(draft.Body, maxBody)), Head: draft.Branch, Base: draft.Base,
		})
	})
	return pull(p), err
}

func pull(p *gh.PullRequest) outside.Pull {
	if p == nil {
		return outside.Pull{}
	}
	state := outside.Open
	switch {
	case p.MergedAt != nil: // lists leave out the merged flag
		state = outside.Done
	case p.GetState() == "closed":
		state = outside.Cancelled
	}
	return outside.Pull{Number: p.GetNumber(), URL: p.GetHTMLURL(), State: state, Head: p.GetHead().GetSHA(), Updated: p.GetUpdatedAt().Time}
}

// PullComments returns what has been said on a pull request, oldest first. A dismissed review has no verdict.
func (c *Client) PullComments(ctx context.Context, repository string, number int) ([]outside.Comment, error) {
	id := fmt.Sprintf("%s#%d", repository, number)
	comments, err := c.Comments(ctx, id)
	if err != nil {
		return nil, err
	}
	owner, name, _ := strings.Cut(repository, "/")
	notes, err := c.all("the comments on "+id, func(page gh.ListOptions) ([]*gh.PullRequestComment, *gh.Response, error) {
		return c.api.PullRequests.ListComments(ctx, owner, name, number, &gh.PullRequestListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	reviews, err := c.all("the reviews of "+id, func(page gh.ListOptions) ([]*gh.PullRequestReview, *gh.Response, error) {
		return c.api.PullRequests.ListReviews(ctx, owner, name, number, &page)
	})
	if err != nil {
		return nil, err
	}
	comments = append(comments, submitted(reviews, notes)...)
	slices.SortStableFunc(comments, func(a, b outside.Comment) int { return a.At.Compare(b.At) })
	return comments, nil
}

// submitted returns reviews and comments on code, less the drafts that the key's owner can see.
func submitted(reviews []*gh.PullRequestReview, notes []*gh.PullRequestComment) (comments []outside.Comment) {
	byID := map[int64]*gh.PullRequestReview{}
	for _, r := range reviews {
		byID[r.GetID()] = r
		verdict := map[string]string{"APPROVED": outside.Approved, "CHANGES_REQUESTED": outside.ChangesRequested}[r.GetState()]
		if r.GetState() != "PENDING" && (verdict != "" || strings.TrimSpace(r.GetBody()) != "") {
			comments = append(comments, outside.Comment{
				ID: fmt.Sprint("review-", r.GetID()), Author: person(r.User), Body: r.GetBody(), At: r.GetSubmittedAt().Time, Verdict: verdict,
			})
		}
	}
	for _, n := range notes {
		review := byID[n.GetPullRequestReviewID()]
		if review.GetState() == "PENDING" {
			continue
		}
		note := outside.Comment{ID: fmt.Sprint("code-", n.GetID()), Author: person(n.User), Body: n.GetBody(), At: n.GetCreatedAt().Time, Place: n.GetPath()}
		if at := review.GetSubmittedAt().Time; at.After(note.At) { // it was a draft until then
			note.At = at
		}
		if line := cmp.Or(n.GetLine(), n.GetOriginalLine()); line > 0 && n.GetSubjectType() != "file" {
			note.Place += fmt.Sprint(":", line)
		}
		comments = append(comments, note)
	}
	return comments
}
