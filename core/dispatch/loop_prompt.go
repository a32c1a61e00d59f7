package dispatch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/store"
)

// A loopPrompt is what a loop adds to a run's prompt. Its texts are the owner's
// own instructions, so they are not quoted. The zero value adds nothing.
type loopPrompt struct {
	graph.Loop
	preamble string
	defaults []graph.PromptSection
	names    *strings.Replacer
}

// promptOf takes an agent that has a loop, or nil.
func promptOf(v *store.View, member *graph.Entity) (loopPrompt, error) {
	if member == nil {
		return loopPrompt{names: strings.NewReplacer()}, nil
	}
	workspace, err := v.Get(member.WorkspaceID)
	if err != nil {
		return loopPrompt{}, err
	}
	return loopPrompt{
		Loop: *member.Loop, preamble: workspace.ForLoops().Preamble, defaults: defaultSections(tests(workspace, member)),
		names: strings.NewReplacer("${agentName}", member.DisplayName(), "${agentId}", member.Title),
	}, nil
}

// tests reports whether a member's work is testing that of others.
func tests(workspace, member *graph.Entity) bool {
	return member.Profile().QA || strings.EqualFold(workspace.ForLoops().QALead, member.Title)
}

func (p loopPrompt) addPreamble(b *briefing) { b.section("Preamble", p.names.Replace(p.preamble)) }

func (p loopPrompt) addSteps(b *briefing) {
	var steps []string
	for _, step := range p.Steps {
		if step.Enabled {
			steps = append(steps, fmt.Sprintf("%d. %s", len(steps)+1, step.Description))
		}
	}
	b.section("Standing instructions", p.names.Replace(cmp.Or(strings.TrimSpace(p.SystemPrompt), strings.Join(steps, "\n"))))
}

// addSections keeps of a built-in section whatever its override leaves empty.
func (p loopPrompt) addSections(b *briefing) {
	all := slices.Clone(p.defaults)
	for _, own := range p.Sections {
		i := slices.IndexFunc(all, func(s graph.PromptSection) bool { return s.ID == own.ID })
		if i < 0 {
			i, all = len(all), append(all, graph.PromptSection{ID: own.ID, Label: own.ID, Order: 100})
		}
		s := &all[i]
		s.Label, s.Content, s.Order, s.Enabled = cmp.Or(own.Label, s.Label), cmp.Or(own.Content, s.Content), cmp.Or(own.Order, s.Order), own.Enabled
	}
	slices.SortStableFunc(all, func(a, b graph.PromptSection) int { return cmp.Compare(a.Order, b.Order) })
	for _, s := range all {
		if s.Enabled {
			b.section(p.names.Replace(s.Label), p.names.Replace(s.Content))
		}
	}
}

func defaultSections(qa bool) (all []graph.PromptSection) {
	for i, s := range sectionTexts {
		if qa {
			s.content = cmp.Or(s.qa, s.content)
		}
		all = append(all, graph.PromptSection{ID: s.id, Label: s.label, Content: s.content, Enabled: true, Order: 10 * (i + 1)})
	}
	return all
}

// sectionTexts are the built-in sections, some with another text for those who test.
var sectionTexts = []struct{ id, label, content, qa string }{
	{
		id: "task-management", label: "Your tickets",
		content: "You are ${agentName}, and tickets assigned to ${agentId} are yours. The hub hands you one at a time, and has claimed this one for you. " +
			"For other work that you come across, add a ticket with criteria and a test plan.",
		qa: "You are ${agentName}, and you test what others have built. Tickets assigned to ${agentId} are yours. " +
			"The hub hands you one at a time, and has claimed this one for you.",
	},
	{
		id: "column-workflow", label: "The columns",
		content: "A ticket goes from planning to todo, in_progress and done. You may scope one in planning and move it to todo. " +
			"To wait for other tickets, add them to depends_on: yours goes on by itself once they are done. " +
			`Before a migration, a deletion, a payment, a change to access or a launch, end with "needs_decision" and ask for sign-off.`,
	},
	{
		id: "review-guidance", label: "Checking the work",
		content: "Test your own work. Follow the ticket's test plan, or write one if it has none, and put what you ran and what you saw in its review_notes. " +
			"If something already shipped is broken, comment on it or add a bug ticket; do not reopen it.",
		qa: "Run every step of the test plan, and put each result in the ticket's review_notes. If the basics are broken, so that it does not build or start, " +
			"stop and send it back: @mention its developer in a comment. For any other failure add a bug ticket with the steps, what you expected and what happened.",
	},
	{
		id: "work-loop", label: "The work loop",
		content: "1. Read the ticket, its comments and any earlier work.\n2. Search the memory for what is known.\n3. Do the work, giving heavy parts to sub-agents if you have them.\n" +
			"4. Test it, and write the review notes.\n5. Comment on what you did and what is left.",
		qa: "1. Read the ticket, its test plan and the review notes of the work under test.\n2. Check that it builds and starts.\n3. Run the plan, and then what it leaves out.\n" +
			"4. Report each failure.\n5. Write the review notes, and comment with your verdict.",
	},
	{
		id: "api-reference", label: "Reaching the hub",
		content: "The orghub tools already know who you are. orgx_inspect reads a ticket, and orgx_search the memory. orgx_write adds a task, a note or a comment " +
			"(with task_id), and its update sets test_plan, review_notes or depends_on. An @name in a comment asks that teammate to answer.",
	},
	{
		id: "rules", label: "Rules",
		content: "Keep to the ticket's constraints and the project's guardrails. Decide what you own, and leave to others what you defer. " +
			"Never write a key or token into a file, a comment or a ticket. Report only checks that you ran.",
		qa: "Do not mend what you test: report it. Pass nothing that you have not run. Keep to the project's guardrails, " +
			"and never write a key or token into a file, a comment or a ticket.",
	},
	{
		id: "exit-protocol", label: "Before you end",
		content: fmt.Sprintf("Leave the ticket so that someone else could carry on. If it is not finished, comment on where it stands: after %d runs with no word from you it is paused. "+
			"Do not start your next ticket, as the hub will.", maxTurns),
	},
	{
		id: "idle-handling", label: "If there is nothing to do",
		content: "If the ticket turns out to be done already, show that in its review notes and end. Do not wait, poll or invent work: you are started when there is some.",
	},
}
