package activity

import (
	"context"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/personname"
	"luckyday/internal/platform/sampling"
)

// SampleSize is the maximum number of names in a board's rolling animation.
const SampleSize = 60

// BoardStore serves the public view of activities: board state, events, winners and receipts.
type BoardStore struct {
	store *Store
	walls wallCache
}

// NewBoardStore returns a BoardStore.
func NewBoardStore(store *Store) *BoardStore { return &BoardStore{store: store} }

// Board is the public view of a published activity.
type Board struct{ *Activity }

// Stage is the board's display state, which the host controls.
type Stage struct {
	Tier    *Tier
	Count   *int
	Rolling bool
	// RollID is nil unless Rolling is set.
	RollID *int64
}

// StageChange replaces every field of a Stage.
type StageChange struct {
	ActivityID int64
	TierID     *int64
	Count      *int
	Rolling    bool
}

// Board returns the activity's board, or nil before it is published.
func (a *Activity) Board() *Board {
	if a == nil || a.PublishedAt == nil {
		return nil
	}
	return &Board{a}
}

// Get returns the board with the given key, or nil.
func (s *BoardStore) Get(ctx context.Context, key string) (*Board, error) {
	return s.findBoard(ctx, `board_key = $1`, key)
}

// findBoard returns the board that matches the SQL condition where, in which $1 is key, or nil.
func (s *BoardStore) findBoard(ctx context.Context, where, key string) (*Board, error) {
	if apperror.CheckName("key", key) != nil {
		return nil, nil //nolint:nilerr // An invalid key matches no board.
	}
	a, err := db.GetFirst(db.QueryRows(ctx, s.store.db, scanActivity, selectActivities+`WHERE `+where, key))
	return a.Board(), wrapError(err, "load board")
}

// Commitment returns the hash of the next draw's seed, or nil if the method uses no seed.
func (b *Board) Commitment() *string {
	if b.seed == nil {
		return nil
	}
	return new(sampling.HashBytes(b.seed))
}

// Stage returns the board's display state.
func (b *Board) Stage() *Stage {
	stage := &Stage{Tier: b.Tier(optional.GetOrDefault(b.stageTierID, 0)), Count: b.stageCount, Rolling: b.stageRolling}
	if stage.Count == nil && stage.Tier != nil {
		stage.Count = stage.Tier.RoundSize
	}
	if stage.Rolling {
		stage.RollID = &b.stageRollID
	}
	return stage
}

// SetStage sets the next tier and the rolling state, and publishes them to the board's subscribers.
func (s *BoardStore) SetStage(ctx context.Context, change StageChange) (*Board, error) {
	a, err := s.store.UpdateWithLock(ctx, change.ActivityID, func(tx *db.Tx, a *Activity) error {
		if err := a.requirePublished(); err != nil {
			return err
		}
		switch {
		case change.TierID != nil && a.Tier(*change.TierID) == nil:
			return apperror.NewNotFoundError("tierId", "tier in this activity")
		case change.Count != nil && (*change.Count < 1 || *change.Count > MaxBatchSize):
			return apperror.NewRangeError("count", 1, MaxBatchSize)
		case change.Rolling && a.Status != ActivityRunning:
			return a.requireRunning()
		}
		a.setStage(change)
		s.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		return nil
	})
	return a.Board(), err
}

// CountEligible returns the number of participants in the pool who can still win the stage's tier if it is a
// bonus tier, and otherwise an ordinary tier.
func (s *BoardStore) CountEligible(ctx context.Context, b *Board) (int, error) {
	limit := b.getSeatLimit(b.Stage().Tier)
	ineligibleCount, err := db.NewCountQuery(s.store.db, `SELECT count(*) FROM participant WHERE activity_id = $1 AND `+inHeadCountSQL+` AND `+buildIneligibleSQL(`$3`, `$4`),
		b.ID, b.PresenceRequired, limit.maxSeats, limit.bonusTierID)(ctx)
	return max(0, b.HeadCount-ineligibleCount), wrapError(err, "count ineligible participants of activity %d", b.ID)
}

func (a *Activity) formatPublicName(name string) string {
	if a.MaskNames {
		return personname.Mask(name)
	}
	return name
}
