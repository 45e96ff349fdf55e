package registration

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
)

// LoadHeldEntry returns the entry that deviceKey holds, or else the entry that memberID joined with, or nil.
func (r *Registrar) LoadHeldEntry(ctx context.Context, activityID int64, deviceKey, memberID string) (*activity.Entry, error) {
	var id *int64
	if err := r.db.QueryRow(ctx, `SELECT `+buildHeldParticipantSQL(`$2`, `(SELECT number FROM member WHERE id = $3)`),
		activityID, hashDeviceKey(deviceKey), memberID).Scan(&id); err != nil {
		return nil, fmt.Errorf("find held entry of activity %d: %w", activityID, err)
	}
	if id == nil {
		return nil, nil
	}
	entries, err := activity.LoadEntries(ctx, r.db, []int64{*id})
	return entries[*id], err
}

// buildHeldParticipantSQL returns an expression for the id of the participant of activity $1 that deviceHash
// holds, or else that memberNumber holds.
func buildHeldParticipantSQL(deviceHash, memberNumber string) string {
	return `coalesce(
		(SELECT participant_id FROM guest WHERE activity_id = $1 AND device_hash = ` + deviceHash + `),
		(SELECT participant_id FROM guest WHERE member_number = ` + memberNumber + ` AND activity_id = $1))`
}

func hashDeviceKey(deviceKey string) []byte {
	hash := sha256.Sum256([]byte(deviceKey))
	return hash[:]
}

// ReleaseEntry detaches a roster entry from its device and revokes its claim links, so that the correct person
// can join.
func (r *Registrar) ReleaseEntry(ctx context.Context, activityID, participantID int64) (*activity.Activity, error) {
	return r.updateSettings(ctx, activityID, func(tx *db.Tx, a *activity.Activity, s *Settings) error {
		if s.Mode != ModeRoster {
			return apperror.NewInvalidInputError("activityId", "RELEASE_ON_OPEN_LIST",
				"Only an entry on a roster can be released. On an open list, exclude it.")
		}
		ids := []int64{participantID}
		if err := r.participants.SetPresenceLocked(ctx, tx, a, ids, false); apperror.HasCode(err, apperror.NotFound) {
			return apperror.NewNotFoundError("participantId", "participant in this activity")
		} else if err != nil {
			return err
		}
		upsertGuests.Queue(tx, []guestRow{{participantID: participantID, activityID: a.ID}})
		if _, err := activity.RevokeClaims(ctx, tx, ids); err != nil {
			return err
		}
		return r.participants.SyncSuspensions(ctx, tx, a)
	})
}

// guestRow records the device and member that hold an entry. A nil deviceHash means that the entry was
// released. Replacing a row also replaces its subscription key, which ends the former holder's subscription.
type guestRow struct {
	participantID, activityID int64
	deviceHash                []byte
	memberNumber              *int64
	joinedAt                  *time.Time
}

var upsertGuests = db.NewBulkInsert("guest", `ON CONFLICT (participant_id) DO UPDATE
	SET device_hash = excluded.device_hash, member_number = excluded.member_number, joined_at = excluded.joined_at,
		subscription_key = DEFAULT`,
	db.NewColumn("participant_id", "bigint", func(g guestRow) int64 { return g.participantID }),
	db.NewColumn("activity_id", "bigint", func(g guestRow) int64 { return g.activityID }),
	db.NewColumn("device_hash", "bytea", func(g guestRow) []byte { return g.deviceHash }),
	db.NewColumn("member_number", "bigint", func(g guestRow) *int64 { return g.memberNumber }),
	db.NewColumn("joined_at", "timestamptz", func(g guestRow) *time.Time { return g.joinedAt }),
)

// CountJoined returns, for each of activityIDs, the number of participants who joined by link and are not
// excluded.
func CountJoined(ctx context.Context, q db.Querier, activityIDs []int64) (map[int64]int, error) {
	counts, err := db.QueryMap[int64, int](ctx, q, `
		SELECT g.activity_id, count(*) FROM guest g JOIN participant p ON p.id = g.participant_id
		WHERE g.activity_id = ANY ($1) AND g.device_hash IS NOT NULL AND NOT p.excluded GROUP BY 1`, activityIDs)
	if err != nil {
		return nil, fmt.Errorf("count joined participants: %w", err)
	}
	return counts, nil
}

// LoadJoinTimes returns the join time of each of participantIDs that joined by link.
func LoadJoinTimes(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64]*time.Time, error) {
	joinTimes, err := db.QueryMap[int64, *time.Time](ctx, q, `SELECT participant_id, joined_at FROM guest WHERE participant_id = ANY ($1)`, participantIDs)
	if err != nil {
		return nil, fmt.Errorf("load join times: %w", err)
	}
	return joinTimes, nil
}

// ListHeldParticipantIDs returns the ids of the participants that memberNumbers joined as.
func ListHeldParticipantIDs(ctx context.Context, q db.Querier, memberNumbers []int64) ([]int64, error) {
	participantIDs, err := db.QueryRows(ctx, q, pgx.RowTo[int64], `SELECT participant_id FROM guest WHERE member_number = ANY ($1)`, memberNumbers)
	if err != nil {
		return nil, fmt.Errorf("list held participants: %w", err)
	}
	return participantIDs, nil
}

// EraseGuests deletes the records of the devices and members that hold participantIDs.
func EraseGuests(tx *db.Tx, participantIDs []int64) {
	tx.Queue(`DELETE FROM guest WHERE participant_id = ANY ($1)`, participantIDs)
}
