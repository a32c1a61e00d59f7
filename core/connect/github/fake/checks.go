package fake

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// checks returns a commit's jobs or its statuses. A branch's name has neither.
func (s *Server) checks(c call, legacy bool) []Check {
	commit := cmp.Or(c.PathValue("ref"), c.FormValue("head_sha"))
	if s.decide == nil || len(commit) < 40 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.decide(c.repo.name, commit)), func(check Check) bool { return check.Legacy != legacy })
}

// id gives the same number to the same things each time.
func (s *Server) id(things ...any) int {
	key := fmt.Sprintln(things...)
	if !slices.Contains(s.named, key) {
		s.named = append(s.named, key)
	}
	return slices.Index(s.named, key) + 1
}

func (s *Server) workflow(check Check) int { return s.id(cmp.Or(check.Workflow, "CI")) }

func (s *Server) suite(check Check) int { return 1000*s.workflow(check) + check.Run }

func (c Check) running() bool {
	return slices.Contains([]string{"queued", "in_progress", "waiting", "requested", "pending"}, c.Result)
}

func (c Check) progress(o object) object {
	o["status"], o["conclusion"] = "completed", c.Result
	if c.running() {
		o["status"], o["conclusion"] = c.Result, nil
	}
	return o
}

func (s *Server) listCheckRuns(c call) (int, any) {
	var all []object
	for i, check := range s.checks(c, false) {
		if check.NoJob {
			continue
		}
		id := s.id(c.repo.name, c.PathValue("ref"), i)
		s.logs[id] = check.Log
		all = append(all, check.progress(object{
			"id": id, "name": check.Name, "html_url": fmt.Sprintf("https://github.com/%s/runs/%d", c.repo.name, id),
			"check_suite": object{"id": s.suite(check)}, "output": object{"title": nil, "summary": when(check.Summary != "", check.Summary)},
		}))
	}
	slices.Reverse(all)
	return http.StatusOK, object{"total_count": len(all), "check_runs": s.page(c, all)}
}

// listWorkflowRuns gives each run the result of its last check.
func (s *Server) listWorkflowRuns(c call) (int, any) {
	var all []object
	for _, check := range slices.Backward(s.checks(c, false)) {
		suite := s.suite(check)
		if !slices.ContainsFunc(all, func(run object) bool { return run["id"] == suite }) {
			all = append(all, check.progress(object{
				"id": suite, "check_suite_id": suite, "workflow_id": s.workflow(check), "name": cmp.Or(check.Workflow, "CI"), "event": "pull_request",
				"html_url": fmt.Sprintf("https://github.com/%s/actions/runs/%d", c.repo.name, suite),
			}))
		}
	}
	return http.StatusOK, object{"total_count": len(all), "workflow_runs": s.page(c, all)}
}

func (s *Server) listStatuses(c call) (int, any) {
	var all []object
	for _, check := range s.checks(c, true) {
		all = append(all, object{"context": check.Name, "state": check.Result, "description": check.Summary, "target_url": "https://ci.example.com/" + check.Name})
	}
	return http.StatusOK, object{"total_count": len(all), "statuses": s.page(c, all)}
}

func (s *Server) locateLog(c call) (int, any) {
	if s.logs[number(c.PathValue("job"))] == "" {
		return refuse(http.StatusNotFound, "Not Found")
	}
	c.reply.Set("Location", origin(c.Request)+"/storage/"+c.PathValue("job")+"?sig=signed")
	return http.StatusFound, nil
}

// serveLog is the storage, which takes a signature and refuses a key.
func (s *Server) serveLog(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" || r.FormValue("sig") != "signed" {
		http.Error(w, "InvalidAuthenticationInfo", http.StatusUnauthorized)
		return
	}
	stamp := now().Format(time.RFC3339)
	fmt.Fprint(w, "\ufeff")
	for line := range strings.Lines(s.logs[number(r.PathValue("job"))]) {
		fmt.Fprint(w, stamp, " ", line)
	}
}
