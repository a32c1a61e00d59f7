package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// FileInput names another tool's file.
type FileInput struct {
	op.InWorkspace
	Path   string `json:"path" jsonschema:"The absolute path of the file on the hub's machine."`
	DryRun bool   `json:"dry_run,omitzero" jsonschema:"Report what would happen and change nothing."`
}

// A format is another tool's file of records.
type format struct {
	system string // the key of its ids in ExternalIDs, and of its other fields in Metadata
	remedy string // how to get a good file
	// complete says that the file is the tool's whole store, so what has left it was deleted.
	complete bool
	read     func(*source) error
}

// A record is an entity as the other tool has it. The ids are that tool's.
type record struct {
	*graph.Entity
	id        string
	where     string
	parent    string
	dependsOn []string
	deleted   bool
	rest      any // the fields we have no place for
}

// A recordImport brings the hub in step with one file. It reads the file twice,
// first only to check it, and holds no more than ids and links in memory.
type recordImport struct {
	*Service
	format
	call         *op.Call
	report       *Report
	file         *os.File
	repositories []*graph.Entity

	copies map[string]int // how many records with each id are yet to be written
	links  links
}

func (s *Service) importer(f format) func(*op.Call, FileInput) (Report, error) {
	return func(c *op.Call, in FileInput) (_ Report, err error) {
		defer s.meter.Begin()()
		c.Origin = graph.Imported

		file, err := openFile(in.Path, f.remedy)
		if err != nil {
			return Report{}, err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		report := Report{Path: file.Name(), System: f.system, DryRun: in.DryRun, Files: 1}
		im := recordImport{Service: s, format: f, call: c, report: &report, file: file, copies: map[string]int{}}
		if im.repositories, err = s.store.Read(func(v *store.View) ([]*graph.Entity, error) {
			return v.Newest(store.Query{Workspace: c.Workspace, Types: []graph.Type{graph.Repository}, Limit: 1000})
		}); err != nil {
			return Report{}, err
		}
		if err := im.check(); err != nil {
			return Report{}, fault.Invalid("path", "%q cannot be imported: %v. Nothing was changed; %s", report.Path, err, f.remedy)
		}
		s.meter.Expect(len(im.copies) + linkPasses*len(im.links.nodes))
		for _, stage := range []func() error{im.write, im.link, im.sweep} {
			if err := stage(); err != nil {
				return Report{}, fault.New(fault.From(err).Code, "the import stopped: %v; importing again carries on from there", err)
			}
		}
		return report, nil
	}
}

func openFile(path, remedy string) (*os.File, error) {
	if !filepath.IsAbs(path) {
		return nil, fault.Invalid("path", "must be absolute, as the hub reads it; got %q", graph.Clip(path, 200))
	}
	resolved, info, err := resolve(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fault.Invalid("path", "%q is not a file; %s", resolved, remedy)
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(resolved)
	}
	if err != nil {
		return nil, fault.Invalid("path", "%q cannot be read: %v; %s", graph.Clip(path, 200), cause(err), remedy)
	}
	return file, nil
}

// each reads the file from its start.
func (im *recordImport) each(visit func(record) error) error {
	if _, err := im.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return im.read(&source{
		Reader: transform.NewReader(im.file, unicode.BOMOverride(transform.Nop)), redact: im.redact, repositories: im.repositories,
		emit: func(r record) error {
			if err := im.call.Ctx.Err(); err != nil {
				return err
			}
			return visit(r)
		},
	})
}

func (im *recordImport) check() error {
	err := im.each(func(r record) error {
		im.copies[r.id]++
		im.links.note(r)
		return nil
	})
	if err == nil && len(im.copies) == 0 {
		return errNoRecords
	}
	return err
}

func (im *recordImport) write() error {
	chunk := chunker{im: im}
	err := im.each(func(r record) error {
		// A merge in git can leave a record in the file twice. The last one stands.
		if im.copies[r.id]--; im.copies[r.id] > 0 {
			return nil
		}
		if err := im.finish(r); err != nil {
			return err
		}
		where := fmt.Sprintf("%s (%s)", r.where, graph.Clip(graph.OneLine(r.id), 80))
		return chunk.add(step{where: where, size: len(r.Body), plan: func(v *store.View) (outcome, error) { return im.planRecord(v, r) }})
	})
	if err != nil {
		return err
	}
	return chunk.flush()
}

// finish gives a record's entity what every import sets, and fits its names to their fields.
func (im *recordImport) finish(r record) error {
	name := func(text string) string { return graph.Clip(graph.OneLine(text), graph.MaxName) }
	r.Title = cmp.Or(graph.Clip(graph.OneLine(r.Title), graph.MaxTitle), graph.TitleFrom(r.Body))
	r.Status = cmp.Or(r.Status, r.Type.Statuses()[0])
	r.Author, r.AuthorKind = cmp.Or(name(r.Author), im.system), graph.ByOther
	r.Kind, r.Topic, r.Thread, r.Assignee = name(r.Kind), name(r.Topic), name(r.Thread), name(r.Assignee)
	for i, label := range r.Labels {
		r.Labels[i] = name(label)
	}
	r.Labels = slices.DeleteFunc(r.Labels, func(label string) bool { return label == "" })
	r.Source, r.ExternalIDs = im.report.Path, map[string]string{im.system: r.id}
	return setMetadata(r.Entity, im.system, r.rest)
}

// sweep archives what an earlier import took from this file and the file no longer has.
func (im *recordImport) sweep() error {
	if !im.complete {
		return nil
	}
	var gone []string
	err := im.store.View(func(v *store.View) error {
		for e, err := range v.Lookup(im.call.Workspace, graph.BySource(im.report.Path)) {
			if err != nil {
				return err
			}
			if id := e.ExternalIDs[im.system]; id != "" && !e.Archived && !im.inFile(id) {
				gone = append(gone, id)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	chunk := chunker{im: im}
	for _, id := range gone {
		plan := func(v *store.View) (outcome, error) { return im.planRecord(v, record{id: id, deleted: true}) }
		if err := chunk.add(step{where: id, plan: plan}); err != nil {
			return err
		}
	}
	return chunk.flush()
}

func (im *recordImport) inFile(id string) bool {
	_, ok := im.copies[id]
	return ok
}

func (im *recordImport) find(v *store.View, id string) (*graph.Entity, error) {
	return v.First(im.call.Workspace, graph.ByExternalID(im.system, id))
}

func (im *recordImport) planRecord(v *store.View, r record) (outcome, error) {
	stored, err := im.find(v, r.id)
	switch {
	case err != nil:
		return outcome{}, err
	case stored == nil && r.deleted:
		return outcome{counter: &im.report.Deleted}, nil
	case stored == nil:
		return outcome{counter: &im.report.Created, write: func(tx *store.Tx) error { return im.create(tx, r) }}, r.Validate()
	}
	base, marked := baseOf(stored)
	switch {
	case !marked || stored.Status == graph.Superseded || stored.Archived && !base.Removed:
		return outcome{counter: &im.report.Kept}, nil
	case r.deleted:
		return im.planArchive(stored, base), nil
	}

	e := stored.Clone()
	changed, conflicts := base.merge(e, r.Entity, im.contentFields())
	result := outcome{counter: &im.report.Unchanged, warnings: conflictWarning(stored, conflicts)}
	if len(conflicts) > 0 {
		result.counter = &im.report.Kept
	}
	if !changed && !stored.Archived {
		return result, nil
	}
	result.counter, result.write = &im.report.Updated, func(tx *store.Tx) error {
		if err := im.work.SetArchived(im.call, tx, stored, false); err != nil {
			return err
		}
		base, _ := baseOf(stored)
		e := stored.Clone()
		base.merge(e, r.Entity, im.contentFields())
		base.Removed, e.Source = false, r.Source
		return im.save(tx, stored, e, base)
	}
	return result, e.Validate()
}

func (im *recordImport) planArchive(stored *graph.Entity, base base) outcome {
	switch {
	case stored.Archived:
		return outcome{counter: &im.report.Unchanged}
	case base.Removed || stored.Pinned || stored.Progress != nil || base.edited(stored, im.contentFields()):
		return outcome{counter: &im.report.Kept, warnings: []string{"deleted at the source, but " + stored.Name() + " stays, as it was changed here or holds other work"}}
	}
	return outcome{counter: &im.report.Archived, write: func(tx *store.Tx) error {
		e := stored.Clone()
		base.Removed = true
		if err := im.save(tx, stored, e, base); err != nil {
			return err
		}
		return im.work.SetArchived(im.call, tx, e, true)
	}}
}

func (im *recordImport) create(tx *store.Tx, r record) error {
	e := r.Clone()
	if e.Type.IsWork() {
		// Its links come later, as they may name what is further down the file.
		if err := im.holdBack(tx.View, e); err != nil {
			return err
		}
	} else if r.parent != "" {
		parent, err := im.find(tx.View, r.parent)
		if err != nil {
			return err
		}
		if parent == nil {
			return fault.Invalid("parent_id", "names %s, which was not imported", r.parent)
		}
		e.ParentID = parent.ID
	}
	if err := setMetadata(e, baseKey, newBase(e, im.contentFields())); err != nil {
		return err
	}
	return im.work.Add(im.call, tx, e)
}

func (im *recordImport) save(tx *store.Tx, stored, e *graph.Entity, base base) error {
	if e.Type.IsWork() && (e.Status != stored.Status || e.ParentID != stored.ParentID) {
		if stored.ParentID == "" && e.ParentID != "" && e.Level == graph.Manual {
			e.Level = "" // it now follows its parent
		}
		if err := im.holdBack(tx.View, e); err != nil {
			return err
		}
	}
	if err := setMetadata(e, baseKey, base); err != nil {
		return err
	}
	return im.work.Edit(im.call, tx, stored, e)
}

// holdBack keeps work from starting by itself under an automated level.
func (im *recordImport) holdBack(v *store.View, e *graph.Entity) error {
	if e.Level != "" {
		return nil
	}
	above, err := v.Ancestors(e)
	if err != nil {
		return err
	}
	workspace, err := v.Get(im.call.Workspace)
	if err != nil {
		return err
	}
	var level graph.Level
	for _, ancestor := range append(above, workspace) {
		level = cmp.Or(level, ancestor.Level)
	}
	if level.Rank() > graph.Manual.Rank() {
		e.Level = graph.Manual
	}
	return nil
}

func conflictWarning(stored *graph.Entity, conflicts []string) []string {
	if len(conflicts) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s changed both at the source and here; %s keeps the hub's", strings.Join(conflicts, ", "), stored.Name())}
}
