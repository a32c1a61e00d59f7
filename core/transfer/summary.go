package transfer

import (
	"fmt"
	"strings"

	"orghub/core/graph"
)

// Summary lays out for a terminal the report of an import of many kinds of record.
func Summary(source string, added []string, present int, repairs, skipped []Remark, dryRun bool) string {
	if added == nil {
		added = []string{"nothing"}
	}
	lines := []string{source, "Added: " + strings.Join(added, ", ")}
	if present > 0 {
		lines = append(lines, "Here already: "+graph.Count(present, "record"))
	}
	lines = append(lines, remarkLines("Repaired", repairs)...)
	lines = append(lines, remarkLines("Skipped", skipped)...)
	if dryRun {
		lines = append(lines, "This was a dry run: nothing was changed.")
	}
	return strings.Join(lines, "\n")
}

func remarkLines(verb string, remarks []Remark) (lines []string) {
	const shown = 100
	for _, remark := range remarks[:min(len(remarks), shown)] {
		lines = append(lines, graph.OneLine(fmt.Sprintf("%s %s: %s", verb, remark.Path, remark.Message)))
	}
	if more := len(remarks) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("…and %d more; --json lists them all", more))
	}
	return lines
}
