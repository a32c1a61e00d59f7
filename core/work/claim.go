package work

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/policies/sdk"
)

const (
	defaultLeaseSeconds = 30 * 60
	leaseSweepInterval  = 5 * time.Second
)

// Claim gives a task to exactly one caller.
var Claim = op.Op[ClaimInput, *graph.Entity]{
	Name:    "task.claim",
	Summary: "Take a task and start it. It fails with 409 while another's lease holds; claiming again renews your own.",
	Needs:   []op.Scope{op.InitiativesWrite},
}

// ClaimInput names the task to take.
type ClaimInput struct {
	op.Target
	LeaseSeconds int `json:"lease_seconds,omitzero" max:"86400" jsonschema:"How long until the claim lapses; 30 minutes unless given."`
}

func (s *Service) claimTask(c *op.Call, tx *store.Tx, in ClaimInput) (*graph.Entity, error) {
	before, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil {
		return nil, err
	}
	if before.Status.Closed() {
		return nil, fault.New(fault.Conflict, "%s is %s; pick another task, or reopen this one first", before.Name(), before.Status)
	}
	e := before.Clone()
	if err := s.claim(c, tx, e, in.LeaseSeconds); err != nil {
		return nil, err
	}
	e.Status = graph.InProgress
	return e, s.save(tx, before, e)
}

// claim gives the caller the lease on a task, and does not save it.
func (s *Service) claim(c *op.Call, tx *store.Tx, e *graph.Entity, seconds int) error {
	holder := c.Caller.Name
	if err := checkNotLeased(c.Caller, tx.Now(), e); err != nil {
		return err
	}
	if c.Caller.RunID != "" && (e.Lease == nil || e.Lease.RunID != c.Caller.RunID) {
		return fault.New(fault.Conflict, "a run works on the task it was started for; ask for a run of %s with orgx_spawn", e.Name())
	}
	if err := CheckNotHeld(tx.View, e); err != nil {
		return err
	}
	if e.Lease == nil || e.Lease.Holder != holder {
		if c.IsAgent() {
			k := judge.Case{Kind: sdk.QualityGate, Moment: sdk.Spawn, Via: judge.ViaClaim, Work: e, Actor: c.Caller.Actor, Agent: holder}
			if _, err := s.judge.Pass(c, tx, k); err != nil {
				return err
			}
		}
		e.Lease = &graph.Lease{Holder: holder, Since: tx.Now()}
	}
	e.Lease.Seconds = cmp.Or(seconds, e.Lease.Seconds, defaultLeaseSeconds)
	renew(e.Lease, tx.Now())
	return nil
}

func renew(lease *graph.Lease, now time.Time) {
	lease.ExpiresAt = now.Add(time.Duration(lease.Seconds) * time.Second)
}

// Holder returns who holds a task, if anyone still does. A lease does not run
// out while its task is blocked: the holder is waiting, not gone.
func Holder(now time.Time, e *graph.Entity) string {
	if e.Lease == nil || e.Lease.RunID == "" && e.Status != graph.Blocked && !now.Before(e.Lease.ExpiresAt) {
		return ""
	}
	return e.Lease.Holder
}

func checkNotLeased(caller op.Caller, now time.Time, e *graph.Entity) error {
	holder := Holder(now, e)
	if holder == "" || holder == caller.Name && e.Lease.RunID == caller.RunID {
		return nil
	}
	return fault.New(fault.Conflict, "%s is claimed by %s until %s; pick another task", e.Name(), holder, e.Lease.ExpiresAt.Format(time.RFC3339)).
		With("holder", holder).With("expires_at", e.Lease.ExpiresAt)
}

// checkLease keeps an agent's hands off a task that another holds.
func checkLease(c *op.Call, now time.Time, e *graph.Entity) error {
	if !c.IsAgent() {
		return nil
	}
	return checkNotLeased(c.Caller, now, e)
}

// dropLease frees a task for others to claim.
func dropLease(e *graph.Entity) {
	e.Lease = nil
	if e.Status == graph.InProgress {
		e.Status = graph.Todo
	}
	if e.ResumesAs == graph.InProgress {
		e.ResumesAs = graph.Todo
	}
}

// Lend starts a task on behalf of a run, which has passed the gate by itself.
func (s *Service) Lend(tx *store.Tx, taskID string, lease graph.Lease) error {
	return s.adjust(tx, taskID, func(e *graph.Entity) { e.Status, e.Lease = graph.InProgress, &lease })
}

// TakeBack ends a run's lease on a task, if it still has it.
func (s *Service) TakeBack(tx *store.Tx, taskID, runID string) error {
	return s.adjust(tx, taskID, func(e *graph.Entity) {
		if e.Lease != nil && e.Lease.RunID == runID {
			dropLease(e)
		}
	})
}

// Release gives a task back.
var Release = op.Op[op.Target, *graph.Entity]{
	Name:    "task.release",
	Summary: "Give up a claim, so that another can take the task. The owner can release anyone's.",
	Needs:   []op.Scope{op.InitiativesWrite},
}

func (s *Service) release(c *op.Call, tx *store.Tx, in op.Target) (*graph.Entity, error) {
	before, err := c.FindType(tx.View, "id", in.ID, graph.Task)
	if err != nil || before.Lease == nil {
		return before, err
	}
	if err := checkLease(c, tx.Now(), before); err != nil {
		return nil, err
	}
	e := before.Clone()
	dropLease(e)
	return e, s.save(tx, before, e)
}

// SweepLeases returns tasks whose lease has run out to todo, until ctx ends. A
// claim does not wait for this: it looks at the time itself.
func (s *Service) SweepLeases(ctx context.Context) error {
	ticker := time.NewTicker(leaseSweepInterval)
	defer ticker.Stop()
	for {
		if err := s.ExpireLeases(ctx); err != nil && !errors.Is(err, context.Canceled) {
			slog.Warn("could not free expired leases; trying again shortly", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// ExpireLeases frees every task whose lease has run out.
func (s *Service) ExpireLeases(ctx context.Context) error {
	expired, err := s.store.Read(expiredLeases)
	if err != nil {
		return err
	}
	for _, id := range expired {
		err := s.store.Update(ctx, store.ByHub, func(tx *store.Tx) error {
			return s.adjust(tx, id, func(e *graph.Entity) {
				if e.Lease != nil && Holder(tx.Now(), e) == "" {
					dropLease(e)
				}
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func expiredLeases(v *store.View) (ids []string, err error) {
	for workspace, err := range v.Workspaces() {
		if err != nil {
			return nil, err
		}
		for task, err := range v.Lookup(workspace.ID, graph.Leased) {
			if err != nil {
				return nil, err
			}
			if Holder(v.Now(), task) == "" {
				ids = append(ids, task.ID)
			}
		}
	}
	return ids, nil
}
