package member

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// StreakEnding is a missed day that ended a streak at instant At.
type StreakEnding struct {
	Member int64
	Date   calendar.Date
	At     time.Time
}

// LoadStreakEndings returns the endings later than since of each of members, by member number and in
// ascending order. It includes those that no write has stored yet, and omits those that a make-up, an
// import or a late sign-in has mended.
func LoadStreakEndings(ctx context.Context, q db.Querier, members []*Member, since time.Time) (map[int64][]StreakEnding, error) {
	if len(members) == 0 {
		return nil, nil
	}
	numbers := ListNumbers(members)
	var endings []StreakEnding
	for _, m := range members {
		for _, note := range m.notes {
			if note.Kind == StreakEnded && note.At.After(since) {
				endings = append(endings, StreakEnding{Member: m.Number, Date: note.Date, At: note.At})
			}
		}
	}
	stored, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[StreakEnding],
		`SELECT member, date, at FROM member_note WHERE member = ANY ($1) AND kind = $2 AND at > $3`, numbers, StreakEnded, since)
	if err != nil {
		return nil, fmt.Errorf("load streak endings of %d members: %w", len(members), err)
	}
	endingsByNumber := map[int64][]StreakEnding{}
	for _, ending := range slices.Concat(stored, endings) {
		endingsByNumber[ending.Member] = append(endingsByNumber[ending.Member], ending)
	}
	for _, m := range members {
		endingsByNumber[m.Number] = m.removeMendedEndings(endingsByNumber[m.Number])
	}
	return endingsByNumber, nil
}

// removeMendedEndings sorts endings, and retains the last one of each run that has ended.
func (m *Member) removeMendedEndings(endings []StreakEnding) (retained []StreakEnding) {
	slices.SortFunc(endings, func(a, b StreakEnding) int { return int(a.Date - b.Date) })
	for i, ending := range endings {
		missedDate := m.FindUnmarkedDate(ending.Date)
		if missedDate < m.Today && (i+1 == len(endings) || endings[i+1].Date > missedDate) {
			retained = append(retained, ending)
		}
	}
	return retained
}
