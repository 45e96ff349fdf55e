package spreadsheet

import (
	"regexp"
	"strings"
)

const (
	formulaPrefixes = "-=+@＝＋－＠"
	// cellBreaks start a new cell if a comma-separated file is opened with another separator, which
	// also disables its quoting.
	cellBreaks       = ";\t\r\n"
	cellStartPattern = `([` + cellBreaks + `][\s\p{Z}"']*)`
)

var (
	// numberLikePattern matches text that Excel would convert to a number or a date: 007, +44 20, 3-4, 12E5.
	numberLikePattern = regexp.MustCompile(`^\+?[\d(][\d ().,/:-]*([eE]\d+)?$`)
	// safeNumberPattern matches the numbers and dates that Excel displays unchanged.
	safeNumberPattern = regexp.MustCompile(`^(0|[1-9]\d{0,10}|\d{4}-\d\d-\d\d)$`)

	embeddedFormulaPattern = regexp.MustCompile(cellStartPattern + `([` + formulaPrefixes + `])`)
	escapedFormulaPattern  = regexp.MustCompile(cellStartPattern + `'([` + formulaPrefixes + `])`)
	// escapedCellPattern matches the escapes that stop a spreadsheet from converting a value: ="007" or '007.
	escapedCellPattern = regexp.MustCompile(`^="([^"]*)"$|^'([` + formulaPrefixes + `\d].*)$`)
)

// escapeCSVText prevents a spreadsheet program from interpreting text, because CSV cells are untyped.
// A leading tab, which is invisible, prevents numeric conversion. An apostrophe prevents formula
// evaluation.
func escapeCSVText(text string) string {
	if numberLikePattern.MatchString(text) && !safeNumberPattern.MatchString(text) {
		return "\t" + text
	}
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune(formulaPrefixes, []rune(trimmed)[0]) {
		text = "'" + text
	}
	return EscapeEmbeddedFormulas(text)
}

// UnescapeCSVText removes the escapes that BuildFile or another program added to a CSV cell.
func UnescapeCSVText(cell string) string {
	if strings.HasPrefix(cell, "=") || strings.HasPrefix(cell, "'") {
		cell = escapedCellPattern.ReplaceAllString(cell, "$1$2")
	}
	return UnescapeEmbeddedFormulas(cell)
}

// EscapeEmbeddedFormulas inserts an apostrophe before each formula that follows a semicolon, a tab or a
// line break in text, as in x;=1+1. It leaves the start of text to the caller.
func EscapeEmbeddedFormulas(text string) string {
	if !strings.ContainsAny(text, cellBreaks) {
		return text
	}
	return embeddedFormulaPattern.ReplaceAllString(text, "$1'$2")
}

// UnescapeEmbeddedFormulas is the inverse of EscapeEmbeddedFormulas.
func UnescapeEmbeddedFormulas(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	return escapedFormulaPattern.ReplaceAllString(text, "$1$2")
}
