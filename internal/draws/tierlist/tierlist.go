// Package tierlist reads tiers and their prizes from a spreadsheet.
package tierlist

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

// maxRowErrors bounds the user errors of one file.
const maxRowErrors = 20

var (
	// countPattern rejects 1.000, which is 1 or 1000 depending on the locale.
	countPattern = regexp.MustCompile(`^(?:[x×] ?)?([1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:[.,]00?)? ?(?:[名个個人位台份件部张]|pcs)?$`)
	totalLabels  = strings.Fields("total totals grandtotal subtotal sum 合计 合計 总计 總計 小计 小計 共计")
	yesValues    = strings.Fields("yes y true 1 x ✓ ✔ ✔️ √ 是")
	noValues     = append(strings.Fields("no n false 0 - 否"), "")
)

// Row is one tier of a file.
type Row struct {
	// Number is the row number that a spreadsheet displays.
	Number                            int
	Name, PrizeName, PrizeDescription string
	Quantity                          int
	// RoundSize and IsBonus are nil if the file has no such column. RoundSize is 0 for an empty cell.
	RoundSize *int
	IsBonus   *bool
}

// List is the content of a file.
type List struct {
	Rows []Row
	// IgnoredColumns are the headers of the columns that were not read.
	IgnoredColumns []string
}

// Options select the part of a file to read.
type Options struct {
	Encoding, Sheet *string
	// MaxRows is the number of tiers above which the file is rejected.
	MaxRows int
}

// Read returns the tiers in file, or a user error for each of its first invalid rows.
func Read(file io.Reader, options Options) (*List, error) {
	reader, err := spreadsheet.NewReader(file, spreadsheet.ReadOptions{Encoding: options.Encoding, Sheet: options.Sheet, FindHeader: findHeader})
	if err != nil {
		return nil, err
	}
	if !reader.Header.IsComplete {
		return nil, apperror.NewInvalidInputError("file", "NO_TIER_HEADER", "No row has the headers Tier or Prize, and Seats. Add or rename them.")
	}
	header := reader.Head[reader.Header.Index]
	parser := rowParser{header: header, columns: matchColumns(header), isText: reader.IsText()}
	if err := errors.Join(reader.CheckSheetChoice(), parser.columns.checkUnambiguous(header)); err != nil {
		return nil, err
	}
	rows, err := parser.readDataRows(reader, options.MaxRows)
	if err != nil {
		return nil, err
	}
	list := &List{IgnoredColumns: parser.listIgnoredColumns()}
	var rowErrs []error
	for _, row := range rows {
		tier, err := parser.parseRow(row)
		if index := slices.IndexFunc(list.Rows, func(other Row) bool { return other.Matches(tier.Name, tier.PrizeName) }); err == nil && index >= 0 {
			err = apperror.NewInvalidInputError("file", "DUPLICATE_TIER_ROW",
				"Row {row} has the same tier and prize as row {firstRow}. Merge them, or rename one.", row.Number, list.Rows[index].Number)
		}
		if err == nil {
			list.Rows = append(list.Rows, tier)
		} else if len(rowErrs) < maxRowErrors {
			rowErrs = append(rowErrs, err)
		}
	}
	return list, errors.Join(rowErrs...)
}

// Matches reports whether r describes the tier with the given names, ignoring case.
func (r Row) Matches(name, prizeName string) bool {
	return strings.EqualFold(r.Name, name) && strings.EqualFold(r.PrizeName, prizeName)
}

type rowParser struct {
	header  spreadsheet.Row
	columns columnIndexes
	isText  bool
}

// readDataRows returns the rows below the header, without totals and repeated headers.
func (p rowParser) readDataRows(reader *spreadsheet.Reader, maxRows int) (rows []spreadsheet.Row, err error) {
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		if row.Number <= p.header.Number || slices.Equal(row.Cells, p.header.Cells) || isTotalRow(row) {
			continue
		}
		if rows = append(rows, row); len(rows) > maxRows {
			return nil, apperror.NewInvalidInputError("file", "TOO_MANY_TIERS", "An activity may have up to {max} tiers.", maxRows)
		}
	}
	if len(rows) == 0 {
		return nil, apperror.NewInvalidInputError("file", "NO_TIER_ROWS", "The file has a header and no tiers.")
	}
	// A merged count could be each row's or their sum, so only the other columns are filled.
	for _, merged := range reader.MergedRanges() {
		if merged.ColumnIndex != p.columns.getIndex(seatsColumn) {
			fillMergedCells(rows, merged)
		}
	}
	return rows, nil
}

func isTotalRow(row spreadsheet.Row) bool {
	index := slices.IndexFunc(row.Cells, func(cell string) bool { return spreadsheet.NormalizeText(cell) != "" })
	return slices.Contains(totalLabels, spreadsheet.NormalizeHeader(row.GetCell(index)))
}

func fillMergedCells(rows []spreadsheet.Row, merged spreadsheet.MergedRange) {
	var value string
	for i, row := range rows {
		if row.Number == merged.FirstRow {
			value = row.GetCell(merged.ColumnIndex)
		} else if value != "" && row.Number <= merged.LastRow {
			rows[i].Cells = append(rows[i].Cells, make([]string, max(0, merged.ColumnIndex+1-len(row.Cells)))...)
			rows[i].Cells[merged.ColumnIndex] = value
		}
	}
}

func (p rowParser) listIgnoredColumns() (names []string) {
	isRead := map[int]bool{}
	for kind := range p.columns {
		isRead[p.columns.getIndex(kind)] = true
	}
	for index, cell := range p.header.Cells {
		if name := spreadsheet.NormalizeText(cell); name != "" && !isRead[index] {
			names = append(names, name)
		}
	}
	return names
}

// parseRow returns the tier in row, or a user error for its first invalid cell.
func (p rowParser) parseRow(row spreadsheet.Row) (Row, error) {
	switch {
	case row.IsHidden:
		return Row{}, apperror.NewInvalidInputError("file", "HIDDEN_TIER_ROW", "Row {row} is hidden. Show it to import it, or delete it.", row.Number)
	case p.isText && row.Width() > p.header.Width():
		return Row{}, apperror.NewInvalidInputError("file", "TIER_ROW_TOO_WIDE",
			"Row {row} has more cells than the header. Put quotes around text that contains the separator.", row.Number)
	}
	cells := &cellReader{header: p.header, row: row}
	tier := Row{
		Number:           row.Number,
		Name:             cells.readName(p.columns.getIndex(tierColumn, prizeColumn)),
		PrizeName:        cells.readName(p.columns.getIndex(prizeColumn, tierColumn)),
		PrizeDescription: cells.readText(p.columns.getIndex(descriptionColumn), apperror.MaxTextLength),
		Quantity:         cells.readCount(p.columns.getIndex(seatsColumn)),
	}
	if index := p.columns.getIndex(roundSizeColumn); index >= 0 {
		tier.RoundSize = new(0)
		if cell := cells.readFolded(index); !slices.Contains([]string{"", "0", "-", "all", "全部"}, cell) {
			*tier.RoundSize = cells.readCount(index)
		}
	}
	if index := p.columns.getIndex(bonusColumn); index >= 0 {
		tier.IsBonus = new(cells.readYesOrNo(index))
	}
	return tier, cells.firstErr
}

// cellReader parses the cells of one row, and keeps the first error.
type cellReader struct {
	header, row spreadsheet.Row
	firstErr    error
}

func (c *cellReader) recordError(err error) {
	if c.firstErr == nil {
		c.firstErr = err
	}
}

func (c *cellReader) getColumnName(index int) string {
	return spreadsheet.NormalizeText(c.header.GetCell(index))
}

func (c *cellReader) readText(index, maxLength int) string {
	text := spreadsheet.NormalizeText(c.row.GetCell(index))
	if c.row.IsErrorCell(index) || apperror.CheckText("file", text, maxLength) != nil {
		c.recordError(apperror.NewInvalidInputError("file", "TIER_CELL_UNREADABLE",
			"Row {row}: the cell under {column:q} has a formula error, a control character or more than {max} characters.", c.row.Number, c.getColumnName(index), maxLength))
	}
	return text
}

func (c *cellReader) readName(index int) string {
	name := c.readText(index, apperror.MaxNameLength)
	if name == "" {
		c.recordError(apperror.NewInvalidInputError("file", "TIER_CELL_EMPTY", "Row {row}: the cell under {column:q} is empty.", c.row.Number, c.getColumnName(index)))
	}
	return name
}

// readFolded returns a cell with its case and character width folded.
func (c *cellReader) readFolded(index int) string {
	return strings.ToLower(norm.NFKC.String(c.readText(index, apperror.MaxNameLength)))
}

func (c *cellReader) readCount(index int) (count int) {
	text := c.readName(index)
	if match := countPattern.FindStringSubmatch(c.readFolded(index)); match != nil {
		count, _ = strconv.Atoi(strings.NewReplacer(",", "", " ", "").Replace(match[1])) // An overflow yields MaxInt, which is out of range.
	}
	if count < 1 {
		c.recordError(apperror.NewInvalidInputError("file", "TIER_CELL_NOT_COUNT",
			"Row {row}: {value:q} under {column:q} is not a whole number of 1 or more. Write it in digits only.", c.row.Number, text, c.getColumnName(index)))
	}
	return count
}

func (c *cellReader) readYesOrNo(index int) bool {
	value := c.readFolded(index)
	isYes := slices.Contains(yesValues, value)
	if !isYes && !slices.Contains(noValues, value) {
		c.recordError(apperror.NewInvalidInputError("file", "TIER_CELL_NOT_YES_OR_NO",
			"Row {row}: {value:q} under {column:q} is neither yes nor no.", c.row.Number, value, c.getColumnName(index)))
	}
	return isYes
}
