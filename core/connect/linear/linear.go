// Package linear is a client of Linear's GraphQL API, as far as the pipeline needs it.
package linear

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"orghub/core/connect/keyed"
	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

// A Client is an outside.Tracker. It remembers rate limits, so keep one for each key.
type Client struct{ service *keyed.Service }

// Dial returns a client of the real service, or of the one at LINEAR_API_URL.
func Dial(key string) (outside.Tracker, error) {
	c, err := New(cmp.Or(os.Getenv("LINEAR_API_URL"), "https://api.linear.app/graphql"), key, nil)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// New returns a client of the GraphQL endpoint at base. The HTTP client may be nil.
func New(base, key string, client *http.Client) (*Client, error) {
	service, err := keyed.New("Linear", base, key, client)
	if err != nil {
		return nil, err
	}
	return &Client{service}, nil
}

// Linear promises neither that a comment moves its issue's updatedAt nor which way a
// list runs, so a ticket comes with the comment at each end.
const ticketFields = `
fragment TicketFields on Issue {
	id identifier title description url priority updatedAt archivedAt trashed
	state { type }
	creator { email name app }
	project { id name }
	head: comments(first: 1) { nodes { createdAt } }
	tail: comments(last: 1) { nodes { createdAt } }
}`

const (
	viewerQuery = `query Viewer { viewer { email } }`
	openQuery   = `query Open($filter: IssueFilter!, $first: Int!, $after: String) {
	issues(filter: $filter, first: $first, after: $after, orderBy: createdAt) {
		nodes { ...TicketFields }
		pageInfo { hasNextPage endCursor }
	}
}` + ticketFields
	ticketQuery   = `query Ticket($id: String!) { issue(id: $id) { ...TicketFields } }` + ticketFields
	commentsQuery = `query Comments($id: String!, $first: Int!, $after: String) {
	issue(id: $id) {
		comments(first: $first, after: $after, orderBy: createdAt) {
			nodes { id body createdAt user { email name app } botActor { name } externalUser { name } }
			pageInfo { hasNextPage endCursor }
		}
	}
}`
	statesQuery = `query States($id: String!) {
	issue(id: $id) {
		archivedAt trashed
		state { id type }
		team { states(filter: { type: { eq: "started" } }, first: 100) { nodes { id name position } } }
	}
}`
	commentMutation = `mutation Comment($id: String!, $body: String!) { result: commentCreate(input: { issueId: $id, body: $body }) { success } }`
	moveMutation    = `mutation Move($id: String!, $state: String!) { result: issueUpdate(id: $id, input: { stateId: $state }) { success } }`
)

type (
	user struct {
		Email string `json:"email"`
		Name  string `json:"name"`
		App   bool   `json:"app"`
	}
	state struct {
		ID       string  `json:"id"`
		Name     string  `json:"name"`
		Type     string  `json:"type"`
		Position float64 `json:"position"`
	}
	comment struct {
		ID       string    `json:"id"`
		Body     string    `json:"body"`
		Created  time.Time `json:"createdAt"`
		User     user      `json:"user"`
		Bot      *user     `json:"botActor"`
		External *user     `json:"externalUser"`
	}
	// An issue has the fields that its query asked for.
	issue struct {
		ID          string    `json:"id"`
		Identifier  string    `json:"identifier"`
		Title       string    `json:"title"`
		Description string    `json:"description"`
		URL         string    `json:"url"`
		Priority    float64   `json:"priority"`
		Updated     time.Time `json:"updatedAt"`
		Archived    time.Time `json:"archivedAt"`
		Trashed     bool      `json:"trashed"`
		State       state     `json:"state"`
		Creator     user      `json:"creator"`
		Project     struct {
			ID   string `json:"id"`
			Name string `json:"name"`
		} `json:"project"`
		Team struct {
			Started page[state] `json:"states"`
		} `json:"team"`
		Comments page[comment] `json:"comments"`
		Head     page[comment] `json:"head"`
		Tail     page[comment] `json:"tail"`
	}
	oneIssue struct {
		Issue issue `json:"issue"`
	}
	manyIssues struct {
		Issues page[issue] `json:"issues"`
	}
)

// Check returns the e-mail address of the key's owner.
func (c *Client) Check(ctx context.Context) (string, error) {
	reply, err := c.call[struct {
		Viewer user `json:"viewer"`
	}](ctx, viewerQuery, nil)
	return reply.Viewer.Email, err
}

// Open returns the open tickets that have a label, in any case.
func (c *Client) Open(ctx context.Context, label string, teams []string) (tickets []outside.Ticket, _ error) {
	if strings.TrimSpace(label) == "" {
		return nil, fault.Invalid("label", "is required")
	}
	filter := object{
		"labels": object{"some": object{"name": object{"eqIgnoreCase": label}}},
		"state":  object{"type": object{"nin": []string{"completed", "canceled", "duplicate"}}},
	}
	if len(teams) > 0 {
		keys := make([]string, len(teams))
		for i, team := range teams {
			keys[i] = strings.ToUpper(strings.TrimSpace(team))
		}
		filter["team"] = object{"key": object{"in": keys}}
	}
	issues, err := c.all(ctx, openQuery, object{"filter": filter}, func(r manyIssues) page[issue] { return r.Issues })
	for _, i := range issues {
		tickets = append(tickets, i.ticket())
	}
	return tickets, err
}

// Ticket returns a ticket. One that was archived or trashed before it was completed is cancelled.
func (c *Client) Ticket(ctx context.Context, id string) (outside.Ticket, error) {
	reply, err := c.call[oneIssue](ctx, ticketQuery, object{"id": id})
	if err != nil {
		return outside.Ticket{}, err
	}
	return reply.Issue.ticket(), nil
}

func (i issue) ticket() outside.Ticket {
	t := outside.Ticket{
		ID: i.ID, Identifier: i.Identifier, Title: i.Title, Body: i.Description, URL: i.URL,
		Priority: map[float64]string{1: "urgent", 2: "high", 4: "low"}[i.Priority],
		State:    i.progress(), Author: i.Creator.person(), Project: outside.Project(i.Project), Updated: i.Updated,
	}
	for _, end := range slices.Concat(i.Head.Nodes, i.Tail.Nodes) {
		if end.Created.After(t.Updated) {
			t.Updated = end.Created
		}
	}
	return t
}

func (i issue) progress() outside.State {
	switch {
	case i.State.Type == "completed":
		return outside.Done
	case i.State.Type == "canceled" || i.State.Type == "duplicate" || i.Trashed || !i.Archived.IsZero():
		return outside.Cancelled
	}
	return outside.Open
}

func (u user) person() outside.Person {
	if u.App {
		return outside.Person{Name: u.Name}
	}
	return outside.Person{Account: u.Email, Name: u.Name}
}

// Comments returns a ticket's comments and their replies, oldest first.
func (c *Client) Comments(ctx context.Context, id string) (comments []outside.Comment, _ error) {
	nodes, err := c.all(ctx, commentsQuery, object{"id": id}, func(r oneIssue) page[comment] { return r.Issue.Comments })
	for _, n := range nodes {
		author := n.User.person()
		if other := cmp.Or(n.External, n.Bot); other != nil { // whoever connected an integration does not vouch for what it relays
			author = outside.Person{Name: other.Name}
		}
		comments = append(comments, outside.Comment{ID: n.ID, Author: author, Body: n.Body, At: n.Created})
	}
	slices.SortStableFunc(comments, func(a, b outside.Comment) int { return a.At.Compare(b.At) })
	return comments, err
}

// Comment posts Markdown.
func (c *Client) Comment(ctx context.Context, id, body string) error {
	return c.write(ctx, commentMutation, object{"id": id, "body": body})
}

// Mirror moves an open ticket to one of its team's started states.
func (c *Client) Mirror(ctx context.Context, id string, to outside.State) error {
	if to != outside.Started && to != outside.InReview {
		return fault.Invalid("state", "must be %s or %s, not %q", outside.Started, outside.InReview, to)
	}
	reply, err := c.call[oneIssue](ctx, statesQuery, object{"id": id})
	if err != nil {
		return err
	}
	target := reply.Issue.stateFor(to)
	if reply.Issue.progress() != outside.Open || target == reply.Issue.State.ID {
		return nil
	}
	return c.write(ctx, moveMutation, object{"id": id, "state": target})
}

// stateFor returns the id of the state that fits best, which is the present one if none does.
func (i issue) stateFor(to outside.State) string {
	started := slices.SortedFunc(slices.Values(i.Team.Started.Nodes), func(a, b state) int { return cmp.Compare(a.Position, b.Position) })
	first := func(fits func(name, word string) bool, word string) string {
		for _, s := range started {
			if fits(strings.ToLower(s.Name), word) {
				return s.ID
			}
		}
		return ""
	}
	working := cmp.Or(first(strings.EqualFold, "in progress"), first(strings.Contains, ""), i.State.ID)
	if to == outside.Started {
		return working
	}
	if i.State.Type == "started" {
		working = i.State.ID
	}
	return cmp.Or(first(strings.EqualFold, "in review"), first(strings.Contains, "review"), working)
}

func (c *Client) write(ctx context.Context, mutation string, variables object) error {
	reply, err := c.call[struct {
		Result struct {
			Success bool `json:"success"`
		} `json:"result"`
	}](ctx, mutation, variables)
	if err == nil && !reply.Result.Success {
		return fault.New(fault.Conflict, "Linear did not make the change, and gave no reason")
	}
	return err
}
