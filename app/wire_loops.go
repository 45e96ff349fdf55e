package app

import (
	"context"
	"time"

	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/report"
	"luckyday/internal/platform/journal"
	"luckyday/workers"
)

// newLoops returns the background loops of the process's role. draws and messaging have registered
// their job kinds, which the dispatcher reads when it is constructed.
func newLoops(p *platform, access *access, loyalty *loyalty, draws *draws, messaging *messaging) ([]func(context.Context), error) {
	kafka, err := p.flags.newKafka(p.settings.Site.Epoch)
	if err != nil {
		return nil, err
	}
	journalProcessor := journal.NewProcessor(p.db, p.outbox, p.log, map[string]journal.Consumer{
		cohort.ConsumerName: cohort.ConsumeEvents, "leaderboards": leaderboard.ConsumeEvents, report.ConsumerName: report.ConsumeEvents,
		"notifications": messaging.notifier.ConsumeEvents, "webhooks": messaging.webhooks.ConsumeEvents, "timers": messaging.scheduler.ConsumeEvents,
	})
	runsJobs := p.flags.Role != roleAPI
	dispatcher := workers.NewDispatcher(p.outbox, workers.Options{Kafka: kafka, RunsJobs: runsJobs, Log: p.log, Metrics: p.metrics})
	workers.RegisterGauge(p.metrics, "luckyday_journal_age_seconds", "How long the oldest unconsumed event has waited.",
		func(ctx context.Context) (float64, error) {
			age, err := journal.GetOldestEventAge(ctx, p.db)
			return age.Seconds(), err
		})

	loops := []func(context.Context){
		p.hub.Run, access.keys.Run, access.limiter.Run, dispatcher.Run,
		workers.NewPeriodicLoop(p.log, "refresh the leaderboards", leaderboard.RefreshInterval, loyalty.leaderboards.Refresh),
	}
	if !runsJobs {
		return loops, nil
	}

	reminderInterval := time.Minute
	if p.settings.Site.Sandbox {
		reminderInterval = time.Second // The caller of setClock is waiting for its effects.
	}
	if retentionDays := p.flags.AuditRetentionDays; retentionDays > 0 {
		loops = append(loops, workers.NewPeriodicLoop(p.log, "prune the audit log", time.Hour, func(ctx context.Context) error {
			return access.auditLog.PruneEntries(ctx, retentionDays)
		}))
	}
	return append(loops,
		workers.NewJournalLoop(p.log, journalProcessor),
		workers.NewPeriodicLoop(p.log, "publish deferred board events", 250*time.Millisecond, draws.boards.PublishDeferredEvents),
		workers.NewPeriodicLoop(p.log, "start scheduled draws", 500*time.Millisecond, draws.queue.StartScheduled),
		workers.NewPeriodicLoop(p.log, "advance draw series", 500*time.Millisecond, draws.scheduler.AdvanceSeries),
		workers.NewPeriodicLoop(p.log, "undo partial inserts", 5*time.Second, draws.activities.UndoPartialInserts),
		workers.NewPeriodicLoop(p.log, "forfeit unclaimed wins", time.Second, draws.forfeits.ForfeitOverdueWins),
		workers.NewPeriodicLoop(p.log, "rotate restored seeds", time.Hour, draws.activities.RotateRestoredSeeds),
		workers.NewPeriodicLoop(p.log, "rotate wheel periods", reminderInterval, loyalty.wheels.RotateExpiredPeriods),
		workers.NewPeriodicLoop(p.log, "backfill campaign gifts", time.Second, loyalty.campaigns.BackfillGifts),
		workers.NewPeriodicLoop(p.log, "pay cohort gifts", time.Second, loyalty.cohortGifts.RunJobs),
		workers.NewPeriodicLoop(p.log, "fill pending awards", time.Second, loyalty.gifts.FillPendingAwards),
		workers.NewPeriodicLoop(p.log, "backfill reports", time.Second, loyalty.reports.BackfillHistory),
		workers.NewPeriodicLoop(p.log, "write due expiries and releases", 10*time.Second, loyalty.reports.SettleOnSchedule),
		workers.NewPeriodicLoop(p.log, "plan streak reminders", reminderInterval, messaging.notifier.EnqueueReminders),
		workers.NewPeriodicLoop(p.log, "index members for search", time.Second, member.NewSearchIndexer(p.db).IndexMembers),
		workers.NewPeriodicLoop(p.log, "enqueue due webhook events", reminderInterval, messaging.scheduler.EnqueueDueEvents),
		workers.NewPeriodicLoop(p.log, "prune messages", time.Hour, messaging.notifier.PruneMessages),
		workers.NewPeriodicLoop(p.log, "prune the webhook log", time.Hour, messaging.webhooks.PruneDeliveries),
		workers.NewPeriodicLoop(p.log, "prune dead letters", time.Hour, p.outbox.PruneDeadLetters),
	), nil
}
