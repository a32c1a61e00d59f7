package orgstudio

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"iter"
	"net/http"
	"slices"
	"strings"

	"orghub/core/access"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

type fields = studio.Fields

// open is embedded in arguments, which Org Studio lets hold more than it reads.
type open struct {
	Others fields `json:",embed"`
}

// A change names a record, and for some actions what to merge into it.
type change struct {
	ID      studio.Text `json:"id"`
	Updates fields      `json:"updates"`
	By      string      `json:"by"`
	open
}

// A call is one request's way to the catalog.
type call struct {
	catalog *op.Catalog
	w       http.ResponseWriter
	r       *http.Request

	caller op.Caller
	in     op.InWorkspace
	body   []byte
	people studio.People            // nil if the caller may not read the team
	known  map[string]*graph.Entity // the levels above tasks that have been read
}

func (c *call) begin(gate *access.Gate) (err error) {
	if c.caller, err = gate.IdentifyShared(c.r); err != nil {
		return err
	}
	if c.body, err = dialect.ReadBody(c.w, c.r); err != nil {
		return err
	}
	c.body, c.known = c.catalog.Clean(c.body), map[string]*graph.Entity{}
	c.in.WorkspaceID = cmp.Or(c.r.Header.Get("X-Workspace-Id"), c.r.URL.Query().Get("workspace_id"), c.caller.WorkspaceID)
	if c.caller.Has(op.AgentsRead) {
		c.people, err = c.all(work.ListInput{Type: graph.Agent})
	}
	return err
}

// claim notes who a request with the shared key says it is from. Any other token says that itself.
func (c *call) claim(name string) {
	if c.caller.Kind == graph.ByAgent && strings.EqualFold(c.caller.Name, access.SharedAgent) {
		c.caller.ClaimedName = c.people.Handle(name)
	}
}

// do runs an operation as the caller.
func (c *call) do[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return c.catalog.Call(c.r.Context(), op.Request{Caller: c.caller}, o, in)
}

func (c *call) at(id string) op.Target { return op.Target{InWorkspace: c.in, ID: id} }

// list yields what a query selects, newest first, a page at a time.
func (c *call) list(in work.ListInput) iter.Seq2[*graph.Entity, error] {
	in.InWorkspace, in.Limit = c.in, 200
	return func(yield func(*graph.Entity, error) bool) {
		for {
			page, err := c.do(work.List, in)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range page.Items {
				if e, err := item.Decode(); !yield(e, err) || err != nil {
					return
				}
			}
			if in.Cursor = page.NextCursor; in.Cursor == "" {
				return
			}
		}
	}
}

// maxListed bounds a list within a record.
const maxListed = 2000

// all returns the newest that a query selects, oldest first.
func (c *call) all(in work.ListInput) ([]*graph.Entity, error) {
	found, err := store.Take(c.list(in), maxListed)
	slices.Reverse(found)
	return found, err
}

// find returns the task or project with Org Studio's id, or the hub's.
func (c *call) find(t graph.Type, field string, id studio.Text) (*graph.Entity, error) {
	if id == "" {
		return nil, fault.Invalid(field, "is missing; give the id of a %s", noun(t))
	}
	imported, err := c.do(work.Locate, work.LocateInput{InWorkspace: c.in, System: studio.System, ExternalID: studio.Key(t, id)})
	if err != nil {
		return nil, err
	}
	e, err := c.do(work.Get, c.at(cmp.Or(imported.ID, string(id))))
	if fault.Is(err, fault.NotFound) || err == nil && (e.Type != t || isGone(e)) {
		return nil, notFound(field, noun(t), id)
	}
	return e, err
}

// isGone reports whether an entity is as good as deleted. Only a task is merely archived.
func isGone(e *graph.Entity) bool { return e.Archived && (e.Purged || e.Type != graph.Task) }

func noun(t graph.Type) string {
	if t == graph.Initiative {
		return "project"
	}
	return string(t)
}

func notFound[ID ~string](field, what string, id ID) error {
	return fault.New(fault.NotFound, "%s: there is no %s %q; GET /api/store lists them", field, what, graph.Clip(string(id), 80))
}

// level returns an entity that many others may name, and reads it once.
func (c *call) level(id string) (e *graph.Entity, err error) {
	if e = c.known[id]; e == nil {
		e, err = c.do(work.Get, c.at(id))
		c.known[id] = e
	}
	return e, err
}

// keptChange is the metadata that an update needs, if the fields without a place in the hub have changed.
func keptChange(was, is *graph.Entity) fields {
	old, kept := was.Metadata[studio.System], is.Metadata[studio.System]
	switch {
	case bytes.Equal(old, kept):
		return nil
	case kept == nil:
		kept = jsontext.Value("null")
	}
	return fields{studio.System: kept}
}
