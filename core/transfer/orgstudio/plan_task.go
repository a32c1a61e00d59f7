package orgstudio

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/work"
)

// A ticket is a task of the file on its way in.
type ticket struct {
	Task
	where    string
	piece    *piece
	number   int64 // in the hub
	visiting bool
	planned  bool
}

// A board plans the tasks.
type board struct {
	*importer
	tickets  []*ticket
	byNumber map[Number]*ticket // the first holder of each number in the file
}

func (im *importer) planTasks() error {
	b := board{importer: im, byNumber: map[Number]*ticket{}}
	if err := b.identify(); err != nil {
		return err
	}
	if err := b.number(); err != nil {
		return err
	}
	b.order()
	byItem := map[[2]Text]*piece{}
	for _, t := range b.tickets {
		if err := b.plan(t); err != nil {
			return err
		}
		if im.taskIDs[t.ID] = t.piece; t.RoadmapItemID != "" {
			byItem[[2]Text{t.ProjectID, t.RoadmapItemID}] = t.piece
		}
	}
	im.linkItems(byItem)
	return nil
}

// identify gives each task an id of its own, and finds those that are here already.
func (b *board) identify() (err error) {
	holders := map[Text]int{}
	for _, task := range b.tasks {
		t := &ticket{Task: task}
		t.ID = cmp.Or(t.ID, digest(t.Title, t.ProjectID, t.CreatedAt))
		if holders[t.ID]++; holders[t.ID] > 1 {
			t.ID += Text("~" + strconv.Itoa(holders[t.ID]))
		}
		t.where = nameOf(graph.Task, t.ID)
		if t.piece, err = b.find(Key(graph.Task, t.ID)); err != nil {
			return err
		}
		if t.piece == nil && t.ID != task.ID {
			b.repair(t.where, "its id was missing or an earlier task's, so it has this one")
		}
		if b.tickets = append(b.tickets, t); t.TicketNumber > 0 && b.byNumber[t.TicketNumber] == nil {
			b.byNumber[t.TicketNumber] = t
		}
	}
	return nil
}

// number keeps each ticket's number where it is free. The others follow the highest, in file order.
func (b *board) number() error {
	last, err := b.view.LastNumber(b.call.Workspace)
	if err != nil {
		return err
	}
	next := last
	for n := range b.byNumber {
		next = max(next, int64(n))
	}
	for _, t := range b.tickets {
		var why string
		switch t.number = int64(t.TicketNumber); {
		case t.piece != nil:
			continue
		case t.number <= 0:
			why = "it has no ticket number"
		case b.byNumber[t.TicketNumber] != t:
			why = fmt.Sprintf("an earlier task is #%d too", t.number)
		case t.number <= last && b.view.Count(b.call.Workspace, graph.ByNumber(t.number)) > 0:
			why = fmt.Sprintf("this workspace has a #%d already", t.number)
		default:
			continue
		}
		if next++; t.number > 0 {
			t.Others = merged(t.Others, Fields{"formerTicketNumber": jsontext.Value(strconv.FormatInt(t.number, 10))})
		}
		t.number = next
		b.repair(t.where, "%s, so it is #%d", why, next)
	}
	return nil
}

// order spaces the tasks anew if a place is negative, or so high that new tasks would come before it.
func (b *board) order() {
	const step = graph.PlaceStep
	if !slices.ContainsFunc(b.tickets, func(t *ticket) bool { return t.SortOrder < 0 || t.SortOrder > float64(step*len(b.tickets)) }) {
		return
	}
	byPlace := func(x, y *ticket) int { return cmp.Compare(x.SortOrder, y.SortOrder) }
	for i, t := range slices.SortedStableFunc(slices.Values(b.tickets), byPlace) {
		t.SortOrder = float64(step * (i + 1))
	}
}

// plan plans a task after those that block it.
func (b *board) plan(t *ticket) error {
	if t.planned {
		return nil
	}
	t.planned = true
	if t.piece == nil {
		if err := b.planNew(t); t.piece == nil {
			return err
		}
	}
	return b.planComments(t)
}

func (b *board) planNew(t *ticket) error {
	dependsOn, unmet, err := b.dependencies(t)
	if err != nil {
		return err
	}
	record := t.Task
	parent, err := b.parentOf(t.where, &record)
	if parent == nil {
		return err
	}
	record.BlockedBy = unmet
	for i, id := range record.OutcomeIDs {
		record.OutcomeIDs[i] = b.outcomeID(t.ProjectID, id)
	}
	e, err := record.Entity(b.people)
	if err != nil {
		return err
	}
	b.mend(t, e)
	blocked := e.Status == graph.Blocked
	waits := slices.ContainsFunc(dependsOn, func(p *piece) bool { return p.Status != graph.Done })
	if blocked {
		e.Status = graph.Todo // what it waits for blocks it
	} else if waits && e.Status != graph.Done && e.Status != graph.Planning {
		b.repair(t.where, "it is %s while a task in its blockedBy is open, so it waits for that", StatusName(e.Status, t.Status))
	}
	if t.piece = b.add(t.where, Key(graph.Task, t.ID), e, parent); t.piece == nil {
		return nil
	}
	t.piece.dependsOn = dependsOn
	if blocked && (!waits || len(unmet) > 0 || work.AsksSignOff(t.BlockedReason)) {
		b.planBlock(t, unmet)
	}
	b.planAttached(t)
	return nil
}

// mend gives a task what it lacks, and says so.
func (b *board) mend(t *ticket, e *graph.Entity) {
	if e.Number = t.number; e.Title == "" {
		e.Title = cmp.Or(graph.TitleFrom(e.Body), "Untitled")
		b.repair(t.where, "it has no title, and is named %q", e.Title)
	} else if e.Title != graph.OneLine(t.Title) {
		e.Body = strings.TrimSpace(t.Title + "\n\n" + e.Body)
		b.repair(t.where, "its title is too long; the whole of it leads the description")
	}
	if _, known := Status(t.Status); t.Status == "" {
		b.repair(t.where, "it has no status, and goes to the backlog")
	} else if !known {
		b.repair(t.where, "its status %q is unknown, so it is in planning; the status is kept", graph.Clip(t.Status, 60))
	}
	b.noteStrangers(t.where, t.Assignee, t.TestAssignee)
	if t.Status == StatusQA && e.Ticket.Tester == "" {
		tester := first(b.people, func(m *graph.Entity) bool { return m.Profile().QA })
		if tester = cmp.Or(b.people.Find(b.settings.QALead), tester); tester != nil {
			e.Ticket.Tester = tester.Title
		}
	}
}

// dependencies also returns the numbers that cannot be one. Like an open task, they are not done.
func (b *board) dependencies(t *ticket) (dependsOn []*piece, unmet []Number, _ error) {
	t.visiting = true
	defer func() { t.visiting = false }()
	for _, n := range t.BlockedBy {
		other, why := b.byNumber[n], "no imported task has that number"
		if other != nil && other.visiting {
			other, why = nil, "that would be a cycle"
		} else if other != nil {
			if err := b.plan(other); err != nil {
				return nil, nil, err
			}
		}
		if len(dependsOn) == graph.MaxDependencies {
			other, why = nil, fmt.Sprintf("a task has at most %d dependencies", graph.MaxDependencies)
		}
		if other == nil || other.piece == nil {
			unmet = append(unmet, n)
			b.repair(t.where, "it cannot depend on #%d, as %s; the number is kept", n, why)
		} else if !slices.Contains(dependsOn, other.piece) {
			dependsOn = append(dependsOn, other.piece)
		}
	}
	return dependsOn, unmet, nil
}

// parentOf finds a task's place, and takes from the record what that place says.
func (b *board) parentOf(where string, t *Task) (*piece, error) {
	at := b.places[t.ProjectID]
	if at == nil {
		b.repair(where, "its project %q is missing, so it is in Unfiled", graph.Clip(string(t.ProjectID), 60))
		if b.places[catchAll] == nil {
			if err := b.planProject(Project{ID: catchAll, Name: "Unfiled", Description: "Tasks from Org Studio whose project was missing."}); err != nil {
				return nil, err
			}
		}
		return b.places[catchAll].piece, nil
	}
	t.ProjectID = ""
	component := at.components[t.SectionID]
	parent := cmp.Or(component, at.piece)
	if name := VersionName(t.Version); name != "" {
		version := at.version(component, name)
		if version == nil {
			var err error
			if version, err = b.makeVersion(at, component, name); err != nil {
				return nil, err
			}
		}
		if version != nil {
			parent, t.Version = version, ""
		}
	}
	if component != nil && (parent == component || parent.parent == component) {
		t.SectionID = ""
	}
	return parent, nil
}

// planBlock keeps a task blocked that no open dependency accounts for.
func (b *board) planBlock(t *ticket, unmet []Number) {
	reason := t.BlockedReason
	if strings.TrimSpace(reason) == "" {
		if reason = "Blocked in Org Studio"; len(unmet) > 0 {
			reason += fmt.Sprintf(" by #%d", unmet[0])
		}
	}
	e := &graph.Entity{Type: graph.Blocker, Title: graph.TitleFrom(reason), Body: reason}
	if work.AsksSignOff(reason) && !t.piece.archived() {
		e = work.SignOffRequest(t.piece.Entity, reason)
	}
	e.Author = t.piece.Assignee
	b.add(t.where, "", e, t.piece)
}

// planAttached plans what a task has at most one of.
func (b *board) planAttached(t *ticket) {
	if t.LoopPausedAt != 0 && !t.piece.Status.Closed() {
		b.add(t.where, "", &graph.Entity{Type: graph.Blocker, Kind: work.KindLoopPause, Title: "Its loop was paused in Org Studio", Body: t.LoopPauseReason, OccurredAt: t.LoopPausedAt.Time()}, t.piece)
	}
	if strings.TrimSpace(t.ReviewNotes) != "" {
		notes := &graph.Entity{Type: graph.Receipt, Kind: work.KindReviewNotes, Title: graph.TitleFrom(t.ReviewNotes), Body: t.ReviewNotes}
		notes.Author, notes.Assignee, notes.Receipt = t.piece.Assignee, t.piece.Assignee, &graph.Proof{Evidence: []string{graph.Clip(t.ReviewNotes, graph.MaxURL)}}
		b.add("the review notes of "+t.where, "", notes, t.piece)
	}
}

func (b *board) planComments(t *ticket) error {
	comments := slices.Concat(t.Comments, b.comments[t.ID])
	slices.SortStableFunc(comments, func(x, y Comment) int { return cmp.Compare(x.CreatedAt, y.CreatedAt) })
	for _, c := range comments {
		if err := b.planComment(t, c, ""); err != nil {
			return err
		}
	}
	if h := t.DevHandoff; h != nil {
		return b.planComment(t, Comment{Author: h.Author, Content: h.Message, CreatedAt: h.CreatedAt, Others: h.Others}, dispatch.KindHandoff)
	}
	return nil
}

func (b *board) planComment(t *ticket, c Comment, kind string) error {
	key := Key(graph.Comment, cmp.Or(c.ID, digest(kind, c.Author, c.Content, c.CreatedAt)), t.ID)
	if b.pieces[key] != nil {
		return nil
	}
	if !t.piece.isNew {
		if had, err := b.find(key); had != nil || err != nil {
			return err
		}
	}
	e, err := c.Entity()
	if err != nil {
		return err
	}
	e.Kind, e.Author = kind, b.people.Handle(c.Author)
	b.add("a comment on "+t.where, key, e, t.piece)
	return nil
}
