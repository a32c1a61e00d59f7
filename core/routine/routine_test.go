package routine_test

import (
	"strings"
	"testing"
	"time"

	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/hub/hubtest"
	"orghub/core/policy/policytest"
	"orghub/core/routine"
	"orghub/core/settings"
	"orghub/core/work"
)

// A machine runs a hub whose clock stands still, and jumps only over a restart.
type machine struct {
	*hubtest.User
	t   *testing.T
	dir string
	hub *hub.Hub
}

// march is a local time in March 2031, whose 3rd is a Monday.
func march(day, hour int) time.Time { return time.Date(2031, 3, day, hour, 0, 0, 0, time.Local) }

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, dir: t.TempDir()}
	t.Cleanup(m.stop)
	m.startAt(march(3, 8))
	return m
}

func (m *machine) stop() {
	if m.hub != nil {
		if err := m.hub.Close(); err != nil {
			m.t.Error(err)
		}
	}
}

func (m *machine) startAt(now time.Time) {
	m.stop()
	var err error
	m.hub, err = hub.Start(m.t.Context(), hub.Options{
		Data: settings.DataDir(m.dir), Listen: "127.0.0.1:0", PolicyCache: policytest.CacheDir(m.t),
		Runtimes: map[string]worker.Runtime{}, Now: func() time.Time { return now },
	})
	if err != nil {
		m.t.Fatal(err)
	}
	m.User = (&hubtest.Hub{Hub: m.hub}).Owner(m.t)
}

// awaitNext returns the newest routine once it has been dealt with, and is next due at a time.
func (m *machine) awaitNext(at time.Time) (item routine.Item) {
	hubtest.Eventually(m.t, "the routine is next due at "+at.String(), func() bool {
		item = m.Must(routine.List, routine.ListInput{}).Items[0]
		return item.NextAt.Equal(at)
	})
	return item
}

func (m *machine) expectTasks(n int) []*graph.Entity {
	m.t.Helper()
	tasks := m.List(work.ListInput{Type: graph.Task})
	if len(tasks) != n {
		m.t.Fatalf("there are %d tasks; want %d", len(tasks), n)
	}
	return tasks
}

func TestItCatchesUpOnceAndDoesNotPileUp(t *testing.T) {
	m := newMachine(t)
	parent := m.Add(graph.Initiative, "Support", nil)
	m.Must(routine.Save, routine.SaveInput{Title: "Triage", Body: "Read the tickets.", Schedule: "0 9 * * mon-fri", ParentID: parent.Ref(), Runtime: "codex"})
	m.awaitNext(march(3, 9))
	m.expectTasks(0)

	m.startAt(march(6, 12))
	item := m.awaitNext(march(7, 9))
	task := m.expectTasks(1)[0]
	if task.Title != "Triage (2031-03-06 12:00)" || task.Body != "Read the tickets." || task.ParentID != parent.ID || task.Level != graph.Auto || task.Runtime != "codex" {
		t.Errorf("the task is %+v", task)
	}
	if run := m.Must(dispatch.Get, m.At(task.ID)).Run; run.Run.Trigger != graph.ByRoutine || !item.LastAt.Equal(march(6, 12)) {
		t.Errorf("its run is %+v, and the routine %+v", run.Run, item)
	}

	m.startAt(march(7, 9))
	if item := m.awaitNext(march(10, 9)); !strings.Contains(item.Skipped, "is still open") {
		t.Errorf("the routine is %+v", item)
	}
	m.Must(work.Update, m.To(m.expectTasks(1)[0], graph.Cancelled))
	m.startAt(march(10, 9))
	if item := m.awaitNext(march(11, 9)); item.Skipped != "" || item.LastTaskID != m.expectTasks(2)[0].ID {
		t.Errorf("the routine is %+v", item)
	}
}

func TestWhatWasDueWhileItWasOffIsNotMadeUp(t *testing.T) {
	m := newMachine(t)
	archived := m.Must(routine.Save, routine.SaveInput{Title: "Old", Schedule: "@daily"})
	m.Must(work.Archive, m.At(archived.Routine.ID))
	in := routine.SaveInput{Title: "Report", Schedule: "@daily", Off: true}
	off := m.Must(routine.Save, in)
	m.Must(routine.Save, routine.SaveInput{Title: "Witness", Schedule: "@daily"})

	m.startAt(march(5, 12))
	m.awaitNext(march(6, 0))
	in.ID, in.Off = off.Routine.ID, false
	if on := m.Must(routine.Save, in); !off.NextAt.IsZero() || !on.NextAt.Equal(march(6, 0)) {
		t.Errorf("off, it was due at %v, and on at %v", off.NextAt, on.NextAt)
	}
	m.expectTasks(1)
}

func TestSaveRefuses(t *testing.T) {
	m := newMachine(t)
	for schedule, why := range map[string]string{
		"0 0 30 2 *": "never fires", "61 * * * *": "not a cron", "* * * * * *": "not a cron", "TZ=": "not a cron", "@every 1s": "not an interval",
	} {
		m.Refused(routine.Save, routine.SaveInput{Title: "x", Schedule: schedule}, fault.InvalidInput, why)
	}
	note := m.Add(graph.Note, "A note", nil)
	m.Refused(routine.Save, routine.SaveInput{Title: "x", Schedule: "@daily", ParentID: note.ID}, fault.InvalidInput, "cannot hold a task")
	m.Refused(routine.Save, routine.SaveInput{Title: "x", Schedule: "@daily", RepositoryID: note.ID}, fault.InvalidInput, "repository")
	m.Refused(routine.Save, routine.SaveInput{ID: note.ID, Title: "x", Schedule: "@daily"}, fault.InvalidInput, "routine")
	m.Agent("wren").Refused(routine.Save, routine.SaveInput{Title: "x", Schedule: "@daily"}, fault.NeedsHuman)

	// As in crontab, either kind of day will do.
	if item := m.Must(routine.Save, routine.SaveInput{Title: "x", Schedule: "0 9 13 * fri"}); !item.NextAt.Equal(march(7, 9)) {
		t.Errorf("it is next due at %v", item.NextAt)
	}
}
