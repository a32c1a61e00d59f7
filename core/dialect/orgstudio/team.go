package orgstudio

import (
	"cmp"
	"encoding/json/jsontext"
	"io"
	"log/slog"
	"net/http"
	"strconv"

	"orghub/core/access"
	"orghub/core/dialect"
	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/team"
	"orghub/core/team/audit"
	"orghub/core/team/guide"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

func (c *call) member[Name ~string](field string, name Name) (*graph.Entity, error) {
	if name == "" {
		return nil, fault.Invalid(field, "is missing; name a teammate")
	}
	if member := c.people.Find(string(name)); member != nil {
		return member, nil
	}
	return nil, cmp.Or(c.caller.Need(op.AgentsRead), notFound(field, "teammate", name))
}

func (c *call) showSettings(workspace *graph.Entity) studio.Settings {
	s := studio.SettingsOf(workspace)
	s.LoopPreamble, s.QALead = workspace.ForLoops().Preamble, workspace.ForLoops().QALead
	for _, member := range c.people {
		if member.Title == access.SharedAgent {
			continue // it is a key, not a teammate
		}
		if s.Teammates = append(s.Teammates, studio.TeammateOf(member)); member.Loop != nil {
			s.Loops = append(s.Loops, studio.LoopOf(member))
		}
	}
	return s
}

// saveTeammate replaces what Org Studio says of a member, who may be new.
func (c *call) saveTeammate(t studio.Teammate, stored *graph.Entity) (*graph.Entity, error) {
	t.Loop = studio.Kept[studio.Teammate](stored).Loop
	e, err := t.Entity(stored.Profile().Profile)
	if err != nil {
		return nil, err
	}
	member, err := c.do(team.SaveMember, team.MemberInput{
		InWorkspace: c.in, Revision: stored.Revision, Name: cmp.Or(stored.Title, e.Title),
		Description: e.Body, Domain: e.Domain, Runtime: stored.Runtime, Profile: e.Member.Profile,
	})
	if err != nil {
		return nil, err
	}
	if stored.ID == "" {
		c.people = append(c.people, member)
	}
	return c.keep(member, e)
}

// keep stores the fields without a place in the hub, for an operation that takes no metadata.
func (c *call) keep(stored, e *graph.Entity) (*graph.Entity, error) {
	kept := keptChange(stored, e)
	if kept == nil {
		return stored, nil
	}
	return c.do(work.Update, work.UpdateInput{Target: c.at(stored.ID), Metadata: kept})
}

func addTeammate(c *call, args struct {
	Teammate studio.Teammate `json:"teammate"`
	open
},
) (object, error) {
	t := args.Teammate
	if same := c.people.Find(t.Handle()); same != nil && same.Member != nil {
		return nil, fault.New(fault.Conflict, "%s is on the team already; use updateTeammate", same.Title)
	}
	member, err := c.saveTeammate(t, cmp.Or(c.people.Find(t.Handle()), &graph.Entity{}))
	if err == nil && !t.IsHuman && member.Loop == nil {
		member, err = c.do(dispatch.SetLoop, dispatch.LoopInput{AgentInput: c.agent(member), Loop: graph.Loop{Enabled: true, IntervalMinutes: 30}})
	}
	if err != nil {
		return nil, err
	}
	return object{"teammate": studio.TeammateOf(member)}, nil
}

func updateTeammate(c *call, args change) (object, error) {
	member, err := c.member("id", args.ID)
	if err != nil {
		return nil, err
	}
	t, err := merge(studio.TeammateOf(member), args.Updates)
	if err != nil {
		return nil, err
	}
	return only(c.saveTeammate(t, member))
}

func removeTeammate(c *call, args change) (object, error) {
	member, err := c.member("id", args.ID)
	if err != nil {
		return nil, err
	}
	return only(c.do(audit.Offboard, audit.OffboardInput{InWorkspace: c.in, Name: member.Title}))
}

// settingsArgs are those of the actions on settings, each of which reads one.
type settingsArgs struct {
	Settings     fields         `json:"settings"`
	Values       jsontext.Value `json:"values"`
	LoopPreamble *string        `json:"loopPreamble"`
	AgentID      string         `json:"agentId"`
	open
}

func updateSettings(c *call, args settingsArgs) (object, error) {
	workspace, err := c.do(work.Get, c.at(c.in.WorkspaceID))
	if err != nil {
		return nil, err
	}
	was := c.showSettings(workspace)
	is, err := merge(was, args.Settings)
	if err != nil {
		return nil, err
	}
	e, err := is.Entity()
	if err != nil {
		return nil, err
	}
	if _, err := c.do(team.SetCharter, team.CharterInput{InWorkspace: c.in, Mission: changed(workspace.Body, e.Body), Values: &e.Values}); err != nil {
		return nil, err
	}
	if args.Settings["teammates"] == nil {
		is.Teammates = nil
	}
	for _, t := range is.Teammates {
		if _, err := c.saveTeammate(t, cmp.Or(c.people.Find(string(t.ID)), c.people.Find(t.Handle()), &graph.Entity{})); err != nil {
			return nil, err
		}
	}
	if args.Settings["loops"] == nil {
		is.Loops = nil
	}
	for _, l := range is.Loops {
		if _, err := c.saveLoop(l); err != nil {
			return nil, err
		}
	}
	shared := dispatch.LoopSettingsInput{InWorkspace: c.in, Preamble: changed(was.LoopPreamble, is.LoopPreamble), QALead: changed(was.QALead, c.people.Handle(is.QALead))}
	if _, err := c.do(dispatch.ConfigureLoops, shared); err != nil {
		return nil, err
	}
	return only(c.keep(workspace, e))
}

func updateValues(c *call, args settingsArgs) (object, error) {
	if args.Values == nil {
		return nil, fault.Invalid("values", "is missing; give its name and items")
	}
	return updateSettings(c, settingsArgs{Settings: fields{"values": args.Values}})
}

func updateLoopPreamble(c *call, args settingsArgs) (object, error) {
	return only(c.do(dispatch.ConfigureLoops, dispatch.LoopSettingsInput{InWorkspace: c.in, Preamble: args.LoopPreamble}))
}

func updateQALead(c *call, args settingsArgs) (object, error) {
	return only(c.do(dispatch.ConfigureLoops, dispatch.LoopSettingsInput{InWorkspace: c.in, QALead: new(c.people.Handle(args.AgentID))}))
}

func listActivity(c *call) (object, error) {
	org, err := c.do(team.List, c.in)
	statuses := object{}
	for _, m := range org.Members {
		if name := m.Entity.Title; m.Activity != "" {
			statuses[name] = object{"agent": name, "status": m.Activity, "detail": m.Detail, "updatedAt": studio.MillisOf(m.ActivityAt)}
		}
	}
	return object{"statuses": statuses}, err
}

type activityArgs struct {
	Agent  string `json:"agent"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	open
}

func setActivity(c *call, args activityArgs) (object, error) {
	if args.Status == "" {
		return nil, fault.Invalid("status", "is missing; say what is being done, or use DELETE to clear it")
	}
	return c.say(args)
}

func clearActivity(c *call, args activityArgs) (object, error) {
	return c.say(activityArgs{Agent: args.Agent})
}

func (c *call) say(args activityArgs) (object, error) {
	c.claim(args.Agent)
	return only(c.do(team.SetActivity, team.ActivityInput{InWorkspace: c.in, Agent: c.people.Handle(args.Agent), Status: args.Status, Detail: args.Detail}))
}

func orgContext(c *call) (object, error) {
	query := c.r.URL.Query()
	if query.Get("format") == "json" {
		workspace, err := c.do(work.Get, c.at(c.in.WorkspaceID))
		if err != nil {
			return nil, err
		}
		s := c.showSettings(workspace)
		reply := object{"mission": s.MissionStatement, "values": s.Values, "team": s.Teammates, "you": nil}
		if you := c.people.Find(cmp.Or(query.Get("agent"), c.caller.Name)); you != nil {
			reply["you"] = studio.TeammateOf(you)
		}
		return reply, nil
	}
	shown, err := c.do(guide.Show, guide.ShowInput{InWorkspace: c.in, Agent: c.people.Handle(query.Get("agent"))})
	if err != nil {
		return nil, err
	}
	dialect.Begin(c.w, http.StatusOK, "text/markdown; charset=utf-8")
	if _, err := io.WriteString(c.w, shown.Text); err != nil {
		slog.Debug("a reply was cut short", "route", c.r.Pattern, "error", err)
	}
	return nil, nil
}

func listKudos(c *call) (object, error) {
	query := c.r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), "50"))
	if err != nil {
		return nil, fault.Invalid("limit", "must be a whole number")
	}
	page, err := c.do(team.ListFeedback, team.FeedbackQuery{
		InWorkspace: c.in, Limit: min(limit, 500), Agent: c.people.Handle(query.Get("agentId")), Type: graph.FeedbackType(query.Get("type")),
	})
	kudos := []studio.Kudos{}
	for _, item := range page.Items {
		kudos = append(kudos, studio.KudosOf(item.Comment, item.Agent, c.people))
	}
	return object{"kudos": kudos}, err
}

func giveKudos(c *call, k studio.Kudos) (object, error) {
	if k.Others["action"] != nil {
		return nil, fault.Invalid("action", "cannot change feedback; the owner dismisses it on the Team screen")
	}
	c.claim(k.GivenBy)
	member, err := c.member("agentId", k.AgentID)
	if err != nil {
		return nil, err
	}
	workspace, err := c.do(work.Get, c.at(c.in.WorkspaceID))
	if err != nil {
		return nil, err
	}
	e, err := c.do(team.GiveFeedback, team.FeedbackInput{
		InWorkspace: c.in, Agent: member.Title, Type: cmp.Or(graph.FeedbackType(k.Type), graph.Kudos), Values: k.Titles(workspace.Values), Note: k.Note,
	})
	if err != nil {
		return nil, err
	}
	return object{"kudos": studio.KudosOf(e, member.Title, c.people)}, nil
}
