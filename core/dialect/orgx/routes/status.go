package routes

import (
	"cmp"
	"maps"
	"slices"

	"orghub/core/cloud"
	"orghub/core/dialect"
	"orghub/core/health"
	"orghub/core/secret"
)

func status(c *call) (object, error) {
	hub, err := c.standing()
	if err != nil {
		return nil, err
	}
	return object{"version": hub.Version, "workspaceId": hub.Workspace.ID, "workspaceName": hub.Workspace.Title, "caller": c.caller.Actor, "generatedAt": c.Now()}, nil
}

// hubHealth is the owner's, as nobody else is told the warnings.
func hubHealth(c *call) (object, error) {
	link, err := c.do(cloud.Status, struct{}{})
	if err != nil {
		return nil, err
	}
	hub, err := c.standing()
	if err != nil {
		return nil, err
	}
	checks := []object{{"id": "store", "status": "pass", "message": "The store can be read."}}
	overall, warnings := "ok", hub.Warnings
	if link.Problem != "" && !slices.ContainsFunc(warnings, func(w health.Warning) bool { return w.Code == "cloud" }) {
		warnings = append(warnings, health.Warning{Code: "cloud", Severity: health.SeverityWarning, Message: link.Problem, Remedy: link.Remedy})
	}
	for _, w := range warnings {
		result := "warn"
		if w.Severity == health.SeverityError {
			overall, result = "error", "fail"
		} else if overall == "ok" {
			overall = "degraded"
		}
		checks = append(checks, object{"id": w.Code, "status": result, "message": w.Message, "remedy": w.Remedy})
	}
	queued, err := c.outbox(link)
	return object{
		"ok": overall != "error", "status": overall, "version": hub.Version, "generatedAt": c.Now(), "checks": checks, "outbox": queued,
		"auth":   object{"hasApiKey": link.KeySource != secret.None, "keySource": link.KeySource, "onboardingStatus": onboarding(link)["status"]},
		"sync":   object{"inFlight": link.Syncing, "lastSnapshotAt": dialect.OrNull(link.SyncedAt)},
		"remote": object{"enabled": link.State != cloud.Off, "state": link.State, "error": dialect.OrNull(link.Problem)},
	}, err
}

func (c *call) outbox(link cloud.Report) (object, error) {
	oldest, err := c.do(cloud.Outbox, cloud.OutboxInput{Limit: 1})
	replay := "idle"
	switch {
	case link.Syncing:
		replay = "running"
	case link.Problem != "":
		replay = "error"
	}
	return object{
		"pendingTotal": link.Waiting + link.Parked, "pendingByQueue": object{"waiting": link.Waiting, "parked": link.Parked},
		"oldestEventAt": dialect.OrNull(cmp.Or(oldest.Items...).QueuedAt), "replayStatus": replay, "lastReplayError": dialect.OrNull(link.Problem),
	}, err
}

// pollMillis is how often to ask onboarding/status. The hub polls OrgX by itself.
const pollMillis = 1500

func onboarding(link cloud.Report) object {
	pairing := dialect.Value(link.Pairing)
	state, next := "error", "reconnect"
	switch {
	case pairing.Status == "waiting":
		state, next = "awaiting_browser_auth", "wait_for_browser"
	case link.State == cloud.Unlinked:
		state, next = "connected", "link_workspace"
	case link.State == cloud.Connected || link.State == cloud.Offline:
		state, next = "connected", "open_dashboard"
	case link.Pairing != nil:
		next = "retry"
	case link.State == cloud.Off:
		state, next = "idle", "connect"
	}
	return object{
		"status": state, "nextAction": next, "hasApiKey": link.KeySource != secret.None, "keySource": link.KeySource,
		"connectionVerified": link.State == cloud.Connected || link.State == cloud.Unlinked, "workspaceName": dialect.OrNull(link.Account),
		"lastError": dialect.OrNull(cmp.Or(pairing.Problem, link.Problem)), "connectUrl": dialect.OrNull(pairing.URL), "expiresAt": dialect.OrNull(pairing.ExpiresAt), "pollIntervalMs": pollMillis,
	}
}

// connection gives the state both bare and under data, where the plugin's dashboard reads it.
func connection(link cloud.Report, err error) (object, error) {
	reply := onboarding(link)
	reply["data"] = maps.Clone(reply)
	return reply, err
}

func onboardingStatus(c *call) (object, error) { return connection(c.do(cloud.Status, struct{}{})) }

func disconnect(c *call) (object, error) { return connection(c.do(cloud.Disconnect, struct{}{})) }

type pairArgs struct {
	open
	cloud.PairInput
}

func startPairing(c *call, a pairArgs) (object, error) {
	return connection(c.do(cloud.Pair, a.PairInput))
}

type keyArgs struct {
	pairArgs
	Key string `json:"api_key"`
}

func useKey(c *call, a keyArgs) (object, error) {
	return connection(c.do(cloud.UseKey, cloud.KeyInput{PairInput: a.PairInput, Key: a.Key}))
}
