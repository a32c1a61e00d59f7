package hub

import (
	"fmt"

	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/op"
	"orghub/core/store"
)

// Status says how the hub is, and who is asking.
var Status = op.Op[op.InWorkspace, Report]{
	Name:    "hub.status",
	Summary: "Get the hub's version, health and latest change, and who you are to it.",
}

// A Report is the hub's state.
type Report struct {
	Version   string           `json:"version"`
	Caller    op.Caller        `json:"caller"`
	Workspace *graph.Entity    `json:"workspace"`
	Seq       uint64           `json:"seq" jsonschema:"The latest change; pass it to change.wait."`
	Warnings  []health.Warning `json:"warnings" jsonschema:"Only the owner is told."`
	Demo      bool             `json:"demo,omitzero" jsonschema:"The hub is a throwaway one, whose runs are scripted."`
}

func (h *Hub) status(c *op.Call, v *store.View, _ op.InWorkspace) (r Report, err error) {
	r = Report{Version: Version, Caller: c.Caller, Seq: h.store.Seq(), Demo: h.demo}
	if r.Workspace, err = v.Get(c.Workspace); err != nil || !c.IsOwner() {
		return r, err
	}
	if err := h.store.CheckSpace(); err != nil {
		r.Warnings = append(r.Warnings, health.Warning{
			Code: "disk", Severity: health.SeverityError, Message: "Writes are refused: " + err.Error(), Remedy: "Free some space. Writes resume by themselves.",
		})
	}
	parked, err := v.Parked(1)
	for _, p := range parked {
		r.Warnings = append(r.Warnings, health.Warning{
			Code: "parked", Severity: health.SeverityWarning,
			Message: fmt.Sprintf("The %s follower passed over change %d: %s", p.Follower, p.Seq, p.Error), Remedy: "Restart orghub to try it again.",
		})
	}
	r.Warnings = append(r.Warnings, h.health.Warnings()...)
	return r, err
}

// Shutdown stops the hub.
var Shutdown = op.Op[struct{}, struct{}]{
	Name:      "hub.shutdown",
	Summary:   "Stop the hub once the calls under way have finished.",
	OwnerOnly: "shut the hub down",
}

func (h *Hub) shutdown(*op.Call, struct{}) (struct{}, error) {
	h.stop()
	return struct{}{}, nil
}
