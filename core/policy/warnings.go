package policy

import (
	"fmt"
	"slices"

	"orghub/core/health"
)

// updateWarnings leaves one warning for each enforced module that has failed.
func (h *Host) updateWarnings() {
	h.warnMu.Lock()
	defer h.warnMu.Unlock()
	config := h.config.Load()
	var codes []string
	for _, m := range h.chain.Load().modules {
		if trouble := m.trouble(); trouble != "" && config.enforces(m.name) {
			w := m.warning(trouble)
			h.health.Set(w)
			codes = append(codes, w.Code)
		}
	}
	for _, code := range h.warned {
		if !slices.Contains(codes, code) {
			h.health.Clear(code)
		}
	}
	h.warned = codes
}

func (m *module) warning(trouble string) health.Warning {
	remedy := fmt.Sprintf("Repair %s, or switch it off with `orghub policy off %s`.", m.path, m.name)
	switch m.name {
	case BuiltIn:
		remedy = "Restart the hub. If that does not help, install orghub again."
	case unreadableFolder:
		remedy = fmt.Sprintf("Make %s a folder that you can read, or remove it.", m.path)
	}
	return health.Warning{
		Code:     "policy_broken:" + m.name,
		Severity: health.SeverityError,
		Message:  fmt.Sprintf("The policy %s is broken and denies work: %s.", m.name, trouble),
		Remedy:   remedy,
	}
}
