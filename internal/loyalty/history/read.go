package history

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
)

// Options say how to read and import a file of sign-ins.
type Options struct {
	FileOptions
	// DryRun counts the new days without storing them.
	DryRun    bool
	DateOrder DateOrder
	// TimeZone converts instants to dates. A time without a zone is taken as the member's local time.
	TimeZone *string
	// DateColumn names the column of dates, where the header leaves that open.
	DateColumn *string
	// StatusColumn names a column that says whether each day was done. The other days are skipped.
	StatusColumn *string
	// ImportAllRows declares that no column says that.
	ImportAllRows bool
}

// signInReader reads the member id and the date of each row.
type signInReader struct {
	*table
	dates     *dateParser
	dateIndex int
	// statusIndex is -1 unless Options.StatusColumn is set. Otherwise each of watchedColumns could be one.
	statusIndex    int
	watchedColumns []*watchedColumn
	// isStatusInverted is set under a header such as "missed".
	isStatusInverted bool
}

type watchedColumn struct {
	index int
	// hasStatusHeader makes a blank or unrecognized cell negative too, as in a sheet of ticks.
	hasStatusHeader  bool
	firstNegativeRow spreadsheet.Row
	hasOtherValues   bool
}

// openSignIns reads the head of file and selects its columns. dayStartHour applies to instants.
func openSignIns(file io.Reader, options Options, dayStartHour int) (r *signInReader, err error) {
	r = &signInReader{statusIndex: -1}
	if r.dates, err = newDateParser(options.DateOrder, options.TimeZone, dayStartHour); err != nil {
		return nil, err
	}
	isDataRow := func(row spreadsheet.Row) bool { return looksLikeDate(row.GetCell(1)) }
	if r.table, err = openTable(file, options.FileOptions, isDataRow, dateColumn, timestampColumn); err != nil {
		return nil, err
	}
	if r.dateIndex, err = r.selectDateColumn(options.DateColumn); err != nil {
		return nil, err
	}
	if options.StatusColumn != nil {
		r.statusIndex, err = r.findColumnByName("statusColumn", *options.StatusColumn)
		r.isStatusInverted = parseStatus(r.header.GetCell(r.statusIndex)) == negativeStatus
		return r, err
	}
	for index, header := range r.header.Cells {
		kind := r.getColumnKind(index)
		// A column of row numbers may start at 0, and often has no header.
		if !options.ImportAllRows && index != r.memberIndex && index != r.dateIndex && kind != rowIDColumn && strings.TrimSpace(header) != "" {
			r.watchedColumns = append(r.watchedColumns, &watchedColumn{index: index, hasStatusHeader: kind == statusColumn})
		}
	}
	return r, nil
}

// selectDateColumn prefers a column headed as the date, and otherwise takes the only one that holds dates.
func (r *signInReader) selectDateColumn(name *string) (int, error) {
	if name != nil {
		return r.findColumnByName("dateColumn", *name)
	}
	if r.header.Number == 0 {
		return 1, nil
	}
	indexes := findColumns(r.header, dateColumn)
	if len(indexes) == 0 {
		indexes = r.detectDateColumns()
	}
	switch len(indexes) {
	case 0:
		return 0, apperror.NewInvalidInputError("dateColumn", "NO_DATE_COLUMN", "No column is headed date, and none holds only dates. Say which has the dates.")
	case 1:
		return indexes[0], nil
	}
	names := make([]string, len(indexes))
	for i, index := range indexes {
		names[i] = r.getColumnName(index)
	}
	return 0, apperror.NewInvalidInputError("dateColumn", "AMBIGUOUS_DATE_COLUMN",
		"Several columns hold dates: {columns}. Say which is the day of the sign-in.", strings.Join(names, ", "))
}

// detectDateColumns returns the indexes of the timestamp columns, and of those whose first rows are all dates.
func (r *signInReader) detectDateColumns() (indexes []int) {
	rows := r.listHeadRows()
	for index := range r.header.Cells {
		hasDates := len(rows) > 0 && !slices.ContainsFunc(rows, func(row spreadsheet.Row) bool { return !looksLikeDate(row.GetCell(index)) })
		if kind := r.getColumnKind(index); kind == timestampColumn || hasDates && index != r.memberIndex && kind != auditColumn && kind != rowIDColumn {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// readRows calls visit for each day that was done, and returns the number of other rows. An error may
// follow any number of calls, so the caller must not store rows until it has returned.
func (r *signInReader) readRows(visit func(row memberRow, date calendar.Date) error) (skippedCount int, err error) {
	for row, err := range r.iterateRows() {
		if err != nil {
			return 0, err
		}
		isDone, err := r.readStatus(row.Row)
		if err != nil {
			return 0, err
		}
		if !isDone {
			skippedCount++
			continue
		}
		date, err := r.dates.parseDate(row.Number, row.GetCell(r.dateIndex))
		if err = cmp.Or(r.checkWatchedColumns(row.Row), err); err != nil {
			return 0, err
		}
		if err := visit(row, date); err != nil {
			return 0, err
		}
	}
	return skippedCount, nil
}

// readStatus reports whether the day in row was done.
func (r *signInReader) readStatus(row spreadsheet.Row) (bool, error) {
	if r.statusIndex < 0 {
		return true, nil
	}
	cell := row.GetCell(r.statusIndex)
	status := parseStatus(cell)
	if status == unknownStatus {
		return false, apperror.NewInvalidInputError("file", "UNKNOWN_STATUS",
			"Row {row}: {value:q} does not say whether the day was done. Replace it with 1 or 0.", row.Number, cell)
	}
	return (status == positiveStatus) != r.isStatusInverted, nil
}

// checkWatchedColumns returns a user error once a column appears to say that some days were not done. Under
// any header but a status, a column that is negative in every row, such as deleted = 0, says nothing.
func (r *signInReader) checkWatchedColumns(row spreadsheet.Row) error {
	for _, column := range r.watchedColumns {
		cell := row.GetCell(column.index)
		if status := parseStatus(cell); status == positiveStatus || status != negativeStatus && !column.hasStatusHeader {
			column.hasOtherValues = true
		} else if column.firstNegativeRow.Number == 0 {
			column.firstNegativeRow = row
		}
		negativeRow := column.firstNegativeRow
		if negativeRow.Number > 0 && (column.hasOtherValues || column.hasStatusHeader && strings.TrimSpace(cell) != "") {
			return apperror.NewInvalidInputError("statusColumn", "POSSIBLE_STATUS_COLUMN",
				"Row {row} has {value:q} in the column {column:q}, so that day may not have been done. Name it as the status column to skip such rows, or import all rows.",
				negativeRow.Number, negativeRow.GetCell(column.index), r.getColumnName(column.index))
		}
	}
	return nil
}
