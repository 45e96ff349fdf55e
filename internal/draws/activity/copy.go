package activity

import (
	"cmp"
	"context"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// CopyRequest is the input of Store.Copy.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type CopyRequest struct {
	ActivityID       int64   `json:"activityId"`
	Name             *string `json:"name"`
	Rehearsal        bool    `json:"rehearsal"`
	WithParticipants bool    `json:"withParticipants"`
	IdempotencyKey   *string `json:"-"`
}

// Copy creates a draft with the options, tiers, entry offer, claim deadline and show of another activity, once per
// idempotency key. The copy shares no secret with the original. afterCopy runs in the same transaction.
//
// Copying many participants takes seconds, so the original is not locked.
func (s *Store) Copy(ctx context.Context, request CopyRequest, afterCopy func(tx *db.Tx, copied *Activity) error) (*Activity, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Activity, error) {
		return s.createOnce(ctx, tx, "copyActivity", request.IdempotencyKey, request, func() (*Activity, error) {
			original, err := LoadActivity(ctx, tx, request.ActivityID)
			if err != nil || original == nil {
				return nil, cmp.Or[error](err, apperror.NewNotFoundError("activityId", "activity"))
			}
			copied, err := s.insertCopy(ctx, tx, original, request)
			if err == nil {
				err = afterCopy(tx, copied)
			}
			return copied, err
		})
	})
}

// copyLockKeySQL is the key of the advisory lock that copies share, and that an erasure holds alone.
const copyLockKeySQL = `'participant'::regclass::oid::bigint`

// BlockCopies waits for the copies in progress, and blocks new ones until tx ends. An erasure calls it first,
// because it cannot see the rows of an uncommitted copy.
func BlockCopies(tx *db.Tx) { tx.Queue(`SELECT pg_advisory_xact_lock(` + copyLockKeySQL + `)`) }

func (s *Store) insertCopy(ctx context.Context, tx *db.Tx, original *Activity, request CopyRequest) (*Activity, error) {
	draft := NewActivity{Options: original.Options}
	optional.Assign(&draft.Name, request.Name)
	draft.Rehearsal = request.Rehearsal
	for _, tier := range original.Tiers {
		draft.Tiers = append(draft.Tiers, tier.NewTier)
	}
	copied, err := s.insertActivity(ctx, tx, draft)
	if err != nil {
		return nil, err
	}
	if request.WithParticipants {
		if err := copied.copyParticipants(ctx, tx, original); err != nil {
			return nil, err
		}
		s.refreshParticipantStatistics(ctx, tx, copied, copied.ParticipantCount)
	}
	tx.Queue(`UPDATE activity SET original_id = (SELECT coalesce(original_id, id) FROM activity WHERE id = $2) WHERE id = $1`, copied.ID, original.ID)
	copyEntryOffer(tx, original, copied)
	copyClaimDeadline(tx, original, copied)
	copyShow(tx, original, copied)
	return copied, nil
}

// copyParticipants copies original's participants, except erased ones. Unless a is a rehearsal, it also drops
// purchased weight and resets presence.
func (a *Activity) copyParticipants(ctx context.Context, tx *db.Tx, original *Activity) error {
	// This lock blocks erasures, so the members that original references remain.
	tx.Queue(`SELECT pg_advisory_xact_lock_shared(` + copyLockKeySQL + `)`)
	err := runWithoutReferenceCheck(tx, func() error {
		return tx.QueryRow(ctx, copyParticipantsSQL, a.ID, a.PresenceRequired, original.ID, a.Rehearsal).Scan(&a.ParticipantCount, &a.HeadCount, &a.Columns)
	})
	if err == nil {
		// A suspension cannot see the new rows, so it must not run between this query and the commit.
		member.QueueLockForReferences(tx)
		_, err = a.updateSuspendedFlags(ctx, tx)
	}
	a.save(tx)
	return wrapError(err, "copy participants of activity %d", original.ID)
}

const copyParticipantsSQL = `
	WITH copied AS (
		INSERT INTO participant (activity_id, ticket, ref, name, weight, bought, email, phone, member_number, person_id, attributes, excluded, present, original_id)
		SELECT $1, ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, ref), ref, name, weight - dropped, bought - dropped,
			email, phone, member_number, person_id, attributes, excluded, present AND $4, coalesce(original_id, id)
		FROM participant, LATERAL (SELECT CASE WHEN $4 THEN 0 ELSE bought END AS dropped) AS purchased
		WHERE activity_id = $3 AND weight > dropped AND NOT ` + IsErasedSQL + `
			AND NOT id <@ (SELECT coalesce((SELECT int8range(after_id, last_id, '(]') FROM partial_insert WHERE activity_id = $3), 'empty'))
		ORDER BY id
		RETURNING excluded, suspended, present
	)
	SELECT count(*), count(*) FILTER (WHERE ` + inHeadCountSQL + `), (SELECT columns FROM activity WHERE id = $3) FROM copied`
