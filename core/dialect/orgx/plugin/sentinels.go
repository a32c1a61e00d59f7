package plugin

import (
	"time"

	"orghub/core/bridge"
	"orghub/core/dialect"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/sentinel"
)

type catalogArgs struct {
	Domain string `json:"domain,omitzero" enum:"engineering,product,design,marketing,sales,operations,orchestration"`
}

var catalogTool = tool(bridge.Tool{
	Name: "orgx_sentinel_catalog", ReadOnly: true, AllOf: scopes{op.InitiativesRead},
	Description: "List the sentinels, with their signals, thresholds and values now. orgx_sentinel_signal feeds them.",
}, func(s *bridge.Session, a catalogArgs) (reply, error) {
	page, err := s.Call(sentinel.List, sentinel.ListInput{Domain: a.Domain})
	var entries []object
	for _, one := range page.Items {
		cadence := "hourly"
		if one.WindowMinutes < 60 {
			cadence = "realtime"
		}
		entries = append(entries, object{
			"id": one.ID, "domain": one.Domain, "name": one.Name, "summary": one.Summary, "signal": one.Signal, "severity": one.Severity,
			"schedule":      object{"cadence": cadence, "windowMinutes": one.WindowMinutes},
			"trigger":       object{"operator": "gt", "threshold": one.Threshold, "unit": one.Unit},
			"defaultAction": "create_" + one.Raises, "enabled": !one.Off, "value": one.Value, "openId": given(dialect.Value(one.Open).ID),
		})
	}
	return reply{
		"message": graph.Count(len(entries), "sentinel") + ":", "generatedAt": time.Now().UTC(), "domain": given(a.Domain), "count": len(entries), "sentinels": entries,
	}, err
})

type signalArgs struct {
	Signal string   `json:"signal" enum:"error_log,ci_failure,dependency_scan,accessibility_audit,deal_stagnation,lead_response,cost_anomaly,sla_breach,content_performance,budget_monitor"`
	Value  *float64 `json:"value,omitzero" jsonschema:"Errors or failed builds since the last signal (1 unless given), or else the level now: findings, hours, minutes or percent."`
	Detail string   `json:"detail,omitzero"`
	Key    string   `json:"idempotency_key,omitzero"`
}

var signalTool = tool(bridge.Tool{
	Name: "orgx_sentinel_signal", AllOf: scopes{op.InitiativesWrite},
	Description: "Give a sentinel a measurement. Above its threshold it raises one task or decision, and starts no run.",
}, func(s *bridge.Session, a signalArgs) (reply, error) {
	s.Key = a.Key
	v, err := s.Call(sentinel.Signal, sentinel.SignalInput{Signal: a.Signal, Value: a.Value, Detail: a.Detail})
	if err != nil {
		return nil, err
	}
	return reply{"message": v.String(), "fired": v.Fired, "value": v.Value, "threshold": v.Threshold, "open_id": given(dialect.Value(v.Open).ID)}, nil
})
