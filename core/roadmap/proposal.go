package roadmap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
	"orghub/core/store"
)

func (s *Service) propose(c *op.Call, tx *store.Tx, in ProposeInput) (out Changed, err error) {
	if (in.Plan != nil) == in.NoImprovements {
		return out, fault.Invalid("plan", "or else no_improvements must be given, and not both")
	}
	project, err := findProject(c, tx.View, in.ID)
	if err != nil {
		return out, err
	}
	return s.receive(c, tx, project, in.Plan)
}

func projectOf(v *store.View, task *graph.Entity) (*graph.Entity, error) {
	project, err := projectAbove(v, task)
	if err == nil && project == nil {
		err = fault.New(fault.Conflict, "%s is no longer part of a project", task.Name())
	}
	return project, err
}

func (s *Service) takeAnswer(c *op.Call, tx *store.Tx, run *graph.Entity, a answer) (string, error) {
	task, err := tx.Get(run.ParentID)
	if err != nil || task.Status.Closed() {
		return "Its task was closed meanwhile, so its answer was not needed.", err
	}
	project, err := projectOf(tx.View, task)
	if err != nil {
		return "", err
	}
	plan := &a.Plan
	if a.NoImprovements {
		plan = nil
	} else if err := op.Check(a.Plan); err != nil {
		return "", fmt.Errorf("its plan was refused: %w", err)
	}
	out, err := s.receive(c, tx, project, plan)
	return out.Message, err
}

// receive puts a plan to the owner, or notes that there is none, and closes the task that asked.
func (s *Service) receive(c *op.Call, tx *store.Tx, project *graph.Entity, plan *Plan) (out Changed, err error) {
	if _, err := takeTurn(c, tx.View, project); err != nil {
		return out, err
	}
	if plan == nil {
		out.Message = "Nothing was found worth a new version."
		err = note(tx, project, KindProposal, out.Message)
	} else {
		out.Message = labelOf(vision.Name(plan.Version)) + " is proposed, and waits for the owner's answer."
		out.Decision, err = s.askAboutPlan(c, tx, project, plan)
	}
	if err != nil {
		return out, err
	}
	return out, s.endTurn(c, tx, project, out.Message)
}

// endTurn closes the task that asked for a proposal, with what came of it as its proof.
func (s *Service) endTurn(c *op.Call, tx *store.Tx, project *graph.Entity, result string) error {
	t, _, err := turns.Get(tx.View, project.ID)
	if err != nil {
		return err
	}
	task, err := t.openTask(tx.View)
	if task != nil {
		err = asHub(c, tx, func(tx *store.Tx) error {
			proof := &graph.Entity{Type: graph.Receipt, ParentID: task.ID, Title: result, Receipt: &graph.Proof{Evidence: []string{result}}}
			if err := s.Work.Add(c, tx, proof); err != nil {
				return err
			}
			_, err := s.edit(c, tx, task.ID, func(e *graph.Entity) { e.Status = graph.Done })
			return err
		})
	}
	if err != nil {
		return err
	}
	return turns.Put(tx, project.ID, turn{At: tx.Now()})
}

// check holds a plan to its project's lifecycle, and returns its version, which may be a draft.
func (p *Plan) check(r roadmap) (*graph.Entity, error) {
	terms := r.project.Project
	if budget := budgetOf(terms); len(p.Tasks) > budget {
		return nil, fault.Invalid("plan", "has %s, and the lifecycle %s allows %d; give fewer", graph.Count(len(p.Tasks), "task"), lifecycleOf(terms), budget)
	} else if len(p.Tasks) == 0 {
		return nil, fault.Invalid("plan", "has no tasks; give some, or say no_improvements")
	}
	for _, t := range p.Tasks {
		if lifecycleOf(terms) == graph.BAU && !slices.Contains([]string{"", "bug"}, t.Kind) {
			return nil, fault.Invalid("plan", "has a task of the kind %q, and the lifecycle bau allows only fixes; give only bugs", graph.Clip(t.Kind, 40))
		}
		if i := slices.IndexFunc(t.OutcomeIDs, func(id string) bool { return indexOfOutcome(terms, id) < 0 }); i >= 0 {
			return nil, fault.Invalid("plan", "names the outcome %q, which the project does not have; give ids from project.get", graph.Clip(t.OutcomeIDs[i], 60))
		}
		ticket := t.ticket(terms, "")
		ticket.Status = graph.Todo
		if err := ticket.Validate(); err != nil {
			return nil, fault.Invalid("plan", "has a task whose %v", err)
		}
	}
	if err := graph.CheckLine("plan.title", graph.OneLine(p.Title), graph.MaxTitle); err != nil {
		return nil, err
	}
	return r.firstOrDraft(p.Version)
}

func errOver(version *graph.Entity) error {
	return fault.New(fault.Conflict, "%s has shipped or was cancelled; give the plan a new version", label(version))
}

func (s *Service) askAboutPlan(c *op.Call, tx *store.Tx, project *graph.Entity, plan *Plan) (*graph.Entity, error) {
	r, err := roadmapOf(tx.View, project)
	if err != nil {
		return nil, err
	}
	version, err := plan.check(r)
	if err != nil {
		return nil, err
	}
	if !isOpen(version) {
		return nil, errOver(version)
	}
	runs, err := runsFor(tx.View, project, version, plan.Tasks)
	if err != nil {
		return nil, err
	}
	runs = min(runs, maxPlayed)
	cost, err := spending(tx.View, runs)
	if err != nil {
		return nil, err
	}
	return s.ask(c, tx, project, &graph.Entity{
		Title: fmt.Sprintf("Approve %s of “%s”?", label(version), project.Title), Body: plan.show(version),
		Decision: &graph.Question{
			Kind: KindProposal, IfApproved: fmt.Sprintf("Its tasks become tickets for %s. %s %s", cmp.Or(project.Project.DevOwner, "any agent"), when(r, version), cost),
			IfDeclined: "Nothing is built. The next proposer is told your note.",
		},
	}, request{Plan: plan, Runs: runs})
}

// show writes a plan out for the owner.
func (p *Plan) show(version *graph.Entity) string {
	var text strings.Builder
	heading := strings.TrimSuffix(label(version)+": "+graph.OneLine(p.Title), ": ")
	text.WriteString(strings.TrimSpace(heading+"\n\n"+graph.Clip(p.Rationale, graph.MaxAnswer)) + "\n\n")
	planned := map[string]bool{}
	for i, t := range p.Tasks {
		planned[vision.Key(t.Title)] = true
		fmt.Fprintf(&text, "%d. %s\n", i+1, graph.OneLine(t.Title))
		for pair := range slices.Chunk([]string{"Impact", t.Impact, "Effort", t.Effort, "Done when", t.DoneWhen}, 2) {
			if pair[1] != "" {
				fmt.Fprintf(&text, "   - %s: %s\n", pair[0], graph.OneLine(pair[1]))
			}
		}
	}
	for _, item := range itemsAsTasks(version) {
		if !planned[vision.Key(item.Title)] {
			fmt.Fprintf(&text, "\nThe plan leaves out the roadmap's item “%s”.\n", item.Title)
		}
	}
	return text.String()
}

// Adopt is the step after the owner answers a proposal. A decline needs nothing: its reason is in the decision.
func (s *Service) Adopt(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	if d.Status != graph.Approved {
		return nil
	}
	asked, err := requestOf(d)
	if err != nil {
		return err
	}
	project, err := findProject(c, tx.View, d.ParentID)
	if err == nil {
		_, err = s.adopt(c, tx, project, cmp.Or(asked.Plan, new(Plan)), asked.Runs)
	}
	return err
}

// adopt makes a plan a version with tickets, and starts it if it is its turn.
func (s *Service) adopt(c *op.Call, tx *store.Tx, project *graph.Entity, plan *Plan, runs int) (out Changed, err error) {
	r, err := roadmapOf(tx.View, project)
	if err != nil {
		return out, err
	}
	before, err := r.firstOrDraft(plan.Version)
	if err != nil {
		return out, err
	}
	if covers(before, plan) {
		return out, out.tell(tx.View, project, before.ID)
	} else if !isOpen(before) {
		return out, errOver(before)
	}
	e := before.Clone()
	e.Title, e.Body = cmp.Or(titleOf(e), graph.OneLine(plan.Title), e.Title), cmp.Or(e.Body, plan.Rationale)
	if err := s.keep(c, tx, before, e); err != nil {
		return out, err
	}
	if out.Created, err = s.grant(c, tx, project, e.ID, plan.Tasks); err != nil {
		return out, err
	}
	if err := s.play(c, tx, e.ID, &runs, &out); err != nil {
		return out, err
	}
	if err := advance(tx, project, e.ParentID); err != nil {
		return out, err
	}
	return out, out.tell(tx.View, project, e.ID)
}

// covers reports whether a version has started with all of a plan, so that approving it is a repeat.
func covers(version *graph.Entity, plan *Plan) bool {
	return version.Version.Approved && !version.Planned() && !slices.ContainsFunc(plan.Tasks, func(t PlanTask) bool {
		item := itemTitled(version.Version, t.Title)
		return item == nil || item.TaskID == ""
	})
}

func (s *Service) approve(c *op.Call, tx *store.Tx, in ApproveInput) (out Changed, err error) {
	r, err := findRoadmap(c, tx.View, OnRoadmap{Target: in.Target})
	if err != nil {
		return out, err
	}
	last, err := tx.First(r.project.WorkspaceID, questionKey(KindProposal, r.project))
	if err != nil {
		return out, err
	}
	if in.Plan != nil {
		return s.approveOwn(c, tx, r, in.Plan, last)
	}
	if last == nil || last.Status != graph.Pending && last.Status != graph.Approved {
		return out, errNoProposal(r.project)
	}
	asked, err := requestOf(last)
	if err != nil {
		return out, err
	}
	if last.Status == graph.Approved { // a repeat, which must not undo a later revocation
		out.Message = "That proposal was approved already."
	} else if out, err = s.adopt(c, tx, r.project, cmp.Or(asked.Plan, new(Plan)), asked.Runs); err == nil {
		last.Status = graph.Approved
		err = s.Decisions.Settle(c, tx, last)
	}
	out.Decision = last
	return out, err
}

func (s *Service) approveOwn(c *op.Call, tx *store.Tx, r roadmap, plan *Plan, last *graph.Entity) (out Changed, err error) {
	version, err := plan.check(r)
	if err != nil {
		return out, err
	}
	if !covers(version, plan) {
		if last != nil && last.Status == graph.Pending {
			err = s.Decisions.Cancel(c, tx, last)
		}
		if err = cmp.Or(err, s.endTurn(c, tx, r.project, "The owner gave a plan for "+label(version)+".")); err != nil {
			return out, err
		}
	}
	return s.adopt(c, tx, r.project, plan, maxPlayed)
}

func errNoProposal(project *graph.Entity) error {
	return fault.New(fault.Conflict, "%s has no proposal waiting; project.launch asks for one", project.Name())
}

func (s *Service) reject(c *op.Call, tx *store.Tx, in RejectInput) (out Changed, err error) {
	project, err := findProject(c, tx.View, in.ID)
	if err != nil {
		return out, err
	}
	d, err := pendingProposal(tx.View, project)
	if d == nil {
		return out, cmp.Or(err, errNoProposal(project))
	}
	d.Status, d.Decision.Note = graph.Declined, in.Reason
	return Changed{Decision: d, Message: "The proposal is declined. The next proposer is told why."}, s.Decisions.Settle(c, tx, d)
}
