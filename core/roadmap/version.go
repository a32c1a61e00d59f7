package roadmap

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"uuid"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
	"orghub/core/store"
	"orghub/core/work"
)

const maxVersions = 500

// Versions returns a project's versions in order: its own, then each component's.
func Versions(v *store.View, project *graph.Entity) ([]*graph.Entity, error) {
	groups, err := groupsOf(v, project)
	return versionsAmong(groups), err
}

func versionsAmong(groups []*graph.Entity) []*graph.Entity {
	place := map[string]int{}
	for i, group := range groups {
		place[group.ID] = i
	}
	versions := slices.DeleteFunc(slices.Clone(groups), func(e *graph.Entity) bool { return e.Version == nil })
	slices.SortStableFunc(versions, func(a, b *graph.Entity) int {
		return cmp.Or(cmp.Compare(place[a.ParentID], place[b.ParentID]), a.Version.Compare(b.Version))
	})
	return versions
}

// FindVersion returns the first version of a project that has the name or id, or nil.
func FindVersion(v *store.View, project *graph.Entity, ref string) (*graph.Entity, error) {
	versions, err := Versions(v, project)
	if found := named(versions, ref); len(found) > 0 {
		return found[0], nil
	}
	return nil, err
}

func named(versions []*graph.Entity, ref string) []*graph.Entity {
	return slices.DeleteFunc(slices.Clone(versions), func(e *graph.Entity) bool { return e.ID != ref && vision.Name(e.Version.Name) != vision.Name(ref) })
}

// under returns the versions of one roadmap, which ship in turn.
func under(versions []*graph.Entity, parentID string) []*graph.Entity {
	return slices.DeleteFunc(slices.Clone(versions), func(e *graph.Entity) bool { return e.ParentID != parentID })
}

func isOpen(e *graph.Entity) bool {
	return e.Version.Stage != graph.Shipped && e.Status != graph.Cancelled
}

// firstOpen returns the version whose turn it is on one roadmap, or nil. One under way keeps its turn.
func firstOpen(versions []*graph.Entity, parentID string) (first *graph.Entity) {
	for _, e := range under(versions, parentID) {
		if isOpen(e) && (first == nil || first.Planned() && !e.Planned()) {
			first = e
		}
	}
	return first
}

func label(e *graph.Entity) string { return labelOf(e.Version.Name) }

func labelOf(name string) string {
	if vision.Name("v"+name) == name {
		return "v" + name
	}
	return name
}

// A roadmap is the versions that a call is about.
type roadmap struct {
	project  *graph.Entity
	parentID string // of a new version
	versions []*graph.Entity
}

func roadmapOf(v *store.View, project *graph.Entity) (r roadmap, err error) {
	r = roadmap{project: project, parentID: project.ID}
	if r.versions, err = Versions(v, project); len(r.versions) > 0 {
		r.parentID = r.versions[0].ParentID
	}
	return r, err
}

func findRoadmap(c *op.Call, v *store.View, in OnRoadmap) (r roadmap, err error) {
	project, err := findProject(c, v, in.ID)
	if err != nil {
		return r, err
	}
	if r, err = roadmapOf(v, project); err != nil || in.ComponentID == "" {
		return r, err
	}
	component, err := c.Find(v, "component_id", in.ComponentID)
	if err != nil {
		return r, err
	}
	if component.ID != project.ID && (component.Type != graph.Workstream || component.ParentID != project.ID) {
		return r, fault.Invalid("component_id", "names %s, which is no component of %s; project.get lists them", component.Name(), project.Name())
	}
	return roadmap{project, component.ID, under(r.versions, component.ID)}, nil
}

func (r roadmap) find(field, ref string) (*graph.Entity, error) {
	switch found := named(r.versions, ref); len(found) {
	case 0:
		return nil, &fault.Error{Code: fault.NotFound, Field: field, Message: fmt.Sprintf("%s: %s has no version %q; project.get lists them", field, r.project.Name(), graph.Clip(ref, 60))}
	case 1:
		return found[0], nil
	default:
		return nil, fault.Invalid(field, "%s is on the roadmaps of several components; give component_id, or its milestone's id", graph.Clip(ref, 60))
	}
}

// findOrDraft returns a version, or else a new one that has no id yet.
func (r roadmap) findOrDraft(ref string) (*graph.Entity, error) {
	e, err := r.find("version", ref)
	if _, notID := uuid.Parse(ref); !fault.Is(err, fault.NotFound) || notID == nil {
		return e, err
	}
	if len(r.versions) >= maxVersions {
		return nil, fault.New(fault.Conflict, "%s has %d versions, the limit; delete some old ones", r.project.Name(), maxVersions)
	}
	v := &graph.Version{Name: vision.Name(ref), Stage: graph.Planned}
	// On a roadmap that was put in order by hand, it goes after those with lower names.
	for _, other := range under(r.versions, r.parentID) {
		if graph.CompareVersionNames(other.Version.Name, v.Name) < 0 {
			v.Order = other.Version.Order
		}
	}
	return &graph.Entity{Type: graph.Milestone, ParentID: r.parentID, Title: labelOf(v.Name), Version: v}, graph.CheckLine("version", v.Name, graph.MaxName)
}

// firstOrDraft is findOrDraft for a name that comes with no component. Of several, it takes the first open one.
func (r roadmap) firstOrDraft(name string) (*graph.Entity, error) {
	if found := named(r.versions, name); len(found) > 0 {
		return found[max(slices.IndexFunc(found, isOpen), 0)], nil
	}
	return r.findOrDraft(name)
}

// keep saves e, a changed copy of before, which may be a draft.
func (s *Service) keep(c *op.Call, tx *store.Tx, before, e *graph.Entity) error {
	if before.ID == "" {
		return s.Work.Add(c, tx, e)
	}
	return s.Work.Edit(c, tx, before, e)
}

func (s *Service) saveVersion(c *op.Call, tx *store.Tx, in VersionInput) (out Changed, err error) {
	r, err := findRoadmap(c, tx.View, in.OnRoadmap)
	if err != nil {
		return out, err
	}
	before, err := r.findOrDraft(in.Version)
	if err != nil {
		return out, err
	}
	e := before.Clone()
	if err := cmp.Or(in.Holds(before), in.apply(c, tx.View, e), mayChange(c, before, e, in.Stage)); err != nil {
		return out, err
	}
	measured, doubted := e.Version.Measured, c.Restrained() && couldShip(before.Version.Metric, e.Version.Metric)
	if doubted && !c.IsAgent() {
		return out, c.NeedsHuman(e.ID, "only the owner may record a measurement that can ship a version")
	} else if doubted {
		e.Version.Measured = before.Version.Measured
	}
	if err := s.keep(c, tx, before, e); err != nil {
		return out, err
	}
	if doubted {
		if out.Decision, err = s.askAboutMeasurement(c, tx, e, *measured); err != nil {
			return out, err
		}
		out.Message = "The measurement counts once the owner confirms it."
	}
	if in.Stage != "" && in.Stage != before.Version.Stage {
		if err := s.restage(c, tx, r.project, e.ID, in.Stage, &out); err != nil {
			return out, err
		}
	}
	return out, out.tell(tx.View, r.project, e.ID)
}

func (in VersionInput) apply(c *op.Call, view *store.View, e *graph.Entity) error {
	work.Patch{Title: in.Title, Body: in.Body, Paused: in.Paused, Metadata: in.Metadata}.Apply(e)
	v := e.Version
	e.Title = cmp.Or(strings.TrimSpace(e.Title), label(e))
	set(&v.SuccessCriteria, in.SuccessCriteria)
	set(&v.Comparator, in.Comparator)
	if v.Measured = cmp.Or(in.Measured, v.Measured); in.ClearMeasured {
		v.Measured = nil
	}
	if v.Target = cmp.Or(in.Target, v.Target); in.ClearTarget {
		v.Target = nil
	}
	if in.Items == nil {
		return nil
	}
	had := &graph.Version{Items: v.Items}
	v.Items = nil
	for _, given := range *in.Items {
		item := graph.Item{ID: given.ID, Title: graph.OneLine(given.Title), Done: given.Done, TaskID: given.TaskID}
		same := cmp.Or(itemTitled(had, item.Title), &graph.Item{ID: newID()})
		item.ID, item.TaskID = cmp.Or(item.ID, same.ID), cmp.Or(item.TaskID, same.TaskID)
		if item.TaskID != same.TaskID {
			task, err := c.FindType(view, "items", item.TaskID, graph.Task)
			if err != nil {
				return err
			}
			item.TaskID = task.ID
		}
		v.Items = append(v.Items, item)
	}
	return nil
}

func itemTitled(v *graph.Version, title string) *graph.Item {
	key := vision.Key(title)
	if i := slices.IndexFunc(v.Items, func(item graph.Item) bool { return vision.Key(item.Title) == key }); i >= 0 {
		return &v.Items[i]
	}
	return nil
}

func mayChange(c *op.Call, before, e *graph.Entity, stage graph.Stage) error {
	was, is := before.Version.Metric, e.Version.Metric
	was.Measured, is.Measured = nil, nil
	was.Comparator, is.Comparator = cmp.Or(was.Comparator, "gte"), cmp.Or(is.Comparator, "gte")
	switch {
	case !c.Restrained():
		return nil
	case stage != "" && stage != before.Version.Stage:
		return c.NeedsHuman(e.ID, "only the owner may start, stop or ship a version")
	case !reflect.DeepEqual(was, is):
		return c.NeedsHuman(e.ID, "only the owner may set a version's success criteria and target")
	}
	return nil
}

// couldShip reports whether a new measurement meets its target, or has none yet to miss.
func couldShip(was, is graph.Metric) bool {
	return is.Measured != nil && !reflect.DeepEqual(was.Measured, is.Measured) && (is.Target == nil || !is.Unmet())
}

// restage is the owner's own say on a version's stage.
func (s *Service) restage(c *op.Call, tx *store.Tx, project *graph.Entity, id string, stage graph.Stage, out *Changed) error {
	e, err := s.edit(c, tx, id, func(e *graph.Entity) {
		switch {
		case stage == graph.Shipped && e.Version.Stage == graph.Planned:
			e.Version.Stage, e.Status = graph.Current, graph.Done
		case stage == graph.Shipped:
			e.Status = graph.Done
		default:
			if e.Status == graph.Done && e.Version.Stage == graph.Shipped {
				e.Status = graph.Todo // or it would ship again at once
			}
			e.Version.Stage, e.Version.ShippedAt = stage, time.Time{}
			e.Version.Approved = e.Version.Approved || stage == graph.Current
		}
	})
	if err != nil || stage != graph.Current || !isOpen(e) {
		return err
	}
	tickets, err := s.grant(c, tx, project, id, itemsAsTasks(e))
	out.Created = tickets
	if err != nil {
		return err
	}
	return s.play(c, tx, id, new(maxPlayed), out)
}

// tell adds the versions as they now stand, and what each waits for.
func (out *Changed) tell(v *store.View, project *graph.Entity, ids ...string) error {
	versions, err := Versions(v, project)
	for _, e := range versions {
		if !slices.Contains(ids, e.ID) {
			continue
		}
		out.Versions = append(out.Versions, e)
		out.say("%s is %s. %s", label(e), e.Version.Stage, waiting(versions, e))
	}
	return err
}

func (out *Changed) say(format string, args ...any) {
	out.Message = strings.TrimSpace(out.Message + " " + fmt.Sprintf(format, args...))
}

func (s *Service) deleteVersion(c *op.Call, tx *store.Tx, in VersionRef) (out Changed, err error) {
	r, err := findRoadmap(c, tx.View, in.OnRoadmap)
	if err != nil {
		return out, err
	}
	e, err := r.find("version", in.Version)
	if err != nil {
		return out, err
	}
	out.Versions = []*graph.Entity{e}
	out.say("%s is archived, with %s. Restoring %s brings it back.", label(e), graph.Count(e.Counts().Total, "ticket"), e.Ref())
	return out, s.Work.SetArchived(c, tx, e, true)
}

func (s *Service) reorder(c *op.Call, tx *store.Tx, in ReorderInput) (out Changed, err error) {
	r, err := findRoadmap(c, tx.View, in.OnRoadmap)
	if err != nil {
		return out, err
	}
	var wanted []*graph.Entity
	for _, ref := range in.Order {
		e, err := r.find("order", ref)
		if err != nil {
			return out, err
		}
		if slices.Contains(wanted, e) {
			return out, fault.Invalid("order", "names %s twice; name each version once", label(e))
		}
		wanted = append(wanted, e)
	}
	next := 0
	for i, there := range r.versions {
		e := there
		if slices.Contains(wanted, there) {
			e, next = wanted[next], next+1
		}
		if e != there && c.Restrained() && slices.ContainsFunc(r.versions[i:], func(e *graph.Entity) bool { return isOpen(e) && (e.Version.Approved || !e.Planned()) }) {
			return out, c.NeedsHuman(r.project.ID, "only the owner may change the order within the approval horizon")
		}
		if _, err := s.edit(c, tx, e.ID, func(e *graph.Entity) { e.Version.Order = i + 1 }); err != nil {
			return out, err
		}
	}
	out.Message = "The roadmap is in its new order."
	out.Versions, err = Versions(tx.View, r.project)
	return out, err
}
