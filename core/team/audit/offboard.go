package audit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/managed"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/team"
	"orghub/core/team/openclaw"
)

const maxTasks = 10_000

// A departure is an offboarding, worked out in full before anything changes.
type departure struct {
	leaving, staying []*graph.Entity // the former from the bottom up
	edits            []*managed.Change
	renames          [][2]string
}

func (s *Service) offboard(c *op.Call, in OffboardInput) (Outcome, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	out := Outcome{AgentID: in.Name, Status: "planned"}
	if _, err := authorise(c, "offboard an agent", in.DryRun); err != nil {
		return out, err
	}
	var d departure
	if err := c.View(func(v *store.View) error { return d.gather(c, v, in) }); err != nil {
		return out, err
	}
	if err := d.planEdits(s.Ledger, &out); err != nil {
		return out, err
	}
	for _, e := range d.leaving {
		out.step("Archive %s, revoke its tokens, cancel its runs, unassign its open tasks and drop its cached results", e.Title)
	}
	if !in.SkipArchive {
		d.planRenames(s.Store.Now().Format("20060102-150405"), string(s.Ledger), &out)
	}
	after, err := passAfterEdit(c, "")
	if err != nil {
		return out, err
	}
	if len(d.edits) > 0 {
		after.announce(&out)
	}
	dismiss := func(tx *store.Tx) error { return s.dismiss(s.Catalog.AsHub(c.Ctx, c.Workspace), tx, d) }
	if err := rehearse(c, dismiss); err != nil || in.DryRun {
		return out, err
	}

	// The config goes first: should the rest fail, the same command finishes it.
	for _, edit := range d.edits {
		if _, err := edit.Apply(false); err != nil {
			return out, err
		}
	}
	if err := c.Update(dismiss); err != nil {
		return out, err
	}
	for _, paths := range d.renames {
		if err := os.Rename(paths[0], paths[1]); err != nil {
			out.Errors = append(out.Errors, err.Error())
		}
	}
	for _, edit := range d.edits {
		s.auditAfterEdit(c, edit.Path, after, &out)
	}
	if out.Status = "removed"; len(out.Errors) > 0 {
		out.Status = "archived"
	}
	return out, nil
}

func (d *departure) gather(c *op.Call, v *store.View, in OffboardInput) error {
	target, err := team.Named(v, c.Workspace, "name", in.Name)
	if err != nil {
		return err
	}
	switch layer := target.Profile().Layer; {
	case layer == graph.Orchestrator || layer == graph.CoreAgent:
		return fault.New(fault.Conflict, "%s is protected: the root and the core agents cannot be offboarded", target.Title)
	case layer == "" && c.IsAgent():
		return c.NeedsHuman(target.ID, "%s is outside the tree, so only the owner may offboard them", target.Title)
	}
	roster, err := team.Roster(v, c.Workspace)
	goes := map[string]bool{}
	var under []string
	for _, e := range roster {
		if goes[key(e.Title)] = e.ID == target.ID || goes[key(e.Profile().ReportsTo)]; !goes[key(e.Title)] {
			d.staying = append(d.staying, e)
		} else if d.leaving = append(d.leaving, e); e.ID != target.ID {
			under = append(under, e.Title)
		}
	}
	if slices.Reverse(d.leaving); len(under) > 0 && !in.Force {
		return fault.New(fault.Conflict, "%s has agents under it: %s. Move them first, or use force to offboard them too", target.Title, graph.Clip(strings.Join(under, ", "), 300))
	}
	return err
}

func (d *departure) planEdits(ledger managed.Ledger, out *Outcome) error {
	ids := map[string][]string{}
	var paths []string
	for _, e := range d.leaving {
		if path := e.Profile().Config; path != "" {
			if ids[path] = append(ids[path], e.Title); len(ids[path]) == 1 {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range paths {
		if _, err := os.Lstat(path); os.IsNotExist(err) {
			continue
		}
		edit, err := openclaw.Plan(ledger, path, openclaw.Edit{Remove: ids[path]})
		if err == nil {
			err = edit.Check(false)
		}
		if err != nil {
			return err
		}
		d.edits, out.Files = append(d.edits, edit), append(out.Files, File{Path: path, Diff: edit.Diff()})
		out.step("Take %s out of %s", strings.Join(ids[path], ", "), path)
	}
	return nil
}

// planRenames spares a folder that holds anything still in use, and that of an agent which only the hub knows: it may be a repository.
func (d *departure) planRenames(stamp, hubData string, out *Outcome) {
	inUse := []string{hubData}
	if home, err := os.UserHomeDir(); err == nil {
		inUse = append(inUse, home)
	}
	for _, e := range d.staying {
		inUse = append(inUse, e.Profile().Home, e.Profile().Config)
	}
	for _, e := range d.leaving {
		m := e.Profile()
		if _, err := os.Stat(m.Home); m.Config == "" || os.IsNotExist(err) || slices.ContainsFunc(d.renames, func(paths [2]string) bool { return paths[0] == m.Home }) {
			continue
		}
		if i := slices.IndexFunc(inUse, func(path string) bool { return contains(m.Home, path) }); i >= 0 {
			out.step("Leave %s where it is, as %s is still in use", m.Home, inUse[i])
			continue
		}
		archive := m.Home + ".archived-" + stamp
		for n := 2; exists(archive); n++ {
			archive = fmt.Sprintf("%s.archived-%s-%d", m.Home, stamp, n)
		}
		d.renames = append(d.renames, [2]string{m.Home, archive})
		out.step("Rename %s to %s", m.Home, filepath.Base(archive))
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// contains reports whether a path is a folder or lies in it, by name or through links.
func contains(dir, path string) bool {
	within := func(dir, path string) bool {
		rel, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rel)
	}
	realDir, dirErr := filepath.EvalSymlinks(dir)
	realPath, pathErr := filepath.EvalSymlinks(path)
	return within(dir, path) || dirErr == nil && pathErr == nil && within(realDir, realPath)
}

func (s *Service) dismiss(hub *op.Call, tx *store.Tx, d departure) error {
	gone := map[string]bool{}
	for _, planned := range d.leaving {
		e, err := tx.Get(planned.ID)
		if err != nil {
			return err
		}
		if under, err := team.Under(tx.View, e); err != nil {
			return err
		} else if len(under) > 0 {
			return fault.New(fault.Conflict, "%s has just been put under %s; try again", under[0].Title, e.Title)
		}
		gone[key(e.Title)], e.Archived = true, true
		if err := cmp.Or(s.Unqueue(tx, e), s.freeTasks(hub, tx, e), team.DropCacheOf(tx, e), s.Revoke(tx, e.WorkspaceID, e.Title), tx.Save(e)); err != nil {
			return err
		}
	}
	isGone := func(name string) bool { return gone[key(name)] }
	for _, planned := range d.staying {
		if !slices.ContainsFunc(planned.Profile().MayDelegateTo, isGone) {
			continue
		}
		e, err := tx.Get(planned.ID)
		if err != nil {
			return err
		}
		e.Member.MayDelegateTo = slices.DeleteFunc(e.Member.MayDelegateTo, isGone)
		if err := tx.Save(e); err != nil {
			return err
		}
	}
	return nil
}

// freeTasks also ends a member's runs, since the scheduler halts one whose task is taken away.
func (s *Service) freeTasks(hub *op.Call, tx *store.Tx, member *graph.Entity) error {
	held, err := store.Take(tx.Lookup(member.WorkspaceID, graph.Leased), maxTasks)
	for _, task := range held {
		if err == nil && strings.EqualFold(task.Lease.Holder, member.Title) {
			err = s.Work.TakeBack(tx, task.ID, task.Lease.RunID)
		}
	}
	if err != nil {
		return err
	}
	assigned, err := store.Take(tx.Lookup(member.WorkspaceID, graph.AssignedTo(member.Title)), maxTasks)
	for _, listed := range assigned {
		task, err := tx.Get(listed.ID) // the edit of a subtask may have touched it
		if err != nil {
			return err
		}
		free := task.Clone()
		free.Assignee = ""
		if err := s.Work.Edit(hub, tx, task, free); err != nil {
			return err
		}
	}
	return err
}
