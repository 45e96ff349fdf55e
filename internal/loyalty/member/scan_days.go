package member

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// ScanDaysForReference calls visit, in no particular order, for each member who is not suspended and may have signed
// minDays days since from. It calls QueueLockForReferences, and then reads one snapshot. days covers the dates since
// from, and is valid only during the call.
func ScanDaysForReference(ctx context.Context, tx *db.Tx, from calendar.Date, minDays int, visit func(number int64, displayName string, days calendar.DayBitmap) error) error {
	QueueLockForReferences(tx)
	rows, err := tx.Query(ctx, `
		SELECT number, display_name, days, days_from, CASE WHEN days_from > $1 THEN ARRAY (SELECT days FROM member_year WHERE member = number) END
		FROM member WHERE last_marked >= $1::integer + $2::integer - 1 AND total >= $2 AND NOT suspended`, from, minDays)
	if err != nil {
		return fmt.Errorf("query days since %s: %w", from, err)
	}
	var number int64
	var displayName string
	var encoded pgtype.DriverBytes
	var loadedFrom int32
	var encodedYears [][]byte
	_, err = pgx.ForEachRow(rows, []any{&number, &displayName, &encoded, &loadedFrom, &encodedYears}, func() error {
		days, err := calendar.DecodeDayBitmap(encoded)
		if err != nil {
			return fmt.Errorf("decode days of member %d: %w", number, err)
		}
		for _, encodedYear := range encodedYears {
			year, err := calendar.DecodeDayBitmap(encodedYear)
			if err != nil {
				return fmt.Errorf("decode archived days of member %d: %w", number, err)
			}
			history := calendar.History{Days: days, LoadedFrom: calendar.Date(loadedFrom)}
			history.RestoreArchive(year)
			days = history.Days
		}
		return visit(number, displayName, days)
	})
	return err
}
