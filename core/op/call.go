package op

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

// A Call is one operation under way, for one caller in one workspace.
type Call struct {
	Ctx context.Context
	Request
	Workspace string
	Origin    graph.Origin // of the changes it makes; empty means local

	catalog *Catalog
	named   bool           // the input named the workspace
	outside map[string]any // what Outside has worked out so far
}

// InWorkspace is embedded in an input so that it can name a workspace.
type InWorkspace struct {
	WorkspaceID string `json:"workspace_id,omitzero" jsonschema:"Defaults to the caller's workspace."`
}

func (in InWorkspace) workspace() string { return in.WorkspaceID }

// Target is embedded in, or is, the input of an operation on one entity.
type Target struct {
	InWorkspace
	ID string `json:"id" jsonschema:"An id, its first 8 digits or a task number such as #42."`
}

func (t Target) target() string { return t.ID }

// IsOwner reports whether the caller is the person.
func (c *Call) IsOwner() bool { return c.Caller.Kind == graph.ByOwner }

// IsAgent reports whether the caller is an agent.
func (c *Call) IsAgent() bool { return c.Caller.Kind == graph.ByAgent }

// Restrained reports whether the caller is barred from loosening a rule.
func (c *Call) Restrained() bool { return c.IsAgent() || c.Caller.Unconfirmed }

// NeedsHuman refuses a restrained caller something that is the owner's to do,
// with a link to the entity it is about.
func (c *Call) NeedsHuman(entityID, format string, args ...any) *fault.Error {
	if c.Caller.Unconfirmed {
		return fault.New(fault.NeedsHuman, format, args...)
	}
	link := c.Link(entityID)
	return fault.New(fault.NeedsHuman, "%s; ask them to open %s", fmt.Sprintf(format, args...), link).With("review_url", link)
}

// Link is the dashboard's address for an entity, or for the inbox if id is empty.
func (c *Call) Link(entityID string) string { return c.catalog.link(url.PathEscape(entityID)) }

// enter moves the call to the workspace that its input names. To an agent, a
// workspace other than its own looks the same whether or not it exists.
func (c *Call) enter(ref string) error {
	c.named = true
	if ref == c.Workspace {
		return nil
	}
	return c.View(func(v *store.View) error {
		ws, err := v.FindAnywhere(ref)
		switch {
		case err != nil && !fault.Is(err, fault.NotFound):
			return err
		case c.IsAgent() && (err != nil || ws.ID != c.Workspace):
			return &fault.Error{Code: fault.Forbidden, Field: "workspace_id", Message: "workspace_id is not the workspace this token is bound to; leave it out"}
		case err != nil || ws.Type != graph.Workspace:
			return &fault.Error{Code: fault.NotFound, Field: "workspace_id", Message: "workspace_id names no workspace; workspace.list shows them"}
		}
		c.Workspace = ws.ID
		return nil
	})
}

// Find returns the entity that the text of an input field names, in the call's
// workspace. If the owner named no workspace, an id from another one moves the
// call there.
func (c *Call) Find(v *store.View, field, ref string) (*graph.Entity, error) {
	e, err := v.Find(c.Workspace, ref)
	if fault.Is(err, fault.NotFound) && !c.IsAgent() && !c.named {
		if elsewhere, otherErr := v.FindAnywhere(ref); otherErr == nil {
			e, err, c.Workspace = elsewhere, nil, elsewhere.WorkspaceID
		}
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, &fault.Error{Code: known.Code, Field: field, Message: field + ": " + known.Message}
	}
	c.named = true // everything else the call names must be in the same workspace
	return e, err
}

// FindType is Find for an entity that must be of one type.
func (c *Call) FindType(v *store.View, field, ref string, t graph.Type) (*graph.Entity, error) {
	e, err := c.Find(v, field, ref)
	if err == nil && e.Type != t {
		return nil, fault.Invalid(field, "names a %s; give the id of a %s", e.Type, t)
	}
	return e, err
}

// View runs read on a snapshot.
func (c *Call) View(read func(*store.View) error) error {
	return c.withDetours(func() error { return c.catalog.store.View(read) })
}

// maxRounds bounds how often a command is run again for Outside.
const maxRounds = 64

// Update runs a command in the writer, credited to the caller.
func (c *Call) Update(run func(*store.Tx) error) error {
	return c.withDetours(func() error {
		return c.catalog.store.Update(c.Ctx, store.By{Actor: c.Caller.Actor, RunID: c.Caller.RunID, Origin: c.Origin}, run)
	})
}

func (c *Call) withDetours(attempt func() error) error {
	for range maxRounds {
		err := attempt()
		detour, ok := errors.AsType[outsideError](err)
		if !ok {
			return err
		}
		if err := detour(); err != nil {
			return err
		}
	}
	return fault.New(fault.Conflict, "what this call depends on kept changing while it was being checked; try again")
}

// Outside gets a command something that must not be worked out in the writer,
// such as a policy's verdict. The first time it sees a key it returns an error,
// which the command passes up: the command is dropped, compute runs outside the
// writer, and the command runs again and gets the value. The key digests all
// that compute depends on, so a value is used only while those facts still hold.
func (c *Call) Outside[T any](key string, compute func() (T, error)) (T, error) {
	value, known := c.outside[key].(T)
	if known {
		return value, nil
	}
	return value, outsideError(func() error {
		value, err := compute()
		if err != nil {
			return err
		}
		if c.outside == nil {
			c.outside = map[string]any{}
		}
		c.outside[key] = value
		return nil
	})
}

type outsideError func() error

func (outsideError) Error() string { return "the command needs a value from outside the writer" }

// IfRevision is embedded in the input of an operation that changes an entity.
type IfRevision struct {
	Revision int64 `json:"if_revision,omitzero" jsonschema:"Fail with 409 unless the entity is still at this revision."`
}

// Holds refuses an entity that has moved on from the revision the caller saw.
func (in IfRevision) Holds(e *graph.Entity) error {
	if in.Revision == 0 || in.Revision == e.Revision {
		return nil
	}
	return &fault.Error{
		Code: fault.Conflict, Field: "if_revision",
		Message: fmt.Sprintf("if_revision is %d, but %s is at revision %d; read it again and retry", in.Revision, e.Name(), e.Revision),
	}
}
