// Package memory is what agents and the owner remember and recall: notes, and
// ranked search over every entity.
package memory

import (
	"context"

	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A Service keeps the search indexes and the rules of remembering.
type Service struct {
	store    *store.Store
	work     *work.Service
	follower *follower
}

// New returns a service. It reads nothing until Run or the first search.
func New(st *store.Store, w *work.Service) *Service {
	return &Service{store: st, work: w, follower: newFollower(st)}
}

// Register adds the operations on memory to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Do(Search, s.search)
	cat.Write(Remember, s.remember)
	cat.Do(Similar, s.similar)
	cat.Do(Duplicates, s.duplicates)
	cat.Write(Merge, merge)
	cat.Do(Brief, s.brief)
}

// Run builds the indexes and keeps them current until ctx ends. Searches are
// right without it, but then each does that work first.
func (s *Service) Run(ctx context.Context) error {
	if err := s.follower.run(ctx); ctx.Err() == nil {
		return err
	}
	return s.follower.leave(context.WithoutCancel(ctx))
}
