// Package outside is what the pipeline needs from trackers, GitHub and git.
//
// Every client is safe for concurrent use, pages through whole lists, and never
// puts its key into an error. A failure that may pass, a rate limit included, is
// fault.Unavailable and comes at once; what does not exist is fault.NotFound; a
// refused key is fault.Forbidden. No client repeats a write by itself.
package outside

import (
	"context"
	"time"
)

// A Tracker holds tickets.
type Tracker interface {
	// Check says whose key the client has, by the name that Person.Account would give.
	Check(ctx context.Context) (account string, err error)
	// Open returns the tickets with a label that are not closed. Within names Linear's
	// teams by key, where none means all, or GitHub's repositories as owner/name.
	Open(ctx context.Context, label string, within []string) ([]Ticket, error)
	Ticket(ctx context.Context, id string) (Ticket, error)
	// Comments returns a ticket's comments, oldest first.
	Comments(ctx context.Context, id string) ([]Comment, error)
	// Comment posts Markdown.
	Comment(ctx context.Context, id, body string) error
	// Mirror shows that an open ticket is Started or InReview, where the tracker has
	// such states. It leaves a closed ticket alone.
	Mirror(ctx context.Context, id string, state State) error
}

// A State is how far a ticket or a pull request has come.
type State string

// The states. A pull request is Open, Done once merged, or Cancelled.
const (
	Open      State = "open"
	Started   State = "started"
	InReview  State = "in_review"
	Done      State = "done"
	Cancelled State = "cancelled"
)

// A Ticket is an issue.
type Ticket struct {
	ID         string // Linear's id, or owner/name#12
	Identifier string // ENG-12, or name#12
	Title      string
	Body       string
	URL        string
	Priority   string // urgent, high, low, or empty
	State      State  // Open, Done or Cancelled
	Author     Person
	Project    Project   // zero if it has none
	Updated    time.Time // it also moves with each comment
}

// A Project is a group of tickets.
type Project struct{ ID, Name string }

// A Person wrote something. An app or a deleted user has no account.
type Person struct {
	// Account cannot be chosen freely: it is the e-mail address on Linear, and the login on GitHub.
	Account string
	Name    string
}

// A Comment is on a ticket or a pull request.
type Comment struct {
	ID     string // unique within the service
	Author Person
	Body   string
	At     time.Time
	Place  string // path:line, for a comment on code
	// Verdict is set if it is a review's: approved or changes_requested. Its body may then be empty.
	Verdict string
}

// The verdicts of a person's review.
const (
	Approved         = "approved"
	ChangesRequested = "changes_requested"
)

// A Forge is GitHub. A repository is owner/name. Reads are conditional, so one that
// finds nothing new is free.
type Forge interface {
	Tracker
	// CheckRepository says why the key could not push to a repository or open pull requests in it.
	CheckRepository(ctx context.Context, repository string) error
	// Pulls returns a repository's open pull requests.
	Pulls(ctx context.Context, repository string) ([]Pull, error)
	Pull(ctx context.Context, repository string, number int) (Pull, error)
	// PullOf returns the newest pull request, in any state, from a branch of the repository itself, or nil.
	PullOf(ctx context.Context, repository, branch string) (*Pull, error)
	OpenPull(ctx context.Context, repository string, draft Proposal) (Pull, error)
	// PullComments returns the comments on code and in the conversation, and the
	// submitted reviews that have a verdict or a body, oldest first.
	PullComments(ctx context.Context, repository string, number int) ([]Comment, error)
	// Checks returns the latest check runs and commit statuses of a commit.
	Checks(ctx context.Context, repository, commit string) ([]Check, error)
	// Log returns the end of what a check printed, in at most 20,000 bytes, or else its summary.
	Log(ctx context.Context, repository string, check Check) (string, error)
}

// A Pull is a pull request.
type Pull struct {
	Number  int
	URL     string
	State   State
	Head    string // its latest commit
	Updated time.Time
}

// A Proposal is a pull request to open.
type Proposal struct{ Title, Body, Branch, Base string }

// A Check is one result of CI. One that is neither pending nor failed has passed or was skipped.
type Check struct {
	ID              int64 // zero for a commit status
	Name, URL       string
	Summary         string
	Pending, Failed bool
}

// Git reaches a repository's origin. A token, if given, is offered to GitHub alone,
// beside the user's own credentials.
type Git interface {
	// Origin returns the address of a repository's origin, less any credentials.
	Origin(ctx context.Context, repository string) (string, error)
	// Fetch brings origin's default branch up to date, and returns its name.
	Fetch(ctx context.Context, repository, token string) (base string, err error)
	// Survey returns the names of a branch's files, and the start of those that say most about some words.
	Survey(ctx context.Context, repository, base string, words []string) (string, error)
	// CatchUp merges into a tree what others have pushed to its branch on origin. A tree that is still
	// at the commit pushed just follows them. Files in conflict are committed with git's markers, and named.
	CatchUp(ctx context.Context, dir, branch, pushed, token string) (conflicts string, err error)
	// Changes returns a tree's head, and the patch by which it differs from where it left the base.
	Changes(ctx context.Context, dir, base string) (head, patch string, err error)
	// Squash makes one commit of a tree's commits that origin lacks, so that what a later run took
	// out is never pushed, and returns the lines that it adds. Too many are fault.TooLarge.
	Squash(ctx context.Context, dir, message string) (added []byte, err error)
	// Push sends a commit to a branch of origin. It never forces.
	Push(ctx context.Context, dir, commit, branch, token string) error
}
