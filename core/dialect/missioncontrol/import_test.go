package missioncontrol_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/memory"
	"orghub/core/pipeline"
	"orghub/core/transfer"
	mc "orghub/core/transfer/missioncontrol"
	"orghub/core/work"
)

func contents(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func TestALiveDatabaseMovesIn(t *testing.T) {
	u, path := owner(t), database(t, "")
	before := contents(t, filepath.Dir(path))
	dry := u.Must(mc.Import, transfer.FileInput{Path: path, DryRun: true})
	play(t, step{u, "GET tasks", "", 200, "[]"})
	report := importing(u, filepath.Dir(path))
	want := map[string]int{"workspace": 1, "agent": 2, "task": 6, "question": 2, "activity": 2, "deliverable": 1, "event": 1, "session": 1}
	if !maps.Equal(report.Added, want) || !maps.Equal(dry.Added, want) || len(report.Skipped) > 0 || len(report.Repairs) != 2 {
		t.Errorf("the import says %v, and its dry run %v", report, dry)
	}
	if again := importing(u, path); len(again.Added) > 0 || again.Present != 16 {
		t.Errorf("a repeat says %v", again)
	}
	if before["mc.db-wal"] == "" || !maps.Equal(before, contents(t, filepath.Dir(path))) {
		t.Error("the source's folder changed, or had no log")
	}
	play(t, []step{
		{u, "GET tasks/" + windows, "", 200, "'status':'in_progress'|'created_at':'2026-03-10T09:00:00.000Z'|'updated_at':'2026-03-10T10:02:00.000Z'|issue/VAN-41|'source':'linear'"},
		{u, "GET tasks/" + windows + "/triage", "", 200, "'answer':'No'|Perpetua|yes_no|driver-app|Touches the API"},
		{u, "GET tasks/" + driver, "", 200, windows + "|" + linnet + "|" + fleet + "|swarm-bridge"},
		{u, "GET tasks/" + driver + "/activities", "", 200, "d1000000-|'created_at':'2026-03-10T10:02:00.000Z'|spawned|feature/68c0d7a3|" + linnet + "|!Session"},
		{u, "GET tasks/" + routes + "/deliverables", "", 200, "d3000000-|pull/18"},
		{u, "GET tasks?status=planning&workspace_id=bakery-fleet", "", 200, rounding + "|Each line|!" + windows},
		{u, "GET tasks?status=done", "", 200, depot + "|" + rook},
		{u, "GET agents/" + linnet, "", 200, "Writes the test first.|'status':'working'|Developer"},
		{u, "GET agent-status", "", 200, "{}"},
		{u, "PATCH tasks/" + rounding + "/triage", `{'questions':[{'question':'Where should rounding happen?','answer':'The total'}]}`, 200, "'answer':'The total'"},
	}...)

	u.Workspace = u.List(work.ListInput{Type: graph.Workspace})[0].ID
	u.Must(pipeline.Configure, pipeline.ConfigureInput{InWorkspace: u.In(), Linear: true, Repositories: []pipeline.Repository{{ID: repository(u).ID, GitHub: "bakery/routes-api"}}})
	linked := u.Must(work.Locate, work.LocateInput{InWorkspace: u.In(), System: pipeline.Linear, ExternalID: "e0c4a7b1-40aa-4d01-9a10-000000000044"})
	if task := u.Must(pipeline.Enter, u.At(linked.ID)); task.Flow.Tracker != pipeline.Linear || mc.ID(task) != rounding {
		t.Errorf("%s entered with the flow %+v; want it linked to its ticket", task.Name(), task.Flow)
	}
}

func TestTheLaterLayoutAndKnowledgeMoveIn(t *testing.T) {
	u := owner(t)
	u.Must(work.Update, work.UpdateInput{Target: u.At(u.Workspace), Level: new(graph.Auto)})
	report := importing(u, database(t, `
		alter table tasks rename column linear_issue_id to external_id; alter table tasks rename column linear_issue_url to external_url;
		alter table openclaw_sessions rename to agent_sessions; alter table agent_sessions rename column openclaw_session_id to session_id;
		create table agent_progress (task_id); create table objectives (id, goal, status); create table document_pages (id, title, body_md);
		create table task_checkpoints (id, task_id, kind, prompt, options, status, response);
		insert into objectives values ('o1', 'Halve the mileage', 'running'); insert into document_pages values ('p1', 'Depots', 'There are two.');
		insert into tasks (id, title, status, parent_task_id) values ('held', 'Held', 'on_hold', null), ('ready', 'Ready', 'assigned', null), ('a', 'A', 'odd', 'b'), ('b', 'B', 'inbox', 'a');
		insert into task_checkpoints values ('c1', 'a', 'choice', 'Which depot?', '["North","South"]', 'pending', null), ('c2', 'a', 'approval', 'Go?', null, 'rejected', 'No');
		insert into events (id, type, message) values ('e1', 'system', 'Started');
		insert into task_activities (id, task_id, activity_type, message) values ('lost', 'nowhere', 'updated', 'Lost');`))
	for _, text := range []string{"2 checkpoints", "1 objective", "1 page", "10 tasks", "Skipped table agent_progress", "activity lost: its task is missing", `"odd" is unknown`, "stands at the top"} {
		if !strings.Contains(report.String(), text) {
			t.Errorf("the report lacks %q: %s", text, report)
		}
	}
	if ready := u.List(work.ListInput{Type: graph.Task, Status: graph.Todo}); len(ready) != 1 || ready[0].Level != graph.Manual {
		t.Errorf("the tasks to do are %v; want one, which autopilot leaves alone", ready)
	}
	if asked := u.List(work.ListInput{Type: graph.Decision, Status: graph.Pending}); len(asked) != 1 || len(asked[0].Decision.Options) != 2 {
		t.Errorf("the pending decisions are %v; want the open checkpoint", asked)
	}

	importing(u, "testdata/knowledge.json")
	repo := repository(u)
	knows := func(in memory.BriefInput) bool {
		return strings.Contains(u.Must(memory.Brief, in).Text, "Branch from develop")
	}
	if again := importing(u, "testdata/knowledge.json"); len(again.Added) > 0 || knows(memory.BriefInput{}) || !knows(memory.BriefInput{RepositoryID: repo.ID}) {
		t.Errorf("a repeat should tie the rule to its repository alone, and says %v", again)
	}
	play(t, []step{
		{u, "GET tasks/held", "", 200, "'status':'on_hold'"},
		{u, "GET tasks/" + rounding, "", 200, "'linear_issue_id':'e0c4a7b1|'external_id':'e0c4a7b1"},
		{u, "GET sessions", "", 200, "'openclaw_session_id':'agent:linnet:main'"},
		{u, "GET events", "", 200, "'id':'e1'"},
		{u, "GET knowledge?project=bakery", "", 200, "'category':'convention','scope':'repo:bakery/routes-api','importance':5,'timestamp':1773133200000,'source':'human'|'source':'agent'|!British"},
		{u, "DELETE knowledge/f2000000-40aa-4d01-9a10-000000000022", "", 200, "f2000000-"},
	}...)
	if again := importing(u, "testdata/knowledge.json"); len(again.Added) > 0 {
		t.Errorf("a repeat brought back what was deleted: %v", again)
	}
	for text, problem := range map[string]string{"": "neither", `{"error":"no key"}`: "no list", "SQLite format 3\x00 cut": "not a database"} {
		path := filepath.Join(t.TempDir(), "file")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		u.Refused(mc.Import, transfer.FileInput{Path: path}, fault.InvalidInput, problem, "Nothing was changed")
	}
}

func BenchmarkImport(b *testing.B) {
	const tasks = 10_000
	path := database(b, fmt.Sprintf(`
		with recursive n(i) as (select 1 union all select i+1 from n where i < %d)
		insert into tasks (id, title, description, status, parent_task_id)
		select 't' || i, 'Task ' || i, replace(hex(zeroblob(35)), '0', 'some text '), iif(i %% 3, 'done', 'inbox'), iif(i %% 5, null, 't' || (i-1)) from n;
		insert into task_activities (id, task_id, activity_type, message) select 'a' || id, id, 'updated', 'Begun' from tasks;`, tasks))
	for range b.N {
		b.StopTimer()
		u := owner(b)
		b.StartTimer()
		if report := importing(u, path); report.Added["task"] < tasks {
			b.Fatal(report)
		}
	}
}
