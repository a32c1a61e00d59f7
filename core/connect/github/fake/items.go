package fake

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"orghub/core/pipeline/outside"
)

func user(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": cmp.Or(login, "ghost"), "type": "User"}
}

func (s *Server) getRepository(c call) (int, any) {
	c.reply.Set("X-OAuth-Scopes", "repo, workflow")
	return http.StatusOK, object{
		"full_name": c.repo.name, "private": true, "default_branch": c.repo.git("symbolic-ref", "--short", "HEAD"),
		"permissions": object{"pull": true, "push": !slices.Contains(s.denied, "push")},
	}
}

func (it *item) state() string {
	if it.Closed != "" {
		return "closed"
	}
	return "open"
}

func (it *item) in(c call) bool {
	state := cmp.Or(c.FormValue("state"), "open")
	return state == "all" || state == it.state()
}

func issue(r *repository, it *item) object {
	issue := object{
		"number": it.number, "title": it.Title, "body": when(it.Body != "", it.Body), "user": user(it.Author),
		"state": it.state(), "state_reason": when(it.Closed != "", it.Closed), "updated_at": it.updated, "comments": len(it.posts),
		"html_url":  fmt.Sprintf("https://github.com/%s/issues/%d", r.name, it.number),
		"milestone": when(it.Milestone != "", object{"id": 1 + slices.IndexFunc(r.items, func(o *item) bool { return o.Milestone == it.Milestone }), "title": it.Milestone}),
	}
	if it.pull != nil {
		issue["pull_request"] = object{"html_url": it.pull.URL}
	}
	return issue
}

func (s *Server) listIssues(c call) (int, any) {
	var all []object
	label := c.FormValue("labels")
	for _, it := range slices.Backward(c.repo.items) {
		if it.in(c) && (label == "" || slices.ContainsFunc(it.Labels, func(l string) bool { return strings.EqualFold(l, label) })) {
			all = append(all, issue(c.repo, it))
		}
	}
	return http.StatusOK, s.page(c, all)
}

func (s *Server) listPosts(kind string) handler {
	return func(c call) (int, any) {
		var all []object
		for _, p := range c.item.posts {
			if p.kind == kind {
				all = append(all, p.render())
			}
		}
		return http.StatusOK, s.page(c, all)
	}
}

func (p post) render() object {
	o := object{"id": p.id, "user": user(p.Author.Account), "body": p.Body}
	switch p.kind {
	case "review":
		o["state"], o["submitted_at"] = p.state, when(p.state != "PENDING", p.At)
	case "code":
		path, line, _ := strings.Cut(p.Place, ":")
		o["path"], o["line"], o["pull_request_review_id"], o["created_at"] = path, when(line != "", number(line)), p.review, p.At
	default:
		o["created_at"] = p.At
	}
	return o
}

func (s *Server) createComment(c call) (int, any) {
	var in map[string]string
	if err := json.UnmarshalRead(c.Body, &in); err != nil || strings.TrimSpace(in["body"]) == "" {
		return invalid(object{"resource": "IssueComment", "code": "unprocessable", "field": "data", "message": "Body cannot be blank"})
	}
	s.post(c.item, Owner, post{kind: "comment", Body: in["body"]})
	return http.StatusCreated, c.item.posts[len(c.item.posts)-1].render()
}

func pull(r *repository, it *item) object {
	p, repo := it.pull, object{"id": 1, "full_name": r.name}
	return object{
		"number": it.number, "html_url": p.URL, "title": p.Title, "body": p.Body, "state": it.state(), "user": user(Owner),
		"updated_at": it.updated, "merged_at": when(p.State == outside.Done, it.updated),
		"head": object{"ref": p.Branch, "sha": p.Head, "repo": repo}, "base": object{"ref": p.Base, "repo": repo},
	}
}

func getPull(c call) (int, any) {
	c.repo.follow()
	return http.StatusOK, pull(c.repo, c.item)
}

func (s *Server) listPulls(c call) (int, any) {
	c.repo.follow()
	var all []object
	_, branch, filtered := strings.Cut(c.FormValue("head"), ":") // a head without its owner is ignored
	for _, it := range slices.Backward(c.repo.items) {
		if it.pull != nil && it.in(c) && (!filtered || it.pull.Branch == branch) {
			all = append(all, pull(c.repo, it))
		}
	}
	return http.StatusOK, s.page(c, all)
}

func (s *Server) createPull(c call) (int, any) {
	var in map[string]string
	if err := json.UnmarshalRead(c.Body, &in); err != nil {
		return refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	draft, heads := outside.Proposal{Title: in["title"], Body: in["body"], Branch: in["head"], Base: in["base"]}, c.repo.heads()
	custom := func(format string, args ...any) (int, any) {
		return invalid(object{"resource": "PullRequest", "code": "custom", "message": fmt.Sprintf(format, args...)})
	}
	switch {
	case slices.Contains(s.denied, "push"):
		return refuse(http.StatusForbidden, "Resource not accessible by personal access token")
	case draft.Title == "":
		return invalid(object{"resource": "PullRequest", "field": "title", "code": "missing_field"})
	case heads[draft.Branch] == "":
		return invalid(object{"resource": "PullRequest", "field": "head", "code": "invalid"})
	case heads[draft.Base] == "":
		return invalid(object{"resource": "PullRequest", "field": "base", "code": "invalid"})
	case slices.ContainsFunc(c.repo.items, func(it *item) bool { return it.pull != nil && it.Closed == "" && it.pull.Branch == draft.Branch }):
		return custom("A pull request already exists for %s:%s.", c.PathValue("owner"), draft.Branch)
	case c.repo.git("rev-list", "-1", heads[draft.Base]+".."+heads[draft.Branch]) == "":
		return custom("No commits between %s and %s", draft.Base, draft.Branch)
	}
	it := c.repo.add(&item{Title: draft.Title, Body: draft.Body, Author: Owner})
	it.pull = &Pull{
		Number: it.number, URL: fmt.Sprintf("https://github.com/%s/pull/%d", c.repo.name, it.number),
		State: outside.Open, Head: heads[draft.Branch], Proposal: draft,
	}
	return http.StatusCreated, pull(c.repo, it)
}
