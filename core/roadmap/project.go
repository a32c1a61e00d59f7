package roadmap

import (
	"cmp"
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

func (s *Service) save(c *op.Call, tx *store.Tx, in SaveInput) (e *graph.Entity, err error) {
	before := &graph.Entity{Type: graph.Initiative}
	if in.ID != "" {
		if before, err = c.FindType(tx.View, "id", in.ID, graph.Initiative); err != nil {
			return nil, err
		}
		if err := in.Holds(before); err != nil {
			return nil, err
		}
	}
	e = before.Clone()
	work.Patch{Title: in.Title, Body: in.Body, URL: in.URL, RepositoryID: in.RepositoryID, Paused: in.Paused, Metadata: in.Metadata}.Apply(e)
	e.Project = cmp.Or(e.Project, new(graph.Project))
	set(&e.Project.Phase, in.Phase)
	was := *e.Project
	in.apply(e.Project)
	if c.Restrained() && !reflect.DeepEqual(was, *e.Project) {
		return nil, c.NeedsHuman(e.ID, "only the owner may set a project's owners, guardrails, lifecycle, cadence or vision path")
	}
	if err := in.check(e.Project); err != nil {
		return nil, err
	}
	if in.ID == "" {
		return e, s.Work.Add(c, tx, e)
	}
	return e, s.Work.Edit(c, tx, before, e)
}

func (t Terms) apply(p *graph.Project) {
	set(&p.Lifecycle, t.Lifecycle)
	set(&p.VisionOwner, t.VisionOwner)
	set(&p.DevOwner, t.DevOwner)
	set(&p.QAOwner, t.QAOwner)
	set(&p.Guardrails, t.Guardrails)
	set(&p.VisionPath, t.VisionPath)
	set(&p.Proposes, t.Proposes)
	set(&p.Cadence, t.Cadence)
	set(&p.AutoAdvance, t.AutoAdvance)
}

// check looks only at what was given, so that an imported value does not stop other changes.
func (t Terms) check(p *graph.Project) error {
	if t.Cadence != nil && p.Cadence != "" && lifecycleOf(p) != graph.Sunset && cadenceOf(p) != p.Cadence {
		return fault.Invalid("cadence", "is too fast for the lifecycle %s; choose %s or slower, or change the lifecycle", lifecycleOf(p), cadenceOf(p))
	}
	if t.VisionPath != nil && p.VisionPath != "" {
		return checkVisionPath(p.VisionPath)
	}
	return nil
}

// stages says what each stage of a lifecycle allows.
var stages = map[graph.Lifecycle]struct {
	budget         int
	usual, fastest graph.Cadence
}{
	graph.Building: {8, "weekly", "daily"},
	graph.Mature:   {5, "biweekly", "biweekly"},
	graph.BAU:      {2, "monthly", "monthly"},
}

var cadenceDays = map[graph.Cadence]int{"daily": 1, "weekly": 7, "biweekly": 14, "monthly": 30}

func lifecycleOf(p *graph.Project) graph.Lifecycle { return cmp.Or(p.Lifecycle, graph.Building) }

func budgetOf(p *graph.Project) int { return stages[lifecycleOf(p)].budget }

// cadenceOf is empty for a project that takes no proposals.
func cadenceOf(p *graph.Project) graph.Cadence {
	stage := stages[lifecycleOf(p)]
	if stage.budget == 0 || cadenceDays[p.Cadence] < cadenceDays[stage.fastest] {
		return stage.usual
	}
	return p.Cadence
}

func (s *Service) addOutcome(c *op.Call, tx *store.Tx, in NewOutcome) (*graph.Entity, error) {
	project, err := findProject(c, tx.View, in.ID)
	if err != nil {
		return nil, err
	}
	if outcomeSaying(project.Project, in.Text) != nil {
		return nil, fault.New(fault.Conflict, "%s has that outcome already", project.Name())
	}
	return s.edit(c, tx, project.ID, func(e *graph.Entity) {
		e.Project.Outcomes = append(e.Project.Outcomes, graph.Outcome{ID: newID(), Text: graph.OneLine(in.Text)})
	})
}

func newID() string { return uuid.NewV4().String()[:graph.MinIDPrefix] }

func outcomeSaying(p *graph.Project, text string) *graph.Outcome {
	key := vision.Key(text)
	if i := slices.IndexFunc(p.Outcomes, func(o graph.Outcome) bool { return vision.Key(o.Text) == key }); i >= 0 {
		return &p.Outcomes[i]
	}
	return nil
}

func findOutcome(c *op.Call, v *store.View, in OutcomeInput) (project *graph.Entity, i int, err error) {
	if project, err = findProject(c, v, in.ID); err != nil {
		return nil, 0, err
	}
	if i = indexOfOutcome(project.Project, strings.TrimSpace(in.OutcomeID)); i < 0 {
		return nil, 0, fault.New(fault.NotFound, "%s has no outcome %q; project.get lists them", project.Name(), graph.Clip(in.OutcomeID, 60))
	}
	return project, i, nil
}

func indexOfOutcome(p *graph.Project, id string) int {
	return slices.IndexFunc(p.Outcomes, func(o graph.Outcome) bool { return o.ID == id })
}

func (s *Service) toggleOutcome(c *op.Call, tx *store.Tx, in OutcomeInput) (*graph.Entity, error) {
	project, i, err := findOutcome(c, tx.View, in)
	if err != nil {
		return nil, err
	}
	return s.edit(c, tx, project.ID, func(e *graph.Entity) {
		o := &e.Project.Outcomes[i]
		markDone(o, o.DoneAt.IsZero(), tx.Now())
	})
}

func (s *Service) removeOutcome(c *op.Call, tx *store.Tx, in OutcomeInput) (*graph.Entity, error) {
	project, i, err := findOutcome(c, tx.View, in)
	if err != nil {
		return nil, err
	}
	return s.edit(c, tx, project.ID, func(e *graph.Entity) { e.Project.Outcomes = slices.Delete(e.Project.Outcomes, i, i+1) })
}

func markDone(o *graph.Outcome, done bool, now time.Time) {
	if !done {
		o.DoneAt = time.Time{}
	} else if o.DoneAt.IsZero() {
		o.DoneAt = now
	}
}

// served returns the outcomes that a task counts towards, and whether it is done.
func served(task *graph.Entity) (ids []string, done bool) {
	if task == nil || task.Ticket == nil || task.Archived || task.Status == graph.Cancelled {
		return nil, false
	}
	return task.Ticket.OutcomeIDs, task.Status == graph.Done
}

// followOutcomes completes or reopens the outcomes that a change of a task bears on.
func followOutcomes(tx *store.Tx, before, task *graph.Entity) error {
	had, wasDone := served(before)
	has, isDone := served(task)
	if len(had)+len(has) == 0 || wasDone == isDone && slices.Equal(had, has) {
		return nil
	}
	project, err := projectAbove(tx.View, task)
	if project == nil {
		return err
	}
	for _, id := range slices.Concat(had, has) {
		i := indexOfOutcome(project.Project, id)
		if i < 0 {
			continue
		}
		linked, err := tx.First(task.WorkspaceID, graph.Serving(id))
		if err != nil {
			return err
		}
		open, err := tx.First(task.WorkspaceID, graph.StillServing(id))
		if err != nil {
			return err
		}
		if linked != nil {
			markDone(&project.Project.Outcomes[i], open == nil, tx.Now())
		}
	}
	return tx.AsHub().Save(project)
}
