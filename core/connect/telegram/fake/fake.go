// Package fake is Telegram's Bot API for one bot in one forum, and refuses what that would.
package fake

import (
	"encoding/json/v2"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
)

// The bot and its group.
const (
	Token = "7001:fake-bot-token"
	Group = "-1001234567890"
)

// A Message is a post as its readers see it.
type Message struct{ Topic, Text string }

// A Server is the service. Its zero value is ready.
type Server struct {
	// Throttles makes it keep the limits of one post a second and twenty a minute.
	Throttles bool

	mu        sync.Mutex
	topics    []string // a topic's id is its place plus one; a deleted one is empty
	messages  []Message
	posted    []time.Time
	outages   int
	throttled int
}

// Messages returns what has been posted, oldest first.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

// Throttled counts the requests that were refused for coming too fast.
func (s *Server) Throttled() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.throttled
}

// Fail answers the next n requests with a gateway's error page.
func (s *Server) Fail(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outages = n
}

// DeleteTopics does what an admin may.
func (s *Server) DeleteTopics() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.topics)
}

type (
	object  = map[string]any
	request struct {
		Group     string `json:"chat_id"`
		Topic     int    `json:"message_thread_id"`
		Name      string `json:"name"`
		Text      string `json:"text"`
		ParseMode string `json:"parse_mode"`
	}
)

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outages > 0 {
		s.outages--
		http.Error(w, "<html><h1>502 Bad Gateway</h1></html>", http.StatusBadGateway)
		return
	}
	status, body := s.answer(r)
	if body["ok"] = status == http.StatusOK; status != http.StatusOK {
		body["error_code"] = status
	}
	w.WriteHeader(status)
	if err := json.MarshalWrite(w, body); err != nil {
		panic(http.ErrAbortHandler)
	}
}

func badRequest(why string) (int, object) {
	return http.StatusBadRequest, object{"description": "Bad Request: " + why}
}

func result(value object) (int, object) { return http.StatusOK, object{"result": value} }

func (s *Server) answer(r *http.Request) (int, object) {
	method, known := strings.CutPrefix(r.URL.Path, "/bot"+Token+"/")
	var req request
	switch {
	case !known:
		return http.StatusUnauthorized, object{"description": "Unauthorized"}
	case json.UnmarshalRead(r.Body, &req) != nil:
		return badRequest("can't parse JSON")
	case method == "getMe":
		return result(object{"id": 7001, "is_bot": true})
	case req.Group != Group:
		return badRequest("chat not found")
	case method == "getChat":
		return result(object{"title": "Harbour", "type": "supergroup", "is_forum": true})
	case method == "getChatMember":
		return result(object{"status": "administrator", "can_manage_topics": true})
	}
	if wait := s.tooSoon(); wait > 0 {
		s.throttled++
		return http.StatusTooManyRequests, object{"description": "Too Many Requests", "parameters": object{"retry_after": int(wait.Seconds()) + 1}}
	}
	s.posted = append(s.posted, time.Now())
	switch method {
	case "createForumTopic":
		if n := units(req.Name); n == 0 || n > 128 {
			return badRequest("TOPIC_TITLE_INVALID")
		}
		s.topics = append(s.topics, req.Name)
		return result(object{"message_thread_id": len(s.topics), "name": req.Name})
	case "sendMessage":
		return s.send(req)
	}
	return http.StatusNotFound, object{"description": "Not Found"}
}

func (s *Server) tooSoon() (wait time.Duration) {
	for count, span := range map[int]time.Duration{1: time.Second, 20: time.Minute} {
		if s.Throttles && len(s.posted) >= count {
			wait = max(wait, span-time.Since(s.posted[len(s.posted)-count]))
		}
	}
	return wait
}

func (s *Server) send(req request) (int, object) {
	text, err := req.Text, error(nil)
	if req.ParseMode == "HTML" {
		text, err = render(text)
	}
	switch {
	case err != nil:
		return badRequest("can't parse entities: " + err.Error())
	case units(text) > 4096:
		return badRequest("message is too long")
	case req.Topic < 1 || req.Topic > len(s.topics) || s.topics[req.Topic-1] == "":
		return badRequest("message thread not found")
	}
	s.messages = append(s.messages, Message{s.topics[req.Topic-1], text})
	return result(object{"message_id": len(s.messages)})
}

// render returns the text of a message in Telegram's HTML, of whose tags it knows only bold.
func render(markup string) (string, error) {
	var text strings.Builder
	for dec := xml.NewDecoder(strings.NewReader(markup)); ; {
		token, err := dec.Token()
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if token.Name.Local != "b" {
				err = errors.New("unsupported start tag " + token.Name.Local)
			}
		}
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
	}
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
