package orgstudio_test

import (
	"encoding/json/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"orghub/core/access"
	"orghub/core/dialect/orgstudio"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

// A row is a request, its reply, and what a read shows afterwards.
type row struct {
	by            *hubtest.User
	request, body string
	status        int
	reply         string // texts, with | between them
	read, effect  string // a path, or #number for that task in the store
}

func texts(list string) []string { return strings.Split(list, "|") }

func (r row) check(owner *hubtest.User) {
	owner.T.Helper()
	ask(r.by, r.request, r.body, r.status, texts(r.reply)...)
	number, isTask := strings.CutPrefix(r.read, "#")
	switch {
	case isTask:
		var store studio.Fields
		var tasks []studio.Task
		if err := json.Unmarshal([]byte(ask(owner, "GET store", "", 200)), &store); err != nil || json.Unmarshal(store["tasks"], &tasks) != nil {
			owner.T.Fatalf("the store cannot be read: %v", err)
		}
		found := []byte("none")
		for _, task := range tasks {
			if text, err := json.Marshal(task); err == nil && strings.Contains(string(text), `"ticketNumber":`+number+",") {
				found = text
			}
		}
		mustHave(owner.T, "after "+r.body+", "+r.read, string(found), texts(r.effect)...)
	case r.read != "":
		ask(owner, "GET "+r.read, "", 200, texts(r.effect)...)
	}
}

func TestEveryActionAndRoute(t *testing.T) {
	me := movedIn(t)
	key := me.Agent(access.SharedAgent)
	const store, scheduler, tides, moorings, link = "POST store", "POST scheduler", "roadmap/proj-tides", "roadmap/proj-moorings", "'review_url':'http"
	const plan = `{'version':'1.5','rationale':'Asked for','tasks':[{'title':'Email invoices','impact':'high','effort':2},{'title':'Print invoices'}]}`
	rows := []row{
		{key, "GET store", "", 200, "'name':'Tidewatch'|!'name':'org-studio'", "", ""},
		{key, store, `{'action':'fly'}`, 400, "'error':'action must be one of addComment", "", ""},
		{key, store, `{'action':`, 400, "not valid JSON", "", ""},
		{key, "GET nowhere", "", 404, "'error'", "", ""},

		{
			key, store, `{'action':'addTask','task':{'title':'Fix login bug','projectId':'proj-tides','status':'backlog','assignee':'Agent','colour':'red'}}`, 200,
			"'ok':true|'ticketNumber':10", "#10", "'status':'backlog'|'projectId':'proj-tides'|'assignee':'Agent'|'colour':'red'",
		},
		{key, store, `{'action':'addTask','task':{'title':'Round','projectId':'proj-moorings','roadmapItemId':'i2'}}`, 200, "'version':'1.4'", moorings, "'title':'Round up','done':false,'taskId'"},
		{key, store, `{'action':'addTask','task':{'title':'Wipe','status':'blocked','blockedReason':'awaiting human sign-off','assignee':'Quill'}}`, 200, "'status':'blocked'|'assignee':'Quill'", "", ""},
		{key, store, `{'action':'addTask','task':{'title':'Lost','projectId':'nope'}}`, 404, "projectId", "#13", "none"},
		{key, store, `{'action':'updateTask','id':'nope','updates':{'title':'x'}}`, 404, "no task", "", ""},
		{key, store, `{'action':'updateTask','id':'task-06','updates':{'status':'later'}}`, 400, "status must be", "", ""},
		{key, store, `{'action':'updateTask','id':'task-06','updates':{'status':'blocked'}}`, 400, "blockedBy or blockedReason", "", ""},
		{key, store, `{'action':'updateTask','id':'task-06','updates':{'status':'blocked','blockedBy':[3],'blockedReason':'Needs the banner'}}`, 200, "", "#6", "'blockedBy':[3]|Needs the banner"},
		{key, store, `{'action':'updateTask','id':'task-03','by':'Tamsin','updates':{'status':'done','reviewNotes':'Looks fine'}}`, 403, "only its assignee, Quill", "#3", "'status':'in-progress'"},
		{
			key, store, `{'action':'updateTask','id':'task-03','by':'quill','updates':{'status':'done','reviewNotes':'Amber after six hours'}}`, 200, "", "#3",
			"'reviewNotes':'Amber|{'status':'done','timestamp'|'doneWhen':'The banner",
		},
		{key, "GET store", "", 200, "", "#6", "'status':'backlog'|'previouslyBlockedBy':[3]|!blockedReason|Unblocked"},
		{key, store, `{'action':'updateTask','id':'task-08','updates':{'status':'in-progress','sortOrder':1.5,'mood':'grim'}}`, 200, "", "#8", "'status':'in-progress'|'sortOrder':1.5|'mood':'grim'|Pontoon C"},
		{key, store, `{'action':'updateTask','id':'task-08','updates':{'status':'qa','assignee':'bracken'}}`, 200, "", "#8", "'status':'qa'|'assignee':'Bracken'|'mood':'grim'"},
		{me, store, `{'action':'updateTask','id':'#10','updates':{'sectionId':'cmp-app','version':'0.3'}}`, 200, "", "#10", "'sectionId':'cmp-app','version':'0.3'"},
		{key, store, `{'action':'deleteTask','id':'task-08'}`, 403, link, "#8", "!isArchived"},
		{me, store, `{'action':'deleteTask','id':'task-08'}`, 200, "", "#8", "'isArchived':true|seen twice"},
		{me, store, `{'action':'unarchiveTask','id':'task-08'}`, 200, "", "#8", "!isArchived"},
		{me, store, `{'action':'permanentlyDeleteTask','id':'task-09'}`, 200, "", "#9", "none"},

		{key, store, `{'action':'addComment','taskId':'task-06','comment':{'author':'Agent','content':'Started working on this','type':'comment'}}`, 200, "'mentions':null", "#6", "'author':'Agent'"},
		{key, store, `{'action':'addComment','taskId':'task-06','comment':{'author':'Quill','content':'@Tamsin look'}}`, 200, "'detected':['Tamsin']", "#6", "'author':'Quill'"},
		{key, store, `{'action':'listComments','scope':{'kind':'task','taskId':'task-06'},'limit':1}`, 200, "@Tamsin look|!Started", "", ""},
		{key, store, `{'action':'listComments','taskId':'task-03','before':1778151600000}`, 200, "'id':'c-1'|!c-2", "", ""},
		{key, store, `{'action':'addHandoff','taskId':'task-06','author':'Agent A','message':'Fixed the DB'}`, 200, "'handoff':{'author':'Agent A'", "#6", "'message':'Fixed the DB'"},

		{
			me, store, `{'action':'addProject','project':{'name':'Buoys','devOwner':'Tamsin','tint':1,'outcomes':[{'text':'Afloat'}],'components':[{'id':'c','name':'Core','versions':[{'version':'0.1'}]}]}}`, 200,
			"'devOwner':'Tamsin'|'tint':1|'text':'Afloat'|'id':'c','name':'Core'|'version':'0.1'", "store", "Buoys",
		},
		{key, store, `{'action':'updateProject','id':'proj-moorings','updates':{'description':'Berths'}}`, 200, "", "store", "'description':'Berths'"},
		{key, store, `{'action':'updateProject','id':'proj-moorings','updates':{'autonomy':{'enabled':true}}}`, 403, link, "", ""},
		{me, store, `{'action':'updateProject','id':'proj-moorings','updates':{'autonomy':{'enabled':true,'cadence':'monthly'}}}`, 200, "'enabled':true,'cadence':'monthly'", "", ""},
		{key, store, `{'action':'updateProject','id':'proj-tides','updates':{'components':[{'id':'cmp-app','name':'App','owner':'Quill','approvedVersions':['0.1','0.2','0.3']}]}}`, 403, link, "store", "!'0.2','0.3'"},
		{me, store, `{'action':'updateProject','id':'proj-tides','updates':{'components':[{'id':'cmp-app','name':'App','owner':'Quill','approvedVersions':['0.1','0.2','0.3']}]}}`, 200, "", "store", "['0.1','0.2','0.3']"},
		{me, store, `{'action':'addOutcome','projectId':'proj-tides','outcome':{'text':'One command'}}`, 200, "'outcome':{'id'|'project':{", "store", "One command"},
		{me, store, `{'action':'toggleOutcome','projectId':'proj-tides','outcomeId':'out-stations'}`, 200, "", "store", "tide table','done':false"},
		{me, store, `{'action':'removeOutcome','projectId':'proj-tides','outcomeId':'out-stations'}`, 200, "", "store", "!'id':'out-stations'"},
		{me, store, `{'action':'updateGuardrails','projectId':'proj-moorings','guardrails':'No breaking changes'}`, 200, "", "store", "'guardrails':'No breaking changes'"},

		{key, store, `{'action':'addTeammate','teammate':{'name':'Ada'}}`, 403, link, "store", "!Ada"},
		{me, store, `{'action':'addTeammate','teammate':{'name':'Ada','agentId':'ada','color':'blue'}}`, 200, "'color':'blue'", "store", "'id':'loop-ada','agentId':'ada','enabled':true,'intervalMinutes':30"},
		{me, store, `{'action':'updateTeammate','id':'ada','updates':{'owns':'Charts'}}`, 200, "", "store", "'owns':'Charts'|'color':'blue'"},
		{key, store, `{'action':'updateLoop','id':'loop-ada','updates':{'intervalMinutes':1}}`, 403, link, "", ""},
		{me, store, `{'action':'updateLoop','id':'loop-quill','updates':{'intervalMinutes':45}}`, 200, "", "store", "'intervalMinutes':45|'startOffsetMinutes':5|'builtIn':true"},
		{me, store, `{'action':'deleteLoop','id':'loop-ada'}`, 200, "", "store", "!loop-ada"},
		{me, store, `{'action':'addLoop','loop':{'id':'night','agentId':'ada','systemPrompt':'Be brief'}}`, 200, "'id':'night'", "store", "Be brief"},
		{me, store, `{'action':'removeTeammate','id':'ada'}`, 200, "", "store", "!Ada"},
		{key, store, `{'action':'updateSettings','settings':{'missionStatement':'Mine'}}`, 403, link, "store", "!Mine"},
		{me, store, `{'action':'updateSettings','settings':{'missionStatement':'Safe harbours','theme':'dark'}}`, 200, "", "store", "Safe harbours|'theme':'dark'|'letter':'A'|Keep each"},
		{me, store, `{'action':'updateValues','values':{'name':'P.','items':[{'letter':'P','title':'People First'}]}}`, 200, "", "store", "'title':'People First','letter':'P'|!Autonomy"},
		{me, store, `{'action':'updateLoopPreamble','loopPreamble':'Go slowly'}`, 200, "", "store", "'loopPreamble':'Go slowly'"},
		{me, store, `{'action':'updateQaLead','agentId':null}`, 200, "", "store", "!qaLead"},

		{key, "POST activity-status", `{'agent':'quill','status':'Working on login fix','detail':'Auth'}`, 200, "", "", ""},
		{key, "GET activity-status", "", 200, "'quill':{'agent':'quill','detail':'Auth','status':'Working on login fix','updatedAt'", "", ""},
		{key, "DELETE activity-status", `{'agent':'quill'}`, 200, "", "activity-status", "'statuses':{}"},
		{key, "GET org-context?agent=Tamsin", "", 200, "Safe harbours|API shape", "", ""},
		{key, "GET org-context?agent=backend&format=json", "", 200, "'mission':'Safe harbours'|'you':{'id':'tamsin'", "", ""},
		{key, "POST kudos", `{'agentId':'quill','givenBy':'Tamsin','type':'flag','values':['people-first'],'note':'Curt','confirmed':true}`, 200, "'confirmed':false", "", ""},
		{key, "GET kudos?type=flag&limit=5", "", 200, "'givenBy':'Tamsin'|'values':['People First']|!Answered fast", "", ""},

		{key, "GET " + tides, "", 200, "'progress':{'done':1,'total':1}", "", ""},
		{key, "POST " + moorings, `{'action':'upsert','version':'2.0','title':'Cards','items':[{'id':'x','title':'Pay','taskId':'task-07'}]}`, 200, "'action':'upserted'", moorings, "'title':'Cards'|'taskId':'task-07'"},
		{me, "POST " + tides, `{'action':'upsert','version':'0.3','metricCurrent':1400}`, 200, "", tides, "'metricCurrent':1400,'metricTarget':1500|Faster start"},
		{me, "POST " + moorings, `{'action':'upsert','version':'2.1'}`, 200, "", "", ""},
		{me, "POST " + moorings, `{'action':'reorder','order':['2.1','2.0']}`, 200, "'action':'reordered'", moorings, "'title':'Cards','status':'planned','items':[{'id':'x','title':'Pay','done':false,'taskId':'task-07'}],'sort_order':3"},
		{me, "POST " + moorings, `{'action':'delete','version':'2.0'}`, 200, "'action':'deleted'", moorings, "!Cards"},

		{key, "GET vision/proj-tides/doc", "", 200, "'devowner'|'roadmapProgress':{'currentVersion':'0.2'", "", ""},
		{key, "POST vision/proj-moorings/propose", "", 200, "'status':'skipped'", "", ""},
		{me, "POST vision/proj-moorings/launch", "", 400, "no vision document", "", ""},
		{key, "PUT vision/proj-moorings/doc", `{'content':'# Ledger'}`, 200, "", "vision/proj-moorings/doc", "'content':'# Ledger'"},
		{key, "POST vision/proj-moorings/propose", "", 200, "'status':'proposal_generated'|No breaking changes", "", ""},
		{me, store, `{'action':'updateProject','id':'proj-moorings','updates':{'lifecycle':'building','devOwner':'Marisol'}}`, 200, "", "", ""},
		{me, "POST vision/proj-moorings/launch", "", 200, "'launched':true", "store", "Propose the next version"},
		{me, "POST vision/proj-moorings/complete", `{'proposal':` + plan + `}`, 200, "", "store", "'pendingVersion':'1.5'"},
		{me, "POST vision/proj-moorings/launch", "", 409, "", "", ""},
		{key, "POST vision/proj-moorings/reject", `{'reason':'No'}`, 403, link, "", ""},
		{me, "POST vision/proj-moorings/reject", `{'reason':'Not the right time'}`, 200, "'reason':'Not the right time'", "store", "!pendingVersion"},
		{key, "POST vision/proj-moorings/approve", `{'versionPlan':` + plan + `}`, 403, link, "store", "!'title':'Email invoices'"},
		{me, "POST vision/proj-moorings/approve", `{'versionPlan':` + plan + `}`, 200, "'createdTaskIds':['", "store", "'title':'Email invoices'"},

		{key, scheduler, `{'action':'trigger','agentId':'quill'}`, 200, "'skipped':true|'reason':'", "", ""},
		{key, scheduler, `{'action':'sweep'}`, 200, "'agentId':'backend'|!bracken", "", ""},
		{key, scheduler, `{'action':'enable','loopId':'loop-bracken'}`, 403, link, "", ""},
		{me, scheduler, `{'action':'enable','loopId':'loop-bracken'}`, 200, "cronJobId", "store", "'agentId':'bracken','enabled':true"},
		{key, scheduler, `{'action':'sync'}`, 200, "'synced':3", "", ""},
		{me, scheduler, `{'action':'runNow','loopId':'loop-bracken'}`, 503, "'code':'NO_GATEWAY'", "", ""},
		{key, scheduler, `{'action':'runHistory','loopId':'loop-backend'}`, 200, "'status':'queued'", "", ""},
		{me, scheduler, `{'action':'disable','loopId':'loop-bracken'}`, 200, "", "store", "'agentId':'bracken','enabled':false"},
		{key, scheduler, `{'action':'resume','taskId':'task-06'}`, 403, link, "#6", "loopPausedAt"},
		{me, scheduler, `{'action':'resume','taskId':'task-06'}`, 200, "", "#6", "!loopPausedAt"},

		{me, store, `{'action':'deleteProject','id':'proj-moorings'}`, 200, "", "#7", "'isArchived':true"},
		{me, "GET " + moorings, "", 404, "no project", "", ""},
	}
	succeeded := map[string]bool{}
	for _, r := range rows {
		if strings.Contains(r.body, "'resume'") && r.by == key {
			me.Create(work.CreateInput{Type: graph.Blocker, Kind: work.KindLoopPause, ParentID: "#6", Title: "It went round in circles"})
		}
		if r.check(me); r.status == http.StatusOK || r.status == http.StatusServiceUnavailable {
			route, _, _ := strings.Cut(regexp.MustCompile(`proj-\w+`).ReplaceAllString(r.request, "{id}"), "?")
			action, _, _ := strings.Cut(strings.TrimPrefix(r.body, "{'action':'"), "'")
			succeeded[route], succeeded[action] = true, true
		}
	}
	for _, name := range orgstudio.Served() {
		if !succeeded[name] {
			t.Errorf("no row covers %s", name)
		}
	}
}

func TestTheSharedKeyIsOneAgentAndItsNamesGrantNothing(t *testing.T) {
	const secret = "harbour-key-41x9"
	t.Setenv("ORG_STUDIO_API_KEY", secret)
	h := hubtest.StartAs(t, t.TempDir(), hub.Options{StudioListen: "127.0.0.1:0"})
	me := h.Owner(t)
	me.Must(studio.Import, importing(me, harbour(t)))
	as := func(request, body string, status int, texts ...string) {
		t.Helper()
		send(t, h.StudioURL, request, body, http.Header{"X-Api-Key": {secret}, "X-Workspace-Id": {me.Workspace}}, status, texts...)
	}
	me.Agent(access.SharedAgent) // its newest grant says which workspace the key is for

	send(t, h.StudioURL, "GET store", "", http.Header{}, 401, "'error'")
	send(t, h.StudioURL, "GET store", "", http.Header{"X-Api-Key": {secret + "x"}}, 401)
	send(t, h.StudioURL, "GET store", "", http.Header{"X-Api-Key": {secret}, "Origin": {"http://example.com"}}, 403)
	send(t, h.Address.URL, "GET store", "", http.Header{"Authorization": {"Bearer " + secret}}, 200, "Tidewatch")

	as("POST store", `{'action':'addComment','taskId':'task-08','comment':{'author':'Tamsin','content':'@Tamsin the key is `+secret+`'}}`, 200, "!"+secret)
	if runs := me.List(work.ListInput{Type: graph.Run}); len(runs) > 0 {
		t.Errorf("an agent's own comment queued %s", runs[0].Name())
	}
	as("POST store", `{'action':'addComment','taskId':'task-08','comment':{'author':'owner','content':'@Tamsin go'}}`, 200)
	if runs := me.List(work.ListInput{Type: graph.Run}); len(runs) != 1 {
		t.Errorf("another's comment queued %d runs; want 1", len(runs))
	}
	if e := me.List(work.ListInput{Type: graph.Comment})[0]; e.AuthorKind != graph.ByAgent || e.Author != access.SharedAgent || e.ClaimedName != "owner" {
		t.Errorf("the comment is by the %s %s, claiming %q", e.AuthorKind, e.Author, e.ClaimedName)
	}
	as("POST store", `{'action':'deleteTask','id':'task-08','by':'owner'}`, 403, "needs_human")

	quill := me.Agent("quill")
	quill.Must(work.Claim, work.ClaimInput{Target: me.At("#3")})
	as("POST store", `{'action':'updateTask','id':'task-03','by':'Quill','updates':{'status':'backlog'}}`, 409, "claimed by quill")
	ask(quill, "POST store", `{'action':'updateTask','id':'task-08','by':'Tamsin','updates':{'status':'done'}}`, 403, "only its assignee")

	me.Must(access.RevokeToken, access.RevokeInput{Name: access.SharedAgent})
	as("GET store", "", 401, "revoked")
}
