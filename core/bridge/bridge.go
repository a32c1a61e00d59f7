// Package bridge is the MCP door. It serves a dialect's tools, resources and
// prompts, and gives each the catalog to call as the agent that the gate let in.
package bridge

import (
	"context"
	"encoding/json/jsontext"
	"net/http"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"orghub/core/access"
	"orghub/core/op"
)

// A Dialect is what one endpoint serves.
type Dialect struct {
	Instructions string
	Tools        []Tool
	// Profiles names the tools that each profile lists. Every tool can be called in every profile.
	Profiles  map[string][]string
	Resources []Resource
	Prompts   []Prompt
	// Widget returns the page of a tool's View.
	Widget func(view string) ([]byte, error)
}

// The profiles that every dialect has. A profile decides what is listed; scopes decide what may be called.
const (
	CoreProfile     = "core"      // the default; unless Profiles names its tools, all that are not Unlisted
	ReadOnlyProfile = "read-only" // those of the core that only read; what an unknown profile gets
)

// Listed returns the tools of a profile.
func (d Dialect) Listed(profile string) []Tool {
	names, named := d.Profiles[profile]
	switch {
	case named:
		return slices.DeleteFunc(slices.Clone(d.Tools), func(t Tool) bool { return !slices.Contains(names, t.Name) })
	case profile == CoreProfile:
		return slices.DeleteFunc(slices.Clone(d.Tools), func(t Tool) bool { return t.Unlisted })
	}
	return slices.DeleteFunc(d.Listed(CoreProfile), func(t Tool) bool { return !t.ReadOnly })
}

// A door is a dialect at one profile.
type door struct {
	catalog *op.Catalog
	dialect Dialect
	profile string
	version string
	listed  []Tool
	server  func() *mcp.Server // made on first use
}

// doors holds a dialect's doors by profile.
type doors map[string]*door

func newDoors(cat *op.Catalog, dialect Dialect, version string) doors {
	all := doors{CoreProfile: nil, ReadOnlyProfile: nil}
	for profile := range dialect.Profiles {
		all[profile] = nil
	}
	for profile := range all {
		d := &door{catalog: cat, dialect: dialect, profile: profile, version: version, listed: dialect.Listed(profile)}
		if profile != ReadOnlyProfile {
			d.listed = append(d.listed, slices.DeleteFunc(slices.Clone(dialect.Tools), func(t Tool) bool { return t.OnlyFor == nil })...)
		}
		d.server = sync.OnceValue(d.newServer)
		all[profile] = d
	}
	return all
}

// of returns the door that a request asks for.
func (all doors) of(r *http.Request) *door {
	profile := r.URL.Query().Get("profile")
	if profile == "" {
		return all[CoreProfile]
	}
	if d, known := all[profile]; known {
		return d
	}
	return all[ReadOnlyProfile]
}

// Handler serves a dialect over Streamable HTTP, with no sessions. Requests
// must have passed the gate.
func Handler(cat *op.Catalog, dialect Dialect, version string) http.Handler {
	all := newDoors(cat, dialect, version)
	sdk := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server { return all.of(r).server() },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: op.MaxRequest, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !all.of(r).shortcut(w, r) {
			sdk.ServeHTTP(w, r)
		}
	})
}

func (d *door) implementation() *mcp.Implementation {
	return &mcp.Implementation{Name: "orghub", Version: d.version}
}

func (d *door) newServer() *mcp.Server {
	capabilities := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}, Prompts: &mcp.PromptCapabilities{}}
	if d.dialect.Widget != nil {
		capabilities.AddExtension(appsExtension, map[string]any{"mimeTypes": []string{viewMIME}})
	}
	server := mcp.NewServer(d.implementation(), &mcp.ServerOptions{
		Instructions: d.dialect.Instructions, Capabilities: capabilities,
		// The list of tools depends on the token.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, resource := range d.dialect.Resources {
		d.addResource(server, resource)
	}
	for _, prompt := range d.dialect.Prompts {
		d.addPrompt(server, prompt)
	}
	for _, tool := range d.dialect.Tools {
		d.addTool(server, tool)
	}
	server.AddReceivingMiddleware(endWithStream, d.listTools)
	return server
}

// anyArguments is all that the SDK is told of a tool's arguments. It would encode
// and parse the real schema on every call, which takes longer than most calls do.
var anyArguments = jsontext.Value(`{"type":"object"}`)

func (d *door) addTool(server *mcp.Server, tool Tool) {
	if tool.View != "" && d.dialect.Widget != nil {
		addView(server, tool.View, d.dialect.Widget)
	}
	server.AddTool(&mcp.Tool{Name: tool.Name, InputSchema: anyArguments}, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s, err := d.session(ctx)
		if err != nil {
			return nil, err
		}
		return tool.call(s, req.Params.Arguments)
	})
}

// listTools fills tools/list with what the profile lists and the caller may use.
func (d *door) listTools(next mcp.MethodHandler) mcp.MethodHandler {
	definitions := map[string]*mcp.Tool{}
	for _, tool := range d.listed {
		if d.dialect.Widget == nil {
			tool.View = "" // a host must not be sent to a page that is not served
		}
		definitions[tool.Name] = tool.Definition()
	}
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		list, ok := result.(*mcp.ListToolsResult)
		if err != nil || !ok {
			return result, err
		}
		s, err := d.session(ctx)
		if err != nil {
			return nil, err
		}
		names, err := s.VisibleTools()
		list.Tools = []*mcp.Tool{}
		for _, name := range names {
			list.Tools = append(list.Tools, definitions[name])
		}
		return list, err
	}
}

func (d *door) session(ctx context.Context) (*Session, error) {
	caller, err := access.CallerOf(ctx)
	return &Session{Ctx: ctx, Caller: caller, Profile: d.profile, Version: d.version, catalog: d.catalog, tools: d.listed}, err
}

// A Session is one tool call's way to the catalog.
type Session struct {
	Ctx     context.Context
	Caller  op.Caller
	Profile string
	Version string

	// Key is the call's idempotency key, for the operations that write.
	Key string
	// Replayed is set once the key has given back an earlier result.
	Replayed bool

	catalog *op.Catalog
	tools   []Tool
}

// Call runs an operation as the caller.
func (s *Session) Call[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return s.catalog.Call(s.Ctx, op.Request{Caller: s.Caller, Key: s.Key, Replayed: &s.Replayed}, o, in)
}

// Catalog is for a dialect whose tools share their code with its routes.
func (s *Session) Catalog() *op.Catalog { return s.catalog }

// Link is the dashboard's address for an entity.
func (s *Session) Link(entityID string) string { return s.catalog.Link(entityID) }

// VisibleTools names, in order, the profile's tools that the caller has a use for.
func (s *Session) VisibleTools() (names []string, err error) {
	for _, tool := range s.tools {
		listed := tool.serves(s.Caller)
		if listed && tool.OnlyFor != nil {
			if listed, err = tool.OnlyFor(s); err != nil {
				return nil, err
			}
		}
		if listed {
			names = append(names, tool.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}
