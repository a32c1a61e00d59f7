package roadmap_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/hub/hubtest"
	"orghub/core/roadmap"
	"orghub/core/work"
)

func TestAHandEditOnlyAdds(t *testing.T) {
	s := newStudio(hubtest.New(t), roadmap.Terms{Guardrails: new("No tracking.")})
	at := s.At(s.project.ID)
	s.version("0.1", roadmap.VersionInput{Items: &[]roadmap.ItemInput{{Title: "Cache seven days of tides"}}})
	first := s.Must(roadmap.StartVision, at)
	mentions(t, first.Content, "### v0.1\n- [ ] Cache seven days of tides", "- No tracking.")
	s.Refused(roadmap.StartVision, at, fault.Conflict)

	write(t, first.Path, strings.NewReplacer(
		"### v0.1\n", "### v0.2 (current): Next\n- [ ] Spoken forecasts\n### v0.1 (shipped 2026-01-01)\n", "- No tracking.", "- No adverts.",
		"## Outcomes\n", "## Outcomes\n- [ ] Skippers trust it\n", "building", "sunset",
	).Replace(first.Content))
	s.Refused(roadmap.PutVision, roadmap.VisionInput{Target: at, Content: "# Stale", IfDigest: first.Digest}, fault.Conflict, "read it again")
	s.Must(work.Update, s.To(s.Add(graph.Task, "Cache tides for seven days", s.project), graph.Done))
	edited := s.Must(roadmap.GetVision, at)
	s.expectStages("0.1:planned 0.2:planned")
	p := s.page().Project.Project
	if p.Guardrails != "No tracking.\n- No adverts." || p.Lifecycle != "" || len(p.Outcomes) != 1 || edited.Items != (roadmap.Tally{Done: 1, Total: 2}) {
		t.Fatalf("the project is %+v, and the items %+v", p, edited.Items)
	}

	// What the owner removes in the hub stays removed.
	s.Must(roadmap.RemoveOutcome, roadmap.OutcomeInput{Target: at, OutcomeID: p.Outcomes[0].ID})
	s.Must(roadmap.DeleteVersion, s.ref("0.2"))
	s.Must(roadmap.PutVision, roadmap.VisionInput{Target: at, Content: edited.Content + "\nMore.\n", IfDigest: edited.Digest})
	if s.expectStages("0.1:planned"); len(s.page().Outcomes) > 0 {
		t.Error("the outcome came back")
	}
}

func TestTheDocumentStaysInsideItsRepository(t *testing.T) {
	s := newStudio(hubtest.New(t), roadmap.Terms{})
	at, dir, outside := s.At(s.project.ID), filepath.Dir(s.withRepository()), t.TempDir()
	pointAt := func(name string) roadmap.SaveInput {
		return roadmap.SaveInput{InWorkspace: s.In(), ID: s.project.ID, VisionPath: &name}
	}
	for _, name := range []string{"../VISION.md", filepath.Join(outside, "VISION.md"), ".git/notes.md", "Makefile"} {
		s.Refused(roadmap.Save, pointAt(name), fault.InvalidInput, "inside the project's repository")
	}
	write(t, filepath.Join(outside, "other.md"), "# Other")
	write(t, filepath.Join(dir, "settings.txt"), "plain")
	for link, target := range map[string]string{"out.md": filepath.Join(outside, "other.md"), "docs": outside, "in.md": "settings.txt"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system makes no links:", err)
		}
	}
	for _, name := range []string{"out.md", "docs/new.md", "in.md"} {
		s.Must(roadmap.Save, pointAt(name))
		s.Refused(roadmap.GetVision, at, fault.Conflict, "cannot be used")
		s.Refused(roadmap.PutVision, roadmap.VisionInput{Target: at, Content: "# New", Overwrite: true}, fault.Conflict, "cannot be used")
	}
	if files, err := os.ReadDir(outside); err != nil || len(files) != 1 || read(t, filepath.Join(outside, "other.md")) != "# Other" {
		t.Errorf("the other folder has changed: %v, %v", files, err)
	}
}
