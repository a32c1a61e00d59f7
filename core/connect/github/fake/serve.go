package fake

import (
	"cmp"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// A call is a request, with what its path names.
type call struct {
	*http.Request
	reply http.Header
	repo  *repository
	item  *item
}

type handler func(call) (status int, body any)

func (s *Server) route() {
	const repo = " /repos/{owner}/{name}"
	for pattern, h := range map[string]handler{
		"/":                               func(call) (int, any) { return refuse(http.StatusNotFound, "Not Found") },
		"GET /user":                       func(call) (int, any) { return http.StatusOK, user(Owner) },
		"GET" + repo:                      s.getRepository,
		"GET" + repo + "/issues":          s.listIssues,
		"GET" + repo + "/issues/{number}": func(c call) (int, any) { return http.StatusOK, issue(c.repo, c.item) },
		"GET" + repo + "/issues/{number}/comments":  s.listPosts("comment"),
		"POST" + repo + "/issues/{number}/comments": s.createComment,
		"GET" + repo + "/pulls":                     s.listPulls,
		"POST" + repo + "/pulls":                    s.createPull,
		"GET" + repo + "/pulls/{number}":            getPull,
		"GET" + repo + "/pulls/{number}/comments":   s.listPosts("code"),
		"GET" + repo + "/pulls/{number}/reviews":    s.listPosts("review"),
		"GET" + repo + "/commits/{ref}/check-runs":  s.needs("checks", s.listCheckRuns),
		"GET" + repo + "/commits/{ref}/status":      s.needs("statuses", s.listStatuses),
		"GET" + repo + "/actions/runs":              s.needs("actions", s.listWorkflowRuns),
		"GET" + repo + "/actions/jobs/{job}/logs":   s.needs("actions", s.locateLog),
	} {
		s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, h) })
	}
	s.routes.HandleFunc("GET /storage/{job}", s.serveLog)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.Down(w) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, h handler) {
	status, reply := s.answer(call{Request: r, reply: w.Header()}, h)
	body, err := json.Marshal(reply, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	if status == http.StatusOK {
		// GitHub's tag covers the body alone. A page that PageSize cut must still show that it has gained a link.
		tagged := string(body)
		if s.PageSize > 0 {
			tagged += w.Header().Get("Link")
		}
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256([]byte(tagged)))
		w.Header().Set("ETag", etag)
		w.Header().Set("Cache-Control", "private, max-age=60, s-maxage=60")
		if r.Header.Get("If-None-Match") == etag {
			w.Header().Del("Link")
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	s.Spend()
	if status == http.StatusCreated {
		s.Wrote()
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s", body)
}

func (s *Server) answer(c call, h handler) (int, any) {
	if c.Header.Get("Authorization") != "Bearer "+Key {
		return refuse(http.StatusUnauthorized, "Bad credentials")
	}
	left, reset := s.Allowance(5000)
	c.reply.Set("X-RateLimit-Limit", "5000")
	c.reply.Set("X-RateLimit-Remaining", strconv.Itoa(left))
	c.reply.Set("X-RateLimit-Reset", strconv.FormatInt(reset.Add(time.Second-1).Unix(), 10))
	c.reply.Set("X-RateLimit-Resource", "core")
	if left == 0 {
		return refuse(http.StatusForbidden, "API rate limit exceeded for user ID 1.")
	}
	if wait := time.Until(s.calm); wait > 0 {
		c.reply.Set("Retry-After", fmt.Sprint(math.Ceil(wait.Seconds())))
		return http.StatusForbidden, object{
			"message":           "You have exceeded a secondary rate limit.",
			"documentation_url": "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits",
		}
	}
	if owner := c.PathValue("owner"); owner != "" {
		if c.repo = s.repos[strings.ToLower(owner+"/"+c.PathValue("name"))]; c.repo == nil {
			return refuse(http.StatusNotFound, "Not Found")
		}
	}
	if digits := c.PathValue("number"); digits != "" {
		n := number(digits)
		if n < 1 || n > len(c.repo.items) || strings.Contains(c.Pattern, "/pulls/") && c.repo.items[n-1].pull == nil {
			return refuse(http.StatusNotFound, "Not Found")
		}
		c.item = c.repo.items[n-1]
	}
	return h(c)
}

func (s *Server) needs(permission string, h handler) handler {
	return func(c call) (int, any) {
		if slices.Contains(s.denied, permission) {
			c.reply.Set("X-Accepted-GitHub-Permissions", permission+"=read")
			return refuse(http.StatusForbidden, "Resource not accessible by personal access token")
		}
		return h(c)
	}
}

func refuse(status int, message string) (int, any) {
	return status, object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)}
}

func invalid(detail object) (int, any) {
	return http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{detail}, "status": "422"}
}

// number is zero for anything but digits.
func number(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil && n > 0 {
		return n
	}
	return 0
}

func (s *Server) page(c call, all []object) []object {
	query := c.URL.Query()
	size := min(cmp.Or(number(query.Get("per_page")), 30), cmp.Or(s.PageSize, 100))
	page := cmp.Or(number(query.Get("page")), 1)
	if page*size < len(all) {
		query.Set("page", strconv.Itoa(page+1))
		c.reply.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, origin(c.Request), c.URL.Path, query.Encode()))
	}
	return all[min((page-1)*size, len(all)):min(page*size, len(all))]
}

func origin(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// when returns a value or null.
func when(present bool, value any) any {
	if !present {
		return nil
	}
	return value
}
