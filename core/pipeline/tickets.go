package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/pipeline/outside"
	"orghub/core/store"
)

// labelled returns a tracker's open tickets with the label. A repository that fails hides no other's.
func (p poller) labelled(client outside.Tracker, tracker string) (all []outside.Ticket, err error) {
	if tracker == Linear {
		return client.Open(p.call.Ctx, p.settings.Label, p.settings.LinearTeams)
	}
	for _, r := range p.settings.Repositories {
		tickets, openErr := client.Open(p.call.Ctx, p.settings.Label, []string{r.GitHub})
		all, err = append(all, tickets...), cmp.Or(err, openErr)
	}
	return all, err
}

// pollTickets takes in a tracker's new tickets, and follows those that are in the pipeline.
func (p poller) pollTickets(tracker string, wanted bool) error {
	if !wanted || len(p.settings.Repositories) == 0 {
		return nil
	}
	client, err := p.tracker(p.call.Ctx, tracker)
	if err != nil {
		return err
	}
	tickets, err := p.labelled(client, tracker)
	if err != nil && len(tickets) == 0 {
		return err
	}
	for _, task := range p.tasks {
		id := task.ExternalIDs[tracker]
		if task.Flow.Tracker != tracker || slices.ContainsFunc(tickets, func(t outside.Ticket) bool { return t.ID == id }) {
			continue
		}
		// It was closed, or has lost the label.
		if ticket, askErr := client.Ticket(p.call.Ctx, id); askErr == nil {
			tickets = append(tickets, ticket)
		} else if !fault.Is(askErr, fault.NotFound) {
			err = errors.Join(err, askErr)
		}
	}
	for _, ticket := range tickets {
		if takeErr := p.takeTicket(client, tracker, ticket); takeErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", ticket.Identifier, takeErr))
		}
	}
	return err
}

func (p poller) takeTicket(client outside.Tracker, tracker string, ticket outside.Ticket) error {
	task, err := p.Store.Read(func(v *store.View) (*graph.Entity, error) {
		return v.First(p.call.Workspace, graph.ByExternalID(tracker, ticket.ID))
	})
	switch {
	case err != nil || task != nil && (!task.Flowing() || task.Archived || task.Purged || task.Status.Closed()):
		return err
	case task != nil && ticket.State != outside.Open:
		return p.closeWith(p.call.Ctx, task, ticket.State)
	}
	return p.ifUpdated(p.call.Workspace+ticket.ID, ticket.Updated, func() error {
		comments, err := client.Comments(p.call.Ctx, ticket.ID)
		if err != nil {
			return err
		}
		known := task
		err = p.call.Update(func(tx *store.Tx) (err error) {
			if known == nil {
				task, err = p.addTicket(tx, tracker, ticket)
				return err
			}
			return p.refresh(tx, known.ID, ticket)
		})
		if err != nil {
			return err
		}
		return p.takeComments(task, tracker, comments, true)
	})
}

// wordsOf gives a ticket's title and body as the store will keep them.
func (p poller) wordsOf(ticket outside.Ticket) (title, body string) {
	clean := func(text string) string { return string(p.Keys.Redact([]byte(strings.ToValidUTF8(text, "?")))) }
	return clean(graph.Clip(graph.OneLine("["+ticket.Identifier+"] "+ticket.Title), graph.MaxTitle/2)), clean(graph.Clip(ticket.Body, graph.MaxBody/8))
}

func nameOf(person outside.Person) string {
	return graph.Clip(graph.OneLine(cmp.Or(person.Account, "unknown")), graph.MaxName)
}

func (p poller) addTicket(tx *store.Tx, tracker string, ticket outside.Ticket) (task *graph.Entity, err error) {
	task = &graph.Entity{
		Type: graph.Task, Status: graph.Planning, Priority: graph.Priority(ticket.Priority), URL: ticket.URL, Level: p.settings.Level,
		Author: nameOf(ticket.Author), AuthorKind: graph.ByOther, ExternalIDs: map[string]string{tracker: ticket.ID},
		Flow: &graph.Flow{Step: graph.Intake, Since: tx.Now(), Trigger: graph.ByTicket, Tracker: tracker, Identifier: ticket.Identifier},
	}
	task.Title, task.Body = p.wordsOf(ticket)
	if task.ParentID, err = p.initiativeFor(tx, tracker, ticket.Project); err != nil {
		return nil, err
	}
	if err := p.Work.Add(p.call, tx, task); err != nil {
		return nil, err
	}
	return task, p.vet(tx, task, ticket)
}

func (p poller) initiativeFor(tx *store.Tx, tracker string, project outside.Project) (string, error) {
	if project.ID == "" {
		return "", nil
	}
	system := tracker + "-project"
	e, err := tx.First(p.call.Workspace, graph.ByExternalID(system, project.ID))
	switch {
	case err != nil || e != nil && e.Archived:
		return "", err
	case e != nil:
		return e.ID, nil
	}
	e = &graph.Entity{Type: graph.Initiative, Title: graph.Clip(graph.OneLine(project.Name), graph.MaxTitle), ExternalIDs: map[string]string{system: project.ID}}
	err = p.Work.Add(p.call, tx, e)
	return e.ID, err
}

// vet holds a ticket for the owner unless someone on their list wrote it.
func (p poller) vet(tx *store.Tx, task *graph.Entity, ticket outside.Ticket) error {
	if p.settings.trusts(ticket.Author) {
		return nil
	}
	return p.Decisions.Add(p.call, tx, &graph.Entity{
		WorkspaceID: task.WorkspaceID, ParentID: task.ID, URL: task.URL,
		Title: fmt.Sprintf("Work on “%s”?", graph.Clip(task.Title, 200)),
		Body:  paragraphs("Its author, "+literal(nameOf(ticket.Author))+", is not on your list of people. An agent would be given this:", fenced(graph.Clip(task.Body, maxText))),
		Decision: &graph.Question{
			Kind: KindAdmit, Blocking: true, IfApproved: "It is triaged and worked on, within the usual budgets.", IfDeclined: "It is cancelled here, and left alone there.",
		},
	})
}

// refresh starts triage again if a ticket's words have changed before work began.
func (p poller) refresh(tx *store.Tx, id string, ticket outside.Ticket) error {
	task, err := tx.Get(id)
	if err == nil && !task.Purged && task.Flow.Identifier == "" { // it was imported
		err = p.edit(p.call, tx, task, func(e *graph.Entity) { e.URL, e.Flow.Identifier = ticket.URL, ticket.Identifier })
	}
	title, body := p.wordsOf(ticket)
	if err != nil || task.Purged || task.Title == title && task.Body == body || !slices.Contains([]graph.Step{graph.Intake, graph.Triage, graph.Questions}, task.Flow.Step) {
		return err
	}
	if err := p.withdraw(p.call, tx, task, KindAdmit, KindQuestion); err != nil {
		return err
	}
	err = p.edit(p.call, tx, task, func(e *graph.Entity) {
		e.Title, e.Body, e.Flow.Step, e.Flow.Trigger = title, body, graph.Intake, graph.ByTicket
	})
	if err != nil {
		return err
	}
	if err := dispatch.Withdraw(tx, task, "Its ticket was edited."); err != nil {
		return err
	}
	return p.vet(tx, task, ticket)
}
