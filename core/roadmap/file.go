package roadmap

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/managed"
	"orghub/core/store"
)

const maxDocument = 1 << 20

// A file is a project's VISION.md, which lies inside a folder that it may not leave.
type file struct {
	root, name string
	exists     bool
	text       string // without its byte order mark
}

func (f *file) path() string { return filepath.Join(f.root, f.name) }

func (f *file) digest() string {
	if !f.exists {
		return ""
	}
	return digest(f.text)
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func checkVisionPath(name string) error {
	parts := strings.Split(strings.ToLower(filepath.ToSlash(name)), "/")
	if !filepath.IsLocal(name) || slices.Contains(parts, ".git") || !slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(name))) {
		return fault.Invalid("vision_path", "must name a Markdown file inside the project's repository, such as VISION.md, and not %q", graph.Clip(name, 200))
	}
	return nil
}

// locate finds a project's document in its repository. The hub keeps that of a project
// with no repository, and goes on using it until the repository has one.
func (s *Service) locate(v *store.View, project *graph.Entity) (*file, error) {
	kept := &file{root: string(s.Data), name: filepath.Join("visions", project.ID+".md")}
	workspace, err := v.Get(project.WorkspaceID)
	if err != nil {
		return nil, err
	}
	id := cmp.Or(project.RepositoryID, workspace.RepositoryID)
	if id == "" {
		return kept, nil
	}
	repository, err := v.Get(id)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(strings.TrimPrefix(project.ExternalIDs["org-studio"], "project:"), project.ID)
	f := &file{root: repository.URL, name: filepath.FromSlash(cmp.Or(project.Project.VisionPath, "docs/visions/"+filepath.Base(name)+".md"))}
	if _, err := os.Lstat(f.path()); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(kept.path()); err == nil {
			return kept, nil
		}
	}
	return f, nil
}

// confine refuses a path that leads out of its folder, or by a link to what is not Markdown.
func (f *file) confine() (err error) {
	if err := checkVisionPath(f.name); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	info, err := root.Stat(f.name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Size() > maxDocument:
		return errors.New("it is over the limit of 1 MiB")
	}
	top, topErr := filepath.EvalSymlinks(f.root)
	target, err := filepath.EvalSymlinks(f.path())
	if err := cmp.Or(topErr, err); err != nil {
		return err
	}
	if name, err := filepath.Rel(top, target); err != nil || checkVisionPath(name) != nil {
		return errors.New("it links to what is not a Markdown file")
	}
	return nil
}

func (f *file) read() error {
	err := f.confine()
	if err == nil {
		f.text, err = managed.Read(f.path())
		if f.exists = err == nil; errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	if strings.Contains(f.text, "\r") && !strings.Contains(f.text, "\n") {
		err = errors.New("its lines end in CR alone, and not in LF or CRLF")
	}
	if err != nil {
		return fault.New(fault.Conflict, "%s cannot be used: %v. Put that right, or change the project's vision_path", f.path(), err)
	}
	return nil
}

// write backs up the file and replaces it, unless it has changed since it was read.
func (s *Service) write(f *file, text string) error {
	if len(text) > maxDocument {
		return fault.Invalid("content", "is %d bytes and the limit is %d (1 MiB); shorten it", len(text), maxDocument)
	}
	change, err := managed.Ledger(s.Data.Edits("vision")).PlanEdit(f.path(), func(now string) (string, error) {
		if now != f.text {
			return "", errors.New("it changed just now")
		}
		return text, nil
	})
	if err != nil {
		return err
	}
	if _, err := change.Apply(false); err != nil {
		return err
	}
	f.text, f.exists = text, true
	return nil
}
