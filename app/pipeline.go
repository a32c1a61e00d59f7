package main

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/pipeline"
	"orghub/core/work"
)

func pipelineCommand(t *terminal) *cobra.Command {
	list := command("list", "List the tickets, and what each waits for", func(ctx context.Context, _ []string) error { return t.showPipeline(ctx) })
	cmd := group("pipeline", "Take tickets to reviewed pull requests",
		list, pipelineRepo(t), pipelineSet(t),
		command("start TASK", "Send a task through the pipeline, or take up one that was stopped", func(ctx context.Context, args []string) error {
			return t.showChanged(t.call(ctx, pipeline.Enter, t.target(args[0])))
		}),
		command("ask TASK TEXT...", "Ask for changes to a pull request; - reads standard input", func(ctx context.Context, args []string) error {
			text, err := t.text(args[1:]...)
			if err != nil {
				return err
			}
			return t.showChanged(t.call(ctx, work.Create, work.CreateInput{
				InWorkspace: t.inWorkspace(), Type: graph.Comment, Kind: pipeline.KindFeedback, ParentID: args[0], Body: text,
			}))
		}),
		command("poll", "Look for new tickets, comments and merges now", func(ctx context.Context, _ []string) error {
			if _, err := t.call(ctx, pipeline.Poll, t.inWorkspace()); err != nil {
				return err
			}
			return t.showPipeline(ctx)
		}),
		command("test SERVICE", "Check the key for linear or github", func(ctx context.Context, args []string) error {
			found, err := t.call(ctx, pipeline.Test, pipeline.TestInput{InWorkspace: t.inWorkspace(), Service: args[0]})
			if err != nil {
				return err
			}
			return t.show(found, func() { t.say("The key works, and is that of %s.", found.Account) })
		}),
	)
	cmd.Args, cmd.RunE = list.Args, list.RunE
	return cmd
}

func (t *terminal) showPipeline(ctx context.Context) error {
	overview, err := t.call(ctx, pipeline.List, pipeline.ListInput{InWorkspace: t.inWorkspace()})
	if err != nil {
		return err
	}
	rows := [][]string{{"TASK", "STEP", "TITLE", "PULL REQUEST", "WAITING"}}
	add := func(s pipeline.Standing, title string) {
		step := string(s.Task.Flow.Step)
		if s.Task.Status.Closed() {
			step = string(s.Task.Status)
		}
		rows = append(rows, []string{s.Task.Ref(), step, title, s.Task.Flow.PullURL, cmp.Or(s.Problem, s.Waiting)})
	}
	for _, card := range overview.Items {
		add(card.Standing, graph.Clip(card.Task.Title, 50))
		for _, part := range card.Parts {
			add(part, "· "+part.GitHub)
		}
	}
	empty := "No tickets. Send a task through with `orghub pipeline start TASK`."
	if !overview.SetUp {
		empty = "The pipeline has no repository. Add one with `orghub pipeline repo PATH`."
	}
	return t.show(overview, func() { t.page(rows, empty, "") })
}

func pipelineRepo(t *terminal) *cobra.Command {
	var wanted pipeline.Repository
	var remove bool
	cmd := command("repo PATH", "Let the pipeline push branches to a repository's origin", func(ctx context.Context, args []string) error {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		e, err := t.call(ctx, dispatch.AddRepository, dispatch.RepositoryInput{InWorkspace: t.inWorkspace(), Path: path})
		if err != nil {
			return err
		}
		wanted.ID = e.ID
		return t.editPipeline(ctx, func(s *pipeline.Settings) {
			if s.Repositories = slices.DeleteFunc(s.Repositories, func(r pipeline.Repository) bool { return r.ID == e.ID }); !remove {
				s.Repositories = append(s.Repositories, wanted)
			}
		})
	})
	cmd.Flags().StringVar(&wanted.GitHub, "github", "", "its `owner/name` on GitHub (default: that of its origin)")
	cmd.Flags().StringVar(&wanted.Summary, "summary", "", "what it is for, which helps triage")
	cmd.Flags().BoolVar(&remove, "remove", false, "take it out of the pipeline instead")
	return cmd
}

func pipelineSet(t *terminal) *cobra.Command {
	var given pipeline.Settings
	var cmd *cobra.Command
	cmd = command("set", "Choose the trackers and the people; with no flag, show them", func(ctx context.Context, _ []string) error {
		changes := map[string]func(*pipeline.Settings){
			"label":            func(s *pipeline.Settings) { s.Label = given.Label },
			"linear":           func(s *pipeline.Settings) { s.Linear = given.Linear },
			"teams":            func(s *pipeline.Settings) { s.LinearTeams = given.LinearTeams },
			"github-issues":    func(s *pipeline.Settings) { s.GitHubIssues = given.GitHubIssues },
			"people":           func(s *pipeline.Settings) { s.People = given.People },
			"level":            func(s *pipeline.Settings) { s.Level = given.Level },
			"reviewer-runtime": func(s *pipeline.Settings) { s.Reviewer.Runtime = given.Reviewer.Runtime },
		}
		if maps.DeleteFunc(changes, func(flag string, _ func(*pipeline.Settings)) bool { return !cmd.Flags().Changed(flag) }); len(changes) == 0 {
			return t.showPipelineSettings(t.call(ctx, pipeline.GetSettings, t.inWorkspace()))
		}
		return t.editPipeline(ctx, func(s *pipeline.Settings) {
			for _, change := range changes {
				change(s)
			}
		})
	})
	flags := cmd.Flags()
	flags.StringVar(&given.Label, "label", "", "the label of the tickets to take")
	flags.BoolVar(&given.Linear, "linear", false, "take tickets from Linear")
	flags.StringSliceVar(&given.LinearTeams, "teams", nil, "only from the Linear teams with these `keys`")
	flags.BoolVar(&given.GitHubIssues, "github-issues", false, "take issues of the pipeline's repositories")
	flags.StringSliceVar(&given.People, "people", nil, "who may start work and answer: Linear e-mail `addresses` and GitHub logins")
	flags.StringVar((*string)(&given.Level), "level", "", "new tickets' automation level: manual, supervised or auto")
	flags.StringVar(&given.Reviewer.Runtime, "reviewer-runtime", "", "what the second agent runs on")
	choices(cmd, "level", given.Level.Enum())
	choices(cmd, "reviewer-runtime", runtimeNames())
	return cmd
}

func (t *terminal) editPipeline(ctx context.Context, edit func(*pipeline.Settings)) error {
	settings, err := t.call(ctx, pipeline.GetSettings, t.inWorkspace())
	if err != nil {
		return err
	}
	edit(&settings)
	return t.showPipelineSettings(t.call(ctx, pipeline.Configure, pipeline.ConfigureInput{InWorkspace: t.inWorkspace(), Settings: settings}))
}

func (t *terminal) showPipelineSettings(s pipeline.Settings, err error) error {
	if err != nil {
		return err
	}
	var repositories, trackers []string
	for _, r := range s.Repositories {
		repositories = append(repositories, r.GitHub)
	}
	if s.Linear {
		trackers = append(trackers, strings.TrimSpace("Linear "+strings.Join(s.LinearTeams, "/")))
	}
	if s.GitHubIssues {
		trackers = append(trackers, "GitHub issues")
	}
	list := func(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }
	return t.show(s, func() {
		t.table([][]string{
			{"Repositories", list(repositories)},
			{"Trackers", list(trackers)},
			{"Label", s.Label},
			{"People", list(s.People)},
			{"Level", cmp.Or(string(s.Level), "that of the workspace")},
		})
	})
}
