package desktop

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"

	"orghub/core/fault"
	"orghub/core/setup"
)

func TestLoginItemsKeepPathsWhole(t *testing.T) {
	m := setup.Machine{Home: t.TempDir(), Program: "/Équipe Nord/orghub", Data: `/R&D <100%> $x\y`}
	for system, want := range map[string]string{
		"linux":   `Exec="/Équipe Nord/orghub" "window" "--hidden" "--data" "/R&D <100%%> \\$x\\\\y"` + "\n",
		"windows": `@start "" "/Équipe Nord/orghub" "window" "--hidden" "--data" "/R&D <100%%> $x\y"` + "\r\n",
	} {
		if m.OS = system; !strings.HasSuffix(loginItemOf(m).text, want) {
			t.Errorf("on %s the item is\n%s\nwant it to end in\n%s", system, loginItemOf(m).text, want)
		}
	}

	m.OS = "darwin"
	var plist struct {
		Words []string `xml:"dict>array>string"`
	}
	err := xml.Unmarshal([]byte(loginItemOf(m).text), &plist)
	if want := []string{m.Program, "window", "--hidden", "--data", string(m.Data)}; err != nil || !slices.Equal(plist.Words, want) {
		t.Errorf("a Mac would run %q (error %v), want %q", plist.Words, err, want)
	}
}

func TestOnlyOurOwnLoginItemIsTouched(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	item := loginItemOf(setup.Machine{OS: "linux", Home: t.TempDir(), Program: "/usr/bin/orghub", Data: "/data"})
	expect := func(when string, want bool, failed error) {
		t.Helper()
		if on, err := item.enabled(); on != want || err != nil || failed != nil {
			t.Fatalf("%s: enabled = %t, with errors %v and %v; want %t", when, on, failed, err, want)
		}
	}
	write := func(text string) error { return os.WriteFile(item.path, []byte(text), 0o600) }

	expect("off from the start", false, item.set(false))
	expect("switched on", true, item.set(true))
	expect("disabled in the desktop's settings", false, write("\ufeff"+item.text+"Hidden=true\r\n"))
	expect("switched on again", true, item.set(true))
	expect("switched off", false, item.set(false))

	expect("replaced by the user's own", true, write("[Desktop Entry]\nExec=mine\n"))
	for _, on := range []bool{true, false} {
		if err := item.set(on); !fault.Is(err, fault.Conflict) {
			t.Errorf("set(%t) on the user's own file gave %v, want a conflict", on, err)
		}
	}
}
