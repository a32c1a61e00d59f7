// Package team is the one roster: who is in the organisation, who reports to
// whom, and the rules that follow from that.
package team

import (
	"context"
	"log/slog"
	"time"

	"orghub/core/decision"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/work"
)

// A Service keeps the rules of the team.
type Service struct {
	store     *store.Store
	decisions *decision.Service
	work      *work.Service
}

// New returns a service.
func New(st *store.Store, decisions *decision.Service, w *work.Service) *Service {
	return &Service{store: st, decisions: decisions, work: w}
}

// Register adds the operations on the team to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Read(Ticket, ticket)
	cat.Read(List, list)
	cat.Read(Place, ownPlace)
	cat.Write(SaveMember, saveMember)
	cat.Write(SetCharter, setCharter)
	cat.Write(SetTiers, setTiers)
	cat.Write(Heartbeat, s.heartbeat)
	cat.Write(SetActivity, setActivity)
	cat.Write(Escalate, s.escalate)
	cat.Write(Handle, s.handle)
	cat.Write(GiveFeedback, s.giveFeedback)
	cat.Write(ConfirmFeedback, s.confirmFeedback)
	cat.Read(ListFeedback, listFeedback)
	cat.Write(CachePut, s.cachePut)
	cat.Write(CacheGet, cacheGet)
	cat.Write(CacheDrop, s.cacheDrop)
	cat.Read(CacheStatus, func(c *op.Call, v *store.View, _ op.InWorkspace) (CacheFigures, error) {
		return CacheOf(v, c.Workspace)
	})
}

// Run passes on the escalations that nobody has dealt with, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for ticks := time.Tick(time.Minute); ; {
		if err := s.PassOnOverdue(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("could not pass escalations on; trying again shortly", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
}
