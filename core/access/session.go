package access

import (
	"maps"
	"net/http"
	"time"

	"orghub/core/fault"
	"orghub/core/op"
)

// codeLifetime is how long a sign-in link can wait to be opened.
const codeLifetime = 15 * time.Minute

// SignIn makes a link that signs a browser in as the owner.
var SignIn = op.Op[struct{}, Link]{
	Name:      "session.link",
	Summary:   "Make a link that signs one browser in as the owner, until the hub stops.",
	OwnerOnly: "sign a browser in",
	Confirm:   true,
}

// A Link works once.
type Link struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// NewLink returns a link that signs one browser in.
func (g *Gate) NewLink() Link {
	code, now := newSecret("code"), g.store.Now()
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.codes, func(_ string, expiry time.Time) bool { return now.After(expiry) })
	g.codes[hash(code)] = now.Add(codeLifetime)
	return Link{URL: g.signInLink(code), ExpiresAt: now.Add(codeLifetime)}
}

// Redeem trades the code that a request bears for an owner's token. The token
// is not a cookie, which a browser would also send to every other local port.
func (g *Gate) Redeem(r *http.Request) (string, error) {
	key := hash(bearer(r))
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.store.Now().After(g.codes[key]) {
		return "", fault.New(fault.Unauthenticated, "this sign-in link was already used or has expired; run `orghub open` for a new one")
	}
	delete(g.codes, key)
	token := newSecret("owner")
	g.sessions[hash(token)] = true
	return token, nil
}
