package routes

import (
	"path/filepath"

	"orghub/core/dialect"
	"orghub/core/team/suite"
)

func suiteStatus(c *call) (object, error) {
	plan, err := c.do(suite.Preview, suite.Input{InWorkspace: c.in})
	return object{"data": suitePlan(plan)}, err
}

type suiteArgs struct {
	DryRun bool `json:"dry_run,omitzero"`
}

func installSuite(c *call, a suiteArgs) (_ object, err error) {
	var plan suite.Plan
	if in := (suite.Input{InWorkspace: c.in}); a.DryRun {
		plan, err = c.do(suite.Preview, in)
	} else {
		plan, err = c.do(suite.Apply, suite.ApplyInput{Input: in})
	}
	return object{"dryRun": a.DryRun, "applied": plan.Applied, "data": suitePlan(plan)}, err
}

func suitePlan(plan suite.Plan) object {
	agents, files, added := []object{}, []object{}, []string{}
	for _, a := range plan.Agents {
		agents = append(agents, object{"id": a.ID, "name": a.Name, "domain": a.Domain, "workspace": a.Home, "configuredInOpenclaw": a.InConfig})
		if !a.InConfig {
			added = append(added, a.ID)
		}
	}
	for _, f := range plan.Files {
		if f.Agent != "" {
			files = append(files, object{"agentId": f.Agent, "file": filepath.Base(f.Path), "compositePath": f.Path, "action": f.Action, "problem": dialect.OrNull(f.Problem)})
		}
	}
	return object{
		"packId": "orgx-agent-suite", "openclawConfigPath": plan.Config, "agents": agents, "workspaceFiles": files, "warnings": plan.Warnings,
		"openclawConfigWouldUpdate": len(added) > 0, "openclawConfigAddedAgents": added,
	}
}
