package routes

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"orghub/core/api"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

const (
	hookPath   = "hooks/runtime"
	hookHeader = "X-Orgx-Hook-Token"
)

// identify asks the gate. A hook may bear its token in a header of its own.
func (c *call) identify() (op.Caller, error) {
	token := c.r.Header.Get(hookHeader)
	if token == "" || c.r.URL.Path != api.PluginPath+hookPath {
		return c.Gate.Identify(c.r)
	}
	r := c.r.Clone(c.r.Context())
	r.Header = http.Header{"Authorization": {"Bearer " + token}}
	caller, err := c.Gate.Identify(r)
	if err == nil && caller.Kind != graph.ByAgent {
		err = fault.New(fault.Unauthenticated, "X-OrgX-Hook-Token takes an agent's or a run's token, not the owner's; make one with `orghub token create`")
	}
	return caller, err
}

// hookArgs keeps the rest, such as agent_name, as metadata: the author is the token's.
type hookArgs struct {
	open
	lane
	Event       string   `json:"event" enum:"session_start,heartbeat,progress,task_update,session_stop,error"`
	Message     string   `json:"message,omitzero"`
	Phase       string   `json:"phase,omitzero"`
	ProgressPct *float64 `json:"progress_pct,omitzero"`
	Metadata    values   `json:"metadata,omitzero"`
}

var (
	phases      = []string{"intent", "execution", "blocked", "review", "handoff", "completed"}
	eventPhases = map[string]string{"session_start": "intent", "session_stop": "handoff", "error": "blocked"}
)

func runtimeHook(c *call, a hookArgs) (object, error) {
	if a.Event == "heartbeat" {
		return c.heartbeat(a.TaskID)
	}
	about := a.narrowest()
	if about == "" && c.caller.RunID != "" {
		run, err := c.get(c.caller.RunID)
		if err != nil {
			return nil, err
		}
		about = run.ParentID
	}
	switch {
	case about == "" && a.Message == "" && strings.HasPrefix(a.Event, "session_"):
		return object{"event": a.Event, "id": nil}, nil // like a heartbeat, it says only that the agent is there
	case about == "":
		return nil, fault.Invalid("task_id", "is required to keep this event; give it, or else workstream_id or initiative_id")
	}
	in := work.ReportInput{
		InWorkspace: c.in, ParentID: about, Message: cmp.Or(a.Message, strings.ReplaceAll(a.Event, "_", " ")),
		Phase: eventPhases[a.Event], ProgressPct: a.ProgressPct, Metadata: values{},
	}
	if slices.Contains(phases, a.Phase) {
		in.Phase = a.Phase
	}
	if a.Event == "error" {
		in.Level = "error"
	}
	maps.Copy(in.Metadata, a.Others)
	maps.Copy(in.Metadata, a.Metadata)
	in.Metadata["event"] = []byte(`"` + a.Event + `"`)
	report, err := c.once(work.Report, in)
	return object{"id": dialect.Value(report).ID, "event": a.Event}, err
}

// heartbeat stores no report. The gate has noted that the agent is alive, and
// its claim on the task, if it has one, is renewed.
func (c *call) heartbeat(taskID string) (object, error) {
	reply := object{"event": "heartbeat", "renewed": false}
	if taskID == "" {
		return reply, nil
	}
	task, err := c.getType("task_id", taskID, graph.Task)
	if err != nil {
		return nil, err
	}
	if work.Holder(c.Now(), task) == c.caller.Name && task.Lease.RunID == "" {
		_, err = c.do(work.Claim, work.ClaimInput{Target: c.at(task.ID), LeaseSeconds: task.Lease.Seconds})
		reply["renewed"] = true
	}
	return reply, err
}
