package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// listMarkerPattern matches the number or bullet before an item: "1. ", "(2)", "3、", "④", "- ".
	listMarkerPattern = regexp.MustCompile(`^([(（#]?[\d０-９]{1,6}( ?[.)）、．:：，-] ?| )|[①-⑳•·●] ?|[-*–] )`)
	// inlineSeparatorPattern matches what separates the names on one line, including the number of the next.
	inlineSeparatorPattern = regexp.MustCompile(`[、，；,;\x00]\s*(\d+[.)）、．]\s*)?|\s\d+[.)）、．]\s*`)
	// inlineNumberPattern matches the number of a further item on a line of a numbered list.
	inlineNumberPattern = regexp.MustCompile(`[、，；,;\s]+\d+[.)）、．]\s*`)
	// chineseNamePattern matches a word that may be a Chinese name or a nickname such as 小王2号.
	chineseNamePattern = regexp.MustCompile(`^\p{Han}+(\d{1,2}\p{Han}*)?$`)
	// departmentOrTitlePattern matches a word that ends like a department or a job title.
	departmentOrTitlePattern = regexp.MustCompile(`(部|部门|组|处|室|班|中心|公司|经理|主管|总监|主任|工程师|专员)$`)
	// longNumberPattern matches the digits of an ID or a phone number.
	longNumberPattern = regexp.MustCompile(`\d{3}`)
	// captionPattern matches the caption before the names on one line, as in "Guests: Ann, Bo".
	captionPattern = regexp.MustCompile(`^[^、，；,;\x00]*[:：]\s*`)
)

// splitInlineLists gives each name its own record, in a file without a recognized header that is one
// line, or a single column with several names on a line. It numbers the resulting records from 1.
func splitInlineLists(records []record) []record {
	isOneLine := len(records) == 1
	if !isOneLine && slices.ContainsFunc(records, func(row record) bool { return row.width() > 1 }) {
		return records
	}
	isMarked := isMarkedList(records, 0)
	isSpaceSeparated := slices.ContainsFunc(records, func(row record) bool { return len(splitChineseNames(row.trimmedCells())) > 2 })
	var names []record
	for _, row := range records {
		line := trimListMarker(row.trimmedCells())
		items := []string{line}
		switch {
		case isMarked && !isOneLine:
			// Each number marks one person, so other separators precede details such as a department.
			items = inlineNumberPattern.Split(line, -1)
		case isOneLine || strings.ContainsAny(line, "、，；"):
			items = splitNames(line)
		case isSpaceSeparated:
			items = splitChineseNames(line)
		}
		if len(items) > 1 && !isNameList(line, items) {
			return records // The line is one person with details.
		}
		for _, item := range items {
			names = append(names, record{number: len(names) + 1, packedCells: item, errorIndexes: row.errorIndexes, isHidden: row.isHidden})
		}
		if len(names) > maxRecords {
			break
		}
	}
	if len(names) <= len(records) {
		return records
	}
	return names
}

func splitNames(line string) (names []string) {
	for _, item := range inlineSeparatorPattern.Split(trimListMarker(captionPattern.ReplaceAllString(line, "")), -1) {
		if item = strings.Trim(item, " 。"); item != "" {
			names = append(names, item)
		}
	}
	if len(names) != 1 {
		return names
	}
	// Spaces separate Chinese names, but also the two parts of one Japanese name.
	if words := splitChineseNames(names[0]); len(words) > 2 {
		return words
	}
	return names
}

// splitChineseNames splits line at spaces if every word may be a Chinese name. Otherwise line is the
// only item of the result.
func splitChineseNames(line string) []string {
	words := strings.Fields(line)
	if len(words) < 2 || slices.ContainsFunc(words, func(word string) bool {
		return utf8.RuneCountInString(word) < 2 || !chineseNamePattern.MatchString(word) || departmentOrTitlePattern.MatchString(word)
	}) {
		return []string{line}
	}
	return words
}

// isNameList reports whether the items of line are all names, as opposed to one person with details. A
// name may contain digits if line has an enumeration comma, or up to two in a row if it has three or more items.
func isNameList(line string, items []string) bool {
	isEnumeration := strings.Contains(line, "、")
	return !slices.ContainsFunc(items, func(item string) bool {
		if isEnumeration || len(items) > 2 && !longNumberPattern.MatchString(item) {
			return !strings.ContainsFunc(item, unicode.IsLetter) || strings.Contains(item, "@")
		}
		return !isPlausibleName(item)
	})
}

// isMarkedList reports whether most of the cells at columnIndex start with a number or a bullet.
func isMarkedList(body []record, columnIndex int) bool {
	sample := body[:min(len(body), sampleRowCount)]
	markedCount := 0
	for _, row := range sample {
		if cell := row.unpack().GetCell(columnIndex); trimListMarker(cell) != cell {
			markedCount++
		}
	}
	return 2*markedCount > len(sample)
}

// trimListMarker removes the number or bullet from an item, unless no letter would remain.
func trimListMarker(item string) string {
	if trimmed := item[len(listMarkerPattern.FindString(item)):]; strings.ContainsFunc(trimmed, unicode.IsLetter) {
		return trimmed
	}
	return item
}
