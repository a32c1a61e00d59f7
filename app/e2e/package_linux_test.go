//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"
)

// unpackPackage puts the Debian package's files in a folder of their own, makes
// its orghub the one under test, and returns what would be /usr.
func (m *machine) unpackPackage() string {
	m.t.Helper()
	built := filepath.Dir(m.orghub)
	packages, err := filepath.Glob(filepath.Join(built, "orghub_*.deb"))
	if err != nil || len(packages) != 1 {
		m.t.Fatalf(`found the packages %q (error %v); run "make package KINDS=deb"`, packages, err)
	}
	m.run(nil, "env", "-C", built, "sha256sum", "--check", "SHA256SUMS")
	wantTexts(m.t, "the package's Depends", string(m.run(nil, "dpkg-deb", "--field", packages[0], "Depends")), "libwebkit2gtk-4.1", "libgtk-3")
	wantTexts(m.t, "the package", string(m.run(nil, "dpkg-deb", "--contents", packages[0])), "apps/orghub.svg", "completions/orghub", "/_orghub", "orghub.fish")

	root := m.t.TempDir()
	m.run(nil, "dpkg-deb", "--extract", packages[0], root)
	m.orghub = filepath.Join(root, "usr", "bin", "orghub")
	return filepath.Join(root, "usr")
}

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// A desktop is a virtual screen, and a session bus on which the test shows the notifications.
type desktop struct {
	*machine
	usr     string
	env     []string
	bus     *dbus.Conn
	notices chan notice
	window  string
}

type notice struct {
	number        uint32
	summary, body string
}

// busConfig names no services, so the bus starts no program that would outlive the test.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`

func (m *machine) startDesktop(usr string) *desktop {
	m.t.Helper()
	config := filepath.Join(m.t.TempDir(), "bus.conf")
	if err := os.WriteFile(config, []byte(busConfig), 0o600); err != nil {
		m.t.Fatal(err)
	}
	display := m.firstLine("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24")
	address := m.firstLine("dbus-daemon", "--config-file", config, "--nofork", "--print-address")
	d := &desktop{
		machine: m, usr: usr, notices: make(chan notice, 16),
		env: []string{"DISPLAY=:" + display, "DBUS_SESSION_BUS_ADDRESS=" + address, "NO_AT_BRIDGE=1"},
	}

	var err error
	if d.bus, err = dbus.Connect(address, dbus.WithContext(m.t.Context())); err != nil {
		m.t.Fatal(err)
	}
	var shown atomic.Uint32
	err = d.bus.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"actions", "body", "body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, summary, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			number := shown.Add(1)
			d.notices <- notice{number, summary, body}
			return number, nil
		},
	}, notificationsPath, notifications)
	if _, unnamed := d.bus.RequestName(notifications, dbus.NameFlagDoNotQueue); err != nil || unnamed != nil {
		m.t.Fatal(errors.Join(err, unnamed))
	}
	return d
}

// launcher is the launcher's Exec line, with the package's programs first on PATH.
func (d *desktop) launcher(links ...string) *exec.Cmd {
	d.t.Helper()
	entry, err := os.ReadFile(filepath.Join(d.usr, "share", "applications", "orghub.desktop"))
	line := regexp.MustCompile(`(?m)^Exec=(.*) %u$`).FindSubmatch(entry)
	if line == nil {
		d.t.Fatalf("the launcher has no Exec line that takes a link: %s, error %v", entry, err)
	}
	env := append(slices.Clip(d.env), "PATH="+filepath.Join(d.usr, "bin")+":/usr/bin:/bin")
	return d.command(env, "env", append(strings.Fields(string(line[1])), links...)...)
}

func (d *desktop) awaitWindow(visible bool) {
	d.t.Helper()
	eventually(d.t, "the window has come or gone", func() bool {
		id, err := d.command(d.env, "xdotool", "search", "--onlyvisible", "--limit", "1", "--name", "^orghub$").Output()
		d.window = strings.TrimSpace(string(id))
		return (err == nil) == visible
	})
}

func (d *desktop) press(keys ...string) {
	d.t.Helper()
	d.run(d.env, "xdotool", append([]string{"windowfocus", "--sync", d.window, "key", "--delay", "200"}, keys...)...)
}

func (d *desktop) expectNotice(summary, inBody string) (n notice) {
	d.t.Helper()
	select {
	case n = <-d.notices:
	case <-time.After(patience):
	}
	if n.summary != summary || !strings.Contains(n.body, inBody) {
		d.t.Fatalf("the notification is %+v, want %q with %q", n, summary, inBody)
	}
	return n
}

func (d *desktop) click(n notice) {
	d.t.Helper()
	if err := d.bus.Emit(notificationsPath, notifications+".ActionInvoked", n.number, "default"); err != nil {
		d.t.Fatal(err)
	}
}

// firstLine runs a server until the test ends, and returns the first line that it prints.
func (m *machine) firstLine(program string, args ...string) string {
	m.t.Helper()
	cmd := m.command(nil, program, args...)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		m.t.Fatal(err)
	}
	m.start(cmd)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		m.t.Fatalf("%s gave no address: %v", program, err)
	}
	return strings.TrimSpace(line)
}

type child struct {
	pid    int
	exited chan struct{}
}

// start runs cmd until the test ends, when it must have exited cleanly, or do so on SIGTERM.
func (m *machine) start(cmd *exec.Cmd) child {
	m.t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		m.t.Fatal(err)
	}
	p := child{cmd.Process.Pid, make(chan struct{})}
	var failure error
	go func() {
		defer close(p.exited)
		failure = cmd.Wait()
	}()
	m.t.Cleanup(func() {
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
			m.t.Error(err)
		}
		if <-p.exited; failure != nil || m.t.Failed() {
			m.t.Errorf("%s ended with error %v, having printed:\n%s", cmd, failure, &stderr)
		}
	})
	return p
}
