package graph

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Lookup is a key by which the store finds entities within one workspace.
// Entity.Lookups decides which keys an entity has; changing it for entities
// already stored needs a migration.
type Lookup string

// The lookups that take no argument.
const (
	Leased      Lookup = "leased"       // tasks that someone holds
	Automated   Lookup = "automated"    // open work whose own level is above manual
	Looping     Lookup = "looping"      // agents that have a loop
	Stuck       Lookup = "stuck"        // work that needs a person
	Escalated   Lookup = "escalated"    // pending decisions that are with an agent
	AnyFeedback Lookup = "feedback"     // kudos and flags
	Unconfirmed Lookup = "unconfirmed"  // feedback that waits for the owner
	InPipeline  Lookup = "in-pipeline"  // tickets and their parts, until their flow is over
	OpenTickets Lookup = "open-tickets" // the tickets among those
	PastTickets Lookup = "past-tickets" // tickets whose flow is over
	Rules       Lookup = "rules"        // the owner's notes in force
	Prominent   Lookup = "prominent"    // notes in force that are pinned or of more than usual importance
)

// ByNumber finds the task with that number, archived or not.
func ByNumber(n int64) Lookup { return Lookup("number/" + strconv.FormatInt(n, 10)) }

// ByExternalID finds what has that id in another system, archived or not.
func ByExternalID(system, id string) Lookup { return Lookup("external/" + system + "\n" + id) }

// BySource finds what was imported from a file or system, archived or not.
func BySource(source string) Lookup { return Lookup("source/" + source) }

// ArchivedWith finds the children that were archived along with a parent.
func ArchivedWith(parentID string) Lookup { return Lookup("archived-with/" + parentID) }

// DependentsOf finds the work that depends on an entity.
func DependentsOf(id string) Lookup { return Lookup("dependents/" + id) }

// ByText finds the notes and recorded decisions in force that have this body,
// up to spacing and Unicode normalisation.
func ByText(t Type, body string) Lookup {
	return Lookup("text/" + string(t) + "/" + norm.NFC.String(strings.Join(strings.Fields(body), " ")))
}

// ByQuestionKey finds the decisions that the hub asked about the same facts.
func ByQuestionKey(key string) Lookup { return Lookup("question/" + key) }

// UnseenBy finds the answers that an agent has yet to be told.
func UnseenBy(agent string) Lookup { return Lookup("unseen/" + agent) }

// AssignedTo finds an agent's open tasks.
func AssignedTo(agent string) Lookup { return Lookup("assigned/" + strings.ToLower(agent)) }

// BegunFor finds an agent's tasks that are in progress, and that nobody holds.
func BegunFor(agent string) Lookup { return Lookup("begun/" + strings.ToLower(agent)) }

// RunsOf finds an agent's runs.
func RunsOf(agent string) Lookup { return Lookup("runs/" + strings.ToLower(agent)) }

// SupersededBy finds what an entity has replaced.
func SupersededBy(id string) Lookup { return Lookup("superseded-by/" + id) }

// ByTopic finds the notes in force on a topic, in any case.
func ByTopic(topic string) Lookup { return Lookup("topic/" + strings.ToLower(norm.NFC.String(topic))) }

// ReportingTo finds the agents directly under one.
func ReportingTo(agent string) Lookup { return Lookup("reports/" + strings.ToLower(agent)) }

// EscalatedTo finds the pending decisions that an agent is to deal with.
func EscalatedTo(agent string) Lookup { return Lookup("escalated/" + strings.ToLower(agent)) }

// FeedbackOn finds the confirmed kudos and flags of the member with that id.
func FeedbackOn(id string) Lookup { return Lookup("feedback/" + id) }

// InSlice finds the runs of one Play.
func InSlice(name string) Lookup { return Lookup("slice/" + name) }

// AgentNamed finds the agent with that name, in any case.
func AgentNamed(name string) Lookup { return Lookup("agent/" + strings.ToLower(name)) }

// ScoresOf finds the receipts that score an agent's work.
func ScoresOf(agent string) Lookup { return Lookup("scores/agent/" + strings.ToLower(agent)) }

// ScoresIn finds the receipts that score work in a domain.
func ScoresIn(domain string) Lookup { return Lookup("scores/domain/" + strings.ToLower(domain)) }

// Lookups lists the keys that find the entity.
func (e *Entity) Lookups() []Lookup {
	var keys []Lookup
	add := func(when bool, key Lookup) {
		if when {
			keys = append(keys, key)
		}
	}
	if e.Number > 0 {
		keys = append(keys, ByNumber(e.Number))
	}
	for system, id := range e.ExternalIDs {
		keys = append(keys, ByExternalID(system, id))
	}
	add(e.Source != "", BySource(e.Source))
	add(e.ArchivedWith != "", ArchivedWith(e.ArchivedWith))
	if e.Archived {
		return keys
	}

	for _, id := range e.DependsOn {
		keys = append(keys, DependentsOf(id))
	}
	add(e.SupersededBy != "", SupersededBy(e.SupersededBy))
	add(e.Lease != nil, Leased)
	add(e.IsStuck(), Stuck)
	keys = append(keys, e.Flow.lookups()...)
	add(e.Type.IsWork() && e.Level.Rank() > Manual.Rank() && !e.Status.Closed(), Automated)
	if e.Run != nil && e.Run.Slice != "" {
		keys = append(keys, InSlice(e.Run.Slice))
	}
	if e.Type == Decision && e.Status == Recorded {
		keys = append(keys, ByText(e.Type, e.Body))
	}
	if e.Type == Note && e.Status == Active {
		keys = append(keys, ByText(e.Type, e.Body))
		add(e.IsRule(), Rules)
		add(e.Weight() > UsualImportance, Prominent)
		add(e.Topic != "", ByTopic(e.Topic))
	}
	if e.Type == Task && e.Assignee != "" && !e.Status.Closed() {
		keys = append(keys, AssignedTo(e.Assignee))
		add(e.Status == InProgress && e.Lease == nil, BegunFor(e.Assignee))
	}
	add(e.Type == Run && e.Assignee != "", RunsOf(e.Assignee))
	add(e.Loop != nil, Looping)
	keys = append(keys, e.roadmapLookups()...)
	if e.Type == Agent {
		keys = append(keys, AgentNamed(e.Title))
		add(e.Profile().ReportsTo != "", ReportingTo(e.Profile().ReportsTo))
	}
	if f := e.Feedback; f != nil {
		keys = append(keys, AnyFeedback)
		add(f.Confirmed, FeedbackOn(e.ParentID))
		add(!f.Confirmed, Unconfirmed)
	}
	if q := e.Decision; q != nil {
		add(q.Key != "", ByQuestionKey(q.Key))
		add(q.Unseen, UnseenBy(q.Asker))
		if q.With != "" && e.Status == Pending {
			keys = append(keys, Escalated, EscalatedTo(q.With))
		}
	}
	if e.Receipt != nil && e.Receipt.Quality != nil {
		add(e.Assignee != "", ScoresOf(e.Assignee))
		add(e.Domain != "", ScoresIn(e.Domain))
	}
	return keys
}

// QueueRank orders the tasks that are ready to start: by priority, then by due
// date, those without one last, then by place on the board. It is empty for anything else.
func (e *Entity) QueueRank() string {
	if e.Type != Task || e.Status != Todo || e.Archived {
		return ""
	}
	return e.Rank()
}

// Rank is the QueueRank that a task has whenever it is ready.
func (e *Entity) Rank() string {
	return strconv.Itoa(Urgent.Rank()-e.Priority.Rank()) + cmp.Or(e.DueDate, "9999-99-99") + PlaceKey(e.Place())
}
