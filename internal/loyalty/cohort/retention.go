package cohort

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

const (
	maxRetentionRows    = 366
	maxRetentionColumns = 60
	maxRetentionDay     = 366
)

// Basis selects the members of each row of a retention table.
type Basis string

// Basis values: members whose first signed day is the row's date, or all members who signed it.
const (
	NewMembers    Basis = "NEW"
	ActiveMembers Basis = "ACTIVE"
)

// RetentionQuery requests one row per date in [From, To] and one column per element of Days.
type RetentionQuery struct {
	From, To calendar.Date
	Days     []int
	Basis    Basis
}

// RetentionRow is the retention of the Size members selected for Date.
type RetentionRow struct {
	Date    calendar.Date
	Size    int
	Returns []RetentionCell
}

// RetentionCell counts the members of a row who signed exactly Day days after its date. Count is
// nil until that day, to distinguish an unknown value from 0.
type RetentionCell struct {
	Day   int
	Count *int
	Rate  *float64
}

// ComputeRetention returns the rows of query. Cells for dates after today have a nil Count.
func (s *Store) ComputeRetention(ctx context.Context, query RetentionQuery, today calendar.Date) ([]RetentionRow, error) {
	if err := query.checkFields(); err != nil {
		return nil, err
	}
	rows, dates := query.newEmptyRows(today)
	err := s.scanSelection(ctx, selection{dates: dates, includeEarlier: query.Basis == NewMembers}, func(days dayBitmaps) error {
		query.accumulateChunk(rows, days)
		return nil
	})
	for _, row := range rows {
		for i, cell := range row.Returns {
			if cell.Count != nil && row.Size > 0 {
				row.Returns[i].Rate = new(float64(*cell.Count) / float64(row.Size))
			}
		}
	}
	return rows, err
}

func (q RetentionQuery) checkFields() error {
	if len(q.Days) > maxRetentionColumns {
		return apperror.NewBadInputError("TOO_MANY_ITEMS",
			"days has {count} values; the most allowed is {max}.", len(q.Days), maxRetentionColumns)
	}
	for _, day := range q.Days {
		if day < 1 || day > maxRetentionDay {
			return apperror.NewBadInputError("OUT_OF_RANGE", "Each of days must be from {min} to {max}, not {value}.", 1, maxRetentionDay, day)
		}
	}
	return checkRange(q.From, q.To, maxRetentionRows)
}

// newEmptyRows returns the rows with zero counts, and the dates whose bitmaps they require.
func (q RetentionQuery) newEmptyRows(today calendar.Date) (rows []RetentionRow, dates []calendar.Date) {
	for date := q.From; date <= q.To; date++ {
		row := RetentionRow{Date: date, Returns: make([]RetentionCell, len(q.Days))}
		for i, day := range q.Days {
			row.Returns[i].Day = day
			if returnDate := date + calendar.Date(day); returnDate <= today {
				row.Returns[i].Count = new(0)
				dates = append(dates, returnDate)
			}
		}
		rows, dates = append(rows, row), append(dates, date)
	}
	return rows, sortUnique(dates)
}

// accumulateChunk adds one chunk of members to the counts in rows.
func (q RetentionQuery) accumulateChunk(rows []RetentionRow, days dayBitmaps) {
	var earlierDates []calendar.Date
	for date := range days {
		if date < q.From {
			earlierDates = append(earlierDates, date)
		}
	}
	seen := days.computeUnion(earlierDates)
	for i, row := range rows {
		rowMembers := days.getBitmap(row.Date)
		if q.Basis == NewMembers {
			rowMembers = roaring.AndNot(rowMembers, seen)
			seen.Or(rowMembers)
		}
		rows[i].Size += countMembers(rowMembers)
		for _, cell := range row.Returns {
			if cell.Count != nil {
				*cell.Count += int(rowMembers.AndCardinality(days.getBitmap(row.Date + calendar.Date(cell.Day))))
			}
		}
	}
}
