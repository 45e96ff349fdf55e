package points

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// Record is a ledger entry in a personal data export.
type Record struct {
	ID           string    `json:"id"`
	Kind         Kind      `json:"kind"`
	Amount       int64     `json:"amount"`
	BalanceAfter int64     `json:"balanceAfter"`
	Date         string    `json:"date,omitempty"`
	Note         string    `json:"note,omitempty"`
	TimeZone     string    `json:"timeZone"`
	CreatedAt    time.Time `json:"createdAt"`

	PendingAmount   int64   `json:"pendingAmount,omitempty"`
	AvailableOn     string  `json:"availableOn,omitempty"`
	OriginalEntryID *string `json:"originalEntryId,omitempty"`
	Shortfall       int64   `json:"shortfall,omitempty"`
	ExpiredAmount   int64   `json:"expiredAmount,omitempty"`

	MultiplierPercent *int `json:"multiplierPercent,omitempty"`
}

// ExportMember returns a member's whole ledger, oldest first.
func ExportMember(ctx context.Context, q db.Querier, number int64) ([]Record, error) {
	records, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (Record, error) {
		e, err := scanEntry(row)
		record := Record{
			ID: e.ID(), Kind: e.Kind, Amount: e.Amount, BalanceAfter: e.BalanceAfter, Note: e.Note, TimeZone: e.TimeZone, CreatedAt: e.CreatedAt,
			PendingAmount: e.PendingAmount, OriginalEntryID: e.OriginalEntryID(), Shortfall: e.Shortfall, ExpiredAmount: e.ExpiredAmount,
			MultiplierPercent: e.MultiplierPercent,
		}
		if e.Date != nil {
			record.Date = e.Date.String()
		}
		if e.AvailableOn != nil {
			record.AvailableOn = e.AvailableOn.String()
		}
		return record, err
	}, `SELECT `+entryColumns+` FROM ledger_entry WHERE member = $1 ORDER BY seq`, number)
	if err != nil {
		return nil, fmt.Errorf("export ledger of member %d: %w", number, err)
	}
	return records, nil
}

// EraseMember clears the columns that may hold personal data. Amounts are kept, so that the ledger
// stays consistent.
func EraseMember(tx *db.Tx, number int64) {
	tx.Queue(`UPDATE ledger_entry SET note = '', time_zone = 'UTC' WHERE member = $1`, number)
}
