package policy

import (
	"cmp"
	"maps"
	"reflect"

	"orghub/policies/builtin"
)

// A Mode says what becomes of a plugin's answers.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	Shadow  Mode = "shadow" // run and recorded, never obeyed
	Off     Mode = "off"    // not run
)

// Enum lists the values.
func (Mode) Enum() []string { return []string{string(Enforce), string(Shadow), string(Off)} }

// Config is what the owner can change without compiling anything.
type Config struct {
	Modes map[string]Mode `json:"modes,omitzero"` // by file name; a file left out is enforced
	Rules builtin.Rules   `json:"rules,omitzero"` // the zero value means builtin.Default()
}

// Configure applies c to every verdict that starts from now on. Check its rules
// first, with their Validate method.
func (h *Host) Configure(c Config) {
	c.Modes, c.Rules = maps.Clone(c.Modes), c.Rules.Clone()
	if reflect.ValueOf(c.Rules).IsZero() {
		c.Rules = builtin.Default()
	}
	h.config.Store(&c)
	h.updateWarnings()
}

// mode always enforces the built-in module, whose rules have switches of their own.
func (c *Config) mode(name string) Mode {
	if name == BuiltIn {
		return Enforce
	}
	return cmp.Or(c.Modes[name], Enforce)
}

// enforces fails closed: a mode that is not known is enforced.
func (c *Config) enforces(name string) bool {
	mode := c.mode(name)
	return mode != Shadow && mode != Off
}
