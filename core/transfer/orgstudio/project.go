package orgstudio

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"orghub/core/graph"
)

// A Project holds components, versions and tasks.
type Project struct {
	ID             Text        `json:"id,omitzero"`
	Name           string      `json:"name,omitzero"`
	Title          string      `json:"title,omitzero"`
	Description    string      `json:"description,omitzero"`
	Phase          string      `json:"phase,omitzero"`
	State          string      `json:"state,omitzero"`
	Lifecycle      string      `json:"lifecycle,omitzero"`
	Owner          string      `json:"owner,omitzero"`
	VisionOwner    string      `json:"visionOwner,omitzero"`
	DevOwner       string      `json:"devOwner,omitzero"`
	QAOwner        string      `json:"qaOwner,omitzero"`
	CurrentVersion Text        `json:"currentVersion,omitzero"`
	RepoURL        string      `json:"repoUrl,omitzero"`
	VisionDocPath  string      `json:"visionDocPath,omitzero"`
	Guardrails     string      `json:"guardrails,omitzero"`
	Outcomes       []Outcome   `json:"outcomes,omitempty"`
	Autonomy       Autonomy    `json:"autonomy,omitzero"`
	Components     []Component `json:"components,omitempty"`
	Sections       []Component `json:"sections,omitempty"`
	IsArchived     bool        `json:"isArchived,omitzero"`
	CreatedAt      Millis      `json:"createdAt,omitzero"`
	Others         Fields      `json:",embed"`
}

// An Outcome is something that a project is meant to bring about.
type Outcome struct {
	ID          Text   `json:"id"`
	Text        string `json:"text,omitzero"`
	Done        bool   `json:"done"`
	CompletedAt Millis `json:"completedAt,omitzero"`
	Others      Fields `json:",embed"`
}

// Autonomy says how far a project goes by itself.
type Autonomy struct {
	Enabled         bool   `json:"enabled,omitzero"`
	Cadence         string `json:"cadence,omitzero"`
	AutoAdvance     bool   `json:"autoAdvance,omitzero"`
	ApprovedThrough Text   `json:"approvedThrough,omitzero"`
	PendingVersion  Text   `json:"pendingVersion,omitzero"`
	Others          Fields `json:",embed"`
}

// oldPhases are the phases of earlier releases.
var oldPhases = map[string]graph.Phase{"planning": "plan", "inspiration": "plan", "paused": "active"}

// Entity returns the project without its components. An outcome that is done, and
// does not say when, is done at now.
func (p Project) Entity(people People, now time.Time) (*graph.Entity, error) {
	e := &graph.Entity{
		Type: graph.Initiative, Title: line(cmp.Or(p.Name, p.Title), graph.MaxTitle), Body: take(&p.Description), URL: line(take(&p.RepoURL), graph.MaxURL),
		Assignee: people.take(&p.Owner), Archived: take(&p.IsArchived), OccurredAt: take(&p.CreatedAt).Time(),
		Paused: p.State == "inactive" || p.State == "stopped" || p.State == "" && p.Phase == "paused",
	}
	if known, old := oldPhases[p.Phase]; old {
		p.Phase = string(known)
	}
	e.Project = &graph.Project{
		Phase: takeIf[graph.Phase](&p.Phase), Lifecycle: takeIf[graph.Lifecycle](&p.Lifecycle), Guardrails: take(&p.Guardrails),
		VisionOwner: people.take(&p.VisionOwner), DevOwner: people.take(&p.DevOwner), QAOwner: people.take(&p.QAOwner),
		Proposes: take(&p.Autonomy.Enabled), Cadence: takeIf[graph.Cadence](&p.Autonomy.Cadence), AutoAdvance: take(&p.Autonomy.AutoAdvance),
	}
	for _, o := range take(&p.Outcomes) {
		outcome := graph.Outcome{ID: string(o.ID), Text: line(o.Text, graph.MaxTitle)}
		if o.Done {
			outcome.DoneAt = cmp.Or(o.CompletedAt, MillisOf(now)).Time()
		}
		if e.Project.Outcomes = append(e.Project.Outcomes, outcome); len(o.Others) > 0 {
			p.Outcomes = append(p.Outcomes, Outcome{ID: o.ID, Others: o.Others})
		}
	}
	p.ID, p.Name, p.Title, p.State, p.Components, p.Sections, p.Autonomy.ApprovedThrough = "", "", "", "", nil, nil, ""
	return keep(e, p)
}

// ProjectOf is the reverse of Entity, for any initiative.
func ProjectOf(e *graph.Entity, people People) Project {
	p, ours := Kept[Project](e), cmp.Or(e.Project, &graph.Project{})
	p.ID, p.Name, p.Title, p.Description, p.RepoURL, p.State = IDOf(e), e.Title, e.Title, e.Body, e.URL, "active"
	if e.Paused {
		p.State = "inactive"
	}
	p.Phase, p.Lifecycle = cmp.Or(string(ours.Phase), p.Phase), cmp.Or(string(ours.Lifecycle), p.Lifecycle)
	p.Owner, p.VisionOwner = people.Shown(e.Assignee, p.Owner), people.Shown(ours.VisionOwner, p.VisionOwner)
	p.DevOwner, p.QAOwner = people.Shown(ours.DevOwner, p.DevOwner), people.Shown(ours.QAOwner, p.QAOwner)
	p.VisionDocPath, p.Guardrails, p.IsArchived, p.CreatedAt = cmp.Or(ours.VisionPath, p.VisionDocPath), ours.Guardrails, e.Archived, MillisOf(e.When())
	p.Autonomy.Enabled, p.Autonomy.AutoAdvance, p.Autonomy.Cadence = ours.Proposes, ours.AutoAdvance, cmp.Or(string(ours.Cadence), p.Autonomy.Cadence)
	kept := take(&p.Outcomes)
	for _, o := range ours.Outcomes {
		others := first(kept, func(k Outcome) bool { return string(k.ID) == o.ID }).Others
		p.Outcomes = append(p.Outcomes, Outcome{Text(o.ID), o.Text, !o.DoneAt.IsZero(), MillisOf(o.DoneAt), others})
	}
	return p
}

// A Component is a part of a project with an owner.
type Component struct {
	ID               Text      `json:"id,omitzero"`
	Name             string    `json:"name,omitzero"`
	Owner            string    `json:"owner,omitzero"`
	Role             string    `json:"role,omitzero"`
	ApprovedVersions []Text    `json:"approvedVersions,omitempty"`
	ApprovedThrough  Text      `json:"approvedThrough,omitzero"`
	Versions         []Version `json:"versions,omitempty"`
	Others           Fields    `json:",embed"`
}

// Entity returns the component without its versions.
func (c Component) Entity(people People) (*graph.Entity, error) {
	e := &graph.Entity{Type: graph.Workstream, Title: line(cmp.Or(c.Name, string(c.ID)), graph.MaxTitle), Assignee: people.take(&c.Owner), Kind: line(c.Role, graph.MaxName)}
	return keep(e, Component{ID: c.ID, Owner: c.Owner, Others: c.Others})
}

// ComponentOf is the reverse of Entity.
func ComponentOf(e *graph.Entity, people People) Component {
	c := Kept[Component](e)
	c.ID, c.Name, c.Owner, c.Role = cmp.Or(c.ID, IDOf(e)), e.Title, people.Shown(e.Assignee, c.Owner), e.Kind
	return c
}

// A Version is a step of a roadmap.
type Version struct {
	ID        Text      `json:"id,omitzero"`
	Version   Text      `json:"version,omitzero"`
	Title     string    `json:"title,omitzero"`
	Status    string    `json:"status,omitzero"`
	Items     []Item    `json:"items,omitzero"`
	SortOrder float64   `json:"sort_order,omitzero"`
	ShippedAt Millis    `json:"shipped_at,omitzero"`
	Meta      *Meta     `json:"meta,omitzero"`
	Progress  *Progress `json:"progress,omitzero"`
	Gate
	Others Fields `json:",embed"`
}

// A Gate keeps a version from going on.
type Gate struct {
	SuccessCriteria  string   `json:"successCriteria,omitzero"`
	MetricCurrent    *float64 `json:"metricCurrent,omitzero"`
	MetricTarget     *float64 `json:"metricTarget,omitzero"`
	MetricComparator string   `json:"metricComparator,omitzero"`
	LoopPaused       bool     `json:"loopPaused,omitzero"`
}

// Meta is where some stores have a version's gate.
type Meta struct {
	Gate
	Others Fields `json:",embed"`
}

// Progress counts a version's items.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// An Item is one line of a version's scope.
type Item struct {
	ID     Text   `json:"id,omitzero"`
	Title  string `json:"title,omitzero"`
	Done   bool   `json:"done"`
	TaskID Text   `json:"taskId,omitzero"`
	Others Fields `json:",embed"`
}

// VersionName is a version as the hub names it: 0.10 for v0.10.
func VersionName(name Text) string {
	text := strings.TrimSpace(string(name))
	if rest := strings.TrimLeft(text, "vV"); rest != "" && rest[0] >= '0' && rest[0] <= '9' {
		return rest
	}
	return text
}

// Entity returns the version without its place, its approval and its items' tasks.
func (v Version) Entity() (*graph.Entity, error) {
	if v.Meta != nil {
		m := v.Meta.Gate
		v.Gate = Gate{
			cmp.Or(v.SuccessCriteria, m.SuccessCriteria), cmp.Or(v.MetricCurrent, m.MetricCurrent), cmp.Or(v.MetricTarget, m.MetricTarget),
			cmp.Or(v.MetricComparator, m.MetricComparator), v.LoopPaused || m.LoopPaused,
		}
		v.Meta = &Meta{Others: v.Meta.Others}
	}
	name := VersionName(take(&v.Version))
	e := &graph.Entity{Type: graph.Milestone, Title: cmp.Or(line(take(&v.Title), graph.MaxTitle), "v"+name), Paused: take(&v.LoopPaused)}
	e.Version = &graph.Version{
		Name: name, Stage: cmp.Or(takeIf[graph.Stage](&v.Status), graph.Planned), Order: int(take(&v.SortOrder)), ShippedAt: take(&v.ShippedAt).Time(),
		SuccessCriteria: take(&v.SuccessCriteria), Measured: take(&v.MetricCurrent), Target: take(&v.MetricTarget), Comparator: takeIf[graph.Comparator](&v.MetricComparator),
	}
	for _, item := range take(&v.Items) {
		e.Version.Items = append(e.Version.Items, graph.Item{ID: string(item.ID), Title: line(item.Title, graph.MaxTitle), Done: item.Done})
		if len(item.Others) > 0 {
			v.Items = append(v.Items, Item{ID: item.ID, Others: item.Others})
		}
	}
	v.Progress = nil
	return keep(e, v)
}

// VersionOf is the reverse of Entity. Its items have the hub's ids of their tasks.
func VersionOf(e *graph.Entity) Version {
	v, ours := Kept[Version](e), e.Version
	v.ID, v.Version, v.Title, v.Status = cmp.Or(v.ID, Text(e.ID)), Text(ours.Name), e.Title, string(ours.Stage)
	v.SortOrder, v.ShippedAt, v.Progress = float64(ours.Order), MillisOf(ours.ShippedAt), &Progress{Total: len(ours.Items)}
	v.Gate = Gate{ours.SuccessCriteria, ours.Measured, ours.Target, string(ours.Comparator), e.Paused}
	kept := slices.Clone(v.Items)
	v.Items = []Item{}
	for _, item := range ours.Items {
		others := first(kept, func(k Item) bool { return string(k.ID) == item.ID }).Others
		if v.Items = append(v.Items, Item{Text(item.ID), item.Title, item.Done, Text(item.TaskID), others}); item.Done {
			v.Progress.Done++
		}
	}
	return v
}
