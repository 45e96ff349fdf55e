package spreadsheet

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// Excel stores 15 significant digits of a number.
const (
	significantDigits = 15
	exactNumberLimit  = 1e15
)

var (
	// decorationPattern matches the parts of a format code that only align, colour or add a currency
	// symbol, and every section after the first.
	decorationPattern = regexp.MustCompile(`[_*].|\[[^\]]*\]|;.*|[\p{Sc}\s"\\]`)
	// cosmeticCodePattern matches a format code, without decoration, that only rounds or groups digits.
	cosmeticCodePattern = regexp.MustCompile(`(?i)^(general|g/通用格式|@|[#,?]*0?(\.[0#?]*)?(e[+-]0+)?)$`)
	// literalPattern matches the parts of a format code that contain no placeholder.
	literalPattern = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
)

// formatKind determines how a number format is applied.
type formatKind int

const (
	// cosmeticFormat only rounds, groups digits or adds a currency symbol. It is not applied, because
	// it would obscure the entered value.
	cosmeticFormat formatKind = iota
	// dateFormat is replaced by ISO 8601, in which the order of day and month is unambiguous.
	dateFormat
	// displayedFormat is applied, so that an ID formatted as 007 keeps its leading zeros.
	displayedFormat
)

type numberFormat struct {
	kind formatKind
	// scratchStyle is the style in numberFormats.scratch that applies a displayedFormat.
	scratchStyle int
}

// numberFormats is a workbook's styles.xml.
type numberFormats struct {
	Custom []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		FormatID int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`

	date1904   bool
	formatByID map[int]numberFormat
	// scratch is a temporary workbook, needed because excelize applies number formats only to cells.
	scratch *excelize.File
}

func (n *numberFormats) formatNumber(stored string, style int) (string, error) {
	normalized := normalizeNumber(stored)
	integerPart, _, _ := strings.Cut(normalized, ".")
	tooLongToFormat := len(integerPart) > significantDigits || IsRoundedNumber(normalized)
	if tooLongToFormat || style < 0 || style >= len(n.Styles) {
		return normalized, nil
	}
	format, err := n.loadFormat(n.Styles[style].FormatID)
	if err != nil || format.kind == cosmeticFormat {
		return normalized, err
	}
	if format.kind == dateFormat {
		return n.formatDate(normalized), nil
	}
	const sheet, cell = "Sheet1", "A1"
	if err := errors.Join(n.scratch.SetCellDefault(sheet, cell, normalized), n.scratch.SetCellStyle(sheet, cell, cell, format.scratchStyle)); err != nil {
		return "", err
	}
	formatted, err := n.scratch.GetCellValue(sheet, cell)
	if IsRoundedNumber(formatted) {
		return normalized, err
	}
	return formatted, err
}

// formatDate converts a date serial number, and returns any other number unchanged.
func (n *numberFormats) formatDate(number string) string {
	const maxSerial = 2_958_465 // 9999-12-31
	serial, parseErr := strconv.ParseFloat(number, 64)
	instant, err := excelize.ExcelDateToTime(serial, n.date1904)
	if parseErr != nil || err != nil || serial > maxSerial {
		return number
	}
	return strings.TrimSuffix(instant.Round(time.Second).Format(time.DateTime), " 00:00:00")
}

func (n *numberFormats) loadFormat(id int) (format numberFormat, err error) {
	if format, ok := n.formatByID[id]; ok {
		return format, nil
	}
	if n.scratch == nil {
		n.scratch, n.formatByID = excelize.NewFile(excelize.Options{CultureInfo: excelize.CultureNameZhCN}), map[int]numberFormat{}
		if err := n.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &n.date1904}); err != nil {
			return format, err
		}
	}
	style := &excelize.Style{NumFmt: id}
	format.kind = classifyBuiltInFormat(id)
	for _, custom := range n.Custom {
		if custom.ID == id && custom.Code != "" {
			style, format.kind = &excelize.Style{CustomNumFmt: &custom.Code}, classifyFormatCode(custom.Code)
		}
	}
	if format.kind == displayedFormat {
		format.scratchStyle, err = n.scratch.NewStyle(style)
	}
	n.formatByID[id] = format
	return format, err
}

// classifyBuiltInFormat follows ECMA-376 part 1, 18.8.30, with the zh-CN meanings of ids 27 to 58.
func classifyBuiltInFormat(id int) formatKind {
	switch id {
	case 0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 37, 38, 39, 40, 41, 42, 43, 44, 48, 49:
		return cosmeticFormat
	case 14, 15, 16, 22, 28, 29, 30, 31, 51, 53, 54, 58:
		return dateFormat
	}
	return displayedFormat
}

func classifyFormatCode(code string) formatKind {
	switch {
	case strings.ContainsAny(literalPattern.ReplaceAllString(code, ""), "dD"):
		return dateFormat
	case cosmeticCodePattern.MatchString(decorationPattern.ReplaceAllString(code, "")):
		return cosmeticFormat
	}
	return displayedFormat
}

// normalizeNumber returns stored without an exponent or floating-point error. A number that Excel has
// truncated to significantDigits stays in scientific notation, so that validation detects it.
func normalizeNumber(stored string) string {
	if !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	rounded := strconv.FormatFloat(number, 'E', significantDigits-1, 64)
	if math.Abs(number) >= exactNumberLimit {
		return rounded
	}
	number, _ = strconv.ParseFloat(rounded, 64) // Cannot fail on the output of FormatFloat.
	return strconv.FormatFloat(number, 'f', -1, 64)
}
