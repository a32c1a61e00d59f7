package github

import (
	"bytes"
	"io"
	"net/http"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"orghub/core/connect/keyed"
)

const (
	maxCached      = 4096
	maxCachedBytes = 32 << 20
)

type cached struct {
	etag, link string
	body       []byte
}

// A cache is a transport that makes each read conditional. It always asks, since
// GitHub's max-age would hide the last minute's comments and the hub's own writes.
type cache struct {
	next http.RoundTripper

	mu      sync.Mutex
	replies *simplelru.LRU[string, cached]
	size    int
}

func newCache(next http.RoundTripper) (c *cache, err error) {
	c = &cache{next: next}
	c.replies, err = simplelru.NewLRU(maxCached, func(_ string, old cached) { c.size -= len(old.body) })
	return c, err
}

func (c *cache) RoundTrip(req *http.Request) (*http.Response, error) {
	address := req.Method + " " + req.URL.String()
	reply, known := c.get(address)
	if known {
		req = req.Clone(req.Context())
		req.Header.Set("If-None-Match", reply.etag)
	}
	res, err := c.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if known && res.StatusCode == http.StatusNotModified {
		res.StatusCode = http.StatusOK
		res.Header.Set("Link", reply.link)
	} else {
		reply = cached{etag: res.Header.Get("ETag"), link: res.Header.Get("Link")}
		if reply.body, err = io.ReadAll(http.MaxBytesReader(nil, res.Body, keyed.MaxReply)); err != nil {
			return nil, err
		}
		if req.Method == http.MethodGet && res.StatusCode == http.StatusOK && reply.etag != "" {
			c.put(address, reply)
		}
	}
	res.Body, res.ContentLength = io.NopCloser(bytes.NewReader(reply.body)), int64(len(reply.body))
	return res, nil
}

func (c *cache) get(address string) (cached, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.replies.Get(address)
}

func (c *cache) put(address string, reply cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.replies.Remove(address) // so that its size is taken off
	c.replies.Add(address, reply)
	for c.size += len(reply.body); c.size > maxCachedBytes; {
		c.replies.RemoveOldest()
	}
}
