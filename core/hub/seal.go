package hub

import (
	"context"
	"maps"
	"slices"
	"strings"

	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/op"
)

// A Demo is what a sealed hub has instead of this computer's agents and git.
type Demo struct {
	Runtimes map[string]worker.Runtime
	Trees    worker.Trees
	Machine  worker.Machine
}

// The operations, or families of them, and the jobs that stay inside the data folder:
// they use no keychain, network, process or file of the user's. What is not listed is off.
var (
	insideOperations = strings.Fields(`
		agent attention board cache change changeset decision entity hub knowledge loop memory mission_control note outcome plan project
		queue receipt routine run sentinel session skillpack spend task token version vision work workspace dispatch
		policy.explain policy.list policy.set_mode policy.tune policy.verdicts
		team.activity team.add team.charter team.escalate team.feedback team.feedback_confirm team.feedback_list
		team.guide team.handle team.heartbeat team.list team.offboard team.place team.save team.tiers
		cloud.status desktop.wait import.progress outbox.list pipeline.list pipeline.settings telemetry.get topics.get`)
	insideJobs = []string{
		"archiver", "cost sentinel", "escalation timer", "lease sweeper", "policy log", "project watcher", "routine timer", "scheduler", "search index",
	}
)

func seal(catalog *op.Catalog, jobs map[string]func(context.Context) error) {
	refusal := fault.New(fault.Forbidden, "the demo leaves your files, keys and accounts alone; run `orghub` to do this in a hub of your own")
	for _, entry := range catalog.Entries() {
		family, _, _ := strings.Cut(entry.Name, ".")
		if !slices.Contains(insideOperations, family) && !slices.Contains(insideOperations, entry.Name) {
			entry.Refuse(refusal)
		}
	}
	maps.DeleteFunc(jobs, func(name string, _ func(context.Context) error) bool { return !slices.Contains(insideJobs, name) })
}
