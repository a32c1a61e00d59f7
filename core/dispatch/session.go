package dispatch

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

const (
	// maxRepeats is how often in a row a run may do exactly the same thing.
	maxRepeats = 8
	// closingGrace is how long a run may go on once its task is closed, to say its last words.
	closingGrace = time.Minute
)

// A session is a run under way. It hears the worker's events, and halts it when it must.
type session struct {
	// As they were at the start, and never changed.
	run, task, previous *graph.Entity
	looping             *graph.Entity // its agent, if that has a loop
	place               *place
	lane                string
	settings            Settings

	cancel context.CancelCauseFunc
	ended  chan struct{}
	dir    string // of its prompt and log
	log    *runLog
	tree   sync.Mutex // held while git works on its tree

	mu         sync.Mutex
	progress   ending
	savedAt    time.Time
	lastOutput time.Time
	lastLine   string
	lastAction string
	repeats    int
	closedAt   time.Time
	stall      *time.Timer
	started    func()
}

// An ending is how a run ended, or how far it has come. It is kept in a file,
// so that a hub that was killed can finish the run's bookkeeping.
type ending struct {
	worker.Outcome
	Halt halt `json:"halt,omitzero"`
	Over bool `json:"over,omitzero"`
}

// A halt is the scheduler's reason for stopping a run.
type halt struct {
	As     graph.Status `json:"as"` // what the run becomes
	Reason string       `json:"reason"`
	AtCap  bool         `json:"at_cap,omitzero"`
}

func (h halt) Error() string { return h.Reason }

func newSession(run *graph.Entity, k candidate, previous *graph.Entity, b *board) *session {
	ses := &session{run: run, task: k.task, previous: previous, place: k.place, lane: k.place.lane().ID, settings: b.settings, ended: make(chan struct{})}
	if l := b.loopOf(run.WorkspaceID, run.Assignee); l != nil {
		ses.looping = l.member
	}
	return ses
}

func (ses *session) stallAfter() time.Duration {
	return time.Duration(ses.settings.manner(ses.run.Run.Manner).StallSeconds) * time.Second
}

// Started implements worker.Events.
func (ses *session) Started(silent bool) {
	ses.mu.Lock()
	if !silent && ses.stall == nil {
		ses.stall = time.AfterFunc(ses.stallAfter(), func() {
			ses.cancel(halt{As: graph.RunFailed, Reason: fmt.Sprintf("It printed nothing for %v.", ses.stallAfter())})
		})
	}
	ses.mu.Unlock()
	ses.started()
}

// Session implements worker.Events.
func (ses *session) Session(id string) {
	ses.mu.Lock()
	defer ses.mu.Unlock()
	ses.progress.Session = id
	ses.save()
}

// Log implements worker.Events.
func (ses *session) Log(text string) {
	ses.log.add(text)
	ses.mu.Lock()
	defer ses.mu.Unlock()
	ses.lastLine = text[:min(len(text), 1000)]
	ses.heard()
}

// heard puts off the stall, at most once a second, as a log can be very fast.
func (ses *session) heard() {
	now := time.Now()
	if now.Sub(ses.lastOutput) < min(time.Second, ses.stallAfter()/10) {
		return
	}
	if ses.lastOutput = now; ses.stall != nil {
		ses.stall.Reset(ses.stallAfter())
	}
}

// Action implements worker.Events.
func (ses *session) Action(text string) {
	ses.mu.Lock()
	defer ses.mu.Unlock()
	ses.heard()
	if text != ses.lastAction {
		ses.lastAction, ses.repeats = text, 0
	}
	if ses.repeats++; ses.repeats == maxRepeats {
		ses.cancel(halt{As: graph.RunFailed, Reason: fmt.Sprintf("It did the same thing %d times in a row: %s", maxRepeats, graph.Clip(graph.OneLine(text), 200))})
	}
}

// Usage implements worker.Events.
func (ses *session) Usage(u graph.Usage) {
	ses.mu.Lock()
	defer ses.mu.Unlock()
	ses.heard()
	if ses.progress.Usage = u; time.Since(ses.savedAt) > time.Second {
		ses.save()
	}
	switch job := ses.run.Run; {
	case usd(u) > job.MaxCostUSD:
		ses.cancel(costCap(job))
	case u.Tokens() > job.MaxTokens:
		ses.cancel(halt{As: graph.Interrupted, AtCap: true, Reason: fmt.Sprintf("It reached its budget of %d tokens.", job.MaxTokens)})
	}
}

func costCap(job *graph.Job) halt {
	return halt{As: graph.Interrupted, AtCap: true, Reason: fmt.Sprintf("It reached its budget of $%.2f.", job.MaxCostUSD)}
}

const endingFile = "ending.json"

// save needs no sync: it only has to outlive the hub's process.
func (ses *session) save() {
	ses.savedAt = time.Now()
	path := filepath.Join(ses.dir, endingFile)
	data, err := json.Marshal(ses.progress, op.Lenient)
	if err == nil {
		err = errors.Join(os.WriteFile(path+".new", data, 0o600), os.Rename(path+".new", path))
	}
	if err != nil {
		slog.Warn("could not note a run's progress, which a crash would now lose", "run", ses.run.ID, "error", err)
	}
}

// end notes how the worker ended, keeping what its events said if it says less.
func (ses *session) end(outcome worker.Outcome, stopped halt) ending {
	ses.mu.Lock()
	defer ses.mu.Unlock()
	if ses.stall != nil {
		ses.stall.Stop()
	}
	outcome.Session = cmp.Or(outcome.Session, ses.progress.Session)
	if outcome.Usage == (graph.Usage{}) {
		outcome.Usage = ses.progress.Usage
	}
	ses.progress = ending{Outcome: outcome, Halt: stopped, Over: true}
	ses.save()
	return ses.progress
}

// supervise halts the runs whose task, or the whole hub, has been told to stop.
// So pausing or cancelling any level reaches the runs below it, by whatever route.
func (s *Service) supervise(v *store.View, b *board) error {
	for _, ses := range b.sessions {
		task, err := v.Get(ses.task.ID)
		if err != nil {
			return err
		}
		above, err := v.Ancestors(task)
		if err != nil {
			return err
		}
		if h := ses.reasonToHalt(b, task, above); h.As != "" {
			ses.cancel(h)
		}
	}
	return nil
}

// haltFor returns what stops every run under some levels, if anything does.
func haltFor(levels []*graph.Entity) halt {
	for _, level := range levels {
		switch {
		case level.Archived || level.Status == graph.Cancelled:
			return halt{As: graph.Cancelled, Reason: sentence(level.Name() + " was cancelled or archived")}
		case level.Planned():
			return halt{As: graph.Interrupted, Reason: sentence(level.Name() + " is no longer under way")}
		case level.Paused:
			return halt{As: graph.Interrupted, Reason: sentence(level.Name() + " was paused")}
		}
	}
	return halt{}
}

func (ses *session) reasonToHalt(b *board, task *graph.Entity, above []*graph.Entity) halt {
	switch h := haltFor(append([]*graph.Entity{task}, above...)); {
	case h.As != "":
		return h
	case b.stopped:
		return errStopped
	case task.Status == graph.Done && task.Flowing() && ses.run.Run.Errand != "" && !isReply(ses.run):
		return halt{As: graph.Cancelled, Reason: "Its task no longer needs it."}
	case ses.run.Run.Errand != "": // it holds no lease
	case task.Status == graph.Done || task.Status == graph.InReview:
		if ses.closedAt = cmp.Or(ses.closedAt, b.now); b.now.Sub(ses.closedAt) > closingGrace {
			return halt{As: graph.Cancelled, Reason: "It went on after its task was finished."}
		}
	case task.Lease == nil || task.Lease.RunID != ses.run.ID:
		return halt{As: graph.Cancelled, Reason: "Its task was released or reassigned."}
	}
	return halt{}
}
