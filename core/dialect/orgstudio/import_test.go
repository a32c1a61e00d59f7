package orgstudio_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/transfer"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

func storeOf(tb testing.TB, text string) string {
	return filepath.Join(install(tb, map[string]string{"data/store.json": quotes.Replace(text)}), "store.json")
}

func TestAFolderArrivesWholeAndOnceAndStartsNothing(t *testing.T) {
	u := hubtest.New(t)
	u.Must(work.Update, work.UpdateInput{Target: u.At(u.Workspace), Level: new(graph.Auto)})
	in := importing(u, harbour(t))
	dry := u.Must(studio.Import, transfer.FileInput{InWorkspace: u.In(), Path: in.Path, DryRun: true})
	if left := u.List(work.ListInput{Types: []graph.Type{graph.Task, graph.Initiative, graph.Agent}}); len(left) > 0 {
		t.Fatalf("a dry run left %s", left[0].Name())
	}
	report := u.Must(studio.Import, in)
	if dry.DryRun = false; !reflect.DeepEqual(dry, report) {
		t.Errorf("the dry run said %s; the import said %s", dry, report)
	}
	mustHave(t, "the import", report.String(), "!Skipped", "its automation level is manual",
		"2 projects, 2 components, 4 versions, 1 vision, 9 tasks, 4 comments, 2 review notes, 1 sign-off, 4 teammates, 3 loops, 1 feedback note")

	for number, status := range map[int]graph.Status{1: graph.Done, 3: graph.InProgress, 4: graph.Blocked, 5: graph.Planning, 6: graph.Todo, 7: graph.Blocked} {
		u.Expect(status, u.Must(work.Get, u.At(fmt.Sprint("#", number))))
	}
	for _, project := range u.List(work.ListInput{Type: graph.Initiative}) {
		if want := map[string]int{"Tidewatch": 6, "Mooring Ledger": 2}[project.Title]; project.Counts().Total != want || project.Level != graph.Manual {
			t.Errorf("%s counts %d tasks at level %q; want %d at manual", project.Title, project.Counts().Total, project.Level, want)
		}
	}
	store := ask(u, "GET store", "", 200,
		`'archivedBy':'Marisol'`, `'startOffsetMinutes':5`, `'builtIn':true`, `'letter':'A'`, `'onboardingComplete':true`, `'dependsOn':['proj-moorings']`,
		`'approvedVersions':['0.1','0.2']`, `'completedAt':1777996800000`, `'metricCurrent':2300`, `'taskId':'task-03'`, `'blockedBy':[2,3]`, `'loopCount':2`,
		`'devHandoff':{'author':'Tamsin','message':'The feed now`, `'reviewNotes':'Seven days open offline.'`, `'id':'c9','author':'Quill'`,
		`{'status':'in-progress','timestamp':1777975200000,'by':'Quill'}`, `'qaLead':'bracken'`, `'loopPreamble':'Keep each`, `'blockedReason':'awaiting human sign-off`)
	ask(u, "GET roadmap/proj-moorings", "", 200, `'colour':'teal'`, `'metricComparator':'lte'`, `'taskId':'task-08'`)
	ask(u, "GET kudos?agentId=Tamsin", "", 200, `'values':['Teamwork']`, `'givenBy':'Marisol'`, `'taskId':'task-03'`)
	if runs := u.List(work.ListInput{Type: graph.Run}); len(runs) > 0 {
		t.Errorf("the import queued %s", runs[0].Name())
	}

	mustHave(t, "a repeat", u.Must(studio.Import, in).String(), "Added: nothing", "!Repaired")
	if after := ask(u, "GET store", "", 200); after != store {
		t.Errorf("a repeat changed the store from %s to %s", store, after)
	}
	other := hubtest.New(t)
	mustHave(t, "the import of GET /api/store", other.Must(studio.Import, importing(other, filepath.Join(install(t, map[string]string{"data/out": store}), "out"))).String(),
		"2 projects", "9 tasks, 4 comments, 2 review notes, 1 sign-off", "!Skipped")
}

func TestEachRepairIsReportedAndNothingIsUnblocked(t *testing.T) {
	u := hubtest.New(t)
	u.Add(graph.Task, "Here first", nil)
	report := u.Must(studio.Import, importing(u, storeOf(t, "\ufeff"+`{'mission':'Top','teammates':[{'name':'Sam','role':'qa'}],'schema':7,
		'projects':[{'id':1,'title':'P','currentVersion':0.10,'guardrails':['a list'],'outcomes':[{'id':'o','text':'Afloat','completedAt':'n/a'}]}],'tasks':[
		{'id':'a','title':'Taken','ticketNumber':1,'projectId':1,'status':'done','version':'v0.10'},
		{'id':'b','title':'Freed','ticketNumber':2,'projectId':1,'status':'blocked','blockedBy':[1.0],'sortOrder':'1500'},
		{'id':'c','title':'Twin','ticketNumber':2,'projectId':'gone','status':'icebox','assignee':'Nemo'},
		{'id':'d','description':'Cut \ud83d','projectId':1,'comments':null,'ticketNumber':'ABC-1','loopCount':''},
		{'id':'e','title':'Hen','ticketNumber':5,'projectId':1,'status':'blocked','blockedBy':['#6',99]},
		{'id':'f','title':'Egg','ticketNumber':6,'projectId':1,'status':'blocked','blockedBy':[5]},
		{'id':'g','title':'Checked','ticketNumber':7,'projectId':1,'status':'qa'},
		{'id':'g','title':'Spinning','ticketNumber':8,'projectId':1,'status':'in-progress','loopPausedAt':5},null]}`)))
	mustHave(t, "the import", report.String(), "8 tasks",
		"task a: this workspace has a #1 already, so it is #9", "task c: an earlier task is #2 too, so it is #10", "task d: it has no ticket number, so it is #11",
		"task c: its project 'gone' is missing", "task c: its status 'icebox' is unknown", "task c: 'Nemo' is not a teammate", "task d: it has no status", "task d: it has no title",
		"task f: it cannot depend on #5, as that would be a cycle", "task e: it cannot depend on #99", "task g~2: its id was",
		"the version 0.10, which no roadmap has; it is added as current", "guardrails holds the wrong kind", "Skipped tasks, entry 9")
	for _, number := range []string{"#2", "#5", "#6", "#8"} {
		u.Expect(graph.Blocked, u.Must(work.Get, u.At(number)))
	}
	if next := u.Add(graph.Task, "Next", nil); next.Number != 12 {
		t.Errorf("the next task is #%d; want #12", next.Number)
	}
	ask(u, "GET store", "", 200, `'schema':7`, `'missionStatement':'Top'`, `'status':'icebox'`, `'assignee':'Nemo'`, `'status':'qa'`, `'testAssignee':'Sam'`,
		`'guardrailsUnread':['a list']`, `'text':'Afloat','done':false,'completedAtUnread':'n/a'`, `'sortOrder':1500`,
		`'formerTicketNumber':1`, `'blockedBy':[9]`, `'loopPausedAt':5`, `'name':'Unfiled'`)
}

func TestABrokenFileImportsNothingAndSaysWhere(t *testing.T) {
	u, whole := hubtest.New(t), sample(t, "store.json")
	for want, files := range map[string]map[string]string{
		"store.json is cut short at line 200":    {"data/store.json": strings.Join(strings.Split(whole, "\n")[:200], "\n") + "\n"},
		"store.json is cut short at line 1":      {"data/store.json": ""},
		"store.json is not valid JSON at line 2": {"data/store.json": "{\n,}"},
		"kudos.json is cut short at line 2":      {"data/store.json": whole, "data/kudos.json": "[\n{"},
		"is not Org Studio's store":              {"data/store.json": `{"name":"a package"}`},
	} {
		u.Refused(studio.Import, importing(u, install(t, files)), fault.InvalidInput, want, "Nothing was changed")
	}
	if left := u.List(work.ListInput{Types: []graph.Type{graph.Task, graph.Initiative, graph.Agent}}); len(left) > 0 {
		t.Errorf("a refused import left %s", left[0].Name())
	}
	u.Agent("wren").Refused(studio.Import, importing(u, harbour(t)), fault.NeedsHuman)
}

func TestAVisionIsReadOnlyFromInsideTheFolder(t *testing.T) {
	u := hubtest.New(t)
	data := install(t, map[string]string{
		"notes.md":            "# Not Org Studio's",
		"app/data/store.json": quotes.Replace(`{'projects':[{'id':'p','name':'P','visionDocPath':'../notes.md'}]}`),
	})
	mustHave(t, "the import", u.Must(studio.Import, importing(u, filepath.Join(data, "..", "app"))).String(), "is not among the imported files", "!1 vision")
	ask(u, "GET vision/p/doc", "", 404)
}
