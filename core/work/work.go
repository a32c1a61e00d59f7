// Package work keeps the rules of the graph's entities: the hierarchy and its
// lifecycle, dependencies, roll-up, claims and proof.
//
// Every change goes through Add or Edit, which check it, and then through save,
// which draws its consequences in the same transaction.
package work

import (
	"orghub/core/decision"
	"orghub/core/graph"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/policies/sdk"
)

// A Service keeps the rules of work.
type Service struct {
	store     *store.Store
	decisions *decision.Service
	judge     *judge.Service
	mayAssign func(c *op.Call, v *store.View, to string) error
	commented func(c *op.Call, tx *store.Tx, task, comment *graph.Entity) error
	spend     func(*store.View, *graph.Entity) (sdk.Spend, error)
	capacity  func() (Capacity, error)
	saved     func(tx *store.Tx, before, e *graph.Entity) error
}

// New returns a service.
func New(st *store.Store, decisions *decision.Service, j *judge.Service) *Service {
	return &Service{store: st, decisions: decisions, judge: j}
}

// OnAssign sets the check on giving work to someone.
func (s *Service) OnAssign(check func(c *op.Call, v *store.View, to string) error) {
	s.mayAssign = check
}

// OnComment sets the step after a comment on a task, unless it was imported or pulled.
func (s *Service) OnComment(step func(c *op.Call, tx *store.Tx, task, comment *graph.Entity) error) {
	s.commented = step
}

func (s *Service) checkAssignee(c *op.Call, v *store.View, had string, e *graph.Entity) error {
	if s.mayAssign == nil || e.Assignee == had || e.Assignee == "" {
		return nil
	}
	return s.mayAssign(c, v, e.Assignee)
}

// Register adds the operations on entities and work to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Write(Create, s.create)
	cat.Write(Update, s.update)
	cat.Write(Archive, s.archive)
	cat.Write(Restore, s.restore)
	cat.Read(Get, get)
	cat.Read(List, list)
	cat.Read(Context, contextOf)
	cat.Read(Workspaces, workspaces)

	cat.Read(Board, board)
	cat.Write(Move, s.moveTask)
	cat.Write(Claim, s.claimTask)
	cat.Write(Release, s.release)
	cat.Write(Scaffold, s.scaffold)
	cat.Write(SubmitReceipt, s.submitReceipt)
	cat.Write(Report, s.report)
	cat.Write(Assess, s.assess)
	cat.Write(ApplyChangeset, s.applyChangeset)
	cat.Write(Reassign, s.reassign)
	cat.Write(KeepFile, s.keepFile)
	cat.Read(Locate, locate)
	cat.Read(Verify, s.verify)
	cat.Read(ProofStatus, s.proofStatus)
	cat.Read(Attribute, attribute)
	cat.Read(VerifyReceipt, verifyReceipt)
	cat.Read(AuditReceipts, auditReceipts)
	cat.Write(TrustSigner, trustSigner)
	cat.Write(ReportExecution, s.reportExecution)
	cat.Write(RequestAttention, s.requestAttention)
	cat.Read(PollAttention, pollAttention)
	cat.Write(AckAttention, s.ackAttention)
	cat.Do(ConsolidatePullRequest, s.consolidatePullRequest)
	cat.Read(Next, s.next)
	cat.Do(CheckReadiness, s.checkReadiness)
	cat.Read(Stuck, stuck)
	cat.Read(Pulse, pulse)
	cat.Read(ReviewPlan, reviewPlan)
	cat.Read(PlanPatterns, planPatterns)
}
