package builtin

import (
	"cmp"
	"math"
	"strings"

	"orghub/policies/sdk"
)

// Spawn decides whether the hub may start a worker.
type Spawn struct {
	WorkspaceRunsPerHour int
	DomainRunsPerHour    int
	MinScores            int     // fewer say too little about a domain's quality
	QualityBar           float64 // for a domain that has none of its own
	DomainQualityBars    map[string]float64
}

func (s Spawn) gate(in sdk.Input) sdk.Output {
	if in.Via != "run" {
		return allow("a claim starts no worker")
	}
	assignee, agent := in.Task.Assignee, in.Agent.Name
	domain := cmp.Or(in.Task.Domain, "this domain")
	quality, bar := in.Agent.DomainQuality, s.bar(in.Task.Domain)

	switch {
	case assignee != "" && agent != "" && !strings.EqualFold(assignee, agent):
		return deny("the task is assigned to %s, not %s; run it as %[1]s or reassign it", assignee, agent)
	case in.Rate.Workspace >= s.WorkspaceRunsPerHour:
		return deny("the workspace has had %d runs in the last hour and the limit is %d; try again later",
			in.Rate.Workspace, s.WorkspaceRunsPerHour)
	case in.Rate.Domain >= s.DomainRunsPerHour:
		return deny("%s has had %d runs in the last hour and the limit is %d; try again later",
			domain, in.Rate.Domain, s.DomainRunsPerHour)
	case quality.Scores >= s.MinScores && quality.Average < bar:
		// Rounded down, so that a near miss does not read as meeting the bar.
		return ask("the last %d quality scores in %s average %g, below the bar of %g",
			quality.Scores, domain, math.Floor(quality.Average*100)/100, bar)
	default:
		return allow("assignment, rate and quality are in order")
	}
}

func (s Spawn) bar(domain string) float64 {
	if bar, ok := s.DomainQualityBars[strings.ToLower(domain)]; ok {
		return bar
	}
	return s.QualityBar
}
