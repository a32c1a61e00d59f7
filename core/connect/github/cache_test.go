package github

import (
	"net/http"
	"testing"
)

func TestTheCacheDropsItsOldestReplies(t *testing.T) {
	c, err := newCache(http.DefaultTransport)
	if err != nil {
		t.Fatal(err)
	}
	half := cached{body: make([]byte, maxCachedBytes/2)}
	for _, address := range []string{"a", "b", "b", "b", "c"} {
		c.put(address, half)
	}
	if _, kept := c.get("a"); kept || c.replies.Len() != 2 || c.size != maxCachedBytes {
		t.Errorf("it holds %v in %d bytes", c.replies.Keys(), c.size)
	}
}
