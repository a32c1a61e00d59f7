package op

import (
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
)

// A Scope is one thing an agent's token may do. Write does not imply read.
type Scope string

// The scopes.
const (
	DecisionsRead    Scope = "decisions:read"
	DecisionsWrite   Scope = "decisions:write"
	AgentsRead       Scope = "agents:read"
	AgentsWrite      Scope = "agents:write"
	InitiativesRead  Scope = "initiatives:read"
	InitiativesWrite Scope = "initiatives:write"
	MemoryRead       Scope = "memory:read"
	MemoryWrite      Scope = "memory:write"
)

// The sets of scopes.
var (
	ReadScopes = []Scope{DecisionsRead, AgentsRead, InitiativesRead, MemoryRead}
	AllScopes  = append([]Scope{DecisionsWrite, AgentsWrite, InitiativesWrite, MemoryWrite}, ReadScopes...)
)

// Enum lists the values a door accepts.
func (Scope) Enum() []string { return scopeNames(AllScopes) }

// ReadScope is the scope needed to read an entity of a type.
func ReadScope(t graph.Type) Scope { return Scope(domain(t) + ":read") }

// WriteScope is the scope needed to change an entity of a type.
func WriteScope(t graph.Type) Scope { return Scope(domain(t) + ":write") }

func domain(t graph.Type) string {
	switch t {
	case graph.Decision:
		return "decisions"
	case graph.Agent, graph.Run, graph.Routine:
		return "agents"
	case graph.Note:
		return "memory"
	default:
		return "initiatives"
	}
}

// A Caller is who a token stands for. Only an agent is bound by Scopes and
// WorkspaceID; for anyone else WorkspaceID is just the default.
type Caller struct {
	graph.Actor
	WorkspaceID string  `json:"workspace_id"`
	Scopes      []Scope `json:"scopes"`
	RunID       string  `json:"run_id,omitzero" jsonschema:"The run that the agent is, if the hub started it."`
	// RepositoryID is the repository that the agent's working directory is in.
	RepositoryID string `json:"repository_id,omitzero"`
	// Unconfirmed marks the owner's command line until a person has said yes.
	// Agents have shells, so until then it may loosen no more than an agent may.
	Unconfirmed bool `json:"-"`
}

// Has reports whether the caller holds a scope.
func (c Caller) Has(scope Scope) bool {
	return c.Kind != graph.ByAgent || slices.Contains(c.Scopes, scope)
}

// HasAll reports whether the caller holds every one of the scopes.
func (c Caller) HasAll(scopes ...Scope) bool { return c.Need(scopes...) == nil }

// Readable returns the types that the caller may read.
func (c Caller) Readable() []graph.Type {
	return slices.DeleteFunc(slices.Clone(graph.Types), func(t graph.Type) bool { return !c.Has(ReadScope(t)) })
}

// Need refuses a caller that lacks any of the scopes.
func (c Caller) Need(scopes ...Scope) error {
	var missing []Scope
	for _, scope := range scopes {
		if !c.Has(scope) {
			missing = append(missing, scope)
		}
	}
	if missing == nil {
		return nil
	}
	return fault.New(fault.InsufficientScope, "this token lacks the scope %s; the owner can issue one that has it with `orghub token create`",
		strings.Join(scopeNames(missing), " and ")).
		With("required_scopes", scopes).
		With("required_scope_alternatives", [][]Scope{scopes}).
		With("missing_scope_alternatives", [][]Scope{missing}).
		With("granted_scopes", c.Scopes).
		With("grant_source_known", true).
		With("retryable", false)
}

// Need refuses a caller that lacks any of the scopes.
func (c *Call) Need(scopes ...Scope) error { return c.Caller.Need(scopes...) }

func scopeNames(scopes []Scope) []string {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = string(scope)
	}
	return names
}
