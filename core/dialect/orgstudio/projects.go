package orgstudio

import (
	"slices"
	"time"

	"orghub/core/dialect"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

func (c *call) overview(field string, id studio.Text) (roadmap.Overview, error) {
	project, err := c.find(graph.Initiative, field, id)
	if err != nil {
		return roadmap.Overview{}, err
	}
	return c.overviewOf(project)
}

// overviewOf also takes an initiative that has no roadmap, which Org Studio sees as a project too.
func (c *call) overviewOf(e *graph.Entity) (o roadmap.Overview, err error) {
	if e.Project != nil {
		return c.do(roadmap.Get, c.at(e.ID))
	}
	o.Project = e
	o.Components, err = c.all(work.ListInput{ParentID: e.ID, Type: graph.Workstream})
	return o, err
}

func componentOf(o roadmap.Overview, id studio.Text) *graph.Entity {
	if i := slices.IndexFunc(o.Components, func(e *graph.Entity) bool { return studio.ComponentOf(e, nil).ID == id }); i >= 0 {
		return o.Components[i]
	}
	return nil
}

func (c *call) showProject(e *graph.Entity) (p studio.Project, err error) {
	o, err := c.overviewOf(e)
	if err != nil {
		return p, err
	}
	p = studio.ProjectOf(o.Project, c.people)
	if p.Autonomy.PendingVersion = ""; o.Proposal != nil {
		p.Autonomy.PendingVersion = studio.Text(o.Proposal.Plan.Version)
	}
	for _, v := range slices.Backward(o.Versions) {
		version := v.Milestone.Version
		if version.Stage == graph.Current {
			p.CurrentVersion = studio.Text(version.Name)
		}
		if version.Approved && v.Milestone.ParentID == e.ID && p.Autonomy.ApprovedThrough == "" {
			p.Autonomy.ApprovedThrough = studio.Text(version.Name)
		}
	}
	p.Components, err = dialect.Each(o.Components, func(e *graph.Entity) (studio.Component, error) { return c.showComponent(o, e) })
	return p, err
}

func (c *call) showComponent(o roadmap.Overview, e *graph.Entity) (studio.Component, error) {
	component := studio.ComponentOf(e, c.people)
	for _, v := range o.Versions {
		if v.Milestone.ParentID != e.ID {
			continue
		}
		version, err := c.showVersion(v)
		if err != nil {
			return component, err
		}
		if component.Versions = append(component.Versions, version); v.Milestone.Version.Approved {
			component.ApprovedVersions = append(component.ApprovedVersions, version.Version)
		}
	}
	return component, nil
}

// projectReply reads a project again, as the reply to a change.
func (c *call) projectReply(e *graph.Entity, err error) (object, error) {
	if err != nil {
		return nil, err
	}
	project, err := c.showProject(e)
	return object{"project": project}, err
}

func addProject(c *call, args struct {
	Project fields `json:"project"`
	open
},
) (object, error) {
	return c.projectReply(c.saveProject(&graph.Entity{}, studio.Project{}, args.Project))
}

func updateProject(c *call, args change) (object, error) {
	c.claim(args.By)
	return c.projectReply(dialect.Again(func() (*graph.Entity, error) {
		stored, err := c.find(graph.Initiative, "id", args.ID)
		if err != nil {
			return nil, err
		}
		was, err := c.showProject(stored)
		if err != nil {
			return nil, err
		}
		return c.saveProject(stored, was, args.Updates)
	}))
}

// saveProject sends only what has changed, as some of it is the owner's alone to change.
func (c *call) saveProject(stored *graph.Entity, was studio.Project, updates fields) (*graph.Entity, error) {
	if updates["name"] == nil && updates["title"] != nil {
		updates["name"] = updates["title"]
	}
	is, err := merge(was, updates)
	if err != nil {
		return nil, err
	}
	old, err := was.Entity(c.people, time.Time{})
	if err != nil {
		return nil, err
	}
	e, err := is.Entity(c.people, time.Time{})
	if err != nil {
		return nil, err
	}
	a, b := old.Project, e.Project
	project, err := c.do(roadmap.Save, roadmap.SaveInput{
		InWorkspace: c.in, ID: stored.ID, Revision: stored.Revision, Metadata: keptChange(old, e),
		Title: changed(old.Title, e.Title), Body: changed(old.Body, e.Body), URL: changed(old.URL, e.URL), Paused: changed(old.Paused, e.Paused),
		Phase: changed(a.Phase, b.Phase), Lifecycle: changed(a.Lifecycle, b.Lifecycle), Guardrails: changed(a.Guardrails, b.Guardrails),
		VisionOwner: changed(a.VisionOwner, b.VisionOwner), DevOwner: changed(a.DevOwner, b.DevOwner), QAOwner: changed(a.QAOwner, b.QAOwner),
		VisionPath: changed(was.VisionDocPath, is.VisionDocPath),
		Proposes:   changed(a.Proposes, b.Proposes), Cadence: changed(a.Cadence, b.Cadence), AutoAdvance: changed(a.AutoAdvance, b.AutoAdvance),
	})
	if err == nil && old.Assignee != e.Assignee {
		project, err = c.do(work.Update, work.UpdateInput{Target: c.at(project.ID), Assignee: &e.Assignee})
	}
	if err != nil {
		return nil, err
	}
	if err := c.saveOutcomes(project, was.Outcomes, is.Outcomes); err != nil {
		return nil, err
	}
	if updates["components"] != nil || updates["sections"] != nil {
		if err := c.saveComponents(project, slices.Concat(is.Components, is.Sections)); err != nil {
			return nil, err
		}
	}
	if through := is.Autonomy.ApprovedThrough; through != "" && through != was.Autonomy.ApprovedThrough {
		_, err = c.do(roadmap.SetHorizon, roadmap.HorizonInput{Target: c.at(project.ID), Through: studio.VersionName(through)})
	}
	return project, err
}

// saveOutcomes makes a project's list of outcomes the one given.
func (c *call) saveOutcomes(project *graph.Entity, was, is []studio.Outcome) (err error) {
	at := c.at(project.ID)
	for _, old := range was {
		i := slices.IndexFunc(is, func(o studio.Outcome) bool { return o.ID == old.ID })
		if named := (roadmap.OutcomeInput{Target: at, OutcomeID: string(old.ID)}); i < 0 {
			_, err = c.do(roadmap.RemoveOutcome, named)
		} else if is[i].Done != old.Done {
			_, err = c.do(roadmap.ToggleOutcome, named)
		}
		if err != nil {
			return err
		}
	}
	for _, o := range is {
		if !slices.ContainsFunc(was, func(old studio.Outcome) bool { return o.ID == old.ID }) {
			if _, err := c.do(roadmap.AddOutcome, roadmap.NewOutcome{Target: at, Text: o.Text}); err != nil {
				return err
			}
		}
	}
	return nil
}

// saveComponents adds and changes components. One that is left out stays, with its tasks.
func (c *call) saveComponents(project *graph.Entity, components []studio.Component) error {
	o, err := c.overviewOf(project)
	if err != nil {
		return err
	}
	for _, is := range components {
		stored, was, err := c.saveComponent(o, is)
		if err != nil {
			return err
		}
		on := roadmap.OnRoadmap{Target: c.at(project.ID), ComponentID: stored.ID}
		for _, v := range is.Versions {
			if err := c.saveVersion(on, versionNamed(was.Versions, v.Version), v); err != nil {
				return err
			}
		}
		horizon := roadmap.HorizonInput{OnRoadmap: on, Approve: without(is.ApprovedVersions, was.ApprovedVersions)}
		if is.ApprovedVersions != nil {
			horizon.Revoke = without(was.ApprovedVersions, is.ApprovedVersions)
		}
		if horizon.Approve != nil || horizon.Revoke != nil {
			if _, err := c.do(roadmap.SetHorizon, horizon); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *call) saveComponent(o roadmap.Overview, is studio.Component) (stored *graph.Entity, was studio.Component, err error) {
	e, err := is.Entity(c.people)
	if err != nil {
		return nil, was, err
	}
	if stored = componentOf(o, is.ID); stored == nil {
		stored, err = c.do(work.Create, work.CreateInput{
			InWorkspace: c.in, Type: graph.Workstream, ParentID: o.Project.ID, Title: e.Title, Assignee: e.Assignee, Kind: e.Kind, Metadata: e.Metadata,
		})
		return stored, was, err
	}
	if was, err = c.showComponent(o, stored); err != nil {
		return nil, was, err
	}
	stored, err = c.do(work.Update, work.UpdateInput{Target: c.at(stored.ID), Title: &e.Title, Assignee: &e.Assignee, Kind: &e.Kind, Metadata: keptChange(stored, e)})
	return stored, was, err
}

// without returns the names of the versions that others lacks.
func without(versions, others []studio.Text) (names []string) {
	for _, v := range versions {
		if name := studio.VersionName(v); !slices.ContainsFunc(others, func(o studio.Text) bool { return studio.VersionName(o) == name }) {
			names = append(names, name)
		}
	}
	return names
}

func deleteProject(c *call, args change) (object, error) {
	project, err := c.find(graph.Initiative, "id", args.ID)
	if err != nil {
		return nil, err
	}
	return only(c.do(work.Archive, c.at(project.ID)))
}

// projectArgs are those of the actions on a part of a project.
type projectArgs struct {
	ProjectID  studio.Text    `json:"projectId"`
	OutcomeID  string         `json:"outcomeId"`
	Outcome    studio.Outcome `json:"outcome"`
	Guardrails string         `json:"guardrails"`
	open
}

// onProject runs an operation that gives a project, on the one that a request names.
func (c *call) onProject[In any](args projectArgs, o op.Op[In, *graph.Entity], input func(op.Target) In) (object, error) {
	project, err := c.find(graph.Initiative, "projectId", args.ProjectID)
	if err != nil {
		return nil, err
	}
	return c.projectReply(c.do(o, input(c.at(project.ID))))
}

func addOutcome(c *call, args projectArgs) (object, error) {
	reply, err := c.onProject(args, roadmap.AddOutcome, func(at op.Target) roadmap.NewOutcome { return roadmap.NewOutcome{Target: at, Text: args.Outcome.Text} })
	if project, ok := reply["project"].(studio.Project); ok && len(project.Outcomes) > 0 {
		reply["outcome"] = project.Outcomes[len(project.Outcomes)-1]
	}
	return reply, err
}

func (args projectArgs) outcome(at op.Target) roadmap.OutcomeInput {
	return roadmap.OutcomeInput{Target: at, OutcomeID: args.OutcomeID}
}

func toggleOutcome(c *call, args projectArgs) (object, error) {
	return c.onProject(args, roadmap.ToggleOutcome, args.outcome)
}

func removeOutcome(c *call, args projectArgs) (object, error) {
	return c.onProject(args, roadmap.RemoveOutcome, args.outcome)
}

func updateGuardrails(c *call, args projectArgs) (object, error) {
	return c.onProject(args, roadmap.Save, func(at op.Target) roadmap.SaveInput {
		return roadmap.SaveInput{InWorkspace: c.in, ID: at.ID, Guardrails: &args.Guardrails}
	})
}
