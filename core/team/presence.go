package team

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The operations by which agents say how they are. Neither is kept in the log.
var (
	Heartbeat = op.Op[HeartbeatInput, Presence]{
		Name:    "team.heartbeat",
		Summary: "Say how you are. While you are overloaded or in error, for up to half an hour, runs for you wait.",
		Needs:   []op.Scope{op.AgentsWrite},
	}
	SetActivity = op.Op[ActivityInput, Presence]{
		Name:    "team.activity",
		Summary: "Say what you are doing. It shows for ten minutes; an empty status clears it.",
		Needs:   []op.Scope{op.AgentsWrite},
	}
)

const (
	activityLifetime  = 10 * time.Minute
	heartbeatLifetime = 30 * time.Minute
)

// A Health is what an agent's last heartbeat said.
type Health string

// The healths.
const (
	Healthy    Health = "healthy"
	Degraded   Health = "degraded"
	Overloaded Health = "overloaded"
	InError    Health = "error"
)

// Enum lists the values a door accepts.
func (Health) Enum() []string {
	return []string{string(Healthy), string(Degraded), string(Overloaded), string(InError)}
}

// A Presence is what an agent has lately said of itself.
type Presence struct {
	Health       Health    `json:"health,omitzero" jsonschema:"Absent if it has not said lately."`
	HealthReason string    `json:"health_reason,omitzero"`
	HealthAt     time.Time `json:"health_at,omitzero"`
	Activity     string    `json:"activity,omitzero"`
	Detail       string    `json:"detail,omitzero"`
	ActivityAt   time.Time `json:"activity_at,omitzero"`
}

const presences store.Table[Presence] = "presence"

// PresenceOf leaves out what has expired, but for its time.
func PresenceOf(v *store.View, member *graph.Entity) (Presence, error) {
	p, _, err := presences.Get(v, member.ID)
	if v.Now().Sub(p.HealthAt) >= heartbeatLifetime {
		p.Health, p.HealthReason = "", ""
	}
	if v.Now().Sub(p.ActivityAt) >= activityLifetime {
		p.Activity, p.Detail = "", ""
	}
	return p, err
}

// About is embedded in the input of an operation by which an agent speaks of itself.
type About struct {
	op.InWorkspace
	Agent string `json:"agent,omitzero" jsonschema:"For the owner. An agent always speaks of itself."`
}

func (a About) member(c *op.Call, tx *store.Tx) (*graph.Entity, error) {
	if !c.IsAgent() {
		if strings.TrimSpace(a.Agent) == "" {
			return nil, fault.Invalid("agent", "is needed; name the one that this is about")
		}
		return Named(tx.View, c.Workspace, "agent", a.Agent)
	}
	member, err := Find(tx.View, c.Workspace, c.Caller.Name)
	if err == nil && member == nil { // a run may have a name that no token has
		member = &graph.Entity{Type: graph.Agent, WorkspaceID: c.Workspace, Title: c.Caller.Name}
		err = tx.AsHub().Create(member)
	}
	return member, err
}

// HeartbeatInput is an agent's health.
type HeartbeatInput struct {
	About
	Health Health `json:"health"`
	Reason string `json:"reason,omitzero"`
}

func (s *Service) heartbeat(c *op.Call, tx *store.Tx, in HeartbeatInput) (Presence, error) {
	member, err := in.member(c, tx)
	if err != nil {
		return Presence{}, err
	}
	return s.NoteHealth(c, tx, member, in.Health, in.Reason, tx.Now())
}

// KindAlert is the kind of a decision about an agent that reports an error.
const KindAlert = "agent_error"

// NoteHealth records a heartbeat, unless a later one is known. An error is
// escalated once, to sysadmin if there is one, and withdrawn when it is over.
func (s *Service) NoteHealth(c *op.Call, tx *store.Tx, member *graph.Entity, health Health, reason string, at time.Time) (Presence, error) {
	p, err := PresenceOf(tx.View, member)
	if err != nil || at.Before(p.HealthAt) && !p.HealthAt.After(tx.Now()) {
		return p, err
	}
	was := p.Health
	p.Health, p.HealthReason, p.HealthAt = health, graph.Clip(graph.OneLine(reason), graph.MaxName), at
	if err := presences.Put(tx, member.ID, p); err != nil {
		return p, err
	}
	key := KindAlert + " " + member.ID
	alert, err := tx.First(member.WorkspaceID, graph.ByQuestionKey(key))
	switch open := alert != nil && alert.Status == graph.Pending; {
	case err != nil:
		return p, err
	case open && health != InError:
		return p, s.decisions.Cancel(c, tx.AsHub(), alert)
	case open || health != InError || was == InError || tx.Now().Sub(at) >= heartbeatLifetime:
		return p, nil
	}
	alert = &graph.Entity{
		WorkspaceID: member.WorkspaceID, ParentID: member.ID, Priority: graph.High, Title: fmt.Sprintf("%s reports an error", member.Title), Body: p.HealthReason,
		Decision: &graph.Question{Kind: KindAlert, Key: key, IfApproved: "It is noted. Its runs wait until it is well, or for half an hour.", IfDeclined: "The same."},
	}
	keeper, err := Find(tx.View, member.WorkspaceID, "sysadmin")
	if err != nil {
		return p, err
	}
	if keeper != nil && keeper.Profile().Layer != "" && member.Profile().Layer != graph.CoreAgent {
		alert.Decision.With, alert.Decision.WithSince = keeper.Title, tx.Now()
	} else if err := Address(tx.View, alert, member.Title); err != nil {
		return p, err
	}
	return p, s.decisions.Add(c, tx.AsHub(), alert)
}

// ActivityInput is what an agent is doing.
type ActivityInput struct {
	About
	Status string `json:"status,omitzero"`
	Detail string `json:"detail,omitzero"`
}

func setActivity(c *op.Call, tx *store.Tx, in ActivityInput) (p Presence, err error) {
	if err := cmp.Or(graph.CheckLine("status", in.Status, graph.MaxName), graph.CheckLine("detail", in.Detail, graph.MaxTitle)); err != nil {
		return p, err
	}
	// An activity is only shown, so those who share a key may each have their own.
	member, err := Find(tx.View, c.Workspace, c.Caller.ClaimedName)
	if err == nil && member == nil {
		member, err = in.member(c, tx)
	}
	if err != nil {
		return p, err
	}
	if p, err = PresenceOf(tx.View, member); err != nil {
		return p, err
	}
	if p.Activity, p.Detail, p.ActivityAt = in.Status, in.Detail, tx.Now(); in.Status == "" {
		p.Detail = ""
	}
	return p, presences.Put(tx, member.ID, p)
}
