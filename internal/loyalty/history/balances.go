package history

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

// wholeNumberPattern matches digits, in groups of three or not, with an optional zero fraction. It excludes
// 1.000 and 1.500, which are a thousand times more in some locales than in others.
var wholeNumberPattern = regexp.MustCompile(`^(\d+|\d{1,3}(?:[, ']\d{3})+)(?:[.,]00?)?$`)

// BalanceSummary is the result of ImportBalances. After an error, it counts what was stored.
type BalanceSummary struct {
	MemberColumn, BalanceColumn string
	Sample                      []BalanceRow
	MemberCount, ChangedCount   int
	PointChange                 int64
}

// BalanceRow is one row of a file as it was read.
type BalanceRow struct {
	Row      int
	MemberID string
	Balance  int64
}

func (s *BalanceSummary) addChange(change int64) {
	if change != 0 {
		s.ChangedCount++
		s.PointChange += change
	}
}

// ImportBalances sets each member's opening balance, so a repeated import changes nothing and a corrected
// file posts only the differences. It validates the whole file first. An interrupted import is safe to run again.
func (im *Importer) ImportBalances(ctx context.Context, file io.Reader, options FileOptions, dryRun bool) (BalanceSummary, error) {
	summary, rows, err := readBalances(file, options)
	if err != nil {
		return summary, err
	}
	preview := summary
	var changedRows []BalanceRow
	for batch := range slices.Chunk(rows, memberBatchSize) {
		changes, err := im.previewBalances(ctx, batch)
		if err != nil {
			return summary, err
		}
		for i, change := range changes {
			if preview.addChange(change); change != 0 {
				changedRows = append(changedRows, batch[i])
			}
		}
	}
	if dryRun {
		return preview, nil
	}
	for batch := range slices.Chunk(changedRows, memberBatchSize) {
		commands := make([]member.Command[int64], len(batch))
		for i, row := range batch {
			commands[i] = member.Command[int64]{
				MemberID: row.MemberID,
				Decide:   func(m *member.LockedMember) (int64, error) { return points.SetOpeningBalance(m, row.Balance) },
			}
		}
		outcomes, err := db.RunTxWithResult(ctx, im.db, func(tx *db.Tx) ([]member.Outcome[int64], error) {
			return member.ExecuteInTx(ctx, im.members, tx, commands...)
		})
		if err != nil {
			return summary, err
		}
		for _, outcome := range outcomes {
			summary.addChange(outcome.Result)
		}
	}
	return summary, nil
}

// previewBalances returns the change that each of rows would make, without locking or writing.
func (im *Importer) previewBalances(ctx context.Context, rows []BalanceRow) ([]int64, error) {
	ids, changes := make([]string, len(rows)), make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.MemberID
	}
	members, err := im.members.GetMany(ctx, ids)
	if err != nil {
		return nil, err
	}
	numbers := member.ListNumbers(members)
	openingBalances, err := points.LoadOpeningBalances(ctx, im.db, numbers)
	for i := 0; i < len(rows) && err == nil; i++ {
		changes[i] = rows[i].Balance - openingBalances[numbers[i]]
		err = points.CheckOpeningChange(members[i], changes[i])
	}
	return changes, err
}

// readBalances returns one row for each member in file, and a summary with no changes.
func readBalances(file io.Reader, options FileOptions) (summary BalanceSummary, rows []BalanceRow, err error) {
	isDataRow := func(row spreadsheet.Row) bool { _, ok := parseBalance(row.GetCell(1)); return ok }
	t, err := openTable(file, options, isDataRow, balanceColumn)
	if err != nil {
		return summary, nil, err
	}
	balanceIndex := 1
	if t.header.Number > 0 {
		if balanceIndex, err = t.selectColumn(balanceColumn); err != nil {
			return summary, nil, err
		}
		if balanceIndex < 0 {
			return summary, nil, apperror.NewInvalidInputError("file", "NO_BALANCE_COLUMN", "No column is headed balance or points. Add or rename that header.")
		}
	}
	indexByMember := map[string]int{}
	for row, err := range t.iterateRows() {
		if err != nil {
			return summary, nil, err
		}
		balance, ok := parseBalance(row.GetCell(balanceIndex))
		switch index, isRepeated := indexByMember[row.memberID]; {
		case !ok:
			return summary, nil, apperror.NewInvalidInputError("file", "INVALID_BALANCE",
				"Row {row}: {value:q} is not a whole number of points from 0 to {max}. Write it without a decimal point or separators.",
				row.Number, row.GetCell(balanceIndex), rules.MaxAmount)
		case !isRepeated:
			memberID := strings.Clone(row.memberID)
			indexByMember[memberID], rows = len(rows), append(rows, BalanceRow{row.Number, memberID, balance})
		case rows[index].Balance != balance:
			return summary, nil, apperror.NewInvalidInputError("file", "DUPLICATE_BALANCE",
				"Rows {firstRow} and {row} give {memberId:q} different balances. Keep one.", rows[index].Row, row.Number, row.memberID)
		}
	}
	return BalanceSummary{
		MemberColumn: t.getColumnName(t.memberIndex), BalanceColumn: t.getColumnName(balanceIndex),
		Sample: rows[:min(len(rows), sampleSize)], MemberCount: len(rows),
	}, rows, nil
}

func parseBalance(cell string) (balance int64, ok bool) {
	match := wholeNumberPattern.FindStringSubmatch(width.Fold.String(spreadsheet.NormalizeText(cell)))
	if match == nil {
		return 0, false
	}
	balance, err := strconv.ParseInt(strings.NewReplacer(",", "", " ", "", "'", "").Replace(match[1]), 10, 64)
	return balance, err == nil && balance <= rules.MaxAmount
}
