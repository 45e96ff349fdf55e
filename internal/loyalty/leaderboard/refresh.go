package leaderboard

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/jackc/pgx/v5"
)

const (
	// RefreshInterval plus the journal's delay is the maximum lag of a board.
	RefreshInterval = time.Second

	idleTimeout     = 10 * time.Minute
	loadTimeout     = 10 * time.Minute
	memberBatchSize = 5000
)

// getTable returns scores loaded under at least minVersionCount rules versions. Concurrent callers
// share one load, which continues if their contexts are cancelled.
func (s *Store) getTable(ctx context.Context, minVersionCount int) (*scoreTable, error) {
	s.lastReadAt.Store(new(time.Now()))
	for {
		if table := s.table.Load(); table != nil && table.rulesVersionCount >= minVersionCount {
			return table, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case result := <-s.loadGroup.DoChan("", func() (any, error) { return nil, s.loadTable(context.WithoutCancel(ctx)) }):
			if result.Err != nil {
				return nil, result.Err
			}
		}
	}
}

func (s *Store) loadTable(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return err
	}
	table := &scoreTable{rulesVersionCount: len(s.rules.GetVersions(snapshot)), members: map[int64]memberScores{}, rankings: map[Kind]*ranking{}}
	// Read lastSeq before the scores, so that Refresh applies any change that the scan misses.
	if err := s.db.QueryRow(ctx, `SELECT coalesce(max(seq), 0) FROM score_change`).Scan(&table.lastSeq); err != nil {
		return fmt.Errorf("read last score change: %w", err)
	}
	if _, err := s.loadScores(ctx, table, `lifetime > 0 OR streak > 0`); err != nil {
		return err
	}
	s.table.Store(table)
	return nil
}

// Refresh applies the changed scores. It does nothing if no table is loaded, and releases the table
// after idleTimeout or if it has missed a score_change row.
func (s *Store) Refresh(ctx context.Context) error {
	table := s.table.Load()
	if table == nil {
		return nil
	}
	if time.Since(*s.lastReadAt.Load()) > idleTimeout {
		s.table.CompareAndSwap(table, nil)
		return nil
	}
	changes, err := loadChangesAfter(ctx, s.db, table.lastSeq)
	if err != nil {
		return err
	}
	if changes.firstSeq != table.lastSeq+1 {
		s.table.CompareAndSwap(table, nil)
		return nil
	}
	for numbers := range slices.Chunk(changes.members.ToArray(), memberBatchSize) {
		loadedNumbers, err := s.loadScores(ctx, table, `number = ANY ($1)`, numbers)
		if err != nil {
			return err
		}
		for _, number := range numbers {
			if !loadedNumbers.Contains(number) { // The member has been erased or suspended.
				table.setScores(int64(number), memberScores{})
			}
		}
	}
	table.lastSeq = changes.lastSeq
	return nil
}

// loadScores copies the scores of the members that match condition into table, and returns their numbers.
func (s *Store) loadScores(ctx context.Context, table *scoreTable, condition string, args ...any) (*roaring.Bitmap, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return nil, err
	}
	rulesVersions := s.rules.GetVersions(snapshot)
	// Plan the query on every call: a plan cached while the member table was small would use a
	// sequential scan.
	rows, err := s.db.Query(ctx, `
		SELECT number, lifetime, week_points, month_points, earned_on, streak, streak_ends_at, era
		FROM member WHERE NOT suspended AND (`+condition+`)`, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
	if err != nil {
		return nil, fmt.Errorf("query member scores: %w", err)
	}
	var (
		number       int64
		row          memberScores
		streakEndsAt time.Time
		rulesVersion int
		outdated     []int64
	)
	loadedNumbers := roaring.New()
	targets := []any{&number, &row.lifetime, &row.week, &row.month, (*int32)(&row.earnedOn), &row.streak, &streakEndsAt, &rulesVersion}
	if _, err := pgx.ForEachRow(rows, targets, func() error {
		loadedNumbers.Add(uint32(number))
		row.streakEndsAt = streakEndsAt.Unix()
		if rulesVersion+1 < len(rulesVersions) && streakEndsAt.After(rulesVersions[rulesVersion+1].BeganAt) {
			outdated = append(outdated, number)
		} else {
			table.setScores(number, row)
		}
		return nil
	}); err != nil {
		return nil, fmt.Errorf("scan member scores: %w", err)
	}
	return loadedNumbers, s.recomputeScores(ctx, table, outdated)
}

// recomputeScores loads full members and stores their scores. It is needed for members with an
// active streak and no write since the last rules version began, whose streak_ends_at is stale.
func (s *Store) recomputeScores(ctx context.Context, table *scoreTable, numbers []int64) error {
	for batch := range slices.Chunk(numbers, memberBatchSize) {
		members, err := s.members.GetByNumbers(ctx, s.db, batch)
		if err != nil {
			return err
		}
		for number, m := range members {
			table.setScores(number, memberScores{
				lifetime: m.Lifetime, week: m.WeekPoints, month: m.MonthPoints, earnedOn: m.EarnedOn,
				streak: int32(m.Streak().Current()), streakEndsAt: m.GetStreakDeadline().Unix(),
			})
		}
	}
	return nil
}
