package roster

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/spreadsheet"
)

// DerivedRefPrefix is the prefix of the refs that are generated for a roster without an ID column.
const DerivedRefPrefix = "roster:"

// Row is one person in a roster.
type Row struct {
	// Number is the one-based row number that a spreadsheet displays.
	Number                 int
	Ref, Name              string
	Weight                 int
	Email, Phone, MemberID *string

	group  string
	source record
	roster *Roster
}

// Cells returns the row's values in the order of Roster.Columns.
func (r *Row) Cells() []string {
	source, cells := r.source.unpack(), make([]string, len(r.roster.Columns))
	for i, column := range r.roster.Columns {
		if cells[i] = source.GetCell(column.Index); column.Role == Name && r.Name != "" {
			cells[i] = r.Name
		}
	}
	return cells
}

// BuildAttributes returns the values of the Extra columns by header, except empty cells and formula
// errors. The map is many times larger than the row, so it is not retained.
func (r *Row) BuildAttributes() map[string]string {
	source, attributes := r.source.unpack(), make(map[string]string, len(r.roster.Columns))
	for _, column := range r.roster.Columns {
		if value := source.GetCell(column.Index); column.Role == Extra && value != "" && !source.IsErrorCell(column.Index) {
			attributes[column.Header] = value
		}
	}
	return attributes
}

// GetPerson returns the values that identify the person in the row.
func (r *Row) GetPerson() Person {
	return Person{Name: r.Name, Email: optional.GetOrDefault(r.Email, ""), Phone: optional.GetOrDefault(r.Phone, ""), Group: r.group}
}

// rowParser converts records to rows, and tracks the values of earlier rows to detect duplicates.
type rowParser struct {
	*Roster
	columnByRole                        map[Role]*Column
	hasListMarkers                      bool
	rowByRef, rowByMemberID, rowByEmail map[string]int
	countByIdentity                     map[string]int
}

func (r *Roster) parseRows(body []record, validateRow func(*Row) error) {
	if !r.HasRole(Name) && !r.HasRole(GivenName) {
		r.addProblem(0, nil, apperror.NewInvalidInputError("file", "NO_NAME_COLUMN",
			"No column is known to hold the names. Head it Name or 姓名, or choose it with `columns`."))
		return
	}
	parser := r.newRowParser(body)
	body = parser.mergeDuplicates(body)
	r.Rows = make([]Row, len(body))
	for i, source := range body {
		previousProblemCount := r.ProblemCount
		r.Rows[i] = parser.parseRow(source)
		if validateRow != nil && r.ProblemCount == previousProblemCount {
			r.addError(source.number, nil, validateRow(&r.Rows[i]))
		}
	}
	if len(r.Rows) == 0 {
		r.addProblem(0, nil, apperror.NewInvalidInputError("file", "EMPTY_ROSTER", "The file lists nobody under its header."))
	}
}

func (r *Roster) newRowParser(body []record) *rowParser {
	parser := &rowParser{
		Roster: r, columnByRole: map[Role]*Column{groupRole: r.findGroupColumn()},
		rowByRef: map[string]int{}, rowByMemberID: map[string]int{}, rowByEmail: map[string]int{}, countByIdentity: map[string]int{},
	}
	for i, column := range r.Columns {
		// Ignore an ID column with no values, as left by an unfilled template.
		if column.Role != Ref || column.Samples != nil {
			parser.columnByRole[column.Role] = &r.Columns[i]
		}
		if column.Role == Extra && column.Samples != nil {
			r.addError(r.HeaderRow, &r.Columns[i], apperror.CheckName("header", column.Header))
		}
	}
	if column := parser.columnByRole[Name]; column != nil && (len(r.Columns) == 1 || r.HeaderRow == 0) {
		parser.hasListMarkers = isMarkedList(body, column.Index)
	}
	return parser
}

func (r *rowParser) parseRow(packed record) Row {
	source := packed.unpack()
	row := Row{Number: source.Number, Weight: 1, group: r.getCell(source, groupRole), source: packed, roster: r.Roster}
	if !r.checkCells(source) {
		return row
	}
	if row.Name = r.getName(source); row.Name == "" {
		r.addProblem(row.Number, cmp.Or(r.columnByRole[Name], r.columnByRole[GivenName]), apperror.NewInvalidInputError("file", "EMPTY_NAME", "The name is empty."))
	}
	row.Email, row.Phone = parseOptional(r.getCell(source, Email)), parseOptional(trimDecimalSuffix(r.getIdentifier(source, Phone)))
	if row.Email != nil {
		r.checkEmail(row.Number, *row.Email)
	}
	if row.MemberID = parseOptional(r.getIdentifier(source, MemberID)); row.MemberID != nil {
		r.checkMemberID(row.Number, *row.MemberID)
	}
	if r.columnByRole[Ref] == nil {
		identity := row.GetPerson().buildIdentity()
		r.countByIdentity[identity]++
		row.Ref = deriveRef(identity, r.countByIdentity[identity])
	} else {
		row.Ref = r.getIdentifier(source, Ref)
		r.checkRef(row.Number, row.Ref)
	}
	if text := r.getCell(source, Weight); text != "" {
		var ok bool
		if row.Weight, ok = parseWeight(text); !ok {
			r.addProblem(row.Number, r.columnByRole[Weight], apperror.NewInvalidInputError("file", "INVALID_WEIGHT",
				"The weight {value:q} is not a whole number of 1 or more, written without separators.", text))
		}
	}
	return row
}

// deriveRef generates the ref of a row without an ID. The result is deterministic and independent of
// row order. occurrence distinguishes people with the same identity.
func deriveRef(identity string, occurrence int) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, occurrence))
	return DerivedRefPrefix + hex.EncodeToString(hash[:8])
}

// checkCells reports the first cell that has no usable value, and returns false if there is one. In an
// optional column, a formula error such as a failed lookup counts as an empty cell.
func (r *rowParser) checkCells(source spreadsheet.Row) bool {
	for i := range r.Columns {
		column := &r.Columns[i]
		var err error
		switch text := source.GetCell(column.Index); {
		case column.Role == Ignored:
		case text == spreadsheet.UncomputedFormula:
			err = apperror.NewInvalidInputError("file", "UNCOMPUTED_FORMULA",
				"{header:q} is a formula that was saved without its result. Open the file in a spreadsheet and save it again.", column.Header)
		case column.Role == Extra:
			err = apperror.CheckText(column.Header, text, apperror.MaxTextLength)
		case source.IsErrorCell(column.Index) && column.Role != Email && column.Role != Phone && column.Role != MemberID:
			err = apperror.NewInvalidInputError("file", "FORMULA_ERROR", "{header:q} is the formula error {value:q}.", column.Header, text)
		}
		if err != nil {
			r.addError(source.Number, column, err)
			return false
		}
	}
	return true
}

// getCell returns the value in the column that has role, or "" if there is none.
func (r *rowParser) getCell(source spreadsheet.Row, role Role) string {
	if column := r.columnByRole[role]; column != nil && !source.IsErrorCell(column.Index) {
		return source.GetCell(column.Index)
	}
	return ""
}

func (r *rowParser) getName(source spreadsheet.Row) string {
	switch {
	case r.columnByRole[Name] == nil:
		return joinName(r.getCell(source, GivenName), r.getCell(source, FamilyName))
	case r.hasListMarkers:
		return trimListMarker(r.getCell(source, Name))
	}
	return r.getCell(source, Name)
}

// getIdentifier returns a cell in which every digit is significant, such as an ID or a phone number.
// It folds full-width characters from an input method, and reports scientific notation as a problem.
func (r *rowParser) getIdentifier(source spreadsheet.Row, role Role) string {
	text := width.Fold.String(r.getCell(source, role))
	if spreadsheet.IsRoundedNumber(text) {
		r.addProblem(source.Number, r.columnByRole[role], apperror.NewInvalidInputError("file", "ROUNDED_NUMBER",
			"A spreadsheet has rounded a long number to {value}. Format the column as text and enter it again.", text))
	}
	return text
}

func (r *rowParser) checkRef(rowNumber int, ref string) {
	if ref == "" {
		r.addProblem(rowNumber, r.columnByRole[Ref], apperror.NewInvalidInputError("file", "EMPTY_ID", "The id is empty."))
	} else if firstRow := registerValue(r.rowByRef, ref, rowNumber); firstRow != rowNumber {
		r.addProblem(rowNumber, r.columnByRole[Ref], apperror.NewInvalidInputError("file", "REPEATED_ID", "The id {value:q} is also in row {otherRow}.", ref, firstRow))
	}
}

func (r *rowParser) checkMemberID(rowNumber int, id string) {
	column := r.columnByRole[MemberID]
	if member.CheckID(id) != nil {
		r.addProblem(rowNumber, column, apperror.NewInvalidInputError("file", "MEMBER_ID_TOO_LONG", "A member id is at most {max} bytes.", member.MaxIDBytes))
	} else if firstRow := registerValue(r.rowByMemberID, id, rowNumber); firstRow != rowNumber {
		r.addProblem(rowNumber, column, apperror.NewInvalidInputError("file", "REPEATED_MEMBER", "The member {value:q} is also in row {otherRow}.", id, firstRow))
	}
}

// checkEmail warns of an address that is invalid, or that people with different IDs share.
func (r *rowParser) checkEmail(rowNumber int, email string) {
	column := r.columnByRole[Email]
	if !isValidEmail(email) {
		r.addWarning(rowNumber, column, apperror.NewInvalidInputError("file", "UNDELIVERABLE_EMAIL", "{value:q} is not an email address, so no mail will reach it.", email))
	} else if firstRow := registerValue(r.rowByEmail, strings.ToLower(email), rowNumber); firstRow != rowNumber {
		r.addWarning(rowNumber, column, apperror.NewInvalidInputError("file", "SHARED_EMAIL",
			"Row {otherRow} has the same email address and another id, so each row gets an entry.", firstRow))
	}
}

// registerValue returns the first row number that was registered for value, which may be rowNumber.
func registerValue(rowByValue map[string]int, value string, rowNumber int) int {
	if firstRow, exists := rowByValue[value]; exists {
		return firstRow
	}
	rowByValue[value] = rowNumber
	return rowNumber
}
