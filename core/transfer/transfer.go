// Package transfer brings records into the hub from other places, and writes them out.
package transfer

import (
	"sync"

	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A Service runs imports and exports.
type Service struct {
	store *store.Store
	work  *work.Service
	// redact is applied to a record before it is compared with what the store kept of it.
	redact func([]byte) []byte

	meter     *Meter
	exporting sync.Mutex
}

// New returns a service.
func New(st *store.Store, w *work.Service, meter *Meter) *Service {
	return &Service{store: st, work: w, meter: meter}
}

// Register adds the operations to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Do(ImportMarkdown, s.importMarkdown)
	cat.Do(ImportEngram, s.importer(engram))
	cat.Do(ImportMCPMemory, s.importer(mcpMemory))
	cat.Do(ImportBeads, s.importer(beads))
	cat.Do(ImportProgress, s.meter.progress)
	cat.Read(Discover, discover)
	cat.Do(CompletePath, completePath)
	cat.Do(ExportMarkdown, s.exportMarkdown)
	s.redact = cat.Clean
}
