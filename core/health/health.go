// Package health collects what is wrong with the hub, so that every door can
// show the same causes and remedies.
package health

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// The severities of a warning.
const (
	SeverityError   = "error"   // something has stopped working
	SeverityWarning = "warning" // it works, but needs attention
)

// A Warning is one problem that lasts until its source clears it.
type Warning struct {
	Code     string `json:"code"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Remedy   string `json:"remedy"`
}

// A Tracker holds the current warnings. Its zero value is ready for concurrent use.
type Tracker struct {
	mu     sync.Mutex
	byCode map[string]Warning
}

// Set raises a warning, replacing any with the same code.
func (t *Tracker) Set(w Warning) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byCode == nil {
		t.byCode = map[string]Warning{}
	}
	t.byCode[w.Code] = w
}

// Clear withdraws the warning with this code, if there is one.
func (t *Tracker) Clear(code string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byCode, code)
}

// Warnings returns the current warnings: errors first, then by code.
func (t *Tracker) Warnings() []Warning {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.SortedFunc(maps.Values(t.byCode), func(a, b Warning) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Code, b.Code))
	})
}

func (w Warning) rank() int {
	if w.Severity == SeverityError {
		return 0
	}
	return 1
}
