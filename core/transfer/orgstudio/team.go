package orgstudio

import (
	"cmp"
	"slices"
	"strings"

	"orghub/core/graph"
)

// Settings are what a store has beside projects and tasks.
type Settings struct {
	MissionStatement string     `json:"missionStatement,omitzero"`
	Values           Values     `json:"values,omitzero"`
	Teammates        []Teammate `json:"teammates,omitzero"`
	Loops            []Loop     `json:"loops,omitzero"`
	LoopPreamble     string     `json:"loopPreamble,omitzero"`
	QALead           string     `json:"qaLead,omitzero"`
	Others           Fields     `json:",embed"`
}

// Values are what the organisation holds to.
type Values struct {
	Items  []Value `json:"items,omitzero"`
	Others Fields  `json:",embed"`
}

// A Value is one of them.
type Value struct {
	Title       string `json:"title"`
	Description string `json:"description,omitzero"`
	Icon        string `json:"icon,omitzero"`
	Others      Fields `json:",embed"`
}

// Entity returns what the settings say of the workspace.
func (s Settings) Entity() (*graph.Entity, error) {
	e := &graph.Entity{Type: graph.Workspace, Body: take(&s.MissionStatement)}
	s.Values.Items = slices.Clone(s.Values.Items)
	for i := range s.Values.Items {
		v := &s.Values.Items[i]
		v.Title = line(v.Title, graph.MaxName)
		e.Values = append(e.Values, graph.Value{Title: v.Title, Description: line(take(&v.Description), graph.MaxTitle), Icon: line(take(&v.Icon), graph.MaxName)})
	}
	s.Teammates, s.Loops, s.LoopPreamble, s.QALead = nil, nil, "", ""
	return keep(e, s)
}

// SettingsOf is the reverse of Entity.
func SettingsOf(workspace *graph.Entity) Settings {
	s := Kept[Settings](workspace)
	kept := s.Values.Items
	s.MissionStatement, s.Values.Items, s.Teammates, s.Loops = workspace.Body, []Value{}, []Teammate{}, []Loop{}
	for _, v := range workspace.Values {
		others := first(kept, func(k Value) bool { return k.Title == v.Title }).Others
		s.Values.Items = append(s.Values.Items, Value{v.Title, v.Description, v.Icon, others})
	}
	return s
}

func first[T any](items []T, wanted func(T) bool) (found T) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i]
	}
	return found
}

// A Teammate is a person or an agent.
type Teammate struct {
	ID          Text   `json:"id,omitzero"`
	Name        string `json:"name,omitzero"`
	AgentID     string `json:"agentId,omitzero"`
	IsHuman     bool   `json:"isHuman,omitzero"`
	Title       string `json:"title,omitzero"`
	Domain      string `json:"domain,omitzero"`
	Owns        string `json:"owns,omitzero"`
	Defers      string `json:"defers,omitzero"`
	Context     string `json:"context,omitzero"`
	Role        string `json:"role,omitzero"`
	Emoji       string `json:"emoji,omitzero"`
	Description string `json:"description,omitzero"`
	// Loop is only in the hub's metadata, where it has the rest of the teammate's loop.
	Loop   *Loop  `json:"keptLoop,omitzero"`
	Others Fields `json:",embed"`
}

// Handle is the teammate's name in the hub, which tokens and assignments carry.
func (t Teammate) Handle() string {
	name := cmp.Or(graph.OneLine(t.AgentID), graph.OneLine(t.Name), string(t.ID))
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || !graph.AllowedInName(r) }), " ")
	if strings.EqualFold(name, graph.TheOwner.Name) || strings.EqualFold(name, graph.TheHub.Name) {
		return name + "-" + System
	}
	return name
}

// Entity returns the member. What Org Studio has no word for is taken from profile.
func (t Teammate) Entity(profile graph.Profile) (*graph.Entity, error) {
	e := &graph.Entity{Type: graph.Agent, Title: t.Handle(), Body: take(&t.Description), Domain: line(take(&t.Domain), graph.MaxName)}
	profile.DisplayName, profile.JobTitle, profile.Emoji = line(take(&t.Name), graph.MaxName), line(take(&t.Title), graph.MaxName), line(take(&t.Emoji), graph.MaxName)
	profile.Human, profile.Owns, profile.Defers, profile.Context = take(&t.IsHuman), take(&t.Owns), take(&t.Defers), take(&t.Context)
	if profile.QA = strings.EqualFold(t.Role, "qa"); profile.QA {
		t.Role = ""
	}
	e.Member, t.ID, t.AgentID = &graph.Member{Profile: profile}, "", ""
	return keep(e, t)
}

// TeammateOf is the reverse of Entity.
func TeammateOf(e *graph.Entity) Teammate {
	t, p := Kept[Teammate](e), e.Profile()
	t.ID, t.Name, t.IsHuman, t.Title, t.Domain, t.Description = IDOf(e), e.DisplayName(), p.Human, p.JobTitle, e.Domain, e.Body
	t.Owns, t.Defers, t.Context, t.Emoji, t.Loop = p.Owns, p.Defers, p.Context, p.Emoji, nil
	if !p.Human {
		t.AgentID = e.Title
	}
	if p.QA {
		t.Role = "qa"
	}
	return t
}

// People are a workspace's members.
type People []*graph.Entity

// Find returns the member with a name, an agent id or an id, in any case, or nil.
func (p People) Find(name string) *graph.Entity {
	if name = strings.TrimSpace(name); name == "" {
		return nil
	}
	return cmp.Or(
		first(p, func(e *graph.Entity) bool { return strings.EqualFold(e.Title, name) }),
		first(p, func(e *graph.Entity) bool {
			return strings.EqualFold(e.DisplayName(), name) || strings.EqualFold(string(IDOf(e)), name)
		}))
}

// Handle is the hub's name for someone, or the name as given if they are not on the team.
func (p People) Handle(name string) string {
	if member := p.Find(name); member != nil {
		return member.Title
	}
	return line(name, graph.MaxName)
}

// take returns the member that a field names. A stranger's name stays in the record.
func (p People) take(field *string) string {
	member := p.Find(*field)
	if member == nil {
		return ""
	}
	*field = ""
	return member.Title
}

// Shown is what Org Studio calls the member with a handle, or else the name that was kept.
func (p People) Shown(handle, kept string) string {
	if member := p.Find(handle); member != nil {
		return member.DisplayName()
	}
	return cmp.Or(handle, kept)
}

// A Loop starts an agent on its tasks.
type Loop struct {
	ID              Text      `json:"id,omitzero"`
	AgentID         string    `json:"agentId,omitzero"`
	Enabled         bool      `json:"enabled"`
	IntervalMinutes int       `json:"intervalMinutes,omitzero"`
	Model           string    `json:"model,omitzero"`
	SystemPrompt    string    `json:"systemPrompt,omitzero"`
	Steps           []Step    `json:"steps,omitzero"`
	PromptSections  []Section `json:"promptSections,omitempty"`
	Others          Fields    `json:",embed"`
}

// A Step is one thing to do in each turn.
type Step struct {
	Type        string `json:"type,omitzero"`
	Description string `json:"description,omitzero"`
	Enabled     *bool  `json:"enabled,omitzero"`
	Others      Fields `json:",embed"`
}

// A Section is one part of a prompt.
type Section struct {
	ID      string `json:"id"`
	Label   string `json:"label,omitzero"`
	Content string `json:"content,omitzero"`
	Enabled *bool  `json:"enabled,omitzero"`
	Order   int    `json:"order,omitzero"`
	Others  Fields `json:",embed"`
}

// Split returns the hub's loop, and the rest for Teammate.Loop.
func (l Loop) Split() (loop *graph.Loop, rest *Loop) {
	loop = &graph.Loop{Enabled: l.Enabled, IntervalMinutes: l.IntervalMinutes, Model: l.Model, SystemPrompt: l.SystemPrompt}
	rest = &Loop{ID: l.ID, Others: l.Others}
	for _, s := range l.Steps {
		loop.Steps = append(loop.Steps, graph.LoopStep{Type: s.Type, Description: s.Description, Enabled: *cmp.Or(s.Enabled, new(true))})
		rest.Steps = append(rest.Steps, Step{Type: s.Type, Others: s.Others})
	}
	for _, s := range l.PromptSections {
		loop.Sections = append(loop.Sections, graph.PromptSection{ID: s.ID, Label: s.Label, Content: s.Content, Enabled: *cmp.Or(s.Enabled, new(true)), Order: s.Order})
		rest.PromptSections = append(rest.PromptSections, Section{ID: s.ID, Others: s.Others})
	}
	return loop, rest
}

// LoopOf is the reverse of Split, for a member that has a loop.
func LoopOf(e *graph.Entity) Loop {
	kept := cmp.Or(Kept[Teammate](e).Loop, &Loop{})
	l := Loop{
		ID: cmp.Or(kept.ID, Text("loop-"+e.Title)), AgentID: e.Title, Enabled: e.Loop.Enabled, IntervalMinutes: e.Loop.IntervalMinutes,
		Model: e.Loop.Model, SystemPrompt: e.Loop.SystemPrompt, Steps: []Step{}, Others: kept.Others,
	}
	for i, s := range e.Loop.Steps {
		step := Step{Type: s.Type, Description: s.Description, Enabled: &s.Enabled}
		if i < len(kept.Steps) && kept.Steps[i].Type == s.Type {
			step.Others = kept.Steps[i].Others
		}
		l.Steps = append(l.Steps, step)
	}
	for _, s := range e.Loop.Sections {
		others := first(kept.PromptSections, func(k Section) bool { return k.ID == s.ID }).Others
		l.PromptSections = append(l.PromptSections, Section{s.ID, s.Label, s.Content, &s.Enabled, s.Order, others})
	}
	return l
}

// A Kudos is praise or a flag.
type Kudos struct {
	ID        Text     `json:"id,omitzero"`
	AgentID   string   `json:"agentId,omitzero"`
	GivenBy   string   `json:"givenBy,omitzero"`
	Type      string   `json:"type,omitzero"`
	Values    []string `json:"values,omitzero"`
	Note      string   `json:"note,omitzero"`
	Confirmed *bool    `json:"confirmed,omitzero"`
	CreatedAt Millis   `json:"createdAt,omitzero"`
	Others    Fields   `json:",embed"`
}

// Titles spells the values as the organisation does: people-first is People First.
func (k Kudos) Titles(held []graph.Value) (titles []string) {
	slug := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "-")) }
	for _, tag := range k.Values {
		value := first(held, func(v graph.Value) bool { return slug(v.Title) == slug(tag) })
		if title := cmp.Or(value.Title, line(tag, graph.MaxName)); title != "" {
			titles = append(titles, title)
		}
	}
	return titles
}

// KudosOf returns the feedback that an agent was given.
func KudosOf(e *graph.Entity, agent string, people People) Kudos {
	k := Kept[Kudos](e)
	k.ID, k.AgentID, k.GivenBy, k.Type = IDOf(e), agent, people.Shown(e.Speaker(), ""), string(e.Feedback.Type)
	k.Values, k.Note, k.Confirmed, k.CreatedAt = append([]string{}, e.Labels...), e.Body, &e.Feedback.Confirmed, MillisOf(e.When())
	return k
}
