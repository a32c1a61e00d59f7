package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/policy"
)

func policyCommand(t *terminal) *cobra.Command {
	cmd := group("policy", "Write rules that agents cannot bypass, and see why they ruled")
	for _, section := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Write a rule:", []*cobra.Command{policyNew(t), policyTest(t), policyBuild(t), policyReplay(t), policyInstall(t)}},
		{"Watch and switch:", []*cobra.Command{
			policyList(t), policyExplain(t),
			policyMode(t, "on NAME", "Obey a module", policy.Enforce),
			policyMode(t, "shadow NAME", "Record a module's answers without obeying them", policy.Shadow),
			policyMode(t, "off NAME", "Stop asking a module", policy.Off),
		}},
		{"Tune the built-in rules:", []*cobra.Command{policyRules(t), policySet(t), policyReset(t)}},
	} {
		cmd.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, sub := range section.commands {
			sub.GroupID = section.title
			cmd.AddCommand(sub)
		}
	}
	return cmd
}

func (t *terminal) chain(ctx context.Context) (judge.Chain, error) {
	return t.call(ctx, judge.List, t.inWorkspace())
}

func policyList(t *terminal) *cobra.Command {
	return command("list", "List the modules, in the order they are asked", func(ctx context.Context, _ []string) error {
		chain, err := t.chain(ctx)
		if err != nil {
			return err
		}
		return t.show(chain, func() {
			rows := [][]string{{"MODULE", "MODE", "STATE", "HASH", "CALLS", "MEDIAN", "PROBLEM"}}
			for _, m := range chain.Modules {
				median := ""
				if m.Calls > 0 {
					median = millis(m.MedianMicros)
				}
				rows = append(rows, []string{m.Name, string(m.Mode), string(m.State), shortHash(m.Hash), fmt.Sprint(m.Calls), median, graph.Clip(m.Error, 120)})
			}
			t.table(rows)
			t.say("\nModules load from %s.", chain.Dir)
		})
	})
}

func policyMode(t *terminal, use, short string, mode policy.Mode) *cobra.Command {
	return command(use, short, func(ctx context.Context, args []string) error {
		if args[0] == policy.BuiltIn {
			return fault.New(fault.InvalidInput, "the built-in module always runs; switch its rules one by one, as listed by `orghub policy rules`")
		}
		chain, err := t.chain(ctx)
		if err != nil {
			return err
		}
		// The hub takes a mode for a file that is yet to come, so it would accept a typo.
		m, found := findModule(chain, args[0])
		if !found {
			return fault.New(fault.NotFound, "%s holds no module %q; see `orghub policy list`", chain.Dir, args[0])
		}
		if chain, err = t.call(ctx, judge.SetMode, judge.ModeInput{InWorkspace: t.inWorkspace(), Name: m.Name, Mode: mode}); err != nil {
			return err
		}
		return t.show(chain, func() { t.sayMode(m.Name, mode) })
	})
}

// findModule looks for a module by its file name, with or without .wasm.
func findModule(chain judge.Chain, name string) (policy.ModuleInfo, bool) {
	i := slices.IndexFunc(chain.Modules, func(m policy.ModuleInfo) bool { return m.Name == name || bareName(m.Name) == name })
	if i < 0 {
		return policy.ModuleInfo{}, false
	}
	return chain.Modules[i], true
}

func (t *terminal) sayMode(name string, mode policy.Mode) {
	switch mode {
	case policy.Shadow:
		t.say("%s is in shadow: recorded, not obeyed. `orghub policy on %s` enforces it.", name, bareName(name))
	case policy.Off:
		t.say("%s is off. `orghub policy on %s` enforces it.", name, bareName(name))
	default:
		t.say("%s is enforced.", name)
	}
}

func bareName(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }

func shortHash(hash string) string { return hash[:min(len(hash), 12)] }

func millis(micros int64) string { return fmt.Sprintf("%.2f ms", float64(micros)/1000) }
