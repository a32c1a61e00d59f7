package transfer

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// ImportMarkdown turns the sections of Markdown files into notes.
var ImportMarkdown = op.Op[MarkdownInput, Report]{
	Name:      "import.markdown",
	Summary:   "Turn a Markdown file or folder into notes, one for each section. Importing again updates them.",
	OwnerOnly: "import files",
}

// MarkdownInput names what to import.
type MarkdownInput struct {
	op.InWorkspace
	Path   string `json:"path" jsonschema:"The absolute path of a file or folder on the hub's machine."`
	DryRun bool   `json:"dry_run,omitzero" jsonschema:"Report what would happen and change nothing."`
}

const (
	// importAuthor keeps a file that an agent may have written from passing
	// for the owner's word.
	importAuthor = "import"

	frontMatterKey = "front_matter"
	maxFrontMatter = 16 << 10

	// A chunk is one transaction: small enough to fit, and to let others write.
	chunkNotes = 50
	chunkBytes = 512 << 10
)

func (s *Service) importMarkdown(c *op.Call, in MarkdownInput) (Report, error) {
	defer s.meter.Begin()()
	c.Origin = graph.Imported

	report := Report{DryRun: in.DryRun}
	paths, isFolder, err := findFiles(in.Path, &report)
	if err != nil {
		return Report{}, err
	}
	s.meter.Expect(len(paths))
	for _, path := range paths {
		s.meter.Advance(1)
		if err := c.Ctx.Err(); err != nil {
			return Report{}, err
		}
		file := fileImport{Service: s, call: c, report: &report, path: path, alone: len(paths) == 1}
		if file.document, file.modified, err = readDocument(path); err != nil {
			if !isFolder {
				return Report{}, fault.Invalid("path", "%q cannot be imported: %v", path, err)
			}
			report.skip(path, err.Error())
			continue
		}
		for i, section := range file.sections {
			file.sections[i].title, file.sections[i].body = string(s.redact([]byte(section.title))), string(s.redact([]byte(section.body)))
		}
		if err := file.run(); err != nil {
			return Report{}, fault.New(fault.From(err).Code, "the import stopped at %s: %v; importing again carries on from there", path, err)
		}
	}
	return report, nil
}

// A fileImport brings one file's notes in step with it.
type fileImport struct {
	*Service
	*document
	call     *op.Call
	report   *Report
	path     string
	modified time.Time
	alone    bool // it is the whole import, so progress goes by its sections
}

func (f *fileImport) run() error {
	notes, err := f.store.Read(f.earlierNotes)
	if err != nil {
		return err
	}
	f.report.Files++
	for _, warning := range f.warnings {
		f.report.warn(f.path, warning)
	}
	if f.superseded {
		f.report.skip(f.path, "it was superseded when it was exported")
	} else if len(f.sections) == 0 {
		f.report.warn(f.path, "it has no text to import")
	}
	var chunk []pair
	size := 0
	pairs := pairUp(f.sections, notes)
	if f.alone {
		f.meter.Expect(len(pairs))
	}
	for _, p := range pairs {
		if f.alone {
			f.meter.Advance(1)
		}
		if !f.tally(p) || f.report.DryRun {
			continue
		}
		if chunk = append(chunk, p); p.section != nil {
			size += len(p.section.body)
		}
		if len(chunk) == chunkNotes || size >= chunkBytes {
			if err := f.commit(chunk); err != nil {
				return err
			}
			chunk, size = nil, 0
		}
	}
	return f.commit(chunk)
}

// earlierNotes returns the notes of the file's earlier imports, oldest first,
// also if it has been moved since.
func (f *fileImport) earlierNotes(v *store.View) (notes []*imported, err error) {
	source := f.path
	if v.Count(f.call.Workspace, graph.BySource(source)) == 0 {
		if source, err = f.formerPath(v); err != nil || source == "" {
			return nil, err
		}
	}
	for note, err := range v.Lookup(f.call.Workspace, graph.BySource(source)) {
		if err != nil {
			return nil, err
		}
		if note.Type == graph.Note {
			notes = append(notes, importedFrom(note))
		}
	}
	slices.Reverse(notes)
	return notes, nil
}

// formerPath returns the vanished file, if any, that most of this one's
// sections were imported from. A few shared sections prove nothing, as files
// made from one template share some.
func (f *fileImport) formerPath(v *store.View) (string, error) {
	const maxSections, maxTwins = 20, 5
	sample := f.sections[:min(len(f.sections), maxSections)]
	shared := map[string]int{}
	for _, s := range sample {
		twins, err := store.Take(v.Lookup(f.call.Workspace, graph.ByText(graph.Note, s.body)), maxTwins)
		if err != nil {
			return "", err
		}
		for _, twin := range twins {
			if twin.Metadata[markKey] == nil || twin.Title != s.title {
				continue
			}
			if shared[twin.Source]++; shared[twin.Source] != len(sample)/2+1 {
				continue
			}
			if _, err := os.Lstat(twin.Source); errors.Is(err, fs.ErrNotExist) {
				return twin.Source, nil
			}
		}
	}
	return "", nil
}

// tally counts a pair in the report and says whether it needs a write.
func (f *fileImport) tally(p pair) (write bool) {
	r := f.report
	action := p.action(f.path)
	switch action {
	case create:
		r.Created++
	case update:
		r.Updated++
	case archive:
		r.Archived++
	case unchanged:
		r.Unchanged++
	case conflict:
		r.warn(f.path, fmt.Sprintf("%q changed both in the file and in the hub; note %s keeps the hub's text",
			graph.Clip(p.section.title, 80), p.note.id[:graph.MinIDPrefix]))
		r.Kept++
	case keep:
		r.Kept++
	}
	return action == create || action == update || action == archive || p.note.source != f.path
}

func (f *fileImport) commit(chunk []pair) error {
	if len(chunk) == 0 {
		return nil
	}
	return f.call.Update(func(tx *store.Tx) error {
		for _, p := range chunk {
			if err := f.apply(tx, p); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *fileImport) apply(tx *store.Tx, p pair) error {
	if p.note == nil {
		note := &graph.Entity{Type: graph.Note, Source: f.path, Author: importAuthor, AuthorKind: graph.ByOther}
		if err := f.fill(note, p.section); err != nil {
			return err
		}
		return f.work.Add(f.call, tx, note)
	}

	note, err := tx.Get(p.note.id)
	if err != nil {
		return err
	}
	// The note may have been edited since the plan was made.
	p.note = importedFrom(note)
	action := p.action(f.path)
	note.Source = f.path
	switch action {
	case update:
		err = f.fill(note, p.section)
	case archive:
		p.note.mark.Removed = true
		err = setMetadata(note, markKey, p.note.mark)
	}
	if err != nil {
		return err
	}
	if err := tx.Save(note); err != nil {
		return err
	}
	if action == archive || action == update {
		return f.work.SetArchived(f.call, tx, note, action == archive)
	}
	return nil
}

// fill gives a note the text and date of its section. A file's time of change
// dates only the text that changed.
func (f *fileImport) fill(note *graph.Entity, s *section) error {
	if !s.date.IsZero() || note.Body != s.body {
		note.OccurredAt = cmp.Or(s.date, f.modified)
	}
	note.Title, note.Body = s.title, s.body
	if s == &f.sections[0] && f.frontMatter != "" {
		if err := setMetadata(note, frontMatterKey, graph.Clip(f.frontMatter, maxFrontMatter)); err != nil {
			return err
		}
	}
	return setMetadata(note, markKey, markOf(*s))
}

func setMetadata(note *graph.Entity, key string, value any) (err error) {
	if note.Metadata == nil {
		note.Metadata = map[string]jsontext.Value{}
	}
	note.Metadata[key], err = json.Marshal(value)
	return err
}
