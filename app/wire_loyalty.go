package app

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/cohortgift"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/history"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/multiplier"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/report"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/loyalty/shop"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/platform/batch"
)

type loyalty struct {
	rules        *rules.Store
	members      *member.Store
	executor     *member.Executor
	ledger       *points.Ledger
	checkIns     *checkin.Processor
	tasks        *task.Store
	wheels       *wheel.Store
	campaigns    *campaign.Store
	gifts        *gift.Store
	shop         *shop.Store
	cohorts      *cohort.Store
	cohortGifts  *cohortgift.Store
	multipliers  *multiplier.Store
	leaderboards *leaderboard.Store
	importer     *history.Importer
	reports      *report.Store
}

func newLoyalty(p *platform) *loyalty {
	batchSizes := promauto.With(p.metrics).NewHistogram(prometheus.HistogramOpts{
		Name:    "luckyday_sign_in_batch_size",
		Help:    "How many sign-ins and other member commands shared one transaction.",
		Buckets: []float64{1, 2, 5, 10, 20, 50, 100, 200, batch.MaxSize},
	})
	ruleStore := rules.NewStore(p.settings)
	members := member.NewStore(p.db, p.settings, ruleStore, p.hub)
	executor := member.NewExecutor(members, func(size int) { batchSizes.Observe(float64(size)) })
	ledger := points.NewLedger(p.db, executor)
	campaigns := campaign.NewStore(p.db, p.settings, ruleStore, members)
	checkIns := checkin.NewProcessor(p.db, members, executor, campaigns)
	l := &loyalty{
		rules:        ruleStore,
		members:      members,
		executor:     executor,
		ledger:       ledger,
		campaigns:    campaigns,
		gifts:        gift.NewStore(p.db, executor),
		checkIns:     checkIns,
		importer:     history.NewImporter(p.db, p.settings, ruleStore, members, checkIns),
		tasks:        task.NewStore(p.db, p.settings, executor),
		wheels:       wheel.NewStore(p.db, p.settings, ruleStore, executor),
		shop:         shop.NewStore(p.db, executor),
		cohorts:      cohort.NewStore(p.db, p.redis, int(p.flags.BitmapCacheMB)<<20),
		multipliers:  multiplier.NewStore(p.db, p.settings, ruleStore),
		leaderboards: leaderboard.NewStore(p.db, p.settings, ruleStore, members, p.flags.JWTNamePublic),
	}
	l.cohortGifts = cohortgift.NewStore(p.db, members, l.cohorts)
	l.reports = &report.Store{
		DB: p.db, Settings: p.settings, Rules: ruleStore, Ledger: ledger, Campaigns: campaigns, Cohorts: l.cohorts, Leaderboards: l.leaderboards,
	}
	return l
}
