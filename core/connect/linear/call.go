package linear

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"orghub/core/connect/keyed"
	"orghub/core/fault"
)

const (
	pageSize = 50 // about 500 of the 10,000 points that a query may cost
	maxItems = 10_000
)

var errTooComplex = fault.New(fault.Conflict, "Linear finds the query too complex")

type object = map[string]any

// A problem is one of a reply's errors.
type problem struct {
	Message    string `json:"message"`
	Extensions struct {
		Code   string `json:"code"`
		Type   string `json:"type"`
		Advice string `json:"userPresentableMessage"`
	} `json:"extensions"`
}

// call sends one GraphQL document. A reply with any error is a failure, whatever data came with it.
func (c *Client) call[T any](ctx context.Context, document string, variables object) (data T, _ error) {
	if err := c.service.Ready(); err != nil {
		return data, err
	}
	body, err := json.Marshal(object{"query": document, "variables": variables}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return data, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.service.Base.String(), bytes.NewReader(body))
	if err != nil {
		return data, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", c.service.Key)
	res, err := c.service.HTTP.Do(req)
	if err != nil {
		return data, c.service.Unreachable(err)
	}
	defer res.Body.Close()
	c.heed(res.Header)
	if body, err = io.ReadAll(http.MaxBytesReader(nil, res.Body, keyed.MaxReply)); err != nil {
		return data, c.service.Unreachable(err)
	}
	var reply struct {
		Data   *T        `json:"data"`
		Errors []problem `json:"errors"`
	}
	err = json.Unmarshal(body, &reply, jsontext.AllowInvalidUTF8(true)) // text that was cut inside an emoji has half a pair
	switch {
	case len(reply.Errors) > 0:
		return data, c.refusal(res, reply.Errors[0])
	case err != nil || reply.Data == nil || res.StatusCode != http.StatusOK:
		return data, c.refusal(res, problem{})
	}
	return *reply.Data, nil
}

// heed pauses when a reply says that an allowance is used up.
func (c *Client) heed(reply http.Header) {
	for _, allowance := range []string{"Requests", "Endpoint-Requests", "Complexity"} {
		reset, err := strconv.ParseInt(reply.Get("X-RateLimit-"+allowance+"-Reset"), 10, 64)
		if err == nil && reply.Get("X-RateLimit-"+allowance+"-Remaining") == "0" {
			c.service.Pause(time.UnixMilli(reset))
		}
	}
}

func (c *Client) refusal(res *http.Response, p problem) error {
	status, kind, message := res.StatusCode, p.Extensions.Type, strings.ToLower(p.Message)
	said := c.service.Quote(cmp.Or(p.Extensions.Advice, p.Message, "something other than its JSON"))
	switch {
	case strings.Contains(message, "too complex"):
		return errTooComplex
	case p.Extensions.Code == "RATELIMITED" || kind == "ratelimited" || status == http.StatusTooManyRequests:
		return c.service.Throttled(res.Header)
	case kind == "authentication error" || status == http.StatusUnauthorized:
		return c.service.WrongKey()
	case kind == "forbidden" || kind == "feature not accessible":
		return fault.New(fault.Forbidden, "Linear refused: %s; the key needs Read and Write for the team", said)
	case strings.HasPrefix(message, "entity not found"):
		return fault.New(fault.NotFound, "Linear has no such record, or hides it from the key: %s", said)
	case message == "" || status >= http.StatusInternalServerError || kind == "internal error" || kind == "network error" || kind == "lock timeout":
		return fault.New(fault.Unavailable, "Linear answered %d: %s", status, said)
	}
	return fault.New(fault.Conflict, "Linear refused: %s", said)
}

// A page is part of a list.
type page[T any] struct {
	Nodes []T `json:"nodes"`
	Info  struct {
		More   bool   `json:"hasNextPage"`
		Cursor string `json:"endCursor"`
	} `json:"pageInfo"`
}

// all reads the list that pick finds in each reply, in smaller pages if those are too complex.
func (c *Client) all[R, T any](ctx context.Context, document string, variables object, pick func(R) page[T]) (nodes []T, _ error) {
	for size := pageSize; len(nodes) <= maxItems; {
		variables["first"] = size
		reply, err := c.call[R](ctx, document, variables)
		if errors.Is(err, errTooComplex) && size > 1 {
			size /= 2
			continue
		}
		if err != nil {
			return nil, err
		}
		p := pick(reply)
		nodes = append(nodes, p.Nodes...)
		if !p.Info.More {
			return nodes, nil
		}
		if p.Info.Cursor == variables["after"] {
			return nil, fault.New(fault.Unavailable, "Linear gave the same page twice")
		}
		variables["after"] = p.Info.Cursor
	}
	return nil, fault.New(fault.TooLarge, "Linear lists more than %d records; use a narrower label or fewer teams", maxItems)
}
