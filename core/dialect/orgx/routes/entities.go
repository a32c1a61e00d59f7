package routes

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"orghub/core/cloud/remote"
	"orghub/core/decision"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/memory"
	"orghub/core/op"
	"orghub/core/work"
)

type listArgs struct {
	open
	paging
	Offset       int    `json:"offset,omitzero,string" max:"4500"`
	Type         string `json:"type,omitzero"`
	Status       string `json:"status,omitzero"`
	ID           string `json:"id,omitzero"`
	IDs          string `json:"ids,omitzero"`
	Search       string `json:"search,omitzero"`
	InitiativeID string `json:"initiative_id,omitzero"`
	WorkstreamID string `json:"workstream_id,omitzero"`
}

const maxNamed = 100

func listEntities(c *call, a listArgs) (object, error) {
	t, err := ourType(a.Type)
	if err != nil {
		return nil, err
	}
	a.paging = a.or(20)
	list := c.listed
	if a.ID+a.IDs+a.Search != "" {
		list = c.named
	}
	page, err := list(t, a)
	if err != nil {
		return nil, err
	}
	rows, err := dialect.Each(page.Items, c.row)
	pagination := object{"limit": a.Limit, "offset": a.Offset, "has_more": page.NextCursor != "", "next_cursor": dialect.OrNull(page.NextCursor)}
	return object{"type": a.Type, "data": rows, "pagination": pagination}, err
}

func (c *call) listed(t graph.Type, a listArgs) (op.Page[*graph.Entity], error) {
	in := work.ListInput{Type: t, Within: cmp.Or(a.WorkstreamID, a.InitiativeID), Archived: meansArchived(a.Status)}
	if a.Status != "" && a.Status != "paused" && !in.Archived {
		in.Statuses = remote.StatusesNamed(t, a.Status)
	}
	skipped := 0
	return c.entities(in, a.paging, func(e *graph.Entity) bool {
		if !hasStatus(e, a.Status) {
			return false
		}
		skipped++
		return skipped > a.Offset
	})
}

// named returns the entities that ids or a search pick out, all on one page.
func (c *call) named(t graph.Type, a listArgs) (page op.Page[*graph.Entity], err error) {
	ids := strings.Fields(strings.ReplaceAll(a.ID+","+a.IDs, ",", " "))
	if len(ids) > maxNamed || len(ids) > 0 && a.Search != "" || a.Offset > 0 {
		return page, fault.Invalid("ids", "takes up to %d ids, or else give search; neither goes with offset", maxNamed)
	}
	if a.Search != "" {
		found, err := c.do(memory.Search, memory.SearchInput{InWorkspace: c.in, Query: a.Search, Type: t, Limit: min(a.Limit, maxNamed)})
		if err != nil {
			return page, err
		}
		for _, result := range found.Results {
			ids = append(ids, result.ID)
		}
	}
	for _, id := range ids {
		e, err := c.get(id)
		if fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil {
			return page, err
		}
		within, err := c.isWithin(e, cmp.Or(a.WorkstreamID, a.InitiativeID))
		if err != nil {
			return page, err
		}
		if e.Type == t && hasStatus(e, a.Status) && within {
			page.Items = append(page.Items, e)
		}
	}
	return page, nil
}

// isWithin reports whether an entity is under the one that ref names, if it names one.
func (c *call) isWithin(e *graph.Entity, ref string) (bool, error) {
	if ref == "" {
		return true, nil
	}
	top, err := c.get(ref)
	if err != nil {
		return false, err
	}
	above, err := c.lineage(e.ParentID)
	return above.id(top.Type) == top.ID, err
}

// entityArgs is OrgX's flat entity. What orghub has no place for is kept as metadata.
type entityArgs struct {
	open
	Type        string          `json:"type"`
	ID          string          `json:"id,omitzero"`
	Title       *string         `json:"title,omitzero"`
	Name        *string         `json:"name,omitzero"`
	Summary     *string         `json:"summary,omitzero"`
	Description *string         `json:"description,omitzero"`
	Status      string          `json:"status,omitzero"`
	Priority    *graph.Priority `json:"priority,omitzero"`
	PriorityNum *int            `json:"priority_num,omitzero" max:"100"`
	DueDate     *string         `json:"due_date,omitzero"`
	Domain      *string         `json:"domain,omitzero"`
	URL         *string         `json:"external_url,omitzero"`
	DependsOn   *[]string       `json:"depends_on,omitzero"`
	Assignees   []string        `json:"assigned_agent_names,omitzero" max:"1"`
	Level       *graph.Level    `json:"automation_level,omitzero"`
	Metadata    values          `json:"metadata,omitzero"`

	InitiativeID string `json:"initiative_id,omitzero"`
	WorkstreamID string `json:"workstream_id,omitzero"`
	MilestoneID  string `json:"milestone_id,omitzero"`
	TaskID       string `json:"task_id,omitzero"`

	OptionID   string `json:"option_id,omitzero"`
	Resolution string `json:"resolution_summary,omitzero"`
	Force      bool   `json:"force,omitzero"` // accepted, and lifts no rule
}

func (a entityArgs) parent() string {
	return cmp.Or(a.TaskID, a.MilestoneID, a.WorkstreamID, a.InitiativeID)
}

func (a entityArgs) patch(t graph.Type) work.Patch {
	p := work.Patch{
		Title: cmp.Or(a.Title, a.Name), Body: cmp.Or(a.Description, a.Summary), Status: remote.OurStatus(t, a.Status), Priority: a.Priority,
		DueDate: a.DueDate, Domain: a.Domain, URL: a.URL, DependsOn: a.DependsOn, Level: a.Level, Metadata: values{},
	}
	if summary := dialect.Value(a.Summary); a.Description != nil && summary != "" && summary != *a.Description {
		p.Body = new(strings.TrimSpace(summary + "\n\n" + *a.Description))
	}
	if a.Priority == nil && a.PriorityNum != nil {
		p.Priority = new(priorityOf(*a.PriorityNum))
	}
	if a.Assignees != nil {
		p.Assignee = new(cmp.Or(a.Assignees...))
	}
	maps.Copy(p.Metadata, a.Others)
	maps.Copy(p.Metadata, a.Metadata)
	return p
}

func createEntity(c *call, a entityArgs) (object, error) {
	t, err := ourType(a.Type)
	if err != nil {
		return nil, err
	}
	if a.ID != "" {
		return nil, fault.Invalid("id", "is given by orghub; leave it out, or use PATCH to change an entity")
	}
	p := a.patch(t)
	e, err := c.once(work.Create, work.CreateInput{
		InWorkspace: c.in, Type: t, Title: dialect.Value(p.Title), Body: dialect.Value(p.Body), ParentID: a.parent(), Status: p.Status,
		Priority: dialect.Value(p.Priority), DueDate: dialect.Value(p.DueDate), Domain: dialect.Value(p.Domain), URL: dialect.Value(p.URL),
		DependsOn: dialect.Value(p.DependsOn), Assignee: dialect.Value(p.Assignee), Level: dialect.Value(p.Level), Metadata: p.Metadata,
	})
	c.status = http.StatusCreated
	return c.changed(e, err)
}

// changed is the reply to a write.
func (c *call) changed(e *graph.Entity, err error) (object, error) {
	if err != nil {
		return nil, err
	}
	row, err := c.row(e)
	return object{"type": row["type"], "data": row, "entity": row}, err
}

func patchEntity(c *call, a entityArgs) (object, error) {
	t, err := ourType(a.Type)
	if err != nil {
		return nil, err
	}
	p := a.patch(t)
	if t == graph.Decision && (p.Status == graph.Approved || p.Status == graph.Declined) {
		return c.changed(c.once(decision.Resolve, decision.ResolveInput{Target: c.at(a.ID), Outcome: p.Status, OptionID: a.OptionID, Note: a.Resolution}))
	}
	// Write does not imply read, so a caller may be able to change what it cannot look at.
	before, err := c.getType("id", a.ID, t)
	if err != nil && !fault.Is(err, fault.InsufficientScope) {
		return nil, err
	}
	// A row names every level above it, and sending one back is not a move.
	stays := a.parent() == ""
	if before != nil {
		if stays, err = c.isWithin(before, a.parent()); err != nil {
			return nil, err
		}
	}
	if !stays {
		p.ParentID = new(a.parent())
	}
	switch {
	case meansArchived(a.Status) || before != nil && a.Status == remote.StatusOf(before):
		p.Status = ""
	case a.Status == "paused":
		p.Status, p.Paused = "", new(true)
	case a.Status == "active" && dialect.Value(before).Paused:
		p.Status, p.Paused = "", new(false)
	}
	e, err := c.once(work.Update, work.UpdateInput{Target: c.at(a.ID), Type: t, Patch: p})
	if err == nil && meansArchived(a.Status) {
		e, err = c.do(work.Archive, c.at(a.ID))
	}
	return c.changed(e, err)
}

// subject returns the type and the id in the path, having checked, if the caller may read it, that they agree.
func (c *call) subject() (t graph.Type, id string, err error) {
	if t, err = ourType(c.r.PathValue("type")); err != nil {
		return "", "", err
	}
	id = c.r.PathValue("id")
	if _, err = c.getType("id", id, t); fault.Is(err, fault.InsufficientScope) {
		err = nil
	}
	return t, id, err
}

type actionArgs struct {
	Note   string `json:"note,omitzero"`
	Reason string `json:"reason,omitzero"`
	Force  bool   `json:"force,omitzero"` // accepted, and lifts no rule
}

var actions = map[string]work.Patch{
	"start": {Status: graph.InProgress}, "complete": {Status: graph.Done}, "block": {Status: graph.Blocked}, "unblock": {Status: graph.Todo},
	"pause": {Paused: new(true)}, "resume": {Paused: new(false)},
}

func entityAction(c *call, a actionArgs) (object, error) {
	t, id, err := c.subject()
	if err != nil {
		return nil, err
	}
	action := c.r.PathValue("action")
	switch patch, known := actions[action]; {
	case action == "delete":
		return c.changed(c.once(work.Archive, c.at(id)))
	case action == "start" && t == graph.Task:
		return c.changed(c.once(work.Claim, work.ClaimInput{Target: c.at(id)}))
	case known:
		return c.changed(c.once(work.Update, work.UpdateInput{Target: c.at(id), Type: t, Patch: patch, Note: cmp.Or(a.Note, a.Reason)}))
	}
	return nil, fault.Invalid("action", "must be delete or one of %s", strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
}

type pageArgs struct {
	open
	paging
}

func listComments(c *call, a pageArgs) (object, error) {
	_, id, err := c.subject()
	if err != nil {
		return nil, err
	}
	page, err := c.entities(work.ListInput{Type: graph.Comment, ParentID: id}, a.or(50), nil)
	comments := []object{}
	for _, e := range page.Items {
		comments = append(comments, comment(e))
	}
	return object{"status": "success", "comments": comments, "nextCursor": dialect.OrNull(page.NextCursor)}, err
}

type commentArgs struct {
	open
	Body     string   `json:"body"`
	Kind     string   `json:"comment_type,omitzero"`
	Tags     []string `json:"tags,omitzero"`
	Metadata values   `json:"metadata,omitzero"`
}

func addComment(c *call, a commentArgs) (object, error) {
	_, id, err := c.subject()
	if err != nil {
		return nil, err
	}
	in := work.CreateInput{InWorkspace: c.in, Type: graph.Comment, ParentID: id, Body: a.Body, Kind: a.Kind, Labels: a.Tags, Metadata: values{}}
	maps.Copy(in.Metadata, a.Others)
	maps.Copy(in.Metadata, a.Metadata)
	e, err := c.once(work.Create, in)
	if err != nil {
		return nil, err
	}
	return object{"status": "success", "comment": comment(e)}, nil
}

func comment(e *graph.Entity) object {
	return object{
		"id": e.ID, "entity_id": e.ParentID, "body": e.Body, "comment_type": cmp.Or(e.Kind, "note"), "tags": e.Labels,
		"severity": e.Metadata["severity"], "parent_comment_id": e.Metadata["parent_comment_id"], "metadata": e.Metadata,
		"author_name": e.Author, "author_type": e.AuthorKind, "created_at": e.CreatedAt,
	}
}
