package dispatch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/policies/sdk"
)

// ledger holds each budget's account, under the key that budgetsOf gives it.
const ledger store.Table[entry] = "ledger"

type entry struct {
	Name string `json:"name"`
	ID   string `json:"id,omitzero"`
	Used
	// Extensions counts the owner's approvals, each of which allows the limit once more.
	Extensions int `json:"extensions,omitzero"`
}

// A budget is one limit that a run draws on. Zero tokens or runs means that it counts only money.
type budget struct {
	key, name, id string
	what          string // for a person
	usd           float64
	tokens        int64
	runs          int
	covers        func(*graph.Entity) bool
}

func dayOf(t time.Time) string { return t.Local().Format(time.DateOnly) }

func (b Budgets) day(date string) budget {
	// Runs from before midnight still hold their reservation.
	return budget{key: "day/" + date, name: date, what: "today", usd: b.DayUSD, tokens: b.DayTokens, runs: b.DayRuns, covers: func(*graph.Entity) bool { return true }}
}

func (b Budgets) agent(date, name string) budget {
	limit := b.AgentDayUSD
	for named, usd := range b.Agents {
		if strings.EqualFold(named, name) {
			limit = usd
		}
	}
	return budget{
		key: "agent/" + date + "/" + strings.ToLower(name), name: name, what: name + " today", usd: limit,
		covers: func(run *graph.Entity) bool { return strings.EqualFold(run.Assignee, name) },
	}
}

func (b Budgets) initiative(id, title string) budget {
	limit, own := b.Initiatives[id]
	if !own {
		limit = b.InitiativeUSD
	}
	return budget{
		key: "initiative/" + id, name: title, id: id, what: "“" + graph.Clip(title, 120) + "”", usd: limit,
		covers: func(run *graph.Entity) bool { return run.Run.InitiativeID == id },
	}
}

// budgetsOf returns what a run draws on. It is charged to the day on which it started.
func budgetsOf(v *store.View, b Budgets, run *graph.Entity) ([]budget, error) {
	date := dayOf(run.Run.StartedAt)
	own, err := b.withinTree(v, run.WorkspaceID, date, run.Assignee)
	if err != nil {
		return nil, err
	}
	budgets := []budget{b.day(date), own}
	if run.Run.InitiativeID == "" {
		return budgets, nil
	}
	initiative, err := v.Get(run.Run.InitiativeID)
	if err != nil {
		return nil, err
	}
	return append(budgets, b.initiative(initiative.ID, initiative.Title)), nil
}

func (b budget) reserved(sessions []*session) (usd float64, tokens int64) {
	for _, ses := range sessions {
		if b.covers(ses.run) {
			usd, tokens = usd+ses.run.Run.MaxCostUSD, tokens+ses.run.Run.MaxTokens
		}
	}
	return usd, tokens
}

// reserve sets a run's caps, and lets it start only if every budget could bear
// it and all the runs under way reaching theirs.
func (s *Service) reserve(tx *store.Tx, on *board, run *graph.Entity) error {
	limits, job := on.settings.Budgets, run.Run
	budgets, err := budgetsOf(tx.View, limits, run)
	if err != nil {
		return err
	}
	job.MaxCostUSD, job.MaxTokens = min(limits.RunUSD, cmp.Or(job.Wanted.MaxCostUSD, limits.RunUSD)), min(limits.RunTokens, limits.DayTokens)
	for _, b := range budgets {
		job.MaxCostUSD = min(job.MaxCostUSD, b.usd)
	}
	if job.MaxCostUSD == 0 || job.MaxTokens == 0 || limits.DayRuns == 0 {
		return &holdup{reason: "One of its budgets is set to 0. Raise it in Settings."}
	}

	const rounding = 1e-9
	for _, b := range budgets {
		e, _, err := ledger.Get(tx.View, b.key)
		if err != nil {
			return err
		}
		times := 1 + e.Extensions
		usdLeft, tokensLeft := b.usd*float64(times)-e.USD-job.MaxCostUSD+rounding, b.tokens*int64(times)-e.Tokens-job.MaxTokens
		heldUSD, heldTokens := b.reserved(on.sessions)
		switch {
		case usdLeft < 0:
			return s.spent(run, b, e, fmt.Sprintf("$%.2f of $%.2f is spent, and a run needs $%.2f set aside", e.USD, b.usd*float64(times), job.MaxCostUSD))
		case b.runs > 0 && e.Runs >= b.runs*times:
			return s.spent(run, b, e, fmt.Sprintf("all %d runs are used", e.Runs))
		case b.tokens > 0 && tokensLeft < 0:
			return s.spent(run, b, e, fmt.Sprintf("%d of %d tokens are used, and a run needs %d set aside", e.Tokens, b.tokens*int64(times), job.MaxTokens))
		case usdLeft < heldUSD || b.tokens > 0 && tokensLeft < heldTokens:
			return &holdup{reason: fmt.Sprintf("What is left of the budget for %s is set aside for runs under way.", b.what)}
		}
		e.Name, e.ID, e.Runs = b.name, b.id, e.Runs+1
		if err := ledger.Put(tx, b.key, e); err != nil {
			return err
		}
	}
	return nil
}

// spent stops at a budget's end, and asks the owner once whether to allow more.
func (s *Service) spent(run *graph.Entity, b budget, e entry, detail string) error {
	key := fmt.Sprintf("%d %v/%d/%d %s", e.Extensions, b.usd, b.tokens, b.runs, b.key)
	more := fmt.Sprintf("$%.2f", b.usd)
	if b.runs > 0 {
		more += fmt.Sprintf(", %d runs and %g million tokens", b.runs, float64(b.tokens)/1e6)
	}
	return &holdup{
		reason: fmt.Sprintf("The budget for %s has run out: %s. Allow more on Home, or raise it in Settings.", b.what, detail),
		report: func(c *op.Call, tx *store.Tx) error {
			if asked, err := tx.First(run.WorkspaceID, graph.ByQuestionKey(key)); err != nil || asked != nil {
				return err
			}
			return s.Decisions.Add(c, tx, &graph.Entity{
				WorkspaceID: run.WorkspaceID, ParentID: b.id, Priority: graph.High,
				Title: fmt.Sprintf("The budget for %s has run out. Allow more?", b.what), Body: sentence(detail),
				Decision: &graph.Question{Kind: KindBudget, Key: key, IfApproved: "It allows another " + more + ", this once.", IfDeclined: "Its runs go on waiting."},
			})
		},
	}
}

// Extend is the step after the owner says whether a budget may be exceeded.
func (s *Service) Extend(_ *op.Call, tx *store.Tx, d *graph.Entity) error {
	if d.Status != graph.Approved {
		return nil
	}
	parts := strings.SplitN(d.Decision.Key, " ", 3)
	asked, err := strconv.Atoi(parts[0])
	if err != nil {
		return fmt.Errorf("read which budget %s is about: %w", d.Name(), err)
	}
	e, _, err := ledger.Get(tx.View, parts[2])
	if err != nil {
		return err
	}
	// Two workspaces may each have asked about the same shortfall.
	e.Extensions = max(e.Extensions, asked+1)
	s.reconsider()
	return ledger.Put(tx, parts[2], e)
}

// charge books what a run that has ended used.
func charge(tx *store.Tx, run *graph.Entity) error {
	budgets, err := budgetsOf(tx.View, Budgets{}, run)
	if err != nil {
		return err
	}
	for _, b := range append(budgets, budget{key: "task/" + run.ParentID}) {
		e, _, err := ledger.Get(tx.View, b.key)
		if err != nil {
			return err
		}
		usage := run.Run.Usage
		if e.USD, e.Tokens = e.USD+usd(usage), e.Tokens+usage.Tokens(); usage.CostUSD == nil {
			e.UnpricedRuns++
		}
		if err := ledger.Put(tx, b.key, e); err != nil {
			return err
		}
	}
	return nil
}

// SpendFacts tells the policies what has been spent.
func SpendFacts(v *store.View, work *graph.Entity) (facts sdk.Spend, err error) {
	settings, err := readSettings(v)
	if err != nil {
		return facts, err
	}
	day := settings.Budgets.day(dayOf(v.Now()))
	today, _, err := ledger.Get(v, day.key)
	if err != nil {
		return facts, err
	}
	task, _, err := ledger.Get(v, "task/"+work.ID)
	return sdk.Spend{TaskUSD: task.USD, TodayUSD: today.USD, DayBudgetUSD: day.usd}, err
}

func (s *Service) spending(_ *op.Call, v *store.View, in SpendInput) (out Spending, err error) {
	on, err := s.look(v)
	if err != nil {
		return out, err
	}
	limits, today := on.settings.Budgets, dayOf(on.now)
	account := func(b budget, e entry, sessions []*session) Account {
		held, _ := b.reserved(sessions)
		return Account{Name: b.name, ID: b.id, Used: e.Used, ReservedUSD: held, LimitUSD: b.usd * float64(1+e.Extensions)}
	}
	var sessions []*session
	for ago := cmp.Or(in.Days, 30) - 1; ago >= 0; ago-- {
		b := limits.day(dayOf(on.now.Local().AddDate(0, 0, -ago)))
		e, _, err := ledger.Get(v, b.key)
		if err != nil {
			return out, err
		}
		if ago == 0 {
			sessions = on.sessions
		}
		out.Days = append(out.Days, account(b, e, sessions))
	}
	agents, err := store.Take(ledger.All(v, "agent/"+today+"/"), 500)
	if err != nil {
		return out, err
	}
	for _, e := range agents {
		out.Agents = append(out.Agents, account(limits.agent(today, e.Name), e, sessions))
	}
	initiatives, err := store.Take(ledger.All(v, "initiative/"), 500)
	for _, e := range initiatives {
		out.Initiatives = append(out.Initiatives, account(limits.initiative(e.ID, e.Name), e, sessions))
	}
	for _, accounts := range [][]Account{out.Agents, out.Initiatives} {
		slices.SortStableFunc(accounts, func(a, b Account) int { return cmp.Compare(b.USD, a.USD) })
	}
	return out, err
}
