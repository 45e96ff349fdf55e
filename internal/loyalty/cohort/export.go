package cohort

import (
	"context"
	"slices"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

const exportBatchSize = 5000

var exportHeader = []string{"Member", "Name", "Email", "Phone", "Days signed", "Streak", "Balance", "Status"}

// BuildExport returns a spreadsheet of the matching members, by ascending number. "Days signed" counts
// the dates that the filter names.
func (c *Cohort) BuildExport(ctx context.Context, members *member.Store, format spreadsheet.Format) (*spreadsheet.File, error) {
	// The scan ends before members are loaded, so that the export holds one connection at a time.
	var numbers []int64
	dayCounts := map[int64]int{}
	if err := c.store.ForEachMember(ctx, c.filter, func(number int64, daysSigned int) error {
		if len(numbers) == spreadsheet.MaxRows {
			return apperror.NewBadInputError("COHORT_TOO_LARGE_TO_EXPORT", "An export holds at most {max} members. Narrow the filter.", spreadsheet.MaxRows)
		}
		numbers, dayCounts[number] = append(numbers, number), daysSigned
		return nil
	}); err != nil {
		return nil, err
	}
	return spreadsheet.BuildFile(format, "cohort", exportHeader, func(addRow spreadsheet.AddRowFunc) error {
		for batchNumbers := range slices.Chunk(numbers, exportBatchSize) {
			batch, err := members.ListByNumbers(ctx, c.store.db, batchNumbers)
			if err != nil {
				return err
			}
			for _, m := range batch {
				status := "Active"
				if m.Suspended {
					status = "Suspended"
				}
				if err := addRow(m.ID, m.DisplayName, m.Email, m.Phone, dayCounts[m.Number], m.History.GetCurrentStreak(m.Today), points.GetBalance(m), status); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
