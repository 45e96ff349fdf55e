package gift

import (
	"io"
	"regexp"
	"slices"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

var (
	codeHeaders = spreadsheet.NewHeaderMatcher(map[bool]spreadsheet.HeaderTerms{true: {
		Synonyms: []string{
			"code codes 兑换码 兌換碼 券码 券碼 优惠码 優惠碼 卡密 激活码 礼品码 序列号",
			"coupon coupons voucher vouchers key keys serial 优惠券 優惠券",
		},
		Qualifiers: "coupon voucher promo promotion discount gift card prize redemption redeem claim activation license licence number 优惠券 奖品",
	}})
	// headerPattern excludes the codes that resemble a header once their punctuation is removed, such as CODE-1.
	headerPattern = regexp.MustCompile(`^\D*$`)
	totalPattern  = regexp.MustCompile(`^((sub|grand)?totals?|合计|合計|总计|總計|小计|小計)$`)
)

// findCodeColumns returns the indexes of the cells of row that are the best headers for a column of codes.
func findCodeColumns(row spreadsheet.Row) (indexes []int) {
	bestPenalty := 0
	for index, cell := range row.Cells {
		match, isMatch := codeHeaders.MatchHeader(cell)
		switch {
		case !isMatch || !headerPattern.MatchString(cell):
		case indexes == nil || match.Penalty < bestPenalty:
			indexes, bestPenalty = []int{index}, match.Penalty
		case match.Penalty == bestPenalty:
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func findCodeHeader(rows []spreadsheet.Row) spreadsheet.HeaderLocation {
	index := slices.IndexFunc(rows, func(row spreadsheet.Row) bool { return findCodeColumns(row) != nil })
	if index < 0 {
		return spreadsheet.HeaderLocation{}
	}
	return spreadsheet.HeaderLocation{Index: index, Score: rows[index].CountValues(), IsComplete: true}
}

// ReadCodes reads a text file or a workbook that has one code a row: below a header such as Code, or else in
// its only column. encoding and sheet may be nil.
func ReadCodes(file io.Reader, encoding, sheet *string) (CodeList, error) {
	reader, err := spreadsheet.NewReader(file, spreadsheet.ReadOptions{Encoding: encoding, Sheet: sheet, FindHeader: findCodeHeader})
	if err != nil {
		return CodeList{}, err
	}
	if err := reader.CheckSheetChoice(); err != nil {
		return CodeList{}, err
	}
	// Without a header, header is the zero Row, and the codes are in the last cell of the first row.
	var header spreadsheet.Row
	columnIndex := reader.Head[0].Width() - 1
	if reader.Header.IsComplete {
		header = reader.Head[reader.Header.Index]
		indexes := findCodeColumns(header)
		if len(indexes) > 1 {
			return CodeList{}, apperror.NewInvalidInputError("file", "CODE_COLUMN_AMBIGUOUS", "Several columns could hold the codes. Keep one of them.")
		}
		columnIndex = indexes[0]
	}
	list := CodeList{rowNumbers: []int{}}
	for row, err := range reader.Rows() {
		code := row.GetCell(columnIndex)
		switch {
		case err != nil:
			return CodeList{}, err
		case row.Number <= header.Number || header.Number > 0 && slices.Equal(row.Cells, header.Cells),
			header.Number > 0 && totalPattern.MatchString(spreadsheet.NormalizeHeader(code)):
			continue
		case header.Number == 0 && (row.CountValues() > 1 || row.Width() != columnIndex+1), header.Number > 0 && reader.IsText() && row.Width() > len(header.Cells):
			return CodeList{}, apperror.NewInvalidInputError("file", "CODE_COLUMN_MISSING",
				"Line {line} has several columns. Put the heading Code above the codes.", row.Number)
		case row.IsErrorCell(columnIndex) || spreadsheet.IsRoundedNumber(code):
			return CodeList{}, apperror.NewInvalidInputError("file", "CODE_ROUNDED",
				"A spreadsheet has damaged the code on line {line}. Format the column as text and enter the codes again.", row.Number)
		}
		list.Codes, list.rowNumbers = append(list.Codes, code), append(list.rowNumbers, row.Number)
		if len(list.Codes) > MaxCodesPerCall {
			break
		}
	}
	if header.Number == 0 && startsWithHeading(list.Codes) {
		return CodeList{}, apperror.NewInvalidInputError("file", "CODE_HEADING_UNKNOWN",
			"Line {line} looks like a heading. Remove it, or put the heading Code above the codes.", list.rowNumbers[0])
	}
	return list, nil
}

// startsWithHeading reports whether the first of rows is unlike the others, which all have one length.
func startsWithHeading(rows []string) bool {
	const minRowCount = 3
	return len(rows) >= minRowCount && len(rows[0]) != len(rows[1]) && headerPattern.MatchString(rows[0]) &&
		!slices.ContainsFunc(rows[2:], func(row string) bool { return len(row) != len(rows[1]) })
}
