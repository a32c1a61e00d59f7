package policy

import (
	"testing"

	"orghub/policies"
	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

func TestOnlyTheBuiltInModuleIsGivenTheRules(t *testing.T) {
	rules := builtin.Default()
	rules.Proof.Strictness = builtin.ProofOff
	host := openWith(t, Options{
		PluginDir: folder(t, map[string][]byte{"copy.wasm": policies.BuiltIn}),
		Config:    Config{Rules: rules},
	})
	if got := evaluate(t, host, unproven); got.Steps[0].Output.Outcome != sdk.Allow || got.Module != "copy.wasm" {
		t.Errorf("verdict = %+v, want the built-in module to allow and its copy to deny", got)
	}

	rules.Routing.Classes[0].Tier = sdk.Local
	if got := evaluate(t, host, route).Steps[0].Output; got.Tier != sdk.Opus {
		t.Errorf("before Configure, tier = %s, want opus", got.Tier)
	}
	host.Configure(Config{Rules: rules})
	if got := evaluate(t, host, route).Steps[0].Output; got.Tier != sdk.Local {
		t.Errorf("after Configure, tier = %s, want local", got.Tier)
	}

	host.Configure(Config{Modes: map[string]Mode{BuiltIn: Off}})
	if got := evaluate(t, host, unproven); got.Outcome != sdk.Deny || got.Module != BuiltIn {
		t.Errorf("verdict = %+v, want a denial by the default rules", got)
	}
}

func TestModes(t *testing.T) {
	loud := answering(`{"outcome":"deny","tier":"local"}`)
	host := openWith(t, Options{
		PluginDir: folder(t, map[string][]byte{"a.wasm": loud, "b.wasm": loud, "c.wasm": answering(`{"model":"c"}`)}),
		Config:    Config{Modes: map[string]Mode{"a.wasm": Shadow, "b.wasm": Off, "absent.wasm": Off}},
	})
	got := evaluate(t, host, route)
	if got.Outcome != sdk.Allow || got.Tier != sdk.Opus || got.Model != "c" {
		t.Errorf("verdict = %+v, want only c.wasm obeyed", got)
	}
	if len(got.Steps) != 3 || !got.Steps[1].Shadow || got.Steps[1].Output.Outcome != sdk.Deny || got.Steps[2].Shadow {
		t.Errorf("steps = %+v, want a.wasm's denial in shadow, and nothing of b.wasm", got.Steps)
	}

	infos := host.Modules()
	for i, want := range []ModuleInfo{
		{Name: BuiltIn, Mode: Enforce, Calls: 1},
		{Name: "a.wasm", Mode: Shadow, Calls: 1},
		{Name: "b.wasm", Mode: Off},
		{Name: "c.wasm", Mode: Enforce, Calls: 1},
	} {
		if got := infos[i]; got.Name != want.Name || got.Mode != want.Mode || got.Calls != want.Calls || got.State != Ready || got.Bytes == 0 {
			t.Errorf("module %d = %+v, want %+v, ready", i, got, want)
		}
	}
}
