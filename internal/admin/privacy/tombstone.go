package privacy

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
)

// A person's name or email may have changed since a backup, so either one identifies the row. A member whom
// release 0.1.0 erased is known only by the time of their first ledger entry.
const (
	memberDigestsSQL = `
		SELECT number AS id, tombstone_digest(jwt_secret, number, identity) AS digest
		FROM site, member LEFT JOIN ledger_entry first_entry ON first_entry.member = number AND first_entry.seq = 1,
			unnest(ARRAY[member.id, extract(epoch FROM first_entry.created_at)::text]) AS identity WHERE identity IS NOT NULL`
	personDigestsSQL = `
		SELECT person.id, tombstone_digest(jwt_secret, person.id, identity) AS digest
		FROM person, site, unnest(ARRAY[name, lower(email)]) AS identity WHERE identity IS NOT NULL`
)

// queueTombstones records the members and people of r, before they are deleted. An erased participant
// keeps its row, which serves as its own tombstone.
func (r recordIDs) queueTombstones(tx *db.Tx) {
	tx.Queue(`
		INSERT INTO tombstone (kind, digest)
		SELECT 'member', digest FROM (`+memberDigestsSQL+`) AS members WHERE id = ANY ($1)
		UNION SELECT 'person', digest FROM (`+personDigestsSQL+`) AS people WHERE id = ANY ($2)
		ON CONFLICT DO NOTHING`, r.memberNumbers, r.personIDs)
}

// Tombstones identify everyone whom a site erased and every key that it revoked.
type Tombstones struct {
	kinds   []string
	digests [][]byte
}

// LoadTombstones reads the tombstones of a site that a restore is about to replace.
func LoadTombstones(ctx context.Context, tx *db.Tx) (tombstones Tombstones, err error) {
	if err := tx.QueryRow(ctx, `
		SELECT array_agg(kind), array_agg(digest) FROM (
			SELECT kind, digest FROM tombstone
			UNION SELECT 'participant', ticket FROM participant WHERE `+activity.IsErasedSQL+`
			UNION SELECT 'api_key', secret_hash FROM api_key WHERE revoked_at IS NOT NULL
		) AS tombstones`).Scan(&tombstones.kinds, &tombstones.digests); err != nil {
		return tombstones, fmt.Errorf("load tombstones: %w", err)
	}
	return tombstones, nil
}

// QueueInsert stores t in the restored site, as pending, for ApplyPendingTombstones.
func (t Tombstones) QueueInsert(tx *db.Tx) {
	tx.Queue(`
		INSERT INTO tombstone (kind, digest, is_pending) SELECT *, true FROM unnest($1::text[], $2::bytea[])
		ON CONFLICT (kind, digest) DO UPDATE SET is_pending = true`, t.kinds, t.digests)
}

// ApplyPendingTombstones erases the people and revokes the keys that a restore brought back. A server
// also calls it before it serves, so a restore that is killed after its commit exposes no erased data.
func (p *RequestProcessor) ApplyPendingTombstones(ctx context.Context) error {
	return p.db.RunTx(ctx, func(tx *db.Tx) error {
		// A concurrent caller waits here for the row locks, and then finds nothing pending.
		kinds, err := db.QueryRows(ctx, tx, pgx.RowTo[string], `UPDATE tombstone SET is_pending = false WHERE is_pending RETURNING kind`)
		if err != nil || len(kinds) == 0 {
			return err
		}
		var records recordIDs
		var keyIDs []int64
		if err := tx.QueryRow(ctx, `
			SELECT ARRAY (SELECT DISTINCT id FROM (`+memberDigestsSQL+`) AS members JOIN tombstone USING (digest) WHERE kind = 'member'),
				ARRAY (SELECT DISTINCT id FROM (`+personDigestsSQL+`) AS people JOIN tombstone USING (digest) WHERE kind = 'person'),
				ARRAY (SELECT id FROM participant JOIN tombstone ON digest = ticket WHERE kind = 'participant' AND NOT `+activity.IsErasedSQL+`),
				ARRAY (SELECT id FROM api_key JOIN tombstone ON digest = secret_hash WHERE kind = 'api_key')`,
		).Scan(&records.memberNumbers, &records.personIDs, &records.participantIDs, &keyIDs); err != nil {
			return fmt.Errorf("match tombstones: %w", err)
		}
		auth.QueueRevocation(tx, keyIDs)
		if records, err = records.followLinks(ctx, tx); err != nil {
			return err
		}
		_, err = p.eraseRecords(ctx, tx, records)
		return err
	})
}
