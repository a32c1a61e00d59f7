package orgstudio

import (
	"fmt"

	"orghub/core/graph"
	"orghub/core/transfer"
)

// A Report says what an import did or, in a dry run, would do.
type Report struct {
	Path   string `json:"path"`
	DryRun bool   `json:"dry_run"`
	Files  int    `json:"files" jsonschema:"How many files were read."`

	Added   map[string]int `json:"added" jsonschema:"By kind of record."`
	Present int            `json:"present" jsonschema:"The records that an earlier import took, which stay as they are in the hub."`

	Repairs []transfer.Remark `json:"repairs"`
	Skipped []transfer.Remark `json:"skipped"`
}

// kinds are the words for what an import adds, in the order of a report.
var kinds = []struct {
	graph.Type
	word string
}{
	{graph.Initiative, "project"},
	{graph.Workstream, "component"},
	{graph.Milestone, "version"},
	{"vision", "vision"},
	{graph.Task, "task"},
	{graph.Comment, "comment"},
	{graph.Receipt, "review note"},
	{graph.Blocker, "blocker"},
	{graph.Decision, "sign-off"},
	{graph.Agent, "teammate"},
	{"loop", "loop"},
	{"feedback", "feedback note"},
	{graph.Workspace, "charter"},
}

func wordFor(t graph.Type) string {
	for _, kind := range kinds {
		if kind.Type == t {
			return kind.word
		}
	}
	return string(t)
}

// nameOf names a record in a remark.
func nameOf(t graph.Type, id Text) string { return wordFor(t) + " " + line(id, 80) }

func (im *importer) repair(where, format string, args ...any) {
	im.report.Repairs = append(im.report.Repairs, transfer.Remark{Path: where, Message: fmt.Sprintf(format, args...)})
}

func (im *importer) skip(where, reason string) {
	im.report.Skipped = append(im.report.Skipped, transfer.Remark{Path: where, Message: reason})
}

// String is the report for a terminal.
func (r Report) String() string {
	var added []string
	for _, kind := range kinds {
		if n := r.Added[kind.word]; n > 0 {
			added = append(added, graph.Count(n, kind.word))
		}
	}
	return transfer.Summary(fmt.Sprintf("Read %s from %s", graph.Count(r.Files, "file"), r.Path), added, r.Present, r.Repairs, r.Skipped, r.DryRun)
}
