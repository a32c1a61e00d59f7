package missioncontrol

import (
	"cmp"
	"regexp"
	"strings"

	"orghub/core/graph"
)

// Statuses gives the hub's status for each of Mission Control's, which has no cancelled of its own.
var Statuses = map[string]graph.Status{
	"inbox": graph.Planning, "planning": graph.Planning, "pending_dispatch": graph.Todo, "assigned": graph.Todo, "in_progress": graph.InProgress,
	"testing": graph.InReview, "review": graph.InReview, "on_hold": graph.Blocked, "done": graph.Done, "cancelled": graph.Cancelled,
}

var usualStatuses = map[graph.Status]string{
	graph.Planning: "planning", graph.Todo: "assigned", graph.InProgress: "in_progress", graph.InReview: "review",
	graph.Blocked: "on_hold", graph.Done: "done", graph.Cancelled: "cancelled",
}

var stepStatuses = map[graph.Step]string{
	graph.Intake: "inbox", graph.Triage: "planning", graph.Questions: "planning", graph.Split: "in_progress", graph.Coding: "in_progress",
	graph.Checks: "testing", graph.Review: "testing", graph.Halted: "on_hold", graph.Ready: "review",
}

// StatusOf gives a task's status in Mission Control's words.
func StatusOf(task *graph.Entity) string {
	finer, blocked := Kept(task).Text("status"), task.Status == graph.Blocked
	switch {
	case task.Status.Closed():
	case task.Flowing() && (!blocked || Statuses[stepStatuses[task.Flow.Step]] == graph.Planning):
		return stepStatuses[task.Flow.Step]
	case Statuses[finer] == task.Status:
		return finer
	case blocked && task.ResumesAs == graph.Planning:
		return "planning" // its questions are open
	}
	return usualStatuses[task.Status]
}

// Priorities gives the hub's priority for each of Mission Control's.
var Priorities = map[string]graph.Priority{"": "", "low": graph.Low, "normal": graph.Medium, "high": graph.High, "urgent": graph.Urgent}

// PriorityOf gives a task's priority in Mission Control's words.
func PriorityOf(task *graph.Entity) string {
	if task.Priority == "" || task.Priority == graph.Medium {
		return "normal"
	}
	return string(task.Priority)
}

// DefaultWorkspace is the id and slug of the caller's own workspace.
const DefaultWorkspace = "default"

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// Slug makes a workspace's slug from its name.
func Slug(name string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-")
}

// Handle makes the name that an agent's tokens carry from the one that it is shown by.
func Handle(name string) string {
	letters := []rune(graph.OneLine(strings.Map(func(r rune) rune {
		if graph.AllowedInName(r) {
			return r
		}
		return ' '
	}, name)))
	return strings.TrimSpace(string(letters[:min(len(letters), graph.MaxAgentName)]))
}

// message is a comment made from a row, whose other columns it keeps.
func message(text string, row Row) *graph.Entity {
	return &graph.Entity{
		Type: graph.Comment, Title: cmp.Or(graph.TitleFrom(text), "No message"), Body: text,
		Metadata: row.Without("id", "task_id", "message", "created_at").Metadata(),
	}
}
