package history

import (
	"context"
	"encoding/csv"
	"io"
	"strings"
	"unicode/utf8"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
)

// ExportCSV writes every signed day of every member to file, from one database snapshot, in the
// format that Importer reads. It returns the number of data rows.
func ExportCSV(ctx context.Context, database *db.DB, members *member.Store, file io.Writer) (int, error) {
	csvExporter := &exporter{writer: csv.NewWriter(file), formattedDates: map[calendar.Date]string{}}
	if err := csvExporter.writer.Write([]string{"member", "date"}); err != nil {
		return 0, err
	}
	if err := database.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		for lastNumber := int64(0); ; {
			batch, err := members.ListAfter(ctx, tx, lastNumber, memberBatchSize)
			if err != nil || len(batch) == 0 {
				return err
			}
			if err := member.RestoreHistories(ctx, tx, batch...); err != nil {
				return err
			}
			if err := csvExporter.writeMembers(batch); err != nil {
				return err
			}
			lastNumber = batch[len(batch)-1].Number
		}
	}); err != nil {
		return 0, err
	}
	csvExporter.writer.Flush()
	return csvExporter.rowCount, csvExporter.writer.Error()
}

type exporter struct {
	writer         *csv.Writer
	formattedDates map[calendar.Date]string
	rowCount       int
}

func (e *exporter) writeMembers(members []*member.Member) error {
	for _, m := range members {
		row := []string{escapeID(m.ID), ""}
		for date, mark := range m.History.Days.IterateMarks(calendar.MinDate, calendar.MaxDate) {
			if !mark.IsSigned() {
				continue
			}
			if e.formattedDates[date] == "" {
				e.formattedDates[date] = date.String()
			}
			row[1] = e.formattedDates[date]
			if err := e.writer.Write(row); err != nil {
				return err
			}
			e.rowCount++
		}
	}
	return nil
}

// escapeID prefixes id with an apostrophe if a spreadsheet would evaluate it as a formula, or if an import
// would otherwise alter or reject it.
func escapeID(id string) string {
	firstRune, _ := utf8.DecodeRuneInString(id)
	if strings.TrimSpace(id) != id || spreadsheet.IsRoundedNumber(id) || isPlaceholderID(id) || strings.ContainsRune("'#=+-@＝＋－＠", firstRune) {
		id = "'" + id
	}
	return spreadsheet.EscapeEmbeddedFormulas(id)
}
