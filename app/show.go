package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"orghub/core/graph"
	"orghub/core/work"
)

func showCommand(t *terminal) *cobra.Command {
	return command("show ID", "Show one entity of any type, with what surrounds it", func(ctx context.Context, args []string) error {
		around, err := t.call(ctx, work.Context, t.target(args[0]))
		if err != nil {
			return err
		}
		return t.show(around, func() {
			e := around.Entity
			t.say("%s\n", e.Title)
			t.table(slices.DeleteFunc(details(around), func(row []string) bool { return row[1] == "" }))
			if e.Body != "" && e.Body != e.Title {
				t.say("\n%s", strings.TrimSpace(e.Body))
			}
			var rows [][]string
			for _, other := range slices.Concat(around.Children, around.Attached) {
				rows = append(rows, []string{string(other.Type), other.Ref(), spaced(other.Status), other.Author, graph.Clip(other.Title, 80), other.URL})
			}
			if rows != nil {
				t.say("")
				t.table(rows)
			}
		})
	})
}

func details(around *work.Surroundings) [][]string {
	e := around.Entity
	var path []string
	for _, ancestor := range around.Ancestors {
		path = append(path, ancestor.Title)
	}
	rows := [][]string{
		{"Id", fmt.Sprintf("%s (%s %s)", e.ID, e.Type, e.Ref())},
		{"Status", spaced(e.Status)},
		{"Under", strings.Join(path, " > ")},
		{"By", e.Author + ", " + when(e.When())},
		{"Priority", string(e.Priority)},
		{"Assignee", e.Assignee},
		{"Due", e.DueDate},
		{"Done when", e.DoneWhen},
		{"Constraints", e.Card().Constraints},
		{"Context", e.Card().Context},
		{"Test plan", e.Card().TestPlan},
		{"Tester", e.Card().Tester},
		{"Level", string(e.Level)},
		{"Repository", e.RepositoryID},
		{"Runtime", e.Runtime},
		{"Schedule", e.Schedule},
		{"Labels", strings.Join(e.Labels, ", ")},
		{"Link", e.URL},
		{"Source", e.Source},
		{"Replaced by", e.SupersededBy},
	}
	if e.Lease != nil {
		rows = append(rows, []string{"Claimed by", e.Lease.Holder + " until " + when(e.Lease.ExpiresAt)})
	}
	if p := e.Progress; p != nil {
		rows = append(rows, []string{"Progress", fmt.Sprintf("%d of %d tasks done", p.Done, p.Total-p.Cancelled)})
	}
	for _, hold := range around.Waits {
		rows = append(rows, []string{"Waits for", hold.String()})
	}
	if q := e.Decision; q != nil {
		for _, option := range q.Options {
			rows = append(rows, []string{"Option " + option.ID, option.Label})
		}
		rows = append(rows, []string{"If approved", q.IfApproved}, []string{"If declined", q.IfDeclined}, []string{"Answer", q.Answer}, []string{"Note", q.Note})
	}
	return rows
}

// listFlags are the flags of a command that lists one type.
type listFlags struct {
	work.ListInput
	statuses []string
}

func (f *listFlags) addTo(cmd *cobra.Command, defaults ...graph.Status) {
	var shown, all []string
	for _, status := range f.Type.Statuses() {
		if all = append(all, string(status)); slices.Contains(defaults, status) {
			shown = append(shown, string(status))
		}
	}
	cmd.Flags().StringSliceVar(&f.statuses, "status", shown, "the statuses to list, or all")
	cmd.Flags().StringVar(&f.Within, "in", "", "only what is under this `id`")
	cmd.Flags().IntVarP(&f.Limit, "limit", "n", 50, "how many")
	cmd.Flags().StringVar(&f.Cursor, "cursor", "", "where the last page ended")
	choices(cmd, "status", append(all, "all"))
}

// list prints one page as a table.
func (f *listFlags) list(ctx context.Context, t *terminal, empty string, headings []string, row func(*graph.Entity) []string) error {
	f.InWorkspace = t.inWorkspace()
	for _, status := range f.statuses {
		if !slices.Contains(f.statuses, "all") {
			f.Statuses = append(f.Statuses, graph.Status(status))
		}
	}
	page, err := t.call(ctx, work.List, f.ListInput)
	if err != nil {
		return err
	}
	rows := [][]string{headings}
	for _, item := range page.Items {
		e, err := item.Decode()
		if err != nil {
			return err
		}
		rows = append(rows, row(e))
	}
	return t.show(page, func() { t.page(rows, empty, page.NextCursor) })
}
