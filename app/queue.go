package main

import (
	"context"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
)

func queueCommand(t *terminal) *cobra.Command {
	cmd := queueList(t, "queue", "Show and arrange Next Up")
	cmd.AddCommand(queueList(t, "list", "List the tasks that are to start, and why each waits"))
	for _, verb := range [][2]string{
		{"pin ID...", "Keep tasks first, in this order"},
		{"unpin ID...", "Let tasks take their usual place"},
		{"reorder ID...", "Make these the only pins, in this order"},
		{"top ID...", "Move tasks to the top"},
		{"bottom ID...", "Move tasks to the bottom"},
		{"remove ID...", "Cancel tasks' queued runs, and keep autopilot off them"},
		{"restore ID...", "Put removed tasks back"},
		{"clear", "Drop every pin and queued run"},
	} {
		var sub *cobra.Command
		sub = command(verb[0], verb[1], func(ctx context.Context, args []string) error {
			if _, err := t.call(ctx, dispatch.Arrange, dispatch.ArrangeInput{InWorkspace: t.inWorkspace(), Action: sub.Name(), IDs: args}); err != nil {
				return err
			}
			return t.showQueue(ctx, queueLength)
		})
		cmd.AddCommand(sub)
	}
	return cmd
}

const queueLength = 20

func queueList(t *terminal, use, short string) *cobra.Command {
	var limit int
	cmd := command(use, short, func(ctx context.Context, _ []string) error { return t.showQueue(ctx, limit) })
	cmd.Flags().IntVarP(&limit, "limit", "n", queueLength, "how many")
	return cmd
}

func (t *terminal) showQueue(ctx context.Context, limit int) error {
	queue, err := t.call(ctx, dispatch.NextUp, dispatch.NextUpInput{InWorkspace: t.inWorkspace(), Limit: limit})
	if err != nil {
		return err
	}
	rows := [][]string{{"TASK", "TITLE", "LEVEL", "WAITING"}}
	for _, item := range queue.Items {
		ref := item.Task.Ref()
		if item.Pinned {
			ref += " (pinned)"
		}
		rows = append(rows, []string{ref, graph.Clip(item.Task.Title, 50), string(item.Level), item.Waiting})
	}
	return t.show(queue, func() {
		t.page(rows, "Nothing is next up.", "")
		if queue.More {
			t.say("There are more: see `orghub queue --limit`.")
		}
		for _, task := range queue.Removed {
			t.say("Removed: %s", task.Name())
		}
	})
}
