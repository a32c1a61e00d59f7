package github

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/pipeline/outside"
)

// GitHub refuses longer texts.
const (
	maxTitle = 256
	maxBody  = 65536
)

// Open returns the open issues that have a label, in each of some repositories.
func (c *Client) Open(ctx context.Context, label string, repositories []string) (tickets []outside.Ticket, _ error) {
	if strings.TrimSpace(label) == "" || strings.Contains(label, ",") {
		return nil, fault.Invalid("label", "must be one name without a comma, not %q", label)
	}
	for _, repository := range repositories {
		owner, name, err := split(repository)
		if err != nil {
			return nil, err
		}
		issues, err := c.all("the issues of "+repository, func(page gh.ListOptions) ([]*gh.Issue, *gh.Response, error) {
			return c.api.Issues.ListByRepo(ctx, owner, name, &gh.IssueListByRepoOptions{State: "open", Labels: []string{label}, ListOptions: page})
		})
		if err != nil {
			return nil, err
		}
		for _, issue := range issues {
			if !issue.IsPullRequest() {
				tickets = append(tickets, ticket(owner, name, issue.GetNumber(), issue))
			}
		}
	}
	return tickets, nil
}

// Ticket returns the issue owner/name#12. One that was transferred keeps the id it was asked for by.
func (c *Client) Ticket(ctx context.Context, id string) (outside.Ticket, error) {
	owner, name, number, err := splitID(id)
	if err != nil {
		return outside.Ticket{}, err
	}
	issue, err := c.call(id, func() (*gh.Issue, *gh.Response, error) { return c.api.Issues.Get(ctx, owner, name, number) })
	if err != nil {
		return outside.Ticket{}, err
	}
	if issue.IsPullRequest() {
		return outside.Ticket{}, fault.New(fault.NotFound, "%s is a pull request, not an issue", id)
	}
	return ticket(owner, name, number, issue), nil
}

func splitID(id string) (owner, name string, number int, err error) {
	repository, digits, _ := strings.Cut(id, "#")
	if number, err = strconv.Atoi(digits); err != nil || number < 1 { // to go-github, zero is every issue
		return "", "", 0, fault.Invalid("id", "must be like owner/name#12, not %q", id)
	}
	owner, name, err = split(repository)
	return owner, name, number, err
}

func ticket(owner, name string, number int, issue *gh.Issue) outside.Ticket {
	identifier := fmt.Sprintf("%s#%d", name, number)
	t := outside.Ticket{
		ID: owner + "/" + identifier, Identifier: identifier, Title: issue.GetTitle(), Body: issue.GetBody(), URL: issue.GetHTMLURL(),
		State: outside.Done, Author: person(issue.User), Updated: issue.GetUpdatedAt().Time,
	}
	if m := issue.Milestone; m != nil {
		t.Project = outside.Project{ID: fmt.Sprint("milestone-", m.GetID()), Name: m.GetTitle()}
	}
	switch {
	case issue.GetState() != "closed":
		t.State = outside.Open
	case issue.GetStateReason() == "not_planned" || issue.GetStateReason() == "duplicate":
		t.State = outside.Cancelled
	}
	return t
}

// person gives no account to an app, nor to ghost, who stands for every deleted user.
func person(user *gh.User) outside.Person {
	login := cmp.Or(user.GetLogin(), "ghost")
	if login == "ghost" || user.GetType() != "User" {
		return outside.Person{Name: login}
	}
	return outside.Person{Account: login, Name: login}
}

// Comments returns the conversation of an issue or a pull request, oldest first.
func (c *Client) Comments(ctx context.Context, id string) (comments []outside.Comment, _ error) {
	owner, name, number, err := splitID(id)
	if err != nil {
		return nil, err
	}
	posts, err := c.all("the comments on "+id, func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.api.Issues.ListComments(ctx, owner, name, number, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	for _, p := range posts {
		comments = append(comments, outside.Comment{ID: fmt.Sprint("comment-", p.GetID()), Author: person(p.User), Body: p.GetBody(), At: p.GetCreatedAt().Time})
	}
	return comments, err
}

// Comment posts Markdown on an issue or a pull request.
func (c *Client) Comment(ctx context.Context, id, body string) error {
	owner, name, number, err := splitID(id)
	if err != nil {
		return err
	}
	if graph.Clip(body, maxBody) != body {
		return fault.Invalid("body", "is longer than the %d characters that GitHub allows", maxBody)
	}
	_, err = c.call("a comment on "+id, func() (*gh.IssueComment, *gh.Response, error) {
		return c.api.Issues.CreateComment(ctx, owner, name, number, gh.IssueCommentRequest{Body: body})
	})
	return err
}

// Mirror does nothing, as an issue is only open or closed.
func (*Client) Mirror(context.Context, string, outside.State) error { return nil }
