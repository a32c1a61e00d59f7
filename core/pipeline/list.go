package pipeline

import (
	"errors"
	"slices"
	"time"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// List shows the pipeline.
var List = op.Op[ListInput, Overview]{
	Name:    "pipeline.list",
	Summary: "List the pipeline's tickets with their parts, and what each waits for.",
	Needs:   []op.Scope{op.InitiativesRead, op.AgentsRead},
}

// ListInput narrows the list.
type ListInput struct {
	op.InWorkspace
	ID string `json:"id,omitzero" jsonschema:"Only the ticket that this task is, or is a part of."`
}

// An Overview is the pipeline's tickets, newest first: up to 500 open ones, and the latest 50 that are over.
type Overview struct {
	SetUp    bool   `json:"set_up" jsonschema:"It has a repository."`
	Items    []Card `json:"items"`
	More     bool   `json:"more,omitzero" jsonschema:"Older open tickets were left out."`
	Finished int    `json:"finished" jsonschema:"Tickets done in the last 24 hours, among those listed."`
}

// A Card is a ticket.
type Card struct {
	Standing
	Parts []Standing `json:"parts,omitempty" jsonschema:"One for each repository, if it was split."`
}

// A Standing is where one task is.
type Standing struct {
	Task    *graph.Entity `json:"task"`
	Run     *graph.Entity `json:"run,omitzero" jsonschema:"Its newest."`
	GitHub  string        `json:"github,omitzero" jsonschema:"Its repository, as owner/name."`
	Waiting string        `json:"waiting,omitzero" jsonschema:"What it waits for, in a sentence."`
	Problem string        `json:"problem,omitzero" jsonschema:"Why its last step failed. That is tried again."`
}

const (
	maxOpen = 500
	maxOver = 50
)

func (s *Service) list(c *op.Call, in ListInput) (out Overview, err error) {
	err = c.View(func(v *store.View) error {
		tickets, err := listed(c, v, in.ID)
		settings, settingsErr := settingsOf(v, c.Workspace)
		out = Overview{SetUp: len(settings.Repositories) > 0, More: v.Count(c.Workspace, graph.OpenTickets) > maxOpen}
		for _, ticket := range tickets {
			card, cardErr := s.cardOf(v, ticket)
			if out.Items, err = append(out.Items, card), errors.Join(err, cardErr); ticket.Status == graph.Done && v.Now().Sub(ticket.Flow.Since) < 24*time.Hour {
				out.Finished++
			}
		}
		return errors.Join(err, settingsErr)
	})
	if err != nil {
		return out, err
	}
	return out, s.explainQueued(c, out.Items)
}

func listed(c *op.Call, v *store.View, id string) ([]*graph.Entity, error) {
	if id == "" {
		open, err := store.Take(v.Lookup(c.Workspace, graph.OpenTickets), maxOpen)
		over, overErr := store.Take(v.Lookup(c.Workspace, graph.PastTickets), maxOver)
		return slices.Concat(open, over), errors.Join(err, overErr)
	}
	task, err := c.FindType(v, "id", id, graph.Task)
	if err != nil || task.Flow == nil {
		return nil, err
	}
	ticket, err := ticketOf(v, task)
	if err != nil {
		return nil, err
	}
	return []*graph.Entity{ticket}, nil
}

func (s *Service) cardOf(v *store.View, ticket *graph.Entity) (card Card, _ error) {
	parts, err := partsOf(v, ticket)
	for _, task := range slices.Concat([]*graph.Entity{ticket}, parts) {
		t, lookErr := s.look(v, task)
		if err = errors.Join(err, lookErr); err != nil {
			return card, err
		}
		standing := Standing{Task: task.Brief(), Waiting: t.waiting()}
		if slug, err := t.settings.slugOf(task.RepositoryID); err == nil {
			standing.GitHub = slug
		}
		if t.run != nil {
			standing.Run = t.run.Brief()
		}
		s.mu.Lock()
		standing.Problem = s.problems[task.ID]
		s.mu.Unlock()
		if task.ID == ticket.ID {
			card.Standing = standing
		} else {
			card.Parts = append(card.Parts, standing)
		}
	}
	return card, nil
}

// explainQueued lets the scheduler say why runs have not started.
func (s *Service) explainQueued(c *op.Call, cards []Card) error {
	queued := map[string]*Standing{} // by run
	note := func(standing *Standing) {
		if standing.Run != nil && standing.Run.Status == graph.Queued {
			queued[standing.Run.ID] = standing
		}
	}
	for i := range cards {
		note(&cards[i].Standing)
		for j := range cards[i].Parts {
			note(&cards[i].Parts[j])
		}
	}
	if len(queued) == 0 {
		return nil
	}
	runs, err := s.Catalog.Call(c.Ctx, op.Request{Caller: c.Caller}, dispatch.List,
		dispatch.ListInput{WorkspaceID: c.Workspace, Limit: maxOpen, Statuses: []graph.Status{graph.Queued}})
	for _, view := range runs.Items {
		if standing := queued[view.Run.ID]; standing != nil {
			standing.Waiting = view.Waiting
		}
	}
	return err
}

func (t turn) waiting() string {
	switch step := t.task.Flow.Step; {
	case t.task.Status.Closed() || t.busy():
		return ""
	case t.stopped:
		return dispatch.WhileStopped
	case t.paused:
		return "It is paused."
	case t.task.IsStuck():
		return "It waits for an answer from you."
	case len(t.task.Waits) > 0:
		return "It waits for work that it depends on."
	case t.unpublished():
		return "It is being pushed."
	case step == graph.Split && t.task.Status == graph.InReview:
		return "It waits for its parts to be merged, or for you to close it if one was dropped."
	case step == graph.Checks:
		return "It waits for its checks."
	case step == graph.Ready:
		return "It waits for a person to merge it."
	case step == graph.Triage || step == graph.Coding || step == graph.Review || step == graph.Halted:
		return "It was stopped. Send it through the pipeline again to go on."
	}
	return ""
}
