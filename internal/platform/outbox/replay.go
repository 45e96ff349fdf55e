package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// NotReplayable is the user error code for a dead letter that is not a job of a registered kind.
const NotReplayable apperror.Code = "NOT_REPLAYABLE"

const maxReplayBatchSize = 100

// ErrObsolete is returned by Spec.OnReplay if the job has no work left. The dead letter is then marked as
// replayed, and no job is enqueued.
var ErrObsolete = errors.New("the job has no work left")

// Replay is the result of ReplayDeadLetter.
type Replay struct {
	*DeadLetter
	// IsQueued is false if the dead letter was already replayed, or its job is obsolete.
	IsQueued bool
}

// ReplayDeadLetter enqueues a dead letter's job again, with its attempt count reset. It is idempotent. A user
// error from Spec.OnReplay leaves the dead letter unchanged.
func (o *Outbox) ReplayDeadLetter(ctx context.Context, id int64) (Replay, error) {
	return db.RunTxWithResult(ctx, o.db, func(tx *db.Tx) (Replay, error) {
		deadLetter := &DeadLetter{ID: id}
		replay := Replay{DeadLetter: deadLetter}
		err := tx.NewSelect().Model(deadLetter).WherePK().For("UPDATE").Scan(ctx)
		switch {
		case db.IsNoRows(err):
			return replay, apperror.NewNotFoundError("deadLetterId", "dead letter")
		case err != nil:
			return replay, fmt.Errorf("lock dead letter %d: %w", id, err)
		case deadLetter.ReplayedAt != nil:
			return replay, nil
		case deadLetter.Kind == nil || o.kinds[*deadLetter.Kind] == nil:
			return replay, apperror.NewUserError(NotReplayable, "NOT_REPLAYABLE", "This message is not a job that this server can run. Discard it.").WithFieldPath("deadLetterId")
		}
		err = o.kinds[*deadLetter.Kind].OnReplay(ctx, tx, json.RawMessage(deadLetter.Payload))
		if replay.IsQueued = err == nil; replay.IsQueued {
			o.insertJobs(ctx, tx, *deadLetter.Kind, []string{deadLetter.Key}, []string{deadLetter.Payload}, []time.Duration{0})
		} else if !errors.Is(err, ErrObsolete) {
			return replay, err
		}
		return replay, tx.QueryRow(ctx, `UPDATE dead_letter SET replayed_at = now() WHERE id = $1 RETURNING replayed_at`, id).
			Scan(&deadLetter.ReplayedAt)
	})
}

// ReplayCounts is the number of dead letters with each result of ReplayDeadLetter.
type ReplayCounts struct{ Queued, Obsolete, Rejected int }

// ReplayDeadLetters replays each of ids in its own transaction, so that a rejected one blocks no other.
func (o *Outbox) ReplayDeadLetters(ctx context.Context, ids []int64) (counts ReplayCounts, err error) {
	if len(ids) > maxReplayBatchSize {
		return counts, apperror.NewInvalidInputError("deadLetterIds", "TOO_MANY_ITEMS",
			"{field} has {count} items; the most allowed is {max}.", "deadLetterIds", len(ids), maxReplayBatchSize)
	}
	for _, id := range ids {
		replay, err := o.ReplayDeadLetter(ctx, id)
		switch _, isRejected := errors.AsType[*apperror.Error](err); {
		case isRejected:
			counts.Rejected++
		case err != nil:
			return counts, err
		case replay.IsQueued:
			counts.Queued++
		default:
			counts.Obsolete++
		}
	}
	return counts, nil
}
