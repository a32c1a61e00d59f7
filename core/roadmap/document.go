package roadmap

import (
	"cmp"
	"context"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
	"orghub/core/store"
)

func (s *Service) getVision(c *op.Call, in op.Target) (Document, error) {
	return s.withDocument(c, in.ID, func(*graph.Entity, *file) error { return nil })
}

func (s *Service) putVision(c *op.Call, in VisionInput) (Document, error) {
	return s.withDocument(c, in.ID, func(project *graph.Entity, f *file) error {
		text := strings.TrimPrefix(in.Content, "\ufeff")
		if strings.Contains(f.text, "\r\n") && !strings.Contains(text, "\r") { // as a browser's text box hands it back
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if f.exists && text == f.text {
			return nil
		}
		if !in.Overwrite && in.IfDigest != f.digest() {
			return &fault.Error{Code: fault.Conflict, Field: "if_digest", Message: "if_digest is not that of " + f.path() + " as it is now; read it again, and make your edit to that"}
		}
		existed := f.exists
		if err := s.write(f, text); err != nil || !existed {
			return err
		}
		return c.Update(func(tx *store.Tx) error {
			var text strings.Builder
			text.WriteString("VISION.md was edited.")
			for _, name := range []string{project.Project.DevOwner, project.Project.QAOwner} {
				if name != "" {
					text.WriteString(" @" + name)
				}
			}
			return s.Work.Add(c, tx, &graph.Entity{Type: graph.Comment, ParentID: project.ID, Body: text.String()})
		})
	})
}

func (s *Service) startVision(c *op.Call, in op.Target) (Document, error) {
	return s.withDocument(c, in.ID, func(project *graph.Entity, f *file) error {
		if f.exists {
			return fault.New(fault.Conflict, "%s is there already; edit it instead", f.path())
		}
		versions, err := s.Store.Read(func(v *store.View) ([]*graph.Entity, error) { return Versions(v, project) })
		if err != nil {
			return err
		}
		p := project.Project
		d := vision.Doc{Name: project.Title, NorthStar: project.Body, Guardrails: rulesOf(p)}
		for _, e := range versions {
			d.Versions = append(d.Versions, written(e))
		}
		for _, o := range p.Outcomes {
			d.Outcomes = append(d.Outcomes, vision.Item{Title: o.Text, Done: !o.DoneAt.IsZero()})
		}
		return s.write(f, vision.Starter(d, "Vision Owner", p.VisionOwner, "Dev Owner", p.DevOwner, "QA Owner", p.QAOwner, "Lifecycle", string(lifecycleOf(p)), "Repo", project.URL))
	})
}

// written is a version as a document has it.
func written(e *graph.Entity) vision.Version {
	v := vision.Version{Name: vision.Name(e.Version.Name), Title: titleOf(e), Stage: e.Version.Stage}
	if at := e.Version.ShippedAt; !at.IsZero() {
		v.ShippedOn = at.Local().Format(time.DateOnly)
	}
	for _, item := range e.Version.Items {
		v.Items = append(v.Items, vision.Item{Title: item.Title, Done: item.Done})
	}
	return v
}

// withDocument reads a project's document, acts on it, and returns it once it and the graph are in step.
func (s *Service) withDocument(c *op.Call, ref string, act func(*graph.Entity, *file) error) (out Document, err error) {
	s.files.Lock()
	defer s.files.Unlock()
	project, f, err := s.open(c, ref)
	if err != nil {
		return out, err
	}
	if err := act(project, f); err != nil {
		return out, err
	}
	if err := s.reconcile(c.Ctx, project, f); err != nil {
		out.Problem = err.Error()
	}
	out.Path, out.Exists, out.Content, out.Digest, out.Parsed = f.path(), f.exists, f.text, f.digest(), vision.Parse(f.text)
	out.Current = out.Parsed.Current()
	return out, c.View(func(v *store.View) error { return out.crossReference(v, project) })
}

func (s *Service) open(c *op.Call, ref string) (project *graph.Entity, f *file, err error) {
	err = c.View(func(v *store.View) error {
		if project, err = findProject(c, v, ref); err == nil {
			f, err = s.locate(v, project)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return project, f, f.read()
}

func (out *Document) crossReference(v *store.View, project *graph.Entity) error {
	groups, err := groupsOf(v, project)
	if err != nil {
		return err
	}
	versions, b := versionsAmong(groups), boardOf(v, groups)
	for _, w := range out.Parsed.Versions {
		stored := new(graph.Version)
		if found := named(versions, w.Name); len(found) > 0 {
			stored = found[0].Version
		}
		for i := range w.Items {
			line := &w.Items[i]
			item := *cmp.Or(itemTitled(stored, line.Title), &graph.Item{Title: line.Title})
			item.Done = item.Done || line.Done
			if line.Done, err = b.done(item); err != nil {
				return err
			}
			out.Items.add(line.Done)
		}
	}
	return nil
}

// reconcile takes up what was added to a document, and writes into it the stages that it is owed.
func (s *Service) reconcile(ctx context.Context, project *graph.Entity, f *file) error {
	c := s.Catalog.AsHub(ctx, project.WorkspaceID)
	c.Origin = graph.Imported // so that nothing in a file starts a run or sends a message
	return cmp.Or(s.takeUp(c, project.ID, f), s.payOwed(c, project, f))
}

func (s *Service) payOwed(c *op.Call, project *graph.Entity, f *file) error {
	var versions []*graph.Entity
	err := c.View(func(v *store.View) error {
		for id, err := range owed.All(v, project.ID+"/") {
			if err != nil {
				return err
			}
			e, err := v.Get(id)
			if err != nil {
				return err
			}
			versions = append(versions, e)
		}
		return nil
	})
	if err != nil || len(versions) == 0 {
		return err
	}
	text := f.text
	for _, e := range versionsAmong(versions) {
		text = vision.Record(text, written(e), cmp.Or(project.Project.DevOwner, graph.TheHub.Name))
	}
	if f.exists && text != f.text {
		if err := s.write(f, text); err != nil {
			return err
		}
	}
	return c.Update(func(tx *store.Tx) error {
		for _, e := range versions {
			now, err := tx.Get(e.ID)
			if err != nil {
				return err
			}
			if now.Version.Stage == e.Version.Stage {
				owed.Delete(tx, project.ID+"/"+e.ID)
			}
		}
		return nil
	})
}
