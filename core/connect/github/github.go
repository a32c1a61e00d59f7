// Package github is a client of GitHub's REST API, as far as the pipeline needs it.
package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"orghub/core/connect/keyed"
	"orghub/core/fault"
	"orghub/core/pipeline/outside"
)

const (
	pageSize = 100
	maxPages = 100
)

// A Client is an outside.Forge. It remembers replies and rate limits, so keep one for each key.
type Client struct {
	service *keyed.Service // its HTTP client has neither the key nor the cache
	api     *gh.Client
}

// Dial returns a client of the real service, or of the one at GITHUB_API_URL.
func Dial(key string) (outside.Forge, error) {
	c, err := New(cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"), key, nil)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// New returns a client of the API at base. The HTTP client may be nil.
func New(base, key string, client *http.Client) (*Client, error) {
	service, err := keyed.New("GitHub", base, key, client)
	if err != nil {
		return nil, err
	}
	transport, err := newCache(cmp.Or(service.HTTP.Transport, http.DefaultTransport))
	if err != nil {
		return nil, err
	}
	base = service.Base.String()
	api, err := gh.NewClient(
		gh.WithHTTPClient(service.HTTP), gh.WithTransport(transport), gh.WithURLs(&base, &base), gh.WithAuthToken(service.Key),
		gh.WithUserAgent("orghub"), gh.WithRateLimitRedirectionalEndpoints(),
		gh.WithMaxSecondaryRateLimitRetryAfterDuration(time.Minute), // or it may wait for the hourly reset
	)
	if err != nil {
		return nil, err
	}
	return &Client{service, api}, nil
}

// Check returns the login of the key's owner.
func (c *Client) Check(ctx context.Context) (string, error) {
	me, err := c.call("the key's owner", func() (*gh.User, *gh.Response, error) { return c.api.Users.Get(ctx, "") })
	return me.GetLogin(), err
}

// CheckRepository says why the key could not push, or read pull requests and checks.
// GitHub does not tell what a fine-grained token may write, so only its first write shows that.
func (c *Client) CheckRepository(ctx context.Context, repository string) error {
	owner, name, err := split(repository)
	if err != nil {
		return err
	}
	var scopes []string
	repo, err := c.call(repository, func() (*gh.Repository, *gh.Response, error) {
		repo, res, err := c.api.Repositories.Get(ctx, owner, name)
		if err == nil {
			scopes = strings.Fields(strings.ReplaceAll(res.Header.Get("X-OAuth-Scopes"), ",", " "))
		}
		return repo, res, err
	})
	switch {
	case err != nil:
		return err
	case repo.GetArchived() || repo.GetDisabled():
		return fault.New(fault.Conflict, "%s is archived or disabled, so it takes no pushes", repository)
	case !repo.GetPermissions().GetPush():
		return fault.New(fault.Forbidden, "the key's owner may not push to %s; give them the Write role", repository)
	case len(scopes) > 0 && !slices.Contains(scopes, "repo") && (repo.GetPrivate() || !slices.Contains(scopes, "public_repo")):
		return fault.New(fault.Forbidden, "the key may not push to %s; give it the repo scope", repository)
	}
	if _, err = c.Pulls(ctx, repository); err == nil {
		_, err = c.Checks(ctx, repository, repo.GetDefaultBranch())
	}
	return err
}

// split reads owner/name, each of which becomes part of an address.
func split(repository string) (owner, name string, _ error) {
	plain := func(part string) bool {
		return strings.Trim(part, ".") != "" && strings.Trim(part, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") == ""
	}
	if owner, name, _ = strings.Cut(repository, "/"); !plain(owner) || !plain(name) {
		return "", "", fault.Invalid("repository", "must be owner/name, not %q", repository)
	}
	return owner, name, nil
}

// call makes one request. An error names its subject.
func (c *Client) call[T any](subject string, request func() (T, *gh.Response, error)) (none T, _ error) {
	if err := c.service.Ready(); err != nil {
		return none, err
	}
	value, _, err := request()
	if err != nil {
		return none, c.explain(subject, err)
	}
	return value, nil
}

// all reads a whole list. Unlike go-github's iterators it looks past a full last page,
// whose ETag, and so its cached lack of a link, stays the same when another page is added.
func (c *Client) all[T any](subject string, list func(gh.ListOptions) ([]T, *gh.Response, error)) (items []T, _ error) {
	for page := 1; page <= maxPages; page++ {
		linked := false
		some, err := c.call(subject, func() ([]T, *gh.Response, error) {
			some, res, err := list(gh.ListOptions{Page: page, PerPage: pageSize})
			linked = err == nil && (res.NextPage != 0 || res.After != "")
			return some, res, err
		})
		if err != nil {
			return nil, err
		}
		if items = append(items, some...); !linked && len(some) < pageSize {
			return items, nil
		}
	}
	return nil, fault.New(fault.TooLarge, "GitHub lists %d or more of %s, which is too many to follow", maxPages*pageSize, subject)
}

func (c *Client) explain(subject string, err error) error {
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		c.service.Pause(limit.Rate.Reset.Time)
		return c.service.Throttled(limit.Response.Header)
	}
	if limit, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return c.service.Throttled(limit.Response.Header)
	}
	if _, ok := errors.AsType[*gh.RedirectionError](err); ok {
		return fault.New(fault.Conflict, "GitHub sends calls for %s to an address that the key may not follow; check the repository's name", subject)
	}
	if refused, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return c.refusal(subject, refused)
	}
	return c.service.Unreachable(err)
}

func (c *Client) refusal(subject string, refused *gh.ErrorResponse) error {
	status, header := refused.Response.StatusCode, refused.Response.Header
	said := cmp.Or(refused.Message, http.StatusText(status))
	for _, detail := range refused.Errors {
		said += "; " + cmp.Or(detail.Message, detail.Field+" is "+detail.Code)
	}
	said = c.service.Quote(said)
	switch {
	case status == http.StatusTooManyRequests || header.Get("Retry-After") != "" || status == http.StatusForbidden && strings.Contains(said, "rate limit"):
		return c.service.Throttled(header)
	case status == http.StatusUnauthorized:
		return c.service.WrongKey()
	case status == http.StatusForbidden:
		needs := cmp.Or(c.service.Quote(header.Get("X-Accepted-GitHub-Permissions")), "access")
		return fault.New(fault.Forbidden, "GitHub keeps the key from %s (%s); use a classic token with the repo scope, or another with %s", subject, said, needs)
	case status == http.StatusNotFound || status == http.StatusGone:
		return fault.New(fault.NotFound, "GitHub cannot find %s, or hides it from the key (%s)", subject, said)
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return fault.New(fault.Unavailable, "GitHub answered %d: %s", status, said)
	}
	return fault.New(fault.Conflict, "GitHub refused %s: %s", subject, said)
}
