package orgx_test

import (
	"encoding/json/v2"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"orghub/core/decision"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/op"
	"orghub/core/work"
)

// An agent calls tools through the SDK's client.
type agent struct {
	t       *testing.T
	session *mcp.ClientSession
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func connect(t *testing.T, u *hubtest.User, query string) agent {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: u.Client.Hub.URL + "/mcp" + query, HTTPClient: &http.Client{Transport: bearer(u.Client.As.Token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	})
	return agent{t, session}
}

type result struct {
	t *testing.T
	*mcp.CallToolResult
}

func (a agent) call(tool, format string, values ...any) result {
	a.t.Helper()
	var args map[string]any
	if err := json.Unmarshal(fmt.Appendf(nil, format, values...), &args); err != nil {
		a.t.Fatal(err)
	}
	res, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		a.t.Fatal(err)
	}
	return result{a.t, res}
}

// at returns the text of the value at a dotted path.
func (r result) at(path string) string {
	value := r.StructuredContent
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = object[step]
		}
	}
	return fmt.Sprint(value)
}

// has checks pairs of a path and a text that its value holds.
func (r result) has(pairs ...string) result {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.at(pairs[i]); !strings.Contains(got, pairs[i+1]) {
			r.t.Errorf("%s is %.300s; want %q in it. The result: %.600v", pairs[i], got, pairs[i+1], r.StructuredContent)
		}
	}
	if r.IsError != strings.HasPrefix(pairs[0], "error.") {
		r.t.Errorf("isError is %v for %.300v", r.IsError, r.StructuredContent)
	}
	return r
}

func (a agent) tools() []*mcp.Tool {
	a.t.Helper()
	list, err := a.session.ListTools(a.t.Context(), nil)
	if err != nil {
		a.t.Fatal(err)
	}
	return list.Tools
}

func TestTheCoreProfileFitsItsCeiling(t *testing.T) {
	owner := hubtest.New(t)
	wren := connect(t, owner.Agent("wren"), "")
	tools := wren.tools()
	encoded, err := json.Marshal(tools)
	if size := len(encoded) + len(wren.session.InitializeResult().Instructions); err != nil || len(tools) != 14 || size > 13_900 {
		t.Errorf("%d tools in %d bytes (%v); want 14 that fit 14,000 with their envelope", len(tools), size, err)
	}
	for _, tool := range tools {
		if hints := tool.Annotations; *hints.OpenWorldHint || !hints.ReadOnlyHint && *hints.DestructiveHint {
			t.Errorf("%s would need approval for every call in Codex", tool.Name)
		}
	}
	for _, tool := range connect(t, owner.Agent("wren"), "?profile=unheard-of").tools() {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("an unknown profile lists %s", tool.Name)
		}
	}
}

func TestScopesNarrowTheListAndRefuseTheCall(t *testing.T) {
	reader := connect(t, hubtest.New(t).Agent("reader", op.AgentsRead), "")
	if tools := reader.tools(); len(tools) != 4 {
		t.Errorf("listed %d tools; want search, inspect, spawn and agent status", len(tools))
	}
	r := reader.call("orgx_write", `{"type":"task","title":"x"}`).
		has("error.code", "insufficient_scope", "error.status", "403", "error.details.required_scopes", "initiatives:write")
	if !strings.Contains(fmt.Sprint(r.Meta["mcp/www_authenticate"]), `scope="initiatives:write"`) {
		t.Errorf("the challenge is %v", r.Meta)
	}
	reader.call("orgx_spawn", `{"title":"x","instructions":"y"}`).has("error.code", "insufficient_scope")
}

const launch = `{"title":"MVP Launch","workstreams":[
	{"title":"Engineering","domain":"engineering","milestones":[{"title":"Beta","tasks":[
		{"title":"Deploy","depends_on":["api"]},{"title":"Build the API","ref":"api","priority":"high","type":"implement"}]}]},
	{"name":"Design","tasks":[{"title":"Logo"}]},{"title":"Marketing"}]}`

func TestAnAgentPlansWorksAsksAndFinishes(t *testing.T) {
	owner := hubtest.New(t)
	wren := connect(t, owner.Agent("wren"), "")

	wren.call("scaffold_initiative", `{"mode":"draft",%s`, launch[1:]).has("created_count", "0", "hierarchy.workstreams.1.title", "Design")
	made := wren.call("scaffold_initiative", launch).has("created_count", "8", "hierarchy.workstreams.0.milestones.0.tasks.0.status", "blocked")
	initiative, api := made.at("initiative_id"), made.at("ref_map.api")
	wren.call("scaffold_initiative", launch).has("initiative_id", initiative, "idempotent_replay", "true")
	wren.call("orgx_bootstrap", `{"_context":{"client":{"name":"x"}}}`).has("visible_tools_count", "14", "context_pack.initiatives.0.status", "active")
	wren.call("orgx_recommend", `{"entity_id":%q}`, initiative).has("next_action.args.id", api, "recommendations.0.reason", "1 more waiting")

	wren.call("orgx_act", `{"type":"task","id":%q,"action":"start"}`, api[:8]).has("transition.from", "todo", "transition.to", "in_progress")
	wren.call("get_agent_status", `{}`).has("agents.0.current_task", "Build the API", "summary.running", "1")
	wren.call("orgx_act", `{"type":"task","id":%q,"action":"complete","force":true}`, api).has("error.code", "policy_denied", "error.message", "needs proof")
	wren.call("orgx_write", `{"operation":"update","type":"task","id":%q,"fields":{"status":"completed"}}`, api).has("error.code", "policy_denied")
	wren.call("orgx_act", `{"type":"task","id":%q,"action":"complete_with_proof"}`, api).has("ok", "false", "verification.blockers", "needs proof")

	question := wren.call("orgx_decide", `{"action":"create","title":"REST or GraphQL?","options":["REST","GraphQL"],"task_id":%q}`, api).has("status", "pending").at("id")
	wren.call("orgx_decide", `{"action":"approve","decision_id":%q}`, question).has("status", "needs_human", "review_url", question)
	wren.call("orgx_act", `{"type":"decision","id":%q,"action":"approve"}`, question).has("status", "needs_human")
	wren.call("orgx_decide", `{"action":"list_pending","initiative_id":%q}`, initiative).has("total_pending", "1", "decisions.0.options.1.label", "GraphQL")
	wren.call("get_initiative_pulse", `{"initiative_name":"mvp"}`).has("pending_decisions", "1", "health_score", "75", "workstream_summary.blocked", "1")
	owner.Must(decision.Resolve, decision.ResolveInput{ID: question, Outcome: graph.Approved, OptionID: "1"})

	finish := `{"type":"task","id":%q,"action":"complete_with_proof","artifact":{"artifact_type":"eng.pull_request","artifact_url":"https://example.com/1"}}`
	wren.call("orgx_act", finish, api).has("transition.to", "done", "answers.0", "Answer: REST")
	wren.call("orgx_decide", `{"action":"wait","decision_id":%q}`, question).has("status", "approved", "answers", "<nil>")
	wren.call("orgx_inspect", `{"type":"task","id":"#1"}`).has("entity.status", "todo", "context_pack.initiative.title", "MVP", "context_pack.related.0.status", "done")
	wren.call("orgx_recommend", `{"mode":"morning_brief","period":"day"}`).has("reportingNarrative.headline", "1 finished, 1 decision made, 1 piece")
}

func TestOneAgentRecordsAndAnotherRecalls(t *testing.T) {
	owner := hubtest.New(t)
	wren, finch := connect(t, owner.Agent("wren"), ""), connect(t, owner.Agent("finch"), "")

	old := wren.call("orgx_decide", `{"action":"remember","decision":"We deploy on Monday"}`).has("status", "recorded").at("id")
	wren.call("orgx_decide", `{"action":"remember","decision":"We deploy on Thursday","supersedes":%q}`, old).has("status", "recorded")
	finch.call("orgx_search", `{"query":"when do we deploy?"}`).has("count", "1", "results.0.title", "Thursday", "results.0.author", "wren")

	const note = `{"type":"note","description":"Invoices go out on Fridays","idempotency_key":"k"}`
	id := wren.call("orgx_write", note).has("idempotent_replay", "false").at("id")
	wren.call("orgx_write", note).has("idempotent_replay", "true", "id", id)
	finch.call("orgx_search", `{"query":"when do we usually send invoices","type":"note"}`).has("results.0.id", id)

	long := wren.call("orgx_write", `{"type":"note","title":"Long","description":"%send"}`, strings.Repeat("é", 1999)).at("id")
	finch.call("orgx_inspect", `{"type":"note","id":%q,"max_chars":2000}`, long).has("next_call.args.offset", "1999")
	finch.call("orgx_inspect", `{"type":"note","id":%q,"offset":1999}`, long).has("entity.description", "end", "next_call", "<nil>")

	cursor := finch.call("orgx_search", `{"type":"note","limit":1}`).has("results.0.id", long, "pagination.has_more", "true").at("next_call.args.cursor")
	finch.call("orgx_search", `{"type":"note","cursor":%q}`, cursor).has("results.0.id", id, "pagination.has_more", "false")
}

func TestASearchGivesOnlyTheFieldsAskedFor(t *testing.T) {
	s := newScene(t, "orgx_search")
	for _, args := range []string{`{"query":"invoice","fields":["title"]}`, `{"type":"task","fields":["title"]}`} {
		found := s.try(args).has("results.0.id", s.task.ID, "results.0.title", "Send invoices").at("results.0")
		if strings.Contains(found, "status") {
			t.Errorf("%s gave %s", args, found)
		}
	}
}

func TestAWorkstreamIsReassignedWithItsTasks(t *testing.T) {
	s := newScene(t, "orgx_act")
	stream := s.Add(graph.Workstream, "Brand", s.initiative)
	task := s.Add(graph.Task, "Draw the logo", stream)
	const reassign = `{"type":"workstream","id":%q,"action":"reassign_streams","fields":{%s}}`
	s.try(reassign, stream.ID, "").has("error.field", "fields")
	s.try(reassign, stream.ID, `"domain":"design","assignee":"iris"`).has("data.domain", "design")
	s.stored(task.ID, func(e *graph.Entity) bool { return e.Assignee == "iris" })
}

func TestATicketIsPlannedAndProvedByItsReviewNotes(t *testing.T) {
	wren := connect(t, hubtest.New(t).Agent("wren"), "")
	task := wren.call("orgx_write", `{"type":"task","title":"Ship","test_plan":"Run it"}`).has("data.test_plan", "Run it").at("id")
	const finish = `{"operation":"update","type":"task","id":%q,"fields":{"status":"done"%s}}`
	wren.call("orgx_write", finish, task, "").has("error.message", "needs proof")
	wren.call("orgx_write", finish, task, `,"review_notes":"Ran it"`).has("data.status", "done")
}

func TestPlansReceiptsAndRuns(t *testing.T) {
	owner := hubtest.New(t)
	wren := connect(t, owner.Agent("wren"), "")
	task := wren.call("orgx_write", `{"type":"task","name":"Format the report","priority":"urgent"}`).
		has("data.priority", "high", "normalization_warnings.0.path", "priority").at("id")

	uri := wren.call("orgx_plan", `{"action":"start","feature_name":"Login","initial_plan":"Goal: sign in"}`).has("suggestions", "tested").at("uri")
	wren.call("orgx_plan", `{"action":"record_edit","session_id":%q,"edit_summary":"Dropped SMS"}`, uri).has("edits.0.title", "Dropped SMS")
	wren.call("orgx_plan", `{"action":"resume"}`).has("uri", uri, "current_plan", "sign in")
	wren.call("orgx_plan", `{"action":"complete","session_id":%q,"plan_content":"Final","attach_to":{"entity_id":%q}}`, uri, task).has("status", "completed", "plan_version", "2")
	wren.call("orgx_plan", `{"action":"resume"}`).has("error.code", "entity_not_found")

	wren.call("orgx_spawn", `{"action":"estimate","task_id":%q}`, task).has("estimate.recommended_tier", "local", "estimate.estimated_cost_usd", "<nil>")
	wren.call("orgx_spawn", `{"action":"handoff","task_id":%q,"agent_type":"design"}`, task).has("status", "queued", "message", "has not started", "agent_name", "orgx-design")

	receipt := `{"receipt_type":"proof","summary":"Done","entity_id":%q,"status":%q,"evidence":{"metrics":[{"name":"pages","value":3}]}}`
	complete := `{"type":"task","id":%q,"action":"complete"}`
	hash := wren.call("orgx_submit_receipt", receipt, task, "failed").has("loop_validation.promotable", "false").at("hash")
	wren.call("orgx_act", complete, task).has("error.code", "policy_denied")
	wren.call("orgx_submit_receipt", strings.Replace(receipt, "{", `{"verification_status":"passed",`, 1), task, "completed").has("previous_hash", hash)
	wren.call("orgx_attach", `{"type":"task","id":%q,"name":"Report","artifact_type":"doc","external_url":"/tmp/r.md"}`, task).has("artifact.status", "in_review")
	wren.call("orgx_act", complete, task).has("transition.to", "done")
}

func TestWrongArgumentsNameTheArgumentAndChangeNothing(t *testing.T) {
	owner := hubtest.New(t)
	task := owner.Add(graph.Task, "Task", nil)
	wren := connect(t, owner.Agent("wren"), "")
	for _, tc := range []struct{ tool, args, field string }{
		{"orgx_search", `{}`, "query"},
		{"orgx_search", `{"query":"x","limit":101}`, "limit"},
		{"orgx_inspect", `{"type":"note","id":"#1"}`, "id"},
		{"orgx_write", `{"type":"task","titel":"x"}`, "titel"},
		{"orgx_write", `{"type":"task","title":"x","workstream_id":"12345678"}`, "workstream_id"},
		{"orgx_write", `{"type":"note"}`, "description"},
		{"orgx_write", `{"operation":"update","type":"task","id":"#1","fields":{"priority":"asap"}}`, "priority"},
		{"orgx_write", `{"operation":"update","type":"note","id":"#1","fields":{"title":"x"}}`, "type"},
		{"orgx_attach", `{"type":"task","id":"#1","name":"x","artifact_type":"doc"}`, "artifact_url"},
		{"orgx_act", `{"type":"task","id":"#1","action":"explode"}`, "action"},
		{"orgx_decide", `{"action":"remember"}`, "decision"},
		{"orgx_decide", `{"action":"wait"}`, "decision_id"},
		{"orgx_plan", `{"action":"start"}`, "feature_name"},
		{"orgx_spawn", `{"title":"x"}`, "instructions"},
		{"scaffold_initiative", `{"title":"x","workstreams":[{"title":"y","depends_on":["nowhere"]}]}`, "depends_on"},
	} {
		wren.call(tc.tool, "%s", tc.args).has("error.field", tc.field, "error.message", tc.field)
	}
	if all := owner.List(work.ListInput{}); len(all) != 2 || all[1].Revision != task.Revision {
		t.Errorf("the workspace holds %+v; want only the agent and the untouched task", all)
	}
}
