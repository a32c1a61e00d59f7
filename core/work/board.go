package work

import (
	"cmp"
	"encoding/base64"
	"math"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The operations on the board.
var (
	Board = op.Op[BoardInput, Columns]{
		Name:    "board.list",
		Summary: "List tasks by status, each column in its order. For a column's next page, give its status and its next_cursor.",
		Needs:   []op.Scope{op.InitiativesRead},
	}
	Move = op.Op[MoveInput, *graph.Entity]{
		Name:    "task.move",
		Summary: "Move a task to a column, and to a place before or after another task there, or else last. It keeps every rule of entity.update.",
		Needs:   []op.Scope{op.InitiativesWrite},
	}
)

// BoardInput selects a board.
type BoardInput struct {
	op.InWorkspace
	op.Paging
	Within   string       `json:"within,omitzero" jsonschema:"A project, component or version, whose subtasks are left out. Unless given, every task."`
	Assignee string       `json:"assignee,omitzero"`
	Status   graph.Status `json:"status,omitzero" enum:"planning,todo,in_progress,in_review,blocked,done,cancelled" jsonschema:"Only this column. Unless given, all but cancelled."`
}

// Columns are a board.
type Columns struct {
	Columns []Column                 `json:"columns"`
	Holds   map[string]*graph.Entity `json:"holds" jsonschema:"By id, the first few things that each task waits for."`
}

// A Column is a page of the tasks in one status.
type Column struct {
	Status graph.Status `json:"status"`
	op.Page[*graph.Entity]
	Count  int  `json:"count" jsonschema:"How many it has from this page on."`
	Capped bool `json:"capped,omitzero" jsonschema:"Counting stopped at 1,000 tasks. With an assignee, a page may then be short and yet not the last."`
}

const maxInColumn = 1000

func board(c *op.Call, v *store.View, in BoardInput) (out Columns, err error) {
	after, err := base64.RawURLEncoding.DecodeString(in.Cursor)
	if err != nil || in.Cursor != "" && in.Status == "" {
		return out, fault.Invalid("cursor", "must be a column's next_cursor, with that column's status")
	}
	parents, err := groupsWithin(c, v, in.Within)
	if err != nil {
		return out, err
	}
	statuses := []graph.Status{graph.Planning, graph.Todo, graph.InProgress, graph.InReview, graph.Blocked, graph.Done}
	if in.Status != "" {
		statuses = []graph.Status{in.Status}
	}
	for _, status := range statuses {
		column, err := in.column(v, c.Workspace, parents, status, store.Slot(after))
		if err != nil {
			return out, err
		}
		out.Columns = append(out.Columns, column)
	}
	return out, out.findHolds(c, v)
}

func (b *Columns) findHolds(c *op.Call, v *store.View) error {
	const shown = 3
	b.Holds = map[string]*graph.Entity{}
	for _, column := range b.Columns {
		for _, task := range column.Items {
			holds, err := resolveWaits(v, task.Waits[:min(len(task.Waits), shown)])
			if err != nil {
				return err
			}
			for _, h := range holds {
				if c.Caller.Has(op.ReadScope(h.Entity.Type)) {
					b.Holds[h.Entity.ID] = h.Entity
				}
			}
		}
	}
	return nil
}

// groupsWithin returns the ids of an entity and of the workstreams and milestones under it.
func groupsWithin(c *op.Call, v *store.View, ref string) ([]string, error) {
	if ref == "" {
		return []string{""}, nil
	}
	root, err := c.Find(v, "within", ref)
	if err != nil || root.Type == graph.Workspace {
		return []string{""}, err
	}
	ids := []string{root.ID}
	for i := 0; i < len(ids); i++ {
		groups, err := v.Newest(store.Query{Workspace: c.Workspace, Parent: ids[i], Types: []graph.Type{graph.Workstream, graph.Milestone}, Limit: maxVisits})
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			ids = append(ids, group.ID)
		}
		if len(ids) > maxVisits {
			return nil, fault.Invalid("within", "has more than %d components and versions; name one of them", maxVisits)
		}
	}
	return ids, nil
}

func (in BoardInput) column(v *store.View, workspace string, parents []string, status graph.Status, after store.Slot) (Column, error) {
	out, seen := Column{Status: status}, 0
	for slot := range v.Column(workspace, parents, status, after) {
		if out.Capped = seen == maxInColumn; out.Capped {
			break
		}
		seen++
		full := len(out.Items) == in.Size()
		if full && in.Assignee == "" {
			out.Count++
			continue
		}
		task, err := v.InSlot(workspace, slot)
		if err != nil {
			return out, err
		}
		wanted := in.Assignee == "" || strings.EqualFold(task.Assignee, in.Assignee)
		if out.Count += count(wanted); !full {
			after = slot
		}
		if wanted && !full {
			out.Items = append(out.Items, task.Brief())
		}
	}
	if out.Capped || out.Count > len(out.Items) {
		out.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(after))
	}
	return out, nil
}

// MoveInput says where a task goes.
type MoveInput struct {
	op.Target
	op.IfRevision
	Status      graph.Status `json:"status,omitzero" enum:"planning,todo,in_progress,in_review,blocked,done,cancelled" jsonschema:"Unless given, that of the task it goes before or after, or else its own."`
	Before      string       `json:"before,omitzero"`
	After       string       `json:"after,omitzero"`
	Note        string       `json:"note,omitzero" jsonschema:"As for entity.update."`
	ReviewNotes string       `json:"review_notes,omitzero" jsonschema:"As for entity.update."`
}

func (s *Service) moveTask(c *op.Call, tx *store.Tx, in MoveInput) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return nil, err
	}
	status, place, err := in.destination(c, tx, task)
	if err != nil {
		return nil, err
	}
	update := UpdateInput{ID: task.ID, IfRevision: in.IfRevision, Status: status, Note: in.Note, ReviewNotes: in.ReviewNotes}
	return s.updateWith(c, tx, update, func(e *graph.Entity) { setPlace(e, place) })
}

func setPlace(e *graph.Entity, place float64) {
	changeTicket(e, func(t *graph.Ticket) { t.Order = place })
}

func (in MoveInput) destination(c *op.Call, tx *store.Tx, task *graph.Entity) (graph.Status, float64, error) {
	field, ref := "before", in.Before
	switch {
	case in.Before != "" && in.After != "":
		return "", 0, fault.Invalid("after", "cannot come with before; give one of them")
	case in.After != "":
		field, ref = "after", in.After
	case in.Before == "":
		return in.Status, tx.LastPlace(), nil
	}
	other, err := c.FindType(tx.View, field, ref, graph.Task)
	switch {
	case err != nil:
		return "", 0, err
	case other.ID == task.ID || other.Archived:
		return "", 0, fault.Invalid(field, "names %s, which is the task itself or is archived; name another", other.Name())
	case cmp.Or(in.Status, other.Status) != other.Status:
		return "", 0, fault.New(fault.Conflict, "%s is %s, not %s; name a task in that column", other.Name(), other.Status, in.Status)
	}
	place, err := placeBeside(tx, task, other, in.After != "")
	return other.Status, place, err
}

// placeBeside finds a free place next to another task. It goes by the whole
// workspace's column, of which every narrower one is a part.
func placeBeside(tx *store.Tx, task, other *graph.Entity, after bool) (float64, error) {
	// There is no need to look further back than a step: any place in between will do.
	low := max(other.Place()-graph.PlaceStep, 0)
	var following []*graph.Entity
	for slot := range tx.Column(task.WorkspaceID, []string{""}, other.Status, store.SlotAt(low)) {
		e, err := tx.InSlot(task.WorkspaceID, slot)
		switch {
		case err != nil:
			return 0, err
		case e.ID == task.ID:
		case slot < store.SlotOf(other) || after && e.ID == other.ID:
			low = e.Place()
		case hasRoom(low, e.Place(), len(following)):
			return spaceOut(tx, low, e.Place(), following)
		default:
			following = append(following, e)
		}
	}
	high := tx.LastPlace()
	if !hasRoom(low, high, len(following)) {
		high = low + graph.PlaceStep
	}
	return spaceOut(tx, low, high, following)
}

// hasRoom asks more of a gap for each task that must share it, so that making
// room stays rare however often one spot is used.
func hasRoom(low, high float64, sharing int) bool {
	least := math.Nextafter(high, math.Inf(1)) - high
	return high-low >= 16*least*math.Pow(float64(sharing+1), 3) && high-low > 1e-9
}

// spaceOut spreads the tasks that crowd a gap, and returns a place before them.
func spaceOut(tx *store.Tx, low, high float64, crowding []*graph.Entity) (float64, error) {
	step := (high - low) / float64(len(crowding)+2)
	for i, e := range crowding {
		setPlace(e, low+float64(i+2)*step)
		if err := tx.AsHub().Save(e); err != nil {
			return 0, err
		}
	}
	return low + step, nil
}
