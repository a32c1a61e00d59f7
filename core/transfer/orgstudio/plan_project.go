package orgstudio

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap"
	"orghub/core/store"
)

// A place is a project, and what its tasks may be under.
type place struct {
	*piece
	record     Project
	components map[Text]*piece
	versions   []*piece
	items      map[*piece][]Item // as each version's record has them
}

// catchAll is the project of the tasks that have none.
const catchAll Text = "unfiled"

// digest stands in for the id of a record that has none.
func digest(parts ...any) Text {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", fmt.Sprintln(parts...)))
	return Text(fmt.Sprintf("%x", sum[:8]))
}

func (im *importer) planProjects() error {
	for _, p := range im.projects {
		p.ID = cmp.Or(p.ID, digest(p.Name, p.Title))
		if im.places[p.ID] != nil {
			im.skip(nameOf(graph.Initiative, p.ID), "an earlier project has that id, and gets its tasks")
		} else if err := im.planProject(p); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(im.roadmaps)) {
		if im.places[id] == nil {
			im.skip("roadmaps/"+string(id)+".json", "no project has that id")
		}
	}
	return nil
}

func (im *importer) planProject(p Project) error {
	at := &place{record: p, components: map[Text]*piece{}, items: map[*piece][]Item{}}
	var err error
	if at.piece, err = im.project(p); at.piece == nil {
		return err
	}
	im.places[p.ID] = at
	if err := im.planVision(at); err != nil {
		return err
	}
	components := p.Components
	if len(components) == 0 {
		components = p.Sections
	}
	for _, c := range components {
		if err := im.planComponent(at, c); err != nil {
			return err
		}
	}
	for _, v := range im.roadmaps[p.ID] {
		if at.version(nil, VersionName(v.Version)) != nil {
			continue // a component has it
		}
		if _, err := im.planVersion(at, nil, v); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) project(p Project) (*piece, error) {
	where, key := nameOf(graph.Initiative, p.ID), Key(graph.Initiative, p.ID)
	if had, err := im.find(key); had != nil || err != nil {
		return had, err
	}
	for i, o := range p.Outcomes {
		if p.Outcomes[i].ID = Text(im.outcomeID(p.ID, cmp.Or(string(o.ID), string(digest(p.ID, o.Text))))); p.Outcomes[i].ID != o.ID {
			im.repair(where, "the id of its outcome %q was missing or another project's, and is now %s", graph.Clip(o.Text, 60), p.Outcomes[i].ID)
		}
	}
	e, err := p.Entity(im.people, im.view.Now())
	if err != nil {
		return nil, err
	}
	if e.Title == "" {
		e.Title = line(p.ID, graph.MaxTitle)
		im.repair(where, "it has no name, and is named by its id")
	}
	im.noteStrangers(where, p.Owner, p.VisionOwner, p.DevOwner, p.QAOwner)
	if e.Level = im.level; e.Level != "" {
		im.repair(where, "its automation level is manual, unlike the workspace's, so that nothing starts before you raise it")
	}
	return im.add(where, key, e, nil), nil
}

// outcomeID makes an outcome's id unique in the file, as the hub finds its tasks by that alone.
func (im *importer) outcomeID(project Text, id string) string {
	holder := first(im.projects, func(p Project) bool {
		return slices.ContainsFunc(p.Outcomes, func(o Outcome) bool { return string(o.ID) == id })
	})
	if holder.ID == "" || holder.ID == project {
		return id
	}
	return id + "~" + string(project)
}

func (im *importer) planComponent(at *place, c Component) error {
	c.ID = cmp.Or(c.ID, digest(c.Name))
	where, key := nameOf(graph.Workstream, c.ID), Key(graph.Workstream, c.ID, at.record.ID)
	component, err := im.find(key)
	if err != nil {
		return err
	}
	if component == nil {
		e, err := c.Entity(im.people)
		if err != nil {
			return err
		}
		im.noteStrangers(where, c.Owner)
		if component = im.add(where, key, e, at.piece); component == nil {
			return nil
		}
	}
	at.components[c.ID] = component
	for _, v := range c.Versions {
		if _, err := im.planVersion(at, component, v); err != nil {
			return err
		}
	}
	return nil
}

// version finds a component's version, else the project's own. With no component, any will do.
func (at *place) version(component *piece, name string) *piece {
	under := func(parent *piece) *piece {
		return first(at.versions, func(v *piece) bool {
			return v.Version.Name == name && (parent == nil || v.parent == parent)
		})
	}
	return cmp.Or(under(cmp.Or(component, at.piece)), under(at.piece), under(component))
}

// planVersion puts a version under a component, or under the project if that is nil.
func (im *importer) planVersion(at *place, component *piece, v Version) (*piece, error) {
	name, parent := VersionName(v.Version), cmp.Or(component, at.piece)
	where, key := nameOf(graph.Milestone, Text(name)+" of "+at.record.ID), Key(graph.Milestone, Text(name), at.record.ID, IDOf(parent.Entity))
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i].ID = cmp.Or(item.ID, digest(item.Title, i))
	}
	version, err := im.find(key)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(at.versions, version):
		im.skip(where, "an earlier version has that name")
		return version, nil
	case version == nil:
		e, err := v.Entity()
		if err != nil {
			return nil, err
		}
		im.approve(where, at, component, e)
		if version = im.add(where, key, e, parent); version == nil {
			return nil, nil
		}
	case version.Version == nil: // it was purged
		return nil, nil
	}
	version.parent, at.versions, at.items[version] = parent, append(at.versions, version), v.Items
	return version, nil
}

// approve says whether a version is within the horizon. A project with no horizon
// has approved what it has begun.
func (im *importer) approve(where string, at *place, component *piece, e *graph.Entity) {
	v, hasHorizon := e.Version, false
	within := func(through Text, listed []Text) {
		hasHorizon = hasHorizon || through != "" || listed != nil
		v.Approved = v.Approved || through != "" && graph.CompareVersionNames(v.Name, VersionName(through)) <= 0 ||
			slices.ContainsFunc(listed, func(name Text) bool { return VersionName(name) == v.Name })
	}
	within(at.record.Autonomy.ApprovedThrough, nil)
	for _, c := range slices.Concat(at.record.Components, at.record.Sections) {
		if component == nil || at.components[c.ID] == component {
			within(c.ApprovedThrough, c.ApprovedVersions)
		}
	}
	switch {
	case v.Stage == graph.Shipped:
		v.Approved, e.Status = true, graph.Done
	case v.Stage == graph.Current && !hasHorizon:
		v.Approved = true
	case v.Stage == graph.Current && !v.Approved:
		v.Stage = graph.Planned
		im.repair(where, "it is current but not approved, so it is planned until you approve it")
	}
}

// makeVersion plans a version that only tasks name.
func (im *importer) makeVersion(at *place, component *piece, name string) (*piece, error) {
	stage, current := graph.Planned, VersionName(at.record.CurrentVersion)
	open := slices.ContainsFunc(im.tasks, func(t Task) bool {
		return t.ProjectID == at.record.ID && VersionName(t.Version) == name && t.Status != StatusDone && !t.IsArchived
	})
	switch {
	case name == current:
		stage = graph.Current
	case !open && (current == "" || graph.CompareVersionNames(name, current) < 0):
		stage = graph.Shipped
	}
	version, err := im.planVersion(at, component, Version{Version: Text(name), Status: string(stage)})
	if version != nil && version.isNew {
		im.repair(nameOf(graph.Initiative, at.record.ID), "its tasks name the version %s, which no roadmap has; it is added as %s", name, version.Version.Stage)
	}
	return version, err
}

// linkItems gives the versions' items their tasks, which are created after them.
func (im *importer) linkItems(byItem map[[2]Text]*piece) {
	for _, id := range slices.Sorted(maps.Keys(im.places)) {
		at := im.places[id]
		for _, version := range at.versions {
			tasks := map[string]*piece{}
			for _, item := range at.items[version] {
				tasks[string(item.ID)] = cmp.Or(im.taskIDs[item.TaskID], byItem[[2]Text{id, item.ID}])
			}
			unlinked := func(item graph.Item) bool { return item.TaskID == "" && tasks[item.ID] != nil }
			if !slices.ContainsFunc(version.Version.Items, unlinked) {
				continue
			}
			im.edit(version, func(e *graph.Entity) {
				for i, item := range e.Version.Items {
					if unlinked(item) {
						e.Version.Items[i].TaskID = tasks[item.ID].ID
					}
				}
			})
		}
	}
}

// planVision gives a project its VISION.md, unless it has one.
func (im *importer) planVision(at *place) error {
	content, found := im.visions[at.record.ID]
	where := nameOf(graph.Initiative, at.record.ID)
	if !found && at.isNew && at.record.VisionDocPath != "" {
		im.repair(where, "its vision %q is not among the imported files; paste it in on the project's page", graph.Clip(at.record.VisionDocPath, 200))
	}
	if !found || at.Archived {
		return nil
	}
	if taken, _, err := takenVisions.Get(im.view, at.ID); taken || err != nil {
		return err
	}
	im.report.Added[wordFor("vision")]++
	im.edits = append(im.edits, func() error {
		in := roadmap.VisionInput{WorkspaceID: im.call.Workspace, ID: at.ID, Content: content}
		_, err := im.Catalog.Call(im.call.Ctx, op.Request{Caller: im.call.Caller}, roadmap.PutVision, in)
		switch {
		case fault.Is(err, fault.Conflict):
			err = errors.New("it has another one here, which stays")
		case err == nil:
			return im.call.Update(func(tx *store.Tx) error { return takenVisions.Put(tx, at.ID, true) })
		}
		im.report.Added[wordFor("vision")]--
		im.skip("the vision of "+where, err.Error())
		return nil
	})
	return nil
}

// takenVisions marks the projects whose vision has been imported. The document is a file, and has no external id.
const takenVisions store.Table[bool] = "org-studio-vision"
