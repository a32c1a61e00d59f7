//go:build unix

package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"orghub/core/dispatch/worker"
	"orghub/core/runner/runnertest"
	"orghub/core/secret"
)

const plantedKey = "demo-key-41x9"

// TestMain lets the test binary play a hub that can be killed, and a process that leaves its session.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 5 && os.Args[1] == "hub":
		job := worker.Job{RunID: os.Args[2], Dir: os.Args[3]}
		_, err := Begin(secret.New(), job, &runnertest.Events{}).Exec(context.Background(), shell(os.Args[4]))
		panic(fmt.Sprint("the hub was not killed: ", err))
	case len(os.Args) == 3 && os.Args[1] == "setsid":
		if _, err := syscall.Setsid(); err != nil {
			panic(err)
		}
		panic(syscall.Exec("/bin/sh", []string{"sh", "-c", os.Args[2]}, os.Environ()))
	}
	m.Run()
}

func shell(script string) Program { return Program{Path: "/bin/sh", Args: []string{"-c", script}} }

func begin(tb testing.TB) (*Run, *runnertest.Events) {
	keys := runnertest.Keys(tb, map[secret.Name]string{secret.Anthropic: plantedKey, secret.OpenAI: "another-key-52y0"})
	events := &runnertest.Events{}
	return Begin(keys, runnertest.Job(tb), events), events
}

func mustExec(ctx context.Context, tb testing.TB, run *Run, p Program) Exit {
	tb.Helper()
	exit, err := run.Exec(ctx, p)
	if err != nil {
		tb.Fatal(err)
	}
	return exit
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// sleepers is a script that starts children that would sleep for minutes, and
// waits until each has written its pid to the file of its name.
func sleepers(t *testing.T, names ...string) string {
	t.Helper()
	var script strings.Builder
	for _, name := range names {
		sleep := fmt.Sprintf("echo $$ > %s.tmp; mv %[1]s.tmp %[1]s; exec sleep 300", name)
		fmt.Fprintf(&script, map[string]string{
			"plain":    `sh -c '%[2]s' &`,
			"deaf":     `sh -c 'trap "" TERM; %[2]s' &`,
			"unmarked": `env -i sh -c '%[2]s' &`,
			"setsid":   `('%s' setsid '%s' &);`, // an orphan, known only by its mark
			"detached": `'%s' setsid 'trap "" TERM; %s' &`,
			"hidden":   `env -i '%s' setsid '%s' &`, // known only by its parent
		}[name]+" until [ -e %[3]s ]; do sleep 0.01; done\n", self(t), sleep, name)
	}
	return script.String()
}

// alive returns the sleepers that are.
func alive(t *testing.T, dir string, names ...string) []string {
	t.Helper()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil {
			t.Fatal(err)
		}
		_, alive := inspect(pid)
		return !alive
	})
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	<-runnertest.Until(t, what, happened).Done()
}

func TestNothingOutlivesAProgram(t *testing.T) {
	names := []string{"plain", "unmarked", "setsid"}
	run, events := begin(t)
	exit := mustExec(t.Context(), t, run, shell(sleepers(t, names...)+"printf unfinished; exit 3"))
	if left := alive(t, run.Dir, names...); len(left) > 0 || exit.Code != 3 || exit.Stopped != nil {
		t.Errorf("exit = %+v, and %v are alive", exit, left)
	}
	if want := "started: silent=false\nlog: unfinished"; events.String() != want {
		t.Errorf("events = %q, want %q", events, want)
	}
}

func TestAStopAsksFirstAndThenKills(t *testing.T) {
	names := []string{"plain", "deaf", "setsid", "hidden"}
	run, events := begin(t)
	exit := mustExec(events.Until(t, "ready"), t, run,
		shell(sleepers(t, names...)+"trap 'sleep 0.1; echo tidied; exit' TERM; echo ready; wait"))
	if left := alive(t, run.Dir, names...); len(left) > 0 || exit.Failure("It") != "It was stopped" {
		t.Errorf("exit = %+v, and %v are alive", exit, left)
	}
	events.Want(t, "log: tidied")
}

func TestWorkersDieWithTheHubAndReapEndsTheRest(t *testing.T) {
	job, other := runnertest.Job(t), runnertest.Job(t)
	guarded := []string{"plain", "deaf", "unmarked", "detached"}
	hub := exec.CommandContext(t.Context(), self(t), "hub", job.RunID, job.Dir, sleepers(t, append(guarded, "setsid")...)+"touch ready; wait")
	bystander := exec.CommandContext(t.Context(), "sleep", "300")
	bystander.Env = []string{mark(job.RunID + "0"), "NOT_" + mark(job.RunID), mark(other.RunID)}
	if err := errors.Join(hub.Start(), bystander.Start()); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the workers are up", func() bool {
		_, err := os.Stat(filepath.Join(job.Dir, "ready"))
		return err == nil
	})
	if err := hub.Process.Kill(); err != nil || hub.Wait() == nil {
		t.Fatalf("the hub was not killed: %v", err)
	}
	eventually(t, "the guard has ended them", func() bool { return len(alive(t, job.Dir, guarded...)) == 0 })

	if len(alive(t, job.Dir, "setsid")) == 0 {
		t.Fatal("nothing is left for Reap to find")
	}
	if err := (Machine{}).Reap(t.Context(), job.RunID, job.State); err != nil || len(alive(t, job.Dir, "setsid")) > 0 {
		t.Errorf("Reap left a survivor: %v", err)
	}

	p, _ := inspect(bystander.Process.Pid)
	if err := (identity{p.pid, p.born - 1}).signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if err := bystander.Process.Signal(syscall.SIGINT); err != nil || bystander.Wait().Error() != "signal: interrupt" {
		t.Errorf("another run's process, with a reused pid, ended by %v (%v)", bystander.ProcessState, err)
	}
}

func TestAProgramGetsOnlyItsOwnSecrets(t *testing.T) {
	run, _ := begin(t)
	run.Env = []string{"ORGX_RUN_ID=7"}
	for _, name := range []string{"ORGHUB_TOKEN", "ORGHUB_DATA", "ORGX_API_KEY", "CODEX_API_KEY"} {
		t.Setenv(name, "the-owners")
	}
	t.Setenv("HTTPS_PROXY", "kept")
	var env []string
	mustExec(t.Context(), t, run, Program{
		Path: "/usr/bin/env", Keys: []secret.Name{secret.Anthropic}, Stdout: func(line []byte) { env = append(env, string(line)) },
	})
	for _, want := range []string{"ORGHUB_TOKEN=" + runnertest.Token, "ANTHROPIC_API_KEY=" + plantedKey, "ORGX_RUN_ID=7", "HTTPS_PROXY=kept"} {
		if !slices.Contains(env, want) {
			t.Errorf("it lacks %s", want)
		}
	}
	for _, entry := range env {
		if strings.Contains(entry, "the-owners") || strings.Contains(entry, "another-key") {
			t.Errorf("it has %s", entry)
		}
	}
}

func TestSecretsAreRedactedWhereverTheyAreCut(t *testing.T) {
	run, events := begin(t)
	p := shell(`printf 'refused: demo-k' >&2; sleep 0.05; echo "ey-41x9 $ORGHUB_TOKEN" >&2; cat; exit 1`)
	for _, boundary := range []int{maxEntry, 64 << 10, MaxLine} {
		p.Stdin += strings.Repeat(".", boundary-7) + plantedKey + "\n"
	}
	exit := mustExec(t.Context(), t, run, p)
	run.Action("shell", "echo "+plantedKey)
	out := run.Finish(worker.Outcome{Final: plantedKey, Failure: exit.Failure("It")})

	if want := "It ended without a result (exit status 1): refused: [redacted] [redacted]"; out.Failure != want || out.Final != secret.Redacted {
		t.Errorf("outcome = %+v, want the failure %q", out, want)
	}
	if all := events.String(); strings.Contains(all, "demo-") || strings.Contains(all, "run-token") || len(events.All()) != 7 {
		t.Errorf("events = %s", strings.ReplaceAll(all, "..", ""))
	}
}

func TestAProgramNeedNotReadItsPrompt(t *testing.T) {
	run, events := begin(t)
	p := shell("exec 3<&0; sleep 300 <&3 & head -c 2")
	p.Stdin = "hi" + strings.Repeat(".", 1<<20)
	if exit := mustExec(t.Context(), t, run, p); exit.Code != 0 || events.String() != "started: silent=false\nlog: hi" {
		t.Errorf("exit = %+v after %q", exit, events)
	}
}

func TestAProgramThatIsNotStartedReportsNothing(t *testing.T) {
	run, events := begin(t)
	if _, err := run.Exec(t.Context(), Program{Path: filepath.Join(run.Dir, "gone")}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing program gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if exit := mustExec(ctx, t, run, shell("echo ran")); exit.Stopped == nil || len(events.All()) > 0 {
		t.Errorf("exit = %+v after %q", exit, events)
	}
}

func TestMachineKnowsItsLoad(t *testing.T) {
	if load, free, err := (Machine{}).Load(); err != nil || load < 0 || free <= 0 {
		t.Errorf("Load() = %v, %v, %v", load, free, err)
	}
}

// stopwatch notes when a job starts, and drops its log.
type stopwatch struct {
	runnertest.Events
	started time.Time
}

func (s *stopwatch) Started(bool) { s.started = time.Now() }
func (*stopwatch) Log(string)     {}

func BenchmarkStart(b *testing.B) {
	run, _ := begin(b)
	var watch stopwatch
	var total time.Duration
	for b.Loop() {
		begun := time.Now()
		mustExec(b.Context(), b, Begin(run.keys, run.Job, &watch), shell(":"))
		total += watch.started.Sub(begun)
	}
	b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms/start")
}

func BenchmarkGigabyte(b *testing.B) {
	for name, source := range map[string]string{"lines": "yes " + strings.Repeat("x", 200), "one-line": "cat /dev/zero"} {
		b.Run(name, func(b *testing.B) {
			run, _ := begin(b)
			run.events = &stopwatch{}
			b.SetBytes(1e9)
			for b.Loop() {
				mustExec(b.Context(), b, run, shell(source+" | head -c 1000000000"))
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys>>20), "peak-heap-MiB")
		})
	}
}
