package guide

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"orghub/core/graph"
	"orghub/core/store"
	"orghub/core/team"
)

//go:embed text
var texts embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(texts, "text/*.md")) })

const (
	maxTeammates   = 100
	maxInitiatives = 20

	// How many characters each of the owner's texts gets in ORG.md, and in what a runtime loads at every turn.
	fullChars  = 4000
	shortChars = 600
)

// An organisation is what all the guides of a workspace share.
type organisation struct {
	workspace *graph.Entity
	members   []*graph.Entity

	URL, Organisation, Team, Initiatives string
}

func readOrganisation(v *store.View, workspace, url string) (o organisation, err error) {
	if o.workspace, err = v.Get(workspace); err != nil {
		return o, err
	}
	if o.members, err = team.Roster(v, workspace); err != nil {
		return o, err
	}
	active, err := activeInitiatives(v, workspace)
	o.URL, o.Organisation = url, inline(o.workspace.Title)
	o.Team, o.Initiatives = list(o.members, maxTeammates, teammate, "team.list"), list(active, maxInitiatives, initiative, "entity.list")
	return o, err
}

// activeInitiatives leaves out those that are closed or paused.
func activeInitiatives(v *store.View, workspace string) ([]*graph.Entity, error) {
	open, err := v.Newest(store.Query{
		Workspace: workspace, Types: []graph.Type{graph.Initiative}, Limit: 10 * maxInitiatives,
		Statuses: []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked},
	})
	return slices.DeleteFunc(open, func(e *graph.Entity) bool { return e.Paused }), err
}

// inline keeps someone's text to one quoted phrase.
func inline(text string) string { return fmt.Sprintf("%q", graph.Clip(graph.OneLine(text), 160)) }

func labelled(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + inline(text)
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func list(entities []*graph.Entity, limit int, line func(*graph.Entity) string, operation string) string {
	var lines []string
	for _, e := range entities[:min(len(entities), limit)] {
		lines = append(lines, "- "+line(e))
	}
	if len(entities) > limit {
		lines = append(lines, "- There are more; `"+operation+"` gives them all.")
	}
	return strings.Join(lines, "\n")
}

func teammate(e *graph.Entity) string {
	m := e.Profile()
	parts := []string{inline(e.Title), labelled("called ", m.DisplayName), labelled("", m.JobTitle), labelled("in ", e.Domain), labelled("owns ", m.Owns), labelled("reports to ", m.ReportsTo)}
	if m.Human {
		parts = append(parts, "a person")
	}
	if m.QA {
		parts = append(parts, "tests others' work")
	}
	return joined(", ", parts...)
}

func initiative(e *graph.Entity) string {
	p := cmp.Or(e.Project, &graph.Project{})
	return joined(", ", inline(e.Title), "id "+e.Ref(), labelled("led by ", e.Assignee), labelled("dev owner ", p.DevOwner), labelled("QA owner ", p.QAOwner))
}

// A page is what the templates are given for one member.
type page struct {
	organisation
	Name, Mission, Values, Own, Feedback string
}

func (o organisation) pageOf(member *graph.Entity, feedback string, chars int) page {
	m, place := member.Profile(), ""
	if m.Layer != "" {
		place = fmt.Sprintf("You are %s (%s) and report to %s.", m.Layer, m.Layer.Role(), inline(m.ReportsTo))
	}
	if m.QA {
		place = joined(" ", place, "You test others' work.")
	}
	own := joined("\n\n", place, labelled("Your title: ", m.JobTitle), labelled("Your field: ", member.Domain),
		team.Quoted("You own:", m.Owns, chars), team.Quoted("You defer:", m.Defers, chars), team.Quoted("### Context\n", m.Context, 2*chars))
	return page{
		organisation: o, Name: inline(member.Title), Own: own, Feedback: feedback,
		Mission: team.Quoted("", o.workspace.Body, 2*chars), Values: team.Quoted("", team.ValueLines(o.workspace.Values), 2*chars),
	}
}

func (p page) render(name string) string {
	var text strings.Builder
	if err := templates().ExecuteTemplate(&text, name, p); err != nil {
		panic(fmt.Sprintf("the template %s does not fit its page: %v", name, err))
	}
	// Someone's text must neither hide what follows it nor pass for the edge of a section.
	return strings.ReplaceAll(text.String(), "<!--", "&lt;!--")
}

func (s *Service) guideOf(v *store.View, workspace, name string) (g Guide, _ error) {
	o, err := readOrganisation(v, workspace, s.URL)
	if err != nil {
		return g, err
	}
	member, err := team.Find(v, workspace, name)
	if err != nil {
		return g, err
	}
	member = cmp.Or(member, &graph.Entity{WorkspaceID: workspace, Title: name}) // a run may have a name that no member has
	feedback, err := team.FeedbackOf(v, member)
	return Guide{
		Agent: member.Title, Text: o.pageOf(member, feedback.Text, fullChars).render("org"),
		Role: strings.TrimSpace(o.pageOf(member, feedback.Text, shortChars).render("role")),
	}, err
}
