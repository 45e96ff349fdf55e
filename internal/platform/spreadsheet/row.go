package spreadsheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"
)

// UncomputedFormula is the text of a formula cell that was saved without its result.
const UncomputedFormula = "#NOT_COMPUTED"

var (
	// errorTextPattern matches the formula errors in a text file, whose cells have no type.
	errorTextPattern  = regexp.MustCompile(`^#(N/A|NAME\?|DIV/0!|[A-Z]{3,8}!)$`)
	scientificPattern = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
)

// Row is one row of a file that is read.
type Row struct {
	// Number is the one-based row number that a spreadsheet displays.
	Number int
	// Cells contains the text of each cell, not normalized. A date cell is 2006-01-02, followed by
	// 15:04:05 if it has a time.
	Cells []string
	// IsHidden is true for a worksheet row that a filter or the user has hidden.
	IsHidden bool
	// ErrorIndexes lists the worksheet cells that contain a formula error or UncomputedFormula.
	ErrorIndexes []int
}

// GetCell returns the cell at index, or "" if the row has none.
func (r Row) GetCell(index int) string {
	if index < 0 || index >= len(r.Cells) {
		return ""
	}
	return r.Cells[index]
}

// IsErrorCell reports whether the cell at index contains a formula error or UncomputedFormula.
func (r Row) IsErrorCell(index int) bool {
	text := r.GetCell(index)
	return slices.Contains(r.ErrorIndexes, index) || strings.HasPrefix(text, "#") && errorTextPattern.MatchString(text)
}

// Width returns the number of cells up to and including the last one that is not blank.
func (r Row) Width() int {
	width := len(r.Cells)
	for width > 0 && isBlank(r.Cells[width-1]) {
		width--
	}
	return width
}

// CountValues returns the number of cells that are not blank.
func (r Row) CountValues() (count int) {
	for _, cell := range r.Cells {
		if !isBlank(cell) {
			count++
		}
	}
	return count
}

// FormatColumnName returns the letters of the column at index, which is less than MaxColumns.
func FormatColumnName(index int) string {
	name, _ := excelize.ColumnNumberToName(index + 1) // Fails only for an index out of range.
	return name
}

// IsRoundedNumber reports whether text is a long number that a spreadsheet converted to scientific
// notation, losing its last digits.
func IsRoundedNumber(text string) bool {
	return strings.Contains(text, "+") && scientificPattern.MatchString(text)
}

// NormalizeText trims cell, collapses each run of invisible runes to one space and applies NFC, so
// that cells that look identical compare equal.
func NormalizeText(cell string) string {
	if strings.ContainsFunc(cell, isInvisibleRune) {
		cell = strings.Join(strings.FieldsFunc(cell, isInvisibleRune), " ")
	}
	return norm.NFC.String(cell)
}

func isBlank(cell string) bool { return strings.TrimLeftFunc(cell, isInvisibleRune) == "" }

// isInvisibleRune reports whether r is whitespace, or a zero-width or bidirectional control character
// of the kind found in pasted text.
func isInvisibleRune(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200B' || r == '\u200E' || r == '\u200F' || r == '\uFEFF' || r >= '\u202A' && r <= '\u202E'
}
