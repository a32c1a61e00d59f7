package dispatch

import (
	"cmp"
	"errors"
	"slices"
	"uuid"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
	"orghub/policies/sdk"
)

// A Wish is how the caller would like a task to be run.
type Wish struct {
	Agent  string `json:"agent,omitzero" jsonschema:"Who should do it; the task's assignee unless given."`
	Domain string `json:"domain,omitzero" jsonschema:"The task's domain unless given."`
	graph.Route
}

// Check asks the policies about a run and queues nothing.
var Check = op.Op[CheckInput, Outlook]{
	Name:    "run.check",
	Summary: "Say whether a run would be allowed, and at which tier and automation level. It changes nothing.",
	Needs:   []op.Scope{op.AgentsRead},
}

// CheckInput is a task, or the title of one that does not exist yet.
type CheckInput struct {
	op.InWorkspace
	TaskID string `json:"task_id,omitzero"`
	Title  string `json:"title,omitzero"`
	Wish
}

// An Outlook is what would happen to a run.
type Outlook struct {
	Allowed    bool        `json:"allowed"`
	Reason     string      `json:"reason" jsonschema:"Why it is not allowed; empty if it is."`
	Tier       string      `json:"tier"`
	TierReason string      `json:"tier_reason"`
	Level      graph.Level `json:"level"`
	MaxCostUSD float64     `json:"max_cost_usd" jsonschema:"The budget of one run."`
}

func (s *Service) check(c *op.Call, v *store.View, in CheckInput) (out Outlook, err error) {
	task := &graph.Entity{Type: graph.Task, WorkspaceID: c.Workspace, Title: graph.Clip(in.Title, graph.MaxTitle)}
	if in.TaskID != "" {
		if task, err = c.FindType(v, "task_id", in.TaskID, graph.Task); err != nil {
			return out, err
		}
	}
	if out.Reason, err = conflictOf(checkRunnable(v, task)); err != nil {
		return out, err
	}
	if err := delegate(c, v, task, &in.Wish); fault.Is(err, fault.Forbidden) {
		out.Reason = cmp.Or(out.Reason, err.Error())
	} else if err != nil {
		return out, err
	}
	for _, question := range in.questions(c.Caller.Actor, task) {
		r, err := s.Judge.Rule(c, v, question)
		if err != nil {
			return out, err
		}
		if !r.Allows() {
			out.Reason = cmp.Or(out.Reason, r.Verdict.Reason)
		}
		switch question.Kind {
		case sdk.Routing:
			out.Tier, out.TierReason = string(r.Verdict.Tier), r.Verdict.Reason
		case sdk.AutomationLevel:
			out.Level = graph.Level(r.Verdict.Level)
		}
	}
	settings, err := readSettings(v)
	out.Allowed, out.MaxCostUSD = out.Reason == "", settings.Budgets.RunUSD
	return out, err
}

func checkRunnable(v *store.View, task *graph.Entity) error {
	if task.Status.Closed() {
		return fault.New(fault.Conflict, "%s is %s; reopen it first", task.Name(), task.Status)
	}
	if holder := work.Holder(v.Now(), task); holder != "" {
		return fault.New(fault.Conflict, "%s is claimed by %s; release it first", task.Name(), holder)
	}
	return work.CheckNotHeld(v, task)
}

// Request queues a run.
var Request = op.Op[RequestInput, *graph.Entity]{
	Name: "run.request",
	Summary: "Check a run against the policies and queue it; a task has one at a time. " +
		"The owner's request is a Play. An agent's starts only as the automation level allows.",
	Needs: []op.Scope{op.AgentsWrite},
}

// RequestInput asks for a run of a task.
type RequestInput struct {
	op.InWorkspace
	TaskID       string `json:"task_id"`
	Instructions string `json:"instructions,omitzero"`
	Wish
}

func (s *Service) request(c *op.Call, tx *store.Tx, in RequestInput) (*graph.Entity, error) {
	task, err := c.FindType(tx.View, "task_id", in.TaskID, graph.Task)
	if err != nil {
		return nil, err
	}
	if c.Caller.Unconfirmed {
		return nil, c.NeedsHuman(task.ID, "only the owner may press Play")
	}
	if err := checkRunnable(tx.View, task); err != nil {
		return nil, err
	}
	if err := delegate(c, tx.View, task, &in.Wish); err != nil {
		return nil, err
	}
	// The scheduler asks again when the run is to start. This tells the caller now.
	if _, err := s.Judge.Pass(c, tx, in.questions(c.Caller.Actor, task)[0]); err != nil {
		return nil, err
	}
	job := graph.Job{Trigger: graph.BySpawn}
	if c.IsOwner() {
		job.Trigger, job.Concurrency, job.Slice = graph.ByPlay, 1, newSliceName()
	}
	return s.Enqueue(c, tx, task, job, in.Wish, in.Instructions)
}

func newRun(task *graph.Entity, job graph.Job) *graph.Entity {
	job.Attempt = max(job.Attempt, 1)
	return &graph.Entity{Type: graph.Run, WorkspaceID: task.WorkspaceID, ParentID: task.ID, Title: task.Title, Run: &job}
}

// Enqueue queues a run of a task. A task has one at a time, so one that is queued or
// under way is returned instead.
func (s *Service) Enqueue(c *op.Call, tx *store.Tx, task *graph.Entity, job graph.Job, wish Wish, instructions string) (*graph.Entity, error) {
	if wish.Runtime != "" && s.Runtimes[wish.Runtime] == nil {
		_, problem := s.locate(Settings{}, wish.Runtime)
		return nil, fault.Invalid("runtime", "is wrong. %s", problem)
	}
	if err := graph.CheckLine("model", wish.Model, graph.MaxName); err != nil {
		return nil, err
	}
	run, err := LatestRun(tx.View, task, graph.Queued, graph.Running)
	if err != nil || run != nil && (run.Status == graph.Running || job.Trigger != graph.ByPlay) {
		return run, err
	}
	if job.Trigger == graph.ByPlay {
		p, err := newPlaces(tx.View).of(task.WorkspaceID, task.ParentID)
		if err != nil {
			return nil, err
		}
		if err := s.unpauseLane(c, tx, p.lane().ID); err != nil {
			return nil, err
		}
		putBack(tx, task)
		s.reconsider()
	} else if gone, err := isTakenOut(tx.View, task); gone || err != nil {
		return nil, cmp.Or(err, error(c.NeedsHuman(task.ID, "%s was taken out of Next Up, so only the owner may run it", task.Name())))
	}

	save := tx.Save
	if run == nil {
		run, save = newRun(task, job), tx.Create
	}
	// A Play takes over a run that was waiting, and keeps what it does not replace.
	run.Run.Trigger, run.Run.Slice, run.Run.Manner, run.Run.NotBefore = job.Trigger, job.Slice, job.Manner, job.NotBefore
	run.Run.Wanted = cmp.Or(wish.Route, run.Run.Wanted)
	run.Assignee, run.Domain, run.Body = cmp.Or(wish.Agent, run.Assignee), cmp.Or(wish.Domain, run.Domain), cmp.Or(instructions, run.Body)
	return run, save(run)
}

func newSliceName() string { return uuid.NewV4().String()[:graph.MinIDPrefix] }

// maxSlice is the most tasks that one Play queues, and sliceSizes what it does for a smaller group.
const maxSlice = 500

var sliceSizes = map[graph.Type]int{graph.Milestone: 15, graph.Workstream: 30}

func (s *Service) play(c *op.Call, tx *store.Tx, in PlayInput) (out Slice, err error) {
	if err := graph.CheckLine("slice", in.Slice, graph.MaxName); err != nil {
		return out, err
	}
	tasks, size, err := s.tasksToPlay(c, tx, &in)
	if err != nil {
		return out, err
	}
	size = min(cmp.Or(in.MaxTasks, size), maxSlice, len(tasks))
	out = Slice{Name: cmp.Or(in.Slice, newSliceName()), LeftOut: len(tasks) - size}
	for _, task := range tasks[:size] {
		out.Tasks = append(out.Tasks, task.Brief())
	}
	if in.DryRun || size == 0 {
		return out, nil
	}
	for _, task := range tasks[:size] {
		if task, err = s.clearForPlay(c, tx, task.ID, in); err != nil {
			return out, err
		}
		run, err := s.Enqueue(c, tx, task, graph.Job{Trigger: graph.ByPlay, Slice: out.Name, Manner: in.Manner}, in.Wish, in.Instructions)
		if err != nil {
			return out, err
		}
		out.Runs = append(out.Runs, run.Brief())
	}
	return out, s.checkRuntimeFor(c, tx, tasks[0], in.Wish)
}

// tasksToPlay returns the tasks that a Play names, in the order in which they
// can start, and how many of them it takes unless told.
func (s *Service) tasksToPlay(c *op.Call, tx *store.Tx, in *PlayInput) (tasks []*graph.Entity, size int, err error) {
	if len(in.IDs) == 0 {
		return nil, 0, fault.Invalid("ids", "is empty; name a task, or a group of tasks")
	}
	seen := map[string]bool{}
	for _, ref := range in.IDs {
		e, err := c.Find(tx.View, "ids", ref)
		if err != nil {
			return nil, 0, err
		}
		if !e.Type.IsWork() || e.Archived {
			return nil, 0, fault.Invalid("ids", "names %s, which is archived or is not work; name a task, or a group of tasks", e.Name())
		}
		if e.Type == graph.Task && len(in.IDs) == 1 && e.Counts().Open() == 0 {
			in.Concurrency = cmp.Or(in.Concurrency, 1) // the owner wants this one now, whatever its lane is doing
			if e.Status.Closed() && !in.IncludeDone {
				return nil, 0, checkRunnable(tx.View, e)
			}
		}
		under, err := tasksUnder(tx.View, e.ID, 10*maxSlice)
		if err != nil {
			return nil, 0, err
		}
		size += cmp.Or(sliceSizes[e.Type], maxSlice)
		for _, task := range under {
			if in.takes(task, task.ID == e.ID) && !seen[task.ID] {
				seen[task.ID], tasks = true, append(tasks, task)
			}
		}
	}
	return dependenciesFirst(tasks), size, nil
}

// takes leaves out of a group what is in planning, in review or in someone else's hands.
func (in *PlayInput) takes(task *graph.Entity, named bool) bool {
	if task.Status.Closed() {
		return task.Status == graph.Done && in.IncludeDone
	}
	return named || task.Status == graph.Todo || task.Status == graph.Blocked || task.Lease != nil && task.Lease.RunID != ""
}

// tasksUnder returns an entity if it is a task, and about limit of the tasks below it.
func tasksUnder(v *store.View, id string, limit int) (tasks []*graph.Entity, err error) {
	root, err := v.Get(id)
	if err != nil {
		return nil, err
	}
	for queue := []*graph.Entity{root}; len(queue) > 0 && len(tasks) < limit; queue = queue[1:] {
		e := queue[0]
		if e.Type == graph.Task {
			tasks = append(tasks, e)
		}
		if e.Progress == nil {
			continue
		}
		children, err := store.Take(v.All(store.Query{Workspace: e.WorkspaceID, Parent: e.ID, Types: graph.WorkTypes}), limit)
		if err != nil {
			return nil, err
		}
		queue = append(queue, children...)
	}
	return tasks, nil
}

// dependenciesFirst sorts by rank, and moves each task behind those it depends on.
func dependenciesFirst(tasks []*graph.Entity) (sorted []*graph.Entity) {
	slices.SortFunc(tasks, byRank)
	left := map[string]*graph.Entity{}
	for _, task := range tasks {
		left[task.ID] = task
	}
	var visit func(id string)
	visit = func(id string) {
		if task := left[id]; task != nil {
			delete(left, id)
			for _, dependency := range task.DependsOn {
				visit(dependency)
			}
			sorted = append(sorted, task)
		}
	}
	for _, task := range tasks {
		visit(task.ID)
	}
	return sorted
}

func byRank(a, b *graph.Entity) int {
	return cmp.Or(cmp.Compare(a.Rank(), b.Rank()), cmp.Compare(a.Ordinal, b.Ordinal))
}

// clearForPlay reopens a task, and lifts what earlier failures left on it, if the Play says so.
func (s *Service) clearForPlay(c *op.Call, tx *store.Tx, id string, in PlayInput) (*graph.Entity, error) {
	before, err := tx.Get(id)
	if err != nil {
		return nil, err
	}
	if before.Status == graph.Done {
		task := before.Clone()
		task.Status = graph.Todo
		return task, s.Work.Edit(c, tx, before, task)
	}
	if !in.RetryBlocked {
		return before, nil
	}
	for _, w := range before.Waits {
		e, err := tx.Get(w.ID)
		switch {
		case err != nil:
		case e.Decision != nil && e.Decision.Kind == KindRetry:
			err = s.Decisions.Cancel(c, tx, e)
		case e.Type == graph.Blocker && e.Kind == KindRetry:
			lifted := e.Clone()
			lifted.Status = graph.Done
			err = s.Work.Edit(c, tx, e, lifted)
		}
		if err != nil {
			return nil, err
		}
	}
	return tx.Get(id)
}

// checkRuntimeFor names a missing runtime to the one who presses Play, rather
// than leaving a run to wait for it.
func (s *Service) checkRuntimeFor(c *op.Call, tx *store.Tx, task *graph.Entity, wish Wish) error {
	settings, err := readSettings(tx.View)
	if err != nil {
		return err
	}
	p, err := newPlaces(tx.View).of(task.WorkspaceID, task.ParentID)
	if err != nil {
		return err
	}
	named, err := wish.runtimeFor(tx.View, p, task)
	if err != nil {
		return err
	}
	_, err = s.chooseRuntime(c, &board{settings: settings}, named, nil)
	if missing, ok := errors.AsType[*holdup](err); ok {
		return fault.New(fault.Conflict, "%s", missing.reason).With(NoRuntime, true)
	}
	return err
}

// NoRuntime is the detail of a refusal to start that no runtime could follow.
const NoRuntime = "no_runtime"
