package orgstudio

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"maps"
	"strings"

	"orghub/core/graph"
	"orghub/core/team"
)

// StoreKey is where a workspace's metadata has the store's unknown top-level members.
const StoreKey = System + "-store"

func (im *importer) planTeam() (err error) {
	if im.people, err = team.Roster(im.view, im.call.Workspace); err != nil {
		return err
	}
	loops := map[string]*Loop{}
	for _, l := range im.settings.Loops {
		named := func(t Teammate) bool {
			return strings.EqualFold(t.AgentID, l.AgentID) || strings.EqualFold(t.Name, l.AgentID) || strings.EqualFold(string(t.ID), l.AgentID)
		}
		handle := first(im.settings.Teammates, named).Handle()
		switch {
		case l.AgentID == "" || handle == "":
			im.skip(nameOf("loop", l.ID), fmt.Sprintf("its agent %q is not a teammate", l.AgentID))
		case loops[handle] != nil:
			im.skip(nameOf("loop", l.ID), handle+" has a loop already, and an agent has one")
		default:
			loops[handle] = &l
		}
	}
	for _, t := range im.settings.Teammates {
		if err := im.planTeammate(t, loops[t.Handle()]); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) planTeammate(t Teammate, l *Loop) error {
	id := cmp.Or(t.ID, Text(t.Handle()))
	where, key := nameOf(graph.Agent, id), Key(graph.Agent, id)
	if had, err := im.find(key); had != nil || err != nil {
		return err
	}
	var loop *graph.Loop
	if l != nil {
		loop, t.Loop = l.Split()
	}
	e, err := t.Entity(graph.Profile{})
	if err != nil {
		return err
	}
	if err := graph.CheckAgentName("name", e.Title); err != nil {
		im.skip(where, err.Error())
		return nil
	}
	e.Status, e.Loop = graph.Active, loop
	if err := e.Validate(); err != nil && loop != nil {
		im.skip(nameOf("loop", l.ID), err.Error())
		e.Loop = nil
	}
	same := first(im.people, func(m *graph.Entity) bool { return strings.EqualFold(m.Title, e.Title) })
	switch {
	case same != nil && same.ExternalIDs[System] != "":
		im.skip(where, "another teammate is named "+e.Title)
		return nil
	case same != nil:
		im.repair(where, "%s is on the team already; only what was not said of them is filled in, and their loop arrives switched off", same.Title)
		im.edit(&piece{Entity: same}, func(member *graph.Entity) { fillIn(member, e, key) })
		fillIn(same, e, key) // so that the rest of the plan finds them by every name
	case im.add(where, key, e, nil) != nil:
		im.people = append(im.people, e)
	}
	if e.Loop != nil {
		im.report.Added[wordFor("loop")]++
	}
	return nil
}

// fillIn gives a member what the hub does not say of them. Their loop arrives
// switched off, or it would start the tasks that they have here.
func fillIn(member, from *graph.Entity, key string) {
	m, theirs := member.Profile(), from.Member
	m.DisplayName, m.Emoji, m.JobTitle = cmp.Or(m.DisplayName, theirs.DisplayName), cmp.Or(m.Emoji, theirs.Emoji), cmp.Or(m.JobTitle, theirs.JobTitle)
	m.Owns, m.Defers, m.Context, m.QA = cmp.Or(m.Owns, theirs.Owns), cmp.Or(m.Defers, theirs.Defers), cmp.Or(m.Context, theirs.Context), m.QA || theirs.QA
	member.Member, member.Body, member.Domain = &m, cmp.Or(member.Body, from.Body), cmp.Or(member.Domain, from.Domain)
	if member.Loop == nil && from.Loop != nil {
		member.Loop = new(*from.Loop)
		member.Loop.Enabled = false
	}
	mark(member, key, from.Metadata)
}

// mark notes that an entity of the hub's has had its import.
func mark(e *graph.Entity, key string, metadata Fields) {
	e.ExternalIDs, e.Metadata = merged(e.ExternalIDs, map[string]string{System: key}), merged(e.Metadata, metadata)
}

func merged[V any](a, b map[string]V) map[string]V {
	both := map[string]V{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

// planSettings fills in what the workspace does not say yet, once.
func (im *importer) planSettings() error {
	workspace, err := im.view.Get(im.call.Workspace)
	if err != nil {
		return err
	}
	if workspace.Level.Rank() > graph.Manual.Rank() {
		im.level = graph.Manual
	}
	if workspace.ExternalIDs[System] != "" {
		return nil
	}
	theirs, err := im.settings.Entity()
	if err != nil {
		return err
	}
	if len(im.others) > 0 {
		others, err := json.Marshal(im.others, json.Deterministic(true))
		if err != nil {
			return err
		}
		theirs.Metadata = merged(theirs.Metadata, Fields{StoreKey: others})
	}
	lead := im.settings.QALead
	loops := graph.LoopSettings{Preamble: im.settings.LoopPreamble, QALead: im.people.take(&lead)}
	im.noteStrangers("settings", lead)
	if workspace.Body != "" && theirs.Body != "" || len(workspace.Values) > 0 && len(theirs.Values) > 0 {
		im.repair("settings", "this workspace has a mission or values already, and those stay")
	}
	apply := func(e *graph.Entity) {
		if e.Body = cmp.Or(e.Body, theirs.Body); len(e.Values) == 0 {
			e.Values = theirs.Values
		}
		had := e.ForLoops()
		e.LoopSettings = &graph.LoopSettings{Preamble: cmp.Or(had.Preamble, loops.Preamble), QALead: cmp.Or(had.QALead, loops.QALead)}
		mark(e, Key(graph.Workspace, "settings"), theirs.Metadata)
	}
	apply(workspace)
	if err := workspace.Validate(); err != nil {
		im.skip("settings", err.Error())
		return nil
	}
	im.report.Added[wordFor(graph.Workspace)]++
	im.edit(&piece{Entity: workspace}, apply)
	return nil
}

// noteStrangers reports the names that are not on the team.
func (im *importer) noteStrangers(where string, names ...string) {
	for _, name := range names {
		if strings.TrimSpace(name) != "" && im.people.Find(name) == nil {
			im.repair(where, "%q is not a teammate, so nobody is assigned in their place; the name is kept", graph.Clip(name, 80))
		}
	}
}

func (im *importer) planKudos() error {
	workspace, err := im.view.Get(im.call.Workspace)
	if err != nil {
		return err
	}
	values := workspace.Values
	for _, v := range im.settings.Values.Items {
		values = append(values, graph.Value{Title: line(v.Title, graph.MaxName)})
	}
	for _, k := range im.kudos {
		k.ID = cmp.Or(k.ID, digest(k.AgentID, k.Note, k.CreatedAt))
		where, key, member := nameOf("kudos", k.ID), Key("kudos", k.ID), im.people.Find(k.AgentID)
		if had, err := im.find(key); err != nil {
			return err
		} else if had != nil {
			continue
		}
		if member == nil {
			im.skip(where, fmt.Sprintf("%q is not a teammate", graph.Clip(k.AgentID, 80)))
			continue
		}
		kind := cmp.Or(takeIf[graph.FeedbackType](&k.Type), graph.Kudos)
		e, err := keep(&graph.Entity{
			Type: graph.Comment, Title: cmp.Or(graph.TitleFrom(k.Note), string(kind)), Body: k.Note, Kind: string(kind), Labels: k.Titles(values),
			Author: im.people.Handle(k.GivenBy), OccurredAt: k.CreatedAt.Time(), Feedback: &graph.Feedback{Type: kind, Confirmed: *cmp.Or(k.Confirmed, new(true))},
		}, Kudos{Others: k.Others})
		if err != nil {
			return err
		}
		im.add(where, key, e, &piece{Entity: member})
	}
	return nil
}
