package fake

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type (
	object     = map[string]any
	comparator struct {
		EqIgnoreCase string   `json:"eqIgnoreCase"`
		In           []string `json:"in"`
		Nin          []string `json:"nin"`
	}
	variables struct {
		ID     string `json:"id"`
		Body   string `json:"body"`
		State  string `json:"state"`
		First  int    `json:"first"`
		After  string `json:"after"`
		Filter struct {
			Labels map[string]map[string]comparator `json:"labels"`
			State  map[string]comparator            `json:"state"`
			Team   map[string]comparator            `json:"team"`
		} `json:"filter"`
	}
)

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Down(w) {
		return
	}
	status, reply := s.answer(w.Header(), r)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.MarshalWrite(w, reply); err != nil {
		panic(http.ErrAbortHandler)
	}
}

func refuse(status int, code, kind, message string) (int, object) {
	return status, object{"data": nil, "errors": []object{{"message": message, "extensions": object{"code": code, "type": kind, "userError": true}}}}
}

func (s *Server) answer(header http.Header, r *http.Request) (int, object) {
	if r.Header.Get("Authorization") != Key {
		return refuse(http.StatusUnauthorized, "AUTHENTICATION_ERROR", "authentication error", "Authentication required, not authenticated")
	}
	s.Spend()
	left, reset := s.Allowance(2500)
	header.Set("X-RateLimit-Requests-Limit", "2500")
	header.Set("X-RateLimit-Requests-Remaining", strconv.Itoa(left))
	header.Set("X-RateLimit-Requests-Reset", strconv.FormatInt(reset.UnixMilli(), 10))
	if left == 0 {
		return refuse(http.StatusBadRequest, "RATELIMITED", "ratelimited", "Rate limit exceeded")
	}
	var call struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}
	err := json.UnmarshalRead(r.Body, &call, json.RejectUnknownMembers(true))
	words := strings.Fields(strings.ReplaceAll(call.Query, "(", " "))
	if err != nil || len(words) < 2 {
		return refuse(http.StatusBadRequest, "GRAPHQL_VALIDATION_FAILED", "graphql error", fmt.Sprint("Bad request: ", err))
	}
	if call.Variables.First > cmp.Or(s.MaxFirst, 250) {
		return refuse(http.StatusBadRequest, "INPUT_ERROR", "invalid input", "Query too complex")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.run(words[1], call.Variables)
}

// run knows the client's documents by their names.
func (s *Server) run(operation string, v variables) (int, object) {
	t, data := s.find(v.ID), object{"result": object{"success": true}}
	switch {
	case operation == "Viewer":
		data = object{"viewer": user(Owner)}
	case operation == "Open":
		data = object{"issues": s.page(s.matching(v), v)}
	case t == nil:
		return refuse(http.StatusOK, "INPUT_ERROR", "invalid input", "Entity not found: Issue")
	case operation == "Ticket":
		data = object{"issue": s.issue(t)}
	case operation == "Comments":
		data = object{"issue": object{"comments": s.page(t.newestFirst(), v)}}
	case operation == "States":
		data = object{"issue": s.withStates(t)}
	case operation == "Comment" && strings.TrimSpace(v.Body) != "":
		s.comment(t, Owner, v.Body)
		s.Wrote()
	case operation == "Move" && s.state(strings.TrimPrefix(v.State, "state-")) != nil:
		t.State, t.updated = strings.TrimPrefix(v.State, "state-"), s.now()
		s.Wrote()
	default:
		return refuse(http.StatusOK, "INVALID_INPUT", "invalid input", "Argument Validation Error")
	}
	return http.StatusOK, object{"data": data}
}

func (s *Server) matching(v variables) (issues []object) {
	label, teams := v.Filter.Labels["some"]["name"].EqIgnoreCase, v.Filter.Team["key"].In
	for _, t := range slices.Backward(s.tickets) {
		labelled := slices.ContainsFunc(t.Labels, func(l string) bool { return strings.EqualFold(l, label) })
		excluded := slices.Contains(v.Filter.State["type"].Nin, fmt.Sprint(s.state(t.State)["type"]))
		if labelled && !excluded && !t.Archived && !t.Trashed && (teams == nil || slices.Contains(teams, t.Team)) {
			issues = append(issues, s.issue(t))
		}
	}
	return issues
}

func (s *Server) page(nodes []object, v variables) object {
	nodes = nodes[1+slices.IndexFunc(nodes, func(n object) bool { return n["id"] == v.After }):]
	size := min(len(nodes), v.First, cmp.Or(s.PageSize, v.First))
	info := object{"hasNextPage": size < len(nodes), "endCursor": nil}
	if size > 0 {
		info["endCursor"] = nodes[size-1]["id"]
	}
	return object{"nodes": nodes[:size], "pageInfo": info}
}

func (s *Server) state(name string) object {
	for i, state := range s.workflow() {
		if state.Name == name {
			return object{"id": "state-" + name, "name": name, "type": state.Type, "position": i}
		}
	}
	return nil
}

func (s *Server) issue(t *ticket) object {
	comments := t.newestFirst()
	issue := object{
		"id": t.id, "identifier": t.identifier, "title": t.Title, "description": when(t.Body != "", t.Body),
		"url": "https://linear.app/acme/issue/" + t.identifier, "priority": t.Priority, "updatedAt": t.updated,
		"archivedAt": when(t.Archived || t.Trashed, t.updated), "trashed": when(t.Trashed, true),
		"state": s.state(t.State), "creator": user(t.Author),
		"project": when(t.Project != "", object{"id": "project-" + t.Project, "name": t.Project}),
		"head":    object{"nodes": comments[:min(1, len(comments))]},
		"tail":    object{"nodes": comments[max(0, len(comments)-1):]},
	}
	return issue
}

func (s *Server) withStates(t *ticket) object {
	var started []object
	for _, state := range slices.Backward(s.workflow()) { // Linear's lists are not by position
		if state.Type == "started" {
			started = append(started, s.state(state.Name))
		}
	}
	issue := s.issue(t)
	issue["team"] = object{"states": object{"nodes": started}}
	return issue
}

func (t *ticket) newestFirst() (nodes []object) {
	for _, c := range slices.Backward(t.comments) {
		nodes = append(nodes, object{"id": c.ID, "body": c.Body, "createdAt": c.At, "user": user(c.Author.Account), "botActor": nil, "externalUser": nil})
	}
	return nodes
}

func user(who string) any {
	name, _, human := strings.Cut(who, "@")
	if !human {
		return when(who != "", object{"email": name + "@oauthapp.linear.app", "name": name, "app": true})
	}
	return object{"email": who, "name": name, "app": false}
}

// when returns a value or null.
func when(present bool, value any) any {
	if !present {
		return nil
	}
	return value
}
