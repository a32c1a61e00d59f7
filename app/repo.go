package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
)

func repoCommand(t *terminal) *cobra.Command {
	return group("repo", "Give runs a git repository to work in", repoAdd(t), repoList(t), repoTidy(t))
}

func repoAdd(t *terminal) *cobra.Command {
	return command("add [FOLDER]", "Add the repository that holds a folder, or this one", func(ctx context.Context, args []string) error {
		path, err := filepath.Abs(cmp.Or(args...))
		if err != nil {
			return err
		}
		repository, err := t.call(ctx, dispatch.AddRepository, dispatch.RepositoryInput{InWorkspace: t.inWorkspace(), Path: path})
		if err != nil {
			return err
		}
		return t.show(repository, func() {
			t.say("Added %s. Have a task or an initiative use it with `orghub task edit ID --repository %s`.", repository.URL, repository.Ref())
		})
	})
}

func repoList(t *terminal) *cobra.Command {
	flags := listFlags{Type: graph.Repository}
	cmd := command("list", "List the repositories", func(ctx context.Context, _ []string) error {
		return flags.list(ctx, t, "No repositories. Add one with `orghub repo add FOLDER`.", []string{"ID", "NAME", "FOLDER"}, func(e *graph.Entity) []string {
			return []string{e.Ref(), e.Title, e.URL}
		})
	})
	cmd.Flags().StringVar(&flags.Cursor, "cursor", "", "where the last page ended")
	return cmd
}

func repoTidy(t *terminal) *cobra.Command {
	return command("tidy", "Remove the work trees of closed tasks, unless they hold unpushed work", func(ctx context.Context, _ []string) error {
		page, err := t.call(ctx, dispatch.Tidy, t.inWorkspace())
		if err != nil {
			return err
		}
		return t.show(page, func() {
			for _, tree := range page.Items {
				if tree.KeptBecause == "" {
					t.say("Removed %s.", tree.Dir)
				} else {
					t.say("Kept %s: %s.", tree.Dir, tree.KeptBecause)
				}
			}
			if len(page.Items) == 0 {
				t.say("No closed task has a work tree.")
			}
		})
	})
}
