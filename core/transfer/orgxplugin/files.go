package orgxplugin

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/secret"
	"orghub/core/transfer"
)

const (
	authFile         = "auth.json"
	installationFile = "installation.json"
	snapshotFile     = "snapshot.json"
	pinsFile         = "next-up-queue.json"
	databaseFile     = "orgx-state.sqlite"
	queuesFolder     = "orgx-outbox"

	maxFile = 64 << 20
)

// files is what the plugin's folders hold.
type files struct {
	auth struct {
		APIKey         string `json:"apiKey"`
		InstallationID string `json:"installationId"`
		WorkspaceID    string `json:"workspaceId"`
		WorkspaceName  string `json:"workspaceName"`
	}
	snapshot snapshot
	pins     []pin
	events   []event
}

func (t *takeover) read(in Input) (f files, err error) {
	if err := checkFolders(in); err != nil {
		return f, err
	}
	t.redact = func(data []byte) []byte { return data } // the key is what this file is read for
	if !t.readJSON(filepath.Join(in.Path, authFile), &f.auth) {
		f.auth = files{}.auth
	}
	f.auth.APIKey = strings.TrimSpace(f.auth.APIKey)
	key := secret.Redactor{}.With(f.auth.APIKey)
	t.redact = func(data []byte) []byte { return t.Keys.Redact(key.Redact(data)) }

	var rest struct {
		InstallationID string           `json:"installationId"`
		Snapshot       snapshot         `json:"snapshot"`
		Pins           []pin            `json:"pins"`
		Suppressions   []jsontext.Value `json:"suppressions"`
	}
	for _, name := range []string{installationFile, snapshotFile, pinsFile} {
		if more := rest; t.readJSON(filepath.Join(in.Path, name), &more) {
			rest = more
		}
	}
	f.auth.InstallationID, f.snapshot, f.pins = cmp.Or(rest.InstallationID, f.auth.InstallationID), rest.Snapshot, rest.Pins
	if len(rest.Suppressions) > 0 {
		t.report.skip("the workstreams hidden from Next Up (%d): pause them, or use `orghub queue remove` on their tasks", len(rest.Suppressions))
	}
	f.events, err = t.readEvents(in)
	return f, err
}

func checkFolders(in Input) error {
	if err := checkFolder("path", in.Path); err != nil {
		return err
	}
	if in.Outbox != "" {
		return checkFolder("outbox", in.Outbox)
	}
	if !slices.ContainsFunc([]string{authFile, installationFile, snapshotFile, pinsFile, databaseFile, queuesFolder}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(in.Path, name))
		return !errors.Is(err, fs.ErrNotExist)
	}) {
		return fault.Invalid("path", "%q holds none of the plugin's files; its folder is usually ~/.config/useorgx/openclaw-plugin", in.Path)
	}
	return nil
}

func checkFolder(field, path string) error {
	if !filepath.IsAbs(path) {
		return fault.Invalid(field, "must be an absolute path")
	}
	if info, err := os.Stat(path); err != nil {
		return fault.Invalid(field, "cannot be read: %v; name the plugin's folder", err)
	} else if !info.IsDir() {
		return fault.Invalid(field, "%q is a file; name the folder that holds it", path)
	}
	return nil
}

// readJSON reports whether it has read the file. One that is there but damaged is noted.
func (t *takeover) readJSON(path string, into any) bool {
	data, err := readFile(path)
	if err == nil {
		err = t.decode(data, into)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.report.skip("%s: %v", path, err)
	}
	return err == nil
}

func readFile(path string) ([]byte, error) {
	if _, err := transfer.StatFile(path, maxFile); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

// decode reads JSON as JavaScript writes it, less any key. Its errors quote nothing of the text.
func (t *takeover) decode(data []byte, into any) error {
	err := json.Unmarshal(t.redact(data), into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("it is not as the plugin writes it, near byte %d", wrong.ByteOffset)
	}
	if err != nil {
		return errors.New("it is not valid JSON in UTF-8")
	}
	return nil
}
