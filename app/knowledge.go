package main

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/transfer/missioncontrol"
)

func knowledgeCommand(t *terminal) *cobra.Command {
	return group("knowledge", "Keep notes for a project or a repository, as in Mission Control", addKnowledgeCommand(t), listKnowledgeCommand(t), deleteKnowledgeCommand(t))
}

func addKnowledgeCommand(t *terminal) *cobra.Command {
	var in missioncontrol.KnowledgeInput
	cmd := command("add [TEXT]", "Save a note; yours is a rule to agents", func(ctx context.Context, args []string) (err error) {
		if in.Text, err = argumentOrFlag(args, "--text", in.Text); err != nil {
			return err
		}
		if in.Text, err = t.text(in.Text); err != nil {
			return err
		}
		in.InWorkspace = t.inWorkspace()
		entry, err := t.call(ctx, missioncontrol.AddKnowledge, in)
		if err != nil {
			return err
		}
		return t.show(entry, func() {
			if t.say("Saved %s for %s.", entry.ID, entry.Scope); entry.Warning != "" {
				t.warn("%s", entry.Warning)
			}
		})
	})
	cmd.Aliases, cmd.Example = []string{"inject"}, `  orghub knowledge add "Branch from develop" --project bakery --repo routes-api`
	cmd.Flags().StringVar(&in.Text, "text", "", "the `words`, in place of the argument; - reads standard input")
	cmd.Flags().IntVar(&in.Importance, "importance", graph.MaxImportance, "from 1 to 5")
	cmd.Flags().StringVar(&in.Category, "category", "fact", "a `word` such as fact, decision, entity or convention")
	whereFlags(cmd, &in.Where)
	return cmd
}

func listKnowledgeCommand(t *terminal) *cobra.Command {
	var in missioncontrol.KnowledgeQuery
	cmd := command("list", "List notes, the most important first", func(ctx context.Context, _ []string) error {
		in.InWorkspace = t.inWorkspace()
		found, err := t.call(ctx, missioncontrol.ListKnowledge, in)
		if err != nil {
			return err
		}
		return t.show(found, func() {
			rows := [][]string{{"ID", "IMPORTANCE", "SOURCE", "CATEGORY", "SCOPE", "TEXT"}}
			for _, e := range found.Entries {
				rows = append(rows, []string{e.ID, strconv.Itoa(e.Importance), e.Source, e.Category, e.Scope, graph.Clip(graph.OneLine(e.Text), 80)})
			}
			if t.page(rows, "There is none. Save some with `orghub knowledge add`.", ""); found.More {
				t.say("There is more: raise --limit, or use `orghub search`.")
			}
		})
	})
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", 50, "how many to list")
	whereFlags(cmd, &in.Where)
	return cmd
}

func deleteKnowledgeCommand(t *terminal) *cobra.Command {
	var flag string
	cmd := command("delete [ID]", "Archive a note", func(ctx context.Context, args []string) error {
		id, err := argumentOrFlag(args, "--id", flag)
		if err != nil {
			return err
		}
		deleted, err := t.call(ctx, missioncontrol.DeleteKnowledge, t.target(id))
		if err != nil {
			return err
		}
		return t.show(deleted, func() { t.say("Archived %s.", deleted.Deleted) })
	})
	cmd.Flags().StringVar(&flag, "id", "", "the `id`, in place of the argument")
	return cmd
}

func whereFlags(cmd *cobra.Command, w *missioncontrol.Where) {
	cmd.Flags().StringVar(&w.Project, "project", "", "the project's `name`")
	cmd.Flags().StringVar(&w.Repo, "repo", "", "the `name` of one of that project's repositories")
	cmd.Flags().StringVar(&w.Scope, "scope", "", "the `scope`, in place of those: global, project:NAME or repo:PROJECT/NAME")
}

// argumentOrFlag returns a value that is given in exactly one of two ways.
func argumentOrFlag(args []string, name, flag string) (string, error) {
	switch {
	case (len(args) == 0) == (flag == ""):
		return "", fault.New(fault.InvalidInput, "give either an argument or %s", name)
	case flag == "":
		return args[0], nil
	}
	return flag, nil
}
