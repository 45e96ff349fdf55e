package roster

import (
	"io"
	"slices"
	"strings"

	"luckyday/internal/platform/spreadsheet"
)

// cellDelimiter cannot occur in a cell: the reader rejects NUL in text, and XML cannot contain it.
const cellDelimiter = "\x00"

// record is one non-empty row of normalized cells. They are packed in one string, because a slice
// costs 16 bytes for each cell, which is many times the size of a file of short values.
type record struct {
	number       int
	packedCells  string
	errorIndexes []int
	isHidden     bool
}

func readRecords(file io.Reader, options Options) (reader *spreadsheet.Reader, records []record, err error) {
	limited := &io.LimitedReader{R: file, N: MaxFileBytes + 1}
	defer func() {
		if limited.N == 0 { // This takes precedence over an error that the truncation caused.
			err = spreadsheet.NewFileSizeError(MaxFileBytes)
		}
	}()
	reader, err = spreadsheet.NewReader(limited, spreadsheet.ReadOptions{Encoding: options.Encoding, Sheet: options.Sheet, FindHeader: findHeader})
	if err != nil {
		return nil, nil, err
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, nil, err
		}
		if len(records) == maxRecords {
			return nil, nil, newTooManyRowsError()
		}
		for i, cell := range row.Cells {
			if reader.IsText() {
				cell = spreadsheet.UnescapeCSVText(cell)
			}
			row.Cells[i] = spreadsheet.NormalizeText(cell)
		}
		if row.Width() > 0 {
			records = append(records, packRow(row))
		}
	}
	return reader, records, nil
}

func packRow(row spreadsheet.Row) record {
	return record{number: row.Number, packedCells: strings.Join(row.Cells, cellDelimiter), errorIndexes: row.ErrorIndexes, isHidden: row.IsHidden}
}

func (r record) unpack() spreadsheet.Row {
	return spreadsheet.Row{Number: r.number, Cells: strings.Split(r.packedCells, cellDelimiter), ErrorIndexes: r.errorIndexes, IsHidden: r.isHidden}
}

// trimmedCells returns packedCells without the trailing empty cells.
func (r record) trimmedCells() string { return strings.TrimRight(r.packedCells, cellDelimiter) }

// width returns the number of cells up to and including the last non-empty one.
func (r record) width() int { return 1 + strings.Count(r.trimmedCells(), cellDelimiter) }

// getFirstValue returns the first non-empty cell, and whether it is the only one.
func (r record) getFirstValue() (value string, isOnlyValue bool) {
	value, _, hasMore := strings.Cut(strings.Trim(r.packedCells, cellDelimiter), cellDelimiter)
	return value, !hasMore
}

// fillEmptyCell sets the cell of target at index to that of source, unless it has a value.
func fillEmptyCell(target *spreadsheet.Row, source spreadsheet.Row, index int) {
	if target.GetCell(index) == "" && source.GetCell(index) != "" && !source.IsErrorCell(index) {
		target.Cells = append(target.Cells, make([]string, max(0, index+1-len(target.Cells)))...)
		target.Cells[index] = source.Cells[index]
	}
}

// fillMergedCells copies the value of a merged cell, such as a department, to each row that it spans.
// Only Extra columns are filled: copying a name would create a duplicate person.
func fillMergedCells(body []record, ranges []spreadsheet.MergedRange, columns []Column) error {
	filledBytes := 0
	for _, merged := range ranges {
		firstIndex, found := slices.BinarySearchFunc(body, merged.FirstRow, func(row record, number int) int { return row.number - number })
		if !found || !slices.ContainsFunc(columns, func(c Column) bool { return c.Index == merged.ColumnIndex && c.Role == Extra }) {
			continue
		}
		source := body[firstIndex].unpack()
		for index := firstIndex + 1; index < len(body) && body[index].number <= merged.LastRow; index++ {
			row := body[index].unpack()
			if source.GetCell(merged.ColumnIndex) == "" || source.IsErrorCell(merged.ColumnIndex) || row.GetCell(merged.ColumnIndex) != "" {
				break
			}
			if filledBytes += len(source.Cells[merged.ColumnIndex]); filledBytes > spreadsheet.MaxUnpackedBytes {
				return spreadsheet.NewFileSizeError(spreadsheet.MaxUnpackedBytes)
			}
			fillEmptyCell(&row, source, merged.ColumnIndex)
			body[index] = packRow(row)
		}
	}
	return nil
}
