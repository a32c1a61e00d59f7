package roadmap_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"orghub/core/connect/telegram/fake"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/roadmap"
	"orghub/core/roadmap/topics"
	"orghub/core/work"
)

func crlf(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

const tidewatch = `# Tidewatch

## 🗺️ Roadmap

### v0.9 (shipped 2026-05-05): First tables
- [x] Import harbour stations

### v0.10: Offline
* [ ] Cache seven days
* [ ] Show forecast age

### v0.11: Faster start
- [ ] Trim the bundle

## Outcomes
- [ ] Tides can be read with no signal

## Guardrails
- Never show a forecast without its age.

## Change History
| Date | Version | Author | Change |
|---|---|---|---|
`

func TestFromLaunchToShipped(t *testing.T) {
	t.Parallel()
	r := newRig(t, roadmap.Terms{DevOwner: new("Quill"), AutoAdvance: new(true)}, func(_ context.Context, job worker.Job) worker.Outcome {
		_, rest, _ := strings.Cut(job.Prompt, "Its open outcomes:\n> - ")
		outcome, _, _ := strings.Cut(rest, ":")
		return worker.Outcome{Final: `Here is my plan. {"no_improvements":false,"version":"v0.10","title":"Offline","rationale":"Signal is poor at sea.","tasks":[
			{"title":"Cache seven days","kind":"feature","impact":"high","effort":"small","done_when":"It works offline.","outcome_ids":["` + outcome + `"]},
			{"title":"Show forecast age","kind":"feature","impact":"","effort":"","done_when":"","outcome_ids":[]}]}`}
	})
	path := r.withRepository()
	write(t, path, crlf(tidewatch))
	hubtest.Eventually(t, "the document is picked up", func() bool { return r.stages() == "0.9:shipped 0.10:planned 0.11:planned" })

	r.Must(topics.Set, topics.SetInput{InWorkspace: r.In(), Group: fake.Group, Usernames: map[string]string{"quill": "@quill_bot"}})

	launched := r.Must(roadmap.Launch, r.At(r.project.ID))
	proposal := r.Question(roadmap.KindProposal)
	mentions(t, proposal.Body, "v0.10: Offline", "Signal is poor", "1. Cache seven days", "2. Show forecast age")
	mentions(t, proposal.Decision.IfApproved, "Quill", "v0.10 starts now", "2 runs at up to $3.00 each, $6.00 in all")
	r.Expect(graph.Done, launched.Task)
	r.Refused(roadmap.Launch, r.At(r.project.ID), fault.Conflict, "has a proposal already")

	// The next version is bound to an outcome, and approved ahead of its turn.
	bound := r.version("0.11", roadmap.VersionInput{SuccessCriteria: new("It starts within a second"), Target: new(1.0), Comparator: new(graph.Comparator("lte")), Measured: new(2.5)})
	mentions(t, r.Must(roadmap.SetHorizon, roadmap.HorizonInput{OnRoadmap: r.on(), Approve: []string{"0.11"}}).Message, "waits for v0.10")
	if queued := r.runs(graph.Queued); len(queued) != 1 || len(r.runs()) != 2 {
		t.Fatalf("%d runs are queued; want one that waits, beside the proposal's", len(queued))
	}

	r.approve(proposal)
	hubtest.Eventually(t, "both versions' tickets are done", func() bool { return r.Get(bound).Status == graph.InReview })
	r.expectStages("0.9:shipped 0.10:shipped* 0.11:current*")
	asked, worked := r.jobs()
	mentions(t, asked[0].Prompt, "at most 8 tasks", "v0.10 (planned) Offline", "Never show a forecast without its age.")
	if len(worked) != 3 || worked[0].Agent != "Quill" {
		t.Fatalf("%d tickets were run; want 3, by Quill", len(worked))
	}
	mentions(t, worked[2].Prompt, "Trim the bundle", "Never show a forecast without its age.")
	page := r.page()
	if o := page.Outcomes[0]; o.DoneAt.IsZero() || o.Tasks != (roadmap.Tally{Done: 1, Total: 1}) || page.Versions[2].Metric != "unmet" {
		t.Errorf("the outcome is %+v and the metric %s; want it done, and unmet", o, page.Versions[2].Metric)
	}
	shipped := page.Versions[1].Milestone
	mentions(t, r.comments(shipped, roadmap.KindSummary)[0].Body, "v0.10 shipped", "Cache seven days")

	today := shipped.Version.ShippedAt.Local().Format(time.DateOnly)
	want := crlf(strings.NewReplacer("v0.10:", "v0.10 (shipped "+today+"):", "* [ ]", "* [x]", "v0.11:", "v0.11 (current):").Replace(tidewatch) +
		"| " + today + " | 0.10 | Quill | Shipped: Offline |\n")
	hubtest.Eventually(t, "VISION.md says so, with no other change", func() bool { return read(t, path) == want })

	// Neither the owner's word nor an agent's figure ships it.
	r.Refused(work.Update, r.To(bound, graph.Done), fault.Conflict, "metric is not met")
	r.Refused(roadmap.SaveVersion, roadmap.VersionInput{VersionRef: r.ref("0.11"), Stage: graph.Shipped}, fault.Conflict, "metric is not met")
	quill := r.Agent("Quill")
	quill.Must(roadmap.SaveVersion, roadmap.VersionInput{VersionRef: r.ref("0.11"), Measured: new(1.4)})
	quill.Must(roadmap.SaveVersion, roadmap.VersionInput{VersionRef: r.ref("0.11"), Measured: new(0.8)})
	if v := r.Get(bound).Version; *v.Measured != 1.4 || v.Stage != graph.Current || len(r.comments(bound, roadmap.KindUnmet)) != 1 {
		t.Fatalf("it is %s at %v; want it current at 1.4, with one comment", v.Stage, *v.Measured)
	}
	r.approve(r.Question(roadmap.KindMeasurement))
	r.expectStages("0.9:shipped 0.10:shipped* 0.11:shipped*")
	mentions(t, r.Must(roadmap.GetVision, r.At(r.project.ID)).Content, "### v0.11 (shipped ", "- [x] Trim the bundle", "| 0.11 | Quill |")
	if log := git(t, filepath.Dir(path), "log", "--oneline"); strings.Count(log, "\n") != 1 {
		t.Errorf("the checkout has gained commits:\n%s", log)
	}

	// Two tickets may run at once, so only the first topic's ends have one order.
	posts := map[string]string{}
	hubtest.Eventually(t, "both topics have their summary", func() bool {
		clear(posts)
		for _, m := range r.chat.Messages() {
			posts[m.Topic] += strings.Fields(m.Text)[0]
		}
		return strings.HasSuffix(posts["Tidewatch v0.11"], "🏁")
	})
	if first := posts["Tidewatch v0.10"]; !slices.Contains([]string{"🚀⚙️✅⚙️✅🏁", "🚀⚙️⚙️✅✅🏁"}, first) || posts["Tidewatch v0.11"] != "🚀⚙️✅🏁" || len(posts) != 2 {
		t.Errorf("the topics hold %q", posts)
	}
	mentions(t, r.chat.Messages()[0].Text, "v0.10 has started: 2 tasks", "Cache seven days", "\n@quill_bot")

	// A restart repeats nothing, and a deleted topic is made again.
	said := len(r.chat.Messages())
	r.chat.DeleteTopics()
	if err := r.hub.Close(); err != nil {
		t.Fatal(err)
	}
	r.boot(t)
	r.Must(dispatch.Handoff, dispatch.HandoffInput{Target: r.At(r.List(work.ListInput{Type: graph.Task, ParentID: bound.ID})[0].ID), Message: "Mind the fonts"})
	hubtest.Eventually(t, "the handoff is posted", func() bool { return len(r.chat.Messages()) > said })
	mentions(t, r.chat.Messages()[said].Text, "🔧", "Mind the fonts")
}

func TestAnErrandOutlastsItsFailuresAndLeavesNoEdits(t *testing.T) {
	t.Parallel()
	underWay := make(chan struct{})
	r := newRig(t, roadmap.Terms{Lifecycle: new(graph.BAU), Proposes: new(true)},
		func(context.Context, worker.Job) worker.Outcome { return worker.Outcome{Failure: "it crashed"} },
		say(`{"no_improvements":false,"tasks":"many"}`),
		// After the owner's retry:
		func(ctx context.Context, _ worker.Job) worker.Outcome {
			close(underWay)
			<-ctx.Done()
			return worker.Outcome{Failure: "killed"}
		},
		say(`{"no_improvements":false,"version":"1.0","tasks":[{"title":"a"},{"title":"b"},{"title":"c"}]}`),
		say(`{"no_improvements":true,"version":"","tasks":[]}`),
	)
	r.hub.Advance(31 * 24 * time.Hour)
	hubtest.Eventually(t, "the cadence asks", func() bool { return r.page().Asking != nil })
	if runs := r.runs(); len(runs) != 1 || runs[0].Run.Status != graph.Queued || !strings.Contains(runs[0].Waiting, "manual") {
		t.Fatalf("the runs are %+v; want one that waits for Play", runs)
	}
	task := r.Must(roadmap.Launch, r.At(r.project.ID)).Task
	retry := r.Question("retry")
	mentions(t, retry.Body, "malformed")
	r.approve(retry)

	<-underWay
	if err := r.hub.Close(); err != nil {
		t.Fatal(err)
	}
	r.boot(t)
	hubtest.Eventually(t, "it is answered", func() bool { return r.Get(task).Status == graph.Done })
	asked, worked := r.jobs()
	mentions(t, asked[4].Prompt, "only fixes", "the lifecycle bau allows 2")
	if page := r.page(); len(worked) > 0 || page.Proposal != nil || len(page.Versions) > 0 || len(r.comments(r.project, roadmap.KindProposal)) != 1 {
		t.Errorf("%d tickets were run, and the page is %+v; want only a comment", len(worked), page)
	}
	for _, job := range asked {
		if _, err := os.Stat(filepath.Join(job.Dir, job.RunID+".txt")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("an errand's file was kept (%v)", err)
		}
	}
}

func TestAnAgentProposesOutsideARun(t *testing.T) {
	s := newStudio(hubtest.New(t), roadmap.Terms{DevOwner: new("wren")})
	wren, at := s.Agent("wren"), s.At(s.project.ID)
	s.Add(graph.Task, "Write  the DOCS", s.project)
	plan := &roadmap.Plan{Version: "0.1", Tasks: []roadmap.PlanTask{{Title: "Draw the chart"}, {Title: "draw the chart"}, {Title: "Write the docs"}, {Title: "Add units"}}}

	wren.Must(roadmap.Propose, roadmap.ProposeInput{Target: at, Plan: plan})
	wren.Refused(roadmap.Propose, roadmap.ProposeInput{Target: at, Plan: plan}, fault.Conflict, "has a proposal already")
	wren.Refused(roadmap.Approve, roadmap.ApproveInput{Target: at}, fault.NeedsHuman)
	s.Must(roadmap.Reject, roadmap.RejectInput{Target: at, Reason: "Charts come later."})
	mentions(t, wren.Must(roadmap.Prompt, at).Prompt, "Charts come later.", "Draw the chart")
	wren.Refused(roadmap.Propose, roadmap.ProposeInput{Target: at, Plan: plan}, fault.Conflict, "cadence", "weekly")
	wren.Refused(roadmap.Launch, at, fault.Conflict, "cadence")

	asking := s.Must(roadmap.Launch, at).Task
	wren.Must(roadmap.Propose, roadmap.ProposeInput{Target: at, Plan: plan})
	s.Expect(graph.Done, asking)
	created := s.Must(roadmap.Approve, roadmap.ApproveInput{Target: at}).Created
	if len(created) != 2 || created[0].Number == created[1].Number || created[0].Assignee != "wren" {
		t.Fatalf("it made %+v; want two tickets for wren, each with its own number", created)
	}
	for _, again := range []*roadmap.Plan{nil, plan} {
		s.Must(roadmap.Approve, roadmap.ApproveInput{Target: at, Plan: again})
	}
	s.expectStages("0.1:current*")
	if page := s.page(); page.Versions[0].Tasks.Total != 3 || page.Columns != (roadmap.Columns{Todo: 3, Done: 1}) || len(s.runs(graph.Queued)) != 3 {
		t.Errorf("the version has %+v and the board %+v; want 3 tickets, each with a run", page.Versions[0].Tasks, page.Columns)
	}

	s.Refused(roadmap.Save, roadmap.SaveInput{InWorkspace: s.In(), ID: s.project.ID, Lifecycle: new(graph.Mature), Cadence: new(graph.Cadence("daily"))}, fault.InvalidInput, "biweekly")
	s.Must(roadmap.Save, roadmap.SaveInput{InWorkspace: s.In(), ID: s.project.ID, Lifecycle: new(graph.Sunset)})
	s.Refused(roadmap.Launch, at, fault.Conflict, "sunset")
}
