package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

// Checks returns the latest check runs and commit statuses of a commit. It fails unless it can read both.
func (c *Client) Checks(ctx context.Context, repository, commit string) ([]outside.Check, error) {
	owner, name, err := split(repository)
	if err != nil {
		return nil, err
	}
	// Workflows come first: one that has ended by now has all its jobs in the next list.
	workflows, err := c.all("the workflows of "+repository, func(page gh.ListOptions) ([]*gh.WorkflowRun, *gh.Response, error) {
		list, res, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, owner, name, &gh.ListWorkflowRunsOptions{HeadSHA: commit, ListOptions: page})
		return list.GetWorkflowRuns(), res, err
	})
	if err != nil && !hidden(err) {
		return nil, err
	}
	runs, err := c.all("the checks of "+repository, func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		list, res, err := c.api.Checks.ListCheckRunsForRef(ctx, owner, name, commit, &gh.ListCheckRunsOptions{Filter: new("latest"), ListOptions: page})
		return list.GetCheckRuns(), res, err
	})
	if err != nil {
		return nil, err
	}
	statuses, err := c.all("the commit statuses of "+repository, func(page gh.ListOptions) ([]*gh.RepoStatus, *gh.Response, error) {
		list, res, err := c.api.Repositories.GetCombinedStatus(ctx, owner, name, commit, &page)
		return list.GetStatuses(), res, err // its own state is pending when there are none
	})
	if err != nil {
		return nil, err
	}
	checks := latest(runs, workflows)
	for _, s := range statuses {
		pending := s.GetState() == "pending"
		checks = append(checks, outside.Check{
			Name: s.GetContext(), URL: s.GetTargetURL(), Summary: s.GetDescription(), Pending: pending, Failed: !pending && s.GetState() != "success",
		})
	}
	return checks, nil
}

// hidden reports whether something is missing or closed to the key.
func hidden(err error) bool { return fault.Is(err, fault.Forbidden) || fault.Is(err, fault.NotFound) }

// latest drops the runs that were repeated. Each run of a workflow has a suite of its own,
// and jobs of two workflows may share a name, so a name alone does not show a repeat.
func latest(runs []*gh.CheckRun, workflows []*gh.WorkflowRun) (checks []outside.Check) {
	type job struct {
		suite int64
		name  string
	}
	newest := map[job]int64{}
	for _, r := range runs {
		j := job{r.GetCheckSuite().GetID(), r.GetName()}
		newest[j] = max(newest[j], r.GetID())
	}
	suites := map[int64][]outside.Check{}
	for _, r := range runs {
		if suite := r.GetCheckSuite().GetID(); newest[job{suite, r.GetName()}] == r.GetID() {
			check := outcome(r.GetName(), r.GetHTMLURL(), r.GetStatus(), r.GetConclusion())
			check.ID = r.GetID()
			check.Summary = cmp.Or(strings.TrimSpace(r.GetOutput().GetTitle()+"\n"+r.GetOutput().GetSummary()), check.Summary)
			suites[suite] = append(suites[suite], check)
		}
	}
	for _, w := range workflows {
		suite, whole := w.GetCheckSuiteID(), outcome(w.GetName(), w.GetHTMLURL(), w.GetStatus(), w.GetConclusion())
		shown := slices.ContainsFunc(suites[suite], func(c outside.Check) bool { return c.Pending || c.Failed })
		switch {
		case slices.ContainsFunc(workflows, func(other *gh.WorkflowRun) bool { return replaces(other, w) }):
			delete(suites, suite)
		case !shown && (whole.Pending || whole.Failed): // jobs are yet to come, or it could not start
			suites[suite] = append(suites[suite], whole)
		}
	}
	for _, suite := range suites {
		checks = append(checks, suite...)
	}
	slices.SortFunc(checks, func(a, b outside.Check) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.URL, b.URL)) })
	return checks
}

// replaces reports whether a is a later run of the same workflow. A skipped one proves nothing.
func replaces(a, b *gh.WorkflowRun) bool {
	return a.GetID() > b.GetID() && a.GetWorkflowID() == b.GetWorkflowID() && a.GetEvent() == b.GetEvent() && a.GetConclusion() != "skipped"
}

// outcome counts a conclusion that it does not know as a failure.
func outcome(name, url, status, conclusion string) outside.Check {
	pending := status != "completed"
	return outside.Check{
		Name: name, URL: url, Summary: fmt.Sprintf("%s: %s", name, cmp.Or(conclusion, status)),
		Pending: pending, Failed: !pending && !slices.Contains([]string{"success", "neutral", "skipped"}, conclusion),
	}
}
