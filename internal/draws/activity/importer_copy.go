package activity

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/sampling"
)

// copyMembers inserts members, whose refs are new to a. They need no conflict check, so COPY can write them.
func (im *Importer) copyMembers(ctx context.Context, tx *db.Tx, a *Activity, members []weightedMember) error {
	if err := a.addToCounts(len(members), 0); err != nil {
		return err
	}
	im.participants.publishUpsert(ctx, tx, a, len(members), 0)
	writer := memberWriter{activityID: a.ID}
	if err := tx.QueryRow(ctx, `SELECT ticket_salt FROM activity WHERE id = $1`, a.ID).Scan(&writer.ticketSalt); err != nil {
		return wrapError(err, "read the ticket salt of activity %d", a.ID)
	}
	err := im.store.insertInParallel(ctx, tx, a, members, writer.write)
	return wrapError(err, "insert members into activity %d", a.ID)
}

// memberWriter inserts members into one activity.
type memberWriter struct {
	activityID int64
	ticketSalt []byte
}

func (w memberWriter) write(ctx context.Context, tx *db.Tx, members []weightedMember) error {
	return runWithoutReferenceCheck(tx, func() error {
		conn, err := tx.Conn(ctx)
		if err != nil {
			return err
		}
		// PostgreSQL keeps a statement's rows for its triggers, and would spill more than a chunk to disk.
		for chunk := range slices.Chunk(members, MaxBatchSize) {
			if _, err := conn.CopyFrom(ctx, pgx.Identifier{"participant"}, []string{"activity_id", "ticket", "ref", "name", "weight", "member_number"},
				pgx.CopyFromSlice(len(chunk), func(i int) ([]any, error) {
					e := chunk[i].toEntrant()
					ticket := sampling.ComputeTicket(w.ticketSalt, w.activityID, e.Ref)
					return []any{w.activityID, ticket[:], e.Ref, e.Name, e.Weight, e.MemberNumber}, nil
				})); err != nil {
				return err
			}
		}
		return nil
	})
}

// runWithoutReferenceCheck calls insert with the participant table's insert trigger disabled for tx. The trigger would
// read every member again, so insert must reference only rows that are known to exist and cannot be deleted meanwhile.
func runWithoutReferenceCheck(tx *db.Tx, insert func() error) error {
	tx.Queue(`SELECT set_config('luckyday.references_checked', 'on', true)`)
	err := insert()
	tx.Queue(`SELECT set_config('luckyday.references_checked', 'off', true)`)
	return err
}
