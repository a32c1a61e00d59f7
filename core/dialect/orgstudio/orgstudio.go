// Package orgstudio serves Org Studio's HTTP API, each action translated into
// operations that run with the caller's own rights.
package orgstudio

import (
	"encoding/json/v2"
	"maps"
	"net/http"
	"slices"
	"strings"

	"orghub/core/access"
	"orghub/core/api"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/op"
)

type object = dialect.Object

// A route gives the fields of its reply, or nil if it has written one itself.
type route func(*call) (object, error)

var routes = map[string]route{
	"GET store":  wholeStore,
	"POST store": byAction(storeActions),

	"GET activity-status":    listActivity,
	"POST activity-status":   with(setActivity),
	"DELETE activity-status": with(clearActivity),
	"GET org-context":        orgContext,
	"GET kudos":              listKudos,
	"POST kudos":             with(giveKudos),

	"GET roadmap/{id}":  listVersions,
	"POST roadmap/{id}": byAction(roadmapActions),

	"GET vision/{id}/doc":       getVision,
	"PUT vision/{id}/doc":       with(putVision),
	"POST vision/{id}/propose":  propose,
	"POST vision/{id}/approve":  with(approve),
	"POST vision/{id}/reject":   with(reject),
	"POST vision/{id}/launch":   launch,
	"POST vision/{id}/complete": with(complete),

	"POST scheduler": byAction(schedulerActions),
}

var storeActions = map[string]route{
	"addTask":               with(addTask),
	"updateTask":            with(updateTask),
	"deleteTask":            with(deleteTask),
	"unarchiveTask":         with(unarchiveTask),
	"permanentlyDeleteTask": with(purgeTask),
	"addComment":            with(addComment),
	"listComments":          with(listComments),
	"addHandoff":            with(addHandoff),

	"addProject":       with(addProject),
	"updateProject":    with(updateProject),
	"deleteProject":    with(deleteProject),
	"addOutcome":       with(addOutcome),
	"toggleOutcome":    with(toggleOutcome),
	"removeOutcome":    with(removeOutcome),
	"updateGuardrails": with(updateGuardrails),

	"addTeammate":        with(addTeammate),
	"updateTeammate":     with(updateTeammate),
	"removeTeammate":     with(removeTeammate),
	"addLoop":            with(addLoop),
	"updateLoop":         with(updateLoop),
	"deleteLoop":         with(deleteLoop),
	"updateSettings":     with(updateSettings),
	"updateValues":       with(updateValues),
	"updateLoopPreamble": with(updateLoopPreamble),
	"updateQaLead":       with(updateQALead),
}

var roadmapActions = map[string]route{"upsert": upsertVersion, "delete": with(deleteVersion), "reorder": with(reorderVersions)}

var schedulerActions = map[string]route{
	"trigger": with(trigger), "sweep": sweep, "resume": with(resume), "sync": syncLoops,
	"enable": with(enableLoop), "disable": with(disableLoop), "runNow": with(runNow), "runHistory": with(runHistory),
}

// Handler serves everything under api.StudioPath. It asks the gate itself, as
// only these routes take the shared key.
func Handler(catalog *op.Catalog, gate *access.Gate) http.Handler {
	serve := func(route route) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			c, status := &call{catalog: catalog, w: w, r: r}, http.StatusOK
			var fields object
			err := c.begin(gate)
			if err == nil {
				fields, err = route(c)
			}
			if err != nil {
				status, fields = dialect.Failure(w, r, err)
			}
			if fields != nil {
				fields["ok"] = err == nil
				dialect.Reply(w, r, status, fields)
			}
		}
	}
	mux := http.NewServeMux()
	for pattern, route := range routes {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" "+api.StudioPath+path, serve(route))
	}
	mux.Handle("/", serve(func(c *call) (object, error) {
		return nil, fault.New(fault.UnknownOperation, "there is no route for %s %.80q; docs/org-studio.md lists those of Org Studio that orghub serves", c.r.Method, c.r.URL.Path)
	}))
	return mux
}

// byAction picks a route by the body's member named action.
func byAction(actions map[string]route) route {
	return with(func(c *call, args struct {
		Action string `json:"action"`
		open
	},
	) (object, error) {
		if action := actions[args.Action]; action != nil {
			return action(c)
		}
		return nil, fault.Invalid("action", "must be one of %s", strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	})
}

// with gives a route its body.
func with[Args any](do func(*call, Args) (object, error)) route {
	return func(c *call) (object, error) {
		args, err := op.Decode[Args](c.body)
		if err != nil {
			return nil, err
		}
		return do(c, args)
	}
}

// merge is Org Studio's shallow merge: each update replaces a member of the record.
func merge[T any](record T, updates fields) (merged T, err error) {
	text, err := json.Marshal(record)
	if err != nil {
		return merged, err
	}
	members := fields{}
	if err := json.Unmarshal(text, &members); err != nil {
		return merged, err
	}
	maps.Copy(members, updates)
	if text, err = json.Marshal(members); err != nil {
		return merged, err
	}
	return op.Decode[T](text)
}

// changed returns the new value, for an operation that takes only what is to change.
func changed[T comparable](was, is T) *T {
	if was == is {
		return nil
	}
	return &is
}

// only gives the reply of an action that adds nothing to its ok.
func only[T any](_ T, err error) (object, error) { return object{}, err }
