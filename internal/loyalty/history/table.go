package history

import (
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

type columnKind int

const (
	memberColumn columnKind = iota + 1
	dateColumn
	// timestampColumn is when a row was created, which is its date only if no other column has one.
	timestampColumn
	// auditColumn holds dates that are never the day of the sign-in.
	auditColumn
	statusColumn
	rowIDColumn
	balanceColumn
)

var headerMatcher = spreadsheet.NewHeaderMatcher(map[columnKind]spreadsheet.HeaderTerms{
	memberColumn: {Synonyms: []string{
		"memberid 会员id 会员编号 会员号 會員id 會員編號", "userid 用户id 用户编号 用戶id 用戶編號", "member", "user 会员 用户 會員 用戶", "uid", "sub",
		"customerid accountid openid 账号 帐号 帳號",
	}},
	dateColumn: {Synonyms: []string{
		"date 签到日期 打卡日期 簽到日期", "signindate", "checkindate", "day 日期",
		"signdate signedon signedat signedinat checkedinat checkinat signtime signintime checkintime 签到时间 打卡时间 簽到時間",
	}},
	timestampColumn: {Synonyms: []string{"createdat createdon created createtime createdtime createdate gmtcreate timestamp datetime time 创建时间 时间 時間"}},
	auditColumn:     {Synonyms: []string{"updatedat updatedon updatetime modifiedat gmtmodified deletedat 更新时间 修改时间"}},
	statusColumn:    {Synonyms: []string{"status state value result done completed success signed signedin checkedin attended 状态 签到状态 是否签到 是否完成 结果 狀態"}},
	rowIDColumn:     {Synonyms: []string{"id no index row 序号 序號"}},
	balanceColumn: {
		Synonyms:   []string{"balance 余额 积分余额 餘額 積分餘額", "points point 积分 積分", "amount credits"},
		Qualifiers: "opening current available points point 当前 可用 剩余 期初",
	},
})

// FileOptions say how to read a file, where its content leaves that open.
type FileOptions struct {
	// Encoding and Sheet are those of spreadsheet.ReadOptions.
	Encoding, Sheet *string
	// IncludeHiddenRows must be set if a worksheet has hidden rows.
	IncludeHiddenRows *bool
}

// table is a file with one member id in each row.
type table struct {
	reader  *spreadsheet.Reader
	options FileOptions
	// header has Number 0 and no cells if the file has none.
	header      spreadsheet.Row
	memberIndex int
}

// openTable finds the header, which has a member column and preferably one of valueKinds. A file whose first
// row passes isDataRow needs none, and has the member in its first column.
func openTable(file io.Reader, options FileOptions, isDataRow func(spreadsheet.Row) bool, valueKinds ...columnKind) (*table, error) {
	findHeader := func(rows []spreadsheet.Row) (best spreadsheet.HeaderLocation) {
		for index, row := range rows {
			if !hasColumn(row, memberColumn) || row.CountValues() < 2 || isDataRow(row) {
				continue
			}
			if slices.ContainsFunc(valueKinds, func(kind columnKind) bool { return hasColumn(row, kind) }) {
				return spreadsheet.HeaderLocation{Index: index, Score: 3, IsComplete: true}
			}
			if best.Score == 0 {
				best = spreadsheet.HeaderLocation{Index: index, Score: 2, IsComplete: true}
			}
		}
		if best.Score == 0 && len(rows) > 0 && isDataRow(rows[0]) {
			best.Score = 1
		}
		return best
	}
	reader, err := spreadsheet.NewReader(file, spreadsheet.ReadOptions{Encoding: options.Encoding, Sheet: options.Sheet, FindHeader: findHeader})
	if err != nil {
		return nil, err
	}
	t := &table{reader: reader, options: options}
	switch {
	case reader.Header.IsComplete:
		t.header = reader.Head[reader.Header.Index]
		if t.memberIndex, err = t.selectColumn(memberColumn); err != nil {
			return nil, err
		}
	case reader.Header.Score == 0:
		return nil, apperror.NewInvalidInputError("file", "NO_MEMBER_COLUMN", "No column is headed member, member id or user id. Add or rename that header.")
	}
	return t, reader.CheckSheetChoice()
}

// findColumns returns the indexes of the header cells that match kind best.
func findColumns(header spreadsheet.Row, kind columnKind) (indexes []int) {
	bestPenalty := math.MaxInt
	for index, cell := range header.Cells {
		match, ok := headerMatcher.MatchHeader(cell)
		if !ok || match.Kind != kind || match.Penalty > bestPenalty {
			continue
		}
		if match.Penalty < bestPenalty {
			indexes, bestPenalty = nil, match.Penalty
		}
		indexes = append(indexes, index)
	}
	return indexes
}

func hasColumn(header spreadsheet.Row, kind columnKind) bool {
	return len(findColumns(header, kind)) > 0
}

// selectColumn returns the index of the column of kind, or -1. A tie is a user error.
func (t *table) selectColumn(kind columnKind) (int, error) {
	switch indexes := findColumns(t.header, kind); len(indexes) {
	case 0:
		return -1, nil
	case 1:
		return indexes[0], nil
	default:
		return -1, apperror.NewInvalidInputError("file", "COMPETING_COLUMNS",
			"The columns {first:q} and {second:q} could both be meant. Remove or rename one.", t.getColumnName(indexes[0]), t.getColumnName(indexes[1]))
	}
}

func (t *table) getColumnKind(index int) columnKind {
	if match, ok := headerMatcher.MatchHeader(t.header.GetCell(index)); ok {
		return match.Kind
	}
	return 0
}

// getColumnName returns the header of the column at index, or its letter if it has none.
func (t *table) getColumnName(index int) string {
	if name := spreadsheet.NormalizeText(t.header.GetCell(index)); name != "" {
		return name
	}
	return spreadsheet.FormatColumnName(index)
}

// findColumnByName returns the index of the column that the option at field names.
func (t *table) findColumnByName(field, name string) (int, error) {
	for index := range t.getWidth() {
		if strings.EqualFold(t.getColumnName(index), strings.TrimSpace(name)) {
			return index, nil
		}
	}
	return 0, apperror.NewInvalidInputError(field, "NO_SUCH_FILE_COLUMN", "The file has no column {column:q}.", name)
}

func (t *table) getWidth() int { return max(len(t.header.Cells), 2) }

// listHeadRows returns the first data rows.
func (t *table) listHeadRows() []spreadsheet.Row {
	return slices.DeleteFunc(slices.Clone(t.reader.Head), func(row spreadsheet.Row) bool { return !t.isDataRow(row) })
}

// isDataRow is false for titles, the header, and its repetitions in concatenated files.
func (t *table) isDataRow(row spreadsheet.Row) bool {
	return row.Number > t.header.Number && !slices.Equal(row.Cells, t.header.Cells)
}

// memberRow is a data row with its validated member id.
type memberRow struct {
	spreadsheet.Row
	memberID string
}

// iterateRows yields the data rows, and stops after the first error.
func (t *table) iterateRows() iter.Seq2[memberRow, error] {
	return func(yield func(memberRow, error) bool) {
		for row, err := range t.reader.Rows() {
			if err == nil && (!t.isDataRow(row) || row.IsHidden && t.options.IncludeHiddenRows != nil && !*t.options.IncludeHiddenRows) {
				continue
			}
			var memberID string
			if err == nil {
				memberID, err = t.readMemberID(row)
			}
			if !yield(memberRow{row, memberID}, err) || err != nil {
				return
			}
		}
	}
}

func (t *table) readMemberID(row spreadsheet.Row) (string, error) {
	cell := row.GetCell(t.memberIndex)
	id, isVerbatim := unescapeID(cell)
	switch {
	case row.IsHidden && t.options.IncludeHiddenRows == nil:
		return "", apperror.NewInvalidInputError("includeHiddenRows", "HIDDEN_MEMBER_ROW",
			"Row {row} is hidden, perhaps by a filter. Say whether hidden rows count.", row.Number)
	case t.reader.IsText() && row.Width() > t.getWidth():
		return "", apperror.NewInvalidInputError("file", "EXTRA_CELLS",
			"Row {row} has more than {count} cells. Put a value that contains the separator in quotation marks.", row.Number, t.getWidth())
	case id == "" || row.IsErrorCell(t.memberIndex):
		return "", apperror.NewInvalidInputError("file", "MEMBER_MISSING", "Row {row} has no member id.", row.Number)
	case !isVerbatim && isPlaceholderID(id):
		return "", apperror.NewInvalidInputError("file", "MEMBER_ID_PLACEHOLDER",
			"Row {row}: {id:q} is probably not a member. Remove the row, or put an apostrophe before the id.", row.Number, id)
	case !isVerbatim && spreadsheet.IsRoundedNumber(id):
		return "", apperror.NewInvalidInputError("file", "MEMBER_ID_ROUNDED",
			"Row {row}: a spreadsheet has rounded the id {id:q}. Format the column as text and fill it again.", row.Number, id)
	case member.CheckID(id) != nil:
		return "", apperror.NewInvalidInputError("file", "FILE_MEMBER_ID_TOO_LONG", "Row {row}: a member id has at most {max} bytes.", row.Number, member.MaxIDBytes)
	}
	return id, nil
}

// isPlaceholderID reports whether id is the null of a database dump or the label of a totals row.
func isPlaceholderID(id string) bool {
	return slices.ContainsFunc([]string{"null", `\N`, "total", "grand total", "合计", "总计", "合計", "總計"},
		func(placeholder string) bool { return strings.EqualFold(id, placeholder) })
}

// unescapeID is the inverse of escapeID. An id after an apostrophe is verbatim, and any other is trimmed.
func unescapeID(cell string) (id string, isVerbatim bool) {
	id, isVerbatim = strings.CutPrefix(spreadsheet.UnescapeEmbeddedFormulas(cell), "'")
	if !isVerbatim {
		id = strings.TrimSpace(id)
	}
	return id, isVerbatim
}
