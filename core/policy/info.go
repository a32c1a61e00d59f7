package policy

import (
	"slices"
	"sync"
	"time"
)

// A State says whether a module can answer.
type State string

// The states.
const (
	Loading State = "loading"
	Ready   State = "ready"
	Broken  State = "broken" // it will not load, or has failed since it was loaded
)

// ModuleInfo describes one module. Its figures count from when it was loaded.
type ModuleInfo struct {
	Name         string    `json:"name"`
	Path         string    `json:"path,omitzero"` // empty for the built-in module
	Hash         string    `json:"hash,omitzero"`
	Bytes        int64     `json:"bytes"`
	State        State     `json:"state" enum:"loading,ready,broken"`
	Mode         Mode      `json:"mode"`
	Error        string    `json:"error,omitzero"`
	LoadedAt     time.Time `json:"loaded_at,omitzero"`
	Calls        int64     `json:"calls"`
	Failures     int64     `json:"failures"`
	MedianMicros int64     `json:"median_micros"` // of the latest calls
	MaxMicros    int64     `json:"max_micros"`
}

// Modules describes the modules in the order they run. It waits for no compiler and no verdict.
func (h *Host) Modules() []ModuleInfo {
	chain, config := h.chain.Load(), h.config.Load()
	var infos []ModuleInfo
	for _, src := range listSources(h.dir) {
		info := ModuleInfo{Name: src.name, Path: src.path, State: Loading, Mode: config.mode(src.name)}
		if m, current := chain.find(src); current {
			info.Hash, info.Bytes, info.LoadedAt, info.State = m.hash, m.size, m.loadedAt, Ready
			if info.Error = m.trouble(); info.Error != "" {
				info.State = Broken
			}
			m.stats.describe(&info)
		}
		infos = append(infos, info)
	}
	return infos
}

// stats sums up a module's steps.
type stats struct {
	mu                       sync.Mutex
	calls, failures, slowest int64
	latest                   [256]int64 // a ring of microseconds
	failure                  string
}

func (s *stats) record(step Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest[s.calls%int64(len(s.latest))] = step.Micros
	s.calls++
	s.slowest = max(s.slowest, step.Micros)
	if step.Error != "" {
		s.failures++
		s.failure = step.Error
	}
}

func (s *stats) lastFailure() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

func (s *stats) describe(info *ModuleInfo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	info.Calls, info.Failures, info.MaxMicros = s.calls, s.failures, s.slowest
	if n := min(s.calls, int64(len(s.latest))); n > 0 {
		info.MedianMicros = slices.Sorted(slices.Values(s.latest[:n]))[n/2]
	}
}
