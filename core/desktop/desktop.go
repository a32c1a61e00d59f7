// Package desktop is the hub's side of the window: what deserves a
// notification, whether agents need the hub to stay, and starting at login.
package desktop

import (
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/settings"
	"orghub/core/setup"
	"orghub/core/store"
)

// The operations hold for every workspace.
var (
	Get = op.Op[struct{}, State]{
		Name:      "desktop.get",
		Summary:   "Say whether orghub starts at login, and whether agents are using the hub.",
		OwnerOnly: "see the desktop's settings",
	}
	Configure = op.Op[ConfigureInput, State]{
		Name:      "desktop.configure",
		Summary:   "Start orghub at login, or no longer.",
		OwnerOnly: "change what starts at login",
	}
	Show = op.Op[ShowInput, struct{}]{
		Name:      "desktop.show",
		Summary:   "Bring the open window forward.",
		OwnerOnly: "bring the window forward",
	}
	Wait = op.Op[WaitInput, News]{
		Name:      "desktop.wait",
		Summary:   "For the window: wait until something needs the owner, or the time is up.",
		OwnerOnly: "follow the window's notifications",
	}
)

// State is what closing the window and logging in will do.
type State struct {
	StartAtLogin bool   `json:"start_at_login"`
	LoginFile    string `json:"login_file" jsonschema:"The file that starts it."`
	InUse        string `json:"in_use,omitzero" jsonschema:"Why the hub should outlast a closed window, if it should."`
}

// ConfigureInput is the switch.
type ConfigureInput struct {
	StartAtLogin bool `json:"start_at_login"`
}

// A Service runs the operations.
type Service struct {
	store *store.Store
	data  settings.DataDir
	shows chan ShowInput // holds one that comes between two waits
}

// New returns a service.
func New(st *store.Store, data settings.DataDir) *Service {
	return &Service{store: st, data: data, shows: make(chan ShowInput, 1)}
}

// Register adds the operations to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Do(Get, s.get)
	cat.Do(Configure, s.configure)
	cat.Do(Show, s.show)
	cat.Do(Wait, s.wait)
}

func (s *Service) get(*op.Call, struct{}) (state State, err error) {
	machine, err := setup.Here(s.data)
	if err != nil {
		return state, err
	}
	item := loginItemOf(machine)
	state.LoginFile = item.path
	if state.StartAtLogin, err = item.enabled(); err != nil {
		return state, err
	}
	state.InUse, err = s.store.Read(inUse)
	return state, err
}

func (s *Service) configure(c *op.Call, in ConfigureInput) (State, error) {
	machine, err := setup.Here(s.data)
	if err != nil {
		return State{}, err
	}
	if err := loginItemOf(machine).set(in.StartAtLogin); err != nil {
		return State{}, err
	}
	return s.get(c, struct{}{})
}

// An agent that has written this lately is taken to be in a session still.
const (
	lately        = time.Hour
	latestChanges = 500
)

// inUse gives a reason why agents need the hub, or "".
func inUse(v *store.View) (string, error) {
	for workspace, err := range v.Workspaces() {
		if err != nil {
			return "", err
		}
		if reason, err := inUseIn(v, workspace); reason != "" || err != nil {
			return reason, err
		}
	}
	return "", nil
}

func inUseIn(v *store.View, workspace *graph.Entity) (string, error) {
	for _, live := range []struct {
		kind     graph.Type
		statuses []graph.Status
		reason   string
	}{
		{graph.Run, []graph.Status{graph.Running, graph.Queued}, "Agents have runs to finish."},
		{graph.Routine, []graph.Status{graph.Active}, "A routine is scheduled."},
	} {
		found, err := v.List(store.Query{Workspace: workspace.ID, Types: []graph.Type{live.kind}, Statuses: live.statuses, Limit: 1})
		if len(found.Items) > 0 || err != nil {
			return live.reason, err
		}
	}
	automated, err := v.First(workspace.ID, graph.Automated)
	if automated != nil || workspace.Level.Rank() > graph.Manual.Rank() || err != nil {
		return "Autopilot is on.", err
	}
	changes, err := store.Take(v.ChangesBefore(workspace.ID, 0), latestChanges)
	for _, change := range changes {
		if change.Actor.Kind == graph.ByAgent && v.Now().Sub(change.At) < lately {
			return "An agent has used it in the last hour.", err
		}
	}
	return "", err
}
