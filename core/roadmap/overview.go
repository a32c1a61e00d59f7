package roadmap

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
	"orghub/core/store"
)

// maxCompared bounds the tasks of a project whose titles are compared with an item's.
const maxCompared = 2000

func list(c *op.Call, v *store.View, in ListInput) (none op.Page[Summary], _ error) {
	before, err := in.Position()
	if err != nil {
		return none, err
	}
	var rows []Summary
	for project, err := range v.Lookup(c.Workspace, graph.Projects) {
		switch {
		case err != nil:
			return none, err
		case before != 0 && project.Ordinal >= before:
			continue
		case len(rows) == in.Size():
			return op.NewPage(rows, rows[len(rows)-1].Project.Ordinal), nil
		}
		row, err := summarise(v, project)
		if err != nil {
			return none, err
		}
		rows = append(rows, row)
	}
	return op.NewPage(rows, 0), nil
}

func summarise(v *store.View, project *graph.Entity) (Summary, error) {
	row := Summary{Project: project.Brief()}
	versions, err := Versions(v, project)
	if err != nil {
		return row, err
	}
	row.CurrentVersion = currentOf(versions)
	d, err := pendingProposal(v, project)
	if d != nil {
		row.ProposalID = d.ID
	}
	return row, err
}

func currentOf(versions []*graph.Entity) string {
	for _, e := range versions {
		if e.Version.Stage == graph.Current {
			return e.Version.Name
		}
	}
	return ""
}

func get(c *op.Call, v *store.View, in op.Target) (out Overview, err error) {
	project, err := findProject(c, v, in.ID)
	if err != nil {
		return out, err
	}
	out = Overview{Project: project, Budget: budgetOf(project.Project), Cadence: cadenceOf(project.Project)}
	for _, o := range project.Project.Outcomes {
		total := v.Count(project.WorkspaceID, graph.Serving(o.ID))
		out.Outcomes = append(out.Outcomes, OutcomeView{o, Tally{total - v.Count(project.WorkspaceID, graph.StillServing(o.ID)), total}})
	}
	groups, err := groupsOf(v, project)
	if err != nil {
		return out, err
	}
	out.Components = slices.DeleteFunc(slices.Clone(groups), func(e *graph.Entity) bool { return e.Type != graph.Workstream })
	if out.Columns, err = columnsOf(v, groups); err != nil {
		return out, err
	}
	if out.Versions, err = viewVersions(v, groups); err != nil {
		return out, err
	}
	budgets, err := dispatch.BudgetsOf(v)
	if err != nil {
		return out, err
	}
	out.RunUSD = budgets.RunUSD
	return out, out.addCycle(c, v)
}

func (out *Overview) addCycle(c *op.Call, v *store.View) error {
	t, _, err := turns.Get(v, out.Project.ID)
	if err != nil {
		return err
	}
	out.NextProposalAt = t.due(out.Project)
	if out.Asking, err = t.openTask(v); err != nil {
		return err
	}
	d, err := pendingProposal(v, out.Project)
	if d == nil || !c.Caller.Has(op.DecisionsRead) {
		return err
	}
	asked, err := requestOf(d)
	if asked.Plan != nil {
		out.Proposal = &Proposal{Decision: d, Plan: *asked.Plan}
	}
	return err
}

// groupsOf returns a project, its milestones, and each component followed by its own. Oldest come first.
func groupsOf(v *store.View, parent *graph.Entity) ([]*graph.Entity, error) {
	groups := []*graph.Entity{parent}
	for _, t := range []graph.Type{graph.Milestone, graph.Workstream} {
		if !parent.Type.MayHold(t) {
			continue
		}
		children, err := store.Take(v.All(store.Query{Workspace: parent.WorkspaceID, Parent: parent.ID, Types: []graph.Type{t}}), -1)
		if err != nil {
			return nil, err
		}
		for _, child := range slices.Backward(children) {
			below, err := groupsOf(v, child)
			if err != nil {
				return nil, err
			}
			groups = append(groups, below...)
		}
	}
	return groups, nil
}

func tasksOf(parent *graph.Entity, statuses ...graph.Status) store.Query {
	return store.Query{Workspace: parent.WorkspaceID, Parent: parent.ID, Types: []graph.Type{graph.Task}, Statuses: statuses}
}

// columnsOf takes the two long columns from the roll-up, and reads only the others.
func columnsOf(v *store.View, groups []*graph.Entity) (Columns, error) {
	n, dropped := map[graph.Status]int{}, map[string]bool{}
	for _, group := range groups {
		if dropped[group.ID] = group != groups[0] && group.Status == graph.Cancelled || dropped[group.ParentID]; dropped[group.ID] || group.Counts().Open() == 0 {
			continue
		}
		for task, err := range v.All(tasksOf(group, graph.Planning, graph.InProgress, graph.InReview, graph.Blocked)) {
			if err != nil {
				return Columns{}, err
			}
			n[task.Status]++
		}
	}
	all := groups[0].Counts()
	out := Columns{Planning: n[graph.Planning], InProgress: n[graph.InProgress], InReview: n[graph.InReview], Blocked: n[graph.Blocked], Done: all.Done}
	out.Todo = all.Open() - out.Planning - out.InProgress - out.InReview - out.Blocked
	return out, nil
}

var openStatuses = []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked}

// newestTasks returns tasks of the groups, those of later groups first, leaving out requests for a proposal.
func newestTasks(v *store.View, groups []*graph.Entity, limit int, statuses ...graph.Status) (tasks []*graph.Entity, _ error) {
	for _, group := range slices.Backward(groups) {
		if len(tasks) >= limit || group.Progress == nil {
			continue
		}
		found, err := store.Take(v.All(tasksOf(group, statuses...)), limit-len(tasks))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, slices.DeleteFunc(found, func(task *graph.Entity) bool { return task.Kind == KindProposal })...)
	}
	return tasks, nil
}

// A board tells which of a project's items are done.
type board struct {
	view     *store.View
	finished func() (vision.Finished, error)
}

func boardOf(v *store.View, groups []*graph.Entity) board {
	return board{v, sync.OnceValues(func() (vision.Finished, error) {
		tasks, err := newestTasks(v, groups, maxCompared, graph.Done)
		var titles []string
		for _, task := range tasks {
			titles = append(titles, task.Title)
		}
		return vision.NewFinished(titles), err
	})}
}

// done goes by an item's task if it has one, and else by the titles of finished tasks.
func (b board) done(item graph.Item) (bool, error) {
	if task, err := taskOf(b.view, item); task != nil || err != nil {
		return task != nil && task.Status == graph.Done, err
	}
	if item.Done {
		return true, nil
	}
	finished, err := b.finished()
	return finished.Covers(item.Title), err
}

// taskOf returns nil for an item whose task is gone, or that never had one.
func taskOf(v *store.View, item graph.Item) (*graph.Entity, error) {
	if item.TaskID == "" {
		return nil, nil
	}
	task, err := v.Get(item.TaskID)
	if fault.Is(err, fault.NotFound) || err == nil && task.Archived {
		return nil, nil
	}
	return task, err
}

func (t *Tally) add(done bool) {
	if t.Total++; done {
		t.Done++
	}
}

func viewVersions(v *store.View, groups []*graph.Entity) (views []VersionView, err error) {
	versions, b := versionsAmong(groups), boardOf(v, groups)
	for _, e := range versions {
		p := e.Counts()
		view := VersionView{Milestone: e, Tasks: Tally{p.Done, p.Total - p.Cancelled}, Waiting: waiting(versions, e)}
		for i := range e.Version.Items {
			item := &e.Version.Items[i]
			if e.Version.Stage != graph.Shipped {
				if item.Done, err = b.done(*item); err != nil {
					return nil, err
				}
			}
			view.Items.add(item.Done)
		}
		if e.Version.Unmet() {
			view.Metric = "unmet"
		} else if e.Version.Bound() {
			view.Metric = "met"
		}
		views = append(views, view)
	}
	return views, nil
}

// waiting says what keeps a version from starting or shipping, other than its open tickets.
func waiting(versions []*graph.Entity, e *graph.Entity) string {
	ahead, p := cmp.Or(firstOpen(versions, e.ParentID), e), e.Counts()
	switch {
	case !isOpen(e):
		return ""
	case e.Planned() && !e.Version.Approved:
		return "It waits for your approval."
	case e.Planned() && ahead.ID != e.ID:
		return fmt.Sprintf("It waits for %s to ship.", label(ahead))
	case e.Planned():
		return "It is approved, and waits for you to start it."
	case e.Paused:
		return "It is paused."
	case p.Total == p.Cancelled:
		return "It has no tickets yet."
	case p.Open() > 0:
		return ""
	case e.AwaitsMetric():
		return "Its tickets are done, and its metric is not met."
	default:
		return "Its tickets are done, and it waits for you to ship it."
	}
}
