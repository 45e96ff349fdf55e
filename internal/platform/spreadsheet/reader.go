package spreadsheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"luckyday/internal/platform/apperror"
)

const (
	// MaxColumns is the maximum width of a row that is read.
	MaxColumns = 100
	// HeadRowCount is the number of leading non-empty rows that are searched for the header.
	HeadRowCount = 30
)

// ReadOptions control how a file is read.
type ReadOptions struct {
	// Encoding is a WHATWG label, for text that is not UTF-8 and has no byte-order mark.
	Encoding *string
	// Sheet names the worksheet. By default it is the first one with a complete header.
	Sheet *string
	// FindHeader locates the header among the leading non-empty rows. It is called once for each
	// candidate separator or worksheet, and must not modify rows.
	FindHeader func(rows []Row) HeaderLocation
}

// HeaderLocation is the result of ReadOptions.FindHeader.
type HeaderLocation struct {
	// Index is the header's index in the rows that were searched.
	Index int
	// Score ranks the candidate separators. It is 0 if no header was found.
	Score int
	// IsComplete is true if the header has every required column.
	IsComplete bool
}

// Reader streams the non-empty rows of a CSV, TSV or xlsx file. Text is read in constant memory. A
// workbook is held in memory in compressed form, with its shared strings.
type Reader struct {
	// Head contains the first HeadRowCount rows, and Header is the location of the header in it.
	Head   []Row
	Header HeaderLocation
	// Sheets contains the names of the visible worksheets, and Sheet is the one being read. Both are
	// nil for text.
	Sheets []string
	Sheet  *string

	source          rowSource
	ambiguousSheets []string
}

// rowSource returns the next non-empty row, or io.EOF after the last, repeatedly.
type rowSource interface {
	readRow() (Row, error)
}

// NewReader detects the format of file from its content, and reads Head. Invalid content is reported
// as a user error, here or by Rows.
func NewReader(file io.Reader, options ReadOptions) (*Reader, error) {
	buffered := bufio.NewReader(file)
	signature, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("read file signature: %w", err)
	}
	reader := &Reader{}
	switch {
	case bytes.Equal(signature, []byte("PK\x03\x04")):
		err = reader.openWorksheet(buffered, options)
	case bytes.Equal(signature, []byte("\xD0\xCF\x11\xE0")):
		err = apperror.NewInvalidInputError("file", "LEGACY_WORKBOOK",
			"This is an old .xls workbook or one with a password. Save it as .xlsx, without a password.")
	default:
		reader.source, err = openText(buffered, options)
	}
	if err != nil {
		return nil, err
	}
	if reader.Head, err = readHead(reader.source); err != nil {
		return nil, err
	}
	if len(reader.Head) == 0 {
		return nil, apperror.NewInvalidInputError("file", "EMPTY_FILE", "The file is empty.")
	}
	reader.Header = options.FindHeader(reader.Head)
	return reader, nil
}

// readHead reads up to HeadRowCount rows. On error it also returns the rows read so far.
func readHead(source rowSource) (rows []Row, err error) {
	for len(rows) < HeadRowCount {
		row, err := source.readRow()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// Rows yields every non-empty row, starting with those in Head, and stops after an error. It can be
// iterated once. The caller may retain or modify each row.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for _, row := range r.Head {
			if !yield(row, nil) {
				return
			}
		}
		for {
			row, err := r.source.readRow()
			if errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// IsText reports whether the file is delimited text, where an unquoted separator shifts the cells of a row.
func (r *Reader) IsText() bool { return r.Sheet == nil }

// CheckSheetChoice returns a user error if ReadOptions.Sheet was nil and several worksheets qualified.
func (r *Reader) CheckSheetChoice() error {
	if len(r.ambiguousSheets) == 0 {
		return nil
	}
	return apperror.NewInvalidInputError("sheet", "AMBIGUOUS_WORKSHEET",
		"Several worksheets hold a list: {sheets}. Choose the sheet to read.", strings.Join(r.ambiguousSheets, ", "))
}

// MergedRange is a merged cell that spans several rows of one column.
type MergedRange struct {
	ColumnIndex, FirstRow, LastRow int
}

// MergedRanges returns the worksheet's vertically merged cells. The file lists them after the rows, so
// the result is complete only once Rows is exhausted.
func (r *Reader) MergedRanges() []MergedRange {
	if sheet, ok := r.source.(*sheetSource); ok {
		return sheet.mergedRanges
	}
	return nil
}

func newTooManyColumnsError(rowNumber, width int) error {
	return apperror.NewInvalidInputError("file", "ROW_TOO_WIDE", "Row {row} has {count} columns; the most allowed is {max}.", rowNumber, width, MaxColumns)
}
