package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
	"orghub/policies/sdk"
)

// setbackLifetime is how long a refused start is left alone if nothing changes.
const setbackLifetime = 15 * time.Second

// A holdup is why a start came to nothing, with what to tell the owner about it.
type holdup struct {
	reason string
	report func(*op.Call, *store.Tx) error // run once for each new reason; may be nil
}

func (h *holdup) Error() string { return h.reason }

// tryToStart takes a candidate through the guard. Play, autopilot, an agent's
// request and a routine all come through here.
func (s *Service) tryToStart(ctx context.Context, b *board, k candidate) error {
	c, round := s.Catalog.AsHub(ctx, k.task.WorkspaceID), s.reconsidered.Load()
	var ses *session
	var cloud *sdk.Cloud
	err := c.Update(func(tx *store.Tx) (err error) {
		if ses, err = s.start(c, tx, b, k, cloud); err != nil {
			return err
		}
		// OrgX hears only of a run that would start. The start is then made again, with its verdict.
		_, err = c.Outside("cloud", func() (struct{}, error) {
			cloud = s.askCloud(ctx, b, ses)
			return struct{}{}, ctx.Err()
		})
		return err
	})
	if err == nil {
		b.sessions = append(b.sessions, ses)
		s.launch(ctx, ses)
		return nil
	}
	held, ok := errors.AsType[*holdup](err)
	if !ok {
		held = &holdup{reason: sentence(err.Error())}
	}
	before, _ := s.setbackOf(k)
	s.mu.Lock()
	until := time.Now()
	if s.reconsidered.Load() == round { // else its cause may have been lifted just now
		until = until.Add(setbackLifetime)
	}
	s.setbacks[k.key()] = setback{held.reason, k.task.Revision, until}
	s.mu.Unlock()
	switch {
	case !ok && before != held.reason:
		return err
	case held.report == nil || before == held.reason:
		return nil
	}
	err = c.Update(func(tx *store.Tx) error { return held.report(c, tx) })
	if fault.Is(err, fault.PolicyDenied) || fault.Is(err, fault.NeedsHuman) {
		return nil // that is the refusal being reported
	}
	return err
}

// start leases the task, asks the policies and reserves the budget, all in one transaction.
func (s *Service) start(c *op.Call, tx *store.Tx, b *board, seen candidate, cloud *sdk.Cloud) (*session, error) {
	k, err := reread(tx.View, seen)
	if err != nil {
		return nil, err
	}
	now := *b
	if now.stopped, err = stopped.Get(tx.View); err != nil {
		return nil, err
	}
	if reason := now.obstacle(k); reason != "" {
		return nil, &holdup{reason: reason}
	}
	if err := s.countTurn(tx, b, k); err != nil {
		return nil, err
	}
	run := k.run
	if run == nil {
		run = newRun(k.task, graph.Job{Trigger: graph.ByAutopilot})
	}
	job := run.Run
	run.Domain = k.place.domain(run, k.task)
	route, err := s.ask(c, tx, k, run, cloud)
	if err != nil {
		return nil, err
	}
	if err := checkNotDeclined(tx.View, k, cloud); err != nil {
		return nil, err
	}
	if err := checkSupervision(tx.View, b, k, job); err != nil {
		return nil, err
	}
	previous, resumed, err := earlierRuns(tx, k.task, run, b.settings)
	if err != nil {
		return nil, err
	}
	if job.Runtime, err = s.chooseRuntime(c, b, route.Runtime, cmp.Or(resumed, previous)); err != nil {
		return nil, err
	}
	if resumed != nil && resumed.Run.Runtime == job.Runtime && resumed.Run.Dir == s.dirOf(k.place, k.task) {
		job.Session, job.SessionUsage = resumed.Run.Session, addUsage(resumed.Run.SessionUsage, resumed.Run.Usage)
	}

	if run.Assignee = cmp.Or(run.Assignee, k.task.Assignee); run.Assignee == "" || run.Assignee == graph.TheOwner.Name {
		run.Assignee = "orgx-" + domainOf(run, k.task)
	}
	run.Status, job.Tier, job.Model = graph.Running, string(route.Tier), route.Model
	job.StartedAt, job.InitiativeID, job.Dir = tx.Now(), idOf(k.place.initiative), s.dirOf(k.place, k.task)
	job.Branch = branchOf(k.task)
	if err := fitToTeam(tx.View, run); err != nil {
		return nil, err
	}
	if err := s.reserve(tx, b, run); err != nil {
		return nil, err
	}
	save := tx.Save
	if k.run == nil {
		save = tx.Create
	}
	if err := save(run); err != nil {
		return nil, err
	}
	if job.Errand == "" {
		err = s.Work.Lend(tx, k.task.ID, graph.Lease{Holder: run.Assignee, RunID: run.ID, Since: tx.Now(), ExpiresAt: tx.Now().Add(deadlineOf(b.settings, job))})
	}
	if fault.Is(err, fault.Conflict) { // its version has as many tasks in progress as it may
		return nil, &holdup{reason: sentence(err.Error())}
	}
	return newSession(run, k, previous, b), err
}

// earlierRuns returns the run that one follows, and that whose session it carries on. Either may be nil.
func earlierRuns(tx *store.Tx, task, run *graph.Entity, settings Settings) (previous, resumed *graph.Entity, err error) {
	if isReply(run) {
		return nil, nil, nil
	}
	if id := run.Run.Follows; id != "" {
		if previous, err = tx.Get(id); err != nil {
			return nil, nil, err
		}
	}
	resumed, err = runToResume(tx, task, previous, settings)
	return previous, resumed, err
}

func deadlineOf(settings Settings, job *graph.Job) time.Duration {
	return time.Duration(settings.manner(job.Manner).DeadlineSeconds) * time.Second
}

// branchOf holds nothing that an agent wrote. The id tells apart the tasks of
// two workspaces, or two hubs, that share a repository.
func branchOf(task *graph.Entity) string {
	return fmt.Sprintf("orghub/task-%d-%s", task.Number, task.ID[:graph.MinIDPrefix])
}

// reread returns a candidate as it stands in the writer, if it still is one.
func reread(v *store.View, seen candidate) (k candidate, err error) {
	if k.task, err = v.Get(seen.task.ID); err != nil {
		return k, err
	}
	if isReply(seen.run) {
		k.run, err = v.Get(seen.run.ID)
	} else {
		k.run, err = LatestRun(v, k.task, graph.Queued, graph.Running)
	}
	if err != nil {
		return k, err
	}
	gone, err := isTakenOut(v, k.task)
	if err != nil {
		return k, err
	}
	stale := k.task.Archived || k.isNeedless() || idOf(k.run) != idOf(seen.run)
	if stale || k.run != nil && k.run.Status != graph.Queued || k.run == nil && (gone || k.task.Status != seen.task.Status) {
		return k, &holdup{reason: "It changed just as it was about to start."}
	}
	k.place, err = newPlaces(v).of(k.task.WorkspaceID, k.task.ParentID)
	return k, err
}

// ask puts a run's three questions to the policies, and returns its route.
func (s *Service) ask(c *op.Call, tx *store.Tx, k candidate, run *graph.Entity, cloud *sdk.Cloud) (route sdk.Output, err error) {
	actor := graph.TheHub
	if run.Run.Trigger == graph.ByPlay {
		actor = graph.TheOwner
	}
	wish := Wish{Agent: run.Assignee, Domain: run.Domain, Route: run.Run.Wanted}
	if wish.Runtime, err = wish.runtimeFor(tx.View, k.place, k.task); err != nil {
		return route, err
	}
	task := k.task
	if run.Run.Errand != "" && run.Assignee != "" { // it does not do the task, so it takes it from nobody
		task = task.Clone()
		task.Assignee = run.Assignee
	}
	for _, question := range wish.questions(actor, task) {
		question.Cloud = cloud
		r, err := s.Judge.Rule(c, tx.View, question)
		if err != nil {
			return route, err
		}
		if !r.Allows() {
			return route, &holdup{
				reason: fmt.Sprintf("%s (policy: %s)", sentence(r.Verdict.Reason), r.Verdict.Module),
				report: func(c *op.Call, tx *store.Tx) error {
					_, err := s.Judge.Pass(c, tx, question)
					return err
				},
			}
		}
		if err := r.Store(tx); err != nil {
			return route, err
		}
		switch question.Kind {
		case sdk.Routing:
			route = r.Verdict.Output
		case sdk.AutomationLevel:
			run.Run.Level = graph.Level(r.Verdict.Level)
			if run.Run.Level == graph.Manual && run.Run.Trigger != graph.ByPlay {
				return route, &holdup{reason: "A policy has lowered its level to manual, so it waits for you to press Play. " + sentence(r.Verdict.Reason)}
			}
		}
	}
	return route, nil
}

// runtimeFor returns the runtime named by the wish, the task, what is above it or its agent, if by any.
func (w Wish) runtimeFor(v *store.View, p *place, task *graph.Entity) (string, error) {
	named := inherited(p, cmp.Or(w.Runtime, task.Runtime), func(e *graph.Entity) string { return e.Runtime })
	member, err := team.Find(v, task.WorkspaceID, cmp.Or(w.Agent, task.Assignee))
	if member != nil {
		named = cmp.Or(named, member.Runtime)
	}
	return named, err
}

// questions returns the gate, the routing and the level, in that order.
func (w Wish) questions(actor graph.Actor, task *graph.Entity) []judge.Case {
	task = task.Clone()
	task.Domain = cmp.Or(w.Domain, task.Domain)
	k := judge.Case{
		Via: judge.ViaRun, Work: task, Actor: actor, Agent: cmp.Or(w.Agent, task.Assignee),
		Requested: sdk.Output{Tier: sdk.Tier(w.Tier), Runtime: w.Runtime, Model: w.Model},
	}
	gate, routing, level := k, k, k
	gate.Kind, gate.Moment, routing.Kind, level.Kind = sdk.QualityGate, sdk.Spawn, sdk.Routing, sdk.AutomationLevel
	return []judge.Case{gate, routing, level}
}

// chooseRuntime takes the one named, or else the first preferred one with a free
// slot, starting with the one that holds the session to resume.
func (s *Service) chooseRuntime(c *op.Call, b *board, named string, previous *graph.Entity) (string, error) {
	choices := b.settings.Prefer
	if named != "" {
		choices = []string{named}
	} else if previous != nil && previous.Run.Runtime != "" {
		choices = slices.Concat([]string{previous.Run.Runtime}, choices)
	}
	var problems, full []string
	for _, name := range choices {
		// Finding a program may start the login shell.
		problem, err := c.Outside("locate "+name, func() (string, error) {
			_, problem := s.locate(b.settings, name)
			return problem, nil
		})
		switch {
		case err != nil:
			return "", err
		case problem != "":
			problems = append(problems, problem)
		case b.count(func(o *session) bool { return o.run.Run.Runtime == name }) >= b.settings.slots(name):
			full = append(full, name)
		default:
			return name, nil
		}
	}
	if full != nil {
		slices.Sort(full)
		return "", &holdup{reason: "It waits for a free slot on " + strings.Join(slices.Compact(full), " or ") + "."}
	}
	return "", &holdup{reason: strings.TrimSpace("No runtime can run it. " + strings.Join(slices.Compact(problems), " "))}
}

// locate says where a runtime is, or else why it cannot be used.
func (s *Service) locate(settings Settings, name string) (found, problem string) {
	runtime, setup := s.Runtimes[name], settings.Runtimes[name]
	switch {
	case runtime == nil:
		return "", fmt.Sprintf("There is no runtime %q; use one of: %s.", graph.Clip(name, 40), strings.Join(slices.Sorted(maps.Keys(s.Runtimes)), ", "))
	case setup.Off || settings.slots(name) == 0:
		return "", fmt.Sprintf("The runtime %s is switched off, or has no slots.", name)
	}
	found, err := runtime.Locate(setup)
	if err != nil {
		return "", sentence(err.Error())
	}
	return found, ""
}

// sentence gives a reason a capital and a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimRight(text[size:], ". ") + "."
}

func addUsage(a, b graph.Usage) graph.Usage {
	sum := graph.Usage{InputTokens: a.InputTokens + b.InputTokens, CachedTokens: a.CachedTokens + b.CachedTokens, OutputTokens: a.OutputTokens + b.OutputTokens}
	if a.CostUSD != nil || b.CostUSD != nil {
		sum.CostUSD = new(usd(a) + usd(b))
	}
	return sum
}

// usd is the known part of a cost.
func usd(u graph.Usage) float64 {
	if u.CostUSD == nil {
		return 0
	}
	return *u.CostUSD
}
