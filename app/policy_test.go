package main

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"testing"

	"orghub/core/policy/policytest"
	"orghub/core/settings"
	"orghub/policies"
	"orghub/policies/builtin"
)

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTuningTheBuiltInRules(t *testing.T) {
	s := newShell(t)
	s.expect(1, "policy set rate.domain_per_hour 40", "--owner")
	s.expect(0, "policy set rate.domain_per_hour 40 --owner", "is now 40; it was 20")
	s.expect(0, "policy set quality.domain_bars.sales 3.5 --owner", "it was none")
	s.expect(0, "policy set routing.classes.planning.words ponder,muse --owner")
	s.expect(0, "policy set proof.strictness off --owner --json", `"strictness": "off"`)
	s.expect(0, "policy rules", "40 (default: 20)", "3.5 (default: none)")
	s.expect(0, "task add Ponder pricing")
	s.expect(0, "policy explain 1", "No policy has ruled", "routing: allow, tier opus", "complete: allow")

	s.expect(0, "policy reset quality.domain_bars.sales --owner", "back to none")
	s.expect(0, "policy reset proof.strictness --owner", "back to evidence")
	s.expect(0, "policy explain 1", "tier opus", "complete: deny")
	s.expect(0, "policy reset --owner")
	s.expect(0, "policy explain 1", "tier sonnet")

	s.expect(1, "policy set rate.domain 4 --owner", "orghub policy rules")
	s.expect(1, "policy set rate.domain_per_hour lots --owner", "a whole number")
	s.expect(1, "policy set rate.domain_per_hour 0 --owner", "must be from 1")
	s.expect(1, "policy set quality.bar NaN --owner", "a number")
	s.expect(1, "policy set proof.strictness harsh --owner", "verified")
	s.expect(0, "__complete policy set rate.", "rate.domain_per_hour")
	s.expect(0, "__complete policy set proof.strictness v", "verified")
}

// A rule added without a knob would be out of the command line's reach.
func TestEverySettingHasAKnob(t *testing.T) {
	rules := builtin.Default()
	encoded, err := json.Marshal(rules)
	if err != nil {
		t.Fatal(err)
	}
	var sections map[string]map[string]any
	if err := json.Unmarshal(encoded, &sections); err != nil {
		t.Fatal(err)
	}
	for section, settings := range sections {
		if section != "proof" { // its strictness has the value "off"
			settings["off"] = false
		}
		for name, value := range settings {
			switch value.(type) {
			case bool, float64, string:
				if _, err := findKnob(&rules, section+"."+name); err != nil {
					t.Error(err)
				}
			}
		}
	}
}

func TestInstallingAModule(t *testing.T) {
	s := newShell(t)
	t.Chdir(t.TempDir())
	installed := filepath.Join(os.Getenv("ORGHUB_DATA"), "plugins", "mine.wasm")
	// The command tries a module in the data folder's cache, where the built-in one would be compiled anew.
	policytest.ShareCache(t, settings.DataDir(os.Getenv("ORGHUB_DATA")).PolicyCache())

	writeFile(t, "mine.wasm", policies.BuiltIn[:1000])
	s.expect(1, "policy install mine.wasm", "mine.wasm is broken")
	if _, err := os.Stat(installed); err == nil {
		t.Fatal("a broken module was installed")
	}
	s.expect(1, "policy install gone.wasm", "no file gone.wasm")
	s.expect(1, "policy install mine.txt", "ends in .wasm")
	s.expect(1, "policy build --shadow", "needs --install")

	writeFile(t, "mine.wasm", answering(`{"outcome":"deny","reason":"not today"}`))
	s.expect(0, "policy replay mine.wasm", "no verdicts to replay")
	s.expect(1, "policy install mine.wasm --shadow", "--owner")
	s.expect(0, "policy install mine.wasm --shadow --owner", "is in shadow")
	s.expect(0, "task add Ship")
	token := s.expect(0, "token create wren --owner")
	asAgent := func(code int, line string, texts ...string) {
		t.Run("an agent runs "+line, func(t *testing.T) {
			t.Setenv("ORGHUB_TOKEN", token)
			shell{t: t}.expect(code, line, texts...)
		})
	}
	asAgent(0, "task claim 1")
	s.expect(0, "policy explain 1", "claim: allow", "mine.wasm (shadow)  deny: not today")
	s.expect(0, "policy replay mine.wasm", "  + deny: not today", "changed 1 of 1")
	s.expect(1, "policy on nime --owner", `no module "nime"`)
	s.expect(1, "policy off built-in --owner", "orghub policy rules")
	s.expect(0, "policy on mine --owner", "is enforced")
	s.expect(0, "policy list", "mine.wasm  enforce  ready")

	writeFile(t, "mine.wasm", answering(`{}`))
	s.expect(1, "policy install mine.wasm", "replaces the installed policy", "--owner")
	asAgent(1, "policy install mine.wasm --owner", "owner")
	s.expect(0, "policy explain 1", "claim: deny")
	s.expect(0, "policy install mine.wasm --owner", "is enforced")
	s.expect(0, "policy explain 1", "mine.wasm  no opinion")
}

// answering assembles a module that always gives one answer, of under 64 bytes.
func answering(answer string) []byte {
	size := string(rune(len(answer)))
	section := func(id, content string) string { return id + string(rune(len(content))) + content }
	return []byte("\x00asm\x01\x00\x00\x00" +
		section("\x01", "\x02\x60\x01\x7f\x01\x7f\x60\x02\x7f\x7f\x01\x7e") + // the types of alloc and evaluate
		section("\x03", "\x02\x00\x01") +
		section("\x05", "\x01\x00\x01") + // one page of memory
		section("\x07", "\x03\x06memory\x02\x00\x05alloc\x00\x00\x08evaluate\x00\x01") +
		section("\x0a", "\x02\x04\x00\x41\x3f\x0b\x04\x00\x42"+size+"\x0b") + // return 63; return size
		section("\x0b", "\x01\x00\x41\x00\x0b"+size+answer)) // the answer, at address 0
}
