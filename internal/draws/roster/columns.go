package roster

import (
	"slices"
	"strconv"
	"strings"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

const sampleValueCount = 3

// Column is a column that has a header or at least one value.
type Column struct {
	// Index is zero-based, and counts empty columns too.
	Index int
	// Header is unique within the roster, because it is the key of an Extra column in Row.BuildAttributes.
	Header  string
	Role    Role
	Samples []string

	match headerMatch
}

// assignRoles sets the Role of every column: from choices if listed there, otherwise inferred from its
// header.
func (r *Roster) assignRoles(header header, body []record, choices []ColumnMapping) error {
	r.collectColumns(header, body)
	for i, choice := range choices {
		index := slices.IndexFunc(r.Columns, func(column Column) bool { return column.Index == choice.Index })
		var userErr *apperror.Error
		switch {
		case index < 0:
			userErr = apperror.NewInvalidInputError("index", "UNKNOWN_COLUMN", "The file has nothing in column {index}, counting from 0.", choice.Index)
		case r.Columns[index].Role != "":
			userErr = apperror.NewInvalidInputError("index", "COLUMN_HAS_TWO_ROLES", "Column {index} is given two roles.", choice.Index)
		case choice.Role != Extra && choice.Role != Ignored && r.findColumn(choice.Role) != nil:
			userErr = apperror.NewInvalidInputError("role", "ROLE_HAS_TWO_COLUMNS", "Only one column can be the {role}.", choice.Role)
		default:
			r.Columns[index].Role = choice.Role
			continue
		}
		return userErr.WithFieldPath("columns", strconv.Itoa(i))
	}

	isRefChosen := r.HasRole(Ref)
	r.detectGivenNameColumn()
	if r.findColumn(GivenName) == nil {
		r.inferRole(Name)
	}
	if r.findColumn(Name) == nil {
		r.inferRole(GivenName)
		r.inferRole(FamilyName)
	}
	for _, role := range []Role{Ref, Weight, Email, Phone} {
		r.inferRole(role)
	}
	if len(r.Columns) == 1 && r.Columns[0].Role == "" {
		r.Columns[0].Role = Name
	}
	r.inferRolesFromSamples()
	r.warnOfUnusedWeights()
	if !isRefChosen && r.isRefSubmissionNumber(body) {
		r.findColumn(Ref).Role = Extra
	}
	for i := range r.Columns {
		if r.Columns[i].Role == "" {
			r.Columns[i].Role = Extra
		}
	}
	return nil
}

func (r *Roster) collectColumns(header header, body []record) {
	var samples [spreadsheet.MaxColumns][]string
	for _, row := range body {
		for i, cell := range row.unpack().Cells {
			if cell != "" && len(samples[i]) < sampleValueCount {
				samples[i] = append(samples[i], cell)
			}
		}
	}
	usedHeaders := map[string]bool{}
	for i := range spreadsheet.MaxColumns {
		title := spreadsheet.Row{Cells: header.titles}.GetCell(i)
		if title == "" && samples[i] == nil {
			continue
		}
		column := Column{Index: i, Header: title, Samples: samples[i], match: matchHeader(title)}
		letter := spreadsheet.FormatColumnName(i)
		if title == "" {
			column.Header = "Column " + letter
		}
		for usedHeaders[strings.ToLower(column.Header)] {
			column.Header += " (" + letter + ")"
		}
		usedHeaders[strings.ToLower(column.Header)] = true
		r.Columns = append(r.Columns, column)
	}
}

// detectGivenNameColumn treats a "Name" column as GivenName if there is also a FamilyName column,
// unless its samples already contain the family names.
func (r *Roster) detectGivenNameColumn() {
	nameColumn, _ := r.findBestMatch(Name, "")
	givenNameColumn, _ := r.findBestMatch(GivenName, "")
	familyNameColumn, _ := r.findBestMatch(FamilyName, "")
	if nameColumn == nil || spreadsheet.NormalizeHeader(nameColumn.Header) != "name" || givenNameColumn != nil ||
		familyNameColumn == nil || familyNameColumn.Samples == nil {
		return
	}
	names := strings.ToLower(strings.Join(nameColumn.Samples, " "))
	if !slices.ContainsFunc(familyNameColumn.Samples, func(surname string) bool { return strings.Contains(names, strings.ToLower(surname)) }) {
		nameColumn.match.Kind = GivenName
	}
}

// inferRole assigns role, unless a column already has it, to the unassigned column whose header
// matches it best. A column with values takes precedence over an empty one. A tie is reported as a
// problem.
func (r *Roster) inferRole(role Role) {
	if r.findColumn(role) != nil {
		return
	}
	best, tied := r.findBestMatch(role, "")
	if best == nil {
		return
	}
	best.Role = role
	if tied != nil {
		r.addProblem(r.HeaderRow, tied, apperror.NewInvalidInputError("columns", "AMBIGUOUS_COLUMNS",
			"Both {firstHeader:q} and {secondHeader:q} could be the {role} column. Rename one, or choose with `columns`.", best.Header, tied.Header, role))
	}
}

// inferRolesFromSamples assigns Name and Email in a file without a header, if only one column has such
// values. Under an unrecognized header, addresses may be other people's, so they only cause a warning.
func (r *Roster) inferRolesFromSamples() {
	findOnlyColumn := func(isMatch func(string) bool) (found *Column) {
		for i, column := range r.Columns {
			if column.Role == "" && column.Samples != nil && !slices.ContainsFunc(column.Samples, func(value string) bool { return !isMatch(value) }) {
				if found != nil {
					return nil
				}
				found = &r.Columns[i]
			}
		}
		return found
	}
	if column := findOnlyColumn(isValidEmail); column != nil && !r.HasRole(Email) {
		if r.HeaderRow == 0 {
			column.Role = Email
		} else {
			r.addWarning(0, column, apperror.NewInvalidInputError("columns", "UNUSED_EMAIL_COLUMN",
				"{header:q} holds email addresses, but no winner is notified at them unless it has the role EMAIL.", column.Header))
		}
	}
	if column := findOnlyColumn(isPlausibleName); column != nil && r.HeaderRow == 0 && !r.HasRole(Name) && !r.HasRole(GivenName) {
		column.Role = Name
	}
}

// warnOfUnusedWeights reports each unassigned numeric column whose header mentions tickets, entries or chances.
func (r *Roster) warnOfUnusedWeights() {
	for i, column := range r.Columns {
		if column.Role == "" && weightMentionPattern.MatchString(column.Header) && slices.ContainsFunc(column.Samples, integerPattern.MatchString) {
			r.addWarning(0, &r.Columns[i], apperror.NewInvalidInputError("columns", "UNUSED_WEIGHT_COLUMN",
				"{header:q} may hold numbers of chances, but it does not affect the draw unless it has the role WEIGHT.", column.Header))
		}
	}
}

// findBestMatch returns the column whose header best matches role, among those whose Role is
// currentRole. tied is another non-empty column with the same penalty, or nil.
func (r *Roster) findBestMatch(role, currentRole Role) (best, tied *Column) {
	for i := range r.Columns {
		column := &r.Columns[i]
		switch {
		case column.Role != currentRole || column.match.Kind != role:
		case best == nil || column.matchPenalty() < best.matchPenalty():
			best, tied = column, nil
		case column.matchPenalty() == best.matchPenalty() && column.Samples != nil:
			tied = column
		}
	}
	return best, tied
}

func (c *Column) matchPenalty() int {
	const emptyColumnPenalty = 100
	if c.Samples == nil {
		return c.match.Penalty + emptyColumnPenalty
	}
	return c.match.Penalty
}

// HasRole reports whether any column has the given role.
func (r *Roster) HasRole(role Role) bool { return r.findColumn(role) != nil }

func (r *Roster) findColumn(role Role) *Column {
	for i := range r.Columns {
		if r.Columns[i].Role == role {
			return &r.Columns[i]
		}
	}
	return nil
}

func (r *Roster) findGroupColumn() *Column {
	column, _ := r.findBestMatch(groupRole, Extra)
	return column
}

// GetIdentityHeaders returns the headers of the columns from which Person is read, or "" for each
// that the file lacks.
func (r *Roster) GetIdentityHeaders() (email, phone, group string) {
	getHeader := func(column *Column) string {
		if column == nil {
			return ""
		}
		return column.Header
	}
	return getHeader(r.findColumn(Email)), getHeader(r.findColumn(Phone)), getHeader(r.findGroupColumn())
}
