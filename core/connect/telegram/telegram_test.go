package telegram_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"orghub/core/connect/telegram"
	"orghub/core/connect/telegram/fake"
	"orghub/core/fault"
	"orghub/core/roadmap/topics"
)

// onTopic runs a test on a fake clock, against a service that throttles.
func onTopic(t *testing.T, test func(t *testing.T, c *telegram.Client, s *fake.Server, send func(topics.Post) error)) {
	synctest.Test(t, func(t *testing.T) {
		s, c := &fake.Server{Throttles: true}, telegram.New()
		c.HTTP = httptest.NewTestServer(t, s).Client()
		topic, err := c.CreateTopic(t.Context(), fake.Token, fake.Group, strings.Repeat("🌊", 200))
		if err != nil {
			t.Fatal(err)
		}
		test(t, c, s, func(p topics.Post) error { return c.Send(t.Context(), fake.Token, fake.Group, topic, p) })
	})
}

func TestTextStaysTextAndFits(t *testing.T) {
	onTopic(t, func(t *testing.T, _ *telegram.Client, s *fake.Server, send func(topics.Post) error) {
		for _, text := range []string{`<a href="x">&amp; _it's_ @everyone`, strings.Repeat("🌊<", 5000)} {
			if err := send(topics.Post{Heading: text, Text: text, Notify: []string{"marisol"}}); err != nil {
				t.Fatal(err)
			}
		}
		const shown = `<a href="x">&amp; _it's_ ＠everyone`
		if got := s.Messages()[0].Text; got != shown+"\n"+shown+"\n@marisol" {
			t.Errorf("the group reads %q", got)
		}
	})
}

func TestABurstArrivesInOrderWithOrWithoutPacing(t *testing.T) {
	for _, paced := range []bool{true, false} {
		onTopic(t, func(t *testing.T, c *telegram.Client, s *fake.Server, send func(topics.Post) error) {
			if !paced {
				c.Pace = nil // as when another program uses the same bot
			}
			for i := range 60 {
				if err := send(topics.Post{Heading: "Done", Text: fmt.Sprint(i)}); err != nil {
					t.Fatal(err)
				}
				if got := s.Messages(); len(got) != i+1 || got[i].Text != fmt.Sprint("Done\n", i) {
					t.Fatalf("after %d posts the group has %v", i+1, got)
				}
			}
			if paced != (s.Throttled() == 0) {
				t.Errorf("paced: %t, and throttled %d times", paced, s.Throttled())
			}
		})
	}
}

func TestFailuresAreRetriedOrNamed(t *testing.T) {
	onTopic(t, func(t *testing.T, c *telegram.Client, s *fake.Server, send func(topics.Post) error) {
		post := topics.Post{Heading: "Done"}
		if s.Fail(3); send(post) != nil || len(s.Messages()) != 1 {
			t.Error("a short outage was not outlasted")
		}
		if s.Fail(4); !fault.Is(send(post), fault.Unavailable) {
			t.Error("a long outage is not reported as one")
		}
		if s.DeleteTopics(); !fault.Is(send(post), fault.NotFound) {
			t.Error("a deleted topic is not reported as one")
		}
		if title, err := c.Check(t.Context(), fake.Token, fake.Group); title != "Harbour" || err != nil {
			t.Errorf("the check gives %q, %v", title, err)
		}
		for want, args := range map[string][2]string{"token": {"7001:another", fake.Group}, "chat not found": {fake.Token, "-1"}} {
			if _, err := c.Check(t.Context(), args[0], args[1]); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), want) {
				t.Errorf("the check gives %v; want %q in it", err, want)
			}
		}
		c.Base = "unknown://"
		if err := send(post); err == nil || strings.Contains(err.Error(), "fake-bot-token") {
			t.Errorf("with no service the error is %v", err)
		}
	})
}
