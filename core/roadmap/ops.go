package roadmap

import (
	"encoding/json/jsontext"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/roadmap/vision"
)

var (
	reads  = []op.Scope{op.InitiativesRead}
	writes = []op.Scope{op.InitiativesWrite}
)

// Save creates a project, or changes one.
var Save = op.Op[SaveInput, *graph.Entity]{
	Name:    "project.save",
	Summary: "Create a project, or change the given fields of one. The id of a plain initiative makes it a project.",
	Needs:   writes,
}

// SaveInput holds the fields to set. An empty value clears a field.
type SaveInput struct {
	op.InWorkspace
	op.IfRevision
	ID           string       `json:"id,omitzero" jsonschema:"The project to change."`
	Title        *string      `json:"title,omitzero"`
	Body         *string      `json:"body,omitzero"`
	URL          *string      `json:"url,omitzero"`
	RepositoryID *string      `json:"repository_id,omitzero"`
	Paused       *bool        `json:"paused,omitzero"`
	Phase        *graph.Phase `json:"phase,omitzero"`
	Terms
	Metadata map[string]jsontext.Value `json:"metadata,omitzero" jsonschema:"Merged by key; null removes a key."`
}

// Terms are the fields of a project that only the owner changes.
type Terms struct {
	Lifecycle   *graph.Lifecycle `json:"lifecycle,omitzero"`
	VisionOwner *string          `json:"vision_owner,omitzero"`
	DevOwner    *string          `json:"dev_owner,omitzero"`
	QAOwner     *string          `json:"qa_owner,omitzero"`
	Guardrails  *string          `json:"guardrails,omitzero"`
	VisionPath  *string          `json:"vision_path,omitzero" jsonschema:"A Markdown file, relative to the repository."`
	Proposes    *bool            `json:"proposes,omitzero"`
	Cadence     *graph.Cadence   `json:"cadence,omitzero"`
	AutoAdvance *bool            `json:"auto_advance,omitzero"`
}

// List pages through the projects.
var List = op.Op[ListInput, op.Page[Summary]]{Name: "project.list", Summary: "List the projects, newest first.", Needs: reads}

// ListInput selects a page.
type ListInput struct {
	op.InWorkspace
	op.Paging
}

// A Summary is a project's row in a list.
type Summary struct {
	Project        *graph.Entity `json:"project"`
	CurrentVersion string        `json:"current_version,omitzero"`
	ProposalID     string        `json:"proposal_id,omitzero" jsonschema:"The decision that waits for the owner."`
}

// Get reads a project's page.
var Get = op.Op[op.Target, Overview]{
	Name:    "project.get",
	Summary: "Read a project with its components, outcomes, roadmap, task counts and pending proposal.",
	Needs:   reads,
}

// An Overview is all that a project's page shows.
type Overview struct {
	Project    *graph.Entity   `json:"project"`
	Components []*graph.Entity `json:"components"`
	Outcomes   []OutcomeView   `json:"outcomes"`
	Versions   []VersionView   `json:"versions" jsonschema:"In order: the project's own, then each component's."`
	Columns    Columns         `json:"columns"`

	Proposal       *Proposal     `json:"proposal,omitzero" jsonschema:"The plan that waits for the owner."`
	Asking         *graph.Entity `json:"asking,omitzero" jsonschema:"The task that asks for a proposal, while it is open."`
	Budget         int           `json:"budget" jsonschema:"The most tasks that a proposal may have."`
	Cadence        graph.Cadence `json:"cadence,omitzero" jsonschema:"The one in force."`
	NextProposalAt time.Time     `json:"next_proposal_at,omitzero" jsonschema:"Absent unless the cadence is on."`
	RunUSD         float64       `json:"run_usd" jsonschema:"The most that each run may cost which Launch or an approval queues."`
}

// Columns counts a project's tasks by status.
type Columns struct {
	Planning   int `json:"planning"`
	Todo       int `json:"todo"`
	InProgress int `json:"in_progress"`
	InReview   int `json:"in_review"`
	Blocked    int `json:"blocked"`
	Done       int `json:"done"`
}

// A Tally says how many of some things are done.
type Tally struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// An OutcomeView is an outcome with the progress of its linked tasks.
type OutcomeView struct {
	graph.Outcome
	Tasks Tally `json:"tasks"`
}

// A VersionView is a version as the roadmap shows it.
type VersionView struct {
	Milestone *graph.Entity `json:"milestone" jsonschema:"Its items are ticked as the board has them. Its parent is the project or a component."`
	Tasks     Tally         `json:"tasks"`
	Items     Tally         `json:"items"`
	Metric    string        `json:"metric,omitzero" enum:"met,unmet" jsonschema:"Absent unless it is bound to an outcome."`
	Waiting   string        `json:"waiting,omitzero" jsonschema:"Why it has not started or shipped."`
}

// A Proposal is a plan, and the decision that asks about it.
type Proposal struct {
	Decision *graph.Entity `json:"decision"`
	Plan     Plan          `json:"plan"`
}

// The operations on outcomes. Each gives the project; a new outcome is its last.
var (
	AddOutcome    = op.Op[NewOutcome, *graph.Entity]{Name: "outcome.add", Summary: "Add an outcome to a project. It completes with the tasks that are linked to it.", Needs: writes}
	ToggleOutcome = op.Op[OutcomeInput, *graph.Entity]{Name: "outcome.toggle", Summary: "Mark an open outcome done, or reopen one.", Needs: writes}
	RemoveOutcome = op.Op[OutcomeInput, *graph.Entity]{Name: "outcome.remove", Summary: "Take an outcome off a project.", Needs: writes}
)

// NewOutcome names a project, and what it is to bring about.
type NewOutcome struct {
	op.Target
	Text string `json:"text"`
}

// OutcomeInput names a project and one of its outcomes.
type OutcomeInput struct {
	op.Target
	OutcomeID string `json:"outcome_id"`
}

// OnRoadmap names a project, and perhaps one of its components.
type OnRoadmap struct {
	op.Target
	ComponentID string `json:"component_id,omitzero" jsonschema:"Whose roadmap; needed only for a component's first version, or where two have the same name."`
}

// VersionRef names a version of a project.
type VersionRef struct {
	OnRoadmap
	Version string `json:"version" jsonschema:"Its name, such as 0.10, or its milestone's id."`
}

// SaveVersion creates a version, or changes one.
var SaveVersion = op.Op[VersionInput, Changed]{
	Name:    "version.save",
	Summary: "Add a version to a project's roadmap, or change the given fields of one. An agent's measurement that would meet the target is put to the owner.",
	Needs:   writes,
}

// VersionInput holds the fields to set.
type VersionInput struct {
	VersionRef
	op.IfRevision
	Title  *string      `json:"title,omitzero"`
	Body   *string      `json:"body,omitzero"`
	Items  *[]ItemInput `json:"items,omitzero" max:"500" jsonschema:"They replace its items."`
	Paused *bool        `json:"paused,omitzero" jsonschema:"It stops the version's runs."`
	Stage  graph.Stage  `json:"stage,omitzero" jsonschema:"For the owner. Making it current approves and starts it, whatever comes before it."`

	SuccessCriteria *string           `json:"success_criteria,omitzero" jsonschema:"For the owner. Unless blank, it ships only once its metric is met."`
	Measured        *float64          `json:"metric_current,omitzero" signed:"true"`
	Target          *float64          `json:"metric_target,omitzero" signed:"true" jsonschema:"For the owner."`
	Comparator      *graph.Comparator `json:"metric_comparator,omitzero" jsonschema:"For the owner."`
	ClearMeasured   bool              `json:"clear_metric_current,omitzero"`
	ClearTarget     bool              `json:"clear_metric_target,omitzero"`

	Metadata map[string]jsontext.Value `json:"metadata,omitzero"`
}

// An ItemInput is one line of a version's scope.
type ItemInput struct {
	ID     string `json:"id,omitzero" jsonschema:"Made up unless given."`
	Title  string `json:"title"`
	Done   bool   `json:"done,omitzero"`
	TaskID string `json:"task_id,omitzero"`
}

// Changed says what came of a change to a roadmap.
type Changed struct {
	Versions []*graph.Entity `json:"versions" jsonschema:"The milestones concerned, as they now stand."`
	Created  []*graph.Entity `json:"created,omitempty" jsonschema:"The tickets that it made."`
	Decision *graph.Entity   `json:"decision,omitzero" jsonschema:"What was put to the owner."`
	Message  string          `json:"message" jsonschema:"What happens next, in words."`
}

// DeleteVersion archives a version.
var DeleteVersion = op.Op[VersionRef, Changed]{Name: "version.delete", Summary: "Archive a version, and its tickets with it.", Needs: writes}

// Reorder puts the versions of a roadmap in order.
var Reorder = op.Op[ReorderInput, Changed]{Name: "version.reorder", Summary: "Put the versions of a roadmap in order. Those left out keep their places.", Needs: writes}

// ReorderInput lists versions in the order wanted.
type ReorderInput struct {
	OnRoadmap
	Order []string `json:"order" max:"500"`
}

// SetHorizon approves and revokes versions.
var SetHorizon = op.Op[HorizonInput, Changed]{
	Name:    "version.approve",
	Summary: "Move the approval horizon. Approving gives each open item a ticket, and is a Play of the version's tickets. An agent gets needs_human, and the owner a decision.",
	Needs:   writes,
}

// HorizonInput says which versions are approved.
type HorizonInput struct {
	OnRoadmap
	Through string   `json:"through,omitzero" jsonschema:"Approve this version and those before it, and revoke those after it. none revokes all."`
	Approve []string `json:"approve,omitzero" max:"500"`
	Revoke  []string `json:"revoke,omitzero" max:"500"`
	DryRun  bool     `json:"dry_run,omitzero" jsonschema:"Say what it would start and spend, and change nothing."`
}

// Launch asks for a proposal.
var Launch = op.Op[op.Target, Launched]{
	Name:    "project.launch",
	Summary: "Ask the dev owner to propose the next version. The owner's Launch is a Play; an agent's obeys the cadence and the automation level.",
	Needs:   writes,
}

// Launched is the task that asks for a proposal, and its run.
type Launched struct {
	Task *graph.Entity `json:"task"`
	Run  *graph.Entity `json:"run,omitzero" jsonschema:"Absent if the dev owner is a person."`
}

// Prompt reads what a proposer is told.
var Prompt = op.Op[op.Target, Briefing]{Name: "project.prompt", Summary: "Read what is needed to propose a project's next version.", Needs: reads}

// A Briefing is the question that a proposal answers.
type Briefing struct {
	Prompt  string `json:"prompt,omitzero"`
	Skipped string `json:"skipped,omitzero" jsonschema:"Why the project takes no proposal now."`
}

// Propose puts a plan to the owner.
var Propose = op.Op[ProposeInput, Changed]{
	Name:    "project.propose",
	Summary: "Propose a project's next version, which becomes a decision for the owner, or say that there is nothing to improve.",
	Needs:   []op.Scope{op.InitiativesWrite, op.DecisionsWrite},
}

// ProposeInput is a plan, or the lack of one.
type ProposeInput struct {
	op.Target
	Plan           *Plan `json:"plan,omitzero"`
	NoImprovements bool  `json:"no_improvements,omitzero"`
}

// A Plan is a proposed version.
type Plan struct {
	Version   string     `json:"version"`
	Title     string     `json:"title,omitzero"`
	Rationale string     `json:"rationale,omitzero"`
	Tasks     []PlanTask `json:"tasks" max:"100"`
}

// A PlanTask becomes a ticket.
type PlanTask struct {
	Title      string   `json:"title"`
	Kind       string   `json:"kind,omitzero" jsonschema:"feature, bug, chore, spike or followup."`
	Impact     string   `json:"impact,omitzero"`
	Effort     string   `json:"effort,omitzero"`
	DoneWhen   string   `json:"done_when,omitzero"`
	OutcomeIDs []string `json:"outcome_ids,omitzero" max:"20"`
}

// Approve accepts a plan.
var Approve = op.Op[ApproveInput, Changed]{
	Name:      "project.approve",
	Summary:   "Approve a project's pending proposal, or a plan of your own. It makes the tickets and is a Play of them. A repeat adds nothing.",
	OwnerOnly: "approve a version",
	Confirm:   true,
}

// ApproveInput names a project.
type ApproveInput struct {
	op.Target
	Plan *Plan `json:"plan,omitzero" jsonschema:"It takes the place of the pending proposal."`
}

// Reject declines the pending proposal.
var Reject = op.Op[RejectInput, Changed]{
	Name:      "project.reject",
	Summary:   "Decline a project's pending proposal. The next proposer is told the reason.",
	OwnerOnly: "reject a proposal",
	Confirm:   true,
}

// RejectInput names a project.
type RejectInput struct {
	op.Target
	Reason string `json:"reason,omitzero"`
}

// The operations on a project's VISION.md.
var (
	GetVision   = op.Op[op.Target, Document]{Name: "vision.get", Summary: "Read a project's VISION.md, cross-referenced with its board.", Needs: reads}
	PutVision   = op.Op[VisionInput, Document]{Name: "vision.put", Summary: "Replace a project's VISION.md, unless it has changed since it was read.", Needs: writes}
	StartVision = op.Op[op.Target, Document]{Name: "vision.start", Summary: "Write a first VISION.md from what the project has so far.", Needs: writes}
)

// VisionInput is the whole of a document.
type VisionInput struct {
	op.Target
	Content   string `json:"content"`
	IfDigest  string `json:"if_digest,omitzero" jsonschema:"The digest that vision.get gave; empty for a new document."`
	Overwrite bool   `json:"overwrite,omitzero" jsonschema:"Replace it whatever it holds. It is backed up."`
}

// A Document is a project's VISION.md.
type Document struct {
	Path    string     `json:"path"`
	Exists  bool       `json:"exists"`
	Content string     `json:"content"`
	Digest  string     `json:"digest,omitzero"`
	Parsed  vision.Doc `json:"parsed" jsonschema:"Its items are ticked as the board has them."`
	Current string     `json:"current_version,omitzero"`
	Items   Tally      `json:"items" jsonschema:"Of the whole roadmap."`
	Problem string     `json:"problem,omitzero" jsonschema:"Why it and the roadmap could not be brought into step."`
}
