package missioncontrol

import (
	"cmp"
	"strconv"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	mc "orghub/core/transfer/missioncontrol"
)

func whereFrom(args row) mc.Where {
	return mc.Where{Project: args.Text("project"), Repo: args.Text("repo"), Scope: args.Text("scope")}
}

func listKnowledge(c *call, args row) (mc.Knowledge, error) {
	limit, err := limitOf(args, 50)
	if err = cmp.Or(err, c.enterIfNamed(args)); err != nil {
		return mc.Knowledge{}, err
	}
	return c.do(mc.ListKnowledge, mc.KnowledgeQuery{InWorkspace: c.in, Where: whereFrom(args), Limit: limit})
}

func addKnowledge(c *call, args row) (mc.Entry, error) {
	importance, err := strconv.Atoi(cmp.Or(args.Text("importance"), "5"))
	if err != nil || importance < 1 {
		return mc.Entry{}, fault.Invalid("importance", "must be a whole number from 1 to %d", graph.MaxImportance)
	}
	if err := cmp.Or(texts(args, "text", "project", "repo", "scope", "category"), c.enterIfNamed(args)); err != nil {
		return mc.Entry{}, err
	}
	return c.do(mc.AddKnowledge, mc.KnowledgeInput{InWorkspace: c.in, Text: args.Text("text"), Where: whereFrom(args), Importance: importance, Category: args.Text("category")})
}

func deleteKnowledge(c *call, args row) (mc.Deleted, error) {
	if err := c.enterIfNamed(args); err != nil {
		return mc.Deleted{}, err
	}
	return c.do(mc.DeleteKnowledge, op.Target{InWorkspace: c.in, ID: c.id})
}

// enterIfNamed spares a token that has only memory's scopes from reading the workspaces.
func (c *call) enterIfNamed(args row) error {
	if args.Text("workspace_id") == "" {
		return nil
	}
	return c.enter(args.Text("workspace_id"))
}
