package activity

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/beacon"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/sampling"
)

// commitDraw stores a queued draw's manifest. With DRAND, latestRound is the beacon's newest round and the
// draw then waits for a future round. With the other methods the draw completes in the same transaction.
func (e *DrawExecutor) commitDraw(ctx context.Context, tx *db.Tx, draw *Draw, latestRound *beacon.Round) error {
	a := draw.Activity
	e.store.rotateRestoredSeed(ctx, tx, a)
	pool, err := e.snapshotPool(ctx, tx, a, draw.Tier())
	if err != nil {
		return err
	}
	excluded, err := a.listIneligibleTickets(ctx, tx, draw.getSeatLimit())
	if err != nil {
		return err
	}
	manifest := &sampling.Record{
		Previous: a.ChainHead, Kind: sampling.Draw, Method: draw.Method, Draw: draw.ID, Tier: draw.TierID, Count: draw.Count,
		Bonus: draw.Tier().OpenToPreviousWinners, Pool: draw.Tier().PoolHash, Excluded: sampling.HashTickets(excluded),
	}
	eligibleCount := pool.CountEligible(excluded)
	if err = draw.requireEligibleCount(eligibleCount); err == nil && draw.Method == sampling.Manual {
		manifest.Named, err = draw.loadManualTickets(ctx, tx, nil)
	}
	if apperror.HasCode(err, NotEnoughParticipants) || apperror.HasCode(err, NotEligible) {
		draw.cancel(tx, err.Error())
		e.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged, DrawID: &draw.ID})
		return nil
	} else if err != nil {
		return err
	}
	draw.PoolSize = &eligibleCount

	switch draw.Method {
	case sampling.Drand:
		manifest.Beacon, manifest.Round = e.beacon.PublicKey, e.beacon.ChooseFutureRound(latestRound)
		e.storePendingManifest(ctx, tx, draw, manifest, excluded)
		return nil
	case sampling.ServerSeed:
		manifest.Seed, manifest.Commitment = hex.EncodeToString(a.seed), sampling.HashBytes(a.seed)
		manifest.NextCommitment = e.store.rotateSeed(a)
	}
	if manifest.Winners, err = manifest.PickWinners(a.ID, pool, excluded); err != nil {
		return err
	}
	draw.ManifestHash = new(a.appendRecord(tx, manifest, nil))
	return e.completeDraw(ctx, tx, draw, manifest.Winners)
}

// storePendingManifest publishes a DRAND manifest. It stores the excluded tickets, because eligibility may
// change before the beacon round is available.
func (e *DrawExecutor) storePendingManifest(ctx context.Context, tx *db.Tx, draw *Draw, manifest *sampling.Record, excluded []sampling.Ticket) {
	draw.Status, draw.Reason = DrawStatusCommitted, nil
	draw.ManifestHash = new(draw.Activity.appendRecord(tx, manifest, nil))
	draw.BeaconRound, draw.BeaconDueAt = &manifest.Round, new(e.beacon.GetPublishTime(manifest.Round))
	tx.Queue(`UPDATE draw_record SET excluded = $2 WHERE hash = $1`, draw.ManifestHash, encodeTickets(excluded))
	draw.save(tx)
	draw.Tier().save(tx)
	e.store.publishBoardEvent(ctx, tx, draw.Activity, boardEventRow{Kind: EventDrawCommitted, DrawID: &draw.ID})
}

// revealDraw completes a committed draw. The winners depend only on its manifest and round.
func (e *DrawExecutor) revealDraw(ctx context.Context, tx *db.Tx, draw *Draw, round *beacon.Round) error {
	var manifest sampling.Record
	if err := tx.QueryRow(ctx, `SELECT body FROM draw_record WHERE hash = $1`, draw.ManifestHash).Scan(&manifest); err != nil {
		return fmt.Errorf("load manifest of draw %d: %w", draw.ID, err)
	}
	excluded, err := db.QueryRows(ctx, tx, scanTicket, `SELECT unnest(excluded) FROM draw_record WHERE hash = $1`, draw.ManifestHash)
	if err != nil {
		return fmt.Errorf("load excluded tickets of draw %d: %w", draw.ID, err)
	}
	pool, err := e.loadPool(ctx, tx, draw.ActivityID, manifest.Pool)
	if err != nil {
		return err
	}
	manifest.Signature = round.Signature
	if manifest.Winners, err = manifest.PickWinners(draw.ActivityID, pool, excluded); err != nil {
		return err
	}
	tx.Queue(`UPDATE draw_record SET body = $2, excluded = NULL WHERE hash = $1`, draw.ManifestHash, &manifest)
	return e.completeDraw(ctx, tx, draw, manifest.Winners)
}

// buildVacantSeatsSQL returns a query for the forfeited wins of tierID that have no replacement.
func buildVacantSeatsSQL(tierID string) string {
	return `SELECT id FROM winner forfeited WHERE tier_id = ` + tierID + ` AND status = 'FORFEITED'
		AND NOT EXISTS (SELECT FROM winner WHERE replaces_id = forfeited.id AND status <> 'VOIDED')`
}

// insertWinnersSQL inserts a draw's winners. A redraw replaces the win $10. In any other draw, the first
// winners replace the most recently forfeited wins, except those reserved by pending redraws, $11.
var insertWinnersSQL = `
	WITH updated AS (
		UPDATE participant SET seats = seats + 1, bonus_tier_ids = CASE WHEN $12 THEN bonus_tier_ids || $3::bigint ELSE bonus_tier_ids END
		WHERE ticket = ANY ($1)
		RETURNING id, ticket, name, member_number
	), vacant AS (
		SELECT id, row_number() OVER (ORDER BY lost_seq DESC) AS ordinal FROM winner
		WHERE id = ANY (ARRAY (` + buildVacantSeatsSQL(`$3`) + `)) AND coalesce(id = $10, id <> ALL ($11), true)
	), inserted AS (
		INSERT INTO winner (activity_id, tier_id, draw_id, participant_id, replaces_id, won_seq, won_at, ticket, name,
			activity_name, tier_name, prize_name)
		SELECT $2, $3, $4, updated.id, vacant.id, $5, $6, ticket, name, $7, $8, (SELECT name FROM prize WHERE id = $9)
		FROM unnest($1::bytea[]) WITH ORDINALITY AS picked (ticket, ordinal) JOIN updated USING (ticket) LEFT JOIN vacant USING (ordinal)
		ORDER BY ordinal
		RETURNING id, participant_id
	)
	SELECT inserted.id, coalesce(member_number, 0) FROM inserted JOIN updated ON updated.id = participant_id ORDER BY inserted.id`

// completeDraw stores the winners, marks the draw completed and publishes the result.
func (e *DrawExecutor) completeDraw(ctx context.Context, tx *db.Tx, draw *Draw, winners []sampling.Ticket) error {
	a, tier := draw.Activity, draw.Tier()
	winEvents, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (journal.Event, error) {
		event := journal.Event{Kind: journal.PrizeWon}
		err := row.Scan(&event.Subject, &event.Member)
		return event, err
	}, insertWinnersSQL, encodeTickets(winners), a.ID, tier.ID, draw.ID, a.Seq+1, a.Now, a.Name, tier.Name, tier.PrizeID,
		draw.ReplacesID, a.listRedrawnWinnerIDs(), tier.OpenToPreviousWinners)
	if err != nil {
		return fmt.Errorf("insert winners of draw %d: %w", draw.ID, err)
	}
	if len(winEvents) != draw.Count {
		return fmt.Errorf("draw %d selected %d tickets, but only %d match a participant", draw.ID, draw.Count, len(winEvents))
	}
	journal.EmitEvents(tx, slices.Insert(winEvents, 0, journal.Event{Kind: journal.DrawCompleted, Subject: draw.ID})...)

	tier.Held += draw.Count
	draw.CompletedAt, a.LastDraw = &a.Now, draw
	draw.finish(tx, DrawStatusCompleted, nil)
	a.setStageTier(tier.ID)
	if tier.RoundSize != nil {
		a.stageCount = nil // A host's count overrides RoundSize for one draw only.
	}
	e.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventDrawCompleted, DrawID: &draw.ID})
	e.store.notifyWinnerEntries(ctx, tx, `draw_id = $1`, draw.ID)
	e.store.invalidateWinnersCache(ctx, tx, a)
	heldSeats := a.countHeldSeats()
	e.store.db.RefreshStatistics(ctx, tx, e.store.log, "winner (participant_id)", heldSeats-draw.Count, heldSeats)
	return nil
}

func encodeTickets(tickets []sampling.Ticket) [][]byte {
	encoded := make([][]byte, len(tickets))
	for i := range tickets {
		encoded[i] = tickets[i][:]
	}
	return encoded
}
