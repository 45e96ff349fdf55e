package cohort

import (
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// Period is the interval that one HeadCount covers.
type Period string

// Period values. A week runs from Monday to Sunday.
const (
	Day   Period = "DAY"
	Week  Period = "WEEK"
	Month Period = "MONTH"
)

// HeadCount is the number of members who signed at least one day in [From, To].
type HeadCount struct {
	From, To calendar.Date
	Count    int
}

// GetBounds returns the first and the last date of the period that contains date.
func (period Period) GetBounds(date calendar.Date) (from, to calendar.Date) {
	switch period {
	case Week:
		return date.GetWeekStart(), date.GetWeekStart() + 6
	case Month:
		return date.Month().FirstDate(), date.Month().LastDate()
	default:
		return date, date
	}
}

// CountActiveMembers returns a HeadCount for each whole period that overlaps [from, to].
func (s *Store) CountActiveMembers(ctx context.Context, from, to calendar.Date, per Period) ([]HeadCount, error) {
	if err := checkRange(from, to, MaxDates); err != nil {
		return nil, err
	}
	var counts []HeadCount
	for date := from; date <= to; date = counts[len(counts)-1].To + 1 {
		firstDate, lastDate := per.GetBounds(date)
		counts = append(counts, HeadCount{From: firstDate, To: lastDate})
	}
	if per == Day {
		return counts, s.fillDailyCounts(ctx, counts)
	}
	return counts, s.scanSelection(ctx, selection{dates: listDateRange(counts[0].From, counts[len(counts)-1].To)}, func(days dayBitmaps) error {
		for i, period := range counts {
			counts[i].Count += countMembers(days.computeUnion(listDateRange(period.From, period.To)))
		}
		return nil
	})
}

// fillDailyCounts sums the stored chunk sizes, and loads a bitmap only if pending events affect it.
func (s *Store) fillDailyCounts(ctx context.Context, counts []HeadCount) error {
	firstDate := counts[0].From
	return s.db.RunSnapshotTx(ctx, func(snapshot *db.Tx) error {
		states, err := listChunkStates(ctx, snapshot, selection{dates: listDateRange(firstDate, counts[len(counts)-1].To)})
		if err != nil {
			return err
		}
		for _, state := range states {
			if state.isUpToDate() {
				counts[state.day-firstDate].Count += state.size
			}
		}
		changed := slices.DeleteFunc(states, chunkState.isUpToDate)
		return s.visitChunks(ctx, snapshot, changed, func(days dayBitmaps) error {
			for day, members := range days {
				counts[day-firstDate].Count += countMembers(members)
			}
			return nil
		})
	})
}

func checkRange(from, to calendar.Date, maxDays int) error {
	if to < from {
		return apperror.NewBadInputError("END_BEFORE_START", "to ({end}) is before from ({start}).", to, from)
	}
	if days := int(to-from) + 1; days > maxDays {
		return apperror.NewBadInputError("TOO_MANY_DATES", "The range spans {count} days; the most allowed is {max}.", days, maxDays)
	}
	return nil
}

func listDateRange(from, to calendar.Date) []calendar.Date {
	dates := make([]calendar.Date, 0, to-from+1)
	for date := from; date <= to; date++ {
		dates = append(dates, date)
	}
	return dates
}
