package orgstudio

import (
	"reflect"
	"slices"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

func (c *call) pathID() studio.Text { return studio.Text(c.r.PathValue("id")) }

// project finds the one that the path names.
func (c *call) project() (op.Target, error) {
	e, err := c.find(graph.Initiative, "project", c.pathID())
	if err != nil {
		return op.Target{}, err
	}
	return c.at(e.ID), nil
}

func (c *call) showVersion(view roadmap.VersionView) (studio.Version, error) {
	v := studio.VersionOf(view.Milestone)
	for i, item := range v.Items {
		if item.TaskID == "" {
			continue
		}
		task, err := c.do(work.Get, c.at(string(item.TaskID)))
		if err != nil {
			return v, err
		}
		v.Items[i].TaskID = studio.IDOf(task)
	}
	return v, nil
}

func (c *call) versions() (op.Target, []studio.Version, error) {
	o, err := c.overview("project", c.pathID())
	if err != nil {
		return op.Target{}, nil, err
	}
	versions, err := dialect.Each(o.Versions, c.showVersion)
	return c.at(o.Project.ID), versions, err
}

func listVersions(c *call) (object, error) {
	_, versions, err := c.versions()
	return object{"versions": versions}, err
}

// versionNamed returns an empty version if none has the name.
func versionNamed(versions []studio.Version, name studio.Text) studio.Version {
	if i := slices.IndexFunc(versions, func(v studio.Version) bool { return string(v.Version) == studio.VersionName(name) }); i >= 0 {
		return versions[i]
	}
	return studio.Version{}
}

type versionArgs struct {
	Version studio.Text   `json:"version"`
	Order   []studio.Text `json:"order"`
	open
}

func upsertVersion(c *call) (object, error) {
	args, err := op.Decode[versionArgs](c.body)
	if err != nil {
		return nil, err
	}
	if args.Version == "" {
		return nil, fault.Invalid("version", "is missing; give a name such as 0.1")
	}
	project, versions, err := c.versions()
	if err != nil {
		return nil, err
	}
	delete(args.Others, "action")
	was := versionNamed(versions, args.Version)
	is, err := merge(was, args.Others)
	if err != nil {
		return nil, err
	}
	is.Version = args.Version
	return object{"action": "upserted", "version": args.Version}, c.saveVersion(roadmap.OnRoadmap{Target: project}, was, is)
}

// saveVersion sends only what has changed, as some of it is the owner's alone to change.
func (c *call) saveVersion(on roadmap.OnRoadmap, was, is studio.Version) error {
	old, err := was.Entity()
	if err != nil {
		return err
	}
	e, err := is.Entity()
	if err != nil {
		return err
	}
	a, b := old.Version, e.Version
	in := roadmap.VersionInput{
		OnRoadmap: on, Version: b.Name, Title: changed(old.Title, e.Title), Paused: changed(old.Paused, e.Paused), Stage: dialect.Value(changed(a.Stage, b.Stage)),
		SuccessCriteria: changed(a.SuccessCriteria, b.SuccessCriteria), Comparator: changed(a.Comparator, b.Comparator), Metadata: keptChange(old, e),
	}
	if !reflect.DeepEqual(a.Measured, b.Measured) {
		in.Measured, in.ClearMeasured = b.Measured, b.Measured == nil
	}
	if !reflect.DeepEqual(a.Target, b.Target) {
		in.Target, in.ClearTarget = b.Target, b.Target == nil
	}
	if !reflect.DeepEqual(was.Items, is.Items) && len(was.Items)+len(is.Items) > 0 {
		for i, item := range is.Items {
			if item.TaskID == "" {
				continue
			}
			task, err := c.find(graph.Task, "taskId", item.TaskID)
			if err != nil {
				return err
			}
			b.Items[i].TaskID = task.ID
		}
		in.Items = itemInputs(e)
	}
	_, err = c.do(roadmap.SaveVersion, in)
	return err
}

func itemInputs(version *graph.Entity) *[]roadmap.ItemInput {
	items := []roadmap.ItemInput{}
	for _, item := range version.Version.Items {
		items = append(items, roadmap.ItemInput(item))
	}
	return &items
}

func deleteVersion(c *call, args versionArgs) (object, error) {
	project, err := c.project()
	if err == nil {
		_, err = c.do(roadmap.DeleteVersion, roadmap.VersionRef{Target: project, Version: studio.VersionName(args.Version)})
	}
	return object{"action": "deleted", "version": args.Version}, err
}

func reorderVersions(c *call, args versionArgs) (object, error) {
	project, err := c.project()
	if err == nil {
		_, err = c.do(roadmap.Reorder, roadmap.ReorderInput{Target: project, Order: without(args.Order, nil)})
	}
	return object{"action": "reordered", "order": args.Order}, err
}
