package judge_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/activity"
	"orghub/core/decision"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/judge"
	"orghub/core/policy"
	"orghub/core/work"
	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

// write saves a module that always gives one answer, of under 64 bytes.
func write(t *testing.T, path, answer string) string {
	t.Helper()
	sized := func(content string) string { return string(binary.AppendUvarint(nil, uint64(len(content)))) + content }
	wasm := "\x00asm\x01\x00\x00\x00" +
		"\x01" + sized("\x02\x60\x01\x7f\x01\x7f\x60\x02\x7f\x7f\x01\x7e") + "\x03" + sized("\x02\x00\x01") + "\x05" + sized("\x01\x00\x01") +
		"\x07" + sized("\x03\x06memory\x02\x00\x05alloc\x00\x00\x08evaluate\x00\x01") +
		"\x0a" + sized("\x02"+sized("\x00\x41\x80\x08\x0b")+sized("\x00\x42"+sized(answer)[:1]+"\x0b")) +
		"\x0b" + sized("\x01\x00\x41\x00\x0b"+sized(answer))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(wasm), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// awaitLog waits until the newest change is to a policy, and fits.
func awaitLog(owner *hubtest.User, what string, fits func(*graph.Change) bool) {
	hubtest.Eventually(owner.T, what, func() bool {
		c := owner.Must(activity.List, activity.ListInput{Limit: 1}).Items[0]
		return c.Type == graph.Policy && fits(c)
	})
}

func TestAModuleIsReplayedShadowedEnforcedAndRemoved(t *testing.T) {
	h := hubtest.Start(t, t.TempDir())
	owner := h.Owner(t)
	wren := owner.Agent("wren")
	claim := func() work.ClaimInput { return work.ClaimInput{ID: owner.Add(graph.Task, "Deploy", nil).ID} }
	const freeze = `{"outcome":"deny","reason":"no deploys today"}`

	wren.Must(work.Claim, claim())
	wren.Refused(work.Update, work.UpdateInput{ID: "#1", Status: graph.Done}, fault.PolicyDenied)
	diff := owner.Must(judge.Replay, judge.ReplayInput{Path: write(t, filepath.Join(t.TempDir(), "freeze.wasm"), freeze)})
	if diff.Replayed != 2 || diff.Changed != 1 || diff.Items[0].Ruling.Input.Via != judge.ViaClaim || diff.Items[0].After.Module != "freeze.wasm" {
		t.Errorf("the replay gave %+v; want only the claim changed", diff)
	}

	wren.Refused(judge.SetMode, judge.ModeInput{Name: "freeze", Mode: policy.Off}, fault.NeedsHuman)
	owner.Must(judge.SetMode, judge.ModeInput{Name: "freeze", Mode: policy.Shadow})
	path := write(t, filepath.Join(h.Data.Plugins(), "freeze.wasm"), freeze)
	awaitLog(owner, "the module shows with its hash", func(c *graph.Change) bool { return c.Hash == diff.Hash && c.Status == graph.Shadow })
	wren.Must(work.Claim, claim())
	if steps := owner.Must(judge.Verdicts, judge.VerdictsInput{Limit: 1}).Items[0].Verdict.Steps; !steps[1].Shadow || steps[1].Output.Outcome != sdk.Deny {
		t.Errorf("the shadow's step is %+v", steps)
	}

	owner.Must(judge.SetMode, judge.ModeInput{Name: "freeze.wasm", Mode: policy.Enforce})
	stopped := claim()
	for range 2 {
		wren.Refused(work.Claim, stopped, fault.PolicyDenied, "no deploys today (policy: freeze.wasm)")
	}
	refusals := owner.List(work.ListInput{Type: graph.Refusal, ParentID: stopped.ID})
	if len(refusals) != 1 || refusals[0].Source != "freeze.wasm" || refusals[0].Assignee != "wren" {
		t.Fatalf("the task's refusals are %+v; want one", refusals)
	}
	wren.Refused(work.Archive, wren.At(refusals[0].ID), fault.InvalidInput)
	if why := wren.Must(judge.Explain, wren.At(stopped.ID)); len(why.Past) != 2 || len(why.Now) != 5 || why.Now[0].Verdict.Module != "freeze.wasm" {
		t.Errorf("the explanation is %+v", why)
	}

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	awaitLog(owner, "the removal shows", func(c *graph.Change) bool { return c.Action == graph.Archived })
	wren.Must(work.Claim, stopped)

	var seen []string
	for in := (judge.VerdictsInput{Limit: 4}); len(seen) == 0 || in.Cursor != ""; {
		page := owner.Must(judge.Verdicts, in)
		for _, r := range page.Items {
			seen = append(seen, string(r.Verdict.Outcome))
		}
		in.Cursor = page.NextCursor
	}
	if got := strings.Join(seen, " "); got != "allow deny deny allow deny allow" {
		t.Errorf("the stored verdicts are: %s", got)
	}
}

func TestAnAskIsWaivedOnlyForThatTaskAndABrokenModuleCanBeSwitchedOff(t *testing.T) {
	dir := t.TempDir()
	path := write(t, filepath.Join(dir, "plugins", "careful.wasm"), `{"outcome":"ask","reason":"billing work"}`)
	owner := hubtest.Start(t, dir).Owner(t)
	wren := owner.Agent("wren")
	first, second := work.ClaimInput{ID: owner.Add(graph.Task, "One", nil).ID}, work.ClaimInput{ID: owner.Add(graph.Task, "Two", nil).ID}

	id, _ := wren.Refused(work.Claim, first, fault.NeedsHuman, "billing work").Details["decision_id"].(string)
	if d := owner.Must(decision.Resolve, decision.ResolveInput{ID: id, Outcome: graph.Approved}); !strings.Contains(d.Body, "careful.wasm") {
		t.Errorf("the decision does not name the rule: %q", d.Body)
	}
	wren.Must(work.Claim, first)

	write(t, path, `nonsense`)
	awaitLog(owner, "the new file shows", func(c *graph.Change) bool { return c.Old["hash"] != nil })
	wren.Refused(work.Claim, second, fault.PolicyDenied, "careful.wasm is broken")
	if warnings := owner.Must(hub.Status, owner.In()).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Remedy, "orghub policy off") {
		t.Errorf("the warnings are %+v", warnings)
	}
	owner.Must(judge.SetMode, judge.ModeInput{Name: "careful", Mode: policy.Off})
	wren.Must(work.Claim, second)
}

func TestTunedRulesHoldAtOnceAndAfterARestart(t *testing.T) {
	dir := t.TempDir()
	h := hubtest.Start(t, dir)
	owner := h.Owner(t)
	wren := owner.Agent("wren")
	task := owner.Add(graph.Task, "Task", nil)
	wren.Prove(task)

	rules := builtin.Default()
	rules.Quality.Bar = 9
	owner.Refused(judge.Tune, judge.TuneInput{Rules: rules}, fault.InvalidInput, "bar")
	rules.Quality.Bar, rules.Proof.Strictness = 3, "verified"
	wren.Refused(judge.Tune, judge.TuneInput{Rules: rules}, fault.NeedsHuman)
	owner.Must(judge.Tune, judge.TuneInput{Rules: rules})
	awaitLog(owner, "the tuning shows", func(c *graph.Change) bool { return c.Actor == graph.TheOwner })
	wren.Refused(work.Update, wren.To(task, graph.Done), fault.PolicyDenied, "receipt")

	if err := h.Close(); err != nil {
		t.Fatal(err)
	}
	h = hubtest.Start(t, dir)
	wren.Client.Hub = h.Address
	wren.Refused(work.Update, wren.To(task, graph.Done), fault.PolicyDenied, "receipt")
	rules.Proof.Strictness = "off"
	h.Owner(t).Must(judge.Tune, judge.TuneInput{Rules: rules})
	wren.Must(work.Update, wren.To(wren.Add(graph.Task, "No proof", nil), graph.Done))
}
