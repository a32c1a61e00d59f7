package desktop

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"orghub/core/fault"
	"orghub/core/managed"
	"orghub/core/setup"
)

// mark tells our file from one that the user put in its place.
const mark = "Written by orghub autostart"

// switchedOff finds what a desktop's own settings add to an entry to disable it.
var switchedOff = regexp.MustCompile(`(?m)^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)\s*$`)

// A loginItem is the file that starts one data folder's window at login.
type loginItem struct{ path, text string }

func loginItemOf(m setup.Machine) loginItem {
	name := fmt.Sprintf("orghub-%.4x", sha256.Sum256([]byte(m.Data)))
	line := []string{m.Program, "window", "--hidden", "--data", string(m.Data)}
	switch m.OS {
	case "darwin":
		return loginItem{filepath.Join(m.Home, "Library", "LaunchAgents", name+".plist"), fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!-- %s -->
<plist version="1.0"><dict>
<key>Label</key><string>%s</string>
<key>ProgramArguments</key><array>%s</array>
<key>RunAtLoad</key><true/>
</dict></plist>
`, mark, name, join(line, func(word string) string { return "<string>" + html.EscapeString(word) + "</string>" }))}
	case "windows":
		roaming := cmp.Or(os.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
		return loginItem{
			filepath.Join(roaming, "Microsoft", "Windows", "Start Menu", "Programs", "Startup", name+".cmd"),
			fmt.Sprintf("@rem %s\r\n@chcp 65001 >nul\r\n@start \"\" %s\r\n", mark, join(line, batchWord)),
		}
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(m.Home, ".config")
	}
	return loginItem{
		filepath.Join(config, "autostart", name+".desktop"),
		fmt.Sprintf("# %s\n[Desktop Entry]\nType=Application\nName=orghub\nIcon=orghub\nTryExec=%s\nExec=%s\n", mark, entryValue(m.Program), join(line, execWord)),
	}
}

func join(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func batchWord(word string) string { return `"` + strings.ReplaceAll(word, "%", "%%") + `"` }

// execWord quotes an argument of a desktop entry, which is then escaped again as a value.
func execWord(word string) string {
	return entryValue(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`, "%", "%%").Replace(word) + `"`)
}

var entryValue = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace

// read returns "" for a file that is not there.
func (l loginItem) read() (string, error) {
	text, err := managed.Read(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read %s: %w", l.path, err)
	}
	return text, nil
}

func (l loginItem) enabled() (bool, error) {
	text, err := l.read()
	return text != "" && !switchedOff.MatchString(text), err
}

func (l loginItem) set(on bool) error {
	text, err := l.read()
	switch {
	case err != nil, on && text == l.text, !on && text == "":
		return err
	case text != "" && !strings.Contains(text, mark):
		return fault.New(fault.Conflict, "%s was left alone, as orghub did not write it; remove it yourself and try again", l.path)
	case !on:
		return os.Remove(l.path)
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(l.path, strings.NewReader(l.text))
}
