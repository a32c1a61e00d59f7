package missioncontrol

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/transfer"
)

// Import takes in Mission Control's data.
var Import = op.Op[transfer.FileInput, Report]{
	Name: "import.mission_control",
	Summary: "Take in Mission Control's database, or the output of its GET /knowledge. " +
		"It starts and sends nothing, and importing again adds only what is new.",
	OwnerOnly: "import files",
	Confirm:   true,
}

// A Report says what an import did or, in a dry run, would do.
type Report struct {
	Path   string `json:"path"`
	DryRun bool   `json:"dry_run"`

	Added   map[string]int `json:"added" jsonschema:"By kind of record."`
	Present int            `json:"present" jsonschema:"The records that an earlier import took, which stay as they are in the hub."`

	Repairs []transfer.Remark `json:"repairs"`
	Skipped []transfer.Remark `json:"skipped"`
}

// String is the report for a terminal.
func (r Report) String() string {
	var added []string
	for _, kind := range slices.Sorted(maps.Keys(r.Added)) {
		added = append(added, strings.Replace(graph.Count(r.Added[kind], kind), "activitys", "activities", 1))
	}
	return transfer.Summary("Read "+r.Path, added, r.Present, r.Repairs, r.Skipped, r.DryRun)
}

// An importer is one import. It reads everything, plans on one snapshot, and then
// writes the plan, so a dry run reports what a real one does.
type importer struct {
	*Service
	call   *op.Call
	report Report
	rows   map[string][]Row // by table

	view       *store.View // while planning
	home       *piece      // the workspace that default stands for
	earlier    []*piece    // the workspaces that an earlier import may have written to
	workspaces map[string]*piece
	agents     map[string]*piece
	tasks      map[string]*piece
	binders    map[*piece]*piece
	queue      []*piece // those to create, each after all that it names
	edits      []func(*store.Tx) error
}

// A piece is an entity of the import.
type piece struct {
	*graph.Entity
	workspace, parent *piece
	scope             scope // a note's
	depth             int
	isNew             bool
	// holds marks a question or blocker, which is stored with its task so that the task is never free by accident.
	holds bool
}

const remedy = "give Mission Control's mc.db, its folder, or the output of its GET /knowledge"

func (s *Service) runImport(c *op.Call, in transfer.FileInput) (Report, error) {
	defer s.Meter.Begin()()
	c.Origin = graph.Imported
	if !filepath.IsAbs(in.Path) {
		return Report{}, fault.Invalid("path", "must be absolute, as the hub reads it; got %q", graph.Clip(in.Path, 200))
	}
	im := &importer{
		Service: s, call: c, report: Report{Path: filepath.Clean(in.Path), DryRun: in.DryRun, Added: map[string]int{}}, rows: map[string][]Row{},
		workspaces: map[string]*piece{}, agents: map[string]*piece{}, tasks: map[string]*piece{}, binders: map[*piece]*piece{},
	}
	if err := im.read(im.report.Path); err != nil {
		return Report{}, fault.Invalid("path", "%q cannot be imported: %v. Nothing was changed; %s", graph.Clip(in.Path, 200), err, remedy)
	}
	if err := c.View(im.plan); err != nil || in.DryRun {
		return im.report, err
	}
	if err := im.write(); err != nil {
		return Report{}, fault.New(fault.From(err).Code, "the import stopped: %v; importing again carries on from there", err)
	}
	return im.report, nil
}

func (im *importer) plan(v *store.View) error {
	im.view = v
	for _, stage := range []func() error{im.planWorkspaces, im.planAgents, im.planTasks, im.planHistory, im.planWriting, im.planKnowledge} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) repair(where, format string, args ...any) {
	im.report.Repairs = append(im.report.Repairs, transfer.Remark{Path: where, Message: fmt.Sprintf(format, args...)})
}

func (im *importer) skip(where, reason string) {
	im.report.Skipped = append(im.report.Skipped, transfer.Remark{Path: where, Message: reason})
}

func nameOf(kind string, row Row) string { return kind + " " + row.Line("id", 80) }

// find returns what an earlier import made of a record, in whichever workspace, or nil.
func (im *importer) find(id string) (*piece, error) {
	for _, workspace := range im.earlier {
		e, err := imported(im.view, workspace.ID, id)
		if err != nil {
			return nil, err
		}
		if e != nil {
			im.report.Present++
			return &piece{Entity: e, workspace: workspace}, nil
		}
	}
	return nil, nil
}

// take plans a record's entity unless the hub has it. It returns nil for one that it skips.
func (im *importer) take(kind string, row Row, p *piece) (*piece, error) {
	if known, err := im.find(row.Text("id")); known != nil || err != nil {
		return known, err
	}
	return im.add(kind, row, p), nil
}

// add plans a new entity. It skips one that the hub would refuse, and returns nil.
func (im *importer) add(kind string, row Row, p *piece) *piece {
	if p.Author == "" {
		p.Author, p.AuthorKind = System, graph.ByOther
	}
	p.Status, p.isNew = cmp.Or(p.Status, p.Type.Statuses()[0]), true
	if p.OccurredAt = row.Time("created_at"); p.OccurredAt.IsZero() && row.Text("created_at") != "" {
		im.repair(nameOf(kind, row), "its time %q cannot be read, so it has that of the import", row.Line("created_at", 40))
	}
	ids := map[string]string{System: row.Text("id")}
	maps.Copy(ids, p.ExternalIDs)
	p.ExternalIDs = ids
	if p.parent != nil {
		p.workspace = p.parent.workspace
	}
	problem := ""
	switch err := p.Validate(); {
	case err != nil:
		problem = err.Error()
	case ids[System] == "":
		problem = "it has no id"
	case p.parent != nil && p.parent.Archived || p.workspace != nil && p.workspace.Archived:
		problem = "what it belongs to has been archived here"
	}
	if problem != "" {
		im.skip(nameOf(kind, row), problem)
		return nil
	}
	im.queue = append(im.queue, p)
	im.report.Added[kind]++
	return p
}

func (p *piece) weigh() (size int, holds bool) { return len(p.Body) + len(p.Metadata[System]), p.holds }

func (im *importer) write() error {
	im.Meter.Expect(len(im.queue) + len(im.edits))
	for queue := im.queue; len(queue) > 0; {
		chunk := transfer.NextChunk(queue, (*piece).weigh)
		err := im.call.Update(func(tx *store.Tx) error {
			for _, p := range chunk {
				if err := im.store(tx, p); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		queue = queue[len(chunk):]
		im.Meter.Advance(len(chunk))
	}
	for _, edit := range im.edits {
		if err := im.call.Update(edit); err != nil {
			return err
		}
		im.Meter.Advance(1)
	}
	return nil
}

// store creates a piece, and notes its id for those that follow.
func (im *importer) store(tx *store.Tx, p *piece) (err error) {
	e, call := p.Clone(), *im.call
	if e.ID = ""; p.workspace != nil {
		e.WorkspaceID, call.Workspace = p.workspace.ID, p.workspace.ID
	}
	if p.parent != nil {
		e.ParentID = p.parent.ID
	}
	if err := im.place(&call, tx, e, p.scope); err != nil {
		return err
	}
	if e.Type == graph.Workspace || e.Type == graph.Decision && e.Status != graph.Pending {
		err = tx.Create(e) // it was answered there
	} else {
		err = im.Work.TakeIn(&call, tx, slices.Values([]*graph.Entity{e}))
	}
	p.ID = e.ID
	return err
}

// edit plans a change to an entity that the hub has.
func (im *importer) edit(id string, change func(*graph.Entity)) {
	im.edits = append(im.edits, func(tx *store.Tx) error {
		e, err := tx.Get(id)
		if err != nil {
			return err
		}
		change(e)
		return tx.Save(e)
	})
}
