// Package op is the catalog of operations. Every door calls through it, so
// authorisation, input checks, limits and idempotency each happen here, once.
package op

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

// MaxRequest is the most bytes that any door reads for one call.
const MaxRequest = 4 << 20

// An Op names an operation and fixes its types. Features export one for each
// operation, and the doors and the client call with it.
type Op[In, Out any] struct{ Spec }

// A Spec says what an operation is and who may call it.
type Spec struct {
	Name    string
	Summary string
	// Needs lists the scopes that every call needs. An operation on any type of
	// entity asks for that type's scope itself, with Call.Need.
	Needs []Scope
	// OwnerOnly completes the sentence "Only the owner may ...", and so
	// reserves the operation for the owner.
	OwnerOnly string
	// Confirm also refuses the owner's command line until a person has said yes.
	Confirm bool
	// TakesSecret spares the input from redaction.
	TakesSecret bool
}

// An Entry is a registered operation.
type Entry struct {
	Spec
	In, Out reflect.Type
	Writes  bool // it commits one transaction and takes an idempotency key

	decode func(body []byte) (any, error)
	run    func(c *Call, in any) (any, error)
}

// Refuse makes every call fail with err. Use it before the first call.
func (e *Entry) Refuse(err error) {
	e.run = func(*Call, any) (any, error) { return nil, err }
}

// A Catalog holds the operations. Register them all before the first call.
type Catalog struct {
	store   *store.Store
	entries map[string]*Entry
	link    func(entityID string) string

	// Redact, if set, is applied to the JSON of every call before it is read. The
	// store redacts too; this keeps half a secret out of what a call clips or quotes.
	Redact func([]byte) []byte
}

// NewCatalog returns an empty catalog. link gives the dashboard's address for
// an entity, or for the inbox if the id is empty.
func NewCatalog(st *store.Store, link func(entityID string) string) *Catalog {
	return &Catalog{store: st, entries: map[string]*Entry{}, link: link}
}

// Read registers an operation that reads one snapshot.
func (cat *Catalog) Read[In, Out any](o Op[In, Out], read func(*Call, *store.View, In) (Out, error)) {
	cat.Do(o, func(c *Call, in In) (out Out, err error) {
		err = c.View(func(v *store.View) error {
			out, err = read(c, v, in)
			return err
		})
		return out, err
	})
}

// Write registers an operation that commits one transaction.
func (cat *Catalog) Write[In, Out any](o Op[In, Out], write func(*Call, *store.Tx, In) (Out, error)) {
	cat.Do(o, func(c *Call, in In) (out Out, err error) {
		err = c.Update(func(tx *store.Tx) error {
			out, err = once(c, tx, o.Name, in, write)
			return err
		})
		return out, err
	})
	cat.entries[o.Name].Writes = true
}

// Do registers an operation that opens its own views and transactions, because
// it waits, works in chunks or reads something beside the store.
func (cat *Catalog) Do[In, Out any](o Op[In, Out], do func(*Call, In) (Out, error)) {
	if cat.entries[o.Name] != nil {
		panic("operation registered twice: " + o.Name)
	}
	cat.entries[o.Name] = &Entry{
		Spec: o.Spec, In: reflect.TypeFor[In](), Out: reflect.TypeFor[Out](),
		decode: func(body []byte) (any, error) { return Decode[In](body) },
		run:    func(c *Call, in any) (any, error) { return do(c, in.(In)) },
	}
}

// Entries returns the operations by name.
func (cat *Catalog) Entries() []*Entry {
	var entries []*Entry
	for _, name := range slices.Sorted(maps.Keys(cat.entries)) {
		entries = append(entries, cat.entries[name])
	}
	return entries
}

// A Request is what a door knows of a call, apart from its input.
type Request struct {
	Caller Caller
	Key    string // the idempotency key, if any
	// Replayed, if not nil, is set when the key gave back an earlier result.
	Replayed *bool
}

// Call runs an operation from Go.
func (cat *Catalog) Call[In, Out any](ctx context.Context, req Request, o Op[In, Out], in In) (out Out, err error) {
	entry, err := cat.entry(o.Name)
	if err != nil {
		return out, err
	}
	result, err := cat.call(ctx, req, entry, in)
	if err != nil {
		return out, err
	}
	return result.(Out), nil
}

// CallJSON runs an operation by name on a JSON object.
func (cat *Catalog) CallJSON(ctx context.Context, req Request, name string, body []byte) (any, error) {
	entry, err := cat.entry(name)
	if err != nil {
		return nil, err
	}
	if !entry.TakesSecret {
		body = cat.Clean(body)
	}
	in, err := entry.decode(body)
	if err != nil {
		return nil, err
	}
	return cat.call(ctx, req, entry, in)
}

// Clean returns text or JSON without its secrets.
func (cat *Catalog) Clean(text []byte) []byte {
	if cat.Redact == nil {
		return text
	}
	return cat.Redact(text)
}

func (cat *Catalog) entry(name string) (*Entry, error) {
	entry := cat.entries[name]
	if entry == nil {
		return nil, fault.New(fault.UnknownOperation, "there is no operation %q; `orghub call --list` names them all", graph.Clip(name, 60))
	}
	return entry, nil
}

func (cat *Catalog) call(ctx context.Context, req Request, entry *Entry, in any) (any, error) {
	c := cat.Begin(ctx, req)
	if entry.OwnerOnly != "" && !c.IsOwner() || entry.Confirm && c.Restrained() {
		var about string
		if in, ok := in.(interface{ target() string }); ok {
			about = in.target()
		}
		return nil, c.NeedsHuman(about, "only the owner may %s", entry.OwnerOnly)
	}
	if err := c.Need(entry.Needs...); err != nil {
		return nil, err
	}
	if err := Check(in); err != nil {
		return nil, err
	}
	if in, ok := in.(interface{ workspace() string }); ok && in.workspace() != "" {
		if err := c.enter(in.workspace()); err != nil {
			return nil, err
		}
	}
	return entry.run(c, in)
}

// Begin starts a call that is not an operation, for the hub's own work.
func (cat *Catalog) Begin(ctx context.Context, req Request) *Call {
	return &Call{Ctx: ctx, Request: req, Workspace: req.Caller.WorkspaceID, catalog: cat}
}

// AsHub begins the hub's own work in a workspace.
func (cat *Catalog) AsHub(ctx context.Context, workspace string) *Call {
	return cat.Begin(ctx, Request{Caller: Caller{Actor: graph.TheHub, WorkspaceID: workspace}})
}

// Link is the dashboard's address for an entity, or for the inbox if id is empty.
func (cat *Catalog) Link(entityID string) string { return cat.link(entityID) }
