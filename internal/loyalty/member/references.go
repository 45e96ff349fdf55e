package member

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// referenceLockKeySQL is the key of the advisory lock that stands for FOR KEY SHARE on every member. The trigger
// that checks the references of many new participants shares it.
const referenceLockKeySQL = `'member'::regclass::oid::bigint`

// WaitForBulkReferences waits for the transactions that are creating references to many members, which can take
// seconds. Call it before a transaction with QueueBlockReferences, so that it holds no activity's lock meanwhile.
func WaitForBulkReferences(ctx context.Context, database *db.DB) error {
	if _, err := database.Exec(ctx, `SELECT pg_advisory_xact_lock(`+referenceLockKeySQL+`)`); err != nil {
		return fmt.Errorf("wait for bulk references to members: %w", err)
	}
	return nil
}

// QueueBlockReferences waits for the transactions that are creating references to the members with numbers, and
// blocks new ones until tx ends. Unlike a command's lock, it conflicts with foreign key checks.
func QueueBlockReferences(tx *db.Tx, numbers ...int64) {
	if len(numbers) > 0 {
		tx.Queue(`SELECT pg_advisory_xact_lock(` + referenceLockKeySQL + `)`)
		tx.Queue(`SELECT FROM member WHERE number = ANY ($1) ORDER BY number FOR UPDATE`, numbers)
	}
}

// QueueLockForReferences keeps every member from being erased or suspended until tx ends. No command waits for it. A
// transaction that references members in several statements calls it before the first: once it holds a member's row
// lock, waiting for this one can deadlock with QueueBlockReferences.
func QueueLockForReferences(tx *db.Tx) {
	tx.Queue(`SELECT pg_advisory_xact_lock_shared(` + referenceLockKeySQL + `)`)
}

// TryLockForReferences is QueueLockForReferences that returns false instead of waiting.
func TryLockForReferences(ctx context.Context, tx *db.Tx) (isLocked bool, err error) {
	if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock_shared(`+referenceLockKeySQL+`)`).Scan(&isLocked); err != nil {
		return false, fmt.Errorf("lock members for references: %w", err)
	}
	return isLocked, nil
}

// LoadNamesForReference returns the display name of each member among numbers who exists and is not suspended. The
// caller must have called QueueLockForReferences.
func LoadNamesForReference(ctx context.Context, tx *db.Tx, numbers []int64) (map[int64]string, error) {
	// The statement is planned for its range, which is scanned once if numbers are dense.
	names, err := db.QueryMap[int64, string](ctx, tx, `
		SELECT number, display_name FROM unnest($1::bigint[]) AS number JOIN member USING (number) WHERE member.number BETWEEN $2 AND $3 AND NOT suspended`,
		pgx.QueryExecModeCacheDescribe, numbers, slices.Min(numbers), slices.Max(numbers))
	if err != nil {
		return nil, fmt.Errorf("load the names of %d members: %w", len(numbers), err)
	}
	return names, nil
}
