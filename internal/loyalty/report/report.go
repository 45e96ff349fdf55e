// Package report sums the ledger and task completions by day, and indexes the whole ledger by day.
//
// ConsumeEvents counts each new entry once, in the transaction that deletes its event from the journal, and
// BackfillHistory counts the entries that are older than these tables. An entry counts on its made_on: the
// member's own date, which never changes.
package report

import (
	"sort"

	"golang.org/x/sync/singleflight"

	"luckyday/db"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
	"luckyday/internal/platform/spreadsheet"
)

// Store builds reports. It must not be copied.
type Store struct {
	DB           *db.DB
	Settings     *settings.Store
	Rules        *rules.Store
	Ledger       *points.Ledger
	Campaigns    *campaign.Store
	Cohorts      *cohort.Store
	Leaderboards *leaderboard.Store

	settleGroup singleflight.Group
}

// DateRange is an inclusive range of dates.
type DateRange = cohort.DateRange

// findPeriodIndex returns the index of the element of the ascending periods that contains date.
func findPeriodIndex(periods []DateRange, date calendar.Date) int {
	return sort.Search(len(periods), func(i int) bool { return date <= periods[i].To })
}

// formatTitle returns the title of an export, from which its file name is derived.
func formatTitle(subject string, dates DateRange) string {
	return subject + " " + dates.From.String() + " to " + dates.To.String()
}

func buildFile(format spreadsheet.Format, title string, header []string, rows [][]any) (*spreadsheet.File, error) {
	return spreadsheet.BuildFile(format, title, header, func(addRow spreadsheet.AddRowFunc) error {
		for _, cells := range rows {
			if err := addRow(cells...); err != nil {
				return err
			}
		}
		return nil
	})
}
