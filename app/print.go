package main

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"orghub/core/graph"
	"orghub/core/op"
)

// show prints a result as JSON if that was asked for, and else as human does.
func (t *terminal) show(result any, human func()) error {
	if t.json {
		t.printJSON(result)
	} else {
		human()
	}
	return nil
}

func (t *terminal) printJSON(value any) {
	err := json.MarshalWrite(t.out, value, op.Lenient, json.Deterministic(true), jsontext.WithIndent("  "))
	t.writeErr = cmp.Or(t.writeErr, err)
	t.write(t.out, "\n")
}

func (t *terminal) say(format string, args ...any) { t.write(t.out, fmt.Sprintf(format+"\n", args...)) }

func (t *terminal) warn(format string, args ...any) {
	t.write(t.errOut, fmt.Sprintf(format+"\n", args...))
}

// write drops control characters, so that an agent's text cannot drive the terminal.
func (t *terminal) write(w io.Writer, text string) {
	_, err := io.WriteString(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
	t.writeErr = cmp.Or(t.writeErr, err)
}

// table prints rows in columns.
func (t *terminal) table(rows [][]string) {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	var err error
	for _, row := range rows {
		for i, cell := range row {
			row[i] = graph.OneLine(cell)
		}
		_, writeErr := fmt.Fprintln(columns, strings.Join(row, "\t"))
		err = errors.Join(err, writeErr)
	}
	t.writeErr = cmp.Or(t.writeErr, err, columns.Flush())
	for line := range strings.Lines(aligned.String()) {
		t.say("%s", strings.TrimRight(line, " \n"))
	}
}

// page prints one page of a list. The first row is the headings.
func (t *terminal) page(rows [][]string, empty, nextCursor string) {
	if len(rows) > 1 {
		t.table(rows)
	} else {
		t.say("%s", empty)
	}
	if nextCursor != "" {
		t.say("\nThere are more: add --cursor %s", nextCursor)
	}
}

// showChanged reports on an entity that a command created or changed.
func (t *terminal) showChanged(e *graph.Entity, err error) error {
	if err != nil {
		return err
	}
	return t.show(e, func() {
		if e.Archived {
			t.say("Archived %s.", e.Name())
		} else {
			t.say("%s is %s.", e.Name(), spaced(e.Status))
		}
	})
}

func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

// when is empty for the zero time.
func when(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Local().Format("2006-01-02 15:04")
}

func dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}
