package hermes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"orghub/core/runner"
)

// patience is how long a call may take. Hermes sends a keep-alive every 10 s on a stream.
const patience = 30 * time.Second

// The key is for the configured address only.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// A client calls the Runs API of one Hermes.
type client struct{ url, key string }

// A refusalError is an answer other than success.
type refusalError struct {
	status  int
	message string
}

func (r *refusalError) Error() string { return fmt.Sprintf("status %d: %s", r.status, r.message) }

func runPath(id string) string { return "/v1/runs/" + url.PathEscape(id) }

func (c client) open(ctx context.Context, method, path string, in any) (io.ReadCloser, error) {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	var answer struct {
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	if decode(response.Body, &answer) != nil {
		answer.Error.Message = "the answer is not that of Hermes"
	}
	return nil, &refusalError{response.StatusCode, cmp.Or(answer.Error.Message, http.StatusText(response.StatusCode))}
}

func (c client) call(ctx context.Context, method, path string, in, out any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, err := c.open(ctx, method, path, in)
	if err != nil {
		return err
	}
	defer body.Close()
	return decode(body, out)
}

func decode(body io.Reader, out any) error {
	text, err := io.ReadAll(io.LimitReader(body, runner.MaxLine))
	if err != nil {
		return err
	}
	return runner.Decode(text, out)
}

// events calls each with the data of a run's server-sent events, until the stream ends or falls silent.
func (c client) events(ctx context.Context, id string, each func(data []byte)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(patience, cancel)
	defer silence.Stop()
	body, err := c.open(ctx, http.MethodGet, runPath(id)+"/events", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	return runner.ReadLines(body, func(line []byte) {
		silence.Reset(patience)
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			each(bytes.TrimSpace(data))
		}
	})
}

// stop asks Hermes to end a run at its next safe point. One that it no longer knows is over.
func (c client) stop(ctx context.Context, id string) error {
	err := c.call(ctx, http.MethodPost, runPath(id)+"/stop", struct{}{}, &struct{}{})
	if unknownRun(err) {
		return nil
	}
	return err
}

func unknownRun(err error) bool {
	refused, ok := errors.AsType[*refusalError](err)
	return ok && refused.status == http.StatusNotFound
}
