package github_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"orghub/core/connect/github"
	"orghub/core/connect/github/fake"
	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

const (
	repo   = "acme/api"
	commit = "0123456789abcdef0123456789abcdef01234567"
)

func connect(t *testing.T, service http.Handler, key string) *github.Client {
	c, err := github.New("https://example.com", key, httptest.NewTestServer(t, service).Client())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// A rig is a client of one repository, which has main and a branch called fix that is ahead of it.
type rig struct {
	*testing.T
	service *fake.Server
	client  *github.Client
	dir     string
}

// withoutGit is for tests that name no branch.
func withoutGit(t *testing.T) rig {
	dir := t.TempDir()
	service := fake.New(map[string]string{repo: dir})
	service.PageSize = 2
	return rig{t, service, connect(t, service, fake.Key), dir}
}

func withGit(t *testing.T) rig {
	r := withoutGit(t)
	r.git("", "init", "--bare", "--template=", "--initial-branch=main")
	r.push("main")
	r.push("fix")
	return r
}

func (r rig) git(input string, args ...string) string {
	cmd := exec.CommandContext(r.Context(), "git", slices.Concat([]string{"--git-dir", r.dir}, args)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// push gives each branch a commit of its own.
func (r rig) push(branches ...string) {
	var script strings.Builder
	for _, branch := range branches {
		fmt.Fprintf(&script, "commit refs/heads/%s\ncommitter A <a@example.com> %d +0000\ndata <<END\n%[1]s\nEND\n", branch, time.Now().Unix())
	}
	r.git(script.String(), "fast-import", "--quiet", "--force")
}

func (r rig) must[T any](value T, err error) T {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	return value
}

func (r rig) propose(branch string) (outside.Pull, error) {
	return r.client.OpenPull(r.Context(), repo, outside.Proposal{Title: "Fix it", Branch: branch, Base: "main"})
}

func TestIssuesAreTicketsAndPullRequestsAreNot(t *testing.T) {
	r := withGit(t)
	r.must(r.propose("fix"))
	r.service.Edit(repo+"#1", func(t *fake.Ticket) { t.Labels = []string{"hive"} })
	for closed, want := range map[string]outside.State{"completed": outside.Done, "not_planned": outside.Cancelled, "duplicate": outside.Cancelled} {
		id := r.service.Add(repo, fake.Ticket{Labels: []string{"hive"}, Closed: closed})
		if got := r.must(r.client.Ticket(t.Context(), id)); got.State != want {
			t.Errorf("%s is %s", closed, got.State)
		}
	}
	for _, author := range []string{"ada", "renovate[bot]", ""} {
		r.service.Add(repo, fake.Ticket{Labels: []string{"Hive"}, Author: author, Milestone: "Tides"})
	}
	r.service.Add(repo, fake.Ticket{})
	var got []string
	for _, ticket := range r.must(r.client.Open(t.Context(), "hive", []string{repo})) {
		got = append(got, strings.Join([]string{ticket.ID, ticket.Identifier, ticket.Project.Name, ticket.Author.Account}, " "))
	}
	if want := []string{"acme/api#7 api#7 Tides ", "acme/api#6 api#6 Tides ", "acme/api#5 api#5 Tides ada"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for id, want := range map[string]fault.Code{
		"acme/api#1": fault.NotFound, "acme/api#99": fault.NotFound, "acme/web#1": fault.NotFound,
		"acme/api#0": fault.InvalidInput, "acme/api/x#1": fault.InvalidInput, "../user#1": fault.InvalidInput, "acme/a?b#1": fault.InvalidInput,
	} {
		if _, err := r.client.Ticket(t.Context(), id); !fault.Is(err, want) {
			t.Errorf("%s gave %v", id, err)
		}
	}
}

func TestAPullRequestFromALostReplyToAMerge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := withGit(t)
		if found := r.must(r.client.PullOf(t.Context(), repo, "fix")); found != nil {
			t.Fatalf("found %+v", found)
		}
		r.service.Lose(1)
		if _, err := r.propose("fix"); !fault.Is(err, fault.Unavailable) {
			t.Fatalf("a lost reply gave %v", err)
		}
		for branch, why := range map[string]string{"fix": "already exists", "missing": "head is invalid", "main": "No commits"} {
			if _, err := r.propose(branch); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), why) {
				t.Errorf("%s gave %v", branch, err)
			}
		}
		before := r.must(r.client.PullOf(t.Context(), repo, "fix"))
		time.Sleep(time.Second)
		r.push("fix")
		after := r.must(r.client.Pull(t.Context(), repo, before.Number))
		if after.State != outside.Open || after.Head != r.git("", "rev-parse", "fix") || after.Head == before.Head || !after.Updated.After(before.Updated) {
			t.Errorf("a push took %+v to %+v", before, after)
		}
		r.service.ClosePull(repo, 1)
		r.service.Merge(repo, r.must(r.propose("fix")).Number)
		closed, merged := r.must(r.client.Pull(t.Context(), repo, 1)), r.must(r.client.PullOf(t.Context(), repo, "fix"))
		if closed.State != outside.Cancelled || merged.State != outside.Done || len(r.must(r.client.Pulls(t.Context(), repo))) != 0 {
			t.Errorf("got %+v and %+v", closed, merged)
		}
	})
}

func TestPullCommentsAreWhatWasSubmitted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := withGit(t)
		r.must(r.propose("fix"))
		for _, state := range []string{"changes_requested", "pending", "commented", "dismissed"} {
			r.service.Review(repo, 1, "ada", state, strings.TrimPrefix(state, "commented"), fake.Note{Place: "a.go:3", Body: "Why?"})
			time.Sleep(time.Second)
		}
		r.service.Comment(repo+"#1", "ci[bot]", "Built")
		r.service.Review(repo, 1, "", "approved", "")
		var got []string
		for _, c := range r.must(r.client.PullComments(t.Context(), repo, 1)) {
			got = append(got, strings.Join([]string{c.ID, c.Author.Account, c.Verdict, c.Place, c.Body}, "|"))
		}
		want := []string{
			"review-1|ada|changes_requested||changes_requested", "code-1|ada||a.go:3|Why?", "code-3|ada||a.go:3|Why?",
			"review-4|ada|||dismissed", "code-4|ada||a.go:3|Why?", "comment-1||||Built", "review-5||approved||",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}

func TestAnIdleLookIsFreeAndMissesNothing(t *testing.T) {
	for _, pageSize := range []int{0, 10} {
		r := withoutGit(t)
		r.service.PageSize = pageSize
		id := r.service.Add(repo, fake.Ticket{})
		for range 100 { // a full page, which the next comment does not change
			r.service.Comment(id, "ada", "Hello")
		}
		r.must(r.client.Comments(t.Context(), id))
		spent := r.service.Spent()
		if got := r.must(r.client.Comments(t.Context(), id)); len(got) != 100 || r.service.Spent() != spent {
			t.Errorf("a second look gave %d comments for %d requests", len(got), r.service.Spent()-spent)
		}
		if err := r.client.Comment(t.Context(), id, "More"); err != nil {
			t.Fatal(err)
		}
		if got := r.must(r.client.Comments(t.Context(), id)); len(got) != 101 {
			t.Errorf("got %d comments", len(got))
		}
	}
}

func TestChecks(t *testing.T) {
	type checks = []fake.Check
	each := func(legacy bool, results ...string) (all checks) {
		for _, result := range results {
			all = append(all, fake.Check{Name: result, Result: result, Legacy: legacy})
		}
		return all
	}
	for name, test := range map[string]struct {
		checks                  checks
		passed, pending, failed int
	}{
		"none":            {},
		"passing":         {each(false, "success", "neutral", "skipped"), 3, 0, 0},
		"running":         {each(false, "queued", "in_progress", "waiting", "requested", "pending"), 0, 5, 0},
		"failing":         {each(false, "failure", "timed_out", "cancelled", "action_required", "stale", "unheard_of"), 0, 0, 6},
		"statuses":        {each(true, "success", "pending", "failure", "error"), 1, 1, 2},
		"a job again":     {checks{{Name: "test", Result: "failure"}, {Name: "test", Result: "success"}}, 1, 0, 0},
		"a run again":     {checks{{Name: "test", Result: "cancelled"}, {Name: "test", Result: "success", Run: 1}}, 1, 0, 0},
		"a skipped rerun": {checks{{Name: "test", Result: "failure"}, {Name: "test", Result: "skipped", Run: 1}}, 1, 0, 1},
		"a shared name":   {checks{{Name: "test", Result: "failure"}, {Name: "test", Result: "success", Workflow: "Web"}}, 1, 0, 1},
		"jobs to come":    {checks{{Name: "build", Result: "success"}, {Result: "in_progress", NoJob: true}}, 1, 1, 0},
		"a bad workflow":  {checks{{Result: "startup_failure", NoJob: true}}, 0, 0, 1},
	} {
		r := withoutGit(t)
		r.service.SetChecks(func(_, _ string) checks { return test.checks })
		got, count := r.must(r.client.Checks(t.Context(), repo, commit)), map[[2]bool]int{}
		for _, check := range got {
			count[[2]bool{check.Pending, check.Failed}]++
		}
		if count[[2]bool{}] != test.passed || count[[2]bool{true, false}] != test.pending || count[[2]bool{false, true}] != test.failed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAKeyThatCannotSeeChecksIsRefused(t *testing.T) {
	r := withGit(t)
	for denied, want := range map[string]string{"checks": "checks=read", "statuses": "statuses=read", "push": "Write role", "actions": ""} {
		r.service.Deny(denied)
		err := r.client.CheckRepository(t.Context(), repo)
		if want == "" && err != nil || want != "" && (!fault.Is(err, fault.Forbidden) || !strings.Contains(err.Error(), want)) {
			t.Errorf("without %s: %v", denied, err)
		}
		if _, err := r.client.Checks(t.Context(), repo, commit); fault.Is(err, fault.Forbidden) != strings.HasSuffix(want, "=read") {
			t.Errorf("checks without %s: %v", denied, err)
		}
	}
	if _, err := connect(t, r.service, "ghp_wrong").Check(t.Context()); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a wrong key gave %v", err)
	}
}

func TestALogEndsAtItsLastError(t *testing.T) {
	r := withoutGit(t)
	long := strings.Repeat(strings.Repeat("é", 500)+"\n", 3000) + "\x1b[31mFAIL\x1b[0m\r\n##[error]Exit 1\nPost job cleanup.\n"
	r.service.SetChecks(func(_, _ string) []fake.Check {
		return []fake.Check{{Name: "a", Result: "failure", Log: long}, {Name: "b", Result: "failure", Summary: "No log"}, {Name: "c", Result: "error", Summary: "Broke", Legacy: true}}
	})
	var logs []string
	for _, check := range r.must(r.client.Checks(t.Context(), repo, commit)) {
		logs = append(logs, r.must(r.client.Log(t.Context(), repo, check)))
	}
	if len(logs[0]) > 20_000 || !utf8.ValidString(logs[0]) || !strings.HasSuffix(logs[0], "é\nFAIL\n##[error]Exit 1") {
		t.Errorf("got %d bytes that end %q", len(logs[0]), logs[0][max(0, len(logs[0])-80):])
	}
	if !slices.Equal(logs[1:], []string{"No log", "Broke"}) {
		t.Errorf("got %q", logs[1:])
	}
}

func TestAThrottledClientIsQuietUntilTheReset(t *testing.T) {
	for _, limit := range []func(*fake.Server, time.Duration){(*fake.Server).Throttle, (*fake.Server).Restrain} {
		synctest.Test(t, func(t *testing.T) {
			r := withoutGit(t)
			r.service.Fail(1)
			if _, err := r.client.Check(t.Context()); !fault.Is(err, fault.Unavailable) {
				t.Fatalf("an outage gave %v", err)
			}
			limit(r.service, 5*time.Minute)
			for range 5 {
				if _, err := r.client.Check(t.Context()); !fault.Is(err, fault.Unavailable) || r.service.Spent() != 1 {
					t.Fatalf("got %v after %d requests", err, r.service.Spent())
				}
				time.Sleep(time.Minute)
			}
			if login := r.must(r.client.Check(t.Context())); login != fake.Owner {
				t.Errorf("got %q", login)
			}
		})
	}
}
