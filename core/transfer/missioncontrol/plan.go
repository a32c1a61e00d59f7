package missioncontrol

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/store"
	"orghub/core/team"
)

func (im *importer) planWorkspaces() error {
	home, err := im.view.Get(im.call.Workspace)
	if err != nil {
		return err
	}
	im.home = &piece{Entity: home}
	im.earlier, im.workspaces[DefaultWorkspace] = []*piece{im.home}, im.home
	live, err := newest(im.view, "", "", graph.Workspace)
	archived, archivedErr := im.view.Newest(store.Query{Types: []graph.Type{graph.Workspace}, Archived: true, Limit: maxListed})
	all := slices.Concat(live, archived)
	for _, row := range im.rows["workspaces"] {
		id := row.Text("id")
		if id == DefaultWorkspace {
			continue
		}
		if i := slices.IndexFunc(all, func(e *graph.Entity) bool { return ID(e) == id }); i >= 0 {
			im.workspaces[id] = &piece{Entity: all[i]}
			im.earlier = append(im.earlier, im.workspaces[id])
			im.report.Present++
			continue
		}
		im.workspaces[id] = im.add("workspace", row, &piece{Entity: &graph.Entity{
			Type: graph.Workspace, Title: row.Line("name", graph.MaxTitle), Body: row.Text("description"),
			Metadata: row.Without("id", "name", "description", "created_at").Metadata(),
		}})
	}
	return cmp.Or(err, archivedErr)
}

func (im *importer) workspaceOf(row Row) *piece {
	return cmp.Or(im.workspaces[row.Text("workspace_id")], im.home)
}

func (im *importer) planAgents() error {
	for _, row := range im.rows["agents"] {
		agent, err := im.find(row.Text("id"))
		if err == nil && agent == nil {
			agent, err = im.planAgent(row)
		}
		if err != nil {
			return err
		}
		if agent != nil {
			im.agents[row.Text("id")] = agent
		}
	}
	return nil
}

// planAgent takes a member of the same name for the same agent, unless it stands for another already.
func (im *importer) planAgent(row Row) (_ *piece, err error) {
	workspace, name := im.workspaceOf(row), Handle(row.Text("name"))
	kept := row.Without("id", "name", "role", "description", "avatar_emoji", "model", "workspace_id", "created_at")
	var member *graph.Entity
	if !workspace.isNew {
		if member, err = team.Find(im.view, workspace.ID, name); err != nil {
			return nil, err
		}
	}
	taken := graph.CheckAgentName("name", name) != nil
	for _, other := range im.agents {
		taken = taken || other.workspace == workspace && strings.EqualFold(other.Title, name)
	}
	switch {
	case member != nil && !taken && member.ExternalIDs[System] == "":
		im.repair(nameOf("agent", row), "it is taken to be %s, who is on the team already", member.Title)
		im.edit(member.ID, func(e *graph.Entity) {
			if keep(e, kept); e.ExternalIDs == nil {
				e.ExternalIDs = map[string]string{}
			}
			e.ExternalIDs[System] = row.Text("id")
		})
		return &piece{Entity: member, workspace: workspace}, nil
	case member != nil || taken:
		name = Handle(fmt.Sprintf("%.50s %.8s", name, row.Text("id")))
		im.repair(nameOf("agent", row), "its name is taken, so its tokens carry the name %s", name)
	}
	return im.add("agent", row, &piece{workspace: workspace, Entity: &graph.Entity{
		Type: graph.Agent, Title: name, Body: row.Text("description"), Metadata: kept.Metadata(), Member: &graph.Member{
			DisplayName: row.Line("name", graph.MaxName), JobTitle: row.Line("role", graph.MaxName),
			Emoji: row.Line("avatar_emoji", graph.MaxName), Model: row.Line("model", graph.MaxName),
		},
	}}), nil
}

// credit names the agent in a column as an entity's author.
func (im *importer) credit(e *graph.Entity, row Row, column string) *graph.Entity {
	if agent := im.agents[row.Text(column)]; agent != nil {
		e.Author, e.AuthorKind = agent.Title, graph.ByOther
	}
	return e
}

// planHistory takes what hangs on tasks.
func (im *importer) planHistory() error {
	for _, t := range []struct {
		table, kind string
		convert     func(Row) *graph.Entity
	}{
		{"task_activities", "activity", activity},
		{"task_deliverables", "deliverable", deliverable},
		{"events", "event", Events.entry},
		{"openclaw_sessions", "session", Sessions.entry},
		{"agent_sessions", "session", Sessions.entry},
	} {
		for _, row := range im.rows[t.table] {
			p := &piece{Entity: im.credit(t.convert(row), row, "agent_id"), parent: im.tasks[row.Text("task_id")]}
			if err := im.planRecord(t.kind, row, p); err != nil {
				return err
			}
		}
	}
	return nil
}

func (im *importer) planRecord(kind string, row Row, p *piece) error {
	if known, err := im.find(row.Text("id")); known != nil || err != nil {
		return err
	}
	if p.parent == nil && p.Source == "" {
		im.skip(nameOf(kind, row), "its task is missing")
		return nil
	}
	if p.parent == nil {
		workspace := im.home
		if agent := im.agents[row.Text("agent_id")]; agent != nil {
			workspace = agent.workspace
		}
		if err := im.planBinder(workspace); err != nil {
			return err
		}
		p.parent = im.binders[workspace]
	}
	im.add(kind, row, p)
	return nil
}

func (im *importer) planBinder(workspace *piece) (err error) {
	if im.binders[workspace] != nil {
		return nil
	}
	binder := &piece{workspace: workspace}
	if !workspace.isNew {
		binder.Entity, err = imported(im.view, workspace.ID, binderID)
	}
	if im.binders[workspace] = binder; binder.Entity == nil {
		binder.Entity = newBinder()
		im.queue = append(im.queue, binder)
	}
	return err
}

// activity goes into no prompt, as Mission Control let anyone write one.
func activity(row Row) *graph.Entity {
	e := message(row.Text("message"), row)
	e.Kind = dispatch.KindAside
	return e
}

// deliverable is a draft, so that old work does not fill the owner's reviews.
func deliverable(row Row) *graph.Entity {
	return &graph.Entity{
		Type: graph.Artifact, Status: graph.Draft, Title: cmp.Or(row.Line("title", graph.MaxTitle), "Untitled deliverable"), Body: row.Text("description"),
		Kind: row.Line("deliverable_type", graph.MaxName), URL: row.Line("path", graph.MaxURL),
	}
}

// planWriting takes the later layout's objectives as plans, and its documents' pages as notes.
func (im *importer) planWriting() error {
	for _, row := range im.rows["objectives"] {
		plan := &graph.Entity{Type: graph.Plan, Title: graph.TitleFrom(row.Text("goal")), Body: row.Text("goal"), Metadata: row.Without("id", "goal", "created_at").Metadata()}
		if row.Text("status") == "done" {
			plan.Status = graph.Done
		}
		if _, err := im.take("objective", row, &piece{Entity: plan, workspace: im.workspaceOf(row)}); err != nil {
			return err
		}
	}
	documents := map[string]Row{}
	for _, row := range im.rows["documents"] {
		documents[row.Text("id")] = row
	}
	for _, row := range im.rows["document_pages"] {
		document := documents[row.Text("document_id")]
		note := &graph.Entity{
			Type: graph.Note, Title: row.Line("title", graph.MaxTitle), Body: row.Text("body_md"), Thread: document.Line("title", graph.MaxName), Source: System,
			Metadata: row.Without("id", "title", "body_md", "created_at").Metadata(),
		}
		if _, err := im.take("page", row, &piece{Entity: note, workspace: im.workspaceOf(document)}); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) planKnowledge() error {
	seen, loose := map[string]bool{}, map[scope]bool{}
	for _, row := range im.rows[knowledgeTable] {
		id := cmp.Or(row.Text("id"), fmt.Sprintf("%x", sha256.Sum256([]byte(row.Text("scope")+"\n"+row.Text("text")))))
		if seen[id] { // as when the lists of several scopes were joined
			continue
		}
		seen[id], row = true, row.With(Row{"id": id})
		at, err := Where{Scope: row.Text("scope")}.parse()
		if row.Line("text", 1) == "" {
			err = errors.New("it has no text")
		}
		if err != nil {
			im.skip(nameOf("note", row), err.Error())
			continue
		}
		repository, err := repositoryFor(im.view, im.home.ID, at)
		if err != nil {
			return err
		}
		if at.repo != "" && repository == "" && !loose[at] {
			loose[at] = true
			im.repair(at.String(), "the hub has no such repository, so its notes reach only a workstream of that name; add it with `orghub repo add`, and import again")
		}
		if err := im.planNote(row, at, repository); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) planNote(row Row, at scope, repository string) error {
	importance, _ := row["importance"].(float64)
	note := &graph.Entity{
		Type: graph.Note, Title: graph.TitleFrom(row.Text("text")), Body: row.Text("text"), Kind: row.Line("category", graph.MaxName), Source: System,
		Importance: int(min(max(cmp.Or(importance, graph.UsualImportance), 1), graph.MaxImportance)),
		Metadata:   row.Without("id", "text", "category", "importance", "timestamp").Metadata(),
	}
	kind := "learning"
	switch source := strings.ToLower(row.Line("source", 40)); source {
	case "human":
		kind, note.Author, note.AuthorKind, note.Source = "developer note", graph.TheOwner.Name, graph.ByOwner, ""
	case "", "auto", "agent":
	default:
		im.repair(nameOf("note", row), "its source is %q and not human, so it is reference and no rule", source)
	}
	row["created_at"] = Stamp(row.Time("timestamp"))
	p, err := im.take(kind, row, &piece{Entity: note, workspace: im.home, scope: at})
	if p != nil && !p.isNew && p.Type == graph.Note && !p.Archived && p.Scope() == graph.ForProject && repository != "" {
		im.repair(nameOf(kind, row), "it is now tied to its repository")
		im.edit(p.ID, func(e *graph.Entity) { e.ParentID, e.RepositoryID = "", repository })
	}
	return err
}
