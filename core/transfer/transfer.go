// Package transfer brings records into the hub from other places.
package transfer

import (
	"sync"

	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A Service runs imports.
type Service struct {
	store *store.Store
	work  *work.Service

	// importing runs one import at a time. Two that planned on the same
	// snapshot would each add every section.
	importing sync.Mutex
}

// New returns a service.
func New(st *store.Store, w *work.Service) *Service {
	return &Service{store: st, work: w}
}

// Register adds the import operations to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Do(ImportMarkdown, s.importMarkdown)
}
