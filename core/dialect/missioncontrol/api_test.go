package missioncontrol_test

import (
	"net/http"
	"strings"
	"testing"

	"orghub/core/api"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/pipeline"
	"orghub/core/work"
)

func TestRoutesAndTools(t *testing.T) {
	u := owner(t)
	importing(u, database(t, ""))
	wren, reader, stranger := u.Agent("wren"), u.Agent("reader", op.InitiativesRead), *u
	stranger.Client.Hub.Token = ""
	const asked = `{'id':'q1','question':'Which vans?','category':'scope','options':['All','Electric']`

	play(t, []step{
		{&stranger, "GET tasks", "", 401, "'error'"},
		{u, "GET nothing", "", 404, "no such route"},
		{u, "POST tasks", `{'title':`, 400, "not valid JSON"},
		{u, "POST tasks", `{}`, 400, "title is required"},
		{u, "POST tasks", `{'title':7}`, 400, "must be a string"},
		{reader, "POST tasks", `{'title':'No'}`, 403, "initiatives:write"},
		{u, "POST tasks", `{'title':'Paint','description':'Blue','due_date':'2027-02-01T10:00:00Z','assigned_agent_id':'` + rook + `'}`, 201, "'status':'inbox'|'priority':'normal'|'workspace_id':'default'|T10:00|" + rook},
		{u, "PATCH tasks/$NEW", `{'status':'pending_dispatch','description':null,'priority':'high'}`, 200, "'status':'pending_dispatch'|'description':null|'priority':'high'"},
		{u, "PATCH tasks/$NEW", `{'status':'lost'}`, 400, "must be one of"},
		{u, "GET tasks?status=pending_dispatch&assigned_agent_id=" + rook, "", 200, "Paint|!depot"},
		{u, "POST tasks/$NEW/status", `{'status':'on_hold'}`, 201, "'status':'on_hold'"},
		{u, "POST tasks/$NEW/status", `{'status':'testing'}`, 201, "'status':'testing'"},
		{u, "GET events?limit=1", "", 200, "Moved to testing|'task_id':'$NEW'|!on_hold"},
		{u, "POST tasks/$NEW/deliverables", `{'deliverable_type':'url','title':'PR 3','path':'https://git.example/3'}`, 201, "'deliverable_type':'url'"},
		{u, "GET tasks/$NEW/deliverables", "", 200, "https://git.example/3"},
		{wren, "DELETE tasks/$NEW", "", 403, "only the owner"},
		{u, "DELETE tasks/$NEW", "", 200, "{'success':true}"},
		{u, "GET tasks/$NEW", "", 404, "no task"},
		{u, "GET events", "", 200, "!Moved to"},
		{u, "POST tasks", `{'title':'Part','parent_task_id':'` + windows + `'}`, 201, "'workspace_id':'" + fleet + "'|'parent_task_id':'" + windows},
		{wren, "GET tasks/" + windows, "", 404, "no task"},
		{wren, "GET tasks", "", 200, vans + "|!" + windows},

		{wren, "GET tasks/" + vans + "/triage", "", 200, "null"},
		{wren, "PUT tasks/" + vans + "/triage", `{'triage_reasoning':'Unclear','questions':[` + asked + `}]}`, 200, "'answer':null|Unclear|'id':'q1'|multiple_choice"},
		{wren, "PATCH tasks/" + vans + "/triage-state", `{'questions':[` + asked + `,'answer':'All'}]}`, 403, "only the owner may answer"},
		{wren, "PATCH tasks/" + vans, `{'triage_state':{'questions':[` + asked + `,'answer':'All'}]}}`, 403, "only the owner may answer"},
		{wren, "PUT tasks/" + vans + "/triage-state", `{'note':'x'}`, 200, "Which vans?|'answer':null|!Unclear"},
		{wren, "GET tasks/" + vans, "", 200, "'status':'planning'|Which vans?"},
		{u, "PATCH tasks/" + vans + "/triage", `{'questions':[` + asked + `,'answer':'Electric'}]}`, 200, "'answer':'Electric'|'answered_by':'owner'|'note':'x'|updated_at"},
		{wren, "GET tasks/" + vans + "/triage-state", "", 200, "'answer':'Electric'"},

		{wren, "POST tasks/" + vans + "/activities", `{'activity_type':'manual_feedback','message':'From wren','agent_id':'` + rook + `'}`, 201, "!" + rook},
		{u, "POST tasks/" + vans + "/activities", `{'activity_type':'manual_feedback','message':'Sort them','metadata':{'a':1}}`, 201, `'metadata':'{\'a\':1}'`},
		{u, "GET tasks/" + vans + "/activities", "", 200, "Sort them|From wren|manual_feedback"},
		{wren, "POST webhooks/agent-completion", `{'task_id':'` + vans + `','status':'done'}`, 422, "proof"},
		{wren, "POST webhooks/agent-completion", `{'task_id':'` + vans + `','summary':'Listed'}`, 200, "'new_status':'review'"},
		{wren, "POST webhooks/agent-completion", `{'task_id':'` + vans + `','status':'done'}`, 200, "'new_status':'review'"},
		{u, "POST webhooks/agent-completion", `{'session_id':'agent:linnet:main','message':'Hello'}`, 400, "TASK_COMPLETE"},
		{u, "POST webhooks/agent-completion", `{'session_id':'agent:linnet:main','message':'TASK_COMPLETE: slots work'}`, 200, "'new_status':'testing'|" + driver + "|" + linnet},
		{u, "GET agents/" + linnet, "", 200, "'status':'standby'"},

		{wren, "POST events", `{'type':'deploy','message':'Shipped'}`, 201, "'task_id':null|'type':'deploy'"},
		{u, "GET events?since=2026-03-10T12:29:59.000Z", "", 200, "Shipped|slots work|PR 18"},
		{u, "GET events?since=2026-03-10%2012:30:00", "", 200, "Shipped|!PR 18"},
		{u, "GET events?since=noon", "", 400, "since"},
		{u, "POST sessions", `{'openclaw_session_id':'agent:rook:main','agent_id':'` + rook + `'}`, 201, "'status':'active'|" + rook},
		{u, "GET sessions", "", 200, "agent:rook:main|agent:linnet:main"},

		{wren, "POST agents", `{'name':'Jay','role':'Tester'}`, 403, "only the owner"},
		{u, "POST agents", `{'name':'Rook','role':'Again'}`, 409, rook},
		{u, "POST agents", `{'name':'Jay (QA)','role':'Tester','is_master':true,'soul_md':'Doubts'}`, 201, "'name':'Jay (QA)'|'is_master':1|Doubts"},
		{u, "PATCH agents/$NEW", `{'status':'offline','model':'haiku'}`, 200, "'status':'offline'|haiku|Tester"},
		{wren, "PATCH agents/$NEW", `{'status':'working'}`, 403, "only the owner"},
		{u, "GET agents?status=offline", "", 200, "Jay|!Rook"},
		{wren, "DELETE agents/$NEW", "", 403, "only the owner"},
		{u, "PATCH tasks/" + vans, `{'assigned_agent_id':'$NEW'}`, 200, "'assigned_agent_id':'$NEW'"},
		{u, "DELETE agents/$NEW", "", 200, "success"},
		{u, "GET agents", "", 200, "Rook|Linnet|!Jay"},
		{u, "GET tasks/" + vans, "", 200, "'assigned_agent_id':null"},

		{u, "POST workspaces", `{'name':'Bakery Fleet!'}`, 409, "bakery-fleet"},
		{u, "POST workspaces", `{'name':'North & South'}`, 201, "'slug':'north-south'"},
		{u, "PATCH workspaces/$NEW", `{'name':'Depots','icon':'🚚'}`, 200, "Depots|🚚"},
		{u, "GET workspaces/north-south", "", 200, "'id':'$NEW'|Depots"},
		{u, "DELETE workspaces/default", "", 400, "default workspace"},
		{u, "DELETE workspaces/" + fleet, "", 409, "still has"},
		{u, "DELETE workspaces/$NEW", "", 200, "success"},
		{u, "GET workspaces", "", 200, "'id':'default'|" + fleet + "|!Depots"},

		{u, "PATCH config", `{'claude':{'maxAgents':7,'model':'big'},'codex':{'effort':'high'}}`, 200, "'ignored':['codex.effort']"},
		{u, "PATCH config", `{'claude':{'maxAgents':-1}}`, 400, "negative"},
		{wren, "PATCH config", `{'claude':{'maxAgents':99}}`, 403, "only the owner"},
		{u, "GET config", "", 200, "'fallbackModel':'sonnet','maxAgents':7,'model':'big'"},
		{u, "GET system-stats", "", 200, "'maxClaude':7|totalGB|loadAvg5m"},
		{wren, "GET system-stats", "", 200, "'maxClaude':null"},

		{u, "POST knowledge", `{'text':'Use tabs','project':'bakery','repo':'driver-app','category':'convention','importance':2}`, 201, "'category':'convention'|repo:bakery/driver-app|'source':'human'"},
		{wren, "DELETE knowledge/$NEW", "", 403, "only the owner"},
		{wren, "mc_add_knowledge", `{'text':'Vans idle at noon','project':'bakery'}`, 200, "'source':'agent'|'importance':5|project:bakery"},
		{wren, "mc_add_knowledge", `{'text':'Be brief','repo':'alone'}`, 200, "'scope':'global'"},
		{wren, "mc_list_knowledge", `{'project':'bakery','limit':1}`, 200, "Vans idle|'count':1|'more':true"},
		{u, "GET knowledge?project=bakery", "", 200, "Use tabs|Vans idle|!Be brief"},
		{u, "GET knowledge?scope=global", "", 200, "Be brief|'count':1"},
		{u, "GET knowledge?scope=planet:mars", "", 400, "scope"},
		{u, "DELETE knowledge/$NEW", "", 200, "{'deleted':'$NEW'}"},
		{u, "GET knowledge", "", 200, "!Use tabs|'scope':'all'"},

		{wren, "mc_create_task", `{'title':' '}`, 200, "validation_failed"},
		{wren, "mc_create_task", `{'title':'Oil','priority':'urgent'}`, 200, "'status':'inbox'|urgent|!'created_by_agent_id':null"},
		{wren, "mc_update_task", `{'id':'$NEW','status':'assigned','description':'Weekly'}`, 200, "'status':'assigned'|Weekly|urgent"},
		{wren, "mc_list_tasks", `{'status':'assigned'}`, 200, "'count':1|$NEW"},
		{wren, "mc_delete_task", `{'id':'$NEW'}`, 200, "'success':true"},
		{wren, "mc_get_task", `{'id':'$NEW'}`, 200, "not_found"},
		{wren, "mc_log_activity", `{'task_id':'` + vans + `','activity_type':'needs_human','message':'Whose key?'}`, 200, "needs_human|" + vans},
		{wren, "mc_get_task", `{'id':'` + vans + `'}`, 200, "'status':'on_hold'|" + vans},
		{wren, "mc_list_workspaces", `{}`, 200, "'count':1|'slug':'default'"},
		{wren, "mc_create_workspace", `{'name':'Mine'}`, 200, "'error':'needs_human'"},
		{u, "mc_create_workspace", `{'name':'Mine'}`, 200, "'slug':'mine'"},
	}...)

	for _, e := range u.List(work.ListInput{Type: graph.Comment}) {
		if heeded := e.Kind == pipeline.KindFeedback; heeded != (e.Body == "Sort them") {
			t.Errorf("the comment %q is of the kind %q", e.Body, e.Kind)
		}
	}
	if asks := u.List(work.ListInput{Type: graph.Decision, Status: graph.Pending}); len(asks) != 1 || asks[0].Title != "Whose key?" {
		t.Errorf("the pending decisions are %v; want that of needs_human alone", asks)
	}
	_, listed := send(wren, http.MethodPost, "/mcp?profile=mission-control", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	if strings.Count(listed, `"name":"mc_`) != 10 || strings.Contains(listed, `"name":"orgx_`) {
		t.Errorf("the profile lists %s", listed)
	}
	if res, _ := send(&stranger, http.MethodGet, "/ext/mission-control/", ""); res.Header.Get("Location") != "/orgx/live/pipeline/" {
		t.Errorf("the dashboard's address gave %d to %q", res.StatusCode, res.Header.Get("Location"))
	}
	t.Run("pages", func(t *testing.T) { checkPages(t, u) })
	t.Run("pipeline", func(t *testing.T) { checkPipeline(t, u, wren) })
}

func checkPages(t *testing.T, u *hubtest.User) {
	_, whole := send(u, http.MethodGet, api.ControlPath+"tasks", "")
	var pages []string
	for cursor := ""; cursor != "" || pages == nil; {
		res, page := send(u, http.MethodGet, api.ControlPath+"tasks?limit=2&cursor="+cursor, "")
		pages, cursor = append(pages, strings.Trim(page, "[]")), res.Header.Get("X-Next-Cursor")
	}
	if joined := "[" + strings.Join(pages, ",") + "]"; len(pages) != 4 || joined != whole {
		t.Errorf("%d pages gave %s; want %s", len(pages), joined, whole)
	}
}

func checkPipeline(t *testing.T, u, wren *hubtest.User) {
	repo := repository(u)
	u.Must(pipeline.Configure, pipeline.ConfigureInput{Repositories: []pipeline.Repository{{ID: repo.ID, GitHub: "bakery/routes-api"}}})
	play(t, step{wren, "mc_create_task", `{'title':'Round totals'}`, 200, "'status':'inbox'|!warning"})
	if flow := u.List(work.ListInput{Type: graph.Task})[0].Flow; flow == nil || flow.Trigger != graph.BySpawn {
		t.Errorf("an agent's task has the flow %+v; want one that goes by the level", flow)
	}
	task := u.Create(work.CreateInput{Type: graph.Task, Title: "By hand", RepositoryID: repo.ID})
	wren.Must(dispatch.Request, dispatch.RequestInput{TaskID: task.ID})
	play(t,
		step{u, "GET agent-status", "", 200, task.ID + "|'liveStatus':'queued'|'tmuxAlive':false"},
		step{u, "GET tasks/" + task.ID + "/activities", "", 200, "spawned"})
}
