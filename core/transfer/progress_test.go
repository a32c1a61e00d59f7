package transfer_test

import (
	"fmt"
	"testing"

	"orghub/core/transfer"
)

func TestAnImportSaysHowFarItHasCome(t *testing.T) {
	r := newRig(t)
	var issues, sections string
	for i := range 120 {
		issues, sections = issues+issue(fmt.Sprint(i), "task"), sections+fmt.Sprintf("## Part %d\n\nText %[1]d\n\n", i)
	}
	var atLastWrite transfer.Progress
	r.store.RedactWith(func(text []byte) []byte {
		atLastWrite = r.must(transfer.ImportProgress, struct{}{})
		return text
	})
	for name, run := range map[string]func(){
		"beads":    func() { r.must(transfer.ImportBeads, transfer.FileInput{Path: r.write("issues.jsonl", issues)}) },
		"Markdown": func() { r.must(transfer.ImportMarkdown, transfer.MarkdownInput{Path: r.write("notes.md", sections)}) },
	} {
		if run(); atLastWrite.Done < 100 || atLastWrite.Total < 120 {
			t.Errorf("the import of %s last wrote at %+v; want most of 120 records done", name, atLastWrite)
		}
		if after := r.must(transfer.ImportProgress, struct{}{}); after != (transfer.Progress{}) {
			t.Errorf("after the import of %s the progress is %+v; want none", name, after)
		}
	}
}
