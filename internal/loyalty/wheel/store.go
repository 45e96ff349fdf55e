package wheel

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/uptrace/bun"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

var errWheelNotFound = apperror.NewNotFoundError("wheelId", "wheel")

// Store reads and writes wheels and their spins.
type Store struct {
	db       *db.DB
	settings *settings.Store
	rules    *rules.Store
	executor *member.Executor
	// activeWheels holds the unarchived wheels, oldest first.
	activeWheels     settings.Part[[]*activeWheel]
	rotations        singleflight.Group
	receiptSemaphore *semaphore.Weighted
}

// activeWheel is what a spin must know before it takes any lock.
type activeWheel struct {
	*Terms
	// sharedRows are the current period, and the codes of the prizes of Terms.SlicesRevision.
	sharedRows []member.SharedRow
	// anyPrizeID is one of those prizes, or nil. An award of any prize reads the same rows of its member.
	anyPrizeID *int64
}

// NewStore registers the unarchived wheels in the settings snapshot, and returns a Store. The caller must
// schedule RotateExpiredPeriods.
func NewStore(database *db.DB, settingsStore *settings.Store, rulesStore *rules.Store, executor *member.Executor) *Store {
	return &Store{
		db: database, settings: settingsStore, rules: rulesStore, executor: executor,
		activeWheels:     settings.RegisterPart(settingsStore, loadActiveWheels),
		receiptSemaphore: semaphore.NewWeighted(maxConcurrentReceipts),
	}
}

// loadActiveWheels reads the prizes after the terms. If an edit commits in between, the terms' revision is
// outdated, so no spin uses the result.
func loadActiveWheels(ctx context.Context, q db.Querier) ([]*activeWheel, error) {
	var termsList []*Terms
	if err := q.NewSelect().Model(&termsList).Where("NOT archived").Order("id").Scan(ctx); err != nil {
		return nil, fmt.Errorf("load active wheels: %w", err)
	}
	if len(termsList) == 0 {
		return nil, nil
	}
	prizeIDs, err := db.QueryMap[int64, []int64](ctx, q, `SELECT wheel_id, array_agg(DISTINCT prize_id) FROM wheel_slice WHERE prize_id IS NOT NULL GROUP BY 1`)
	if err != nil {
		return nil, fmt.Errorf("load the prizes of wheels: %w", err)
	}
	wheels := make([]*activeWheel, len(termsList))
	for i, terms := range termsList {
		wheels[i] = &activeWheel{Terms: terms, sharedRows: []member.SharedRow{periodTable.Lock(terms.ID)}}
		for _, prizeID := range prizeIDs[terms.ID] {
			wheels[i].sharedRows = append(wheels[i].sharedRows, gift.LockCodes(gift.Gift{PrizeID: &prizeID})...)
			wheels[i].anyPrizeID = &prizeID
		}
	}
	return wheels, nil
}

// findActive returns nil if wheel id is archived or does not exist.
func (s *Store) findActive(snapshot *settings.Snapshot, id int64) *activeWheel {
	for _, active := range s.activeWheels.GetValue(snapshot) {
		if active.ID == id {
			return active
		}
	}
	return nil
}

// Get returns wheel id, even if it is archived, or nil if it does not exist.
func (s *Store) Get(ctx context.Context, id int64) (*Wheel, error) {
	wheels, err := s.GetMany(ctx, []int64{id})
	return wheels[id], err
}

// GetMany returns the wheels that exist among ids.
func (s *Store) GetMany(ctx context.Context, ids []int64) (map[int64]*Wheel, error) {
	var termsList []*Terms
	if err := s.db.NewSelect().Model(&termsList).Where("id IN (?)", bun.List(ids)).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load %d wheels: %w", len(ids), err)
	}
	wheels, err := s.attachPeriods(ctx, termsList)
	return db.IndexRows(wheels, func(w *Wheel) int64 { return w.ID }), err
}

// List returns a page of all wheels, newest first.
func (s *Store) List(ctx context.Context, request pagination.Request) (*Page, error) {
	page, err := pagination.NewListByDescendingID(func(terms *Terms) int64 { return terms.ID }, func() *bun.SelectQuery {
		return s.db.NewSelect().Model((*Terms)(nil))
	}).FetchPage(ctx, request)
	if err != nil {
		return nil, err
	}
	wheels, err := s.attachPeriods(ctx, page.Nodes)
	return pagination.WithNodes(page, wheels), err
}

// attachPeriods rotates expired periods first, so that a reader sees today's stock and the commitment of the next spin.
func (s *Store) attachPeriods(ctx context.Context, termsList []*Terms) ([]*Wheel, error) {
	if len(termsList) == 0 {
		return nil, nil
	}
	ids := make([]int64, len(termsList))
	for i, terms := range termsList {
		ids[i] = terms.ID
	}
	periods, err := indexByWheel(queryPeriods(ctx, s.db, isCurrentSQL, ids))
	if err != nil {
		return nil, err
	}
	hasExpired, err := s.rotateExpired(ctx, slices.Collect(maps.Values(periods)))
	if err == nil && hasExpired {
		periods, err = indexByWheel(queryPeriods(ctx, s.db, isCurrentSQL, ids))
	}
	if err != nil {
		return nil, err
	}
	wheels := make([]*Wheel, len(termsList))
	for i, terms := range termsList {
		wheels[i] = &Wheel{Terms: terms, period: periods[terms.ID]}
	}
	return wheels, nil
}
