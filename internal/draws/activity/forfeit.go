package activity

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/sampling"
	"luckyday/internal/prizes/award"
)

// Forfeits releases seats: on request, when a draw is voided, and when a claim deadline passes.
type Forfeits struct{ store *Store }

// NewForfeits returns a Forfeits.
func NewForfeits(store *Store) *Forfeits { return &Forfeits{store: store} }

// ForfeitWin releases one seat. Unless keepEligible is set, its winner is ineligible for later draws.
func (f *Forfeits) ForfeitWin(ctx context.Context, winnerID int64, reason string, keepEligible bool) (*Winner, error) {
	return runWithLock(ctx, f.store, byWinnerID, winnerID, func(tx *db.Tx, a *Activity) (*Winner, error) {
		return f.forfeitLockedWin(ctx, tx, a, winnerID, reason, keepEligible)
	})
}

// forfeitLockedWin releases one seat of a locked activity and appends the forfeit to its hash chain. An
// already forfeited win is returned unchanged.
func (f *Forfeits) forfeitLockedWin(ctx context.Context, tx *db.Tx, a *Activity, winnerID int64, reason string, keepEligible bool) (*Winner, error) {
	record, err := newReasonRecord(sampling.Forfeit, reason)
	if err != nil {
		return nil, err
	}
	winner, err := a.loadWinner(ctx, tx, winnerID)
	if err != nil || winner.Status == WinnerForfeited {
		return winner, err
	}
	if winner.Status == WinnerVoided {
		return nil, apperror.NewInvalidInputError("winnerId", "WIN_VOIDED", "This win's draw was voided, so it holds no seat.")
	}
	if err := record.Ticket.UnmarshalText([]byte(winner.Ticket)); err != nil {
		return nil, fmt.Errorf("decode ticket of winner %d: %w", winner.ID, err)
	}
	record.Draw, winner.Status, winner.Reason = winner.DrawID, WinnerForfeited, record.Reason
	if err := f.releaseSeats(ctx, tx, a, winner.Tier(), `id`, winner.ID, WinnerForfeited, *record.Reason); err != nil {
		return nil, err
	}
	a.appendRecord(tx, record, &winner.ID)
	if keepEligible {
		a.appendRecord(tx, &sampling.Record{Kind: sampling.Reinstate, Ticket: record.Ticket}, nil)
	}
	tx.Queue(`UPDATE participant SET forfeited = $2 WHERE id = $1`, winner.ParticipantID, !keepEligible)
	f.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventWinForfeited, DrawID: &winner.DrawID, WinnerID: &winner.ID})
	f.store.invalidateWinnersCache(ctx, tx, a)
	return winner, nil
}

// VoidDraw releases every seat that a draw's winners hold, and returns the winners to the pool. It is
// idempotent.
func (f *Forfeits) VoidDraw(ctx context.Context, drawID int64, reason string) (*Draw, error) {
	return f.voidDraw(ctx, drawID, reason, false)
}

// VoidLastDraw is VoidDraw for a host. It rejects drawID if another draw has completed since.
func (f *Forfeits) VoidLastDraw(ctx context.Context, drawID int64, reason string) (*Draw, error) {
	if !auth.GetCaller(ctx).CanVoidLastDraw() {
		return nil, errHostNotAllowed
	}
	return f.voidDraw(ctx, drawID, reason, true)
}

func (f *Forfeits) voidDraw(ctx context.Context, drawID int64, reason string, mustBeLast bool) (*Draw, error) {
	record, err := newReasonRecord(sampling.Void, reason)
	if err != nil {
		return nil, err
	}
	return f.store.updateDraw(ctx, drawID, func(tx *db.Tx, draw *Draw) error {
		a := draw.Activity
		if draw.Status == DrawStatusVoided {
			return nil
		}
		if draw.Status != DrawStatusCompleted {
			return apperror.NewInvalidInputError("drawId", "DRAW_NOT_COMPLETED",
				"Only a completed draw can be voided, and this one is {status}.", draw.Status)
		}
		isLast := a.LastDraw != nil && a.LastDraw.ID == draw.ID
		if mustBeLast && !isLast {
			return apperror.NewUserError(NotLastDraw, "NOT_LAST_DRAW", "Another draw has completed since, so nothing was voided.").WithFieldPath("drawId")
		}
		if err := f.releaseSeats(ctx, tx, a, draw.Tier(), `draw_id`, draw.ID, WinnerVoided, *record.Reason); err != nil {
			return err
		}
		record.Draw, draw.Status, draw.Reason = draw.ID, DrawStatusVoided, record.Reason
		a.appendRecord(tx, record, nil)
		draw.save(tx)
		if isLast {
			a.LastDraw = nil
		}
		f.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventDrawVoided, DrawID: &draw.ID})
		f.store.invalidateWinnersCache(ctx, tx, a)
		return nil
	})
}

func (a *Activity) loadWinner(ctx context.Context, tx *db.Tx, id int64) (*Winner, error) {
	winner, err := db.GetFirst(queryWinners(ctx, tx, a, `WHERE id = $1`, id))
	if err == nil && (winner == nil || winner.ActivityID != a.ID) {
		return nil, apperror.NewNotFoundError("winnerId", "winner")
	}
	return winner, err
}

func newReasonRecord(kind sampling.Kind, reason string) (*sampling.Record, error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return nil, apperror.NewInvalidInputError("reason", "REASON_REQUIRED", "Give a reason: the board and the receipt show it.")
	}
	return &sampling.Record{Kind: kind, Reason: &reason, ReasonHash: sampling.HashBytes([]byte(reason))}, apperror.CheckText("reason", reason, MaxReasonLength)
}

// releaseSeats sets status on the held wins whose column equals id, and releases their seats. It rejects
// a closed activity and prizes that were handed over. The caller must publish the next board event, which
// lost_seq refers to.
func (f *Forfeits) releaseSeats(ctx context.Context, tx *db.Tx, a *Activity, tier *Tier, column string, id int64, status WinnerStatus, reason string) error {
	if err := a.RequireOpen(); err != nil {
		return err
	}
	winnerIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `
		WITH revoked AS (
			UPDATE winner SET status = $2, reason = $3, lost_seq = $4 WHERE `+column+` = $1 AND lost_seq IS NULL RETURNING id, participant_id
		), released AS (
			UPDATE participant SET seats = seats - 1, bonus_tier_ids = array_remove(bonus_tier_ids, $5)
			WHERE id = ANY (ARRAY (SELECT participant_id FROM revoked))
		)
		SELECT id FROM revoked`, id, status, reason, a.Seq+1, tier.ID)
	if err != nil {
		return fmt.Errorf("release seats by %s %d: %w", column, id, err)
	}
	if err := award.CheckNotHandedOver(ctx, tx, winnerIDs); err != nil {
		return err
	}
	events := make([]journal.Event, len(winnerIDs))
	for i, winnerID := range winnerIDs {
		events[i] = journal.Event{Kind: journal.WinForfeited, Subject: winnerID}
	}
	journal.EmitEvents(tx, events...)
	f.store.notifyWinnerEntries(ctx, tx, `id = ANY ($1)`, winnerIDs)
	tier.Held -= len(events)
	tier.save(tx)
	return nil
}
