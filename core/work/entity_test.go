package work_test

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"testing"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/work"
)

func TestCreateKeepsItsFieldsAndCreditsTheCaller(t *testing.T) {
	owner := hubtest.New(t)
	at := time.Date(2023, 5, 8, 13, 56, 0, 0, time.UTC)
	in := work.CreateInput{Type: graph.Note, Body: "\n Invoices go out\ton Fridays\nalways", Author: "Caroline", OccurredAt: at, Thread: "s1"}

	e := owner.Get(owner.Create(in))
	if e.Title != "Invoices go out on Fridays" || e.Body != in.Body || e.Author != "Caroline" || !e.OccurredAt.Equal(at) || e.Thread != "s1" || e.Revision != 1 {
		t.Errorf("stored %+v", e)
	}
	if e := owner.Agent("wren").Create(in); e.Author != "wren" || e.AuthorKind != graph.ByAgent {
		t.Errorf("an agent's note is by %s (%s)", e.Author, e.AuthorKind)
	}
}

func TestBadEntitiesAreRefusedAndChangeNothing(t *testing.T) {
	owner := hubtest.New(t)
	task := owner.Add(graph.Task, "Task", nil)
	deep := map[string]jsontext.Value{"a": jsontext.Value(strings.Repeat("[", 40) + strings.Repeat("]", 40))}
	for field, inputs := range map[string][]work.CreateInput{
		"type":       {{Title: "x"}, {Type: "epic", Title: "x"}, {Type: graph.Run, Title: "x"}},
		"title":      {{Type: graph.Task}, {Type: graph.Task, Title: strings.Repeat("é", 1001)}, {Type: graph.Task, Title: "a\nb"}},
		"body":       {{Type: graph.Note}, {Type: graph.Note, Body: strings.Repeat("x", graph.MaxBody+1)}},
		"status":     {{Type: graph.Task, Title: "x", Status: graph.Approved}, {Type: graph.Decision, Title: "x", Status: graph.Approved}},
		"parent_id":  {{Type: graph.Initiative, Title: "x", ParentID: task.ID}, {Type: graph.Comment, Body: "x"}},
		"due_date":   {{Type: graph.Task, Title: "x", DueDate: "2027-02-30"}},
		"depends_on": {{Type: graph.Note, Title: "x", DependsOn: []string{task.ID}}},
		"metadata":   {{Type: graph.Task, Title: "x", Metadata: deep}},
	} {
		for _, in := range inputs {
			in.InWorkspace = owner.In()
			if got := owner.Refused(work.Create, in, fault.InvalidInput, field).Field; got != field {
				t.Errorf("the error blames %q; want %q", got, field)
			}
		}
	}
	if all := owner.List(work.ListInput{}); len(all) != 1 {
		t.Errorf("the workspace holds %d entities; want only the first", len(all))
	}
	owner.Create(work.CreateInput{Type: graph.Task, Title: strings.Repeat("é", 1000), Body: strings.Repeat("x", graph.MaxBody)})
}

func TestUpdateHonoursRevisionsAndMergesMetadata(t *testing.T) {
	owner := hubtest.New(t)
	e := owner.Create(work.CreateInput{Type: graph.Task, Title: "Old", Assignee: "wren", Metadata: map[string]jsontext.Value{"a": []byte("1"), "b": []byte("2")}})
	in := work.UpdateInput{Target: owner.At("#1"), Revision: 1, Title: new("New"), Assignee: new(""), Metadata: map[string]jsontext.Value{"a": []byte("null"), "c": []byte("3")}}

	owner.Must(work.Update, in)
	owner.Refused(work.Update, in, fault.Conflict, "revision 2")
	if e = owner.Get(e); e.Title != "New" || e.Assignee != "" || fmt.Sprint(e.Metadata) != "map[b:2 c:3]" {
		t.Errorf("stored %+v", e)
	}
}

func TestListPagesNewestFirst(t *testing.T) {
	owner := hubtest.New(t)
	initiative := owner.Add(graph.Initiative, "Launch", nil)
	stream := owner.Add(graph.Workstream, "Build", initiative)
	for i := range 7 {
		owner.Add(graph.Task, fmt.Sprint(i), []*graph.Entity{stream, nil}[i%2])
	}
	for in, want := range map[*work.ListInput]string{{}: "6543210", {ParentID: stream.ID}: "6420", {TopLevel: true}: "531", {Within: initiative.ID}: "6420"} {
		in.InWorkspace, in.Type, in.Limit = owner.In(), graph.Task, 2
		got := ""
		for more := true; more; more = in.Cursor != "" {
			for _, e := range owner.List(*in) {
				got += e.Title
			}
			in.Cursor = owner.Must(work.List, *in).NextCursor
		}
		if got != want {
			t.Errorf("%+v listed %s; want %s", in, got, want)
		}
	}
	owner.Refused(work.List, work.ListInput{Cursor: "!"}, fault.InvalidInput, "cursor")
}

func TestWorkspacesDoNotLeak(t *testing.T) {
	ours, theirs := hubtest.New(t), hubtest.New(t)
	secret := theirs.Add(graph.Task, "Secret", nil)
	wren := ours.Agent("wren")
	mine := wren.Add(graph.Task, "Mine", nil)

	wren.Refused(work.Get, op.Target{ID: secret.ID}, fault.NotFound)
	wren.Refused(work.Get, op.Target{ID: secret.ID[:8]}, fault.NotFound)
	wren.Refused(work.Get, theirs.At(secret.ID), fault.Forbidden)
	wren.Refused(work.Claim, work.ClaimInput{ID: secret.ID}, fault.NotFound)
	wren.Refused(work.Create, work.CreateInput{Type: graph.Comment, Body: "x", ParentID: secret.ID}, fault.NotFound)
	ours.Refused(work.Get, ours.At(secret.ID), fault.NotFound)
	ours.Refused(work.Update, work.UpdateInput{ID: mine.ID, DependsOn: &[]string{secret.ID}}, fault.NotFound, "depends_on")
	ours.Refused(work.Update, work.UpdateInput{ID: mine.ID, ParentID: &secret.ID}, fault.NotFound, "parent_id")

	if got := wren.List(work.ListInput{Type: graph.Workspace}); len(got) != 1 || got[0].ID != ours.Workspace {
		t.Errorf("an agent sees the workspaces %v", got)
	}
	if got := wren.Must(work.Get, op.Target{ID: "#1"}); got.ID != mine.ID {
		t.Errorf("#1 is %s", got.Name())
	}
	if got := ours.Must(work.Create, work.CreateInput{Type: graph.Task, Title: "Sub", ParentID: secret.ID}); got.WorkspaceID != theirs.Workspace {
		t.Error("the owner named no workspace, so the subtask should follow its parent")
	}
}

func TestScopesGoByType(t *testing.T) {
	owner := hubtest.New(t)
	task, note := owner.Add(graph.Task, "Task", nil), owner.Add(graph.Note, "Note", nil)
	reader := owner.Agent("reader", op.MemoryRead)

	reader.Get(note)
	reader.Refused(work.Get, reader.At(task.ID), fault.InsufficientScope, "initiatives:read")
	reader.Refused(work.List, work.ListInput{Type: graph.Task}, fault.InsufficientScope)
	reader.Refused(work.Create, work.CreateInput{Type: graph.Note, Body: "x"}, fault.InsufficientScope, "memory:write")
	reader.Refused(work.Archive, reader.At(task.ID), fault.InsufficientScope, "initiatives:write")
	if got := reader.List(work.ListInput{}); len(got) != 1 || got[0].ID != note.ID {
		t.Errorf("an untyped list gave %v; want only the note", got)
	}
}

func TestArchivingCascadesAndRestoresButSparesMemory(t *testing.T) {
	owner := hubtest.New(t)
	nodes := []work.Node{{Ref: "top", Type: graph.Initiative, Title: "Big"}, {Ref: "stream", Type: graph.Workstream, Title: "Stream", ParentID: "top"}}
	for range 300 {
		nodes = append(nodes, work.Node{Type: graph.Task, Title: "Task", ParentID: "stream"})
	}
	made := owner.Must(work.Scaffold, work.ScaffoldInput{InWorkspace: owner.In(), Nodes: nodes}).Items
	top, first := made[0], made[2]
	note := owner.Add(graph.Note, "Lesson", top)
	after := owner.Add(graph.Task, "After", nil, made[3])
	owner.Must(work.Archive, owner.At(first.ID))
	tasks := func(n int) func() bool {
		return func() bool { return len(owner.List(work.ListInput{Type: graph.Task, Limit: 500})) == n }
	}

	owner.Must(work.Archive, owner.At(top.ID))
	hubtest.Eventually(t, "every task is archived", tasks(1))
	if owner.Get(note).Archived || !owner.Get(after).IsStuck() {
		t.Error("the note should stay, and the dependent should be stuck")
	}
	owner.Refused(work.Restore, owner.At(first.ID), fault.Conflict, "restore that instead")

	owner.Must(work.Restore, owner.At(top.ID))
	hubtest.Eventually(t, "the tasks are back", tasks(300))
	if total := owner.Get(top).Counts().Total; total != 299 || !owner.Get(first).Archived || owner.Get(after).IsStuck() {
		t.Errorf("%d tasks came back; want all but the one archived on its own, and the dependent unstuck", total)
	}
}

func TestScaffoldIsAllOrNothing(t *testing.T) {
	owner := hubtest.New(t)
	in := work.ScaffoldInput{InWorkspace: owner.In(), Nodes: []work.Node{
		{Ref: "a", Type: graph.Task, Title: "A", DependsOn: []string{"b"}}, {Ref: "b", Type: graph.Task, Title: "B", DependsOn: []string{"a"}},
	}}
	owner.Refused(work.Scaffold, in, fault.InvalidInput, `task "B"`, "cycle", "Nothing was created")
	in.Nodes[1].DependsOn = nil
	if made := owner.Must(work.Scaffold, in).Items; made[0].Number != 1 || made[0].Status != graph.Blocked {
		t.Errorf("the first task is %+v; want #1, blocked by the second", made[0])
	}
}

func TestReceiptsChainAndNeverChange(t *testing.T) {
	owner := hubtest.New(t)
	in := work.ReceiptInput{InWorkspace: owner.In(), Summary: "Ran the tests"}
	first, second := owner.Must(work.SubmitReceipt, in), owner.Must(work.SubmitReceipt, in)
	if first.Receipt.PreviousHash != "" || second.Receipt.PreviousHash != first.Receipt.Hash || second.Receipt.Hash == first.Receipt.Hash {
		t.Errorf("the chain is %+v, %+v", first.Receipt, second.Receipt)
	}
	owner.Refused(work.Update, work.UpdateInput{Target: owner.At(first.ID), Title: new("Forged")}, fault.Conflict)
}
