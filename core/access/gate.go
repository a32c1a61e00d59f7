// Package access knows who is calling: it keeps the tokens, and holds the one
// gate that checks Host, Origin and token.
package access

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// AgentHeader makes a request with the owner's token that of the agent it
// names. It lets `orghub mcp` be an agent without a token in any config file.
const AgentHeader = "Orghub-Agent"

// UnconfirmedHeader says that no person has been asked about a request with the
// owner's token. See op.Caller.Unconfirmed.
const UnconfirmedHeader = "Orghub-Unconfirmed"

// A Gate turns requests into callers.
type Gate struct {
	store      *store.Store
	owner      op.Caller
	ownerToken string
	sharedKey  string // its hash; empty if there is none
	signInLink func(code string) string
	consents   consents

	mu       sync.Mutex
	sessions map[string]bool      // the owner's tokens, by hash; they last until the hub stops
	codes    map[string]time.Time // when each unused sign-in code expires, by hash
	runs     map[string]op.Caller // by the hash of each run's token
	seen     map[[2]string]time.Time
}

// NewGate returns a gate with a fresh token for the owner, whose calls default
// to the given workspace.
func NewGate(st *store.Store, workspace string, signInLink func(code string) string) *Gate {
	g := &Gate{
		store: st, owner: op.Caller{Actor: graph.TheOwner, WorkspaceID: workspace, Scopes: op.AllScopes},
		ownerToken: newSecret("owner"), signInLink: signInLink,
		codes: map[string]time.Time{}, runs: map[string]op.Caller{}, seen: map[[2]string]time.Time{},
	}
	g.sessions = map[string]bool{hash(g.ownerToken): true}
	return g
}

// Register adds the operations on tokens and sessions to the catalog.
func (g *Gate) Register(cat *op.Catalog) {
	cat.Do(CreateToken, createToken) // not Write, which would store the token under an idempotency key
	cat.Read(ListTokens, listTokens)
	cat.Write(RevokeToken, revokeToken)
	cat.Do(ListRequests, g.listRequests)
	cat.Do(Approve, g.approve)
	cat.Do(Deny, g.deny)
	cat.Do(SignIn, func(*op.Call, struct{}) (Link, error) { return g.NewLink(), nil })
}

// OwnerToken is the token that goes into hub.json.
func (g *Gate) OwnerToken() string { return g.ownerToken }

// Owner is the person, as a caller.
func (g *Gate) Owner() op.Caller { return g.owner }

// CheckOrigin refuses a request that a web page sent, or that reached loopback
// under another name, as in DNS rebinding.
func CheckOrigin(r *http.Request) error {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = strings.Trim(r.Host, "[]")
	}
	if !IsLoopback(host) {
		return fault.New(fault.Forbidden, "the Host header must be 127.0.0.1 or localhost; orghub serves only this machine")
	}
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return fault.New(fault.Forbidden, "the Origin header is another site's; only orghub's own dashboard may call it from a browser")
	}
	return nil
}

// IsLoopback reports whether a host name or address is this machine.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}

var errUnknownToken = fault.New(fault.Unauthenticated,
	"the token is missing, unknown or revoked; send `Authorization: Bearer TOKEN` with one from `orghub token create`, or the owner's from hub.json")

// Identify returns the caller of a request.
func (g *Gate) Identify(r *http.Request) (caller op.Caller, err error) {
	key := hash(bearer(r))
	g.mu.Lock()
	isOwner := g.sessions[key]
	run, isRun := g.runs[key]
	g.mu.Unlock()

	switch named := r.Header.Values(AgentHeader); {
	case isOwner && named == nil:
		caller = g.owner
		caller.Unconfirmed = r.Header.Get(UnconfirmedHeader) != ""
		return caller, nil
	case isOwner:
		name, unescapeErr := url.PathUnescape(named[0])
		if unescapeErr != nil {
			return caller, fault.Invalid(AgentHeader, "must be a percent-encoded name")
		}
		caller, err = g.agentNamed(r.Context(), name, r.Header.Values(FolderHeader))
	case isRun:
		caller = run
	case strings.HasPrefix(bearer(r), accessPrefix):
		caller, err = g.store.Read(func(v *store.View) (op.Caller, error) { return agentWithAccess(v, key, r.URL.Path) })
	default:
		caller, err = g.store.Read(func(v *store.View) (op.Caller, error) { return agentWithToken(v, key) })
	}
	if err == nil {
		g.mu.Lock()
		g.seen[[2]string{caller.WorkspaceID, caller.Name}] = g.store.Now()
		g.mu.Unlock()
	}
	return caller, err
}

// Admit returns a token for a run, and the function that ends it. It is kept
// only in memory, so it also ends with the hub.
func (g *Gate) Admit(run op.Caller) (token string, revoke func()) {
	token = newSecret("run")
	g.mu.Lock()
	defer g.mu.Unlock()
	g.runs[hash(token)] = run
	return token, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.runs, hash(token))
	}
}

// IsRunToken reports whether a token is of the kind that Admit gives.
func IsRunToken(token string) bool { return strings.HasPrefix(token, "orghub_run_") }

// LastSeen is when an agent last called, or zero if it has not since the hub started.
func (g *Gate) LastSeen(workspace, agent string) time.Time {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.seen[[2]string{workspace, agent}]
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// newSecret returns 128 random bits behind a prefix that secret scanners can find.
func newSecret(kind string) string { return "orghub_" + kind + "_" + rand.Text() }

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Proof shows that a server knows the owner's token, without giving it away. A
// client asks for it before trusting whatever listens on the port in hub.json.
func Proof(ownerToken, challenge string) string {
	mac := hmac.New(sha256.New, []byte(ownerToken))
	mac.Write([]byte(challenge))
	return hex.EncodeToString(mac.Sum(nil))
}

type callerKey struct{}

// WithCaller returns a context that carries the caller.
func WithCaller(ctx context.Context, caller op.Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns the caller that the gate let through.
func CallerOf(ctx context.Context) (op.Caller, error) {
	caller, ok := ctx.Value(callerKey{}).(op.Caller)
	if !ok {
		return caller, errUnknownToken
	}
	return caller, nil
}
