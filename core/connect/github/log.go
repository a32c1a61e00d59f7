package github

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"orghub/core/connect/keyed"
	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

const (
	maxLog      = 20_000
	logWindow   = 1 << 20 // how much of a log's end is searched for its last error
	maxDownload = 256 << 20
)

// Log returns the end of what an Actions job printed. Any other check gives its summary,
// as does a job whose log has expired or is closed to the key.
func (c *Client) Log(ctx context.Context, repository string, check outside.Check) (string, error) {
	owner, name, err := split(repository)
	if err != nil {
		return "", err
	}
	var log string
	if check.ID != 0 {
		address, err := c.call("the log of "+check.Name, func() (*url.URL, *gh.Response, error) {
			return c.api.Actions.GetWorkflowJobLogs(ctx, owner, name, check.ID, 1) // a job has its check run's id
		})
		if err == nil {
			log, err = c.download(ctx, address)
		}
		if err != nil && !hidden(err) {
			return "", err
		}
	}
	text := cmp.Or(tidy(log), check.Summary)
	return strings.ToValidUTF8(text[max(0, len(text)-maxLog):], ""), nil
}

// download reads the end of a file from GitHub's storage, without the key.
func (c *Client) download(ctx context.Context, address *url.URL) (string, error) {
	if !keyed.Private(address) || address.Scheme != "https" && c.service.Base.Scheme == "https" {
		return "", fault.New(fault.Forbidden, "the log's address is not https")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", c.service.Unreachable(err)
	}
	res, err := c.service.HTTP.Do(req)
	if err != nil {
		return "", c.service.Unreachable(err)
	}
	defer res.Body.Close()
	switch {
	case res.StatusCode >= http.StatusInternalServerError:
		return "", fault.New(fault.Unavailable, "GitHub's log storage answered %d", res.StatusCode)
	case res.StatusCode != http.StatusOK || res.ContentLength > maxDownload:
		return "", fault.New(fault.NotFound, "the log is gone or too large")
	}
	var end tail
	if _, err := io.Copy(&end, io.LimitReader(res.Body, maxDownload)); err != nil {
		return "", c.service.Unreachable(err)
	}
	return string(end), nil
}

// A tail keeps at least the last logWindow bytes written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if *t = append(*t, p...); len(*t) > 2*logWindow {
		*t = bytes.Clone((*t)[len(*t)-logWindow:])
	}
	return len(p), nil
}

// tidy drops the cleaning up that follows a job's last error, and the times and colours of its lines.
func tidy(log string) string {
	if last := strings.LastIndex(log, "##[error]"); last >= 0 {
		line, _, _ := strings.Cut(log[last:], "\n")
		log = log[:last] + line
	}
	noise := regexp.MustCompile(`(?m)^\x{feff}?\d{4}-\d\d-\d\dT[\d:.]+Z |\x1b\[[\d;]*[A-Za-z]|\r`)
	return strings.TrimSpace(noise.ReplaceAllString(log[max(0, len(log)-10*maxLog):], ""))
}
