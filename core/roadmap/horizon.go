package roadmap

import (
	"fmt"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// A move is a change of the approval horizon.
type move struct {
	roadmap
	approve, revoke []*graph.Entity
}

// setHorizon opens its own transaction, as an agent's refusal must not drop the decision that it raises.
func (s *Service) setHorizon(c *op.Call, in HorizonInput) (out Changed, err error) {
	err = c.Update(func(tx *store.Tx) error {
		out = Changed{}
		m, err := in.move(c, tx.View)
		if err != nil {
			return err
		}
		runs, outlook, err := m.outlook(tx.View)
		switch {
		case err != nil:
			return err
		case in.DryRun || len(m.approve)+len(m.revoke) == 0:
			out.Versions, out.Message = slices.Concat(m.approve, m.revoke), outlook
			return nil
		case c.Caller.Unconfirmed:
			return c.NeedsHuman(m.project.ID, "only the owner may move the approval horizon. %s", outlook)
		case c.IsAgent():
			out.Decision, err = s.askAboutHorizon(c, tx, m, runs, outlook)
			return err
		}
		return s.carryOut(c, tx, m, runs, &out)
	})
	if d := out.Decision; err == nil && d != nil {
		return Changed{}, c.NeedsHuman(d.ID, "only the owner may move the approval horizon, and your request is in their inbox").With("decision_id", d.ID)
	}
	return out, err
}

func (in HorizonInput) move(c *op.Call, v *store.View) (m move, err error) {
	if m.roadmap, err = findRoadmap(c, v, in.OnRoadmap); err != nil {
		return m, err
	}
	if (in.Through == "") == (len(in.Approve)+len(in.Revoke) == 0) {
		return m, fault.Invalid("through", "or else approve and revoke must say where the horizon goes; give one or the other")
	}
	wanted, err := in.wanted(m.roadmap)
	for _, e := range m.versions {
		switch approved, named := wanted[e.ID]; {
		case !named || !isOpen(e):
		case approved && (!e.Version.Approved || e.Planned() && firstOpen(m.versions, e.ParentID) == e):
			m.approve = append(m.approve, e)
		case !approved && (e.Version.Approved || !e.Planned()):
			m.revoke = append(m.revoke, e)
		}
	}
	return m, err
}

// wanted says, for the id of each version that the input speaks of, whether it is to be approved.
func (in HorizonInput) wanted(r roadmap) (map[string]bool, error) {
	wanted := map[string]bool{}
	if in.Through == "none" {
		for _, e := range r.versions {
			wanted[e.ID] = false
		}
	} else if in.Through != "" {
		last, err := r.find("through", in.Through)
		if err != nil {
			return nil, err
		}
		within := true
		for _, e := range under(r.versions, last.ParentID) {
			wanted[e.ID], within = within, within && e != last
		}
	}
	for i, ref := range slices.Concat(in.Approve, in.Revoke) {
		e, err := r.find("version", ref)
		if err != nil {
			return nil, err
		}
		wanted[e.ID] = i < len(in.Approve)
	}
	return wanted, nil
}

// outlook says what a move will do, and how many runs it will queue.
func (m move) outlook(v *store.View) (runs int, text string, _ error) {
	var out Changed
	for _, e := range m.revoke {
		out.say("%s is no longer approved, and its runs stop.", label(e))
	}
	for _, e := range m.approve {
		n, err := runsFor(v, m.project, e, itemsAsTasks(e))
		if err != nil {
			return 0, "", err
		}
		runs = min(runs+n, maxPlayed)
		out.say("%s", when(m.roadmap, e))
	}
	if out.Message == "" {
		return 0, "The horizon is there already.", nil
	}
	cost, err := spending(v, runs)
	return runs, out.Message + " " + cost, err
}

func (s *Service) carryOut(c *op.Call, tx *store.Tx, m move, runs int, out *Changed) error {
	for _, e := range m.revoke {
		if err := s.revoke(c, tx, e.ID); err != nil {
			return err
		}
	}
	for _, e := range m.approve {
		created, err := s.grant(c, tx, m.project, e.ID, itemsAsTasks(e))
		if err != nil {
			return err
		}
		out.Created = append(out.Created, created...)
		if err := s.play(c, tx, e.ID, &runs, out); err != nil {
			return err
		}
	}
	for _, e := range m.approve {
		if err := advance(tx, m.project, e.ParentID); err != nil {
			return err
		}
	}
	return out.tell(tx.View, m.project, idsOf(slices.Concat(m.approve, m.revoke))...)
}

func (s *Service) revoke(c *op.Call, tx *store.Tx, id string) error {
	version, err := s.edit(c, tx, id, func(e *graph.Entity) { e.Version.Approved, e.Version.Stage = false, graph.Planned })
	if err != nil {
		return err
	}
	tickets, err := store.Take(tx.All(tasksOf(version, openStatuses...)), -1)
	for i := 0; i < len(tickets) && err == nil; i++ {
		err = dispatch.Withdraw(tx, tickets[i], "Its version is no longer approved.")
	}
	return err
}

func idsOf(entities []*graph.Entity) (ids []string) {
	for _, e := range entities {
		ids = append(ids, e.ID)
	}
	return ids
}

func (s *Service) askAboutHorizon(c *op.Call, tx *store.Tx, m move, runs int, outlook string) (*graph.Entity, error) {
	if err := c.Need(op.DecisionsWrite); err != nil {
		return nil, err
	}
	var body strings.Builder
	for _, e := range m.approve {
		fmt.Fprintf(&body, "- Approve %s, “%s”: %s, %s\n", label(e), graph.Clip(e.Title, 200), graph.Count(len(e.Version.Items), "item"), graph.Count(e.Counts().Open(), "open ticket"))
	}
	for _, e := range m.revoke {
		fmt.Fprintf(&body, "- Revoke %s\n", label(e))
	}
	return s.ask(c, tx, m.project, &graph.Entity{
		Title: fmt.Sprintf("Move the approval horizon of “%s”?", m.project.Title), Body: body.String(),
		Decision: &graph.Question{Kind: KindHorizon, IfApproved: outlook, IfDeclined: "The horizon stays where it is."},
	}, request{Approve: idsOf(m.approve), Revoke: idsOf(m.revoke), Runs: runs})
}

// MoveHorizon is the step after the owner answers an agent's request to move it.
func (s *Service) MoveHorizon(c *op.Call, tx *store.Tx, d *graph.Entity) error {
	if d.Status != graph.Approved {
		return nil
	}
	r, err := requestOf(d)
	if err != nil {
		return err
	}
	m, err := HorizonInput{ID: d.ParentID, Approve: r.Approve, Revoke: r.Revoke}.move(c, tx.View)
	if err != nil {
		return err
	}
	return s.carryOut(c, tx, m, r.Runs, new(Changed))
}
