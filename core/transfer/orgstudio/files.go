package orgstudio

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"orghub/core/graph"
)

const maxFileBytes = 256 << 20

// storeFile is store.json, or the output of GET /api/store.
type storeFile struct {
	Projects  []jsontext.Value `json:"projects"`
	Tasks     []jsontext.Value `json:"tasks"`
	Settings  jsontext.Value   `json:"settings"`
	Mission   string           `json:"mission"`
	Teammates []Teammate       `json:"teammates"`
	Others    Fields           `json:",embed"`
}

// A source is all that the files hold. It is read whole before anything is written.
type source struct {
	settings Settings
	others   Fields
	projects []Project
	tasks    []Task
	kudos    []Kudos
	roadmaps map[Text][]Version // by project
	comments map[Text][]Comment // by task
	visions  map[Text]string    // by project
}

// read takes a store file, a data folder, or the folder that has one named data.
func (im *importer) read(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		for _, beside := range []string{"roadmaps", "kudos.json"} {
			if exists(filepath.Join(filepath.Dir(path), beside)) {
				im.repair(filepath.Base(path), "%s lies beside it and was not read; import their folder to take that too", beside)
			}
		}
		return im.readStore(path)
	}
	if data := filepath.Join(path, "data"); !exists(filepath.Join(path, "store.json")) && exists(data) {
		path = data
	}
	if err := im.readStore(filepath.Join(path, "store.json")); err != nil {
		return err
	}
	if kudos := filepath.Join(path, "kudos.json"); exists(kudos) {
		if im.kudos, err = im.readList[Kudos](kudos, "kudos"); err != nil {
			return err
		}
	}
	if im.roadmaps, err = im.readLists[Version](filepath.Join(path, "roadmaps"), "versions"); err != nil {
		return err
	}
	if im.comments, err = im.readLists[Comment](filepath.Join(path, "comments"), "comments"); err != nil {
		return err
	}
	return im.readVisions(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (im *importer) readStore(path string) error {
	name := filepath.Base(path)
	raw, err := im.readJSON(path)
	if err != nil {
		return err
	}
	var file storeFile
	if err := json.Unmarshal(raw, &file); err != nil {
		return fmt.Errorf("%s is not Org Studio's store (%s)", name, strings.TrimPrefix(err.Error(), "json: "))
	}
	if file.Projects == nil && file.Tasks == nil && file.Settings == nil {
		return fmt.Errorf("%s is not Org Studio's store: it has no projects, tasks or settings", name)
	}
	if file.Settings != nil {
		if im.settings, err = im.record[Settings]("settings", file.Settings); err != nil {
			return fmt.Errorf("the settings in %s are not an object", name)
		}
	}
	if len(im.settings.Teammates) == 0 {
		im.settings.Teammates = file.Teammates
	}
	im.settings.MissionStatement, im.others = cmp.Or(im.settings.MissionStatement, file.Mission), file.Others
	im.projects, im.tasks = im.records[Project]("projects", file.Projects), im.records[Task]("tasks", file.Tasks)
	return nil
}

// readLists reads the JSON files of a folder, by their names.
func (im *importer) readLists[T any](folder, member string) (map[Text][]T, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	lists := map[Text][]T{}
	for _, entry := range entries {
		if id, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON && !strings.HasPrefix(id, ".") {
			if lists[Text(id)], err = im.readList[T](filepath.Join(folder, entry.Name()), member); err != nil {
				return nil, err
			}
		}
	}
	return lists, nil
}

// readList reads a list of records: bare, or the member of an object as in a reply of the API.
func (im *importer) readList[T any](path, member string) ([]T, error) {
	raw, err := im.readJSON(path)
	if err != nil {
		return nil, err
	}
	var reply Fields
	if json.Unmarshal(raw, &reply) == nil {
		raw = reply[member]
	}
	var list []jsontext.Value
	if json.Unmarshal(raw, &list) != nil {
		return nil, fmt.Errorf("%s has no list of %s", filepath.Base(path), member)
	}
	return im.records[T](filepath.Base(path), list), nil
}

func (im *importer) records[T any](list string, raws []jsontext.Value) []T {
	records := make([]T, 0, len(raws))
	for i, raw := range raws {
		where := fmt.Sprintf("%s, entry %d", list, i+1)
		if record, err := im.record[T](where, raw); err != nil || raw.Kind() != '{' {
			im.skip(where, "it is not an object")
		} else {
			records = append(records, record)
		}
	}
	return records
}

func (im *importer) record[T any](where string, raw jsontext.Value) (T, error) {
	record, unread, err := decode[T](raw)
	for _, name := range unread {
		im.repair(where, "%s holds the wrong kind of value; it is kept, with %s after its name", name, unreadSuffix)
	}
	return record, err
}

// readJSON returns a file's one value, with broken characters mended and without secrets.
func (im *importer) readJSON(path string) (jsontext.Value, error) {
	text, err := im.readText(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return nil, err
	}
	value := jsontext.Value(bytes.Clone(text))
	err = value.Format(jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(false))
	if err == nil {
		return im.Catalog.Clean(value), nil
	}
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s is not valid JSON at line %d (%w)", filepath.Base(path), lineAt(int(syntax.ByteOffset)), syntax.Err)
	}
	return nil, fmt.Errorf("%s is cut short at line %d", filepath.Base(path), lineAt(len(bytes.TrimRight(text, " \t\r\n"))))
}

func (im *importer) readText(folder fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(folder, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, maxFileBytes>>20)
	}
	text, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	im.report.Files++
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

// readVisions looks where Org Studio does, which is from the folder above its data.
// The store names the paths, so they may lead only to Markdown inside that folder.
func (im *importer) readVisions(data string) (err error) {
	root, err := os.OpenRoot(filepath.Dir(data))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	im.visions = map[Text]string{}
	for _, p := range im.projects {
		own, usual := p.VisionDocPath, "visions/"+string(p.ID)+".md"
		if relative, err := filepath.Rel(root.Name(), own); err == nil {
			own = relative
		}
		path := first([]string{own, filepath.Join(filepath.Base(data), own), "docs/" + usual, filepath.Join(filepath.Base(data), usual)}, func(path string) bool {
			_, err := root.Stat(path)
			return err == nil && strings.EqualFold(filepath.Ext(path), ".md")
		})
		if path == "" {
			continue
		}
		text, err := im.readText(root.FS(), filepath.ToSlash(filepath.Clean(path)))
		if err != nil {
			im.skip(nameOf(graph.Initiative, p.ID), fmt.Sprintf("its vision cannot be read: %v", err))
			continue
		}
		im.visions[p.ID] = strings.ToValidUTF8(string(im.Catalog.Clean(text)), "\uFFFD")
	}
	return nil
}
