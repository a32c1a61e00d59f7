package linear_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"orghub/core/connect/linear"
	"orghub/core/connect/linear/fake"
	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

func connect(t *testing.T, service http.Handler, key string) *linear.Client {
	c, err := linear.New("https://example.com/graphql", key, httptest.NewTestServer(t, service).Client())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOpenPagesThroughTheLabelledTickets(t *testing.T) {
	service := &fake.Server{PageSize: 2, MaxFirst: 20}
	const label = `Hive "claw" }`
	for _, ticket := range []fake.Ticket{
		{Priority: 1, Project: "Tides", Author: "ada@example.com", Title: "Fix it", Body: "Soon"},
		{State: "In Review"},
		{Team: "OPS"},
		{State: "Done"},
		{State: "Canceled"},
		{State: "Duplicate"},
		{Archived: true},
		{},
	} {
		ticket.Labels = []string{"bug", label}
		service.Add(ticket)
	}
	service.Add(fake.Ticket{Labels: []string{"bug"}})
	c := connect(t, service, fake.Key)
	for teams, want := range map[string]string{"": "ENG-8 OPS-3 ENG-2 ENG-1", "eng": "ENG-8 ENG-2 ENG-1"} {
		tickets, err := c.Open(t.Context(), strings.ToUpper(label), strings.Fields(teams))
		var got []string
		for _, ticket := range tickets {
			got = append(got, ticket.Identifier)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Fatalf("teams %q gave %v, %v; want %s", teams, got, err, want)
		}
		if first := tickets[len(tickets)-1]; first.Priority != "urgent" || first.Project.Name != "Tides" || first.Author.Account != "ada@example.com" || first.Body != "Soon" {
			t.Errorf("got %+v", first)
		}
	}
	if _, err := c.Open(t.Context(), " ", nil); !fault.Is(err, fault.InvalidInput) {
		t.Errorf("no label gave %v", err)
	}
}

func TestOnlyACompletedTicketIsDone(t *testing.T) {
	service := &fake.Server{}
	c := connect(t, service, fake.Key)
	for _, test := range []struct {
		ticket fake.Ticket
		want   outside.State
	}{
		{fake.Ticket{State: "In Review"}, outside.Open},
		{fake.Ticket{State: "Done", Archived: true}, outside.Done},
		{fake.Ticket{State: "Canceled"}, outside.Cancelled},
		{fake.Ticket{State: "Duplicate"}, outside.Cancelled},
		{fake.Ticket{Archived: true}, outside.Cancelled},
		{fake.Ticket{Trashed: true}, outside.Cancelled},
	} {
		if got, err := c.Ticket(t.Context(), service.Add(test.ticket)); err != nil || got.State != test.want {
			t.Errorf("%+v is %s, %v", test.ticket, got.State, err)
		}
	}
	if _, err := c.Ticket(t.Context(), "ENG-99"); !fault.Is(err, fault.NotFound) {
		t.Errorf("a missing ticket gave %v", err)
	}
}

func TestCommentsComeOldestFirstAndMoveTheTicket(t *testing.T) {
	service := &fake.Server{PageSize: 2}
	c, id := connect(t, service, fake.Key), service.Add(fake.Ticket{})
	for _, author := range []string{"ada@example.com", "Zapier", ""} {
		service.Comment(id, author, "Hello")
	}
	const body = "\"}) { x } $id\n"
	if err := c.Comment(t.Context(), id, body); err != nil {
		t.Fatal(err)
	}
	comments, err := c.Comments(t.Context(), id)
	var accounts []string
	for _, comment := range comments {
		accounts = append(accounts, comment.Author.Account)
	}
	if err != nil || !slices.Equal(accounts, []string{"ada@example.com", "", "", fake.Owner}) || comments[3].Body != body {
		t.Fatalf("got %+v, %v", comments, err)
	}
	if ticket, err := c.Ticket(t.Context(), id); err != nil || !ticket.Updated.Equal(comments[3].At) {
		t.Errorf("the ticket last moved at %v (%v), not %v", ticket.Updated, err, comments[3].At)
	}
}

func TestMirrorPicksAmongTheStartedStates(t *testing.T) {
	for _, test := range []struct {
		started, from string
		to            outside.State
		want          string
	}{
		{"Design,In Progress,Design Review,In Review", "Todo", outside.Started, "In Progress"},
		{"Design,In Progress,Design Review,In Review", "Todo", outside.InReview, "In Review"},
		{"Doing,Code review", "Doing", outside.InReview, "Code review"},
		{"Doing,Code review", "Code review", outside.Started, "Doing"},
		{"Doing,Testing", "Testing", outside.InReview, "Testing"},
		{"Doing,Testing", "Todo", outside.InReview, "Doing"},
		{"In Progress", "In Progress", outside.Started, "In Progress"},
		{"In Progress", "Done", outside.Started, "Done"},
	} {
		service := &fake.Server{States: []fake.State{{Name: "Todo", Type: "unstarted"}, {Name: "Done", Type: "completed"}}}
		for name := range strings.SplitSeq(test.started, ",") {
			service.States = append(service.States, fake.State{Name: name, Type: "started"})
		}
		id := service.Add(fake.Ticket{State: test.from})
		err := connect(t, service, fake.Key).Mirror(t.Context(), id, test.to)
		if wrote := service.Spent() > 1; err != nil || service.State(id) != test.want || wrote != (test.want != test.from) {
			t.Errorf("%+v gave %s in %d requests, %v", test, service.State(id), service.Spent(), err)
		}
	}
}

func TestAThrottledClientIsQuietUntilTheReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := &fake.Server{}
		c := connect(t, service, fake.Key)
		service.Throttle(10 * time.Minute)
		for range 10 {
			if _, err := c.Check(t.Context()); !fault.Is(err, fault.Unavailable) || service.Spent() != 1 {
				t.Fatalf("got %v after %d requests", err, service.Spent())
			}
			time.Sleep(time.Minute)
		}
		if account, err := c.Check(t.Context()); err != nil || account != fake.Owner {
			t.Errorf("after the reset: %q, %v", account, err)
		}
	})
}

func TestAFailedWriteIsNotRepeated(t *testing.T) {
	service := &fake.Server{}
	c, id := connect(t, service, fake.Key), service.Add(fake.Ticket{})
	service.Fail(1)
	service.Lose(1)
	for want := range 2 {
		if err := c.Comment(t.Context(), id, "Done"); !fault.Is(err, fault.Unavailable) || len(service.Comments(id)) != want {
			t.Errorf("got %v and %d comments; want %d", err, len(service.Comments(id)), want)
		}
	}
	if err := connect(t, service, "lin_api_wrong").Comment(t.Context(), id, "Done"); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a wrong key gave %v", err)
	}
}

func TestFailuresInsideA200(t *testing.T) {
	for reply, want := range map[string]fault.Code{
		`{"data":{"result":{"success":true}},"errors":[{"message":"Oops","extensions":{"type":"internal error"}}]}`: fault.Unavailable,
		`{"errors":[{"message":"Invalid scope for ` + fake.Key + `","extensions":{"type":"forbidden"}}]}`:           fault.Forbidden,
		`{"data":{"result":{"success":false}}}`: fault.Conflict,
		`{"data":null}`:                         fault.Unavailable,
		`<html>Sign in to this network</html>`:  fault.Unavailable,
	} {
		c := connect(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) }), fake.Key)
		if err := c.Comment(t.Context(), "ENG-1", "Hello"); !fault.Is(err, want) || strings.Contains(err.Error(), fake.Key) {
			t.Errorf("%.80s gave %v; want %s", reply, err, want)
		}
	}
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for blank, err := make([]byte, 1<<16), error(nil); err == nil; {
			_, err = w.Write(blank)
		}
	}))
	defer server.Close()
	t.Setenv("LINEAR_API_URL", server.URL)
	c, err := linear.Dial(fake.Key)
	if err == nil {
		_, err = c.Check(t.Context())
	}
	if !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}
