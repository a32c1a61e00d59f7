package missioncontrol

import (
	"cmp"
	"path/filepath"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// Where is a scope of knowledge, in either of Mission Control's spellings.
type Where struct {
	Project string `json:"project,omitzero"`
	Repo    string `json:"repo,omitzero" jsonschema:"One of the project's repositories."`
	Scope   string `json:"scope,omitzero" jsonschema:"global, project:NAME or repo:PROJECT/NAME, in place of those two."`
}

// A scope is global if it has no project.
type scope struct{ project, repo string }

func (w Where) parse() (scope, error) {
	s := scope{strings.TrimSpace(w.Project), strings.TrimSpace(w.Repo)}
	if text := strings.TrimSpace(w.Scope); text != "" {
		s = scope{}
		if kind, name, _ := strings.Cut(text, ":"); kind == "project" {
			s.project = name
		} else {
			s.project, s.repo, _ = strings.Cut(name, "/")
		}
		if s.String() != text {
			return s, fault.Invalid("scope", "must be global, project:NAME or repo:PROJECT/NAME, not %q", graph.Clip(text, 80))
		}
	}
	if s.project == "" {
		s.repo = ""
	}
	return s, cmp.Or(graph.CheckLine("project", s.project, graph.MaxName), graph.CheckLine("repo", s.repo, graph.MaxName))
}

func (s scope) String() string {
	switch {
	case s.project == "":
		return "global"
	case s.repo == "":
		return "project:" + s.project
	}
	return "repo:" + s.project + "/" + s.repo
}

// covers reports whether a list of this scope has the notes of another. A project's has those of its repositories.
func (s scope) covers(other scope) bool {
	return strings.EqualFold(s.project, other.project) && (s.repo == "" || strings.EqualFold(s.repo, other.repo))
}

// scopeOfRepository takes the folder above for the project, as Mission Control does.
func scopeOfRepository(r *graph.Entity) scope {
	return scope{filepath.Base(filepath.Dir(r.URL)), r.Title}
}

// repositoryFor returns the id of the repository with a scope's name, if that leaves no doubt.
func repositoryFor(v *store.View, workspace string, s scope) (string, error) {
	if s.repo == "" {
		return "", nil
	}
	all, err := newest(v, workspace, "", graph.Repository)
	var named []string
	for _, r := range all {
		if s.covers(scopeOfRepository(r)) {
			return r.ID, nil
		} else if strings.EqualFold(r.Title, s.repo) {
			named = append(named, r.ID)
		}
	}
	if len(named) != 1 {
		return "", err
	}
	return named[0], nil
}

// place ties a note to its repository, or else to the initiative of its project. Until the hub
// has the repository, a workstream stands for it, so that its rules bind no other work.
func (s *Service) place(c *op.Call, tx *store.Tx, note *graph.Entity, at scope) (err error) {
	if note.RepositoryID, err = repositoryFor(tx.View, c.Workspace, at); err != nil || note.RepositoryID != "" || at.project == "" {
		return err
	}
	if note.ParentID, err = s.group(c, tx, graph.Initiative, "", at.project); err == nil && at.repo != "" {
		note.ParentID, err = s.group(c, tx, graph.Workstream, note.ParentID, at.repo)
	}
	return err
}

// group returns the id of the initiative or workstream with a title, and adds it if need be.
func (s *Service) group(c *op.Call, tx *store.Tx, t graph.Type, parent, title string) (string, error) {
	all, err := newest(tx.View, c.Workspace, parent, t)
	if err != nil {
		return "", err
	}
	for _, e := range all {
		if strings.EqualFold(e.Title, title) {
			return e.ID, nil
		}
	}
	e := &graph.Entity{Type: t, ParentID: parent, Title: title}
	err = s.Work.Add(c, tx, e)
	return e.ID, err
}

// scopeOf is the scope that a note was given or, for any other note, the nearest to where it applies.
func scopeOf(v *store.View, note *graph.Entity) (scope, error) {
	if note.Scope() == graph.Global {
		return scope{}, nil
	}
	if given, err := (Where{Scope: Kept(note).Text("scope")}).parse(); err == nil && given.project != "" {
		return given, nil
	}
	if note.RepositoryID != "" {
		r, err := v.Get(note.RepositoryID)
		if err != nil {
			return scope{}, err
		}
		return scopeOfRepository(r), nil
	}
	above, err := v.Ancestors(note)
	if len(above) == 0 {
		return scope{}, err
	}
	return scope{project: above[len(above)-1].Title}, err
}
