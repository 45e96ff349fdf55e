package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

var (
	// totalRowPattern matches the normalized first value of a totals row.
	totalRowPattern = regexp.MustCompile(`^((total|totals|grandtotal|合计|合計|总计|總計)(\d+(people|人)?)?|共\d+人)$`)
	// footerPattern matches the first value of the notes below a table.
	footerPattern = regexp.MustCompile(`(?i)^((totals?|summary|notes?|source|(report )?(generated|exported|printed|prepared))\b|` +
		`注[:：]|(备注|说明|制表|审核|导出时间|打印时间|合计|总计|汇总)(人|人数|日期|时间|单位|如下)?(\P{Han}|$))`)
	// pollHeaderPattern matches the first value of the header of a poll or a Q&A section.
	pollHeaderPattern = regexp.MustCompile(`(?i)^(questions?|answers?|options?|polls?|问题|题目|选项)$`)
	// sectionTitlePattern matches a title such as "3. Poll results" or "Questions:".
	sectionTitlePattern = regexp.MustCompile(`^(\d{1,2}|[一二三四五六七八九十])[.、]\s*\D|[:：]$`)
)

// selectTableRows returns the rows of body that belong to the table under header. It omits repeated
// headers, the titles of groups and a totals row, and ends at the next section of a report.
func (r *Roster) selectTableRows(header header, body []record) []record {
	rows := make([]record, 0, len(body))
	for i, row := range body {
		if header.isRepeatedBy(row) {
			continue
		}
		// A section starts only after an empty row.
		if len(rows) == 0 || row.number == body[i-1].number+1 || len(header.titles) == 0 {
			rows = append(rows, row)
			continue
		}
		switch classifyRowAfterGap(header, rows[len(rows)-1], row, body[i+1:]) {
		case dataRow:
			rows = append(rows, row)
		case groupTitleRow:
			title, _ := row.getFirstValue()
			r.addWarning(row.number, nil, apperror.NewInvalidInputError("file", "TITLE_ROW_SKIPPED", "{title:q} is read as a title, not a person.", title))
		case nextSectionRow:
			r.addWarning(0, nil, apperror.NewInvalidInputError("file", "SECTION_SKIPPED",
				"The list ends before row {firstRow}, where another section starts. The rows from there on are not read.", row.number))
			return trimTotalRow(rows)
		}
	}
	return trimTotalRow(rows)
}

type rowKind int

const (
	dataRow rowKind = iota
	// groupTitleRow is the title of more rows of the same table.
	groupTitleRow
	// nextSectionRow is the first row of another table or of a footer.
	nextSectionRow
)

// classifyRowAfterGap classifies a row that follows an empty row. previous is the last data row
// before it, and rowsBelow are the rows after it.
func classifyRowAfterGap(header header, previous, row record, rowsBelow []record) rowKind {
	const maxFooterRows = 10
	value, isOnlyValue := row.getFirstValue()
	isTitle := isOnlyValue && header.records[0].width() > 1 && len(rowsBelow) > 0
	// In a file with an empty row between all rows, a person without details must not pass as a title.
	if isTitle && rowsBelow[0].number > row.number+1 && !sectionTitlePattern.MatchString(value) {
		isTitle = false
	}
	switch {
	case isTitle && header.isRepeatedBy(rowsBelow[0]):
		return groupTitleRow
	case isOtherHeader(row), isTitle && isOtherHeader(rowsBelow[0]), len(rowsBelow) < maxFooterRows && footerPattern.MatchString(value):
		return nextSectionRow
	case !isTitle:
		return dataRow
	}
	nextValue, isNextOnlyValue := rowsBelow[0].getFirstValue()
	_, isPreviousOnlyValue := previous.getFirstValue()
	hasTitleFormat := sectionTitlePattern.MatchString(value)
	switch {
	case pollHeaderPattern.MatchString(nextValue):
		return nextSectionRow
	case !hasTitleFormat && (isPreviousOnlyValue || isNextOnlyValue):
		return dataRow // An adjacent row has no details either.
	case hasSimilarCell(previous, rowsBelow[0]), hasTitleFormat && rowsBelow[0].width() == header.records[0].width():
		return groupTitleRow
	}
	return nextSectionRow
}

// hasSimilarCell reports whether a and b have, in one column, equal values, two email addresses or two
// values with digits. That indicates rows of one table.
func hasSimilarCell(a, b record) bool {
	other := b.unpack()
	for i, cell := range a.unpack().Cells {
		otherCell := other.GetCell(i)
		if cell != "" && cell == otherCell || isValidEmail(cell) && isValidEmail(otherCell) ||
			strings.ContainsFunc(cell, unicode.IsDigit) && strings.ContainsFunc(otherCell, unicode.IsDigit) {
			return true
		}
	}
	return false
}

func isOtherHeader(row record) bool {
	// The substring test avoids matching every cell of a file that has an empty row between all rows.
	return slices.ContainsFunc(row.unpack().Cells, func(cell string) bool {
		return (strings.Contains(strings.ToLower(cell), "name") || strings.Contains(cell, "姓名")) && isUnambiguousNameHeader(cell)
	})
}

func trimTotalRow(rows []record) []record {
	if len(rows) > 0 {
		if value, _ := rows[len(rows)-1].getFirstValue(); totalRowPattern.MatchString(spreadsheet.NormalizeHeader(value)) {
			return rows[:len(rows)-1]
		}
	}
	return rows
}
