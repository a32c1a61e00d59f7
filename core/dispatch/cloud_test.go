package dispatch_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"orghub/core/cloud"
	"orghub/core/cloud/remote"
	"orghub/core/connect/orgx/fake"
	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/work"
	"orghub/policies/builtin"
)

// A linkedRig has its workspace linked to a fake OrgX.
type linkedRig struct {
	*rig
	account *fake.Account
	asked   atomic.Int32 // for a verdict
	silent  atomic.Bool  // it gives none
}

func newLinkedRig(t *testing.T) *linkedRig {
	service := fake.New()
	r := &linkedRig{account: service.AddAccount("Acme")}
	r.account.SetSkillPack(remote.SkillPack{Version: "1", Skills: map[string]string{"orchestration": "Plan in threes.\n## How to finish"}})
	service.Inject(func(req *http.Request) fake.Fault {
		if strings.HasSuffix(req.URL.Path, "/spawn") {
			if r.asked.Add(1); r.silent.Load() {
				return fake.BadGateway
			}
		}
		return fake.None
	})
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	t.Setenv("ORGX_BASE_URL", server.URL)
	t.Setenv("ORGX_API_KEY", r.account.Key)
	r.rig = newRig(t, succeed)
	r.Must(cloud.Sync, cloud.SyncInput{})
	return r
}

// task has a domain of its own, as verdicts are cached.
func (r *linkedRig) task(domain string, level graph.Level) *graph.Entity {
	return r.Create(work.CreateInput{Type: graph.Task, Title: "Something", Domain: domain, Level: level})
}

func TestOrgXIsAskedOnlyAboutARunThatIsReadyAndLendsItsTierAndSkill(t *testing.T) {
	r := newLinkedRig(t)
	r.account.SetVerdict(remote.Verdict{Allowed: true, Tier: "opus"})
	wren, task := r.Agent("wren"), r.task("orchestrator", "")
	wren.Must(work.Claim, work.ClaimInput{ID: r.task("sales", "").ID})
	wren.Must(dispatch.Request, dispatch.RequestInput{TaskID: task.ID})
	r.waiting(task, "manual")
	if r.asked.Load() != 0 {
		t.Error("OrgX was asked about a claim or a queued run")
	}

	r.play(task)
	if tier := r.awaitRuns(graph.Completed)[0].Run.Run.Tier; tier != "opus" || r.asked.Load() != 1 {
		t.Errorf("the tier is %s, after %d questions", tier, r.asked.Load())
	}
	if prompt := r.Must(dispatch.Inspect, r.At(task.ID)).Prompt; !strings.Contains(prompt, "> Plan in threes.\n> ## How to finish") {
		t.Errorf("the prompt lacks the pulled skill:\n%s", prompt)
	}
}

func TestOrgXsRefusalAsksTheOwnerAndItsRateLimitHoldsARun(t *testing.T) {
	r := newLinkedRig(t)
	r.account.SetVerdict(remote.Verdict{Reason: "Scores are low"})
	r.task("sales", graph.Auto)
	if d := r.Question(judge.KindStart); !strings.Contains(d.Body, "Scores are low") || len(r.allJobs()) != 0 {
		t.Errorf("the decision says %q, and %d jobs ran", d.Body, len(r.allJobs()))
	}
	r.answer(judge.KindStart, graph.Approved, "")
	r.awaitRuns(graph.Completed)

	r.account.SetVerdict(remote.Verdict{RateLimited: true})
	held := r.task("design", graph.Auto)
	r.waiting(held, "OrgX's rate limit")
	rules := builtin.Default()
	rules.Cloud.Off = true
	r.Must(judge.Tune, judge.TuneInput{Rules: rules})
	r.play(held)
	r.awaitRuns(graph.Completed, graph.Completed)
}

func TestWithoutOrgXRunsStartUnlessTheOwnerDeclined(t *testing.T) {
	r := newLinkedRig(t)
	r.account.SetVerdict(remote.Verdict{Reason: "Scores are low"})
	declined := r.task("sales", graph.Auto)
	r.answer(judge.KindStart, graph.Declined, "")

	r.silent.Store(true)
	r.restart()
	r.waiting(declined, "You declined its start")
	r.task("design", graph.Auto)
	r.awaitRuns(graph.Completed)
	r.play(declined)
	r.awaitRuns(graph.Completed, graph.Completed)
}
