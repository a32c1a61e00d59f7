package access

import (
	"cmp"
	"net/http"
	"strings"

	"orghub/core/op"
)

// SharedAgent is the one agent that everyone with the shared key is. The key
// has that agent's grant, so revoking the agent shuts the key out.
const SharedAgent = "org-studio"

// MinSharedKey is the least length of the shared key, which a person chooses.
const MinSharedKey = 8

// ShareKey lets a key that several agents have into Org Studio's API. Call it before serving.
func (g *Gate) ShareKey(key string) { g.sharedKey = hash(key) }

// IdentifyShared is Identify for Org Studio's API, which also takes the shared
// key, and takes any token as X-API-Key too.
func (g *Gate) IdentifyShared(r *http.Request) (op.Caller, error) {
	token := cmp.Or(bearer(r), strings.TrimSpace(r.Header.Get("X-API-Key")))
	if hash(token) == g.sharedKey {
		return g.agentNamed(r.Context(), SharedAgent, nil)
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+token)
	return g.Identify(r)
}
