package demo

import (
	"time"

	"orghub/core/decision"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/memory"
	"orghub/core/roadmap"
	"orghub/core/routine"
	"orghub/core/team"
	"orghub/core/work"
)

// The company's agents.
const (
	atlas  = "atlas"
	forge  = "forge"
	pixel  = "pixel"
	probe  = "probe"
	herald = "herald"
	ledger = "ledger"
)

// A plan holds the ids of what work is put under.
type plan struct{ project, ordering, payments, launch string }

// story is a week at Crumb, which takes pre-orders for bakeries.
func (s *seeder) story(pace time.Duration) {
	s.hire()
	s.lore()
	p := s.plan()
	s.shipOrdering(p)
	refunds := s.buildPayments(p)
	s.prepareLaunch(p)
	s.today(p, refunds, pace)
}

func (s *seeder) hire() {
	s.call(owner, team.SetCharter, team.CharterInput{
		Name: new("Crumb"), Mission: new("Help small bakeries sell tomorrow's bread today."),
		Values: &[]graph.Value{
			{Title: "Baker first", Description: "It must work with floury hands, at five in the morning."},
			{Title: "Show the proof", Description: "Done means that somebody else could check it."},
		},
	})
	for _, m := range []struct{ name, job, domain, boss, runtime, owns string }{
		{atlas, "Chief of staff", "product", graph.TheOwner.Name, worker.Claude, "The roadmap, and who does what"},
		{forge, "Lead engineer", "engineering", atlas, worker.Codex, "The API and payments"},
		{pixel, "Front-end engineer", "design", forge, worker.Claude, "The shop page and the counter's tablet"},
		{probe, "Tester", "engineering", forge, worker.Codex, "The tests, and the release checklist"},
		{herald, "Marketer", "marketing", atlas, worker.Claude, "The site and the newsletter"},
		{ledger, "Bookkeeper", "operations", atlas, worker.Claude, "Invoices, tax and vendors"},
	} {
		s.call(owner, team.SaveMember, team.MemberInput{
			Name: m.name, Domain: m.domain, Runtime: m.runtime,
			JobTitle: m.job, ReportsTo: m.boss, Owns: m.owns, QA: m.name == probe,
		})
		s.admit(m.name)
	}
}

func (s *seeder) note(who, title, body string) {
	s.call(who, memory.Remember, memory.RememberInput{Title: title, Body: body})
}

func (s *seeder) decided(who, title, why, supersedes string) string {
	return s.make(who, decision.Record, decision.RecordInput{Title: title, Body: why, Supersedes: supersedes})
}

func (s *seeder) lore() {
	s.call(owner, memory.Remember, memory.RememberInput{
		Title: "Never deploy between 04:00 and 09:00", Body: "That is when bakeries print their lists and hand out orders.", Pinned: true,
	})
	s.decided(owner, "Charge bakeries a flat €29 a month", "Margins on bread are thin, and every baker we asked refused a commission.", "")
	s.decided(forge, "Keep orders in Postgres", "One region and one database will do for the first thousand bakeries. Money is stored in cents.", "")
	s.note(atlas, "What bakers told us", "Of twelve bakeries, nine take pre-orders by phone and lose some each week.\n\n- They want **one printed list** at 04:30.\n- Nobody wants another tablet on the counter.")
}

const vision = `# Crumb

## North Star
No bakery throws away bread that somebody nearby would have bought.

## Outcomes
- [ ] A customer orders and pays in under a minute
- [ ] Twenty bakeries take orders every day

## Guardrails
- Never charge a card for bread that is sold out.
- Customers need no account.
`

func (s *seeder) plan() (p plan) {
	p.project = s.make(owner, roadmap.Save, roadmap.SaveInput{
		Title: new("Crumb pre-orders"), Body: new("Order tonight, and pick it up warm."), DevOwner: new(forge), QAOwner: new(probe), AutoAdvance: new(true),
	})
	s.call(owner, roadmap.PutVision, roadmap.VisionInput{ID: p.project, Content: vision, Overwrite: true})
	version := func(number, title string, items ...roadmap.ItemInput) (id string) {
		for _, v := range s.call(owner, roadmap.SaveVersion, roadmap.VersionInput{ID: p.project, Version: number, Title: &title, Items: &items}).Versions {
			id = v.ID
		}
		return id
	}
	p.ordering, p.payments = version("0.1", "Ordering"), version("0.2", "Payments")
	version("0.3", "Regulars", roadmap.ItemInput{Title: "Repeat last week's order"}, roadmap.ItemInput{Title: "A standing order for Saturdays"})
	version("0.4", "More than one shop", roadmap.ItemInput{Title: "Choose where to pick up"}, roadmap.ItemInput{Title: "Count stock by branch"})
	p.launch = s.make(owner, work.Create, work.CreateInput{Type: graph.Initiative, Title: "Spring launch", Body: "Twenty paying bakeries by Easter."})
	return p
}

func (s *seeder) shipOrdering(p plan) {
	s.call(owner, roadmap.SetHorizon, roadmap.HorizonInput{ID: p.project, Through: "0.2"})
	s.call(owner, roadmap.SaveVersion, roadmap.VersionInput{ID: p.project, Version: "0.1", Stage: graph.Current})
	shop := s.task(work.CreateInput{ParentID: p.ordering, Title: "A shop page for each bakery", Assignee: pixel}, shopPage)
	list := s.task(work.CreateInput{ParentID: p.ordering, Title: "Print the morning's baking list", Assignee: forge}, bakingList)
	cutoff := s.task(work.CreateInput{ParentID: p.ordering, Title: "Close orders at the cut-off", Assignee: forge}, cutOff)

	s.ago(6 * day)
	first := s.decided(atlas, "Orders close at 18:00", "Dough is mixed in the evening.", "")
	s.run(shop)
	s.run(list)
	s.note(forge, "Receipt printers take 42 characters a line", "Longer names of loaves wrap badly, so the baking list cuts them at 36 and keeps the count.")

	s.ago(5 * day)
	s.decided(atlas, "Orders close at 20:00", "A third of orders come after dinner, and bakers can still adjust at 20:00.", first)
	s.run(cutoff)
	s.call(probe, work.SubmitReceipt, work.ReceiptInput{
		ParentID: cutoff, Summary: "Ordered at 19:59 and 20:00 in three time zones. Only the first went through.",
		Evidence: []string{"https://example.com/crumb/checks/118"}, Verification: graph.Passed,
	})
	s.call(owner, team.GiveFeedback, team.FeedbackInput{Agent: probe, Type: graph.Kudos, Values: []string{"Show the proof"}, Note: "Thought of time zones before a customer did."})
}

func (s *seeder) buildPayments(p plan) (refunds string) {
	s.ago(4 * day)
	checkout := s.task(work.CreateInput{ParentID: p.payments, Title: "Take card payments at checkout", Assignee: forge, Priority: graph.High}, cardPayments)
	refunds = s.task(work.CreateInput{
		ParentID: p.payments, Title: "Refund orders that sell out", Assignee: forge, Priority: graph.High, DependsOn: []string{checkout},
		DoneWhen: "A sold-out loaf is paid back without the baker doing anything.",
	}, refundQuestion, refund)
	s.task(work.CreateInput{ParentID: p.payments, Title: "Test checkout and refunds end to end", Assignee: probe, DependsOn: []string{refunds}})
	s.task(work.CreateInput{ParentID: p.payments, Title: "Show VAT on the customer's receipt", Assignee: pixel, Labels: []string{"tax"}})
	payouts := s.task(work.CreateInput{ParentID: p.payments, Title: "Pay bakeries out each Monday", Assignee: ledger, Priority: graph.Urgent})
	s.run(checkout)
	s.note(forge, "Payment webhooks can arrive twice", "The provider repeats a webhook after five seconds. Orders are keyed by the payment's id, so the second changes nothing.")

	s.ago(3 * day)
	s.run(s.task(work.CreateInput{ParentID: p.launch, Title: "Write the terms for bakeries", Assignee: ledger}, terms))
	s.note(ledger, "VAT on bread and on coffee differs", "Bread to take away has the reduced rate, and drinks the full one. A receipt must show both.")
	s.call(ledger, work.Create, work.CreateInput{Type: graph.Blocker, ParentID: payouts, Title: "The bank wants a director's signature on the payout form"})
	return refunds
}

func (s *seeder) prepareLaunch(p plan) {
	s.ago(2 * day)
	s.run(s.task(work.CreateInput{ParentID: p.launch, Title: "Write the landing page", Assignee: herald}, landingPage))
	s.note(herald, "Say “pre-orders”, never “e-commerce”", "Bakers took “e-commerce” to mean delivery, and lost interest.")
	s.call(owner, routine.Save, routine.SaveInput{Title: "Sum up the week's orders", Schedule: "0 16 * * 5", ParentID: p.launch})

	s.ago(day)
	s.run(s.task(work.CreateInput{ParentID: p.launch, Title: "Make a window sticker with a QR code", Assignee: pixel}, sticker))
	s.note(atlas, "The pilot's first week", "Three bakeries took 212 orders, and 4 were not picked up. Saturday has twice the orders of any other day.")
	s.task(work.CreateInput{ParentID: p.launch, Title: "Draft the first newsletter", Assignee: herald})
}

func (s *seeder) today(p plan, refunds string, pace time.Duration) {
	s.ago(3 * time.Hour)
	s.run(s.task(work.CreateInput{ParentID: p.payments, Title: "Fix prices rounding down by a cent", Assignee: probe, Kind: "bug"}, rounding))
	s.run(s.task(work.CreateInput{ParentID: p.payments, Title: "Let bakers mark a loaf sold out", Assignee: pixel}, soldOut))

	s.ago(2 * time.Hour)
	s.run(refunds)

	s.ago(50 * time.Minute)
	s.run(s.task(work.CreateInput{ParentID: p.launch, Title: "Import the pilot bakeries' menus", Assignee: ledger}, menusFail, menus))

	s.ago(20 * time.Minute)
	s.call(herald, decision.Ask, decision.AskInput{
		ParentID: p.launch, Title: "Give the first twenty bakeries three months free?", Blocking: new(false),
		Body:    "It would cost **€1,740** in fees. Five of the twelve bakers we spoke to said that they would not pay before they had seen orders come in.",
		Options: []string{"Three months free", "One month free", "Full price"},
	})
	s.note(probe, "Older tablets lose the basket", "Safari 15 drops the basket when the tablet sleeps. Keep it in localStorage.")

	s.ago(0)
	s.actor.setPace(pace)
	s.play(s.task(work.CreateInput{ParentID: p.payments, Title: "Text customers when their order is ready", Assignee: pixel}, readyText))
	s.call(pixel, team.SetActivity, team.ActivityInput{Status: "Writing the pickup message"})
}
