package spreadsheet

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// escapedCharacterPattern matches the xlsx escape for a character that XML cannot represent, such as
// _x000D_.
var escapedCharacterPattern = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// sheetSource streams the rows of one worksheet.
type sheetSource struct {
	book    *workbook
	decoder *xml.Decoder
	// err is the result of every later call to readRow, if not nil.
	err error

	row          Row
	columnNumber int
	mergedRanges []MergedRange
	// textBytes is limited, because a small workbook can reference one long string any number of times.
	textBytes int
}

func (b *workbook) newSheetSource(name string) *sheetSource {
	source := &sheetSource{book: b}
	var err error
	if source.decoder, err = b.openPart(b.sheetPaths[name]); err != nil {
		source.err = toWorkbookError(err)
	}
	return source
}

func (s *sheetSource) readRow() (Row, error) {
	for s.err == nil {
		token, err := s.decoder.RawToken()
		switch element := token.(type) {
		case xml.StartElement:
			err = s.handleStartElement(element)
		case xml.EndElement:
			if element.Name.Local == "row" && s.row.Width() > 0 {
				return s.row, nil
			} else if element.Name.Local == "worksheet" {
				s.err = io.EOF
			}
		}
		if err != nil {
			s.err = toWorkbookError(err)
		}
	}
	return Row{}, s.err
}

// handleStartElement processes a row, c or mergeCell element. A row or a cell without the "r"
// attribute directly follows the previous one, as the format specifies.
func (s *sheetSource) handleStartElement(element xml.StartElement) (err error) {
	reference := getAttribute(element, "r")
	switch element.Name.Local {
	case "row":
		hidden := getAttribute(element, "hidden")
		s.row = Row{Number: s.row.Number + 1, Cells: make([]string, 0, len(s.row.Cells)), IsHidden: hidden == "1" || hidden == "true"}
		if s.columnNumber = 0; reference != "" {
			s.row.Number, err = strconv.Atoi(reference)
		}
	case "c":
		if s.columnNumber++; reference != "" {
			if s.columnNumber, _, err = excelize.CellNameToCoordinates(reference); err != nil {
				return err
			}
		}
		return s.addCell(element)
	case "mergeCell":
		from, to, _ := strings.Cut(getAttribute(element, "ref"), ":")
		column, firstRow, fromErr := excelize.CellNameToCoordinates(from)
		_, lastRow, toErr := excelize.CellNameToCoordinates(to)
		if fromErr == nil && toErr == nil && lastRow > firstRow {
			s.mergedRanges = append(s.mergedRanges, MergedRange{ColumnIndex: column - 1, FirstRow: firstRow, LastRow: lastRow})
		}
	}
	return err
}

func (s *sheetSource) addCell(element xml.StartElement) error {
	cell, err := readCell(s.decoder, element)
	if err != nil {
		return err
	}
	text, err := s.book.formatCell(cell)
	if text == "" || err != nil {
		return err
	}
	if s.columnNumber > MaxColumns {
		return newTooManyColumnsError(s.row.Number, s.columnNumber)
	}
	if s.textBytes += len(text); s.textBytes > MaxUnpackedBytes {
		return newUnpackedSizeError()
	}
	for len(s.row.Cells) < s.columnNumber {
		s.row.Cells = append(s.row.Cells, "")
	}
	s.row.Cells[s.columnNumber-1] = text
	if cell.kind == "e" || cell.text == "" {
		s.row.ErrorIndexes = append(s.row.ErrorIndexes, s.columnNumber-1)
	}
	return nil
}

// rawCell is a cell as stored in the XML, before formatting.
type rawCell struct {
	kind, text           string
	style                int
	hasFormula, hasValue bool
}

// formatCell returns the text of cell. For a formula, that is its cached result.
func (b *workbook) formatCell(cell rawCell) (string, error) {
	switch {
	case cell.text == "":
		// Only a string formula can have an empty result.
		if cell.hasFormula && (cell.kind != "str" || !cell.hasValue) {
			return UncomputedFormula, nil
		}
		return "", nil
	case cell.kind == "s":
		return b.sharedStrings.getString(cell.text)
	case cell.kind == "b":
		return strings.ToUpper(strconv.FormatBool(cell.text == "1" || cell.text == "true")), nil
	case cell.kind == "" || cell.kind == "n":
		return b.formats.formatNumber(cell.text, cell.style)
	}
	return cell.text, nil
}

// readCell reads up to the end tag of a cell or a shared string, and concatenates its rich text runs.
// A cell that has both a <v> value and an inline string yields the one that its type selects.
func readCell(decoder *xml.Decoder, start xml.StartElement) (rawCell, error) {
	cell := rawCell{kind: getAttribute(start, "t")}
	if style := getAttribute(start, "s"); style != "" {
		cell.style, _ = strconv.Atoi(style) // An invalid index selects the default style.
	}
	var value, inlineText []byte
	var elementName string
	var inPhoneticRun bool
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return cell, err
		}
		switch element := token.(type) {
		case xml.StartElement:
			elementName = element.Name.Local
			inPhoneticRun = inPhoneticRun || elementName == "rPh"
			cell.hasValue = cell.hasValue || elementName == "v" || elementName == "t"
			cell.hasFormula = cell.hasFormula || elementName == "f"
		case xml.CharData:
			if elementName == "v" {
				value = append(value, element...)
			} else if elementName == "t" && !inPhoneticRun {
				inlineText = append(inlineText, element...)
			}
		case xml.EndElement:
			if element.Name == start.Name {
				if len(value) == 0 || cell.kind == "inlineStr" && len(inlineText) > 0 {
					value = inlineText
				}
				cell.text = unescapeCharacters(string(value))
				return cell, nil
			}
			elementName, inPhoneticRun = "", inPhoneticRun && element.Name.Local != "rPh"
		}
	}
}

// stringTable stores a workbook's shared strings contiguously, at four bytes of overhead each.
type stringTable struct {
	text strings.Builder
	// offsets[i] and offsets[i+1] delimit string i.
	offsets []uint32
}

func (t *stringTable) readFrom(decoder *xml.Decoder) error {
	t.offsets = []uint32{0}
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "si" {
			shared, err := readCell(decoder, element)
			if err != nil {
				return err
			}
			t.text.WriteString(shared.text)
			t.offsets = append(t.offsets, uint32(t.text.Len()))
		}
	}
}

func (t *stringTable) getString(indexText string) (string, error) {
	index, err := strconv.Atoi(strings.TrimSpace(indexText))
	if err != nil || index < 0 || index >= len(t.offsets)-1 {
		return "", errors.New("cell has an invalid shared string index")
	}
	return t.text.String()[t.offsets[index]:t.offsets[index+1]], nil
}

func unescapeCharacters(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacterPattern.ReplaceAllStringFunc(text, func(escaped string) string {
		code, _ := strconv.ParseUint(escaped[2:6], 16, 16) // Cannot fail: the pattern matches four hex digits.
		return string(max(rune(code), ' '))
	})
}

func getAttribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
