package judge

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/policy"
	"orghub/core/settings"
	"orghub/core/store"
	"orghub/policies/builtin"
)

// Config is what the owner has set: each module's mode, and the built-in rules.
const Config settings.Setting[policy.Config] = "policies"

// List shows the chain.
var List = op.Op[op.InWorkspace, Chain]{
	Name:      "policy.list",
	Summary:   "List the policy modules in the order they are asked, and the built-in rules. They hold for every workspace.",
	OwnerOnly: "list the policies",
}

// A Chain is the modules and the rules that the built-in one judges by.
type Chain struct {
	Dir      string              `json:"dir" jsonschema:"The plugins folder."`
	Modules  []policy.ModuleInfo `json:"modules"`
	Rules    builtin.Rules       `json:"rules"`
	Defaults builtin.Rules       `json:"defaults"`
}

func (s *Service) list(_ *op.Call, v *store.View, _ op.InWorkspace) (Chain, error) {
	config, err := Config.Get(v)
	return s.chain(config), err
}

func (s *Service) chain(config policy.Config) Chain {
	return Chain{Dir: s.policies.Dir(), Modules: s.policies.Modules(), Rules: rulesOf(config), Defaults: builtin.Default()}
}

func rulesOf(config policy.Config) builtin.Rules {
	if config.Rules.Proof.Strictness == "" {
		return builtin.Default()
	}
	return config.Rules
}

// SetMode enforces, shadows or switches off a module.
var SetMode = op.Op[ModeInput, Chain]{
	Name:      "policy.set_mode",
	Summary:   "Enforce a module, run it in shadow (recorded, not obeyed) or switch it off. The file need not be there yet.",
	OwnerOnly: "change a policy",
	Confirm:   true,
}

// ModeInput names a module and its mode.
type ModeInput struct {
	op.InWorkspace
	Name string      `json:"name" jsonschema:"The module's file name; .wasm may be left out."`
	Mode policy.Mode `json:"mode"`
}

func (s *Service) setMode(c *op.Call, in ModeInput) (Chain, error) {
	if in.Name == policy.BuiltIn {
		return Chain{}, fault.Invalid("name", "cannot be the built-in module, which always runs; switch its rules off one by one with policy.tune")
	}
	if err := graph.CheckLine("name", in.Name, 255); err != nil {
		return Chain{}, err
	}
	if strings.ContainsAny(in.Name, `/\`) {
		return Chain{}, fault.Invalid("name", "must be a file name in the plugins folder, not a path")
	}
	if !strings.EqualFold(filepath.Ext(in.Name), ".wasm") {
		in.Name += ".wasm"
	}
	return s.configure(c, func(config *policy.Config) {
		if config.Modes == nil {
			config.Modes = map[string]policy.Mode{}
		}
		if config.Modes[in.Name] = in.Mode; in.Mode == policy.Enforce {
			delete(config.Modes, in.Name)
		}
	})
}

// Tune changes the built-in rules.
var Tune = op.Op[TuneInput, Chain]{
	Name:      "policy.tune",
	Summary:   "Replace the built-in rules. Start from those that policy.list gives.",
	OwnerOnly: "change a policy",
	Confirm:   true,
}

// TuneInput is the whole set of rules.
type TuneInput struct {
	op.InWorkspace
	Rules builtin.Rules `json:"rules"`
}

func (s *Service) tune(c *op.Call, in TuneInput) (Chain, error) {
	if err := in.Rules.Validate(); err != nil {
		return Chain{}, &fault.Error{Code: fault.InvalidInput, Field: "rules", Message: "rules: " + err.Error()}
	}
	return s.configure(c, func(config *policy.Config) { config.Rules = in.Rules })
}

// configure stores a change, and has the host judge by it before it returns.
func (s *Service) configure(c *op.Call, change func(*policy.Config)) (Chain, error) {
	s.configuring.Lock()
	defer s.configuring.Unlock()
	var config policy.Config
	modules := s.policies.Modules()
	err := c.Update(func(tx *store.Tx) (err error) {
		if config, err = Config.Get(tx.View); err != nil {
			return err
		}
		change(&config)
		if err := Config.Set(tx, config); err != nil {
			return err
		}
		return logModules(tx, modules, false)
	})
	if err != nil {
		return Chain{}, err
	}
	s.policies.Configure(config)
	return s.chain(config), nil
}

// LogModules puts each change to the plugins folder in the log, until ctx ends.
func (s *Service) LogModules(ctx context.Context, changed <-chan struct{}) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		}
		modules := s.policies.Modules()
		err := s.store.Update(ctx, store.ByHub, func(tx *store.Tx) error { return logModules(tx, modules, true) })
		if err != nil && ctx.Err() == nil {
			slog.Warn("could not log a change to the policies; the next change will include it", "error", err)
		}
	}
}

// logModules makes the default workspace's policy entities agree with the chain.
// Only a settled chain can show that a module is gone.
func logModules(tx *store.Tx, modules []policy.ModuleInfo, settled bool) error {
	workspace, err := settings.DefaultWorkspace.Get(tx.View)
	if err != nil {
		return err
	}
	config, err := Config.Get(tx.View)
	if err != nil {
		return err
	}
	gone, err := tx.Newest(store.Query{Workspace: workspace, Types: []graph.Type{graph.Policy}, Limit: 1000})
	if err != nil {
		return err
	}
	for _, m := range modules {
		e := &graph.Entity{Type: graph.Policy, WorkspaceID: workspace, Title: graph.OneLine(strings.ToValidUTF8(m.Name, "?"))}
		if i := slices.IndexFunc(gone, func(known *graph.Entity) bool { return known.Title == e.Title }); i >= 0 {
			e = gone[i]
			gone = slices.Delete(gone, i, i+1)
		}
		if err := logModule(tx, e, m, config); err != nil {
			return err
		}
	}
	for i := 0; i < len(gone) && settled; i++ {
		gone[i].Archived = true
		if err := tx.Save(gone[i]); err != nil {
			return err
		}
	}
	return nil
}

func logModule(tx *store.Tx, e *graph.Entity, m policy.ModuleInfo, config policy.Config) error {
	switch rules := rulesOf(config); {
	case m.Name == policy.BuiltIn && e.ID == "" && reflect.DeepEqual(rules, builtin.Default()):
		return nil // a new hub's Activity starts empty
	case m.Name == policy.BuiltIn:
		text, err := json.Marshal(rules, json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			return err
		}
		e.Body = fmt.Sprintf("```json\n%s\n```", text)
	case m.State == policy.Loading:
		return nil
	default:
		e.Hash, e.Body = m.Hash, strings.ToValidUTF8(m.Error, "?")
	}

	switch mode := config.Modes[m.Name]; {
	case mode == policy.Off:
		e.Status = graph.Off
	case mode == policy.Shadow:
		e.Status = graph.Shadow
	case m.State == policy.Broken:
		e.Status = graph.Broken
	default:
		e.Status = graph.Active
	}
	if e.ID == "" {
		return tx.Create(e)
	}
	return tx.Save(e)
}
