package points

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// Erasure is the kind of the last entry of an erased member. It removes their balance and pending points, so that
// the sum of the whole ledger is what members hold.
const Erasure Kind = "ERASURE"

// SettleBeforeErasure writes the due entries of the locked member m, which CloseLedger would otherwise absorb.
func SettleBeforeErasure(ctx context.Context, members *member.Store, tx *db.Tx, m *member.Member) error {
	if IsSettled(m) {
		return nil
	}
	_, err := member.ExecuteInTx(ctx, members, tx, newSettleCommand(m.Number))
	return err
}

// CloseLedger appends the Erasure entry of m, whose row tx has deleted, unless m held no points.
func CloseLedger(ctx context.Context, tx *db.Tx, m *member.Member) error {
	return closeLedgers(ctx, tx, m.Number, m.Number, &m.Now, &m.Today)
}

// CloseAbandonedLedgers is CloseLedger for the members from firstNumber to lastNumber that an earlier release
// erased. The time of that was not stored, so each entry is dated like the member's latest.
func CloseAbandonedLedgers(ctx context.Context, tx *db.Tx, firstNumber, lastNumber int64) error {
	return closeLedgers(ctx, tx, firstNumber, lastNumber, nil, nil)
}

func closeLedgers(ctx context.Context, tx *db.Tx, firstNumber, lastNumber int64, createdAt *time.Time, madeOn *calendar.Date) error {
	events, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (journal.Event, error) {
		event := journal.Event{Kind: journal.EntryAdded}
		err := row.Scan(&event.Member, &event.Subject)
		return event, err
	}, `
		INSERT INTO ledger_entry (member, seq, kind, amount, pending, balance_after, created_at, made_on, time_zone, note)
		SELECT member, max(seq) + 1, $3::text, -sum(amount), nullif(-sum(pending), 0), 0, coalesce($4, max(created_at)), coalesce($5, max(made_on)), 'UTC', ''
		FROM ledger_entry WHERE member BETWEEN $1 AND $2 GROUP BY member
		HAVING (sum(amount) <> 0 OR sum(pending) <> 0) AND NOT EXISTS (SELECT FROM member WHERE number = ledger_entry.member)
		RETURNING member, seq`, pgx.QueryExecModeCacheDescribe, firstNumber, lastNumber, Erasure, createdAt, (*int32)(madeOn))
	if err != nil {
		return fmt.Errorf("close the ledgers of erased members %d to %d: %w", firstNumber, lastNumber, err)
	}
	journal.EmitEvents(tx, events...)
	return nil
}
