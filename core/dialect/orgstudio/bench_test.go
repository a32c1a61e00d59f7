package orgstudio_test

import (
	"fmt"
	"strings"
	"testing"

	"orghub/core/hub/hubtest"
	"orghub/core/memory"
	studio "orghub/core/transfer/orgstudio"
)

// bigStore has tasks of about 700 bytes in 10 projects of 5 versions. Each has a
// history, 1 in 5 a comment, 1 in 10 review notes, and 1 in 20 is blocked by the next.
func bigStore(b *testing.B, n int) string {
	var projects, tasks []string
	for i := range 10 {
		projects = append(projects, fmt.Sprintf(`{'id':'p%d','name':'Project %[1]d','currentVersion':'0.4'}`, i))
	}
	for i := range n {
		more := `'status':'backlog'`
		switch {
		case i%20 == 1:
			more = fmt.Sprintf(`'status':'blocked','blockedBy':[%d]`, i+2)
		case i%10 == 0:
			more = `'status':'done','reviewNotes':'Checked by hand.'`
		}
		if i%5 == 0 {
			more += `,'comments':[{'id':'c','author':'Quill','content':'On it.','createdAt':1777885260000}]`
		}
		tasks = append(tasks, fmt.Sprintf(`{'id':'t%d','ticketNumber':%d,'title':'Task %[2]d','description':'%s','projectId':'p%d','version':'0.%d','assignee':'Quill',%s,
			'createdAt':1777885260000,'statusHistory':[{'status':'backlog','timestamp':1777885260000}]}`, i, i+1, strings.Repeat("some words ", 40), i%10, i/10%5, more))
	}
	return storeOf(b, `{'settings':{'teammates':[{'name':'Quill'}]},'projects':[`+strings.Join(projects, ",")+`],'tasks':[`+strings.Join(tasks, ",")+`]}`)
}

func imported(b *testing.B, path string, n int) *hubtest.User {
	b.StopTimer()
	u := hubtest.Start(b, b.TempDir()).Owner(b)
	b.StartTimer()
	if report := u.Must(studio.Import, importing(u, path)); report.Added["task"] != n {
		b.Fatalf("the import said %s", report)
	}
	return u
}

func BenchmarkImport(b *testing.B) {
	const n = 10_000
	path := bigStore(b, n)
	for b.Loop() {
		imported(b, path, n)
	}
}

// BenchmarkUpdateTask moves one task between two columns.
func BenchmarkUpdateTask(b *testing.B) {
	for _, n := range []int{100, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			u := imported(b, bigStore(b, n), n)
			u.Must(memory.Search, memory.SearchInput{InWorkspace: u.In(), Query: "task"}) // it waits for the index to catch up
			for i := 0; b.Loop(); i++ {
				ask(u, "POST store", `{'action':'updateTask','id':'t43','updates':{'status':'`+[]string{"in-progress", "backlog"}[i%2]+`'}}`, 200)
			}
		})
	}
}
