// Package spreadsheet reads and writes CSV and XLSX files. Reader accepts the layouts that real files
// have. BuildFile writes string cells that remain text, even if they resemble a formula or a number.
package spreadsheet

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"
	"unicode"

	"luckyday/internal/platform/apperror"
)

// MaxRows is the maximum number of rows after the header, which is close to Excel's limit.
const MaxRows = 1_000_000

// Format is a spreadsheet file format.
type Format string

// The formats.
const (
	XLSX Format = "XLSX"
	CSV  Format = "CSV"
)

// File is an encoded spreadsheet.
type File struct {
	Filename    string
	ContentType string
	Content     []byte
}

// Base64 returns Content in standard base64, as the API sends it.
func (f *File) Base64() string { return base64.StdEncoding.EncodeToString(f.Content) }

// AddRowFunc appends a row. Each cell is a string, an integer, a time.Time, a fmt.Stringer, a *string,
// a *time.Time or nil. A time is written as wall-clock time in its own location.
type AddRowFunc func(cells ...any) error

type encoder interface {
	writeRow(rowNumber int, cells []any) error
	finish() ([]byte, error)
}

// BuildFile encodes header and the rows that writeRows adds. The file name is derived from title.
func BuildFile(format Format, title string, header []string, writeRows func(AddRowFunc) error) (*File, error) {
	file := &File{Filename: buildFilename(title) + "." + strings.ToLower(string(format))}
	var fileEncoder encoder
	switch format {
	case CSV:
		file.ContentType, fileEncoder = "text/csv; charset=utf-8", newCSVEncoder()
	case XLSX:
		workbookEncoder, err := newXLSXEncoder(len(header))
		if err != nil {
			return nil, fmt.Errorf("create workbook: %w", err)
		}
		defer workbookEncoder.file.Close()
		file.ContentType, fileEncoder = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", workbookEncoder
	default:
		return nil, apperror.New(apperror.BadUserInput, "format must be XLSX or CSV.")
	}

	rowCount := 0
	addRow := func(cells ...any) error {
		if rowCount++; rowCount > 1+MaxRows {
			return apperror.NewBadInputError("EXPORT_TOO_LARGE",
				"An export holds at most {max} rows. Page through the list instead.", MaxRows)
		}
		for i, cell := range cells {
			cells[i] = normalizeCell(cell)
		}
		return fileEncoder.writeRow(rowCount, cells)
	}
	headerCells := make([]any, len(header))
	for i, text := range header {
		headerCells[i] = text
	}
	if err := addRow(headerCells...); err != nil {
		return nil, err
	}
	if err := writeRows(addRow); err != nil {
		return nil, err
	}
	var err error
	if file.Content, err = fileEncoder.finish(); err != nil {
		return nil, fmt.Errorf("encode %s file: %w", format, err)
	}
	return file, nil
}

// normalizeCell converts cell to nil, a number, a time.Time or a string.
func normalizeCell(cell any) any {
	switch value := cell.(type) {
	case *string:
		return dereferenceOrNil(value)
	case *time.Time:
		return dereferenceOrNil(value)
	case time.Time:
		return value
	case interface{ String() string }:
		return value.String()
	}
	return cell
}

func dereferenceOrNil[T any](pointer *T) any {
	if pointer == nil {
		return nil
	}
	return *pointer
}

// buildFilename joins the words of title with hyphens, so that the name is valid on every file system.
func buildFilename(title string) string {
	const maxLength = 60
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	if len(words) == 0 {
		return "export"
	}
	name := []rune(strings.Join(words, "-"))
	return string(name[:min(len(name), maxLength)])
}
