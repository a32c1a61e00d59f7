package main

import (
	"context"

	"github.com/spf13/cobra"

	"orghub/core/graph"
	"orghub/core/roadmap"
)

const componentUsage = "the `id` of the component whose roadmap is meant"

func projectHorizon(t *terminal) *cobra.Command {
	var in roadmap.HorizonInput
	cmd := command("horizon ID [VERSION]", "Approve the versions up to one, and revoke those after it; none revokes all", func(ctx context.Context, args []string) error {
		if in.Target = t.target(args[0]); len(args) > 1 {
			in.Through = args[1]
		}
		return t.showRoadmap(t.call(ctx, roadmap.SetHorizon, in))
	})
	flags := cmd.Flags()
	flags.StringSliceVar(&in.Approve, "approve", nil, "approve only these `versions`")
	flags.StringSliceVar(&in.Revoke, "revoke", nil, "revoke only these `versions`")
	flags.StringVar(&in.ComponentID, "component", "", componentUsage)
	flags.BoolVar(&in.DryRun, "dry-run", false, "say what it would start and spend")
	return cmd
}

func projectVersion(t *terminal) *cobra.Command {
	var component string
	on := func(id string) roadmap.OnRoadmap {
		return roadmap.OnRoadmap{Target: t.target(id), ComponentID: component}
	}
	stage := func(use, short string, to graph.Stage) *cobra.Command {
		return command(use, short, func(ctx context.Context, args []string) error {
			return t.showRoadmap(t.call(ctx, roadmap.SaveVersion, roadmap.VersionInput{OnRoadmap: on(args[0]), Version: args[1], Stage: to}))
		})
	}
	cmd := group("version", "Keep a project's versions", versionSave(t, on),
		stage("start ID VERSION", "Approve a version and start it now, whatever comes before it", graph.Current),
		stage("ship ID VERSION", "Ship a version that has no open tickets", graph.Shipped),
		command("delete ID VERSION", "Archive a version with its tickets", func(ctx context.Context, args []string) error {
			return t.showRoadmap(t.call(ctx, roadmap.DeleteVersion, roadmap.VersionRef{OnRoadmap: on(args[0]), Version: args[1]}))
		}),
		command("reorder ID VERSION...", "Put versions in order", func(ctx context.Context, args []string) error {
			return t.showRoadmap(t.call(ctx, roadmap.Reorder, roadmap.ReorderInput{OnRoadmap: on(args[0]), Order: args[1:]}))
		}),
	)
	cmd.PersistentFlags().StringVar(&component, "component", "", componentUsage)
	return cmd
}

func versionSave(t *terminal, on func(string) roadmap.OnRoadmap) *cobra.Command {
	var in roadmap.VersionInput
	var titles []string
	var measured, target float64
	var paused bool
	var cmd *cobra.Command
	cmd = command("save ID VERSION", "Add a version, or change one", func(ctx context.Context, args []string) error {
		var items []roadmap.ItemInput
		for _, title := range titles {
			items = append(items, roadmap.ItemInput{Title: title})
		}
		in.OnRoadmap, in.Version, in.Items = on(args[0]), args[1], ifGiven(cmd, "item", items)
		in.Measured, in.Target, in.Paused = ifGiven(cmd, "measured", measured), ifGiven(cmd, "target", target), ifGiven(cmd, "paused", paused)
		return t.showRoadmap(t.call(ctx, roadmap.SaveVersion, in))
	})
	optional(cmd, &in.Title, "title", "its `title`")
	optional(cmd, &in.SuccessCriteria, "criteria", "`text` that binds it to an outcome; empty frees it")
	optional(cmd, &in.Comparator, "comparator", "`how` the measurement must stand to the target: gte, lte or eq")
	flags := cmd.Flags()
	flags.StringArrayVar(&titles, "item", nil, "the `title` of an item; those given replace its items")
	flags.Float64Var(&measured, "measured", 0, "the latest measurement")
	flags.Float64Var(&target, "target", 0, "the metric's target")
	flags.BoolVar(&paused, "paused", false, "stop its runs")
	choices(cmd, "comparator", graph.Comparator("").Enum())
	return cmd
}
