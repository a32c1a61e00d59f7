package roadmap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
	"orghub/core/store"
	"orghub/core/team"
)

// maxPlayed is the most runs that one approval queues.
const maxPlayed = 100

// itemsAsTasks returns the items of a version that are open and have no ticket.
func itemsAsTasks(version *graph.Entity) (tasks []PlanTask) {
	for _, item := range version.Version.Items {
		if !item.Done && item.TaskID == "" {
			tasks = append(tasks, PlanTask{Title: item.Title})
		}
	}
	return tasks
}

// byTitle returns a project's tasks by the key of their title.
func byTitle(v *store.View, project *graph.Entity) (map[string]*graph.Entity, error) {
	groups, err := groupsOf(v, project)
	if err != nil {
		return nil, err
	}
	known := map[string]*graph.Entity{}
	for _, statuses := range [][]graph.Status{{graph.Done}, openStatuses} {
		tasks, err := newestTasks(v, groups, maxCompared, statuses...)
		if err != nil {
			return nil, err
		}
		for _, task := range tasks {
			known[vision.Key(task.Title)] = task
		}
	}
	return known, nil
}

// grant approves a version, and gives it an item and a ticket for each of the tasks.
// A title that the project's board has already gets no second ticket.
func (s *Service) grant(c *op.Call, tx *store.Tx, project *graph.Entity, id string, tasks []PlanTask) (created []*graph.Entity, _ error) {
	version, err := tx.Get(id)
	if err != nil {
		return nil, err
	}
	known, err := byTitle(tx.View, project)
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		key := vision.Key(t.Title)
		switch ticket := known[key]; {
		case ticket == nil:
			known[key] = t.ticket(project.Project, id)
			created = append(created, known[key])
			err = s.Work.Add(c, tx, known[key])
		case joins(ticket, version):
			known[key], err = s.edit(c, tx, ticket.ID, func(e *graph.Entity) { e.ParentID = id })
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = s.edit(c, tx, id, func(e *graph.Entity) {
		e.Version.Approved = true
		for _, t := range tasks {
			ticket := known[vision.Key(t.Title)]
			if item := itemTitled(e.Version, t.Title); item != nil {
				item.TaskID = ticket.ID
			} else {
				e.Version.Items = append(e.Version.Items, graph.Item{ID: newID(), Title: ticket.Title, TaskID: ticket.ID})
			}
		}
	})
	return created, err
}

// joins reports whether a ticket lies open beside a version, so that the version can take it in.
func joins(ticket, version *graph.Entity) bool {
	return ticket.ParentID == version.ParentID && !ticket.Status.Closed()
}

func (t PlanTask) ticket(p *graph.Project, versionID string) *graph.Entity {
	var body []string
	if t.Impact != "" {
		body = append(body, "Impact: "+t.Impact)
	}
	if t.Effort != "" {
		body = append(body, "Effort: "+t.Effort)
	}
	// An outcome may have been removed since the plan was made.
	outcomes := slices.DeleteFunc(slices.Clone(t.OutcomeIDs), func(id string) bool { return indexOfOutcome(p, id) < 0 })
	return &graph.Entity{
		Type: graph.Task, ParentID: versionID, Title: graph.OneLine(t.Title), Body: strings.Join(body, "\n\n"), Kind: t.Kind, DoneWhen: t.DoneWhen,
		Assignee: p.DevOwner, Ticket: &graph.Ticket{OutcomeIDs: outcomes},
	}
}

// isPerson reports whether a name is that of someone for whom no run can stand in.
func isPerson(v *store.View, workspace, name string) (bool, error) {
	member, err := team.Find(v, workspace, name)
	return strings.EqualFold(name, graph.TheOwner.Name) || member != nil && member.Profile().Human, err
}

// playable returns the tickets of a version that a Play takes, oldest first.
func playable(v *store.View, version *graph.Entity) (tickets []*graph.Entity, _ error) {
	if version.Counts().Open() == 0 {
		return nil, nil
	}
	for ticket, err := range v.All(tasksOf(version, graph.Todo, graph.Blocked)) {
		if err != nil {
			return nil, err
		}
		person, err := isPerson(v, ticket.WorkspaceID, ticket.Assignee)
		if err != nil {
			return nil, err
		}
		if !person && ticket.Lease == nil {
			tickets = append(tickets, ticket)
		}
	}
	slices.Reverse(tickets)
	return tickets, nil
}

// play queues a run of each ticket that a version has now, until the allowance is used
// up. They wait while it is planned, so a ticket added after the approval is not paid for by it.
func (s *Service) play(c *op.Call, tx *store.Tx, id string, allowance *int, out *Changed) error {
	version, err := tx.Get(id)
	if err != nil {
		return err
	}
	tickets, err := playable(tx.View, version)
	if err != nil || len(tickets) == 0 {
		return err
	}
	n := min(len(tickets), *allowance)
	if tx.Origin() != graph.Local {
		n = 0
	}
	for _, ticket := range tickets[:n] {
		if _, err := s.Scheduler.Enqueue(c, tx, ticket, graph.Job{Trigger: graph.ByPlay, Slice: version.Ref()}, dispatch.Wish{}, ""); err != nil {
			return err
		}
	}
	*allowance -= n
	if out.say("Queued %s for %s.", graph.Count(n, "run"), label(version)); n < len(tickets) {
		out.say("Press Play on it for the other %d.", len(tickets)-n)
	}
	return nil
}

// runsFor says how many runs approving a version with these tasks would queue, at most.
func runsFor(v *store.View, project, version *graph.Entity, tasks []PlanTask) (int, error) {
	tickets, err := playable(v, version)
	if err != nil {
		return 0, err
	}
	known, err := byTitle(v, project)
	if err != nil {
		return 0, err
	}
	person, err := isPerson(v, project.WorkspaceID, project.Project.DevOwner)
	n := len(tickets)
	for _, t := range tasks {
		if ticket := known[vision.Key(t.Title)]; ticket == nil && !person || ticket != nil && joins(ticket, version) {
			n++
		}
	}
	return n, err
}

// spending says what an approval will cost.
func spending(v *store.View, runs int) (string, error) {
	if runs == 0 {
		return "No run is queued.", nil
	}
	b, err := dispatch.BudgetsOf(v)
	return fmt.Sprintf("It counts as Play, whatever the automation level: %s at up to $%.2f each, $%.2f in all. A run that fails may be tried again, within the day's budget of $%.2f.",
		graph.Count(runs, "run"), b.RunUSD, float64(runs)*b.RunUSD, b.DayUSD), err
}

// when says when a version would start, if it were approved now.
func when(r roadmap, version *graph.Entity) string {
	ahead := cmp.Or(firstOpen(r.versions, version.ParentID), version)
	switch {
	case !version.Planned():
		return fmt.Sprintf("%s is under way.", label(version))
	case ahead.ID == version.ID || version.ID == "" && ahead.Planned() && version.Version.Compare(ahead.Version) < 0:
		return fmt.Sprintf("%s starts now.", label(version))
	case r.project.Project.AutoAdvance:
		return fmt.Sprintf("%s starts once the versions before it have shipped, beginning with %s.", label(version), label(ahead))
	default:
		return fmt.Sprintf("%s waits behind %s, and then for you to start it.", label(version), label(ahead))
	}
}
