package activity

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// ErasedName replaces the name of an erased participant.
const ErasedName = "Erased"

const erasedRefSQL = `'erased-' || encode(ticket, 'hex')`

// Participation is the stored data of one person in one activity.
type Participation struct {
	*Participant
	Wins []*Winner
}

// ExportParticipants returns the participants with the given ids and their wins, sorted by id.
func ExportParticipants(ctx context.Context, q db.Querier, ids []int64) ([]Participation, error) {
	participants, err := LoadParticipants(ctx, q, ids)
	if err != nil {
		return nil, err
	}
	wins, err := loadWinsByParticipant(ctx, q, ids)
	var participations []Participation
	for _, id := range slices.Sorted(maps.Keys(participants)) {
		participations = append(participations, Participation{participants[id], wins[id]})
	}
	return participations, err
}

// Erase removes the personal data of the participants with the given ids, and excludes them from later draws.
// Tickets are kept, so receipts still verify. It locks their activities, so call it before locking a member.
func (s *ParticipantStore) Erase(ctx context.Context, tx *db.Tx, ids []int64) error {
	activityIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `SELECT DISTINCT activity_id FROM participant WHERE id = ANY ($1) ORDER BY 1`, ids)
	if err != nil {
		return fmt.Errorf("list activities of participants: %w", err)
	}
	for _, activityID := range activityIDs {
		a, err := s.store.Lock(ctx, tx, activityID)
		if err != nil {
			return err
		}
		if err := a.storeErasedIdentities(ctx, tx, ids); err != nil {
			return err
		}
		if _, err := a.updateParticipants(ctx, tx, ids, `ref = `+erasedRefSQL+`, name = '`+ErasedName+`', email = NULL, phone = NULL,
			member_number = NULL, person_id = NULL, attributes = '{}', excluded = true`); err != nil {
			return err
		}
		tx.Queue(`DELETE FROM participant_photo WHERE participant_id = ANY ($1)`, ids)
		// A forfeit's reason may contain the person's name.
		tx.Queue(`
			WITH erased AS (
				UPDATE winner SET name = $3, reason = CASE status WHEN 'VOIDED' THEN reason END
				WHERE participant_id = ANY ($2) AND activity_id = $1 RETURNING id
			)
			UPDATE draw_record SET body = body - 'reason' WHERE activity_id = $1 AND winner_id IN (SELECT id FROM erased)`, a.ID, ids, ErasedName)
		a.NamesVersion++
		s.store.notifyEntries(ctx, tx, ids...)
		s.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		s.store.invalidateWinnersCache(ctx, tx, a)
	}
	return nil
}
