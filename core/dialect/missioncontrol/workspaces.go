package missioncontrol

import (
	"cmp"
	"slices"
	"strings"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

// workspaces returns those within the caller's reach, its own first.
func (c *call) workspaces() (_ []*graph.Entity, err error) {
	if c.reachable == nil {
		c.reachable, err = decode(c.do(work.Workspaces, op.Paging{Limit: maxPage}))
		if i := slices.IndexFunc(c.reachable, func(e *graph.Entity) bool { return e.ID == c.caller.WorkspaceID }); i > 0 {
			c.reachable[0], c.reachable[i] = c.reachable[i], c.reachable[0]
		}
	}
	return c.reachable, err
}

// workspace finds one by id or slug. With neither it is the caller's own.
func (c *call) workspace(ref string) (*graph.Entity, error) {
	if ref == "" || ref == mc.DefaultWorkspace {
		ref = c.caller.WorkspaceID
	}
	all, err := c.workspaces()
	for _, e := range all {
		if e.ID == ref || mc.ID(e) == ref || c.showWorkspace(e)["slug"] == ref {
			return e, nil
		}
	}
	return nil, cmp.Or[error](err, fault.New(fault.NotFound, "there is no workspace %q within your token's reach; list them, or leave it out", graph.Clip(ref, 80)))
}

// enter moves the call to a workspace.
func (c *call) enter(ref string) error {
	e, err := c.workspace(ref)
	if err == nil {
		c.in.WorkspaceID = e.ID
	}
	return err
}

// selected returns the workspace that a list names, or else all.
func (c *call) selected(args row) ([]*graph.Entity, error) {
	if args.Text("workspace_id") == "" {
		return c.workspaces()
	}
	e, err := c.workspace(args.Text("workspace_id"))
	return []*graph.Entity{e}, err
}

// workspaceID is default for the caller's own, unless that had another id in Mission Control.
func (c *call) workspaceID(id string) string {
	for _, e := range c.reachable {
		if e.ID == id && mc.ID(e) != id {
			return mc.ID(e)
		}
	}
	if id == c.caller.WorkspaceID {
		return mc.DefaultWorkspace
	}
	return id
}

func (c *call) showWorkspace(e *graph.Entity) row {
	id, slug := c.workspaceID(e.ID), cmp.Or(mc.Slug(e.Title), e.Ref())
	if id == mc.DefaultWorkspace {
		slug = id
	}
	return mc.Show(e, row{"slug": slug, "icon": "📁"}, row{"id": id, "name": e.Title, "description": dialect.OrNull(e.Body)})
}

func byName(a, b row) int {
	return strings.Compare(strings.ToLower(a.Text("name")), strings.ToLower(b.Text("name")))
}

func listWorkspaces(c *call, _ row) ([]row, error) {
	all, err := c.workspaces()
	rows := each(all, c.showWorkspace)
	slices.SortFunc(rows, byName)
	return rows, err
}

func getWorkspace(c *call, _ row) (row, error) {
	e, err := c.workspace(c.id)
	if err != nil {
		return nil, err
	}
	return c.showWorkspace(e), nil
}

// checkSlug refuses a slug that another workspace has.
func (c *call) checkSlug(slug, id string) error {
	other, err := c.workspace(slug)
	switch {
	case slug == "" || fault.Is(err, fault.NotFound):
		return nil
	case err == nil && other.ID != id:
		return fault.New(fault.Conflict, "the workspace %q has the slug %s already; choose another name or slug", other.Title, slug)
	}
	return err
}

func createWorkspace(c *call, args row) (row, error) {
	slug := mc.Slug(cmp.Or(args.Text("slug"), args.Text("name")))
	if err := cmp.Or(required(args, "name"), texts(args, "description", "icon"), c.checkSlug(slug, "")); err != nil {
		return nil, err
	}
	e, err := c.do(work.Create, work.CreateInput{
		Type: graph.Workspace, Title: args.Text("name"), Body: args.Text("description"), Metadata: args.Only("icon").With(row{"slug": dialect.OrNull(slug)}).Metadata(),
	})
	if err != nil {
		return nil, fault.Rename(err, "title", "name")
	}
	return c.showWorkspace(e), nil
}

func updateWorkspace(c *call, args row) (row, error) {
	e, err := c.workspace(c.id)
	if err != nil {
		return nil, err
	}
	slug := mc.Slug(cmp.Or(args.Text("slug"), c.showWorkspace(e).Text("slug")))
	if err := cmp.Or(texts(args, "name", "description", "icon"), c.checkSlug(slug, e.ID)); err != nil {
		return nil, err
	}
	kept := mc.Kept(e).With(args.Only("icon")).With(row{"slug": dialect.OrNull(slug)})
	e, err = c.do(work.Update, work.UpdateInput{Target: at(e), Title: given(args, "name"), Body: given(args, "description"), Metadata: kept.Metadata()})
	if err != nil {
		return nil, fault.Rename(err, "title", "name")
	}
	return c.showWorkspace(e), nil
}

func deleteWorkspace(c *call, _ row) (row, error) {
	e, err := c.workspace(c.id)
	if err != nil {
		return nil, err
	}
	return succeeded(c.do(mc.ArchiveWorkspace, at(e)))
}
