// Package orgstudio knows Org Studio's records and imports its files. Its API,
// in dialect/orgstudio, translates with the same records.
package orgstudio

import (
	"cmp"
	"path/filepath"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/transfer"
	"orghub/core/work"
)

// Import takes in Org Studio's data.
var Import = op.Op[transfer.FileInput, Report]{
	Name: "import.org_studio",
	Summary: "Take in Org Studio's store file, or its data folder with roadmaps, kudos and visions. " +
		"It starts and sends nothing, and importing again adds only what is new.",
	OwnerOnly: "import files",
	Confirm:   true,
}

// A Service runs the import.
type Service struct {
	Catalog *op.Catalog
	Work    *work.Service
	Meter   *transfer.Meter
}

// Register adds the operation.
func (s *Service) Register(cat *op.Catalog) { cat.Do(Import, s.run) }

// An importer is one import. It reads everything, plans on one snapshot, and then
// writes the plan, so a dry run reports what a real one does.
type importer struct {
	*Service
	source
	call   *op.Call
	report Report

	view    *store.View // while planning
	people  People
	level   graph.Level       // for what it adds at the top
	pieces  map[string]*piece // by key, those that are in the hub too
	queue   []*piece          // those to create, each after all that it names
	edits   []func() error    // what follows them
	places  map[Text]*place   // by project
	taskIDs map[Text]*piece
}

// A piece is an entity of the import.
type piece struct {
	*graph.Entity
	parent    *piece
	dependsOn []*piece
	isNew     bool
}

const remedy = "give Org Studio's data folder, its store.json, or the output of its GET /api/store"

func (s *Service) run(c *op.Call, in transfer.FileInput) (Report, error) {
	defer s.Meter.Begin()()
	c.Origin = graph.Imported
	if !filepath.IsAbs(in.Path) {
		return Report{}, fault.Invalid("path", "must be absolute, as the hub reads it; got %q", graph.Clip(in.Path, 200))
	}
	im := &importer{
		Service: s, call: c, report: Report{Path: filepath.Clean(in.Path), DryRun: in.DryRun, Added: map[string]int{}},
		pieces: map[string]*piece{}, places: map[Text]*place{}, taskIDs: map[Text]*piece{},
	}
	if err := im.read(im.report.Path); err != nil {
		return Report{}, fault.Invalid("path", "%q cannot be imported: %v. Nothing was changed; %s", graph.Clip(in.Path, 200), err, remedy)
	}
	var lastNumber int64
	err := c.View(func(v *store.View) (err error) {
		im.view = v
		lastNumber, err = im.plan()
		return err
	})
	if err != nil || in.DryRun {
		return im.report, err
	}
	if err := im.write(lastNumber); err != nil {
		return Report{}, fault.New(fault.From(err).Code, "the import stopped: %v; importing again carries on from there", err)
	}
	return im.report, nil
}

// plan also returns the last task number that it knew of.
func (im *importer) plan() (int64, error) {
	for _, stage := range []func() error{im.planTeam, im.planSettings, im.planProjects, im.planTasks, im.planKudos} {
		if err := stage(); err != nil {
			return 0, err
		}
	}
	return im.view.LastNumber(im.call.Workspace)
}

// find returns what has a key, in this import or from an earlier one, or nil.
func (im *importer) find(key string) (*piece, error) {
	if p := im.pieces[key]; p != nil {
		return p, nil
	}
	e, err := im.view.First(im.call.Workspace, graph.ByExternalID(System, key))
	if e == nil {
		return nil, err
	}
	im.report.Present++
	im.pieces[key] = &piece{Entity: e}
	return im.pieces[key], nil
}

// add plans a new entity. It skips one that the hub would refuse, and returns nil.
func (im *importer) add(where, key string, e *graph.Entity, parent *piece) *piece {
	e.Author, e.AuthorKind = cmp.Or(line(e.Author, graph.MaxName), System), graph.ByOther
	e.Status = cmp.Or(e.Status, e.Type.Statuses()[0])
	if key != "" {
		e.ExternalIDs = map[string]string{System: key}
	}
	if err := e.Validate(); err != nil {
		im.skip(where, err.Error())
		return nil
	}
	p := &piece{Entity: e, parent: parent, isNew: true}
	if im.queue = append(im.queue, p); key != "" {
		im.pieces[key] = p
	}
	if e.Feedback != nil {
		im.report.Added[wordFor("feedback")]++
	} else {
		im.report.Added[wordFor(e.Type)]++
	}
	return p
}

func (im *importer) write(plannedAfter int64) error {
	im.Meter.Expect(len(im.queue) + len(im.edits))
	if err := im.call.Update(func(tx *store.Tx) error { return im.reserveNumbers(tx, plannedAfter) }); err != nil {
		return err
	}
	for queue := im.queue; len(queue) > 0; {
		chunk := transfer.NextChunk(queue, (*piece).weigh)
		err := im.call.Update(func(tx *store.Tx) error {
			return im.Work.TakeIn(im.call, tx, func(yield func(*graph.Entity) bool) {
				for _, p := range chunk {
					e := p.linked()
					if !yield(e) {
						return
					}
					p.ID = e.ID
				}
			})
		})
		if err != nil {
			return err
		}
		queue = queue[len(chunk):]
		im.Meter.Advance(len(chunk))
	}
	for _, edit := range im.edits {
		if err := edit(); err != nil {
			return err
		}
		im.Meter.Advance(1)
	}
	return nil
}

func (im *importer) reserveNumbers(tx *store.Tx, plannedAfter int64) error {
	highest := plannedAfter
	for _, p := range im.queue {
		highest = max(highest, p.Number)
	}
	last, err := tx.LastNumber(im.call.Workspace)
	switch {
	case err != nil || highest == plannedAfter:
		return err
	case last != plannedAfter:
		return fault.New(fault.Conflict, "a task was added here while the ticket numbers were being planned")
	}
	return tx.ReserveNumbers(im.call.Workspace, highest)
}

func (p *piece) weigh() (size int, holds bool) {
	if size = len(p.Body) + len(p.DoneWhen) + len(p.Metadata[System]); p.Ticket != nil {
		size += len(p.Ticket.Context) + len(p.Ticket.Constraints) + len(p.Ticket.TestPlan)
	}
	return size, p.Type == graph.Blocker || p.Type == graph.Decision || p.Type == graph.Receipt
}

// linked returns the entity with the ids of what it names, which have been written by now.
func (p *piece) linked() *graph.Entity {
	e := p.Clone()
	if p.parent != nil {
		if e.ParentID = p.parent.ID; !e.Archived && p.parent.archived() {
			e.Archived, e.ArchivedWith = true, p.parent.ID
		}
	}
	for _, dependency := range p.dependsOn {
		e.DependsOn = append(e.DependsOn, dependency.ID)
	}
	return e
}

func (p *piece) archived() bool { return p != nil && (p.Archived || p.parent.archived()) }

// edit plans a change to an entity, after everything has been created.
func (im *importer) edit(p *piece, change func(*graph.Entity)) {
	save := func(tx *store.Tx) error {
		e, err := tx.Get(p.ID)
		if err != nil {
			return err
		}
		change(e)
		return tx.Save(e)
	}
	im.edits = append(im.edits, func() error { return im.call.Update(save) })
}
