package member

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

type archivedYear struct {
	memberNumber int64
	days         calendar.DayBitmap
}

var upsertYears = db.NewBulkInsert("member_year",
	"ON CONFLICT (member, year) DO UPDATE SET days = excluded.days WHERE member_year.days <> excluded.days",
	db.NewColumn("member", "bigint", func(y archivedYear) int64 { return y.memberNumber }),
	db.NewColumn("year", "integer", func(y archivedYear) int32 { return int32(y.days.FindFirstDate().Year()) }),
	db.NewColumn("days", "bytea", func(y archivedYear) []byte { return y.days.Encode() }),
)

// LoadArchives returns the archived days of each member number, for History.RestoreArchive.
func LoadArchives(ctx context.Context, q db.Querier, numbers []int64) (map[int64]calendar.DayBitmap, error) {
	rows, err := q.Query(ctx, `SELECT member, days FROM member_year WHERE member = ANY ($1) ORDER BY member, year`, numbers)
	if err != nil {
		return nil, fmt.Errorf("query archived days: %w", err)
	}
	archives := map[int64]calendar.DayBitmap{}
	var number int64
	var encoded []byte
	_, err = pgx.ForEachRow(rows, []any{&number, &encoded}, func() error {
		year, err := calendar.DecodeDayBitmap(encoded)
		days := archives[number]
		days.MergeMarks(year)
		archives[number] = days
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("scan archived days: %w", err)
	}
	return archives, nil
}

// RestoreHistories loads the archived days of members into their History. It mutates members, so
// they must not come from Store.Get, whose results may be shared between callers.
func RestoreHistories(ctx context.Context, q db.Querier, members ...*Member) error {
	archives, err := LoadArchives(ctx, q, ListNumbers(members))
	if err != nil {
		return err
	}
	for _, m := range members {
		m.History.RestoreArchive(archives[m.Number])
	}
	return nil
}

var archiveTable = &Table[int64, calendar.DayBitmap]{Load: LoadArchives}

// RestoreHistory loads the member's archived days into History. Its error is that of Table.Get.
func (m *LockedMember) RestoreHistory() error {
	if m.History.LoadedFrom == calendar.MinDate {
		return nil
	}
	archived, err := archiveTable.Get(m, m.Number)
	if err == nil {
		m.History.RestoreArchive(archived)
	}
	return err
}

// WithArchive returns a read-only shallow copy of m whose History includes archived.
func (m *Member) WithArchive(archived calendar.DayBitmap) *Member {
	restored := *m
	restored.History.RestoreArchive(archived)
	return &restored
}
