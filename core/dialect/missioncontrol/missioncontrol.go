// Package missioncontrol serves Mission Control's HTTP API and its tools, each
// translated into operations that run with the caller's own rights.
package missioncontrol

import (
	"net/http"
	"strconv"
	"strings"

	"orghub/core/access"
	"orghub/core/api"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/op"
)

// A route gives its reply. args are the body's members, or else the query's.
type route func(c *call, args row) (any, error)

var routes = map[string]route{
	"GET tasks":                     as(listTasks),
	"POST tasks":                    as(createTask),
	"GET tasks/{id}":                onTask(getTask),
	"PATCH tasks/{id}":              onTask(updateTask),
	"DELETE tasks/{id}":             onTask(deleteTask),
	"POST tasks/{id}/status":        onTask(setStatus),
	"GET tasks/{id}/activities":     onTask(listActivities),
	"POST tasks/{id}/activities":    onTask(addActivity),
	"GET tasks/{id}/deliverables":   onTask(listDeliverables),
	"POST tasks/{id}/deliverables":  onTask(addDeliverable),
	"GET tasks/{id}/triage":         onTask(getTriage),
	"PUT tasks/{id}/triage":         onTask(putTriage),
	"PATCH tasks/{id}/triage":       onTask(patchTriage),
	"GET tasks/{id}/triage-state":   onTask(getTriage),
	"PUT tasks/{id}/triage-state":   onTask(putTriage),
	"PATCH tasks/{id}/triage-state": onTask(patchTriage),

	"GET agents":         as(listAgents),
	"POST agents":        as(createAgent),
	"GET agents/{id}":    onAgent(getAgent),
	"PATCH agents/{id}":  onAgent(updateAgent),
	"DELETE agents/{id}": onAgent(deleteAgent),

	"GET workspaces":         as(listWorkspaces),
	"POST workspaces":        as(createWorkspace),
	"GET workspaces/{id}":    as(getWorkspace),
	"PATCH workspaces/{id}":  as(updateWorkspace),
	"DELETE workspaces/{id}": as(deleteWorkspace),

	"GET events":    as(listEvents),
	"POST events":   as(addEvent),
	"GET sessions":  as(listSessions),
	"POST sessions": as(addSession),

	"GET agent-status": as(agentStatus),
	"GET system-stats": as(systemStats),
	"GET config":       as(getConfig),
	"PATCH config":     as(patchConfig),

	"GET knowledge":         as(listKnowledge),
	"POST knowledge":        as(addKnowledge),
	"DELETE knowledge/{id}": as(deleteKnowledge),

	webhook: as(complete),
}

// webhook is the one POST that creates nothing.
const webhook = "POST webhooks/agent-completion"

func as[Out any](do func(*call, row) (Out, error)) route {
	return func(c *call, args row) (any, error) { return do(c, args) }
}

// Handler serves everything under api.ControlPath. It asks the gate itself, so
// that a refusal has the shape of any other error.
func Handler(catalog *op.Catalog, gate *access.Gate) http.Handler {
	serve := func(route route, status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			c := &call{ctx: r.Context(), catalog: catalog, id: r.PathValue("id")}
			reply, err := c.serve(w, r, gate, route)
			if err != nil {
				failed, fields := dialect.Failure(w, r, err)
				dialect.Reply(w, r, failed, fields)
				return
			}
			if c.next != "" {
				w.Header().Set("X-Next-Cursor", c.next)
			}
			dialect.Reply(w, r, status, reply)
		}
	}
	mux := http.NewServeMux()
	for pattern, route := range routes {
		method, path, _ := strings.Cut(pattern, " ")
		status := http.StatusOK
		if method == http.MethodPost && pattern != webhook {
			status = http.StatusCreated
		}
		mux.Handle(method+" "+api.ControlPath+path, serve(route, status))
	}
	mux.Handle("/", serve(func(*call, row) (any, error) {
		return nil, fault.New(fault.UnknownOperation, "there is no such route; docs/mission-control.md lists those of Mission Control")
	}, http.StatusOK))
	return mux
}

func (c *call) serve(w http.ResponseWriter, r *http.Request, gate *access.Gate, route route) (_ any, err error) {
	if c.caller, err = gate.Identify(r); err != nil {
		return nil, err
	}
	args, err := c.read(w, r)
	if err != nil {
		return nil, err
	}
	if workspace := r.Header.Get("X-Workspace-Id"); workspace != "" {
		if err := c.enter(workspace); err != nil {
			return nil, err
		}
		c.caller.WorkspaceID = c.in.WorkspaceID
	}
	return route(c, args)
}

func (c *call) read(w http.ResponseWriter, r *http.Request) (row, error) {
	if r.Method != http.MethodGet && r.Method != http.MethodDelete {
		body, err := dialect.ReadBody(w, r)
		if err != nil {
			return nil, err
		}
		args, err := op.Decode[row](c.catalog.Clean(body))
		return args.With(nil), err
	}
	args := row{}
	for name, values := range r.URL.Query() {
		args[name] = values[0]
	}
	return args, nil
}

// maxPage bounds every list.
const maxPage = 500

// limitOf reads how many rows are wanted.
func limitOf(args row, usual int) (int, error) {
	if args.Text("limit") == "" {
		return usual, nil
	}
	limit, err := strconv.Atoi(args.Text("limit"))
	if err != nil || limit < 1 {
		return 0, fault.Invalid("limit", "must be a whole number from 1; a page has at most %d rows", maxPage)
	}
	return min(limit, maxPage), nil
}
