package hub

import (
	"cmp"
	"context"
	"maps"

	"orghub/core/access"
	"orghub/core/activity"
	"orghub/core/api"
	"orghub/core/cloud"
	"orghub/core/connect/github"
	"orghub/core/connect/linear"
	"orghub/core/connect/orgx"
	"orghub/core/connect/telegram"
	"orghub/core/decision"
	"orghub/core/desktop"
	"orghub/core/dispatch"
	"orghub/core/dispatch/worker"
	"orghub/core/git"
	"orghub/core/judge"
	"orghub/core/managed"
	"orghub/core/memory"
	"orghub/core/op"
	"orghub/core/pipeline"
	"orghub/core/purge"
	"orghub/core/roadmap"
	"orghub/core/roadmap/topics"
	"orghub/core/routine"
	"orghub/core/runner/all"
	"orghub/core/secret"
	"orghub/core/sentinel"
	"orghub/core/setup"
	"orghub/core/team"
	"orghub/core/team/audit"
	"orghub/core/team/guide"
	"orghub/core/team/suite"
	"orghub/core/telemetry"
	"orghub/core/transfer"
	"orghub/core/transfer/missioncontrol"
	"orghub/core/transfer/orgstudio"
	"orghub/core/transfer/orgxplugin"
	"orghub/core/work"
)

// wire builds the features and fills the catalog. It returns the background
// jobs by name, and starts nothing.
func (h *Hub) wire(opts Options) map[string]func(context.Context) error {
	decisions := decision.New(h.store)
	judges := judge.New(h.store, h.policies, decisions)
	works := work.New(h.store, decisions, judges)
	memories := memory.New(h.store, works)

	teams := team.New(h.store, decisions, works)

	keys, runtimes := h.keys, opts.Runtimes
	jobs := map[string]func(context.Context) error{}
	trees, machine := worker.Trees(git.Trees{}), all.Machine(keys)
	if opts.Demo != nil {
		runtimes, trees, machine = opts.Demo.Runtimes, opts.Demo.Trees, opts.Demo.Machine
	} else if runtimes == nil {
		runtimes = all.Runtimes(keys)
		jobs["gateway watchdog"] = h.watchGateway // a hub with stand-ins leaves the real gateway alone
	}
	h.catalog = op.NewCatalog(h.store, h.link)
	h.catalog.Redact = keys.Redact
	clouds := cloud.New(cloud.Parts{
		Store: h.store, Catalog: h.catalog, Decisions: decisions, Work: works, Keys: keys, Health: h.health, Dial: orgx.Dial, Version: Version,
	})
	scheduler := dispatch.New(dispatch.Parts{
		Store: h.store, Catalog: h.catalog, Decisions: decisions, Judge: judges, Work: works,
		Door: h.gate, Runtimes: runtimes, Trees: trees, Machine: machine, Data: h.data, MCPURL: h.Address.URL + api.MCPPath,
		CloudVerdict: asFact(clouds.Verdict), CloudSkill: cloud.Skill,
	})
	routines := routine.New(h.store, h.catalog, works, scheduler)
	roadmaps := &roadmap.Service{Store: h.store, Catalog: h.catalog, Decisions: decisions, Work: works, Scheduler: scheduler, Health: h.health, Data: h.data}
	sentinels := &sentinel.Service{Store: h.store, Catalog: h.catalog, Work: works, Decisions: decisions}
	guides := guide.New(guide.Parts{Store: h.store, Health: h.health, Ledger: managed.Ledger(h.data.Edits("guide")), URL: h.Address.URL})
	audits := &audit.Service{
		Store: h.store, Catalog: h.catalog, Team: teams, Work: works, Health: h.health, Ledger: managed.Ledger(h.data.Edits("audit")),
		Revoke: access.RevokeAgent, Unqueue: dispatch.Unqueue,
	}
	if opts.Services.GitHub == nil {
		opts.Services = pipeline.Services{Linear: linear.Dial, GitHub: github.Dial}
	}
	pipelines := pipeline.New(pipeline.Parts{
		Store: h.store, Catalog: h.catalog, Decisions: decisions, Work: works, Scheduler: scheduler, Keys: keys, Health: h.health, Git: git.Trees{}, Services: opts.Services,
	})
	chatter := topics.New(h.store, keys, h.health, cmp.Or[topics.Bot](opts.Telegram, telegram.New()))
	imports := new(transfer.Meter)
	usage := telemetry.New(h.store, Version)
	h.undo = append(h.undo, usage.Close)

	judges.OnSpend(dispatch.SpendFacts)
	works.OnSpend(dispatch.SpendFacts)
	works.OnCapacity(scheduler.Capacity)
	works.OnComment(scheduler.Hear)
	works.OnAssign(team.MayAssign)
	works.OnSave(roadmap.Follow)
	decisions.OnChange(works.HoldFor)
	decisions.OnResolve(dispatch.KindBudget, scheduler.Extend)
	decisions.OnResolve(dispatch.KindRetry, scheduler.Retry)
	decisions.OnResolve(dispatch.KindCarryOn, scheduler.CarryOn)
	decisions.OnResolve(judge.KindComplete, works.SignOff)
	decisions.OnResolve(work.KindSignOff, works.HoldIfDeclined)
	decisions.OnResolve(team.KindFeedback, teams.CountFeedback)
	decisions.OnResolve(roadmap.KindProposal, roadmaps.Adopt)
	decisions.OnResolve(roadmap.KindHorizon, roadmaps.MoveHorizon)
	decisions.OnResolve(roadmap.KindMeasurement, roadmaps.Measure)
	decisions.OnResolve(pipeline.KindAdmit, pipelines.Admit)
	decisions.OnResolve(pipeline.KindHalt, pipelines.Resume)
	decisions.OnResolve(sentinel.Kind, sentinels.Follow)
	decisions.OnResolve(cloud.KindConflict, clouds.Reconcile)

	for _, feature := range []interface{ Register(*op.Catalog) }{
		decisions, judges, works, memories, teams, activity.New(h.store, works), scheduler, routines, roadmaps, sentinels, clouds, keys, usage, transfer.New(h.store, works, imports), h.gate,
		audits, guides, &suite.Service{Ledger: managed.Ledger(h.data.Edits("suite")), Pack: cloud.Skill},
		pipelines, chatter, &setup.Service{Data: h.data}, desktop.New(h.store, h.data),
		&purge.Service{Store: h.store, Work: works, Data: h.data, WasLinked: cloud.WasLinked},
		&orgxplugin.Service{Catalog: h.catalog, Work: works, Cloud: clouds, Keys: keys, Meter: imports},
		&missioncontrol.Service{Catalog: h.catalog, Work: works, Decisions: decisions, Meter: imports},
		&orgstudio.Service{Catalog: h.catalog, Work: works, Meter: imports},
	} {
		feature.Register(h.catalog)
	}
	h.catalog.Read(Status, h.status)
	h.catalog.Do(CheckGateway, h.checkGateway(jobs["gateway watchdog"] != nil))
	h.catalog.Do(Shutdown, h.shutdown)

	maps.Copy(jobs, clouds.Jobs())
	maps.Copy(jobs, map[string]func(context.Context) error{
		"keychain reader":  keys.Run,
		"telemetry":        usage.Start,
		"escalation timer": teams.Run,
		"team audit":       audits.Watch,
		"guide writer":     guides.Run,
		"Telegram poster":  chatter.Run,
		"pipeline":         pipelines.Step,
		"ticket poller":    pipelines.Watch,
		"routine timer":    routines.Run,
		"project watcher":  roadmaps.Run,
		"cost sentinel":    sentinels.WatchSpend,
		"search index":     memories.Run,
		"lease sweeper":    works.SweepLeases,
		"scheduler":        scheduler.Run,
		"policy log":       func(ctx context.Context) error { return judges.LogModules(ctx, h.modulesChanged) },
		"archiver":         func(ctx context.Context) error { return h.store.Follow(ctx, works.Cascade()) },
	})
	if opts.Demo != nil {
		seal(h.catalog, jobs)
	}
	return jobs
}

// Catalog describes every operation without opening a store. It cannot run them.
func Catalog() *op.Catalog {
	h := &Hub{keys: secret.New(), gate: new(access.Gate)}
	h.wire(Options{})
	return h.catalog
}

// OpenAPI describes the HTTP door.
func OpenAPI() map[string]any { return api.OpenAPI(Catalog(), Version) }
