package demo

import (
	"context"
	"encoding/json/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
)

// A scene is what one run does.
type scene struct {
	steps   []string // its log
	files   snapshot
	usd     float64
	final   any    // its last message
	failure string // or why it fails
	slow    bool   // it lasts long enough to be found running, and stopped
}

// slowness is how many times longer a slow scene's steps take.
const slowness = 10

type report struct {
	Status    string     `json:"status"`
	Summary   string     `json:"summary"`
	Questions []question `json:"decisions_needed"`
}

type question struct {
	Question string         `json:"question"`
	Summary  string         `json:"summary"`
	Options  []string       `json:"options"`
	Urgency  graph.Priority `json:"urgency"`
}

func done(summary string) report { return report{Status: "completed", Summary: summary} }

func asks(q question) report {
	return report{Status: "needs_decision", Summary: q.Question, Questions: []question{q}}
}

// An actor is a runtime that plays scenes instead of calling a model.
type actor struct {
	// skip stands in for a step's time while there is no pace, as in the week gone by.
	skip func()

	mu      sync.Mutex
	pace    time.Duration
	scripts map[string][]scene // the scenes still to come, by task
}

func (a *actor) learn(task string, scenes ...scene) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripts[task] = scenes
}

func (a *actor) setPace(pace time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pace = pace
}

func (*actor) Locate(worker.Setup) (string, error) { return "(a script of the demo)", nil }

func (a *actor) Run(ctx context.Context, job worker.Job, events worker.Events) (out worker.Outcome, err error) {
	s, pace, played := a.next(job)
	events.Started(false)
	out.Usage = usage(0)
	for i, step := range s.steps {
		events.Log(step)
		out.Usage = usage(s.usd * float64(i+1) / float64(len(s.steps)))
		events.Usage(out.Usage)
		if pace == 0 {
			a.skip()
		}
		select {
		case <-ctx.Done():
			return out, nil
		case <-time.After(pace):
		}
	}
	played()
	final, err := json.Marshal(s.final)
	if err != nil {
		return out, err
	}
	out.Final, out.Failure, out.Permanent = string(final), s.failure, true
	return out, write(job.Dir, s.files)
}

// next picks a job's scene. It comes again unless played is called, as after a Stop.
func (a *actor) next(job worker.Job) (s scene, pace time.Duration, played func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for key, errand := range errands {
		if strings.Contains(string(job.Schema), `"`+key+`"`) {
			return errand, a.pace, func() {}
		}
	}
	for task, scenes := range a.scripts {
		if len(scenes) > 0 && slices.Contains(job.Env, "ORGX_TASK_ID="+task) {
			if s, pace = scenes[0], a.pace; s.slow {
				pace *= slowness
			}
			return s, pace, func() { a.learn(task, scenes[1:]...) }
		}
	}
	return anyTask(job.RunID), a.pace, func() {}
}

func usage(usd float64) graph.Usage {
	return graph.Usage{InputTokens: int64(usd * 90_000), OutputTokens: int64(usd * 8000), CostUSD: &usd}
}

// anyTask is the scene for a task that has no script, such as a visitor's own.
func anyTask(runID string) scene {
	return scene{
		steps: []string{"Reading the task and the company's rules", "Searching memory for earlier decisions", "Writing the change", "$ npm test", "All 214 tests pass"},
		files: snapshot{"NOTES.md": "Run " + runID + " followed the demo's script.\nA real agent's changes would be here.\n"},
		usd:   0.62, final: done("Made the change, and the tests pass. (The demo's script says that of any task.)"),
	}
}

// errands are the runs that answer a question, by a key of the answer's schema.
var errands = map[string]scene{
	"reply": {
		steps: []string{"Reading the comments"}, usd: 0.04,
		final: map[string]any{"reply": "Noted. In the demo I follow a script; a real agent would answer you here."},
	},
	"no_improvements": {
		steps: []string{"Reading VISION.md and the open outcomes", "Looking through the open tickets"}, usd: 0.21,
		final: map[string]any{
			"no_improvements": false, "version": "0.6", "title": "Less waste",
			"rationale": "Bakeries say that unsold bread is their largest cost after flour.",
			"tasks": []map[string]string{
				{"title": "Suggest tomorrow's batch sizes", "kind": "feature", "impact": "high", "effort": "medium"},
				{"title": "Discount what is left at 16:00", "kind": "feature", "impact": "medium", "effort": "small"},
			},
		},
	},
}
