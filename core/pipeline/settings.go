package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/pipeline/outside"
	"orghub/core/secret"
	"orghub/core/store"
)

// The operations on settings.
var (
	GetSettings = op.Op[op.InWorkspace, Settings]{
		Name: "pipeline.settings", Summary: "Get the pipeline's repositories, trackers and people.", OwnerOnly: "see the pipeline's settings",
	}
	Configure = op.Op[ConfigureInput, Settings]{
		Name: "pipeline.configure", Summary: "Replace the pipeline's settings. The keys are linear and github, of key.set.",
		OwnerOnly: "set up the pipeline", Confirm: true,
	}
	Test = op.Op[TestInput, Tested]{
		Name: "pipeline.test", Summary: "Check a service's key, or that a repository can be fetched and pushed to. It changes nothing there.",
		OwnerOnly: "test the pipeline's connections",
	}
)

// Settings are a workspace's. With no repository the pipeline is off.
type Settings struct {
	Repositories []Repository `json:"repositories" max:"20" jsonschema:"Those that the pipeline may push to."`
	Label        string       `json:"label,omitzero" jsonschema:"The label of tickets to take; hiveclaw unless given."`
	Linear       bool         `json:"linear,omitzero" jsonschema:"Take tickets from Linear."`
	LinearTeams  []string     `json:"linear_teams,omitempty" max:"50" jsonschema:"Teams' keys; all unless given."`
	GitHubIssues bool         `json:"github_issues,omitzero" jsonschema:"Take issues of those repositories."`
	People       []string     `json:"people,omitempty" max:"200" jsonschema:"Who may start work, answer questions and ask for changes: e-mail addresses on Linear, logins on GitHub."`

	Level    graph.Level `json:"level,omitzero" jsonschema:"That of new tickets; the level above them unless given. At manual a ticket waits for Play."`
	Reviewer graph.Route `json:"reviewer,omitzero" jsonschema:"How the second agent runs."`
	// ChecksGraceSeconds tells a repository without CI from one whose CI is slow to begin.
	ChecksGraceSeconds int `json:"checks_grace_seconds,omitzero" max:"3600" jsonschema:"How long to wait for a first check; 90 unless given."`
}

// A Repository is one that tickets may change.
type Repository struct {
	ID      string `json:"id"`
	GitHub  string `json:"github,omitzero" jsonschema:"owner/name; that of its origin unless given."`
	Summary string `json:"summary,omitzero" jsonschema:"What it is for, which helps triage."`
}

// ConfigureInput is all of the settings.
type ConfigureInput struct {
	op.InWorkspace
	Settings
}

const (
	allSettings store.Table[stored] = "pipeline-settings" // by workspace

	usualLabel = "hiveclaw"
	usualGrace = 90
)

type stored struct {
	Workspace string `json:"workspace"`
	Settings
}

func settingsOf(v *store.View, workspace string) (Settings, error) {
	s, _, err := allSettings.Get(v, workspace)
	s.Label, s.ChecksGraceSeconds = cmp.Or(s.Label, usualLabel), cmp.Or(s.ChecksGraceSeconds, usualGrace)
	return s.Settings, err
}

func (s Settings) trusts(p outside.Person) bool {
	return p.Account != "" && slices.ContainsFunc(s.People, func(listed string) bool { return strings.EqualFold(listed, p.Account) })
}

// slugOf returns a repository's name on GitHub.
func (s Settings) slugOf(repositoryID string) (string, error) {
	for _, r := range s.Repositories {
		if r.ID == repositoryID {
			return r.GitHub, nil
		}
	}
	return "", fault.New(fault.Conflict, "its repository is no longer one of the pipeline's; add it again in Settings")
}

func (s *Service) configure(c *op.Call, in ConfigureInput) (Settings, error) {
	for i := range in.Repositories {
		if err := s.complete(c, &in.Repositories[i]); err != nil {
			return Settings{}, err
		}
		if slices.ContainsFunc(in.Repositories[:i], func(r Repository) bool { return r.ID == in.Repositories[i].ID }) {
			return Settings{}, fault.Invalid("repositories", "names one twice; give each once")
		}
	}
	for i, person := range in.People {
		in.People[i] = strings.TrimPrefix(strings.TrimSpace(person), "@")
	}
	for _, name := range slices.Concat(in.People, in.LinearTeams, []string{in.Label, in.Reviewer.Model}) {
		if err := graph.CheckLine("label, people, linear_teams and reviewer", name, graph.MaxName); err != nil {
			return Settings{}, err
		}
	}
	if runtime := in.Reviewer.Runtime; runtime != "" && s.Scheduler.Runtimes[runtime] == nil {
		return Settings{}, fault.Invalid("reviewer", "names the runtime %q, which does not exist", graph.Clip(runtime, 40))
	}
	var saved Settings
	err := c.Update(func(tx *store.Tx) (err error) {
		if err = allSettings.Put(tx, c.Workspace, stored{c.Workspace, in.Settings}); err == nil {
			saved, err = settingsOf(tx.View, c.Workspace)
		}
		return err
	})
	signal(s.configured)
	signal(s.lookNow)
	signal(s.stepNow)
	return saved, err
}

// complete gives a repository its full id, and its name on GitHub.
func (s *Service) complete(c *op.Call, r *Repository) error {
	e, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) {
		return c.FindType(v, "repositories", r.ID, graph.Repository)
	})
	if err != nil {
		return err
	}
	origin, err := s.Git.Origin(c.Ctx, e.URL)
	if err != nil {
		return fault.Invalid("repositories", "cannot be used: %v", err)
	}
	if found := regexp.MustCompile(`github\.com[:/](.+?)(?:\.git)?/?$`).FindStringSubmatch(origin); found != nil {
		r.GitHub = cmp.Or(r.GitHub, found[1])
	}
	if r.ID = e.ID; !regexp.MustCompile(`^\w[\w.-]*/\.?[\w-][\w.-]*$`).MatchString(r.GitHub) {
		return fault.Invalid("repositories", "needs the owner/name of %s on GitHub, as its origin is %s", e.Title, origin)
	}
	return graph.CheckLine("summary", r.Summary, graph.MaxTitle)
}

// TestInput names a service or a repository.
type TestInput struct {
	op.InWorkspace
	Service    string      `json:"service,omitzero" enum:"linear,github"`
	Repository *Repository `json:"repository,omitzero"`
}

// Tested is what a test found.
type Tested struct {
	Account string `json:"account,omitzero" jsonschema:"Whose key it is, as the list of people would name them."`
	GitHub  string `json:"github,omitzero"`
	Base    string `json:"base,omitzero" jsonschema:"The repository's default branch."`
}

func (s *Service) test(c *op.Call, in TestInput) (out Tested, _ error) {
	defer signal(s.stepNow) // the owner may just have mended a key
	if in.Repository == nil {
		if in.Service == "" {
			return out, fault.Invalid("service", "or repository must be given")
		}
		client, err := s.tracker(c.Ctx, in.Service)
		if err == nil {
			out.Account, err = client.Check(c.Ctx)
		}
		return out, err
	}
	if err := s.complete(c, in.Repository); err != nil {
		return out, err
	}
	e, err := s.Store.Read(func(v *store.View) (*graph.Entity, error) { return v.Get(in.Repository.ID) })
	if err != nil {
		return out, err
	}
	if out.Base, err = s.Git.Fetch(c.Ctx, e.URL, s.Keys.Get(c.Ctx, secret.GitHub)); err != nil {
		return out, fault.New(fault.Conflict, "it cannot be fetched: %v", err)
	}
	forge, err := s.forge(c.Ctx)
	if out.GitHub = in.Repository.GitHub; err != nil {
		return out, err
	}
	return out, forge.CheckRepository(c.Ctx, out.GitHub)
}
