// Package roster parses lists of people from xlsx, CSV and TSV files, and matches them with the people
// who are already stored. It stores nothing, and reports ambiguous input instead of guessing.
package roster

import (
	"io"
	"slices"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

// Size limits of a roster file.
const (
	MaxFileBytes = 32 << 20
	MaxRows      = 250_000
)

const (
	sampleRowCount = 20
	// maxRecords allows for the titles and the header above MaxRows rows.
	maxRecords = spreadsheet.HeadRowCount + MaxRows
)

// Options overrides how a file is parsed. With the zero value, everything is detected from the file.
type Options struct {
	// Encoding is a WHATWG label, for text that is not UTF-8 and has no byte-order mark.
	Encoding *string
	Sheet    *string
	// HeaderRow is one-based; 0 means that the file has no header.
	HeaderRow *int
	Columns   []ColumnMapping
	// IncludeHiddenRows is required if a worksheet hides rows of the list.
	IncludeHiddenRows *bool
	// ValidateRow, if not nil, applies the caller's validation to each row. The field of a user error
	// determines the column of the reported problem.
	ValidateRow func(*Row) error
}

// ColumnMapping assigns Role to the column at Index, overriding inference from the header.
type ColumnMapping struct {
	Index int
	Role  Role
}

// Roster is a parsed file. Its Rows may be imported only if ProblemCount is 0.
type Roster struct {
	Sheets              []string
	Sheet               *string
	HeaderRow, FirstRow int
	Columns             []Column
	Rows                []Row
	HiddenRowCount      int
	// MergedRowCount is the number of rows that were merged into a later row of the same person.
	MergedRowCount int
	// Problems and Warnings contain the first maxProblems of each; the counts include all.
	Problems, Warnings         []Problem
	ProblemCount, WarningCount int
}

// Read parses file, detecting its format from the content. It returns an error if the file cannot be
// parsed as a table or options do not match it. Invalid data within the table is reported in
// Roster.Problems.
func Read(file io.Reader, options Options) (*Roster, error) {
	reader, records, err := readRecords(file, options)
	if err != nil {
		return nil, err
	}
	roster := &Roster{Sheets: reader.Sheets, Sheet: reader.Sheet}
	roster.addError(0, nil, reader.CheckSheetChoice())
	if reader.Header.Score == 0 && !slices.ContainsFunc(options.Columns, func(c ColumnMapping) bool { return c.Index > 0 }) {
		if records = splitInlineLists(records); len(records) > maxRecords {
			return nil, newTooManyRowsError()
		}
	}
	if len(records) > 0 {
		roster.FirstRow = records[0].number
	}
	header, body, err := roster.splitAtHeader(records, options.HeaderRow)
	if err != nil {
		return nil, err
	}
	if body = roster.selectTableRows(header, body); len(body) > MaxRows {
		return nil, newTooManyRowsError()
	}
	if err := roster.assignRoles(header, body, options.Columns); err != nil {
		return nil, err
	}
	if err := fillMergedCells(body, reader.MergedRanges(), roster.Columns); err != nil {
		return nil, err
	}
	body = roster.filterHiddenRows(body, options.IncludeHiddenRows)
	if reader.IsText() && roster.HeaderRow > 0 {
		roster.checkRowWidths(header, body)
	}
	roster.parseRows(body, options.ValidateRow)
	return roster, nil
}

// RowCount returns the number of people in the file.
func (r *Roster) RowCount() int { return len(r.Rows) }

// Sample returns the first sampleRowCount rows.
func (r *Roster) Sample() []Row { return r.Rows[:min(len(r.Rows), sampleRowCount)] }

func (r *Roster) filterHiddenRows(body []record, include *bool) []record {
	firstIndex := slices.IndexFunc(body, func(row record) bool { return row.isHidden })
	if firstIndex < 0 {
		return body
	}
	visible := slices.DeleteFunc(slices.Clone(body), func(row record) bool { return row.isHidden })
	r.HiddenRowCount = len(body) - len(visible)
	if include == nil {
		r.addProblem(0, nil, apperror.NewInvalidInputError("includeHiddenRows", "HIDDEN_ROWS",
			"The worksheet hides {count} of its rows, starting at row {firstRow}. Set includeHiddenRows to say whether they take part.",
			r.HiddenRowCount, body[firstIndex].number))
	} else if *include {
		return body
	}
	return visible
}

// checkRowWidths reports the rows of a text file in which an unquoted separator has shifted the cells.
func (r *Roster) checkRowWidths(header header, body []record) {
	for _, row := range body {
		if row.width() > len(header.titles) {
			r.addProblem(row.number, nil, apperror.NewInvalidInputError("file", "ROW_WIDER_THAN_HEADER",
				"It has more cells than the header. Put a value that contains the separator in quotes."))
		}
	}
}

func newTooManyRowsError() error {
	return apperror.NewInvalidInputError("file", "ROSTER_TOO_LONG", "The file lists more than {max} people. Split it and import the parts in turn.", MaxRows)
}
