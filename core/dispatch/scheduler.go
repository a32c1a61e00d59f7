package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"orghub/core/graph"
	"orghub/core/store"
)

const (
	// lookAgain is how soon the scheduler looks again at what waits for the
	// clock or the machine, which the log does not tell it about.
	lookAgain = 5 * time.Second
	// idleRest is the least time between passes while there is nothing to schedule.
	idleRest = 30 * time.Millisecond
	// maxTries bounds the starts that one pass attempts, and maxLaneTries those in one lane.
	maxTries     = 40
	maxLaneTries = 3
	maxQueued    = 2000
)

// Run schedules until ctx ends, and then stops every run and waits for them.
func (s *Service) Run(ctx context.Context) error {
	defer s.busy.Wait()
	if err := s.recover(ctx); err != nil {
		return err
	}
	var nudged chan struct{}
	for ctx.Err() == nil {
		began, changed := time.Now(), s.Store.Changed()
		next, err := s.pass(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Warn("the scheduler could not finish a pass, and will try again", "error", err)
			next = lookAgain
		}
		if nudged != nil {
			close(nudged)
		}
		// A burst of writes must not keep the scheduler busy.
		rest := 10 * time.Millisecond
		var due <-chan time.Time
		if next > 0 {
			due = time.After(next)
		} else if len(s.ready.lists) == 0 {
			rest = min(max(idleRest, 5*time.Since(began)), time.Second)
		}
		nudged = s.await(ctx, changed, due, time.After(rest))
	}
	return nil
}

func (s *Service) await(ctx context.Context, changed <-chan struct{}, due, rested <-chan time.Time) (nudged chan struct{}) {
	var watched <-chan struct{}
	for {
		select {
		case <-rested:
			watched = changed
		case <-watched:
			return nil
		case <-due:
			return nil
		case nudged = <-s.nudges:
			return nudged
		case <-ctx.Done():
			return nil
		}
	}
}

// settle returns once the scheduler has acted on everything written so far, so
// that a reply can say whether a run has started, and else why not.
func (s *Service) settle(ctx context.Context) error {
	done := make(chan struct{})
	for nudges := s.nudges; ; nudges = nil {
		select {
		case nudges <- done:
		case <-done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A setback is why a task's last start came to nothing. It is not tried again
// until the time is up, the task changes or something else has.
type setback struct {
	reason   string
	revision int64
	until    time.Time
}

// reconsider has every task that had a setback tried again.
func (s *Service) reconsider() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reconsidered.Add(1)
	for id, b := range s.setbacks {
		if time.Since(b.until) > time.Minute {
			delete(s.setbacks, id)
		} else {
			s.setbacks[id] = setback{reason: b.reason, until: time.Now()}
		}
	}
}

func (s *Service) setbackOf(k candidate) (reason string, holds bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.setbacks[k.key()]
	return b.reason, b.revision == k.task.Revision && time.Now().Before(b.until)
}

// A board is what one look at the scheduler's state sees.
type board struct {
	settings  Settings
	stopped   bool
	now       time.Time
	sessions  []*session
	loops     map[string]*loop // by loopKey
	cloudWait time.Duration    // how long this pass has waited for OrgX
}

func (s *Service) look(v *store.View) (b *board, err error) {
	b = &board{now: v.Now(), sessions: s.running()}
	if b.settings, err = readSettings(v); err == nil {
		b.stopped, err = stopped.Get(v)
	}
	if err == nil {
		b.loops, err = readLoops(v)
	}
	return b, err
}

func (s *Service) running() []*session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.sessions))
}

// count says how many sessions match.
func (b *board) count(match func(*session) bool) (n int) {
	for _, ses := range b.sessions {
		if match(ses) {
			n++
		}
	}
	return n
}

// A candidate is a task that might start: for its queued run, or else on autopilot.
type candidate struct {
	task, run *graph.Entity
	place     *place
}

func (k candidate) job() graph.Job {
	if k.run == nil {
		return graph.Job{Trigger: graph.ByAutopilot, Attempt: 1}
	}
	return *k.run.Run
}

// key is its task's id, but an answer to a mention stands by itself.
func (k candidate) key() string {
	if isReply(k.run) {
		return k.run.ID
	}
	return k.task.ID
}

// isNeedless reports whether its queued run has nothing left to do.
func (k candidate) isNeedless() bool {
	return k.run != nil && (k.task.Archived || k.task.Status == graph.Cancelled || k.task.Status == graph.Done && !isReply(k.run) && !k.run.Run.Afterwards)
}

// elsewhere returns the work, the task itself or above it, that another machine runs.
func (k candidate) elsewhere() *graph.Entity {
	if k.task.Machine != "" {
		return k.task
	}
	return k.place.elsewhere
}

// pass stops the runs that should stop and starts those that can. It returns
// how soon to look again if nothing changes; zero means never.
func (s *Service) pass(ctx context.Context) (next time.Duration, err error) {
	var b *board
	var candidates []candidate
	seq := s.Store.Seq()
	// Taken before the view, so that a run that has just ended is in one or the other.
	sessions := s.running()
	err = s.Store.View(func(v *store.View) (err error) {
		if b, err = s.look(v); err != nil {
			return err
		}
		b.sessions = sessions
		if err := errors.Join(s.supervise(v, b), s.ready.catchUp(v, seq)); err != nil {
			return err
		}
		candidates, err = s.gather(v, b)
		return err
	})
	if err != nil {
		return 0, err
	}
	if len(b.sessions) > 0 || len(candidates) > 0 {
		next = lookAgain
	}

	tries := 0
	spent := func() bool { return tries == maxTries || b.cloudWait >= maxCloudWait }
	for _, k := range candidates {
		if wait := k.job().NotBefore.Sub(b.now); wait > 0 {
			next = min(next, wait)
		}
		if k.isNeedless() {
			err = errors.Join(err, s.Catalog.AsHub(ctx, k.run.WorkspaceID).Update(func(tx *store.Tx) error {
				return cancelIfQueued(tx, k.run.ID, "Its task no longer needs it.")
			}))
			continue
		}
		if _, holds := s.setbackOf(k); holds || spent() || s.obstacle(b, k) != "" {
			continue
		}
		tries++
		err = errors.Join(err, s.tryToStart(ctx, b, k))
	}
	if spent() {
		next = 50 * time.Millisecond
	}
	return next, err
}

// gather returns what might start, best first within each workspace.
func (s *Service) gather(v *store.View, b *board) (all []candidate, err error) {
	workspaces, err := allWorkspaces(v)
	if err != nil {
		return nil, err
	}
	ps := newPlaces(v)
	for _, workspace := range workspaces {
		found, err := queuedCandidates(ps, workspace.ID)
		if err != nil {
			return nil, err
		}
		ready, err := s.ready.in(v, workspace)
		if err != nil {
			return nil, err
		}
		if ready, err = b.withBegun(v, workspace, ready); err != nil {
			return nil, err
		}
		if len(found) == 0 && len(ready) == 0 {
			continue
		}
		o, _, err := orders.Get(v, workspace.ID)
		if err != nil {
			return nil, err
		}
		if found, err = addAutopilot(ps, b, workspace.ID, o.apply(ready), found); err != nil {
			return nil, err
		}
		o.sort(found)
		all = append(all, found...)
	}
	return all, nil
}

func queuedCandidates(ps places, workspace string) (found []candidate, err error) {
	runs, err := store.Take(ps.view.All(runsQuery(workspace, "", 0, graph.Queued)), maxQueued)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		k := candidate{run: run}
		if k.task, err = ps.view.Get(run.ParentID); err != nil {
			return nil, err
		}
		if k.place, err = ps.of(workspace, k.task.ParentID); err != nil {
			return nil, err
		}
		found = append(found, k)
	}
	return found, nil
}

// addAutopilot adds the first few tasks of each lane that autopilot may take.
func addAutopilot(ps places, b *board, workspace string, ready []readyTask, found []candidate) ([]candidate, error) {
	queued, taken := map[string]bool{}, map[string]int{}
	for _, k := range found {
		queued[k.key()] = true
	}
	room := len(found) + 5*maxTries
	for _, t := range ready {
		p, err := ps.of(workspace, t.parentID)
		if err != nil {
			return nil, err
		}
		lane, share := b.shareOf(workspace, p, t)
		if p.held != "" || queued[t.id] || taken[lane] >= share || p.level(t.level) == graph.Manual || p.elsewhere != nil || t.elsewhere {
			continue
		}
		task, err := ps.view.Get(t.id)
		if err != nil {
			return nil, err
		}
		gone, err := isTakenOut(ps.view, task)
		if err != nil {
			return nil, err
		}
		if k := (candidate{task: task, place: p}); !gone && k.unfit() == "" {
			if found, taken[lane] = append(found, k), taken[lane]+1; len(found) == room {
				break
			}
		}
	}
	return found, nil
}

// shareOf returns among which tasks autopilot counts one, and how many of those it looks at in a pass.
func (b *board) shareOf(workspace string, p *place, t readyTask) (among string, share int) {
	switch l := b.loopOf(workspace, t.assignee); {
	case l != nil && (!l.member.Loop.Enabled || b.sessionFor(l.member) != nil):
		return l.member.ID, 0
	case l != nil: // so that its backlog keeps nobody else's task out of sight
		return l.member.ID, maxLaneTries
	case p.workstream != nil:
		return p.lane().ID, b.settings.LaneWidth + maxLaneTries
	}
	return p.lane().ID, b.settings.MaxParallel + maxLaneTries
}

// unfit says why the task itself cannot start.
func (k candidate) unfit() string {
	switch task := k.task; {
	case isReply(k.run):
		return k.unfitForReply()
	case task.Paused:
		return "It is paused."
	case len(task.Waits) > 0:
		return waitsText[task.Waits[0].Kind]
	case k.place.held != "":
		return sentence(k.place.held)
	case task.Lease != nil:
		return "It is claimed by " + task.Lease.Holder + "."
	case task.Counts().Open() > 0:
		return "It waits for its subtasks."
	case k.run == nil && task.Assignee == graph.TheOwner.Name:
		return "It is assigned to you."
	case task.Flowing() && task.Flow.Base == "" && k.job().Errand == "":
		return "The pipeline starts its work, once it has been triaged."
	}
	return ""
}

var waitsText = map[graph.WaitKind]string{
	graph.OnDependency: "It waits for work that it depends on.",
	graph.OnDecision:   "It waits for your answer on Home.",
	graph.OnBlocker:    "It waits for a blocker to be lifted.",
}

// obstacle says why a candidate cannot start, as far as can be told without
// asking the policies. Next Up shows the same words.
func (s *Service) obstacle(b *board, k candidate) string {
	if reason := b.obstacle(k); reason != "" {
		return reason
	}
	return s.strained(b, k.job())
}

// obstacle is the part that needs nothing from the machine, so the writer can ask it again.
func (b *board) obstacle(k candidate) string {
	job := k.job()
	if b.stopped {
		return WhileStopped
	}
	if unfit := k.unfit(); unfit != "" {
		return unfit
	}
	// A worker can mark its task done before the hub has committed its files.
	if b.count(func(o *session) bool {
		return o.run.ParentID == k.task.ID || slices.Contains(k.task.DependsOn, o.run.ParentID)
	}) > 0 {
		return "It waits for the run before it to end."
	}
	if other := k.elsewhere(); other != nil && job.Trigger != graph.ByPlay {
		return fmt.Sprintf("The machine %s runs %s. Press Play to run this task here, or take that over: orghub call entity.update '{\"id\":%q,\"machine\":\"\"}'",
			other.Machine, other.Name(), other.ID[:graph.MinIDPrefix])
	}
	if job.Trigger != graph.ByPlay && k.place.level(k.task.Level) == graph.Manual {
		if isReply(k.run) {
			return fmt.Sprintf("It answers a mention, and the automation level is manual, so it waits for you to run it: orghub loop run %q", k.agent())
		}
		return manualText
	}
	if wait := job.NotBefore.Sub(b.now); wait > 0 {
		return "Its last run failed. It is tried again at " + job.NotBefore.Local().Format(time.TimeOnly) + "."
	}
	return cmp.Or(b.heldByLoop(k), b.crowded(k))
}

const manualText = "Its automation level is manual, so it waits for you to press Play."

// crowded applies the limits on runs at once. A Play of one task is held only by the runtime's slots.
func (b *board) crowded(k candidate) string {
	job := k.job()
	switch {
	case job.Concurrency > 0:
		if b.count(func(o *session) bool { return o.run.Run.Slice == job.Slice }) >= job.Concurrency {
			return "Its batch has as many runs under way as it may."
		}
	case k.place.workstream != nil && b.count(func(o *session) bool { return o.lane == k.place.workstream.ID }) >= b.settings.LaneWidth:
		return "Its lane is busy with another run."
	case b.count(func(o *session) bool {
		return o.run.WorkspaceID == k.task.WorkspaceID && o.run.Run.InitiativeID == idOf(k.place.initiative)
	}) >= b.settings.MaxParallel:
		return "Its initiative has as many runs under way as it may."
	}
	return ""
}

// strained is the resource guard. It never holds back the first run, so that a
// machine that is always busy still gets its work done.
func (s *Service) strained(b *board, job graph.Job) string {
	if len(b.sessions) == 0 || job.NoResourceGuard {
		return ""
	}
	load, free, err := s.Machine.Load()
	switch {
	case err != nil:
		return "The machine's load cannot be read (" + err.Error() + "), so runs go one at a time."
	case free < b.settings.MinFreeMiB:
		return "The machine is short of memory, so it waits for another run to end."
	case b.settings.MaxLoad > 0 && load > b.settings.MaxLoad && job.Trigger != graph.ByPlay:
		return "The machine is busy, so it waits for another run to end."
	}
	return ""
}
