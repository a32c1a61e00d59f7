package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"orghub/core/fault"
)

// A Project is what an initiative has once it has a roadmap. Its components are
// its workstreams, and its versions are milestones. No generic write sets it.
type Project struct {
	Phase     Phase     `json:"phase,omitzero"`
	Lifecycle Lifecycle `json:"lifecycle,omitzero" jsonschema:"building unless given."`

	VisionOwner string `json:"vision_owner,omitzero"`
	DevOwner    string `json:"dev_owner,omitzero" jsonschema:"Who proposes versions, and gets their tasks."`
	QAOwner     string `json:"qa_owner,omitzero"`

	Guardrails string    `json:"guardrails,omitzero" jsonschema:"What every run and proposal must keep to."`
	Outcomes   []Outcome `json:"outcomes,omitempty"`
	VisionPath string    `json:"vision_path,omitzero" jsonschema:"VISION.md, relative to the project's repository."`

	Proposes    bool    `json:"proposes,omitzero" jsonschema:"The dev owner is asked for a version at each turn of the cadence."`
	Cadence     Cadence `json:"cadence,omitzero" jsonschema:"That of the lifecycle unless given."`
	AutoAdvance bool    `json:"auto_advance,omitzero" jsonschema:"Shipping a version starts the next, if it is approved."`
}

// A Phase says where a project stands. It is a label, and holds nothing up.
type Phase string

// Enum lists the values a door accepts.
func (Phase) Enum() []string { return []string{"plan", "active", "maintenance", "complete"} }

// A Lifecycle sets how much a project may propose, and how often.
type Lifecycle string

// The stages of a lifecycle.
const (
	Building Lifecycle = "building"
	Mature   Lifecycle = "mature"
	BAU      Lifecycle = "bau"
	Sunset   Lifecycle = "sunset"
)

// Enum lists the values a door accepts.
func (Lifecycle) Enum() []string { return names(Building, Mature, BAU, Sunset) }

// A Cadence is how often a version is proposed.
type Cadence string

// Enum lists the values a door accepts.
func (Cadence) Enum() []string { return []string{"daily", "weekly", "biweekly", "monthly"} }

// An Outcome is something that a project is meant to bring about.
type Outcome struct {
	ID     string    `json:"id"`
	Text   string    `json:"text"`
	DoneAt time.Time `json:"done_at,omitzero" jsonschema:"Absent while it is open."`
}

// A Version is what a milestone has as a step of a roadmap. Pausing the
// milestone pauses its loop. No generic write sets it.
type Version struct {
	Name      string    `json:"name" jsonschema:"Such as 0.10, without a v."`
	Stage     Stage     `json:"stage"`
	Approved  bool      `json:"approved,omitzero" jsonschema:"It is within the approval horizon."`
	Order     int       `json:"order,omitzero" jsonschema:"Its place in the roadmap. Equal ones go by name."`
	Items     []Item    `json:"items,omitempty"`
	ShippedAt time.Time `json:"shipped_at,omitzero"`
	Metric
}

// A Stage is how far a version has come. Only the tasks of a planned one are held.
type Stage string

// The stages.
const (
	Planned Stage = "planned"
	Current Stage = "current"
	Shipped Stage = "shipped"
)

// Enum lists the values a door accepts.
func (Stage) Enum() []string { return names(Planned, Current, Shipped) }

// An Item is one line of a version's scope.
type Item struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Done   bool   `json:"done,omitzero"`
	TaskID string `json:"task_id,omitzero"`
}

// A Metric binds a version to an outcome, if it has success criteria.
type Metric struct {
	SuccessCriteria string     `json:"success_criteria,omitzero"`
	Measured        *float64   `json:"metric_current,omitzero"`
	Target          *float64   `json:"metric_target,omitzero"`
	Comparator      Comparator `json:"metric_comparator,omitzero" jsonschema:"gte unless given."`
}

// A Comparator says how a measurement must stand to its target.
type Comparator string

// Enum lists the values a door accepts.
func (Comparator) Enum() []string { return []string{"gte", "lte", "eq"} }

// Bound reports whether the version may ship only once the metric is met.
func (m Metric) Bound() bool { return strings.TrimSpace(m.SuccessCriteria) != "" }

// Unmet reports whether the metric keeps its version from shipping.
func (m Metric) Unmet() bool {
	switch {
	case !m.Bound():
		return false
	case m.Measured == nil || m.Target == nil:
		return true
	case m.Comparator == "lte":
		return *m.Measured > *m.Target
	case m.Comparator == "eq":
		return *m.Measured != *m.Target
	}
	return *m.Measured < *m.Target
}

// Compare orders the versions of a roadmap.
func (v *Version) Compare(other *Version) int {
	return cmp.Or(cmp.Compare(v.Order, other.Order), CompareVersionNames(v.Name, other.Name))
}

// CompareVersionNames goes by numeric parts, so 0.9 comes before 0.10.
func CompareVersionNames(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		m, errX := strconv.Atoi(x)
		n, errY := strconv.Atoi(y)
		if errX != nil || errY != nil {
			return strings.Compare(x, y)
		}
		return cmp.Compare(m, n)
	})
}

// Planned reports whether e is a version that has yet to start, which holds its tasks.
func (e *Entity) Planned() bool { return e.Version != nil && e.Version.Stage == Planned }

// AwaitsMetric reports whether e is a version that its metric keeps from being done.
func (e *Entity) AwaitsMetric() bool {
	return e.Version != nil && e.Version.Stage != Shipped && e.Version.Unmet()
}

// Projects finds the initiatives that have a roadmap.
const Projects Lookup = "projects"

// Serving finds the tasks that are linked to an outcome, and not cancelled.
func Serving(outcomeID string) Lookup { return Lookup("serving/" + outcomeID) }

// StillServing finds those of them that are not done.
func StillServing(outcomeID string) Lookup { return Lookup("still-serving/" + outcomeID) }

func (e *Entity) roadmapLookups() (keys []Lookup) {
	if e.Project != nil {
		return []Lookup{Projects}
	}
	if e.Ticket == nil || e.Status == Cancelled {
		return nil
	}
	for _, id := range e.Ticket.OutcomeIDs {
		if keys = append(keys, Serving(id)); e.Status != Done {
			keys = append(keys, StillServing(id))
		}
	}
	return keys
}

// The limits on a roadmap.
const (
	MaxOutcomes = 200
	MaxItems    = 500 // of one version
)

func (e *Entity) validateProject() error {
	p := e.Project
	switch {
	case p == nil:
		return nil
	case e.Type != Initiative:
		return fault.Invalid("project", "applies to initiatives; leave it out for a %s", e.Type)
	case len(p.Outcomes) > MaxOutcomes:
		return tooMany("outcomes", len(p.Outcomes), MaxOutcomes)
	}
	lines := []line{
		{"vision_owner", p.VisionOwner, MaxName}, {"dev_owner", p.DevOwner, MaxName}, {"qa_owner", p.QAOwner, MaxName}, {"vision_path", p.VisionPath, MaxURL},
	}
	for _, o := range p.Outcomes {
		lines = append(lines, line{"outcomes", o.ID, MaxName}, line{"outcomes", o.Text, MaxTitle})
	}
	return cmp.Or(checkLines(lines), checkLength("guardrails", p.Guardrails, MaxAnswer))
}

func (e *Entity) validateVersion() error {
	v := e.Version
	switch {
	case v == nil:
		return nil
	case e.Type != Milestone:
		return fault.Invalid("version", "applies to milestones; leave it out for a %s", e.Type)
	case strings.TrimSpace(v.Name) == "":
		return fault.Invalid("version", "is empty; give a name such as 0.1")
	case len(v.Items) > MaxItems:
		return tooMany("items", len(v.Items), MaxItems)
	}
	lines := []line{{"version", v.Name, MaxName}}
	for _, item := range v.Items {
		lines = append(lines, line{"items", item.ID, MaxName}, line{"items", item.Title, MaxTitle}, line{"items", item.TaskID, MaxName})
	}
	return cmp.Or(checkLines(lines), checkLength("success_criteria", v.SuccessCriteria, MaxAnswer))
}
