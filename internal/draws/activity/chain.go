package activity

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/sampling"
)

const secretBytes = 32

func generateSecret() []byte {
	secret := make([]byte, secretBytes)
	_, _ = rand.Read(secret) // rand.Read never returns an error.
	return secret
}

// appendRecord appends record to a locked activity's hash chain and returns the new head hash. The next
// board event carries it.
func (a *Activity) appendRecord(tx *db.Tx, record *sampling.Record, winnerID *int64) string {
	record.Previous = a.ChainHead
	a.ChainHead = record.ComputeHash(a.ID)
	a.chainLength++
	tx.Queue(`INSERT INTO draw_record (activity_id, position, hash, kind, body, winner_id, created_at, event_seq) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		a.ID, a.chainLength, a.ChainHead, record.Kind, record, winnerID, a.Now, a.Seq+1)
	return a.ChainHead
}

// appendRulesRecord appends the draw rules to the hash chain, with a new seed if the method is ServerSeed.
func (s *Store) appendRulesRecord(tx *db.Tx, a *Activity, kind sampling.Kind) {
	rules := &sampling.Record{Kind: kind, Method: a.Method, WinsPerPerson: a.WinsPerPerson}
	if a.seed = nil; a.Method == sampling.ServerSeed {
		rules.NextCommitment = s.rotateSeed(a)
	}
	a.appendRecord(tx, rules, nil)
}

// rotateSeed replaces the activity's seed and returns the commitment to the new seed.
func (s *Store) rotateSeed(a *Activity) string {
	a.seed, a.seedEpoch = generateSecret(), &s.settings.Site.Epoch
	return sampling.HashBytes(a.seed)
}

// rotateRestoredSeed replaces a seed that was restored from a backup, because a draw after the backup may have
// revealed it.
func (s *Store) rotateRestoredSeed(ctx context.Context, tx *db.Tx, a *Activity) {
	if a.seed != nil && *a.seedEpoch != s.settings.Site.Epoch {
		s.appendRulesRecord(tx, a, sampling.Restore)
		s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
	}
}

// RotateRestoredSeeds replaces every seed that was restored from a backup, so that boards show the new
// commitments well before the next draws. Each draw also checks its own seed.
func (s *Store) RotateRestoredSeeds(ctx context.Context) error {
	activityIDs, err := db.QueryRows(ctx, s.db, pgx.RowTo[int64], `SELECT id FROM activity WHERE seed IS NOT NULL AND seed_epoch <> $1`, s.settings.Site.Epoch)
	if err != nil {
		return fmt.Errorf("list activities with restored seeds: %w", err)
	}
	for _, id := range activityIDs {
		if _, err := s.UpdateWithLock(ctx, id, func(tx *db.Tx, a *Activity) error {
			s.rotateRestoredSeed(ctx, tx, a)
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// Amendment is a chain record other than a draw manifest or the initial rules.
type Amendment struct {
	ID               string
	Position         int64
	Kind             sampling.Kind
	Reason           *string
	WinnerID, DrawID *int64
	Method           *sampling.Method
	WinsPerPerson    *int
	At               time.Time
}

// AmendmentPage is a page of amendments.
type AmendmentPage = pagination.Page[*Amendment]

// isAmendmentSQL is true for a draw_record row that is an Amendment.
const isAmendmentSQL = `position >= 2 AND kind <> 'DRAW'`

// ListAmendments returns a page of the amendments up to a's chain length, newest first.
func (s *BoardStore) ListAmendments(ctx context.Context, a *Activity, request pagination.Request) (*AmendmentPage, error) {
	return s.buildAmendmentList(a, `position <= $2`, a.chainLength).FetchPage(ctx, request)
}

// ListEventAmendments returns a page of the amendments between the previous event and event, newest first. It
// sends no query if there are none.
func (s *BoardStore) ListEventAmendments(ctx context.Context, event *BoardEvent, request pagination.Request) (*AmendmentPage, error) {
	list := s.buildAmendmentList(event.Board.Activity, `event_seq = $2`, event.Seq)
	list.Count = func(context.Context) (int, error) { return event.amendmentCount, nil }
	if event.amendmentCount == 0 {
		list.Fetch = func(context.Context, *int64, int) ([]*Amendment, error) { return nil, nil }
	}
	return list.FetchPage(ctx, request)
}

// buildAmendmentList returns a's amendments that match the SQL condition where, in which $2 is value.
func (s *BoardStore) buildAmendmentList(a *Activity, where string, value int) pagination.List[*Amendment, int64] {
	fromAmendments := ` FROM draw_record WHERE activity_id = $1 AND ` + isAmendmentSQL + ` AND ` + where
	return pagination.List[*Amendment, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Amendment, error) {
			return db.QueryRows(ctx, s.store.db, pgx.RowToAddrOfStructByPos[Amendment], `
				SELECT hash, position, kind, body ->> 'reason', winner_id, CASE kind WHEN 'VOID' THEN (body ->> 'draw')::bigint END,
					body ->> 'method', (body ->> 'winsPerPerson')::integer, created_at`+fromAmendments+`
				AND position < $3::bigint ORDER BY position DESC LIMIT $4`, a.ID, value, optional.GetOrDefault(after, math.MaxInt64), limit)
		},
		GetKey: func(amendment *Amendment) int64 { return amendment.Position },
		Count:  db.NewCountQuery(s.store.db, `SELECT count(*)`+fromAmendments, a.ID, value),
	}
}
