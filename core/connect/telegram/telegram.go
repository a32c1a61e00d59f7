// Package telegram is a client of Telegram's Bot API, as far as topics need it.
package telegram

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/roadmap/topics"
)

const (
	attempts  = 4
	timeout   = 30 * time.Second
	maxReply  = 1 << 20
	maxPause  = 10 * time.Minute
	firstWait = time.Second

	// Telegram counts in UTF-16 units, of which a character may take two.
	maxName    = 128 / 2
	maxHeading = 200
	maxText    = (4096-200)/2 - maxHeading
)

// A Client is safe for concurrent use.
type Client struct {
	Base string
	HTTP *http.Client
	// Pace holds posts back. All groups share it, which also keeps far below the limit on a bot.
	Pace []*rate.Limiter
}

// New returns a client of the real service, which allows a group one post a second and twenty a minute.
func New() *Client {
	return &Client{
		Base: "https://api.telegram.org",
		HTTP: &http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		Pace: []*rate.Limiter{rate.NewLimiter(rate.Every(4*time.Second), 5), rate.NewLimiter(1, 1)},
	}
}

type object = map[string]any

// Check says why the bot could not make topics in a group, or gives the group's title.
func (c *Client) Check(ctx context.Context, token, group string) (string, error) {
	me, err := c.call[struct {
		ID int64 `json:"id"`
	}](ctx, token, "getMe", object{})
	if err != nil {
		return "", err
	}
	chat, err := c.call[struct {
		Title   string `json:"title"`
		IsForum bool   `json:"is_forum"`
	}](ctx, token, "getChat", object{"chat_id": group})
	if err != nil {
		return "", err
	}
	if !chat.IsForum {
		return "", fault.New(fault.Conflict, "the group %q has no topics; switch Topics on in its settings", chat.Title)
	}
	member, err := c.call[struct {
		CanManageTopics bool `json:"can_manage_topics"`
	}](ctx, token, "getChatMember", object{"chat_id": group, "user_id": me.ID})
	if err == nil && !member.CanManageTopics {
		err = fault.New(fault.Conflict, "the bot may not make topics in %q; make it an admin with Manage Topics", chat.Title)
	}
	return chat.Title, err
}

// CreateTopic makes a topic, and returns its id.
func (c *Client) CreateTopic(ctx context.Context, token, group, name string) (int64, error) {
	if err := c.wait(ctx); err != nil { // Telegram announces it in the group
		return 0, err
	}
	topic, err := c.call[struct {
		ID int64 `json:"message_thread_id"`
	}](ctx, token, "createForumTopic", object{"chat_id": group, "name": graph.Clip(graph.OneLine(name), maxName)})
	return topic.ID, err
}

// Send posts in a topic.
func (c *Client) Send(ctx context.Context, token, group string, topic int64, post topics.Post) error {
	if err := c.wait(ctx); err != nil {
		return err
	}
	text := "<b>" + inert(post.Heading, maxHeading) + "</b>\n" + inert(post.Text, maxText)
	if len(post.Notify) > 0 {
		text += "\n@" + html.EscapeString(strings.Join(post.Notify, " @"))
	}
	_, err := c.call[struct{}](ctx, token, "sendMessage", object{
		"chat_id": group, "message_thread_id": topic, "text": text, "parse_mode": "HTML", "link_preview_options": object{"is_disabled": true},
	})
	return err
}

// inert keeps text from being markup. Telegram also finds mentions in plain
// text, so each @ becomes the full-width one.
func inert(text string, limit int) string {
	return html.EscapeString(strings.ReplaceAll(graph.Clip(text, limit), "@", "＠"))
}

func (c *Client) wait(ctx context.Context) error {
	for _, limiter := range c.Pace {
		if err := limiter.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

type reply[T any] struct {
	OK          bool   `json:"ok"`
	Result      T      `json:"result"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter int   `json:"retry_after"`
		MovedTo    int64 `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

// call retries a throttled request, and one that met an outage. The API has no
// idempotency key, so a post whose reply was lost may show twice.
func (c *Client) call[T any](ctx context.Context, token, method string, params object) (result T, _ error) {
	for attempt := 1; ; attempt++ {
		r, err := c.once[T](ctx, token, method, params)
		if !fault.Is(err, fault.Unavailable) || attempt == attempts {
			return r.Result, err
		}
		select {
		case <-time.After(min(max(time.Duration(r.Parameters.RetryAfter)*time.Second, firstWait<<(attempt-1)), maxPause)):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

func (c *Client) once[T any](ctx context.Context, token, method string, params object) (r reply[T], _ error) {
	body, err := json.Marshal(params)
	if err != nil {
		return r, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Base+"/bot"+url.PathEscape(token)+"/"+method, bytes.NewReader(body))
	if err != nil {
		return r, withoutAddress(err)
	}
	req.Header.Set("Content-Type", "application/json")
	res, err := c.HTTP.Do(req)
	if err != nil {
		return r, fault.New(fault.Unavailable, "Telegram cannot be reached: %v", withoutAddress(err))
	}
	defer res.Body.Close()
	if err := json.UnmarshalRead(io.LimitReader(res.Body, maxReply), &r); err != nil {
		return r, fault.New(fault.Unavailable, "Telegram answered %d with something other than its JSON", res.StatusCode)
	}
	return r, r.refusal(res.StatusCode)
}

// withoutAddress drops a request's address, which holds the token.
func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func (r reply[T]) refusal(status int) error {
	said := graph.Clip(r.Description, 200)
	switch {
	case r.OK:
		return nil
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return fault.New(fault.Unavailable, "Telegram answered %d: %s", status, said)
	case status == http.StatusUnauthorized || status == http.StatusNotFound:
		return fault.New(fault.Conflict, "Telegram does not know the bot's token; give a new one with `orghub key set telegram`")
	case r.Parameters.MovedTo != 0:
		return fault.New(fault.Conflict, "the group has become a supergroup; set it to %d", r.Parameters.MovedTo)
	case strings.Contains(said, "message thread not found") || strings.Contains(said, "TOPIC_DELETED"):
		return fault.New(fault.NotFound, "the topic has been deleted")
	}
	return fault.New(fault.Conflict, "Telegram refused: %s", said)
}
