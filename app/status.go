package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/hub"
	"orghub/core/op"
	"orghub/core/work"
)

// counted is as far as status counts.
const counted = 500

type statusReport struct {
	hub.Report
	URL    string         `json:"url"`
	PID    int            `json:"pid"`
	Counts map[string]int `json:"counts"`
	Runs   *runsReport    `json:"runs,omitzero"` // for the owner
}

func statusCommand(t *terminal) *cobra.Command {
	return command("status", "Show the hub, and what needs you", func(ctx context.Context, _ []string) error {
		report, err := t.call(ctx, hub.Status, t.inWorkspace())
		if err != nil {
			return err
		}
		status := statusReport{Report: report, URL: t.hub.URL, PID: t.hub.PID, Counts: map[string]int{}}
		rows := [][]string{
			{"Hub", fmt.Sprintf("%s (version %s, pid %d)", t.hub.URL, report.Version, t.hub.PID)},
			{"Workspace", fmt.Sprintf("%s (%s)", report.Workspace.Title, report.Workspace.Ref())},
			{"You are", report.Caller.Name},
		}
		for _, line := range []struct {
			label  string
			t      graph.Type
			status graph.Status
		}{
			{"Decisions waiting", graph.Decision, graph.Pending},
			{"Tasks in progress", graph.Task, graph.InProgress},
			{"Tasks blocked", graph.Task, graph.Blocked},
			{"Tasks to do", graph.Task, graph.Todo},
		} {
			if !report.Caller.Has(op.ReadScope(line.t)) {
				continue
			}
			page, err := t.call(ctx, work.List, work.ListInput{InWorkspace: t.inWorkspace(), Type: line.t, Status: line.status, Limit: counted})
			if err != nil {
				return err
			}
			status.Counts[string(line.status)] = len(page.Items)
			count := strconv.Itoa(len(page.Items))
			if page.NextCursor != "" {
				count = "over " + count
			}
			rows = append(rows, []string{line.label, count})
		}
		if report.Caller.Kind == graph.ByOwner {
			if status.Runs, err = t.runsReport(ctx); err != nil {
				return err
			}
			rows = append(rows, status.Runs.rows()...)
		}
		for _, w := range report.Warnings {
			rows = append(rows, []string{"Warning", w.Message + " " + w.Remedy})
		}
		return t.show(status, func() { t.table(rows) })
	})
}

type runsReport struct {
	Running int              `json:"running"`
	Stopped bool             `json:"stopped"`
	Today   dispatch.Account `json:"today"`
}

func (t *terminal) runsReport(ctx context.Context) (*runsReport, error) {
	state, err := t.call(ctx, dispatch.Status, t.inWorkspace())
	if err != nil {
		return nil, err
	}
	spending, err := t.call(ctx, dispatch.Spend, dispatch.SpendInput{InWorkspace: t.inWorkspace(), Days: 1})
	if err != nil {
		return nil, err
	}
	return &runsReport{state.Running, state.Stopped, spending.Days[0]}, nil
}

func (r *runsReport) rows() [][]string {
	running := strconv.Itoa(r.Running)
	if r.Stopped {
		running += "; all are stopped until `orghub resume --all`"
	}
	return [][]string{{"Runs under way", running}, {"Spent today", spent(r.Today.Used) + ", of " + dollars(r.Today.LimitUSD)}}
}
