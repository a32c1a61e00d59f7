package window

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"orghub/core/desktop"
	"orghub/core/settings"
)

func TestABurstSharesOneNotification(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		alerts, notices := make(chan []desktop.Alert), make(chan Notice, 9)
		go gather(t.Context(), alerts, func(n Notice) { notices <- n })
		start := time.Now()
		for name := range strings.FieldsSeq("a b c d e") {
			alerts <- []desktop.Alert{{ID: name, Heading: "A run failed", Title: name}}
		}
		if got, want := <-notices, (Notice{"A run failed", "a", "a"}); got != want || time.Since(start) != 0 {
			t.Errorf("got %q after %v, want %q at once", got, time.Since(start), want)
		}
		want := Notice{"4 things need you", "A run failed: b\nA run failed: c\nA run failed: d", "b"}
		if got := <-notices; got != want || time.Since(start) != quiet {
			t.Errorf("got %q after %v, want %q after %v", got, time.Since(start), want, quiet)
		}
	})
}

func TestALinkCanOnlyNameAnItem(t *testing.T) {
	for link, want := range map[string]string{"orghub://e/0a1b2c3d": "0a1b2c3d", "ORGHUB://e/0a1b2c3d-0000/": "0a1b2c3d-0000", "orghub://": ""} {
		if id, err := ParseLink(link); id != want || err != nil {
			t.Errorf("ParseLink(%q) = %q, %v; want %q", link, id, err, want)
		}
	}
	for _, link := range []string{"", "https://example.com/e/0a1b2c3d", "orghub://e/../settings", "orghub://e/0a1b2c3d?open=1", "orghub://e/0a1b2c3d\n"} {
		if id, err := ParseLink(link); err == nil {
			t.Errorf("ParseLink(%q) = %q, want an error", link, id)
		}
	}
}

func TestThePlaceIsRememberedIfItIsOfUse(t *testing.T) {
	dir := settings.DataDir(t.TempDir())
	first, moved := LastPlace(dir), Place{X: 1500, Y: 40, Width: 900, Height: 700}
	for saved, want := range map[Place]Place{moved: moved, {Width: 1, Height: 1}: first, {Width: 900, Height: 99_999}: first} {
		if err := saved.Save(dir); err != nil || LastPlace(dir) != want {
			t.Errorf("saved %v (error %v) and got %v, want %v", saved, err, LastPlace(dir), want)
		}
	}
	if !moved.IsOn(2560, 1440) || moved.IsOn(1280, 800) || first.IsOn(1280, 800) {
		t.Error("a window is put back only where it was, and only on a screen that reaches there")
	}
}

func TestThePageKnowsEveryMenuItem(t *testing.T) {
	var page string
	for _, name := range []string{"menus.ts", "screens.ts"} {
		text, err := os.ReadFile(filepath.Join("../../frontend/src/app", name))
		if err != nil {
			t.Fatal(err)
		}
		page += strings.ReplaceAll(string(text), `"`, "")
	}
	for _, item := range slices.Concat(FileMenu, GoMenu, HelpMenu) {
		if item.Label == "" || item.Command == CloseCommand || item.Command == QuitCommand {
			continue
		}
		if !strings.Contains(page, " "+item.Command+": ") || !strings.Contains(page, "path: "+item.Argument) {
			t.Errorf("the dashboard has no command or screen for %+v", item)
		}
	}
}
