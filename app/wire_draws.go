package app

import (
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/registration"
	"luckyday/internal/draws/series"
)

type draws struct {
	activities   *activity.Store
	lifecycle    *activity.Lifecycle
	participants *activity.ParticipantStore
	importer     *activity.Importer
	entrySales   *activity.EntrySales
	queue        *activity.DrawQueue
	forfeits     *activity.Forfeits
	claims       *activity.ClaimStore
	boards       *activity.BoardStore
	registrar    *registration.Registrar
	series       *series.Store
	scheduler    *series.Scheduler
}

func newDraws(p *platform, loyalty *loyalty) (*draws, error) {
	beaconNetwork, err := p.flags.newBeaconNetwork()
	if err != nil {
		return nil, err
	}
	activities := activity.NewStore(p.db, p.settings, p.hub, p.redis, p.log)
	participants := activity.NewParticipantStore(activities)
	entrySales := activity.NewEntrySales(activities, participants, loyalty.members)
	forfeits := activity.NewForfeits(activities)
	importer := activity.NewImporter(activities, participants, loyalty.cohorts, loyalty.campaigns)
	executor := activity.NewDrawExecutor(activities, importer, p.outbox, beaconNetwork)
	queue := activity.NewDrawQueue(activities, forfeits, executor, p.outbox)
	lifecycle := activity.NewLifecycle(activities, entrySales)
	seriesStore := series.NewStore(p.db, p.settings, loyalty.rules, lifecycle)
	return &draws{
		activities:   activities,
		lifecycle:    lifecycle,
		participants: participants,
		importer:     importer,
		entrySales:   entrySales,
		queue:        queue,
		forfeits:     forfeits,
		claims:       activity.NewClaimStore(activities, loyalty.members),
		boards:       activity.NewBoardStore(activities),
		registrar:    registration.NewRegistrar(p.db, activities, participants, p.log),
		series:       seriesStore,
		scheduler:    &series.Scheduler{Series: seriesStore, Activities: activities, Importer: importer, Queue: queue},
	}, nil
}
