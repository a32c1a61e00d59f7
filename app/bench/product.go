package main

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

const (
	searchLimit = 20
	listLimit   = 50
)

// A product makes the common calls in one server's dialect. It returns
// errors.ErrUnsupported for a call that the server lacks.
type product interface {
	create(ctx context.Context, record int, title, body string) (id string, err error)
	get(ctx context.Context, id string) (title string, err error)
	list(ctx context.Context) (items int, err error)
	search(ctx context.Context, query string) (results int, err error)
}

// A contender is a product and the way to reach it.
type contender struct {
	name string
	launch
	speak func(*server) product
	// isPeer is set for one that holds the records already, and whose refusals are counted, not fatal.
	isPeer bool
}

func hubIn(binary, data string) contender {
	return contender{
		name: "orghub", speak: func(s *server) product { return hub{s} },
		command: []string{binary, "serve", "--data", data, "--listen", "127.0.0.1:0"}, announcesIn: data,
	}
}

func parsePeer(text string) (contender, error) {
	dialects := map[string]func(*server) product{
		"engram":          func(s *server) product { return engram{s} },
		"mission-control": func(s *server) product { return missionControl{s} },
	}
	words := strings.Fields(text)
	if len(words) < 2 || dialects[words[0]] == nil {
		return contender{}, errors.New("give engram or mission-control, its URL and, to have it started, its command")
	}
	return contender{name: words[0], url: words[1], command: words[2:], speak: dialects[words[0]], isPeer: true}, nil
}

// dumpedID is a record's id in a peer.
func dumpedID(record int) string { return strconv.Itoa(record + 1) }

type (
	// rows counts a list's items, and keeps nothing of them.
	rows []struct{}
	// A stored is a record in a reply. engram's ids are numbers.
	stored struct {
		ID    jsontext.Value `json:"id"`
		Title string         `json:"title"`
	}
)

func (s stored) id() string { return strings.Trim(string(s.ID), `"`) }

type hub struct{ *server }

const operations = "/orgx/api/v1/"

// create stores notes and tasks in turn.
func (h hub) create(ctx context.Context, record int, title, body string) (string, error) {
	out, err := h.call[stored](ctx, operations+"entity.create", object{"type": []string{"note", "task"}[record%2], "title": title, "body": body})
	return out.id(), err
}

func (h hub) get(ctx context.Context, id string) (string, error) {
	out, err := h.call[stored](ctx, operations+"entity.get", object{"id": id})
	return out.Title, err
}

func (h hub) list(ctx context.Context) (int, error) {
	out, err := h.call[struct {
		Items rows `json:"items"`
	}](ctx, operations+"entity.list", object{"type": "task", "limit": listLimit})
	return len(out.Items), err
}

func (h hub) search(ctx context.Context, query string) (int, error) {
	out, err := h.call[struct {
		Results rows `json:"results"`
	}](ctx, operations+"memory.search", object{"query": query, "limit": searchLimit})
	return len(out.Results), err
}

// engram keeps the records as observations of a session and a project named bench.
type engram struct{ *server }

func (e engram) create(ctx context.Context, _ int, title, body string) (string, error) {
	out, err := e.call[stored](ctx, "/observations", object{"session_id": "bench", "project": "bench", "type": "note", "title": title, "content": body})
	return out.id(), err
}

func (e engram) get(ctx context.Context, id string) (string, error) {
	out, err := e.call[stored](ctx, "/observations/"+id, nil)
	return out.Title, err
}

func (e engram) list(ctx context.Context) (int, error) {
	out, err := e.call[rows](ctx, fmt.Sprint("/observations/recent?project=bench&limit=", listLimit), nil)
	return len(out), err
}

func (e engram) search(ctx context.Context, query string) (int, error) {
	out, err := e.call[rows](ctx, fmt.Sprintf("/search?project=bench&limit=%d&q=%s", searchLimit, url.QueryEscape(query)), nil)
	return len(out), err
}

// missionControl keeps the records as tasks.
type missionControl struct{ *server }

func (m missionControl) create(ctx context.Context, _ int, title, body string) (string, error) {
	out, err := m.call[stored](ctx, "/api/tasks", object{"title": title, "description": body})
	return out.id(), err
}

func (m missionControl) get(ctx context.Context, id string) (string, error) {
	out, err := m.call[stored](ctx, "/api/tasks/"+id, nil)
	return out.Title, err
}

func (m missionControl) list(ctx context.Context) (int, error) {
	out, err := m.call[rows](ctx, fmt.Sprint("/api/tasks?limit=", listLimit), nil)
	return len(out), err
}

func (missionControl) search(context.Context, string) (int, error) { return 0, errors.ErrUnsupported }
