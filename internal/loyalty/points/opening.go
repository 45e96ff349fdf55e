package points

import (
	"context"
	"fmt"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
)

// openingBalanceTable derives each member's opening balance from the ledger, so it has nothing to save.
var openingBalanceTable = &member.Table[int64, int64]{Load: LoadOpeningBalances}

// LoadOpeningBalances returns the sum of the OpeningBalance entries of each of memberNumbers that has any.
func LoadOpeningBalances(ctx context.Context, q db.Querier, memberNumbers []int64) (map[int64]int64, error) {
	balances, err := db.QueryMap[int64, int64](ctx, q, `
		SELECT member, sum(amount)::bigint FROM ledger_entry WHERE member = ANY ($1) AND kind = $2 GROUP BY member`, memberNumbers, OpeningBalance)
	if err != nil {
		return nil, fmt.Errorf("load opening balances: %w", err)
	}
	return balances, nil
}

// CheckOpeningChange returns a user error if m has too few points left to change their opening balance by change.
func CheckOpeningChange(m *member.Member, change int64) error {
	if balance := GetBalance(m); -change > balance {
		return apperror.NewUserError(InsufficientPoints, "OPENING_BALANCE_SPENT",
			"The opening balance of {memberId:q} cannot be lowered that far: {balance} points are left.", m.ID, balance).WithFieldPath("file")
	}
	return nil
}

// SetOpeningBalance posts the difference between amount and m's opening balance so far, and returns it.
// The points count in the lifetime total, but in no week or month, since they were earned elsewhere.
func SetOpeningBalance(m *member.LockedMember, amount int64) (change int64, err error) {
	previousAmount, err := openingBalanceTable.Get(m, m.Number)
	if change = amount - previousAmount; err != nil || change == 0 {
		return 0, err
	}
	if err := CheckOpeningChange(m.Member, change); err != nil {
		return 0, err
	}
	if _, err := Post(m, Posting{Kind: OpeningBalance, Amount: change}); err != nil {
		return 0, err
	}
	m.Lifetime += change
	m.EmitEvent(journal.Event{Kind: journal.MemberChanged})
	return change, nil
}
