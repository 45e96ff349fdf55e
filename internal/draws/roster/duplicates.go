package roster

import (
	"slices"
	"strconv"
	"strings"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

// mergeDuplicates leaves one record for each person: the last, with its empty cells filled from the
// earlier ones. Rows are one person if they have the same ID and name or, in a file without IDs, the
// same email address.
func (r *rowParser) mergeDuplicates(body []record) []record {
	hasIDs := r.columnByRole[Ref] != nil
	if !hasIDs && r.columnByRole[Email] == nil {
		return body
	}
	indexByKey := make(map[string]int, len(body))
	for i := range body {
		row := body[i].unpack()
		key := r.getDuplicateKey(row)
		previousIndex, isDuplicate := indexByKey[key]
		if key != "" {
			indexByKey[key] = i
		}
		if !isDuplicate {
			continue
		}
		previous := body[previousIndex].unpack()
		for index := range previous.Cells {
			fillEmptyCell(&row, previous, index)
		}
		if previousName := r.getName(previous); !strings.EqualFold(previousName, r.getName(row)) {
			r.addWarning(row.Number, r.columnByRole[Email], apperror.NewInvalidInputError("file", "MERGED_DIFFERENT_NAMES",
				"{name:q} in row {otherRow} has the same email address, so the two rows are one person.", previousName, previous.Number))
		}
		body[i], body[previousIndex] = packRow(row), record{}
		r.MergedRowCount++
	}
	return slices.DeleteFunc(body, func(row record) bool { return row.packedCells == "" })
}

// getDuplicateKey returns the value that all rows of one person share, or "" if row has none. An
// invalid address, such as "anonymous", is not an identifier.
func (r *rowParser) getDuplicateKey(row spreadsheet.Row) string {
	if r.columnByRole[Ref] != nil {
		if id := r.getCell(row, Ref); id != "" {
			return id + cellDelimiter + strings.ToLower(r.getName(row))
		}
	} else if email := r.getCell(row, Email); isValidEmail(email) {
		return strings.ToLower(email)
	}
	return ""
}

// isRefSubmissionNumber reports whether the Ref column is an "ID" that numbers a form's submissions,
// of which one person has several. The IDs must be 1 to n, and an email address must repeat with the
// same name, because a household may share one. In a Microsoft Forms export, increasing IDs and a
// repeated address suffice.
func (r *Roster) isRefSubmissionNumber(body []record) bool {
	refColumn := r.findColumn(Ref)
	if refColumn == nil || spreadsheet.NormalizeHeader(refColumn.Header) != "id" || !r.HasRole(Email) {
		return false
	}
	isFormsExport := slices.ContainsFunc(r.Columns, func(column Column) bool {
		return slices.Contains([]string{"completiontime", "完成时间", "完成時間"}, spreadsheet.NormalizeHeader(column.Header))
	})
	parser := rowParser{Roster: r, columnByRole: map[Role]*Column{}}
	for i, column := range r.Columns {
		parser.columnByRole[column.Role] = &r.Columns[i]
	}
	previousID, hasDuplicate, seenKeys := 0, false, map[string]bool{}
	for _, packed := range body {
		row := packed.unpack()
		text := parser.getCell(row, Ref)
		id, err := strconv.Atoi(text)
		if err != nil || text[0] == '0' || id <= previousID || !isFormsExport && id != previousID+1 {
			return false
		}
		previousID = id
		email := parser.getCell(row, Email)
		key := strings.ToLower(email)
		if !isFormsExport {
			key += cellDelimiter + strings.ToLower(parser.getName(row))
		}
		hasDuplicate = hasDuplicate || seenKeys[key] && isValidEmail(email)
		seenKeys[key] = true
	}
	return hasDuplicate
}
