package orgstudio

import (
	"cmp"

	"orghub/core/fault"
	"orghub/core/op"
	"orghub/core/roadmap"
	studio "orghub/core/transfer/orgstudio"
)

func (c *call) vision() (project op.Target, doc roadmap.Document, err error) {
	if project, err = c.project(); err == nil {
		doc, err = c.do(roadmap.GetVision, project)
	}
	return project, doc, err
}

const noVision = "the project has no vision document; write one with PUT /api/vision/{id}/doc"

func showVision(doc roadmap.Document) object {
	return object{
		"content": doc.Content, "parsedMeta": doc.Parsed.Meta,
		"roadmapProgress": object{"currentVersion": doc.Current, "total": doc.Items.Total, "done": doc.Items.Done},
	}
}

func getVision(c *call) (object, error) {
	_, doc, err := c.vision()
	if err == nil && !doc.Exists {
		err = fault.New(fault.NotFound, noVision)
	}
	return showVision(doc), err
}

func putVision(c *call, args struct {
	Content *string `json:"content"`
	open
},
) (object, error) {
	if args.Content == nil {
		return nil, fault.Invalid("content", "is missing; give the whole document")
	}
	project, err := c.project()
	if err != nil {
		return nil, err
	}
	doc, err := c.do(roadmap.PutVision, roadmap.VisionInput{Target: project, Content: *args.Content, Overwrite: true})
	return showVision(doc), err
}

func propose(c *call) (object, error) {
	project, doc, err := c.vision()
	if err != nil {
		return nil, err
	}
	briefing := roadmap.Briefing{Skipped: noVision}
	if doc.Exists {
		briefing, err = c.do(roadmap.Prompt, project)
	}
	if briefing.Skipped != "" {
		return object{"projectId": c.pathID(), "status": "skipped", "message": briefing.Skipped}, err
	}
	return object{"projectId": c.pathID(), "status": "proposal_generated", "prompt": briefing.Prompt}, err
}

func launch(c *call) (object, error) {
	project, doc, err := c.vision()
	if err != nil {
		return nil, err
	}
	if !doc.Exists {
		return nil, fault.New(fault.InvalidInput, noVision)
	}
	_, err = c.do(roadmap.Launch, project)
	return object{"launched": true, "projectId": c.pathID()}, err
}

// A versionPlan is a proposed version.
type versionPlan struct {
	Version   studio.Text `json:"version"`
	Title     string      `json:"title,omitzero"`
	Rationale string      `json:"rationale,omitzero"`
	Tasks     []struct {
		Title      string      `json:"title"`
		TaskType   string      `json:"taskType,omitzero"`
		Impact     studio.Text `json:"impact,omitzero"`
		Effort     studio.Text `json:"effort,omitzero"`
		DoneWhen   string      `json:"doneWhen,omitzero"`
		OutcomeIDs []string    `json:"outcomeIds,omitzero"`
		open
	} `json:"tasks"`
	open
}

func (p *versionPlan) ours() *roadmap.Plan {
	if p == nil {
		return nil
	}
	plan := &roadmap.Plan{Version: studio.VersionName(p.Version), Title: p.Title, Rationale: p.Rationale}
	for _, t := range p.Tasks {
		plan.Tasks = append(plan.Tasks, roadmap.PlanTask{
			Title: t.Title, Kind: t.TaskType, Impact: string(t.Impact), Effort: string(t.Effort), DoneWhen: t.DoneWhen, OutcomeIDs: t.OutcomeIDs,
		})
	}
	return plan
}

// cycleArgs are those of the steps of a version's cycle.
type cycleArgs struct {
	VersionPlan    *versionPlan `json:"versionPlan"`
	Proposal       *versionPlan `json:"proposal"`
	NoImprovements bool         `json:"noImprovements"`
	Reason         string       `json:"reason"`
	open
}

func approve(c *call, args cycleArgs) (object, error) {
	project, err := c.project()
	if err != nil {
		return nil, err
	}
	done, err := c.do(roadmap.Approve, roadmap.ApproveInput{Target: project, Plan: args.VersionPlan.ours()})
	created := []string{}
	for _, task := range done.Created {
		created = append(created, task.ID)
	}
	return object{"projectId": c.pathID(), "versionPlan": args.VersionPlan, "createdTaskIds": created, "message": done.Message}, err
}

func reject(c *call, args cycleArgs) (object, error) {
	project, err := c.project()
	if err != nil {
		return nil, err
	}
	done, err := c.do(roadmap.Reject, roadmap.RejectInput{Target: project, Reason: args.Reason})
	return object{"projectId": c.pathID(), "reason": args.Reason, "message": done.Message}, err
}

func complete(c *call, args cycleArgs) (object, error) {
	project, err := c.project()
	if err != nil {
		return nil, err
	}
	done, err := c.do(roadmap.Propose, roadmap.ProposeInput{Target: project, Plan: cmp.Or(args.Proposal, args.VersionPlan).ours(), NoImprovements: args.NoImprovements})
	return object{"projectId": c.pathID(), "message": done.Message}, err
}
