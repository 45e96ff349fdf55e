package roster

import (
	"cmp"
	"slices"
	"strings"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

// nameColumnScore is the minimum score of a header row that has a name column.
const nameColumnScore = 100

// translatedNameHeaders are recognized only directly below a name header, as its translation.
var translatedNameHeaders = strings.Fields("nom nomcomplet nombre nombrecompleto nome naam navn namn nama 名前 이름 성명 имя фио")

// summaryLabels are the normalized keys of a key-value summary, in which "Name" is a key, not a header.
var summaryLabels = strings.Fields("date time starttime endtime duration title location venue host organiser organizer 日期 时间 地点 主题")

// header is the header of the table. It is the zero value if the file has none.
type header struct {
	// titles has one entry for each column.
	titles []string
	// records are the one or two rows from which titles were derived.
	records []record
}

// isRepeatedBy reports whether row repeats the header, as on each page of a report.
func (h header) isRepeatedBy(row record) bool {
	return slices.ContainsFunc(h.records, func(headerRow record) bool { return headerRow.trimmedCells() == row.trimmedCells() })
}

// findHeader locates the highest-scoring of rows. The search ends at the first empty row below a table
// of people, so that a later section cannot replace that table.
func findHeader(rows []spreadsheet.Row) (best spreadsheet.HeaderLocation) {
	for i, row := range rows {
		if best.IsComplete && row.Number > rows[i-1].Number+1 && isTableOfPeople(rows[best.Index:i]) {
			break
		}
		if score := scoreHeader(row); score > best.Score && !isDataRow(rows, i) {
			best = spreadsheet.HeaderLocation{Index: i, Score: score, IsComplete: score >= nameColumnScore}
		}
	}
	return best
}

// isTableOfPeople reports whether rows, which must not be empty, are a header with a name column and
// at least one data row, as opposed to titles or a key-value summary.
func isTableOfPeople(rows []spreadsheet.Row) bool {
	first := rows[0]
	if scoreHeader(first) < nameColumnScore {
		return false
	}
	if first.CountValues() == 1 {
		if matchHeader(strings.Join(first.Cells, "")) != (headerMatch{Kind: Name}) {
			return false
		}
	} else if !slices.ContainsFunc(first.Cells, isUnambiguousNameHeader) &&
		!slices.ContainsFunc(first.Cells, func(cell string) bool { return isKnownHeader(cell) && !isNameHeader(cell) }) {
		return false
	}
	hasData := false
	for _, row := range rows[1:] {
		if slices.Contains(summaryLabels, spreadsheet.NormalizeHeader(row.GetCell(0))) {
			return false
		}
		hasData = hasData || row.CountValues() >= min(2, first.CountValues()) && !isKnownHeader(row.GetCell(0)) && !isSecondHeaderRow(first, row)
	}
	return hasData
}

// isDataRow reports whether rows[index] resembles a header only because of an ambiguous value such as
// Guest. That is the case if an earlier row has at least as many values, or a later row has such a
// word in the same column. In a single column, one earlier row may be a title.
func isDataRow(rows []spreadsheet.Row, index int) bool {
	row := rows[index]
	column := slices.IndexFunc(row.Cells, isNameHeader)
	if column < 0 || slices.ContainsFunc(row.Cells, isUnambiguousNameHeader) {
		return false
	}
	if row.CountValues() == 1 {
		return index > 1 && rows[index-1].Number == row.Number-1
	}
	return slices.ContainsFunc(rows[:index], func(above spreadsheet.Row) bool { return above.CountValues() >= row.CountValues() }) ||
		slices.ContainsFunc(rows[index+1:], func(below spreadsheet.Row) bool {
			return isNameHeader(below.GetCell(column)) && !slices.Equal(below.Cells, row.Cells)
		})
}

// scoreHeader rates row as a header. A name column weighs most, then the number of roles, then their
// penalties, so that "Name" outscores a title such as "Participants". So does "Guest" in a row with
// several values.
func scoreHeader(row spreadsheet.Row) int {
	const roleScore, multiCellBonus = 10, 3
	scores := map[Role]int{}
	for _, cell := range row.Cells {
		if match := matchHeader(cell); match.Kind != "" {
			scores[match.Kind] = max(scores[match.Kind], roleScore-match.Penalty)
		}
	}
	total := 0
	for _, score := range scores {
		total += score
	}
	if scores[Name]+scores[GivenName] > 0 {
		total += nameColumnScore
	}
	if total > 0 && row.CountValues() > 1 {
		total += multiCellBonus
	}
	return total
}

// splitAtHeader returns the header and the rows below it, and discards the rows above. headerRow is
// Options.HeaderRow.
func (r *Roster) splitAtHeader(records []record, headerRow *int) (header, []record, error) {
	var index int
	switch {
	case headerRow == nil:
		var head []spreadsheet.Row
		for _, row := range records[:min(len(records), spreadsheet.HeadRowCount)] {
			head = append(head, row.unpack())
		}
		location := findHeader(head)
		if location.Score == 0 {
			// The first row may be data or a header in an unsupported language, so the caller must decide.
			r.addProblem(0, nil, apperror.NewInvalidInputError("file", "NO_HEADER",
				"No header such as Name or 姓名 was found. Add one, or give `headerRow`: 0 if the first row is a person."))
			return header{}, records, nil
		}
		index = location.Index
		for i, row := range head[:index] {
			if isTableOfPeople(head[i:index]) {
				r.addWarning(0, nil, apperror.NewInvalidInputError("headerRow", "EARLIER_TABLE_SKIPPED",
					"Another table starts at row {firstRow}, above the header, and is not read. Set `headerRow` to read it.", row.Number))
				break
			}
		}
	case *headerRow == 0:
		return header{}, records, nil
	default:
		if index = slices.IndexFunc(records, func(row record) bool { return row.number == *headerRow }); index < 0 {
			return header{}, nil, apperror.NewInvalidInputError("headerRow", "EMPTY_HEADER_ROW", "Row {row} is empty, so it can't be the header.", *headerRow)
		}
	}
	row := records[index].unpack()
	r.HeaderRow = row.Number
	if index+1 < len(records) && isSecondHeaderRow(row, records[index+1].unpack()) {
		return header{combineTitles(row, records[index+1].unpack()), records[index : index+2]}, records[index+2:], nil
	}
	if index > 0 && records[index-1].number == row.Number-1 {
		// A title that spans two header rows is stored in the upper one.
		if above := records[index-1].unpack(); above.CountValues() > 1 && slices.ContainsFunc(above.Cells, isKnownHeader) {
			for i := range above.Cells {
				fillEmptyCell(&row, above, i)
			}
		}
	}
	return header{row.Cells, records[index : index+1]}, records[index+1:], nil
}

// isSecondHeaderRow reports whether lower translates or subdivides the titles in upper.
func isSecondHeaderRow(upper, lower spreadsheet.Row) bool {
	column := slices.IndexFunc(upper.Cells, func(cell string) bool { return isNameHeader(cell) || isUnambiguousNameHeader(cell) })
	if column < 0 {
		return false
	}
	cell := lower.GetCell(column)
	if cell == "" {
		return slices.ContainsFunc(lower.Cells, isKnownHeader)
	}
	return isUnambiguousNameHeader(cell) || slices.Contains(translatedNameHeaders, spreadsheet.NormalizeHeader(cell)) ||
		slices.Contains([]Role{GivenName, FamilyName}, matchHeader(cell+" "+upper.Cells[column]).Kind)
}

// combineTitles returns one title for each column of a two-row header: the most specific one that is
// recognized. An upper title also spans the empty cells to its right.
func combineTitles(upper, lower spreadsheet.Row) []string {
	titles := make([]string, max(len(upper.Cells), len(lower.Cells)))
	spanningTitle := ""
	for i := range titles {
		above, below := upper.GetCell(i), lower.GetCell(i)
		spanningTitle = cmp.Or(above, spanningTitle)
		belowRole, aboveRole := matchHeader(below).Kind, matchHeader(above).Kind
		switch joined := below + " " + spanningTitle; {
		case below == "" || belowRole != "" && belowRole == aboveRole:
			titles[i] = above
		case belowRole != "":
			titles[i] = below
		case matchHeader(joined).Kind != aboveRole && isKnownHeader(joined):
			titles[i] = joined
		default:
			titles[i] = cmp.Or(above, below)
		}
	}
	return titles
}
