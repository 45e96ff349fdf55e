// Package app is the program: its commands, flags, wiring and shutdown.
//
// Each group of packages has one constructor, whose arguments are the groups that it depends on, so
// the compiler checks the wiring order.
package app

import (
	"context"
	"net/http"

	"luckyday/graph"
	"luckyday/graph/engine"
	"luckyday/internal/access/auth"
	"luckyday/internal/admin/privacy"
	"luckyday/internal/draws/directory"
	"luckyday/internal/prizes/catalog"
	"luckyday/resolvers"
)

// app is every component of one process, connected to one database. No loop runs until startLoops.
type app struct {
	*platform
	loyalty *loyalty
	privacy *privacy.RequestProcessor

	graphHandler *graph.Handler
	router       http.Handler
	// loops are the background loops of this process's role. Each runs until its context is cancelled.
	loops []func(context.Context)
}

// openApp builds the app of an existing site, for a command other than serve. The caller must close it.
func (in *invocation) openApp() (*app, error) { return in.openAppWith(writeAccess) }

func (in *invocation) openAppWith(dbAccess databaseAccess) (_ *app, err error) {
	p, err := in.openPlatform(dbAccess)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.close()
		}
	}()
	access, err := newAccess(p)
	if err != nil {
		return nil, err
	}
	loyalty := newLoyalty(p)
	draws, err := newDraws(p, loyalty)
	if err != nil {
		return nil, err
	}
	messaging, err := newMessaging(p, loyalty)
	if err != nil {
		return nil, err
	}
	resolver := newResolver(p, access, loyalty, draws, messaging)
	graphHandler, err := newGraphHandler(p, access, resolver)
	if err != nil {
		return nil, err
	}
	router, err := newRouter(p, access, loyalty, draws, graphHandler)
	if err != nil {
		return nil, err
	}
	loops, err := newLoops(p, access, loyalty, draws, messaging)
	if err != nil {
		return nil, err
	}
	return &app{platform: p, loyalty: loyalty, privacy: resolver.Privacy, graphHandler: graphHandler, router: router, loops: loops}, nil
}

func newResolver(p *platform, access *access, loyalty *loyalty, draws *draws, messaging *messaging) *resolvers.Resolver {
	return &resolvers.Resolver{
		DB: p.db, Settings: p.settings, PublicURL: p.publicURL, BasePath: p.flags.basePath, BrandingStore: p.branding, Hub: p.hub, Outbox: p.outbox,

		Keys: access.keys, Audit: access.auditLog,
		ListForbiddenFields: func(caller auth.Caller) []string { return engine.ListForbiddenFields(graph.GetSchema(), caller) },

		RulesStore: loyalty.rules, MemberStore: loyalty.members, MemberExecutor: loyalty.executor, Points: loyalty.ledger, CheckIns: loyalty.checkIns,
		Campaigns: loyalty.campaigns, GiftStore: loyalty.gifts, Cohorts: loyalty.cohorts, Tasks: loyalty.tasks, Shop: loyalty.shop, Leaderboards: loyalty.leaderboards, Reports: loyalty.reports,
		HistoryImporter: loyalty.importer, WheelStore: loyalty.wheels,
		MultiplierStore: loyalty.multipliers, CohortGiftStore: loyalty.cohortGifts,

		PrizeCatalog: catalog.Store{DB: p.db}, Directory: directory.Store{DB: p.db},

		ActivityStore: draws.activities, ActivityLifecycle: draws.lifecycle, ParticipantStore: draws.participants,
		ParticipantImporter: draws.importer, EntrySales: draws.entrySales, DrawQueue: draws.queue, Forfeits: draws.forfeits,
		ClaimStore: draws.claims, BoardStore: draws.boards, Registrar: draws.registrar, SeriesStore: draws.series,

		Notifier: messaging.notifier, WebhookStore: messaging.webhooks,

		Privacy: privacy.NewRequestProcessor(p.db, loyalty.members, draws.participants),
	}
}
