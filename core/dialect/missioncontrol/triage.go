package missioncontrol

import (
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline"
	mc "orghub/core/transfer/missioncontrol"
)

func getTriage(c *call, task *graph.Entity, _ row) (any, error) { return c.triageOf(task) }

func putTriage(c *call, task *graph.Entity, state row) (any, error) {
	return c.setTriage(mc.TriageInput{Target: at(task), State: state, Replace: true})
}

func patchTriage(c *call, task *graph.Entity, state row) (any, error) {
	return c.setTriage(mc.TriageInput{Target: at(task), State: state})
}

func (c *call) setTriage(in mc.TriageInput) (any, error) {
	task, err := c.do(mc.SetTriage, in)
	if err != nil {
		return nil, err
	}
	return c.triageOf(task)
}

// withTriage writes the triage state that came among a task's columns, if one did.
func (c *call) withTriage(task *graph.Entity, args row) (*graph.Entity, error) {
	if !args.Has(mc.TriageColumn) {
		return task, nil
	}
	state, err := op.Decode[row]([]byte(args.Text(mc.TriageColumn)))
	if err != nil {
		return nil, fault.Invalid(mc.TriageColumn, "must be a JSON object, or null")
	}
	return c.do(mc.SetTriage, mc.TriageInput{Target: at(task), State: state, Replace: true})
}

// triageOf gives a task's triage state, or null if it has none.
func (c *call) triageOf(task *graph.Entity) (any, error) {
	state := mc.TriageState(mc.Kept(task))
	if task.Flow != nil && !task.Flow.Part {
		if err := c.addFindings(task, state); err != nil {
			return nil, err
		}
	}
	decisions, err := c.under(task, graph.Decision)
	decisions = slices.DeleteFunc(decisions, func(d *graph.Entity) bool { return !mc.IsQuestion(d) })
	if len(decisions) == 0 && len(state) == 0 {
		return nil, err
	}
	slices.Reverse(decisions)
	state["questions"] = each(decisions, mc.ShowQuestion)
	return state, err
}

// addFindings gives a state what the pipeline's own triage found.
func (c *call) addFindings(task *graph.Entity, state row) error {
	runs, err := c.under(task, graph.Run)
	i := slices.IndexFunc(runs, func(run *graph.Entity) bool { return run.Run.Errand == "triage" && run.Status == graph.Completed })
	if i < 0 {
		return err
	}
	state["triage_reasoning"] = runs[i].Run.Result
	overview, err := c.do(pipeline.List, pipeline.ListInput{WorkspaceID: task.WorkspaceID, ID: task.ID})
	for _, card := range overview.Items {
		repos := []row{}
		for _, standing := range append(card.Parts, card.Standing) {
			if project, repo, named := strings.Cut(standing.GitHub, "/"); named {
				repos = append(repos, row{"project": project, "repo": repo})
			}
		}
		state["triage_repos"] = repos
	}
	return err
}
