// Package routes serves the HTTP routes of OrgX's OpenClaw plugin, each
// translated into operations that run with the caller's own rights.
package routes

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"orghub/core/access"
	"orghub/core/api"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/op"
)

// Parts are what the routes need of the hub.
type Parts struct {
	Catalog *op.Catalog
	Gate    *access.Gate
	Now     func() time.Time
	Status  func(context.Context, op.Request, op.InWorkspace) (Standing, error)
}

// Standing is what hub.status says, which is declared after this package.
type Standing struct {
	Version   string
	Workspace *graph.Entity
	Seq       uint64
	Warnings  []health.Warning
}

type server struct {
	Parts
	streams atomic.Int32
}

type object = map[string]any

// A route gives the fields of its reply, or nil if it has written one itself.
type route func(*call) (object, error)

var table = map[string]route{
	"GET status":                 status,
	"GET health":                 hubHealth,
	"GET onboarding/status":      onboardingStatus,
	"POST onboarding/start":      with(startPairing),
	"POST onboarding/manual-key": withSecrets(useKey),
	"POST onboarding/disconnect": disconnect,
	"GET settings/byok":          listKeys,
	"POST settings/byok":         withSecrets(setKeys),
	"GET skill-pack/policy":      skillPolicy,
	"POST skill-pack/policy":     with(setSkillPolicy),
	"GET agent-suite/status":     suiteStatus,
	"POST agent-suite/install":   with(installSuite),

	"GET live/snapshot":                snapshot,
	"GET live/snapshot-v2":             snapshotV2,
	"GET live/stream":                  stream,
	"GET live/activity/page":           with(activityPage),
	"GET live/agents":                  with(liveAgents),
	"GET live/initiatives":             with(liveInitiatives),
	"POST live/decisions/approve":      with(decide),
	"POST live/decisions/{id}/approve": with(decide),
	"GET live/triage":                  with(triage),
	"POST live/triage/action":          with(triageAction),

	"GET entities":                       with(listEntities),
	"POST entities":                      with(createEntity),
	"PATCH entities":                     with(patchEntity),
	"GET entities/{type}/{id}/comments":  with(listComments),
	"POST entities/{type}/{id}/comments": with(addComment),
	"POST entities/{type}/{id}/{action}": with(entityAction),

	"GET mission-control/graph":                with(workGraph),
	"GET mission-control/slices":               with(listSlices),
	"GET mission-control/next-up":              with(nextUp),
	"POST mission-control/next-up/{verb}":      with(arrange),
	"POST mission-control/next-up/play":        with(play),
	"GET mission-control/auto-continue/status": with(autoStatus),
	"POST mission-control/auto-continue/tick":  with(autoStatus), // reading the runs waits for a pass of the scheduler
	"POST mission-control/auto-continue/start": with(autoStart),
	"POST mission-control/auto-continue/stop":  with(autoStop),

	"POST " + hookPath:                                with(runtimeHook),
	"POST runs/{id}/actions/{action}":                 with(runAction),
	"GET runs/{id}/checkpoints":                       listCheckpoints,
	"POST runs/{id}/checkpoints":                      with(addCheckpoint),
	"POST runs/{id}/checkpoints/{checkpoint}/restore": with(rollback),
	"GET agents/catalog":                              catalog,
	"POST agents/launch":                              with(launch),
	"POST agents/stop":                                with(stop),
	"POST agents/restart":                             with(restart),

	"GET agents":        gone("live/agents"),
	"GET initiatives":   gone("live/initiatives"),
	"GET activity":      gone("live/snapshot"),
	"GET live/activity": gone("live/snapshot"),
	"GET live/sessions": gone("live/snapshot"),
}

// Handler serves everything under api.PluginPath. It asks the gate itself, as
// its refusals have the plugin's form.
func Handler(parts Parts) http.Handler {
	s, mux := &server{Parts: parts}, http.NewServeMux()
	for pattern, route := range table {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" "+api.PluginPath+path, s.serve(route))
	}
	mux.Handle("/", s.serve(func(c *call) (object, error) {
		return nil, fault.New(fault.UnknownOperation, "there is no route for %s %.80q; orghub's own operations are POST %s<name>", c.r.Method, c.r.URL.Path, api.OperationsPath)
	}))
	return mux
}

func (s *server) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &call{server: s, w: w, r: r, status: http.StatusOK}
		var fields object
		err := c.begin()
		if err == nil {
			fields, err = route(c)
		}
		if err != nil {
			c.status, fields = dialect.Failure(w, r, err)
		}
		if fields != nil {
			c.reply(fields)
		}
	}
}

func (c *call) reply(fields object) {
	if _, said := fields["ok"]; !said {
		fields["ok"] = true
	}
	dialect.Reply(c.w, c.r, c.status, fields)
}

func gone(replacement string) route {
	return func(c *call) (object, error) {
		c.status = http.StatusGone
		path := api.PluginPath + replacement
		return object{"ok": false, "error": "this route is gone; use " + path, "replacement": path, "required_scope": "workspace_id"}, nil
	}
}
