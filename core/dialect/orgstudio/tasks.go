package orgstudio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/purge"
	"orghub/core/roadmap"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

// derived are the members of a task that follow from other things, and that no write sets.
var derived = []string{
	"id", "ticketNumber", "createdAt", "lastActivityAt", "statusHistory", "comments", "devHandoff",
	"previouslyBlockedBy", "loopCount", "loopPausedAt", "loopPauseReason",
}

// A draft is a task with the members of a request merged into it.
type draft struct {
	studio.Task
	given  fields
	entity *graph.Entity // its parent and dependencies are set only if they were given
}

func (d draft) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return d.given[name] != nil })
}

// ifGiven returns a field for a patch, if the request has its member.
func (d draft) ifGiven[T any](name string, field *T) *T {
	if !d.has(name) {
		return nil
	}
	return field
}

// draft merges a request into a stored task, or into an empty one.
func (c *call) draft(stored *graph.Entity, given fields) (d draft, err error) {
	for _, name := range derived {
		delete(given, name)
	}
	d.given = given
	base := studio.Kept[studio.Task](stored)
	moves := d.has("projectId", "sectionId", "version", "roadmapItemId")
	if moves {
		if err := c.addPlace(&base, stored); err != nil {
			return d, err
		}
		if d.has("projectId") && string(given["projectId"]) != fmt.Sprintf("%q", base.ProjectID) {
			base.SectionID, base.Version, base.RoadmapItemID = "", "", ""
		}
	}
	if d.Task, err = merge(base, given); err != nil {
		return d, err
	}
	if _, known := studio.Status(d.Status); !known && d.has("status") {
		return d, fault.Invalid("status", "must be %s", studio.StatusNames)
	}
	rest, parentID := d.Task, ""
	if moves {
		if parentID, err = c.place(&rest); err != nil {
			return d, err
		}
	}
	// A name that is not on the team is assigned all the same, as its token may come later.
	for name, field := range map[string]*string{"assignee": &rest.Assignee, "testAssignee": &rest.TestAssignee} {
		if d.has(name) {
			*field = ""
		}
	}
	if d.has("blockedBy") {
		rest.BlockedBy = nil
	}
	if d.entity, err = rest.Entity(nil); err != nil {
		return d, err
	}
	d.entity.ParentID, d.entity.Assignee, d.entity.Ticket.Tester = parentID, c.people.Handle(d.Assignee), c.people.Handle(d.TestAssignee)
	for _, n := range d.BlockedBy {
		d.entity.DependsOn = append(d.entity.DependsOn, fmt.Sprintf("#%d", n))
	}
	if d.has("status") && d.entity.Status == graph.Blocked && stored.Status != graph.Blocked && len(d.BlockedBy) == 0 && strings.TrimSpace(d.BlockedReason) == "" {
		return d, fault.Invalid("status", "is blocked, with no reason; give blockedBy or blockedReason")
	}
	return d, nil
}

// place returns the parent that a task's members name, and takes from it those that the parent says.
func (c *call) place(t *studio.Task) (parentID string, _ error) {
	if t.ProjectID == "" {
		return "", nil
	}
	o, err := c.overview("projectId", t.ProjectID)
	if err != nil {
		return "", err
	}
	parentID, t.ProjectID = o.Project.ID, ""
	componentID := ""
	if t.SectionID != "" {
		component := componentOf(o, t.SectionID)
		if component == nil {
			return "", notFound("sectionId", "component", t.SectionID)
		}
		parentID, componentID = component.ID, component.ID
	}
	version := versionFor(o, componentID, *t)
	if name := studio.VersionName(t.Version); version == nil && name != "" {
		saved, err := c.do(roadmap.SaveVersion, roadmap.VersionInput{InWorkspace: c.in, ID: o.Project.ID, ComponentID: componentID, Version: name})
		if err != nil {
			return "", err
		}
		version = saved.Versions[0]
	}
	if version != nil {
		parentID = version.ID
	}
	if version == nil || version.ParentID == componentID {
		t.SectionID = ""
	}
	t.Version = ""
	return parentID, nil
}

// versionFor finds the version that a task names, or else that has its item. Its component's goes first.
func versionFor(o roadmap.Overview, componentID string, t studio.Task) (found *graph.Entity) {
	for _, v := range o.Versions {
		e := v.Milestone
		named := e.Version.Name == studio.VersionName(t.Version) || t.Version == "" && itemIndex(e, t.RoadmapItemID) >= 0
		if named && e.ParentID == componentID {
			return e
		} else if named && (componentID == "" || e.ParentID == o.Project.ID) {
			found = cmp.Or(found, e)
		}
	}
	return found
}

func itemIndex(version *graph.Entity, id studio.Text) int {
	return slices.IndexFunc(version.Version.Items, func(item graph.Item) bool { return item.ID == string(id) })
}

func (d draft) ticket() work.TicketPatch {
	t := d.entity.Ticket
	return work.TicketPatch{
		Constraints: d.ifGiven("constraints", &t.Constraints), Context: d.ifGiven("context", &t.Context), TestPlan: d.ifGiven("testPlan", &t.TestPlan),
		Tester: d.ifGiven("testAssignee", &t.Tester), OutcomeIDs: d.ifGiven("outcomeIds", &t.OutcomeIDs), Order: d.ifGiven("sortOrder", &t.Order),
	}
}

// blocker is the reason that must be lifted by hand. With blockedBy, the tickets lift the block.
func (d draft) blocker() string {
	if d.has("status") && d.entity.Status == graph.Blocked && d.has("blockedReason") && (len(d.BlockedBy) == 0 || work.AsksSignOff(d.BlockedReason)) {
		return d.BlockedReason
	}
	return ""
}

func addTask(c *call, args struct {
	Task fields `json:"task"`
	By   string `json:"by"`
	open
},
) (object, error) {
	c.claim(args.By)
	d, err := c.draft(&graph.Entity{}, args.Task)
	if err != nil {
		return nil, err
	}
	e := d.entity
	in := work.CreateInput{
		InWorkspace: c.in, Type: graph.Task, ParentID: e.ParentID, Title: e.Title, Body: e.Body, Status: e.Status, Kind: e.Kind, Priority: e.Priority,
		Assignee: e.Assignee, DoneWhen: e.DoneWhen, DependsOn: e.DependsOn, TicketPatch: d.ticket(), Metadata: e.Metadata,
	}
	// A reason and notes need the task to be there. Until then it is nobody's, so that no loop takes it.
	twoSteps := d.blocker() != "" || d.ReviewNotes != ""
	if twoSteps {
		in.Status, in.Assignee = graph.Todo, ""
	}
	task, err := c.do(work.Create, in)
	if err == nil && twoSteps {
		task, err = c.do(work.Update, work.UpdateInput{Target: c.at(task.ID), Status: e.Status, Assignee: &e.Assignee, Note: d.blocker(), ReviewNotes: d.ReviewNotes})
	}
	if err != nil {
		return nil, err
	}
	if err := c.linkItem(task, d.RoadmapItemID); err != nil {
		return nil, err
	}
	shown, err := c.showTask(task)
	return object{"task": shown}, err
}

// linkItem gives an item of the task's version that task, unless it has one.
func (c *call) linkItem(task *graph.Entity, itemID studio.Text) error {
	if itemID == "" || task.ParentID == "" {
		return nil
	}
	var place studio.Task
	if err := c.addPlace(&place, task); err != nil || place.Version == "" {
		return err
	}
	_, err := dialect.Again(func() (none roadmap.Changed, _ error) {
		project, err := c.find(graph.Initiative, "projectId", place.ProjectID)
		if err != nil {
			return none, err
		}
		version, err := c.do(work.Get, c.at(task.ParentID))
		if err != nil || version.Version == nil {
			return none, err
		}
		i := itemIndex(version, itemID)
		if i < 0 || version.Version.Items[i].TaskID != "" {
			return none, nil
		}
		version.Version.Items[i].TaskID = task.ID
		return c.do(roadmap.SaveVersion, roadmap.VersionInput{InWorkspace: c.in, ID: project.ID, Version: version.ID, Revision: version.Revision, Items: itemInputs(version)})
	})
	return err
}

func updateTask(c *call, args change) (object, error) {
	c.claim(args.By)
	return only(dialect.Again(func() (*graph.Entity, error) {
		stored, err := c.find(graph.Task, "id", args.ID)
		if err != nil {
			return nil, err
		}
		d, err := c.draft(stored, args.Updates)
		if err != nil {
			return nil, err
		}
		if err := c.checkFinisher(stored, d, args.By); err != nil {
			return nil, err
		}
		if d.has("isArchived") && !d.IsArchived && stored.Archived {
			if stored, err = c.do(work.Restore, c.at(stored.ID)); err != nil {
				return nil, err
			}
		}
		task, err := c.do(work.Update, c.update(stored, d))
		if err != nil {
			return nil, err
		}
		if d.IsArchived {
			return c.do(work.Archive, c.at(task.ID))
		}
		return task, c.linkItem(task, dialect.Value(d.ifGiven("roadmapItemId", &d.RoadmapItemID)))
	}))
}

func (c *call) update(stored *graph.Entity, d draft) work.UpdateInput {
	e := d.entity
	in := work.UpdateInput{
		Target: c.at(stored.ID), Note: d.blocker(), ReviewNotes: d.ReviewNotes,
		Title: d.ifGiven("title", &e.Title), Body: d.ifGiven("description", &e.Body), Kind: d.ifGiven("taskType", &e.Kind),
		Priority: d.ifGiven("priority", &e.Priority), Assignee: d.ifGiven("assignee", &e.Assignee), DoneWhen: d.ifGiven("doneWhen", &e.DoneWhen),
		DependsOn: d.ifGiven("blockedBy", &e.DependsOn), Status: dialect.Value(d.ifGiven("status", &e.Status)),
		TicketPatch: d.ticket(), Metadata: keptChange(stored, e),
	}
	if d.has("projectId", "sectionId", "version") || d.has("roadmapItemId") && e.ParentID != "" {
		in.ParentID = &e.ParentID
	}
	if in.Metadata != nil {
		in.Revision = stored.Revision
	}
	return in
}

// checkFinisher is Org Studio's check against finishing another's ticket by mistake.
// It only ever refuses, so it may go by a name that is merely claimed.
func (c *call) checkFinisher(stored *graph.Entity, d draft, by string) error {
	if by == "" || stored.Assignee == "" || !d.has("status") || d.entity.Status != graph.Done || stored.Status == graph.Done {
		return nil
	}
	if c.caller.Kind == graph.ByAgent {
		by = c.caller.Speaker()
	}
	if strings.EqualFold(c.people.Handle(by), stored.Assignee) {
		return nil
	}
	return fault.New(fault.Forbidden, "only its assignee, %s, may mark %s done; comment on it instead", c.people.Shown(stored.Assignee, ""), stored.Name())
}

// onTask runs an operation on the task that a request names.
func (c *call) onTask[Out any](args change, run func(op.Target) (Out, error)) (object, error) {
	c.claim(args.By)
	task, err := c.find(graph.Task, "id", args.ID)
	if err != nil {
		return nil, err
	}
	return only(run(c.at(task.ID)))
}

func deleteTask(c *call, args change) (object, error) {
	return c.onTask(args, func(task op.Target) (*graph.Entity, error) { return c.do(work.Archive, task) })
}

func unarchiveTask(c *call, args change) (object, error) {
	return c.onTask(args, func(task op.Target) (*graph.Entity, error) { return c.do(work.Restore, task) })
}

func purgeTask(c *call, args change) (object, error) {
	return c.onTask(args, func(task op.Target) (purge.Report, error) {
		return c.do(purge.Purge, purge.Input{InWorkspace: c.in, ID: task.ID})
	})
}
